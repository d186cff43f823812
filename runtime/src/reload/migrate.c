/* Fills the new column of each component whose type changes, with defaults for what is new. An
 * entity that has a resolved value for the component is then written once more, by its edit. */
#include "reload/plan.h"

#include <assert.h>

/* `previous` is null, or an earlier row's result, whose blocks it shares where they are equal. */
static void migrate_cell(dc__reload_plan *plan, dc__conversion conversion, const void *previous,
                         void *staged) {
    dc__scope *scope = plan->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    void *value = dc__arena_alloc(&scope->temp, conversion.to->size);
    dc__convert(&plan->transitions.converter, &scope->temp, conversion, value);
    if (previous) {
        dc__value_share(conversion.to, value, previous);
    }
    dc__scope_require_ok(
        scope, dc__value_own(scope->allocator, conversion.to, value) ? DC_OK : DC_OUT_OF_MEMORY);
    memcpy(staged, value, conversion.to->size);
    dc__arena_rewind(&scope->temp, mark);
}

static void copy_column(const dc__store *store, uint32_t archetype, uint32_t column,
                        const dc_type *type) {
    for (dc__row row = {archetype, 0}; row.index < dc__store_row_count(store, archetype);) {
        const uint32_t count = dc__store_run(store, row);
        char *staged = memcpy(dc__store_staged_cell(store, row, column),
                              dc__store_cell(store, row, column), (size_t)count * type->size);
        for (uint32_t i = 0; type->block_count > 0 && i < count; i++) {
            dc__value_retain(type, staged + (size_t)i * type->size);
        }
        row.index += count;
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
    if (dc__type_same_layout(from, component->type)) {
        copy_column(store, archetype, column, from);
        return;
    }
    const dc__field_path field_path = {.name = component->name.text};
    dc__conversion conversion = {
        from, NULL, component->type, plan->layouts.layouts.items[id].initial, false, &field_path};
    const void *previous = NULL;
    for (dc__row row = {archetype, 0}; row.index < dc__store_row_count(store, archetype);
         row.index++) {
        if (!dc__plan_is_marked(plan, *dc__store_entity_at(store, row), DC__MARK_DESTROYED)) {
            conversion.value = dc__store_value(store, row, column);
            void *staged = dc__store_staged_cell(store, row, column);
            migrate_cell(plan, conversion, previous, staged);
            previous = staged;
        }
    }
}

void dc__plan_migration(dc__reload_plan *plan) {
    dc__store *store = plan->stage->store;
    dc__scope_require_ok(plan->scope, dc__store_stage_layouts(store, plan->layouts.layouts));
    for (uint32_t archetype = 0; archetype < plan->archetype_count; archetype++) {
        const dc__id_list components = dc__store_components(store, archetype);
        for (uint32_t column = 0;
             dc__store_row_count(store, archetype) > 0 && column < components.count; column++) {
            migrate_column(plan, archetype, column, components.items[column]);
        }
    }
}
