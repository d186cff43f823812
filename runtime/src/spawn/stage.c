#include "spawn/stage.h"

#include "shape/instance_node.h"
#include "store/tree.h"

#include <stdio.h>

dc__stage *dc__stage_create(const dc_allocator *allocator, uint32_t entity_limit) {
    dc__stage *stage = dc__alloc(allocator, sizeof *stage);
    dc__store *store = stage ? dc__store_create(allocator) : NULL;
    if (!store) {
        dc__free(allocator, stage);
        return NULL;
    }
    *stage = (dc__stage){allocator, store, .origins = {allocator}, .epoch = 1,
                         .entity_limit = entity_limit};
    dc__store_set_erase_hook(store, dc__origins_forget, &stage->origins);
    return stage;
}

static void forget_switches(dc__stage *stage) {
    if (stage->switches.scope) {
        dc__scope_close(stage->switches.scope);
        dc__free(stage->allocator, stage->switches.scope);
    }
    stage->switches.scope = NULL;
    stage->switches.shortcuts = NULL;
}

void dc__stage_sweep(dc__stage *stage) {
    forget_switches(stage);
    dc__origins_sweep(&stage->origins);
}

void dc__stage_set_preview(dc__stage *stage, const dc__prefab *preview) {
    if (preview) {
        dc__region_retain(preview->region);
    }
    dc__region_release(stage->preview ? stage->preview->region : NULL);
    stage->preview = preview;
}

void dc__stage_free(dc__stage *stage) {
    if (!stage) {
        return;
    }
    forget_switches(stage);
    dc__stage_set_preview(stage, NULL);
    dc__store_free(stage->store);
    dc__origins_free(&stage->origins);
    dc__region_release(stage->layouts.region);
    dc__region_release(stage->project ? stage->project->region : NULL);
    dc__free(stage->allocator, stage->reservation.rows);
    dc__free(stage->allocator, stage->reservation.touched);
    dc__free(stage->allocator, stage);
}

void dc__stage_exchange(dc__stage *a, dc__stage *b) {
    forget_switches(a);
    forget_switches(b);
    dc__store_exchange(a->store, b->store);
    const dc__stage first = *a;
    *a = *b;
    *b = first;
    b->store = a->store;
    a->store = first.store;
}

dc_status dc__stage_fail(dc__stage *stage, dc_status status, const char *format, ...) {
    if (!dc__store_is_locked(stage->store)) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(stage->error, sizeof stage->error, format, arguments);
        va_end(arguments);
        stage->miss = DC_OK;
    }
    return status;
}

dc_status dc__stage_try(dc__stage *stage, dc__task_fn *task, void *context) {
    dc__scope scope;
    dc__scope_open(&scope, stage->allocator);
    dc_status status = dc__scope_try(&scope, task, context);
    const dc__diagnostic *error = status == DC_OK && scope.diagnostics.errors
                                      ? dc__first_error(scope.diagnostics.raised)
                                      : NULL;
    if (error) {
        status = dc__stage_fail(stage, error->code, "%s", error->message);
    } else if (status != DC_OK) {
        dc__stage_fail(stage, status, "%s", dc_status_name(status));
    }
    dc__scope_close(&scope);
    return status;
}

static bool is_alive(const void *store, dc_entity entity) {
    return dc__store_is_alive(store, entity);
}

dc__value_style dc__stage_style(const dc__stage *stage) {
    static const dc__names no_names = {0};
    return (dc__value_style){stage->project ? stage->project->prefab_names : &no_names, is_alive,
                             stage->store};
}

/* The child that the parent's definition now calls by another key. */
static dc_entity find_renamed_child(const dc__stage *stage, dc_entity parent, dc__step step) {
    const dc__shape *shape =
        dc__provenance_shape(dc__provenance_of(&stage->origins, stage->store, parent));
    const uint32_t slot = shape ? dc__shape_find_slot(shape, step.key, step.length) : DC__NONE;
    if (slot == DC__NONE) {
        return (dc_entity){0};
    }
    const dc__block *key = shape->slots->items[slot].key;
    return dc__tree_find_child(stage->store, parent, key->data, key->count, step.copy);
}

dc_entity dc__stage_step(const dc__stage *stage, dc_entity from, dc__step step) {
    if (step.form == DC__STEP_UP) {
        return dc__tree_parent(stage->store, from);
    }
    if (step.form == DC__STEP_DOWN) {
        const dc_entity child =
            dc__tree_find_child(stage->store, from, step.key, step.length, step.copy);
        return child.bits ? child : find_renamed_child(stage, from, step);
    }
    return step.form == DC__STEP_INVALID ? (dc_entity){0} : from;
}

dc_entity dc__stage_find(const dc__stage *stage, dc_entity from, const char *path) {
    dc__store *store = stage->store;
    if (path[0] == '#' || path[0] == '\0') {
        const dc_entity entity = dc__entity_parse(path);
        return dc__store_is_alive(store, entity) ? entity : (dc_entity){0};
    }
    dc_entity at = path[0] == '/' ? dc__tree_root(store) : from;
    path += path[0] == '/';
    while (*path && dc__store_is_alive(store, at)) {
        at = dc__stage_step(stage, at, dc__path_next(&path));
    }
    return dc__store_is_alive(store, at) ? at : (dc_entity){0};
}

uint32_t dc__stage_prefab_of(const dc__stage *stage, dc_entity entity) {
    const dc__shape *shape =
        dc__provenance_shape(dc__provenance_of(&stage->origins, stage->store, entity));
    return shape ? dc__names_follow(stage->project->prefab_names, shape->prefab) : 0;
}
