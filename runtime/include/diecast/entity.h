/* Entities, their components and their tree.
 *
 * A dead handle is DC_UNKNOWN_ENTITY, and a component that the entity lacks DC_UNKNOWN_COMPONENT.
 * Calls marked "structural" are DC_WORLD_BUSY during iteration: use commands.h there.
 * A data pointer is valid until the next structural change or reload. */
#ifndef DIECAST_ENTITY_H
#define DIECAST_ENTITY_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Room for an entity's id as text, with the zero byte. */
#define DC_ENTITY_ID_SIZE 24

/** A component, or some of its fields, given at spawn. Reloads leave those fields alone. They
 *  are bytes: a field that follows one by x-default-from does so only in `components`. */
typedef struct dc_spawn_value {
    dc_component component;
    uint32_t offset;  /**< of the first field given */
    uint32_t size;    /**< of the fields given; 0 means the whole component */
    const void *data; /**< their bytes */
    size_t stride;    /**< from one instance's bytes to the next; 0 gives all the same */
} dc_spawn_value;

/** A choice of a set of states (state.h). Zero is null. */
typedef struct dc_state {
    uint64_t bits;
} dc_state;

typedef struct dc_spawn_desc {
    size_t size;
    dc_prefab prefab; /**< null starts from no components */
    dc_entity parent;
    const char *name;       /**< unique among its siblings; for a single instance only */
    const char *components; /**< JSON as in a prefab: one more layer, checked like any other */
    const dc_spawn_value *values; /**< applied last, unchecked; an absent component is added */
    size_t value_count;
    const dc_state *states; /**< its other sets are as the prefab starts */
    size_t state_count;
} dc_spawn_desc;

/** Structural. Makes an entity with no components. `out` may be null. */
DC_API dc_status dc_entity_create(dc_world *world, dc_entity *out);

/** Structural. Spawns a prefab. `out` may be null. Fails with DC_ABSTRACT_PREFAB, or with
 *  DC_UNKNOWN_PREFAB for one that is deleted or null. */
DC_API dc_status dc_entity_spawn(dc_world *world, dc_prefab prefab, dc_entity *out);

/** Structural. Spawns `count` instances, or fails and spawns none. `out` is null or has room for
 * each. */
DC_API dc_status dc_entity_spawn_with(dc_world *world, const dc_spawn_desc *desc, uint32_t count,
                                      dc_entity *out);

/** Structural. Destroys the entity and its descendants. */
DC_API dc_status dc_entity_destroy(dc_world *world, dc_entity entity);

DC_API bool dc_entity_is_alive(const dc_world *world, dc_entity entity);

/** A small number that no other live entity has, for tables of the host's own. */
static inline uint32_t dc_entity_index(dc_entity entity) {
    return (uint32_t)entity.bits;
}

/** The number of live entities. */
DC_API size_t dc_entity_count(const dc_world *world);

/** Walks the live entities in order of id: pass a null handle first, and stop at a null result. */
DC_API dc_entity dc_entity_next(const dc_world *world, dc_entity previous);

/** The prefab that was spawned, or the last in a child's `extends`. */
DC_API dc_prefab dc_entity_prefab(const dc_world *world, dc_entity entity);

/* Components */

/** True if the entity has the component, enabled or not. */
DC_API bool dc_entity_has(const dc_world *world, dc_entity entity, dc_component component);

DC_API bool dc_entity_is_enabled(const dc_world *world, dc_entity entity, dc_component component);

/** Borrows a component to read. A label gives a null pointer. */
DC_API dc_status dc_entity_get(const dc_world *world, dc_entity entity, dc_component component,
                               const void **out);

/** As dc_entity_get, but quicker, and with a null result for every failure. */
DC_API const void *dc_entity_read(const dc_world *world, dc_entity entity, dc_component component);

/** Borrows a component to write, and marks it changed. */
DC_API dc_status dc_entity_modify(dc_world *world, dc_entity entity, dc_component component,
                                  void **out);

/** Structural. Adds a component and those that it requires, with their defaults. One that the
 *  entity already has stays as it is. */
DC_API dc_status dc_entity_add(dc_world *world, dc_entity entity, dc_component component);

/** Copies `size` bytes, which must be the component's size (DC_LAYOUT_MISMATCH), over a component.
 *  Strings, lists and maps in it are zero or borrowed from this world. Structural if it is absent.
 */
DC_API dc_status dc_entity_set(dc_world *world, dc_entity entity, dc_component component,
                               const void *value, size_t size);

/** Replaces the string field at a dotted path. An optional one becomes present, as does a list. */
DC_API dc_status dc_entity_set_string(dc_world *world, dc_entity entity, dc_component component,
                                      const char *field, const char *text);

