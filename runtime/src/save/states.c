#include "save/states.h"

#include "save/expect.h"
#include "spawn/selection.h"

void dc__save_write_selection(dc__writer *writer, dc__selection selection) {
    if (selection.count == 0) {
        return;
    }
    dc__write_key(writer, "states");
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < selection.count; i++) {
        dc__write_key(writer, selection.items[i].set);
        dc__write_string(writer, selection.items[i].choice);
    }
    dc__write_close(writer, '}');
}

void dc__save_write_choices(dc__writer *writer, const dc__shape *shape) {
    if (shape->states && shape->states->count > 0) {
        dc__write_key(writer, "states");
        dc__write_choices(writer, shape);
    }
}

dc__selection dc__save_read_selection(dc__arena *arena, const dc_json *object) {
    dc__scope *scope = arena->scope;
    if (!dc_json_find(object, "states")) {
        return (dc__selection){0};
    }
    const dc_json *stated = dc__save_member(scope, object, "states", DC_JSON_OBJECT);
    dc__save_require(scope, stated->count <= DC__MOST_STATES, stated, "there are too many states");
    dc__named_choice *items = DC__NEW_ARRAY(arena, dc__named_choice, stated->count);
    for (uint32_t i = 0; i < stated->count; i++) {
        items[i] =
            (dc__named_choice){stated->items[i].key, dc__save_string(scope, &stated->items[i])};
        dc__save_require(scope,
                         dc__name_is_valid(items[i].set) && dc__name_is_valid(items[i].choice),
                         stated, "a name is not valid");
    }
    return (dc__selection){items, stated->count};
}

void dc__save_read_choices(dc__arena *arena, const dc_json *object, dc__shape *shape) {
    const dc__selection stated = dc__save_read_selection(&arena->scope->temp, object);
    if (stated.count == 0) {
        return;
    }
    const dc__selection chosen = dc__selection_copy(arena, stated);
    dc__state_set *sets = DC__NEW_ARRAY(arena, dc__state_set, chosen.count);
    dc__choice *choices = DC__NEW_ARRAY(arena, dc__choice, chosen.count);
    for (uint32_t i = 0; i < chosen.count; i++) {
        choices[i].name = chosen.items[i].choice;
        sets[i] = (dc__state_set){{chosen.items[i].set}, &choices[i], 1};
    }
    shape->states =
        dc__arena_copy(arena, &(dc__states){sets, .count = chosen.count}, sizeof(dc__states));
    shape->chosen = DC__NEW_ARRAY(arena, uint32_t, chosen.count);
}
