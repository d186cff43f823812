#include <inttypes.h>
#include <stdlib.h>

#include "common/json.h"
#include "common/memory.h"
#include "common/query.h"
#include "diecast/diecast.h"
#include "rpc/results.h"
#include "rpc/rpc.h"

enum {
    SLICE_NS = 20 * 1000 * 1000 /* how often a long step looks for a signal */
};

static const char *text_param(const cli_rpc_call *call, const char *name) {
    return cli_json_text(call->params, name);
}

/* Leaves `out` alone if the parameter is absent or null. */
static bool find_entity(cli_rpc_call *call, const char *name, dc_entity *out) {
    const char *path = text_param(call, name);
    return !path || cli_rpc_check(call, dc_entity_find(call->world, (dc_entity){0}, path, out));
}

static bool find_prefab(cli_rpc_call *call, const char *name, dc_prefab *out) {
    const char *prefab = text_param(call, name);
    return !prefab || cli_rpc_check(call, dc_prefab_find(call->world, prefab, out));
}

static bool find_component_of(cli_rpc_call *call, dc_entity *entity, dc_component *component) {
    const char *name = text_param(call, "component");
    return find_entity(call, "entity", entity) &&
           cli_rpc_check(call, dc_component_find(call->world, name, component));
}

/* For a call of the library that took only handles, and so leaves no message. */
static bool check_action(cli_rpc_call *call, dc_status status, const char *action) {
    if (status != DC_OK) {
        cli_rpc_fail(call, status, "cannot %s [%s]", action, dc_status_name(status));
    }
    return status == DC_OK;
}

static void answer_text(cli_rpc_call *call, dc_status status, dc_text *text) {
    if (check_action(call, status, "describe it")) {
        cli_write_bytes(cli_rpc_result(call), text->data, text->length);
    }
    dc_text_free(text);
}

static void world_step(cli_rpc_call *call) {
    cli_session *session = call->rpc->session;
    uint64_t ticks = 1;
    if (dc_json_find(call->params, "ticks")) {
        dc_json_uint64(dc_json_find(call->params, "ticks"), &ticks);
    }
    dc_status status = DC_OK;
    do {
        status = cli_session_step(session, &ticks, uv_hrtime() + SLICE_NS);
    } while (ticks > 0 && status == DC_OK && !cli_signals_received(&session->signals));
    if (check_action(call, status, "complete the tick")) {
        cli_write(cli_rpc_result(call), "{\"tick\":%" PRIu64 "}", dc_world_tick_count(call->world));
    }
}

typedef struct id_list {
    cli_writer *out;
    bool has_items;
} id_list;

static void write_ids(dc_view *view, void *user) {
    id_list *list = user;
    for (uint32_t i = 0; i < view->count; i++) {
        char id[DC_ENTITY_ID_SIZE];
        cli_write_raw(list->out, list->has_items ? ",\"" : "\"");
        cli_write_raw(list->out, dc_entity_id(view->entities[i], id));
        cli_write_raw(list->out, "\"");
        list->has_items = true;
    }
}

static void world_query(cli_rpc_call *call) {
    dc_query query = {0};
    if (cli_rpc_check(call, cli_query_read(call->world, call->params, &query, NULL))) {
        id_list list = {cli_rpc_result(call)};
        cli_write(list.out, "[");
        cli_require(dc_query_each(call->world, query, write_ids, &list));
        cli_write(list.out, "]");
    }
}

static void world_dump(cli_rpc_call *call) {
    cli_result_write_dump(cli_rpc_result(call), call->world);
}

static void world_hash(cli_rpc_call *call) {
    cli_write(cli_rpc_result(call), "\"%016" PRIx64 "\"", dc_world_hash(call->world));
}

static void world_save(cli_rpc_call *call) {
    cli_rpc_check(call, dc_world_save(call->world, text_param(call, "path")));
}

static const char *first_error(const dc_report *report) {
    const dc_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        if (diagnostic->severity == DC_SEVERITY_ERROR) {
            return diagnostic->message;
        }
    }
    return "the save cannot be read";
}

/* A broken project is a result; only a bad save, or the lack of a report, is an error. */
static void answer_report(cli_rpc_call *call, dc_status status, dc_report *report, bool dry_run) {
    if (!report) {
        check_action(call, status, "load it");
        return;
    }
    if (status == DC_INVALID_SAVE) {
        cli_rpc_fail(call, status, "%s", first_error(report));
    } else {
        cli_result_write_report(cli_rpc_result(call), report);
    }
    if (dry_run || status == DC_INVALID_SAVE) {
        dc_report_free(report);
    } else {
        cli_session_keep(call->rpc->session, report);
    }
}

static void world_load(cli_rpc_call *call) {
    dc_report *report = NULL;
    const dc_status status = dc_world_restore(call->world, text_param(call, "path"), &report);
    answer_report(call, status, report, false);
}

static void project_reload(cli_rpc_call *call) {
    const dc_json *given = dc_json_find(call->params, "paths");
    const size_t count = dc_json_count(given);
    const char **paths = cli_allocate(count, sizeof(char *));
    for (size_t i = 0; i < count; i++) {
        paths[i] = dc_json_string(dc_json_item(given, i));
    }
    const dc_reload_desc desc = {.size = sizeof desc,
                                 .dry_run = dc_json_bool(dc_json_find(call->params, "dry_run")),
                                 .paths = given ? paths : NULL,
                                 .path_count = count};
    dc_report *report = NULL;
    const dc_status status = dc_world_reload(call->world, &desc, &report);
    answer_report(call, status, report, desc.dry_run);
    free(paths);
}

static void entity_get(cli_rpc_call *call) {
    dc_entity entity = {0};
    if (find_entity(call, "entity", &entity)) {
        dc_text text = {0};
        answer_text(call, dc_entity_describe(call->world, entity, &text), &text);
    }
}

