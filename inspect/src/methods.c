/* The stable methods, which docs/rpc.md describes. */
#include "methods.h"

#include <inttypes.h>
#include <stdio.h>

#include "shared/query.h"
#include "shared/reports.h"

static const char *text_param(const dc__rpc_call *call, const char *name) {
    return dc__member_text(call->params, name);
}

static bool find_prefab(dc__rpc_call *call, const char *name, dc_prefab *out) {
    const char *prefab = text_param(call, name);
    return !prefab || dc__rpc_check(call, dc_prefab_find(call->world, prefab, out));
}

/* For a call of the library that took only handles, and so leaves no message. */
static bool check_action(dc__rpc_call *call, dc_status status, const char *action) {
    if (status != DC_OK) {
        dc__rpc_fail(call, status, "cannot %s [%s]", action, dc_status_name(status));
    }
    return status == DC_OK;
}

/* Takes over the library's JSON. */
static void put_description(dc__rpc_call *call, cJSON *parent, const char *key, dc_status status,
                            dc_text *text) {
    if (check_action(call, status, "describe it")) {
        dc__put_raw(parent, key, text->data);
    }
    dc_text_free(text);
}

static void put_entity(dc__rpc_call *call, cJSON *parent, const char *key, dc_entity entity) {
    dc_text text = {0};
    put_description(call, parent, key, dc_entity_describe(call->world, entity, &text), &text);
}

void dc__rpc_step(dc__rpc_call *call) {
    const dc_inspector_desc *desc = &call->state->desc;
    uint64_t ticks = 1;
    dc_json_uint64(dc_json_find(call->params, "ticks"), &ticks);
    dc_status status = desc->step ? desc->step(desc->user, ticks) : DC_OK;
    for (; !desc->step && ticks > 0 && status == DC_OK; ticks--) {
        status = dc_world_step(call->world);
    }
    if (dc__rpc_check(call, status)) {
        dc__put_count(dc__put_object(call->reply, "result"), "tick",
                      dc_world_tick_count(call->world));
    }
}

static void put_ids(dc_view *view, void *list) {
    for (uint32_t i = 0; i < view->count; i++) {
        dc__put_id(list, NULL, view->entities[i]);
    }
}

static void world_query(dc__rpc_call *call) {
    dc_query query = {0};
    const dc_json *culprit = NULL;
    if (dc__rpc_check(call, dc__query_from_json(call->world, call->params, &query, &culprit))) {
        cJSON *ids = dc__put_array(call->reply, "result");
        dc__rpc_check(call, dc_query_each(call->world, query, put_ids, ids));
    }
}

static void world_dump(dc__rpc_call *call) {
    cJSON *dump = dc__put_object(call->reply, "result");
    dc__put_count(dump, "tick", dc_world_tick_count(call->world));
    cJSON *entities = dc__put_array(dump, "entities");
    for (dc_entity each = {0}; !call->failed && (each = dc_entity_next(call->world, each)).bits;) {
        put_entity(call, entities, NULL, each);
    }
}

static void world_hash(dc__rpc_call *call) {
    char digits[17];
    (void)snprintf(digits, sizeof digits, "%016" PRIx64, dc_world_hash(call->world));
    dc__put_text(call->reply, "result", digits);
}

static void world_save(dc__rpc_call *call) {
    dc__rpc_check(call, dc_world_save(call->world, text_param(call, "path")));
}

/* A broken project is a result; only a bad save, or the lack of a report, is an error. */
static void answer_report(dc__rpc_call *call, dc_status status, dc_report *report, bool dry_run) {
    if (!report) {
        check_action(call, status, "load it");
        return;
    }
    if (status == DC_INVALID_SAVE) {
        dc__rpc_fail(call, status, "%s", dc__report_first_error(report));
    } else {
        dc__put_report(call->reply, "result", report);
    }
    if (dry_run || status == DC_INVALID_SAVE) {
        dc_report_free(report);
    } else {
        dc__rpc_note_reload(call->state, report);
    }
}

