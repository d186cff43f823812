/* What both exports need. */
#ifndef CLI_EXPORT_SHARED_H
#define CLI_EXPORT_SHARED_H

#include "common/writer.h"
#include "diecast/schema.h"

typedef struct cli_component {
    const char *name;
    const dc_type *type;
} cli_component;

/* The project's components, sorted by name. The caller frees the array. */
cli_component *cli_components_sorted(const dc_world *world, size_t *count);

/* A set of strings that it borrows. Zero is empty. */
typedef struct cli_name_set {
    const char **slots;
    size_t count;
    size_t capacity; /* a power of two */
} cli_name_set;

bool cli_name_set_has(const cli_name_set *set, const char *name);

/* False if it was already there. */
bool cli_name_set_add(cli_name_set *set, const char *name);

void cli_name_set_free(cli_name_set *set);

#endif
