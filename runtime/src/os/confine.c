#include "os/confine.h"

#include "os/file.h"

#include <stdlib.h>

typedef struct prefix {
    const char *path;
    size_t length;
} prefix;

static int compare_prefix(const void *key, const void *item) {
    const prefix *start = key;
    const char *folder = *(const char *const *)item;
    const int order = strncmp(start->path, folder, start->length);
    return order ? order : -(folder[start->length] != '\0');
}

const char *dc__mod_around(dc__bounds bounds, const char *path) {
    const char *const *found = NULL;
    for (size_t length = strlen(path); !found && bounds.mods.count > 0 && length > 0; length--) {
        if (path[length] == '/' || path[length] == '\0') {
            found = (const char *const *)bsearch(&(prefix){path, length},
                                                 (const void *)bounds.mods.items, bounds.mods.count,
                                                 sizeof *found, compare_prefix);
        }
    }
    return found ? *found : NULL;
}

static const char *real_path(dc__arena *arena, dc__bounds bounds, const char *path) {
    return dc__file_real_path(arena, dc__path_join(arena, bounds.root, path));
}

static bool really_holds(dc__arena *arena, dc__bounds bounds, const char *folder,
                         const char *real) {
    const char *real_folder = real_path(arena, bounds, folder);
    return real_folder && dc__path_within(real_folder, real);
}

/* Where a host's own files lead is up to the host. */
bool dc__path_escapes(dc__arena *arena, dc__bounds bounds, const char *path) {
    const char *mod = bounds.root ? dc__mod_around(bounds, path) : NULL;
    const char *real = mod ? real_path(arena, bounds, path) : NULL;
    return real && !really_holds(arena, bounds, mod, real) &&
           !really_holds(arena, bounds, ".", real);
}

const char *dc__path_confine(dc__arena *arena, dc__bounds bounds, const char *mod,
                             const char *path) {
    if (!dc__path_within(mod, path) && !dc__path_within(".", path)) {
        /* A mod beside the project comes back in by the project folder's name. */
        const char *root = bounds.root ? real_path(arena, bounds, ".") : NULL;
        path = root ? dc__path_within(root,
                                      dc__path_normalise(arena, dc__path_join(arena, root, path)))
                    : NULL;
        path = path && !*path ? "." : path;
    }
    return path && !dc__path_escapes(arena, bounds, path) ? path : NULL;
}

/* The way from one real folder to a path. Between two drives there is none. */
static const char *way_between(dc__arena *arena, const char *from, const char *to) {
    const char *up = ".";
    for (; !dc__path_within(from, to); from = dc__path_parent(arena, from)) {
        if (dc__path_is_root(from)) {
            return to;
        }
        up = dc__path_join(arena, up, "..");
    }
    return dc__path_normalise(arena, dc__path_join(arena, up, dc__path_within(from, to)));
}

const char *dc__path_from_project(dc__arena *arena, dc__bounds bounds, const char *path) {
    const bool is_on_disk = bounds.root && dc__path_is_absolute(path);
    const char *root = is_on_disk ? real_path(arena, bounds, ".") : NULL;
    if (!root) {
        return path;
    }
    /* Below the project's folder, links keep their names. */
    for (const char *above = path; !dc__path_is_root(above);) {
        above = dc__path_parent(arena, above);
        const char *real = dc__file_real_path(arena, above);
        if (real && strcmp(real, root) == 0) {
            return dc__path_within(above, path);
        }
    }
    const char *parent = dc__file_real_path(arena, dc__path_parent(arena, path));
    return parent ? way_between(arena, root, dc__path_join(arena, parent, dc__path_name(path)))
                  : path;
}
