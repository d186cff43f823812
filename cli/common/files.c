#include "common/files.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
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

static cli_writer open_writer(const char *path, int flags) {
    const int file = open_file(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | flags);
    return (cli_writer){.has_file = true, .file = file, .error = file < 0 ? file : 0};
}

static int close_writer(cli_writer *writer) {
    cli_writer_flush(writer);
    cli_writer_free(writer);
    const int error = writer->file < 0 ? 0 : close_file(writer->file);
    return writer->error ? writer->error : error;
}

cli_writer *cli_output_open(cli_output *output, cli_call *call, const char *path,
                            cli_syntax syntax) {
    *output = (cli_output){.writer = &call->out, .path = path};
    if (strcmp(path, "-") != 0) {
        output->file = open_writer(path, UV_FS_O_TRUNC);
        output->writer = &output->file;
    }
    output->writer->syntax = syntax;
    return output->writer;
}

int cli_output_close(cli_output *output, cli_call *call) {
    const int error = output->writer == &output->file ? close_writer(&output->file) : 0;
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

int cli_file_read(const char *path, size_t limit, cli_writer *out) {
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
        const uv_buf_t piece = uv_buf_init(bytes, sizeof bytes);
        uv_fs_t request;
        length = uv_fs_read(NULL, &request, file, &piece, 1, -1, NULL);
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
    cli_writer writer = open_writer(path, UV_FS_O_EXCL);
    cli_write_bytes(&writer, bytes, length);
    return close_writer(&writer);
}

typedef struct search {
    const char *root;
    cli_strings visited; /* each folder's device and inode, so that links cannot loop */
    cli_strings *found;
} search;

static bool is_first_visit(search *state, const uv_stat_t *about) {
    char *identity = cli_format("%llu:%llu", (unsigned long long)about->st_dev,
                                (unsigned long long)about->st_ino);
    for (size_t i = 0; i < state->visited.count; i++) {
        if (strcmp(state->visited.items[i], identity) == 0) {
            free(identity);
            return false;
        }
    }
    cli_strings_take(&state->visited, identity);
    return true;
}

static bool is_json(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && (strcasecmp(suffix, ".json") == 0 || strcasecmp(suffix, ".jsonc") == 0);
}

static int visit(search *state, const char *path);

static int visit_entries(search *state, const char *path, const char *whole_path) {
    uv_fs_t request;
    uv_dirent_t entry;
    const int count = uv_fs_scandir(NULL, &request, whole_path, 0, NULL);
    int error = count < 0 ? count : 0;
    while (!error && uv_fs_scandir_next(&request, &entry) == 0) {
        if (entry.name[0] != '.') {
            char *below = cli_format("%s/%s", path, entry.name);
            error = visit(state, below);
            free(below);
        }
    }
    uv_fs_req_cleanup(&request);
    return error;
}

static int visit(search *state, const char *path) {
    char *whole_path = cli_format("%s/%s", state->root, path);
    uv_stat_t about;
    int error = 0;
    if (stat_file(whole_path, &about) == 0 && S_ISDIR(about.st_mode)) {
        error = is_first_visit(state, &about) ? visit_entries(state, path, whole_path) : 0;
    } else if (is_json(path)) {
        cli_strings_take(state->found, cli_copy(path));
    }
    free(whole_path);
    return error;
}

int cli_files_find(const char *root, const char *folder, cli_strings *out) {
    search state = {.root = root, .found = out};
    const int error = visit(&state, folder);
    cli_strings_free(&state.visited);
    cli_strings_sort(out);
    return error;
}
