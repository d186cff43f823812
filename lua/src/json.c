/* JSON: for constants and `json` fields, and for the values that commands carry. */
#include "order.h"
#include "reference.h"
#include "stored.h"
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    DEEPEST = 200
};

/* Reading */

/* Notes the nulls that the table on top of the stack does not show, so that writing it back loses
 * none: an object's as a list of their keys, and those that end an array by its length. */
static void note_nulls(lua_State *state, const dc_json *json) {
    const size_t count = dc_json_count(json);
    const bool is_array = dc_json_kind_of(json) == DC_JSON_ARRAY;
    const int table = lua_gettop(state);
    for (size_t i = is_array && count > 0 ? count - 1 : 0; i < count; i++) {
        const dc_json *member = dc_json_item(json, i);
        if (dc_json_kind_of(member) != DC_JSON_NULL) {
            continue;
        }
        if (is_array) {
            lua_pushinteger(state, (lua_Integer)count);
            break;
        }
        if (lua_gettop(state) == table) {
            lua_newtable(state);
        }
        lua_pushstring(state, dc_json_key(member));
        lua_rawseti(state, -2, (lua_Integer)lua_rawlen(state, -2) + 1);
    }
    if (lua_gettop(state) > table) {
        dc__lua_fetch(state, DC__LUA_NULLS);
        lua_pushvalue(state, table);
        lua_pushvalue(state, table + 1);
        lua_rawset(state, -3);
        lua_settop(state, table);
    }
}

void dc__lua_push_json(lua_State *state, const dc_json *json) {
    luaL_checkstack(state, 6, NULL);
    const dc_json_kind kind = dc_json_kind_of(json);
    int64_t integer = 0;
    if (kind == DC_JSON_BOOL) {
        lua_pushboolean(state, dc_json_bool(json));
    } else if (dc_json_int64(json, &integer)) {
        lua_pushinteger(state, integer);
    } else if (kind == DC_JSON_NUMBER) {
        lua_pushnumber(state, dc_json_number(json));
    } else if (kind == DC_JSON_ARRAY) {
        lua_newtable(state);
        for (size_t i = 0; i < dc_json_count(json); i++) {
            dc__lua_push_json(state, dc_json_item(json, i));
            lua_rawseti(state, -2, (lua_Integer)i + 1);
        }
        dc__lua_fetch(state, DC__LUA_ARRAY_METATABLE);
        lua_setmetatable(state, -2);
        note_nulls(state, json);
    } else if (kind == DC_JSON_OBJECT) {
        lua_newtable(state);
        for (size_t i = 0; i < dc_json_count(json); i++) {
            dc__lua_push_json(state, dc_json_item(json, i));
            lua_setfield(state, -2, dc_json_key(dc_json_item(json, i)));
        }
        note_nulls(state, json);
    } else {
        lua_pushstring(state, dc_json_string(json));
    }
}

static void *resize(void *world, void *block, size_t size) {
    return dc_world_realloc(world, block, size);
}

void dc__lua_push_parsed(lua_State *state, const char *text) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    const char *json = *text ? text : "null";
    const dc_json_desc desc = {sizeof desc, json, strlen(json), .plain = true,
                               .allocator = {resize, machine->world}};
    dc_json_free(machine->document);
    const dc_status status = dc_json_parse(&desc, &machine->document, NULL);
    if (status == DC_OUT_OF_MEMORY) {
        dc__lua_halt(state, DC__LUA_OUT_OF_MEMORY);
    }
    if (status != DC_OK) {
        luaL_error(state, "this JSON cannot be read [%s]", dc_status_name(status));
    }
    dc__lua_push_json(state, dc_json_root(machine->document));
}

/* Writing. A luaL_Buffer would have to stay on top of the stack, which a walk also needs. */

typedef struct writer {
    lua_State *state;
    int slot; /* of the userdata that holds the text */
    char *text;
    size_t length;
    size_t capacity;
    uint32_t open_sequences; /* of a statement; in one, a `json` value has no operators */
} writer;

static writer open_writer(lua_State *state) {
    lua_pushnil(state);
    return (writer){state, lua_gettop(state)};
}

