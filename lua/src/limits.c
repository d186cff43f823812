/* The limits on time and memory.
 *
 * A hook that is always set would slow Lua to less than half. So it is set only when there is
 * something to do: by the allocator, or by a thread that looks at the clock. */
#include "machine.h"

/* Time is counted in the thread's looks, so a process that was suspended loses none. One that gets
 * less than a third of a processor is given longer, but at most twice as long. */
enum {
    LOOK_NS = 50 * 1000 * 1000,
    WORK_US_PER_LOOK = LOOK_NS / 1000 / 3,
    CALL_LOOKS = 60,
    IMPATIENT_LOOKS = 10,
    TURN_LOOKS = 200,
    COROUTINE_STEPS = 100 /* between two runs of a coroutine's hook */
};

/* Stopping */

static void on_hook(lua_State *state, lua_Debug *event);

static void interrupt(lua_State *state) {
    lua_sethook(state, on_hook, LUA_MASKCOUNT, 1);
}

int dc__lua_halt(lua_State *state, dc__lua_stop stop) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    dc__lua_guard *guard = &machine->guard;
    guard->stop = guard->stop ? guard->stop : stop;
    /* From now on each instruction raises the error again. */
    interrupt(machine->state);
    interrupt(state);
    if (!guard->stopped_at.file) {
        guard->stopped_at = dc__lua_where(state);
    }
    lua_pushboolean(state, false);
    return lua_error(state);
}

void dc__lua_check_in(lua_State *state) {
    dc__lua_machine *machine = dc__lua_machine_of(state);
    dc__lua_guard *guard = &machine->guard;
    if (guard->stop || atomic_load(&guard->overdue) == machine->turn) {
        dc__lua_halt(state, DC__LUA_TOO_LONG);
    }
    if (guard->wants_collection) {
        lua_gc(state, LUA_GCCOLLECT);
        guard->wants_collection = false;
        if (guard->bytes > DC__LUA_MEMORY_LIMIT) {
            dc__lua_halt(state, DC__LUA_TOO_LARGE);
        }
    }
}

static void on_hook(lua_State *state, lua_Debug *event) {
    (void)event;
    if (state == dc__lua_machine_of(state)->state) {
        lua_sethook(state, NULL, 0, 0);
    }
    dc__lua_check_in(state);
}

void dc__lua_charge(lua_State *state, size_t bytes) {
    dc__lua_guard *guard = &dc__lua_machine_of(state)->guard;
    guard->output += bytes;
    guard->turn_output += bytes;
    if (guard->output > DC__LUA_MEMORY_LIMIT || guard->turn_output > DC__LUA_TURN_OUTPUT_LIMIT) {
        dc__lua_halt(state, DC__LUA_TOO_MUCH_OUTPUT);
    }
}

/* Memory */

static void *refuse(dc__lua_machine *machine, dc__lua_stop stop) {
    machine->guard.stop = machine->guard.stop ? machine->guard.stop : stop;
    if (machine->state) {
        interrupt(machine->state);
    }
    return NULL;
}

/* Past the limit, the hook collects the garbage and judges what is left; it also knows the line.
 * Only twice the limit is refused here. */
static void *resize(void *user, void *block, size_t old_size, size_t size) {
    dc__lua_machine *machine = user;
    dc__lua_guard *guard = &machine->guard;
    if (atomic_load(&guard->is_interrupting)) {
        /* The other thread is walking the frames, so none may be freed. */
        uv_mutex_lock(&guard->mutex);
        uv_mutex_unlock(&guard->mutex);
    }
    const size_t others = guard->bytes - (block ? old_size : 0);
    if (size > 2 * (size_t)DC__LUA_MEMORY_LIMIT - others) {
        return refuse(machine, DC__LUA_TOO_LARGE);
    }
    void *resized = dc_world_realloc(machine->world, block, size);
    if (!resized && size > 0) {
        return refuse(machine, DC__LUA_OUT_OF_MEMORY);
    }
    if (others + size > DC__LUA_MEMORY_LIMIT && others + size > guard->bytes && machine->state) {
        guard->wants_collection = true;
        interrupt(machine->state);
    }
    guard->bytes = others + size;
    return resized;
}

/* Time */

typedef struct stopwatch {
    uint64_t subject;
    int64_t looks;
    int64_t work_at_start;
} stopwatch;

