#include "resolve/split.h"

#include "resolve/apply.h"

dc__placement dc__placement_filter(dc__arena *arena, const dc__group *group,
                                   dc__component_test *test, bool result) {
    dc__placement placement = group->placement ? *group->placement : (dc__placement){0};
    DC__LIST(dc__placed_field) fields = {0};
    for (uint32_t i = 0; i < placement.field_count; i++) {
        if (test(group->shape, placement.fields[i].component) == result) {
            DC__PUSH(arena, &fields, placement.fields[i]);
        }
    }
    placement.fields = fields.items;
    placement.field_count = fields.count;
    return placement;
}

void dc__split_group(dc__resolver *resolver, dc__builder *builder, uint32_t number,
                     dc__placement fields) {
    dc__arena *temp = &builder->scope->temp;
    const dc__slots *slots = builder->base->slots;
    const dc__group *shared = &builder->base->groups[number];
    char *values = dc__arena_take(temp, fields.stride);
    dc__map groups = {0};
    for (uint32_t rank = 0; rank < shared->members; rank++) {
        const dc__slot *member = dc__slots_member(slots, number, rank);
        uint32_t size = 0;
        for (uint32_t i = 0; i < fields.field_count; size += fields.fields[i++].size) {
            memcpy(values + size, dc__placement_row(&fields, member) + fields.fields[i].source,
                   fields.fields[i].size);
        }
        dc__map_entry *alike = dc__map_put_copy(temp, &groups, values, size);
        if (!alike->number) {
            dc__group group = *shared;
            group.shape = dc__resolve_member(resolver, shared, member);
            group.members = 0;
            alike->number = dc__builder_add_group(builder, group);
        }
        dc__slot slot = *member;
        slot.group = (uint32_t)alike->number;
        dc__builder_put_slot(builder, (uint32_t)(member - slots->items), slot);
    }
}
