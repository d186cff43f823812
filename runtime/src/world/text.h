/* The common frame of the calls that answer with text. */
#ifndef DIECAST_WORLD_TEXT_H
#define DIECAST_WORLD_TEXT_H

#include "diecast/prefab.h"
#include "shape/shape.h"
#include "world/world.h"

/** What a text is about. */
typedef struct dc__text_request {
    const dc_world *world;
    const dc__prefab *prefab;
    dc_entity entity;
} dc__text_request;

typedef void dc__text_fn(dc__scope *scope, dc__writer *writer, const dc__text_request *request);

/** Each checks its arguments, runs `write` in a scope, and hands over what it wrote. */
dc_status dc__world_text(dc_world *world, dc__text_fn *write, dc_text *out);
dc_status dc__world_prefab_text(dc_world *world, dc_prefab prefab, dc__text_fn *write,
                                dc_text *out);
dc_status dc__world_entity_text(dc_world *world, dc_entity entity, dc__text_fn *write,
                                dc_text *out);

/** Null if there is no such prefab now. */
const dc__prefab *dc__world_prefab(const dc_world *world, dc_prefab prefab);

#endif
