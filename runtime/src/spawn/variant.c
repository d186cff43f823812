#include "spawn/variant.h"

#include "check/verify.h"
#include "resolve/choose.h"
#include "spawn/selection.h"
#include "json/reader.h"
#include "json/writer.h"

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

static bool is_read(const dc__shape *shape, const dc__prefab *prefab, uint32_t component) {
    bool reads = dc__shape_reads(shape, component) || dc__choices_state(shape, component) ||
                 dc__shape_reads(prefab->shape, component);
    for (uint32_t i = 0; !reads && i < prefab->alternative_count; i++) {
        reads = dc__shape_reads(prefab->alternatives[i], component);
    }
    return reads;
}

const char *dc__layer_narrow(dc__context *context, const dc__layer *layer, const dc__shape *shape,
                             const dc__prefab *prefab) {
    dc__writer *writer = dc__writer_new(&context->scope->arena);
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < layer->component_count; i++) {
        const uint32_t id = layer->components[i].component;
        const dc__part *part = dc__shape_part(shape, id);
        const dc__id_list required = context->schemas->required[id];
        bool bears = !part || part->reads || is_read(shape, prefab, id);
        for (uint32_t j = 0; !bears && j < required.count; j++) {
            bears = is_read(shape, prefab, required.items[j]);
        }
        if (bears) {
            dc__write_key(writer, layer->components[i].json->key);
            dc__write_json(writer, layer->components[i].json);
        }
    }
    dc__write_close(writer, '}');
    return dc__writer_take(writer, &context->scope->arena);
}

bool dc__needs_variant(const dc__kept_given *given, const dc__shape *shape) {
    return given && (given->selection.count > 0 || given->became ||
                     (given->layer && (shape->has_expressions || shape->has_states ||
                                       strstr(given->layer, "$expr"))));
}

/* A root's node is that of the prefab that it has become, so only a descendant has to be told. */
static dc__variant_desc desc_of(const dc__catalog *catalog, const dc__recipe *recipe) {
    const dc__kept_given *given = recipe->given;
    return (dc__variant_desc){
        recipe->node,
        given->became && recipe->node->slot ? dc__catalog_prefab(catalog, given->became) : NULL,
        .selection = given->selection, .is_personal = recipe->is_personal};
}

typedef struct making {
    dc__resolver resolver;
    dc__recipe recipe;
    dc__variant_desc desc;
    dc__variant variant;
} making;

static void make_variant(dc__scope *scope, void *context) {
    making *work = context;
    dc__context *names = &work->resolver.context;
    dc__arena *arena = &names->region->arena;
    const char *layer = work->recipe.given->layer;
    if (layer) {
        const dc_json *json =
            read_layer(arena, dc__arena_strdup(arena, dc__layer_follow(names, layer)));
        work->desc.layer = dc__layer_of_components(names->region, names->schemas, json);
    }
    const dc__instance_node *node = work->desc.node;
    const dc__shape *base = work->desc.became ? work->desc.became->shape : node->shape;
    const dc__shape *shape = dc__variant_finish(&work->resolver, &work->desc,
                                                dc__variant_unchosen(&work->resolver, &work->desc));
    if (layer) {
        ((dc__shape *)shape)->variant_of = base;
    }
    work->variant.shape = shape;
    work->variant.is_personal = !work->desc.is_personal && dc__variant_is_personal(node, shape);
    if ((shape->has_states || work->recipe.given->became) && !work->recipe.is_lenient &&
        !scope->diagnostics.errors) {
        dc__verify_at(names, node, shape);
    }
}

/* What run time did to come by a fault, to end its message with. */
static const char *circumstances(dc__arena *arena, const making *work) {
    const dc__kept_given *given = work->recipe.given;
    const char *text = "";
    if (given->became) {
        text = dc__arena_format(arena, ", in an entity that becomes \"%s\"",
                                work->variant.shape->label);
    }
    if (given->selection.count > 0) {
        text = dc__arena_format(arena, "%s, for \"%s\" in the states %.200s", text,
                                work->variant.shape->label,
                                dc__selection_text(arena, given->selection));
    }
    return given->layer
               ? dc__arena_format(arena, "%s, as it was spawned with %.200s", text, given->layer)
               : text;
}

