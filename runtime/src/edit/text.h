/* Finding one's way in the text of JSON that has been read without fault. */
#ifndef DIECAST_EDIT_TEXT_H
#define DIECAST_EDIT_TEXT_H

#include "base/arena.h"

/** Bytes that may hold zeros. */
typedef struct dc__bytes {
    const char *data;
    size_t length;
} dc__bytes;

static inline bool dc__text_is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static inline bool dc__text_is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static inline const char *dc__text_skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

/** The end of the comment that starts here, before any line end; or `at`. */
const char *dc__text_skip_comment(const char *at);

/** Past white space and comments. */
const char *dc__text_skip_space(const char *at);

/** The end of the value or key that starts here. */
const char *dc__text_skip_value(const char *at);

/** Where, in the string that starts at `quote`, its text has come to `offset` bytes. */
const char *dc__text_in_string(const char *quote, size_t offset);

/** Back over spaces and tabs, but not past `text`. */
const char *dc__text_before_blanks(const char *text, const char *at);

/** Whether only spaces and tabs come before it on its line. */
bool dc__text_starts_line(const char *text, const char *at);

bool dc__text_has_line_end(const char *from, const char *to);

/** The spaces and tabs that its line starts with. */
const char *dc__text_indentation(dc__arena *arena, const char *text, const char *at);

/** As dc__edit_decode. */
const char *dc__text_decode(dc__arena *arena, dc__bytes bytes);

/** UTF-8 text, with the encoding and the byte order mark that `model` has. */
dc__bytes dc__text_encode(dc__arena *arena, const char *text, dc__bytes model);

#endif
