/* The page's smaller methods, and the table of all its own. */
#include "lookup.h"
#include "methods.h"
#include "shared/reports.h"

enum {
    MOST_TICKS = 1000 /* of one step */
};

static void put_errors(cJSON *list, const dc_world *world) {
    dc_run_error error;
    for (size_t i = 0; dc_world_run_error(world, i, &error); i++) {
        cJSON *item = dc__put_object(list, NULL);
        dc__put_text(item, "code", dc_status_name(error.code));
        dc__put_text(item, "message", error.message);
        dc__put_count(item, "count", error.count);
        dc__put_count(item, "tick", error.tick);
    }
}

static void tell_status(dc__rpc_call *call) {
    const dc__rpc_state *state = call->state;
    cJSON *out = dc__put_object(call->reply, "result");
    dc__put_text(out, "title", state->desc.title);
    dc__put_bool(out, "started", state->shown.started);
    dc__put_bool(out, "watching", state->desc.watching);
    dc__put_bool(out, "writes", state->desc.writes);
    dc__put_bool(out, "paused", state->shown.paused);
    dc__put_bool(out, "keyboard", state->shown.started && dc__page_has_keyboard(call->world));
    dc__put_bool(out, "pointer", state->shown.started && dc__page_has_pointer(call->world));
    dc__put_count(out, "tick", dc_world_tick_count(call->world));
    dc__put_count(out, "entities", dc_entity_count(call->world));
    dc__put_count(out, "reloads", state->reloads);
    put_errors(dc__put_array(out, "errors"), call->world);
    cJSON *systems = dc__put_array(out, "systems");
    const dc_system_info *system = NULL;
    for (size_t i = 0; (system = dc_world_system(call->world, i)); i++) {
        cJSON *item = dc__put_object(systems, NULL);
        dc__put_text(item, "name", system->name);
        dc__put_bool(item, "enabled", system->enabled);
        dc__put_count(item, "runs", system->runs);
        dc__put_number(item, "seconds", "%.9f", system->seconds);
        dc__put_number(item, "total", "%.9f", system->total_seconds);
    }
}

/* As text, since the page would round large numbers. */
static void put_values(cJSON *list, const char *before, const char *after) {
    cJSON *item = dc__put_object(list, NULL);
    dc__put_text(item, "before", before);
    dc__put_text(item, "after", after);
}

/* The latest report, with each diagnostic's source line and each value as text; or null. */
static void tell_report(dc__rpc_call *call) {
    const dc_report *report = call->state->latest;
    if (!report) {
        return;
    }
    cJSON *out = dc__put_object(call->reply, "result");
    dc__put_report(out, "report", report);
    cJSON *excerpts = dc__put_array(out, "excerpts");
    for (size_t i = 0; dc_report_diagnostic(report, i); i++) {
        const dc_location *place = &dc_report_diagnostic(report, i)->location;
        cJSON *item = dc__put_object(excerpts, NULL);
        dc__put_text(item, "text", place->excerpt ? place->excerpt : "");
        dc__put_count(item, "caret", place->caret);
    }
    cJSON *values = dc__put_array(out, "values");
    for (size_t i = 0; dc_report_change(report, i); i++) {
        put_values(values, dc_report_change(report, i)->before, dc_report_change(report, i)->after);
    }
    cJSON *settings = dc__put_array(out, "setting_values");
    for (size_t i = 0; dc_report_setting(report, i); i++) {
        put_values(settings, dc_report_setting(report, i)->before,
                   dc_report_setting(report, i)->after);
    }
}

static void set_paused(dc__rpc_call *call) {
    call->state->shown.paused = dc_json_bool(dc_json_find(call->params, "paused"));
}

/* Unlike `entity.set`, this takes a component whose required fields have yet to be filled in. */
static void add_component(dc__rpc_call *call) {
    dc_entity entity = {0};
    dc_component component = {0};
    if (!dc__rpc_component_of(call, &entity, &component)) {
        return;
    }
    const dc_status status = dc_entity_add(call->world, entity, component);
    if (status != DC_OK) {
        dc__rpc_fail(call, status, "cannot add it [%s]", dc_status_name(status));
    }
}

static void step_briefly(dc__rpc_call *call) {
    if (dc_json_number(dc_json_find(call->params, "ticks")) > (double)MOST_TICKS) {
        dc__rpc_fail(call, DC_LIMIT_EXCEEDED, "a step has at most %d ticks", MOST_TICKS);
    } else {
        dc__rpc_step(call);
    }
}

const dc__rpc_method dc__page_methods[] = {
    {"inspector.status", tell_status, .works_unloaded = true},
    {"inspector.report", tell_report, .works_unloaded = true},
    {"inspector.pause", set_paused, .works_unloaded = true},
    {"inspector.keys", dc__page_keys},
    {"inspector.pointer", dc__page_pointer},
    {"inspector.tree", dc__page_tree},
    {"inspector.entity", dc__page_entity},
    {"inspector.revert", dc__page_revert},
    {"inspector.add", add_component},
    {"inspector.prefabs", dc__page_prefabs},
    {"inspector.components", dc__page_components},
    {"inspector.sample", dc__page_sample},
    {"inspector.view", dc__page_view},
    {"world.step", step_briefly},
    {0},
};
