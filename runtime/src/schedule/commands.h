/* What a command buffer holds: records of varying size, one after another. */
#ifndef DIECAST_SCHEDULE_COMMANDS_H
#define DIECAST_SCHEDULE_COMMANDS_H

#include "diecast/commands.h"
#include "spawn/stage.h"

/** Set in the index of a provisional handle, whose other bits number the buffer's spawns. Its
 *  generation is the buffer's serial. No store has that many entities, so it is never alive. */
#define DC__PROVISIONAL 0x80000000U

typedef enum dc__verb {
    DC__VERB_SPAWN,
    DC__VERB_DESTROY,
    DC__VERB_ADD,
    DC__VERB_SET,
    DC__VERB_MERGE,
    DC__VERB_REMOVE,
    DC__VERB_ENABLE,
    DC__VERB_DISABLE,
    DC__VERB_REPARENT,
    DC__VERB_SWITCH
} dc__verb;

/** A set is followed by its value, a merge by its JSON, a spawn by a dc__spawn_command, and a
 *  switch by a dc__switch_command. */
typedef struct dc__command {
    dc__verb verb;
    uint32_t size;    /**< with what follows; a multiple of 8 */
    dc_entity entity; /**< of a spawn, the handle of its first instance */
    dc_entity parent;
    uint32_t component;
    const dc_type *type; /**< of a set's value, which has references of its own to its blocks */
} dc__command;

/** Changes an entity's definition. That is the job of a later module, so the command brings it. */
typedef dc_status dc__switch_fn(dc__stage *stage, dc_entity entity, const void *to, size_t size);

typedef struct dc__switch_command {
    dc__switch_fn *play;
    size_t size;
    uint64_t to[];
} dc__switch_command;

/** Whole components, zero but for the fields that a dc_spawn_value gives; they own their blocks. */
typedef struct dc__carried_value {
    const dc_type *type;
    uint32_t at;    /**< bytes from the command's start */
    uint32_t count; /**< 1, or one for each instance */
} dc__carried_value;

/** Followed by a dc__carried_value for each value, then by their components, the states and the
 * texts. */
typedef struct dc__spawn_command {
    dc_prefab prefab;
    uint32_t count;
    uint32_t name_at;       /**< bytes from the command's start, or 0 */
    uint32_t components_at; /**< likewise */
    uint32_t states_at;     /**< likewise */
    uint32_t state_count;
    uint32_t value_count;
    dc_spawn_value values[]; /**< without their `data`, since records move */
} dc__spawn_command;

struct dc_commands {
    const dc_allocator *allocator;
    const dc__stage *stage;
    char *bytes;
    uint32_t size;
    uint32_t capacity;
    dc_entity *spawned; /**< what each provisional handle has become; null until then */
    uint32_t spawned_count;
    uint32_t spawned_capacity;
    uint32_t first_usable; /**< provisional handles below this one belong to an earlier call */
    uint32_t serial;
    dc_status failure; /**< the first that the tick must report */
};

static inline dc__command *dc__command_at(const dc_commands *commands, uint32_t offset) {
    return (dc__command *)(commands->bytes + offset);
}

static inline dc__spawn_command *dc__command_spawn(dc__command *command) {
    return (dc__spawn_command *)(command + 1);
}

static inline dc__carried_value *dc__spawn_givens(dc__spawn_command *spawn) {
    return (dc__carried_value *)(spawn->values + spawn->value_count);
}

static inline bool dc__entity_is_provisional(dc_entity entity) {
    return (dc__entity_index(entity) & DC__PROVISIONAL) != 0;
}

/** Ends the use of the provisional handles that have been given out so far. */
static inline void dc__commands_begin_call(dc_commands *commands) {
    commands->first_usable = commands->spawned_count;
}

/** Remembers the first failure, and returns `status`. */
dc_status dc__commands_fail(dc_commands *commands, dc_status status);

/** Records a switch, with a copy of the bytes that `play` is to get. */
dc_status dc__commands_switch(dc_commands *commands, dc_entity entity, dc__switch_fn *play,
                              const void *to, size_t size);

/** Drops the commands, played or not, and keeps the room. */
void dc__commands_clear(dc_commands *commands, uint32_t serial);

void dc__commands_free(dc_commands *commands);

typedef bool dc__reference_fn(const dc_commands *commands, dc_entity *reference);

/** Visits a value's entity fields, through structs and fixed arrays, until one gives false. */
bool dc__commands_visit_fields(const dc_commands *commands, const dc_type *type, void *value,
                               dc__reference_fn *visit);

/** Whether a host's bytes, for any of so many instances, have a provisional handle in a field. */
bool dc__value_is_provisional(const dc__store *store, const dc_spawn_value *value,
                              uint32_t instances);

/** Likewise for one value of any type. */
bool dc__bytes_are_provisional(const dc_type *type, const void *bytes);

/** `id` is the string that names the handle, and its place is in the text. */
typedef void dc__json_handle_fn(void *user, dc_entity handle, const dc_json *id);

/** Visits, in order, the provisional handles that JSON has in entity fields. It is a value of the
 *  component or, if that is 0, a spawn's `components`. Whatever else is wrong with it is left for
 *  playback to report. Fails only if memory ran out. */
dc_status dc__commands_visit_json(const dc_commands *commands, uint32_t component, const char *json,
                                  dc__json_handle_fn *visit, void *user);

#endif
