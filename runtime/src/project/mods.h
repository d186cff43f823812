/* The mods of a project: which there are, and its manifest with theirs added. */
#ifndef DIECAST_PROJECT_MODS_H
#define DIECAST_PROJECT_MODS_H

#include "os/file_system.h"
#include "project/manifest.h"

/** Those that the manifest lists and then the host's, in the scope's arena, less the ones that it
 *  reports. They have yet to get their manifests. */
dc__mod_list dc__mods_list(dc__scope *scope, const dc__file_system *system,
                           const dc__manifest *own);

/** Sorted. Borrows the paths. */
dc__paths dc__mods_folders(dc__arena *arena, dc__mod_list mods);

/** Whether they have the same folders and manifests. */
bool dc__mods_are_same(dc__mod_list a, dc__mod_list b);

/** The project's manifest with what the mods and the host add. Reports what is wrong with that. */
const dc__manifest *dc__mods_combine(dc__scope *scope, const dc__file_system *system,
                                     const dc__manifest *own, dc__mod_list mods);

/** Warns if a mod that brings nothing has JSON files elsewhere, as after unpacking it too deep. */
void dc__mod_report_unread(dc__scope *scope, const dc__file_system *system, const dc__mod *mod);

#endif
