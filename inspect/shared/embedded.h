/* Files that cmake/Embed.cmake compiles in. */
#ifndef DIECAST_SHARED_EMBEDDED_H
#define DIECAST_SHARED_EMBEDDED_H

#include <stddef.h>

typedef struct dc__embedded {
    const char *path;  /* null ends a table */
    const char *bytes; /* followed by a zero byte */
    size_t length;
} dc__embedded;

#endif
