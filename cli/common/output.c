#include "common/output.h"

#include <string.h>
#include <sys/stat.h>
#include <uv.h>

#ifndef _WIN32
#include <unistd.h>
#endif

#include "common/files.h"
#include "tools/output.h"

static bool is_file_of(const cli_stream *stream, const uv_stat_t *file) {
    uv_fs_t request;
    const bool is_same = uv_fs_fstat(NULL, &request, stream->file, NULL) == 0 &&
                         request.statbuf.st_dev == file->st_dev &&
                         request.statbuf.st_ino == file->st_ino;
    uv_fs_req_cleanup(&request);
    return is_same;
}

/* The call's own stream if that is where the path leads, as /dev/stdout does under a redirection;
 * or null. */
static cli_stream *standard_stream(cli_call *call, const char *path) {
    uv_stat_t file;
    if (strcmp(path, "-") == 0) {
        return &call->out;
    }
    if (cli_file_stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return NULL;
    }
    if (is_file_of(&call->out, &file)) {
        return &call->out;
    }
    return is_file_of(&call->err, &file) ? &call->err : NULL;
}

/* True for a device, a pipe, or a file that another process holds open for us. */
static bool is_written_in_place(const char *path) {
    uv_stat_t file;
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           strncmp(path, "/proc/", strlen("/proc/")) == 0 ||
           (cli_file_stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode));
}

/* A rename would replace a read-only file without a word. */
static int check_permission(const char *path) {
    uv_fs_t request;
    const int error = uv_fs_access(NULL, &request, path, W_OK, NULL);
    uv_fs_req_cleanup(&request);
    return error == UV_ENOENT ? 0 : error;
}

static int fail(cli_call *call, const char *path, const char *reason) {
    return cli_call_fail(call, "cannot write \"%s\": %s [%s]", path, reason,
                         dc_status_name(DC_UNWRITABLE_FILE));
}

cli_stream *cli_output_open(cli_output *output, cli_call *call, const char *path,
                            cli_syntax syntax) {
    cli_stream *standard = standard_stream(call, path);
    cli_stream *file = &output->file;
    *output = (cli_output){standard ? standard : file, {.has_file = true, .file = -1}, path};
    if (!standard && is_written_in_place(path)) {
        file->file = cli_file_open(path, UV_FS_O_WRONLY | UV_FS_O_TRUNC);
        file->error = file->file < 0 ? file->file : 0;
    } else if (!standard && (file->error = check_permission(path)) == 0) {
        cli_require(dc__output_open(path, &file->replacement));
    }
    output->stream->syntax = syntax;
    return output->stream;
}

int cli_output_close(cli_output *output, cli_call *call) {
    cli_stream *stream = output->stream;
    stream->syntax = CLI_SYNTAX_TERMINAL;
    if (stream != &output->file) {
        return CLI_FINE;
    }
    cli_stream_flush(stream);
    cli_stream_free(stream);
    const int closed = stream->file < 0 ? 0 : cli_file_close(stream->file);
    const int error = stream->error ? stream->error : closed;
    const char *reason = error ? uv_strerror(error) : NULL;
    if (stream->replacement) {
        (void)dc__output_close(stream->replacement, true, &reason);
    }
    return reason ? fail(call, output->path, reason) : CLI_FINE;
}

const char *cli_output_obstacle(const char *path) {
    dc__output *trial = NULL;
    const char *reason = NULL;
    cli_require(dc__output_open(path, &trial));
    (void)dc__output_write(trial, "\n", 1); /* which a full disk refuses */
    (void)dc__output_close(trial, false, &reason);
    return reason;
}

int cli_output_check(cli_call *call, const char *path) {
    if (!path || standard_stream(call, path)) {
        return CLI_FINE;
    }
    const int error = check_permission(path);
    if (error) {
        return fail(call, path, uv_strerror(error));
    }
    const char *reason = is_written_in_place(path) ? NULL : cli_output_obstacle(path);
    return reason ? fail(call, path, reason) : CLI_FINE;
}
