#include "reload/transition.h"

#include "reload/authors.h"

#include <assert.h>

static bool leaves_a_choice(const dc__transition *transition) {
    const dc__states *old = transition->before->states;
    const dc__shape *after = transition->after;
    bool leaves = false;
    for (uint32_t i = 0; old && !leaves && i < old->count; i++) {
        const uint32_t set = dc__states_find(after->states, old->sets[i].name.text);
        const char *choice = dc__shape_choice(transition->before, i)->name;
        leaves = set == DC__NONE ||
                 dc__set_find(&after->states->sets[set], choice) != after->chosen[set];
    }
    return leaves;
}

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
                            change->after,
                            .before = change->before,
                            .as_spawned = change->as_spawned,
                            .is_switch = transitions->is_switch,
                            .has_states = transition->before->states || transition->after->states,
                            .leaves_choice = transitions->converter.restoring && change->given &&
                                             leaves_a_choice(transition)};
}

static bool varies(dc__variation side) {
    const dc__varying_field whole =
        side.part ? dc__varying_field_of(side, side.part->type, 0) : (dc__varying_field){0};
    return dc__field_varies(&whole);
}

/* Whether new fields must be written for entities with this definition, and whether by column. */
static void plan_new_fields(dc__transitions *transitions, dc__transition *transition,
                            dc__part_change *change, dc__variation after) {
    const dc_type *live = transitions->live.items[change->id].type;
    const dc__layout_map *map =
        dc__layout_map_between(&transitions->converter, live, after.part->type);
    const char *initial = dc__converter_default(&transitions->converter, after.part->type);
    transition->needs_entities |= !map->is_whole;
    for (uint32_t i = 0; i < map->fields.count; i++) {
        const dc__field_move *move = &map->fields.items[i];
        const dc__varying_field field = dc__varying_field_of(after, move->type, move->offset);
        if (move->is_new && (move->old_type || dc__field_varies(&field) ||
                             !dc__value_equal(move->type, field.image, initial + move->offset))) {
            change->new_fields = map;
            transition->has_writes = true;
            transition->needs_keys |= field.fixup_count > 0;
            transition->needs_entities |=
                !dc__field_fills_by_column(&field) || (move->old_type && change->given);
        }
    }
}

static void compare_parts(dc__transitions *transitions, dc__transition *transition,
                          dc__part_change *change, const dc__variation sides[2]) {
    const dc__part *before = change->before;
    const dc__part *after = change->after;
    dc__comparison comparison = dc__transition_comparison(transitions, transition, change,
                                                          &transitions->scope->arena, false);
    comparison.variations = change->varies ? sides : NULL;
    const bool was_enabled = change->as_spawned && dc__given_member(change->given, "$enabled")
                                 ? change->as_spawned->enabled
                                 : before->enabled;
    if (was_enabled != after->enabled) {
        change->enabled =
            dc__compare_enabled(&comparison, change->name, after->type, was_enabled, change->given);
        transition->has_writes = true;
    }
    change->differences =
        dc__compare(&comparison, change->name, (dc__typed){before->type, before->image.bytes},
                    (dc__typed){after->type, after->image.bytes}, change->given);
    for (const dc__difference *at = change->differences; at; at = at->next) {
        transition->has_writes |= at->form != DC__DIFFERS_BY_NODE || at->is_edited;
        transition->needs_keys |= at->is_edited;
        transition->edits_maps |= at->form == DC__DIFFERS_ENTRIES;
    }
    transition->needs_entities |=
        comparison.needs_entities || change->is_behind || before->id != after->id;
    transition->has_other_fixups |= comparison.has_other_fixups;
    if (change->migrates) {
        plan_new_fields(transitions, transition, change, sides[1]);
    }
}

static void note_presence(dc__transitions *transitions, dc__transition *transition,
                          dc__part_change *change) {
    const dc__part *after = change->after;
    const dc__part *part = after ? after : change->before;
    const dc__typed value = {part->type, part->image.bytes};
    change->presence = dc__change_log_entry(
        &transitions->change_log, transition->after->label, &(dc__field_path){.name = change->name},
        after ? (dc__typed){0} : value, after ? value : (dc__typed){0}, false);
    transition->has_presence = true;
    transition->has_writes = true;
    if (after) {
        transition->needs_keys |= after->image.fixup_count > 0;
        const dc__varying_field whole =
            dc__varying_field_of((dc__variation){after}, after->type, 0);
        transition->needs_entities |= !dc__field_fills_by_column(&whole) || change->migrates;
    }
}

static bool is_required_by_given(const dc__kept_given *given, uint32_t component) {
    for (uint32_t i = 0; given && i < given->defaults.count; i++) {
        if (given->defaults.items[i]->id == component) {
            return true;
        }
    }
    return false;
}

