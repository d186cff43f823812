/* What the RPC's methods work on: a world, and what the inspector knows besides. */
#ifndef DIECAST_INSPECT_STATE_H
#define DIECAST_INSPECT_STATE_H

#include "diecast/diecast.h"
#include "diecast/inspect.h"

typedef struct dc__rpc_state {
    dc_inspector shown; /* first, so that the host's pointer is one to this */
    dc_world *world;
    dc_inspector_desc desc;
    dc_json_document *schemas; /* of each method's parameters: params.json */
    dc_report *latest;         /* of the latest reload that was no dry run; may be null */
    uint64_t reloads;          /* how often `latest` has been replaced */
    uint64_t keys_expire;      /* a time of uv_hrtime; 0 if the page holds no keys */
    uint64_t pointer_expires;  /* likewise */
} dc__rpc_state;

/* Takes over the report of a reload or a restore, if there is one, and brings `started` up to date.
 * A host that has told only of rejected loads has not started, until it ticks. */
static inline void dc__rpc_note_reload(dc__rpc_state *state, dc_report *report) {
    if (report) {
        dc_report_free(state->latest);
        state->latest = report;
        state->reloads++;
    }
    const bool is_rejected = state->latest && !dc_report_summary(state->latest)->ok &&
                             dc_world_tick_count(state->world) == 0;
    state->shown.started |= dc_world_tick_rate(state->world) > 0 && !is_rejected;
}

#endif
