/* From Lua's values to the dc_value of a type. All is checked here, where the line is known. */
#include "order.h"
#include "reference.h"
#include "stored.h"
#include "text.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Numbers */

typedef struct range {
    lua_Integer least;
    lua_Integer most;
} range;

static const range RANGES[] = {
    [DC_KIND_INT8] = {INT8_MIN, INT8_MAX},    [DC_KIND_INT16] = {INT16_MIN, INT16_MAX},
    [DC_KIND_INT32] = {INT32_MIN, INT32_MAX}, [DC_KIND_INT64] = {INT64_MIN, INT64_MAX},
    [DC_KIND_UINT8] = {0, UINT8_MAX},         [DC_KIND_UINT16] = {0, UINT16_MAX},
    [DC_KIND_UINT32] = {0, UINT32_MAX},       [DC_KIND_UINT64] = {0, INT64_MAX}};

static bool store_integer(lua_State *state, int index, dc_kind kind, void *out) {
    int is_whole = 0;
    const lua_Integer integer = lua_tointegerx(state, index, &is_whole);
    if (!is_whole) {
        const double number = lua_tonumber(state, index);
        const bool fits = kind == DC_KIND_UINT64 && number >= 0x1p63 && number < 0x1p64;
        if (fits) {
            *(uint64_t *)out = (uint64_t)number;
        }
        return fits;
    }
    if (integer < RANGES[kind].least || integer > RANGES[kind].most) {
        return false;
    }
    if (kind == DC_KIND_INT32) {
        *(int32_t *)out = (int32_t)integer;
    } else if (kind == DC_KIND_INT64 || kind == DC_KIND_UINT64) {
        *(int64_t *)out = integer;
    } else {
        dc_number_set(kind, out, (double)integer);
    }
    return true;
}

bool dc__lua_store_scalar(lua_State *state, int index, dc_kind kind, void *out) {
    if (lua_type(state, index) != (kind == DC_KIND_BOOL ? LUA_TBOOLEAN : LUA_TNUMBER)) {
        return false;
    }
    if (kind == DC_KIND_BOOL) {
        *(bool *)out = lua_toboolean(state, index);
        return true;
    }
    if (kind < DC_KIND_FLOAT) {
        return store_integer(state, index, kind, out);
    }
    const double number = lua_tonumber(state, index);
    const bool fits = fabs(number) <= (kind == DC_KIND_FLOAT ? (double)FLT_MAX : DBL_MAX);
    if (fits && kind == DC_KIND_FLOAT) {
        *(float *)out = (float)number;
    } else if (fits) {
        *(double *)out = number;
    }
    return fits;
}

/* Messages */

const char *dc__lua_push_trail(lua_State *state, const dc__lua_trail *trail) {
    luaL_checkstack(state, LUA_MINSTACK, NULL);
    if (!trail->outer) {
        return lua_pushstring(state, trail->key);
    }
    dc__lua_push_trail(state, trail->outer);
    if (trail->key) {
        lua_pushfstring(state, ".%s", trail->key);
    } else {
        lua_pushfstring(state, "[%I]", trail->position);
    }
    lua_concat(state, 2);
    return lua_tostring(state, -1);
}

static const char *push_wanted(lua_State *state, const dc_type *type) {
    static const char *const WANTED[] = {
        [DC_KIND_BOOL] = "true or false",     [DC_KIND_FLOAT] = "a finite number that fits a float",
        [DC_KIND_DOUBLE] = "a finite number", [DC_KIND_ENUM] = "one of its names",
        [DC_KIND_PREFAB] = "a prefab's name", [DC_KIND_ENTITY] = "an entity",
        [DC_KIND_STRUCT] = "a table",         [DC_KIND_STRING] = "a string in UTF-8",
        [DC_KIND_LIST] = "a sequence",        [DC_KIND_MAP] = "a table with strings as keys",
        [DC_KIND_UNION] = "a table"};
    const dc_kind kind = dc_type_kind(type);
    if (kind == DC_KIND_ARRAY) {
        return lua_pushfstring(state, "a sequence of %d", (int)dc_type_count(type));
    }
    return WANTED[kind] ? WANTED[kind]
                        : lua_pushfstring(state, "a whole number from %I to %I", RANGES[kind].least,
                                          RANGES[kind].most);
}

