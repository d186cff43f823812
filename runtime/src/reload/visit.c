/* Entities whose change is their own: each gets a list of writes, with its new values ready. */
#include "reload/authors.h"
#include "reload/plan.h"

#include <assert.h>

typedef struct editor {
    dc__reload_plan *plan;
    const dc__store *store;
    const dc__batch *batch;
    const dc__instance_node *before; /* null until a value needs them */
    const dc__instance_node *after;
    dc__instance_linker old_links;
    dc__instance_linker new_links;
} editor;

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

static void add_write(const editor *work, dc__write write, const dc_type *type) {
    if (write.value) {
        write.value = keep_value(work->plan, write, type);
    }
    DC__PUSH(&work->plan->scope->arena, &work->plan->writes, write);
}

static void find_nodes(editor *work) {
    const dc__run *run = work->batch->run;
    assert(run); /* only a definition's edit has values that vary */
    if (!work->after) {
        work->before =
            dc__cohort_node(work->plan, run->cohort, false,
                            dc__series_at(run->before.index, work->batch->first), &work->old_links);
        work->after =
            dc__cohort_node(work->plan, run->cohort, true,
                            dc__series_at(run->after.index, work->batch->first), &work->new_links);
    }
}

static const void *resolved_value(editor *work, const dc__part_change *change) {
    if (!change->varies) {
        return change->after->image.bytes;
    }
    find_nodes(work);
    return dc__instance_node_value(work->plan->scope, work->after, change->after,
                                   &work->new_links.linker);
}

static uint32_t component_at(const editor *work, uint32_t column) {
    return dc__store_components(work->store, work->batch->row.archetype).items[column];
}

/* Given the new type and the fallback, fills in the rest of the conversion and carries it out. */
static void *migrated_value(const editor *work, uint32_t column, const char *name,
                            dc__conversion conversion) {
    dc__arena *temp = &work->plan->scope->temp;
    const dc__field_path field_path = {.name = name};
    conversion.from = dc__store_layout(work->store, component_at(work, column))->type;
    conversion.value = dc__store_value(work->store, work->batch->row, column);
    conversion.field_path = &field_path;
    void *value = dc__arena_alloc(temp, conversion.to->size);
    dc__convert(&work->plan->transitions->converter, temp, conversion, value);
    return value;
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

static const dc__difference *own_differences(const editor *work, const dc__part_change *change,
                                             const void *resolved) {
    dc__arena *temp = &work->plan->scope->temp;
    dc__comparison comparison = dc__transition_comparison(
        work->plan->transitions, work->batch->run->transition, change, temp, true);
    /* A path that the edit left alone was resolved once, so both sides must see one tree. */
    dc__instance_linker links = work->old_links;
    links.pending_names = has_same_paths(change) ? links.pending_names : NULL;
    const dc__typed before = {
        change->before->type,
        dc__instance_node_recall(work->plan->scope, work->before, change->before, &links.linker)};
    return dc__compare(&comparison, change->name, before,
                       (dc__typed){change->after->type, resolved}, change->given);
}

static void edit_component(editor *work, const dc__part_change *change, uint32_t column) {
    dc__arena *temp = &work->plan->scope->temp;
    const dc__row row = work->batch->row;
    const dc_type *type = change->after->type;
    const void *resolved = resolved_value(work, change);
    const dc__difference *differences = change->before && change->varies
                                            ? own_differences(work, change, resolved)
                                            : change->differences;
    const bool takes_over = component_at(work, column) != change->id;
    const bool migrates = change->migrates || takes_over;
    void *value = migrates
                      ? migrated_value(work, column, change->name,
                                       (dc__conversion){.to = type,
                                                        .fallback = resolved,
                                                        .is_resolved = true,
                                                        .given = change->given})
                      : dc__arena_copy(temp, dc__store_value(work->store, row, column), type->size);
    const bool edited = dc__differences_apply(temp, differences, value, 1);
    bool enabled = dc__store_is_enabled(work->store, row, column);
    const bool switched = dc__differences_apply(temp, change->enabled, &enabled, 1);
    if (edited || switched || migrates) {
        add_write(work,
                  (dc__write){change->id, edited || migrates ? value : NULL, enabled,
                              (edited || switched) && !takes_over},
                  type);
    }
}

/* A field that was given at spawn and is in no layer has no other value to go back to. */
static void reset_component(editor *work, const dc__part_change *change, uint32_t column) {
    dc__scope *scope = work->plan->scope;
    const dc_type *type = change->after->type;
    const char *live = dc__store_value(work->store, work->batch->row, column);
    char *value = dc__arena_copy(&scope->temp, resolved_value(work, change), type->size);
    for (uint32_t i = 0; change->given && i < type->count; i++) {
        const dc_field *field = &type->fields[i].base;
        const dc__field_path path = {&(dc__field_path){.name = change->name}, field->name};
        if (dc__given_member(change->given, field->name) &&
            !dc__authors_of(scope, change->after, &path).by_spawn) {
            memcpy(value + field->offset, live + field->offset, field->type->size);
        }
    }
    const bool enabled = change->after->enabled;
    const bool differs = !dc__value_equal(type, value, live);
    if (differs || enabled != dc__store_is_enabled(work->store, work->batch->row, column)) {
        add_write(work, (dc__write){change->id, differs ? value : NULL, enabled, true}, type);
    }
}

static void add_gain(editor *work, const dc__gain *gain) {
    const dc__stage_layouts *layouts = &work->plan->layouts;
    const dc__layout *layout = &layouts->layouts.items[gain->component];
    dc__write write = {gain->component, layout->initial, true};
    if (gain->change && gain->from_column != DC__NONE) {
        return; /* it is edited like one that stays */
    }
    if (gain->change) {
        write.value = resolved_value(work, gain->change);
        write.enabled = gain->change->after->enabled;
    } else if (gain->from_column != DC__NONE) {
        write.value =
            migrated_value(work, gain->from_column, layouts->names[gain->component],
                           (dc__conversion){.to = layout->type, .fallback = layout->initial});
        write.enabled = dc__store_is_enabled(work->store, work->batch->row, gain->from_column);
    }
    add_write(work, write, layout->type);
}

static void edit_entity(dc__reload_plan *plan, const dc__batch *batch) {
    editor work = {plan, plan->stage->store, batch};
    for (uint32_t i = 0; batch->run && i < batch->run->transition->parts.count; i++) {
        const dc__part_change *change = &batch->run->transition->parts.items[i];
        const uint32_t column =
            change->after ? dc__plan_find_column(plan, batch->row.archetype, change->id) : DC__NONE;
        if (column != DC__NONE) {
            (plan->resets ? reset_component : edit_component)(&work, change, column);
        }
    }
    for (uint32_t i = 0; batch->move && i < batch->move->gains.count; i++) {
        add_gain(&work, &batch->move->gains.items[i]);
    }
}

void dc__plan_visits(dc__reload_plan *plan) {
    for (uint32_t i = 0; i < plan->visits.count; i++) {
        dc__visit *visit = &plan->visits.items[i];
        const dc__arena_mark mark = dc__arena_save(&plan->scope->temp);
        const uint32_t first = plan->writes.count;
        edit_entity(plan, &visit->batch);
        visit->first_write = first;
        visit->write_count = plan->writes.count - first;
        dc__arena_rewind(&plan->scope->temp, mark);
    }
}
