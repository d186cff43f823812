/* Reading and writing through references: their metamethods. */
#include "location.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static bool any_alternative_has(const dc_type *type, const char *key) {
    dc_field field;
    for (uint32_t i = 1; dc_type_kind(type) == DC_KIND_UNION && i < dc_type_count(type); i++) {
        if (dc__lua_find_field(dc_type_field(type, i)->type, key, &field)) {
            return true;
        }
    }
    return false;
}

/* Steps by the Lua key at index 2. False if that only reads as nil. */
static bool step_by_key(lua_State *state, dc__lua_location *at, bool writes) {
    const dc__lua_stored outer = at->value;
    const dc__lua_trail *trail = &at->trail[at->depth];
    const dc_kind kind = dc_type_kind(outer.type);
    const char *key = dc__lua_to_text(state, 2);
    if (dc__lua_is_sequence(kind)) {
        const lua_Integer position =
            lua_type(state, 2) == LUA_TNUMBER ? lua_tointeger(state, 2) : 0;
        const lua_Integer last = (lua_Integer)dc__lua_count(outer) + (kind == DC_KIND_LIST);
        const bool is_inside = position >= 1 && position <= last;
        if (!is_inside && (writes || lua_type(state, 2) != LUA_TNUMBER)) {
            const char *name = dc__lua_push_trail(state, trail);
            luaL_error(state, "%s has the positions 1 to %I, and not %s", name, last,
                       dc__lua_push_noun(state, 2));
        }
        dc__lua_write_index(at->index, is_inside ? position - 1 : 0);
        key = is_inside ? at->index : NULL;
    } else if (kind == DC_KIND_MAP && !key && writes) {
        const char *name = dc__lua_push_trail(state, trail);
        luaL_error(state, "%s takes strings as keys, not %s", name, dc__lua_push_noun(state, 2));
    }
    if (key) {
        dc__lua_step(state, at, key);
    }
    if (key ? at->value.type != NULL : dc_type_item(outer.type) != NULL) {
        return key != NULL;
    }
    if (writes || !key || !any_alternative_has(outer.type, key)) {
        dc__lua_refuse_field(state, 2, dc__lua_alternative(outer).type, trail);
    }
    return false;
}

/* Reading */

/* The root's own number or bool that the key at index 2 names, or null. */
static inline const dc__lua_scalar *find_scalar(lua_State *state, const dc__lua_root *root) {
    const void *name = lua_topointer(state, 2);
    for (const dc__lua_scalar *scalar = root ? root->scalars : NULL; scalar && scalar->name;
         scalar++) {
        if (scalar->name == name) {
            return scalar;
        }
    }
    return NULL;
}

/* A view reads its field at each use, so the field is parsed only once between writes. */
static void push_json_field(lua_State *state, dc__lua_stored value) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    const char *text = dc_string_text(*(const dc_string *)value.data);
    if (machine->parsed_serial != machine->serial) {
        lua_newtable(state);
        dc__lua_keep(state, DC__LUA_PARSED);
        machine->parsed_serial = machine->serial;
    }
    dc__lua_fetch(state, DC__LUA_PARSED);
    if (lua_rawgetp(state, -1, text) == LUA_TNIL) {
        lua_pop(state, 1);
        dc__lua_push_parsed(state, text);
        lua_pushvalue(state, -1);
        lua_rawsetp(state, -3, text);
    }
    lua_remove(state, -2);
}

