/* What the server does with each message. */
#ifndef CLI_LSP_METHODS_H
#define CLI_LSP_METHODS_H

#include "lsp/server.h"

/* Takes over the message, which is null if it was not JSON. False once it is `exit`. */
bool lsp_handle(lsp_server *server, dc_json_document *message);

#endif
