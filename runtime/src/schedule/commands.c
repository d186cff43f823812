/* Recording commands. This runs on workers, so it only reads the stage. */
#include "schedule/commands.h"

#include "schema/value.h"
#include "spawn/request.h"
#include "store/host.h"

#include <assert.h>

dc_status dc__commands_fail(dc_commands *commands, dc_status status) {
    if (commands->failure == DC_OK) {
        commands->failure = status;
    }
    return status;
}

static void release_values(const dc_commands *commands, const dc_type *type, const char *values,
                           uint32_t count) {
    for (size_t i = 0; i < count && type->block_count > 0; i++) {
        dc__value_release(commands->allocator, type, values + i * type->size);
    }
}

static void release_command(const dc_commands *commands, dc__command *command) {
    if (command->verb == DC__VERB_SET && command->component >= DC__FIRST_HOST_ID) {
        if (command->type) {
            dc__host_discard(dc__store_host(commands->stage->store, command->component),
                             command + 1);
        }
    } else if (command->verb == DC__VERB_SET) {
        release_values(commands, command->type, (const char *)(command + 1), 1);
    } else if (command->verb == DC__VERB_SPAWN) {
        dc__spawn_command *spawn = dc__command_spawn(command);
        const dc__carried_value *givens = dc__spawn_givens(spawn);
        for (uint32_t i = 0; i < spawn->value_count; i++) {
            release_values(commands, givens[i].type, (char *)command + givens[i].at,
                           givens[i].count);
        }
    }
}

void dc__commands_clear(dc_commands *commands, uint32_t serial) {
    for (uint32_t at = 0; at < commands->size; at += dc__command_at(commands, at)->size) {
        release_command(commands, dc__command_at(commands, at));
    }
    commands->size = 0;
    commands->spawned_count = 0;
    commands->first_usable = 0;
    commands->serial = serial;
    commands->failure = DC_OK;
}

void dc__commands_free(dc_commands *commands) {
    dc__commands_clear(commands, 0);
    dc__free(commands->allocator, commands->bytes);
    dc__free(commands->allocator, commands->spawned);
}

/* Handles */

/* False for a provisional handle of another buffer, or of an earlier call or playback. */
static bool is_usable(const dc_commands *commands, dc_entity entity) {
    const uint32_t number = dc__entity_index(entity) & ~DC__PROVISIONAL;
    return !dc__entity_is_provisional(entity) ||
           (dc__entity_generation(entity) == commands->serial && number >= commands->first_usable &&
            number < commands->spawned_count);
}

static bool is_field_usable(const dc_commands *commands, dc_entity *reference) {
    return is_usable(commands, *reference);
}

typedef struct json_check {
    const dc_commands *commands;
    dc_status status;
} json_check;

static void check_handle(void *user, dc_entity handle, const dc_json *id) {
    (void)id;
    json_check *check = user;
    if (!is_usable(check->commands, handle)) {
        check->status = DC_UNKNOWN_ENTITY;
    }
}

/* `component` and `json` are as in dc__commands_visit_json. */
static dc_status check_json(dc_commands *commands, uint32_t component, const char *json) {
    json_check check = {commands, DC_OK};
    const dc_status status =
        dc__commands_visit_json(commands, component, json, check_handle, &check);
    return status == DC_OK ? check.status : dc__commands_fail(commands, status);
}

/* Records */

static const dc_type *type_of(const dc_commands *commands, dc_component component) {
    return dc__store_type(commands->stage->store, component);
}

