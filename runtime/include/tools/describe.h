/* Prefabs, entities and manifests as values for a tool to walk. */
#ifndef DIECAST_TOOLS_DESCRIBE_H
#define DIECAST_TOOLS_DESCRIBE_H

#include "diecast/json.h"
#include "diecast/report.h"
#include "diecast/state.h"

/** As dc_entity_describe and dc_entity_explain, as values to walk in place of text. The document is
 * the caller's to free with dc_json_free, is independent of the world, and has no locations. */
DC_API dc_status dc__entity_describe_document(dc_world *world, dc_entity entity,
                                              dc_json_document **out);
DC_API dc_status dc__entity_explain_document(dc_world *world, dc_entity entity,
                                             dc_json_document **out);

/** Likewise for dc_prefab_describe. Where a prefab has the same children in several places, they
 * are the same values, at the same addresses. */
DC_API dc_status dc__prefab_describe_document(dc_world *world, dc_prefab prefab,
                                              dc_json_document **out);

/** Receives a value, which lasts until it returns. False means stop. */
typedef bool dc__json_fn(void *user, const dc_json *value);

/** Gives dc_prefab_explain's items one at a time, since nesting can make millions of them. `each`
 *  must not change the world. */
DC_API dc_status dc__prefab_explain_each(dc_world *world, dc_prefab prefab, dc__json_fn *each,
                                         void *user);

/** As dc__prefab_explain_each, for the components and children that a layer removed and none
 * brought back. Each has the field "", a null `value`, and that one layer. A child is the `entity`,
 * with a null `component`. */
DC_API dc_status dc__prefab_removals_each(dc_world *world, dc_prefab prefab, dc__json_fn *each,
                                          void *user);

/** A prefab, or its descendant at a `path` of keys, in these choices. `path` may be
 *  null. The result is only for dc_prefab_choice and the calls that describe or explain a prefab,
 *  and lasts until the next such preview or reload. Fails as dc_entity_switch does, or with
 *  DC_UNKNOWN_CHILD. */
DC_API dc_status dc__prefab_preview(dc_world *world, dc_prefab prefab, const char *path,
                                    const dc_state *states, size_t count, dc_prefab *out);

/** A report with only the settings in which two worlds' manifests differ. DC_NO_PROJECT unless both
 *  are loaded. */
DC_API dc_status dc__world_compare_settings(const dc_world *before, dc_world *after,
                                            dc_report **report);

#endif
