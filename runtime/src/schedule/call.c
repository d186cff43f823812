/* What a running system or script may ask of its call. */
#include "base/hash.h"
#include "schedule/run.h"

#include <stdio.h>

typedef struct gatherer {
    const dc_allocator *allocator;
    dc__gathering *gathering;
} gatherer;

static const dc__call *whole(const dc_call *call) {
    return (const dc__call *)call;
}

void dc_call_fail(const dc_call *call, dc_status status, const char *reason) {
    dc__failure *failure = &whole(call)->runner->failure;
    const dc__system_entry *entry = whole(call)->entry;
    const bool is_script = entry->system->is_script;
    int none = DC_OK;
    if (status != DC_OK && atomic_compare_exchange_strong(&failure->status, &none, (int)status)) {
        (void)snprintf(failure->reason, sizeof failure->reason, "the %s \"%s\" failed: %s",
                       dc__system_noun(is_script),
                       is_script ? entry->system->desc.name : entry->info.name,
                       reason ? reason : dc_status_name(status));
    }
}

/* Cursors */

static void gather_view(dc_view *view, void *user) {
    const gatherer *self = user;
    dc__gathering *gathering = self->gathering;
    const size_t count = gathering->batch_count;
    const size_t need_count = gathering->query->needs->count;
    if (!dc__reserve(self->allocator, &gathering->batches, &gathering->batch_capacity, count + 1,
                     sizeof *gathering->batches) ||
        !dc__reserve(self->allocator, (void *)&gathering->data, &gathering->data_capacity,
                     (count + 1) * need_count + 1, sizeof *gathering->data)) {
        gathering->failed = true;
        dc_view_stop(view);
        return;
    }
    dc__batch_data(gathering->query, view, gathering->data + count * need_count);
    gathering->batches[gathering->batch_count++] = (dc_batch){view->count, view->entities};
}

const dc__gathering *dc__call_gather(const dc__call *call, uint32_t query) {
    dc__gathering *gathering = &call->runner->gatherings[query];
    if (!gathering->query) {
        gathering->query = &call->entry->queries[query];
        gathering->batch_count = 0;
        gathering->failed = false;
        dc__query_each(call->runner->store, gathering->query->query, call->call.since, gather_view,
                       &(gatherer){call->runner->allocator, gathering});
    }
    if (gathering->failed) {
        dc_call_fail(&call->call, DC_OUT_OF_MEMORY, NULL);
    }
    return gathering;
}

static uint32_t query_index(const dc__system *system, const char *name) {
    if (!name) {
        return system->desc.tick ? 0 : DC__NONE;
    }
    for (uint32_t i = 1; i < system->query_count; i++) {
        if (strcmp(system->queries[i].name, name) == 0) {
            return i;
        }
    }
    return DC__NONE;
}

dc_cursor dc_call_query(const dc_call *call, const char *name) {
    const uint32_t index = query_index(whole(call)->entry->system, name);
    if (index == DC__NONE) {
        char reason[256];
        (void)snprintf(reason, sizeof reason, "it has no query \"%s\"", name ? name : "");
        dc_call_fail(call, DC_INVALID_ARGUMENT,
                     name ? reason : "only a tick system walks its own query");
        return (dc_cursor){0};
    }
    const dc__gathering *gathering = dc__call_gather(whole(call), index);
    return (dc_cursor){.bindings = gathering->query->bindings, .source = gathering};
}

bool dc_cursor_next(dc_cursor *cursor) {
    const dc__gathering *gathering = cursor->source;
    if (!gathering || cursor->batch == gathering->batch_count) {
        return false;
    }
    const dc_batch *batch = &gathering->batches[cursor->batch];
    void *const *data = gathering->data + (size_t)cursor->batch * gathering->query->needs->count;
    cursor->entity = batch->entities[cursor->row];
    dc__batch_row(gathering->query, data, cursor->row, cursor->data);
    if (++cursor->row == batch->count) {
        cursor->row = 0;
        cursor->batch++;
    }
    return true;
}

/* Single entities */

static uint32_t column_of(const dc__store *store, dc__row row, const dc_binding *binding) {
    const uint32_t id = binding->component.id;
    return id ? dc__store_column(store, row.archetype, id) : DC__NONE;
}

