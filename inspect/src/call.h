/* One call of an RPC method, and the ways in which it can fail. */
#ifndef DIECAST_INSPECT_CALL_H
#define DIECAST_INSPECT_CALL_H

#include "compiler.h"
#include "shared/message.h"
#include "state.h"

/* JSON-RPC's error codes. */
enum {
    DC__RPC_PARSE_ERROR = -32700,
    DC__RPC_INVALID_REQUEST = -32600,
    DC__RPC_UNKNOWN_METHOD = -32601,
    DC__RPC_INVALID_PARAMS = -32602,
    DC__RPC_FAILED = -32000
};

typedef struct dc__rpc_call {
    dc__rpc_state *state;
    dc_world *world;
    const dc_json *params; /* checked against the method's schema */
    cJSON *reply;          /* a method puts its "result" here, unless that is null */
    bool from_page;
    bool failed;
} dc__rpc_call;

/* Answers with one of JSON-RPC's own errors. */
void dc__rpc_refuse(dc__rpc_call *call, int code, const char *format, ...) DC__PRINTF(3, 4);

/* Answers with DC__RPC_FAILED and the status as `data.code`, in place of any result. */
void dc__rpc_fail(dc__rpc_call *call, dc_status status, const char *format, ...) DC__PRINTF(3, 4);

/* For a call of the library that took a name, a path or JSON: true for DC_OK, and otherwise it
 * fails with the world's message. */
bool dc__rpc_check(dc__rpc_call *call, dc_status status);

/* Finds the entity that a parameter names, or fails. Leaves `out` alone if it is absent or null. */
bool dc__rpc_entity(dc__rpc_call *call, const char *param, dc_entity *out);

/* Finds what the parameters "entity" and "component" name, or fails. */
bool dc__rpc_component_of(dc__rpc_call *call, dc_entity *entity, dc_component *component);

/* A parameter's strings, in an array to free with dc_world_realloc. Null if the call has failed. */
const char **dc__rpc_strings(dc__rpc_call *call, const char *param);

void dc__put_id(cJSON *parent, const char *key, dc_entity entity);

/* Adds "name" and "path" to an object. */
void dc__put_name_and_path(cJSON *object, const dc_world *world, dc_entity entity);

#endif
