/* Whether an old value means what a new one does, once renames are followed. */
#ifndef CLI_REFERENCES_H
#define CLI_REFERENCES_H

#include "diecast/schema.h"

/* Where a value is, in the new project. */
typedef struct cli_holder {
    dc_world *old_world;
    dc_world *world;
    dc_prefab prefab;
    const char *child; /* the path of keys; "" for the prefab itself */
} cli_holder;

/* The new project's prefab for a name of the old one, by that name or its `was`; null if none. */
dc_prefab cli_prefab_successor(dc_world *old_world, const char *name, dc_world *new_world);

/* True if `after` is the present name of the prefab that `before` named. */
bool cli_same_prefab(const cli_holder *holder, const char *before, const char *after);

/* As dc_json_equal, but for the names of prefabs, and of children in paths. `type` may be null. */
bool cli_same_value(const cli_holder *holder, const dc_type *type, const dc_json *before,
                    const dc_json *after);

#endif
