/* All that the schemas say about one stored value: those that declare it, each followed by what its
 * $ref leads to. The nearest comes first. */
#ifndef DIECAST_SCHEMA_VIEW_H
#define DIECAST_SCHEMA_VIEW_H

#include "schema/node.h"

typedef struct dc__view_entry dc__view_entry;

struct dc__view_entry {
    const dc__schema_node *node;
    const dc__view_entry *parent; /**< the schema that holds this one or refers to it */
};

typedef DC__LIST(const dc__view_entry *) dc__view;

/** The nearest value of a keyword, or null. */
const dc_json *dc__view_value(const dc__view *view, dc__keyword keyword);

/** The kind that the view is stored as. `*count` gets the length of a fixed array. */
dc_kind dc__view_kind(const dc__view *view, uint32_t *count);

/** Reports why a view cannot be the root of a component, if it cannot. */
bool dc__view_check_root(dc__scope *scope, const dc__view *view);

/** The keywords, one bit each, that a value of the view's stored type could still fail. Those that
 *  only declare its fields or items are not among them. */
uint64_t dc__view_assertions(const dc__view *view, const dc_type *type);

#endif
