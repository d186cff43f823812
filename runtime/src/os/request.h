/* What the users of libuv's file requests share. All are synchronous, and so need no loop. */
#ifndef DIECAST_OS_REQUEST_H
#define DIECAST_OS_REQUEST_H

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

/** Returns the file, or an error. */
static inline uv_file dc__request_open(const char *path, unsigned flags, int mode) {
    uv_fs_t request;
    return dc__request_finish(&request, uv_fs_open(NULL, &request, path, (int)flags, mode, NULL));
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
