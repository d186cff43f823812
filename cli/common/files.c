#include "common/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

/* Returns the file or an error. */
static int open_file(const char *path, int flags) {
    uv_fs_t request;
    const int file = uv_fs_open(NULL, &request, path, flags, 0666, NULL);
    uv_fs_req_cleanup(&request);
    return file;
}

static int close_file(int file) {
    uv_fs_t request;
    const int error = uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    return error;
}

static int stat_file(const char *path, uv_stat_t *out) {
    uv_fs_t request;
    const int error = uv_fs_stat(NULL, &request, path, NULL);
    *out = error ? (uv_stat_t){0} : request.statbuf;
    uv_fs_req_cleanup(&request);
    return error;
}

static cli_stream open_stream(const char *path, int flags) {
    const int file = open_file(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | flags);
    return (cli_stream){.has_file = true, .file = file, .error = file < 0 ? file : 0};
}

static int close_stream(cli_stream *stream) {
    cli_stream_flush(stream);
    cli_stream_free(stream);
    const int error = stream->file < 0 ? 0 : close_file(stream->file);
    return stream->error ? stream->error : error;
}

cli_stream *cli_output_open(cli_output *output, cli_call *call, const char *path,
                            cli_syntax syntax) {
    *output = (cli_output){.stream = &call->out, .path = path};
    if (strcmp(path, "-") != 0) {
        output->file = open_stream(path, UV_FS_O_TRUNC);
        output->stream = &output->file;
    }
    output->stream->syntax = syntax;
    return output->stream;
}

int cli_output_close(cli_output *output, cli_call *call) {
    const int error = output->stream == &output->file ? close_stream(&output->file) : 0;
    if (error) {
        return cli_call_fail(call, "cannot write \"%s\": %s", output->path, uv_strerror(error));
    }
    return CLI_FINE;
}

bool cli_file_exists(const char *path) {
    uv_fs_t request;
    const int error = uv_fs_lstat(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
    return !error;
}

char *cli_real_path(const char *path) {
    uv_fs_t request;
    char *real = uv_fs_realpath(NULL, &request, path, NULL) == 0 ? cli_copy(request.ptr) : NULL;
    uv_fs_req_cleanup(&request);
    return real;
}

int cli_file_read(const char *path, size_t limit, cli_stream *out) {
    uv_stat_t about;
    const int error = stat_file(path, &about);
    if (error) {
        return error;
    }
    if (!S_ISREG(about.st_mode)) {
        return UV_EFTYPE;
    }
    const int file = about.st_size > limit ? UV_EFBIG : open_file(path, UV_FS_O_RDONLY);
    if (file < 0) {
        return file;
    }
    int length = 0;
    do {
        char bytes[1 << 14];
        const uv_buf_t chunk = uv_buf_init(bytes, sizeof bytes);
        uv_fs_t request;
        length = uv_fs_read(NULL, &request, file, &chunk, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        cli_write_bytes(out, bytes, length > 0 ? (size_t)length : 0);
    } while (length > 0 && out->length <= limit);
    close_file(file);
    return length > 0 ? UV_EFBIG : length;
}

/* A folder that cannot be made shows when the file in it cannot. */
static void make_folders_above(const char *path) {
    char *folder = cli_copy(path);
    for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        uv_fs_t request;
        *slash = '\0';
        uv_fs_mkdir(NULL, &request, folder, 0777, NULL);
        uv_fs_req_cleanup(&request);
        *slash = '/';
    }
    free(folder);
}

int cli_file_create(const char *path, const char *bytes, size_t length) {
    make_folders_above(path);
    cli_stream stream = open_stream(path, UV_FS_O_EXCL);
    cli_write_bytes(&stream, bytes, length);
    return close_stream(&stream);
}
