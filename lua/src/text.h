/* Values as text, for messages, the log and tostring. */
#ifndef DIECAST_LUA_TEXT_H
#define DIECAST_LUA_TEXT_H

#include "diecast/base.h"

#include <lua.h>

/** Pushes and returns what tostring gives, which never holds an address. */
const char *dc__lua_push_text(lua_State *state, int index);

/** Pushes and returns what a value is, for a message: `2.5`, `"many"` or `a table`. */
const char *dc__lua_push_noun(lua_State *state, int index);

/** The string at an index if the world can hold it, as UTF-8 without a zero byte; or null. */
const char *dc__lua_to_text(lua_State *state, int index);

/** Copies as many whole characters as fit, with "?" for each byte that is not UTF-8. */
void dc__lua_copy_text(char *out, size_t size, const char *text);

/** Gives the nth name of a set, or null past the last. */
typedef const char *dc__lua_name_fn(const void *set, uint32_t index);

/** Pushes and returns `; did you mean "x"?`, or an empty string. */
const char *dc__lua_push_hint(lua_State *state, const char *name, dc__lua_name_fn *name_at,
                              const void *set);

/** As dc__lua_push_hint, among the keys of a table. */
const char *dc__lua_push_key_hint(lua_State *state, const char *name, int table);

#endif
