#include "inspect/inspector.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "diecast/diecast.h"
#include "inspect/methods.h"
#include "rpc/results.h"

enum {
    MOST_TICKS = 1000, /* of one step */
    KEY_LEASE_MS = 1500
};

/* Null unless exactly one entity has a Keyboard. */
static dc_entity find_keyboard(dc_world *world, dc_component *component) {
    dc_entity entity = {0};
    if (dc_component_find(world, "Keyboard", component) != DC_OK ||
        dc_entity_singleton(world, *component, &entity) != DC_OK) {
        return (dc_entity){0};
    }
    return entity;
}

static dc_status set_keyboard(dc_world *world, const char *json) {
    dc_component component = {0};
    const dc_entity entity = find_keyboard(world, &component);
    return entity.bits ? dc_entity_merge(world, entity, component, json) : DC_OK;
}

static void release_keys(uv_timer_t *timer) {
    const cli_inspector *inspector = timer->data;
    /* A schema that refuses an empty list leaves nothing to be done. */
    (void)set_keyboard(inspector->loop->session->world, "{\"down\":[]}");
}

/* The page repeats this call for as long as it holds a key. */
static void hold_keys(cli_rpc_call *call) {
    cli_inspector *inspector = call->rpc->user;
    char *value = cli_json_print(call->params);
    if (cli_rpc_check(call, set_keyboard(call->world, value))) {
        uv_timer_stop(&inspector->release);
        if (dc_json_count(dc_json_find(call->params, "down")) > 0) {
            uv_update_time(inspector->release.loop);
            uv_timer_start(&inspector->release, release_keys, KEY_LEASE_MS, 0);
        }
    }
    free(value);
}

static void write_systems(cli_writer *out, const dc_world *world) {
    const dc_system_info *system = NULL;
    cli_write(out, "[");
    for (size_t i = 0; (system = dc_world_system(world, i)); i++) {
        cli_write(out,
                  "%s{\"name\":\"%s\",\"enabled\":%s,\"runs\":%" PRIu64
                  ",\"seconds\":%.9f,\"total\":%.9f}",
                  i ? "," : "", system->name, system->enabled ? "true" : "false", system->runs,
                  system->seconds, system->total_seconds);
    }
    cli_write(out, "]");
}

static void tell_status(cli_rpc_call *call) {
    const cli_inspector *inspector = call->rpc->user;
    const cli_session *session = call->rpc->session;
    dc_component keyboard = {0};
    const bool has_keyboard = session->started && find_keyboard(call->world, &keyboard).bits;
    cli_writer *out = cli_rpc_result(call);
    cli_write(out, "{\"title\":\"%s\",\"started\":%s,\"watching\":%s,\"paused\":%s,\"keyboard\":%s",
              inspector->title, session->started ? "true" : "false",
              session->watching ? "true" : "false", inspector->loop->paused ? "true" : "false",
              has_keyboard ? "true" : "false");
    cli_write(out, ",\"tick\":%" PRIu64 ",\"entities\":%zu,\"reloads\":%" PRIu64 ",\"systems\":",
              dc_world_tick_count(call->world), dc_entity_count(call->world), session->reloads);
    write_systems(out, call->world);
    cli_write(out, "}");
}

/* The latest report, and the source line of each of its diagnostics. */
static void tell_report(cli_rpc_call *call) {
    const dc_report *report = call->rpc->session->latest;
    const dc_diagnostic *diagnostic = NULL;
    cli_writer *out = cli_rpc_result(call);
    cli_write(out, "{\"report\":");
    cli_result_write_report(out, report);
    cli_write(out, ",\"excerpts\":[");
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        const dc_location *place = &diagnostic->location;
        cli_write(out, "%s{\"text\":\"%s\",\"caret\":%u}", i ? "," : "",
                  place->excerpt ? place->excerpt : "", place->caret);
    }
    cli_write(out, "],\"values\":[");
    const dc_change *change = NULL;
    for (size_t i = 0; (change = dc_report_change(report, i)); i++) {
        cli_write(out, "%s{\"before\":", i ? "," : "");
        cli_write_json_string(out, change->before);
        cli_write(out, ",\"after\":");
        cli_write_json_string(out, change->after);
        cli_write(out, "}");
    }
    cli_write(out, "]}");
}