static void world_load(dc__rpc_call *call) {
    dc_report *report = NULL;
    const dc_status status = dc_world_restore(call->world, text_param(call, "path"), &report);
    answer_report(call, status, report, false);
}

static void world_restart(dc__rpc_call *call) {
    dc_report *report = NULL;
    const dc_status status = dc_world_restart(call->world, NULL, &report);
    answer_report(call, status, report, false);
}

static void project_reload(dc__rpc_call *call) {
    const dc_json *given = dc_json_find(call->params, "paths");
    const char **paths = dc__rpc_strings(call, "paths");
    if (!paths) {
        return;
    }
    const dc_reload_desc desc = {.size = sizeof desc,
                                 .dry_run = dc_json_bool(dc_json_find(call->params, "dry_run")),
                                 .paths = given ? paths : NULL,
                                 .path_count = dc_json_count(given)};
    dc_report *report = NULL;
    const dc_status status = dc_world_reload(call->world, &desc, &report);
    answer_report(call, status, report, desc.dry_run);
    dc_world_realloc(call->world, (void *)paths, 0);
}

static void entity_get(dc__rpc_call *call) {
    dc_entity entity = {0};
    if (dc__rpc_entity(call, "entity", &entity)) {
        put_entity(call, call->reply, "result", entity);
    }
}

/* The parameter "states". Free `*out` with dc_world_realloc, also if the call has failed. */
static bool find_states(dc__rpc_call *call, dc_state **out, size_t *count) {
    const dc_json *given = dc_json_find(call->params, "states");
    *count = dc_json_count(given);
    *out = dc_world_realloc(call->world, NULL, (*count + 1) * sizeof **out);
    dc_status status = *out ? DC_OK : DC_OUT_OF_MEMORY;
    for (size_t i = 0; status == DC_OK && i < *count; i++) {
        const dc_json *choice = dc_json_item(given, i);
        status = dc_state_find(call->world, dc_json_key(choice), dc_json_string(choice), *out + i);
    }
    return dc__rpc_check(call, status);
}

static void entity_spawn(dc__rpc_call *call) {
    dc_spawn_desc desc = {.size = sizeof desc, .name = text_param(call, "name")};
    const dc_json *components = dc_json_find(call->params, "components");
    dc_state *states = NULL;
    size_t count = 0;
    dc_text layer = {0};
    dc_entity entity = {0};
    if (find_prefab(call, "prefab", &desc.prefab) && dc__rpc_entity(call, "parent", &desc.parent) &&
        find_states(call, &states, &count) &&
        (!components || dc__rpc_check(call, dc_json_print(components, &layer)))) {
        desc.components = layer.data;
        desc.states = states;
        desc.state_count = count;
        if (dc__rpc_check(call, dc_entity_spawn_with(call->world, &desc, 1, &entity))) {
            dc__put_id(call->reply, "result", entity);
        }
    }
    dc_text_free(&layer);
    dc_world_realloc(call->world, states, 0);
}

static void entity_switch(dc__rpc_call *call) {
    dc_entity entity = {0};
    dc_state *states = NULL;
    size_t count = 0;
    if (dc__rpc_entity(call, "entity", &entity) && find_states(call, &states, &count)) {
        dc__rpc_check(call, dc_entity_switch(call->world, entity, states, count));
    }
    dc_world_realloc(call->world, states, 0);
}

static void entity_become(dc__rpc_call *call) {
    dc_entity entity = {0};
    dc_prefab prefab = {0};
    if (dc__rpc_entity(call, "entity", &entity) && find_prefab(call, "prefab", &prefab)) {
        dc__rpc_check(call, dc_entity_become(call->world, entity, prefab));
    }
}

