/* What an edit changed in one component's definition, and what that does to a live value. */
#ifndef DIECAST_RELOAD_DIFFERENCE_H
#define DIECAST_RELOAD_DIFFERENCE_H

#include "reload/change_log.h"
#include "reload/variation.h"
#include "spawn/convert.h"

/** What a live value does about a difference. The first three are the x-reload policies. */
typedef enum dc__reload_rule {
    DC__TAKE,
    DC__TAKE_IF_UNTOUCHED,
    DC__KEEP,
    DC__KEEP_GIVEN
} dc__reload_rule;

typedef enum dc__difference_form {
    DC__DIFFERS_WHOLE,   /**< a scalar, an array, a list or a `json` value */
    DC__DIFFERS_BY_NODE, /**< scalars that are drawn, stepped or placed, before or after */
    DC__DIFFERS_ENTRIES, /**< a map or x-key list; `inner` has one for each key, in order */
    DC__DIFFERS_HELD,    /**< a variant that still holds one field; `inner` has that field's */
    DC__DIFFERS_WITHIN /**< a map's entry that is a struct or a map, and was there before and after
                        */
} dc__difference_form;

typedef struct dc__difference {
    const struct dc__difference *next;
    dc__difference_form form;
    dc__reload_rule rule;
    const dc_type *type;
    uint32_t offset;
    uint32_t held;   /**< that field */
    bool was_absent; /**< a new entry */
    const char *key; /**< of an entry */
    const void
        *before; /**< in the new type; null if it was absent, or the new type cannot hold it */
    const void *after; /**< null for an entry that is gone */
    const struct dc__difference *inner;
    dc_change *change; /**< by node: null until some entity's two values turn out to differ */
    const dc__names *prefabs; /**< for a list with an x-key, whose `change` is of its order */
    /* The rest is for DC__DIFFERS_BY_NODE. */
    uint32_t old_offset;
    bool is_edited; /**< if not, the values differ only where the nodes do */
    const dc__field_path *field_path;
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
    /** Null, or the old and the new side, when the values are images that nodes have yet to fix. */
    const dc__variation *variations;
    /* What comparing such images finds. */
    bool needs_entities;        /**< an edited field cannot be worked out by column */
    bool has_other_fixups;      /**< some field cannot, edited or not */
    const dc__part *before;     /**< or null */
    const dc__part *as_spawned; /**< has the given values, where `before` may not; or null */
    bool is_switch;
    bool has_states;    /**< the entity does, before or after */
    bool leaves_choice; /**< a load takes it out of one that it was saved in */
} dc__comparison;

/** The differences between two values of a component. `given` is what was given of it, or null. */
const dc__difference *dc__compare(dc__comparison *comparison, const char *component,
                                  dc__typed before, dc__typed after, const dc__given *given);

/** The difference of a component's enabled bit, whose values are bools. */
const dc__difference *dc__compare_enabled(dc__comparison *comparison, const char *component,
                                          const dc_type *type, bool before, const dc__given *given);

/** Counts entities that keep their values under a rule. */
void dc__change_count_kept(dc_change *change, dc__reload_rule rule, uint64_t entities);

/** Whether a live value, null for an absent entry, takes a whole difference. It is counted for each
 *  of the `holders`. */
bool dc__difference_is_taken(const dc__difference *difference, const void *live, uint32_t holders);

/** Writes a whole difference into a live component with counted blocks, if it takes it. */
bool dc__difference_write(const dc_allocator *allocator, const dc__difference *difference,
                          void *component);

/** Whether a live variant holds the field that a difference is about. If not, it is counted. */
bool dc__difference_is_held(const dc__difference *difference, const void *live, uint32_t holders);

/** Applies the difference of a map or x-key list to a copy of its field; otherwise as
 * dc__differences_apply. */
bool dc__difference_apply_to_map(dc__arena *arena, const dc__difference *map, void *field,
                                 uint32_t holders);

/** Applies differences to a copy of a live value, with blocks borrowed from them or the arena.
 *  True if that changed it. */
bool dc__differences_apply(dc__arena *arena, const dc__difference *differences, void *value,
                           uint32_t holders);

#endif
