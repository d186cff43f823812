/* The files that a project's values name, by "format": "file". */
#ifndef DIECAST_PROJECT_ASSETS_H
#define DIECAST_PROJECT_ASSETS_H

#include "project/files.h"
#include "shape/catalog.h"

/** Checks all the targets of a catalog's values, and records each file that was looked for in the
 *  inventory, for the watcher. */
void dc__assets_check(dc__scope *scope, dc__files *files, const dc__catalog *catalog);

#endif
