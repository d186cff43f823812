/* A query that is written as JSON. */
#ifndef CLI_QUERY_H
#define CLI_QUERY_H

#include "diecast/json.h"
#include "diecast/query.h"

/* `terms` has arrays of names under "all", "any", "none" and "disabled", or is one name. If a name
 * is at fault, `*culprit` is its value and dc_world_error explains; `culprit` may be null. */
dc_status cli_query_read(dc_world *world, const dc_json *terms, dc_query *out,
                         const dc_json **culprit);

#endif
