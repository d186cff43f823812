#include "diff/choices.h"

#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "diecast/prefab.h"
#include "tools/describe.h"

cli_choices cli_choices_of(dc_world *world, dc_prefab prefab, const char *path) {
    cli_choices choices = {world, prefab, path};
    if (*path && dc__prefab_preview(world, prefab, path, NULL, 0, &prefab) != DC_OK) {
        return choices;
    }
    size_t capacity = 0;
    for (dc_choice choice; dc_prefab_choice(world, prefab, choices.count, &choice);) {
        choices.at = cli_reserve(choices.at, &capacity, choices.count + 1, sizeof choice);
        choices.at[choices.count++] = choice;
    }
    return choices;
}

/* Null if it fails. */
static dc_prefab preview(const cli_choices *choices, const dc_choice *choice) {
    dc_state state = {0};
    dc_prefab shown = {0};
    if (dc_state_find(choices->world, choice->set, choice->name, &state) == DC_OK) {
        (void)dc__prefab_preview(choices->world, choices->prefab, choices->path, &state, 1, &shown);
    }
    return shown;
}

size_t cli_choices_find(const cli_choices *choices, const dc_choice *like) {
    for (size_t i = 0; i < choices->count; i++) {
        if (strcmp(choices->at[i].set, like->set) == 0 &&
            strcmp(choices->at[i].name, like->name) == 0) {
            return i;
        }
    }
    const dc_prefab shown = preview(choices, like);
    dc_choice choice;
    for (size_t i = 0; dc_prefab_choice(choices->world, shown, i, &choice); i++) {
        if (choice.is_chosen && strcmp(choice.set, like->set) == 0) {
            return i;
        }
    }
    return choices->count;
}

dc_json_document *cli_choices_describe(const cli_choices *choices, size_t index) {
    const dc_prefab shown = preview(choices, &choices->at[index]);
    dc_json_document *document = NULL;
    if (shown.id) {
        cli_require(dc__prefab_describe_document(choices->world, shown, &document));
    }
    return document;
}
