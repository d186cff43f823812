/* The set of files that a project consists of, as one load read them. */
#ifndef DIECAST_PROJECT_FILES_H
#define DIECAST_PROJECT_FILES_H

#include "os/file_system.h"
#include "os/inventory.h"
#include "project/manifest.h"
#include "json/report.h"

/** A Lua file. Its source has text, and no root. */
typedef struct dc__code_file {
    const dc__source *source;
    const dc__mod *mod; /**< null for the project's own */
    const char *folder; /**< the one in a manifest's `lua` that it was found in */
} dc__code_file;

/** Its region holds the manifest and every source. It changes only during its load. */
typedef struct dc__files {
    dc__region *region;
    const dc__manifest *manifest;
    dc__source_list schemas; /**< the project's and then each mod's, sorted by path */
    dc__source_list prefabs; /**< sorted by manifest folder, then path: the order of patches */
    const dc__mod *const *prefab_mods; /**< whose each of those is; null if there are no mods */
    DC__LIST(dc__code_file) lua;       /**< in the order of `schemas` */
    bool schemas_incomplete; /**< a folder could not be searched, so any name may be defined */
    bool prefabs_incomplete; /**< likewise */
    dc__inventory inventory;
    struct dc__files_rest *rest;
} dc__files;

typedef struct dc__files_request {
    const dc__file_system *system;
    const dc__files *committed; /**< those of the last good load, or null */
    const dc__files *latest;  /**< those of the last load, which may have been rejected; or null */
    const char *const *paths; /**< as in dc_reload_desc */
    size_t path_count;
} dc__files_request;

/** Reads the project and reports what is wrong with its manifest and with each file as JSON, also
 * if it was wrong before. A file whose bytes are as in `committed` is the same object as there, and
 * so is the manifest. With `paths`, only those files and the ones where `latest` differs from
 * `committed` are looked at, unless the manifest's folders change or a path names no file of the
 * project. DC_NO_PROJECT is an error without a place, and leaves the manifest unusable. */
dc__files *dc__files_read(dc__scope *scope, const dc__files_request *request);

/** Where the files come from. Good only during their load. */
const dc__file_system *dc__files_system(const dc__files *files);

/** False if the load was told which files may have changed, and this normalised path is not one. */
bool dc__files_may_have_changed(const dc__files *files, const char *path);

/** Any file of the project by normalised path, or null if there is none; with the same rules. */
const dc__source *dc__files_open(dc__scope *scope, dc__files *files, const char *path);

/** The mod that one of its files belongs to, or null. */
const dc__mod *dc__files_mod_of(const dc__files *files, const char *path);

/** Every source, the manifest's included, in the scope's arena. */
dc__source_list dc__files_sources(dc__scope *scope, const dc__files *files);

/** Adds the sorted paths of the files that are new, edited or gone to a report. `before` may be
 * null. */
void dc__files_report_changes(dc__scope *scope, const dc__files *before, const dc__files *after,
                              dc_report *report);

#endif
