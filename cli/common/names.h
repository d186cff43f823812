/* A project's components and prefabs in order of name, and sets of names. */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include "diecast/schema.h"

/* A component or a prefab. */
typedef struct cli_named {
    const char *name;
    const dc_type *type; /* of a component */
    dc_prefab prefab;
} cli_named;

/* The caller frees `at`. */
typedef struct cli_named_list {
    cli_named *at;
    size_t count;
    size_t capacity;
} cli_named_list;

cli_named_list cli_components_sorted(const dc_world *world);
cli_named_list cli_prefabs_sorted(const dc_world *world);

/* Null if it is not in the list. */
const cli_named *cli_named_find(const cli_named_list *list, const char *name);

/* A set of strings that it borrows. Zero is empty. */
typedef struct cli_name_set {
    void *root; /* of a tsearch tree */
} cli_name_set;

bool cli_name_set_has(const cli_name_set *set, const char *name);

/* False if it was already there. */
bool cli_name_set_add(cli_name_set *set, const char *name);

void cli_name_set_free(cli_name_set *set);

#endif
