/* States, and the other ways in which a live entity changes its definition.
 *
 * A switch is a reload of one entity: it is edited by the difference between its two definitions,
 * and observers hear what they would of a reload. A call that fails changes nothing, and
 * dc_world_error says why. Names are valid until the next reload or structural change. */
#ifndef DIECAST_STATE_H
#define DIECAST_STATE_H

#include "diecast/commands.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Finds a choice of a set, by its name or an earlier one. The handle serves every prefab that has
 *  those names, and lasts across reloads. DC_UNKNOWN_STATE if no prefab has them. A system's
 *  workers may call it. */
DC_API dc_status dc_state_find(dc_world *world, const char *set, const char *choice, dc_state *out);

/** Structural. Puts the entity in these choices, and leaves its other sets alone. Of two for one
 *  set, the later counts. Fails with DC_UNKNOWN_STATE, with DC_UNKNOWN_PREFAB if its prefab is
 *  gone, or with the first fault of an invalid combination. */
DC_API dc_status dc_entity_switch(dc_world *world, dc_entity entity, const dc_state *states,
                                  size_t count);

/** Structural. As if the entity's spawn, or its whole `extends`, had named this prefab. It keeps
 *  its own layers, its children of the same keys, and the choices that the prefab has too. Fails as
 *  dc_entity_spawn and dc_entity_switch do. */
DC_API dc_status dc_entity_become(dc_world *world, dc_entity entity, dc_prefab prefab);

/** Structural. Gives the entity and its defined descendants their definitions' components and
 *  values again, and brings back those that were destroyed. Ids, choices, what was given at spawn
 *  and run-time children stay. DC_UNKNOWN_PREFAB if it has no definition. */
DC_API dc_status dc_entity_reset(dc_world *world, dc_entity entity);

/** The calls above, made later. */
DC_API dc_status dc_commands_switch(dc_commands *commands, dc_entity entity, const dc_state *states,
                                    size_t count);
DC_API dc_status dc_commands_become(dc_commands *commands, dc_entity entity, dc_prefab prefab);

/* Reading. A system's workers may call these four. */

/** The name of the choice that the entity is in. Null if it has no such set, or is dead. */
DC_API const char *dc_entity_state(const dc_world *world, dc_entity entity, const char *set);

DC_API bool dc_entity_is_in(const dc_world *world, dc_entity entity, dc_state state);

typedef struct dc_choice {
    const char *set;
    const char *name;
    const char *description; /**< null if it has none */
    bool is_chosen;          /**< the entity is in it, or the prefab starts in it */
} dc_choice;

/** All the choices, set by set, in the order of their definition. False past the last. */
DC_API bool dc_entity_choice(const dc_world *world, dc_entity entity, size_t index, dc_choice *out);
DC_API bool dc_prefab_choice(const dc_world *world, dc_prefab prefab, size_t index, dc_choice *out);

#ifdef __cplusplus
}
#endif

#endif