/* Writes a command past the buffer's end, with room after it. It counts once it is kept. */
static dc_status draft(dc_commands *commands, dc__command command, size_t extra,
                       dc__command **out) {
    if (!commands) {
        return DC_INVALID_ARGUMENT;
    }
    if (command.verb != DC__VERB_SPAWN &&
        (command.entity.bits == 0 || !is_usable(commands, command.entity))) {
        return DC_UNKNOWN_ENTITY;
    }
    if (!is_usable(commands, command.parent)) {
        return DC_UNKNOWN_ENTITY;
    }
    const size_t size = dc__align(sizeof command + extra, 8);
    if (!dc__reserve(commands->allocator, &commands->bytes, &commands->capacity,
                     commands->size + size, 1)) {
        return dc__commands_fail(commands, DC_OUT_OF_MEMORY);
    }
    command.size = (uint32_t)size;
    *out = dc__command_at(commands, commands->size);
    **out = command;
    return DC_OK;
}

static void keep(dc_commands *commands, const dc__command *command) {
    commands->size += command->size;
}

static dc_status record(dc_commands *commands, dc__command command, const void *extra,
                        size_t size) {
    dc__command *drafted = NULL;
    const dc_status status = draft(commands, command, size, &drafted);
    if (status != DC_OK) {
        return status;
    }
    if (size > 0) {
        memcpy(drafted + 1, extra, size);
    }
    keep(commands, drafted);
    return DC_OK;
}

static dc_status record_on_component(dc_commands *commands, dc__verb verb, dc_entity entity,
                                     dc_component component, const char *json) {
    if (!commands) {
        return DC_INVALID_ARGUMENT;
    }
    if (!type_of(commands, component)) {
        return DC_UNKNOWN_COMPONENT;
    }
    const dc_status status = json ? check_json(commands, component.id, json) : DC_OK;
    const dc__command command = {.verb = verb, .entity = entity, .component = component.id};
    return status == DC_OK ? record(commands, command, json, json ? strlen(json) + 1 : 0) : status;
}

/* Checks the handles of a value that has been copied into a draft, and keeps its blocks alive. */
static dc_status adopt_value(dc_commands *commands, const dc_type *type, void *value) {
    if (!dc__commands_visit_fields(commands, type, value, is_field_usable)) {
        return DC_UNKNOWN_ENTITY;
    }
    if (type->block_count > 0 && !dc__value_own(commands->allocator, type, value)) {
        return dc__commands_fail(commands, DC_OUT_OF_MEMORY);
    }
    return DC_OK;
}

dc_status dc_commands_destroy(dc_commands *commands, dc_entity entity) {
    return record(commands, (dc__command){.verb = DC__VERB_DESTROY, .entity = entity}, NULL, 0);
}

dc_status dc_commands_reparent(dc_commands *commands, dc_entity entity, dc_entity parent) {
    const dc__command command = {.verb = DC__VERB_REPARENT, .entity = entity, .parent = parent};
    return record(commands, command, NULL, 0);
}

dc_status dc__commands_switch(dc_commands *commands, dc_entity entity, dc__switch_fn *play,
                              const void *to, size_t size) {
    dc__command *drafted = NULL;
    const dc_status status =
        draft(commands, (dc__command){.verb = DC__VERB_SWITCH, .entity = entity},
              sizeof(dc__switch_command) + size, &drafted);
    if (status != DC_OK) {
        return status;
    }
    dc__switch_command *change = (dc__switch_command *)(drafted + 1);
    *change = (dc__switch_command){play, size};
    if (size > 0) {
        memcpy(change->to, to, size);
    }
    keep(commands, drafted);
    return DC_OK;
}

dc_status dc_commands_add(dc_commands *commands, dc_entity entity, dc_component component) {
    return record_on_component(commands, DC__VERB_ADD, entity, component, NULL);
}

dc_status dc_commands_remove(dc_commands *commands, dc_entity entity, dc_component component) {
    return record_on_component(commands, DC__VERB_REMOVE, entity, component, NULL);
}

dc_status dc_commands_enable(dc_commands *commands, dc_entity entity, dc_component component,
                             bool enabled) {
    const dc__verb verb = enabled ? DC__VERB_ENABLE : DC__VERB_DISABLE;
    return record_on_component(commands, verb, entity, component, NULL);
}

