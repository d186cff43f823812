/* An entity's sets of states, with all that its layers say of them merged. */
#ifndef DIECAST_SHAPE_STATES_H
#define DIECAST_SHAPE_STATES_H

#include "layer/layer.h"

/** A layer, with what it takes to apply it again. */
typedef struct dc__applied_layer {
    const struct dc__applied_layer *earlier;
    const dc__layer *layer; /**< null removes the descendant */
    dc__name path;          /**< to the descendant that it overrides; null text for none */
    const char *author;
    const struct dc__resolved_layer *resolved;
    bool is_chosen; /**< an ancestor's choice brought it, so it follows the entity's own */
} dc__applied_layer;

typedef struct dc__choice {
    const char *name;
    dc__name_list was;
    const char *description;
    const dc__applied_layer *layers; /**< latest first */
} dc__choice;

typedef struct dc__state_set {
    dc__name name;
    const dc__choice *choices;
    uint32_t count;
} dc__state_set;

/** Immutable. */
typedef struct dc__states {
    const dc__state_set *sets; /**< in the order in which they were first defined */
    const dc__start *starts;   /**< at most one for each set */
    uint32_t count;
    uint32_t start_count;
} dc__states;

/** A choice that a switch or a spawn named. */
typedef struct dc__named_choice {
    const char *set;
    const char *choice;
} dc__named_choice;

/** At most one choice for each set. */
typedef struct dc__selection {
    const dc__named_choice *items;
    uint32_t count;
} dc__selection;

/** The index of a set, or DC__NONE. `states` may be null. */
uint32_t dc__states_find(const dc__states *states, const char *set);

/** The index of the choice with this name, or else this earlier name; or DC__NONE. */
uint32_t dc__set_find(const dc__state_set *set, const char *choice);

/** The choice that a pair of names means, or null. `states` may be null. */
const dc__choice *dc__states_choice(const dc__states *states, dc__named_choice named);

/** By set: the index of the selected choice, or else of the starting one. */
const uint32_t *dc__states_select(dc__arena *arena, const dc__states *states,
                                  dc__selection selection);

/** As dc__states_choice, and reports DC_UNKNOWN_STATE with a suggestion. `label` names the entity.
 */
const dc__choice *dc__states_look_up(dc__scope *scope, const dc__states *states, const char *label,
                                     dc__name set, dc__name choice);

/** Reports what a concrete entity may not have: an empty set, or a start that leads nowhere. */
void dc__states_check(dc__scope *scope, const dc__states *states, const char *label);

#endif
