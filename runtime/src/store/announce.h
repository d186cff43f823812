/* Telling observers. The store is locked while they run. */
#ifndef DIECAST_STORE_ANNOUNCE_H
#define DIECAST_STORE_ANNOUNCE_H

#include "store/store.h"

/** Whether there is any observer, so that callers can skip their walks when there is none. */
bool dc__announce_wanted(const dc__store *store);

/** After the component has its value. */
void dc__announce_added(dc__store *store, dc_entity entity, uint32_t component);

/** After a reload has changed the component. */
void dc__announce_changed(dc__store *store, dc_entity entity, uint32_t component);

/** While the component still has its last value. */
void dc__announce_removed(dc__store *store, dc_entity entity, uint32_t component);

/** Announces each component of a new entity as added. Its descendants are not included. */
void dc__announce_created(dc__store *store, dc_entity entity);

/** Announces each component as removed, then the entity as destroyed; and so for its descendants.
 */
void dc__announce_destroyed(dc__store *store, dc_entity entity);

#endif
