/* Registering Lua functions as systems and scripts, and giving them their turns. */
#include "reference.h"
#include "text.h"

#include <stdio.h>
#include <string.h>

/* Running */

typedef struct turn {
    const dc_call *call;
    dc__lua_routine *routine;
    bool has_failed;
    dc_view *view;    /* null for a script */
    dc_entity entity; /* a script's */
} turn;

static void begin_call(dc__lua_machine *machine, dc_entity entity) {
    machine->entity = entity;
    machine->guard.output = 0;
    atomic_store_explicit(&machine->guard.call, ++machine->serial, memory_order_relaxed);
}

/* Pushes the routine's function, and then its `call`. */
static void push_callee(lua_State *state, const turn *self) {
    dc__lua_fetch(state, DC__LUA_ROUTINES);
    lua_rawgetp(state, -1, self->routine);
    lua_getiuservalue(state, -1, 1);
    dc__lua_fetch(state, DC__LUA_CALL_MEMBERS);
    lua_pushnumber(state, (double)self->call->dt);
    lua_setfield(state, -2, "dt");
    lua_pushinteger(state, (lua_Integer)self->call->tick);
    lua_setfield(state, -2, "tick");
    dc__lua_push_params(state);
    lua_setfield(state, -2, "params");
    lua_pop(state, 1);
    lua_newtable(state);
    dc__lua_fetch(state, DC__LUA_CALL_METATABLE);
    lua_setmetatable(state, -2);
}

static int call_once(lua_State *state) {
    push_callee(state, lua_touserdata(state, 1));
    lua_call(state, 1, 0);
    return 0;
}

static int call_each(lua_State *state) {
    const turn *self = lua_touserdata(state, 1);
    dc__lua_machine *machine = self->routine->machine;
    const dc_entity *entities = self->view ? self->view->entities : &self->entity;
    const uint32_t count = self->view ? self->view->count : 1;
    const uint32_t handed = self->routine->handed;
    luaL_checkstack(state, DC_MAX_NEEDS + LUA_MINSTACK, NULL);
    for (uint32_t i = 0; i < handed; i++) {
        machine->roots[i] = dc__lua_root_of(state, entities[0], self->call->bindings[i].component);
    }
    machine->root_count = handed;
    push_callee(state, self);
    const int callee = lua_gettop(state) - 1;
    for (uint32_t row = 0; row < count; row++) {
        begin_call(machine, entities[row]);
        lua_pushvalue(state, callee);
        lua_pushvalue(state, callee + 1);
        lua_pushlightuserdata(state, dc__lua_pointer(entities[row].bits));
        for (uint32_t i = 0; i < handed; i++) {
            dc__lua_root *root = &machine->roots[i];
            root->entity = entities[row];
            if (row > 0 && root->data) {
                root->data += self->call->bindings[i].stride;
            }
            if (root->type) {
                lua_pushlightuserdata(state, dc__lua_handle(machine->serial, i));
            } else {
                lua_pushnil(state);
            }
        }
        lua_call(state, (int)handed + 2, 0);
    }
    return 0;
}

static void visit_view(dc_view *view, void *user) {
    turn *self = user;
    self->view = view;
    self->has_failed = !dc__lua_protect(self->routine->machine, call_each, self);
    if (self->has_failed) {
        dc_view_stop(view);
    }
}

static turn begin_turn(const dc_call *call) {
    dc__lua_routine *routine = call->user;
    dc__lua_machine *machine = routine->machine;
    machine->call = call;
    machine->routine = routine;
    machine->entity = (dc_entity){0};
    machine->root_count = 0;
    dc__lua_begin_turn(machine, routine->has_overrun);
    return (turn){call, routine};
}

static void end_turn(const turn *self) {
    dc__lua_routine *routine = self->routine;
    dc__lua_machine *machine = routine->machine;
    if (self->has_failed) {
        const dc__lua_fault *fault = &machine->guard.fault;
        const dc__lua_place place = fault->place.file ? fault->place : routine->place;
        char located[2 * sizeof fault->message];
        char reason[sizeof fault->message];
        (void)snprintf(located, sizeof located, "%s:%u: %s", place.file ? place.file : "?",
                       (unsigned)place.line, fault->message);
        dc__lua_copy_text(reason, sizeof reason, located);
        dc_call_fail(self->call, fault->status, reason);
        routine->failed_tick = self->call->tick + 1;
        routine->failed_since = self->call->since;
        routine->has_overrun |= machine->guard.stop == DC__LUA_TOO_LONG;
    }
    dc__lua_end_turn(machine);
    machine->call = NULL;
}

static void run_tick(const dc_call *call) {
    turn self = begin_turn(call);
    self.has_failed = !dc__lua_protect(self.routine->machine, call_once, &self);
    end_turn(&self);
}

