/* `entity.apply`: from a live value to a line of a prefab's file. */
#include <string.h>

#include "methods.h"
#include "shared/reports.h"
#include "tools/statements.h"

typedef struct write_back {
    dc__rpc_call *call;
    dc__edit *edit;
    const dc__edit_target *const *layers;
    size_t layer_count;
} write_back;

static bool check(const write_back *work, dc_status status) {
    if (status != DC_OK) {
        dc__rpc_fail(work->call, status, "%s", dc__edit_error(work->edit));
    }
    return status == DC_OK;
}

static cJSON *list_layers(const write_back *work) {
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < work->layer_count; i++) {
        cJSON *item = dc__put_object(list, NULL);
        dc__put_text(item, "to", work->layers[i]->name);
        dc__put_text(item, "file", work->layers[i]->file);
    }
    return list;
}

static cJSON *list_edits(const write_back *work) {
    cJSON *list = cJSON_CreateArray();
    const dc__edited_file *file = NULL;
    for (size_t i = 0; (file = dc__edit_file(work->edit, i)); i++) {
        for (size_t j = 0; j < file->hunk_count; j++) {
            cJSON *item = dc__put_object(list, NULL);
            dc__put_text(item, "file", file->path);
            dc__put_count(item, "line", file->hunks[j].line);
            dc__put_text(item, "before", file->hunks[j].before);
            dc__put_text(item, "after", file->hunks[j].after);
        }
    }
    return list;
}

/* A prefab's name alone also means the entity's place in that prefab. Null if the call fails. */
static const dc__edit_target *choose_layer(const write_back *work) {
    const char *to = dc__member_text(work->call->params, "to");
    const dc__edit_target *named = NULL;
    if (!to || !check(work, dc__edit_find_target(work->edit, to, &named))) {
        return to ? NULL : work->layers[0];
    }
    const size_t length = strlen(named->name);
    const dc__edit_target *within = NULL;
    for (size_t i = 0; i < work->layer_count; i++) {
        const char *name = work->layers[i]->name;
        if (strcmp(name, named->name) == 0) {
            return work->layers[i];
        }
        if (!within && strncmp(name, named->name, length) == 0 && name[length] == '/') {
            within = work->layers[i];
        }
    }
    if (!within) {
        dc__rpc_fail(work->call, DC_EDIT_CONFLICT, "\"%s\" is not among the entity's layers", to);
    }
    return within;
}

/* True if the file is written. Otherwise the call has failed, or has its report. */
static bool write_value(write_back *work, dc_entity entity, bool dry_run) {
    const dc__edit_field *field = NULL;
    const char *name = dc__member_text(work->call->params, "field");
    if (!check(work, dc__edit_find_field(work->edit, name, &field)) ||
        !check(work, dc__edit_find_layers(work->edit, entity, &work->layers, &work->layer_count))) {
        return false;
    }
    const dc__edit_target *layer = choose_layer(work);
    if (!layer) {
        return false;
    }
    const dc_report *report = NULL;
    const dc_status status = dc__edit_apply(work->edit, entity, field, layer, &report);
    if (report && (dry_run || status != DC_OK)) {
        dc__put_report(work->call->reply, "result", report);
        return false;
    }
    return check(work, status) && check(work, dc__edit_write(work->edit));
}

static void reload(dc__rpc_call *call) {
    dc_report *report = NULL;
    const dc_status status = dc_world_reload(call->world, NULL, &report);
    if (report) {
        dc__put_report(call->reply, "result", report);
        dc__rpc_note_reload(call->state, report);
    } else {
        dc__rpc_fail(call, status, "the file is written, but cannot be reloaded [%s]",
                     dc_status_name(status));
    }
}

void dc__rpc_apply(dc__rpc_call *call) {
    const bool dry_run = dc_json_bool(dc_json_find(call->params, "dry_run"));
    if (call->from_page && !dry_run && !call->state->desc.writes) {
        dc__rpc_fail(call, DC_UNWRITABLE_FILE,
                     "the inspector writes files only under `diecast run --inspect --write`");
        return;
    }
    write_back work = {call};
    dc_entity entity = {0};
    if (!dc__rpc_entity(call, "entity", &entity)) {
        return;
    }
    const dc_status opened = dc__edit_open(call->world, &work.edit);
    if (opened != DC_OK) {
        dc__rpc_fail(call, opened, "cannot edit the project [%s]", dc_status_name(opened));
        return;
    }
    const bool is_written = write_value(&work, entity, dry_run);
    cJSON *edits = call->failed ? NULL : list_edits(&work);
    cJSON *layers = list_layers(&work);
    dc__edit_close(work.edit);
    if (is_written) {
        reload(call);
    }
    cJSON *error = cJSON_GetObjectItemCaseSensitive(call->reply, "error");
    cJSON *result = cJSON_GetObjectItemCaseSensitive(call->reply, "result");
    dc__put(result, "edits", edits);
    dc__put(error ? cJSON_GetObjectItemCaseSensitive(error, "data") : result, "layers", layers);
}
