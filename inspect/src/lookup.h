/* The page's methods for what its pickers offer, and what its plots read. */
#ifndef DIECAST_INSPECT_LOOKUP_H
#define DIECAST_INSPECT_LOOKUP_H

#include "call.h"

/* The concrete prefabs that have all the components in `has`, and the project's components, each as
 * {"name", "description"}. */
void dc__page_prefabs(dc__rpc_call *call);
void dc__page_components(dc__rpc_call *call);

/* {"tick", "value"} for the number of `component` to which `keys` lead; null if it is not finite.
 */
void dc__page_sample(dc__rpc_call *call);

#endif
