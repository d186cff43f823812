#include "store/view.h"

/* It holds what the row would lead to, since a loop cannot start until it has its columns. */
typedef struct full_view {
    dc_view base;
    dc__pass *pass;
    dc__row row;
    dc__id_map column_of;
    const dc__column *columns; /* these two start at the first component's */
    dc__slice *slices;
} full_view;

/* A bit for each of the 64 rows from `row` on, set where the enabled bits satisfy the query. */
static uint64_t matching_rows(const dc__pass *pass, dc__row row) {
    const dc__archetype *archetype = dc__archetype_at(pass->store, row.archetype);
    const dc__query *query = pass->query;
    uint64_t all = UINT64_MAX;
    uint64_t any = query->has_kind[DC_TERM_ANY] ? 0 : UINT64_MAX;
    uint64_t also_any = query->has_kind[DC__ARITHMETIC_ALSO_ANY] ? 0 : UINT64_MAX;
    for (uint32_t i = 0; i < query->term_count; i++) {
        const dc_term term = query->terms[i];
        const uint32_t column = dc__store_find_column(pass->store, row.archetype, term.component);
        if (column == DC__NONE) {
            continue;
        }
        const uint64_t disabled = *dc__archetype_bits(archetype, row.index, column);
        if (term.kind == DC_TERM_ALL) {
            all &= ~disabled;
        } else if (term.kind == DC_TERM_DISABLED) {
            all &= disabled;
        } else if (term.kind == DC_TERM_ANY) {
            any |= ~disabled;
        } else if (term.kind == DC__ARITHMETIC_ALSO_ANY) {
            also_any |= ~disabled;
        }
    }
    return all & any & also_any;
}

/* The first bit from `start` on that has this value, or `end` if none before that has. */
static uint32_t find_bit(const uint64_t *words, uint32_t start, uint32_t end, bool value) {
    for (uint32_t at = start; at < end; at += 64 - at % 64) {
        const uint64_t rest = (value ? words[at / 64] : ~words[at / 64]) >> (at % 64);
        if (rest != 0) {
            const uint32_t found = at + dc__trailing_zeros(rest);
            return found < end ? found : end;
        }
    }
    return end;
}

static inline full_view view_of(dc__pass *pass, dc__row first, uint32_t count) {
    const dc__archetype *archetype = dc__archetype_at(pass->store, first.archetype);
    return (full_view){.base = {count, dc__store_entity_at(pass->store, first)},
                       .pass = pass,
                       .row = first,
                       .column_of = archetype->column_of,
                       .columns = archetype->columns + DC__FIRST_SLICE,
                       .slices = dc__archetype_slices(archetype, first.index) + DC__FIRST_SLICE};
}

static bool visit_run(dc__pass *pass, dc__row first, uint32_t count) {
    full_view view = view_of(pass, first, count);
    pass->visit(&view.base, pass->user);
    return !pass->stopped;
}

bool dc__pass_visit_all(dc__pass *pass, uint32_t archetype) {
    const dc__archetype *found = dc__archetype_at(pass->store, archetype);
    const uint32_t count = found->count;
    const size_t width = found->width;
    dc__slice *slices = found->slices;
    full_view view = view_of(pass, (dc__row){archetype, 0}, 0);
    for (uint32_t row = 0; row < count && !pass->stopped; row += DC__CHUNK_ROWS, slices += width) {
        view.base.count = count - row < DC__CHUNK_ROWS ? count - row : DC__CHUNK_ROWS;
        view.base.entities = (const dc_entity *)slices[DC__ENTITY_SLICE].data;
        view.row.index = row;
        view.slices = slices + DC__FIRST_SLICE;
        pass->visit(&view.base, pass->user);
    }
    return !pass->stopped;
}

bool dc__pass_visit(dc__pass *pass, dc__chunk chunk) {
    const dc__row first = chunk.first;
    if (dc__archetype_at(pass->store, first.archetype)->disabled_count == 0) {
        return visit_run(pass, first, chunk.count);
    }
    uint64_t words[DC__CHUNK_ROWS / 64] = {0};
    for (uint32_t at = 0; at < chunk.count; at += 64) {
        words[at / 64] = matching_rows(pass, (dc__row){first.archetype, first.index + at});
    }
    for (uint32_t start = find_bit(words, 0, chunk.count, true); start < chunk.count;) {
        const uint32_t end = find_bit(words, start, chunk.count, false);
        if (!visit_run(pass, (dc__row){first.archetype, first.index + start}, end - start)) {
            return false;
        }
        start = find_bit(words, end, chunk.count, true);
    }
    return true;
}

static bool written_since(const dc__slice *slice, uint64_t since) {
    return atomic_load_explicit(&slice->version, memory_order_relaxed) > since;
}

bool dc__store_written_since(const dc__store *store, uint64_t since) {
    for (uint32_t i = 0; i < dc__store_archetype_count(store); i++) {
        const dc__archetype *archetype = dc__archetype_at(store, i);
        for (size_t slice = 0; slice < (size_t)archetype->chunk_capacity * archetype->width;
             slice++) {
            if (written_since(&archetype->slices[slice], since)) {
                return true;
            }
        }
    }
    return false;
}

bool dc__pass_changed(const dc__pass *pass, dc__row row, dc_component component) {
    const uint32_t column = dc__store_find_column(pass->store, row.archetype, component);
    const dc__slice *slices =
        dc__archetype_slices(dc__archetype_at(pass->store, row.archetype), row.index);
    return column != DC__NONE && (written_since(&slices[DC__ENTITY_SLICE], pass->since) ||
                                  written_since(&slices[DC__FIRST_SLICE + column], pass->since));
}

static const full_view *unwrap(const dc_view *view) {
    return (const full_view *)view;
}

/* DC__NONE for a null view too. */
static inline uint32_t column_in(const full_view *view, dc_component component) {
    if (!view) {
        return DC__NONE;
    }
    const uint32_t column = dc__id_map_get(&view->column_of, component.id);
    return column != DC__NONE ? column
                              : dc__id_map_get(&view->column_of,
                                               dc__store_follow(view->pass->store, component.id));
}

static inline void *cells_in(const full_view *view, uint32_t column) {
    const uint32_t size = view->columns[column].size;
    return size ? dc__slice_cell(&view->slices[column], view->row.index, size) : NULL;
}

bool dc_view_has(const dc_view *view, dc_component component) {
    return column_in(unwrap(view), component) != DC__NONE;
}

const void *dc_view_read(const dc_view *view, dc_component component) {
    const full_view *full = unwrap(view);
    const uint32_t column = column_in(full, component);
    return column == DC__NONE ? NULL : cells_in(full, column);
}

void *dc_view_write(dc_view *view, dc_component component) {
    const full_view *full = unwrap(view);
    const uint32_t column = column_in(full, component);
    if (column == DC__NONE) {
        return NULL;
    }
    dc__slice_stamp(&full->slices[column], full->pass->store->clock);
    return cells_in(full, column);
}

bool dc_view_changed(const dc_view *view, dc_component component) {
    return view && dc__pass_changed(unwrap(view)->pass, unwrap(view)->row, component);
}

bool dc_view_terms_changed(const dc_view *view) {
    const dc__query *query = view ? unwrap(view)->pass->query : NULL;
    for (uint32_t i = 0; query && i < query->term_count; i++) {
        if (dc_view_changed(view, query->terms[i].component)) {
            return true;
        }
    }
    return false;
}

void dc_view_stop(dc_view *view) {
    if (view) {
        unwrap(view)->pass->stopped = unwrap(view)->pass->can_stop;
    }
}
