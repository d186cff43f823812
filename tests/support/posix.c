/* Defines what windows/include/posix.h declares. */
#include "windows/include/posix.h"

#ifdef _WIN32

#include "os/request.h"

#include <errno.h>

#undef fflush
#undef fclose

enum {
    MOST_STREAMS = 16
};

/* A temporary file stands in for the memory. Making one is slow under Wine, so it is kept. */
static struct memory_stream {
    FILE *file;
    char **text; /* null while it is not in use */
    size_t *length;
} streams[MOST_STREAMS];

char *stpcpy(char *to, const char *from) {
    const size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strndup(const char *text, size_t most) {
    const size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *mkdtemp(char *pattern) {
    uv_fs_t request;
    const bool is_made = uv_fs_mkdtemp(NULL, &request, pattern, NULL) == 0;
    if (is_made) {
        stpcpy(pattern, request.path);
    }
    uv_fs_req_cleanup(&request);
    return is_made ? pattern : NULL;
}

int setenv(const char *name, const char *value, int overwrite) {
    return overwrite || !getenv(name) ? _putenv_s(name, value) : 0;
}

int link(const char *target, const char *path) {
    return CreateHardLinkA(path, target, NULL) ? 0 : -1;
}

int symlink(const char *target, const char *path) {
    (void)target;
    return mkfifo(path, 0);
}

int mkfifo(const char *path, int mode) {
    (void)path;
    (void)mode;
    errno = ENOSYS;
    return -1;
}

static struct memory_stream *find_stream(const FILE *file) {
    for (size_t i = 0; i < MOST_STREAMS; i++) {
        if (streams[i].file == file) {
            return &streams[i];
        }
    }
    return NULL;
}

static FILE *open_temporary(void) {
    char folder[MAX_PATH];
    char path[MAX_PATH];
    const bool is_named =
        GetTempPathA(sizeof folder, folder) && GetTempFileNameA(folder, "dc", 0, path);
    return is_named ? fopen(path, "w+bTD") : NULL;
}

FILE *open_memstream(char **text, size_t *length) {
    for (size_t i = 0; i < MOST_STREAMS; i++) {
        if (!streams[i].text) {
            FILE *file = streams[i].file ? streams[i].file : open_temporary();
            *text = NULL;
            streams[i] = (struct memory_stream){file, text, length};
            return file && fseek(file, 0, SEEK_SET) == 0 ? file : NULL;
        }
    }
    return NULL;
}

int posix_fflush(FILE *file) {
    const struct memory_stream *stream = file ? find_stream(file) : NULL;
    if (!stream) {
        return fflush(file);
    }
    const size_t length = (size_t)ftell(file);
    free(*stream->text);
    *stream->text = calloc(length + 1, 1);
    rewind(file);
    *stream->length = fread(*stream->text, 1, length, file);
    return fseek(file, (long)length, SEEK_SET) == 0 && *stream->length == length ? 0 : EOF;
}

int posix_fclose(FILE *file) {
    struct memory_stream *stream = find_stream(file);
    if (!stream) {
        return fclose(file);
    }
    const int result = posix_fflush(file);
    stream->text = NULL;
    return result;
}

void posix_mark_point(const char *file, int line) {
    (void)file;
    (void)line;
}

int posix_rename(const char *from, const char *to) {
    /* Wine keeps the old name if the new one differs only in case. */
    if (_stricmp(from, to) == 0 && dc__request_rename(from, "renamed") == 0) {
        from = "renamed";
    }
    return dc__request_rename(from, to) == 0 ? 0 : -1;
}

#endif
