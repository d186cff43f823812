/* Builds JSON values in an arena, for a writer that makes a tree in place of text. */
#ifndef DIECAST_JSON_BUILDER_H
#define DIECAST_JSON_BUILDER_H

#include "json/json.h"

/** Set `arena` and zero the rest. In the end `pending` holds the root alone. */
typedef struct dc__json_builder {
    dc__arena *arena;
    const char *key;           /**< of the next value */
    DC__LIST(dc_json) pending; /**< each open array or object, followed by its items so far */
    DC__LIST(uint32_t) open;   /**< where those are in `pending` */
    /** If set, it gets each array or object in the root, which is then forgotten. False abandons
     *  the task, with DC_OK. */
    bool (*each)(void *user, const dc_json *item);
    void *user;
    dc__arena_mark empty; /**< for `each` */
} dc__json_builder;

void dc__build_open(dc__json_builder *builder, dc_json_kind kind);
void dc__build_close(dc__json_builder *builder);
void dc__build_key(dc__json_builder *builder, const char *key);
void dc__build_string(dc__json_builder *builder, const char *text);

/** Null, a bool, a number, or a value built earlier, whose items the two then share. */
void dc__build_value(dc__json_builder *builder, dc_json value);

/** A value that is defined by its text: that of a `json` field, or the digits of a real. */
void dc__build_from_text(dc__json_builder *builder, const char *json, size_t length);

#endif
