/* The value that the compile gave to a site. */
#ifndef DIECAST_MENTION_RESOLVED_H
#define DIECAST_MENTION_RESOLVED_H

#include "mention/mention.h"

typedef struct dc__stated_text {
    const char *layer; /**< as in dc__statement */
    const char *json;
    const char *at;
} dc__stated_text;

typedef struct dc__resolved_value {
    const char *text; /**< JSON; null if there is none, or an error leaves it in doubt */
    const dc__stated_text *layers; /**< earliest first */
    uint32_t layer_count;
} dc__resolved_value;

/** In the scope's arena. `project` may be an earlier one than that which was walked. With
 *  `so_far`, the layers after the site's own statement are left out. */
dc__resolved_value dc__site_resolve(dc__scope *scope, const dc__project *project,
                                    const dc__site *site, bool so_far);

/** A value as JSON, in the scope's arena. */
const char *dc__json_text(dc__scope *scope, const dc_json *value);

#endif
