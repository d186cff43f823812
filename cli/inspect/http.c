#include "inspect/http.h"

#include <errno.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/embedded.h"
#include "common/memory.h"

enum {
    LONGEST_BODY = 1 << 20,
    CONNECTION_BYTES = 32 << 10, /* bounds a request's headers */
    MOST_CONNECTIONS = 64,
    SILENCE_SECONDS = 10, /* after which a connection is dropped */
    BUSY_POLL_MS = 2,
    IDLE_POLL_MS = 25,
    BUSY_NS = 1000 * 1000 * 1000 /* how long after a request another is expected */
};

extern const cli_embedded cli_inspector_page[];

/* A response that needs no memory of its own. */
typedef struct notice {
    unsigned status; /* 0 for none */
    const char *text;
} notice;

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* The rest of the text, or null if it does not start with the prefix. */
static const char *after(const char *text, const char *prefix) {
    const size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* Takes over the response. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               struct MHD_Response *response) {
    if (!response) {
        return MHD_NO;
    }
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
         "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
         "require-trusted-types-for 'script'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},
        {"Cache-Control", "no-store"}};
    enum MHD_Result result = MHD_YES;
    for (size_t i = 0; i < CLI_COUNT(headers) && result == MHD_YES; i++) {
        result = MHD_add_response_header(response, headers[i][0], headers[i][1]);
    }
    if (result == MHD_YES) {
        result = MHD_queue_response(connection, status, response);
    }
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *borrow(const char *bytes, size_t length) {
    return MHD_create_response_from_buffer(length, (void *)bytes, MHD_RESPMEM_PERSISTENT);
}

static enum MHD_Result send_notice(struct MHD_Connection *connection, notice sent) {
    return respond(connection, sent.status, "text/plain; charset=utf-8",
                   borrow(sent.text, strlen(sent.text)));
}

