#include "reload/transition.h"

#include <assert.h>

dc__comparison dc__transition_comparison(dc__transitions *transitions,
                                         const dc__transition *transition,
                                         const dc__part_change *change, dc__arena *arena,
                                         bool varies) {
    return (dc__comparison){&transitions->converter,
                            &transitions->change_log,
                            arena,
                            transition->after->label,
                            varies,
                            change->is_behind,
                            change->after};
}

static bool places(const dc__placement *placement, uint32_t component, uint32_t offset) {
    for (uint32_t i = 0; placement && i < placement->field_count; i++) {
        const dc__placed_field *field = &placement->fields[i];
        if (field->component == component && (offset == DC__NONE || field->offset == offset)) {
            return true;
        }
    }
    return false;
}

static bool covers_fixup(const dc__difference *difference, const dc__image *image) {
    for (uint32_t i = 0; i < image->fixup_count; i++) {
        const uint32_t offset = image->fixups[i].offset;
        if (offset == DC__NONE ? difference->type->block_count > 0
                               : offset - difference->offset < difference->type->size) {
            return true;
        }
    }
    return false;
}

/* Leaves out the placed fields, and says whether the rest are plain writes. */
static bool sift_differences(dc__part_change *change, const dc__placement *placement) {
    bool plain = true;
    for (const dc__difference **link = &change->differences; *link;) {
        const dc__difference *difference = *link;
        if (places(placement, change->id, difference->offset)) {
            *link = difference->next;
        } else {
            plain = plain && difference->form == DC__DIFFERS_WHOLE &&
                    !covers_fixup(difference, &change->after->image);
            link = &((dc__difference *)difference)->next;
        }
    }
    return plain;
}

/* Returns whether the change is uniform. */
static bool compare_parts(dc__transitions *transitions, const dc__transition *transition,
                          const dc__transition_key *key, dc__part_change *change) {
    const dc__part *before = change->before;
    const dc__part *after = change->after;
    const dc__comparison comparison = dc__transition_comparison(transitions, transition, change,
                                                                &transitions->scope->arena, false);
    if (before->enabled != after->enabled) {
        change->enabled = dc__compare_enabled(&comparison, change->name, after->type,
                                              before->enabled, change->given);
    }
    const bool comparable =
        before->type == after->type || dc__type_same_layout(before->type, after->type);
    const bool same_nodes = comparable && dc__image_same_fixups(&before->image, &after->image);
    if (before != after && (same_nodes || !change->varies)) {
        change->differences =
            dc__compare(&comparison, change->name, (dc__typed){before->type, before->image.bytes},
                        (dc__typed){after->type, after->image.bytes}, change->given);
    }
    return sift_differences(change, key->new_placement) && same_nodes && !change->migrates &&
           before->id == after->id;
}

static bool is_required_by_given(const dc__schemas *schemas, const dc__given *given, uint32_t id) {
    for (uint32_t i = 0; given && i < given->members.count; i++) {
        const uint32_t holder = dc__names_find(&schemas->names, given->members.items[i].name);
        if (holder && dc__schemas_requires(schemas, holder, id)) {
            return true;
        }
    }
    return false;
}

static void add_part_change(dc__transitions *transitions, dc__transition *transition,
                            const dc__transition_key *key, const dc__part *before,
                            const dc__part *after) {
    assert(before || after);
    const dc__part *part = after ? after : before;
    dc__part_change change = {part->id, part->name, before, after};
    change.varies = (before && before->image.fixup_count > 0) ||
                    (after && after->image.fixup_count > 0) ||
                    (before && places(key->old_placement, before->id, DC__NONE)) ||
                    places(key->new_placement, part->id, DC__NONE);
    if (before == after && !change.varies) {
        return;
    }
    const dc__component *current = dc__schemas_component(transitions->schemas, part->id);
    const dc_type *live = dc__store_layout(transitions->store, part->id)->type;
    change.given = current ? dc__given_member(key->given, current->name.text) : NULL;
    change.migrates =
        after && live && live != after->type && !dc__type_same_layout(live, after->type);
    change.is_behind =
        before && before->id == part->id && live && !dc__type_same_layout(live, before->type);
    if (before && after) {
        transition->is_uniform &= compare_parts(transitions, transition, key, &change);
        transition->has_writes |= change.differences || change.enabled;
    } else {
        const dc__typed value = {part->type, part->image.bytes};
        change.presence = dc__change_log_entry(&transitions->change_log, transition->after->label,
                                               &(dc__field_path){.name = change.name},
                                               before ? value : (dc__typed){0},
                                               after ? value : (dc__typed){0}, false);
        change.stays = change.given || (current && is_required_by_given(transitions->schemas,
                                                                        key->given, part->id));
        transition->is_uniform = false;
    }
    const bool takes_over = before && before->id != change.id;
    if (takes_over || change.varies || change.migrates || change.presence || change.differences ||
        change.enabled) {
        DC__PUSH(&transitions->scope->arena, &transition->parts, change);
    }
}

