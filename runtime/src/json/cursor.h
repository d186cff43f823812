/* From a place to a line, a column and an excerpt. */
#ifndef DIECAST_JSON_CURSOR_H
#define DIECAST_JSON_CURSOR_H

#include "json/fragment.h"

enum {
    DC__EXCERPT_REACH = 100, /**< code points on each side of the place */
    DC__EXCERPT_SIZE = 2 * DC__EXCERPT_REACH * 4 + 1
};

/** Set `source` and zero the rest. Visiting places in order costs one pass over the text. */
typedef struct dc__cursor {
    const dc__source *source;
    size_t offset;
    uint32_t lines;   /**< line ends before the offset */
    uint32_t columns; /**< code points since the last of them */
} dc__cursor;

/** Moves to a place that dc__source_place gave. The location borrows its path and `excerpt`, in
 * which control characters other than tabs, and bytes that are not UTF-8, become U+FFFD. */
dc_location dc__cursor_locate(dc__cursor *cursor, const char *at, char excerpt[DC__EXCERPT_SIZE]);

/** Where each line of a source ends, for places that come in any order. */
typedef DC__LIST(const char *) dc__line_ends;

dc__line_ends dc__line_ends_of(dc__arena *arena, const dc__source *source);

/** The line, from 1, of a place that dc__source_place gave. */
uint32_t dc__line_at(const dc__line_ends *ends, const char *at);

#endif
