/* The tables behind dc_lookup_read. Like a query's matches, they may lag behind the store. */
#ifndef DIECAST_STORE_LOOKUP_H
#define DIECAST_STORE_LOOKUP_H

#include "diecast/lookup.h"
#include "store/store.h"

/** As dc_lookup_create, for an unlocked store. */
dc_status dc__lookup_create(dc__store *store, dc_component component, const dc_lookup **out);

#endif
