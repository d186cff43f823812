#include "shape/shape.h"

#include "shape/path.h"

static uint32_t saturate(uint64_t number) {
    return number < DC__NONE ? (uint32_t)number : DC__NONE;
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static void take_in_path(void *user, const dc__fixup *fixup) {
    dc__shape *shape = user;
    if (fixup->path.text) {
        shape->reach = larger(shape->reach, dc__path_reach(fixup->path.text));
    }
}

/* Expressions that are `depth` levels below the shape's own entity. */
static void take_in_reads(dc__shape *shape, uint32_t parents, bool count, uint32_t depth) {
    shape->has_expressions = true;
    shape->reads_count |= count;
    shape->parent_reach = larger(shape->parent_reach, larger(parents, depth) - depth);
}

static void take_in_part(dc__shape *shape, const dc__part *part) {
    shape->is_plain &= part->enabled && part->image.fixup_count == 0;
    shape->has_fixups |= part->image.fixup_count > 0;
    shape->has_deep_fixups |= part->has_deep_fixups;
    shape->has_references |= part->has_references;
    shape->has_open_steps |= part->has_steps;
    shape->compares_paths |= part->paths != NULL;
    if (part->has_references) {
        dc__image_each_fixup(&part->image, take_in_path, shape);
        shape->reach = part->computes_paths ? DC__NONE : shape->reach;
    }
    if (part->reads) {
        take_in_reads(shape, part->reads->parents, part->reads->count || part->has_steps, 0);
    }
}

static void take_in_group(dc__shape *shape, const dc__group *group) {
    const dc__shape *child = group->shape;
    const uint32_t instances = saturate((uint64_t)group->members * dc__group_copies(group));
    shape->size = saturate(shape->size + (uint64_t)instances * child->size);
    shape->weight = saturate((uint64_t)shape->weight + child->weight);
    shape->depth = larger(shape->depth, child->depth + 1);
    if (child->reach > 0) {
        shape->reach = larger(shape->reach, child->reach == DC__NONE ? DC__NONE : child->reach - 1);
    }
    shape->has_states |= child->has_states;
    shape->has_fixups |= child->has_fixups;
    shape->has_deep_fixups |= child->has_deep_fixups;
    shape->has_references |= child->has_references;
    shape->compares_paths |= child->compares_paths;
    shape->has_open_steps |= child->has_open_steps && group->count == DC__NONE;
    if (child->has_expressions) {
        take_in_reads(shape, child->parent_reach, child->reads_count && group->count == DC__NONE,
                      1);
    }
    if (group->counts) {
        take_in_reads(shape, group->counts->reads.parents, false, 1);
    }
}

/* Of two that claim a key, the first has it. */
static const dc__map *index_earlier_keys(dc__arena *arena, const dc__shape *shape) {
    dc__map keys = {0};
    for (uint32_t i = shape->group_count; i-- > 0;) {
        const dc__group *group = &shape->groups[i];
        for (uint32_t j = 0; j < group->was.count; j++) {
            dc__map_put_text(arena, &keys, group->was.items[j].text)->number = group->slot;
        }
    }
    return keys.count ? dc__arena_copy(arena, &keys, sizeof keys) : NULL;
}

dc__shape dc__shape_unsealed(const dc__shape *shape) {
    return (dc__shape){
        .group_count = shape->group_count,
        .groups = shape->groups,
        .slots = shape->slots,
        .earlier_keys = shape->earlier_keys,
        .prefab = shape->prefab,
        .is_broken = shape->is_broken,
        .label = shape->label,
        .parents = shape->parents,
        .deferred_errors = shape->deferred_errors,
        .removals = shape->removals,
        .states = shape->states,
        .chosen = shape->chosen,
        .unchosen = shape->unchosen,
        .unpatched = shape->unpatched,
        .own_layers = shape->own_layers,
    };
}

void dc__shape_seal(dc__arena *arena, dc__shape *shape, dc__group *groups) {
    uint32_t *components = dc__arena_take(arena, shape->part_count * sizeof *components);
    const void **images = dc__arena_take(arena, shape->part_count * sizeof *images);
    shape->components = components;
    shape->images = images;
    shape->is_plain = true;
    shape->has_states = shape->states || shape->unchosen;
    shape->size = 1;
    shape->weight = 1;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        components[i] = shape->parts[i]->id;
        images[i] = shape->parts[i]->image.bytes;
        take_in_part(shape, shape->parts[i]);
    }
    if (groups) {
        shape->groups = groups;
        shape->earlier_keys = index_earlier_keys(arena, shape);
    }
    for (uint32_t i = 0; i < shape->group_count; i++) {
        if (groups) {
            groups[i].first = shape->size;
            groups[i].size = groups[i].shape->size;
        }
        take_in_group(shape, &shape->groups[i]);
    }
}

const dc__part *dc__shape_part(const dc__shape *shape, uint32_t component) {
    uint32_t low = 0;
    uint32_t high = shape->part_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (shape->components[middle] < component) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < shape->part_count && shape->components[low] == component ? shape->parts[low]
                                                                          : NULL;
}

uint32_t dc__shape_find_slot(const dc__shape *shape, const char *key, size_t length) {
    const uint32_t slot = dc__slots_find(shape->slots, key, length);
    if (slot != DC__NONE || !shape->earlier_keys) {
        return slot;
    }
    const dc__map_entry *earlier = dc__map_find(shape->earlier_keys, key, length);
    return earlier ? (uint32_t)earlier->number : DC__NONE;
}

uint32_t dc__shape_group_at(const dc__shape *shape, uint32_t index) {
    uint32_t low = 0;
    uint32_t high = shape->group_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (shape->groups[middle].first <= index) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool reads_at(const dc__shape *shape, uint32_t component, uint32_t depth) {
    bool reads = false;
    for (uint32_t i = 0; !reads && i < shape->part_count; i++) {
        reads = shape->parts[i]->reads && dc__reads_component(shape->parts[i]->reads, component);
    }
    for (uint32_t i = 0; !reads && i < shape->group_count; i++) {
        const dc__group *group = &shape->groups[i];
        reads =
            (group->counts && dc__reads_component(&group->counts->reads, component)) ||
            (group->shape->parent_reach > depth && reads_at(group->shape, component, depth + 1));
    }
    return reads;
}

bool dc__shape_reads(const dc__shape *shape, uint32_t component) {
    return shape->has_expressions && reads_at(shape, component, 0);
}
