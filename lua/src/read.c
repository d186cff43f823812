/* From stored values to Lua's. */
#include "reference.h"
#include "stored.h"

#include <stdlib.h>
#include <string.h>

static dc__lua_stored field_of(dc__lua_stored value, const dc_field *field) {
    return (dc__lua_stored){field->type, value.data ? value.data + field->offset : NULL};
}

dc__lua_stored dc__lua_unwrap(dc__lua_stored value) {
    if (dc_type_kind(value.type) != DC_KIND_OPTIONAL) {
        return value;
    }
    value.data = value.data && *value.data ? value.data : NULL;
    return field_of(value, dc_type_field(value.type, 1));
}

/* An index that is out of range, as C might leave, is the first. So is a tag of size 0. */
static uint32_t enum_index(dc__lua_stored value) {
    const uint32_t index =
        value.data && dc_type_size(value.type) ? *(const uint32_t *)value.data : 0;
    return index < dc_type_count(value.type) ? index : 0;
}

dc__lua_stored dc__lua_alternative(dc__lua_stored value) {
    if (dc_type_kind(value.type) != DC_KIND_UNION) {
        return value;
    }
    const uint32_t tag = enum_index(field_of(value, dc_type_field(value.type, 0)));
    return field_of(value, dc_type_field(value.type, tag + 1));
}

uint32_t dc__lua_count(dc__lua_stored value) {
    switch (dc_type_kind(value.type)) {
    case DC_KIND_LIST:
        return dc_list_count(*(const dc_list *)value.data);
    case DC_KIND_MAP:
        return dc_map_count(*(const dc_map *)value.data);
    default:
        return dc_type_count(dc__lua_alternative(value).type);
    }
}

dc__lua_stored dc__lua_member_at(dc__lua_stored value, uint32_t index, const char **key) {
    const dc_kind kind = dc_type_kind(value.type);
    const dc_type *item = dc_type_item(value.type);
    *key = NULL;
    if (dc__lua_is_sequence(kind)) {
        const char *items =
            kind == DC_KIND_LIST ? dc_list_items(*(const dc_list *)value.data) : value.data;
        return (dc__lua_stored){item, items + (size_t)index * dc_type_size(item)};
    }
    if (kind == DC_KIND_MAP) {
        *key = dc_map_key(*(const dc_map *)value.data, index);
        return (dc__lua_stored){item, dc_map_value(*(const dc_map *)value.data, index)};
    }
    value = dc__lua_alternative(value);
    const dc_field *field = dc_type_field(value.type, index);
    *key = field->name;
    return field_of(value, field);
}

bool dc__lua_find_field(const dc_type *type, const char *name, dc_field *out) {
    return !strchr(name, '.') && dc_type_find_field(type, name, out) == DC_OK;
}

dc__lua_stored dc__lua_member(dc__lua_stored value, const char *key) {
    const dc_kind kind = dc_type_kind(value.type);
    const dc_type *item = dc_type_item(value.type);
    if (dc__lua_is_sequence(kind)) {
        const unsigned long long index = strtoull(key, NULL, 10);
        return index < dc__lua_count(value) ? dc__lua_member_at(value, (uint32_t)index, &key)
                                            : (dc__lua_stored){item};
    }
    if (kind == DC_KIND_MAP) {
        return (dc__lua_stored){item, dc_map_find(*(const dc_map *)value.data, key)};
    }
    dc_field field;
    if (kind == DC_KIND_UNION && strcmp(key, dc_type_field(value.type, 0)->name) == 0) {
        return field_of(value, dc_type_field(value.type, 0));
    }
    value = dc__lua_alternative(value);
    return dc__lua_find_field(value.type, key, &field) ? field_of(value, &field)
                                                       : (dc__lua_stored){0};
}

void dc__lua_push_scalar(lua_State *state, dc_kind kind, const void *data) {
    if (kind == DC_KIND_BOOL) {
        lua_pushboolean(state, *(const uint8_t *)data);
    } else if (kind == DC_KIND_INT32) {
        lua_pushinteger(state, *(const int32_t *)data);
    } else if (kind == DC_KIND_INT64 || (kind == DC_KIND_UINT64 && *(const int64_t *)data >= 0)) {
        lua_pushinteger(state, *(const int64_t *)data);
    } else if (kind < DC_KIND_UINT64) {
        lua_pushinteger(state, (lua_Integer)dc_number_get(kind, data));
    } else {
        lua_pushnumber(state, dc_number_get(kind, data));
    }
}

static void push_members(lua_State *state, dc__lua_stored value) {
    const uint32_t count = dc__lua_count(value);
    lua_newtable(state);
    for (uint32_t i = 0; i < count; i++) {
        const char *key = NULL;
        dc__lua_push_copy(state, dc__lua_member_at(value, i, &key));
        if (key) {
            lua_setfield(state, -2, key);
        } else {
            lua_rawseti(state, -2, (lua_Integer)i + 1);
        }
    }
    const dc_kind kind = dc_type_kind(value.type);
    if (kind != DC_KIND_MAP) {
        dc__lua_fetch(state, dc__lua_is_sequence(kind) ? DC__LUA_ARRAY_METATABLE
                                                       : DC__LUA_STRUCT_METATABLE);
        lua_setmetatable(state, -2);
    }
}

/* A save holds null for a dead entity, so Lua must not be able to tell the two apart. */
static void push_if_alive(lua_State *state, dc_entity entity) {
    const bool is_alive = dc_entity_is_alive(dc__lua_machine_of(state)->world, entity);
    dc__lua_push_entity(state, is_alive ? entity : (dc_entity){0});
}

void dc__lua_push_copy(lua_State *state, dc__lua_stored value) {
    const dc_world *world = dc__lua_machine_of(state)->world;
    luaL_checkstack(state, 4, NULL);
    value = dc__lua_unwrap(value);
    const dc_kind kind = dc_type_kind(value.type);
    if (!value.data) {
        lua_pushnil(state);
    } else if (kind <= DC_KIND_DOUBLE) {
        dc__lua_push_scalar(state, kind, value.data);
    } else if (kind == DC_KIND_ENUM) {
        lua_pushstring(state, dc_type_enum_name(value.type, enum_index(value)));
    } else if (kind == DC_KIND_PREFAB) {
        const dc_prefab prefab = *(const dc_prefab *)value.data;
        lua_pushstring(state, prefab.id ? dc_prefab_name(world, prefab) : NULL);
    } else if (kind == DC_KIND_ENTITY) {
        push_if_alive(state, *(const dc_entity *)value.data);
    } else if (kind == DC_KIND_STRING) {
        lua_pushstring(state, dc_string_text(*(const dc_string *)value.data));
    } else if (kind == DC_KIND_JSON) {
        dc__lua_push_parsed(state, dc_string_text(*(const dc_string *)value.data));
    } else {
        push_members(state, value);
    }
}
