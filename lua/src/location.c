/* A reference holds keys and no pointer into a list or a map, since a write moves those.
 *
 * A table that is taken out of another keeps its contents, and scripts rely on that when they swap
 * two items. So whatever a write replaces is copied into a list of replacements. Each reference
 * knows where that list ended when it last looked, and if it finds its own value there, it stands
 * for the copy from then on. If it finds that its item has moved, it follows. The collector frees
 * the part of the list that none can reach. */
#include "location.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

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
    MOVES /* in place of contents: its items have only changed places */
};

static const char MARK = 0;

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

dc__lua_reference *dc__lua_to_reference(lua_State *state, int index) {
    const bool may_be = lua_type(state, index) == LUA_TUSERDATA &&
                        lua_rawlen(state, index) >= offsetof(dc__lua_reference, keys);
    dc__lua_reference *self = may_be ? lua_touserdata(state, index) : NULL;
    return self && self->mark == &MARK ? self : NULL;
}

bool dc__lua_is_reference(lua_State *state, int index) {
    return lua_islightuserdata(state, index) ? is_handle((uintptr_t)lua_touserdata(state, index))
                                             : dc__lua_to_reference(state, index) != NULL;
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

void dc__lua_push_reference(lua_State *state, const dc__lua_root *root, const char *const *keys,
                            uint32_t depth) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    size_t length = 0;
    for (uint32_t i = 0; i < depth; i++) {
        length += strlen(keys[i]) + 1;
    }
    dc__lua_reference *self = lua_newuserdatauv(state, sizeof *self + length, depth ? COPY : 0);
    *self = (dc__lua_reference){&MARK, *root, root->component.id ? machine->serial : machine->turn,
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
        dc__lua_push_reference(state, &root, NULL, 0);
    } else {
        lua_pushnil(state);
    }
}

void dc__lua_push_params(lua_State *state) {
    const dc_call *call = dc__lua_machine_of(state)->call;
    const dc_type *type = call->params_type;
    if (type) {
        const dc__lua_root root = {(char *)call->params, scalars_of(state, type), .type = type};
        dc__lua_push_reference(state, &root, NULL, 0);
    } else {
        lua_newtable(state);
    }
}

/* Replacements */

/* Pops a value, which becomes the item `what` of the latest replacement. */
static void note(lua_State *state, const dc__lua_location *at, int what) {
    dc__lua_fetch(state, DC__LUA_REPLACEMENTS);
    lua_insert(state, -2);
    lua_rawseti(state, -2, what);
    dc__lua_push_reference(state, at->root, at->keys, at->depth);
    lua_rawseti(state, -2, REPLACED);
    lua_createtable(state, MOVES, 0);
    lua_pushvalue(state, -1);
    lua_rawseti(state, -3, LATER);
    dc__lua_keep(state, DC__LUA_REPLACEMENTS);
    lua_pop(state, 1);
    dc__lua_machine_of(state)->replacements++;
}

void dc__lua_note_replacement(lua_State *state, const dc__lua_location *at) {
    const dc__lua_machine *machine = dc__lua_machine_of(state);
    const dc__lua_stored old = dc__lua_unwrap(at->value);
    if (machine->nested_serial == machine->serial && old.data &&
        dc__lua_is_table(dc_type_kind(old.type))) {
        dc__lua_push_copy(state, old);
        note(state, at, CONTENTS);
    }
}

void dc__lua_note_moves(lua_State *state, const dc__lua_location *at) {
    if (dc__lua_is_table(dc_type_kind(dc__lua_unless_null(dc_type_item(at->value.type))))) {
        note(state, at, MOVES);
    } else {
        lua_pop(state, 1);
    }
}

bool dc__lua_lies_in(const dc__lua_reference *inner, const dc__lua_reference *outer) {
    return inner->root.entity.bits == outer->root.entity.bits &&
           inner->root.component.id == outer->root.component.id && inner->length >= outer->length &&
           memcmp(inner->keys, outer->keys, outer->length) == 0;
}

void dc__lua_write_index(char key[DC__LUA_INDEX_DIGITS + 1], lua_Integer index) {
    key[DC__LUA_INDEX_DIGITS] = '\0';
    for (int i = DC__LUA_INDEX_DIGITS - 1; i >= 0; i--, index /= 10) {
        key[i] = (char)('0' + index % 10);
    }
}

/* Changes an item's key by the moves on top of the stack. */
static void follow_moves(lua_State *state, char *key) {
    lua_Integer position = strtoll(key, NULL, 10) + 1;
    if (lua_istable(state, -1)) {
        const bool has_moved = lua_rawgeti(state, -1, position) != LUA_TNIL;
        position = has_moved ? lua_tointeger(state, -1) : position;
        lua_pop(state, 1);
    } else if (position > lua_tointeger(state, -1)) {
        position--;
    }
    dc__lua_write_index(key, position - 1);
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

static void catch_up(lua_State *state, int index, dc__lua_reference *self) {
    self->replacements = dc__lua_machine_of(state)->replacements;
    lua_getiuservalue(state, index, LAST_LOOK);
    const int entry = lua_gettop(state);
    while (!self->is_replaced && lua_rawgeti(state, entry, LATER) != LUA_TNIL) {
        lua_rawgeti(state, entry, REPLACED);
        const dc__lua_reference *replaced = lua_touserdata(state, -1);
        const bool is_inside = dc__lua_lies_in(self, replaced);
        const bool has_moves = lua_rawgeti(state, entry, MOVES) != LUA_TNIL;
        if (is_inside && has_moves && self->depth > replaced->depth) {
            follow_moves(state, self->keys + replaced->length);
        } else if (is_inside && !has_moves) {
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

void dc__lua_step(lua_State *state, dc__lua_location *at, const char *key) {
    if (at->depth == DC__LUA_DEEPEST) {
        luaL_error(state, "Lua reaches at most %d levels into a component", DC__LUA_DEEPEST);
    }
    const bool is_item = dc__lua_is_sequence(dc_type_kind(at->value.type));
    at->value = dc__lua_member(at->value, key);
    at->keys[at->depth++] = key;
    at->trail[at->depth] = (dc__lua_trail){&at->trail[at->depth - 1], is_item ? NULL : key,
                                           is_item ? strtoll(key, NULL, 10) + 1 : 0};
}

bool dc__lua_locate(lua_State *state, int index, dc__lua_location *at) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    dc__lua_reference *self = dc__lua_to_reference(state, index);
    if (!dc__lua_is_reference(state, index)) {
        luaL_error(state, "an entity has no fields; call:get(entity, NAME) gives a component");
    }
    at->root = self ? &self->root : dc__lua_root_of_handle(machine, lua_touserdata(state, index));
    if (!at->root || (self && !dc__lua_is_current(machine, self))) {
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
        dc__lua_step(state, at, self->keys + i);
        at->value = at->value.type ? dc__lua_unwrap(at->value) : at->value;
        if (!at->value.data || !dc__lua_is_table(dc_type_kind(at->value.type))) {
            luaL_error(state, "%s is no longer there",
                       dc__lua_push_trail(state, &at->trail[at->depth]));
        }
    }
    return true;
}
