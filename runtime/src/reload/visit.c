/* Entities whose change is their own: each gets a list of writes, with its new values ready. */
#include "reload/plan.h"

typedef struct editor {
    dc__reload_plan *plan;
    dc__store *store;
    dc__row row;
    dc__entity_edit edit;
    bool changed;
    bool moves;
} editor;

static editor open_editor(dc__reload_plan *plan, dc_entity entity) {
    const dc__row row = dc__store_row(plan->stage->store, entity);
    return (editor){plan, plan->stage->store, row, {entity, row.archetype, plan->writes.count}};
}

static void add_write(editor *work, dc__write write, const dc_type *type) {
    dc__arena *arena = &work->plan->scope->arena;
    if (write.value) {
        void *kept = dc__arena_copy(arena, write.value, type->size);
        dc__value_keep(arena, type, kept);
        write.value = kept;
    }
    DC__PUSH(arena, &work->plan->writes, write);
    work->edit.write_count++;
    work->changed |= write.form != DC__WRITE_MIGRATE;
    work->moves |= write.form == DC__WRITE_ADD || write.form == DC__WRITE_REMOVE;
}

/* The writes are sorted by component, as an archetype's columns are. */
static uint32_t find_archetype(const editor *work) {
    dc__scope *scope = work->plan->scope;
    const dc__id_list old = dc__store_components(work->store, work->row.archetype);
    const dc__write *writes = &work->plan->writes.items[work->edit.first_write];
    uint32_t *ids =
        dc__arena_take(&scope->temp, ((size_t)old.count + work->edit.write_count) * sizeof *ids);
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < old.count || j < work->edit.write_count;) {
        const uint32_t had = i < old.count ? old.items[i] : DC__NONE;
        const uint32_t written = j < work->edit.write_count ? writes[j].component : DC__NONE;
        if (had < written || writes[j].form != DC__WRITE_REMOVE) {
            ids[count++] = had < written ? had : written;
        }
        i += had <= written;
        j += written <= had;
    }
    uint32_t archetype = 0;
    dc__scope_require_ok(scope,
                         dc__store_archetype(work->store, (dc__id_list){ids, count}, &archetype));
    return archetype;
}

static void close_editor(editor *work) {
    dc__reload_plan *plan = work->plan;
    if (work->moves) {
        work->edit.archetype = find_archetype(work);
        dc__demand_rows(plan->scope, plan->stage, work->edit.archetype, 1);
    }
    if (work->edit.write_count > 0) {
        DC__PUSH(&plan->scope->arena, &plan->edits, work->edit);
    }
    plan->changed += work->changed;
    dc__plan_mark(plan, work->edit.entity,
                  DC__MARK_VISITED | (work->changed ? DC__MARK_COUNTED : 0U));
}

static bool is_deleted(const dc__reload_plan *plan, uint32_t component) {
    return !dc__schemas_component(plan->project->schemas, component);
}

/* Removes the deleted components with ids from `*column`'s up to, but without, `end`. */
static void drop_deleted(editor *work, uint32_t *column, uint32_t end) {
    dc__reload_plan *plan = work->plan;
    const dc__id_list components = dc__store_components(work->store, work->row.archetype);
    for (; *column < components.count && components.items[*column] < end; ++*column) {
        const uint32_t id = components.items[*column];
        if (!is_deleted(plan, id)) {
            continue;
        }
        add_write(work, (dc__write){DC__WRITE_REMOVE, id}, NULL);
        if (dc__map_put_copy(&plan->scope->arena, &plan->transitions.converter.warned, &id,
                             sizeof id)
                ->number++ == 0) {
            dc__warning(
                plan->scope, DC_VALUE_RESET, NULL,
                "the component \"%s\" is gone, and was removed from the entities that still had it",
                plan->stage->layouts.names[id]);
        }
    }
}

static void *live_value(const editor *work, const dc__part_change *change, uint32_t column,
                        const void *resolved) {
    dc__arena *temp = &work->plan->scope->temp;
    const dc_type *type = change->after->type;
    const void *cell = dc__store_value(work->store, work->row, column);
    if (!change->migrates) {
        return dc__arena_copy(temp, cell, type->size);
    }
    void *value = dc__arena_alloc(temp, type->size);
    const dc__conversion conversion = {dc__store_layout(work->store, change->id)->type,
                                       cell,
                                       type,
                                       resolved,
                                       true,
                                       &(dc__trail){.name = change->name}};
    dc__convert(&work->plan->transitions.converter, temp, conversion, value);
    return value;
}

