#include "edit/hunks.h"

#include "edit/text.h"
#include "json/unicode.h"

enum {
    REACH = 120 /* bytes of a line that are shown on each side of an edit */
};

static size_t reach_back(const char *text, size_t offset) {
    const size_t limit = offset > REACH ? offset - REACH : 0;
    while (offset > 0 && !dc__text_is_line_end(text[offset - 1]) &&
           (offset > limit || dc__utf8_is_continuation(text[offset]))) {
        offset--;
    }
    return offset;
}

static size_t reach_on(const char *text, size_t offset) {
    const size_t limit = offset + REACH;
    while (text[offset] && !dc__text_is_line_end(text[offset]) &&
           (offset < limit || dc__utf8_is_continuation(text[offset]))) {
        offset++;
    }
    return offset;
}

static bool ends_line(const char *at) {
    return dc__text_is_line_end(*at) && !(at[0] == '\r' && at[1] == '\n');
}

static char *copy_lines(dc__arena *arena, const char *text, size_t start, size_t end) {
    static const char CUT[] = "...";
    char *const lines = dc__arena_take(arena, end - start + 2 * sizeof CUT);
    char *out = lines;
    if (start > 0 && !dc__text_is_line_end(text[start - 1])) {
        out = (char *)memcpy(out, CUT, sizeof CUT) + strlen(CUT);
    }
    for (const char *at = text + start; at < text + end; at++) {
        if (ends_line(at)) {
            *out++ = '\n';
        } else if (*at != '\r') {
            *out++ = *at;
        }
    }
    if (text[end] && !dc__text_is_line_end(text[end])) {
        out = (char *)memcpy(out, CUT, sizeof CUT) + strlen(CUT);
    }
    memcpy(out, "\n", 2);
    return lines;
}

/* A line that is added or removed begins at the end of the one before, which is no part of it. */
static dc__hunk without_same_start(dc__hunk hunk) {
    const size_t length = strcspn(hunk.before, "\n") + 1;
    if (strncmp(hunk.before, hunk.after, length) != 0) {
        return hunk;
    }
    return (dc__hunk){hunk.line + 1, hunk.before + length, hunk.after + length};
}

void dc__hunks_make(dc__arena *arena, dc__edited_file *file) {
    dc__hunk *hunks = DC__NEW_ARRAY(arena, dc__hunk, file->splice_count + 1);
    file->hunks = hunks;
    if (!file->before) {
        size_t length = strlen(file->after);
        while (length > 0 && dc__text_is_line_end(file->after[length - 1])) {
            length--;
        }
        hunks[file->hunk_count++] = (dc__hunk){1, "", copy_lines(arena, file->after, 0, length)};
        return;
    }
    uint32_t line = 1;
    size_t counted = 0;
    size_t growth = 0; /* of the text so far; it wraps around if that has shrunk */
    for (size_t i = 0; i < file->splice_count;) {
        const size_t start = reach_back(file->before, file->splices[i].start);
        const size_t new_start = start + growth;
        size_t end = 0;
        do {
            const dc__splice *splice = &file->splices[i++];
            end = reach_on(file->before, splice->end);
            growth += strlen(splice->text) - (splice->end - splice->start);
        } while (i < file->splice_count && reach_back(file->before, file->splices[i].start) <= end);
        for (; counted < start; counted++) {
            line += ends_line(file->before + counted);
        }
        hunks[file->hunk_count++] =
            without_same_start((dc__hunk){line, copy_lines(arena, file->before, start, end),
                                          copy_lines(arena, file->after, new_start, end + growth)});
    }
}

const char *dc__place_in_text(const char *text, uint32_t line, uint32_t column) {
    for (; *text && line > 1; text++) {
        line -= ends_line(text);
    }
    for (; *text && column > 1; text++) {
        column -= !dc__utf8_is_continuation(text[1]);
    }
    return text;
}
