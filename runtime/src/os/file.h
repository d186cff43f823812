/* Files on disk. Reasons are short, static phrases such as "permission denied". */
#ifndef DIECAST_OS_FILE_H
#define DIECAST_OS_FILE_H

#include "base/arena.h"

typedef struct dc__file_id {
    uint64_t device;
    uint64_t inode;
} dc__file_id;

/** What a path leads to, through any links. All zero if it leads nowhere. */
typedef struct dc__file_info {
    bool is_file; /**< a regular one */
    bool is_folder;
    dc__file_id id;
    uint64_t stamp; /**< of its id, size and times; a quick second write may leave it as it was */
} dc__file_info;

typedef enum dc__read_outcome {
    DC__READ_MISSING,
    DC__READ_FAILED,
    DC__READ_TOO_LARGE,
    DC__READ_NO_MEMORY,
    DC__READ_OK
} dc__read_outcome;

typedef struct dc__file_contents {
    dc__read_outcome outcome;
    const char *reason; /**< unless it is DC__READ_OK */
    char *bytes;        /**< only if it is; the caller's to free, with one spare byte at the end */
    size_t length;
    uint64_t stamp; /**< stands in for the bytes of a file that is too large */
} dc__file_contents;

typedef enum dc__entry_kind {
    DC__ENTRY_FILE, /**< or anything else that is no folder, such as a link that leads nowhere */
    DC__ENTRY_FOLDER,
    DC__ENTRY_LINKED_FOLDER
} dc__entry_kind;

typedef struct dc__folder_entry {
    const char *name;
    dc__entry_kind kind;
} dc__folder_entry;

typedef DC__LIST(dc__folder_entry) dc__folder_entries;

dc__file_info dc__file_stat(const char *path);

/** Where a chain of symbolic links ends, or null if the path is not one. */
const char *dc__file_link_target(dc__arena *arena, const char *path);

/** The absolute path without links, with "/" between its parts; null if it leads nowhere. */
const char *dc__file_real_path(dc__arena *arena, const char *path);

/** A relative path in a folder, in the case that the disk has it in. Only Windows takes another. */
const char *dc__file_as_spelt(dc__arena *arena, const char *folder, const char *path);

/** Reads a regular file of at most `limit` bytes. It never waits for a pipe or a device, and for a
 * second at most while another program holds the file. */
dc__file_contents dc__file_read(const dc_allocator *allocator, const char *path, size_t limit);

/** Tells contents apart, and each outcome from the others. It is 0 for a missing file. */
uint64_t dc__file_hash(const dc__file_contents *contents);

/** Appends a folder's entries, in no order. Returns null, or the reason why it cannot. */
const char *dc__folder_list(dc__arena *arena, const char *path, dc__folder_entries *entries);

#endif