static void entity_spawn(cli_rpc_call *call) {
    dc_spawn_desc desc = {.size = sizeof desc, .name = text_param(call, "name")};
    if (!find_prefab(call, "prefab", &desc.prefab) || !find_entity(call, "parent", &desc.parent)) {
        return;
    }
    char *components = cli_json_print(dc_json_find(call->params, "components"));
    dc_entity entity = {0};
    desc.components = components;
    if (cli_rpc_check(call, dc_entity_spawn_with(call->world, &desc, 1, &entity))) {
        char id[DC_ENTITY_ID_SIZE];
        cli_write_json_string(cli_rpc_result(call), dc_entity_id(entity, id));
    }
    free(components);
}

static void entity_destroy(cli_rpc_call *call) {
    dc_entity entity = {0};
    if (find_entity(call, "entity", &entity)) {
        check_action(call, dc_entity_destroy(call->world, entity), "destroy the entity");
    }
}

static void entity_set(cli_rpc_call *call) {
    dc_entity entity = {0};
    dc_component component = {0};
    if (find_component_of(call, &entity, &component)) {
        char *value = cli_json_print(dc_json_find(call->params, "value"));
        cli_rpc_check(call, dc_entity_merge(call->world, entity, component, value));
        free(value);
    }
}

static void entity_remove(cli_rpc_call *call) {
    dc_entity entity = {0};
    dc_component component = {0};
    if (find_component_of(call, &entity, &component)) {
        check_action(call, dc_entity_remove(call->world, entity, component), "remove it");
    }
}

static void entity_enable(cli_rpc_call *call) {
    dc_entity entity = {0};
    dc_component component = {0};
    if (!find_component_of(call, &entity, &component)) {
        return;
    }
    const bool enabled = dc_json_bool(dc_json_find(call->params, "enabled"));
    const dc_status status = dc_entity_enable(call->world, entity, component, enabled);
    if (status == DC_UNKNOWN_COMPONENT) {
        cli_rpc_fail(call, status, "\"%s\" has no \"%s\"", text_param(call, "entity"),
                     text_param(call, "component"));
    } else {
        check_action(call, status, "switch the component");
    }
}

static void entity_reparent(cli_rpc_call *call) {
    dc_entity entity = {0};
    dc_entity parent = {0};
    if (!find_entity(call, "entity", &entity) || !find_entity(call, "parent", &parent)) {
        return;
    }
    const char *name = text_param(call, "entity");
    const dc_status status = dc_entity_reparent(call->world, entity, parent);
    if (status == DC_CYCLE) {
        cli_rpc_fail(call, status, "\"%s\" cannot go below itself", name);
    } else if (status == DC_DUPLICATE_NAME) {
        cli_rpc_fail(call, status, "the new parent already has a child named like \"%s\"", name);
    } else if (status == DC_INVALID_VALUE) {
        cli_rpc_fail(call, status, "\"%s\" is the scene's root, which cannot be moved", name);
    } else {
        check_action(call, status, "move the entity");
    }
}

static void prefab_show(cli_rpc_call *call) {
    dc_prefab prefab = {0};
    if (find_prefab(call, "name", &prefab)) {
        dc_text text = {0};
        answer_text(call, dc_prefab_describe(call->world, prefab, &text), &text);
    }
}

const cli_rpc_method cli_rpc_methods[] = {
    {"world.step", world_step, {{"ticks", CLI_RPC_COUNT}}, .works_unloaded = true},
    {"world.query",
     world_query,
     {{"all", CLI_RPC_STRINGS},
      {"any", CLI_RPC_STRINGS},
      {"none", CLI_RPC_STRINGS},
      {"disabled", CLI_RPC_STRINGS}}},
    {"world.dump", world_dump},
    {"world.hash", world_hash},
    {"world.save", world_save, {{"path", CLI_RPC_STRING, .required = true}}, .takes_path = true},
    {"world.load",
     world_load,
     {{"path", CLI_RPC_STRING, .required = true}},
     .takes_path = true,
     .works_unloaded = true},
    {"entity.get", entity_get, {{"entity", CLI_RPC_STRING, .required = true}}},
    {"entity.spawn",
     entity_spawn,
     {{"prefab", CLI_RPC_STRING, .nullable = true},
      {"parent", CLI_RPC_STRING, .nullable = true},
      {"name", CLI_RPC_STRING, .nullable = true},
      {"components", CLI_RPC_OBJECT}}},
    {"entity.destroy", entity_destroy, {{"entity", CLI_RPC_STRING, .required = true}}},
    {"entity.set",
     entity_set,
     {{"entity", CLI_RPC_STRING, .required = true},
      {"component", CLI_RPC_STRING, .required = true},
      {"value", CLI_RPC_OBJECT, .required = true, .nullable = true}}},
    {"entity.remove",
     entity_remove,
     {{"entity", CLI_RPC_STRING, .required = true},
      {"component", CLI_RPC_STRING, .required = true}}},
    {"entity.enable",
     entity_enable,
     {{"entity", CLI_RPC_STRING, .required = true},
      {"component", CLI_RPC_STRING, .required = true},
      {"enabled", CLI_RPC_BOOL, .required = true}}},
    {"entity.reparent",
     entity_reparent,
     {{"entity", CLI_RPC_STRING, .required = true},
      {"parent", CLI_RPC_STRING, .required = true, .nullable = true}}},
    {"prefab.show", prefab_show, {{"name", CLI_RPC_STRING, .required = true}}},
    {"project.reload",
     project_reload,
     {{"dry_run", CLI_RPC_BOOL}, {"paths", CLI_RPC_STRINGS}},
     .takes_path = true,
     .works_unloaded = true},
    {0},
};