static const char *enum_name(const void *type, uint32_t index) {
    return dc_type_enum_name(type, index);
}

static int refuse(lua_State *state, int index, const dc_type *type, const dc__lua_trail *trail) {
    const char *name = dc__lua_push_trail(state, trail);
    const char *text = dc_type_kind(type) == DC_KIND_ENUM ? dc__lua_to_text(state, index) : NULL;
    const char *hint = text ? dc__lua_push_hint(state, text, enum_name, type) : "";
    const char *wanted = push_wanted(state, type);
    return luaL_error(state, "%s takes %s, not %s%s", name, wanted, dc__lua_push_noun(state, index),
                      hint);
}

static const char *field_name(const void *type, uint32_t index) {
    const dc_field *field = dc_type_field(type, index);
    return field ? field->name : NULL;
}

int dc__lua_refuse_field(lua_State *state, int key, const dc_type *type,
                         const dc__lua_trail *trail) {
    key = lua_absindex(state, key);
    const char *name = dc__lua_push_trail(state, trail);
    const char *text = dc__lua_to_text(state, key);
    const char *hint = text ? dc__lua_push_hint(state, text, field_name, type) : "";
    return luaL_error(state, "%s has no field %s%s", name, dc__lua_push_noun(state, key), hint);
}

dc_prefab dc__lua_check_prefab(lua_State *state, int index) {
    dc_world *world = dc__lua_machine_of(state)->world;
    const char *name = dc__lua_to_text(state, index);
    dc_prefab prefab = {0};
    if (name && dc_prefab_find(world, name, &prefab) == DC_OK) {
        if (dc_prefab_is_abstract(world, prefab)) {
            luaL_error(state, "the prefab \"%s\" is abstract", name);
        }
        return prefab;
    }
    index = lua_absindex(state, index);
    lua_newtable(state);
    for (dc_prefab at = {0}; name && (at = dc_prefab_next(world, at)).id;) {
        lua_pushboolean(state, true);
        lua_setfield(state, -2, dc_prefab_name(world, at));
    }
    const char *hint = name ? dc__lua_push_key_hint(state, name, -1) : "";
    luaL_error(state, "there is no prefab %s%s", dc__lua_push_noun(state, index), hint);
    return prefab;
}

/* Building. Each function takes the Lua value on top of the stack, and leaves the stack alone. */

typedef struct builder {
    lua_State *state;
    int scratch; /* a table that keeps alive what the result points to */
    lua_Integer kept;
    bool is_merged; /* over another value, as a command's is outside sequences */
} builder;

static dc_value build(builder *self, const dc_type *type, const dc__lua_trail *trail);

/* Pops a value. */
static void keep(builder *self) {
    lua_rawseti(self->state, self->scratch, ++self->kept);
}

static void *allocate(builder *self, size_t size) {
    if (size > DC__LUA_MEMORY_LIMIT) {
        dc__lua_halt(self->state, DC__LUA_TOO_LARGE); /* the allocator would not know the line */
    }
    void *block = lua_newuserdatauv(self->state, size, 0);
    keep(self);
    return block;
}

static bool takes_nil(const dc_type *type) {
    const dc_kind kind = dc_type_kind(type);
    return kind == DC_KIND_OPTIONAL || kind == DC_KIND_PREFAB || kind == DC_KIND_ENTITY ||
           kind == DC_KIND_JSON;
}

