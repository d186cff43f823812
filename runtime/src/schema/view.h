/* All that the schemas say about one stored value: those that declare it, each followed by what its
 * $ref leads to, and in format 2 by its `allOf` and its sole alternative. The nearest comes first.
 */
#ifndef DIECAST_SCHEMA_VIEW_H
#define DIECAST_SCHEMA_VIEW_H

#include "schema/node.h"

typedef struct dc__view_entry dc__view_entry;

struct dc__view_entry {
    const dc__schema_node *node;
    const dc__view_entry *parent; /**< the schema that holds this one or refers to it */
    bool is_reached;              /**< from a declaration, and not one itself */
    bool is_beside_null;          /**< reached through alternatives of which another is null */
};

typedef DC__LIST(const dc__view_entry *) dc__view;

/** The nearest value of a keyword, or null. */
const dc_json *dc__view_value(const dc__view *view, dc__keyword keyword);

/** The kind that the view is stored as. `*count` gets the length of a fixed array. */
dc_kind dc__view_kind(const dc__view *view, uint32_t *count);

/** The same in format 2, for values other than null, and without regard to alternatives. */
dc_kind dc__view_kind_2(const dc__view *view, uint32_t *count);

/** Whether it says in so many words that null is a value. */
bool dc__view_is_nullable(const dc__view *view);

/** The nearest `anyOf` or `oneOf` with several alternatives besides null, or null. */
const dc__clause *dc__view_alternatives(const dc__view *view, const dc__view_entry **holder);

/** Its `const`, or the first value of its `enum` other than null; or null. */
const dc_json *dc__view_first_value(const dc__view *view);

/** Reports why a view cannot be the root of a component, if it cannot. */
bool dc__view_check_root(dc__scope *scope, const dc__view *view);

/** The keywords, one bit each, that a value of the view's stored type could still fail. Those that
 *  only declare its fields or items are not among them. */
uint64_t dc__view_assertions(const dc__view *view, const dc_type *type);

#endif
