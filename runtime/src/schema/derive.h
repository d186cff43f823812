/* From a component's schema to its stored type. */
#ifndef DIECAST_SCHEMA_DERIVE_H
#define DIECAST_SCHEMA_DERIVE_H

#include "schema/view.h"

/** Sets the component's type, its requirements and what is known of its assertions, in its region,
 * and reports what is wrong. The type is null past a limit or for a root that is no struct. Uses
 * the scope's `temp`, which the caller rewinds. */
void dc__component_derive(dc__component *component, const dc__schema_node *root,
                          uint32_t byte_limit);

/** Reads our keywords for one field, whose name is set. */
void dc__field_annotate(dc__arena *arena, dc__field *field, const dc__view *view);

/** Checks what a finished struct's schemas say about its fields by name, and links those that have
 *  `x-default-from`. `views` has one for each field. */
void dc__fields_link(dc__arena *arena, const dc_type *type, dc__field *fields,
                     const dc__view *views, const dc__view *view);

/** Reports and poisons a `fallback` that does not fit its type or its rule. `partial` spares it
 *  `required`. */
void dc__default_check(dc__scope *scope, dc_type *type, const char *label, bool partial);

#endif
