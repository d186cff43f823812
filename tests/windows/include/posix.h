/* What the suites use of POSIX and Windows lacks. On Windows, every test's source starts with it.
 */
#ifndef DIECAST_TESTS_WINDOWS_POSIX_H
#define DIECAST_TESTS_WINDOWS_POSIX_H

#ifdef _WIN32

#include <direct.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *stpcpy(char *to, const char *from);
char *strndup(const char *text, size_t most);
char *mkdtemp(char *pattern);
int setenv(const char *name, const char *value, int overwrite);
int link(const char *target, const char *path);

/** These fail. A test that needs one is added with add_posix_test. */
int symlink(const char *target, const char *path);
int mkfifo(const char *path, int mode);

/** The text is there once the stream is flushed or closed. */
FILE *open_memstream(char **text, size_t *length);
int posix_fflush(FILE *stream);
int posix_fclose(FILE *stream);

/** Replaces a file that is there, even while it is being read. */
int posix_rename(const char *from, const char *to);

/** Check writes the place of each assertion that holds to a file, which is slow under Wine. */
#define _mark_point posix_mark_point // NOLINT(bugprone-reserved-identifier): Check's own name

#define fflush posix_fflush
#define fclose posix_fclose
#define rename posix_rename
#define mkdir(path, mode) _mkdir(path)

#endif

#endif
