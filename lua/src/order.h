/* The keys of Lua's tables, in an order that depends on nothing else. */
#ifndef DIECAST_LUA_ORDER_H
#define DIECAST_LUA_ORDER_H

#include <lua.h>

/** Pushes a sequence of a table's keys, and returns how many: numbers, then strings bytewise, then
 *  booleans, then entities. Any other key is an error. */
lua_Integer dc__lua_push_keys(lua_State *state, int table);

/** A table's highest key, or -1 unless all its keys are positions. It may have holes. */
lua_Integer dc__lua_sequence_length(lua_State *state, int table);

#endif
