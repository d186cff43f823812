#include "resolve/refresh.h"

#include "resolve/apply.h"
#include "resolve/patch_all.h"
#include "shape/catalog.h"

/* At most one group in so many may be refreshed. */
enum {
    SHARE = 8
};

/* The child whose text holds one of the entry's references. */
static uint32_t child_with_reference(const dc__layer *layer, uint32_t reference) {
    uint32_t low = 0;
    uint32_t high = layer->child_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (layer->children[middle].layer->first_reference <= reference) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static void list_group(dc__arena *arena, dc__refresh *refresh, bool *listed, uint32_t group) {
    if (!listed[group]) {
        listed[group] = true;
        DC__PUSH(arena, &refresh->groups, group);
    }
}

/* False if a parent is stale, or too many children are. */
static bool list_groups(dc__context *context, const dc__prefab *before, const uint32_t *references,
                        const bool *stale, dc__refresh *refresh) {
    const dc__entry *entry = before->layers[0].entry;
    const dc__layer *layer = entry->layer;
    bool *listed = DC__NEW_ARRAY(&context->scope->temp, bool, layer->child_count);
    for (uint32_t i = 0; before->refresh && i < before->refresh->groups.count; i++) {
        list_group(&context->region->arena, refresh, listed, before->refresh->groups.items[i]);
    }
    for (uint32_t i = 0; i < entry->references.count; i++) {
        if (!stale[references[i] & ~DC__EARLIER_NAME]) {
            continue;
        }
        if (i < layer->extends.count || refresh->groups.count >= layer->child_count / SHARE) {
            return false;
        }
        list_group(&context->region->arena, refresh, listed, child_with_reference(layer, i));
    }
    return true;
}

/* Whether sealing their parent would come to the same with either. */
static bool have_same_outline(const dc__shape *a, const dc__shape *b) {
    return a->size == b->size && a->weight == b->weight && a->depth == b->depth &&
           a->reach == b->reach && a->has_fixups == b->has_fixups &&
           a->has_deep_fixups == b->has_deep_fixups && a->has_references == b->has_references &&
           a->has_open_steps == b->has_open_steps && a->is_broken == b->is_broken &&
           a->has_expressions == b->has_expressions && a->parent_reach == b->parent_reach &&
           a->reads_count == b->reads_count;
}

static const dc__prefab *replace_groups(dc__resolver *resolver, const dc__refresh *refresh,
                                        const uint32_t *references) {
    dc__arena *arena = &resolver->context.region->arena;
    const dc__prefab *base = refresh->base;
    const dc__entry *entry = base->layers[0].entry;
    const dc__layer *layer = entry->layer;
    dc__prefab *prefab = dc__arena_copy(arena, base, sizeof *base);
    dc__shape *shape = memcpy(DC__NEW(arena, dc__shape), base->shape, offsetof(dc__shape, memo));
    dc__group *groups = dc__arena_copy(arena, shape->groups, shape->group_count * sizeof *groups);
    dc__resolved_layer *resolved = dc__arena_copy(arena, base->layers, sizeof *resolved);
    resolved->children =
        dc__arena_copy(arena, resolved->children, entry->child_count * sizeof(const dc__shape *));
    shape->groups = groups;
    bool checked = atomic_load(&base->shape->memo.checked) && !shape->has_references;
    for (uint32_t i = 0; i < refresh->groups.count; i++) {
        dc__group *group = &groups[refresh->groups.items[i]];
        const dc__child *child = &layer->children[refresh->groups.items[i]];
        const dc__shape *fresh =
            dc__resolve_child(&(dc__layering){resolver, resolved, false, references}, child->layer,
                              &layer->slots->items[group->slot]);
        if (resolver->context.has_expressions || !have_same_outline(group->shape, fresh) ||
            fresh->compares_paths || fresh->has_states || group->counts ||
            dc__shape_needs_binding(fresh) || dc__shape_patch(resolver, fresh, false) != fresh) {
            return NULL;
        }
        group->shape = fresh;
        resolved->children[child->number] = fresh;
        checked = checked && atomic_load(&fresh->memo.checked) && !fresh->has_open_steps;
    }
    atomic_init(&shape->memo.checked, checked);
    prefab->region = resolver->context.region;
    prefab->shape = shape;
    prefab->inherited = shape;
    prefab->layers = resolved;
    prefab->refresh = dc__arena_copy(arena, refresh, sizeof *refresh);
    dc__region_hold(prefab->region, base->region);
    return prefab;
}

const dc__prefab *dc__refresh_prefab(dc__resolver *resolver, const dc__prefab *before,
                                     const bool *stale) {
    dc__context *context = &resolver->context;
    const dc__entry_place place = context->index->prefabs[before->id].entries[0];
    const dc__entry *entry = dc__entry_at(resolver->catalog->files, place);
    const dc__layer *layer = entry->layer;
    const bool has_own_groups = before->shape->slots == layer->slots &&
                                layer->override_count == 0 && before->layer_count == 1;
    if (entry != before->layers[0].entry || !has_own_groups || before->shape->compares_paths ||
        before->has_expressions || before->shape->unpatched || before->shape->has_states ||
        layer->states || layer->child_count < SHARE) {
        return NULL;
    }
    dc__context_restart(context);
    const uint32_t *references = context->index->ids[place.file][place.entry].references;
    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    dc__refresh refresh = {before->refresh ? before->refresh->base : before};
    const dc__prefab *prefab = list_groups(context, before, references, stale, &refresh)
                                   ? replace_groups(resolver, &refresh, references)
                                   : NULL;
    dc__arena_rewind(&context->scope->temp, mark);
    return prefab;
}
