/* Looks into the JSON of statements, for the warnings about those that come to nothing. */
#ifndef DIECAST_RESOLVE_STATEMENTS_H
#define DIECAST_RESOLVE_STATEMENTS_H

#include "base/field_path.h"
#include "schema/type.h"

/** The key of a value's $mul, $add or $append; or null. */
const char *dc__adjustment_in(const dc_json *value);

/** What a component's statement says at a path, or the value above that stands in for all of it;
 *  or null. */
const dc_json *dc__statement_at(const dc_json *statement, const dc__field_path *path);

/** The type of what a key of a statement edits; null if the type does not merge by member. */
const dc_type *dc__member_type(const dc_type *type, const char *key);

typedef void dc__adjustment_fn(void *user, const dc_json *adjustment, const dc__field_path *path);

/** Visits each value in a statement that has a $mul, $add or $append. */
void dc__each_adjustment(const dc_type *type, const dc_json *statement, const dc__field_path *path,
                         dc__adjustment_fn *visit, void *user);

#endif
