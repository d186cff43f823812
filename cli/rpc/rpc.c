#include "rpc/rpc.h"

#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"

/* A message being answered. */
typedef struct exchange {
    const cli_rpc *rpc;
    dc_json_document *document;
    cli_writer *out;
    bool is_batch;
    size_t replies;
} exchange;

static void begin_error(cli_rpc_call *call, int code) {
    cli_write(call->out, "{\"jsonrpc\":\"2.0\",\"id\":");
    cli_write_raw(call->out, call->id);
    cli_write(call->out, ",\"error\":{\"code\":%d,\"message\":\"", code);
}

/* Answers with one of JSON-RPC's own errors, and returns false. */
__attribute__((format(printf, 3, 4))) static bool refuse(cli_rpc_call *call, int code,
                                                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    begin_error(call, code);
    cli_write_list(call->out, format, arguments);
    cli_write(call->out, "\"}");
    va_end(arguments);
    call->answered = true;
    return false;
}

void cli_rpc_reject(cli_writer *out, int code, const char *message) {
    refuse(&(cli_rpc_call){.id = "null", .out = out}, code, "%s", message);
    cli_write(out, "}");
}

void cli_rpc_fail(cli_rpc_call *call, dc_status status, const char *format, ...) {
    cli_writer message = {.syntax = CLI_SYNTAX_NONE};
    va_list arguments;
    va_start(arguments, format);
    cli_write_list(&message, format, arguments);
    va_end(arguments);
    begin_error(call, CLI_RPC_FAILED);
    cli_write(call->out, "%s\",\"data\":{\"code\":\"%s\"}}", cli_writer_text(&message),
              dc_status_name(status));
    cli_writer_free(&message);
    call->answered = true;
}

bool cli_rpc_check(cli_rpc_call *call, dc_status status) {
    if (status != DC_OK) {
        const char *message = status == DC_OUT_OF_MEMORY ? NULL : dc_world_error(call->world);
        cli_rpc_fail(call, status, "%s", message && *message ? message : dc_status_name(status));
    }
    return status == DC_OK;
}

cli_writer *cli_rpc_result(cli_rpc_call *call) {
    cli_write(call->out, "{\"jsonrpc\":\"2.0\",\"id\":");
    cli_write_raw(call->out, call->id);
    cli_write(call->out, ",\"result\":");
    call->answered = true;
    return call->out;
}

static bool refuse_unknown(cli_rpc_call *call, int code, const char *what, const char *name,
                           const cli_strings *known) {
    const char *best = dc_name_suggest(name, (const char *const *)known->items, known->count);
    if (best) {
        return refuse(call, code, "unknown %s \\\"%s\\\"; did you mean \\\"%s\\\"?", what, name,
                      best);
    }
    return refuse(call, code, "unknown %s \\\"%s\\\"", what, name);
}

/* Looks in a table; `others`, if it is not null, collects the names that did not match. */
static const cli_rpc_method *search_table(const cli_rpc *rpc, const cli_rpc_method *table,
                                          const char *name, cli_strings *others) {
    for (const cli_rpc_method *method = table; method && method->name; method++) {
        if (method->takes_path && rpc->without_paths) {
            continue;
        }
        if (strcmp(method->name, name) == 0) {
            return method;
        }
        if (others) {
            cli_strings_take(others, cli_copy(method->name));
        }
    }
    return NULL;
}

static const cli_rpc_method *search(const cli_rpc *rpc, const char *name, cli_strings *others) {
    const cli_rpc_method *method = search_table(rpc, rpc->more, name, others);
    return method ? method : search_table(rpc, cli_rpc_methods, name, others);
}

static const cli_rpc_method *find_method(cli_rpc_call *call, const char *name) {
    const cli_rpc_method *method = search(call->rpc, name, NULL);
    if (!method) {
        cli_strings known = {0};
        search(call->rpc, name, &known);
        refuse_unknown(call, CLI_RPC_UNKNOWN_METHOD, "method", name, &known);
        cli_strings_free(&known);
    }
    return method;
}

static bool has_type(const dc_json *value, cli_rpc_type type) {
    const dc_json_kind kind = dc_json_kind_of(value);
    uint64_t count = 0;
    switch (type) {
    case CLI_RPC_STRING:
        return kind == DC_JSON_STRING;
    case CLI_RPC_BOOL:
        return kind == DC_JSON_BOOL;
    case CLI_RPC_COUNT:
        return dc_json_uint64(value, &count);
    case CLI_RPC_OBJECT:
        return kind == DC_JSON_OBJECT;
    case CLI_RPC_STRINGS:
        while (dc_json_string(dc_json_item(value, count))) {
            count++;
        }
        return kind == DC_JSON_ARRAY && count == dc_json_count(value);
    }
    return false;
}

static size_t count_params(const cli_rpc_method *method) {
    size_t count = 0;
    while (count < CLI_RPC_MOST_PARAMS && method->params[count].name) {
        count++;
    }
    return count;
}

static bool check_param(cli_rpc_call *call, const cli_rpc_method *method, const dc_json *value) {
    static const char *const types[] = {"a string", "an array of strings", "true or false",
                                        "a whole number from 0", "an object"};
    for (size_t i = 0; i < count_params(method); i++) {
        const cli_rpc_param *param = &method->params[i];
        if (strcmp(param->name, dc_json_key(value)) == 0) {
            return has_type(value, param->type) ||
                   (param->nullable && dc_json_kind_of(value) == DC_JSON_NULL) ||
                   refuse(call, CLI_RPC_INVALID_PARAMS, "\\\"%s\\\" must be %s%s", param->name,
                          types[param->type], param->nullable ? " or null" : "");
        }
    }
    cli_strings known = {0};
    for (size_t i = 0; i < count_params(method); i++) {
        cli_strings_take(&known, cli_copy(method->params[i].name));
    }
    refuse_unknown(call, CLI_RPC_INVALID_PARAMS, "parameter", dc_json_key(value), &known);
    cli_strings_free(&known);
    return false;
}