dc_status dc_commands_merge(dc_commands *commands, dc_entity entity, dc_component component,
                            const char *json) {
    if (!commands || !json) {
        return DC_INVALID_ARGUMENT;
    }
    return record_on_component(commands, DC__VERB_MERGE, entity, component, json);
}

dc_status dc_commands_set(dc_commands *commands, dc_entity entity, dc_component component,
                          const void *value, size_t size) {
    if (!commands || (!value && size > 0)) {
        return DC_INVALID_ARGUMENT;
    }
    const dc_type *type = type_of(commands, component);
    if (!type) {
        return DC_UNKNOWN_COMPONENT;
    }
    if (size != type->size) {
        return DC_LAYOUT_MISMATCH;
    }
    const dc__host_component *host = dc__store_host(commands->stage->store, component.id);
    if (host && host->desc.move) {
        return DC_INVALID_ARGUMENT;
    }
    if (size == 0) {
        return dc_commands_add(commands, entity, component);
    }
    const dc__command command = {
        .verb = DC__VERB_SET, .entity = entity, .component = component.id, .type = type};
    dc__command *drafted = NULL;
    dc_status status = draft(commands, command, size, &drafted);
    if (status == DC_OK) {
        status = adopt_value(commands, type, memcpy(drafted + 1, value, size));
    }
    if (status == DC_OK) {
        keep(commands, drafted);
    }
    return status;
}

/* Spawns */

static uint32_t given_count(const dc_spawn_value *value, uint32_t instances) {
    return value->stride ? instances : 1;
}

