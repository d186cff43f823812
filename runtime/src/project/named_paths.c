#include "project/named_paths.h"

#include "os/path.h"

#include <stdlib.h>

static int by_path(const void *path, const void *entry) {
    return strcmp(path, ((const dc__scan_entry *)entry)->path);
}

static bool is_project_file(dc__path_matcher *matcher, const char *path) {
    if (dc__inventory_find(matcher->committed, path) ||
        (matcher->latest && dc__inventory_find(matcher->latest, path))) {
        return true;
    }
    if (!dc__path_is_json(path) && !dc__path_is_lua(path)) {
        return false;
    }
    if (!matcher->has_scan) {
        matcher->scan =
            dc__file_system_scan(matcher->arena, matcher->system, matcher->committed->roots);
        matcher->has_scan = true;
    }
    const dc__scan *scan = &matcher->scan;
    return scan->files.count > 0 &&
           bsearch(path, scan->files.items, scan->files.count, sizeof *scan->files.items, by_path);
}

/* If it is, `path` becomes the project's own spelling of it. */
static bool is_named(dc__path_matcher *matcher, const char **path) {
    if (is_project_file(matcher, *path)) {
        return true;
    }
    const dc__file_system *system = matcher->system;
    const char *spelt =
        system->host.read ? *path : dc__file_as_spelt(matcher->arena, system->root, *path);
    if (spelt == *path || !is_project_file(matcher, spelt)) {
        return false;
    }
    *path = spelt;
    return true;
}

const char *dc__path_match(dc__path_matcher *matcher, const char *path) {
    path = dc__path_normalise(matcher->arena, path);
    if (is_named(matcher, &path)) {
        return path;
    }
    if (dc__path_is_absolute(path) || !matcher->system->root) {
        return NULL;
    }
    const char *folder = dc__path_normalise(matcher->arena, matcher->system->root);
    const size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0 || path[length] != '/') {
        return NULL;
    }
    path += length + 1;
    return is_named(matcher, &path) ? path : NULL;
}
