#include "common/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int cli_file_open(const char *path, int flags) {
    uv_fs_t request;
    const int file = uv_fs_open(NULL, &request, path, flags, 0666, NULL);
    uv_fs_req_cleanup(&request);
    return file;
}

int cli_file_close(int file) {
    uv_fs_t request;
    const int error = uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    return error;
}

int cli_file_stat(const char *path, uv_stat_t *out) {
    uv_fs_t request;
    const int error = uv_fs_stat(NULL, &request, path, NULL);
    *out = error ? (uv_stat_t){0} : request.statbuf;
    uv_fs_req_cleanup(&request);
    return error;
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
    return cli_path_with_slashes(real);
}

char *cli_path_with_slashes(char *path) {
#ifdef _WIN32
    for (char *at = path; at && (at = strchr(at, '\\'));) {
        *at = '/';
    }
#endif
    return path;
}

size_t cli_path_drive_length(const char *path) {
#ifdef _WIN32
    if (path[0] && path[1] == ':') {
        return 2;
    }
    if (strspn(path, "/\\") == 2) {
        size_t length = 2 + strcspn(path + 2, "/\\"); /* the server, and then its share */
        length += path[length] != '\0';
        return length + strcspn(path + length, "/\\");
    }
#endif
    (void)path;
    return 0;
}

bool cli_path_is_absolute(const char *path) {
    return path[0] == '/' || cli_path_drive_length(path) > 0;
}

int cli_file_read(const char *path, size_t limit, cli_stream *out) {
    uv_stat_t about;
    const int error = cli_file_stat(path, &about);
    if (error) {
        return error;
    }
    if (!S_ISREG(about.st_mode)) {
        return UV_EFTYPE;
    }
    const int file = about.st_size > limit ? UV_EFBIG : cli_file_open(path, UV_FS_O_RDONLY);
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
    cli_file_close(file);
    return length > 0 ? UV_EFBIG : length;
}

const char *cli_path_below(const char *folder, const char *path) {
    const size_t drive = cli_path_drive_length(folder);
    const size_t length = strcmp(folder + drive, "/") == 0 ? drive : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/')) {
        return NULL;
    }
    return path + length + (path[length] == '/');
}

void cli_folders_make(const char *path) {
    char *folder = cli_path_with_slashes(cli_copy(path));
    for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        uv_fs_t request;
        *slash = '\0';
        uv_fs_mkdir(NULL, &request, folder, 0777, NULL);
        uv_fs_req_cleanup(&request);
        *slash = '/';
    }
    free(folder);
}
