/* How the resolved prefabs of two projects differ: compare.c finds the differences, group.c gathers
 * those that one edit caused, and print.c writes them. */
#ifndef CLI_DIFF_H
#define CLI_DIFF_H

#include "common/memory.h"
#include "common/stream.h"

/* What differs, in the order of printing. */
typedef enum cli_change_kind {
    CLI_CHANGE_SETTING,
    CLI_CHANGE_PREFAB,
    CLI_CHANGE_NAME,
    CLI_CHANGE_ABSTRACT,
    CLI_CHANGE_CHOICE,
    CLI_CHANGE_START, /* of a set */
    CLI_CHANGE_CHILD,
    CLI_CHANGE_COUNT,
    CLI_CHANGE_ORDER,
    CLI_CHANGE_COMPONENT,
    CLI_CHANGE_VALUE,
    CLI_CHANGE_READ /* of what a formula reads, which each instance works out */
} cli_change_kind;

/* One difference in one prefab. */
typedef struct cli_difference {
    cli_change_kind kind;
    const char *prefab; /* "manifest.json" for a setting */
    const char *child;  /* the path to the descendant that differs; "" for the prefab itself */
    const char *state;  /* "mood=angry" if it differs in that choice; otherwise "" */
    const char *name; /* "Health.max", a component, a child's key or a setting; "" for the others */
    const char *before; /* JSON; null if it was absent */
    const char *after;  /* JSON; null if it is absent now */
    dc_prefab handle;   /* in the new project; null if it is gone */
    /* Set by grouping. */
    size_t depth;   /* the longest chain of ancestors that differ in the same place */
    size_t group;   /* equal for the differences of one change */
    size_t variant; /* equal for those of a group with the same values */
} cli_difference;

typedef struct cli_diff {
    cli_difference *at;
    size_t count;
    size_t capacity;
    size_t prefabs;      /* that differ */
    uint64_t unlisted;   /* further differences, in descendants that repeat listed ones */
    size_t groups;       /* set by grouping */
    cli_strings strings; /* what the differences point to */
} cli_diff;

/* `old_world` may be null, for a project that did not exist. */
void cli_diff_compare(cli_diff *diff, dc_world *old_world, dc_world *new_world);

/* Sorts by group and variant. Each group starts with the difference nearest to its cause. */
void cli_diff_group(cli_diff *diff, const dc_world *new_world);

void cli_diff_free(cli_diff *diff);

/* Without `all`, these two cut long lists and values short. */
void cli_diff_write_text(cli_stream *out, const cli_diff *diff, bool all);
void cli_diff_write_markdown(cli_stream *out, const cli_diff *diff, bool all);

void cli_diff_write_json(cli_stream *out, const cli_diff *diff);

#endif
