/* Where entities came from.
 *
 * An origin is a definition as it was spawned: a prefab's shape, and what was given. An entity that
 * is a whole instance by itself has the tag (origin, serial) and costs nothing more. Any other has
 * the tag (instance, index), and its instance lists all its entities in the order of shape.h. */
#ifndef DIECAST_SPAWN_ORIGINS_H
#define DIECAST_SPAWN_ORIGINS_H

#include "shape/instance_node.h"
#include "spawn/given.h"
#include "store/store.h"

/** Set in a tag's owner if the rest of it is an instance, and not an origin. */
#define DC__INSTANCE_TAG 0x80000000U

typedef struct dc__origin {
    const dc__shape *shape;      /**< what its entities last followed; null in a free slot */
    dc__region *region;          /**< of the shape; retained */
    const dc__kept_given *given; /**< retained; or null */
    uint64_t values_key;         /**< a hash of the spawn values that `given` stands for, or 0 */
    uint64_t seed;               /**< that its entities drew with */
    uint64_t users;              /**< lone entities and instances */
    uint32_t prefab;             /**< that was spawned; 0 for the scene and for a branch */
    uint32_t next;               /**< of the same prefab, or the next free one */
    bool is_scene;
    bool orphaned;
    bool is_branch; /**< see branch.h */
    bool is_placed; /**< a branch that still takes the placed values that its host has for it */
} dc__origin;

typedef struct dc__instance {
    dc_entity *entities; /**< dead and null ones too; null in a free slot */
    uint32_t origin;     /**< in a free slot, the next free one plus one */
    uint32_t serial;     /**< of a branch: its index in its host's list */
    uint32_t live;       /**< its entities and its branches */
    uint32_t host;       /**< of a branch: that instance plus one; otherwise 0 */
} dc__instance;

/** What stands for a branch in its host's list. No store has an entity with its index. */
static inline dc_entity dc__link_to(uint32_t branch) {
    return dc__entity_make(UINT32_MAX, branch);
}

static inline bool dc__is_link(dc_entity listed) {
    return dc__entity_index(listed) == UINT32_MAX;
}

static inline uint32_t dc__link_target(dc_entity link) {
    return dc__entity_generation(link);
}

typedef struct dc__origins {
    const dc_allocator *allocator;
    dc__origin *items; /**< from 1 */
    uint32_t count;
    uint32_t capacity;
    uint32_t first_free;
    uint32_t
        *by_prefab; /**< the first of each prefab's; the one with nothing given, if there is one */
    uint32_t prefab_count;
    uint32_t prefab_capacity;
    dc__instance *instances;
    uint32_t instance_count;
    uint32_t instance_capacity;
    uint32_t first_free_instance; /**< plus one */
    uint32_t live_instances;
    uint32_t branch_count; /**< among those */
} dc__origins;

/** The entity that an item of a list stands for. */
static inline dc_entity dc__link_follow(const dc__origins *origins, dc_entity listed) {
    return dc__is_link(listed) ? origins->instances[dc__link_target(listed)].entities[0] : listed;
}

/** Where one entity came from. `origin` is null for a bare entity. */
typedef struct dc__provenance {
    const dc__origin *origin;
    const dc_entity *entities; /**< its instance's; valid until the next structural change */
    uint32_t index;
    uint32_t serial;
    const dc__instance *instance; /**< null for a lone entity */
    const dc__origins *origins;
} dc__provenance;

void dc__origins_free(dc__origins *origins);

/** Room for one more origin of a prefab, and for `instances` more instances. False if memory ran
 * out. */
bool dc__origins_reserve(dc__origins *origins, uint32_t prefab, size_t instances);

/** Room for so many more origins, of prefabs that there is room for. */
bool dc__origins_reserve_many(dc__origins *origins, size_t count);

/** Within reserved room. Retains the region and what is given. */
uint32_t dc__origins_add(dc__origins *origins, dc__origin origin);

/** The origin that spawns of a prefab share if they are given this, which may be null, or have this
 *  key, unless it is 0. Returns 0 if there is none among the latest. */
uint32_t dc__origins_find(const dc__origins *origins, uint32_t prefab, const dc__kept_given *given,
                          uint64_t values_key);

/** Whether so many of a prefab's origins are in use that further ones should keep little. */
bool dc__origins_are_many(const dc__origins *origins, uint32_t prefab);

/** Frees the origins that nothing uses. */
void dc__origins_sweep(dc__origins *origins);

/** Within reserved room. Takes over `entities`, and returns the owner for their tags. The caller
 *  counts the instance among its origin's users. */
uint32_t dc__origins_add_instance(dc__origins *origins, dc__instance instance);

/** Tells the entity or the branch at an index of an instance's list that it is there. False if
 *  there is neither. */
static inline bool dc__instance_adopt(dc__origins *origins, const dc__store *store,
                                      uint32_t instance, uint32_t index) {
    const dc_entity listed = origins->instances[instance].entities[index];
    if (dc__store_is_alive(store, listed)) {
        *dc__store_tag_at(store, dc__store_row(store, listed)) =
            (dc__tag){DC__INSTANCE_TAG | instance, index};
        return true;
    }
    if (dc__is_link(listed)) {
        origins->instances[dc__link_target(listed)].host = instance + 1;
        origins->instances[dc__link_target(listed)].serial = index;
    }
    return dc__is_link(listed);
}

/** Moves the lone entity or the instance that has this tag to another origin. */
static inline void dc__origins_reassign(dc__origins *origins, dc__tag *tag, uint32_t origin) {
    uint32_t *number = tag->owner < DC__INSTANCE_TAG
                           ? &tag->owner
                           : &origins->instances[tag->owner - DC__INSTANCE_TAG].origin;
    if (*number) {
        origins->items[*number].users--;
    }
    origins->items[origin].users++;
    *number = origin;
}

/** The store's erase hook. */
void dc__origins_forget(void *origins, dc__tag tag);

/** The entity must be alive. */
dc__provenance dc__provenance_of(const dc__origins *origins, const dc__store *store,
                                 dc_entity entity);

/** The shape that an entity follows, or null. */
const dc__shape *dc__provenance_shape(dc__provenance provenance);

/** The node of an instance's root. Those above a branch's are in the arena. */
dc__instance_node dc__instance_root(dc__arena *arena, const dc__origins *origins,
                                    const dc__instance *instance);

/** Likewise for an entity that has an origin. */
dc__instance_node dc__provenance_root(dc__arena *arena, dc__provenance provenance);

/** The node at an index, in the arena, with the key that a branch there would draw with. */
const dc__instance_node *dc__instance_site(dc__arena *arena, dc__instance_node root,
                                           uint32_t index);

/** The root of a branch with this origin, at a node of its host. */
dc__instance_node dc__branch_root(const dc__instance_node *site, const dc__origin *origin);

/** The entity's node in its instance, with those above it, in the arena. Null if it follows none.
 */
const dc__instance_node *dc__provenance_node(dc__arena *arena, dc__provenance provenance);

#endif