static size_t text_size(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

/* Checks the values, and adds the room that they take to `size`. */
static dc_status measure_values(const dc_commands *commands, const dc_spawn_desc *desc,
                                uint32_t count, size_t *size) {
    for (size_t i = 0; i < desc->value_count; i++) {
        const dc_spawn_value *value = &desc->values[i];
        const dc_type *type = type_of(commands, value->component);
        if (!type || value->component.id >= DC__FIRST_HOST_ID) {
            return DC_UNKNOWN_COMPONENT;
        }
        if (!dc__spawn_value_fits(value, type)) {
            return DC_LAYOUT_MISMATCH;
        }
        if (!value->data && type->size > 0) {
            return DC_INVALID_ARGUMENT;
        }
        *size += sizeof *value + sizeof(dc__carried_value) +
                 dc__align((size_t)type->size * given_count(value, count), 8);
    }
    return DC_OK;
}

/* Counts each component in `given` only once it owns its blocks, so that a failure can release. */
static dc_status copy_given(dc_commands *commands, const dc_spawn_value *value, uint32_t count,
                            char *out, dc__carried_value *given) {
    const dc_type *type = given->type;
    for (; given->count < count && type->size > 0; given->count++) {
        char *component = memset(out + (size_t)given->count * type->size, 0, type->size);
        memcpy(component + value->offset, (const char *)value->data + given->count * value->stride,
               dc__spawn_value_size(value, type));
        const dc_status status = adopt_value(commands, type, component);
        if (status != DC_OK) {
            return status;
        }
    }
    return DC_OK;
}

/* Returns where the text is, or 0 for none, and moves `at` past it. */
static uint32_t copy_text(dc__command *command, const char *text, uint32_t *at) {
    if (!text) {
        return 0;
    }
    const uint32_t start = *at;
    const size_t size = text_size(text);
    memcpy((char *)command + start, text, size);
    *at += (uint32_t)size;
    return start;
}

static dc_status fill_spawn(dc_commands *commands, dc__command *command, const dc_spawn_desc *desc,
                            uint32_t count) {
    dc__spawn_command *spawn = dc__command_spawn(command);
    *spawn = (dc__spawn_command){
        .prefab = desc->prefab, .count = count, .value_count = (uint32_t)desc->value_count};
    dc__carried_value *givens = dc__spawn_givens(spawn);
    memset(givens, 0, spawn->value_count * sizeof *givens);
    uint32_t at = (uint32_t)((char *)(givens + spawn->value_count) - (char *)command);
    for (uint32_t i = 0; i < spawn->value_count; i++) {
        const dc_spawn_value *value = &desc->values[i];
        const dc_type *type = type_of(commands, value->component);
        assert(type); /* it has been measured */
        spawn->values[i] = *value;
        spawn->values[i].stride = value->stride ? type->size : 0;
        givens[i] = (dc__carried_value){.type = type, .at = at};
        const dc_status status = copy_given(commands, value, given_count(value, count),
                                            (char *)command + at, &givens[i]);
        if (status != DC_OK) {
            release_command(commands, command);
            return status;
        }
        at += (uint32_t)dc__align((size_t)type->size * givens[i].count, 8);
    }
    if (desc->state_count > 0) {
        spawn->states_at = at;
        spawn->state_count = (uint32_t)desc->state_count;
        memcpy((char *)command + at, desc->states, desc->state_count * sizeof(dc_state));
        at += spawn->state_count * (uint32_t)sizeof(dc_state);
    }
    spawn->name_at = copy_text(command, desc->name, &at);
    spawn->components_at = copy_text(command, desc->components, &at);
    return DC_OK;
}

static dc_status draft_spawn(dc_commands *commands, const dc_spawn_desc *desc, uint32_t count,
                             dc__command **out) {
    dc_status status = check_json(commands, 0, desc->components);
    if (status != DC_OK) {
        return status;
    }
    size_t size = sizeof(dc__spawn_command) + text_size(desc->name) + text_size(desc->components) +
                  desc->state_count * sizeof(dc_state);
    status = measure_values(commands, desc, count, &size);
    if (status != DC_OK) {
        return status;
    }
    const size_t spawned = (size_t)commands->spawned_count + count;
    if (spawned >= DC__PROVISIONAL) {
        return DC_LIMIT_EXCEEDED;
    }
    if (!dc__reserve(commands->allocator, &commands->spawned, &commands->spawned_capacity, spawned,
                     sizeof(dc_entity))) {
        return dc__commands_fail(commands, DC_OUT_OF_MEMORY);
    }
    const dc__command command = {
        .verb = DC__VERB_SPAWN,
        .entity = dc__entity_make(DC__PROVISIONAL | commands->spawned_count, commands->serial),
        .parent = desc->parent,
    };
    return draft(commands, command, size, out);
}

dc_status dc_commands_spawn_with(dc_commands *commands, const dc_spawn_desc *desc, uint32_t count,
                                 dc_entity *out) {
    dc_spawn_desc whole;
    if (!commands || !desc || !dc__desc_read(&whole, sizeof whole, desc) ||
        (whole.value_count > 0 && !whole.values) || (whole.state_count > 0 && !whole.states) ||
        whole.state_count > DC__MOST_STATES || (whole.name && count > 1)) {
        return DC_INVALID_ARGUMENT;
    }
    if (count == 0) {
        return DC_OK;
    }
    dc__command *drafted = NULL;
    dc_status status = draft_spawn(commands, &whole, count, &drafted);
    if (status == DC_OK) {
        status = fill_spawn(commands, drafted, &whole, count);
    }
    if (status != DC_OK) {
        return status;
    }
    keep(commands, drafted);
    for (uint32_t i = 0; i < count; i++) {
        commands->spawned[commands->spawned_count++] = (dc_entity){0};
        if (out) {
            out[i] = (dc_entity){drafted->entity.bits + i};
        }
    }
    return DC_OK;
}

dc_status dc_commands_spawn(dc_commands *commands, dc_prefab prefab, dc_entity *out) {
    const dc_spawn_desc desc = {.size = sizeof desc, .prefab = prefab};
    return prefab.id ? dc_commands_spawn_with(commands, &desc, 1, out) : DC_UNKNOWN_PREFAB;
}

dc_status dc_commands_create(dc_commands *commands, dc_entity *out) {
    return dc_commands_spawn_with(commands, &(dc_spawn_desc){sizeof(dc_spawn_desc)}, 1, out);
}
