#include "rpc.h"

#include <assert.h>
#include <string.h>
#include <utf8proc.h>

#include "methods.h"
#include "shared/reports.h"
#include "tools/reading.h"

enum {
    MOST_METHODS = 64
};

/* A message being answered. */
typedef struct exchange {
    dc__rpc_state *state;
    bool from_page;
    dc_json_document *document;
} exchange;

static const dc__rpc_method *find_method(dc__rpc_call *call, const char *name) {
    const dc__rpc_method *const tables[] = {dc__page_methods, dc__rpc_methods};
    const char *others[MOST_METHODS];
    size_t count = 0;
    for (size_t i = call->from_page ? 0 : 1; i < 2; i++) {
        for (const dc__rpc_method *method = tables[i]; method->name; method++) {
            if (call->from_page && method->takes_path) {
                continue;
            }
            if (strcmp(method->name, name) == 0) {
                return method;
            }
            assert(count < MOST_METHODS);
            others[count++] = method->name;
        }
    }
    const char *best = dc_name_suggest(name, others, count);
    dc__rpc_refuse(call, DC__RPC_UNKNOWN_METHOD,
                   best ? "unknown method \"%s\"; did you mean \"%s\"?" : "unknown method \"%s\"",
                   name, best);
    return NULL;
}

static bool check_params(const exchange *message, dc__rpc_call *call, const char *method) {
    const dc_json *schemas = dc_json_root(call->state->schemas);
    const bool is_empty = dc_json_count(call->params) == 0;
    if (!is_empty && dc_json_kind_of(call->params) == DC_JSON_ARRAY) {
        dc__rpc_refuse(call, DC__RPC_INVALID_PARAMS, "parameters are named: give an object");
        return false;
    }
    const dc__json_check_desc desc = {.size = sizeof desc,
                                      .schemas = call->state->schemas,
                                      .schema = dc_json_find(schemas, method),
                                      .value =
                                          is_empty ? dc_json_find(schemas, "absent") : call->params,
                                      .name = method};
    assert(desc.schema);
    dc_report *report = NULL;
    const dc_status status = dc__json_check(message->document, &desc, &report);
    if (!report) {
        dc__rpc_check(call, status);
    } else if (status != DC_OK) {
        dc__rpc_refuse(call, DC__RPC_INVALID_PARAMS, "%s", dc__report_first_error(report));
    }
    dc_report_free(report);
    return status == DC_OK;
}

static void invoke(const exchange *message, dc__rpc_call *call, const char *name) {
    const dc__rpc_method *method = find_method(call, name);
    if (!method || !check_params(message, call, name)) {
        return;
    }
    if (call->state->shown.started || method->works_unloaded) {
        method->run(call);
    } else {
        dc__rpc_fail(call, DC_NO_PROJECT, "the project has errors, and has not started yet");
    }
    if (call->failed) {
        cJSON_DeleteItemFromObjectCaseSensitive(call->reply, "result");
    } else if (!cJSON_GetObjectItemCaseSensitive(call->reply, "result")) {
        dc__put_text(call->reply, "result", NULL);
    }
}

static bool is_id(const dc_json *id) {
    const dc_json_kind kind = dc_json_kind_of(id);
    return kind == DC_JSON_NULL || kind == DC_JSON_NUMBER || kind == DC_JSON_STRING;
}

