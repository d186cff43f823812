#include "resolve/builder.h"

#include "merge/overlay.h"

dc__builder *dc__builder_open(dc__scope *scope, const dc__shape *base) {
    dc__builder *builder = DC__NEW(&scope->temp, dc__builder);
    builder->scope = scope;
    builder->base = base;
    if (!base) {
        return builder;
    }
    builder->shape = dc__shape_unsealed(base);
    builder->parts.capacity = base->part_count + 4;
    builder->parts.items =
        dc__arena_take(&scope->temp, builder->parts.capacity * sizeof(dc__builder_part));
    for (uint32_t i = 0; i < base->part_count; i++) {
        const dc__part *part = base->parts[i];
        if (part->stack) {
            builder->parts.items[builder->parts.count++] =
                (dc__builder_part){part->id, part->stack, part};
        }
    }
    return builder;
}

static uint32_t first_part_from(const dc__builder *builder, uint32_t id) {
    uint32_t low = 0;
    uint32_t high = builder->parts.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (builder->parts.items[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

dc__builder_part *dc__builder_part_for(dc__builder *builder, uint32_t id) {
    const uint32_t at = first_part_from(builder, id);
    if (at == builder->parts.count || builder->parts.items[at].id != id) {
        DC__PUSH(&builder->scope->temp, &builder->parts, (dc__builder_part){0});
        dc__builder_part *parts = builder->parts.items;
        memmove(&parts[at + 1], &parts[at], (builder->parts.count - 1 - at) * sizeof *parts);
        parts[at] = (dc__builder_part){id};
    }
    return &builder->parts.items[at];
}

void dc__builder_remove_part(dc__builder *builder, uint32_t id) {
    const uint32_t at = first_part_from(builder, id);
    dc__builder_part *parts = builder->parts.items;
    if (at < builder->parts.count && parts[at].id == id) {
        memmove(&parts[at], &parts[at + 1], (--builder->parts.count - at) * sizeof *parts);
    }
}

const dc__slot *dc__builder_slot(const dc__builder *builder, uint32_t index) {
    return builder->owns_slots ? &builder->slots.items[index] : &builder->shape.slots->items[index];
}

typedef DC__LIST(uint32_t) group_list;

/* Takes in the groups that were added since it last ran. */
static void index_earlier_keys(dc__builder *builder) {
    dc__arena *temp = &builder->scope->temp;
    for (; builder->indexed_groups < builder->groups.count; builder->indexed_groups++) {
        const dc__name_list was = builder->groups.items[builder->indexed_groups].group.was;
        for (uint32_t i = 0; i < was.count; i++) {
            dc__map_entry *entry =
                dc__map_put_text(temp, &builder->earlier_keys, was.items[i].text);
            if (!entry->pointer) {
                entry->pointer = DC__NEW(temp, group_list);
            }
            group_list *claimants = entry->pointer;
            DC__PUSH(temp, claimants, builder->indexed_groups);
        }
    }
}

static uint32_t find_earlier_key(dc__builder *builder, const char *key, size_t length) {
    if (!builder->owns_groups) {
        return dc__shape_find_slot(&builder->shape, key, length);
    }
    index_earlier_keys(builder);
    const dc__map_entry *entry = dc__map_find(&builder->earlier_keys, key, length);
    const group_list *claimants = entry ? entry->constant : NULL;
    for (uint32_t i = 0; claimants && i < claimants->count; i++) {
        const dc__group *group = &builder->groups.items[claimants->items[i]].group;
        if (group->members > 0) {
            return group->slot;
        }
    }
    return DC__NONE;
}

uint32_t dc__builder_find_slot(dc__builder *builder, const char *key, size_t length, bool earlier) {
    uint32_t slot = DC__NONE;
    if (builder->owns_slots) {
        const dc__map_entry *entry = dc__map_find(&builder->slot_numbers, key, length);
        slot = entry && entry->number ? (uint32_t)entry->number - 1 : DC__NONE;
    } else {
        slot = dc__slots_find(builder->shape.slots, key, length);
    }
    return slot == DC__NONE && earlier ? find_earlier_key(builder, key, length) : slot;
}

const char *dc__builder_suggest_key(dc__builder *builder, const char *key) {
    if (!builder->owns_slots) {
        return dc__slots_suggest(builder->scope, builder->shape.slots, key);
    }
    if (!builder->keys) {
        builder->keys = dc__dictionary_new(
            builder->scope, dc__slot_keys(builder->slots.items, builder->slots.count));
    }
    return dc__dictionary_suggest(builder->keys, key);
}

static void own_groups(dc__builder *builder) {
    for (uint32_t i = 0; !builder->owns_groups && i < builder->shape.group_count; i++) {
        DC__PUSH(&builder->scope->temp, &builder->groups,
                 (dc__builder_group){builder->shape.groups[i]});
    }
    builder->owns_groups = true;
}

dc__builder_group *dc__builder_group_at(dc__builder *builder, uint32_t index) {
    own_groups(builder);
    return &builder->groups.items[index];
}

uint32_t dc__builder_add_group(dc__builder *builder, dc__group group) {
    own_groups(builder);
    DC__PUSH(&builder->scope->temp, &builder->groups, (dc__builder_group){group});
    return builder->groups.count - 1;
}

static void number_slot(dc__builder *builder, const dc__block *key, uint64_t number) {
    dc__map_put(&builder->scope->temp, &builder->slot_numbers, key->data, key->count)->number =
        number;
}

static void own_slots(dc__builder *builder) {
    own_groups(builder);
    if (builder->owns_slots) {
        return;
    }
    const uint32_t count = dc__slots_count(builder->shape.slots);
    dc__map_reserve(&builder->scope->temp, &builder->slot_numbers, count);
    for (uint32_t i = 0; i < count; i++) {
        DC__PUSH(&builder->scope->temp, &builder->slots, builder->shape.slots->items[i]);
        number_slot(builder, builder->slots.items[i].key, builder->slots.count);
    }
    builder->owns_slots = true;
}

void dc__builder_remove_slot(dc__builder *builder, uint32_t index) {
    own_slots(builder);
    dc__slot *slot = &builder->slots.items[index];
    builder->groups.items[slot->group].group.members--;
    number_slot(builder, slot->key, 0);
    slot->key = NULL;
    builder->keys = NULL;
}

void dc__builder_put_slot(dc__builder *builder, uint32_t index, dc__slot slot) {
    own_slots(builder);
    if (index == DC__NONE) {
        index = builder->slots.count;
        DC__PUSH(&builder->scope->temp, &builder->slots, slot);
        builder->keys = NULL;
    } else {
        builder->groups.items[builder->slots.items[index].group].group.members--;
        builder->slots.items[index] = slot;
    }
    number_slot(builder, slot.key, (uint64_t)index + 1);
    dc__group *group = &builder->groups.items[slot.group].group;
    group->slot = index;
    group->members++;
}

static void add_required_parts(const dc__context *context, dc__builder *builder) {
    for (uint32_t i = 0; i < builder->parts.count; i++) {
        const uint32_t id = builder->parts.items[i].id;
        const dc__id_list required = context->schemas->required[id];
        for (uint32_t j = 0; j < required.count; j++) {
            const dc__component *component =
                dc__schemas_component(context->schemas, required.items[j]);
            if (component && component->type) {
                dc__builder_part_for(builder, required.items[j]);
            }
        }
        i = required.count ? first_part_from(builder, id) : i;
    }
}

static const dc__part *finish_part(dc__context *context, const dc__builder *builder,
                                   const dc__builder_part *entry) {
    const dc__part *part = entry->part;
    if (part && part->stack != entry->stack) {
        part = dc__part_overlay(context, part, entry->stack);
    } else if (!part && builder->base) {
        part = dc__shape_part(builder->base, entry->id);
    }
    return part && part->stack == entry->stack
               ? part
               : dc__part_build(context, entry->id, context->schemas->components[entry->id],
                                entry->stack);
}

static void finish_parts(dc__context *context, dc__builder *builder, dc__shape *shape) {
    add_required_parts(context, builder);
    const dc__part **parts =
        dc__arena_take(&context->region->arena, builder->parts.count * sizeof(const dc__part *));
    for (uint32_t i = 0; i < builder->parts.count; i++) {
        parts[i] = finish_part(context, builder, &builder->parts.items[i]);
    }
    shape->parts = parts;
    shape->part_count = builder->parts.count;
}

/* Drops the removed slots, and numbers the groups that are left in order of their first members. */
static void compact_slots(dc__arena *arena, dc__builder *builder, dc__shape *shape) {
    dc__arena *temp = &builder->scope->temp;
    dc__slot *slots = dc__arena_take(arena, builder->slots.count * sizeof *slots);
    uint32_t *numbers = DC__NEW_ARRAY(temp, uint32_t, builder->groups.count);
    dc__builder_group *groups = DC__NEW_ARRAY(temp, dc__builder_group, builder->groups.count);
    uint32_t slot_count = 0;
    uint32_t group_count = 0;
    for (uint32_t i = 0; i < builder->slots.count; i++) {
        dc__slot slot = builder->slots.items[i];
        if (!slot.key) {
            continue;
        }
        if (numbers[slot.group] == 0) {
            groups[group_count] = builder->groups.items[slot.group];
            groups[group_count].group.members = 0;
            groups[group_count].group.slot = slot_count;
            numbers[slot.group] = ++group_count;
        }
        slot.group = numbers[slot.group] - 1;
        slot.rank = groups[slot.group].group.members++;
        slots[slot_count++] = slot;
    }
    builder->groups.items = groups;
    builder->groups.count = group_count;
    shape->slots = slot_count ? dc__slots_new(arena, slots, slot_count) : NULL;
}

const dc__shape *dc__builder_finish(dc__context *context, dc__builder *builder) {
    dc__arena *arena = &context->region->arena;
    dc__shape *shape = dc__arena_copy(arena, &builder->shape, sizeof *shape);
    finish_parts(context, builder, shape);
    if (builder->owns_slots) {
        compact_slots(arena, builder, shape);
    }
    dc__group *groups = NULL;
    if (builder->owns_groups) {
        shape->group_count = builder->groups.count;
        groups = dc__arena_take(arena, shape->group_count * sizeof *groups);
        for (uint32_t i = 0; i < shape->group_count; i++) {
            const dc__builder_group *entry = &builder->groups.items[i];
            groups[i] = entry->group;
            groups[i].shape =
                entry->open ? dc__builder_finish(context, entry->open) : entry->group.shape;
        }
    }
    dc__shape_seal(arena, shape, groups);
    return shape;
}