static void set_paused(cli_rpc_call *call) {
    const cli_inspector *inspector = call->rpc->user;
    inspector->loop->paused = dc_json_bool(dc_json_find(call->params, "paused"));
}

/* Stands in for the RPC's own: it is bounded, and its ticks count towards --ticks. */
static void step(cli_rpc_call *call) {
    cli_loop *loop = ((cli_inspector *)call->rpc->user)->loop;
    const dc_json *given = dc_json_find(call->params, "ticks");
    uint64_t ticks = 1;
    if (given && dc_json_uint64(given, &ticks) && ticks > MOST_TICKS) {
        cli_rpc_fail(call, DC_LIMIT_EXCEEDED, "a step has at most %d ticks", MOST_TICKS);
        return;
    }
    if (loop->limited && ticks > loop->limit - loop->ticks) {
        ticks = loop->limit - loop->ticks;
    }
    uint64_t left = ticks;
    const dc_status status = cli_session_step(loop->session, &left, UINT64_MAX);
    loop->ticks += ticks - left;
    if (status != DC_OK) {
        cli_rpc_fail(call, status, "cannot complete the tick [%s]", dc_status_name(status));
        return;
    }
    cli_write(cli_rpc_result(call), "{\"tick\":%" PRIu64 "}", dc_world_tick_count(call->world));
}

static const cli_rpc_method methods[] = {
    {"inspector.status", tell_status, .works_unloaded = true},
    {"inspector.report", tell_report, .works_unloaded = true},
    {"inspector.pause",
     set_paused,
     {{"paused", CLI_RPC_BOOL, .required = true}},
     .works_unloaded = true},
    {"inspector.keys", hold_keys, {{"down", CLI_RPC_STRINGS, .required = true}}},
    {"inspector.tree",
     cli_inspect_tree,
     {{"offset", CLI_RPC_COUNT},
      {"limit", CLI_RPC_COUNT},
      {"open", CLI_RPC_STRINGS},
      {"search", CLI_RPC_STRING},
      {"query", CLI_RPC_OBJECT, .nullable = true},
      {"reveal", CLI_RPC_STRING, .nullable = true}}},
    {"inspector.entity", cli_inspect_entity, {{"entity", CLI_RPC_STRING, .required = true}}},
    {"inspector.view",
     cli_inspect_view,
     {{"window", CLI_RPC_OBJECT, .required = true},
      {"selected", CLI_RPC_STRING, .nullable = true}}},
    {"world.step", step, {{"ticks", CLI_RPC_COUNT}}},
    {0},
};

static char *name_folder(const char *folder) {
    uv_fs_t request;
    const char *path = uv_fs_realpath(NULL, &request, folder, NULL) == 0 ? request.ptr : folder;
    const char *slash = strrchr(path, '/');
    char *name = cli_copy(slash ? slash + 1 : path);
    uv_fs_req_cleanup(&request);
    return name;
}

int cli_inspector_open(cli_inspector *inspector, cli_loop *loop, uint16_t port, cli_writer *out) {
    cli_session *session = loop->session;
    inspector->loop = loop;
    inspector->rpc =
        (cli_rpc){.session = session, .without_paths = true, .more = methods, .user = inspector};
    const int error = cli_http_open(&inspector->http, &loop->events, &inspector->rpc, port);
    if (error) {
        return cli_call_fail(session->call, "cannot serve the inspector on port %u: %s", port,
                             uv_strerror(error));
    }
    inspector->title = name_folder(session->folder);
    uv_timer_init(&loop->events, &inspector->release);
    inspector->release.data = inspector;
    cli_write(out, "Inspector: http://127.0.0.1:%u/%s/\n", inspector->http.port,
              inspector->http.token);
    cli_writer_flush(out);
    return CLI_FINE;
}

void cli_inspector_close(cli_inspector *inspector) {
    if (!inspector->http.daemon) {
        return;
    }
    if (uv_is_active((uv_handle_t *)&inspector->release)) {
        uv_timer_stop(&inspector->release);
        release_keys(&inspector->release); /* or a save would hold them for good */
    }
    cli_http_close(&inspector->http);
    free(inspector->title);
}
