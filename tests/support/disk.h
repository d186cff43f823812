/* A temporary folder on disk. Paths are relative to it, and a call that fails fails the test. */
#ifndef DIECAST_SUPPORT_DISK_H
#define DIECAST_SUPPORT_DISK_H

#include <stddef.h>

/** A checked fixture: makes an empty folder the current one, and removes it again. */
void disk_enter(void);
void disk_leave(void);

/** These make the folders above the path too. */
void disk_make_folder(const char *path);
void disk_write(const char *path, const char *text);
void disk_write_bytes(const char *path, const char *bytes, size_t length);
void disk_link(const char *path, const char *target);

/** Removes a file, or a folder with all that it holds. */
void disk_remove(const char *path);

#endif