static const char *media_type(const char *path) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < CLI_COUNT(types); i++) {
        if (strcmp(strrchr(path, '.'), types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return "application/octet-stream";
}

static enum MHD_Result send_file(struct MHD_Connection *connection, const char *path) {
    for (const cli_embedded *file = cli_inspector_page; file->path; file++) {
        if (strcmp(file->path, *path ? path : "index.html") == 0) {
            return respond(connection, MHD_HTTP_OK, media_type(file->path),
                           borrow(file->bytes, file->length));
        }
    }
    return send_notice(connection, (notice){MHD_HTTP_NOT_FOUND, "There is no such page.\n"});
}

/* A batch is refused, since it could hold the world up for any length of time. */
static enum MHD_Result send_reply(const cli_http *http, struct MHD_Connection *connection,
                                  const cli_writer *body) {
    const char *text = cli_writer_text(body);
    cli_writer out = {.syntax = CLI_SYNTAX_JSON};
    if (text[strspn(text, " \t\r\n")] == '[') {
        cli_rpc_reject(&out, CLI_RPC_INVALID_REQUEST, "the inspector takes one call at a time");
    } else {
        cli_rpc_answer(http->rpc, text, body->length, &out);
    }
    struct MHD_Response *response = MHD_create_response_from_buffer(
        out.length, (void *)cli_writer_text(&out), MHD_RESPMEM_MUST_COPY);
    const unsigned status = out.length > 0 ? MHD_HTTP_OK : MHD_HTTP_NO_CONTENT;
    cli_writer_free(&out);
    return respond(connection, status, "application/json", response);
}

/* Any other name may be one that a stranger's site has pointed at loopback. */
static bool is_own_host(const cli_http *http, const char *host) {
    const char *rest = after(host, "127.0.0.1");
    rest = rest ? rest : after(host, "localhost");
    char port[sizeof ":65535"];
    (void)snprintf(port, sizeof port, ":%u", http->port);
    return rest && strcmp(*rest ? rest : ":80", port) == 0;
}

/* What follows "/TOKEN/", or null. The time that it takes tells nothing of the token. */
static const char *after_token(const cli_http *http, const char *url) {
    const size_t length = strlen(http->token);
    if (strlen(url) < length + 2 || url[0] != '/' || url[length + 1] != '/') {
        return NULL;
    }
    unsigned difference = 0;
    for (size_t i = 0; i < length; i++) {
        difference |= (unsigned char)(url[i + 1] ^ http->token[i]);
    }
    return difference == 0 ? url + length + 2 : NULL;
}

static notice check_sender(const cli_http *http, struct MHD_Connection *connection) {
    const char *host = header(connection, "Host");
    const char *origin = header(connection, "Origin");
    const char *origin_host = after(origin, "http://");
    if (!host || !is_own_host(http, host)) {
        return (notice){MHD_HTTP_FORBIDDEN, "The host must be 127.0.0.1 or localhost.\n"};
    }
    if (origin && (!origin_host || strcmp(origin_host, host) != 0)) {
        return (notice){MHD_HTTP_FORBIDDEN, "Only the inspector's own page may call it.\n"};
    }
    return (notice){0};
}

static notice check_body(struct MHD_Connection *connection) {
    const char *length = header(connection, "Content-Length");
    const char *options = after(header(connection, "Content-Type"), "application/json");
    if (!options || (*options && *options != ';')) {
        return (notice){MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "A call must be application/json.\n"};
    }
    if (!length || header(connection, "Transfer-Encoding")) {
        return (notice){MHD_HTTP_LENGTH_REQUIRED, "A call must state its length.\n"};
    }
    if (strtoull(length, NULL, 10) > LONGEST_BODY) {
        return (notice){MHD_HTTP_CONTENT_TOO_LARGE, "A call may have at most 1 MiB.\n"};
    }
    return (notice){0};
}

/* Answers all but a good call of the RPC, for whose body it makes room in `*state`. */
static enum MHD_Result begin(cli_http *http, struct MHD_Connection *connection, const char *url,
                             const char *method, void **state) {
    notice refusal = check_sender(http, connection);
    if (refusal.status) {
        return send_notice(connection, refusal);
    }
    const char *path = after_token(http, url);
    if (!path) {
        refusal = (notice){MHD_HTTP_FORBIDDEN, "Open the whole address that diecast printed. It "
                                               "is a new one each time that diecast starts.\n"};
        return send_notice(connection, refusal);
    }
    http->heard_at = uv_hrtime();
    const bool is_call = strcmp(path, "rpc") == 0;
    if (strcmp(method, is_call ? "POST" : "GET") != 0) {
        refusal = (notice){MHD_HTTP_METHOD_NOT_ALLOWED, "GET a page, or POST a call to rpc.\n"};
        return send_notice(connection, refusal);
    }
    if (!is_call) {
        return send_file(connection, path);
    }
    refusal = check_body(connection);
    if (refusal.status) {
        return send_notice(connection, refusal);
    }
    *state = cli_allocate(1, sizeof(cli_writer));
    return MHD_YES;
}

/* Called when the headers have come, for each piece of the body, and at the body's end. */
static enum MHD_Result on_request(void *http, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *piece,
                                  size_t *length, void **state) {
    (void)version;
    if (!*state) {
        return begin(http, connection, url, method, state);
    }
    if (*length == 0) {
        return send_reply(http, connection, *state);
    }
    cli_write_bytes(*state, piece, *length);
    *length = 0;
    return MHD_YES;
}

static void on_finished(void *user, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode reason) {
    (void)user;
    (void)connection;
    (void)reason;
    if (*state) {
        cli_writer_free(*state);
        free(*state);
        *state = NULL;
    }
}

/* Rests for as long as it has worked, so that clients get at most half of the world's time. */
static void serve(uv_timer_t *timer) {
    cli_http *http = timer->data;
    const uint64_t start = uv_hrtime();
    MHD_run(http->daemon);
    const uint64_t end = uv_hrtime();
    const uint64_t pause = end - http->heard_at < BUSY_NS ? BUSY_POLL_MS : IDLE_POLL_MS;
    uv_update_time(timer->loop);
    uv_timer_start(timer, serve, pause + (end - start) / 1000000, 0);
}

static int draw_token(cli_http *http) {
    unsigned char bytes[CLI_HTTP_TOKEN_BYTES];
    const int error = uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL);
    for (size_t i = 0; !error && i < sizeof bytes; i++) {
        (void)snprintf(http->token + 2 * i, 3, "%02x", bytes[i]);
    }
    return error;
}

int cli_http_open(cli_http *http, uv_loop_t *events, const cli_rpc *rpc, uint16_t port) {
    struct sockaddr_in address;
    int error = uv_ip4_addr("127.0.0.1", port, &address);
    error = error ? error : draw_token(http);
    if (error) {
        return error;
    }
    errno = 0;
    http->daemon = MHD_start_daemon(
        MHD_USE_AUTO, port, NULL, NULL, on_request, http, MHD_OPTION_SOCK_ADDR, &address,
        MHD_OPTION_NOTIFY_COMPLETED, on_finished, NULL, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENCE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, MHD_OPTION_END);
    if (!http->daemon) {
        return errno ? uv_translate_sys_error(errno) : UV_UNKNOWN;
    }
    http->rpc = rpc;
    http->port = MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    uv_timer_init(events, &http->timer);
    http->timer.data = http;
    return uv_timer_start(&http->timer, serve, 0, 0);
}

void cli_http_close(cli_http *http) {
    if (http->daemon) {
        uv_timer_stop(&http->timer);
        MHD_stop_daemon(http->daemon);
        http->daemon = NULL;
    }
}
