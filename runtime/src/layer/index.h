/* Which prefabs there are, where each is written, and what depends on each.
 * An edit that changes no file's outline keeps the index. */
#ifndef DIECAST_LAYER_INDEX_H
#define DIECAST_LAYER_INDEX_H

#include "base/scope.h"
#include "layer/layer.h"

typedef struct dc__prefab_files {
    const dc__prefab_file *const *items;
    uint32_t count;
} dc__prefab_files;

typedef struct dc__entry_place {
    uint32_t file;
    uint32_t entry;
} dc__entry_place;

/** What an entry's names come to. */
typedef struct dc__entry_ids {
    uint32_t id; /**< 0 if it belongs to no prefab */
    const uint32_t
        *references; /**< 0 for an unknown name; with DC__EARLIER_NAME for an earlier one */
} dc__entry_ids;

#define DC__EARLIER_NAME 0x80000000U

typedef struct dc__indexed_prefab {
    dc__entry_place *entries; /**< its own, then its patches in order */
    uint32_t *dependants;     /**< those that extend it, or have a child that does */
    uint64_t salt;            /**< as a field's, for draws in a row that it is the key of */
    uint32_t entry_count;
    uint32_t dependant_count;
    bool abstract;
    bool may_lack_patch; /**< one is for a name much like its own */
} dc__indexed_prefab;

typedef struct dc__index {
    dc__region *region;
    dc__names names;
    const dc__indexed_prefab *prefabs; /**< by id */
    const dc__entry_ids *const *ids;   /**< by file and entry */
    dc__names state_names;             /**< of every set and choice that there has been */
    dc__map states;                    /**< those that there are, by dc__state_key */
    bool incomplete;     /**< a file did not parse, so an unknown prefab may be in it */
    bool may_lack_patch; /**< any prefab may, since a file with a patch did not parse */
} dc__index;

/** A choice of a set, from the ids of their names. */
static inline uint64_t dc__state_key(uint32_t set, uint32_t choice) {
    return (uint64_t)set << 32U | choice;
}

/** `previous` may be null. `mentioned` is as for dc__names_assign. */
const dc__index *dc__index_build(dc__scope *scope, const dc__index *previous,
                                 dc__prefab_files files, dc__name_list mentioned, bool incomplete);

static inline const dc__entry *dc__entry_at(dc__prefab_files files, dc__entry_place place) {
    return files.items[place.file]->entries[place.entry];
}

#endif
