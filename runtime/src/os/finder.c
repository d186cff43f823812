#include "os/finder.h"

#include "base/dictionary.h"
#include "os/path.h"

typedef struct listing {
    dc__folder_entries entries;
    dc__map kinds; /* by name */
} listing;

static const listing *list_folder(dc__finder *finder, const char *folder) {
    dc__arena *arena = &finder->scope->arena;
    dc__map_entry *known = dc__map_put_copy(arena, &finder->listings, folder, strlen(folder));
    if (!known->pointer) {
        listing *found = DC__NEW(arena, listing);
        (void)dc__file_system_list(arena, finder->system, folder, &found->entries);
        for (uint32_t i = 0; i < found->entries.count; i++) {
            const dc__folder_entry *entry = &found->entries.items[i];
            dc__map_put_text(arena, &found->kinds, entry->name)->number = entry->kind;
        }
        known->pointer = found;
    }
    return known->pointer;
}

static const char *name_at(const void *set, uint32_t index) {
    return ((const listing *)set)->entries.items[index].name;
}

/* The entry of that name, or with `mends` the nearest; or null. */
static const char *find_entry(dc__finder *finder, const listing *folder, const char *name,
                              bool is_file, bool mends) {
    if (strcmp(name, "..") == 0) {
        return is_file ? NULL : name;
    }
    if (mends && !dc__map_find_text(&folder->kinds, name)) {
        name = dc__suggest(finder->scope, (dc__candidates){folder, folder->entries.count, name_at},
                           name);
    }
    const dc__map_entry *entry = name ? dc__map_find_text(&folder->kinds, name) : NULL;
    return entry && (entry->number == DC__ENTRY_FILE) == is_file ? name : NULL;
}

/* The file that a path leads to, in the scope's temporary arena; or null. */
static const char *follow(dc__finder *finder, const char *path, bool mends) {
    dc__arena *temp = &finder->scope->temp;
    const char *reached = NULL;
    for (;;) {
        const size_t length = strcspn(path, "/");
        const bool is_last = path[length] == '\0';
        const char *name = find_entry(finder, list_folder(finder, reached ? reached : "."),
                                      dc__arena_strndup(temp, path, length), is_last, mends);
        if (!name) {
            return NULL;
        }
        reached = reached ? dc__path_join(temp, reached, name) : name;
        if (is_last) {
            return reached;
        }
        path += length + 1;
    }
}

bool dc__finder_has(dc__finder *finder, const char *path) {
    const dc__arena_mark mark = dc__arena_save(&finder->scope->temp);
    const bool found = follow(finder, path, false) != NULL &&
                       !dc__path_escapes(&finder->scope->temp, dc__bounds_of(finder->system), path);
    dc__arena_rewind(&finder->scope->temp, mark);
    return found;
}

const char *dc__finder_suggest(dc__finder *finder, const char *path) {
    const char *found = follow(finder, path, true);
    return found ? dc__arena_strdup(&finder->scope->arena, found) : NULL;
}
