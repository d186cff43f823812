#include "common/names.h"

#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "diecast/prefab.h"

static int by_name(const void *a, const void *b) {
    return strcmp(((const cli_named *)a)->name, ((const cli_named *)b)->name);
}

static void append(cli_named_list *list, cli_named item) {
    list->at = cli_reserve(list->at, &list->capacity, list->count + 1, sizeof item);
    list->at[list->count++] = item;
}

cli_named_list cli_components_sorted(const dc_world *world) {
    cli_named_list list = {0};
    for (dc_component each = {0}; (each = dc_component_next(world, each)).id;) {
        append(&list, (cli_named){dc_component_name(world, each), dc_component_type(world, each)});
    }
    cli_sort(list.at, list.count, sizeof *list.at, by_name);
    return list;
}

cli_named_list cli_prefabs_sorted(const dc_world *world) {
    cli_named_list list = {0};
    for (dc_prefab each = {0}; (each = dc_prefab_next(world, each)).id;) {
        append(&list, (cli_named){dc_prefab_name(world, each), .prefab = each});
    }
    cli_sort(list.at, list.count, sizeof *list.at, by_name);
    return list;
}

const cli_named *cli_named_find(const cli_named_list *list, const char *name) {
    return bsearch(&(cli_named){name}, list->at, list->count, sizeof *list->at, by_name);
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
