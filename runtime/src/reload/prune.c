/* An orphan's shape, less the components whose schemas are deleted. */
#include "reload/plan.h"

typedef struct pruner {
    dc__arena *arena;
    const dc__schemas *schemas;
    dc__map done; /* by shape */
} pruner;

/* An id that only a save knows is never kept: the orphan outlives the restore, and it does not. */
static bool is_kept(const pruner *work, uint32_t component) {
    const uint32_t heir = dc__names_follow(&work->schemas->names, component);
    return dc__schemas_component(work->schemas, heir) != NULL;
}

static const dc__placement *prune_placement(const pruner *work, const dc__placement *placement) {
    dc__placement *copy = dc__arena_copy(work->arena, placement, sizeof *placement);
    dc__placed_field *fields = DC__NEW_ARRAY(work->arena, dc__placed_field, placement->field_count);
    copy->fields = fields;
    copy->field_count = 0;
    for (uint32_t i = 0; i < placement->field_count; i++) {
        if (is_kept(work, placement->fields[i].component)) {
            fields[copy->field_count++] = placement->fields[i];
        }
    }
    return copy;
}

static const dc__shape *prune(pruner *work, const dc__shape *shape);

static bool loses_anything(pruner *work, const dc__shape *shape) {
    bool loses = false;
    for (uint32_t i = 0; !loses && i < shape->part_count; i++) {
        loses = !is_kept(work, shape->components[i]);
    }
    for (uint32_t i = 0; !loses && i < shape->group_count; i++) {
        loses = prune(work, shape->groups[i].shape) != shape->groups[i].shape;
    }
    return loses;
}

static const dc__shape *copy_pruned(pruner *work, const dc__shape *shape) {
    const dc__part **parts = DC__NEW_ARRAY(work->arena, const dc__part *, shape->part_count);
    dc__group *groups = DC__NEW_ARRAY(work->arena, dc__group, shape->group_count);
    dc__shape *copy = DC__NEW(work->arena, dc__shape);
    *copy = (dc__shape){parts, .group_count = shape->group_count, .slots = shape->slots,
                        .prefab = shape->prefab, .label = shape->label};
    for (uint32_t i = 0; i < shape->part_count; i++) {
        if (is_kept(work, shape->components[i])) {
            parts[copy->part_count++] = shape->parts[i];
        }
    }
    for (uint32_t i = 0; i < shape->group_count; i++) {
        groups[i] = shape->groups[i];
        groups[i].shape = prune(work, groups[i].shape);
        if (groups[i].placement) {
            groups[i].placement = prune_placement(work, groups[i].placement);
        }
    }
    dc__shape_seal(work->arena, copy, groups);
    return copy;
}

static const dc__shape *prune(pruner *work, const dc__shape *shape) {
    const uintptr_t key = (uintptr_t)shape;
    const dc__map_entry *known = dc__map_find(&work->done, &key, sizeof key);
    if (known) {
        return known->constant;
    }
    const dc__shape *result = loses_anything(work, shape) ? copy_pruned(work, shape) : shape;
    dc__map_put_copy(&work->arena->scope->arena, &work->done, &key, sizeof key)->constant = result;
    return result;
}

const dc__shape *dc__shape_prune(dc__unit *unit, const dc__schemas *schemas,
                                 const dc__shape *shape) {
    return prune(&(pruner){&unit->arena, schemas}, shape);
}
