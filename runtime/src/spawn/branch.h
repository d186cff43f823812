/* A descendant that switches, or becomes another prefab, no longer has the shape that its instance
 * gives it. It and its own descendants become a branch: an instance with an origin of its own. In
 * the list of its host, a link to the branch stands for it, and its descendants are null. To all
 * that does not know of branches, they look destroyed. */
#ifndef DIECAST_SPAWN_BRANCH_H
#define DIECAST_SPAWN_BRANCH_H

#include "spawn/stage.h"

/** The entity at an index of a list with this shape, though it be in a branch; or null. */
dc_entity dc__listed_entity(const dc__origins *origins, const dc__shape *shape,
                            const dc_entity *entities, uint32_t index);

/** Makes a branch of a live descendant. Its origin has its shape as it is, so nothing changes that
 *  a caller could tell. `*number` is that origin's, or 0 to have it added. */
void dc__branch_off(dc__scope *scope, dc__stage *stage, dc_entity entity, const dc__origin *origin,
                    uint32_t *number);

/** Whether the entity has become another prefab than its spawn or its definition names. */
bool dc__has_changed_prefab(const dc__stage *stage, dc__provenance from);

#endif
