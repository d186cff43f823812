/* A reference holds keys and no pointer into a list or a map, since a write moves those.
 *
 * A table that is taken out of another keeps its contents, and scripts rely on that when they swap
 * two items. So whatever a write replaces is copied into a list of replacements. Each reference
 * knows where that list ended when it last looked, and if it finds its own value there, it stands
 * for the copy from then on. The collector frees the part of the list that none can reach. */
#include "reference.h"

#include "stored.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST = 64,
    INDEX_SIZE = 24
};

/* A reference's user values. */
enum {
    LAST_LOOK = 1,
    COPY
};

/* The items of a replacement. */
enum {
    LATER = 1,
    REPLACED, /* a reference to it */
    CONTENTS,
    ONLY_MEMBERS
};

typedef struct reference {
    const void *mark; /* tells it from any other userdata */
    dc__lua_root root;
    uint64_t serial; /* of its call, or for parameters of its turn */
    uint64_t replacements;
    bool is_replaced;
    uint32_t depth;
    size_t length;
    char keys[]; /* each ends with a zero byte */
} reference;

static const char MARK = 0;

/* Where a reference leads, with room for one step more. */
typedef struct place {
    dc__lua_root *root;
    dc__lua_stored value;
    uint32_t depth;
    const char *keys[DEEPEST + 1];
    dc__lua_trail trail[DEEPEST + 2];
    char index[INDEX_SIZE];
} place;

/* Telling values apart */

static bool is_handle(uint64_t bits) {
    return (uint32_t)bits >= DC__LUA_HANDLE_MARK;
}

bool dc__lua_to_entity(lua_State *state, int index, dc_entity *out) {
    out->bits = lua_islightuserdata(state, index) ? (uintptr_t)lua_touserdata(state, index) : 0;
    return out->bits != 0 && !is_handle(out->bits);
}

void dc__lua_push_entity(lua_State *state, dc_entity entity) {
    if (entity.bits) {
        lua_pushlightuserdata(state, dc__lua_pointer(entity.bits));
    } else {
        lua_pushnil(state);
    }
}

static reference *to_reference(lua_State *state, int index) {
    const bool may_be = lua_type(state, index) == LUA_TUSERDATA &&
                        lua_rawlen(state, index) >= offsetof(reference, keys);
    reference *self = may_be ? lua_touserdata(state, index) : NULL;
    return self && self->mark == &MARK ? self : NULL;
}

bool dc__lua_is_reference(lua_State *state, int index) {
    return lua_islightuserdata(state, index) ? is_handle((uintptr_t)lua_touserdata(state, index))
                                             : to_reference(state, index) != NULL;
}

/* Null unless it is a handle of the running call. */
static inline dc__lua_root *root_of_handle(dc__lua_machine *machine, const void *handle) {
    const uint64_t index = (uintptr_t)handle ^ (uintptr_t)dc__lua_handle(machine->serial, 0);
    return index < machine->root_count ? &machine->roots[index] : NULL;
}

static bool is_current(const dc__lua_machine *machine, const reference *self) {
    return self->serial == (self->root.component.id ? machine->serial : machine->turn);
}

/* Making references */

static const dc__lua_scalar *scalars_of(lua_State *state, const dc_type *type) {
    dc__lua_fetch(state, DC__LUA_LAYOUTS);
    if (lua_rawgetp(state, -1, type) == LUA_TNIL) {
        lua_pop(state, 1);
        const uint32_t count = dc_type_count(type);
        dc__lua_scalar *next = lua_newuserdatauv(state, (count + (size_t)1) * sizeof *next, 1);
        lua_newtable(state);
        for (uint32_t i = 0; i < count; i++) {
            const dc_field *field = dc_type_field(type, i);
            const dc_kind kind = dc_type_kind(field->type);
            if (kind <= DC_KIND_DOUBLE) {
                lua_pushstring(state, field->name);
                *next++ = (dc__lua_scalar){lua_topointer(state, -1), field->offset, kind};
                lua_rawseti(state, -2, (lua_Integer)i + 1);
            }
        }
        *next = (dc__lua_scalar){0};
        lua_setiuservalue(state, -2, 1);
        lua_pushvalue(state, -1);
        lua_rawsetp(state, -3, type);
    }
    const dc__lua_scalar *scalars = lua_touserdata(state, -1);
    lua_pop(state, 2);
    return scalars;
}

