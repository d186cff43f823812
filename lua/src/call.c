/* The methods of `call`. Argument 1 of each is the call itself. */
#include "order.h"
#include "reference.h"
#include "stored.h"
#include "text.h"

#include <string.h>

/* What a command is reckoned to take by the time that it has been played back, in bytes. */
enum {
    COMMAND_CHARGE = 64,
    SPAWN_CHARGE = 192,
    JSON_CHARGE = 512
};

/* Arguments */

static const dc_call *running_call(lua_State *state) {
    const dc_call *call = dc__lua_machine_of(state)->call;
    if (!call || !lua_istable(state, 1)) {
        luaL_error(state, "write a colon before the method, as in call:get(entity, \"Health\")");
    }
    return call;
}

static dc_entity check_entity(lua_State *state, int index) {
    dc_entity entity;
    if (!dc__lua_to_entity(state, index, &entity)) {
        luaL_argerror(
            state, index,
            lua_pushfstring(state, "an entity is wanted, not %s", dc__lua_push_noun(state, index)));
    }
    return entity;
}

/* A field whose entity is dead reads as nil, so looking at nil is looking at a dead entity. */
static dc_entity optional_entity(lua_State *state, int index) {
    return lua_isnoneornil(state, index) ? (dc_entity){0} : check_entity(state, index);
}

static const char *check_text(lua_State *state, int index) {
    const char *text = dc__lua_to_text(state, index);
    if (!text) {
        luaL_error(state, "a name is wanted, not %s", dc__lua_push_noun(state, index));
    }
    return text;
}

static dc_component check_component(lua_State *state, int index) {
    const dc_world *world = dc__lua_machine_of(state)->world;
    const char *name = check_text(state, index);
    const dc_component component = dc_component_named(world, name);
    if (!component.id) {
        lua_newtable(state);
        for (dc_component at = {0}; (at = dc_component_next(world, at)).id;) {
            lua_pushboolean(state, true);
            lua_setfield(state, -2, dc_component_name(world, at));
        }
        luaL_error(state, "there is no component \"%s\"%s", name,
                   dc__lua_push_key_hint(state, name, -1));
    }
    return component;
}

/* Looking */

static int get(lua_State *state) {
    running_call(state);
    const dc_entity entity = optional_entity(state, 2);
    dc__lua_push_component(state, entity, check_component(state, 3));
    return 1;
}

static int singleton(lua_State *state) {
    const dc_call *call = running_call(state);
    const dc_component component = check_component(state, 2);
    dc_entity holder = {0};
    if (dc_entity_singleton(call->world, component, &holder) != DC_OK) {
        holder = (dc_entity){0};
    }
    dc__lua_push_component(state, holder, component);
    return 1;
}

typedef struct walk {
    dc_cursor cursor;
    uint64_t turn;
    int handed;
} walk;

static int next_match(lua_State *state) {
    walk *self = lua_touserdata(state, lua_upvalueindex(1));
    if (self->turn != dc__lua_machine_of(state)->turn) {
        return luaL_error(state, "a query was kept past its call");
    }
    if (!dc_cursor_next(&self->cursor)) {
        return 0;
    }
    luaL_checkstack(state, self->handed + LUA_MINSTACK, NULL);
    dc__lua_push_entity(state, self->cursor.entity);
    for (int i = 0; i < self->handed; i++) {
        dc__lua_push_component(state, self->cursor.entity, self->cursor.bindings[i].component);
    }
    return self->handed + 1;
}

