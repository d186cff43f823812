/* Catching a script's errors, and finding the line of the project to blame. */
#include "machine.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static const char *const STOP_REASONS[] = {
    [DC__LUA_TOO_LONG] = "it ran too long, and was stopped; is there a loop that does not end?",
    [DC__LUA_TOO_LARGE] = "it takes more than 256 MiB of memory, and was stopped",
    [DC__LUA_TOO_MUCH_OUTPUT] =
        "it spawns, writes or prints too much at once; is there a loop that does not end?",
    [DC__LUA_OUT_OF_MEMORY] = "not enough memory"};

/* The file of the project that Lua calls by this name. It shortens a long one to "..." and its end.
 */
static const char *file_called(lua_State *state, const char *name, size_t length) {
    const size_t dots = length > 3 && memcmp(name, "...", 3) == 0 ? 3 : 0;
    const int top = lua_gettop(state);
    const char *found = NULL;
    if (lua_checkstack(state, 3) && dc__lua_fetch(state, DC__LUA_FILES) == LUA_TTABLE) {
        for (lua_pushnil(state); !found && lua_next(state, -2); lua_pop(state, 1)) {
            size_t size = 0;
            const char *path = lua_tolstring(state, -2, &size);
            if ((dots ? size >= length : size == length) &&
                memcmp(path + size - (length - dots), name + dots, length - dots) == 0) {
                found = path;
            }
        }
    }
    lua_settop(state, top);
    return found;
}

dc__lua_place dc__lua_where(lua_State *state) {
    enum {
        DEEPEST = 200
    };
    lua_Debug frame;
    for (int level = 0; level < DEEPEST && lua_getstack(state, level, &frame); level++) {
        lua_getinfo(state, "Sl", &frame);
        const char *file = frame.source[0] == '@' && frame.currentline > 0
                               ? file_called(state, frame.source + 1, frame.srclen - 1)
                               : NULL;
        if (file) {
            return (dc__lua_place){file, (uint32_t)frame.currentline};
        }
    }
    return (dc__lua_place){0};
}

/* Takes the "FILE:LINE: " off a message if it is the project's, which sets `place`, or the
 * prelude's. */
static const char *take_place(lua_State *state, const char *message, dc__lua_place *place) {
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        char *end = NULL;
        const unsigned long line = strtoul(colon + 1, &end, 10);
        if (line == 0 || end[0] != ':' || end[1] != ' ') {
            continue;
        }
        const char *file = file_called(state, message, (size_t)(colon - message));
        if (file) {
            *place = (dc__lua_place){file, (uint32_t)line};
        }
        const bool is_ours = file || strncmp(message, "[diecast]:", strlen("[diecast]:")) == 0;
        return is_ours ? take_place(state, end + 2, place) : message;
    }
    return message;
}

/* Runs where the error was raised, while its frames are still there. */
static int on_error(lua_State *state) {
    dc__lua_guard *guard = &dc__lua_machine_of(state)->guard;
    dc__lua_fault *fault = &guard->fault;
    fault->place = dc__lua_where(state);
    if (!guard->stop) {
        const char *message = lua_type(state, 1) == LUA_TSTRING ? lua_tostring(state, 1)
                                                                : dc__lua_push_text(state, 1);
        dc__lua_copy_text(fault->message, sizeof fault->message,
                          take_place(state, message, &fault->place));
    }
    return 1;
}

bool dc__lua_protect(dc__lua_machine *machine, lua_CFunction function, void *context) {
    lua_State *state = machine->state;
    dc__lua_guard *guard = &machine->guard;
    dc__lua_fault *fault = &guard->fault;
    fault->status = DC_SCRIPT_ERROR;
    fault->place = (dc__lua_place){0};
    lua_settop(state, 0);
    lua_pushcfunction(state, on_error);
    lua_pushcfunction(state, function);
    lua_pushlightuserdata(state, context);
    const int result = lua_pcall(state, 1, 0, 1);
    if (guard->stop) {
        fault->status = guard->stop == DC__LUA_OUT_OF_MEMORY ? DC_OUT_OF_MEMORY : DC_SCRIPT_ERROR;
        fault->place = guard->stopped_at.file ? guard->stopped_at : fault->place;
        dc__lua_copy_text(fault->message, sizeof fault->message, STOP_REASONS[guard->stop]);
    } else if (result != LUA_OK && result != LUA_ERRRUN) {
        const char *message = lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1) : "";
        dc__lua_copy_text(fault->message, sizeof fault->message, message);
    }
    return result == LUA_OK && !guard->stop;
}
