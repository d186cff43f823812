/* What the files behind derive.h share. */
#ifndef DIECAST_SCHEMA_DERIVATION_H
#define DIECAST_SCHEMA_DERIVATION_H

#include "schema/view.h"

typedef struct dc__derived {
    const dc_type *type;
    uint64_t values; /**< itself and all below it, counting one item for each list and map */
    uint32_t height;
    bool asserts;
    bool asserts_jointly;
} dc__derived;

typedef struct dc__derivation {
    dc__scope *scope;
    dc__arena *arena;
    dc__component *component;
    uint32_t byte_limit;
    uint32_t depth;
    int64_t steps;       /**< left; each schema that is met for the first time earns some */
    uint64_t recursions; /**< so far. A type in which none happened is the same anywhere */
    dc__map shared;      /**< from a node and a policy to its `derived` */
    dc__map met;
    uint64_t default_errors; /**< these leave the layout sound */
    bool stopped;
} dc__derivation;

/* Where a type is needed. */
typedef struct dc__type_slot {
    dc__view declarations;
    dc__policy policy;
    const char *label;
    bool is_item; /**< of a list or a map, in format 2 */
    bool is_held; /**< by an optional or a union, whose declarations it shares */
    /* These are set for a union's alternative, which is the first declaration. */
    const dc__clause *choice;
    const dc_json *fallback;
} dc__type_slot;

dc__derived dc__derive(dc__derivation *work, const dc__type_slot *place);

/** Adds a declaration to a view. */
dc__view_entry *dc__derivation_add(dc__derivation *work, dc__view *view,
                                   const dc__schema_node *node, const dc__view_entry *parent);

/** The declarations, with all that they lead to. */
dc__view dc__derivation_view(dc__derivation *work, const dc__view *declarations);

/** Whether a view has a schema that it lies inside. */
bool dc__derivation_recurs(dc__derivation *work, const dc__view *view);

void dc__derived_absorb(dc__derived *whole, const dc__derived *part, uint32_t copies);

/** Gives a type its kind in format 2. If that is an optional, a union, a tuple or an enum of
 *  alternatives, it derives the parts too and returns true. `*fields` are then to be laid out. */
bool dc__derive_format_2(dc__derivation *work, const dc__type_slot *place, const dc__view *view,
                         dc__derived *result, dc__field **fields);

#endif
