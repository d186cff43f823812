/* After a missing closer, each later one closes the wrong bracket and so stands too far left. */
#include "json/indentation.h"

#include <assert.h>

enum {
    TAB_WIDTH = 4
};

typedef struct bracket {
    dc__unclosed place;
    size_t indent; /* of its line */
    bool has_items;
    bool is_flat; /* its first item has a line of its own, and is not indented */
} bracket;

typedef struct scan {
    dc__arena *arena;
    DC__LIST(bracket) open;
    size_t indent;
    bool starts_line;
    dc__unclosed doubtful; /* the first that was closed in a fitting place, but late */
} scan;

static const char *skip_string(const char *at) {
    for (at++; *at != '"'; at++) {
        at += *at == '\\';
    }
    return at + 1;
}

static const char *skip_comment(const char *at, const char *end) {
    const bool is_block = at[1] == '*';
    for (at += 2; at < end; at++) {
        if (is_block ? at[0] == '*' && at[1] == '/' : *at == '\n' || *at == '\r') {
            return is_block ? at + 2 : at;
        }
    }
    return end;
}

/* Notes where a token stands. True if it closes a bracket that is indented further than it is. */
static bool weigh(scan *work, const char *token) {
    if (work->open.count == 0) {
        return false;
    }
    bracket *inner = &work->open.items[work->open.count - 1];
    const bool closes = *token == '}' || *token == ']';
    const bool is_outside =
        closes ? work->indent < inner->indent
               : work->starts_line && *token != ',' && work->indent <= inner->indent;
    if (!inner->has_items) {
        inner->has_items = true;
        /* In a text that is indented at all, an empty bracket is the likelier reading. */
        inner->is_flat = is_outside && inner->indent == 0;
    }
    if (is_outside && !inner->is_flat && !inner->place.before) {
        inner->place.before = token;
    }
    return closes && is_outside;
}

/* Returns the end of the token. */
static const char *take(scan *work, const char *token) {
    work->starts_line = false;
    if (*token == '{' || *token == '[') {
        DC__PUSH(work->arena, &work->open, ((bracket){{token}, work->indent}));
    } else if (*token == '}' || *token == ']') {
        assert(work->open.count > 0);
        const dc__unclosed closed = work->open.items[--work->open.count].place;
        if (closed.before && !work->doubtful.opener) {
            work->doubtful = closed;
        }
    }
    return *token == '"' ? skip_string(token) : token + 1;
}

dc__unclosed dc__find_unclosed(dc__arena *arena, const char *text, const char *fault) {
    scan work = {arena, .starts_line = true};
    for (const char *at = text; at < fault;) {
        if (*at == '\n' || *at == '\r') {
            work.starts_line = true;
            work.indent = 0;
            at++;
        } else if (*at == ' ' || *at == '\t') {
            const size_t width = *at++ == '\t' ? TAB_WIDTH : 1;
            work.indent += work.starts_line ? width : 0;
        } else if (*at == '/') {
            at = skip_comment(at, fault);
        } else if (weigh(&work, at)) {
            return work.open.items[work.open.count - 1].place;
        } else {
            at = take(&work, at);
        }
    }
    if (*fault) {
        (void)weigh(&work, fault);
    }
    if (work.open.count > 0 && work.open.items[work.open.count - 1].place.before) {
        return work.open.items[work.open.count - 1].place;
    }
    return *fault ? (dc__unclosed){0} : work.doubtful;
}
