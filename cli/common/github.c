#include "common/github.h"

#include <stdlib.h>
#include <string.h>

#include "common/diagnostics.h"
#include "common/json.h"
#include "common/memory.h"
#include "common/repository.h"
#include "common/rules.h"
#include "shared/reports.h"

enum {
    MOST_RESULTS = 25000 /* GitHub refuses a run with more */
};

/* The characters of the token at a place, as far as the excerpt shows it; at least one. */
static uint32_t token_length(const dc_location *location) {
    const char *at = location->excerpt ? location->excerpt : "";
    for (uint32_t i = 0; i < location->caret && *at; i++) {
        at += cli_char_read(at).length;
    }
    const char *end = at + strcspn(at, " \t,:/\"[]{}");
    if (*at == '"') {
        for (end = at + 1; *end && *end != '"'; end++) {
            end += end[0] == '\\' && end[1];
        }
        end += *end == '"';
    }
    uint32_t length = 0;
    for (; at < end; at += cli_char_read(at).length) {
        length++;
    }
    return length > 0 ? length : 1;
}

/* The message repeats the place, since past the tenth annotation GitHub keeps nothing else. */
void cli_github_write_annotation(cli_stream *out, const dc_diagnostic *diagnostic,
                                 cli_repository *repository) {
    const dc_location *at = &diagnostic->location;
    const char *path = at->file ? cli_repository_path(repository, at->file) : NULL;
    const char *code = dc_status_name(diagnostic->code);
    out->syntax = CLI_SYNTAX_GITHUB_PROPERTY;
    cli_write(out, "::%s ", dc__severity_name(diagnostic));
    if (path) {
        cli_write(out, "file=%s,line=%u,col=%u,", path, at->line, at->column);
    }
    cli_write(out, "title=%s::", code);
    out->syntax = CLI_SYNTAX_GITHUB_MESSAGE;
    if (path) {
        cli_write(out, "%s:%u:%u: ", path, at->line, at->column);
    }
    cli_write(out, "%s [%s]\n", diagnostic->message, code);
    out->syntax = CLI_SYNTAX_TERMINAL;
}

void cli_github_write_annotations(cli_stream *out, const cli_findings *findings,
                                  const char *folder) {
    cli_repository repository = cli_repository_open(folder);
    cli_selection all = cli_selection_of(findings, SIZE_MAX);
    for (const dc_diagnostic *each = NULL; (each = cli_selection_next(&all));) {
        cli_github_write_annotation(out, each, &repository);
    }
    cli_repository_close(&repository);
}

static void put_escaped(cJSON *parent, const char *key, cli_syntax syntax, const char *text) {
    cli_stream escaped = {0};
    cli_write_escaped(&escaped, syntax, text);
    dc__put_text(parent, key, cli_stream_text(&escaped));
    cli_stream_free(&escaped);
}

static void put_message(cJSON *parent, const char *key, const char *text) {
    put_escaped(dc__put_object(parent, key), "text", CLI_SYNTAX_SARIF, text);
}

static void put_rule_once(cJSON *rules, const dc_diagnostic *diagnostic) {
    const char *id = dc_status_name(diagnostic->code);
    const cJSON *known = NULL;
    cJSON_ArrayForEach(known, rules) {
        if (cli_compare_text(cJSON_GetStringValue(cJSON_GetObjectItem(known, "id")), id) == 0) {
            return;
        }
    }
    const cli_rule about = cli_rule_of(diagnostic->code);
    cJSON *rule = dc__put_object(rules, NULL);
    dc__put_text(rule, "id", id);
    put_message(rule, "shortDescription", about.title);
    put_message(rule, "fullDescription", about.cause);
    put_message(rule, "help", about.help);
}

/* GitHub refuses the whole file for one result without a place, so those go to the manifest. */
static void fill_result(cJSON *out, const dc_diagnostic *diagnostic, cli_repository *repository) {
    static const dc_location WHOLE_PROJECT = {"manifest.json", 1, 1};
    const dc_location *at = diagnostic->location.file ? &diagnostic->location : &WHOLE_PROJECT;
    dc__put_text(out, "ruleId", dc_status_name(diagnostic->code));
    dc__put_text(out, "level", dc__severity_name(diagnostic));
    put_message(out, "message", diagnostic->message);
    cJSON *place = dc__put_object(dc__put_array(out, "locations"), NULL);
    cJSON *physical = dc__put_object(place, "physicalLocation");
    put_escaped(dc__put_object(physical, "artifactLocation"), "uri", CLI_SYNTAX_URI,
                cli_repository_path(repository, at->file));
    cJSON *region = dc__put_object(physical, "region");
    dc__put_count(region, "startLine", at->line);
    dc__put_count(region, "startColumn", at->column);
    dc__put_count(region, "endLine", at->line);
    dc__put_count(region, "endColumn", (uint64_t)at->column + token_length(at));
}

void cli_github_write_sarif(cli_call *call, const cli_findings *findings, const char *folder) {
    cli_repository repository = cli_repository_open(folder);
    cJSON *log = cJSON_CreateObject();
    dc__put_text(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    dc__put_text(log, "version", "2.1.0");
    cJSON *run = dc__put_object(dc__put_array(log, "runs"), NULL);
    cJSON *driver = dc__put_object(dc__put_object(run, "tool"), "driver");
    dc__put_text(driver, "name", "diecast");
    dc__put_text(driver, "version", dc_version());
    cJSON *rules = dc__put_array(driver, "rules");
    dc__put_text(run, "columnKind", "unicodeCodePoints");
    cJSON *results = dc__put_array(run, "results");
    cli_selection selection = cli_selection_of(findings, MOST_RESULTS);
    for (const dc_diagnostic *each = NULL; (each = cli_selection_next(&selection));) {
        put_rule_once(rules, each);
        fill_result(dc__put_object(results, NULL), each, &repository);
    }
    cli_json_send(&call->out, log);
    if (selection.hidden > 0) {
        cli_write(&call->err, "%zu results are left out, since GitHub takes at most %u.\n",
                  selection.hidden, (unsigned)MOST_RESULTS);
    }
    cli_repository_close(&repository);
}
