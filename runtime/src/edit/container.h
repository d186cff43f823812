/* Adding to and removing from an array or an object, with its commas, lines and comments. */
#ifndef DIECAST_EDIT_CONTAINER_H
#define DIECAST_EDIT_CONTAINER_H

#include "edit/style.h"

/** Text in place of a stretch of the source's. Pieces at one place keep their order. */
typedef struct dc__piece {
    const char *start;
    const char *end;
    const char *text;
    const void *mark;
    uint32_t number;
    size_t offset; /**< in the new text, once that is made */
} dc__piece;

typedef struct dc__addition dc__addition;
typedef DC__LIST(dc__addition *) dc__additions;

/** A new item or member: a value, or else an object of further additions. */
struct dc__addition {
    const char *key;
    const dc_json *value;
    dc__additions members;
    const void *mark;
};

/** What happens to one array or object. Any other value gives way to an object. */
typedef struct dc__container_edit {
    const dc_json *container;
    bool *removed; /**< by item; null if none is */
    dc__additions added;
} dc__container_edit;

/** The edits of one file. Set the first three and zero the rest. */
typedef struct dc__rewrite {
    dc__arena *arena;
    const dc__source *source;
    dc__style style;
    const void *mark; /**< for what is recorded next */
    DC__LIST(dc__piece) pieces;
    DC__LIST(dc__container_edit *) containers;
    dc__map by_container;
} dc__rewrite;

/** Adds a piece. */
void dc__rewrite_text(dc__rewrite *rewrite, const char *start, const char *end, const char *text);

/** What a value that starts here indents its further lines by, if the style gives it any. */
const char *dc__container_indentation(const dc__rewrite *rewrite, const dc__style *style,
                                      const char *at);

/** Turns all that happens to a container into pieces. */
void dc__container_rewrite(dc__rewrite *rewrite, dc__container_edit *edit);

#endif
