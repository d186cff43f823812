#include "spawn/selection.h"

#include "base/hash.h"

/* `items` has room for one more. */
static void put(dc__named_choice *items, uint32_t *count, dc__named_choice choice) {
    uint32_t at = *count;
    while (at > 0 && strcmp(items[at - 1].set, choice.set) >= 0) {
        at--;
    }
    if (at == *count || strcmp(items[at].set, choice.set) != 0) {
        memmove(&items[at + 1], &items[at], ((*count)++ - at) * sizeof *items);
    }
    items[at] = choice;
}

static dc__named_choice *widen(dc__arena *arena, dc__selection selection, size_t more) {
    dc__named_choice *items = DC__NEW_ARRAY(arena, dc__named_choice, selection.count + more);
    return selection.count ? memcpy(items, selection.items, selection.count * sizeof *items)
                           : items;
}

dc__selection dc__selection_with(dc__arena *arena, dc__selection selection,
                                 dc__named_choice choice) {
    dc__named_choice *items = widen(arena, selection, 1);
    put(items, &selection.count, choice);
    return (dc__selection){items, selection.count};
}

dc__selection dc__selection_add(dc__scope *scope, const dc__index *index, const dc__shape *shape,
                                dc__selection selection, const dc_state *states, size_t count) {
    dc__named_choice *items = widen(&scope->arena, selection, count);
    for (size_t i = 0; i < count; i++) {
        const dc__named_choice named = dc__state_names(index, states[i]);
        if (!named.set) {
            dc__error(scope, DC_UNKNOWN_STATE, NULL, "a state is null, or of another world");
            break;
        }
        const dc__choice *choice =
            dc__states_look_up(scope, shape->states, shape->label ? shape->label : "the entity",
                               (dc__name){named.set}, (dc__name){named.choice});
        if (!choice) {
            break;
        }
        put(items, &selection.count, (dc__named_choice){named.set, choice->name});
    }
    return (dc__selection){items, selection.count};
}

dc__selection dc__selection_follow(dc__scope *scope, const dc__shape *shape,
                                   dc__selection selection, bool warns) {
    dc__named_choice *items = DC__NEW_ARRAY(&scope->arena, dc__named_choice, selection.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < selection.count; i++) {
        const dc__named_choice named = selection.items[i];
        const dc__choice *choice = dc__states_choice(shape->states, named);
        if (choice) {
            items[count++] = (dc__named_choice){named.set, choice->name};
        } else if (warns) {
            const uint64_t subject = dc__hash_text(dc__hash_text(0, named.set), named.choice);
            dc__diagnose_as(
                scope, (dc__diagnostic){DC_SEVERITY_WARNING, DC_VALUE_RESET, .subject = subject},
                "\"%s\" no longer has the state %s=%s, so the entities in it are as they start",
                shape->label, named.set, named.choice);
        }
    }
    return (dc__selection){items, count};
}

dc__selection dc__selection_copy(dc__arena *arena, dc__selection selection) {
    dc__named_choice *items = DC__NEW_ARRAY(arena, dc__named_choice, selection.count);
    for (uint32_t i = 0; i < selection.count; i++) {
        items[i].set = dc__arena_strdup(arena, selection.items[i].set);
        items[i].choice = dc__arena_strdup(arena, selection.items[i].choice);
    }
    return (dc__selection){items, selection.count};
}

bool dc__selection_equal(dc__selection a, dc__selection b) {
    bool equal = a.count == b.count;
    for (uint32_t i = 0; equal && i < a.count; i++) {
        equal = strcmp(a.items[i].set, b.items[i].set) == 0 &&
                strcmp(a.items[i].choice, b.items[i].choice) == 0;
    }
    return equal;
}

void dc__write_choices(dc__writer *writer, const dc__shape *shape) {
    dc__write_open(writer, '{');
    for (uint32_t i = 0; shape && shape->states && i < shape->states->count; i++) {
        if (shape->states->sets[i].count > 0) {
            dc__write_key(writer, shape->states->sets[i].name.text);
            dc__write_string(writer, dc__shape_choice(shape, i)->name);
        }
    }
    dc__write_close(writer, '}');
}

const char *dc__selection_text(dc__arena *arena, dc__selection selection) {
    dc__writer *writer = dc__writer_new(arena);
    for (uint32_t i = 0; i < selection.count; i++) {
        const char *text = dc__arena_format(arena, "%s%s=%s", i ? ", " : "", selection.items[i].set,
                                            selection.items[i].choice);
        dc__write_bytes(writer, text, strlen(text));
    }
    return dc__writer_take(writer, arena);
}
