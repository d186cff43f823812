/* Entities whose change is their own: each gets a list of writes, with its new values ready. */
#include "reload/plan.h"

#include <stdlib.h>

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

/* Instances mostly end up alike, and then they go on sharing their strings, lists and maps. */
static const void *keep_value(dc__reload_plan *plan, dc__write write, const dc_type *type) {
    dc__arena *arena = &plan->scope->arena;
    dc__map_entry *latest = type->block_count > 0
                                ? dc__map_put_copy(arena, &plan->latest_values, &write.component,
                                                   sizeof write.component)
                                : NULL;
    void *kept = dc__arena_copy(arena, write.value, type->size);
    if (latest && latest->constant) {
        dc__value_share(type, kept, latest->constant);
    }
    dc__value_keep(arena, type, kept);
    if (latest) {
        latest->constant = kept;
    }
    return kept;
}

static void add_write(editor *work, dc__write write, const dc_type *type) {
    dc__arena *arena = &work->plan->scope->arena;
    if (write.value) {
        write.value = keep_value(work->plan, write, type);
    }
    DC__PUSH(arena, &work->plan->writes, write);
    work->edit.write_count++;
    work->changed |= write.form != DC__WRITE_MIGRATE;
    work->moves |= write.form == DC__WRITE_ADD || write.form == DC__WRITE_REMOVE;
}

static int by_component(const void *left, const void *right) {
    const dc__write *a = left;
    const dc__write *b = right;
    return (a->component > b->component) - (a->component < b->component);
}

/* Sorts the writes by component, as an archetype's columns are. */
static uint32_t find_archetype(const editor *work) {
    dc__scope *scope = work->plan->scope;
    const dc__id_list old = dc__store_components(work->store, work->row.archetype);
    dc__write *writes = &work->plan->writes.items[work->edit.first_write];
    qsort(writes, work->edit.write_count, sizeof *writes, by_component);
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
        dc__reservation_rows(plan->scope, plan->stage, work->edit.archetype, 1);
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

static uint32_t component_at(const editor *work, uint32_t column) {
    return dc__store_components(work->store, work->row.archetype).items[column];
}

static uint32_t heir_of(const dc__reload_plan *plan, uint32_t component) {
    return dc__heir_of(plan->project->schemas, component, plan->stage->layouts.names[component]);
}

/* The column of a component, or else of one that it has just taken over with x-was; or DC__NONE. */
static uint32_t find_column(const editor *work, uint32_t component) {
    const dc__id_list components = dc__store_components(work->store, work->row.archetype);
    uint32_t column = dc__store_column(work->store, work->row.archetype, component);
    for (uint32_t i = 0; column == DC__NONE && i < components.count; i++) {
        column = heir_of(work->plan, components.items[i]) == component ? i : DC__NONE;
    }
    return column;
}

static bool is_written(const editor *work, uint32_t component) {
    for (uint32_t i = 0; i < work->edit.write_count; i++) {
        if (work->plan->writes.items[work->edit.first_write + i].component == component) {
            return true;
        }
    }
    return false;
}

/* Given the new type and the fallback, fills in the rest of the conversion and carries it out. */
static void *migrated_value(const editor *work, uint32_t column, const char *name,
                            dc__conversion conversion) {
    dc__arena *temp = &work->plan->scope->temp;
    const dc__field_path field_path = {.name = name};
    conversion.from = dc__store_layout(work->store, component_at(work, column))->type;
    conversion.value = dc__store_value(work->store, work->row, column);
    conversion.field_path = &field_path;
    void *value = dc__arena_alloc(temp, conversion.to->size);
    dc__convert(&work->plan->transitions.converter, temp, conversion, value);
    return value;
}

/* Hands a deleted component's value to the one that took it over. False if there is none to. */
static bool pass_on(editor *work, uint32_t column, bool is_dropped) {
    const dc__stage_layouts *layouts = &work->plan->layouts;
    const uint32_t heir = heir_of(work->plan, component_at(work, column));
    if (is_deleted(work->plan, heir) || find_column(work, heir) != column) {
        return false;
    }
    if (!is_dropped && !is_written(work, heir)) {
        const dc__layout *layout = &layouts->layouts.items[heir];
        const void *value =
            migrated_value(work, column, layouts->names[heir],
                           (dc__conversion){.to = layout->type, .fallback = layout->initial});
        const bool enabled = dc__store_is_enabled(work->store, work->row, column);
        add_write(work, (dc__write){DC__WRITE_ADD, heir, value, enabled}, layout->type);
    }
    return true;
}

/* Removes the deleted components, and warns of each even if the definition drops it too. */
static void drop_deleted(editor *work) {
    dc__reload_plan *plan = work->plan;
    const dc__id_list components = dc__store_components(work->store, work->row.archetype);
    for (uint32_t column = 0; column < components.count; column++) {
        const uint32_t id = components.items[column];
        if (!is_deleted(plan, id)) {
            continue;
        }
        const bool is_dropped = is_written(work, id);
        if (!is_dropped) {
            add_write(work, (dc__write){DC__WRITE_REMOVE, id}, NULL);
        }
        if (!pass_on(work, column, is_dropped) &&
            dc__map_put_copy(&plan->scope->arena, &plan->transitions.converter.warned, &id,
                             sizeof id)
                    ->number++ == 0) {
            dc__warning(
                plan->scope, DC_VALUE_RESET, NULL,
                "the component \"%s\" is gone, and was removed from the entities that still had it",
                plan->stage->layouts.names[id]);
        }
    }
}

static const char *next_path(const dc__image *image, uint32_t *index) {
    const char *path = NULL;
    while (!path && *index < image->fixup_count) {
        path = image->fixups[(*index)++].path.text;
    }
    return path;
}

static bool has_same_paths(const dc__part_change *change) {
    for (uint32_t i = 0, j = 0;;) {
        const char *old = next_path(&change->before->image, &i);
        const char *now = next_path(&change->after->image, &j);
        if (!old || !now || strcmp(old, now) != 0) {
            return !old && !now;
        }
    }
}

static void edit_component(editor *work, const dc__visit *visit, const dc__part_change *change,
                           uint32_t column) {
    dc__arena *temp = &work->plan->scope->temp;
    const dc__part *after = change->after;
    const void *resolved = change->varies ? dc__instance_node_value(temp, visit->after, after,
                                                                    &visit->instance->after.linker)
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
        const dc__comparison comparison = dc__transition_comparison(
            &work->plan->transitions, visit->transition, change, temp, true);
        /* A path that the edit left alone was resolved once, so both sides must see one tree. */
        dc__instance_linker links = visit->instance->before;
        links.pending_names = has_same_paths(change) ? links.pending_names : NULL;
        const dc__typed before = {
            change->before->type,
            dc__instance_node_value(temp, visit->before, change->before, &links.linker)};
        differences = dc__compare(&comparison, change->name, before,
                                  (dc__typed){after->type, resolved}, change->given);
    }
    const bool takes_over = component_at(work, column) != change->id;
    const bool migrates = change->migrates || takes_over;
    void *value = migrates ? migrated_value(work, column, change->name,
                                            (dc__conversion){.to = after->type,
                                                             .fallback = resolved,
                                                             .is_resolved = true,
                                                             .given = change->given})
                           : dc__arena_copy(temp, dc__store_value(work->store, work->row, column),
                                            after->type->size);
    const bool edited = dc__differences_apply(temp, differences, value);
    bool enabled = dc__store_is_enabled(work->store, work->row, column);
    const bool switched = dc__differences_apply(temp, change->enabled, &enabled);
    if (edited || switched || migrates) {
        const dc__write_form in_place = edited || switched ? DC__WRITE_CHANGE : DC__WRITE_MIGRATE;
        add_write(work,
                  (dc__write){takes_over ? DC__WRITE_ADD : in_place, change->id,
                              edited || migrates ? value : NULL, enabled},
                  after->type);
    }
}

