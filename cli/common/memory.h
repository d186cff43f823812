/* The command's own memory. Running out of it ends the process with a message and status 1. */
#ifndef CLI_MEMORY_H
#define CLI_MEMORY_H

#include <stddef.h>

#include "compiler.h"
#include "diecast/base.h"

#define CLI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A growing list of strings that it owns. Zero is empty. */
typedef struct cli_strings {
    char **items;
    size_t count;
    size_t capacity;
} cli_strings;

/* For calls of the library that can fail only for want of memory. */
void cli_require(dc_status status);

/* Zeroed, and never null. */
void *cli_allocate(size_t count, size_t size);

/* Returns `items`, moved if need be so that it has room for `wanted` items. */
void *cli_reserve(void *items, size_t *capacity, size_t wanted, size_t size);

/* Null gives null. */
char *cli_copy(const char *text);

/* As sprintf, into memory that the caller frees. */
char *cli_format(const char *format, ...) DC__PRINTF(1, 2);

/* As qsort, but `items` may be null when there are none. */
void cli_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* As strcmp, with null as the empty text. */
int cli_compare_text(const char *a, const char *b);

/* Takes over `text`, and returns it. */
const char *cli_strings_take(cli_strings *strings, char *text);
void cli_strings_free(cli_strings *strings);

#endif