static dc__diagnostic_list attempt(dc__scope *scope, const dc__catalog *catalog, dc__recipe recipe,
                                   making *work) {
    dc__region *region = dc__region_new(scope);
    *work = (making){dc__catalog_resolver(catalog, region),
                     recipe,
                     desc_of(catalog, &recipe),
                     {.region = region}};
    dc__region_hold(region, recipe.region);
    dc__region_hold(region, catalog->defaults->region);
    if (work->desc.became) {
        dc__region_hold(region, work->desc.became->region);
    }
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const dc__diagnostic_list raised = dc__scope_collect(scope, make_variant, work);
    dc__arena_rewind(&scope->temp, mark);
    return work->variant.is_personal ? (dc__diagnostic_list){0} : raised;
}

/* Nobody can mend a spawn's layer now, and the files' warnings have been given. */
static void report_errors(dc__scope *scope, const making *work, dc__diagnostic_list raised) {
    for (uint32_t i = 0; i < raised.count; i++) {
        const dc__diagnostic diagnostic = raised.items[i];
        if (diagnostic.severity == DC_SEVERITY_ERROR) {
            dc__diagnose_as(scope, diagnostic, "%s%s", diagnostic.message,
                            circumstances(&scope->arena, work));
        }
    }
}

dc__variant dc__variant_new(dc__scope *scope, const dc__catalog *catalog, dc__recipe recipe) {
    making work;
    const dc__diagnostic_list raised = attempt(scope, catalog, recipe, &work);
    report_errors(scope, &work, raised);
    return work.variant;
}

typedef struct stacking {
    dc__resolver resolver;
    dc__variant_desc desc;
    const dc__shape *shape;
} stacking;

static void stack_layers(dc__scope *scope, void *context) {
    (void)scope;
    stacking *work = context;
    work->shape = dc__variant_unchosen(&work->resolver, &work->desc);
}

const dc__shape *dc__recipe_unchosen(dc__scope *scope, const dc__catalog *catalog,
                                     dc__recipe recipe) {
    stacking work = {.desc = desc_of(catalog, &recipe)};
    if (!work.desc.became) {
        return dc__shape_unchosen(recipe.node->shape);
    }
    work.resolver = dc__catalog_resolver(catalog, dc__region_new(scope));
    dc__scope_collect(scope, stack_layers, &work); /* the variant itself reports its faults */
    return work.shape;
}

dc__variant dc__variant_follow(dc__scope *scope, const dc__catalog *catalog, dc__recipe recipe,
                               bool restoring) {
    making work = {.variant = {recipe.node->shape, recipe.region}};
    if (!recipe.given) {
        return work.variant;
    }
    dc__kept_given given = *recipe.given;
    recipe.given = &given;
    if (given.selection.count > 0) {
        given.selection = dc__selection_follow(scope, dc__recipe_unchosen(scope, catalog, recipe),
                                               given.selection, true);
    }
    dc__diagnostic_list raised = {0};
    if (given.layer || dc__needs_variant(&given, recipe.node->shape)) {
        raised = attempt(scope, catalog, recipe, &work);
    }
    const dc__diagnostic *error = dc__first_error(raised);
    if (error && restoring) {
        if (given.selection.count > 0) {
            dc__warning(scope, DC_VALUE_RESET, NULL,
                        "%s%s; so it is in the states that it starts in", error->message,
                        circumstances(&scope->arena, &work));
        }
        given.selection = (dc__selection){0};
        recipe.is_lenient = true;
        raised = attempt(scope, catalog, recipe, &work);
    }
    report_errors(scope, &work, raised);
    work.variant.given = dc__given_keep(scope, &given, catalog);
    return work.variant;
}

const dc__shape *dc__origin_layered(dc__scope *scope, const dc__catalog *catalog,
                                    const dc__origin *origin) {
    if (!origin->given || !origin->given->layer || origin->shape->variant_of || origin->orphaned) {
        return origin->shape;
    }
    making work;
    const dc__recipe recipe = {&(dc__instance_node){.shape = origin->shape}, origin->region,
                               origin->given, .is_lenient = true};
    return dc__first_error(attempt(scope, catalog, recipe, &work)) ? origin->shape
                                                                   : work.variant.shape;
}
