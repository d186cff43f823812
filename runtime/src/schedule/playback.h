/* Carrying out recorded commands. */
#ifndef DIECAST_SCHEDULE_PLAYBACK_H
#define DIECAST_SCHEDULE_PLAYBACK_H

#include "schedule/commands.h"
#include "spawn/stage.h"

/** Plays the commands between two offsets, once. Those that fail go to the log, and the buffer
 *  remembers if memory ran out. Nothing may be recorded in it meanwhile. */
void dc__play(dc__stage *stage, const dc_world_desc *desc, dc_commands *commands, uint32_t begin,
              uint32_t end);

/** Tells the host's log, if it has one, of an error without a place. */
void dc__play_log(const dc_world_desc *desc, dc_status code, const char *message);

#endif
