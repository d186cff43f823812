/* `diecast uses`: each place that names something. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/cursor.h"
#include "common/edits.h"
#include "common/json.h"
#include "common/project.h"
#include "common/workspace.h"

enum {
    CONTEXT_BYTES = 60 /* of a long line, on each side */
};

static const dc__symbol_kind KINDS[] = {DC__SYMBOL_PREFAB, DC__SYMBOL_COMPONENT,
                                        DC__SYMBOL_CONSTANT, DC__SYMBOL_FIELD, DC__SYMBOL_CHILD};

/* Tells of the kind that the name looks like, or else of one that has a name near it. */
static int refuse(cli_call *call, dc__workspace *workspace, const char *name) {
    const size_t first = strchr(name, '/') ? 4 : strchr(name, '.') ? 3 : 0;
    for (size_t i = first; i < 3 || i == first; i++) {
        dc__symbol symbol;
        const dc_status status = dc__workspace_find(workspace, KINDS[i], name, &symbol);
        if (first > 0 || status == DC_NO_PROJECT ||
            strstr(dc__workspace_error(workspace), "did you mean")) {
            return cli_workspace_fail(call, workspace, status);
        }
    }
    return cli_call_fail(call, "there is no prefab, component or constant \"%s\" [%s]", name,
                         dc_status_name(DC_UNKNOWN_PREFAB));
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80;
}

static void write_excerpt(cli_stream *out, const cli_cursor *at) {
    const char *text = at->text;
    size_t start = at->line_start;
    if (at->offset - start > CONTEXT_BYTES) {
        start = at->offset - CONTEXT_BYTES;
    }
    while (start < at->offset && (continues_character(text[start]) || strchr(" \t", text[start]))) {
        start++;
    }
    size_t end = at->offset;
    while (!strchr("\r\n", text[end]) &&
           (end < at->offset + CONTEXT_BYTES || continues_character(text[end]))) {
        end++;
    }
    char *excerpt = cli_format("%.*s", (int)(end - start), text + start);
    cli_write(out, " %s\n", excerpt);
    free(excerpt);
}

static void write_uses(cli_call *call, dc__occurrences found) {
    cJSON *list = cli_call_option(call, "--json") ? cJSON_CreateArray() : NULL;
    cli_cursor at = {0};
    uint64_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        const dc__occurrence *use = &found.items[i];
        if (use->is_definition) {
            continue;
        }
        count++;
        /* As a diagnostic does, it points at the quote. */
        cli_cursor_seek(&at, use->span.text, use->span.start - use->is_whole_string);
        const uint32_t column = at.columns[CLI_CODE_POINTS] + 1;
        if (list) {
            cJSON *place = dc__put_object(list, NULL);
            dc__put_text(place, "file", use->span.file);
            dc__put_count(place, "line", at.line + 1);
            dc__put_count(place, "column", column);
        } else {
            cli_write_styled(&call->out, CLI_BOLD, "%s:%" PRIu32 ":%" PRIu32 ":", use->span.file,
                             at.line + 1, column);
            write_excerpt(&call->out, &at);
        }
    }
    if (list) {
        cli_json_send(&call->out, list);
    } else {
        cli_write_count(&call->out, count, "use", "uses");
        cli_write(&call->out, ".\n");
    }
}

/* A prefab may have the name of a component, and then both are meant. */
static int list_uses(cli_call *call, dc__workspace *workspace) {
    dc__symbol symbols[CLI_COUNT(KINDS)];
    size_t count = 0;
    for (size_t i = 0; i < CLI_COUNT(KINDS); i++) {
        count +=
            dc__workspace_find(workspace, KINDS[i], call->arguments[0], &symbols[count]) == DC_OK;
    }
    if (count == 0) {
        return refuse(call, workspace, call->arguments[0]);
    }
    dc__occurrences found;
    cli_require(dc__workspace_uses(workspace, symbols, count, &found));
    write_uses(call, found);
    return CLI_FINE;
}

static int uses(cli_call *call) {
    cli_editing editing;
    dc__workspace *workspace = NULL;
    int status = cli_editing_open(call, cli_call_folder(call, 1), &editing);
    if (status == CLI_FINE) {
        cli_editing_write_errors(call, &editing);
        cli_require(dc__workspace_open_edit(editing.edit, &workspace));
        status = list_uses(call, workspace);
    }
    dc__workspace_close(workspace);
    cli_editing_close(&editing);
    return status;
}

const cli_command cli_uses_command = {
    .name = "uses",
    .usage = "NAME [DIR]",
    .summary = "List the places that name something",
    .details = "NAME is a prefab, a component, a constant, a field or a child.\n"
               "\n"
               "  diecast uses Orc\n"
               "  diecast uses Health.max\n"
               "  diecast uses Tank/Turret\n",
    .least_arguments = 1,
    .most_arguments = 2,
    .options = {{"--json", NULL, "print the places as JSON"},
                CLI_NO_PLUGINS_OPTION,
                CLI_PROJECT_OPTIONS},
    .run = uses};
