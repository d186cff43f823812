#include "os/replace.h"

#include "os/file.h"
#include "os/output.h"
#include "os/path.h"
#include "os/request.h"
#include "os/turn.h"

#include <stdio.h>

enum {
    NEW_FOLDER_MODE = 0777,
    LONGEST_PATH = 4096,
    MAY_WRITE = 2 /* W_OK */
};

typedef struct step {
    dc__staged_file staged; /* without a temporary file if the bytes stay, or once they are in */
    bool is_replaced;
    bool is_moved;
} step;

typedef struct batch {
    const dc__replacement *files;
    uint32_t count;
    step *steps;
    DC__LIST(const char *) new_folders; /* outermost first */
    dc__replace_failure failure;
} batch;

static bool fail(batch *work, uint32_t index, dc_status status, const char *reason) {
    work->failure = (dc__replace_failure){status, index, reason};
    return false;
}

/* Of a link itself, if the path is one. */
static bool identify(const char *path, dc__file_id *id) {
    uv_fs_t request;
    const bool found = uv_fs_lstat(NULL, &request, path, NULL) == 0;
    *id = found ? (dc__file_id){request.statbuf.st_dev, request.statbuf.st_ino} : (dc__file_id){0};
    uv_fs_req_cleanup(&request);
    return found;
}

bool dc__paths_name_one_entry(const char *a, const char *b) {
    dc__file_id first;
    dc__file_id second;
    return identify(a, &first) && identify(b, &second) && first.device == second.device &&
           first.inode == second.inode;
}

static bool exists(const char *path) {
    return identify(path, &(dc__file_id){0});
}

/* One that cannot be made shows when the file cannot. */
static void make_folders_above(dc__arena *arena, batch *work, const char *path) {
    const char *folder = dc__path_parent(arena, path);
    if (strlen(folder) < strlen(path) && !exists(folder)) {
        make_folders_above(arena, work, folder);
        DC__PUSH(arena, &work->new_folders, folder);
        uv_fs_t request;
        (void)dc__request_finish(&request,
                                 uv_fs_mkdir(NULL, &request, folder, NEW_FOLDER_MODE, NULL));
    }
}

static bool holds(const dc__replacement *file, const char *bytes, size_t length) {
    return file->old_bytes && length == file->old_length &&
           memcmp(bytes, file->old_bytes, length) == 0;
}

/* A rename would replace a read-only file too, which whoever made it so does not want. */
static bool is_read_only(const char *path) {
    uv_fs_t request;
    const int result =
        dc__request_finish(&request, uv_fs_access(NULL, &request, path, MAY_WRITE, NULL));
    return result == UV_EACCES || result == UV_EPERM;
}

static bool stage(dc__scope *scope, batch *work, uint32_t index, dc__map *swept) {
    const dc__replacement *file = &work->files[index];
    make_folders_above(&scope->arena, work, file->new_path ? file->new_path : file->path);
    if (holds(file, file->bytes, file->length)) {
        return true;
    }
    const char *reason = file->old_bytes && is_read_only(file->path)
                             ? "it is read-only"
                             : dc__file_stage(scope, file->path, file->bytes, file->length, swept,
                                              &work->steps[index].staged);
    return !reason || fail(work, index, DC_UNWRITABLE_FILE, reason);
}

static bool is_as_expected(dc__scope *scope, batch *work, uint32_t index, dc__map *seen) {
    const dc__replacement *file = &work->files[index];
    const char *new_path = file->old_bytes ? file->new_path : file->path;
    if (new_path && exists(new_path) &&
        !(file->old_bytes && dc__paths_name_one_entry(file->path, new_path))) {
        return fail(work, index, DC_EDIT_CONFLICT, "its new name is taken");
    }
    if (!file->old_bytes) {
        return true;
    }
    const dc__file_id id = dc__file_stat(file->path).id;
    if (id.inode && dc__map_put_copy(&scope->arena, seen, &id, sizeof id)->number++) {
        return fail(work, index, DC_EDIT_CONFLICT, "it is also edited under another name");
    }
    const dc__file_contents now = dc__file_read(scope->allocator, file->path, file->old_length);
    if (now.outcome == DC__READ_NO_MEMORY) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    const bool is_same = now.outcome == DC__READ_OK && holds(file, now.bytes, now.length);
    dc__free(scope->allocator, now.bytes);
    return is_same || fail(work, index, DC_EDIT_CONFLICT, "it has changed since it was read");
}

