/* position += velocity * dt as a Lua `each`, over plain Lua tables, and as a C system. */
#include "project.h"

#ifdef BENCH_WITH_LUA

#include "diecast/lua.h"

#include <lauxlib.h>
#include <stdlib.h>

#define ADVANCE                                                                                    \
    "local function advance(call, entity, position, velocity)\n"                                   \
    "  local dt = call.dt\n"                                                                       \
    "  position.x = position.x + velocity.x * dt\n"                                                \
    "  position.y = position.y + velocity.y * dt\n"                                                \
    "  position.z = position.z + velocity.z * dt\n"                                                \
    "end\n"

static const char SYSTEM[] = ADVANCE
    "diecast.system { name = 'advance', needs = { 'Position', 'Velocity' }, each = advance }";

/* Returns a function for one pass, which gives the last position's z. */
static const char TABLES[] =
    ADVANCE "local count, dt = ...\n"
            "local call, positions, velocities = { dt = dt }, {}, {}\n"
            "for i = 1, count do\n"
            "  positions[i] = { x = 0.0, y = 0.0, z = 0.0 }\n"
            "  velocities[i] = { x = 1.0, y = 2.0, z = 4.0 }\n"
            "end\n"
            "return function()\n"
            "  for i = 1, count do advance(call, i, positions[i], velocities[i]) end\n"
            "  return positions[count].z\n"
            "end";

typedef struct passes {
    dc_world *world;
    lua_State *lua;
    size_t count;
} passes;

static void require_arrival(const passes *state, double z) {
    require(z == 4.0 * (double)state->count / TICK_RATE, "moving with Lua");
}

static void *open_tables(size_t count) {
    passes *state = allocate(1, sizeof *state);
    state->lua = luaL_newstate();
    require(state->lua && luaL_loadstring(state->lua, TABLES) == LUA_OK, "compiling Lua");
    lua_pushinteger(state->lua, (lua_Integer)count);
    lua_pushnumber(state->lua, 1.0 / TICK_RATE);
    lua_call(state->lua, 2, 1);
    return state;
}

static void run_tables(void *user) {
    passes *state = user;
    lua_pushvalue(state->lua, 1);
    lua_call(state->lua, 0, 1);
    state->count++;
    require_arrival(state, lua_tonumber(state->lua, -1));
    lua_pop(state->lua, 1);
}

static void close_tables(void *user) {
    passes *state = user;
    lua_close(state->lua);
    free(state);
}

static void advance(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    vec3 *position = data[0];
    const vec3 *velocity = data[1];
    position->x += velocity->x * call->dt;
    position->y += velocity->y * call->dt;
    position->z += velocity->z * call->dt;
}

static passes *open_world(const project *made, dc_world *world, size_t count) {
    passes *state = allocate(1, sizeof *state);
    project_delete(made);
    spawn_many(world, "Unit", count);
    state->world = world;
    return state;
}

static void *open_c(size_t count) {
    const dc_system_desc system = {.size = sizeof system,
                                   .name = "advance",
                                   .needs =
                                       DC_NEEDS({DC_WRITE_FIELD("Position", "x", DC_KIND_FLOAT)},
                                                {DC_READ_FIELD("Velocity", "x", DC_KIND_FLOAT)}),
                                   .entity = advance};
    project made;
    project_create(&made, "'systems': ['advance'],");
    return open_world(&made, world_load((dc_world_desc){.project = made.folder}, &system), count);
}

static void *open_lua(size_t count) {
    project made;
    project_create(&made, "'lua': ['prefabs'], 'systems': ['advance'],");
    FILE *file = project_open_file(&made, "prefabs/advance.lua", "w");
    require(fputs(SYSTEM, file) >= 0, "writing Lua");
    close_file(file);
    const dc_world_desc desc = {.size = sizeof desc, .project = made.folder, .threads = 1};
    dc_world *world = NULL;
    require(dc_world_create(&desc, &world) == DC_OK && dc_lua_enable(world) == DC_OK &&
                dc_world_reload(world, NULL, NULL) == DC_OK,
            "loading Lua");
    return open_world(&made, world, count);
}

static void run_world(void *user) {
    passes *state = user;
    require(dc_world_step(state->world) == DC_OK, "a tick");
    state->count++;
}

static void close_world(void *user) {
    passes *state = user;
    const dc_component position = component_named(state->world, "Position");
    for (dc_entity at = {0}; (at = dc_entity_next(state->world, at)).bits;) {
        const vec3 *moved = dc_entity_read(state->world, at, position);
        if (moved) {
            require_arrival(state, moved->z);
        }
    }
    dc_world_destroy(state->world);
    free(state);
}

const subject LUA_EACH = {open_lua, run_world, NULL, close_world};
const subject LUA_TABLES = {open_tables, run_tables, NULL, close_tables};
const subject C_EACH = {open_c, run_world, NULL, close_world};

#endif
