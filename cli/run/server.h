/* The RPC on standard input and output, one message a line. */
#ifndef CLI_SERVER_H
#define CLI_SERVER_H

#include "run/session.h"

typedef struct cli_server cli_server;

cli_server *cli_server_open(cli_session *session);

/* Waits for input for at most that long, and answers what has come. False once it has ended. */
bool cli_server_wait(cli_server *server, uint64_t milliseconds);

/* Null is allowed. */
void cli_server_close(cli_server *server);

#endif
