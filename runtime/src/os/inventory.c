#include "os/inventory.h"

#include <stdlib.h>

uint32_t dc__records_position(const dc__file_records *records, const char *path) {
    uint32_t low = 0;
    uint32_t high = records->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(records->items[middle].path, path) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const dc__file_record *dc__records_find(const dc__file_records *records, const char *path) {
    const uint32_t index = dc__records_position(records, path);
    const bool found = index < records->count && strcmp(records->items[index].path, path) == 0;
    return found ? &records->items[index] : NULL;
}

const dc__file_record *dc__inventory_find(const dc__inventory *inventory, const char *path) {
    const dc__file_record *found = dc__records_find(&inventory->found, path);
    return found ? found : dc__records_find(&inventory->sought, path);
}

/* Which of two lists has the next path; 0 if both have it. */
static int next_of(const dc__file_records *a, uint32_t i, const dc__file_records *b, uint32_t j) {
    if (i == a->count || j == b->count) {
        return i == a->count ? 1 : -1;
    }
    return a->items[i].path == b->items[j].path ? 0 : strcmp(a->items[i].path, b->items[j].path);
}

static void diff(dc__arena *arena, const dc__file_records *before, const dc__file_records *after,
                 dc__paths *changed) {
    uint32_t i = 0;
    uint32_t j = 0;
    while (i < before->count || j < after->count) {
        const int order = next_of(before, i, after, j);
        const char *path = order <= 0 ? before->items[i].path : after->items[j].path;
        const uint64_t old_hash = order <= 0 ? before->items[i++].hash : 0;
        const uint64_t new_hash = order >= 0 ? after->items[j++].hash : 0;
        if (old_hash != new_hash) {
            DC__PUSH(arena, changed, path);
        }
    }
}

void dc__inventory_diff(dc__arena *arena, const dc__inventory *before, const dc__inventory *after,
                        dc__paths *changed) {
    diff(arena, &before->found, &after->found, changed);
    diff(arena, &before->sought, &after->sought, changed);
    for (uint32_t i = 0; i < after->assets.count; i++) {
        const dc__file_record *now = &after->assets.items[i];
        const dc__file_record *old = dc__records_find(&before->assets, now->path);
        if (old && old->hash != now->hash) {
            DC__PUSH(arena, changed, now->path);
        }
    }
}

void dc__paths_add_copy(dc__arena *arena, dc__paths *paths, const char *path) {
    const char *copy = dc__arena_strdup(arena, path);
    DC__PUSH(arena, paths, copy);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void dc__paths_sort(dc__paths *paths) {
    if (paths->count < 2) {
        return;
    }
    qsort((void *)paths->items, paths->count, sizeof *paths->items, compare_paths);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < paths->count; i++) {
        if (strcmp(paths->items[i], paths->items[kept - 1]) != 0) {
            paths->items[kept++] = paths->items[i];
        }
    }
    paths->count = kept;
}

bool dc__paths_have(const dc__paths *paths, const char *path) {
    return paths->count > 0 && bsearch((const void *)&path, (const void *)paths->items,
                                       paths->count, sizeof *paths->items, compare_paths) != NULL;
}
