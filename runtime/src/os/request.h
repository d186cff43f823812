/* What the users of libuv's file requests share. All are synchronous, and so need no loop. */
#ifndef DIECAST_OS_REQUEST_H
#define DIECAST_OS_REQUEST_H

#include "compiler.h"

#include <uv.h>

/** Ends a request, and passes its result on. */
static inline int dc__request_finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static inline int dc__request_stat(const char *path, uv_stat_t *out) {
    uv_fs_t request;
    const int result = uv_fs_stat(NULL, &request, path, NULL);
    *out = result < 0 ? (uv_stat_t){0} : request.statbuf;
    return dc__request_finish(&request, result);
}

/** Pauses, and asks for another try, after the result that Windows gives while an editor or a virus
 *  scanner holds the file. `waited` starts at zero, and counts milliseconds. */
static inline bool dc__request_is_held(int result, unsigned *waited) {
#ifdef _WIN32
    const unsigned patience = 1000;
#else
    const unsigned patience = 0;
#endif
    const unsigned pause = 10;
    if ((result != UV_EBUSY && result != UV_EPERM) || *waited + pause > patience) {
        return false;
    }
    uv_sleep(pause);
    *waited += pause;
    return true;
}

/** Returns the file, or an error. */
static inline uv_file dc__request_open(const char *path, unsigned flags, int mode) {
    uv_fs_t request;
    return dc__request_finish(&request, uv_fs_open(NULL, &request, path, (int)flags, mode, NULL));
}

static inline int dc__request_remove(const char *path) {
    int result = 0;
    unsigned waited = 0;
    do {
        uv_fs_t request;
        result = dc__request_finish(&request, uv_fs_unlink(NULL, &request, path, NULL));
    } while (dc__request_is_held(result, &waited));
    return result;
}

static inline int dc__request_rename(const char *from, const char *to) {
    int result = 0;
    unsigned waited = 0;
    do {
        uv_fs_t request;
        result = dc__request_finish(&request, uv_fs_rename(NULL, &request, from, to, NULL));
    } while (dc__request_is_held(result, &waited));
    return result;
}

static inline void dc__request_close(uv_file file) {
    uv_fs_t request;
    (void)dc__request_finish(&request, uv_fs_close(NULL, &request, file, NULL));
}

/** As much of the bytes as one request takes. */
static inline uv_buf_t dc__request_buffer(const char *bytes, size_t length) {
    const unsigned largest = 1U << 30U;
    return uv_buf_init((char *)bytes, length < largest ? (unsigned)length : largest);
}

#endif
