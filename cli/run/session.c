#include "run/session.h"

#include "common/diagnostics.h"
#include "common/json.h"
#include "common/project.h"
#include "diecast/save.h"
#include "run/reloads.h"
#include "shared/reports.h"

bool cli_session_is_over(const cli_session *session) {
    return session->failure != CLI_FINE || session->call->out.error || cli_is_interrupted();
}

cli_stream *cli_session_log(cli_session *session) {
    cli_stream *err = &session->call->err;
    if (session->status_shown) {
        cli_write(err, "\r\033[K");
        cli_stream_flush(err);
        err->line_has_text = false;
        session->status_shown = false;
    }
    return err;
}

static void log_diagnostic(void *user, const dc_diagnostic *diagnostic) {
    cli_diagnostic_write(cli_session_log(user), diagnostic, NULL);
}

void cli_session_serve(cli_session *session, dc_report *report) {
    session->started = session->started || (report && dc_report_summary(report)->ok);
    if (session->inspector) {
        (void)dc_inspector_poll(session->inspector, report); /* the page asks again if it must */
    } else if (report) {
        dc_report_free(session->latest);
        session->latest = report;
    }
}

static void announce(cli_session *session, dc_report *report) {
    if (session->serves_rpc) {
        cJSON *notification = cJSON_CreateObject();
        dc__put_text(notification, "jsonrpc", "2.0");
        dc__put_text(notification, "method", "project.reloaded");
        dc__put_report(notification, "params", report);
        cli_json_send(&session->call->out, notification);
        cli_stream_flush(&session->call->out);
    }
    cli_session_serve(session, report);
}

static dc_status load(cli_session *session, dc_report **report) {
    cli_signals_enter(CLI_PHASE_LOADING);
    const dc_status status = session->save ? dc_world_restore(session->world, session->save, report)
                                           : dc_world_reload(session->world, NULL, report);
    cli_signals_enter(CLI_PHASE_RUNNING);
    return status;
}

/* True for a failure that an edit of the project can put right. */
static bool can_wait(const cli_session *session, dc_status status, const dc_report *report) {
    return session->watching && report && status != DC_OK && status != DC_INVALID_SAVE &&
           (status != DC_NO_PROJECT || session->has_waited);
}

/* Deals with the outcome of any attempt to start, and takes over its report. */
static void finish_start(cli_session *session, dc_status status, dc_report *report) {
    cli_stream *log = cli_session_log(session);
    if (can_wait(session, status, report)) {
        cli_reload_write_broken(log, report);
        session->has_waited = true;
        announce(session, report);
        return;
    }
    session->failure = cli_project_judge(session->call, session->folder, status, report);
    if (session->failure != CLI_FINE) {
        dc_report_free(report);
        return;
    }
    if (session->watching) {
        cli_reload_write_started(log, report, session->world);
    }
    if (session->has_waited) {
        announce(session, report);
    } else {
        cli_session_serve(session, report);
    }
}

int cli_session_open(cli_session *session, dc_world_desc desc) {
    cli_signals_catch();
    desc.project = session->folder;
    desc.log = log_diagnostic;
    desc.log_user = session;
    session->world = cli_project_create(session->call, desc);
    if (!session->world) {
        return CLI_PROBLEM;
    }
    const dc_status watched = session->watching ? dc_world_watch(session->world) : DC_OK;
    dc_report *report = NULL;
    const dc_status status = load(session, &report);
    finish_start(session, status, report);
    if (session->failure == CLI_FINE && watched != DC_OK) {
        return cli_call_fail(session->call, "cannot watch \"%s\" [%s]", session->folder,
                             dc_status_name(watched));
    }
    return session->failure;
}

void cli_session_close(cli_session *session) {
    dc_report_free(session->latest);
    dc_world_destroy(session->world);
}

void cli_session_poll(cli_session *session) {
    dc_report *report = NULL;
    dc_status status = session->watching ? dc_world_poll(session->world, &report) : DC_OK;
    if (!report) {
        if (status != DC_OK) {
            cli_write(cli_session_log(session), "cannot reload [%s]\n", dc_status_name(status));
        }
        return;
    }
    if (session->started) {
        cli_reload_write(cli_session_log(session), report);
        announce(session, report);
        return;
    }
    if (status == DC_OK && session->save) {
        dc_report_free(report);
        status = load(session, &report);
    }
    finish_start(session, status, report);
}

void cli_session_retry(cli_session *session) {
    if (session->started || session->failure != CLI_FINE) {
        return;
    }
    dc_report *report = NULL;
    const dc_status status = load(session, &report);
    if (can_wait(session, status, report)) {
        dc_report_free(report); /* the watcher tells of errors, once for each edit */
    } else {
        finish_start(session, status, report);
    }
}
