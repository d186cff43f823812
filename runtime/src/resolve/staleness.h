/* Whether what an earlier load made still holds. */
#ifndef DIECAST_RESOLVE_STALENESS_H
#define DIECAST_RESOLVE_STALENESS_H

#include "shape/catalog.h"

/** By id: whether the component, what it requires, or any of those has changed. */
const bool *dc__changed_components(dc__scope *scope, const dc__schemas *before,
                                   const dc__schemas *after);

/** Whether an entry states a changed component, or uses a name that now means another. */
bool dc__entry_is_stale(const dc__entry *entry, const dc__schemas *schemas, const bool *changed);

/** By id: whether a prefab has gone, has another name or salt, or has become abstract or concrete.
 */
const bool *dc__changed_prefabs(dc__scope *scope, const dc__index *before, const dc__index *after);

/** Whether a prefab, null if there was none, has other entries in a new index, or uses a name that
 *  means something else there. What it inherits is not looked at. `changed` is from the
 *  function above. */
bool dc__prefab_is_stale(const dc__prefab *prefab, uint32_t id, const dc__index *index,
                         dc__prefab_files files, const bool *changed);

/** Whether it uses a name that means something else in a new index. */
bool dc__lookups_are_stale(const dc__prefab *prefab, const dc__index *index);

static inline bool dc__expressions_may_differ(const dc__catalog *before, const dc__catalog *after) {
    return before->constants != after->constants || before->index != after->index;
}

/** Whether a prefab's expressions may come out otherwise in the new catalog. */
bool dc__expressions_are_stale(const dc__prefab *prefab, const dc__catalog *before,
                               const dc__catalog *after);

#endif
