#include "support/disk.h"

#include <check.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[4096];

void disk_enter(void) {
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(root, sizeof root, "%s/diecast-test-XXXXXX", temporary ? temporary : "/tmp");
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

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void disk_remove(const char *path) {
    ck_assert_int_eq(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}
