/* The calls of query.h, lookup.h and observer.h that take a world. */
#include "store/query.h"

#include "store/lookup.h"
#include "store/notify.h"
#include "world/world.h"

dc_status dc_query_create(dc_world *world, const dc_term *terms, size_t count, dc_query *out) {
    if (!world || !out || (!terms && count > 0)) {
        return DC_INVALID_ARGUMENT;
    }
    for (size_t i = 0; i < count; i++) {
        if ((uint32_t)terms[i].kind > DC_TERM_CHANGED) {
            return DC_INVALID_ARGUMENT;
        }
        if (!dc__store_type(world->store, terms[i].component)) {
            return DC_UNKNOWN_COMPONENT;
        }
    }
    return dc__query_create(world->store, terms, count, out);
}

dc_status dc_query_each(dc_world *world, dc_query query, dc_view_fn *visit, void *user) {
    return dc_query_each_since(world, query, 0, visit, user);
}

dc_status dc_query_each_since(dc_world *world, dc_query query, uint64_t since, dc_view_fn *visit,
                              void *user) {
    if (!world || !visit || !dc__query_exists(world->store, query)) {
        return DC_INVALID_ARGUMENT;
    }
    dc__query_each(world->store, query, since, visit, user);
    return DC_OK;
}

uint64_t dc_query_mark(dc_world *world) {
    return world ? dc__query_mark(world->store) : 0;
}

static void count_view(dc_view *view, void *user) {
    *(size_t *)user += view->count;
}

size_t dc_query_count(dc_world *world, dc_query query) {
    size_t count = 0;
    return dc_query_each(world, query, count_view, &count) == DC_OK ? count : 0;
}

dc_status dc_lookup_create(dc_world *world, dc_component component, const dc_lookup **out) {
    if (!world || !out) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__store_is_locked(world->store)) {
        return DC_WORLD_BUSY;
    }
    if (!dc__store_type(world->store, component)) {
        return DC_UNKNOWN_COMPONENT;
    }
    return dc__lookup_create(world->store, component, out);
}

dc_status dc_observer_add(dc_world *world, const dc_observer_desc *desc, dc_observer *out) {
    dc_observer_desc whole;
    if (!world || !dc__desc_read(&whole, sizeof whole, desc)) {
        return DC_INVALID_ARGUMENT;
    }
    return dc__observer_add(world->store, world, &whole, dc__schedule_is_busy(world->schedule),
                            out);
}

dc_status dc_observer_remove(dc_world *world, dc_observer observer) {
    return world ? dc__observer_remove(world->store, observer) : DC_INVALID_ARGUMENT;
}
