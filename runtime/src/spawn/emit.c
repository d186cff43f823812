#include "spawn/emit.h"

#include "store/tree.h"

void dc__demand_clear(dc__stage *stage) {
    dc__demand *demand = &stage->demand;
    while (demand->touched_count > 0) {
        demand->rows[demand->touched[--demand->touched_count]] = 0;
    }
}

static void widen_demand(dc__scope *scope, dc__stage *stage, uint32_t size) {
    dc__demand *demand = &stage->demand;
    if (!dc__reserve(stage->allocator, &demand->rows, &demand->capacity, size,
                     sizeof *demand->rows) ||
        !dc__reserve(stage->allocator, &demand->touched, &demand->touched_capacity, size,
                     sizeof *demand->touched)) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    while (demand->size < size) {
        demand->rows[demand->size++] = 0;
    }
}

void dc__demand_rows(dc__scope *scope, dc__stage *stage, uint32_t archetype, uint64_t count) {
    dc__demand *demand = &stage->demand;
    if (archetype >= demand->size) {
        widen_demand(scope, stage, archetype + 1);
    }
    if (demand->rows[archetype] == 0) {
        demand->touched[demand->touched_count++] = archetype;
    }
    demand->rows[archetype] += count;
}

void dc__demand_shape(dc__scope *scope, dc__stage *stage, const dc__shape *shape, uint64_t count) {
    dc__shape_memo *memo = dc__shape_memo_of(shape);
    if (memo->epoch != stage->epoch) {
        dc__scope_require_ok(
            scope,
            dc__store_archetype(stage->store, (dc__id_list){shape->components, shape->part_count},
                                &memo->archetype));
        memo->epoch = stage->epoch;
    }
    dc__demand_rows(scope, stage, memo->archetype, count);
    for (uint32_t i = 0; i < shape->group_count; i++) {
        const dc__group *group = &shape->groups[i];
        if (group->count != 0) {
            dc__demand_shape(scope, stage, group->shape,
                             count * group->members * dc__group_copies(group));
        }
    }
}

void dc__demand_reserve(dc__scope *scope, dc__stage *stage) {
    const dc__demand *demand = &stage->demand;
    for (uint32_t i = 0; i < demand->touched_count; i++) {
        dc__scope_require_ok(scope, dc__store_reserve_rows(stage->store, demand->touched[i],
                                                           demand->rows[demand->touched[i]]));
    }
    dc__demand_clear(stage);
}

void dc__emit_prepare(dc__scope *scope, const dc__family *family, const dc__site *site,
                      dc__prepared *prepared) {
    const dc__shape *shape = site->shape;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const dc__part *part = shape->parts[i];
        if (part->has_deep_fixups) {
            const dc__arena_mark mark = dc__arena_save(&scope->temp);
            void *value = dc__arena_copy(&scope->arena,
                                         dc__site_value(&scope->temp, site, part, &family->linker),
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
            const dc__site child = dc__site_child(site, slot, copy);
            dc__emit_prepare(scope, family, &child, prepared);
        }
    }
}

static void personalise(const dc__emission *emission, const dc__site *site, dc__row row) {
    const dc__shape *shape = site->shape;
    for (uint32_t column = 0; column < shape->part_count; column++) {
        const dc__part *part = shape->parts[column];
        if (part->has_deep_fixups) {
            dc__store_assign(emission->store, row, column,
                             emission->prepared->values.items[emission->prepared->taken++]);
        } else if (part->image.fixup_count > 0 || site->placement) {
            dc__site_fix(site, part, &emission->family->linker,
                         dc__store_cell(emission->store, row, column));
        }
        if (!part->enabled) {
            dc__store_set_enabled(emission->store, row, column, false);
        }
    }
}

dc__row dc__emit(const dc__emission *emission, const dc__site *site) {
    const dc__shape *shape = site->shape;
    const dc_entity *entities = emission->family->entities;
    const dc__tag tag = {emission->tag.owner, emission->tag.owner < DC__INSTANCE_TAG
                                                  ? emission->tag.detail
                                                  : site->index};
    const dc__row row = dc__store_place(emission->store, entities[site->index],
                                        shape->memo.archetype, shape->images, tag);
    if (!shape->is_plain || site->placement) {
        personalise(emission, site, row);
    }
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        const uint32_t copies = dc__group_copies(&shape->groups[slot->group]);
        for (uint32_t copy = 0; copy < copies; copy++) {
            const dc__site child = dc__site_child(site, slot, copy);
            dc__emit(emission, &child);
            dc__tree_adopt(emission->store, entities[site->index], entities[child.index],
                           dc__slot_name(shape, slot, copy));
        }
    }
    return row;
}
