/* The RPC's methods. To add one, give it a row in a table, and its parameters in params.json. */
#ifndef DIECAST_INSPECT_METHODS_H
#define DIECAST_INSPECT_METHODS_H

#include "call.h"

typedef struct dc__rpc_method {
    const char *name; /* null ends a table */
    void (*run)(dc__rpc_call *call);
    bool takes_path;     /* names a file, so the page does not have it */
    bool works_unloaded; /* runs even while a broken project waits to be fixed */
} dc__rpc_method;

/* The stable methods of docs/rpc.md, and those that serve the page alone and change with it. */
extern const dc__rpc_method dc__rpc_methods[];
extern const dc__rpc_method dc__page_methods[];

/* `world.step`, of any length. */
void dc__rpc_step(dc__rpc_call *call);

/* `entity.apply`. The page has only its dry run, unless the inspector `writes`. */
void dc__rpc_apply(dc__rpc_call *call);

/* Whether the project takes the page's keys, and its mouse. */
bool dc__page_has_keyboard(const dc_world *world);
bool dc__page_has_pointer(const dc_world *world);

/* Merge their parameters over the Keyboard, and the Pointer. */
void dc__page_keys(dc__rpc_call *call);
void dc__page_pointer(dc__rpc_call *call);

/* Lets go of the keys and the mouse that the page has not renewed by `now`, a time of uv_hrtime. */
void dc__page_release_input(dc__rpc_state *state, uint64_t now);

/* Null for a null id, and for an entity that has died since the page heard of it. */
dc_entity dc__page_find(dc_world *world, const char *id);

/* Rows `offset` to `offset + limit` of the tree, in which the entities listed in `open` show their
 * children; or, given a `search` or a `query`, of the flat list of matches. The result is
 * {"rows", "total", "revealed"}, the last being the number of the row of the entity `reveal`. */
void dc__page_tree(dc__rpc_call *call);

/* An entity's components, field by field, with where each value comes from. Values are JSON inside
 * strings, since a browser would round a 64-bit integer. */
void dc__page_entity(dc__rpc_call *call);

/* Gives the field of `component` to which `keys` lead its definition's value again. */
void dc__page_revert(dc__rpc_call *call);

/* What to draw in `window`, which is {"left", "bottom", "right", "top"} in the world's frame. The
 * result is {"figures", "visible", "bounds"}; the entity `selected` is never left out. */
void dc__page_view(dc__rpc_call *call);

#endif
