/* manifest.json, read and checked as far as it can be on its own. */
#ifndef DIECAST_PROJECT_MANIFEST_H
#define DIECAST_PROJECT_MANIFEST_H

#include "base/mod.h"
#include "os/file_system.h"
#include "json/report.h"

typedef enum dc__folder_kind {
    DC__SCHEMA_FOLDER,
    DC__PREFAB_FOLDER,
    DC__LUA_FOLDER,
    DC__MOD_FOLDER
} dc__folder_kind;

typedef struct dc__folder {
    dc__name path; /**< from the project's folder */
    dc__folder_kind kind;
    const dc__mod *mod; /**< whose it is, or null */
} dc__folder;

typedef DC__LIST(dc__mod) dc__mod_list;

/** Immutable, with defaults filled in. Its region holds its source's. In the one that a project
 * has, `labels` and `systems` have those of its mods too. */
typedef struct dc__manifest {
    dc__region *region;
    const dc__source *source; /**< null if there is no such file */
    bool unusable;            /**< it does not parse or has a newer format: nothing else is read */
    uint32_t format;
    dc__name_list schema_folders; /**< normalised; a default has no place, and need not exist */
    dc__name_list prefab_folders;
    dc__name_list lua_folders;
    dc__name_list listed_mods;   /**< their folders */
    dc__name_list required_mods; /**< their names, in a mod's manifest */
    bool may_lack_components;    /**< because of an error in a key that brings them */
    bool may_lack_prefabs;
    dc__name_list labels;
    dc__name scene; /**< null text if there is none */
    double tick_rate;
    uint64_t seed;
    dc__name_list plugins;
    dc__name_list groups;
    dc__name_list manual_groups; /**< those of them that a tick skips */
    const dc_json *systems;      /**< an array, for the schedule to read; or null */
    uint64_t allowed;            /**< a bit for each code of warning that is silenced */

    /* These come from dc__mods_combine. */
    const struct dc__manifest *own; /**< the project's file alone */
    dc__mod_list mods;
    dc__paths mod_folders;
    DC__LIST(dc__folder) folders; /**< by kind, and then the project's and each mod's */
    dc__source_list restated;     /**< the host's constants */
} dc__manifest;

static inline bool dc__manifest_allows(const dc__manifest *manifest, dc_status code) {
    return code < 64 && (manifest->allowed >> code & 1U) != 0;
}

static inline bool dc__manifest_is_manual(const dc__manifest *manifest, uint32_t group) {
    return dc__name_list_has(manifest->manual_groups, manifest->groups.items[group].text);
}

/** `source` may be null. */
dc__manifest *dc__manifest_read(dc__scope *scope, const dc__source *source);

/** Likewise for a mod's, in a project of that format. */
dc__manifest *dc__manifest_read_mod(dc__scope *scope, const dc__source *source, uint32_t format);

#endif