static int read_member(lua_State *state) {
    dc__lua_location at;
    if (!dc__lua_locate(state, 1, &at)) {
        lua_pushvalue(state, 2);
        lua_gettable(state, -2);
        return 1;
    }
    if (!step_by_key(state, &at, false)) {
        return 0;
    }
    const dc__lua_stored value = dc__lua_unwrap(at.value);
    if (value.data && dc__lua_is_table(dc_type_kind(value.type))) {
        dc__lua_push_reference(state, at.root, at.keys, at.depth);
        return 1;
    }
    if (!value.data || dc_type_kind(value.type) != DC_KIND_JSON) {
        dc__lua_push_copy(state, value);
        return 1;
    }
    push_json_field(state, value);
    /* What a `json` field holds is seen through a view, unless it is the view that asks. */
    if (lua_istable(state, -1) && lua_gettop(state) == 3) {
        dc__lua_fetch_native(state, "view_json");
        lua_pushvalue(state, 1);
        lua_pushvalue(state, 2);
        lua_call(state, 2, 1);
    }
    return 1;
}

static inline int read_from(lua_State *state, const dc__lua_root *root) {
    const dc__lua_scalar *scalar = find_scalar(state, root);
    if (!scalar) {
        return read_member(state);
    }
    if (scalar->kind == DC_KIND_FLOAT) {
        lua_pushnumber(state, (double)*(const float *)(root->data + scalar->offset));
    } else {
        dc__lua_push_scalar(state, scalar->kind, root->data + scalar->offset);
    }
    return 1;
}

/* Null unless the full userdata at index 1 is a whole component of the running call. */
static inline dc__lua_root *whole_root(lua_State *state) {
    dc__lua_reference *self = lua_touserdata(state, 1);
    return self->depth == 0 && dc__lua_is_current(dc__lua_machine_of(state), self) ? &self->root
                                                                                   : NULL;
}

static int read_handle(lua_State *state) {
    return read_from(state,
                     dc__lua_root_of_handle(dc__lua_machine_of(state), lua_touserdata(state, 1)));
}

static int read_reference(lua_State *state) {
    return read_from(state, whole_root(state));
}

static int length_of(lua_State *state) {
    dc__lua_location at;
    if (!dc__lua_locate(state, 1, &at)) {
        lua_len(state, -1);
    } else if (dc__lua_is_sequence(dc_type_kind(at.value.type))) {
        lua_pushinteger(state, dc__lua_count(at.value));
    } else {
        lua_pushinteger(state, 0);
    }
    return 1;
}

void dc__lua_make_plain(lua_State *state, int index) {
    index = lua_absindex(state, index);
    dc__lua_location at;
    if (dc__lua_is_reference(state, index)) {
        if (dc__lua_locate(state, index, &at)) {
            dc__lua_push_copy(state, at.value);
        }
        lua_replace(state, index);
    } else if (lua_istable(state, index) && luaL_callmeta(state, index, "__plain")) {
        lua_replace(state, index);
    }
}

static int are_equal(lua_State *state) {
    const dc__lua_reference *a = dc__lua_to_reference(state, 1);
    const dc__lua_reference *b = dc__lua_to_reference(state, 2);
    dc__lua_location at; /* each catches up with its item as it is located */
    const bool are_alike = a && b && a->depth == b->depth &&
                           dc__lua_locate(state, 1, &at) == dc__lua_locate(state, 2, &at);
    lua_pushboolean(state, are_alike && dc__lua_lies_in(a, b));
    return 1;
}

/* Writing */

static void locate_to_write(lua_State *state, dc__lua_location *at) {
    if (!dc__lua_locate(state, 1, at)) {
        luaL_error(state, "this table was replaced or removed after it was read; read it again");
        abort();
    }
    if (!at->root->component.id) {
        luaL_error(state, "call.params is read-only");
    }
}

static int put(lua_State *state, const dc__lua_location *at, const dc_value *value) {
    dc__lua_machine_of(state)->parsed_serial = 0;
    const dc_status status = dc_entity_put(dc__lua_machine_of(state)->world, at->root->entity,
                                           at->root->component, at->keys, at->depth, value);
    if (status == DC_OUT_OF_MEMORY) {
        return dc__lua_halt(state, DC__LUA_OUT_OF_MEMORY);
    }
    if (status == DC_OK) {
        return 0;
    }
    const char *name = dc__lua_push_trail(state, &at->trail[at->depth]);
    return status == DC_UNKNOWN_ENTITY
               ? luaL_error(state,
                            "%s cannot hold an entity that is yet to be spawned; use call:add",
                            name)
               : luaL_error(state, "%s cannot be written [%s]", name, dc_status_name(status));
}

