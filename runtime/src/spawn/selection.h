/* The choices that switches and spawns name, from handles to names and through edits. A selection
 * here is sorted by set, so that equal ones look alike. */
#ifndef DIECAST_SPAWN_SELECTION_H
#define DIECAST_SPAWN_SELECTION_H

#include "diecast/entity.h"
#include "shape/catalog.h"
#include "json/writer.h"

/** The names that a handle stands for; null ones if it was never given out. */
static inline dc__named_choice dc__state_names(const dc__index *index, dc_state state) {
    const char *set = dc__names_text(&index->state_names, (uint32_t)(state.bits >> 32U));
    const char *choice = dc__names_text(&index->state_names, (uint32_t)state.bits);
    return set && choice ? (dc__named_choice){set, choice} : (dc__named_choice){0};
}

/** A copy with one more choice, in place of any of the same set. Names are borrowed. */
dc__selection dc__selection_with(dc__arena *arena, dc__selection selection,
                                 dc__named_choice choice);

/** Likewise with these states of a shape, in the scope's arena. Unknown ones are reported. */
dc__selection dc__selection_add(dc__scope *scope, const dc__index *index, const dc__shape *shape,
                                dc__selection selection, const dc_state *states, size_t count);

/** Under the names that a shape has for them, in the scope's arena. Those that it lacks are left
 *  out, with DC_VALUE_RESET if it `warns`. */
dc__selection dc__selection_follow(dc__scope *scope, const dc__shape *shape,
                                   dc__selection selection, bool warns);

/** With its names. */
dc__selection dc__selection_copy(dc__arena *arena, dc__selection selection);

bool dc__selection_equal(dc__selection a, dc__selection b);

/** As "age=calf, mood=angry". */
const char *dc__selection_text(dc__arena *arena, dc__selection selection);

/** The choices that a shape is in, as {"mood": "angry"}. It may be null. */
void dc__write_choices(dc__writer *writer, const dc__shape *shape);

#endif