/* The process's time on processors, in microseconds; negative if that is not known. */
static int64_t work_so_far(void) {
    uv_rusage_t usage;
    if (uv_getrusage(&usage) != 0) {
        return -1;
    }
    return ((int64_t)usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 * 1000 +
           usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
}

/* For how many looks the subject has been running. */
static int64_t look_at(stopwatch *watch, uint64_t subject, int64_t work) {
    if (!subject || subject != watch->subject) {
        *watch = (stopwatch){subject, 0, work};
        return 0;
    }
    const int64_t earned = (work - watch->work_at_start) / WORK_US_PER_LOOK;
    watch->looks++;
    if (work < 0 || earned >= watch->looks) {
        return watch->looks;
    }
    return earned > watch->looks / 2 ? earned : watch->looks / 2;
}

static void watch_clock(void *context) {
    dc__lua_machine *machine = context;
    dc__lua_guard *guard = &machine->guard;
    stopwatch call = {0};
    stopwatch turn = {0};
    uv_mutex_lock(&guard->mutex);
    while (!guard->is_closing) {
        (void)uv_cond_timedwait(&guard->closing, &guard->mutex, LOOK_NS);
        const int64_t work = work_so_far();
        const int64_t turn_looks = look_at(&turn, atomic_load(&guard->turn), work);
        const int64_t call_looks = look_at(&call, atomic_load(&guard->call), work);
        const bool is_impatient = atomic_load(&guard->is_impatient);
        if (call_looks >= (is_impatient ? IMPATIENT_LOOKS : CALL_LOOKS) ||
            turn_looks >= (is_impatient ? CALL_LOOKS : TURN_LOOKS)) {
            atomic_store(&guard->overdue, turn.subject);
            atomic_store(&guard->is_interrupting, true);
            interrupt(machine->state);
            atomic_store(&guard->is_interrupting, false);
        }
    }
    uv_mutex_unlock(&guard->mutex);
}

static bool start_thread(dc__lua_machine *machine) {
    dc__lua_guard *guard = &machine->guard;
    if (uv_mutex_init(&guard->mutex) != 0) {
        return false;
    }
    if (uv_cond_init(&guard->closing) == 0) {
        if (uv_thread_create(&guard->thread, watch_clock, machine) == 0) {
            return true;
        }
        uv_cond_destroy(&guard->closing);
    }
    uv_mutex_destroy(&guard->mutex);
    return false;
}

bool dc__lua_guard_open(dc__lua_machine *machine) {
    machine->state = lua_newstate(resize, machine);
    if (!machine->state || machine->guard.stop) {
        return false;
    }
    *(dc__lua_machine **)lua_getextraspace(machine->state) = machine;
    machine->guard.has_thread = start_thread(machine);
    return machine->guard.has_thread;
}

void dc__lua_guard_close(dc__lua_machine *machine) {
    dc__lua_guard *guard = &machine->guard;
    if (guard->has_thread) {
        uv_mutex_lock(&guard->mutex);
        guard->is_closing = true;
        uv_cond_signal(&guard->closing);
        uv_mutex_unlock(&guard->mutex);
        uv_thread_join(&guard->thread);
        uv_cond_destroy(&guard->closing);
        uv_mutex_destroy(&guard->mutex);
    }
    lua_State *state = machine->state;
    machine->state = NULL;
    if (state) {
        lua_close(state);
    }
}

void dc__lua_begin_turn(dc__lua_machine *machine, bool is_impatient) {
    dc__lua_guard *guard = &machine->guard;
    guard->output = 0;
    guard->turn_output = 0;
    atomic_store_explicit(&guard->is_impatient, is_impatient, memory_order_relaxed);
    atomic_store_explicit(&guard->call, ++machine->serial, memory_order_relaxed);
    atomic_store_explicit(&guard->turn, ++machine->turn, memory_order_release);
}

void dc__lua_end_turn(dc__lua_machine *machine) {
    dc__lua_guard *guard = &machine->guard;
    atomic_store_explicit(&guard->turn, 0, memory_order_relaxed);
    atomic_store_explicit(&guard->call, 0, memory_order_relaxed);
    lua_settop(machine->state, 0);
    if (guard->stop == DC__LUA_TOO_LARGE) {
        lua_gc(machine->state, LUA_GCCOLLECT);
    }
    guard->stop = DC__LUA_RUNNING;
    guard->stopped_at = (dc__lua_place){0};
    dc_text_free(&machine->text);
    dc_json_free(machine->document);
    machine->document = NULL;
}

/* For the prelude */

/* The clock's thread knows only the main coroutine, so any other has a hook all the time. */
static int watch_coroutine(lua_State *state) {
    lua_sethook(state, on_hook, LUA_MASKCOUNT, COROUTINE_STEPS);
    dc__lua_check_in(state);
    return 0;
}

static int is_stopped(lua_State *state) {
    lua_pushboolean(state, dc__lua_machine_of(state)->guard.stop != DC__LUA_RUNNING);
    return 1;
}

/* Stops Lua unless a string of so many bytes could fit. */
static int require_room(lua_State *state) {
    return lua_tonumber(state, 1) > DC__LUA_MEMORY_LIMIT ? dc__lua_halt(state, DC__LUA_TOO_LARGE)
                                                         : 0;
}

void dc__lua_open_guard(lua_State *state) {
    static const luaL_Reg FUNCTIONS[] = {{"watch_coroutine", watch_coroutine},
                                         {"is_stopped", is_stopped},
                                         {"require_room", require_room},
                                         {0}};
    luaL_setfuncs(state, FUNCTIONS, 0);
}
