/* Whole edits of one entity, as entity.h describes them: checked, all or nothing, and announced.
 * The public API and command playback both come here. */
#ifndef DIECAST_STORE_EDIT_H
#define DIECAST_STORE_EDIT_H

#include "store/store.h"

dc_status dc__edit_destroy(dc__store *store, dc_entity entity);
dc_status dc__edit_add(dc__store *store, dc_entity entity, uint32_t component);

/** Adds the component if it is absent. The value's blocks may be borrowed. */
dc_status dc__edit_set(dc__store *store, dc_entity entity, uint32_t component, const void *value);

/** Replaces a string, list, map or `json` field by a block, which may be borrowed. `optional`
 *  is the offset of the optional whose value it is, which becomes present; or DC__NONE. */
dc_status dc__edit_set_block(dc__store *store, dc__row row, uint32_t column, const dc_field *field,
                             const dc__block *block, uint32_t optional);

dc_status dc__edit_remove(dc__store *store, dc_entity entity, uint32_t component);
dc_status dc__edit_enable(dc__store *store, dc_entity entity, uint32_t component, bool enabled);
dc_status dc__edit_reparent(dc__store *store, dc_entity entity, dc_entity parent);

#endif
