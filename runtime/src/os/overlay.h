/* Files in memory that stand in for a project's own: unsaved text, or an edit to be checked. */
#ifndef DIECAST_OS_OVERLAY_H
#define DIECAST_OS_OVERLAY_H

#include "os/file.h"

typedef struct dc__overlay_file {
    char *path;  /**< normalised */
    char *bytes; /**< null if the file is gone */
    size_t length;
} dc__overlay_file;

/** Zero is empty. It owns its files. */
typedef struct dc__overlay {
    dc__overlay_file *files; /**< sorted by path */
    uint32_t count;
    uint32_t capacity;
    const struct dc__overlay *below; /**< or null */
} dc__overlay;

/** Copies the path and the bytes. False if memory ran out, and then nothing has changed. */
bool dc__overlay_put(const dc_allocator *allocator, dc__overlay *overlay, const char *path,
                     const char *bytes, size_t length);

void dc__overlay_drop(const dc_allocator *allocator, dc__overlay *overlay, const char *path);
void dc__overlay_free(const dc_allocator *allocator, dc__overlay *overlay);

/** Null if the path is left to the files underneath. */
const dc__overlay_file *dc__overlay_find(const dc__overlay *overlay, const char *path);

/** Whether one of its files lies in or below a folder. */
bool dc__overlay_fills(const dc__overlay *overlay, const char *folder);

/** Corrects a listing of the files underneath. */
void dc__overlay_list(dc__arena *arena, const dc__overlay *overlay, const char *folder,
                      dc__folder_entries *entries);

#endif
