/* An orphan's shape, less the components whose schemas are deleted. */
#include "reload/plan.h"

typedef struct pruner {
    dc__arena *arena;
    const dc__schemas *schemas;
    dc__map done; /* by shape */
} pruner;

/* The id that a part goes on under, or 0. One that only a save knows must give way to its heir's,
 * since the orphan outlives the restore. */
static uint32_t lasting_id(const pruner *work, const dc__shape *shape, const dc__part *part) {
    const uint32_t heir = dc__heir_of(work->schemas, part->id, part->name);
    if (!dc__schemas_component(work->schemas, heir)) {
        return 0;
    }
    if (part->id < work->schemas->names.count) {
        return part->id;
    }
    for (uint32_t i = 0; shape->parts[i] != part; i++) {
        if (dc__heir_of(work->schemas, shape->components[i], shape->parts[i]->name) == heir) {
            return 0;
        }
    }
    return heir;
}

static const dc__placement *prune_placement(const pruner *work, const dc__group *group) {
    const dc__placement *placement = group->placement;
    dc__placement *copy = dc__arena_copy(work->arena, placement, sizeof *placement);
    dc__placed_field *fields = DC__NEW_ARRAY(work->arena, dc__placed_field, placement->field_count);
    copy->fields = fields;
    copy->field_count = 0;
    for (uint32_t i = 0; i < placement->field_count; i++) {
        dc__placed_field field = placement->fields[i];
        field.component =
            lasting_id(work, group->shape, dc__shape_part(group->shape, field.component));
        if (field.component) {
            fields[copy->field_count++] = field;
        }
    }
    return copy;
}

static const dc__shape *prune(pruner *work, const dc__shape *shape);

static bool loses_anything(pruner *work, const dc__shape *shape) {
    bool loses = false;
    for (uint32_t i = 0; !loses && i < shape->part_count; i++) {
        loses = lasting_id(work, shape, shape->parts[i]) != shape->components[i];
    }
    for (uint32_t i = 0; !loses && i < shape->group_count; i++) {
        loses = prune(work, shape->groups[i].shape) != shape->groups[i].shape;
    }
    return loses;
}

static void insert_part(const dc__part **sorted, uint32_t count, const dc__part *part) {
    for (; count > 0 && sorted[count - 1]->id > part->id; count--) {
        sorted[count] = sorted[count - 1];
    }
    sorted[count] = part;
}

static const dc__shape *copy_pruned(pruner *work, const dc__shape *shape) {
    const dc__part **parts = DC__NEW_ARRAY(work->arena, const dc__part *, shape->part_count);
    dc__group *groups = DC__NEW_ARRAY(work->arena, dc__group, shape->group_count);
    dc__shape *copy = DC__NEW(work->arena, dc__shape);
    *copy = (dc__shape){parts,
                        .group_count = shape->group_count,
                        .slots = shape->slots,
                        .prefab = shape->prefab,
                        .label = shape->label,
                        .states = shape->states,
                        .chosen = shape->chosen};
    for (uint32_t i = 0; i < shape->part_count; i++) {
        dc__part *part = dc__part_copy(work->arena, shape->parts[i]);
        part->id = lasting_id(work, shape, shape->parts[i]);
        if (part->id) {
            insert_part(parts, copy->part_count++, part);
        }
    }
    for (uint32_t i = 0; i < shape->group_count; i++) {
        groups[i] = shape->groups[i];
        groups[i].shape = prune(work, groups[i].shape);
        if (groups[i].placement) {
            groups[i].placement = prune_placement(work, &shape->groups[i]);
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

const dc__shape *dc__shape_prune(dc__region *region, const dc__schemas *schemas,
                                 const dc__shape *shape) {
    return prune(&(pruner){&region->arena, schemas}, shape);
}