static bool is_already_there(lua_State *state, const dc__lua_location *at) {
    dc__lua_location source;
    const int top = lua_gettop(state);
    const bool is_there = dc__lua_to_reference(state, 3) && dc__lua_locate(state, 3, &source) &&
                          source.value.type == dc__lua_unless_null(at->value.type) &&
                          source.root->data == at->root->data &&
                          source.value.data == dc__lua_unwrap(at->value).data;
    lua_settop(state, top);
    return is_there;
}

static int write_member(lua_State *state) {
    dc__lua_location at;
    locate_to_write(state, &at);
    const dc__lua_stored outer = at.value;
    const dc_kind kind = dc_type_kind(outer.type);
    step_by_key(state, &at, true);
    const bool removes = lua_isnil(state, 3) &&
                         (kind == DC_KIND_MAP || (kind == DC_KIND_LIST &&
                                                  lua_tointeger(state, 2) >= dc__lua_count(outer)));
    if ((removes && !at.value.data) || is_already_there(state, &at)) {
        return 0;
    }
    const dc_value value =
        removes ? (dc_value){0} : dc__lua_to_value(state, 3, at.value.type, &at.trail[at.depth]);
    if (!at.value.data) {
        dc__lua_charge(state, dc_type_size(at.value.type));
    }
    dc__lua_note_replacement(state, &at);
    return put(state, &at, removes ? NULL : &value);
}

static inline int write_to(lua_State *state, dc__lua_root *root) {
    const dc__lua_scalar *scalar = root && root->component.id ? find_scalar(state, root) : NULL;
    if (!scalar) {
        return write_member(state);
    }
    if (!root->is_marked) {
        void *data = NULL;
        dc_entity_modify(dc__lua_machine_of(state)->world, root->entity, root->component, &data);
        root->is_marked = true;
    }
    return dc__lua_store_scalar(state, 3, scalar->kind, root->data + scalar->offset)
               ? 0
               : write_member(state);
}

static int write_handle(lua_State *state) {
    return write_to(state,
                    dc__lua_root_of_handle(dc__lua_machine_of(state), lua_touserdata(state, 1)));
}

static int write_reference(lua_State *state) {
    return write_to(state, whole_root(state));
}

/* For the prelude */

/* Puts all of a sequence's items in the order of some positions, in one write. */
static int rearrange(lua_State *state) {
    dc__lua_location at;
    locate_to_write(state, &at);
    const size_t count = lua_rawlen(state, 2);
    if (!dc__lua_is_sequence(dc_type_kind(at.value.type))) {
        return luaL_error(state, "%s is not a list",
                          dc__lua_push_trail(state, &at.trail[at.depth]));
    }
    if (count != dc__lua_count(at.value)) {
        return luaL_error(state, "the list changed while it was being sorted");
    }
    dc_value *items = lua_newuserdatauv(state, count * sizeof *items, 0);
    lua_createtable(state, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(state, 2, (lua_Integer)i + 1);
        const lua_Integer position = lua_tointeger(state, -1);
        lua_pop(state, 1);
        const char *key = NULL;
        const dc__lua_stored item = dc__lua_member_at(at.value, (uint32_t)(position - 1), &key);
        items[i] = (dc_value){.data = item.data, .count = dc_type_size(item.type)};
        lua_pushinteger(state, (lua_Integer)i + 1);
        lua_rawseti(state, -2, position);
    }
    dc__lua_note_moves(state, &at);
    return put(state, &at, &(dc_value){.members = items, .count = count});
}