dc__lua_root dc__lua_root_of(lua_State *state, dc_entity entity, dc_component component) {
    const dc_world *world = dc__lua_machine_of(state)->world;
    const void *data = NULL;
    if (!component.id || dc_entity_get(world, entity, component, &data) != DC_OK) {
        return (dc__lua_root){0};
    }
    const dc_type *type = dc_component_type(world, component);
    return (dc__lua_root){data ? (char *)data : (char *)&MARK,
                          scalars_of(state, type),
                          false,
                          component,
                          entity,
                          type};
}

static void push_reference(lua_State *state, const dc__lua_root *root, const char *const *keys,
                           uint32_t depth) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    size_t length = 0;
    for (uint32_t i = 0; i < depth; i++) {
        length += strlen(keys[i]) + 1;
    }
    reference *self = lua_newuserdatauv(state, sizeof *self + length, depth ? COPY : 0);
    *self = (reference){&MARK, *root, root->component.id ? machine->serial : machine->turn,
                        machine->replacements, .depth = depth};
    for (uint32_t i = 0; i < depth; i++) {
        const size_t size = strlen(keys[i]) + 1;
        memcpy(self->keys + self->length, keys[i], size);
        self->length += size;
    }
    dc__lua_fetch(state, DC__LUA_REFERENCE_METATABLE);
    lua_setmetatable(state, -2);
    if (depth > 0) {
        dc__lua_fetch(state, DC__LUA_REPLACEMENTS);
        lua_setiuservalue(state, -2, LAST_LOOK);
        machine->nested_serial = machine->serial;
    }
}

void dc__lua_push_component(lua_State *state, dc_entity entity, dc_component component) {
    const dc__lua_root root = dc__lua_root_of(state, entity, component);
    if (root.type) {
        push_reference(state, &root, NULL, 0);
    } else {
        lua_pushnil(state);
    }
}

void dc__lua_push_params(lua_State *state) {
    const dc_call *call = dc__lua_machine_of(state)->call;
    const dc_type *type = call->params_type;
    if (type) {
        const dc__lua_root root = {(char *)call->params, scalars_of(state, type), .type = type};
        push_reference(state, &root, NULL, 0);
    } else {
        lua_newtable(state);
    }
}

/* Replacements */

static void note_replacement(lua_State *state, const place *at, bool only_members) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    const dc__lua_stored old = dc__lua_unwrap(at->value);
    if (machine->nested_serial != machine->serial || !old.data ||
        !dc__lua_is_table(dc_type_kind(old.type))) {
        return;
    }
    dc__lua_fetch(state, DC__LUA_REPLACEMENTS);
    push_reference(state, at->root, at->keys, at->depth);
    lua_rawseti(state, -2, REPLACED);
    dc__lua_push_copy(state, old);
    lua_rawseti(state, -2, CONTENTS);
    lua_pushboolean(state, only_members);
    lua_rawseti(state, -2, ONLY_MEMBERS);
    lua_createtable(state, ONLY_MEMBERS, 0);
    lua_pushvalue(state, -1);
    lua_rawseti(state, -3, LATER);
    dc__lua_keep(state, DC__LUA_REPLACEMENTS);
    lua_pop(state, 1);
    machine->replacements++;
}

static bool lies_in(const reference *inner, const reference *outer, bool only_members) {
    return inner->root.entity.bits == outer->root.entity.bits &&
           inner->root.component.id == outer->root.component.id &&
           inner->depth >= outer->depth + only_members && inner->length >= outer->length &&
           memcmp(inner->keys, outer->keys, outer->length) == 0;
}

/* Replaces the copy on top of the stack by its member that some keys lead to. */
static void descend_copy(lua_State *state, const char *keys, const char *end) {
    for (; keys < end && lua_istable(state, -1); keys += strlen(keys) + 1) {
        if (lua_getfield(state, -1, keys) == LUA_TNIL && lua_stringtonumber(state, keys)) {
            lua_rawgeti(state, -3, lua_tointeger(state, -1) + 1);
            lua_replace(state, -3);
            lua_pop(state, 1);
        }
        lua_remove(state, -2);
    }
}