/* To the runtime this too is a `tick` system, so that one fault ends the whole turn. */
static void run_each(const dc_call *call) {
    turn self = begin_turn(call);
    dc_query_each(call->world, call->query, visit_view, &self);
    end_turn(&self);
}

static void run_script(const dc_call *call, dc_entity entity, void *const *data) {
    (void)data;
    const dc__lua_routine *routine = call->user;
    if (routine->failed_tick == call->tick + 1 && routine->failed_since == call->since) {
        return;
    }
    turn self = begin_turn(call);
    self.entity = entity;
    self.has_failed = !dc__lua_protect(routine->machine, call_each, &self);
    end_turn(&self);
}

/* Registering. descriptors.lua has checked the table at index 1, and keeps its strings alive. */

static const char *text_field(lua_State *state, int table, const char *name) {
    lua_getfield(state, table, name);
    const char *text = lua_tostring(state, -1);
    lua_pop(state, 1);
    return text;
}

/* Replaces the list of needs on top of the stack by a C array of them. */
static const dc_need *convert_needs(lua_State *state) {
    const size_t count = lua_rawlen(state, -1);
    dc_need *needs = lua_newuserdatauv(state, (count + 1) * sizeof *needs, 0);
    needs[count] = (dc_need){0};
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(state, -2, (lua_Integer)i + 1);
        const char *term = text_field(state, -1, "term");
        needs[i] = (dc_need){.component = text_field(state, -1, "component"),
                             .term = strcmp(term, "optional") == 0  ? DC_TERM_OPTIONAL
                                     : strcmp(term, "without") == 0 ? DC_TERM_NONE
                                                                    : DC_TERM_ALL};
        lua_pop(state, 1);
    }
    lua_remove(state, -2);
    return needs;
}

/* What the result points to is left on the stack. */
static const dc_named_query *convert_queries(lua_State *state) {
    lua_getfield(state, 1, "queries");
    const int list = lua_gettop(state);
    const size_t count = lua_rawlen(state, list);
    dc_named_query *queries = lua_newuserdatauv(state, (count + 1) * sizeof *queries, 0);
    queries[count] = (dc_named_query){0};
    for (size_t i = 0; i < count; i++) {
        luaL_checkstack(state, LUA_MINSTACK, "too many queries");
        lua_rawgeti(state, list, (lua_Integer)i + 1);
        queries[i].name = text_field(state, -1, "name");
        queries[i].needs = convert_needs(state);
    }
    return queries;
}

static dc__lua_routine *new_routine(lua_State *state) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    const dc__lua_place place = dc__lua_where(state);
    dc__lua_fetch(state, DC__LUA_ROUTINES);
    dc__lua_routine *routine = lua_newuserdatauv(state, sizeof *routine, 2);
    lua_getfield(state, 1, "handed");
    *routine = (dc__lua_routine){machine, (uint32_t)lua_tointeger(state, -1), place};
    lua_pop(state, 1);
    lua_getfield(state, 1, "run");
    lua_setiuservalue(state, -2, 1);
    lua_getfield(state, 1, "handed_by_query");
    lua_setiuservalue(state, -2, 2);
    lua_rawsetp(state, -2, routine);
    return routine;
}

static int register_routine(lua_State *state) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    if (!machine->code) {
        return luaL_error(state, "systems and scripts are registered while the files load");
    }
    const char *kind = text_field(state, 1, "kind");
    dc_system_desc desc = {.size = sizeof desc,
                           .name = text_field(state, 1, "name"),
                           .params = text_field(state, 1, "params"),
                           .tick = strcmp(kind, "tick") == 0 ? run_tick : run_each,
                           .user = new_routine(state)};
    lua_getfield(state, 1, "needs");
    desc.needs = convert_needs(state);
    desc.queries = convert_queries(state);
    const dc_script_desc script = {sizeof script, desc.name, desc.needs, run_script, desc.user};
    const dc_status status = strcmp(kind, "script") == 0
                                 ? dc_script_register(machine->world, &script)
                                 : dc_system_register(machine->world, &desc);
    if (status == DC_OUT_OF_MEMORY) {
        return dc__lua_halt(state, DC__LUA_OUT_OF_MEMORY);
    }
    if (status != DC_OK) {
        const dc__lua_place place = ((const dc__lua_routine *)desc.user)->place;
        dc_code_fail(machine->code, status == DC_DUPLICATE_NAME ? status : DC_SCRIPT_ERROR,
                     place.file, place.line, NULL);
    }
    return 0;
}

void dc__lua_open_systems(lua_State *state) {
    lua_newtable(state);
    dc__lua_keep(state, DC__LUA_ROUTINES);
    lua_pushcfunction(state, register_routine);
    lua_setfield(state, -2, "register");
}