static void edit_entity(dc__reload_plan *plan, const dc__visit *visit, dc_entity entity) {
    editor work = open_editor(plan, entity);
    for (uint32_t i = 0; i < visit->transition->parts.count; i++) {
        const dc__part_change *change = &visit->transition->parts.items[i];
        const uint32_t column = change->after
                                    ? find_column(&work, change->id)
                                    : dc__store_column(work.store, work.row.archetype, change->id);
        if (change->after && (column != DC__NONE || !change->before)) {
            edit_component(&work, visit, change, column);
        } else if (column != DC__NONE && change->stays) {
            change->presence->kept_given++;
        } else if (column != DC__NONE) {
            change->presence->taken++;
            add_write(&work, (dc__write){DC__WRITE_REMOVE, change->id}, NULL);
        }
    }
    drop_deleted(&work);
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
        if (!dc__plan_is_marked(plan, entity, DC__MARK_DESTROYED | DC__MARK_VISITED)) {
            const dc__arena_mark mark = dc__arena_save(&plan->scope->temp);
            editor work = open_editor(plan, entity);
            drop_deleted(&work);
            close_editor(&work);
            dc__arena_rewind(&plan->scope->temp, mark);
        }
    }
}

void dc__plan_edits(dc__reload_plan *plan) {
    for (uint32_t i = 0; i < plan->visits.count; i++) {
        const dc__visit *visit = &plan->visits.items[i];
        const dc_entity entity = visit->instance->before.entities[visit->before->index];
        if (!dc__plan_is_marked(plan, entity, DC__MARK_DESTROYED)) {
            const dc__arena_mark mark = dc__arena_save(&plan->scope->temp);
            edit_entity(plan, visit, entity);
            dc__arena_rewind(&plan->scope->temp, mark);
        }
    }
    for (uint32_t i = 0;
         plan->layouts.region != plan->stage->layouts.region && i < plan->archetype_count; i++) {
        strip_archetype(plan, i);
    }
}
