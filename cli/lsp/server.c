#include "lsp/server.h"

#include <stdlib.h>
#include <string.h>

const dc_json *lsp_member(const dc_json *object, const char *path) {
    const size_t length = strcspn(path, ".");
    char *key = cli_format("%.*s", (int)length, path);
    const dc_json *member = dc_json_find(object, key);
    free(key);
    return path[length] ? lsp_member(member, path + length + 1) : member;
}

const dc_json *lsp_capability(const lsp_server *server, const char *path) {
    return lsp_member(lsp_member(dc_json_root(server->greeting), "params.capabilities"), path);
}
