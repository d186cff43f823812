/* Cached queries, and their chunks for a scheduler to share out.
 *
 * Every write is stamped with the store's clock, and a mark is a reading of it. A system keeps a
 * mark, 0 at first. It runs with that as `since`, and then keeps dc__query_mark's result, taken
 * once the store is unlocked and before its commands are played back. So it misses no write, and
 * its own do not wake it. */
#ifndef DIECAST_STORE_QUERY_H
#define DIECAST_STORE_QUERY_H

#include "diecast/query.h"
#include "store/store.h"

/** A second set of DC_TERM_ANY terms, which must hold too: a manifest's, beside a system's own. */
#define DC__ARITHMETIC_ALSO_ANY ((dc_term_kind)(DC_TERM_CHANGED + 1))

/** The rows of one chunk, matching or not. Valid until the next structural change. */
typedef struct dc__chunk {
    dc__row first;
    uint32_t count;
} dc__chunk;

/** Zero is empty. It keeps its room from one use to the next; its owner frees `items`. */
typedef struct dc__chunk_list {
    dc__chunk *items;
    uint32_t count;
    uint32_t capacity;
    size_t rows; /**< in all its chunks */
} dc__chunk_list;

/** As dc_query_create, but the components need no layout yet, as while a reload is prepared. */
dc_status dc__query_create(dc__store *store, const dc_term *terms, size_t count, dc_query *out);

bool dc__query_exists(const dc__store *store, dc_query query);

/** As dc_query_mark. */
uint64_t dc__query_mark(dc__store *store);

/** Whether anything at all has been written since a mark. */
bool dc__store_written_since(const dc__store *store, uint64_t since);

/** As dc_query_each_since. Workers may call it while the store is locked. */
void dc__query_each(dc__store *store, dc_query query, uint64_t since, dc_view_fn *visit,
                    void *user);

/** Replaces the list's contents by the chunks that dc__query_each would visit, in its order. A
 * chunk whose rows are all ruled out by their enabled bits may be among them. */
dc_status dc__query_chunks(dc__store *store, dc_query query, uint64_t since, dc__chunk_list *list);

/** Visits the views of one chunk of such a list, in order. The caller has locked the store, and
 *  workers may visit different chunks at once. */
void dc__query_visit(dc__store *store, dc_query query, uint64_t since, dc__chunk chunk,
                     dc_view_fn *visit, void *user);

#endif
