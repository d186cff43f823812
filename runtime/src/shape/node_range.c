#include "shape/node_range.h"

dc__node_range dc__node_range_children(const dc__node_range *parents, dc__series parent,
                                       const dc__shape *shape, uint32_t group,
                                       dc__series position) {
    const dc__group *members = &shape->groups[group];
    const uint32_t size = members->size;
    const dc__series inherited_copy = {dc__series_at(parents->copy, parent.first),
                                       parents->copy.step * parent.step};
    return (dc__node_range){
        .parent = shape,
        .group = group,
        .position = position,
        .index = {dc__series_at(parents->index, parent.first) + members->first +
                      position.first * size,
                  parents->index.step * parent.step + position.step * size},
        .copy = members->count == DC__NONE ? inherited_copy : position,
    };
}

const uint64_t *dc__node_range_keys(dc__arena *arena, const dc__node_range *parents,
                                    dc__series parent, const dc__node_range *children,
                                    uint32_t count) {
    const dc__node_range range = *children;
    const dc__group *group = &range.parent->groups[range.group];
    uint64_t *keys = dc__arena_take(arena, count * sizeof *keys);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t position = dc__series_at(range.position, i);
        keys[i] = dc__child_key(parents->keys[dc__series_at(parent, i)], group,
                                dc__group_slot(range.parent, range.group, position),
                                group->count == DC__NONE ? 0 : position);
    }
    return keys;
}

static void fill_placed(const dc__node_range *range, dc__range_values values,
                        const dc__placed_field *field, char *out, size_t stride) {
    const dc__placement *placement = range->parent->groups[range->group].placement;
    for (uint32_t i = 0; i < values.count; i++) {
        const dc__slot *slot = dc__group_slot(range->parent, range->group,
                                              dc__series_at(range->position, values.first + i));
        memcpy(out + i * stride, dc__placement_row(placement, slot) + field->source, field->size);
    }
}

void dc__node_range_fill(const dc__node_range *range, dc__range_values values, char *out,
                         size_t stride) {
    const dc__image *image = &values.part->image;
    const dc__formula_inputs inputs = {range->keys ? range->keys + values.first : NULL,
                                       dc__series_at(range->copy, values.first), range->copy.step,
                                       values.count};
    dc__copy_strided(out, stride, (const char *)image->bytes + values.offset, 0, values.size,
                     values.count);
    for (uint32_t i = 0; i < image->fixup_count; i++) {
        const dc__fixup *fixup = &image->fixups[i];
        if (dc__fixup_lies_in(fixup, values.offset, values.size)) {
            dc__fixup_fill(fixup, inputs, out + (fixup->offset - values.offset), stride);
        }
    }
    const dc__placement *placement =
        range->parent ? range->parent->groups[range->group].placement : NULL;
    for (uint32_t i = 0; placement && i < placement->field_count; i++) {
        const dc__placed_field *field = &placement->fields[i];
        if (field->component == values.part->id && field->offset - values.offset < values.size) {
            fill_placed(range, values, field, out + (field->offset - values.offset), stride);
        }
    }
}
