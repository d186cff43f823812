#include "project/assets.h"

#include "base/suggest.h"
#include "check/targets.h"
#include "os/finder.h"
#include "os/path.h"

typedef struct assets {
    dc__finder finder;
    dc__paths paths;
    dc__map found; /* by path: whether it is there */
} assets;

static bool is_there(assets *all, const char *path) {
    dc__arena *arena = &all->finder.scope->arena;
    dc__map_entry *entry = dc__map_find_text(&all->found, path);
    if (!entry) {
        dc__paths_add_copy(arena, &all->paths, path);
        entry = dc__map_put_text(arena, &all->found, all->paths.items[all->paths.count - 1]);
        entry->number = dc__finder_has(&all->finder, path);
    }
    return entry->number != 0;
}

/* A mod's folder stands in for the project's. */
static const char *in_mod(const assets *all, uint32_t index, const char *path) {
    return dc__path_join(&all->finder.scope->temp, all->finder.system->mods.items[index], path);
}

static bool is_in_a_mod(assets *all, const char *path) {
    bool found = false;
    for (uint32_t i = 0; !found && i < all->finder.system->mods.count; i++) {
        found = dc__path_within(".", path) && is_there(all, in_mod(all, i, path));
    }
    return found;
}

static const char *hint_for(assets *all, const char *folder, const char *path) {
    if (strchr(path, '\\')) {
        return "; paths are written with /";
    }
    const dc__paths mods = all->finder.system->mods;
    const char *near = dc__finder_suggest(&all->finder, path);
    for (uint32_t i = 0; !near && dc__path_within(".", path) && i < mods.count; i++) {
        near = dc__finder_suggest(&all->finder, in_mod(all, i, path));
        near = near ? dc__path_within(mods.items[i], near) : NULL;
    }
    const char *spelt = near ? dc__path_within(folder, near) : NULL;
    return dc__did_you_mean(all->finder.scope, spelt ? spelt : near);
}

static bool check_file(void *user, const char *folder, dc__name file) {
    assets *all = user;
    dc__scope *scope = all->finder.scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    folder = dc__path_normalise(&scope->temp, folder);
    const char *path =
        dc__path_normalise(&scope->temp, dc__path_join(&scope->temp, folder, file.text));
    const bool is_inside = dc__path_within(".", path) || dc__path_within(folder, path);
    /* The game gets the name as it is written, so Windows may not take a "\" for a "/" here. */
    const bool has_backslash = strchr(file.text, '\\') != NULL;
    const bool is_exact = !has_backslash || strchr(path, '\\');
    const bool found = is_inside && is_exact && (is_there(all, path) || is_in_a_mod(all, path));
    if (!found && file.at) {
        dc__error(scope, DC_MISSING_FILE, file.at, "there is no file \"%s\"%s", path,
                  is_inside ? hint_for(all, folder, has_backslash ? file.text : path)
                            : " in the project");
    }
    dc__arena_rewind(&scope->temp, mark);
    return found;
}

void dc__assets_check(dc__scope *scope, dc__files *files, const dc__catalog *catalog) {
    assets all = {{scope, dc__files_system(files)}};
    dc__targets_check_catalog(&(dc__targets){scope, catalog, check_file, &all});
    dc__paths_sort(&all.paths);
    dc__arena *arena = &files->region->arena;
    for (uint32_t i = 0; i < all.paths.count; i++) {
        const char *path = all.paths.items[i];
        const dc__file_record record = {dc__arena_strdup(arena, path), is_there(&all, path)};
        DC__PUSH(arena, &files->inventory.assets, record);
    }
}
