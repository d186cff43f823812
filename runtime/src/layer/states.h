/* What a layer says under `states` and `start_in`. */
#ifndef DIECAST_LAYER_STATES_H
#define DIECAST_LAYER_STATES_H

#include "base/names.h"
#include "json/json.h"

/** Of all the sets of one entity together. */
enum {
    DC__MOST_STATES = 4096
};

typedef struct dc__stated_choice {
    dc__name name;
    dc__name_list was;
    const char *description;
    const struct dc__layer *layer; /**< null removes the choice */
} dc__stated_choice;

typedef struct dc__stated_set {
    dc__name name;
    const dc__stated_choice *choices;
    uint32_t count;
    bool removes;
} dc__stated_set;

/** A member of `start_in`. */
typedef struct dc__start {
    dc__name set;
    dc__name choice; /**< null text takes back what earlier layers said */
    bool may_dangle; /**< it is no fault if there is no such choice */
} dc__start;

typedef struct dc__stated_states {
    const dc__stated_set *sets;
    const dc__start *starts;
    uint32_t set_count;
    uint32_t start_count;
} dc__stated_states;

/** Fills in all but the name of a choice that is not null. */
typedef void dc__choice_reader(void *user, const char *set, const dc_json *json,
                               dc__stated_choice *choice);

/** Each of `states` and `start_in` is an object or null. */
const dc__stated_states *dc__states_read(dc__arena *arena, const dc_json *states,
                                         const dc_json *start_in, dc__choice_reader *read_choice,
                                         void *user);

/** The author of a choice's layer: "Cow [mood=angry]". */
static inline const char *dc__choice_author(dc__arena *arena, const char *prefab, const char *set,
                                            const char *choice) {
    return dc__arena_format(arena, "%s [%s=%s]", prefab, set, choice);
}

/** No prefab's name has a bracket. */
static inline bool dc__author_is_choice(const char *author) {
    return author && strchr(author, '[');
}

#endif