/* The part of a component that another, which existed already, has taken over with x-was; or null.
 */
static const dc__part *merged_part(const dc__schemas *schemas, const dc__shape *shape,
                                   uint32_t id) {
    for (uint32_t i = 0; i < shape->part_count; i++) {
        if (dc__heir_of(schemas, shape->components[i], shape->parts[i]->name) == id) {
            return shape->parts[i];
        }
    }
    return NULL;
}

static void compare_entity(dc__transitions *transitions, dc__transition *transition,
                           const dc__transition_key *key) {
    const dc__shape *before = key->before;
    const dc__shape *after = key->after;
    transition->is_uniform = dc__placement_same_fields(key->old_placement, key->new_placement);
    const bool is_constant =
        before->is_plain && after->is_plain && !key->old_placement && !key->new_placement;
    for (uint32_t i = 0, j = 0; i < before->part_count || j < after->part_count;) {
        const uint32_t old_id = i < before->part_count ? before->components[i] : DC__NONE;
        const uint32_t new_id = j < after->part_count ? after->components[j] : DC__NONE;
        const dc__part *old_part = old_id <= new_id
                                       ? before->parts[i++]
                                       : merged_part(transitions->schemas, before, new_id);
        const dc__part *new_part = new_id <= old_id ? after->parts[j++] : NULL;
        if (old_part != new_part || !is_constant) {
            add_part_change(transitions, transition, key, old_part, new_part);
        }
    }
}

static const char *first_key(const dc__group *group) {
    return group->was.count ? group->was.items[0].text : "";
}

static bool have_same_slots(const dc__shape *before, const dc__shape *after) {
    const uint32_t count = dc__slots_count(after->slots);
    bool same =
        before->group_count == after->group_count && dc__slots_count(before->slots) == count;
    for (uint32_t i = 0; same && i < after->group_count; i++) {
        same = before->groups[i].count == after->groups[i].count;
    }
    for (uint32_t i = 0; same && before->slots != after->slots && i < count; i++) {
        const dc__slot *old = &before->slots->items[i];
        const dc__slot *now = &after->slots->items[i];
        same = old->group == now->group && strcmp(old->key->data, now->key->data) == 0;
    }
    return same;
}

static bool have_same_placed_values(const dc__shape *before, const dc__shape *after) {
    bool shared = before->slots == after->slots;
    for (uint32_t i = 0; shared && i < after->group_count; i++) {
        shared = before->groups[i].placement == after->groups[i].placement;
    }
    for (uint32_t i = 0; !shared && i < dc__slots_count(after->slots); i++) {
        const dc__slot *slot = &after->slots->items[i];
        const dc__placement *old = before->groups[slot->group].placement;
        const dc__placement *now = after->groups[slot->group].placement;
        if (old && now &&
            (old->stride != now->stride ||
             memcmp(dc__placement_row(old, &before->slots->items[i]), dc__placement_row(now, slot),
                    now->stride) != 0)) {
            return false;
        }
    }
    return true;
}

static void compare_groups(dc__transitions *transitions, dc__transition *transition) {
    for (uint32_t i = 0; i < transition->after->group_count; i++) {
        const dc__group *old = &transition->before->groups[i];
        const dc__group *now = &transition->after->groups[i];
        if (now->count == 0) {
            continue;
        }
        /* A child counts under its first name in draws. */
        transition->tree_is_uniform &=
            (!old->was.count && !now->was.count) || strcmp(first_key(old), first_key(now)) == 0;
        if (old->shape == now->shape && old->placement == now->placement) {
            continue;
        }
        const dc__transition *inner = dc__transition_between(
            transitions,
            (dc__transition_key){old->shape, now->shape, old->placement, now->placement});
        transition->same_tree &= inner->same_tree;
        transition->tree_is_uniform &= inner->tree_is_uniform;
        if (inner->has_writes || inner->groups.count > 0) {
            DC__PUSH(&transitions->scope->arena, &transition->groups,
                     (dc__group_change){now, inner});
        }
    }
}

const dc__transition *dc__transition_between(dc__transitions *transitions, dc__transition_key key) {
    dc__arena *arena = &transitions->scope->arena;
    const dc__map_entry *known = dc__map_find(&transitions->known, &key, sizeof key);
    if (known) {
        return known->constant;
    }
    dc__transition *transition = DC__NEW(arena, dc__transition);
    transition->before = key.before;
    transition->after = key.after;
    compare_entity(transitions, transition, &key);
    transition->same_slots = have_same_slots(key.before, key.after);
    transition->same_tree = transition->same_slots;
    transition->tree_is_uniform = transition->same_slots && transition->is_uniform &&
                                  have_same_placed_values(key.before, key.after);
    if (transition->same_slots) {
        compare_groups(transitions, transition);
    }
    dc__map_put_copy(arena, &transitions->known, &key, sizeof key)->constant = transition;
    return transition;
}
