#include "store/notify.h"

#include "store/tree.h"

enum {
    USUAL_EVENTS = DC_EVENT_ADDED | DC_EVENT_REMOVED | DC_EVENT_RELOADED | DC_EVENT_DESTROYED,
    ENTITY_EVENTS = DC_EVENT_DESTROYED | DC_EVENT_REPARENTED,
    ALL_EVENTS = DC_EVENT_WITH_BEFORE * 2 - 1
};

/* One that has been removed listens for no events, and is swept away when the store is not locked.
 */
typedef struct dc__observer {
    dc_observer_desc desc;
    dc_world *world;
    uint32_t id;
    bool by_system;
    bool is_running;
} dc__observer;

static void sweep(dc__store *store) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->observer_count; i++) {
        if (store->observers[i].desc.events != 0) {
            store->observers[kept++] = store->observers[i];
        }
    }
    store->observer_count = kept;
}

void dc__observers_remove_systems(dc__store *store) {
    for (uint32_t i = 0; i < store->observer_count; i++) {
        if (store->observers[i].by_system) {
            store->observers[i].desc.events = 0;
        }
    }
    sweep(store);
}

/* What happened to an entity, and to which of its components. */
typedef struct notice {
    dc_event_kind kind;
    dc_entity entity;
    uint32_t only;   /* one component; 0 for all */
    uint32_t except; /* an archetype whose components are left out, or DC__NONE */
    const void *before;
    dc_entity old_parent;
} notice;

static void call(dc__observer *observer, const dc_event *event) {
    if (!observer->is_running) {
        observer->is_running = true;
        observer->desc.notify(observer->world, event, observer->desc.user);
        observer->is_running = false;
    }
}

static void tell_of_component(const dc__store *store, dc__observer *observer, notice what,
                              uint32_t component) {
    const dc__row row = dc__store_row(store, what.entity);
    const uint32_t column = dc__store_column(store, row.archetype, component);
    if ((observer->desc.events & what.kind) == 0 || column == DC__NONE ||
        (what.only != 0 && what.only != component) ||
        (what.except != DC__NONE && dc__store_column(store, what.except, component) != DC__NONE)) {
        return;
    }
    dc_event event = {.kind = what.kind, .entity = what.entity, .old_parent = what.old_parent};
    if ((what.kind & ENTITY_EVENTS) == 0) {
        event.before = observer->desc.events & DC_EVENT_WITH_BEFORE ? what.before : NULL;
        event.component.id = component;
        event.value = dc__store_cell(store, row, column);
    }
    call(observer, &event);
}

static void tell(const dc__store *store, dc__observer *observer, notice what) {
    const uint32_t wanted = dc__store_follow(store, observer->desc.component.id);
    if (wanted != 0 || what.only != 0) {
        tell_of_component(store, observer, what, wanted ? wanted : what.only);
    } else if (what.kind & ENTITY_EVENTS) {
        call(observer,
             &(dc_event){.kind = what.kind, .entity = what.entity, .old_parent = what.old_parent});
    } else {
        const dc__id_list components =
            dc__store_all_components(store, dc__store_row(store, what.entity).archetype);
        for (uint32_t i = 0; i < components.count; i++) {
            tell_of_component(store, observer, what, components.items[i]);
        }
    }
}

static void tell_of_existing(dc__store *store, dc__observer *observer) {
    dc__store_lock(store);
    for (dc_entity at = dc__store_next_entity(store, (dc_entity){0}); at.bits;
         at = dc__store_next_entity(store, at)) {
        tell(store, observer, (notice){DC_EVENT_ADDED, at, 0, DC__NONE});
    }
    dc__store_unlock(store);
}

dc_status dc__observer_add(dc__store *store, dc_world *world, const dc_observer_desc *desc,
                           bool by_system, dc_observer *out) {
    if (!desc->notify || (desc->events & ~(uint32_t)ALL_EVENTS) != 0) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__store_is_locked(store)) {
        return DC_WORLD_BUSY;
    }
    if (desc->component.id != 0 && !dc__store_type(store, desc->component)) {
        return DC_UNKNOWN_COMPONENT;
    }
    sweep(store);
    if (!dc__reserve(store->allocator, (void *)&store->observers, &store->observer_capacity,
                     (size_t)store->observer_count + 1, sizeof *store->observers)) {
        return DC_OUT_OF_MEMORY;
    }
    dc__observer *observer = &store->observers[store->observer_count++];
    *observer = (dc__observer){*desc, world, ++store->last_observer_id, by_system};
    observer->desc.events |= (desc->events & ~(uint32_t)DC_EVENT_WITH_BEFORE) ? 0 : USUAL_EVENTS;
    if (out) {
        out->id = observer->id;
    }
    if (desc->existing) {
        tell_of_existing(store, observer);
    }
    return DC_OK;
}

