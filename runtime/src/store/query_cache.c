/* The cache of queries, and which archetypes and chunks match each. */
#include "store/private.h"
#include "store/view.h"

static dc__query *query_at(const dc__store *store, dc_query query) {
    return &store->queries[query.id - 1];
}

bool dc__query_exists(const dc__store *store, dc_query query) {
    return query.id != 0 && query.id <= store->query_count;
}

static uint64_t term_rank(dc_term term) {
    return (uint64_t)term.kind << 32U | term.component.id;
}

/* Sorts terms into `out` without repeats, and returns how many there are. */
static uint32_t normalise(const dc_term *terms, size_t count, dc_term *out) {
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t at = kept;
        while (at > 0 && term_rank(out[at - 1]) > term_rank(terms[i])) {
            at--;
        }
        if (at == 0 || term_rank(out[at - 1]) != term_rank(terms[i])) {
            memmove(out + at + 1, out + at, (kept++ - at) * sizeof *out);
            out[at] = terms[i];
        }
    }
    return kept;
}

static dc_query find_query(const dc__store *store, const dc__query *wanted) {
    for (uint32_t i = 0; i < store->query_count; i++) {
        const dc__query *query = &store->queries[i];
        if (query->term_count == wanted->term_count &&
            memcmp(query->terms, wanted->terms, query->term_count * sizeof(dc_term)) == 0) {
            return (dc_query){i + 1};
        }
    }
    return (dc_query){0};
}

/* On success the store owns the query's terms. */
static dc_status add_query(dc__store *store, dc__query query, dc_query *out) {
    if (dc__store_is_locked(store)) {
        return DC_WORLD_BUSY;
    }
    if (!dc__reserve(store->allocator, (void *)&store->queries, &store->query_capacity,
                     (size_t)store->query_count + 1, sizeof query)) {
        return DC_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < query.term_count; i++) {
        query.has_kind[query.terms[i].kind] = true;
    }
    store->queries[store->query_count++] = query;
    store->queries_lag = true;
    out->id = store->query_count;
    return DC_OK;
}

dc_status dc__query_create(dc__store *store, const dc_term *terms, size_t count, dc_query *out) {
    dc__query query = {.terms = dc__alloc(store->allocator, count * sizeof *terms)};
    if (!query.terms) {
        return DC_OUT_OF_MEMORY;
    }
    query.term_count = normalise(terms, count, query.terms);
    const dc_query found = find_query(store, &query);
    dc_status status = DC_OK;
    if (found.id != 0) {
        *out = found;
    } else {
        status = add_query(store, query, out);
    }
    if (found.id != 0 || status != DC_OK) {
        dc__free(store->allocator, query.terms);
    }
    return status;
}

static bool matches_archetype(const dc__store *store, const dc__query *query, uint32_t archetype) {
    bool has_any = !query->has_kind[DC_TERM_ANY];
    bool has_also_any = !query->has_kind[DC__ARITHMETIC_ALSO_ANY];
    bool has_changed = !query->has_kind[DC_TERM_CHANGED];
    for (uint32_t i = 0; i < query->term_count; i++) {
        const dc_term_kind kind = query->terms[i].kind;
        const bool has =
            dc__store_find_column(store, archetype, query->terms[i].component) != DC__NONE;
        if (has ? kind == DC_TERM_NONE : kind == DC_TERM_ALL || kind == DC_TERM_DISABLED) {
            return false;
        }
        has_any |= has && kind == DC_TERM_ANY;
        has_also_any |= has && kind == DC__ARITHMETIC_ALSO_ANY;
        has_changed |= has && kind == DC_TERM_CHANGED;
    }
    return has_any && has_also_any && has_changed;
}

static bool catch_up(const dc__store *store, dc__query *query) {
    for (; query->seen < store->contents.archetype_count; query->seen++) {
        if (matches_archetype(store, query, query->seen)) {
            if (!dc__reserve(store->allocator, (void *)&query->matches, &query->match_capacity,
                             (size_t)query->match_count + 1, sizeof *query->matches)) {
                return false;
            }
            query->matches[query->match_count++] = query->seen;
        }
    }
    return true;
}

void dc__queries_catch_up(dc__store *store) {
    store->queries_lag = false;
    for (uint32_t i = 0; i < store->query_count; i++) {
        store->queries_lag |= !catch_up(store, &store->queries[i]);
    }
}