static const char *close_writer(const writer *out) {
    lua_pushlstring(out->state, out->text, out->length);
    lua_replace(out->state, out->slot);
    return lua_tostring(out->state, out->slot);
}

static void put_bytes(writer *out, const char *bytes, size_t length) {
    if (!out->text || out->length + length > out->capacity) {
        out->capacity = 2 * (out->length + length) + 128;
        char *larger = lua_newuserdatauv(out->state, out->capacity, 0);
        if (out->text) {
            memcpy(larger, out->text, out->length);
        }
        out->text = larger;
        lua_replace(out->state, out->slot);
    }
    memcpy(out->text + out->length, bytes, length);
    out->length += length;
}

static void put(writer *out, const char *text) {
    put_bytes(out, text, strlen(text));
}

static void put_string(writer *out, const char *prefix, const char *text) {
    put(out, "\"");
    put(out, prefix);
    for (const char *at = text; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\') {
            char escape[8];
            (void)snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*at);
            put(out, escape);
        } else {
            put_bytes(out, at, 1);
        }
    }
    put(out, "\"");
}

static void put_number(writer *out, int index) {
    char digits[48];
    if (lua_isinteger(out->state, index)) {
        (void)lua_integer2str(digits, sizeof digits, lua_tointeger(out->state, index));
    } else {
        const double number = lua_tonumber(out->state, index);
        (void)snprintf(digits, sizeof digits,
                       number >= 0x1p63 && number < 0x1p64 ? "%.0f" : "%.17g", number);
    }
    /* The point is the host's locale's. */
    const size_t whole = strspn(digits, "0123456789+-e");
    put_bytes(out, digits, whole);
    if (digits[whole]) {
        put(out, ".");
        put(out, digits + whole + strcspn(digits + whole, "0123456789"));
    }
}

static void put_plain(writer *out, uint32_t depth);

/* Pushes what note_nulls noted for a table, or nil. */
static void push_nulls(lua_State *state, int table) {
    dc__lua_fetch(state, DC__LUA_NULLS);
    lua_pushvalue(state, table);
    lua_rawget(state, -2);
    lua_remove(state, -2);
}

static void put_null_members(writer *out, int table, bool is_first) {
    lua_State *state = out->state;
    push_nulls(state, table);
    for (lua_Integer i = 1; lua_istable(state, -1) && i <= (lua_Integer)lua_rawlen(state, -1);
         i++) {
        lua_rawgeti(state, -1, i);
        const char *key = lua_tostring(state, -1);
        if (lua_rawget(state, table) == LUA_TNIL) {
            put(out, is_first ? "" : ",");
            put_string(out, "", key);
            put(out, ":null");
            is_first = false;
        }
        lua_pop(state, 1);
    }
    lua_pop(state, 1);
}

static void put_table(writer *out, uint32_t depth) {
    lua_State *state = out->state;
    const int table = lua_gettop(state);
    const lua_Integer length = dc__lua_sequence_length(state, table);
    push_nulls(state, table);
    const lua_Integer length_with_nulls = lua_tointeger(state, -1);
    lua_pop(state, 1);
    if (length > 0 || (length == 0 && dc__lua_is_marked(state, table, DC__LUA_ARRAY_METATABLE))) {
        put(out, "[");
        for (lua_Integer i = 1; i <= length || i <= length_with_nulls; i++) {
            put(out, i > 1 ? "," : "");
            lua_rawgeti(state, table, i);
            put_plain(out, depth + 1);
        }
        put(out, "]");
        return;
    }
    put(out, "{");
    const lua_Integer count = dc__lua_push_keys(state, table);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(state, table + 1, i);
        const char *key = dc__lua_to_text(state, -1);
        if (!key) {
            luaL_error(state, "JSON cannot hold %s as a key", dc__lua_push_noun(state, table + 2));
            return;
        }
        put(out, i > 1 ? "," : "");
        put_string(out, "", key);
        put(out, ":");
        lua_rawget(state, table);
        put_plain(out, depth + 1);
    }
    put_null_members(out, table, count == 0);
    put(out, "}");
    lua_pop(state, 1);
}

