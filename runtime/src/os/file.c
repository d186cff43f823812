#include "os/file.h"

#include "base/hash.h"
#include "base/scope.h"
#include "os/path.h"
#include "os/request.h"

enum {
    MOST_LINKS = 40
};

static void clean_deferred(const dc_allocator *allocator, void *object) {
    (void)allocator;
    uv_fs_t *request = object;
    /* libuv leaks the last entry of a listing that was not read to its end. */
    uv_dirent_t entry;
    while (request->fs_type == UV_FS_SCANDIR && uv_fs_scandir_next(request, &entry) == 0) {
    }
    uv_fs_req_cleanup(request);
}

/* A request whose result holds memory, which is freed when the arena is. */
static uv_fs_t *new_request(dc__arena *arena) {
    uv_fs_t *request = DC__NEW(arena, uv_fs_t);
    dc__arena_defer(arena, clean_deferred, request);
    return request;
}

static uint64_t stamp_of(const uv_stat_t *status) {
    const uint64_t facts[] = {status->st_dev,
                              status->st_ino,
                              status->st_size,
                              (uint64_t)status->st_mtim.tv_sec,
                              (uint64_t)status->st_mtim.tv_nsec,
                              (uint64_t)status->st_ctim.tv_sec,
                              (uint64_t)status->st_ctim.tv_nsec};
    uint64_t stamp = 0;
    for (size_t i = 0; i < DC__COUNT_OF(facts); i++) {
        stamp = dc__hash_mix(stamp, facts[i]);
    }
    return stamp;
}

dc__file_info dc__file_stat(const char *path) {
    uv_stat_t status;
    if (dc__request_stat(path, &status) < 0) {
        return (dc__file_info){0};
    }
    return (dc__file_info){.is_file = S_ISREG(status.st_mode),
                           .is_folder = S_ISDIR(status.st_mode),
                           .id = {status.st_dev, status.st_ino},
                           .stamp = stamp_of(&status)};
}

const char *dc__file_link_target(dc__arena *arena, const char *path) {
    const char *target = NULL;
    for (int links = 0; links < MOST_LINKS; links++) {
        uv_fs_t *request = new_request(arena);
        if (uv_fs_readlink(NULL, request, path, NULL) < 0) {
            break;
        }
        target = dc__path_join(arena, dc__path_parent(arena, path), request->ptr);
        path = target;
    }
    return target;
}

const char *dc__file_real_path(dc__arena *arena, const char *path) {
    uv_fs_t *request = new_request(arena);
    if (uv_fs_realpath(NULL, request, path, NULL) < 0) {
        return NULL;
    }
#ifdef _WIN32
    for (char *slash = request->ptr; (slash = strchr(slash, '\\'));) {
        *slash = '/';
    }
#endif
    return dc__arena_strdup(arena, request->ptr);
}

const char *dc__file_as_spelt(dc__arena *arena, const char *folder, const char *path) {
#ifdef _WIN32
    const char *top = dc__file_real_path(arena, folder);
    const char *real = dc__file_real_path(arena, dc__path_join(arena, folder, path));
    const char *inside = top && real ? dc__path_within(top, real) : NULL;
    return inside && !dc__path_is_absolute(path) ? inside : path;
#else
    (void)arena;
    (void)folder;
    return path;
#endif
}

static dc__file_contents failure(int error) {
    const bool missing = error == UV_ENOENT || error == UV_ENOTDIR || error == UV_ENAMETOOLONG;
    return (dc__file_contents){missing ? DC__READ_MISSING : DC__READ_FAILED, uv_strerror(error)};
}

/* A file that grows meanwhile is cut off at `size`, like one that is still being written. */
static dc__file_contents read_open(const dc_allocator *allocator, uv_file file, size_t size) {
    dc__file_contents contents = {DC__READ_OK, NULL, dc__alloc(allocator, size + 1), 0};
    if (!contents.bytes) {
        return (dc__file_contents){DC__READ_NO_MEMORY, "out of memory"};
    }
    int count = 1;
    while (contents.length < size && count > 0) {
        const uv_buf_t buffer =
            dc__request_buffer(contents.bytes + contents.length, size - contents.length);
        uv_fs_t request;
        count =
            dc__request_finish(&request, uv_fs_read(NULL, &request, file, &buffer, 1, -1, NULL));
        contents.length += count > 0 ? (size_t)count : 0;
    }
    if (count < 0) {
        dc__free(allocator, contents.bytes);
        return failure(count);
    }
    return contents;
}

