/* What keeps a script's slips from the game: errors are caught, and time and memory are limited. */
#ifndef DIECAST_LUA_GUARD_H
#define DIECAST_LUA_GUARD_H

#include "compiler.h"
#include "diecast/base.h"

#include <lua.h>
#include <uv.h>

enum {
    DC__LUA_MEMORY_LIMIT = 256 << 20,
    DC__LUA_TURN_OUTPUT_LIMIT = 1 << 30
};

/** `file` lasts as long as the machine, and is null if there is no place. */
typedef struct dc__lua_place {
    const char *file;
    uint32_t line;
} dc__lua_place;

typedef struct dc__lua_fault {
    dc_status status;
    dc__lua_place place;
    char message[400];
} dc__lua_fault;

/** Why Lua must stop. No pcall gets past one of these. */
typedef enum dc__lua_stop {
    DC__LUA_RUNNING,
    DC__LUA_TOO_LONG,
    DC__LUA_TOO_LARGE,
    DC__LUA_TOO_MUCH_OUTPUT,
    DC__LUA_OUT_OF_MEMORY
} dc__lua_stop;

typedef struct dc__lua_guard {
    dc__lua_stop stop;
    dc__lua_fault fault; /**< of the latest dc__lua_protect that failed */
    size_t bytes;
    size_t output; /**< what the running call's commands, writes and prints are reckoned to take */
    size_t turn_output; /**< likewise, of all the turn's calls */
    bool wants_collection;
    dc__lua_place stopped_at;

    /* Shared with the thread that watches the clock. */
    atomic_uint_least64_t call;    /**< the serial of the one that runs, or 0 */
    atomic_uint_least64_t turn;    /**< likewise */
    atomic_uint_least64_t overdue; /**< a turn that has taken too long */
    atomic_bool is_impatient;
    atomic_bool is_interrupting;
    bool has_thread;
    bool is_closing;
    uv_thread_t thread;
    uv_mutex_t mutex;
    uv_cond_t closing;
} dc__lua_guard;

struct dc__lua_machine;

/** Makes the machine's Lua state. Close it also if that fails, which is for lack of memory. */
bool dc__lua_guard_open(struct dc__lua_machine *machine);
void dc__lua_guard_close(struct dc__lua_machine *machine);

/** These two bracket a turn, or a load. An impatient one is stopped sooner. */
void dc__lua_begin_turn(struct dc__lua_machine *machine, bool is_impatient);
void dc__lua_end_turn(struct dc__lua_machine *machine);

/** Within a turn, calls a function whose one argument is `context`. If it fails, the guard's
 *  `fault` says why. */
bool dc__lua_protect(struct dc__lua_machine *machine, lua_CFunction function, void *context);

/** Raises an error if Lua must stop. For loops in C, which no hook interrupts. */
void dc__lua_check_in(lua_State *state);

/** Raises an error that cannot be caught. */
int dc__lua_halt(lua_State *state, dc__lua_stop stop);

/** Counts memory that the running call makes the world or its log take. */
void dc__lua_charge(lua_State *state, size_t bytes);

/** The line of the project's that is running. */
dc__lua_place dc__lua_where(lua_State *state);

#endif
