#include "lsp/paths.h"

#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "compiler.h"

static char *decode(const char *text) {
    char *decoded = cli_copy(text);
    char *out = decoded;
    for (; *text; text++) {
        if (*text == '%' && strspn(text + 1, "0123456789abcdefABCDEF") >= 2) {
            *out++ = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 2;
        } else {
            *out++ = *text;
        }
    }
    *out = '\0';
    return decoded;
}

char *lsp_path_of_uri(const char *uri) {
    if (!uri || strncasecmp(uri, "file:/", strlen("file:/")) != 0) {
        return NULL;
    }
    char *decoded = decode(uri + strlen("file:"));
    const char *path = decoded;
    if (strncmp(path, "///", 3) == 0 ||
        strncmp(path, "//localhost/", strlen("//localhost/")) == 0) {
        path = strchr(path + 2, '/');
    }
    path += path[1] != '/' && cli_path_drive_length(path + 1) > 0;
    char *tidy = lsp_path_join("", path);
    free(decoded);
    return tidy;
}

char *lsp_uri_of_path(const char *path) {
    cli_stream uri = {.syntax = CLI_SYNTAX_URI};
    cli_write_raw(&uri, path[0] != '/' ? "file:///" : path[1] == '/' ? "file:" : "file://");
    cli_write(&uri, "%s", path);
    return uri.data;
}

char *lsp_path_join(const char *folder, const char *path) {
    const bool is_alone = !*folder || cli_path_is_absolute(path);
    char *joined = is_alone ? cli_copy(path) : cli_format("%s/%s", folder, path);
    char *top = joined + cli_path_drive_length(joined);
    top += *top == '/';
    char *steps = cli_copy(top);
    char *out = top;
    size_t depth = 0;
    for (const char *step = steps; *step; step += strspn(step, "/")) {
        const size_t length = strcspn(step, "/");
        const bool goes_up = length == 2 && strncmp(step, "..", 2) == 0;
        if (goes_up && depth > 0) {
            depth--;
            while (out > top && *--out != '/') {
            }
        } else if (length > 1 || (length == 1 && *step != '.')) {
            depth += !goes_up;
            if (out > top) {
                *out++ = '/';
            }
            memcpy(out, step, length);
            out += length;
        }
        step += length;
    }
    *out = '\0';
    free(steps);
    return joined;
}

char *lsp_path_parent(const char *path) {
    const char *top = path + cli_path_drive_length(path);
    const char *slash = strrchr(top, '/');
    return slash && slash[1] ? cli_format("%.*s", (int)(slash - path) + (slash == top), path)
                             : NULL;
}

char *lsp_path_real(const char *path) {
    char *real = cli_real_path(path);
    char *parent = real ? NULL : lsp_path_parent(path);
    if (!parent) {
        return real ? real : cli_copy(path);
    }
    char *above = lsp_path_real(parent);
    real = lsp_path_join(above, strrchr(path, '/') + 1);
    free(above);
    free(parent);
    return real;
}

char *lsp_path_between(const char *folder, const char *path) {
    const char *below = cli_path_below(folder, path);
    char *parent = below ? NULL : lsp_path_parent(folder);
    if (!parent) {
        return cli_copy(below ? below : path);
    }
    char *rest = lsp_path_between(parent, path);
    char *way = lsp_path_join("..", rest);
    free(rest);
    free(parent);
    return way;
}
