/* Stored values: finding what is in them, and turning them into Lua's values and back. */
#ifndef DIECAST_LUA_STORED_H
#define DIECAST_LUA_STORED_H

#include "machine.h"

/** A stored value. `data` is null where there is none, as under a key that a map lacks. */
typedef struct dc__lua_stored {
    const dc_type *type;
    const char *data;
} dc__lua_stored;

/** What a value is called in messages: "Loot.items[2]". */
typedef struct dc__lua_trail {
    const struct dc__lua_trail *outer;
    const char *key; /**< null for an item */
    lua_Integer position;
} dc__lua_trail;

static inline bool dc__lua_is_sequence(dc_kind kind) {
    return kind == DC_KIND_ARRAY || kind == DC_KIND_LIST;
}

/** Whether Lua sees a table there. */
static inline bool dc__lua_is_table(dc_kind kind) {
    return dc__lua_is_sequence(kind) || kind == DC_KIND_STRUCT || kind == DC_KIND_MAP ||
           kind == DC_KIND_UNION;
}

static inline const dc_type *dc__lua_unless_null(const dc_type *type) {
    return dc_type_kind(type) == DC_KIND_OPTIONAL ? dc_type_field(type, 1)->type : type;
}

/* read.c */

/** What an optional holds; any other value is itself. */
dc__lua_stored dc__lua_unwrap(dc__lua_stored value);

/** The struct that a union holds; any other value is itself. */
dc__lua_stored dc__lua_alternative(dc__lua_stored value);

/** The number of items, entries or fields. */
uint32_t dc__lua_count(dc__lua_stored value);

/** The member at an index. `key` gets its key, or null for an item. */
dc__lua_stored dc__lua_member_at(dc__lua_stored value, uint32_t index, const char **key);

/** The member under a key, which for an item is its index from 0. Its type is null if this value
 *  can have no such member. */
dc__lua_stored dc__lua_member(dc__lua_stored value, const char *key);

/** A struct's field by its name or an earlier one; false if it has none. */
bool dc__lua_find_field(const dc_type *type, const char *name, dc_field *out);

/** Pushes a bool or a number. */
void dc__lua_push_scalar(lua_State *state, dc_kind kind, const void *data);

/** Pushes a copy, as plain tables. */
void dc__lua_push_copy(lua_State *state, dc__lua_stored value);

/* write.c */

/** Stores the Lua value at an index as a bool or a number. False if the kind cannot hold it. */
bool dc__lua_store_scalar(lua_State *state, int index, dc_kind kind, void *out);

/** Checks a Lua value against a type. The result lasts until the next call. */
dc_value dc__lua_to_value(lua_State *state, int index, const dc_type *type,
                          const dc__lua_trail *trail);

/** The same for a command, in which a union may leave its tag to the layers below. */
dc_value dc__lua_to_layer(lua_State *state, int index, const dc_type *type,
                          const dc__lua_trail *trail);

/** The struct that a union's members were checked against. */
const dc_type *dc__lua_stated_alternative(const dc_type *type, const dc_value *value);

/** The concrete prefab that the string at an index names. */
dc_prefab dc__lua_check_prefab(lua_State *state, int index);

const char *dc__lua_push_trail(lua_State *state, const dc__lua_trail *trail);

/** Raises the error for the key at an index, which the struct has no field for. */
int dc__lua_refuse_field(lua_State *state, int key, const dc_type *type,
                         const dc__lua_trail *trail);

/* json.c */

void dc__lua_push_json(lua_State *state, const dc_json *json);

/** As dc__lua_push_json, for the text of a `json` field. */
void dc__lua_push_parsed(lua_State *state, const char *text);

/** Pushes and returns any plain Lua value as JSON. */
const char *dc__lua_push_encoded(lua_State *state, int index);

/** Pushes and returns a checked value as a layer would state it. */
const char *dc__lua_push_statement(lua_State *state, const dc_type *type, const dc_value *value);

#endif
