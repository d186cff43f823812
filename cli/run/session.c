#include "run/session.h"

#include "common/diagnostics.h"
#include "common/project.h"
#include "diecast/save.h"
#include "run/reloads.h"

cli_writer *cli_session_log(cli_session *session) {
    cli_writer *err = &session->call->err;
    if (session->status_shown) {
        cli_write(err, "\r\033[K");
        cli_writer_flush(err);
        err->line_has_text = false;
        session->status_shown = false;
    }
    return err;
}

static void log_diagnostic(void *user, const dc_diagnostic *diagnostic) {
    cli_diagnostic_write(cli_session_log(user), diagnostic, NULL);
}

void cli_session_keep(cli_session *session, dc_report *report) {
    dc_report_free(session->latest);
    session->latest = report;
    session->reloads++;
    session->started = session->started || dc_report_summary(report)->ok;
}

static void announce(cli_session *session, dc_report *report) {
    cli_session_keep(session, report);
    if (session->on_reload) {
        session->on_reload(session->listener, report);
    }
}

static dc_status load(cli_session *session, dc_report **report) {
    if (session->save) {
        return dc_world_restore(session->world, session->save, report);
    }
    return dc_world_reload(session->world, NULL, report);
}

/* True for a failure that an edit of the project can put right. */
static bool can_wait(const cli_session *session, dc_status status, const dc_report *report) {
    return session->watching && report && status != DC_OK && status != DC_INVALID_SAVE &&
           (status != DC_NO_PROJECT || session->latest);
}

/* Deals with the outcome of any attempt to start, and takes over its report. */
static void finish_start(cli_session *session, dc_status status, dc_report *report) {
    const bool has_waited = session->latest != NULL;
    cli_writer *log = cli_session_log(session);
    if (can_wait(session, status, report)) {
        cli_reload_write_broken(log, report);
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
    if (has_waited) {
        announce(session, report);
    } else {
        cli_session_keep(session, report);
    }
}

int cli_session_open(cli_session *session, dc_world_desc desc) {
    const int error = cli_signals_open(&session->signals);
    if (error) {
        return cli_call_fail(session->call, "cannot listen for signals: %s", uv_strerror(error));
    }
    desc.project = session->folder;
    desc.log = log_diagnostic;
    desc.log_user = session;
    session->world = cli_project_create(session->call, desc);
    if (!session->world) {
        cli_signals_close(&session->signals);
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
    if (session->world) {
        dc_report_free(session->latest);
        dc_world_destroy(session->world);
        cli_signals_close(&session->signals);
    }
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

dc_status cli_session_step(cli_session *session, uint64_t *ticks, uint64_t deadline) {
    dc_status status = DC_OK;
    bool in_time = true;
    while (*ticks > 0 && status == DC_OK && in_time) {
        status = dc_world_step(session->world);
        --*ticks;
        in_time = uv_hrtime() < deadline;
    }
    return status;
}
