/* The order to resolve prefabs in, and the loops that prevent one. */
#ifndef DIECAST_LAYER_ORDER_H
#define DIECAST_LAYER_ORDER_H

#include "layer/index.h"

/** Those of the ids that are defined, each after the ones among them that it extends or contains.
 *  A reference that closes a loop is DC_CYCLE, and is not followed. */
dc__id_list dc__order_prefabs(dc__scope *scope, const dc__index *index, dc__prefab_files files,
                              dc__id_list ids);

#endif
