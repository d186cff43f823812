/* Which values of a spawn's root were given at spawn, and so are kept by every reload.
 *
 * It is JSON by names, so that it outlives any layout: {"Health": {"max": true, "$enabled": true}}.
 * `true` stands for a whole value, and an object for some of a struct's fields or a map's entries.
 */
#ifndef DIECAST_SPAWN_GIVEN_H
#define DIECAST_SPAWN_GIVEN_H

#include "diecast/entity.h"
#include "prefab/layer.h"
#include "prefab/shape.h"
#include "store/data.h"

typedef struct dc__given {
    dc__unit *unit;
    const char *text;
    const dc_json *root;
} dc__given;

/** The text for a spawn whose shape has `layer`, which may be null, and the descriptor's values. */
const char *dc__given_text(dc__context *context, const dc__shape *shape, const dc__layer *layer,
                           const dc_spawn_desc *desc);

/** An edit of the schemas, as it bears on one origin. */
typedef struct dc__given_change {
    dc__context *context; /**< with the new schemas */
    dc__layouts before;
    const dc__shape *shape; /**< the new one; or null */
} dc__given_change;

/** The text of a given mask under today's names, less what no longer exists, and with each new
 * field that follows a given one. */
const char *dc__given_follow(const dc_json *root, const dc__given_change *change);

/** Copies the text into a new unit. */
const dc__given *dc__given_new(dc__scope *scope, const char *text);

/** What is given of one member of a value. `given` may be null, and so may the result. */
static inline const dc_json *dc__given_member(const dc_json *given, const char *name) {
    return !given || given->kind != DC_JSON_OBJECT ? given : dc_json_find(given, name);
}

#endif
