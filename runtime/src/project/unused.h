/* Finds the constants that nothing reads. */
#ifndef DIECAST_PROJECT_UNUSED_H
#define DIECAST_PROJECT_UNUSED_H

#include "project/manifest.h"
#include "shape/catalog.h"

/** What reads constants. */
typedef struct dc__readers {
    const dc__manifest *manifest;
    const dc__catalog *catalog;
} dc__readers;

/** Gives DC_UNUSED_CONSTANT, but not again for those that `before`, which may be zero, gave it for.
 */
void dc__unused_report(dc__scope *scope, dc__readers now, dc__readers before);

#endif
