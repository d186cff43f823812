/* Processes take turns to edit a folder, so that none writes between another's comparing a file and
 * replacing it. A turn ends with its process, and leaves nothing on the disk. */
#ifndef DIECAST_OS_TURN_H
#define DIECAST_OS_TURN_H

#include <stdbool.h>

typedef struct dc__turn {
    void *mutex; /**< on Windows; or null */
    int folder;  /**< elsewhere; or negative */
} dc__turn;

/** False if another's lasts for ten seconds more. True also where the system has no locks. End it
 *  either way. */
bool dc__turn_begin(dc__turn *turn, const char *folder);

void dc__turn_end(const dc__turn *turn);

#endif
