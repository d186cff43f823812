#include "schedule/playback.h"

#include "base/hash.h"
#include "schedule/outdated.h"
#include "store/edit.h"
#include "json/writer.h"

#include <stdio.h>

/* The entity that a handle stands for. Null for a provisional one whose spawn came to nothing, or
 * that was never checked because a reload has only since made its field an entity. */
static dc_entity resolve(const dc_commands *commands, dc_entity entity) {
    if (!dc__entity_is_provisional(entity)) {
        return entity;
    }
    const uint32_t number = dc__entity_index(entity) & ~DC__PROVISIONAL;
    const bool is_ours =
        dc__entity_generation(entity) == commands->serial && number < commands->spawned_count;
    return is_ours ? commands->spawned[number] : (dc_entity){0};
}

static bool resolve_field(const dc_commands *commands, dc_entity *reference) {
    *reference = resolve(commands, *reference);
    return true;
}

typedef struct rewriting {
    const dc_commands *commands;
    const char *rest; /* of the text, which is yet to be copied */
    dc__writer writer;
} rewriting;

static void replace_handle(void *user, dc_entity handle, const dc_json *id) {
    rewriting *work = user;
    const dc_entity entity = resolve(work->commands, handle);
    dc__write_bytes(&work->writer, work->rest, (size_t)(id->at - work->rest));
    work->writer.needs_comma = false; /* the text has its own */
    dc__write_entity(&work->writer, dc__store_is_alive(work->commands->stage->store, entity)
                                        ? entity
                                        : (dc_entity){0});
    work->rest = strchr(id->at + 1, '"') + 1;
}

/* Points `*json` to a copy with real ids, made in `copy`, if it holds provisional ones. */
static dc_status resolve_json(const dc_commands *commands, uint32_t component, const char **json,
                              dc_text *copy) {
    rewriting work = {commands, *json, {commands->allocator}};
    dc_status status = dc__commands_visit_json(commands, component, *json, replace_handle, &work);
    if (work.rest != *json) {
        dc__write_bytes(&work.writer, work.rest, strlen(work.rest));
        status = dc__writer_finish_after(status, &work.writer, copy);
        *json = copy->data;
    }
    return status;
}

static void resolve_values(const dc_commands *commands, const dc_type *type, char *values,
                           uint32_t count) {
    for (size_t i = 0; i < count && commands->spawned_count > 0; i++) {
        dc__commands_visit_fields(commands, type, values + i * type->size, resolve_field);
    }
}

static const char *text_at(const dc__command *command, uint32_t at) {
    return at ? (const char *)command + at : NULL;
}

static dc_status play_spawn(dc__updater *updater, dc_commands *commands, dc__command *command,
                            dc_entity parent) {
    dc__spawn_command *spawn = dc__command_spawn(command);
    const dc__carried_value *givens = dc__spawn_givens(spawn);
    bool is_outdated = false;
    for (uint32_t i = 0; i < spawn->value_count; i++) {
        dc_spawn_value *value = &spawn->values[i];
        char *components = (char *)command + givens[i].at;
        resolve_values(commands, givens[i].type, components, givens[i].count);
        is_outdated |= dc__is_outdated(updater->stage->store, value->component, givens[i].type);
        value->data = components + value->offset;
    }
    dc_spawn_desc desc = {
        .size = sizeof desc,
        .prefab = spawn->prefab,
        .parent = parent,
        .name = text_at(command, spawn->name_at),
        .components = text_at(command, spawn->components_at),
        .values = spawn->values,
        .value_count = spawn->value_count,
        .states = (const dc_state *)text_at(command, spawn->states_at),
        .state_count = spawn->state_count,
    };
    dc_entity *out = &commands->spawned[dc__entity_index(command->entity) & ~DC__PROVISIONAL];
    dc_text copy = {0};
    dc_status status = resolve_json(commands, 0, &desc.components, &copy);
    if (status == DC_OK) {
        status = is_outdated ? dc__update_spawn(updater, &desc, givens, spawn->count, out)
                             : dc__stage_spawn(updater->stage, &desc, spawn->count, out);
    }
    if (status != DC_OK) {
        memset(out, 0, spawn->count * sizeof *out);
    }
    dc_text_free(&copy);
    return status;
}

static dc_status play_merge(dc__stage *stage, const dc_commands *commands,
                            const dc__command *command, dc_entity entity) {
    const char *json = (const char *)(command + 1);
    dc_text copy = {0};
    dc_status status = resolve_json(commands, command->component, &json, &copy);
    if (status == DC_OK) {
        status = dc__stage_merge(stage, entity, command->component, json);
    }
    dc_text_free(&copy);
    return status;
}

static dc_status play_set(dc__updater *updater, const dc_commands *commands, dc__command *command,
                          dc_entity entity) {
    dc__store *store = dc__stage_store(updater->stage);
    resolve_values(commands, command->type, (char *)(command + 1), 1);
    if (dc__is_outdated(store, (dc_component){command->component}, command->type)) {
        return dc__update_set(updater, entity, command);
    }
    const dc_status status = dc__edit_set(store, entity, command->component, command + 1);
    if (status == DC_OK && dc__store_host(store, command->component)) {
        command->type = NULL; /* the entity has taken the value over */
    }
    return status;
}

