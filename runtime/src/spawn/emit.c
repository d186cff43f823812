#include "spawn/emit.h"

#include "store/tree.h"

void dc__reservation_clear(dc__stage *stage) {
    dc__reservation *reservation = &stage->reservation;
    while (reservation->touched_count > 0) {
        reservation->rows[reservation->touched[--reservation->touched_count]] = 0;
    }
}

DC__COLD static void widen_reservation(dc__scope *scope, dc__stage *stage, uint32_t size) {
    dc__reservation *reservation = &stage->reservation;
    if (!dc__reserve(stage->allocator, &reservation->rows, &reservation->capacity, size,
                     sizeof *reservation->rows) ||
        !dc__reserve(stage->allocator, &reservation->touched, &reservation->touched_capacity, size,
                     sizeof *reservation->touched)) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    while (reservation->size < size) {
        reservation->rows[reservation->size++] = 0;
    }
}

void dc__reservation_rows(dc__scope *scope, dc__stage *stage, uint32_t archetype, uint64_t count) {
    dc__reservation *reservation = &stage->reservation;
    if (archetype >= reservation->size) {
        widen_reservation(scope, stage, archetype + 1);
    }
    if (reservation->rows[archetype] == 0) {
        reservation->touched[reservation->touched_count++] = archetype;
    }
    reservation->rows[archetype] += count;
}

void dc__reservation_shape(dc__scope *scope, dc__stage *stage, const dc__shape *shape,
                           uint64_t count) {
    dc__shape_memo *memo = dc__shape_memo_of(shape);
    if (memo->epoch != stage->epoch) {
        dc__scope_require_ok(
            scope,
            dc__store_archetype(stage->store, (dc__id_list){shape->components, shape->part_count},
                                &memo->archetype));
        memo->epoch = stage->epoch;
    }
    dc__reservation_rows(scope, stage, memo->archetype, count);
    for (uint32_t i = 0; i < shape->group_count; i++) {
        const dc__group *group = &shape->groups[i];
        if (group->count != 0) {
            dc__reservation_shape(scope, stage, group->shape,
                                  count * group->members * dc__group_copies(group));
        }
    }
}

void dc__reservation_reserve(dc__scope *scope, dc__stage *stage) {
    const dc__reservation *reservation = &stage->reservation;
    for (uint32_t i = 0; i < reservation->touched_count; i++) {
        dc__scope_require_ok(scope,
                             dc__store_reserve_rows(stage->store, reservation->touched[i],
                                                    reservation->rows[reservation->touched[i]]));
    }
    dc__reservation_clear(stage);
}

void dc__emit_prepare(dc__scope *scope, const dc__instance_linker *links,
                      const dc__instance_node *node, dc__prepared *prepared) {
    const dc__shape *shape = node->shape;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const dc__part *part = shape->parts[i];
        if (part->has_deep_fixups) {
            const dc__arena_mark mark = dc__arena_save(&scope->temp);
            void *value = dc__arena_copy(&scope->arena,
                                         dc__instance_node_value(scope, node, part, &links->linker),
                                         part->type->size);
            dc__value_keep(&scope->arena, part->type, value);
            DC__PUSH(&scope->arena, &prepared->values, value);
            dc__arena_rewind(&scope->temp, mark);
        }
    }
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        const dc__group *group = &shape->groups[slot->group];
        for (uint32_t copy = 0; group->shape->has_deep_fixups && copy < dc__group_copies(group);
             copy++) {
            const dc__instance_node child = dc__instance_node_child(node, slot, copy);
            dc__emit_prepare(scope, links, &child, prepared);
        }
    }
}

static void personalise(const dc__emission *emission, const dc__instance_node *node, dc__row row) {
    const dc__shape *shape = node->shape;
    for (uint32_t column = 0; column < shape->part_count; column++) {
        const dc__part *part = shape->parts[column];
        if (part->has_deep_fixups) {
            dc__store_assign(emission->store, row, column,
                             emission->prepared->values.items[emission->prepared->taken++]);
        } else if (part->image.fixup_count > 0 || node->placement) {
            dc__instance_node_fix(node, part, &emission->links->linker,
                                  dc__store_cell(emission->store, row, column));
        }
        if (!part->enabled) {
            dc__store_set_enabled(emission->store, row, column, false);
        }
    }
}

static inline dc__row place(const dc__emission *emission, const dc__shape *shape, uint32_t index) {
    const dc__tag tag = {emission->tag.owner,
                         emission->tag.owner < DC__INSTANCE_TAG ? emission->tag.detail : index};
    return dc__store_place(emission->store, emission->links->entities[index], shape->memo.archetype,
                           shape->images, tag);
}

/* Returns the child's index. A plain leaf, as most are, needs no node. */
static inline uint32_t emit_child(const dc__emission *emission, const dc__instance_node *parent,
                                  const dc__slot *slot, uint32_t copy) {
    const dc__group *group = &parent->shape->groups[slot->group];
    if (group->shape->size == 1 && group->shape->is_plain && !group->placement) {
        const uint32_t index = parent->index + group->first + slot->rank + copy;
        place(emission, group->shape, index);
        return index;
    }
    const dc__instance_node child = dc__instance_node_child(parent, slot, copy);
    dc__emit(emission, &child);
    return child.index;
}

dc__row dc__emit(const dc__emission *emission, const dc__instance_node *node) {
    const dc__shape *shape = node->shape;
    const dc_entity *entities = emission->links->entities;
    const dc__row row = place(emission, shape, node->index);
    if (!shape->is_plain || node->placement) {
        personalise(emission, node, row);
    }
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        const uint32_t copies = dc__group_copies(&shape->groups[slot->group]);
        for (uint32_t copy = 0; copy < copies; copy++) {
            const uint32_t child = emit_child(emission, node, slot, copy);
            dc__tree_adopt(emission->store, entities[node->index], entities[child],
                           dc__slot_name(shape, slot, copy));
        }
    }
    return row;
}
