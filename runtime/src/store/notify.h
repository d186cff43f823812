/* Telling observers. The store is locked while they run. */
#ifndef DIECAST_STORE_NOTIFY_H
#define DIECAST_STORE_NOTIFY_H

#include "diecast/observer.h"
#include "store/store.h"

/** As dc_observer_add, for a descriptor that is whole. `world` is only passed on to the observer.
 */
dc_status dc__observer_add(dc__store *store, dc_world *world, const dc_observer_desc *desc,
                           bool by_system, dc_observer *out);

/** As dc_observer_remove. */
dc_status dc__observer_remove(dc__store *store, dc_observer observer);

/** Removes those that were added `by_system`. The store is not locked. */
void dc__observers_remove_systems(dc__store *store);

/** Whether there is any observer, so that callers can skip their walks when there is none. */
static inline bool dc__notify_wanted(const dc__store *store) {
    return store->observer_count > 0;
}

/** Whether some observer of the component asks for all of these dc_event_kind bits. */
bool dc__notify_wants(const dc__store *store, uint32_t events, uint32_t component);

/** A component as it was before a change of definition. */
typedef struct dc__before {
    const void *value; /**< in today's layout; null for a label, or if nobody asks */
    bool was_enabled;
} dc__before;

/** After the component has its value. */
void dc__notify_added(dc__store *store, dc_entity entity, uint32_t component);

/** After the entity has moved from the archetype `before`: announces each component that it gained.
 */
void dc__notify_gained(dc__store *store, dc_entity entity, uint32_t before);

/** After a reload has changed the component. `before` is null if nobody needs it. */
void dc__notify_changed(dc__store *store, dc_entity entity, uint32_t component,
                        const dc__before *before);

/** After these calls of edit.h. `before` may be null. */
void dc__notify_set(dc__store *store, dc_entity entity, uint32_t component, const void *before);
void dc__notify_switched(dc__store *store, dc_entity entity, uint32_t component, bool enabled);
void dc__notify_reparented(dc__store *store, dc_entity entity, dc_entity old_parent);

/** While the component still has its last value. */
void dc__notify_removed(dc__store *store, dc_entity entity, uint32_t component);

/** Announces each component of a new entity as added. Its descendants are not included. */
void dc__notify_created(dc__store *store, dc_entity entity);

/** Announces each component as removed, then the entity as destroyed; and so for its descendants.
 */
void dc__notify_destroyed(dc__store *store, dc_entity entity);

#endif
