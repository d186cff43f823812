/* Commands whose values are of types that a reload has replaced, since a stop hook or an observer
 * recorded them during it. They are converted as live values were. */
#ifndef DIECAST_SCHEDULE_OUTDATED_H
#define DIECAST_SCHEDULE_OUTDATED_H

#include "schedule/commands.h"
#include "spawn/convert.h"

/** Open the scope, set the stage, and zero the converter. The scope gathers DC_VALUE_RESET. */
typedef struct dc__updater {
    dc__scope scope;
    dc__stage *stage;
    dc__converter converter;
} dc__updater;

/** Whether the component is there, and stores its values otherwise than `type` does. */
bool dc__is_outdated(const dc__store *store, dc_component component, const dc_type *type);

/** Plays a set on a live entity. A field that is new or cannot be kept stays as the entity has it.
 */
dc_status dc__update_set(dc__updater *updater, dc_entity entity, const dc__command *command);

/** As dc__stage_spawn, where `carried` has each value's type. A field that is new or cannot be kept
 *  is not given. */
dc_status dc__update_spawn(dc__updater *updater, const dc_spawn_desc *desc,
                           const dc__carried_value *carried, uint32_t count, dc_entity *out);

#endif
