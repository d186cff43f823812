#include "support/disk.h"

#include <check.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

static char root[4096];

void disk_enter(void) {
    char temporary[2048];
    size_t length = sizeof temporary;
    ck_assert_int_eq(uv_os_tmpdir(temporary, &length), 0);
    (void)snprintf(root, sizeof root, "%s/diecast-test-XXXXXX", temporary);
    ck_assert_ptr_nonnull(mkdtemp(root));
    ck_assert_int_eq(chdir(root), 0);
}

void disk_leave(void) {
    ck_assert_int_eq(chdir("/"), 0);
    disk_remove(root);
}

static void make_folders_above(const char *path) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[4096];
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        ck_assert(mkdir(folder, 0777) == 0 || errno == EEXIST);
    }
}

void disk_make_folder(const char *path) {
    make_folders_above(path);
    ck_assert_int_eq(mkdir(path, 0777), 0);
}

void disk_write_bytes(const char *path, const char *bytes, size_t length) {
    make_folders_above(path);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, length, file), length);
    ck_assert_int_eq(fclose(file), 0);
}

void disk_write(const char *path, const char *text) {
    disk_write_bytes(path, text, strlen(text));
}

void disk_link(const char *path, const char *target) {
    make_folders_above(path);
    ck_assert_int_eq(symlink(target, path), 0);
}

void disk_remove(const char *path) {
    uv_fs_t request;
    const bool was_file = uv_fs_unlink(NULL, &request, path, NULL) == 0;
    uv_fs_req_cleanup(&request);
    if (was_file) {
        return;
    }
    uv_dirent_t entry;
    ck_assert_int_ge(uv_fs_scandir(NULL, &request, path, 0, NULL), 0);
    while (uv_fs_scandir_next(&request, &entry) == 0) {
        char below[4096];
        (void)snprintf(below, sizeof below, "%s/%s", path, entry.name);
        disk_remove(below);
    }
    uv_fs_req_cleanup(&request);
    ck_assert_int_eq(rmdir(path), 0);
}
