/* Systems and scripts: the code that a tick runs.
 *
 *     static void drag(const dc_call *call, dc_entity entity, void *const *data) {
 *         Velocity *velocity = data[0];
 *         const Drag *drag = data[1];
 *         velocity->x -= velocity->x * drag->rate * call->dt;
 *     }
 *
 *     dc_system_register(world, &(dc_system_desc){
 *         .size = sizeof(dc_system_desc),
 *         .name = "drag",
 *         .needs = DC_NEEDS({DC_WRITE(Velocity)}, {DC_READ(Drag)}, {DC_WITHOUT("Anchored")}),
 *         .entity = drag});
 *
 * Registering only offers a system: the manifest decides which run, and in what order.
 *
 * Systems run one after another, and the chunks of one may run on several threads at once. There
 * it may write the data that it is handed, record commands, and read whatever it does not write in
 * other entities. A system that does more sets `calling_thread`. Structural changes are
 * DC_WORLD_BUSY in every function here but `start`: use the call's commands. */
#ifndef DIECAST_SYSTEM_H
#define DIECAST_SYSTEM_H

#include "diecast/commands.h"
#include "diecast/query.h"
#include "diecast/schema.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a system needs */

/** The longest list of needs. */
#define DC_MAX_NEEDS 32

/** A term of a system's query, and the data that the system wants from it: the whole struct, one
 *  field, or none. Each load checks it against the schemas (DC_LAYOUT_MISMATCH). Only for
 *  DC_TERM_OPTIONAL and DC_TERM_NONE may the project lack the component. */
typedef struct dc_need {
    const char *component; /**< null ends a list */
    bool writes;
    /** For the whole struct: NAME_LAYOUT from `diecast export header`, or a host component's size.
     */
    uint64_t layout;
    const char *field; /**< or for one field, wherever the schema puts it: its dotted path */
    dc_kind kind;      /**< the field's; 0 takes any kind of number */
    dc_kind item;      /**< that of an array's, a list's or a map's items; 0 takes any */
    uint32_t count;    /**< a fixed array's length; 0 takes any */
    dc_term_kind term;
} dc_need;

/* An array that ends with a zero item. In C it lasts to the end of its block. A temporary in C++
 * would not, so there it is static, and its items must be constants. */
#ifdef __cplusplus
#define DC_LIST_OF(type, ...)                                                                      \
    ([]() -> const type * {                                                                        \
        static const type items[] = {__VA_ARGS__, {}};                                             \
        return items;                                                                              \
    }())
#else
#define DC_LIST_OF(type, ...) ((const type[]){__VA_ARGS__, {0}})
#endif

/** A list of needs, each in braces. */
#define DC_NEEDS(...) DC_LIST_OF(dc_need, __VA_ARGS__)

/** The start of a need, which more may follow: {DC_READ(Scale), .term = DC_TERM_OPTIONAL}. */
#define DC_WITH(name) .component = (name)
#define DC_WITHOUT(name) .component = (name), .term = DC_TERM_NONE
#define DC_READ(type) .component = #type, .layout = type##_LAYOUT
#define DC_WRITE(type) .component = #type, .writes = true, .layout = type##_LAYOUT
#define DC_READ_FIELD(name, path, stored) .component = (name), .field = (path), .kind = (stored)
#define DC_WRITE_FIELD(name, path, stored)                                                         \
    .component = (name), .writes = true, .field = (path), .kind = (stored)

/** As DC_READ, for a struct that is not called what its component is, as under `--prefix`. */
#define DC_STRUCT(type) .component = type##_NAME, .layout = type##_LAYOUT

/** States layouts that the host or a plugin relies on outside systems. They are checked at once if
 *  a project is loaded, and by every later load, as a system's are. The list may have any length.
 *  Fails with DC_LAYOUT_MISMATCH or DC_INVALID_ARGUMENT; dc_world_error says more. */
DC_API dc_status dc_world_require(dc_world *world, const dc_need *needs);

/** Where today's schemas put a need. All zero if the project lacks its component. */
typedef struct dc_binding {
    dc_component component;
    dc_kind kind;    /**< of the field, or DC_KIND_STRUCT; 0 if the need takes no data */
    uint32_t offset; /**< of the field in its component */
    uint32_t stride; /**< the component's size */
} dc_binding;

/* What a system is given */

/** Valid until the function that was given it returns. Only the library makes calls. */
typedef struct dc_call {
    dc_world *world;
    dc_commands *commands;
    float dt;                   /**< seconds since the system's last turn */
    uint64_t tick;              /**< the one that is running, or ran last; from 1; 0 in a hook */
    const void *params;         /**< the manifest's, laid out as a component would be */
    void *user;                 /**< the descriptor's */
    void *state;                /**< what `start` returned */
    const dc_binding *bindings; /**< one for each need */
    dc_query query;             /**< the needs' terms and the manifest's, for query.h */
    uint64_t since;             /**< the mark of its last run; 0 after a new manifest or schema */
    uint32_t worker; /**< below the world's `threads`; no two calls that run at once share one */
    const dc_type *params_type; /**< null if the system takes none */
} dc_call;

/** A run of matching entities in one chunk. */
typedef struct dc_batch {
    uint32_t count;
    const dc_entity *entities;
    /** For each need, the first entity's data, or null where there is none. A whole struct is a C
     *  array; for a field use DC_AT. */
    void *const *data;
    const dc_binding *bindings;
} dc_batch;

/** The data of a need in one row of a batch, as an lvalue. */
#define DC_AT(type, batch, need, row)                                                              \
    (*(type *)((char *)(batch)->data[need] + (size_t)(row) * (batch)->bindings[need].stride))

typedef void dc_chunk_fn(const dc_call *call, const dc_batch *batch);

