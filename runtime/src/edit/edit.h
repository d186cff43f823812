/* What an edit is made of. tools/edit.h is its interface. */
#ifndef DIECAST_EDIT_EDIT_H
#define DIECAST_EDIT_EDIT_H

#include "tools/edit.h"

#include "edit/rewrite.h"
#include "world/reload.h"

/** A file that is read for editing, or is new. */
typedef struct dc__open_file {
    dc__edited_file result;
    dc__rewrite rewrite; /**< without a source if the file is new */
    dc__bytes read;      /**< in its encoding; null until something is recorded */
    uint64_t hash;       /**< of the bytes that the source was made from */
    dc__bytes written;
} dc__open_file;

struct dc__edit {
    dc__scope scope; /**< each call is one of its tasks */
    dc_world *world;
    const dc__files *files;
    const dc__project *project; /**< it may have errors; null if the manifest is unusable */
    dc__candidate before;       /**< compiled only if the world's latest reload was rejected */
    dc__candidate after;        /**< compiled by the check */
    dc__file_system edited;     /**< what that reads */
    dc__map by_path;
    DC__LIST(dc__open_file *) open;
    dc__open_file *latest;             /**< that was read or edited */
    DC__LIST(dc__open_file *) changed; /**< once it is settled */
    dc__map described;                 /**< parts as JSON */
    const void *mark;
    const char *error;
    dc_status failure; /**< the first of a recording call */
    dc_status verdict; /**< of the check */
    bool reads_all;    /**< the check looks at every file, and not only the edited ones */
    bool renames;      /**< so an old error may come back in other words */
    bool is_settled;
    bool is_checked;
};

/** Runs a task whose failure spoils the edit. */
dc_status dc__edit_record(dc__edit *edit, dc__task_fn *task, void *context);

/** Runs a task that records nothing. */
dc_status dc__edit_try(dc__edit *edit, dc__task_fn *task, void *context);

/** Abandons the task. */
_Noreturn void dc__edit_fail(dc__edit *edit, dc_status status, const char *format, ...)
    DC__PRINTF(3, 4);

/** Within a task: the file at a normalised path, or null if there is none. */
dc__open_file *dc__edit_open_file(dc__edit *edit, const char *path);

/** Within a task: parses the text of a value, or fails. */
const dc_json *dc__edit_parse(dc__edit *edit, const char *json);

/** Works out the changed files, once. */
dc_status dc__edit_settle(dc__edit *edit);

/** Within a task: reads a file again. It fails unless the file is as the edit found it. */
dc__bytes dc__edit_read_again(dc__edit *edit, const dc__open_file *file, dc__arena *arena);

#endif
