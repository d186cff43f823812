/* Which values of a spawn's root were given at spawn, and so are kept by every reload.
 *
 * It is a tree of names, so that it outlives any layout: components, then their fields and
 * "$enabled", then the fields or entries within those. */
#ifndef DIECAST_SPAWN_GIVEN_H
#define DIECAST_SPAWN_GIVEN_H

#include "diecast/entity.h"
#include "shape/catalog.h"
#include "store/data.h"
#include "json/writer.h"

typedef struct dc__given {
    const char *name;
    bool whole; /**< all of the value is given; otherwise just its `members` are */
    DC__LIST(struct dc__given) members;
} dc__given;

/** A tree that outlasts the scope that made it, with all else that run time says of a root. */
typedef struct dc__kept_given {
    dc__region *region;
    dc__given root;
    const char *layer;       /**< the spawn's, as JSON, for expressions to read; or null */
    dc__selection selection; /**< what its spawn and its switches named */
    uint32_t became;         /**< the prefab that it has become, or 0 */
    /** The defaults of the components that it names or that those require, which they follow where
     *  the prefab does not have them. */
    DC__LIST(const dc__part *) defaults;
} dc__kept_given;

/** What a spawn gives, whose shape has `layer`, which may be null. It is in the scope's arena. */
dc__given dc__given_of_spawn(dc__context *context, const dc__shape *shape, const dc__layer *layer,
                             const dc_spawn_desc *desc);

/** An edit of the schemas, as it bears on one origin. */
typedef struct dc__given_change {
    dc__context *context; /**< with the new schemas */
    dc__layouts before;
    const dc__shape *shape; /**< the new one; or null */
} dc__given_change;

/** The tree under today's names, less what no longer exists, and with each new field that follows a
 *  given one. It is in the scope's arena. */
dc__given dc__given_follow(const dc__given *root, const dc__given_change *change);

/** Copies one that has no region or defaults yet into a new region, with a catalog's defaults. */
dc__kept_given *dc__given_keep(dc__scope *scope, const dc__kept_given *given,
                               const dc__catalog *catalog);

bool dc__given_equal(const dc__given *a, const dc__given *b);

/** What is given of one member of a value. `given` may be null, and so may the result. */
const dc__given *dc__given_member(const dc__given *given, const char *name);

/** In a save it is {"Health": {"max": true}}, where `true` stands for a whole value. */
void dc__given_write(dc__writer *writer, const dc__given *given);
dc__given dc__given_read(dc__arena *arena, const dc_json *json);

#endif
