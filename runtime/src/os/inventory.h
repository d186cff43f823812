/* What one look at a project found: enough to tell which files differ from another look. */
#ifndef DIECAST_OS_INVENTORY_H
#define DIECAST_OS_INVENTORY_H

#include "os/file_system.h"

typedef struct dc__file_record {
    const char *path;
    uint64_t hash; /**< dc__file_hash of its contents; 0 if there was no such file */
    const struct dc__source *source; /**< for project/files.c; may be null */
    uint32_t root;                   /**< the index of the folder that it was found in */
} dc__file_record;

/** Sorted by path. */
typedef DC__LIST(dc__file_record) dc__file_records;

typedef struct dc__inventory {
    dc__scan_roots roots;    /**< the folders that were searched */
    uint64_t outline;        /**< as in dc__scan */
    dc__file_records found;  /**< the files in them */
    dc__file_records sought; /**< files that were asked for by path: the manifest, plugins, $refs */
    dc__file_records assets; /**< files that values name; the hash is just 1 if it is there */
} dc__inventory;

/** The index of the first record whose path is not before `path`. */
uint32_t dc__records_position(const dc__file_records *records, const char *path);

/** The record of a path, or null. */
const dc__file_record *dc__records_find(const dc__file_records *records, const char *path);

/** The record of a path in either list, or null. */
const dc__file_record *dc__inventory_find(const dc__inventory *inventory, const char *path);

/** Adds the paths of the files that are new, edited or gone. They are borrowed from the two. An
 *  asset counts only if both looked for it. */
void dc__inventory_diff(dc__arena *arena, const dc__inventory *before, const dc__inventory *after,
                        dc__paths *changed);

void dc__paths_add_copy(dc__arena *arena, dc__paths *paths, const char *path);

/** Sorts paths, and drops the repeats. */
void dc__paths_sort(dc__paths *paths);

/** Whether sorted paths include one. */
bool dc__paths_have(const dc__paths *paths, const char *path);

#endif
