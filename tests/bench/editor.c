/* The language server as an editor feels it: the built command, at the other end of two pipes. */
#include "editor.h"

#include "station.h"

#include <cJSON.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
    RUNS = 20
};

static const char LEAF_FILE[] = "prefabs/heirs10550.json";

typedef struct editor {
    project station; /* has no folder if the project is somebody's */
    pid_t server;
    FILE *to;
    FILE *from;
    char uri[2 * PATH_SIZE];
    char *texts[2]; /* as JSON strings: the saved one, and the edited one */
    size_t line;    /* within the first component's name */
    size_t character;
    unsigned turn;
} editor;

static pid_t start_command(char *const words[], int input, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child = 0;
    require(posix_spawn(&child, BENCH_COMMAND, &actions, NULL, words, environ) == 0,
            "starting diecast");
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

static void await_command(pid_t child) {
    int status = 0;
    require(waitpid(child, &status, 0) == child && status == 0, "a clean end of diecast");
}

static void validate(const char *folder) {
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    await_command(start_command(
        (char *[]){"diecast", "validate", "--no-plugins", (char *)folder, NULL}, nothing, nothing));
    close(nothing);
}

/* Messages */

typedef struct draft {
    FILE *file;
    char *text;
    size_t length;
} draft;

static FILE *begin_message(draft *message, const char *method) {
    message->file = open_memstream(&message->text, &message->length);
    require(message->file != NULL, "making a message");
    write_json(message->file, "{'jsonrpc': '2.0', 'method': '%s'", method);
    return message->file;
}

static void add_string(draft *message, const char *before, const char *json, const char *after) {
    write_json(message->file, "%s", before);
    require(fputs(json, message->file) >= 0, "making a message");
    write_json(message->file, "%s", after);
}

/* The caller closes the objects of the document and of the parameters. */
static FILE *begin_about_file(const editor *at, draft *message, const char *method) {
    begin_message(message, method);
    add_string(message, ", 'params': {'textDocument': {'uri': '", at->uri, "'");
    write_json(message->file, ", 'version': %u", at->turn);
    return message->file;
}

static void send_message(const editor *at, draft *message) {
    close_file(message->file);
    require(fprintf(at->to, "Content-Length: %zu\r\n\r\n%s}", message->length + 1, message->text) >
                    0 &&
                fflush(at->to) == 0,
            "writing to the server");
    free(message->text);
}

/* Reads up to the first message that holds some text. */
static void await_message(const editor *at, const char *wanted) {
    for (bool found = false; !found;) {
        char header[64];
        require(fgets(header, sizeof header, at->from) && strchr(header, ':'), wanted);
        const size_t length = strtoul(strchr(header, ':') + 1, NULL, 10) + strlen("\r\n");
        char *body = allocate(length + 1, 1);
        require(fread(body, 1, length, at->from) == length, wanted);
        found = strstr(body, wanted) != NULL;
        require(found || !strstr(body, "\"id\":1,"), wanted);
        free(body);
    }
}

static void send_bare(const editor *at, const char *method, bool is_request) {
    draft message;
    write_json(begin_message(&message, method), "%s", is_request ? ", \"id\": 1" : "");
    send_message(at, &message);
    if (is_request) {
        await_message(at, "\"result\":");
    }
}

static void await_diagnostics(const editor *at) {
    char version[64];
    (void)snprintf(version, sizeof version, "\"version\":%u,\"diagnostics\":", at->turn);
    await_message(at, version);
}

static void type(void *state) {
    editor *at = state;
    draft message;
    at->turn++;
    begin_about_file(at, &message, "textDocument/didChange");
    add_string(&message, "}, 'contentChanges': [{'text': ", at->texts[at->turn % 2], "}]}");
    send_message(at, &message);
    await_diagnostics(at);
}

static void complete(void *state) {
    const editor *at = state;
    draft message;
    write_json(begin_about_file(at, &message, "textDocument/completion"),
               "}, 'position': {'line': %zu, 'character': %zu}}, 'id': 1", at->line, at->character);
    send_message(at, &message);
    await_message(at, "\"label\":");
}

/* The editor */

static char *quoted(const char *text) {
    cJSON *string = cJSON_CreateString(text);
    char *json = cJSON_PrintUnformatted(string);
    require(json != NULL, "quoting a file");
    cJSON_Delete(string);
    return json;
}

static void read_texts(editor *at, const char *path, const outside_project *outside) {
    FILE *file = fopen(path, "rb");
    require(file != NULL, "reading the file to edit");
    char *saved = read_file(file);
    const char *found = strstr(saved, outside->from);
    const char *components = strstr(saved, "\"components\"");
    const char *name = components ? strchr(components + strlen("\"components\""), '"') : NULL;
    require(found && name, "finding the text to edit, and a component, in that file");
    const size_t size = strlen(saved) + strlen(outside->to) + 1;
    char *edited = allocate(size, 1);
    (void)snprintf(edited, size, "%.*s%s%s", (int)(found - saved), saved, outside->to,
                   found + strlen(outside->from));
    at->texts[0] = quoted(saved);
    at->texts[1] = quoted(edited);
    for (const char *each = saved; each <= name; each++) {
        at->line += *each == '\n';
        at->character = *each == '\n' ? 0 : at->character + 1;
    }
    free(edited);
    free(saved);
}

static void open_editor(editor *at, const outside_project *outside) {
    char *folder = realpath(outside->folder, NULL);
    require(folder != NULL, "finding the project");
    (void)snprintf(at->uri, sizeof at->uri, "file://%s/%s", folder, outside->file);
    free(folder);
    read_texts(at, at->uri + strlen("file://"), outside);
    int input[2] = {0};
    int output[2] = {0};
    require(pipe(input) == 0 && pipe(output) == 0 && fcntl(input[1], F_SETFD, FD_CLOEXEC) == 0,
            "making pipes");
    at->server = start_command((char *[]){"diecast", "lsp", NULL}, input[0], output[1]);
    close(input[0]);
    close(output[1]);
    at->to = fdopen(input[1], "w");
    at->from = fdopen(output[0], "r");
    send_bare(at, "initialize", true);
    draft message;
    begin_about_file(at, &message, "textDocument/didOpen");
    add_string(&message, ", 'text': ", at->texts[0], "}}");
    send_message(at, &message);
    await_diagnostics(at);
}

static void close_editor(void *state) {
    editor *at = state;
    send_bare(at, "shutdown", true);
    send_bare(at, "exit", false);
    await_command(at->server);
    close_file(at->to);
    close_file(at->from);
    cJSON_free(at->texts[0]);
    cJSON_free(at->texts[1]);
    if (*at->station.folder) {
        project_delete(&at->station);
    }
    free(at);
}

/* The rows */

static void *open_station(size_t count) {
    project *made = allocate(1, sizeof *made);
    station_create(made, count);
    return made;
}

static void validate_station(void *state) {
    validate(((project *)state)->folder);
}

static void close_station(void *state) {
    project_delete(state);
    free(state);
}

static void *open_on_station(size_t count) {
    editor *at = allocate(1, sizeof *at);
    project *made = open_station(count);
    at->station = *made;
    free(made);
    open_editor(at,
                &(outside_project){at->station.folder, LEAF_FILE, "\"amount\": ", "\"amount\": 1"});
    return at;
}

const subject KEYSTROKE = {open_on_station, type, NULL, close_editor};
const subject COMPLETION = {open_on_station, complete, NULL, close_editor};
const subject VALIDATE = {open_station, validate_station, NULL, close_station};

static double least_since(double least, double start) {
    const double seconds = seconds_now() - start;
    return seconds < least ? seconds : least;
}

editor_figures measure_editor(const outside_project *outside) {
    editor *at = allocate(1, sizeof *at);
    open_editor(at, outside);
    editor_figures best = {1e9, 1e9, 1e9};
    for (int run = 0; run < RUNS; run++) {
        double start = seconds_now();
        validate(outside->folder);
        best.validate = least_since(best.validate, start);
        start = seconds_now();
        complete(at);
        best.completion = least_since(best.completion, start);
        for (int key = 0; key < 2; key++) {
            start = seconds_now();
            type(at);
            best.keystroke = least_since(best.keystroke, start);
        }
    }
    best.peak_bytes = process_peak_bytes(at->server);
    close_editor(at);
    return best;
}
