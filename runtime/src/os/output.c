/* The new contents go to a temporary file in the same folder, which is synced and then renamed. */
#include "os/output.h"

#include "base/scope.h"
#include "os/file.h"
#include "os/path.h"
#include "os/request.h"
#include "tools/output.h"

#include <inttypes.h>
#include <stdlib.h>

#ifndef _WIN32
#include <sys/file.h>
#endif

#define PREFIX ".diecast-"
#define SUFFIX ".tmp"

enum {
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777,
    LONGEST_PAUSE_SECONDS = 3600 /* of a writer that is alive */
};

typedef struct replacement {
    const char *path;
    const char *folder;
    const char *temporary; /* null unless it was made */
    uv_file file;
    const char *reason; /* of the first failure */
    dc__map *swept;     /* the folders that have no stale files; or null */
} replacement;

struct dc__output {
    dc__scope scope;
    replacement replacement;
};

/* Remembers a failure, and passes the result on. */
static int note(replacement *work, int result) {
    if (result < 0 && !work->reason) {
        work->reason = uv_strerror(result);
    }
    return result;
}

/* A writer shows that it is alive by a lock, or on Windows by having the file open. */
static void mark_in_use(uv_file file) {
#ifdef _WIN32
    (void)file;
#else
    (void)flock(file, LOCK_EX | LOCK_NB);
#endif
}

static bool is_in_use(const char *path) {
#ifdef _WIN32
    const uv_file file = dc__request_open(path, UV_FS_O_RDONLY | UV_FS_O_EXLOCK, 0);
    const bool is_free = file >= 0;
#else
    const uv_file file = dc__request_open(path, UV_FS_O_RDONLY, 0);
    const bool is_free = file >= 0 && flock(file, LOCK_SH | LOCK_NB) == 0;
#endif
    if (file >= 0) {
        dc__request_close(file);
    }
    return !is_free;
}

/* The process that a temporary file is named for, or 0 if the name is not of that form. */
static int writer_of(const char *name) {
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0) {
        return 0;
    }
    char *rest = NULL;
    const long process = strtol(name + strlen(PREFIX), &rest, 10);
    const bool fits =
        *rest == '-' && strcmp(rest + 1 + strspn(rest + 1, "0123456789abcdef"), SUFFIX) == 0;
    return fits && process > 0 && process <= INT32_MAX ? (int)process : 0;
}

/* A process id may have been used again, so age counts too. It may also be another container's or
 * another machine's, so the file must also be unused. */
static void remove_if_stale(const char *path, int writer) {
    uv_stat_t status;
    uv_timeval64_t now;
    if (dc__request_stat(path, &status) < 0 || !S_ISREG(status.st_mode) ||
        uv_gettimeofday(&now) < 0) {
        return;
    }
    const bool is_old = now.tv_sec - status.st_mtim.tv_sec > LONGEST_PAUSE_SECONDS;
    if ((is_old || uv_kill(writer, 0) == UV_ESRCH) && !is_in_use(path)) {
        (void)dc__request_remove(path);
    }
}

static void remove_stale_files(dc__arena *arena, const char *folder) {
    dc__folder_entries entries = {0};
    (void)dc__folder_list(arena, folder, &entries);
    for (uint32_t i = 0; i < entries.count; i++) {
        const int writer = writer_of(entries.items[i].name);
        if (writer) {
            remove_if_stale(dc__path_join(arena, folder, entries.items[i].name), writer);
        }
    }
}

/* Takes all its memory before it makes the file, so that an abandoned task leaves none. */
static void begin(dc__scope *scope, void *context) {
    replacement *work = context;
    dc__arena *arena = &scope->arena;
    uv_stat_t old;
    const int found = dc__request_stat(work->path, &old);
    if (found < 0 ? found != UV_ENOENT : !S_ISREG(old.st_mode)) {
        work->reason = found < 0 ? uv_strerror(found) : "it is not a regular file";
        return;
    }
    const char *target = dc__file_link_target(arena, work->path);
    work->path = target ? target : dc__arena_strdup(arena, work->path);
    work->folder = dc__path_parent(arena, work->path);
    if (!work->swept || dc__map_put_text(arena, work->swept, work->folder)->number++ == 0) {
        remove_stale_files(arena, work->folder);
    }
    const char *temporary = dc__path_join(
        arena, work->folder,
        dc__arena_format(arena, PREFIX "%ld-%" PRIx64 SUFFIX, (long)uv_os_getpid(), uv_hrtime()));
    const int mode = found == 0 ? (int)(old.st_mode & PERMISSION_BITS) : NEW_FILE_MODE;
    work->file = dc__request_open(
        temporary, (unsigned)UV_FS_O_WRONLY | (unsigned)UV_FS_O_CREAT | (unsigned)UV_FS_O_EXCL,
        mode);
    if (work->file < 0) {
        work->reason = uv_strerror(work->file);
        return;
    }
    work->temporary = temporary;
    /* Some file systems have neither locks nor modes. The umask may have narrowed this one. */
    mark_in_use(work->file);
    if (found == 0) {
        uv_fs_t request;
        (void)dc__request_finish(&request,
                                 uv_fs_fchown(NULL, &request, work->file, (uv_uid_t)old.st_uid,
                                              (uv_gid_t)old.st_gid, NULL));
        (void)dc__request_finish(&request, uv_fs_fchmod(NULL, &request, work->file, mode, NULL));
    }
}

