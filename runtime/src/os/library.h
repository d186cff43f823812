/* Shared libraries that may be rebuilt while they are in use. */
#ifndef DIECAST_OS_LIBRARY_H
#define DIECAST_OS_LIBRARY_H

#include "base/memory.h"

#ifdef __APPLE__
#define DC__LIBRARY_SUFFIX ".dylib"
#else
#define DC__LIBRARY_SUFFIX ".so"
#endif

typedef struct dc__library dc__library;

typedef struct dc__library_problem {
    char text[512];
} dc__library_problem;

/** Loads a private copy of a library's bytes and binds all its symbols. So the build may overwrite
 *  the original, and two versions can be loaded at once. Null, with the reason, on failure. */
dc__library *dc__library_open(const char *bytes, size_t length, dc__library_problem *problem);

/** Null if there is no such symbol. */
void *dc__library_symbol(dc__library *library, const char *name);

void dc__library_close(dc__library *library);

#endif
