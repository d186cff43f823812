/* This calls dlopen itself, since uv_dlopen binds lazily: a missing symbol would then end the
 * process at its first call. */
#include "os/library.h"

#include "os/elf.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uv.h>

enum {
    WRITE_SIZE = 1024 * 1024,
    SECONDS_KEPT = 24 * 60 * 60
};

/* A copy's name goes on with the id of its process, "-" and six letters. */
static const char PREFIX[] = "diecast-plugin-";

static int write_all(uv_file file, const char *bytes, size_t length) {
    while (length > 0) {
        uv_fs_t request;
        const uv_buf_t piece =
            uv_buf_init((char *)bytes, (unsigned)(length < WRITE_SIZE ? length : WRITE_SIZE));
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

static void remove_copy(const char *path) {
    uv_fs_t request;
    (void)uv_fs_unlink(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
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
                     request.statbuf.st_mtim.tv_sec < time(NULL) - SECONDS_KEPT;
    uv_fs_req_cleanup(&request);
    return old;
}

/* A process that crashed leaves its copies, which its core dump needs for a while. */
static void remove_stale_copies(const char *folder) {
    uv_fs_t listing;
    uv_dirent_t entry;
    char path[DC__LIBRARY_PATH_SIZE];
    const bool listed = uv_fs_scandir(NULL, &listing, folder, 0, NULL) >= 0;
    while (listed && uv_fs_scandir_next(&listing, &entry) == 0) {
        if (has_lost_its_process(entry.name) &&
            snprintf(path, sizeof path, "%s/%s", folder, entry.name) < (int)sizeof path &&
            is_old(path)) {
            remove_copy(path);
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
    (void)uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    if (error != 0) {
        remove_copy(path);
    }
    return error;
}

/* The loader's complaint, less the copy's name, which means nothing to anyone. */
static const char *loader_error(const char *path) {
    const char *text = dlerror();
    const size_t length = strlen(path);
    if (!text) {
        return "the loader refused it";
    }
    return strncmp(text, path, length) == 0 ? text + length + strspn(text + length, ": ") : text;
}

bool dc__library_open(dc__library *library, char *bytes, size_t length,
                      dc__library_problem *problem) {
    if (!dc__elf_is_whole(bytes, length)) {
        (void)snprintf(problem->text, sizeof problem->text,
                       "it is only half written, or not a shared library for this machine");
        return false;
    }
    dc__elf_weaken_unique_symbols(bytes);
    const int error = write_copy(bytes, length, library->path);
    if (error != 0) {
        (void)snprintf(problem->text, sizeof problem->text,
                       "it cannot be copied to the temporary folder: %s", uv_strerror(error));
        return false;
    }
    library->handle = dlopen(library->path, RTLD_NOW | RTLD_LOCAL);
    if (!library->handle) {
        (void)snprintf(problem->text, sizeof problem->text, "%s", loader_error(library->path));
        remove_copy(library->path);
    }
    return library->handle != NULL;
}

void *dc__library_symbol(const dc__library *library, const char *name) {
    return dlsym(library->handle, name);
}

void dc__library_close(dc__library *library) {
    (void)dlclose(library->handle);
    remove_copy(library->path);
}
