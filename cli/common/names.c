#include "common/names.h"

#include <search.h>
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

static int by_text(const void *a, const void *b) {
    return strcmp(a, b);
}

bool cli_name_set_has(const cli_name_set *set, const char *name) {
    return tfind(name, &set->root, by_text) != NULL;
}

bool cli_name_set_add(cli_name_set *set, const char *name) {
    const bool is_new = !cli_name_set_has(set, name);
    cli_require(tsearch(name, &set->root, by_text) ? DC_OK : DC_OUT_OF_MEMORY);
    return is_new;
}

void cli_name_set_free(cli_name_set *set) {
    while (set->root) {
        tdelete(*(const char **)set->root, &set->root, by_text);
    }
}
