/* Fills the new column of each component whose type changes: first with defaults for what is new,
 * and then with resolved values for the batches that have them. A visit writes its own later. */
#include "reload/plan.h"

#include <assert.h>

/* Neighbouring rows, in the old layout and the new. */
typedef struct cells {
    const dc_type *from;
    const char *old;
    const dc_type *to;
    char *staged;
    uint32_t count;
} cells;

static void move_field(dc__reload_plan *plan, const cells *rows, const dc__field_move *move) {
    const char *old = rows->old + move->old_offset;
    char *staged = rows->staged + move->offset;
    if (move->old_type == move->type) {
        dc__copy_strided(staged, rows->to->size, old, rows->from->size, move->type->size,
                         rows->count);
        return;
    }
    for (size_t i = 0; i < rows->count; i++) {
        dc__convert(&plan->transitions->converter, NULL,
                    (dc__conversion){move->old_type, old + i * rows->from->size, move->type},
                    staged + i * rows->to->size);
    }
}

/* A null map stands for the same layout. */
static void copy_rows(dc__reload_plan *plan, const cells *rows, const dc__layout_map *map,
                      const void *initial) {
    const size_t size = rows->to->size;
    dc__values_release(plan->stage->allocator, rows->to, rows->staged, size, rows->count);
    if (map) {
        dc__copy_strided(rows->staged, size, initial, 0, size, rows->count);
    } else {
        memcpy(rows->staged, rows->old, size * rows->count);
    }
    for (uint32_t i = 0; map && i < map->fields.count; i++) {
        if (map->fields.items[i].old_type) {
            move_field(plan, rows, &map->fields.items[i]);
        }
    }
    dc__values_retain(rows->to, rows->staged, size, rows->count);
}

/* Each row shares the blocks of the one before where they are equal. */
static void convert_rows(dc__reload_plan *plan, const cells *rows, const dc_entity *entities,
                         dc__conversion conversion, const void **previous) {
    dc__scope *scope = plan->scope;
    for (size_t i = 0; i < rows->count; i++) {
        if (dc__plan_is_marked(plan, entities[i], DC__MARK_DESTROYED)) {
            continue;
        }
        const dc__arena_mark mark = dc__arena_save(&scope->temp);
        void *value = dc__arena_alloc(&scope->temp, rows->to->size);
        conversion.value = rows->old + i * rows->from->size;
        dc__convert(&plan->transitions->converter, &scope->temp, conversion, value);
        if (*previous) {
            dc__value_share(rows->to, value, *previous);
        }
        dc__scope_require_ok(
            scope, dc__value_own(scope->allocator, rows->to, value) ? DC_OK : DC_OUT_OF_MEMORY);
        char *staged = rows->staged + i * rows->to->size;
        dc__value_release(scope->allocator, rows->to, staged);
        *previous = memcpy(staged, value, rows->to->size);
        dc__arena_rewind(&scope->temp, mark);
    }
}

static void migrate_column(dc__reload_plan *plan, uint32_t archetype, uint32_t column,
                           uint32_t id) {
    const dc__store *store = plan->stage->store;
    const dc_type *from = dc__store_layout(store, id)->type;
    const dc__component *component = dc__schemas_component(plan->project->schemas, id);
    if (!component || component->type == from || component->type->size == 0) {
        return;
    }
    assert(from); /* the component has a column */
    const dc_type *to = component->type;
    const dc__layout_map *map =
        dc__type_same_layout(from, to)
            ? NULL
            : dc__layout_map_between(&plan->transitions->converter, from, to);
    const dc__field_path field_path = {.name = component->name.text};
    const void *initial = plan->layouts.layouts.items[id].initial;
    const void *previous = NULL;
    for (dc__row row = {archetype, 0}; row.index < dc__store_row_count(store, archetype);
         row.index += DC__CHUNK_ROWS) {
        const cells rows = {from, dc__store_value(store, row, column), to,
                            dc__store_staged_cell(store, row, column), dc__store_run(store, row)};
        if (!map || map->is_whole) {
            copy_rows(plan, &rows, map, initial);
        } else {
            convert_rows(plan, &rows, dc__store_entity_at(store, row),
                         (dc__conversion){from, NULL, to, initial, false, &field_path}, &previous);
        }
    }
}

static void resolve_new_fields(const dc__reload_plan *plan, const dc__batch *batch,
                               const dc__part_change *change) {
    const dc__store *store = plan->stage->store;
    const uint32_t column = dc__store_column(store, batch->row.archetype, change->id);
    char *staged = column == DC__NONE ? NULL : dc__store_staged_cell(store, batch->row, column);
    const size_t stride = change->after->type->size;
    for (uint32_t i = 0; staged && i < change->new_fields->fields.count; i++) {
        const dc__field_move *move = &change->new_fields->fields.items[i];
        if (move->is_new) {
            char *field = staged + move->offset;
            dc__values_release(plan->stage->allocator, move->type, field, stride, batch->count);
            dc__node_range_fill(&batch->run->after,
                                (dc__range_values){change->after, move->offset, move->type->size,
                                                   batch->first, batch->count},
                                field, stride);
            dc__values_retain(move->type, field, stride, batch->count);
        }
    }
}

void dc__plan_migration(dc__reload_plan *plan) {
    const dc__store *store = plan->stage->store;
    for (uint32_t archetype = 0; archetype < plan->archetype_count; archetype++) {
        const dc__id_list components = dc__store_components(store, archetype);
        for (uint32_t column = 0;
             dc__store_row_count(store, archetype) > 0 && column < components.count; column++) {
            migrate_column(plan, archetype, column, components.items[column]);
        }
    }
}

void dc__plan_new_fields(dc__reload_plan *plan) {
    for (uint32_t i = 0; i < plan->batches.count; i++) {
        const dc__batch *batch = &plan->batches.items[i];
        for (uint32_t j = 0; batch->run && j < batch->run->transition->parts.count; j++) {
            if (batch->run->transition->parts.items[j].new_fields) {
                resolve_new_fields(plan, batch, &batch->run->transition->parts.items[j]);
            }
        }
    }
}
