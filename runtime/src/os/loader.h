/* The system's loader of shared libraries, for library.c. */
#ifndef DIECAST_OS_LOADER_H
#define DIECAST_OS_LOADER_H

#include <stdbool.h>
#include <stddef.h>

/** Makes a library's bytes fit to load. False if they are only part of one, or something else. */
bool dc__loader_prepare(char *bytes, size_t length);

/** Binds every symbol at once. Null, with the reason, on failure. */
void *dc__loader_open(const char *path, char *reason, size_t reason_size);

void *dc__loader_symbol(void *handle, const char *name);
void dc__loader_close(void *handle);

#endif