static dc_value build_items(builder *self, const dc_type *type, const dc__lua_trail *trail) {
    lua_State *state = self->state;
    lua_Integer count = dc__lua_sequence_length(state, -1);
    if (count >= 0 && count < dc_type_count(type) && takes_nil(dc_type_item(type))) {
        count = dc_type_count(type); /* an array that ends with nils */
    }
    if (count < 0 || (dc_type_kind(type) == DC_KIND_ARRAY && count != dc_type_count(type))) {
        refuse(state, lua_gettop(state), type, trail);
    }
    dc_value *items = allocate(self, (size_t)count * sizeof *items);
    dc__lua_charge(state, (size_t)count * dc_type_size(dc_type_item(type)));
    const bool was_merged = self->is_merged;
    self->is_merged = false;
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(state, -1, i + 1);
        items[i] = build(self, dc_type_item(type), &(dc__lua_trail){trail, NULL, i + 1});
        lua_pop(state, 1);
    }
    self->is_merged = was_merged;
    return (dc_value){.members = items, .count = (size_t)count};
}

/* In a copy of a stored struct, a missing field was null, and must not take its default. */
static size_t add_nulls(lua_State *state, int table, const dc_type *type, dc_value *members) {
    const bool is_copy = dc__lua_is_marked(state, table, DC__LUA_STRUCT_METATABLE);
    size_t count = 0;
    for (uint32_t i = 0; is_copy && i < dc_type_count(type); i++) {
        const dc_field *field = dc_type_field(type, i);
        if (lua_getfield(state, table, field->name) == LUA_TNIL && takes_nil(field->type)) {
            members[count++] = (dc_value){.key = field->name};
        }
        lua_pop(state, 1);
    }
    return count;
}

/* A map's entries or a struct's fields, in the order of their keys. */
static dc_value build_members(builder *self, const dc_type *type, const dc__lua_trail *trail) {
    lua_State *state = self->state;
    const int table = lua_gettop(state);
    const lua_Integer count = dc__lua_push_keys(state, table);
    dc_value *members = allocate(self, ((size_t)count + dc_type_count(type)) * sizeof *members);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(state, table + 1, i + 1);
        dc_field field = {dc__lua_to_text(state, -1), dc_type_item(type)};
        if (field.type && !field.name) {
            refuse(state, table, type, trail);
        }
        if (!field.type && !(field.name && dc__lua_find_field(type, field.name, &field))) {
            dc__lua_refuse_field(state, -1, type, trail);
        }
        const char *key = lua_tostring(state, -1);
        lua_rawget(state, table);
        members[i] = build(self, field.type, &(dc__lua_trail){trail, key});
        members[i].key = key;
        dc__lua_charge(state, strlen(key) + dc_type_size(field.type));
        lua_pop(state, 1);
    }
    keep(self);
    return (dc_value){.members = members,
                      .count = (size_t)count + add_nulls(state, table, type, members + count)};
}

static uint32_t find_name(const dc_type *type, const char *name) {
    uint32_t index = 0;
    while (name && index < dc_type_count(type) &&
           strcmp(dc_type_enum_name(type, index), name) != 0) {
        index++;
    }
    return index;
}

static bool has_fields(const dc_type *type, const dc_value *value) {
    dc_field field;
    size_t found = 0;
    while (found < value->count && dc__lua_find_field(type, value->members[found].key, &field)) {
        found++;
    }
    return found == value->count;
}

/* Without a tag it is the first that has all those fields, or else the very first. */
const dc_type *dc__lua_stated_alternative(const dc_type *type, const dc_value *value) {
    const dc_field *tag = dc_type_field(type, 0);
    for (size_t i = 0; i < value->count; i++) {
        if (strcmp(value->members[i].key, tag->name) == 0) {
            return dc_type_field(type, find_name(tag->type, value->members[i].text) + 1)->type;
        }
    }
    for (uint32_t i = 1; i < dc_type_count(type); i++) {
        if (has_fields(dc_type_field(type, i)->type, value)) {
            return dc_type_field(type, i)->type;
        }
    }
    return dc_type_field(type, 1)->type;
}

/* A value with the keys of the table on top of the stack, and nothing under them. */
static dc_value build_keys(builder *self) {
    lua_State *state = self->state;
    const size_t count = (size_t)dc__lua_push_keys(state, -1);
    dc_value *members = allocate(self, count * sizeof *members);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(state, -1, (lua_Integer)i + 1);
        const char *key = dc__lua_to_text(state, -1);
        members[i] = (dc_value){.key = key ? key : ""};
        lua_pop(state, 1);
    }
    keep(self);
    return (dc_value){.members = members, .count = count};
}