static void *data_in_row(dc__store *store, const dc__bound_query *query, uint32_t need,
                         dc__row row) {
    const dc_binding *binding = &query->bindings[need];
    const uint32_t column = column_of(store, row, binding);
    if (column == DC__NONE || binding->kind == 0 || binding->stride == 0) {
        return NULL;
    }
    if (query->needs->items[need].writes) {
        dc__store_touch(store, row, column);
    }
    return (char *)dc__store_cell(store, row, column) + binding->offset;
}

void *dc_call_get(const dc_call *call, uint32_t need, dc_entity entity) {
    dc__store *store = whole(call)->runner->store;
    const dc__bound_query *query = &whole(call)->entry->queries[0];
    if (need >= query->needs->count || !dc__store_is_alive(store, entity)) {
        return NULL;
    }
    return data_in_row(store, query, need, dc__store_row(store, entity));
}

/* Decided by the descriptor, and not by today's size, so that a race shows in a small world too. */
static bool may_run_on_workers(const dc__system *system) {
    return !system->is_script && !system->desc.tick && !system->desc.calling_thread;
}

void *dc_call_singleton(const dc_call *call, uint32_t need) {
    dc__store *store = whole(call)->runner->store;
    const dc__bound_query *query = &whole(call)->entry->queries[0];
    const uint32_t id = need < query->needs->count ? query->bindings[need].component.id : 0;
    if (id != 0 && query->needs->items[need].writes &&
        may_run_on_workers(whole(call)->entry->system)) {
        dc_call_fail(call, DC_INVALID_ARGUMENT,
                     "it writes to a singleton, so it must set calling_thread");
        return NULL;
    }
    dc_entity holder;
    if (id == 0 || dc__store_singleton(store, id, &holder) != DC_OK) {
        return NULL;
    }
    return data_in_row(store, query, need, dc__store_row(store, holder));
}

static bool meets_needs(const dc__store *store, const dc__bound_query *query, dc__row row) {
    for (uint32_t i = 0; i < query->needs->count; i++) {
        const uint32_t column = column_of(store, row, &query->bindings[i]);
        if (query->needs->items[i].term == DC_TERM_ALL &&
            (column == DC__NONE || !dc__store_is_enabled(store, row, column))) {
            return false;
        }
    }
    return true;
}

dc_status dc_call_script(const dc_call *call, const char *name, dc_entity entity) {
    dc__store *store = whole(call)->runner->store;
    const dc__map_entry *found = name ? dc__map_find_text(&whole(call)->plan->scripts, name) : NULL;
    if (!found) {
        return DC_UNKNOWN_SYSTEM;
    }
    if (!dc__store_is_alive(store, entity)) {
        return DC_UNKNOWN_ENTITY;
    }
    const dc__system_entry *script = found->pointer;
    const dc__bound_query *query = &script->queries[0];
    const dc__row row = dc__store_row(store, entity);
    if (!meets_needs(store, query, row)) {
        return DC_OK;
    }
    void *data[DC_MAX_NEEDS];
    for (uint32_t i = 0; i < query->needs->count; i++) {
        data[i] = data_in_row(store, query, i, row);
    }
    dc__call inner = *whole(call);
    inner.entry = script;
    inner.salt = dc__hash_mix(inner.salt, script->salt);
    inner.call.params = NULL;
    inner.call.params_type = NULL;
    inner.call.user = script->system->desc.user;
    inner.call.state = NULL;
    inner.call.bindings = query->bindings;
    script->system->desc.entity(&inner.call, entity, data);
    return DC_OK;
}

/* Random numbers */

dc_random dc_call_random(const dc_call *call, dc_entity entity) {
    return (dc_random){dc__hash_mix(dc__hash_mix(whole(call)->salt, call->tick), entity.bits)};
}

uint64_t dc_random_bits(dc_random *random) {
    return dc__hash_mix(random->state++, 0);
}

float dc_random_range(dc_random *random, float low, float high) {
    const double fraction = (double)(dc_random_bits(random) >> 11U) * 0x1p-53;
    return (float)((double)low + ((double)high - (double)low) * fraction);
}