static void catch_up(lua_State *state, int index, reference *self) {
    self->replacements = dc__lua_machine_of(state)->replacements;
    lua_getiuservalue(state, index, LAST_LOOK);
    const int entry = lua_gettop(state);
    while (!self->is_replaced && lua_rawgeti(state, entry, LATER) != LUA_TNIL) {
        lua_rawgeti(state, entry, REPLACED);
        lua_rawgeti(state, entry, ONLY_MEMBERS);
        const reference *replaced = lua_touserdata(state, -2);
        if (lies_in(self, replaced, lua_toboolean(state, -1))) {
            lua_rawgeti(state, entry, CONTENTS);
            descend_copy(state, self->keys + replaced->length, self->keys + self->length);
            lua_setiuservalue(state, index, COPY);
            self->is_replaced = true;
        }
        lua_pop(state, 2);
        lua_replace(state, entry);
    }
    lua_settop(state, entry);
    lua_setiuservalue(state, index, LAST_LOOK);
}

/* Following references */

static void step(lua_State *state, place *at, const char *key) {
    if (at->depth == DEEPEST) {
        luaL_error(state, "Lua reaches at most %d levels into a component", DEEPEST);
    }
    const bool is_item = dc__lua_is_sequence(dc_type_kind(at->value.type));
    at->value = dc__lua_member(at->value, key);
    at->keys[at->depth++] = key;
    at->trail[at->depth] = (dc__lua_trail){&at->trail[at->depth - 1], is_item ? NULL : key,
                                           is_item ? strtoll(key, NULL, 10) + 1 : 0};
}

