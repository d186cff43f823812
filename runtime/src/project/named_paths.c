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

static const char *match_in_project(dc__path_matcher *matcher, const char *path) {
    if (is_project_file(matcher, path)) {
        return path;
    }
    if (matcher->system->host.read) {
        return NULL;
    }
    const char *spelt = dc__file_as_spelt(matcher->arena, matcher->system->root, path);
    return spelt != path && is_project_file(matcher, spelt) ? spelt : NULL;
}

const char *dc__path_match(dc__path_matcher *matcher, const char *path) {
    path = dc__path_normalise(matcher->arena, path);
    const char *match = match_in_project(matcher, path);
    if (match || dc__path_is_absolute(path) || !matcher->system->root) {
        return match;
    }
    const char *folder = dc__path_normalise(matcher->arena, matcher->system->root);
    const size_t length = strlen(folder);
    const bool is_within = strncmp(path, folder, length) == 0 && path[length] == '/';
    return is_within ? match_in_project(matcher, path + length + 1) : NULL;
}
