/* JSON-RPC 2.0: a request's text in, its reply's text out. It knows nothing of transports. */
#ifndef DIECAST_INSPECT_RPC_H
#define DIECAST_INSPECT_RPC_H

#include "state.h"

/* As dc_inspector_answer. The page has methods of its own, and none that names a file. */
dc_status dc__rpc_answer(dc__rpc_state *state, bool from_page, const char *text, size_t length,
                         dc_text *reply);

/* The reply to something that cannot be taken as a request. */
dc_status dc__rpc_reject(int code, const char *message, dc_text *reply);

/* Reads plain JSON in the world's memory, as dc_json_parse does. */
dc_status dc__rpc_parse(dc_world *world, const char *text, size_t length,
                        dc_json_document **document, dc_report **report);

#endif
