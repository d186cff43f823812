/* What query.c, which picks chunks, shares with view.c, which cuts them into views. */
#ifndef DIECAST_STORE_VIEW_H
#define DIECAST_STORE_VIEW_H

#include "store/query.h"

typedef struct dc__query {
    dc_term *terms; /**< sorted, without repeats */
    uint32_t term_count;
    bool has_kind[DC__ARITHMETIC_ALSO_ANY + 1];
    uint32_t *matches; /**< archetypes, in order */
    uint32_t match_count;
    uint32_t match_capacity;
    uint32_t seen; /**< the archetypes before this one have been tested */
} dc__query;

/** One iteration, on one thread. */
typedef struct dc__pass {
    dc__store *store;
    const dc__query *query;
    uint64_t since;
    dc_view_fn *visit;
    void *user;
    bool can_stop;
    bool stopped;
} dc__pass;

/** Visits each run of matching rows in a chunk. False if the visitor has stopped the pass. */
bool dc__pass_visit(dc__pass *pass, dc__chunk chunk);

/** The same for each chunk of an archetype that has rows, all of which match: the usual case. */
bool dc__pass_visit_all(dc__pass *pass, uint32_t archetype);

/** As dc_view_changed, for the chunk that holds a row. */
bool dc__pass_changed(const dc__pass *pass, dc__row row, dc_component component);

#endif
