/* manifest.json, read and checked as far as it can be on its own. */
#ifndef DIECAST_PROJECT_MANIFEST_H
#define DIECAST_PROJECT_MANIFEST_H

#include "json/reader.h"

/** Immutable, with defaults filled in. Its region holds its source's. */
typedef struct dc__manifest {
    dc__region *region;
    const dc__source *source; /**< null if there is no such file */
    bool unusable;            /**< it does not parse or has a newer format: nothing else is read */
    uint32_t format;
    dc__name_list schema_folders; /**< normalised; a default has no place, and need not exist */
    dc__name_list prefab_folders;
    bool may_lack_components; /**< because of an error in a key that brings them */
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
} dc__manifest;

static inline bool dc__manifest_allows(const dc__manifest *manifest, dc_status code) {
    return code < 64 && (manifest->allowed >> code & 1U) != 0;
}

static inline bool dc__manifest_is_manual(const dc__manifest *manifest, uint32_t group) {
    return dc__name_list_has(manifest->manual_groups, manifest->groups.items[group].text);
}

/** `source` may be null. */
dc__manifest *dc__manifest_read(dc__scope *scope, const dc__source *source);

#endif
