#include "order.h"

#include "reference.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef enum rank {
    RANK_NUMBER,
    RANK_STRING,
    RANK_BOOLEAN,
    RANK_ENTITY
} rank;

typedef struct key {
    rank rank;
    bool is_integer;
    double number;
    lua_Integer integer; /* also a string's length, a boolean, or an entity's index */
    uint64_t bits;       /* of an entity */
    const char *text;
    lua_Integer position; /* among the keys as Lua has them */
} key;

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static key key_at(lua_State *state, int index) {
    dc_entity entity;
    const int type = lua_type(state, index);
    if (type == LUA_TNUMBER) {
        return (key){RANK_NUMBER, lua_isinteger(state, index), lua_tonumber(state, index),
                     lua_tointeger(state, index)};
    }
    if (type == LUA_TSTRING) {
        return (key){RANK_STRING, .integer = (lua_Integer)lua_rawlen(state, index),
                     .text = lua_tostring(state, index)};
    }
    if (type == LUA_TBOOLEAN) {
        return (key){RANK_BOOLEAN, .integer = lua_toboolean(state, index)};
    }
    if (!dc__lua_to_entity(state, index, &entity)) {
        luaL_error(state, "this table has %s as a key, so its keys have no order to go in",
                   dc__lua_push_noun(state, lua_absindex(state, index)));
    }
    return (key){RANK_ENTITY, .integer = dc_entity_index(entity), .bits = entity.bits};
}

static int compare_keys(const void *left, const void *right) {
    const key *a = left;
    const key *b = right;
    if (a->rank != b->rank) {
        return ORDER(a->rank, b->rank);
    }
    int order = ORDER(a->number, b->number);
    if (a->text && b->text) {
        order =
            memcmp(a->text, b->text, (size_t)(a->integer < b->integer ? a->integer : b->integer));
    }
    /* Only 2^63 is a float key that an integer rounds to, and it is the greater. */
    order = order ? order : ORDER(b->is_integer, a->is_integer);
    order = order ? order : ORDER(a->integer, b->integer);
    return order ? order : ORDER(a->bits, b->bits);
}

lua_Integer dc__lua_push_keys(lua_State *state, int table) {
    table = lua_absindex(state, table);
    luaL_checkstack(state, LUA_MINSTACK, NULL);
    lua_Integer count = 0;
    bool is_sorted = true;
    key previous = {0};
    lua_newtable(state);
    const int found = lua_gettop(state);
    for (lua_pushnil(state); lua_next(state, table);) {
        const key next = key_at(state, -2);
        is_sorted = is_sorted && (count == 0 || compare_keys(&previous, &next) < 0);
        previous = next;
        lua_copy(state, -2, -1);
        lua_rawseti(state, found, ++count);
    }
    if (is_sorted) {
        return count;
    }
    key *keys = lua_newuserdatauv(state, (size_t)count * sizeof *keys, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(state, found, i + 1);
        keys[i] = key_at(state, -1);
        keys[i].position = i + 1;
        lua_pop(state, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_createtable(state, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(state, found, keys[i].position);
        lua_rawseti(state, -2, i + 1);
    }
    lua_replace(state, found);
    lua_pop(state, 1);
    return count;
}

lua_Integer dc__lua_sequence_length(lua_State *state, int table) {
    table = lua_absindex(state, table);
    lua_Integer length = 0;
    for (lua_pushnil(state); lua_next(state, table); lua_pop(state, 1)) {
        const lua_Integer position = lua_isinteger(state, -2) ? lua_tointeger(state, -2) : 0;
        if (position < 1 || position > INT32_MAX) {
            lua_pop(state, 2);
            return -1;
        }
        length = position > length ? position : length;
    }
    return length;
}

/* For the prelude */

static int sorted_keys(lua_State *state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    dc__lua_push_keys(state, 1);
    return 1;
}

/* How many of a sequence of sorted keys come no later than a key. */
static int position_of(lua_State *state) {
    const key sought = key_at(state, 2);
    lua_Integer low = 0;
    for (lua_Integer high = (lua_Integer)lua_rawlen(state, 1); low < high; lua_pop(state, 1)) {
        const lua_Integer middle = low + (high - low) / 2;
        lua_rawgeti(state, 1, middle + 1);
        const key there = key_at(state, -1);
        if (compare_keys(&there, &sought) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    lua_pushinteger(state, low);
    return 1;
}

static int call_serial(lua_State *state) {
    lua_pushinteger(state, (lua_Integer)dc__lua_machine_of(state)->serial);
    return 1;
}

void dc__lua_open_order(lua_State *state) {
    static const luaL_Reg FUNCTIONS[] = {
        {"sorted_keys", sorted_keys}, {"position_of", position_of}, {"serial", call_serial}, {0}};
    luaL_setfuncs(state, FUNCTIONS, 0);
}
