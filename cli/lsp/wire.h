/* The protocol's base layer: JSON-RPC messages, each after a header that gives its length. */
#ifndef CLI_LSP_WIRE_H
#define CLI_LSP_WIRE_H

#include "common/json.h"

/* The codes of failed requests. */
enum {
    LSP_PARSE_ERROR = -32700,
    LSP_INVALID_REQUEST = -32600,
    LSP_METHOD_NOT_FOUND = -32601,
    LSP_INVALID_PARAMS = -32602,
    LSP_NOT_INITIALIZED = -32002,
    LSP_REQUEST_FAILED = -32803
};

/* Zero is ready. */
typedef struct lsp_inbox {
    cli_stream bytes;
    size_t taken;
    const char *fault; /* why no further message can be found; or null */
} lsp_inbox;

/* Takes the next message, if all of it has come. `*message` is null if it is not JSON. */
bool lsp_inbox_next(lsp_inbox *inbox, dc_json_document **message);

/* Each takes over its tree, which may be null. */
void lsp_send_result(cli_stream *out, const dc_json *id, cJSON *result);
void lsp_send_notification(cli_stream *out, const char *method, cJSON *params);

void lsp_send_error(cli_stream *out, const dc_json *id, int code, const char *message);

/* One without parameters, whose answer does not matter. */
void lsp_send_request(cli_stream *out, uint64_t id, const char *method);

#endif