static int remove_item(lua_State *state) {
    dc__lua_location list;
    dc__lua_location item;
    locate_to_write(state, &list);
    if (dc_type_kind(list.value.type) != DC_KIND_LIST) {
        return luaL_error(state, "%s is not a list",
                          dc__lua_push_trail(state, &list.trail[list.depth]));
    }
    locate_to_write(state, &item);
    step_by_key(state, &item, true);
    dc__lua_note_replacement(state, &item);
    lua_pushvalue(state, 2);
    dc__lua_note_moves(state, &list);
    return put(state, &item, NULL);
}

/* A table whose keys are those of a reference. */
static int key_set(lua_State *state) {
    dc__lua_location at;
    if (!dc__lua_locate(state, 1, &at)) {
        return 1;
    }
    lua_newtable(state);
    for (uint32_t i = 0; i < dc__lua_count(at.value); i++) {
        const char *key = NULL;
        dc__lua_member_at(at.value, i, &key);
        if (key) {
            lua_pushstring(state, key);
        } else {
            lua_pushinteger(state, (lua_Integer)i + 1);
        }
        lua_pushboolean(state, true);
        lua_rawset(state, -3);
    }
    return 1;
}

/* Whether a reference is to a map, and then its first key after another or nil, if it has one. */
static int key_after(lua_State *state) {
    dc__lua_location at;
    const char *key = dc__lua_to_text(state, 2);
    if ((!key && !lua_isnil(state, 2)) || !dc__lua_locate(state, 1, &at) ||
        dc_type_kind(at.value.type) != DC_KIND_MAP) {
        return 0;
    }
    const dc_map map = *(const dc_map *)at.value.data;
    uint32_t low = 0;
    for (uint32_t high = key ? dc_map_count(map) : 0; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(dc_map_key(map, middle), key) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    lua_pushboolean(state, true);
    lua_pushstring(state, dc_map_key(map, low));
    return 2;
}

/* As indexing, but a `json` field gives plain tables. */
static int read_plain(lua_State *state) {
    lua_settop(state, 3);
    return read_member(state);
}

/* Before those tables are changed. */
static int forget_parsed(lua_State *state) {
    dc__lua_machine_of(state)->parsed_serial = 0;
    return 0;
}

static int make_plain(lua_State *state) {
    lua_settop(state, 1);
    dc__lua_make_plain(state, 1);
    return 1;
}

static int is_reference(lua_State *state) {
    lua_pushboolean(state, dc__lua_is_reference(state, 1));
    return 1;
}

static int type_of(lua_State *state) {
    luaL_checkany(state, 1);
    lua_pushstring(state, dc__lua_is_reference(state, 1) ? "table" : luaL_typename(state, 1));
    return 1;
}

static void push_metatable(lua_State *state, lua_CFunction read, lua_CFunction write) {
    const luaL_Reg events[] = {
        {"__index", read}, {"__newindex", write}, {"__len", length_of}, {"__eq", are_equal}, {0}};
    luaL_newlib(state, events);
    lua_pushboolean(state, false);
    lua_setfield(state, -2, "__metatable");
}

void dc__lua_open_references(lua_State *state) {
    static const luaL_Reg FUNCTIONS[] = {
        {"rearrange", rearrange},   {"key_set", key_set},
        {"read_plain", read_plain}, {"forget_parsed", forget_parsed},
        {"make_plain", make_plain}, {"is_reference", is_reference},
        {"type", type_of},          {"remove_item", remove_item},
        {"key_after", key_after},   {0}};
    luaL_setfuncs(state, FUNCTIONS, 0);
    lua_newtable(state);
    dc__lua_keep(state, DC__LUA_LAYOUTS);
    lua_newtable(state);
    dc__lua_keep(state, DC__LUA_REPLACEMENTS);
    push_metatable(state, read_reference, write_reference);
    dc__lua_keep(state, DC__LUA_REFERENCE_METATABLE);
    lua_pushlightuserdata(state, NULL);
    push_metatable(state, read_handle, write_handle);
    lua_setmetatable(state, -2);
    lua_pop(state, 1);
}
