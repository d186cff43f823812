/* `diecast lsp`: reads the editor's messages, and between them keeps the diagnostics up to date. */
#include <uv.h>

#include "commands.h"
#include "common/input.h"
#include "common/project.h"
#include "lsp/methods.h"

enum {
    LOOK_MILLISECONDS = 100, /* between looks at what the watchers have seen */
    PAUSE_MILLISECONDS = 700 /* without a message, after which slower work is done */
};

typedef struct session {
    lsp_server server;
    lsp_inbox inbox;
    uint64_t heard_at; /* in milliseconds */
    bool has_news;     /* bytes have come in the latest wait */
    bool has_exited;
} session;

static uint64_t now(void) {
    return uv_hrtime() / 1000000;
}

static void take_bytes(void *user, const char *bytes, size_t length) {
    session *run = user;
    dc_json_document *message = NULL;
    cli_write_bytes(&run->inbox.bytes, bytes, length);
    while (!run->has_exited && lsp_inbox_next(&run->inbox, &message)) {
        run->has_exited = !lsp_handle(&run->server, message);
    }
    run->heard_at = now();
    run->has_news = length > 0;
}

/* A keystroke loads one file. In a pause all are loaded, which finds what has changed on disk and
 * drops the warnings that the keystrokes have settled. */
static void keep_up(session *run) {
    lsp_server *server = &run->server;
    const bool is_pause = now() - run->heard_at >= PAUSE_MILLISECONDS;
    bool has_saved_edits = false;
    for (lsp_project *each = server->projects; each; each = each->next) {
        const bool has_changed = !each->is_outdated && dc__workspace_take_changes(each->workspace);
        has_saved_edits = has_saved_edits || has_changed;
        if (has_changed || (is_pause && each->had_partial_load)) {
            lsp_project_doubt(each);
        }
    }
    if (has_saved_edits) {
        lsp_documents_rehome(server);
    }
    for (lsp_project *each = server->projects; each; each = each->next) {
        lsp_project_update(server, each);
    }
}

static int serve(session *run, cli_input *input) {
    cli_call *call = run->server.call;
    int error = 0;
    while (!error && !run->has_exited && !run->inbox.fault && !call->out.error) {
        /* Keystrokes that are waiting are all taken before one load. */
        const uint64_t patience = run->has_news ? 0 : LOOK_MILLISECONDS;
        run->has_news = false;
        error = cli_input_wait(input, patience);
        if (!run->has_news && !run->server.is_shut_down) {
            keep_up(run);
        }
    }
    if (run->inbox.fault || (error && error != UV_EOF)) {
        return cli_call_fail(call, "cannot read standard input: %s",
                             run->inbox.fault ? run->inbox.fault : uv_strerror(error));
    }
    return run->server.is_shut_down ? CLI_FINE : CLI_PROBLEM;
}

static int lsp(cli_call *call) {
    session run = {.server = {call}};
    cli_input *input = cli_input_open(take_bytes, &run);
    const int status = serve(&run, input);
    cli_input_close(input);
    run.server.is_shut_down = true;
    lsp_documents_free(&run.server);
    while (run.server.projects) {
        lsp_project_close(&run.server, run.server.projects);
    }
    cli_strings_free(&run.server.folders);
    dc_json_free(run.server.greeting);
    cli_stream_free(&run.inbox.bytes);
    return status;
}

const cli_command cli_lsp_command = {
    .name = "lsp",
    .usage = "",
    .summary = "Serve an editor, as a language server",
    .details = "An editor starts it, and speaks LSP 3.17 on standard input and output.\n"
               "It finds each file's project, writes no file, and loads no native plugins.\n",
    .options = {{"--stdio", NULL, "does nothing, but some editors pass it"}, CLI_PROJECT_OPTIONS},
    .run = lsp};
