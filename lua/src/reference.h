/* What Lua holds of the world: entities, and references to components and to what is in them.
 *
 * An entity is a light userdata with its bits. So is a component that is handed to `each`, which
 * therefore costs no allocation: its handle has the call's serial and the index of a root. Any
 * other reference is a full userdata, with a root and the keys that lead down from it. */
#ifndef DIECAST_LUA_REFERENCE_H
#define DIECAST_LUA_REFERENCE_H

#include "machine.h"

_Static_assert(sizeof(void *) == sizeof(uint64_t), "an entity must fit in a light userdata");

/** The low half of a handle, less its root's index. No entity has so high an index. */
#define DC__LUA_HANDLE_MARK 0xffffff00U

static inline void *dc__lua_pointer(uint64_t bits) {
    return (void *)(uintptr_t)bits; /* NOLINT(performance-no-int-to-ptr) */
}

static inline void *dc__lua_handle(uint64_t serial, uint32_t root) {
    return dc__lua_pointer(serial << 32U | DC__LUA_HANDLE_MARK | root);
}

/** False if the value is not an entity. */
bool dc__lua_to_entity(lua_State *state, int index, dc_entity *out);

/** Pushes nil for a null entity. */
void dc__lua_push_entity(lua_State *state, dc_entity entity);

bool dc__lua_is_reference(lua_State *state, int index);

/** Its `type` is null if the entity is dead, or lacks the component. */
dc__lua_root dc__lua_root_of(lua_State *state, dc_entity entity, dc_component component);

/** Pushes a reference that lasts for the running call, or nil. */
void dc__lua_push_component(lua_State *state, dc_entity entity, dc_component component);

/** Pushes a reference to the parameters, which lasts for the turn. */
void dc__lua_push_params(lua_State *state);

/** If the value at an index is a reference, replaces it by plain tables with the same contents. */
void dc__lua_make_plain(lua_State *state, int index);

#endif