static void edit_component(editor *work, const dc__visit *visit, const dc__part_change *change,
                           uint32_t column) {
    dc__arena *temp = &work->plan->scope->temp;
    const dc__part *after = change->after;
    const void *resolved =
        change->varies ? dc__site_value(temp, visit->after, after, &visit->kin->after.linker)
                       : after->image.bytes;
    if (column == DC__NONE) {
        change->presence->taken++;
        add_write(work, (dc__write){DC__WRITE_ADD, change->id, resolved, after->enabled},
                  after->type);
        return;
    }
    const dc__difference *differences = change->differences;
    if (!change->before) {
        ++*(change->given ? &change->presence->kept_given : &change->presence->kept_modified);
    } else if (change->varies) {
        const dc__comparison comparison =
            dc__transition_comparison(&work->plan->transitions, visit->transition, temp, true);
        const dc__typed before = {
            change->before->type,
            dc__site_value(temp, visit->before, change->before, &visit->kin->before.linker)};
        differences = dc__compare(&comparison, change->name, before,
                                  (dc__typed){after->type, resolved}, change->given);
    }
    void *value = live_value(work, change, column, resolved);
    const bool edited = dc__differences_apply(temp, differences, value);
    bool enabled = dc__store_is_enabled(work->store, work->row, column);
    const bool switched = dc__differences_apply(temp, change->enabled, &enabled);
    if (edited || switched || change->migrates) {
        const dc__write_form form = edited || switched ? DC__WRITE_CHANGE : DC__WRITE_MIGRATE;
        add_write(work,
                  (dc__write){form, change->id, edited || change->migrates ? value : NULL, enabled},
                  after->type);
    }
}

static void edit_entity(dc__reload_plan *plan, const dc__visit *visit, dc_entity entity) {
    editor work = open_editor(plan, entity);
    uint32_t passed = 0;
    for (uint32_t i = 0; i < visit->transition->parts.count; i++) {
        const dc__part_change *change = &visit->transition->parts.items[i];
        const uint32_t column = dc__store_column(work.store, work.row.archetype, change->id);
        drop_deleted(&work, &passed, change->id);
        passed += column != DC__NONE;
        if (change->after && (column != DC__NONE || !change->before)) {
            edit_component(&work, visit, change, column);
        } else if (column != DC__NONE && change->stays) {
            change->presence->kept_given++;
        } else if (column != DC__NONE) {
            change->presence->taken++;
            add_write(&work, (dc__write){DC__WRITE_REMOVE, change->id}, NULL);
        }
    }
    drop_deleted(&work, &passed, DC__NONE);
    close_editor(&work);
}

static void strip_archetype(dc__reload_plan *plan, uint32_t archetype) {
    const dc__store *store = plan->stage->store;
    const dc__id_list components = dc__store_components(store, archetype);
    bool has_deleted = false;
    for (uint32_t i = 0; i < components.count; i++) {
        has_deleted |= is_deleted(plan, components.items[i]);
    }
    for (dc__row row = {archetype, 0};
         has_deleted && row.index < dc__store_row_count(store, archetype); row.index++) {
        const dc_entity entity = *dc__store_entity_at(store, row);
        if (!dc__plan_is_marked(plan, entity, DC__MARK_DOOMED | DC__MARK_VISITED)) {
            const dc__arena_mark mark = dc__arena_save(&plan->scope->temp);
            editor work = open_editor(plan, entity);
            drop_deleted(&work, &(uint32_t){0}, DC__NONE);
            close_editor(&work);
            dc__arena_rewind(&plan->scope->temp, mark);
        }
    }
}

void dc__plan_edits(dc__reload_plan *plan) {
    for (uint32_t i = 0; i < plan->visits.count; i++) {
        const dc__visit *visit = &plan->visits.items[i];
        const dc_entity entity = visit->kin->before.entities[visit->before->index];
        if (!dc__plan_is_marked(plan, entity, DC__MARK_DOOMED)) {
            const dc__arena_mark mark = dc__arena_save(&plan->scope->temp);
            edit_entity(plan, visit, entity);
            dc__arena_rewind(&plan->scope->temp, mark);
        }
    }
    for (uint32_t i = 0;
         plan->layouts.unit != plan->stage->layouts.unit && i < plan->archetype_count; i++) {
        strip_archetype(plan, i);
    }
}
