/* The input is lines of requests to a world on the sample project, as if from the page, so that
 * none names a file. Each reply must be one line of JSON, and a call that fails must change
 * nothing. */
#include "src/rpc.h"
#include "fuzz/fuzz.h"

#include <string.h>

/* One tick, however many are asked for. */
static dc_status step_once(void *world, uint64_t ticks) {
    (void)ticks;
    fuzz_step(world);
    return DC_OK;
}

static void ask(dc__rpc_state *rpc, const char *line, size_t length) {
    const uint64_t before = dc_world_hash(rpc->world);
    dc_text text = {0};
    fuzz_assert(dc__rpc_answer(rpc, true, line, length, &text) == DC_OK);
    if (text.data) {
        dc_json_document *reply = fuzz_parse(text.data, text.length);
        const bool failed = dc_json_find(dc_json_root(reply), "error") != NULL;
        fuzz_assert(!strchr(text.data, '\n'));
        fuzz_assert(!failed || dc_world_hash(rpc->world) == before);
        dc_json_free(reply);
    } else {
        fuzz_assert(text.length == 0);
    }
    dc_text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    dc_world *world = fuzz_world((dc_world_desc){.project = FUZZ_SAMPLE});
    const dc_inspector_desc desc = {sizeof desc, .no_page = true, .step = step_once, .user = world};
    dc_inspector *inspector = NULL;
    fuzz_assert(fuzz_reload(world) == DC_OK);
    fuzz_assert(dc_inspector_open(world, &desc, &inspector) == DC_OK);
    for (size_t at = 0; at < size;) {
        const uint8_t *end = memchr(data + at, '\n', size - at);
        const size_t length = (end ? (size_t)(end - data) : size) - at;
        ask((dc__rpc_state *)inspector, (const char *)data + at, length);
        at += length + 1;
    }
    dc_inspector_close(inspector);
    fuzz_round_trip(world);
    dc_world_destroy(world);
    return 0;
}
