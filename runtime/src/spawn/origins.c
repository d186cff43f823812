#include "spawn/origins.h"

#include "spawn/selection.h"

#include <string.h>

static void release_origin(const dc__origin *origin) {
    dc__region_release(origin->region);
    dc__region_release(origin->given ? origin->given->region : NULL);
}

void dc__origins_free(dc__origins *origins) {
    for (uint32_t i = 1; i < origins->count; i++) {
        release_origin(&origins->items[i]);
    }
    for (uint32_t i = 0; i < origins->instance_count; i++) {
        dc__free(origins->allocator, origins->instances[i].entities);
    }
    dc__free(origins->allocator, origins->items);
    dc__free(origins->allocator, origins->by_prefab);
    dc__free(origins->allocator, origins->instances);
    *origins = (dc__origins){origins->allocator};
}

bool dc__origins_reserve(dc__origins *origins, uint32_t prefab, size_t instances) {
    const dc_allocator *allocator = origins->allocator;
    if (!dc__reserve(allocator, &origins->items, &origins->capacity, (size_t)origins->count + 2,
                     sizeof(dc__origin)) ||
        !dc__reserve(allocator, &origins->by_prefab, &origins->prefab_capacity, (size_t)prefab + 1,
                     sizeof(uint32_t))) {
        return false;
    }
    while (origins->prefab_count <= prefab) {
        origins->by_prefab[origins->prefab_count++] = 0;
    }
    const size_t needed = origins->live_instances + instances;
    return needed < DC__INSTANCE_TAG &&
           dc__reserve(allocator, &origins->instances, &origins->instance_capacity, needed,
                       sizeof(dc__instance));
}

bool dc__origins_reserve_many(dc__origins *origins, size_t count) {
    return dc__reserve(origins->allocator, &origins->items, &origins->capacity,
                       origins->count + count + 2, sizeof(dc__origin));
}

static void link_origin(dc__origins *origins, uint32_t index) {
    dc__origin *origin = &origins->items[index];
    if (origin->is_scene || origin->is_branch) {
        return;
    }
    uint32_t *link = &origins->by_prefab[origin->prefab];
    if (*link && origin->given) {
        link = &origins->items[*link].next;
    }
    origin->next = *link;
    *link = index;
}

uint32_t dc__origins_add(dc__origins *origins, dc__origin origin) {
    uint32_t index = origins->first_free;
    if (index) {
        origins->first_free = origins->items[index].next;
    } else {
        index = origins->count ? origins->count : 1;
        origins->count = index + 1;
    }
    dc__region_retain(origin.region);
    if (origin.given) {
        dc__region_retain(origin.given->region);
    }
    origins->items[index] = origin;
    link_origin(origins, index);
    return index;
}

enum {
    MANY_ORIGINS = 64,
    LONGEST_SEARCH = 1024
};

static uint32_t first_of(const dc__origins *origins, uint32_t prefab) {
    return prefab < origins->prefab_count ? origins->by_prefab[prefab] : 0;
}

static bool gives_the_same(const dc__kept_given *a, const dc__kept_given *b) {
    if (!a || !b) {
        return !a && !b;
    }
    return (a->layer && b->layer ? strcmp(a->layer, b->layer) == 0 : a->layer == b->layer) &&
           a->became == b->became && dc__selection_equal(a->selection, b->selection) &&
           dc__given_equal(&a->root, &b->root);
}

uint32_t dc__origins_find(const dc__origins *origins, uint32_t prefab, const dc__kept_given *given,
                          uint64_t values_key) {
    uint32_t index = first_of(origins, prefab);
    for (uint32_t i = 0; index && i < LONGEST_SEARCH; i++) {
        const dc__origin *origin = &origins->items[index];
        if (values_key ? origin->values_key == values_key : gives_the_same(origin->given, given)) {
            return index;
        }
        index = origin->next;
    }
    return 0;
}

bool dc__origins_are_many(const dc__origins *origins, uint32_t prefab) {
    uint32_t used = 0;
    uint32_t index = first_of(origins, prefab);
    for (uint32_t i = 0; index && used < MANY_ORIGINS && i < LONGEST_SEARCH; i++) {
        used += origins->items[index].users > 0;
        index = origins->items[index].next;
    }
    return index != 0;
}

void dc__origins_sweep(dc__origins *origins) {
    origins->first_free = 0;
    for (uint32_t i = 1; i < origins->count; i++) {
        if (origins->items[i].shape && !origins->items[i].is_scene) {
            origins->by_prefab[origins->items[i].prefab] = 0;
        }
    }
    for (uint32_t i = 1; i < origins->count; i++) {
        dc__origin *origin = &origins->items[i];
        if (origin->users > 0) {
            link_origin(origins, i);
        } else {
            release_origin(origin);
            *origin = (dc__origin){.next = origins->first_free};
            origins->first_free = i;
        }
    }
}

uint32_t dc__origins_add_instance(dc__origins *origins, dc__instance instance) {
    uint32_t index = origins->first_free_instance - 1;
    if (origins->first_free_instance) {
        origins->first_free_instance = origins->instances[index].origin;
    } else {
        index = origins->instance_count++;
    }
    origins->instances[index] = instance;
    origins->live_instances++;
    origins->branch_count += instance.host != 0;
    return DC__INSTANCE_TAG | index;
}