static int query(lua_State *state) {
    const dc_call *call = running_call(state);
    const dc__lua_machine *machine = dc__lua_machine_of(state);
    const char *name = lua_isnoneornil(state, 2) ? NULL : check_text(state, 2);
    dc__lua_fetch(state, DC__LUA_ROUTINES);
    lua_rawgetp(state, -1, machine->routine);
    if (lua_getiuservalue(state, -1, 2) == LUA_TNIL) {
        return luaL_error(state, "a script has no queries");
    }
    if (name && lua_getfield(state, -1, name) == LUA_TNIL) {
        return luaL_error(state, "this system has no query \"%s\"%s", name,
                          dc__lua_push_key_hint(state, name, -2));
    }
    const int handed = name ? (int)lua_tointeger(state, -1) : (int)machine->routine->handed;
    walk *self = lua_newuserdatauv(state, sizeof *self, 0);
    *self = (walk){dc_call_query(call, name), machine->turn, handed};
    lua_pushcclosure(state, next_match, 1);
    return 1;
}

static int find(lua_State *state) {
    const dc_call *call = running_call(state);
    const char *path = check_text(state, 2);
    const dc_entity from =
        lua_isnoneornil(state, 3) ? dc__lua_machine_of(state)->entity : check_entity(state, 3);
    dc_entity found = {0};
    const dc_status status = dc_entity_find(call->world, from, path, &found);
    if (status == DC_OUT_OF_MEMORY) {
        return dc__lua_halt(state, DC__LUA_OUT_OF_MEMORY);
    }
    dc__lua_push_entity(state, status == DC_OK ? found : (dc_entity){0});
    return 1;
}

static int parent(lua_State *state) {
    const dc_world *world = running_call(state)->world;
    dc__lua_push_entity(state, dc_entity_parent(world, optional_entity(state, 2)));
    return 1;
}

static int children(lua_State *state) {
    const dc_world *world = running_call(state)->world;
    dc_entity child = dc_entity_first_child(world, optional_entity(state, 2));
    lua_newtable(state);
    for (lua_Integer i = 1; child.bits; child = dc_entity_next_sibling(world, child)) {
        dc__lua_push_entity(state, child);
        lua_rawseti(state, -2, i++);
    }
    return 1;
}

static int name(lua_State *state) {
    const dc_world *world = running_call(state)->world;
    const dc_entity entity = optional_entity(state, 2);
    dc_text *text = &dc__lua_machine_of(state)->text;
    dc_text_free(text);
    if (dc_entity_name(world, entity, text) == DC_OUT_OF_MEMORY) {
        return dc__lua_halt(state, DC__LUA_OUT_OF_MEMORY);
    }
    lua_pushstring(state, text->data);
    return 1;
}

static int prefab(lua_State *state) {
    const dc_world *world = running_call(state)->world;
    const dc_prefab found = dc_entity_prefab(world, optional_entity(state, 2));
    lua_pushstring(state, found.id ? dc_prefab_name(world, found) : NULL);
    return 1;
}

/* The sets of states that an entity has, as keys; or the choices of one of them. */
static void push_state_names(lua_State *state, dc_entity entity, const char *set) {
    const dc_world *world = dc__lua_machine_of(state)->world;
    dc_choice choice;
    lua_newtable(state);
    for (size_t i = 0; dc_entity_choice(world, entity, i, &choice); i++) {
        if (!set || strcmp(choice.set, set) == 0) {
            lua_pushboolean(state, true);
            lua_setfield(state, -2, set ? choice.name : choice.set);
        }
    }
}

static int state_of(lua_State *state) {
    const dc_world *world = running_call(state)->world;
    const dc_entity entity = optional_entity(state, 2);
    lua_pushstring(state, dc_entity_state(world, entity, check_text(state, 3)));
    return 1;
}

static const char *constant_name(const void *world, uint32_t index) {
    return dc_constant_name(world, index);
}

static int constant(lua_State *state) {
    const dc_world *world = running_call(state)->world;
    const char *sought = check_text(state, 2);
    const dc_json *value = dc_constant_value(world, sought);
    if (!value) {
        return luaL_error(state, "there is no constant \"%s\"%s", sought,
                          dc__lua_push_hint(state, sought, constant_name, world));
    }
    dc__lua_push_json(state, value);
    return 1;
}

/* Commands */

static dc_commands *begin_command(lua_State *state) {
    dc_commands *commands = running_call(state)->commands;
    dc__lua_charge(state, COMMAND_CHARGE);
    return commands;
}

