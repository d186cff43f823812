/* How a file spaces its JSON, and new values that are written likewise. */
#ifndef DIECAST_EDIT_STYLE_H
#define DIECAST_EDIT_STYLE_H

#include "edit/text.h"
#include "json/fragment.h"

typedef struct dc__style {
    const char *line_end;
    const char *step;        /**< one level of indentation */
    const char *colon;       /**< with the spaces around it */
    const char *gap;         /**< after a comma, within a line */
    const char *padding;     /**< inside the braces of an object on one line */
    bool expands;            /**< an object has a line for each member */
    bool has_trailing_comma; /**< and then a comma after the last */
} dc__style;

/** Where a value, or its key if it has one, starts in the source's text. */
static inline const char *dc__item_start(const dc__source *source, const dc_json *item) {
    return dc__source_place(source, dc__json_key_at(item));
}

static inline const char *dc__item_end(const dc__source *source, const dc_json *item) {
    return dc__text_skip_value(dc__source_place(source, item->at));
}

/** The comma after an item, or null. */
const char *dc__item_comma(const dc__source *source, const dc_json *item);

/** The habits of a whole file. */
dc__style dc__style_of(dc__arena *arena, const dc__source *source);

/** `style`, with the colon of a member. */
dc__style dc__style_beside(const dc__source *source, dc__style style, const dc_json *member);

/** `style`, with the ways of an object that has members. */
dc__style dc__style_like(const dc__source *source, dc__style style, const dc_json *object);

/** A string as JSON. */
const char *dc__quote(dc__arena *arena, const char *text);

/** A value that was parsed from text. Its numbers and strings are spelt as they were there. */
const char *dc__style_print(dc__arena *arena, const dc__style *style, const char *indentation,
                            const dc_json *value);

#endif
