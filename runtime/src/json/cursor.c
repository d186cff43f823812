#include "json/cursor.h"

#include "json/unicode.h"

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static bool ends_line(const char *at) {
    return is_line_end(*at) && !(at[0] == '\r' && at[1] == '\n');
}

dc__line_ends dc__line_ends_of(dc__arena *arena, const dc__source *source) {
    dc__line_ends ends = {0};
    for (size_t offset = 0; offset <= source->length; offset++) {
        if (offset == source->length || ends_line(source->text + offset)) {
            DC__PUSH(arena, &ends, source->text + offset);
        }
    }
    return ends;
}

uint32_t dc__line_at(const dc__line_ends *ends, const char *at) {
    uint32_t low = 0;
    uint32_t high = ends->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (ends->items[middle] < at) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low + 1;
}

static void advance(dc__cursor *cursor, size_t offset) {
    const char *const text = cursor->source->text;
    dc__cursor moved = offset < cursor->offset ? (dc__cursor){.source = cursor->source} : *cursor;
    for (; moved.offset < offset; moved.offset++) {
        const char *at = text + moved.offset;
        if (ends_line(at)) {
            moved.lines++;
            moved.columns = 0;
        } else if (!dc__utf8_is_continuation(*at)) {
            moved.columns++;
        }
    }
    *cursor = moved;
}

static const char *step_back(const char *text, const char *at, uint32_t code_points) {
    while (code_points > 0 && at > text) {
        code_points -= !dc__utf8_is_continuation(*--at);
    }
    return at;
}

static void copy_excerpt(const char *at, const char *end, uint32_t code_points, char *out) {
    for (; code_points > 0 && at < end && !is_line_end(*at); code_points--) {
        uint32_t point = 0;
        const size_t length = dc__utf8_decode(at, &point);
        const bool printable = length > 0 && (point == '\t' || !dc__is_control(point));
        const char *shown = printable ? at : DC__REPLACEMENT_CHARACTER;
        const size_t shown_length = printable ? length : strlen(DC__REPLACEMENT_CHARACTER);
        for (size_t i = 0; i < shown_length; i++) {
            *out++ = shown[i];
        }
        at += length > 0 ? length : 1;
    }
    *out = '\0';
}

dc_location dc__cursor_locate(dc__cursor *cursor, const char *at, char excerpt[DC__EXCERPT_SIZE]) {
    const dc__source *source = cursor->source;
    advance(cursor, (size_t)(at - source->text));
    const uint32_t caret =
        cursor->columns < DC__EXCERPT_REACH ? cursor->columns : DC__EXCERPT_REACH;
    copy_excerpt(step_back(source->text, at, caret), source->text + source->length,
                 caret + DC__EXCERPT_REACH, excerpt);
    return (dc_location){source->path, cursor->lines + 1, cursor->columns + 1, excerpt, caret};
}
