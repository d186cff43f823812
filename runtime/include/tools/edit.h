/* The one editor of a project's files. Record edits of their values, check the result, write it.
 *
 * Only the bytes of an edit change. Every value that a call takes is one of the files as they were
 * before the edit: recording changes none. Text is UTF-8, whatever the file's encoding.
 *
 * The first failure of a recording call is kept, and dc__edit_check and dc__edit_write return it,
 * so such calls need no checks. What an edit hands out lasts until it is closed. */
#ifndef DIECAST_TOOLS_EDIT_H
#define DIECAST_TOOLS_EDIT_H

#include "diecast/json.h"

typedef struct dc__edit dc__edit;

/** Starts from what the world's latest reload read, unsaved text included, even if it had errors.
 *  Do not reload or destroy the world before closing it. DC_NO_PROJECT if it has read nothing. */
DC_API dc_status dc__edit_open(dc_world *world, dc__edit **edit);

/** Null is allowed. */
DC_API void dc__edit_close(dc__edit *edit);

/** Explains the latest failure. */
DC_API const char *dc__edit_error(const dc__edit *edit);

/** The root of a JSON file, such as a scenario, by its path from the project. For a file that the
 *  world has read, these are the world's own values. Null if it is missing or is not JSON. */
DC_API const dc_json *dc__edit_read(dc__edit *edit, const char *path);

/** Bytes in UTF-8 or, after a byte order mark, UTF-16, as text without the mark. Null if they are
 *  damaged UTF-16 or hold a zero. Other bytes that are not UTF-8 stay as they are. */
DC_API const char *dc__edit_decode(dc__edit *edit, const char *bytes, size_t length);

/* Recording. `json` is the text of a value; it is spaced as its surroundings are. */

/** Of an array or an object, only what differs is changed. */
DC_API dc_status dc__edit_replace(dc__edit *edit, const dc_json *value, const char *json);

/** Replaces `length` bytes of a string, or with `in_key` of a member's key. Offsets count in the
 *  text that it stands for, and the escapes in the rest of it stay. */
DC_API dc_status dc__edit_replace_part(dc__edit *edit, const dc_json *value, bool in_key,
                                       size_t offset, size_t length, const char *text);

/** Gives a value to the member to which `keys` lead from an object. What is missing on the way is
 *  added after its last sibling, and what is no object becomes one. */
DC_API dc_status dc__edit_put(dc__edit *edit, const dc_json *object, const char *const *keys,
                              size_t key_count, const char *json);

DC_API dc_status dc__edit_append(dc__edit *edit, const dc_json *array, const char *json);

/** Takes out a member or an item. The comments around it stay. */
DC_API dc_status dc__edit_remove_item(dc__edit *edit, const dc_json *container,
                                      const dc_json *item);

/** These two are DC_EDIT_CONFLICT if the new path is taken. A moved file may be edited too. */
DC_API dc_status dc__edit_create_file(dc__edit *edit, const char *path, const char *text);
DC_API dc_status dc__edit_move_file(dc__edit *edit, const char *path, const char *new_path);

/** Marks what is recorded from now on, for dc__edit_blame. */
DC_API void dc__edit_mark(dc__edit *edit, const void *mark);

/* The result. Nothing can be recorded after one of these calls. */

/** Bytes `start` to `end` of a file's `before` become `text`. */
typedef struct dc__splice {
    size_t start;
    size_t end;
    const char *text;
} dc__splice;

/** Some neighbouring lines, for people. They end in "\n", and a very long one is cut short. */
typedef struct dc__hunk {
    uint32_t line; /**< of the first, from 1, before the edit */
    const char *before;
    const char *after;
} dc__hunk;

typedef struct dc__edited_file {
    const char *path;
    const char *new_path; /**< null unless it moves */
    const char *before;   /**< its text, without a byte order mark; null for a new file */
    const char *after;
    const dc__splice *splices; /**< in order, and not touching */
    size_t splice_count;
    const dc__hunk *hunks;
    size_t hunk_count;
} dc__edited_file;

/** The files that change, in order of path. Null past the last, or if the edit has failed. */
DC_API const dc__edited_file *dc__edit_file(dc__edit *edit, size_t index);

/** A dry reload of the edited project. If it has an error that the project did not have, that
 *  error's code is returned. `report` may be null; the report is the edit's, and is null if the
 *  failure is the edit's own, which dc__edit_error explains. */
DC_API dc_status dc__edit_check(dc__edit *edit, const dc_report **report);

/** The mark of what wrote the text at a place in that report, or null. */
DC_API const void *dc__edit_blame(const dc__edit *edit, const dc_location *place);

/** Checks, unless that is done, and then changes all the files or none. DC_EDIT_CONFLICT if one is
 *  no longer as it was read, or DC_UNWRITABLE_FILE. The world is not reloaded. */
DC_API dc_status dc__edit_write(dc__edit *edit);

#endif
