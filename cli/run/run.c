#include <string.h>

#include "commands.h"
#include "common/files.h"
#include "diecast/save.h"
#include "inspect/inspector.h"
#include "rpc/results.h"
#include "rpc/server.h"
#include "run/loop.h"

enum {
    MOST_THREADS = 1024
};

static int write_save(cli_call *call, dc_world *world, const char *path) {
    if (strcmp(path, "-") == 0) {
        dc_text text = {0};
        cli_require(dc_world_save_text(world, &text));
        cli_write_bytes(&call->out, text.data, text.length);
        dc_text_free(&text);
        return CLI_FINE;
    }
    const dc_status status = dc_world_save(world, path);
    if (status != DC_OK) {
        return cli_call_fail(call, "%s [%s]", dc_world_error(world), dc_status_name(status));
    }
    return CLI_FINE;
}

static int write_dump(cli_call *call, dc_world *world, const char *path) {
    cli_output output;
    cli_writer *out = cli_output_open(&output, call, path, CLI_SYNTAX_JSON);
    cli_result_write_dump(out, world);
    cli_write(out, "\n");
    return cli_output_close(&output, call);
}

static int finish(cli_session *session) {
    if (session->failure != CLI_FINE) {
        return session->failure;
    }
    if (!session->started) {
        return session->signals.received ? CLI_FINE : CLI_PROBLEM;
    }
    cli_call *call = session->call;
    const char *save = cli_call_option(call, "--save");
    const char *dump = cli_call_option(call, "--dump");
    const int saved = save ? write_save(call, session->world, save) : CLI_FINE;
    const int dumped = dump ? write_dump(call, session->world, dump) : CLI_FINE;
    return saved != CLI_FINE ? saved : dumped;
}

/* Standard output, unless it is kept for JSON. */
static cli_writer *address_writer(cli_call *call) {
    const char *save = cli_call_option(call, "--save");
    const char *dump = cli_call_option(call, "--dump");
    const bool is_kept = cli_call_option(call, "--rpc") || (save && strcmp(save, "-") == 0) ||
                         (dump && strcmp(dump, "-") == 0);
    return is_kept ? &call->err : &call->out;
}

static int run_loop(cli_loop *loop, bool serves_rpc, uint16_t port) {
    cli_call *call = loop->session->call;
    const int status = cli_loop_open(loop);
    if (status != CLI_FINE) {
        return status;
    }
    cli_server server = {0};
    cli_inspector inspector = {0};
    if (cli_call_option(call, "--inspect")) {
        loop->session->failure = cli_inspector_open(&inspector, loop, port, address_writer(call));
    }
    if (serves_rpc) {
        cli_server_open(&server, loop);
    }
    cli_loop_run(loop);
    cli_inspector_close(&inspector);
    cli_server_close(&server);
    cli_loop_close(loop);
    return finish(loop->session);
}

static int run(cli_call *call) {
    const bool serves_rpc = cli_call_option(call, "--rpc") != NULL;
    cli_session session = {.call = call,
                           .folder = cli_call_folder(call, 0),
                           .save = cli_call_option(call, "--load"),
                           .watching = cli_call_option(call, "--watch") != NULL,
                           .on_reload = serves_rpc ? cli_server_notify : NULL,
                           .listener = &call->out};
    cli_loop loop = {.session = &session,
                     .limited = cli_call_option(call, "--ticks") != NULL,
                     .paused = serves_rpc,
                     .quiet = serves_rpc};
    loop.real_time = !loop.limited || session.watching || cli_call_option(call, "--inspect");
    uint64_t seed = 0;
    uint64_t threads = 0;
    uint64_t port = 0;
    if (!cli_call_number(call, "--ticks", 0, UINT64_MAX, &loop.limit) ||
        !cli_call_number(call, "--seed", 0, UINT64_MAX, &seed) ||
        !cli_call_number(call, "--inspect", 0, UINT16_MAX, &port) ||
        !cli_call_number(call, "--threads", 1, MOST_THREADS, &threads)) {
        return CLI_WRONG_CALL;
    }
    if (serves_rpc && loop.limited) {
        return cli_call_wrong(call, "--ticks does not go with --rpc, which ticks when it is asked");
    }
    const dc_world_desc desc = {.scene = cli_call_option(call, "--scene"),
                                .seed = cli_call_option(call, "--seed") ? &seed : NULL,
                                .threads = (uint32_t)threads};
    call->out.syntax = CLI_SYNTAX_JSON;
    int status = cli_session_open(&session, desc);
    if (status == CLI_FINE) {
        status = run_loop(&loop, serves_rpc, (uint16_t)port);
    }
    cli_session_close(&session);
    return status;
}

const cli_command cli_run_command = {
    .name = "run",
    .usage = "[DIR]",
    .summary = "Load a project, spawn its scene and tick",
    .details = "It runs in real time until Ctrl-C. DIR is the project's folder, \".\" by default.\n"
               "\n"
               "  diecast run --watch                 apply each edit as it is saved\n"
               "  diecast run --watch --inspect       and see the world in a browser\n"
               "  diecast run --ticks 600 --dump -    print the world after 600 ticks\n",
    .most_arguments = 1,
    .options = {{"--watch", NULL, "reload edited files, and say what changed or why not"},
                {"--ticks", "N", "stop after N ticks; at full speed unless watched or inspected"},
                {"--scene", "NAME", "spawn this prefab in place of the manifest's scene"},
                {"--seed", "N", "use this seed in place of the manifest's"},
                {"--threads", "N", "run systems on N threads (default: one for each core)"},
                {"--load", "FILE", "start from a save"},
                {"--save", "FILE", "write a save at the end (- is standard output)"},
                {"--dump", "FILE", "write every entity as JSON at the end (- likewise)"},
                {"--rpc", NULL, "serve JSON-RPC on standard input; tick only when asked"},
                {"--inspect", "PORT", "serve the inspector on loopback, and print its address",
                 .value_is_optional = true}},
    .run = run};