/* Most of a prefab's parts come out as they were when it is resolved again. */
static bool is_same_value(const dc__transitions *transitions, const dc__part *before,
                          const dc__part *after) {
    return before == after ||
           (before && after && before->type == after->type && before->id == after->id &&
            before->enabled == after->enabled && after->id < transitions->live.count &&
            transitions->live.items[after->id].type == after->type &&
            dc__value_equal(after->type, before->image.bytes, after->image.bytes));
}

/* A save has a spawn's layer in its definitions only if something built on it then. */
static const dc__part *find_as_spawned(dc__transitions *transitions, const dc__transition_key *key,
                                       const dc__part *after) {
    if (!transitions->converter.restoring || !after || !key->new_given || key->before->states) {
        return NULL;
    }
    return dc__part_as_spawned(&transitions->converter.context, after);
}

static void add_part_change(dc__transitions *transitions, dc__transition *transition,
                            const dc__transition_key *key, const dc__part *before,
                            const dc__part *after) {
    assert(before || after);
    const dc__part *part = after ? after : before;
    const dc_type *live =
        part->id < transitions->live.count ? transitions->live.items[part->id].type : NULL;
    const dc__part *as_spawned = find_as_spawned(transitions, key, after);
    if (!before && live && dc__type_same_layout(live, part->type)) {
        before = as_spawned;
    }
    const dc__variation sides[] = {{before, key->old_placement}, {after, key->new_placement}};
    dc__part_change change = {part->id,   part->type->size,
                              part->name, before,
                              after,      .varies = varies(sides[0]) || varies(sides[1])};
    if (!change.varies && !as_spawned && is_same_value(transitions, before, after)) {
        return;
    }
    const dc__component *current = dc__schemas_component(transitions->schemas, part->id);
    change.as_spawned = as_spawned;
    change.given = current && key->new_given && !dc__choice_removes(key->before, part->id) &&
                           !dc__choice_removes(key->after, part->id)
                       ? dc__given_member(&key->new_given->root, current->name.text)
                       : NULL;
    change.migrates = after && live && !dc__type_same_layout(live, after->type);
    change.is_behind =
        before && before->id == part->id && live && !dc__type_same_layout(live, before->type);
    if (before && after) {
        compare_parts(transitions, transition, &change, sides);
    } else {
        change.is_required_by_given = !after && is_required_by_given(key->new_given, part->id);
        note_presence(transitions, transition, &change);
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

/* A component that only a spawn's layer brought has its defaults for a definition. */
static void compare_given_defaults(dc__transitions *transitions, dc__transition *transition,
                                   const dc__transition_key *key) {
    for (uint32_t i = 0; i < key->new_given->defaults.count; i++) {
        const dc__part *now = key->new_given->defaults.items[i];
        const bool is_defined = dc__shape_part(key->after, now->id) ||
                                merged_part(transitions->schemas, key->before, now->id);
        for (uint32_t j = 0; !is_defined && j < key->old_given->defaults.count; j++) {
            if (key->old_given->defaults.items[j]->id == now->id) {
                add_part_change(transitions, transition, key, key->old_given->defaults.items[j],
                                now);
            }
        }
    }
}

static void compare_children(dc__transitions *transitions, dc__transition *transition) {
    dc__children_change *children = &transition->children;
    *children = dc__children_compare(transitions->scope, transition->before, transition->after);
    transition->same_tree =
        children->added.count == 0 && children->removed.count == 0 && !children->reorders;
    for (uint32_t i = 0; i < children->matches.count; i++) {
        dc__match *match = &children->matches.items[i];
        const dc__group *old = &transition->before->groups[match->old_group];
        const dc__group *now = &transition->after->groups[match->new_group];
        transition->same_tree &=
            !match->is_renamed && old->first + match->old_position * old->shape->size ==
                                      now->first + match->new_position * now->shape->size;
        match->has_fixups = old->shape->has_fixups || now->shape->has_fixups;
        match->has_work = match->nodes_differ;
        transition->needs_keys |= match->nodes_differ;
        if (old->shape != now->shape || old->placement != now->placement) {
            match->transition = dc__transition_between(
                transitions,
                (dc__transition_key){old->shape, now->shape, old->placement, now->placement});
            transition->same_tree &= match->transition->same_tree;
            match->has_work |= match->transition->has_work;
            transition->needs_keys |= match->transition->needs_keys;
        }
        transition->has_work |= match->has_work;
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
    transition->given = key.new_given;
    compare_entity(transitions, transition, &key);
    if (key.old_given != key.new_given) {
        compare_given_defaults(transitions, transition, &key);
    }
    compare_children(transitions, transition);
    transition->has_work |=
        transition->has_writes || transition->needs_entities || !transition->same_tree;
    dc__map_put_copy(arena, &transitions->known, &key, sizeof key)->constant = transition;
    return transition;
}
