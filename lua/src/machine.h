/* A machine is one Lua state, with the project's files run in it.
 *
 * Lua's errors are jumps. So a function that takes a lua_State runs under dc__lua_protect, holds no
 * memory but Lua's, and is never called back by the runtime. */
#ifndef DIECAST_LUA_MACHINE_H
#define DIECAST_LUA_MACHINE_H

#include "diecast/diecast.h"
#include "guard.h"

#include <lauxlib.h>
#include <lua.h>

/** What a machine keeps in Lua's registry. */
typedef enum dc__lua_key {
    DC__LUA_NATIVE = LUA_RIDX_LAST + 8, /**< the table that C and the prelude share */
    DC__LUA_FILES,                      /**< the paths of the project's files, as keys */
    DC__LUA_ROUTINES,                   /**< from the address of each to its dc__lua_routine */
    DC__LUA_LAYOUTS, /**< from the address of a type to its dc__lua_scalar list */
    DC__LUA_CALL_METATABLE,
    DC__LUA_CALL_MEMBERS, /**< what `call` reads from, so that every write to it is seen */
    DC__LUA_REFERENCE_METATABLE,
    DC__LUA_ARRAY_METATABLE,  /**< marks the tables that were JSON arrays */
    DC__LUA_STRUCT_METATABLE, /**< marks the copies of stored structs */
    DC__LUA_NULLS,            /**< from a table that was JSON to the nulls that it cannot hold */
    DC__LUA_REPLACEMENTS,     /**< the empty end of a list; see location.c */
    DC__LUA_PARSED,           /**< from the address of a `json` field's text to its tables */
    DC__LUA_SCRATCH           /**< what the dc_value being built points to */
} dc__lua_key;

/** A number or a bool at the top of a component, which is reached without a walk. */
typedef struct dc__lua_scalar {
    const void *name; /**< the identity of Lua's string; null ends a list */
    uint32_t offset;
    dc_kind kind;
} dc__lua_scalar;

/** One entity's component, or with a null `component` the system's parameters. */
typedef struct dc__lua_root {
    char *data;
    const dc__lua_scalar *scalars;
    bool is_marked; /**< its column is known to count as changed */
    dc_component component;
    dc_entity entity;
    const dc_type *type;
} dc__lua_root;

/** A registered system or script. Its user values are its function and its queries. */
typedef struct dc__lua_routine {
    struct dc__lua_machine *machine;
    uint32_t handed; /**< how many of its needs its function is given */
    dc__lua_place place;
    uint64_t failed_tick;  /**< plus one; a script is skipped for the rest of that turn */
    uint64_t failed_since; /**< which tells it from another turn in a tick of that number */
    bool has_overrun;      /**< it was once stopped for taking too long */
} dc__lua_routine;

typedef struct dc__lua_machine {
    dc__lua_root roots[DC_MAX_NEEDS]; /**< of the entity that is being handed over */
    uint32_t root_count;
    uint64_t serial; /**< of the call of a Lua function that is running */
    uint64_t turn;   /**< counts the turns of systems and the runs of scripts */
    dc_world *world;
    lua_State *state;
    const dc_code *code;            /**< while it loads */
    const dc_call *call;            /**< during a turn */
    const dc__lua_routine *routine; /**< likewise */
    dc_entity entity;               /**< that the call is for, or null */
    dc_random random;               /**< the call's stream, if `random_serial` is its serial */
    uint64_t random_serial;
    uint64_t nested_serial; /**< of the latest call that made a reference below a root */
    uint64_t parsed_serial; /**< of the call that DC__LUA_PARSED is good for; 0 after a write */
    uint64_t replacements;
    dc_text text;               /**< held here while it is copied into Lua, which may fail */
    dc_json_document *document; /**< likewise */
    dc__lua_guard guard;
} dc__lua_machine;

static inline dc__lua_machine *dc__lua_machine_of(lua_State *state) {
    return *(dc__lua_machine **)lua_getextraspace(state);
}

static inline int dc__lua_fetch(lua_State *state, dc__lua_key key) {
    return lua_rawgeti(state, LUA_REGISTRYINDEX, key);
}

static inline void dc__lua_keep(lua_State *state, dc__lua_key key) {
    lua_rawseti(state, LUA_REGISTRYINDEX, key);
}

/** Whether a table has one of the metatables that are only marks. */
static inline bool dc__lua_is_marked(lua_State *state, int table, dc__lua_key mark) {
    if (!lua_getmetatable(state, table)) {
        return false;
    }
    dc__lua_fetch(state, mark);
    const bool is_marked = lua_rawequal(state, -1, -2);
    lua_pop(state, 2);
    return is_marked;
}

/** Pushes a member of the table that C and the prelude share. */
static inline void dc__lua_fetch_native(lua_State *state, const char *name) {
    dc__lua_fetch(state, DC__LUA_NATIVE);
    lua_getfield(state, -1, name);
    lua_remove(state, -2);
}

/* Each of these adds its file's functions to the table on top of the stack. */
void dc__lua_open_calls(lua_State *state);
void dc__lua_open_guard(lua_State *state);
void dc__lua_open_json(lua_State *state);
void dc__lua_open_math(lua_State *state);
void dc__lua_open_order(lua_State *state);
void dc__lua_open_patterns(lua_State *state);
void dc__lua_open_references(lua_State *state);
void dc__lua_open_systems(lua_State *state);
void dc__lua_open_text(lua_State *state);

#endif
