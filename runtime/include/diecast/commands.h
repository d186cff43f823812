/* Command buffers: changes that wait until iteration is over.
 *
 * Each command is the call of the same name in entity.h, made later. Buffers play back at the end
 * of each group of systems, before a reload, and in dc_world_flush: first the main buffer, then the
 * systems' commands in the order of a run on one thread. A command on an entity that is dead by
 * then is dropped, and one that fails goes to the world's log.
 *
 * A deferred spawn gives a provisional handle. Later commands in the same buffer take it as their
 * entity, as a parent, in the entity fields of their values, and by its id in those of their JSON.
 * Anywhere else, or after playback, it is DC_UNKNOWN_ENTITY. A system that may run on workers has
 * in effect a new buffer for each batch.
 *
 * Arguments are copied. If memory runs out, the tick or the flush fails too, so a system need not
 * check each result. */
#ifndef DIECAST_COMMANDS_H
#define DIECAST_COMMANDS_H

#include "diecast/entity.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dc_commands dc_commands;

/** The main buffer, for the host and for observers. A system uses the one in its dc_call. */
DC_API dc_commands *dc_world_commands(dc_world *world);

/** Plays back what is waiting. Fails with DC_WORLD_BUSY, or with DC_OUT_OF_MEMORY if commands were
 *  lost; the others have then been carried out. */
DC_API dc_status dc_world_flush(dc_world *world);

/** `out` may be null. */
DC_API dc_status dc_commands_create(dc_commands *commands, dc_entity *out);

/** `out` may be null. */
DC_API dc_status dc_commands_spawn(dc_commands *commands, dc_prefab prefab, dc_entity *out);

/** `out` is null or has room for each instance. Dropped if the parent is dead by then. */
DC_API dc_status dc_commands_spawn_with(dc_commands *commands, const dc_spawn_desc *desc,
                                        uint32_t count, dc_entity *out);

DC_API dc_status dc_commands_destroy(dc_commands *commands, dc_entity entity);

DC_API dc_status dc_commands_add(dc_commands *commands, dc_entity entity, dc_component component);

/** Strings, lists and maps in the value are kept alive until playback. */
DC_API dc_status dc_commands_set(dc_commands *commands, dc_entity entity, dc_component component,
                                 const void *value, size_t size);

DC_API dc_status dc_commands_merge(dc_commands *commands, dc_entity entity, dc_component component,
                                   const char *json);

DC_API dc_status dc_commands_remove(dc_commands *commands, dc_entity entity,
                                    dc_component component);

DC_API dc_status dc_commands_enable(dc_commands *commands, dc_entity entity, dc_component component,
                                    bool enabled);

/** Dropped if the parent is dead by then. */
DC_API dc_status dc_commands_reparent(dc_commands *commands, dc_entity entity, dc_entity parent);

#ifdef __cplusplus
}
#endif

#endif
