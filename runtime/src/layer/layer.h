/* A prefab file, read into layers. Component names are known here; prefab names are not yet. */
#ifndef DIECAST_LAYER_LAYER_H
#define DIECAST_LAYER_LAYER_H

#include "expression/constants.h"
#include "layer/selector.h"
#include "layer/slots.h"
#include "layer/states.h"
#include "schema/schema.h"
#include "json/reader.h"

/** A member of `components`. */
typedef struct dc__stated_component {
    uint32_t component;
    const dc_json *json;
} dc__stated_component;

typedef struct dc__child dc__child;
typedef struct dc__override dc__override;

/** What a prefab, a patch, a child, an override or a choice says. */
typedef struct dc__layer {
    const char *author; /**< the name of the prefab that it belongs to */
    dc__name_list extends;
    uint32_t first_reference; /**< where `extends` starts among its entry's references */
    bool extends_is_faulty;   /**< so layers may be missing */
    bool count_is_faulty;
    bool is_in_patch;
    const dc__stated_component *components;
    const dc__slots *slots;    /**< null if it has no children */
    const dc__child *children; /**< one for each group of the slots */
    const dc__override *overrides;
    const dc__stated_states *states; /**< null if it says nothing of them */
    uint32_t component_count;
    uint32_t child_count;
    uint32_t override_count;
    uint32_t count; /**< DC__NONE if it has none */
    const char *count_at;
    const dc_json *count_expression; /**< or null */
    const struct dc__layer *next_in_entry;
} dc__layer;

struct dc__child {
    const dc__layer *layer; /**< that of the group's first member */
    dc__group group;        /**< without a shape */
    uint32_t number;        /**< among all the children in its entry */
    bool replaces;
};

struct dc__override {
    dc__name path;
    const dc__layer *layer; /**< null removes the child */
};

/** A prefab, a patch or a `patch_all`. Immutable, and kept from load to load while its text stays
 * the same. */
typedef struct dc__entry {
    dc__region *region; /**< holds its JSON */
    const char *at;
    dc__name name; /**< of the patched prefab, for a patch; null text if it has none */
    dc__name_list was;
    dc__name_list references; /**< what it extends, and what its children do at any depth */
    const dc__stated_selector *selector; /**< null unless it is a `patch_all` */
    dc__name_list absent; /**< the unknown components in an optional patch, not yet reported */
    const char *description;
    const dc__layer *layer;
    const dc__layer *layers; /**< that one and all within it, linked */
    uint32_t child_count;
    bool has_shared_groups;
    bool is_patch;
    bool is_optional;
    bool abstract;
} dc__entry;

/** Immutable. Its region holds the source's and the entries'. */
typedef struct dc__prefab_file {
    dc__region *region;
    const dc__source *source;
    const dc__entry *const *entries;
    uint32_t entry_count;
    DC__LIST(dc__constants_source) constants;
    uint64_t outline; /**< a hash of all that the index is made from */
    bool has_shared_groups;
    bool has_patches;
    bool incomplete;     /**< it may define prefabs that could not be read */
    bool may_hide_patch; /**< it could not be read, and any prefab may lack a layer for it */
} dc__prefab_file;

/** Without `share`, each child is a group of its own, and so is checked on its own. `kept` is null
 *  for a file's first reading. After that it has, by `at`, the entries that need no new one. */
const dc__prefab_file *dc__prefab_file_read(dc__scope *scope, const dc__source *source,
                                            const dc__schemas *schemas, bool share,
                                            const dc__map *kept);

typedef void dc__state_fn(void *user, dc__name set, dc__name choice);

/** Visits each name and earlier name of the choices that an entry states, at any depth. */
void dc__entry_each_state(const dc__entry *entry, dc__state_fn *visit, void *user);

/** The layer of one member of a shared group, for when an override sets it apart. */
const dc__layer *dc__layer_of_member(dc__region *region, const dc__schemas *schemas,
                                     const dc__group *group, const dc__slot *slot);

#define DC__SPAWN_AUTHOR "a spawn"

/** A layer that is just a `components` object. Its author is DC__SPAWN_AUTHOR. */
const dc__layer *dc__layer_of_components(dc__region *region, const dc__schemas *schemas,
                                         const dc_json *components);

#endif