/* Why a value is no request, or null if it is one. */
static const char *find_flaw(const dc_json *request) {
    const char *version = dc__member_text(request, "jsonrpc");
    const dc_json *id = dc_json_find(request, "id");
    const dc_json_kind params = dc_json_kind_of(dc_json_find(request, "params"));
    if (!version || strcmp(version, "2.0") != 0) {
        return "a request is an object with \"jsonrpc\": \"2.0\"";
    }
    if (!dc__member_text(request, "method")) {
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

/* A number's own digits, since reading it may have rounded it. False if its excerpt cuts it off. */
static bool put_digits(cJSON *reply, dc_location place) {
    const char *digits = place.excerpt;
    for (uint32_t i = 0; i < place.caret; i++) {
        digits += utf8proc_iterate((const utf8proc_uint8_t *)digits, -1, &(utf8proc_int32_t){0});
    }
    const size_t length = strspn(digits, "0123456789+-.eE");
    if (length == 0 || !digits[length]) {
        return false;
    }
    cJSON *id = dc__put(reply, "id", cJSON_CreateRaw(digits));
    if (id) {
        id->valuestring[length] = '\0';
    }
    return true;
}

static cJSON *begin_reply(dc_json_document *document, const dc_json *id) {
    cJSON *reply = cJSON_CreateObject();
    dc__put_text(reply, "jsonrpc", "2.0");
    if (dc_json_kind_of(id) != DC_JSON_NUMBER ||
        !put_digits(reply, dc_json_locate(document, id, false))) {
        dc__put(reply, "id", dc__raw_value(is_id(id) ? id : NULL));
    }
    return reply;
}

/* False for a notification, which has no reply. */
static bool answer_request(const exchange *message, const dc_json *request, cJSON **reply) {
    const char *flaw = find_flaw(request);
    const dc_json *id = dc_json_find(request, "id");
    dc__rpc_call call = {.state = message->state,
                         .world = message->state->world,
                         .params = dc_json_find(request, "params"),
                         .reply = begin_reply(message->document, id),
                         .from_page = message->from_page};
    if (flaw) {
        dc__rpc_refuse(&call, DC__RPC_INVALID_REQUEST, "%s", flaw);
    } else {
        invoke(message, &call, dc__member_text(request, "method"));
    }
    if (!id && !flaw) {
        cJSON_Delete(call.reply);
        return false;
    }
    *reply = call.reply;
    return true;
}

/* False if all are notifications. */
static bool answer_batch(const exchange *message, const dc_json *batch, cJSON **replies) {
    size_t count = 0;
    for (size_t i = 0; i < dc_json_count(batch); i++) {
        cJSON *reply = NULL;
        if (answer_request(message, dc_json_item(batch, i), &reply)) {
            *replies = count++ == 0 ? cJSON_CreateArray() : *replies;
            dc__put(*replies, NULL, reply);
        }
    }
    return count > 0;
}

dc_status dc__rpc_reject(int code, const char *message, dc_text *reply) {
    dc__rpc_call call = {.reply = begin_reply(NULL, NULL)};
    dc__rpc_refuse(&call, code, "%s", message);
    return dc__message_print(call.reply, false, reply);
}

static void *resize_in_world(void *world, void *block, size_t size) {
    return dc_world_realloc(world, block, size);
}

/* cJSON alone would accept bad requests, round their integers, and write its global error outside
 * the library's lock. The library's reader is the strict scan in front of it. */
dc_status dc__rpc_parse(dc_world *world, const char *text, size_t length,
                        dc_json_document **document, dc_report **report) {
    const dc_json_desc desc = {.size = sizeof desc,
                               .bytes = text,
                               .length = length,
                               .plain = true,
                               .allocator = {resize_in_world, world}};
    return dc_json_parse(&desc, document, report);
}

dc_status dc__rpc_answer(dc__rpc_state *state, bool from_page, const char *text, size_t length,
                         dc_text *reply) {
    exchange message = {state, from_page};
    dc_report *report = NULL;
    *reply = (dc_text){0};
    dc_status status = dc__rpc_parse(state->world, text, length, &message.document, &report);
    if (message.document) {
        const dc_json *root = dc_json_root(message.document);
        const bool is_batch = dc_json_kind_of(root) == DC_JSON_ARRAY && dc_json_count(root) > 0;
        cJSON *tree = NULL;
        if (is_batch ? answer_batch(&message, root, &tree)
                     : answer_request(&message, root, &tree)) {
            status = dc__message_print(tree, false, reply);
        }
    } else if (report) {
        status = dc__rpc_reject(DC__RPC_PARSE_ERROR, dc__report_first_error(report), reply);
    }
    dc_report_free(report);
    dc_json_free(message.document);
    return status;
}
