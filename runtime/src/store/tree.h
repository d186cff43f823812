/* The entity tree: a side table that flat entities pay nothing for. Entities given must be alive.
 */
#ifndef DIECAST_STORE_TREE_H
#define DIECAST_STORE_TREE_H

#include "store/store.h"

dc_entity dc__tree_parent(const dc__store *store, dc_entity entity);
dc_entity dc__tree_first_child(const dc__store *store, dc_entity entity);
dc_entity dc__tree_last_child(const dc__store *store, dc_entity entity);
dc_entity dc__tree_next_sibling(const dc__store *store, dc_entity entity);
dc__child_name dc__tree_name(const dc__store *store, dc_entity entity);

/** The entity after this one in a depth-first walk of `root`'s subtree, or null. */
dc_entity dc__tree_next_below(const dc__store *store, dc_entity root, dc_entity entity);

/** Whether `entity` is `root` or one of its descendants. It costs the smaller of the entity's depth
 *  and the subtree's size. */
bool dc__tree_contains(const dc__store *store, dc_entity root, dc_entity entity);

/** The child with this key and copy, or null. Quick among many siblings, by an index that is made
 *  on reservation and done without if memory runs out. While the store is locked it builds none, so
 * that workers may call it. */
dc_entity dc__tree_find_child(dc__store *store, dc_entity parent, const char *key,
                              size_t key_length, uint32_t copy);

/** The scene's root, or null. */
dc_entity dc__tree_root(const dc__store *store);
void dc__tree_set_root(dc__store *store, dc_entity entity);

/** Goes up whenever an entity gains or loses a parent, or one in the tree changes its row. */
uint64_t dc__tree_version(const dc__store *store);

/** Whether the entity is still under the parent that its definition gave it, and was never moved.
 */
bool dc__tree_is_defined(const dc__store *store, dc_entity entity);

/* These need room from dc__store_reserve_entities. They cannot fail, and check nothing. */

/** Makes `child` the last child of `parent`, leaving any parent that it had. `parent` may be null.
 */
void dc__tree_append(dc__store *store, dc_entity parent, dc_entity child, bool defined);

/** As dc__tree_rename and dc__tree_append, for a defined child that has no name or parent yet. */
void dc__tree_adopt(dc__store *store, dc_entity parent, dc_entity child, dc__child_name name);

/** Puts a defined child right after its sibling `after`, or first if that is null. */
void dc__tree_insert(dc__store *store, dc_entity parent, dc_entity child, dc_entity after);

/** Retains the key. Siblings may share a name for a moment, while several are being renamed. */
void dc__tree_rename(dc__store *store, dc_entity entity, dc__child_name name);

#endif