dc_status dc__observer_remove(dc__store *store, dc_observer observer) {
    for (uint32_t i = 0; i < store->observer_count; i++) {
        if (store->observers[i].id == observer.id && store->observers[i].desc.events != 0) {
            store->observers[i].desc.events = 0;
            if (!dc__store_is_locked(store)) {
                sweep(store);
            }
            return DC_OK;
        }
    }
    return DC_INVALID_ARGUMENT;
}

/* Observer by observer, so that the order of their commands does not follow component ids. */
static void announce(dc__store *store, notice what) {
    if (!dc__notify_wanted(store)) {
        return;
    }
    dc__store_lock(store);
    for (uint32_t i = 0; i < store->observer_count; i++) {
        if (store->observers[i].desc.events & what.kind) {
            tell(store, &store->observers[i], what);
        }
    }
    dc__store_unlock(store);
}

void dc__notify_added(dc__store *store, dc_entity entity, uint32_t component) {
    announce(store, (notice){DC_EVENT_ADDED, entity, component, DC__NONE});
}

void dc__notify_gained(dc__store *store, dc_entity entity, uint32_t before) {
    announce(store, (notice){DC_EVENT_ADDED, entity, 0, before});
}

bool dc__notify_wants(const dc__store *store, uint32_t events, uint32_t component) {
    for (uint32_t i = 0; i < store->observer_count; i++) {
        const dc_observer_desc *desc = &store->observers[i].desc;
        if ((desc->events & events) == events &&
            (desc->component.id == 0 || dc__store_follow(store, desc->component.id) == component)) {
            return true;
        }
    }
    return false;
}

void dc__notify_changed(dc__store *store, dc_entity entity, uint32_t component,
                        const dc__before *before) {
    announce(store, (notice){DC_EVENT_RELOADED, entity, component, DC__NONE,
                             before ? before->value : NULL});
    if (!before || !dc__store_is_alive(store, entity)) {
        return;
    }
    const dc__row row = dc__store_row(store, entity);
    const uint32_t column = dc__store_column(store, row.archetype, component);
    if (column != DC__NONE && dc__store_is_enabled(store, row, column) != before->was_enabled) {
        dc__notify_switched(store, entity, component, !before->was_enabled);
    }
}

/* A set may come from a system's own call, so the store is left alone unless someone listens. */
void dc__notify_set(dc__store *store, dc_entity entity, uint32_t component, const void *before) {
    if (dc__notify_wants(store, DC_EVENT_SET, component)) {
        announce(store, (notice){DC_EVENT_SET, entity, component, DC__NONE, before});
    }
}

void dc__notify_switched(dc__store *store, dc_entity entity, uint32_t component, bool enabled) {
    announce(store,
             (notice){enabled ? DC_EVENT_ENABLED : DC_EVENT_DISABLED, entity, component, DC__NONE});
}

void dc__notify_reparented(dc__store *store, dc_entity entity, dc_entity old_parent) {
    announce(store, (notice){DC_EVENT_REPARENTED, entity, 0, DC__NONE, .old_parent = old_parent});
}

void dc__notify_removed(dc__store *store, dc_entity entity, uint32_t component) {
    announce(store, (notice){DC_EVENT_REMOVED, entity, component, DC__NONE});
}

void dc__notify_created(dc__store *store, dc_entity entity) {
    announce(store, (notice){DC_EVENT_ADDED, entity, 0, DC__NONE});
}

void dc__notify_destroyed(dc__store *store, dc_entity entity) {
    for (dc_entity at = entity; at.bits && dc__notify_wanted(store);
         at = dc__tree_next_below(store, entity, at)) {
        announce(store, (notice){DC_EVENT_REMOVED, at, 0, DC__NONE});
        announce(store, (notice){DC_EVENT_DESTROYED, at, 0, DC__NONE});
    }
}
