/* Plain statements: good literals for fields that have no bearing on any other. Most statements
 * are, and can be written straight over the value below them, with no draft. Whatever is not plain,
 * and so everything that needs a diagnostic, is left to draft.h. */
#ifndef DIECAST_LAYER_PLAIN_H
#define DIECAST_LAYER_PLAIN_H

#include "schema/type.h"

/** The field that a member names by its current name, unless a sibling defaults from it; or null.
 */
const dc__field *dc__plain_field(const dc_type *type, const dc_json *member);

/** Stores a number, a bool, an enum or a fixed array of them. False if it is anything else. */
bool dc__plain_store(const dc_type *type, const dc_json *json, void *out);

#endif
