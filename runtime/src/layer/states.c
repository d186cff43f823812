#include "layer/states.h"

#include "base/scope.h"

static dc__stated_set read_set(dc__arena *arena, const dc_json *object,
                               dc__choice_reader *read_choice, void *user) {
    dc__stated_set set = {dc__json_key_name(object), .removes = object->kind == DC_JSON_NULL};
    dc__name_check(arena->scope, set.name, "set of states");
    if (set.removes) {
        return set;
    }
    dc__stated_choice *choices = DC__NEW_ARRAY(arena, dc__stated_choice, object->count);
    set.choices = choices;
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        if (dc__json_is_comment(member->key)) {
            continue;
        }
        dc__stated_choice *choice = &choices[set.count++];
        choice->name = dc__json_key_name(member);
        dc__name_check(arena->scope, choice->name, "choice");
        if (member->kind != DC_JSON_NULL) {
            read_choice(user, object->key, member, choice);
        }
    }
    return set;
}

/* Whether a member is no comment, and is null or of that kind. */
static bool counts(dc__scope *scope, const dc_json *member, dc_json_kind kind) {
    return !dc__json_is_comment(member->key) &&
           (member->kind == DC_JSON_NULL || dc__json_expect(scope, member, kind));
}

const dc__stated_states *dc__states_read(dc__arena *arena, const dc_json *states,
                                         const dc_json *start_in, dc__choice_reader *read_choice,
                                         void *user) {
    dc__stated_set *sets = DC__NEW_ARRAY(arena, dc__stated_set, dc_json_count(states));
    dc__start *starts = DC__NEW_ARRAY(arena, dc__start, dc_json_count(start_in));
    dc__stated_states stated = {sets, starts};
    for (uint32_t i = 0; states && i < states->count; i++) {
        if (counts(arena->scope, &states->items[i], DC_JSON_OBJECT)) {
            sets[stated.set_count++] = read_set(arena, &states->items[i], read_choice, user);
        }
    }
    for (uint32_t i = 0; start_in && i < start_in->count; i++) {
        const dc_json *member = &start_in->items[i];
        if (counts(arena->scope, member, DC_JSON_STRING)) {
            starts[stated.start_count++] =
                (dc__start){dc__json_key_name(member), {dc_json_string(member), member->at}};
        }
    }
    return dc__arena_copy(arena, &stated, sizeof stated);
}
