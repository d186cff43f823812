#include "http.h"

#include <errno.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "call.h"
#include "rpc.h"
#include "shared/embedded.h"

enum {
    LONGEST_BODY = 1 << 20,
    CONNECTION_BYTES = 32 << 10, /* bounds a request's headers */
    MOST_CONNECTIONS = 64,
    SILENCE_SECONDS = 10, /* after which a connection is dropped */
    ROUNDS = 4,           /* of one serving: enough to accept, read, answer and close */
    LEAST_REST_NS = 1000 * 1000,
    LONGEST_REST_NS = 1000 * 1000 * 1000
};

extern const dc__embedded dc__inspector_page[];

/* A response that needs no memory of its own. */
typedef struct notice {
    unsigned status; /* 0 for none */
    const char *text;
} notice;

/* The body of a call, as it arrives. */
typedef struct upload {
    size_t length;
    size_t capacity;
    char bytes[]; /* followed by a zero byte */
} upload;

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
    for (size_t i = 0; i < sizeof headers / sizeof *headers && result == MHD_YES; i++) {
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
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (strcmp(strrchr(path, '.'), types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return "application/octet-stream";
}

static enum MHD_Result send_file(struct MHD_Connection *connection, const char *path) {
    for (const dc__embedded *file = dc__inspector_page; file->path; file++) {
        if (strcmp(file->path, *path ? path : "index.html") == 0) {
            return respond(connection, MHD_HTTP_OK, media_type(file->path),
                           borrow(file->bytes, file->length));
        }
    }
    return send_notice(connection, (notice){MHD_HTTP_NOT_FOUND, "There is no such page.\n"});
}

/* A batch is refused, since it could hold the world up for any length of time. */
static enum MHD_Result send_reply(dc__http *http, struct MHD_Connection *connection,
                                  const upload *body) {
    dc_text reply = {0};
    const bool is_batch = body->bytes[strspn(body->bytes, " \t\r\n")] == '[';
    const dc_status status =
        is_batch ? dc__rpc_reject(DC__RPC_INVALID_REQUEST, "the inspector takes one call at a time",
                                  &reply)
                 : dc__rpc_answer(http->rpc, true, body->bytes, body->length, &reply);
    struct MHD_Response *response =
        status == DC_OK
            ? MHD_create_response_from_buffer(reply.length, reply.data, MHD_RESPMEM_MUST_COPY)
            : NULL;
    const unsigned code = reply.data ? MHD_HTTP_OK : MHD_HTTP_NO_CONTENT;
    dc_text_free(&reply);
    return respond(connection, code, "application/json", response);
}

/* Any other name may be one that a stranger's site has pointed at loopback. */
static bool is_own_host(const dc__http *http, const char *host) {
    const char *rest = after(host, "127.0.0.1");
    rest = rest ? rest : after(host, "localhost");
    char port[sizeof ":65535"];
    (void)snprintf(port, sizeof port, ":%u", http->port);
    return rest && strcmp(*rest ? rest : ":80", port) == 0;
}

/* What follows "/TOKEN/", or null. The time that it takes tells nothing of the token. */
static const char *after_token(const dc__http *http, const char *url) {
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

static notice check_sender(const dc__http *http, struct MHD_Connection *connection) {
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
static enum MHD_Result begin(dc__http *http, struct MHD_Connection *connection, const char *url,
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
    const size_t length = strtoull(header(connection, "Content-Length"), NULL, 10);
    upload *body = dc_world_realloc(http->rpc->world, NULL, sizeof *body + length + 1);
    if (!body) {
        return MHD_NO;
    }
    *body = (upload){.capacity = length};
    body->bytes[0] = '\0';
    *state = body;
    return MHD_YES;
}

/* Called when the headers have come, for each part of the body, and at the body's end. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *part,
                                  size_t *length, void **state) {
    dc__http *http = user;
    upload *body = *state;
    (void)version;
    if (!http->rpc) {
        return MHD_NO;
    }
    if (!body || *length == 0) {
        const enum MHD_Result result =
            body ? send_reply(http, connection, body) : begin(http, connection, url, method, state);
        http->status = result == MHD_YES ? http->status : DC_OUT_OF_MEMORY;
        return result;
    }
    if (*length > body->capacity - body->length) {
        return MHD_NO;
    }
    memcpy(body->bytes + body->length, part, *length);
    body->length += *length;
    body->bytes[body->length] = '\0';
    *length = 0;
    return MHD_YES;
}

static void on_finished(void *world, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode reason) {
    (void)connection;
    (void)reason;
    dc_world_realloc(world, *state, 0);
    *state = NULL;
}

/* Rests for as long as it has worked, so that clients get at most half of the world's time.
 * There is a limit, since the process may have been suspended in the midst of its work. */
dc_status dc__http_serve(dc__http *http) {
    const uint64_t start = uv_hrtime();
    if (!http->daemon || start < http->rests_until) {
        return DC_OK;
    }
    http->status = DC_OK;
    uint64_t spent = 0;
    for (size_t i = 0; i < ROUNDS && spent < LEAST_REST_NS; i++) {
        MHD_run(http->daemon);
        spent = uv_hrtime() - start;
    }
    http->rests_until =
        start + spent + (spent < LONGEST_REST_NS ? spent : LONGEST_REST_NS) + LEAST_REST_NS;
    return http->status;
}

static int draw_token(dc__http *http) {
    unsigned char bytes[DC__HTTP_TOKEN_BYTES];
    const int error = uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL);
    for (size_t i = 0; !error && i < sizeof bytes; i++) {
        (void)snprintf(http->token + 2 * i, 3, "%02x", bytes[i]);
    }
    return error;
}

int dc__http_open(dc__http *http, dc__rpc_state *rpc, uint16_t port) {
    struct sockaddr_in address;
    int error = uv_ip4_addr("127.0.0.1", port, &address);
    error = error ? error : draw_token(http);
    if (error) {
        return -error;
    }
    errno = 0;
    http->daemon = MHD_start_daemon(
        MHD_USE_AUTO, port, NULL, NULL, on_request, http, MHD_OPTION_SOCK_ADDR, &address,
        MHD_OPTION_NOTIFY_COMPLETED, on_finished, rpc->world, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENCE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, MHD_OPTION_END);
    if (!http->daemon) {
#ifdef _WIN32
        errno = port ? EADDRINUSE : EIO; /* Winsock sets none, and its own reason is lost by now */
#endif
        return errno ? errno : EIO;
    }
    http->rpc = rpc;
    http->port = MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    (void)snprintf(http->address, sizeof http->address, "http://127.0.0.1:%u/%s/", http->port,
                   http->token);
    return 0;
}

void dc__http_close(dc__http *http) {
    if (http->daemon) {
        http->rpc = NULL;
        MHD_run(http->daemon); /* sends the last replies, and takes no more requests */
        MHD_stop_daemon(http->daemon);
        http->daemon = NULL;
    }
}
