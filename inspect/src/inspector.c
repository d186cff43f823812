/* The calls of diecast/inspect.h. */
#include <errno.h>
#include <string.h>
#include <uv.h>

#include "http.h"
#include "methods.h"
#include "rpc.h"
#include "shared/desc.h"
#include "shared/embedded.h"

extern const dc__embedded dc__rpc_schemas[];

typedef struct inspector_parts {
    dc__rpc_state state; /* first, as its own `shown` is */
    dc__http http;
    char title[];
} inspector_parts;

dc_status dc_inspector_open(dc_world *world, const dc_inspector_desc *desc,
                            dc_inspector **inspector) {
    dc_inspector_desc ours = {0};
    if (inspector) {
        *inspector = NULL;
    }
    if (!world || !inspector || !dc__host_desc_read(&ours, sizeof ours, desc)) {
        errno = EINVAL;
        return DC_INVALID_ARGUMENT;
    }
    const char *title = ours.title ? ours.title : "World";
    inspector_parts *parts = dc_world_realloc(world, NULL, sizeof *parts + strlen(title) + 1);
    if (!parts) {
        return DC_OUT_OF_MEMORY;
    }
    *parts = (inspector_parts){.state = {.world = world, .desc = ours}};
    dc__rpc_state *state = &parts->state;
    state->desc.title = memcpy(parts->title, title, strlen(title) + 1);
    dc__rpc_note_reload(state, NULL);
    const dc_status status = dc__rpc_parse(world, dc__rpc_schemas->bytes, dc__rpc_schemas->length,
                                           &state->schemas, NULL);
    const int error =
        status != DC_OK || ours.no_page ? 0 : dc__http_open(&parts->http, state, ours.port);
    if (status != DC_OK || error) {
        dc_inspector_close(&state->shown);
        errno = error;
        return error ? DC_INVALID_ARGUMENT : status;
    }
    state->shown.address = ours.no_page ? NULL : parts->http.address;
    *inspector = &state->shown;
    return DC_OK;
}

dc_status dc_inspector_poll(dc_inspector *inspector, dc_report *report) {
    inspector_parts *parts = (inspector_parts *)inspector;
    if (!parts) {
        dc_report_free(report);
        return DC_INVALID_ARGUMENT;
    }
    dc__rpc_note_reload(&parts->state, report);
    dc__page_release_input(&parts->state, uv_hrtime());
    return dc__http_serve(&parts->http);
}

dc_status dc_inspector_answer(dc_inspector *inspector, const char *message, size_t length,
                              dc_text *reply) {
    inspector_parts *parts = (inspector_parts *)inspector;
    if (!parts || !reply) {
        return DC_INVALID_ARGUMENT;
    }
    dc__rpc_note_reload(&parts->state, NULL);
    return dc__rpc_answer(&parts->state, false, message, length, reply);
}

void dc_inspector_close(dc_inspector *inspector) {
    inspector_parts *parts = (inspector_parts *)inspector;
    if (parts) {
        dc__page_release_input(&parts->state, UINT64_MAX); /* or a save would hold it for good */
        dc__http_close(&parts->http);
        dc_report_free(parts->state.latest);
        dc_json_free(parts->state.schemas);
        dc_world_realloc(parts->state.world, parts, 0);
    }
}