/* Returns the host of a branch, in which its dead root takes the link's place; otherwise DC__NONE.
 */
static uint32_t free_instance(dc__origins *origins, uint32_t index) {
    dc__instance *instance = &origins->instances[index];
    const uint32_t host = instance->host - 1;
    if (instance->host) {
        const dc__instance *above = &origins->instances[host];
        /* A reload that destroys the branch has dropped the link already. */
        if (instance->serial < origins->items[above->origin].shape->size &&
            above->entities[instance->serial].bits == dc__link_to(index).bits) {
            above->entities[instance->serial] = instance->entities[0];
        }
        origins->branch_count--;
    }
    origins->items[instance->origin].users--;
    dc__free(origins->allocator, instance->entities);
    *instance = (dc__instance){.origin = origins->first_free_instance};
    origins->first_free_instance = index + 1;
    origins->live_instances--;
    return host;
}

void dc__origins_forget(void *origins, dc__tag tag) {
    dc__origins *all = origins;
    if (tag.owner < DC__INSTANCE_TAG) {
        all->items[tag.owner].users--;
        return;
    }
    uint32_t index = tag.owner - DC__INSTANCE_TAG;
    while (index != DC__NONE && --all->instances[index].live == 0) {
        index = free_instance(all, index);
    }
}

dc__provenance dc__provenance_of(const dc__origins *origins, const dc__store *store,
                                 dc_entity entity) {
    const dc__row row = dc__store_row(store, entity);
    const dc__tag tag = *dc__store_tag_at(store, row);
    if (tag.owner < DC__INSTANCE_TAG) {
        return (dc__provenance){tag.owner ? &origins->items[tag.owner] : NULL,
                                dc__store_entity_at(store, row), 0, tag.detail};
    }
    const dc__instance *instance = &origins->instances[tag.owner - DC__INSTANCE_TAG];
    return (dc__provenance){&origins->items[instance->origin],
                            instance->entities,
                            tag.detail,
                            instance->serial,
                            instance,
                            origins};
}

const dc__shape *dc__provenance_shape(dc__provenance provenance) {
    const dc__shape *shape = provenance.origin ? provenance.origin->shape : NULL;
    for (uint32_t index = provenance.index; shape && index > 0;) {
        const dc__group *group = &shape->groups[dc__shape_group_at(shape, index)];
        index = (index - group->first) % group->shape->size;
        shape = group->shape;
    }
    return shape;
}

const dc__instance_node *dc__instance_site(dc__arena *arena, dc__instance_node root,
                                           uint32_t index) {
    dc__instance_node *chain = dc__instance_chain_new(arena, root);
    const dc__instance_node *site = dc__instance_node_at(chain, index);
    for (; chain != site; chain++) {
        const dc__group *group = dc__instance_node_group(chain + 1);
        chain[1].key = dc__child_key(chain->key, group, chain[1].slot,
                                     group->count == DC__NONE ? 0 : chain[1].copy);
    }
    return site;
}

/* An orphan keeps its old types, whatever becomes of its host's. */
static bool suits_placement(const dc__instance_node *site, const dc__shape *shape) {
    for (uint32_t i = 0; site->placement && i < site->placement->field_count; i++) {
        const uint32_t component = site->placement->fields[i].component;
        const dc__part *part = dc__shape_part(shape, component);
        if (!part || part->type != dc__shape_part(site->shape, component)->type) {
            return false;
        }
    }
    return true;
}

dc__instance_node dc__branch_root(const dc__instance_node *site, const dc__origin *origin) {
    const bool is_placed = origin->is_placed && suits_placement(site, origin->shape);
    return (dc__instance_node){.shape = origin->shape,
                               .slot = site->slot,
                               .placement = is_placed ? site->placement : NULL,
                               .placed = is_placed ? site->placed : NULL,
                               .copy = site->copy,
                               .key = site->key,
                               .host = site->parent};
}

dc__instance_node dc__instance_root(dc__arena *arena, const dc__origins *origins,
                                    const dc__instance *instance) {
    const dc__origin *origin = &origins->items[instance->origin];
    if (!instance->host) {
        return (dc__instance_node){.shape = origin->shape,
                                   .key = dc__root_key(origin->seed, instance->serial)};
    }
    const dc__instance_node host =
        dc__instance_root(arena, origins, &origins->instances[instance->host - 1]);
    return dc__branch_root(dc__instance_site(arena, host, instance->serial), origin);
}

dc__instance_node dc__provenance_root(dc__arena *arena, dc__provenance provenance) {
    const dc__origin *origin = provenance.origin;
    return provenance.instance
               ? dc__instance_root(arena, provenance.origins, provenance.instance)
               : (dc__instance_node){.shape = origin->shape,
                                     .key = dc__root_key(origin->seed, provenance.serial)};
}

const dc__instance_node *dc__provenance_node(dc__arena *arena, dc__provenance provenance) {
    const dc__origin *origin = provenance.origin;
    if (!origin || origin->orphaned) {
        return NULL;
    }
    const dc__instance_node root = dc__provenance_root(arena, provenance);
    return dc__instance_node_at(dc__instance_chain_new(arena, root), provenance.index);
}