/** Replaces the list field at a dotted path with a copy of a C array of its item type. */
DC_API dc_status dc_entity_set_list(dc_world *world, dc_entity entity, dc_component component,
                                    const char *field, const void *items, uint32_t count);

/** A value for dc_entity_put, with at most one of `data`, `text` and `members`. With none it is all
 *  zero: null, empty or 0. An optional also takes what its value takes. */
typedef struct dc_value {
    const void *data; /**< any type's bytes, as for dc_entity_set */
    const char *text; /**< a string, an enum's or a prefab's name, or a `json` field's JSON */
    /** All the items or entries; or fields, of which the others take their defaults. Those of a
     *  union include its tag, as text. */
    const struct dc_value *members;
    size_t count;    /**< of those bytes, or members */
    const char *key; /**< of a member that is a field or an entry */
} dc_value;

/** Replaces a value of any type at any depth, without the schema's checks. `keys` lead to it: names
 *  of fields, keys of maps, and indices such as "0". They add what is missing on the way: an entry,
 *  an item just past a list's end, an optional's value. A union's tag switches it to that
 *  alternative's defaults. A null `value` removes an entry or an item. Fails with DC_UNKNOWN_FIELD,
 *  or with what is wrong with the value, such as DC_TYPE_MISMATCH. */
DC_API dc_status dc_entity_put(dc_world *world, dc_entity entity, dc_component component,
                               const char *const *keys, size_t key_count, const dc_value *value);

/** Merges JSON over a component as a prefab's layer would, operators and checks included. This
 *  edits fields of any type. Structural if it adds, removes (`null`), enables or disables it. */
DC_API dc_status dc_entity_merge(dc_world *world, dc_entity entity, dc_component component,
                                 const char *json);

/** Gives a field the value of the entity's definition again, even one that nobody could state, such
 *  as an unstated 0 below a minimum. `keys` are the names that lead to it through structs; with
 *  none it is the whole component. DC_UNKNOWN_COMPONENT unless both entity and definition have it.
 */
DC_API dc_status dc_entity_revert(dc_world *world, dc_entity entity, dc_component component,
                                  const char *const *keys, size_t key_count);

/** Structural. Removing an absent component succeeds. */
DC_API dc_status dc_entity_remove(dc_world *world, dc_entity entity, dc_component component);

/** Structural, though the entity does not move. */
DC_API dc_status dc_entity_enable(dc_world *world, dc_entity entity, dc_component component,
                                  bool enabled);

/** Finds the one entity that has a component: DC_UNKNOWN_ENTITY if none does, DC_INVALID_VALUE if
 *  several do. */
DC_API dc_status dc_entity_singleton(const dc_world *world, dc_component component, dc_entity *out);

/* The tree */

DC_API dc_entity dc_entity_parent(const dc_world *world, dc_entity entity);
DC_API dc_entity dc_entity_first_child(const dc_world *world, dc_entity entity);
DC_API dc_entity dc_entity_next_sibling(const dc_world *world, dc_entity entity);

/** Changes whenever an entity gains or loses a parent, or one in a tree gains or loses a component.
 *  It may change at other times too. */
DC_API uint64_t dc_tree_version(const dc_world *world);

/** Structural. Makes the entity the last child of `parent`, or of nothing if that is null.
 *  Fails with DC_CYCLE, DC_DUPLICATE_NAME, or DC_INVALID_VALUE for the scene's root. */
DC_API dc_status dc_entity_reparent(dc_world *world, dc_entity entity, dc_entity parent);

/** Finds an entity by id ("#..."), by path from the scene's root ("/Wall/Brick[3]"), or by path
 *  from `from` ("../Gun"), which may otherwise be null. */
DC_API dc_status dc_entity_find(dc_world *world, dc_entity from, const char *path, dc_entity *out);

/** The name, such as "Brick[3]", or the path. `out->data` is null if it has none. */
DC_API dc_status dc_entity_name(const dc_world *world, dc_entity entity, dc_text *out);
DC_API dc_status dc_entity_path(const dc_world *world, dc_entity entity, dc_text *out);

/* As text */

/** Writes the id that dc_entity_find reads back, and returns `buffer`. */
DC_API const char *dc_entity_id(dc_entity entity, char buffer[DC_ENTITY_ID_SIZE]);

/** JSON: {"id", "name", "path", "prefab", "parent", "children", "components", "disabled",
 * "states"}. */
DC_API dc_status dc_entity_describe(dc_world *world, dc_entity entity, dc_text *out);

/** As dc_prefab_explain, for the fields of the entity's own components, without "entity". "value"
 * is the live one, "defined" is its definition's (absent if it has none), and "differs" compares
 * the two. */
DC_API dc_status dc_entity_explain(dc_world *world, dc_entity entity, dc_text *out);

#ifdef __cplusplus
}
#endif

#endif
