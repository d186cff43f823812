/* This calls dlopen itself, since uv_dlopen binds lazily: a missing symbol would then end the
 * process at its first call. */
#include "os/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

enum {
    PATH_SIZE = 4096,
    WRITE_SIZE = 1024 * 1024
};

#ifdef __ELF__
#include <link.h>

static bool lies_within(uint64_t offset, uint64_t size, size_t length) {
    return offset <= length && size <= length - offset;
}

/* The loader maps what the headers promise, and touching a page past the file's end is SIGBUS. */
static bool is_whole(const char *bytes, size_t length) {
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    ElfW(Shdr) section;
    if (length < sizeof header || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    memcpy(&header, bytes, sizeof header);
    if (header.e_phentsize != sizeof segment ||
        !lies_within(header.e_phoff, header.e_phnum * sizeof segment, length) ||
        !lies_within(header.e_shoff, header.e_shnum * sizeof section, length)) {
        return false;
    }
    for (size_t i = 0; i < header.e_phnum; i++) {
        memcpy(&segment, bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (!lies_within(segment.p_offset, segment.p_filesz, length)) {
            return false;
        }
    }
    if (header.e_shnum == 0) {
        return true;
    }
    /* A writer that sets the file's size first leaves zeros where it has not yet been. */
    memcpy(&section, bytes + header.e_shoff + (header.e_shnum - 1U) * sizeof section,
           sizeof section);
    return section.sh_type != SHT_NULL;
}
#else
static bool is_whole(const char *bytes, size_t length) {
    return bytes && length > 0;
}
#endif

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

/* Writes a new file in the temporary folder. Returns 0 or libuv's error. */
static int write_copy(const char *bytes, size_t length, char path[PATH_SIZE]) {
    static const char NAME[] = "/diecast-plugin-XXXXXX";
    size_t folder_length = PATH_SIZE - sizeof NAME;
    int error = uv_os_tmpdir(path, &folder_length);
    if (error != 0) {
        return error;
    }
    memcpy(path + folder_length, NAME, sizeof NAME);
    uv_fs_t request;
    const uv_file file = uv_fs_mkstemp(NULL, &request, path, NULL);
    if (file >= 0) {
        memcpy(path, request.path, folder_length + sizeof NAME);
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

dc__library *dc__library_open(const char *bytes, size_t length, dc__library_problem *problem) {
    if (!is_whole(bytes, length)) {
        (void)snprintf(problem->text, sizeof problem->text,
                       "it is only half written, or not a shared library for this machine");
        return NULL;
    }
    char path[PATH_SIZE];
    const int error = write_copy(bytes, length, path);
    if (error != 0) {
        (void)snprintf(problem->text, sizeof problem->text,
                       "it cannot be copied to the temporary folder: %s", uv_strerror(error));
        return NULL;
    }
    dc__library *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        (void)snprintf(problem->text, sizeof problem->text, "%s", loader_error(path));
    }
    remove_copy(path);
    return library;
}

void *dc__library_symbol(dc__library *library, const char *name) {
    return dlsym(library, name);
}

void dc__library_close(dc__library *library) {
    (void)dlclose(library);
}
