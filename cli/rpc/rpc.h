/* JSON-RPC 2.0: a request's text in, its reply's text out. It knows nothing of transports. */
#ifndef CLI_RPC_H
#define CLI_RPC_H

#include "diecast/json.h"
#include "run/session.h"

/* JSON-RPC's error codes. */
enum {
    CLI_RPC_PARSE_ERROR = -32700,
    CLI_RPC_INVALID_REQUEST = -32600,
    CLI_RPC_UNKNOWN_METHOD = -32601,
    CLI_RPC_INVALID_PARAMS = -32602,
    CLI_RPC_FAILED = -32000
};

typedef enum cli_rpc_type {
    CLI_RPC_STRING,
    CLI_RPC_STRINGS,
    CLI_RPC_BOOL,
    CLI_RPC_COUNT, /* a whole number from 0 */
    CLI_RPC_OBJECT
} cli_rpc_type;

typedef struct cli_rpc_param {
    const char *name;
    cli_rpc_type type;
    bool required;
    bool nullable;
} cli_rpc_param;

enum {
    CLI_RPC_MOST_PARAMS = 8
};

typedef struct cli_rpc cli_rpc;

/* One call, whose parameters have been checked against its method's. */
typedef struct cli_rpc_call {
    const cli_rpc *rpc;
    dc_world *world;
    const dc_json *params;
    const char *id;  /* as JSON */
    cli_writer *out; /* the dispatcher's, like `answered`: use the functions below */
    bool answered;
} cli_rpc_call;

typedef struct cli_rpc_method {
    const char *name; /* null ends a table */
    /* It calls cli_rpc_result or cli_rpc_fail once, or neither for the result null. */
    void (*run)(cli_rpc_call *call);
    cli_rpc_param params[CLI_RPC_MOST_PARAMS];
    bool takes_path;     /* names a file */
    bool works_unloaded; /* runs even while a broken project waits to be fixed */
} cli_rpc_method;

struct cli_rpc {
    cli_session *session;
    bool without_paths;         /* methods that name a file do not exist */
    const cli_rpc_method *more; /* a server's own methods; may be null */
    void *user;                 /* for those */
};

extern const cli_rpc_method cli_rpc_methods[];

/* Answers a request or a batch on one line, with no line end. False if there is nothing to answer,
 * as for a notification. `out` is a writer of JSON; one to a file streams a large reply. */
bool cli_rpc_answer(const cli_rpc *rpc, const char *text, size_t length, cli_writer *out);

/* Writes the reply to something that a transport could not take as a request. */
void cli_rpc_reject(cli_writer *out, int code, const char *message);

/* Starts the reply, and returns the writer to which the result's JSON goes. */
cli_writer *cli_rpc_result(cli_rpc_call *call);

/* Answers with CLI_RPC_FAILED and the status as `data.code`. */
void cli_rpc_fail(cli_rpc_call *call, dc_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For a call of the library that took a name, a path or JSON: true for DC_OK, and otherwise it
 * answers with the world's message. */
bool cli_rpc_check(cli_rpc_call *call, dc_status status);

#endif