static int end_command(lua_State *state, dc_status status) {
    if (status == DC_OUT_OF_MEMORY) {
        return dc__lua_halt(state, DC__LUA_OUT_OF_MEMORY);
    }
    if (status == DC_UNKNOWN_ENTITY) {
        return luaL_error(state, "an entity from call:spawn was kept past its tick");
    }
    return status == DC_OK
               ? 0
               : luaL_error(state, "the command is refused [%s]", dc_status_name(status));
}

/* Pushes and returns the value at an index as JSON for a component. */
static const char *push_component_json(lua_State *state, int index, dc_component component) {
    const dc_world *world = dc__lua_machine_of(state)->world;
    const dc_type *type = dc_component_type(world, component);
    const dc__lua_trail trail = {.key = dc_component_name(world, component)};
    const dc_value value = dc__lua_to_layer(state, index, type, &trail);
    const char *json = dc__lua_push_statement(state, type, &value);
    dc__lua_charge(state, JSON_CHARGE + lua_rawlen(state, -1));
    return json;
}

/* Null if the table at an index names no component. */
static const char *push_layer(lua_State *state, int index) {
    luaL_checktype(state, index, LUA_TTABLE);
    const lua_Integer count = dc__lua_push_keys(state, index);
    const int keys = lua_gettop(state);
    lua_pushstring(state, "{");
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(state, keys, i);
        const dc_component component = check_component(state, keys + 2);
        const char *key = dc__lua_push_encoded(state, -1);
        lua_pushvalue(state, keys + 2);
        lua_rawget(state, index);
        const char *json = push_component_json(state, lua_gettop(state), component);
        lua_pushfstring(state, "%s%s:%s%s", lua_tostring(state, keys + 1), key, json,
                        i < count ? "," : "}");
        lua_replace(state, keys + 1);
        lua_settop(state, keys + 1);
    }
    return count > 0 ? lua_tostring(state, -1) : NULL;
}

static int spawn(lua_State *state) {
    dc_commands *commands = begin_command(state);
    lua_settop(state, 4);
    dc__lua_charge(state, SPAWN_CHARGE);
    dc_spawn_desc desc = {.size = sizeof desc, .prefab = dc__lua_check_prefab(state, 2)};
    desc.parent = optional_entity(state, 4);
    desc.components = lua_isnil(state, 3) ? NULL : push_layer(state, 3);
    dc_entity spawned = {0};
    end_command(state, desc.components || desc.parent.bits
                           ? dc_commands_spawn_with(commands, &desc, 1, &spawned)
                           : dc_commands_spawn(commands, desc.prefab, &spawned));
    dc__lua_push_entity(state, spawned);
    return 1;
}

static int destroy(lua_State *state) {
    dc_commands *commands = begin_command(state);
    return end_command(state, dc_commands_destroy(commands, check_entity(state, 2)));
}

static int add(lua_State *state) {
    dc_commands *commands = begin_command(state);
    const dc_entity entity = check_entity(state, 2);
    const dc_component component = check_component(state, 3);
    if (lua_isnoneornil(state, 4)) {
        return end_command(state, dc_commands_add(commands, entity, component));
    }
    const char *json = push_component_json(state, 4, component);
    return end_command(state, dc_commands_merge(commands, entity, component, json));
}

static int remove_component(lua_State *state) {
    dc_commands *commands = begin_command(state);
    const dc_entity entity = check_entity(state, 2);
    return end_command(state, dc_commands_remove(commands, entity, check_component(state, 3)));
}

static int enable(lua_State *state) {
    dc_commands *commands = begin_command(state);
    const dc_entity entity = check_entity(state, 2);
    const dc_component component = check_component(state, 3);
    luaL_checktype(state, 4, LUA_TBOOLEAN);
    return end_command(state,
                       dc_commands_enable(commands, entity, component, lua_toboolean(state, 4)));
}

