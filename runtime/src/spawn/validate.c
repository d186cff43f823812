#include "spawn/validate.h"

#include "store/validate.h"

typedef struct walk {
    const dc__stage *stage;
    dc__validation validation;
    uint64_t *users; /* by origin */
    uint32_t *live;  /* by instance */
    uint32_t links;
} walk;

static bool require(walk *work, bool holds, const char *invariant) {
    return dc__validate(&work->validation, holds, invariant);
}

static const dc__origin *origin_at(const dc__origins *origins, uint32_t index) {
    return index > 0 && index < origins->count && origins->items[index].shape
               ? &origins->items[index]
               : NULL;
}

static void check_tag(walk *work, dc_entity entity, dc__tag tag) {
    const dc__origins *origins = &work->stage->origins;
    if (tag.owner < DC__INSTANCE_TAG) {
        const dc__origin *origin = origin_at(origins, tag.owner);
        if (tag.owner && require(work, origin && origin->shape->size == 1,
                                 "a lone entity's origin has no children")) {
            work->users[tag.owner]++;
        }
        return;
    }
    const uint32_t index = tag.owner - DC__INSTANCE_TAG;
    const dc__instance *instance =
        index < origins->instance_count ? &origins->instances[index] : NULL;
    const dc__origin *origin =
        instance && instance->entities ? origin_at(origins, instance->origin) : NULL;
    if (require(work,
                origin && tag.detail < origin->shape->size &&
                    instance->entities[tag.detail].bits == entity.bits,
                "an entity is where its tag says in its instance's list")) {
        work->live[index]++;
    }
}

static void check_instance(walk *work, uint32_t index) {
    const dc__origins *origins = &work->stage->origins;
    const dc__instance *instance = &origins->instances[index];
    const dc__origin *origin = origin_at(origins, instance->origin);
    if (!require(work, origin && instance->live > 0, "an instance has an origin and entities")) {
        return;
    }
    uint32_t listed = 0;
    uint32_t links = 0;
    for (uint32_t i = 0; i < origin->shape->size; i++) {
        const dc_entity item = instance->entities[i];
        listed += dc__store_is_alive(work->stage->store, item) || dc__is_link(item);
        if (dc__is_link(item)) {
            const dc__instance *branch = &origins->instances[dc__link_target(item)];
            require(work, i > 0 && branch->host == index + 1 && branch->serial == i,
                    "a branch knows where its link is");
            links++;
        }
    }
    work->links += links;
    require(work, instance->live == work->live[index] + links,
            "an instance counts its live entities and its branches");
    require(work, listed == instance->live, "an instance lists no other's entity");
    require(work, origin->is_branch == (instance->host != 0), "only a branch has a host");
    work->users[instance->origin]++;
}

static void check_origins(walk *work) {
    const dc__store *store = work->stage->store;
    const dc__origins *origins = &work->stage->origins;
    for (dc_entity at = dc__store_next_entity(store, (dc_entity){0}); at.bits;
         at = dc__store_next_entity(store, at)) {
        check_tag(work, at, *dc__store_tag_at(store, dc__store_row(store, at)));
    }
    uint32_t instances = 0;
    for (uint32_t i = 0; i < origins->instance_count; i++) {
        if (origins->instances[i].entities) {
            check_instance(work, i);
            instances++;
        }
    }
    require(work, instances == origins->live_instances, "the instances are counted");
    require(work, work->links == origins->branch_count, "each branch has a link");
    for (uint32_t i = 1; i < origins->count; i++) {
        require(work, origins->items[i].users == work->users[i], "an origin counts its users");
    }
}

static void validate(dc__scope *scope, void *context) {
    walk *work = context;
    work->validation.scope = scope;
    work->users = DC__NEW_ARRAY(&scope->arena, uint64_t, work->stage->origins.count);
    work->live = DC__NEW_ARRAY(&scope->arena, uint32_t, work->stage->origins.instance_count);
    dc__store_validate(&work->validation, work->stage->store);
    if (!work->validation.broken) {
        check_origins(work);
    }
}

const char *dc__stage_validate(const dc__stage *stage) {
    const dc_allocator c_library = {0};
    walk work = {stage};
    dc__scope scope;
    dc__scope_open(&scope, &c_library);
    (void)dc__scope_try(&scope, validate, &work);
    dc__scope_close(&scope);
    return work.validation.broken;
}
