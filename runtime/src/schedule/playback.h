/* Carrying out recorded commands. */
#ifndef DIECAST_SCHEDULE_PLAYBACK_H
#define DIECAST_SCHEDULE_PLAYBACK_H

#include "schedule/commands.h"
#include "schedule/error_log.h"
#include "spawn/stage.h"

/** Plays the commands between two offsets, once. Those that fail go to the log, and the buffer
 *  remembers if memory ran out or the world was full. Nothing may be recorded in it meanwhile. */
void dc__play(dc__stage *stage, dc__error_log *log, dc_commands *commands, uint32_t begin,
              uint32_t end);

#endif
