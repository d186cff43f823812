#include "project/mods.h"

#include "base/scope.h"
#include "base/suggest.h"
#include "os/inventory.h"
#include "os/path.h"
#include "project/restated.h"

#include <assert.h>

enum {
    MOST_MODS = 4096
};

/* The list */

/* `ranks` has, by name, each mod's rank plus one. */
static const dc__mod *find_mod(dc__mod_list mods, const dc__map *ranks, const char *name) {
    const dc__map_entry *entry = dc__map_find_text(ranks, name);
    return entry ? &mods.items[entry->number - 1] : NULL;
}

/* The host may name a mod that is there already, so that one command line suits every branch. */
static void add_mod(dc__scope *scope, const dc__file_system *system, dc__mod_list *mods,
                    dc__map *ranks, dc__name path) {
    dc__arena *arena = &scope->arena;
    const char *folder =
        dc__path_from_project(arena, dc__bounds_of(system), dc__path_normalise(arena, path.text));
    const char *name = dc__path_name(folder);
    const dc__mod *other = find_mod(*mods, ranks, name);
    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0) {
        dc__error(scope, DC_INVALID_VALUE, path.at, "\"%s\" holds the project, and so is not a mod",
                  path.text);
    } else if (!other) {
        const dc__mod mod = {name, folder, path.at, mods->count};
        DC__PUSH(arena, mods, mod);
        dc__map_put_text(arena, ranks, name)->number = mods->count;
    } else if (path.at || strcmp(other->folder, folder) != 0) {
        dc__diagnose_as(scope,
                        (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, path.at, other->at},
                        "there is already a mod \"%s\", in \"%s\"", name, other->folder);
    }
}

dc__mod_list dc__mods_list(dc__scope *scope, const dc__file_system *system,
                           const dc__manifest *own) {
    const dc__name_list listed = own->listed_mods;
    dc__mod_list mods = {0};
    dc__map ranks = {0};
    if ((uint64_t)listed.count + system->added_mods.count > MOST_MODS) {
        dc__error(scope, DC_LIMIT_EXCEEDED, listed.count ? listed.items[listed.count - 1].at : NULL,
                  "there are more than %d mods", MOST_MODS);
        return mods;
    }
    for (uint32_t i = 0; i < listed.count; i++) {
        add_mod(scope, system, &mods, &ranks, listed.items[i]);
    }
    for (uint32_t i = 0; i < system->added_mods.count; i++) {
        add_mod(scope, system, &mods, &ranks, (dc__name){system->added_mods.items[i]});
    }
    return mods;
}

dc__paths dc__mods_folders(dc__arena *arena, dc__mod_list mods) {
    dc__paths folders = {0};
    for (uint32_t i = 0; i < mods.count; i++) {
        DC__PUSH(arena, &folders, mods.items[i].folder);
    }
    dc__paths_sort(&folders);
    return folders;
}

bool dc__mods_are_same(dc__mod_list a, dc__mod_list b) {
    bool same = a.count == b.count;
    for (uint32_t i = 0; same && i < a.count; i++) {
        same = a.items[i].manifest == b.items[i].manifest &&
               strcmp(a.items[i].folder, b.items[i].folder) == 0;
    }
    return same;
}

void dc__mod_report_unread(dc__scope *scope, const dc__file_system *system, const dc__mod *mod) {
    const dc__scan scan = dc__file_system_scan(
        &scope->arena, system, (dc__scan_roots){&(dc__scan_root){mod->folder, DC__FIND_JSON}, 1});
    if (scan.files.count > 0) {
        dc__warning(scope, DC_NO_EFFECT, mod->at,
                    "the mod \"%s\" has no manifest.json and nothing in schemas/ or prefabs/, so "
                    "\"%s\" is not read",
                    mod->name, scan.files.items[0].path);
    }
}

/* One manifest of them all */

typedef struct combiner {
    dc__scope *scope;
    dc__arena *arena;
    const dc__file_system *system;
    dc__manifest *all;
    DC__LIST(dc__name) labels;
    dc__map known_labels;
    dc__map ranks;
    DC__LIST(dc_json) systems;
} combiner;

static void refuse_requirement(const combiner *work, const dc__mod *mod, dc__name name) {
    const dc__mod_list mods = work->all->mods;
    assert(mods.items);
    const dc__mod *later = find_mod(mods, &work->ranks, name.text);
    if (later) {
        dc__diagnose_as(
            work->scope, (dc__diagnostic){DC_SEVERITY_ERROR, DC_MISSING_MOD, name.at, later->at},
            "\"%s\" requires the mod \"%s\", which must come before it", mod->name, name.text);
        return;
    }
    dc__suggestion suggestion = {.name = dc__path_name(name.text)};
    for (uint32_t i = 0; i < mod->rank; i++) {
        dc__suggestion_offer(&suggestion, mods.items[i].name);
    }
    dc__error(work->scope, DC_MISSING_MOD, name.at,
              "\"%s\" requires the mod \"%s\", which is not among the mods%s", mod->name, name.text,
              dc__did_you_mean(work->scope, suggestion.best));
    /* What it would have brought is not reported as missing too. */
    work->all->may_lack_components = true;
    work->all->may_lack_prefabs = true;
}