/** `data` has a pointer for each need, which is null where there is no data. */
typedef void dc_entity_fn(const dc_call *call, dc_entity entity, void *const *data);

/* Registering */

/** A further query, which the manifest's `queries` can narrow. */
typedef struct dc_named_query {
    const char *name; /**< null ends a list */
    const dc_need *needs;
} dc_named_query;

/** A list of named queries, each in braces. */
#define DC_QUERIES(...) DC_LIST_OF(dc_named_query, __VA_ARGS__)

typedef struct dc_system_desc {
    size_t size;
    const char *name;
    const dc_need *needs;
    const dc_named_query *queries;
    const char *params; /**< a schema, as a component's; null if it takes none */
    size_t params_size; /**< if not 0, checked against the size that the schema gives */

    /* Exactly one of these three. */
    dc_chunk_fn *chunk;
    dc_entity_fn *entity;
    void (*tick)(const dc_call *call); /**< once a turn, on the calling thread */

    /** Called when a reload has switched the system on. Its result is the calls' `state`, for
     *  caches and outside resources: what the simulation depends on belongs in components. It also
     * runs in a world that was just restored, and after each rebuild of its plugin, so what it
     * spawns may be there already. */
    void *(*start)(const dc_call *call);
    /** Called before the system is switched off, its plugin is replaced, or the world ends. */
    void (*stop)(const dc_call *call);

    /** Never run on workers. Implied if a named query writes, or reads what `needs` writes. */
    bool calling_thread;
    void *user;
} dc_system_desc;

/** A function that the `scripts` system calls, on the calling thread, for each entity that lists
 *  it and meets its needs. */
typedef struct dc_script_desc {
    size_t size;
    const char *name;
    const dc_need *needs; /**< DC_TERM_ALL and DC_TERM_OPTIONAL only */
    dc_entity_fn *run;
    void *user;
} dc_script_desc;

/** Offers a system from the next reload on. Fails with DC_DUPLICATE_NAME, DC_INVALID_ARGUMENT, or
 *  the first error in `params`; dc_world_error says more. */
DC_API dc_status dc_system_register(dc_world *world, const dc_system_desc *desc);

/** As dc_system_register. Scripts have names of their own, apart from systems. */
DC_API dc_status dc_script_register(dc_world *world, const dc_script_desc *desc);

/* Inside a system or a script */

/** A walk over a query:
 *
 *      for (dc_cursor shot = dc_call_query(call, "shots"); dc_cursor_next(&shot);) { ... } */
typedef struct dc_cursor {
    dc_entity entity;
    void *data[DC_MAX_NEEDS]; /**< as a dc_entity_fn's, for that query's needs */
    const dc_binding *bindings;
    const void *source; /**< this and the rest are the library's */
    uint32_t batch;
    uint32_t row;
} dc_cursor;

/** Starts a walk over a named query, or for a null name over a `tick` system's own. Any other name
 *  gives an empty walk, and fails the tick with DC_INVALID_ARGUMENT. */
DC_API dc_cursor dc_call_query(const dc_call *call, const char *name);

/** Moves to the next entity. False past the last. */
DC_API bool dc_cursor_next(dc_cursor *cursor);

/** The data of one of the call's needs in any entity, which is marked changed if the need writes.
 *  Null if the entity is dead or lacks the component. For the rules on threads, see above. */
DC_API void *dc_call_get(const dc_call *call, uint32_t need, dc_entity entity);

/** As dc_call_get, in the one entity that has the need's component. Null if none has or several
 *  have. Make the need DC_TERM_OPTIONAL, or the system runs for that entity alone. A need that
 *  writes takes `calling_thread`: without it the result is null, and the tick fails. */
DC_API void *dc_call_singleton(const dc_call *call, uint32_t need);

/** Runs a script for an entity, if it meets the script's needs. Scripts are known while the
 *  manifest lists `scripts`: any other name is DC_UNKNOWN_SYSTEM. Not for workers. */
DC_API dc_status dc_call_script(const dc_call *call, const char *name, dc_entity entity);

/** Makes dc_world_step return `status` once the tick, or after a hook the next one, has run to its
 *  end. dc_world_error then gives the system's name and `reason`, which may be null. */
DC_API void dc_call_fail(const dc_call *call, dc_status status, const char *reason);

/** A stream of random numbers. */
typedef struct dc_random {
    uint64_t state;
} dc_random;

/** The stream that belongs to the world's seed, the system's name in the manifest (and a script's
 *  own), the tick and the entity, which may be null. Asking again starts the same stream again. */
DC_API dc_random dc_call_random(const dc_call *call, dc_entity entity);

DC_API uint64_t dc_random_bits(dc_random *random);

/** Evenly spread between `low` and `high`. */
DC_API float dc_random_range(dc_random *random, float low, float high);

/** Reads a number of any kind; 0 if the kind is not a number's. */
DC_API double dc_number_get(dc_kind kind, const void *data);

/** Writes a number of any kind. An integer is rounded half away from zero and held to its range. */
DC_API void dc_number_set(dc_kind kind, void *data, double number);

/** The world's allocator, for a system's state: as realloc, but a size of 0 frees. */
DC_API void *dc_world_realloc(const dc_world *world, void *block, size_t size);

/* The manifest's systems */

typedef struct dc_system_info {
    const char *name;
    const char *use; /**< the registered system */
    const char *group;
    bool enabled;
    uint64_t every;
    uint64_t runs;        /**< since it started */
    double seconds;       /**< that its latest run took, without playback */
    double total_seconds; /**< likewise, of all its runs */
} dc_system_info;

/** The manifest's systems in run order. Null past the last. Valid until the next reload. */
DC_API const dc_system_info *dc_world_system(const dc_world *world, size_t index);

#ifdef __cplusplus
}
#endif

#endif
