/* The host's own components. Their ids lie above every schema's, so their columns come last. */
#ifndef DIECAST_STORE_HOST_H
#define DIECAST_STORE_HOST_H

#include "store/store.h"

/** As dc_component_register, for a descriptor that has been checked. */
dc_status dc__host_register(dc__store *store, const dc_component_desc *desc, dc_component *out);

/** The id of the one with this name, or 0. */
uint32_t dc__host_find(const dc__store *store, const char *name);

/** Destroys a value that lies in no row, and need not be aligned. */
void dc__host_discard(const dc__host_component *host, const void *value);

/** Destroys the host's values in neighbouring rows, but for the components that `kept` has, if it
 *  is given. */
void dc__host_destroy_rows(const dc__archetype *archetype, uint32_t first, uint32_t count,
                           const dc__archetype *kept);

/** Moves `count` neighbouring values of any column to memory that holds none. */
void dc__column_move_values(const dc__column *column, char *to, char *from, size_t count);

/** After the archetypes have been freed. */
void dc__hosts_free(dc__store *store);

#endif
