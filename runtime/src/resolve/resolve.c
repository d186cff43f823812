#include "resolve/resolve.h"

#include "check/limits.h"
#include "resolve/apply.h"
#include "resolve/bind.h"
#include "resolve/choose.h"
#include "resolve/patch_all.h"
#include "resolve/removals.h"
#include "shape/catalog.h"

const dc__shape *dc__resolve_variant(dc__resolver *resolver, const dc__shape *base,
                                     const dc__layer *layer) {
    dc__builder *builder = dc__builder_open(resolver->context.scope, base);
    dc__layer_apply(&(dc__layering){resolver}, builder, layer);
    return dc__removals_follow_renames(&resolver->context,
                                       dc__builder_finish(&resolver->context, builder));
}

static void lay_out_layers(const dc__context *context, dc__prefab *prefab, dc__prefab_files files,
                           const dc__entry_place *entries) {
    dc__arena *arena = &prefab->region->arena;
    prefab->layers = dc__arena_take(arena, prefab->layer_count * sizeof *prefab->layers);
    for (uint32_t i = 0; i < prefab->layer_count; i++) {
        const dc__entry *entry = dc__entry_at(files, entries[i]);
        dc__region_hold(prefab->region, entry->region);
        prefab->layers[i] = (dc__resolved_layer){
            .entry = entry,
            .children = DC__NEW_ARRAY(arena, const dc__shape *, entry->child_count),
            .parts = DC__NEW_ARRAY(arena, dc__resolved_part, entry->layer->component_count),
        };
        for (uint32_t j = 0; j < entry->absent.count; j++) {
            dc__schemas_look_up(context->scope, context->schemas, entry->absent.items[j]);
        }
        prefab->description = entry->description ? entry->description : prefab->description;
    }
}

static const uint32_t *references_at(const dc__context *context, dc__entry_place place) {
    return context->index->ids[place.file][place.entry].references;
}

/* A builder with the layers of the prefab's own parents, and then of those that its patches add. */
static dc__builder *inherit(dc__resolver *resolver, const dc__prefab *prefab,
                            const dc__entry_place *entries) {
    dc__arena *temp = &resolver->context.scope->temp;
    const dc__layer *own = prefab->layers[0].entry->layer;
    if (prefab->layer_count == 1) {
        const uint32_t *references = references_at(&resolver->context, entries[0]);
        return dc__builder_inherit(&(dc__layering){resolver, .references = references}, own);
    }
    DC__LIST(dc__name) names = {0};
    dc__map seen = {0};
    for (uint32_t i = 0; i < prefab->layer_count; i++) {
        const dc__name_list more = prefab->layers[i].entry->layer->extends;
        for (uint32_t j = 0; j < more.count; j++) {
            if (dc__map_put_text(temp, &seen, more.items[j].text)->number++ == 0 || i == 0) {
                DC__PUSH(temp, &names, more.items[j]);
            }
        }
    }
    const dc__layer all = {.extends = {names.items, names.count},
                           .extends_is_faulty = own->extends_is_faulty};
    return dc__builder_inherit(&(dc__layering){resolver}, &all);
}

static bool can_be_walked(const dc__resolver *resolver, const dc__shape *shape) {
    const dc_limits *limits = &resolver->catalog->limits;
    return !resolver->met_limit && shape->depth <= limits->child_depth &&
           shape->weight <= limits->prefab_entities;
}

/* The steps that walk the tree. They may change its counts, but must not start on one that is too
 * deep or too wide to walk. */
static const dc__shape *finish_tree(dc__resolver *resolver, const dc__prefab *prefab) {
    const dc__shape *shape = prefab->shape;
    if (resolver->only_inherits) {
        return shape;
    }
    if (can_be_walked(resolver, shape)) {
        shape = dc__shape_patch(resolver, shape, prefab->abstract || prefab->id == 0);
        shape = dc__shape_choose(resolver, shape, (dc__selection){0}, false);
    }
    if (!can_be_walked(resolver, shape)) {
        return shape;
    }
    shape = dc__removals_follow_renames(&resolver->context, shape);
    return dc__shape_bind(resolver, shape,
                          prefab->abstract || resolver->context.index->may_lack_patch);
}

const dc__prefab *dc__resolve_prefab(dc__resolver *resolver, uint32_t id, dc__prefab_files files,
                                     const dc__entry_place *entries, uint32_t entry_count) {
    dc__context *context = &resolver->context;
    dc__context_restart(context);
    resolver->met_limit = false;
    resolver->met_loop = false;
    const dc__entry *own = dc__entry_at(files, entries[0]);
    dc__prefab *prefab = DC__NEW(&context->region->arena, dc__prefab);
    *prefab = (dc__prefab){context->region, id, .abstract = own->abstract,
                           .name = own->layer->author, .layer_count = entry_count};
    lay_out_layers(context, prefab, files, entries);

    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    dc__builder *builder = inherit(resolver, prefab, entries);
    builder->shape.prefab = id;
    builder->shape.label = prefab->name;
    builder->shape.is_broken |= own->is_patch || (id && context->index->prefabs[id].may_lack_patch);
    for (uint32_t i = 0; i < entry_count; i++) {
        builder->shape.is_broken |= prefab->layers[i].entry->layer->extends_is_faulty;
        dc__layer_apply(&(dc__layering){resolver, &prefab->layers[i], false,
                                        references_at(context, entries[i])},
                        builder, prefab->layers[i].entry->layer);
    }
    prefab->shape = dc__builder_finish(context, builder);
    dc__arena_rewind(&context->scope->temp, mark);

    for (uint32_t i = 0; i < prefab->shape->parents.count; i++) {
        const uint32_t depth = prefab->shape->parents.items[i]->extends_depth + 1;
        prefab->extends_depth = depth > prefab->extends_depth ? depth : prefab->extends_depth;
    }
    prefab->reaches_loop = resolver->met_loop;
    prefab->shape = finish_tree(resolver, prefab);
    prefab->inherited =
        prefab->shape->unpatched ? prefab->shape->unpatched : dc__shape_unchosen(prefab->shape);
    prefab->is_past_limit = resolver->met_limit ||
                            !dc__limits_check(context->scope, prefab, &resolver->catalog->limits);
    dc__prefab_note_uses(prefab, context);
    return prefab;
}