static void find_required(const combiner *work, dc__mod *mod, dc__name_list names) {
    bool *required = DC__NEW_ARRAY(work->arena, bool, mod->rank);
    mod->required = required;
    for (uint32_t i = 0; i < names.count; i++) {
        const dc__mod *other = find_mod(work->all->mods, &work->ranks, names.items[i].text);
        if (!other || other->rank >= mod->rank) {
            refuse_requirement(work, mod, names.items[i]);
        } else if (!required[other->rank]) {
            required[other->rank] = true;
            for (uint32_t j = 0; j < other->rank; j++) {
                required[j] |= other->required[j];
            }
        }
    }
}

/* Two mods may well bring the same label. */
static void take_in(combiner *work, const dc__manifest *manifest) {
    dc__region_hold(work->all->region, manifest->region);
    work->all->may_lack_components |= manifest->may_lack_components || manifest->unusable;
    work->all->may_lack_prefabs |= manifest->may_lack_prefabs || manifest->unusable;
    for (uint32_t i = 0; i < manifest->labels.count; i++) {
        const dc__name label = manifest->labels.items[i];
        if (dc__map_put_text(&work->scope->arena, &work->known_labels, label.text)->number++ == 0) {
            DC__PUSH(work->arena, &work->labels, label);
        }
    }
    for (size_t i = 0; i < dc_json_count(manifest->systems); i++) {
        DC__PUSH(work->arena, &work->systems, manifest->systems->items[i]);
    }
}

/* From the project's folder. Null, with an error, if the mod may not read there. */
static const char *locate_folder(const combiner *work, const dc__mod *mod, dc__name folder) {
    dc__arena *arena = &work->scope->arena;
    const char *joined = dc__path_normalise(arena, dc__path_join(arena, mod->folder, folder.text));
    /* A link is reported when the folder is searched, and is watched meanwhile. */
    const char *path =
        dc__path_within(mod->folder, joined)
            ? joined
            : dc__path_confine(arena, dc__bounds_of(work->system), mod->folder, joined);
    if (!path) {
        dc__error(work->scope, DC_INVALID_VALUE, folder.at, "\"%s\" " DC__OUT_OF_BOUNDS,
                  folder.text);
        work->all->may_lack_components = true;
        work->all->may_lack_prefabs = true;
    }
    return path ? dc__arena_strdup(work->arena, path) : NULL;
}

static void add_folders(const combiner *work, dc__folder_kind kind, const dc__manifest *manifest,
                        const dc__mod *mod) {
    const dc__name_list *const lists[] = {[DC__SCHEMA_FOLDER] = &manifest->schema_folders,
                                          [DC__PREFAB_FOLDER] = &manifest->prefab_folders,
                                          [DC__LUA_FOLDER] = &manifest->lua_folders};
    for (uint32_t i = 0; !manifest->unusable && i < lists[kind]->count; i++) {
        dc__name path = lists[kind]->items[i];
        path.text = mod ? locate_folder(work, mod, path) : path.text;
        if (path.text) {
            DC__PUSH(work->arena, &work->all->folders, (dc__folder){path, kind, mod});
        }
    }
}

static void list_folders(const combiner *work, const dc__manifest *const *manifests) {
    dc__manifest *all = work->all;
    for (dc__folder_kind kind = DC__SCHEMA_FOLDER; kind < DC__MOD_FOLDER; kind++) {
        add_folders(work, kind, all->own, NULL);
        for (uint32_t i = 0; i < all->mods.count; i++) {
            add_folders(work, kind, manifests[i], &all->mods.items[i]);
        }
    }
    for (uint32_t i = 0; i < all->mods.count; i++) {
        const dc__mod *mod = &all->mods.items[i];
        DC__PUSH(work->arena, &all->folders,
                 (dc__folder){{mod->folder, mod->at}, DC__MOD_FOLDER, mod});
    }
}

static void copy_mods(combiner *work, dc__mod_list mods) {
    for (uint32_t i = 0; i < mods.count; i++) {
        dc__mod mod = mods.items[i];
        mod.folder = dc__arena_strdup(work->arena, mod.folder);
        mod.name = dc__path_name(mod.folder);
        DC__PUSH(work->arena, &work->all->mods, mod);
        dc__map_put_text(&work->scope->arena, &work->ranks, mod.name)->number = i + 1;
    }
    work->all->mod_folders = dc__mods_folders(work->arena, work->all->mods);
}

const dc__manifest *dc__mods_combine(dc__scope *scope, const dc__file_system *system,
                                     const dc__manifest *own, dc__mod_list mods) {
    dc__region *region = dc__region_new(scope);
    dc__manifest *all = dc__arena_copy(&region->arena, own, sizeof *own);
    all->region = region;
    all->own = own;
    combiner work = {scope, &region->arena, system, all};
    copy_mods(&work, mods);
    take_in(&work, own);
    const dc__manifest **manifests = DC__NEW_ARRAY(&scope->arena, const dc__manifest *, mods.count);
    for (uint32_t i = 0; i < mods.count; i++) {
        manifests[i] = dc__manifest_read_mod(scope, mods.items[i].manifest, own->format);
        take_in(&work, manifests[i]);
        find_required(&work, &all->mods.items[i], manifests[i]->required_mods);
    }
    list_folders(&work, manifests);
    all->labels = (dc__name_list){work.labels.items, work.labels.count};
    const dc_json systems = {
        .items = work.systems.items, .count = work.systems.count, .kind = DC_JSON_ARRAY};
    all->systems = dc__arena_copy(work.arena, &systems, sizeof systems);
    all->restated = dc__restated_read(region, system);
    return all;
}
