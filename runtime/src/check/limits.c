#include "check/limits.h"

#include <inttypes.h>

static const char *group_at(const dc__shape *shape, const dc__group *group) {
    return dc__slot_at(&shape->slots->items[group->slot]);
}

static const char *deepest_parent_at(const dc__prefab *prefab) {
    const dc__name_list names = prefab->layers[0].entry->layer->extends;
    const dc__prefab_list parents = prefab->shape->parents;
    uint32_t deepest = 0;
    while (parents.items[deepest]->extends_depth + 1 < prefab->extends_depth) {
        deepest++;
    }
    /* A patch may have added it. */
    return deepest < names.count ? names.items[parents.count >= names.count ? deepest : 0].at
                                 : prefab->layers[0].entry->at;
}

static const char *deepest_child_at(const dc__shape *shape) {
    const dc__group *group = shape->groups;
    while (group->shape->depth + 1 < shape->depth) {
        group++;
    }
    return group_at(shape, group);
}

/* The place where the innermost shape that is too large passes the limit; or null. */
static const char *excess_at(const dc__shape *shape, uint32_t limit) {
    uint64_t size = 1;
    uint64_t weight = 1;
    const char *at = NULL;
    for (uint32_t i = 0; i < shape->group_count; i++) {
        const dc__group *group = &shape->groups[i];
        if (group->shape->size > limit || group->shape->weight > limit) {
            return excess_at(group->shape, limit);
        }
        size += (uint64_t)group->members * dc__group_copies(group) * group->shape->size;
        weight += group->shape->weight;
        if (!at && (size > limit || weight > limit)) {
            at = group->count_at ? group->count_at : group_at(shape, group);
        }
    }
    return at;
}

bool dc__limits_check(dc__scope *scope, const dc__prefab *prefab, const dc_limits *limits) {
    const dc__shape *shape = prefab->shape;
    const bool too_deep =
        prefab->extends_depth > limits->extends_depth || shape->depth > limits->child_depth;
    if (too_deep && prefab->reaches_loop) {
        return false;
    }
    if (prefab->extends_depth > limits->extends_depth) {
        dc__error(scope, DC_LIMIT_EXCEEDED, deepest_parent_at(prefab),
                  "\"%s\" extends more than %" PRIu32 " prefabs deep", prefab->name,
                  limits->extends_depth);
        return false;
    }
    if (shape->depth > limits->child_depth) {
        dc__error(scope, DC_LIMIT_EXCEEDED, deepest_child_at(shape),
                  "\"%s\" has children more than %" PRIu32 " deep", prefab->name,
                  limits->child_depth);
        return false;
    }
    const uint32_t most =
        limits->prefab_entities < DC__NONE - 1 ? limits->prefab_entities : DC__NONE - 2;
    if (shape->size > most || shape->weight > most) {
        dc__error(scope, DC_LIMIT_EXCEEDED, excess_at(shape, most),
                  "\"%s\" would have more than %" PRIu32 " entities", prefab->name, most);
        return false;
    }
    return true;
}
