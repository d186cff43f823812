#include "prefab/piece.h"

dc__piece *dc__piece_open(dc__scope *scope, const dc__shape *base) {
    dc__piece *piece = DC__NEW(&scope->temp, dc__piece);
    piece->scope = scope;
    piece->base = base;
    if (!base) {
        return piece;
    }
    piece->shape = (dc__shape){
        .group_count = base->group_count,
        .groups = base->groups,
        .slots = base->slots,
        .prefab = base->prefab,
        .is_broken = base->is_broken,
        .label = base->label,
        .parents = base->parents,
        .flaws = base->flaws,
    };
    piece->parts.capacity = base->part_count + 4;
    piece->parts.items =
        dc__arena_take(&scope->temp, piece->parts.capacity * sizeof(dc__piece_part));
    for (uint32_t i = 0; i < base->part_count; i++) {
        const dc__part *part = base->parts[i];
        if (part->stack) {
            piece->parts.items[piece->parts.count++] =
                (dc__piece_part){part->id, part->stack, part};
        }
    }
    return piece;
}

static uint32_t first_part_from(const dc__piece *piece, uint32_t id) {
    uint32_t low = 0;
    uint32_t high = piece->parts.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (piece->parts.items[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

dc__piece_part *dc__piece_part_for(dc__piece *piece, uint32_t id) {
    const uint32_t at = first_part_from(piece, id);
    if (at == piece->parts.count || piece->parts.items[at].id != id) {
        DC__PUSH(&piece->scope->temp, &piece->parts, (dc__piece_part){0});
        dc__piece_part *parts = piece->parts.items;
        memmove(&parts[at + 1], &parts[at], (piece->parts.count - 1 - at) * sizeof *parts);
        parts[at] = (dc__piece_part){id};
    }
    return &piece->parts.items[at];
}

void dc__piece_remove_part(dc__piece *piece, uint32_t id) {
    const uint32_t at = first_part_from(piece, id);
    dc__piece_part *parts = piece->parts.items;
    if (at < piece->parts.count && parts[at].id == id) {
        memmove(&parts[at], &parts[at + 1], (--piece->parts.count - at) * sizeof *parts);
    }
}

uint32_t dc__piece_slot_count(const dc__piece *piece) {
    return piece->owns_slots ? piece->slots.count : dc__slots_count(piece->shape.slots);
}

const dc__slot *dc__piece_slot(const dc__piece *piece, uint32_t index) {
    return piece->owns_slots ? &piece->slots.items[index] : &piece->shape.slots->items[index];
}

static uint32_t find_earlier_key(const dc__piece *piece, const char *key, size_t length) {
    const uint32_t count = piece->owns_groups ? piece->groups.count : piece->shape.group_count;
    for (uint32_t i = 0; i < count; i++) {
        const dc__group *group =
            piece->owns_groups ? &piece->groups.items[i].group : &piece->shape.groups[i];
        if (group->members > 0 && dc__group_was(group, key, length)) {
            return group->slot;
        }
    }
    return DC__NONE;
}

uint32_t dc__piece_find_slot(const dc__piece *piece, const char *key, size_t length, bool earlier) {
    uint32_t slot = DC__NONE;
    if (piece->owns_slots) {
        const dc__map_entry *entry = dc__map_find(&piece->slot_numbers, key, length);
        slot = entry && entry->number ? (uint32_t)entry->number - 1 : DC__NONE;
    } else {
        slot = dc__slots_find(piece->shape.slots, key, length);
    }
    return slot == DC__NONE && earlier ? find_earlier_key(piece, key, length) : slot;
}

static void own_groups(dc__piece *piece) {
    for (uint32_t i = 0; !piece->owns_groups && i < piece->shape.group_count; i++) {
        DC__PUSH(&piece->scope->temp, &piece->groups, (dc__piece_group){piece->shape.groups[i]});
    }
    piece->owns_groups = true;
}

dc__piece_group *dc__piece_group_at(dc__piece *piece, uint32_t index) {
    own_groups(piece);
    return &piece->groups.items[index];
}

uint32_t dc__piece_add_group(dc__piece *piece, dc__group group) {
    own_groups(piece);
    DC__PUSH(&piece->scope->temp, &piece->groups, (dc__piece_group){group});
    return piece->groups.count - 1;
}

static void number_slot(dc__piece *piece, const dc__block *key, uint64_t number) {
    dc__map_put(&piece->scope->temp, &piece->slot_numbers, key->data, key->count)->number = number;
}

static void own_slots(dc__piece *piece) {
    own_groups(piece);
    if (piece->owns_slots) {
        return;
    }
    const uint32_t count = dc__slots_count(piece->shape.slots);
    dc__map_reserve(&piece->scope->temp, &piece->slot_numbers, count);
    for (uint32_t i = 0; i < count; i++) {
        DC__PUSH(&piece->scope->temp, &piece->slots, piece->shape.slots->items[i]);
        number_slot(piece, piece->slots.items[i].key, piece->slots.count);
    }
    piece->owns_slots = true;
}

void dc__piece_remove_slot(dc__piece *piece, uint32_t index) {
    own_slots(piece);
    dc__slot *slot = &piece->slots.items[index];
    piece->groups.items[slot->group].group.members--;
    number_slot(piece, slot->key, 0);
    slot->key = NULL;
}

void dc__piece_put_slot(dc__piece *piece, uint32_t index, dc__slot slot) {
    own_slots(piece);
    if (index == DC__NONE) {
        index = piece->slots.count;
        DC__PUSH(&piece->scope->temp, &piece->slots, slot);
    } else {
        dc__piece_remove_slot(piece, index);
        piece->slots.items[index] = slot;
    }
    number_slot(piece, slot.key, (uint64_t)index + 1);
    dc__group *group = &piece->groups.items[slot.group].group;
    group->slot = index;
    group->members++;
}

static void add_required_parts(const dc__context *context, dc__piece *piece) {
    for (uint32_t i = 0; i < piece->parts.count; i++) {
        const uint32_t id = piece->parts.items[i].id;
        const dc__id_list required = context->schemas->required[id];
        for (uint32_t j = 0; j < required.count; j++) {
            const dc__component *component =
                dc__schemas_component(context->schemas, required.items[j]);
            if (component && component->type) {
                dc__piece_part_for(piece, required.items[j]);
            }
        }
        i = required.count ? first_part_from(piece, id) : i;
    }
}

static void finish_parts(dc__context *context, dc__piece *piece, dc__shape *shape) {
    add_required_parts(context, piece);
    const dc__part **parts =
        dc__arena_take(&context->unit->arena, piece->parts.count * sizeof(const dc__part *));
    for (uint32_t i = 0; i < piece->parts.count; i++) {
        const dc__piece_part *entry = &piece->parts.items[i];
        parts[i] = entry->part;
        if (!parts[i] && piece->base) {
            parts[i] = dc__shape_part(piece->base, entry->id);
        }
        if (!parts[i] || parts[i]->stack != entry->stack) {
            parts[i] = dc__part_build(context, entry->id, context->schemas->components[entry->id],
                                      entry->stack);
        }
    }
    shape->parts = parts;
    shape->part_count = piece->parts.count;
}

/* Drops the removed slots, and numbers the groups that are left in order of their first members. */
static void compact_slots(dc__arena *arena, dc__piece *piece, dc__shape *shape) {
    dc__arena *temp = &piece->scope->temp;
    dc__slot *slots = dc__arena_take(arena, piece->slots.count * sizeof *slots);
    uint32_t *numbers = DC__NEW_ARRAY(temp, uint32_t, piece->groups.count);
    dc__piece_group *groups = DC__NEW_ARRAY(temp, dc__piece_group, piece->groups.count);
    uint32_t slot_count = 0;
    uint32_t group_count = 0;
    for (uint32_t i = 0; i < piece->slots.count; i++) {
        dc__slot slot = piece->slots.items[i];
        if (!slot.key) {
            continue;
        }
        if (numbers[slot.group] == 0) {
            groups[group_count] = piece->groups.items[slot.group];
            groups[group_count].group.members = 0;
            groups[group_count].group.slot = slot_count;
            numbers[slot.group] = ++group_count;
        }
        slot.group = numbers[slot.group] - 1;
        slot.rank = groups[slot.group].group.members++;
        slots[slot_count++] = slot;
    }
    piece->groups.items = groups;
    piece->groups.count = group_count;
    shape->slots = slot_count ? dc__slots_new(arena, slots, slot_count) : NULL;
}

const dc__shape *dc__piece_finish(dc__context *context, dc__piece *piece) {
    dc__arena *arena = &context->unit->arena;
    dc__shape *shape = dc__arena_copy(arena, &piece->shape, sizeof *shape);
    finish_parts(context, piece, shape);
    if (piece->owns_slots) {
        compact_slots(arena, piece, shape);
    }
    dc__group *groups = NULL;
    if (piece->owns_groups) {
        shape->group_count = piece->groups.count;
        groups = dc__arena_take(arena, shape->group_count * sizeof *groups);
        for (uint32_t i = 0; i < shape->group_count; i++) {
            const dc__piece_group *entry = &piece->groups.items[i];
            groups[i] = entry->group;
            groups[i].shape =
                entry->open ? dc__piece_finish(context, entry->open) : entry->group.shape;
        }
    }
    dc__shape_seal(arena, shape, groups);
    return shape;
}
