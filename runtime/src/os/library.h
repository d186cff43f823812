/* Shared libraries that may be rebuilt while they are in use. */
#ifndef DIECAST_OS_LIBRARY_H
#define DIECAST_OS_LIBRARY_H

#include "base/memory.h"

#if defined(_WIN32)
#define DC__LIBRARY_SUFFIX ".dll"
#elif defined(__APPLE__)
#define DC__LIBRARY_SUFFIX ".dylib"
#else
#define DC__LIBRARY_SUFFIX ".so"
#endif

enum {
    DC__LIBRARY_PATH_SIZE = 4096
};

typedef struct dc__library {
    void *handle;
    char path[DC__LIBRARY_PATH_SIZE]; /**< of the copy, which debuggers read while it is loaded */
} dc__library;

typedef struct dc__library_problem {
    char text[512];
} dc__library_problem;

/** Loads a private copy of a library's bytes and binds all its symbols. So the build may overwrite
 *  the original, and two versions can be loaded at once. It may change `bytes`. False, with the
 *  reason, on failure. */
bool dc__library_open(dc__library *library, char *bytes, size_t length,
                      dc__library_problem *problem);

/** Null if there is no such symbol. */
void *dc__library_symbol(const dc__library *library, const char *name);

void dc__library_close(dc__library *library);

#endif