static bool check_params(cli_rpc_call *call, const cli_rpc_method *method) {
    const size_t count = dc_json_count(call->params);
    if (dc_json_kind_of(call->params) == DC_JSON_ARRAY && count > 0) {
        return refuse(call, CLI_RPC_INVALID_PARAMS, "parameters are named: give an object");
    }
    for (size_t i = 0; i < count; i++) {
        if (!check_param(call, method, dc_json_item(call->params, i))) {
            return false;
        }
    }
    for (size_t i = 0; i < count_params(method); i++) {
        const cli_rpc_param *param = &method->params[i];
        if (param->required && !dc_json_find(call->params, param->name)) {
            return refuse(call, CLI_RPC_INVALID_PARAMS, "the parameter \\\"%s\\\" is missing",
                          param->name);
        }
    }
    return true;
}

static void invoke(cli_rpc_call *call, const char *name) {
    const cli_rpc_method *method = find_method(call, name);
    if (!method || !check_params(call, method)) {
        return;
    }
    if (!call->rpc->session->started && !method->works_unloaded) {
        cli_rpc_fail(call, DC_NO_PROJECT, "the project has errors, and has not started yet");
        return;
    }
    method->run(call);
    if (!call->answered) {
        cli_write(cli_rpc_result(call), "null");
    }
}

static bool is_id(const dc_json *id) {
    const dc_json_kind kind = dc_json_kind_of(id);
    return kind == DC_JSON_NULL || kind == DC_JSON_NUMBER || kind == DC_JSON_STRING;
}

/* Why a value is no request, or null if it is one. */
static const char *find_flaw(const dc_json *request) {
    const char *version = cli_json_text(request, "jsonrpc");
    const dc_json *id = dc_json_find(request, "id");
    const dc_json_kind params = dc_json_kind_of(dc_json_find(request, "params"));
    if (!version || strcmp(version, "2.0") != 0) {
        return "a request is an object with \"jsonrpc\": \"2.0\"";
    }
    if (!cli_json_text(request, "method")) {
        return "a request needs a \"method\", which is a string";
    }
    if (id && !is_id(id)) {
        return "\"id\" must be a string, a number or null";
    }
    if (params != DC_JSON_ABSENT && params != DC_JSON_OBJECT && params != DC_JSON_ARRAY) {
        return "\"params\" must be an object";
    }
    return NULL;
}

/* A number is copied from the request, since reading it may have rounded it. */
static char *print_id(dc_json_document *document, const dc_json *id) {
    if (dc_json_kind_of(id) != DC_JSON_NUMBER) {
        return is_id(id) ? cli_json_print(id) : cli_copy("null");
    }
    const dc_location place = dc_json_locate(document, id, false);
    const char *digits = place.excerpt;
    for (uint32_t i = 0; i < place.caret; i++) {
        digits += cli_letter_read(digits).length;
    }
    const size_t length = strspn(digits, "0123456789+-.eE");
    const bool is_whole_token = length > 0 && digits[length];
    return is_whole_token ? cli_format("%.*s", (int)length, digits) : cli_json_print(id);
}

static void answer_request(exchange *state, const dc_json *request) {
    const char *flaw = find_flaw(request);
    const dc_json *id = dc_json_find(request, "id");
    char *id_text = print_id(state->document, id);
    cli_writer unheard = {.syntax = CLI_SYNTAX_JSON};
    cli_rpc_call call = {.rpc = state->rpc,
                         .world = state->rpc->session->world,
                         .params = dc_json_find(request, "params"),
                         .id = id_text,
                         .out = &unheard};
    if (id || flaw) {
        call.out = state->out;
        if (state->is_batch) {
            cli_write(call.out, state->replies ? "," : "[");
        }
        state->replies++;
    }
    if (flaw) {
        refuse(&call, CLI_RPC_INVALID_REQUEST, "%s", flaw);
    } else {
        invoke(&call, cli_json_text(request, "method"));
    }
    cli_write(call.out, "}");
    cli_writer_free(&unheard);
    free(id_text);
}

static dc_json_document *parse(const char *text, size_t length, cli_writer *out) {
    const dc_json_desc desc = {.size = sizeof desc, .bytes = text, .length = length, .plain = true};
    dc_json_document *document = NULL;
    dc_report *report = NULL;
    const dc_status status = dc_json_parse(&desc, &document, &report);
    if (status != DC_OK) {
        const dc_diagnostic *first = report ? dc_report_diagnostic(report, 0) : NULL;
        cli_rpc_reject(out, CLI_RPC_PARSE_ERROR, first ? first->message : dc_status_name(status));
    }
    dc_report_free(report);
    return document;
}

bool cli_rpc_answer(const cli_rpc *rpc, const char *text, size_t length, cli_writer *out) {
    dc_json_document *document = parse(text, length, out);
    if (!document) {
        return true;
    }
    const dc_json *root = dc_json_root(document);
    const size_t batch = dc_json_kind_of(root) == DC_JSON_ARRAY ? dc_json_count(root) : 0;
    exchange state = {.rpc = rpc, .document = document, .out = out, .is_batch = batch > 0};
    if (!state.is_batch) {
        answer_request(&state, root);
    }
    for (size_t i = 0; i < batch; i++) {
        answer_request(&state, dc_json_item(root, i));
    }
    if (state.is_batch && state.replies > 0) {
        cli_write(out, "]");
    }
    dc_json_free(document);
    return state.replies > 0;
}