static dc_value build_union(builder *self, const dc_type *type, const dc__lua_trail *trail) {
    const dc_field *tag = dc_type_field(type, 0);
    lua_pushstring(self->state, tag->name);
    if (lua_rawget(self->state, -2) == LUA_TNIL && self->is_merged) {
        lua_pop(self->state, 1);
        const dc_value keys = build_keys(self);
        return build_members(self, dc__lua_stated_alternative(type, &keys), trail);
    }
    const dc_value name = build(self, tag->type, &(dc__lua_trail){trail, tag->name});
    lua_pop(self->state, 1);
    return build_members(self, dc_type_field(type, find_name(tag->type, name.text) + 1)->type,
                         trail);
}

static dc_value build_text(builder *self, const dc_type *type, const dc__lua_trail *trail) {
    lua_State *state = self->state;
    const dc_kind kind = dc_type_kind(type);
    const char *text = dc__lua_to_text(state, -1);
    if (!text || (kind == DC_KIND_ENUM && find_name(type, text) == dc_type_count(type))) {
        refuse(state, lua_gettop(state), type, trail);
    }
    if (kind == DC_KIND_PREFAB) {
        dc__lua_check_prefab(state, -1);
    }
    dc__lua_charge(state, lua_rawlen(state, -1));
    lua_pushvalue(state, -1);
    keep(self);
    return (dc_value){.text = text};
}

static dc_value build(builder *self, const dc_type *type, const dc__lua_trail *trail) {
    lua_State *state = self->state;
    luaL_checkstack(state, LUA_MINSTACK, NULL);
    dc__lua_check_in(state);
    if (lua_isnil(state, -1) && takes_nil(type)) {
        return (dc_value){0};
    }
    type = dc__lua_unless_null(type);
    const dc_kind kind = dc_type_kind(type);
    if (kind == DC_KIND_JSON) {
        const char *text = dc__lua_push_encoded(state, -1);
        dc__lua_charge(state, lua_rawlen(state, -1));
        keep(self);
        return (dc_value){.text = text};
    }
    if (kind == DC_KIND_ENUM || kind == DC_KIND_PREFAB || kind == DC_KIND_STRING) {
        return build_text(self, type, trail);
    }
    if (!dc__lua_is_table(kind)) {
        void *data = allocate(self, sizeof(uint64_t));
        if (kind == DC_KIND_ENTITY ? !dc__lua_to_entity(state, -1, data)
                                   : !dc__lua_store_scalar(state, -1, kind, data)) {
            refuse(state, lua_gettop(state), type, trail);
        }
        return (dc_value){.data = data, .count = dc_type_size(type)};
    }
    dc__lua_make_plain(state, -1);
    if (!lua_istable(state, -1)) {
        refuse(state, lua_gettop(state), type, trail);
    }
    if (dc__lua_is_sequence(kind)) {
        return build_items(self, type, trail);
    }
    return kind == DC_KIND_UNION ? build_union(self, type, trail)
                                 : build_members(self, type, trail);
}

static dc_value build_whole(builder self, int index, const dc_type *type,
                            const dc__lua_trail *trail) {
    lua_State *state = self.state;
    index = lua_absindex(state, index);
    lua_createtable(state, 2, 0);
    self.scratch = lua_gettop(state);
    lua_pushvalue(state, index);
    const dc_value value = build(&self, type, trail);
    lua_pop(state, 1);
    dc__lua_keep(state, DC__LUA_SCRATCH);
    return value;
}

dc_value dc__lua_to_value(lua_State *state, int index, const dc_type *type,
                          const dc__lua_trail *trail) {
    return build_whole((builder){state}, index, type, trail);
}

dc_value dc__lua_to_layer(lua_State *state, int index, const dc_type *type,
                          const dc__lua_trail *trail) {
    return build_whole((builder){state, .is_merged = true}, index, type, trail);
}
