/* Moving many rows at a time, column by column. Between the first of these calls and
 * dc__store_drop_empty_archetypes, archetypes can be reached only by their numbers. */
#ifndef DIECAST_STORE_BULK_H
#define DIECAST_STORE_BULK_H

#include "store/store.h"

/** Moves neighbouring rows of one chunk to the end of another archetype, which has room reserved,
 *  and returns the first. Components that they lose are released, and those that they gain are
 * zero. The rows that they leave stay as gaps, so that no other moves until dc__store_close_gaps.
 */
dc__row dc__store_move_rows(dc__store *store, dc__row from, uint32_t count, uint32_t archetype);

/** Fills an archetype's gaps with its last rows. */
void dc__store_close_gaps(dc__store *store, uint32_t archetype);

/** Makes room for dc__store_reshape. `to` is new, and nothing else is reserved in either. */
dc_status dc__store_reserve_reshape(dc__store *store, uint32_t from, uint32_t to);

/** Gives every entity of `from` the components of `to`, without touching those that stay: the two
 *  archetypes exchange their numbers, and the columns change hands. Gained ones are zero. */
void dc__store_reshape(dc__store *store, uint32_t from, uint32_t to);

/** Frees the archetypes without entities. The others keep their order, but not their numbers. */
void dc__store_drop_empty_archetypes(dc__store *store);

#endif
