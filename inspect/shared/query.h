/* A query that is written as JSON, in a request or a scenario. */
#ifndef DIECAST_SHARED_QUERY_H
#define DIECAST_SHARED_QUERY_H

#include "diecast/json.h"
#include "diecast/query.h"

/* `json` has arrays of names under "all", "any", "none" and "disabled", or is one name. If a name
 * is at fault, `*culprit` is its value and dc_world_error explains. */
dc_status dc__query_from_json(dc_world *world, const dc_json *json, dc_query *out,
                              const dc_json **culprit);

#endif
