#include "os/library.h"

#include "os/loader.h"
#include "os/request.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
/* How long the copies of a dead process stay. A core dump needs them, but on Windows a process is
 * more often ended from outside, and nothing clears the temporary folder. */
#ifdef _WIN32
    SECONDS_KEPT = 0
#else
    SECONDS_KEPT = 24 * 60 * 60
#endif
};

/* A copy's name goes on with the id of its process, "-" and six letters. */
static const char PREFIX[] = "diecast-plugin-";

static int write_all(uv_file file, const char *bytes, size_t length) {
    while (length > 0) {
        uv_fs_t request;
        const uv_buf_t piece = dc__request_buffer(bytes, length);
        const int written = uv_fs_write(NULL, &request, file, &piece, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (written <= 0) {
            return written < 0 ? written : UV_EIO;
        }
        bytes += written;
        length -= (size_t)written;
    }
    return 0;
}

static bool has_lost_its_process(const char *name) {
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0) {
        return false;
    }
    char *end = NULL;
    const long process = strtol(name + strlen(PREFIX), &end, 10);
    return *end == '-' && process > 0 && process <= INT_MAX && uv_kill((int)process, 0) == UV_ESRCH;
}

static bool is_old(const char *path) {
    uv_fs_t request;
    const bool old = uv_fs_lstat(NULL, &request, path, NULL) == 0 &&
                     request.statbuf.st_mtim.tv_sec <= time(NULL) - SECONDS_KEPT;
    uv_fs_req_cleanup(&request);
    return old;
}

static void remove_stale_copies(const char *folder) {
    uv_fs_t listing;
    uv_dirent_t entry;
    char path[DC__LIBRARY_PATH_SIZE];
    const bool listed = uv_fs_scandir(NULL, &listing, folder, 0, NULL) >= 0;
    while (listed && uv_fs_scandir_next(&listing, &entry) == 0) {
        if (has_lost_its_process(entry.name) &&
            snprintf(path, sizeof path, "%s/%s", folder, entry.name) < (int)sizeof path &&
            is_old(path)) {
            (void)dc__request_remove(path);
        }
    }
    uv_fs_req_cleanup(&listing);
}

/* Writes a new file in the temporary folder. Returns 0 or libuv's error. */
static int write_copy(const char *bytes, size_t length, char path[DC__LIBRARY_PATH_SIZE]) {
    char name[64];
    (void)snprintf(name, sizeof name, "/%s%ld-XXXXXX", PREFIX, (long)uv_os_getpid());
    size_t folder_length = DC__LIBRARY_PATH_SIZE - sizeof name;
    int error = uv_os_tmpdir(path, &folder_length);
    if (error != 0) {
        return error;
    }
    remove_stale_copies(path);
    memcpy(path + folder_length, name, strlen(name) + 1);
    uv_fs_t request;
    const uv_file file = uv_fs_mkstemp(NULL, &request, path, NULL);
    if (file >= 0) {
        memcpy(path, request.path, strlen(request.path) + 1);
    }
    uv_fs_req_cleanup(&request);
    if (file < 0) {
        return file;
    }
    error = write_all(file, bytes, length);
    dc__request_close(file);
    if (error != 0) {
        (void)dc__request_remove(path);
    }
    return error;
}

bool dc__library_open(dc__library *library, char *bytes, size_t length,
                      dc__library_problem *problem) {
    if (!dc__loader_prepare(bytes, length)) {
        (void)snprintf(problem->text, sizeof problem->text,
                       "it is only half written, or not a shared library for this machine");
        return false;
    }
    const int error = write_copy(bytes, length, library->path);
    if (error != 0) {
        (void)snprintf(problem->text, sizeof problem->text,
                       "it cannot be copied to the temporary folder: %s", uv_strerror(error));
        return false;
    }
    library->handle = dc__loader_open(library->path, problem->text, sizeof problem->text);
    if (!library->handle) {
        (void)dc__request_remove(library->path);
    }
    return library->handle != NULL;
}

void *dc__library_symbol(const dc__library *library, const char *name) {
    return dc__loader_symbol(library->handle, name);
}

void dc__library_close(dc__library *library) {
    dc__loader_close(library->handle);
    (void)dc__request_remove(library->path);
}
