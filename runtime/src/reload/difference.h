/* What an edit changed in one component's definition, and what that does to a live value. */
#ifndef DIECAST_RELOAD_DIFFERENCE_H
#define DIECAST_RELOAD_DIFFERENCE_H

#include "merge/part.h"
#include "reload/change_log.h"
#include "reload/convert.h"

/** What a live value does about a difference. The first three are the x-reload policies. */
typedef enum dc__reload_rule {
    DC__TAKE,
    DC__TAKE_IF_UNTOUCHED,
    DC__KEEP,
    DC__KEEP_GIVEN
} dc__reload_rule;

typedef enum dc__difference_form {
    DC__DIFFERS_WHOLE,   /**< a scalar, an array, a list or a `json` value */
    DC__DIFFERS_ENTRIES, /**< a map; `inner` has a difference for each key, in order */
    DC__DIFFERS_WITHIN /**< a map's entry that is a struct or a map, and was there before and after
                        */
} dc__difference_form;

typedef struct dc__difference {
    const struct dc__difference *next;
    dc__difference_form form;
    dc__reload_rule rule;
    const dc_type *type;
    uint32_t offset;
    bool was_absent; /**< a new entry */
    const char *key; /**< of an entry */
    const void
        *before; /**< in the new type; null if it was absent, or the new type cannot hold it */
    const void *after; /**< null for an entry that is gone */
    const struct dc__difference *inner;
    dc_change *change;
} dc__difference;

typedef struct dc__comparison {
    dc__converter *converter;
    dc__change_log *change_log;
    dc__arena *arena;
    const char *label;
    bool varies;    /**< the values are one instance's */
    bool is_behind; /**< the old value is an orphan's, and lacks fields that its entities have
                       gained */
    const dc__part *after;
} dc__comparison;

/** The differences between two values of a component. `given` is what was given of it, or null. */
const dc__difference *dc__compare(const dc__comparison *comparison, const char *component,
                                  dc__typed before, dc__typed after, const dc__given *given);

/** The difference of a component's enabled bit, whose values are bools. */
const dc__difference *dc__compare_enabled(const dc__comparison *comparison, const char *component,
                                          const dc_type *type, bool before, const dc__given *given);

/** Whether a live value, null for an absent entry, takes a whole difference. It is counted. */
bool dc__difference_is_taken(const dc__difference *difference, const void *live);

/** Applies differences to a copy of a live value, with blocks borrowed from them or the arena.
 *  True if that changed it. */
bool dc__differences_apply(dc__arena *arena, const dc__difference *differences, void *value);

#endif