void dc__queries_rewind(dc__store *store, uint32_t count) {
    for (uint32_t i = 0; i < store->query_count; i++) {
        dc__query *query = &store->queries[i];
        while (query->match_count > 0 && query->matches[query->match_count - 1] >= count) {
            query->match_count--;
        }
        query->seen = query->seen < count ? query->seen : count;
    }
    store->queries_lag = true;
    dc__lookups_rewind(store, count);
}

void dc__queries_free(dc__store *store) {
    for (uint32_t i = 0; i < store->query_count; i++) {
        dc__free(store->allocator, store->queries[i].terms);
        dc__free(store->allocator, store->queries[i].matches);
    }
    dc__free(store->allocator, store->queries);
}

uint64_t dc__query_mark(dc__store *store) {
    return dc__store_is_locked(store) ? store->clock - 1 : store->clock++;
}

static bool has_changed(const dc__pass *pass, dc__row row) {
    const dc__query *query = pass->query;
    for (uint32_t i = 0; i < query->term_count; i++) {
        if (query->terms[i].kind == DC_TERM_CHANGED &&
            dc__pass_changed(pass, row, query->terms[i].component)) {
            return true;
        }
    }
    return false;
}

/* Returns false to end the walk. */
typedef bool chunk_fn(dc__pass *pass, dc__chunk chunk);

static bool walk_archetype(dc__pass *pass, uint32_t archetype, chunk_fn *take) {
    const dc__archetype *found = dc__archetype_at(pass->store, archetype);
    const bool all_enabled = found->disabled_count == 0;
    if (found->count == 0 || (all_enabled && pass->query->has_kind[DC_TERM_DISABLED])) {
        return true;
    }
    if (pass->visit && all_enabled && !pass->query->has_kind[DC_TERM_CHANGED]) {
        return dc__pass_visit_all(pass, archetype);
    }
    for (dc__row row = {archetype, 0}; row.index < found->count; row.index += DC__CHUNK_ROWS) {
        if ((!pass->query->has_kind[DC_TERM_CHANGED] || has_changed(pass, row)) &&
            !take(pass, (dc__chunk){row, dc__store_run(pass->store, row)})) {
            return false;
        }
    }
    return true;
}

/* Only the outermost walk takes the lock, so those of workers write nothing to the store. */
static bool walk(dc__pass *pass, chunk_fn *take) {
    dc__store *store = pass->store;
    const dc__query *query = pass->query;
    const bool is_outermost = !dc__store_is_locked(store);
    if (is_outermost) {
        dc__store_lock(store);
    }
    bool going = true;
    for (uint32_t i = 0; going && i < query->match_count; i++) {
        going = walk_archetype(pass, query->matches[i], take);
    }
    for (uint32_t unseen = query->seen; going && unseen < store->contents.archetype_count;
         unseen++) {
        going = !matches_archetype(store, query, unseen) || walk_archetype(pass, unseen, take);
    }
    if (is_outermost) {
        dc__store_unlock(store);
    }
    return going;
}

void dc__query_each(dc__store *store, dc_query query, uint64_t since, dc_view_fn *visit,
                    void *user) {
    dc__pass pass = {store, query_at(store, query), since, visit, user, .can_stop = true};
    walk(&pass, dc__pass_visit);
}

static bool list_chunk(dc__pass *pass, dc__chunk chunk) {
    dc__chunk_list *list = pass->user;
    if (list->count == list->capacity &&
        !dc__reserve(pass->store->allocator, (void *)&list->items, &list->capacity,
                     (size_t)list->count + 1, sizeof chunk)) {
        return false;
    }
    list->items[list->count++] = chunk;
    list->rows += chunk.count;
    return true;
}

dc_status dc__query_chunks(dc__store *store, dc_query query, uint64_t since, dc__chunk_list *list) {
    list->count = 0;
    list->rows = 0;
    dc__pass pass = {store, query_at(store, query), since, .user = list};
    return walk(&pass, list_chunk) ? DC_OK : DC_OUT_OF_MEMORY;
}

void dc__query_visit(dc__store *store, dc_query query, uint64_t since, dc__chunk chunk,
                     dc_view_fn *visit, void *user) {
    dc__pass pass = {store, query_at(store, query), since, visit, user};
    dc__pass_visit(&pass, chunk);
}
