#include "reload/children.h"

#include "shape/instance_node.h"

typedef struct matcher {
    dc__scope *scope;
    const dc__shape *before;
    const dc__shape *after;
    dc__children_change change;
} matcher;

static bool same_key(const dc__slot *a, const dc__slot *b) {
    return a->key == b->key || strcmp(a->key->data, b->key->data) == 0;
}

static const char *first_name(const dc__group *group, const dc__slot *slot) {
    return group->was.count ? group->was.items[0].text : slot->key->data;
}

static bool same_placed_values(const dc__group *before, const dc__slot *old, const dc__group *after,
                               const dc__slot *now) {
    const dc__placement *a = before->placement;
    const dc__placement *b = after->placement;
    return !a || !b ||
           (a->stride == b->stride &&
            memcmp(dc__placement_row(a, old), dc__placement_row(b, now), a->stride) == 0);
}

static bool continues(const dc__match *last, const dc__match *next) {
    return last->old_group == next->old_group && last->new_group == next->new_group &&
           last->old_position + last->count == next->old_position &&
           last->new_position + last->count == next->new_position &&
           last->nodes_differ == next->nodes_differ && last->is_renamed == next->is_renamed;
}

static void add_match(matcher *work, const dc__slot *old, const dc__slot *now) {
    const dc__group *before = &work->before->groups[old->group];
    const dc__group *after = &work->after->groups[now->group];
    const uint32_t old_copies = dc__group_copies(before);
    const uint32_t new_copies = dc__group_copies(after);
    const bool recounted = (before->count == DC__NONE) != (after->count == DC__NONE);
    const bool has_fixups = before->shape->has_fixups || after->shape->has_fixups;
    const dc__match match = {
        .old_group = old->group,
        .new_group = now->group,
        .old_position = old->rank,
        .new_position = now->rank,
        .count = old_copies < new_copies ? old_copies : new_copies,
        .nodes_differ = !same_placed_values(before, old, after, now) ||
                        (has_fixups && (recounted || strcmp(first_name(before, old),
                                                            first_name(after, now)) != 0)),
        .is_renamed = recounted || !same_key(old, now),
    };
    const uint32_t count = work->change.matches.count;
    if (count > 0 && continues(&work->change.matches.items[count - 1], &match)) {
        work->change.matches.items[count - 1].count += match.count;
    } else if (match.count > 0) {
        DC__PUSH(&work->scope->arena, &work->change.matches, match);
    }
}

/* The old slot with the same key, or else with an earlier key that no new slot has; or DC__NONE. */
static uint32_t find_predecessor(const matcher *work, uint32_t index, const bool *taken) {
    const dc__slots *old = work->before->slots;
    const dc__slot *slot = &work->after->slots->items[index];
    if (index < dc__slots_count(old) && same_key(&old->items[index], slot)) {
        return index;
    }
    uint32_t found = dc__slots_find(old, slot->key->data, slot->key->count);
    const dc__name_list *was = &work->after->groups[slot->group].was;
    for (uint32_t i = was->count; found == DC__NONE && i-- > 0;) {
        const char *key = was->items[i].text;
        if (dc__slots_find(work->after->slots, key, strlen(key)) == DC__NONE) {
            found = dc__slots_find(old, key, strlen(key));
            found = found != DC__NONE && taken[found] ? DC__NONE : found;
        }
    }
    return found;
}

static uint32_t copies_of(const dc__shape *shape, uint32_t slot) {
    return slot == DC__NONE ? 0 : dc__group_copies(&shape->groups[shape->slots->items[slot].group]);
}

/* Copies come and go at the end. Either slot may be DC__NONE. */
static void count_copies(matcher *work, uint32_t old, uint32_t now) {
    const uint32_t old_copies = copies_of(work->before, old);
    const uint32_t new_copies = copies_of(work->after, now);
    if (new_copies > old_copies) {
        DC__PUSH(&work->scope->arena, &work->change.added,
                 (dc__slot_copies){&work->after->slots->items[now], old_copies,
                                   new_copies - old_copies});
    } else if (new_copies < old_copies) {
        DC__PUSH(&work->scope->arena, &work->change.removed,
                 (dc__slot_copies){&work->before->slots->items[old], new_copies,
                                   old_copies - new_copies});
    }
}

/* Returns each new slot's old one, in the scope's temporary arena. */
static const uint32_t *pair_slots(matcher *work) {
    const uint32_t old_count = dc__slots_count(work->before->slots);
    const uint32_t count = dc__slots_count(work->after->slots);
    uint32_t *predecessors = dc__arena_take(&work->scope->temp, count * sizeof *predecessors);
    bool *taken = DC__NEW_ARRAY(&work->scope->temp, bool, old_count);
    for (uint32_t i = 0, latest = 0; i < count; i++) {
        const uint32_t old = find_predecessor(work, i, taken);
        predecessors[i] = old;
        if (old != DC__NONE) {
            taken[old] = true;
            work->change.reorders |= old < latest || work->change.added.count > 0;
            latest = old;
        }
        count_copies(work, old, i);
    }
    for (uint32_t i = 0; i < old_count; i++) {
        if (!taken[i]) {
            count_copies(work, i, DC__NONE);
        }
    }
    return predecessors;
}

/* The usual case of a wide scene, whose own text is unchanged: it needs no look at each child. */
static bool has_same_children(const dc__shape *before, const dc__shape *after) {
    bool same = before->slots == after->slots && before->group_count == after->group_count;
    for (uint32_t i = 0; same && i < after->group_count; i++) {
        const dc__group *old = &before->groups[i];
        const dc__group *now = &after->groups[i];
        same = old->count == now->count && old->placement == now->placement &&
               old->was.items == now->was.items;
    }
    return same;
}

dc__children_change dc__children_compare(dc__scope *scope, const dc__shape *before,
                                         const dc__shape *after) {
    matcher work = {scope, before, after};
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const uint32_t *predecessors = has_same_children(before, after) ? NULL : pair_slots(&work);
    for (uint32_t i = 0; i < after->group_count; i++) {
        const dc__group *group = &after->groups[i];
        if (!predecessors && group->count != 0) {
            DC__PUSH(&scope->arena, &work.change.matches,
                     (dc__match){.old_group = i,
                                 .new_group = i,
                                 .count = group->members * dc__group_copies(group)});
        }
        for (uint32_t rank = 0; predecessors && rank < group->members; rank++) {
            const dc__slot *slot = dc__slots_member(after->slots, i, rank);
            const uint32_t old = predecessors[slot - after->slots->items];
            if (old != DC__NONE) {
                add_match(&work, &before->slots->items[old], slot);
            }
        }
    }
    dc__arena_rewind(&scope->temp, mark);
    return work.change;
}
