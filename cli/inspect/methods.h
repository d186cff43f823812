/* The inspector's larger methods. They serve its page alone, and change along with it. */
#ifndef CLI_INSPECT_METHODS_H
#define CLI_INSPECT_METHODS_H

#include "rpc/rpc.h"

/* Null for a null id, and for an entity that has died since the page heard of it. */
dc_entity cli_inspect_find(dc_world *world, const char *id);

/* Rows `offset` to `offset + limit` of the tree, in which the entities listed in `open` show their
 * children; or, given a `search` or a `query`, of the flat list of matches. The result is
 * {"rows", "total", "revealed"}, the last being the number of the row of the entity `reveal`. */
void cli_inspect_tree(cli_rpc_call *call);

/* An entity's components, field by field, with where each value comes from. Values are JSON inside
 * strings, since a browser would round a 64-bit integer. */
void cli_inspect_entity(cli_rpc_call *call);

/* What to draw in `window`, which is {"left", "bottom", "right", "top"} in the world's frame. The
 * result is {"figures", "visible", "bounds"}; the entity `selected` is never left out. */
void cli_inspect_view(cli_rpc_call *call);

#endif
