/* The choices of a prefab or of one of its descendants, and what it is in each. */
#ifndef CLI_DIFF_CHOICES_H
#define CLI_DIFF_CHOICES_H

#include "diecast/json.h"
#include "diecast/state.h"

typedef struct cli_choices {
    dc_world *world;
    dc_prefab prefab;
    const char *path; /* borrowed */
    dc_choice *at;
    size_t count;
} cli_choices;

/* Free `at`. */
cli_choices cli_choices_of(dc_world *world, dc_prefab prefab, const char *path);

/* The index of the choice that has these names, or had them; `count` if there is none. */
size_t cli_choices_find(const cli_choices *choices, const dc_choice *like);

/* As dc__prefab_describe_document. Null if it cannot be worked out, as in some abstract prefabs. */
dc_json_document *cli_choices_describe(const cli_choices *choices, size_t index);

#endif
