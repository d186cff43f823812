/* Observers: functions that hear of changes to entities, once each, as they happen.
 *
 * An observer may read the world and write to components. It cannot veto, and its structural
 * changes go through commands.h. Destroying the world announces nothing. */
#ifndef DIECAST_OBSERVER_H
#define DIECAST_OBSERVER_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Zero is null. */
typedef struct dc_observer {
    uint32_t id;
} dc_observer;

/** Bits, so that an observer can ask for several. */
typedef enum dc_event_kind {
    DC_EVENT_ADDED = 1,    /**< a component was added or spawned, and has its value */
    DC_EVENT_REMOVED = 2,  /**< a component is about to go, alone or with its entity */
    DC_EVENT_RELOADED = 4, /**< a reload changed a component */
    /** An entity is about to go; after DC_EVENT_REMOVED for each component. */
    DC_EVENT_DESTROYED = 8,
    /** A set, a put, a merge or a revert wrote a component that was there. Writes through a pointer
     * are not heard, and an observer does not hear of its own. */
    DC_EVENT_SET = 16,
    DC_EVENT_ENABLED = 32,     /**< a component was switched on, by a call or by a reload */
    DC_EVENT_DISABLED = 64,    /**< likewise, off */
    DC_EVENT_REPARENTED = 128, /**< an entity has another parent */
    /** No event: it asks for `before`, which costs a copy of each value. */
    DC_EVENT_WITH_BEFORE = 256
} dc_event_kind;

typedef struct dc_event {
    dc_event_kind kind;
    dc_entity entity;       /**< alive during the call */
    dc_component component; /**< null for DC_EVENT_DESTROYED and DC_EVENT_REPARENTED */
    const void *value;      /**< the component's new or last value; null for a label */
    /** With DC_EVENT_WITH_BEFORE, what a set or a reload replaced, laid out as `value` is. Null for
     *  a host component that has a `destroy`. */
    const void *before;
    dc_entity old_parent; /**< for DC_EVENT_REPARENTED */
} dc_event;

typedef struct dc_observer_desc {
    size_t size;
    uint32_t events;        /**< dc_event_kind bits; the first four by default */
    dc_component component; /**< only this one, and what befalls entities that have it */
    void (*notify)(dc_world *world, const dc_event *event, void *user);
    void *user;
    bool existing; /**< it first hears DC_EVENT_ADDED for what is there, in order of entity */
} dc_observer_desc;

/** Observers are called in the order in which they were added, and outlast reloads and restores.
 *  `out` may be null. Fails with DC_UNKNOWN_COMPONENT, or DC_WORLD_BUSY during iteration. */
DC_API dc_status dc_observer_add(dc_world *world, const dc_observer_desc *desc, dc_observer *out);

/** An observer may remove itself or another while it is called. Not for a system's workers. */
DC_API dc_status dc_observer_remove(dc_world *world, dc_observer observer);

#ifdef __cplusplus
}
#endif

#endif
