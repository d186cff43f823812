/* Which removals have removed something, in all the prefabs of one load. A mixin's may do nothing
 * in one heir and something in the next, so they are judged at the end. */
#ifndef DIECAST_MERGE_EFFECTS_H
#define DIECAST_MERGE_EFFECTS_H

#include "base/field_path.h"
#include "merge/context.h"

typedef struct dc__effect {
    const char *at;
    const char *layer;
    const char *message; /**< null once it has removed something */
} dc__effect;

/** In the scope's arena. Zero is ready. */
struct dc__effects {
    DC__LIST(dc__effect) all;
    dc__map by_place; /**< the index in `all`, plus one */
};

/** Notes that a layer's removal of `what` has been applied, if the context keeps effects. `from` is
 *  null for a component. */
void dc__effects_note(const dc__context *context, dc__name what, const char *layer,
                      const dc__field_path *from, bool has_removed);

/** Warns of those that have not. `resolved` says by id which prefabs the load went through, and so
 *  whose heirs it saw. */
void dc__effects_report(dc__scope *scope, const dc__effects *effects, const dc__index *index,
                        const bool *resolved);

/** Likewise for one layer, known by the address of its author, if the load saw all its uses. */
void dc__effects_report_layer(dc__scope *scope, const dc__effects *effects, const char *layer);

#endif
