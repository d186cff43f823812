/* Files that are compiled into the command by cmake/Embed.cmake. */
#ifndef CLI_EMBEDDED_H
#define CLI_EMBEDDED_H

#include <stddef.h>

typedef struct cli_embedded {
    const char *path;  /* null ends a table */
    const char *bytes; /* followed by a zero byte */
    size_t length;
} cli_embedded;

#endif
