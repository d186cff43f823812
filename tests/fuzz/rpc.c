/* The input is lines of requests to a world on the sample project. Methods that name a file are
 * off. Each reply must be one line of JSON, and a call that fails must change nothing. */
#include "rpc/rpc.h"
#include "fuzz/fuzz.h"

#include <string.h>

static void step_once(cli_rpc_call *call) {
    fuzz_step(call->world);
}

/* The real one takes as long as it is asked to. */
static const cli_rpc_method QUICK_METHODS[] = {
    {"world.step", step_once, {{"ticks", CLI_RPC_COUNT}}},
    {0},
};

static void ask(const cli_rpc *rpc, const char *line, size_t length) {
    const uint64_t before = dc_world_hash(rpc->session->world);
    cli_writer out = {.syntax = CLI_SYNTAX_JSON};
    if (cli_rpc_answer(rpc, line, length, &out)) {
        dc_json_document *reply = fuzz_parse(out.data, out.length);
        const bool failed = dc_json_find(dc_json_root(reply), "error") != NULL;
        fuzz_assert(!strchr(out.data, '\n'));
        fuzz_assert(!failed || dc_world_hash(rpc->session->world) == before);
        dc_json_free(reply);
    } else {
        fuzz_assert(out.length == 0);
    }
    cli_writer_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    dc_world *world = fuzz_world((dc_world_desc){.project = FUZZ_SAMPLE});
    cli_session session = {.world = world, .started = true};
    const cli_rpc rpc = {.session = &session, .without_paths = true, .more = QUICK_METHODS};
    fuzz_assert(fuzz_reload(world) == DC_OK);
    for (size_t at = 0; at < size;) {
        const uint8_t *end = memchr(data + at, '\n', size - at);
        const size_t length = (end ? (size_t)(end - data) : size) - at;
        ask(&rpc, (const char *)data + at, length);
        at += length + 1;
    }
    fuzz_round_trip(world);
    dc_world_destroy(world);
    return 0;
}
