/* Who states a field, which decides how a switch treats it. */
#ifndef DIECAST_RELOAD_AUTHORS_H
#define DIECAST_RELOAD_AUTHORS_H

#include "base/field_path.h"
#include "shape/shape.h"

/** A field that follows another by x-default-from has that one's authors too. */
typedef struct dc__authors {
    bool by_spawn;          /**< its spawn's layer does */
    bool by_spawn_operator; /**< and builds on what is below */
    bool by_choice;
    bool only_follows;
} dc__authors;

/** The path starts at the component. A part from a save has no authors. */
dc__authors dc__authors_of(dc__scope *scope, const dc__part *part, const dc__field_path *path);

/** What a spawn's layer made of a part, before the choices. Null unless a choice has stated the
 *  component since, and there are no expressions in it. */
const dc__part *dc__part_as_spawned(dc__context *context, const dc__part *part);

/** Whether a choice removed a component, and with it what a spawn gave. Another may add it anew. */
bool dc__choice_removes(const dc__shape *shape, uint32_t component);

#endif
