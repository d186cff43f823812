/* Two differences belong to one change if a prefab and its parent differ in the same place, or if
 * the same field goes from the same value to the same value, as it does in a nested instance or
 * after an edit of a schema's default. The groups are the sets of a union-find. */
#include <stdlib.h>
#include <string.h>

#include "diecast/prefab.h"
#include "diff/diff.h"

static int compare_sizes(size_t a, size_t b) {
    return (a > b) - (a < b);
}

static int compare_kinds(const cli_difference *a, const cli_difference *b) {
    const int order = compare_sizes(a->kind, b->kind);
    return order ? order : strcmp(a->name, b->name);
}

static int by_place(const void *first, const void *second) {
    const cli_difference *a = first;
    const cli_difference *b = second;
    int order = compare_kinds(a, b);
    order = order ? order : strcmp(a->prefab, b->prefab);
    order = order ? order : strcmp(a->child, b->child);
    return order ? order : strcmp(a->state, b->state);
}

static int compare_values(const cli_difference *a, const cli_difference *b) {
    int order = compare_kinds(a, b);
    order = order ? order : cli_compare_text(a->before, b->before);
    return order ? order : cli_compare_text(a->after, b->after);
}

static int by_values(const void *a, const void *b) {
    return compare_values(*(cli_difference *const *)a, *(cli_difference *const *)b);
}

/* A prefab's own differences before those of its children, and ancestors before heirs. */
static int by_nearness(const void *first, const void *second) {
    const cli_difference *a = first;
    const cli_difference *b = second;
    int order = compare_kinds(a, b);
    order = order ? order : compare_sizes(strlen(a->child), strlen(b->child));
    order = order ? order : compare_sizes(*a->state != 0, *b->state != 0);
    order = order ? order : compare_sizes(a->depth, b->depth);
    return order ? order : by_place(a, b);
}

static int by_group(const void *first, const void *second) {
    const cli_difference *a = first;
    const cli_difference *b = second;
    int order = compare_sizes(a->group, b->group);
    order = order ? order : compare_sizes(a->variant, b->variant);
    return order ? order : by_nearness(a, b);
}

static size_t find_root(cli_diff *diff, size_t index) {
    while (diff->at[index].group != index) {
        diff->at[index].group = diff->at[diff->at[index].group].group;
        index = diff->at[index].group;
    }
    return index;
}

static void join(cli_diff *diff, const cli_difference *a, const cli_difference *b) {
    const size_t root = find_root(diff, (size_t)(a - diff->at));
    diff->at[find_root(diff, (size_t)(b - diff->at))].group = root;
}

/* Sets `depth`, which is 0 until then. The differences are in order of place. */
static void join_ancestors(cli_diff *diff, const dc_world *world, cli_difference *heir) {
    if (heir->depth > 0) {
        return;
    }
    heir->depth = 1;
    cli_difference key = *heir;
    dc_prefab parent = {0};
    for (size_t i = 0; key.handle.id && (parent = dc_prefab_parent(world, key.handle, i)).id; i++) {
        key.prefab = dc_prefab_name(world, parent);
        cli_difference *same = bsearch(&key, diff->at, diff->count, sizeof key, by_place);
        if (same && same->kind != CLI_CHANGE_NAME) {
            join_ancestors(diff, world, same);
            join(diff, same, heir);
            heir->depth = same->depth >= heir->depth ? same->depth + 1 : heir->depth;
        }
    }
}

static void join_equal_values(cli_diff *diff) {
    cli_difference **sorted = cli_allocate(diff->count, sizeof(cli_difference *));
    for (size_t i = 0; i < diff->count; i++) {
        sorted[i] = &diff->at[i];
    }
    cli_sort(sorted, diff->count, sizeof(cli_difference *), by_values);
    for (size_t i = 0; i < diff->count; i++) {
        sorted[i]->variant = i;
        if (i > 0 && compare_values(sorted[i - 1], sorted[i]) == 0) {
            sorted[i]->variant = sorted[i - 1]->variant;
            join(diff, sorted[i - 1], sorted[i]);
        }
    }
    free(sorted);
}

/* Numbers the groups by the nearest of their differences. The variant that holds it leads its
 * group, and the others follow by size, since a long list of them is cut short. */
static void renumber(cli_diff *diff) {
    size_t *groups = cli_allocate(diff->count, sizeof(size_t));
    size_t *variants = cli_allocate(diff->count, sizeof(size_t));
    size_t *sizes = cli_allocate(diff->count, sizeof(size_t));
    for (size_t i = 0; i < diff->count; i++) {
        diff->at[i].group = find_root(diff, i);
        sizes[diff->at[i].variant]++;
    }
    cli_sort(diff->at, diff->count, sizeof(cli_difference), by_nearness);
    for (size_t i = 0; i < diff->count; i++) {
        cli_difference *difference = &diff->at[i];
        const size_t variant = difference->variant;
        if (groups[difference->group] == 0) {
            groups[difference->group] = ++diff->groups;
            variants[variant] = 1;
        } else if (variants[variant] == 0) {
            variants[variant] = (diff->count - sizes[variant]) * diff->count + i;
        }
        difference->group = groups[difference->group];
        difference->variant = variants[variant];
    }
    free(groups);
    free(variants);
    free(sizes);
}

void cli_diff_group(cli_diff *diff, const dc_world *new_world) {
    cli_sort(diff->at, diff->count, sizeof(cli_difference), by_place);
    for (size_t i = 0; i < diff->count; i++) {
        diff->at[i].group = i;
    }
    for (size_t i = 0; i < diff->count; i++) {
        join_ancestors(diff, new_world, &diff->at[i]);
    }
    join_equal_values(diff);
    renumber(diff);
    cli_sort(diff->at, diff->count, sizeof(cli_difference), by_group);
}