static void stage_all(dc__scope *scope, void *context) {
    batch *work = context;
    dc__map swept = {0};
    bool is_ready = true;
    for (uint32_t i = 0; is_ready && i < work->count; i++) {
        is_ready = stage(scope, work, i, &swept);
    }
}

/* This comes last, since syncing takes long enough for someone to save a file. */
static void compare_all(dc__scope *scope, void *context) {
    batch *work = context;
    dc__map seen = {0};
    bool is_ready = work->failure.status == DC_OK;
    for (uint32_t i = 0; is_ready && i < work->count; i++) {
        is_ready = is_as_expected(scope, work, i, &seen);
    }
}

/* Where case does not count, a rename to another case may succeed and do nothing, as under Wine. */
static int move(const char *from, const char *to) {
    char between[LONGEST_PATH];
    if (!dc__paths_name_one_entry(from, to) ||
        snprintf(between, sizeof between, "%s.renamed", to) >= (int)sizeof between ||
        exists(between)) {
        return dc__request_rename(from, to);
    }
    int result = dc__request_rename(from, between);
    if (result == 0 && (result = dc__request_rename(between, to)) != 0) {
        (void)dc__request_rename(between, from);
    }
    return result;
}

static bool commit(batch *work, uint32_t index) {
    const dc__replacement *file = &work->files[index];
    step *done = &work->steps[index];
    int result = 0;
    if (done->staged.temporary) {
        result = dc__request_rename(done->staged.temporary, done->staged.path);
        done->is_replaced = result == 0;
    }
    if (result == 0 && file->new_path) {
        result = move(file->path, file->new_path);
        done->is_moved = result == 0;
    }
    return result == 0 || fail(work, index, DC_UNWRITABLE_FILE, uv_strerror(result));
}

static void put_back(dc__scope *scope, void *context) {
    batch *work = context;
    for (uint32_t i = 0; i < work->count; i++) {
        const dc__replacement *file = &work->files[i];
        if (work->steps[i].is_moved && move(file->new_path, file->path) != 0) {
            work->failure.is_partial = true;
        } else if (work->steps[i].is_replaced && file->old_bytes) {
            work->failure.is_partial |=
                dc__file_write_atomic(scope, file->path, file->old_bytes, file->old_length) != NULL;
        } else if (work->steps[i].is_replaced) {
            work->failure.is_partial |= dc__request_remove(file->path) != 0;
        }
    }
}

static void undo(dc__scope *scope, batch *work) {
    for (uint32_t i = 0; i < work->count; i++) {
        if (work->steps[i].staged.temporary && !work->steps[i].is_replaced) {
            (void)dc__request_remove(work->steps[i].staged.temporary);
        }
    }
    if (dc__scope_try(scope, put_back, work) != DC_OK) {
        work->failure.is_partial = true;
    }
    while (work->new_folders.count > 0) {
        uv_fs_t request;
        const char *folder = work->new_folders.items[--work->new_folders.count];
        (void)dc__request_finish(&request, uv_fs_rmdir(NULL, &request, folder, NULL));
    }
}

dc__replace_failure dc__files_replace(dc__scope *scope, const char *project,
                                      const dc__replacement *files, uint32_t count) {
    if (count == 0) {
        return (dc__replace_failure){DC_OK};
    }
    batch work = {files, count, DC__NEW_ARRAY(&scope->arena, step, count)};
    dc_status status = dc__scope_try(scope, stage_all, &work);
    dc__turn turn;
    if (!dc__turn_begin(&turn, project)) {
        fail(&work, 0, DC_EDIT_CONFLICT, "another process is still editing the project");
    }
    status = status == DC_OK ? dc__scope_try(scope, compare_all, &work) : status;
    bool is_fine = status == DC_OK && work.failure.status == DC_OK;
    for (uint32_t i = 0; is_fine && i < count; i++) {
        is_fine = commit(&work, i);
    }
    if (!is_fine) {
        undo(scope, &work);
    }
    dc__turn_end(&turn);
    const char *synced = "";
    for (uint32_t i = 0; is_fine && i < count; i++) {
        const char *folder = work.steps[i].staged.folder;
        if (folder && strcmp(folder, synced) != 0) {
            dc__folder_sync(folder);
            synced = folder;
        }
    }
    dc__scope_require_ok(scope, status);
    return work.failure;
}
