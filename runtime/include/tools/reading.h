/* Finding and checking JSON that is a tool's own, such as scenarios. */
#ifndef DIECAST_TOOLS_READING_H
#define DIECAST_TOOLS_READING_H

#include "diecast/json.h"
#include "diecast/world.h"

/** Gives `entry` the path of each JSON file in and below a folder of the project, sorted, and found
 *  as prefabs are, and of each Lua file there that the project has loaded. A missing folder has
 * none. DC_UNREADABLE_FILE if a folder cannot be listed. */
DC_API dc_status dc__world_list_files(dc_world *world, const char *folder, dc_entry_fn *entry,
                                      void *sink);

typedef struct dc__json_check_desc {
    size_t size;
    dc_json_document *schemas; /**< a JSON Schema; each $ref stays inside it */
    const dc_json *schema;     /**< the part of `schemas` to apply; all of it by default */
    const dc_json *value;      /**< the part of the document to check; all of it by default */
    const char *name;          /**< what messages call that value, such as "a level" */
} dc__json_check_desc;

/** Checks a document against a schema, and returns the first error's code. `report` is as for
 *  dc_json_parse, with at most 1,000 errors; the schema's own have no place.
 *
 *  A key that is not allowed is DC_UNKNOWN_KEY. Unless the document is `plain`, "$schema",
 *  "$comment" and keys that start with "//" are comments. `pattern` and `patternProperties` are
 *  ignored, so that a build without PCRE2 gives the same answer. */
DC_API dc_status dc__json_check(const dc_json_document *document, const dc__json_check_desc *desc,
                                dc_report **report);

#endif
