/* `diecast run`: reads its options, runs the loop, and writes the save and the dump. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "commands.h"
#include "common/files.h"
#include "common/output.h"
#include "common/project.h"
#include "diecast/entity.h"
#include "diecast/save.h"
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

/* What the RPC's `world.dump` gives, but one entity at a time, so that it takes no memory. */
static int write_dump(cli_call *call, dc_world *world, const char *path) {
    cli_output output;
    cli_stream *out = cli_output_open(&output, call, path, CLI_SYNTAX_NONE);
    cli_write(out, "{\"tick\":%" PRIu64 ",\"entities\":[", dc_world_tick_count(world));
    dc_entity entity = dc_entity_next(world, (dc_entity){0});
    while (entity.bits && !out->error) {
        dc_text text = {0};
        cli_require(dc_entity_describe(world, entity, &text));
        cli_write_bytes(out, text.data, text.length);
        dc_text_free(&text);
        entity = dc_entity_next(world, entity);
        cli_write_raw(out, entity.bits ? "," : "");
    }
    cli_write(out, "]}\n");
    return cli_output_close(&output, call);
}

/* A run may last for hours, so what it could not write at its end is refused at its start. */
static int check_outputs(cli_call *call) {
    const char *save = cli_call_option(call, "--save");
    const char *reason = save && strcmp(save, "-") != 0 ? cli_output_obstacle(save) : NULL;
    if (reason) {
        return cli_call_fail(call, "cannot write the save \"%s\": %s [%s]", save, reason,
                             dc_status_name(DC_INVALID_SAVE));
    }
    return cli_output_check(call, cli_call_option(call, "--dump"));
}

static int finish(cli_session *session) {
    if (session->failure != CLI_FINE) {
        return session->failure;
    }
    if (!session->started) {
        return cli_is_interrupted() ? CLI_FINE : CLI_PROBLEM;
    }
    cli_call *call = session->call;
    const char *save = cli_call_option(call, "--save");
    const char *dump = cli_call_option(call, "--dump");
    cli_signals_enter(CLI_PHASE_SAVING);
    const int saved = save ? write_save(call, session->world, save) : CLI_FINE;
    cli_signals_enter(CLI_PHASE_RUNNING);
    const int dumped = dump ? write_dump(call, session->world, dump) : CLI_FINE;
    return saved != CLI_FINE ? saved : dumped;
}

/* Standard output, unless it is kept for JSON. */
static cli_stream *address_stream(cli_call *call) {
    const char *save = cli_call_option(call, "--save");
    const char *dump = cli_call_option(call, "--dump");
    const bool is_kept = cli_call_option(call, "--rpc") || (save && strcmp(save, "-") == 0) ||
                         (dump && strcmp(dump, "-") == 0);
    return is_kept ? &call->err : &call->out;
}

static int open_inspector(cli_loop *loop, uint16_t port) {
    cli_session *session = loop->session;
    char *folder = cli_real_path(session->folder);
    const dc_inspector_desc desc = {.size = sizeof desc,
                                    .title = folder ? strrchr(folder, '/') + 1 : session->folder,
                                    .port = port,
                                    .no_page = !cli_call_option(session->call, "--inspect"),
                                    .watching = session->watching,
                                    .step = cli_loop_step,
                                    .user = loop,
                                    .writes = cli_call_option(session->call, "--write") != NULL};
    const dc_status status = dc_inspector_open(session->world, &desc, &session->inspector);
    const int error = errno == EADDRINUSE ? UV_EADDRINUSE : uv_translate_sys_error(errno);
    free(folder);
    if (status == DC_INVALID_ARGUMENT) {
        return cli_call_fail(session->call, "cannot serve the inspector on port %u: %s", port,
                             uv_strerror(error));
    }
    cli_require(status);
    session->inspector->paused = session->serves_rpc;
    cli_session_serve(session, session->latest);
    session->latest = NULL;
    if (session->inspector->address) {
        cli_write(address_stream(session->call), "Inspector: %s\n", session->inspector->address);
        cli_stream_flush(address_stream(session->call));
    }
    return CLI_FINE;
}

static int run(cli_call *call) {
    const bool serves_rpc = cli_call_option(call, "--rpc") != NULL;
    cli_session session = {.call = call,
                           .folder = cli_call_folder(call, 0),
                           .save = cli_call_option(call, "--load"),
                           .watching = cli_call_option(call, "--watch") != NULL,
                           .serves_rpc = serves_rpc};
    cli_loop loop = {.session = &session, .limited = cli_call_option(call, "--ticks") != NULL};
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
    if (cli_call_option(call, "--write") && !cli_call_option(call, "--inspect") && !serves_rpc) {
        return cli_call_wrong(call, "--write goes with --inspect");
    }
    if (check_outputs(call) != CLI_FINE) {
        return CLI_PROBLEM;
    }
    const dc_world_desc desc = {.scene = cli_call_option(call, "--scene"),
                                .seed = cli_call_option(call, "--seed") ? &seed : NULL,
                                .threads = (uint32_t)threads};
    int status = cli_session_open(&session, desc);
    if (status == CLI_FINE && (serves_rpc || cli_call_option(call, "--inspect"))) {
        status = open_inspector(&loop, (uint16_t)port);
    }
    if (status == CLI_FINE) {
        cli_loop_run(&loop);
        dc_inspector_close(session.inspector);
        status = finish(&session);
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
                 .value_is_optional = true},
                {"--write", NULL, "let the inspector save values to the project's prefab files"},
                CLI_PROJECT_OPTIONS},
    .run = run};
