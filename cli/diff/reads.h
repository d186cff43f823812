/* Finds the formulas that are written as before, but read something that has changed. */
#ifndef CLI_DIFF_READS_H
#define CLI_DIFF_READS_H

#include "common/memory.h"
#include "diecast/prefab.h"

/* One thing that a formula reads. */
typedef struct cli_read {
    const char *child; /* "" for the prefab itself */
    const char *name;  /* "Position.x reads Spacing" */
    const char *formula;
    const char *value;
} cli_read;

/* Sorted. Zero is empty. */
typedef struct cli_reads {
    cli_read *at;
    size_t count;
    size_t capacity;
    cli_strings strings;
} cli_reads;

/* Whether a described value has an $expr in it, which is one that each instance works out. */
bool cli_has_formula(const dc_json *value);

/* What the formulas of a prefab and its descendants read. */
cli_reads cli_reads_of(dc_world *world, dc_prefab prefab);

/* The same read by the same formula, or null. */
const cli_read *cli_reads_find(const cli_reads *reads, const cli_read *read);

void cli_reads_free(cli_reads *reads);

#endif