static void append(replacement *work, const char *bytes, size_t length) {
    while (length > 0 && !work->reason) {
        const uv_buf_t buffer = dc__request_buffer(bytes, length);
        uv_fs_t request;
        const int count = dc__request_finish(
            &request, uv_fs_write(NULL, &request, work->file, &buffer, 1, -1, NULL));
        if (note(work, count == 0 ? UV_EIO : count) > 0) {
            bytes += count;
            length -= (size_t)count;
        }
    }
}

void dc__folder_sync(const char *path) {
    const uv_file folder = dc__request_open(path, UV_FS_O_RDONLY, 0);
    if (folder >= 0) {
        uv_fs_t request;
        (void)dc__request_finish(&request, uv_fs_fsync(NULL, &request, folder, NULL));
        dc__request_close(folder);
    }
}

static bool sync_file(replacement *work) {
    uv_fs_t request;
    return !work->reason &&
           note(work,
                dc__request_finish(&request, uv_fs_fsync(NULL, &request, work->file, NULL))) == 0;
}

/* The file stays open, and so locked, until it has its name. */
static void end(replacement *work, bool keep) {
    if (!work->temporary) {
        return;
    }
    keep =
        keep && sync_file(work) && note(work, dc__request_rename(work->temporary, work->path)) == 0;
    dc__request_close(work->file);
    if (keep) {
        dc__folder_sync(work->folder);
    } else {
        (void)dc__request_remove(work->temporary);
    }
}

const char *dc__file_write_atomic(dc__scope *scope, const char *path, const char *bytes,
                                  size_t length) {
    replacement work = {path};
    begin(scope, &work);
    append(&work, bytes, length);
    end(&work, true);
    return work.reason;
}

/* The file is closed, since there may be more of them than a process can have open. */
const char *dc__file_stage(dc__scope *scope, const char *path, const char *bytes, size_t length,
                           dc__map *swept, dc__staged_file *out) {
    replacement work = {path, .swept = swept};
    begin(scope, &work);
    append(&work, bytes, length);
    if (sync_file(&work)) {
        dc__request_close(work.file);
        *out = (dc__staged_file){work.temporary, work.path, work.folder};
    } else {
        end(&work, false);
    }
    return work.reason;
}

dc_status dc__output_open(const char *path, dc__output **out) {
    static const dc_allocator C_LIBRARY;
    if (out) {
        *out = NULL;
    }
    if (!path || !out) {
        return DC_INVALID_ARGUMENT;
    }
    dc__output *output = dc__alloc(&C_LIBRARY, sizeof *output);
    if (!output) {
        return DC_OUT_OF_MEMORY;
    }
    dc__scope_open(&output->scope, &C_LIBRARY);
    output->replacement = (replacement){path};
    const dc_status status = dc__scope_try(&output->scope, begin, &output->replacement);
    if (status == DC_OK) {
        *out = output;
    } else {
        (void)dc__output_close(output, false, NULL);
    }
    return status;
}

dc_status dc__output_write(dc__output *output, const void *bytes, size_t length) {
    if (!output || (!bytes && length > 0)) {
        return DC_INVALID_ARGUMENT;
    }
    append(&output->replacement, bytes, length);
    return output->replacement.reason ? DC_UNWRITABLE_FILE : DC_OK;
}

dc_status dc__output_close(dc__output *output, bool keep, const char **reason) {
    if (reason) {
        *reason = NULL;
    }
    if (!output) {
        return DC_INVALID_ARGUMENT;
    }
    end(&output->replacement, keep);
    const char *failure = output->replacement.reason;
    const dc_allocator *allocator = output->scope.allocator;
    dc__scope_close(&output->scope);
    dc__free(allocator, output);
    if (reason) {
        *reason = failure;
    }
    return failure ? DC_UNWRITABLE_FILE : DC_OK;
}