static dc_status play_command(dc__updater *updater, dc_commands *commands, dc__command *command) {
    dc__stage *stage = updater->stage;
    dc__store *store = dc__stage_store(stage);
    const dc_entity parent = resolve(commands, command->parent);
    if (command->parent.bits != 0 && !dc__store_is_alive(store, parent)) {
        return DC_OK;
    }
    const dc_entity entity = resolve(commands, command->entity);
    if (command->verb != DC__VERB_SPAWN && !dc__store_is_alive(store, entity)) {
        return DC_OK;
    }
    switch (command->verb) {
    case DC__VERB_SPAWN:
        return play_spawn(updater, commands, command, parent);
    case DC__VERB_DESTROY:
        return dc__edit_destroy(store, entity);
    case DC__VERB_ADD:
        return dc__edit_add(store, entity, command->component);
    case DC__VERB_SET:
        return play_set(updater, commands, command, entity);
    case DC__VERB_MERGE:
        return play_merge(stage, commands, command, entity);
    case DC__VERB_REMOVE:
        return dc__edit_remove(store, entity, command->component);
    case DC__VERB_ENABLE:
    case DC__VERB_DISABLE:
        return dc__edit_enable(store, entity, command->component, command->verb == DC__VERB_ENABLE);
    case DC__VERB_REPARENT:
        return dc__edit_reparent(store, entity, parent);
    case DC__VERB_SWITCH: {
        const dc__switch_command *change = (const dc__switch_command *)(command + 1);
        return change->play(stage, entity, change->to, change->size);
    }
    }
    return DC_OK;
}

/* Null for none. */
static const char *component_name(const dc__stage *stage, uint32_t id) {
    const dc__host_component *host = dc__store_host(stage->store, id);
    if (host) {
        return host->desc.name;
    }
    return stage->project && id ? dc__names_text(&stage->project->schemas->names, id) : NULL;
}

/* Failures that differ only in their entity are one kind. */
static void log_failure(const dc__stage *stage, dc__error_log *log, const dc_commands *commands,
                        const dc__command *command, dc_status status) {
    static const char *const VERBS[] = {"spawn",  "destroy", "add",     "set",      "merge",
                                        "remove", "enable",  "disable", "reparent", "switch"};
    const bool is_explained = (command->verb == DC__VERB_SPAWN || command->verb == DC__VERB_MERGE ||
                               command->verb == DC__VERB_SWITCH) &&
                              status != DC_OUT_OF_MEMORY;
    const char *reason = is_explained ? dc__stage_error(stage) : dc_status_name(status);
    const uint64_t kind = dc__hash_text(dc__hash_mix(command->verb, command->component), reason);
    if (dc__error_log_count(log, kind, status)) {
        return;
    }
    const char *component = component_name(stage, command->component);
    char id[DC_ENTITY_ID_SIZE];
    dc_entity_id(resolve(commands, command->entity), id);
    char message[DC__ERROR_MESSAGE_SIZE];
    if (command->verb == DC__VERB_SPAWN) {
        (void)snprintf(message, sizeof message, "a deferred spawn failed: %s", reason);
    } else if (component) {
        (void)snprintf(message, sizeof message, "a deferred %s of \"%s\" on %s failed: %s",
                       VERBS[command->verb], component, id, reason);
    } else {
        (void)snprintf(message, sizeof message, "a deferred %s of %s failed: %s",
                       VERBS[command->verb], id, reason);
    }
    dc__error_log_add(log, kind, status, message);
}

static void log_warnings(const dc_world_desc *desc, dc__diagnostic_list warnings) {
    for (uint32_t i = 0; desc->log && i < warnings.count; i++) {
        const dc__diagnostic *warning = &warnings.items[i];
        desc->log(desc->log_user,
                  &(dc_diagnostic){warning->severity, warning->code, warning->message});
    }
}

void dc__play(dc__stage *stage, dc__error_log *log, dc_commands *commands, uint32_t begin,
              uint32_t end) {
    if (begin == end) {
        return;
    }
    dc__updater updater = {.stage = stage};
    dc__scope_open(&updater.scope, commands->allocator);
    for (uint32_t at = begin; at < end; at += dc__command_at(commands, at)->size) {
        dc__command *command = dc__command_at(commands, at);
        const uint32_t refusals = stage->refusals;
        const dc_status status = play_command(&updater, commands, command);
        if (status == DC_OUT_OF_MEMORY || (status != DC_OK && stage->refusals != refusals)) {
            dc__commands_fail(commands, status);
        }
        if (status != DC_OK) {
            log_failure(stage, log, commands, command, status);
        }
    }
    log_warnings(log->desc, updater.scope.diagnostics.raised);
    dc__scope_close(&updater.scope);
}