/* Pops the value that it writes. */
static void put_plain(writer *out, uint32_t depth) {
    lua_State *state = out->state;
    luaL_checkstack(state, LUA_MINSTACK, NULL);
    dc__lua_check_in(state);
    if (depth > DEEPEST) {
        luaL_error(state, "this table is too deep for JSON; does it hold itself?");
    }
    dc__lua_make_plain(state, -1);
    const int type = lua_type(state, -1);
    const char *text = dc__lua_to_text(state, -1);
    if (type == LUA_TNIL) {
        put(out, "null");
    } else if (type == LUA_TBOOLEAN) {
        put(out, lua_toboolean(state, -1) ? "true" : "false");
    } else if (type == LUA_TNUMBER && isfinite(lua_tonumber(state, -1))) {
        put_number(out, -1);
    } else if (text) {
        put_string(out, "", text);
    } else if (type == LUA_TTABLE) {
        put_table(out, depth);
    } else {
        luaL_error(state, "JSON cannot hold %s", dc__lua_push_noun(state, lua_gettop(state)));
    }
    lua_pop(state, 1);
}

const char *dc__lua_push_encoded(lua_State *state, int index) {
    index = lua_absindex(state, index);
    writer out = open_writer(state);
    lua_pushvalue(state, index);
    put_plain(&out, 0);
    return close_writer(&out);
}

static void put_statement(writer *out, const dc_type *type, const dc_value *value);

static void put_members(writer *out, const dc_type *type, const dc_value *value) {
    const dc_kind kind = dc_type_kind(type);
    const bool is_sequence = dc__lua_is_sequence(kind);
    type = kind == DC_KIND_UNION ? dc__lua_stated_alternative(type, value) : type;
    put(out, is_sequence ? "[" : "{");
    out->open_sequences += is_sequence;
    for (size_t i = 0; i < value->count; i++) {
        const dc_value *member = &value->members[i];
        dc_field field = {.type = dc_type_item(type)};
        put(out, i > 0 ? "," : "");
        if (!is_sequence) {
            put_string(out, member->key[0] == '$' ? "$" : "", member->key);
            put(out, ":");
        }
        if (field.type || dc__lua_find_field(type, member->key, &field)) {
            put_statement(out, field.type, member);
        }
    }
    out->open_sequences -= is_sequence;
    put(out, is_sequence ? "]" : "}");
}

static void put_statement(writer *out, const dc_type *type, const dc_value *value) {
    type = dc__lua_unless_null(type);
    const dc_kind kind = dc_type_kind(type);
    if (value->members) {
        put_members(out, type, value);
    } else if (value->text && kind == DC_KIND_JSON && out->open_sequences > 0) {
        put(out, value->text);
    } else if (value->text && kind == DC_KIND_JSON) {
        put(out, "{\"$replace\":"); /* so that nothing in it is an operator */
        put(out, value->text);
        put(out, "}");
    } else if (value->text) {
        put_string(out, "", value->text);
    } else if (!value->data) {
        put(out, "null");
    } else if (kind == DC_KIND_ENTITY) {
        char id[DC_ENTITY_ID_SIZE];
        put_string(out, "", dc_entity_id(*(const dc_entity *)value->data, id));
    } else {
        dc__lua_push_scalar(out->state, kind, value->data);
        put_plain(out, 0);
    }
}

const char *dc__lua_push_statement(lua_State *state, const dc_type *type, const dc_value *value) {
    writer out = open_writer(state);
    put_statement(&out, type, value);
    return close_writer(&out);
}

/* For the prelude */

static int encode(lua_State *state) {
    dc__lua_push_encoded(state, 1);
    return 1;
}

static void open_mark(lua_State *state, const char *name, dc__lua_key key) {
    lua_newtable(state);
    lua_pushvalue(state, -1);
    lua_setfield(state, -3, name);
    dc__lua_keep(state, key);
}

void dc__lua_open_json(lua_State *state) {
    open_mark(state, "array_metatable", DC__LUA_ARRAY_METATABLE);
    open_mark(state, "struct_metatable", DC__LUA_STRUCT_METATABLE);
    lua_newtable(state);
    lua_newtable(state);
    lua_pushliteral(state, "k");
    lua_setfield(state, -2, "__mode");
    lua_setmetatable(state, -2);
    dc__lua_keep(state, DC__LUA_NULLS);
    lua_pushcfunction(state, encode);
    lua_setfield(state, -2, "encode");
}