static int reparent(lua_State *state) {
    dc_commands *commands = begin_command(state);
    const dc_entity entity = check_entity(state, 2);
    return end_command(state, dc_commands_reparent(commands, entity, optional_entity(state, 3)));
}

static int refuse_state(lua_State *state, dc_entity entity, const char *set, const char *choice) {
    const bool has_set = dc_entity_state(dc__lua_machine_of(state)->world, entity, set) != NULL;
    push_state_names(state, entity, has_set ? set : NULL);
    return luaL_error(state, "no set \"%s\" has a choice \"%s\"%s", set, choice,
                      dc__lua_push_key_hint(state, has_set ? choice : set, -1));
}

static int switch_states(lua_State *state) {
    dc_commands *commands = begin_command(state);
    const dc_entity entity = check_entity(state, 2);
    lua_settop(state, 3);
    dc__lua_make_plain(state, 3);
    if (!lua_istable(state, 3)) {
        return luaL_error(state, "call:switch takes choices by set, as in { mood = \"angry\" }");
    }
    const size_t count = (size_t)dc__lua_push_keys(state, 3);
    dc_state *states = lua_newuserdatauv(state, count * sizeof *states, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(state, 4, (lua_Integer)i + 1);
        const char *set = check_text(state, 6);
        lua_getfield(state, 3, set);
        const char *choice = check_text(state, 7);
        if (dc_state_find(dc__lua_machine_of(state)->world, set, choice, &states[i]) != DC_OK) {
            return refuse_state(state, entity, set, choice);
        }
        lua_pop(state, 2);
    }
    return end_command(state, dc_commands_switch(commands, entity, states, count));
}

static int become(lua_State *state) {
    dc_commands *commands = begin_command(state);
    const dc_entity entity = check_entity(state, 2);
    return end_command(state, dc_commands_become(commands, entity, dc__lua_check_prefab(state, 3)));
}

/* The call itself */

static int refuse_read(lua_State *state) {
    const char *key = dc__lua_to_text(state, 2);
    const char *hint = "";
    if (key) {
        dc__lua_fetch_native(state, "call_members");
        hint = dc__lua_push_key_hint(state, key, -1);
    }
    return luaL_error(state, "call has no %s%s", dc__lua_push_noun(state, 2), hint);
}

static int refuse_write(lua_State *state) {
    return luaL_error(state, "call is read-only; state belongs in components");
}

static const luaL_Reg METHODS[] = {{"get", get},
                                   {"singleton", singleton},
                                   {"query", query},
                                   {"find", find},
                                   {"parent", parent},
                                   {"children", children},
                                   {"name", name},
                                   {"prefab", prefab},
                                   {"state", state_of},
                                   {"constant", constant},
                                   {"spawn", spawn},
                                   {"destroy", destroy},
                                   {"add", add},
                                   {"remove", remove_component},
                                   {"enable", enable},
                                   {"reparent", reparent},
                                   {"switch", switch_states},
                                   {"become", become},
                                   {0}};

void dc__lua_open_calls(lua_State *state) {
    static const luaL_Reg FIELDS[] = {{"dt"}, {"tick"}, {"params"}, {0}};
    static const luaL_Reg OF_METHODS[] = {{"__index", refuse_read}, {0}};
    static const luaL_Reg OF_CALL[] = {{"__newindex", refuse_write}, {"__metatable"}, {0}};
    luaL_newlib(state, METHODS);
    luaL_setfuncs(state, FIELDS, 0);
    lua_setfield(state, -2, "call_members");

    luaL_newlib(state, OF_CALL);
    luaL_newlib(state, METHODS);
    luaL_newlib(state, OF_METHODS);
    lua_setmetatable(state, -2);
    lua_pushvalue(state, -1);
    dc__lua_keep(state, DC__LUA_CALL_MEMBERS);
    lua_setfield(state, -2, "__index");
    dc__lua_keep(state, DC__LUA_CALL_METATABLE);
}
