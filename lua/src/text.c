#include "text.h"

#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    LONGEST_QUOTE = 48,
    LONGEST_PRINT = 4096,
    PRINT_CHARGE = 8 << 10 /* which allows a call 32,768 lines */
};

const char *dc__lua_push_text(lua_State *state, int index) {
    index = lua_absindex(state, index);
    luaL_checkstack(state, 4, NULL);
    const int type = lua_type(state, index);
    dc_entity entity;
    if (dc__lua_to_entity(state, index, &entity)) {
        char id[DC_ENTITY_ID_SIZE];
        return lua_pushstring(state, dc_entity_id(entity, id));
    }
    if (type == LUA_TNUMBER && isnan(lua_tonumber(state, index))) {
        return lua_pushstring(state, "nan"); /* whose sign depends on the processor */
    }
    if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING) {
        return luaL_tolstring(state, index, NULL);
    }
    if (luaL_getmetafield(state, index, "__tostring") != LUA_TNIL) {
        lua_pop(state, 1);
        return luaL_tolstring(state, index, NULL);
    }
    return lua_pushstring(state,
                          dc__lua_is_reference(state, index) ? "table" : lua_typename(state, type));
}

const char *dc__lua_push_noun(lua_State *state, int index) {
    luaL_checkstack(state, 4, NULL);
    dc_entity entity;
    char quote[LONGEST_QUOTE];
    switch (lua_type(state, index)) {
    case LUA_TNONE:
        return lua_pushstring(state, "nil");
    case LUA_TNIL:
    case LUA_TBOOLEAN:
    case LUA_TNUMBER:
        return dc__lua_push_text(state, index);
    case LUA_TSTRING:
        dc__lua_copy_text(quote, sizeof quote, lua_tostring(state, index));
        return lua_pushfstring(state, "\"%s%s\"", quote,
                               strlen(quote) < lua_rawlen(state, index) ? "..." : "");
    case LUA_TFUNCTION:
        return lua_pushstring(state, "a function");
    case LUA_TTHREAD:
        return lua_pushstring(state, "a coroutine");
    default:
        return lua_pushstring(state,
                              dc__lua_to_entity(state, index, &entity) ? "an entity" : "a table");
    }
}

/* The bytes of the character at `text`, or 0 if that is not UTF-8. */
static size_t character_size(const char *text) {
    utf8proc_int32_t code_point = 0;
    const utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text,
                                                   (utf8proc_ssize_t)strnlen(text, 4), &code_point);
    return size > 0 ? (size_t)size : 0;
}

const char *dc__lua_to_text(lua_State *state, int index) {
    size_t length = 0;
    const char *text =
        lua_type(state, index) == LUA_TSTRING ? lua_tolstring(state, index, &length) : NULL;
    for (size_t at = 0; text && at < length;) {
        const size_t size = (signed char)text[at] > 0 ? 1 : character_size(text + at);
        if (size == 0) {
            return NULL;
        }
        at += size;
    }
    return text;
}

void dc__lua_copy_text(char *out, size_t size, const char *text) {
    size_t length = 0;
    while (text[length]) {
        const size_t valid = character_size(text + length);
        const size_t taken = valid ? valid : 1;
        if (length + taken >= size) {
            break;
        }
        memcpy(out + length, valid ? text + length : "?", taken);
        length += taken;
    }
    out[length] = '\0';
}

static const char *push_nearest(lua_State *state, const char *name, const char *const *names,
                                size_t count) {
    const char *nearest = dc_name_suggest(name, names, count);
    return nearest ? lua_pushfstring(state, "; did you mean \"%s\"?", nearest)
                   : lua_pushstring(state, "");
}

const char *dc__lua_push_hint(lua_State *state, const char *name, dc__lua_name_fn *name_at,
                              const void *set) {
    uint32_t count = 0;
    while (name_at(set, count)) {
        count++;
    }
    luaL_checkstack(state, 4, NULL);
    const char **names = lua_newuserdatauv(state, count * sizeof *names, 0);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = name_at(set, i);
    }
    const char *hint = push_nearest(state, name, names, count);
    lua_remove(state, -2);
    return hint;
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *dc__lua_push_key_hint(lua_State *state, const char *name, int table) {
    table = lua_absindex(state, table);
    luaL_checkstack(state, 4, NULL);
    size_t count = 0;
    for (lua_pushnil(state); lua_next(state, table); lua_pop(state, 1)) {
        count++;
    }
    const char **names = lua_newuserdatauv(state, count * sizeof *names, 0);
    count = 0;
    for (lua_pushnil(state); lua_next(state, table); lua_pop(state, 1)) {
        if (lua_type(state, -2) == LUA_TSTRING) {
            names[count++] = lua_tostring(state, -2);
        }
    }
    qsort((void *)names, count, sizeof *names, by_text);
    const char *hint = push_nearest(state, name, names, count);
    lua_remove(state, -2);
    return hint;
}

/* For the prelude */

static int to_string(lua_State *state) {
    luaL_checkany(state, 1);
    dc__lua_push_text(state, 1);
    return 1;
}

static int noun(lua_State *state) {
    dc__lua_push_noun(state, 1);
    return 1;
}

static int hint(lua_State *state) {
    dc__lua_push_key_hint(state, luaL_checkstring(state, 1), 2);
    return 1;
}

static int print(lua_State *state) {
    const int count = lua_gettop(state);
    const dc__lua_place place = dc__lua_where(state);
    dc__lua_charge(state, PRINT_CHARGE);
    luaL_Buffer line;
    luaL_buffinit(state, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? " " : "");
        dc__lua_push_text(state, i);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    char message[LONGEST_PRINT];
    dc__lua_copy_text(message, sizeof message, lua_tostring(state, -1));
    dc_world_log(dc__lua_machine_of(state)->world,
                 &(dc_diagnostic){DC_SEVERITY_NOTE, DC_OK, message, {place.file, place.line, 1}});
    return 0;
}

void dc__lua_open_text(lua_State *state) {
    static const luaL_Reg FUNCTIONS[] = {
        {"tostring", to_string}, {"noun", noun}, {"hint", hint}, {"print", print}, {0}};
    luaL_setfuncs(state, FUNCTIONS, 0);
}