static void entity_reset(dc__rpc_call *call) {
    dc_entity entity = {0};
    if (dc__rpc_entity(call, "entity", &entity)) {
        dc__rpc_check(call, dc_entity_reset(call->world, entity));
    }
}

static void entity_destroy(dc__rpc_call *call) {
    dc_entity entity = {0};
    if (dc__rpc_entity(call, "entity", &entity)) {
        check_action(call, dc_entity_destroy(call->world, entity), "destroy the entity");
    }
}

static void entity_set(dc__rpc_call *call) {
    dc_entity entity = {0};
    dc_component component = {0};
    dc_text value = {0};
    if (dc__rpc_component_of(call, &entity, &component) &&
        dc__rpc_check(call, dc_json_print(dc_json_find(call->params, "value"), &value))) {
        dc__rpc_check(call, dc_entity_merge(call->world, entity, component, value.data));
    }
    dc_text_free(&value);
}

static void entity_remove(dc__rpc_call *call) {
    dc_entity entity = {0};
    dc_component component = {0};
    if (dc__rpc_component_of(call, &entity, &component)) {
        check_action(call, dc_entity_remove(call->world, entity, component), "remove it");
    }
}

static void entity_enable(dc__rpc_call *call) {
    dc_entity entity = {0};
    dc_component component = {0};
    if (!dc__rpc_component_of(call, &entity, &component)) {
        return;
    }
    const bool enabled = dc_json_bool(dc_json_find(call->params, "enabled"));
    const dc_status status = dc_entity_enable(call->world, entity, component, enabled);
    if (status == DC_UNKNOWN_COMPONENT) {
        dc__rpc_fail(call, status, "\"%s\" has no \"%s\"", text_param(call, "entity"),
                     text_param(call, "component"));
    } else {
        check_action(call, status, "switch the component");
    }
}

static void entity_reparent(dc__rpc_call *call) {
    dc_entity entity = {0};
    dc_entity parent = {0};
    if (!dc__rpc_entity(call, "entity", &entity) || !dc__rpc_entity(call, "parent", &parent)) {
        return;
    }
    const char *name = text_param(call, "entity");
    const dc_status status = dc_entity_reparent(call->world, entity, parent);
    if (status == DC_CYCLE) {
        dc__rpc_fail(call, status, "\"%s\" cannot go below itself", name);
    } else if (status == DC_DUPLICATE_NAME) {
        dc__rpc_fail(call, status, "the new parent already has a child named like \"%s\"", name);
    } else if (status == DC_INVALID_VALUE) {
        dc__rpc_fail(call, status, "\"%s\" is the scene's root, which cannot be moved", name);
    } else {
        check_action(call, status, "move the entity");
    }
}

static void prefab_show(dc__rpc_call *call) {
    dc_prefab prefab = {0};
    if (find_prefab(call, "name", &prefab)) {
        dc_text text = {0};
        put_description(call, call->reply, "result", dc_prefab_describe(call->world, prefab, &text),
                        &text);
    }
}

const dc__rpc_method dc__rpc_methods[] = {
    {"world.step", dc__rpc_step, .works_unloaded = true},
    {"world.query", world_query},
    {"world.dump", world_dump},
    {"world.hash", world_hash},
    {"world.save", world_save, .takes_path = true},
    {"world.load", world_load, .takes_path = true, .works_unloaded = true},
    {"world.restart", world_restart},
    {"entity.get", entity_get},
    {"entity.spawn", entity_spawn},
    {"entity.destroy", entity_destroy},
    {"entity.set", entity_set},
    {"entity.remove", entity_remove},
    {"entity.enable", entity_enable},
    {"entity.reparent", entity_reparent},
    {"entity.switch", entity_switch},
    {"entity.become", entity_become},
    {"entity.reset", entity_reset},
    {"entity.apply", dc__rpc_apply},
    {"prefab.show", prefab_show},
    {"project.reload", project_reload, .takes_path = true, .works_unloaded = true},
    {0},
};
