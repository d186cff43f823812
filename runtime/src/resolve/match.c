#include "resolve/match.h"

static uint32_t look_up(dc__scope *scope, const dc__catalog *catalog, dc__criterion criterion,
                        dc__name name, bool is_optional) {
    if (criterion == DC__EXTENDS_ANY) {
        const bool may_lack = is_optional || catalog->index->incomplete;
        return dc__names_look_up(scope, &catalog->index->names, name, "prefab",
                                 may_lack ? DC_OK : DC_UNKNOWN_PREFAB);
    }
    return is_optional
               ? dc__names_look_up(scope, &catalog->schemas->names, name, "component", DC_OK)
               : dc__schemas_look_up(scope, catalog->schemas, name);
}

bool dc__selector_look_up(dc__arena *arena, const dc__catalog *catalog, const dc__entry *entry,
                          dc__id_list ids[DC__CRITERION_COUNT]) {
    const uint64_t errors = arena->scope->diagnostics.errors;
    bool can_match = !entry->selector->is_faulty;
    for (dc__criterion criterion = DC__HAS_ALL; criterion < DC__CRITERION_COUNT; criterion++) {
        const dc__name_list names = entry->selector->names[criterion];
        uint32_t *found = DC__NEW_ARRAY(arena, uint32_t, names.count);
        uint32_t count = 0;
        for (uint32_t i = 0; i < names.count; i++) {
            found[count] =
                look_up(arena->scope, catalog, criterion, names.items[i], entry->is_optional);
            count += found[count] != 0;
        }
        ids[criterion] = (dc__id_list){found, count};
        can_match &= count == names.count || criterion == DC__HAS_NONE ||
                     (criterion != DC__HAS_ALL && count > 0);
    }
    return can_match && arena->scope->diagnostics.errors == errors;
}

static uint32_t count_present(const dc__shape *shape, dc__id_list components) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < components.count; i++) {
        count += dc__shape_part(shape, components.items[i]) != NULL;
    }
    return count;
}

static bool has_id(dc__id_list ids, uint32_t id) {
    bool found = false;
    for (uint32_t i = 0; !found && i < ids.count; i++) {
        found = ids.items[i] == id;
    }
    return found;
}

static bool extends_any(dc__resolver *resolver, const dc__shape *shape, dc__id_list prefabs) {
    dc__arena *temp = &resolver->context.scope->temp;
    const dc__arena_mark mark = dc__arena_save(temp);
    const dc__prefab_list lineage =
        dc__lineage(&resolver->context, &resolver->ancestry, shape->parents);
    bool found = has_id(prefabs, shape->prefab);
    for (uint32_t i = 0; !found && i < lineage.count; i++) {
        found = has_id(prefabs, lineage.items[i]->id);
    }
    dc__arena_rewind(temp, mark);
    return found;
}

bool dc__patch_all_matches(dc__resolver *resolver, const dc__patch_all *patch,
                           const dc__shape *shape) {
    const dc__id_list *ids = patch->ids;
    return count_present(shape, ids[DC__HAS_ALL]) == ids[DC__HAS_ALL].count &&
           (ids[DC__HAS_ANY].count == 0 || count_present(shape, ids[DC__HAS_ANY]) > 0) &&
           count_present(shape, ids[DC__HAS_NONE]) == 0 &&
           (ids[DC__EXTENDS_ANY].count == 0 || extends_any(resolver, shape, ids[DC__EXTENDS_ANY]));
}

static bool search_entity(dc__match_search *search, const dc__shape *shape);

static bool search_layer(dc__match_search *search, const dc__layer *layer,
                         const dc__resolved_layer *resolved) {
    bool found = false;
    for (uint32_t i = 0; layer && !found && i < layer->child_count; i++) {
        const dc__shape *child = resolved->children[layer->children[i].number];
        found = child && search_entity(search, child);
    }
    for (uint32_t i = 0; layer && !found && i < layer->override_count; i++) {
        found = search_layer(search, layer->overrides[i].layer, resolved);
    }
    return found;
}

static bool search_set(dc__match_search *search, const dc__state_set *set) {
    bool found = false;
    for (uint32_t i = 0; i < set->count; i++) {
        for (const dc__applied_layer *at = set->choices[i].layers; at && !found; at = at->earlier) {
            found = search_layer(search, at->layer, at->resolved);
        }
    }
    return found;
}

static bool search_below(dc__match_search *search, const dc__shape *shape) {
    if (shape->group_count == 0 && !shape->states) {
        return false;
    }
    const uintptr_t key = (uintptr_t)shape;
    const dc__map_entry *known = dc__map_find(&search->known, &key, sizeof key);
    if (known) {
        return known->number != 0;
    }
    bool found = false;
    for (uint32_t i = 0; !found && i < shape->group_count; i++) {
        found = search_entity(search, shape->groups[i].shape);
    }
    for (uint32_t i = 0; !found && shape->states && i < shape->states->count; i++) {
        found = search_set(search, &shape->states->sets[i]);
    }
    dc__arena *arena = &search->resolver->context.scope->arena;
    dc__map_put_copy(arena, &search->known, &key, sizeof key)->number = found;
    return found;
}

static bool search_entity(dc__match_search *search, const dc__shape *shape) {
    for (uint32_t i = 0; i < search->patches.count; i++) {
        if (dc__patch_all_matches(search->resolver, &search->patches.items[i], shape)) {
            return true;
        }
    }
    return search_below(search, shape);
}

bool dc__match_search_in(dc__match_search *search, const dc__prefab *prefab) {
    const bool is_entity = prefab->id != 0 && !prefab->abstract;
    return (is_entity ? search_entity : search_below)(search, prefab->inherited);
}
