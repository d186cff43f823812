#include "spawn/variant.h"

#include "resolve/bind.h"
#include "resolve/resolve.h"
#include "json/reader.h"
#include "json/writer.h"

#include <inttypes.h>
#include <string.h>

static const dc_json *read_layer(dc__arena *arena, const char *text) {
    return dc__json_read(arena, text, strlen(text),
                         (dc__read_options){.max_depth = DC__JSON_DEPTH_CEILING});
}

typedef struct follower {
    dc__context context;
    const char *layer;
    dc__writer *writer;
} follower;

static bool is_taken(dc__context *context, const dc__component *component, const dc_json *member) {
    const uint64_t errors = context->scope->diagnostics.errors;
    const dc_json alone = {.items = member, .count = 1, .kind = DC_JSON_OBJECT};
    dc__statement_check(context, component, (dc__statement){&alone, ""});
    return context->scope->diagnostics.errors == errors;
}

static void follow_component(follower *work, const dc__component *component,
                             const dc_json *object) {
    dc__map written = {0};
    dc__write_open(work->writer, '{');
    for (uint32_t i = 0; object->kind == DC_JSON_OBJECT && i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const dc__field *field = dc__type_field_named(component->type, member->key);
        const char *name = field ? field->base.name : member->key;
        if (is_taken(&work->context, component, member) &&
            dc__map_put_text(&work->context.scope->temp, &written, name)->number++ == 0) {
            dc__write_key(work->writer, name);
            dc__write_json(work->writer, member);
        }
    }
    dc__write_close(work->writer, '}');
}

static void follow_layer(dc__scope *scope, void *context) {
    follower *work = context;
    const dc__schemas *schemas = work->context.schemas;
    const dc_json *object = read_layer(&scope->temp, work->layer);
    dc__map written = {0};
    dc__write_open(work->writer, '{');
    for (uint32_t i = 0; dc_json_kind_of(object) == DC_JSON_OBJECT && i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const dc__component *component =
            dc__schemas_component(schemas, dc__names_find(&schemas->names, member->key));
        if (!component ||
            dc__map_put_text(&scope->temp, &written, component->name.text)->number++) {
            continue;
        }
        dc__write_key(work->writer, component->name.text);
        if (member->kind == DC_JSON_NULL) {
            dc__write_null(work->writer);
        } else {
            follow_component(work, component, member);
        }
    }
    dc__write_close(work->writer, '}');
}

const char *dc__layer_follow(dc__context *context, const char *layer) {
    dc__scope *scope = context->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    follower work = {{scope, NULL, context->schemas, context->index, context->constants},
                     layer,
                     dc__writer_new(&scope->temp)};
    dc__scope_collect(scope, follow_layer, &work);
    const char *text = dc__writer_take(work.writer, &scope->arena);
    dc__arena_rewind(&scope->temp, mark);
    return text;
}

const char *dc__layer_narrow(dc__context *context, const dc__layer *layer, const dc__shape *shape) {
    dc__writer *writer = dc__writer_new(&context->scope->arena);
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < layer->component_count; i++) {
        const uint32_t id = layer->components[i].component;
        const dc__part *part = dc__shape_part(shape, id);
        const dc__id_list required = context->schemas->required[id];
        bool bears = !part || part->reads || dc__shape_reads(shape, id);
        for (uint32_t j = 0; !bears && j < required.count; j++) {
            bears = dc__shape_reads(shape, required.items[j]);
        }
        if (bears) {
            dc__write_key(writer, layer->components[i].json->key);
            dc__write_json(writer, layer->components[i].json);
        }
    }
    dc__write_close(writer, '}');
    return dc__writer_take(writer, &context->scope->arena);
}

const dc__shape *dc__variant_bind(dc__resolver *resolver, const dc__shape *shape) {
    const uint32_t most = resolver->catalog->limits.prefab_entities;
    shape = dc__shape_bind(resolver, shape, false);
    if (shape->size > most || shape->size == DC__NONE) {
        dc__error(resolver->context.scope, DC_LIMIT_EXCEEDED, NULL,
                  "\"%s\" would have more than %" PRIu32 " entities with what its spawn gives",
                  shape->label, most);
    }
    return shape;
}

typedef struct making {
    dc__resolver resolver;
    const dc__shape *shape;
    const char *layer;
} making;

static void make_variant(dc__scope *scope, void *context) {
    (void)scope;
    making *work = context;
    dc__context *names = &work->resolver.context;
    dc__arena *arena = &names->region->arena;
    const dc_json *json =
        read_layer(arena, dc__arena_strdup(arena, dc__layer_follow(names, work->layer)));
    const dc__layer *layer = dc__layer_of_components(names->region, names->schemas, json);
    dc__shape *variant = (dc__shape *)dc__variant_bind(
        &work->resolver, dc__resolve_variant(&work->resolver, work->shape, layer));
    variant->variant_of = work->shape;
    work->shape = variant;
}

const dc__prefab *dc__variant_new(dc__scope *scope, const dc__catalog *catalog,
                                  const dc__prefab *prefab, const char *layer) {
    dc__region *region = dc__region_new(scope);
    dc__region_hold(region, prefab->region);
    making work = {dc__catalog_resolver(catalog, region), prefab->shape, layer};
    /* Nobody can mend the layer now, so its warnings are of no use. */
    const dc__diagnostic_list raised = dc__scope_collect(scope, make_variant, &work);
    for (uint32_t i = 0; i < raised.count; i++) {
        dc__diagnostic diagnostic = raised.items[i];
        if (diagnostic.severity == DC_SEVERITY_ERROR) {
            dc__diagnose_as(scope, diagnostic, "%s, as it was spawned with %.200s",
                            diagnostic.message, layer);
        }
    }
    const dc__prefab variant = {region, prefab->id, .name = prefab->name, .shape = work.shape};
    return dc__arena_copy(&region->arena, &variant, sizeof variant);
}