static dc__file_contents read_if_small(const dc_allocator *allocator, uv_file file, size_t limit) {
    uv_fs_t request;
    const int result = dc__request_finish(&request, uv_fs_fstat(NULL, &request, file, NULL));
    if (result < 0) {
        return failure(result);
    }
    if (request.statbuf.st_size > limit) {
        return (dc__file_contents){DC__READ_TOO_LARGE, "it is too large",
                                   .stamp = stamp_of(&request.statbuf)};
    }
    return read_open(allocator, file, (size_t)request.statbuf.st_size);
}

dc__file_contents dc__file_read(const dc_allocator *allocator, const char *path, size_t limit) {
    uv_stat_t status;
    const int result = dc__request_stat(path, &status);
    if (result < 0) {
        return failure(result);
    }
    if (!S_ISREG(status.st_mode)) {
        const bool is_folder = S_ISDIR(status.st_mode);
        return (dc__file_contents){DC__READ_FAILED,
                                   is_folder ? "it is a folder" : "it is not a regular file"};
    }
    uv_file file = 0;
    unsigned waited = 0;
    do {
        file = dc__request_open(path, (unsigned)UV_FS_O_RDONLY | (unsigned)UV_FS_O_NONBLOCK, 0);
    } while (dc__request_is_held(file, &waited));
    if (file < 0) {
        return failure(file);
    }
    const dc__file_contents contents = read_if_small(allocator, file, limit);
    dc__request_close(file);
    return contents;
}

/* Four chains of mixing run side by side, in a third of the time that one takes. */
uint64_t dc__file_hash(const dc__file_contents *contents) {
    if (contents->outcome != DC__READ_OK) {
        return contents->outcome + contents->stamp;
    }
    uint64_t lanes[4] = {0};
    size_t offset = 0;
    for (; contents->length - offset >= sizeof lanes; offset += sizeof lanes) {
        uint64_t words[4];
        memcpy(words, contents->bytes + offset, sizeof words);
        lanes[0] = dc__hash_mix(lanes[0], words[0]);
        lanes[1] = dc__hash_mix(lanes[1], words[1]);
        lanes[2] = dc__hash_mix(lanes[2], words[2]);
        lanes[3] = dc__hash_mix(lanes[3], words[3]);
    }
    const uint64_t body = dc__hash_bytes(contents->length, lanes, sizeof lanes);
    return dc__hash_bytes(body, contents->bytes + offset, contents->length - offset);
}

static dc__entry_kind entry_kind(dc__arena *arena, const char *folder, const uv_dirent_t *entry) {
    if (entry->type == UV_DIRENT_DIR) {
        return DC__ENTRY_FOLDER;
    }
    if (entry->type != UV_DIRENT_LINK && entry->type != UV_DIRENT_UNKNOWN) {
        return DC__ENTRY_FILE;
    }
    const char *path = dc__path_join(arena, folder, entry->name);
    if (!dc__file_stat(path).is_folder) {
        return DC__ENTRY_FILE;
    }
    return dc__file_link_target(arena, path) ? DC__ENTRY_LINKED_FOLDER : DC__ENTRY_FOLDER;
}

const char *dc__folder_list(dc__arena *arena, const char *path, dc__folder_entries *entries) {
    uv_fs_t *request = new_request(arena);
    const int result = uv_fs_scandir(NULL, request, path, 0, NULL);
    if (result < 0) {
        return uv_strerror(result);
    }
    uv_dirent_t entry;
    while (uv_fs_scandir_next(request, &entry) == 0) {
        const dc__folder_entry copy = {dc__arena_strdup(arena, entry.name),
                                       entry_kind(arena, path, &entry)};
        DC__PUSH(arena, entries, copy);
    }
    return NULL;
}