/* False if the reference at an index has been replaced: then its copy is pushed. */
static bool locate(lua_State *state, int index, place *at) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    reference *self = to_reference(state, index);
    if (!dc__lua_is_reference(state, index)) {
        luaL_error(state, "an entity has no fields; call:get(entity, NAME) gives a component");
    }
    at->root = self ? &self->root : root_of_handle(machine, lua_touserdata(state, index));
    if (!at->root || (self && !is_current(machine, self))) {
        luaL_error(state, "a component was kept past its call; keep the entity, and use call:get");
        abort();
    }
    if (self && self->depth > 0 && self->replacements != machine->replacements) {
        catch_up(state, index, self);
    }
    if (self && self->is_replaced) {
        lua_getiuservalue(state, index, COPY);
        return false;
    }
    const dc_component component = at->root->component;
    at->value = (dc__lua_stored){at->root->type, at->root->data};
    at->depth = 0;
    at->trail[0] = (dc__lua_trail){
        .key = component.id ? dc_component_name(machine->world, component) : "call.params"};
    for (size_t i = 0; self && i < self->length; i += strlen(self->keys + i) + 1) {
        step(state, at, self->keys + i);
        at->value = at->value.type ? dc__lua_unwrap(at->value) : at->value;
        if (!at->value.data || !dc__lua_is_table(dc_type_kind(at->value.type))) {
            luaL_error(state, "%s is no longer there",
                       dc__lua_push_trail(state, &at->trail[at->depth]));
        }
    }
    return true;
}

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
static bool step_by_key(lua_State *state, place *at, bool writes) {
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
        (void)lua_integer2str(at->index, sizeof at->index, is_inside ? position - 1 : 0);
        key = is_inside ? at->index : NULL;
    } else if (kind == DC_KIND_MAP && !key && writes) {
        const char *name = dc__lua_push_trail(state, trail);
        luaL_error(state, "%s takes strings as keys, not %s", name, dc__lua_push_noun(state, 2));
    }
    if (key) {
        step(state, at, key);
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

static int read_member(lua_State *state) {
    place at;
    if (!locate(state, 1, &at)) {
        lua_pushvalue(state, 2);
        lua_gettable(state, -2);
        return 1;
    }
    if (!step_by_key(state, &at, false)) {
        return 0;
    }
    const dc__lua_stored value = dc__lua_unwrap(at.value);
    if (value.data && dc__lua_is_table(dc_type_kind(value.type))) {
        push_reference(state, at.root, at.keys, at.depth);
        return 1;
    }
    dc__lua_push_copy(state, value);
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
    reference *self = lua_touserdata(state, 1);
    return self->depth == 0 && is_current(dc__lua_machine_of(state), self) ? &self->root : NULL;
}

static int read_handle(lua_State *state) {
    return read_from(state, root_of_handle(dc__lua_machine_of(state), lua_touserdata(state, 1)));
}

static int read_reference(lua_State *state) {
    return read_from(state, whole_root(state));
}

static int length_of(lua_State *state) {
    place at;
    if (!locate(state, 1, &at)) {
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
    place at;
    if (dc__lua_is_reference(state, index)) {
        if (locate(state, index, &at)) {
            dc__lua_push_copy(state, at.value);
        }
        lua_replace(state, index);
    } else if (lua_istable(state, index) && luaL_callmeta(state, index, "__plain")) {
        lua_replace(state, index);
    }
}

static int are_equal(lua_State *state) {
    const reference *a = to_reference(state, 1);
    const reference *b = to_reference(state, 2);
    lua_pushboolean(state, a && b && a->depth == b->depth && lies_in(a, b, false));
    return 1;
}

/* Writing */

static void locate_to_write(lua_State *state, place *at) {
    if (!locate(state, 1, at)) {
        luaL_error(state, "this table was replaced or moved after it was read; read it again");
        abort();
    }
    if (!at->root->component.id) {
        luaL_error(state, "call.params is read-only");
    }
}

static int put(lua_State *state, const place *at, const dc_value *value) {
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

static bool is_already_there(lua_State *state, const place *at) {
    place source;
    const int top = lua_gettop(state);
    const bool is_there = to_reference(state, 3) && locate(state, 3, &source) &&
                          source.value.type == dc__lua_unless_null(at->value.type) &&
                          source.root->data == at->root->data &&
                          source.value.data == dc__lua_unwrap(at->value).data;
    lua_settop(state, top);
    return is_there;
}

static int write_member(lua_State *state) {
    place at;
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
    note_replacement(state, &at, false);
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
    return write_to(state, root_of_handle(dc__lua_machine_of(state), lua_touserdata(state, 1)));
}

static int write_reference(lua_State *state) {
    return write_to(state, whole_root(state));
}

/* For the prelude */

/* Makes a sequence of the items that it has at some positions, in one write. */
static int rearrange(lua_State *state) {
    place at;
    locate_to_write(state, &at);
    const size_t count = lua_rawlen(state, 2);
    const dc_kind kind = dc_type_kind(at.value.type);
    if (kind != DC_KIND_LIST && (kind != DC_KIND_ARRAY || count != dc__lua_count(at.value))) {
        return luaL_error(state, "%s is not a list",
                          dc__lua_push_trail(state, &at.trail[at.depth]));
    }
    dc_value *items = lua_newuserdatauv(state, count * sizeof *items, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(state, 2, (lua_Integer)i + 1);
        const lua_Integer position = lua_tointeger(state, -1);
        lua_pop(state, 1);
        if (position < 1 || position > dc__lua_count(at.value)) {
            return luaL_error(state, "the list changed while it was being sorted");
        }
        const char *key = NULL;
        const dc__lua_stored item = dc__lua_member_at(at.value, (uint32_t)(position - 1), &key);
        items[i] = (dc_value){.data = item.data, .count = dc_type_size(item.type)};
    }
    if (dc__lua_is_table(dc_type_kind(dc__lua_unless_null(dc_type_item(at.value.type))))) {
        note_replacement(state, &at, true);
    }
    return put(state, &at, &(dc_value){.members = items, .count = count});
}

/* A table whose keys are those of a reference. */
static int key_set(lua_State *state) {
    place at;
    if (!locate(state, 1, &at)) {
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

/* As indexing, but a `json` field gives plain tables. */
static int read_plain(lua_State *state) {
    lua_settop(state, 3);
    return read_member(state);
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
    static const luaL_Reg FUNCTIONS[] = {{"rearrange", rearrange},
                                         {"key_set", key_set},
                                         {"read_plain", read_plain},
                                         {"make_plain", make_plain},
                                         {"is_reference", is_reference},
                                         {"type", type_of},
                                         {0}};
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
