#include "export/shared.h"

#include <stdlib.h>
#include <string.h>

#include "common/memory.h"

static int compare_components(const void *a, const void *b) {
    return strcmp(((const cli_component *)a)->name, ((const cli_component *)b)->name);
}

cli_component *cli_components_sorted(const dc_world *world, size_t *count) {
    cli_component *components = NULL;
    size_t capacity = 0;
    *count = 0;
    for (dc_component each = dc_component_next(world, (dc_component){0}); each.id;
         each = dc_component_next(world, each)) {
        components = cli_reserve(components, &capacity, *count + 1, sizeof *components);
        components[(*count)++] =
            (cli_component){dc_component_name(world, each), dc_component_type(world, each)};
    }
    cli_sort(components, *count, sizeof *components, compare_components);
    return components;
}

/* The slot that holds the name, or the empty one where it belongs. */
static const char **slot_of(const cli_name_set *set, const char *name) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (const char *at = name; *at; at++) {
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3U;
    }
    size_t index = (size_t)hash & (set->capacity - 1);
    while (set->slots[index] && strcmp(set->slots[index], name) != 0) {
        index = (index + 1) & (set->capacity - 1);
    }
    return &set->slots[index];
}

bool cli_name_set_has(const cli_name_set *set, const char *name) {
    return set->count > 0 && *slot_of(set, name);
}

bool cli_name_set_add(cli_name_set *set, const char *name) {
    if (cli_name_set_has(set, name)) {
        return false;
    }
    if (set->count * 2 >= set->capacity) {
        cli_name_set grown = {NULL, set->count, set->capacity ? set->capacity * 2 : 32};
        grown.slots = (const char **)cli_allocate(grown.capacity, sizeof *grown.slots);
        for (size_t i = 0; i < set->capacity; i++) {
            if (set->slots[i]) {
                *slot_of(&grown, set->slots[i]) = set->slots[i];
            }
        }
        cli_name_set_free(set);
        *set = grown;
    }
    *slot_of(set, name) = name;
    set->count++;
    return true;
}

void cli_name_set_free(cli_name_set *set) {
    free((void *)set->slots);
    *set = (cli_name_set){0};
}
