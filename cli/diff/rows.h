/* Lines up the rows of two lists that have an x-key. */
#ifndef CLI_DIFF_ROWS_H
#define CLI_DIFF_ROWS_H

#include "common/memory.h"
#include "diecast/schema.h"

/* A member or a row, under the key that it is compared by. */
typedef struct cli_member {
    const char *key;
    const dc_json *value;
} cli_member;

/* Compares two by key, for qsort. */
int cli_member_order(const void *a, const void *b);

/* Gives the rows of each list sorted, up to a null key, for the caller to free. False if the lists
 * are to be compared whole: a row has no key of its own, or those that stay have another order. */
bool cli_rows_pair(cli_strings *keys, const dc_type *type, const dc_json *before,
                   const dc_json *after, cli_member *rows[2]);

#endif
