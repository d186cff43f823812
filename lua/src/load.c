/* A machine's life: the world asks for a new one whenever the files or the schemas have changed. */
#include "diecast/lua.h"

#include "machine.h"
#include "shared/embedded.h"

#include <lualib.h>
#include <string.h>

extern const dc__embedded dc__lua_prelude[];

/* The prelude has these as globals. A project's files get only what sandbox.lua hands on. */
static const luaL_Reg LIBRARIES[] = {{LUA_GNAME, luaopen_base},
                                     {LUA_COLIBNAME, luaopen_coroutine},
                                     {LUA_TABLIBNAME, luaopen_table},
                                     {LUA_STRLIBNAME, luaopen_string},
                                     {LUA_MATHLIBNAME, luaopen_math},
                                     {LUA_UTF8LIBNAME, luaopen_utf8},
                                     {0}};

static void open_native(lua_State *state) {
    lua_newtable(state);
    dc__lua_open_calls(state);
    dc__lua_open_guard(state);
    dc__lua_open_json(state);
    dc__lua_open_math(state);
    dc__lua_open_order(state);
    dc__lua_open_patterns(state);
    dc__lua_open_references(state);
    dc__lua_open_systems(state);
    dc__lua_open_text(state);
    dc__lua_keep(state, DC__LUA_NATIVE);
}

static int prepare(lua_State *state) {
    const dc_code *code = lua_touserdata(state, 1);
    lua_newtable(state);
    for (size_t i = 0; i < code->file_count; i++) {
        lua_pushboolean(state, true);
        lua_setfield(state, -2, code->files[i].path);
    }
    dc__lua_keep(state, DC__LUA_FILES);
    for (const luaL_Reg *library = LIBRARIES; library->name; library++) {
        luaL_requiref(state, library->name, library->func, true);
        lua_pop(state, 1);
    }
    open_native(state);
    for (const dc__embedded *file = dc__lua_prelude; file->path; file++) {
        if (luaL_loadbufferx(state, file->bytes, file->length, "=[diecast]", "t") != LUA_OK) {
            return lua_error(state);
        }
        dc__lua_fetch(state, DC__LUA_NATIVE);
        lua_call(state, 1, 0);
    }
    return 0;
}

static int compile_file(lua_State *state) {
    const dc_code_file *file = lua_touserdata(state, 1);
    dc__lua_fetch_native(state, "compile");
    lua_pushstring(state, file->path);
    lua_pushstring(state, file->folder);
    lua_pushstring(state, file->mod);
    lua_pushlstring(state, file->text, file->length);
    lua_call(state, 4, 0);
    return 0;
}

static int run_file(lua_State *state) {
    const dc_code_file *file = lua_touserdata(state, 1);
    dc__lua_fetch_native(state, "run");
    lua_pushstring(state, file->path);
    lua_call(state, 1, 0);
    return 0;
}

static int seal(lua_State *state) {
    dc__lua_fetch_native(state, "seal");
    lua_call(state, 0, 0);
    return 0;
}

/* `file` is blamed for a fault that has no place of its own. */
static bool attempt(dc__lua_machine *machine, lua_CFunction step, const void *context,
                    const char *file) {
    dc__lua_begin_turn(machine, false);
    const bool succeeded = dc__lua_protect(machine, step, (void *)context);
    dc__lua_end_turn(machine);
    const dc__lua_fault *fault = &machine->guard.fault;
    if (!succeeded) {
        dc_code_fail(machine->code, fault->status, fault->place.file ? fault->place.file : file,
                     fault->place.line, fault->message);
    }
    return succeeded;
}

/* Every file's syntax is reported. Running ends at the first error, as the rest may depend on it.
 */
static void run_files(dc__lua_machine *machine) {
    const dc_code *code = machine->code;
    if (!attempt(machine, prepare, code, NULL)) {
        return;
    }
    bool is_sound = true;
    for (size_t i = 0; i < code->file_count; i++) {
        is_sound &= attempt(machine, compile_file, &code->files[i], code->files[i].path);
    }
    for (size_t i = 0; is_sound && i < code->file_count; i++) {
        is_sound = attempt(machine, run_file, &code->files[i], code->files[i].path);
    }
    if (is_sound) {
        attempt(machine, seal, NULL, NULL);
    }
}

static void *load(const dc_code *code) {
    dc__lua_machine *machine = dc_world_realloc(code->world, NULL, sizeof *machine);
    if (machine) {
        memset(machine, 0, sizeof *machine);
        machine->world = code->world;
    }
    if (!machine || !dc__lua_guard_open(machine)) {
        dc_code_fail(code, DC_OUT_OF_MEMORY, NULL, 0, NULL);
        return machine;
    }
    machine->code = code;
    run_files(machine);
    machine->code = NULL;
    return machine;
}

static void unload(void *loaded) {
    dc__lua_machine *machine = loaded;
    dc__lua_guard_close(machine);
    dc_world_realloc(machine->world, machine, 0);
}

dc_status dc_lua_enable(dc_world *world) {
    return dc_language_register(world,
                                &(dc_language_desc){sizeof(dc_language_desc), "lua", load, unload});
}
