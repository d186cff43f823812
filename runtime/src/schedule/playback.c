#include "schedule/playback.h"

#include "base/hash.h"
#include "store/edit.h"
#include "json/writer.h"

#include <stdio.h>

/* The entity that a handle stands for. Null for a provisional one whose spawn came to nothing. */
static dc_entity resolve(const dc_commands *commands, dc_entity entity) {
    if (!dc__entity_is_provisional(entity)) {
        return entity;
    }
    return commands->spawned[dc__entity_index(entity) & ~DC__PROVISIONAL];
}

static bool resolve_field(const dc_commands *commands, dc_entity *reference) {
    *reference = resolve(commands, *reference);
    return true;
}

/* Points `*json` to a copy with real ids, made in `copy`, if it holds provisional ones. */
static dc_status resolve_json(const dc_commands *commands, const char **json, dc_text *copy) {
    dc_entity handle = {0};
    size_t length = 0;
    const char *rest = *json;
    const char *id = rest ? dc__commands_find_id(rest, &handle, &length) : NULL;
    if (!id) {
        return DC_OK;
    }
    dc__writer writer = {.allocator = commands->allocator};
    for (; id; id = dc__commands_find_id(rest, &handle, &length)) {
        const dc_entity entity = resolve(commands, handle);
        char real[DC_ENTITY_ID_SIZE];
        char quoted[DC_ENTITY_ID_SIZE + 2] = "null";
        if (dc__store_is_alive(commands->store, entity)) {
            (void)snprintf(quoted, sizeof quoted, "\"%s\"", dc_entity_id(entity, real));
        }
        dc__write_bytes(&writer, rest, (size_t)(id - rest));
        dc__write_bytes(&writer, quoted, strlen(quoted));
        rest = id + length;
    }
    dc__write_bytes(&writer, rest, strlen(rest));
    const dc_status status = dc__writer_finish(&writer, copy);
    *json = copy->data;
    return status;
}

/* Gives recorded values their real handles. False if a reload has changed their layout, which can
 * happen to what a stop hook or an observer recorded during it. */
static bool ready_values(const dc_commands *commands, uint32_t component, const dc_type *type,
                         char *values, uint32_t count) {
    const dc_type *current = dc__store_type(commands->store, (dc_component){component});
    if (!current || (current != type && !dc__type_same_layout(current, type))) {
        return false;
    }
    for (size_t i = 0; i < count && commands->spawned_count > 0; i++) {
        dc__commands_visit_fields(commands, type, values + i * type->size, resolve_field);
    }
    return true;
}

static const char *text_at(const dc__command *command, uint32_t at) {
    return at ? (const char *)command + at : NULL;
}

static dc_status play_spawn(dc__stage *stage, dc_commands *commands, dc__command *command,
                            dc_entity parent) {
    dc__spawn_command *spawn = dc__command_spawn(command);
    const dc__carried_value *givens = dc__spawn_givens(spawn);
    for (uint32_t i = 0; i < spawn->value_count; i++) {
        dc_spawn_value *value = &spawn->values[i];
        char *components = (char *)command + givens[i].at;
        if (!ready_values(commands, value->component.id, givens[i].type, components,
                          givens[i].count)) {
            return DC_LAYOUT_MISMATCH;
        }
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
    };
    dc_entity *out = &commands->spawned[dc__entity_index(command->entity) & ~DC__PROVISIONAL];
    dc_text copy = {0};
    dc_status status = resolve_json(commands, &desc.components, &copy);
    if (status == DC_OK) {
        status = dc__stage_spawn(stage, &desc, spawn->count, out);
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
    dc_status status = resolve_json(commands, &json, &copy);
    if (status == DC_OK) {
        status = dc__stage_merge(stage, entity, command->component, json);
    }
    dc_text_free(&copy);
    return status;
}

static dc_status play_command(dc__stage *stage, dc_commands *commands, dc__command *command) {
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
        return play_spawn(stage, commands, command, parent);
    case DC__VERB_DESTROY:
        return dc__edit_destroy(store, entity);
    case DC__VERB_ADD:
        return dc__edit_add(store, entity, command->component);
    case DC__VERB_SET:
        if (!ready_values(commands, command->component, command->type, (char *)(command + 1), 1)) {
            return DC_LAYOUT_MISMATCH;
        }
        return dc__edit_set(store, entity, command->component, command + 1);
    case DC__VERB_MERGE:
        return play_merge(stage, commands, command, entity);
    case DC__VERB_REMOVE:
        return dc__edit_remove(store, entity, command->component);
    case DC__VERB_ENABLE:
    case DC__VERB_DISABLE:
        return dc__edit_enable(store, entity, command->component, command->verb == DC__VERB_ENABLE);
    case DC__VERB_REPARENT:
        return dc__edit_reparent(store, entity, parent);
    }
    return DC_OK;
}

/* Failures that differ only in their entity are one kind. */
static void log_failure(const dc__stage *stage, dc__error_log *log, const dc_commands *commands,
                        const dc__command *command, dc_status status) {
    static const char *const VERBS[] = {"spawn",  "destroy", "add",     "set",     "merge",
                                        "remove", "enable",  "disable", "reparent"};
    const bool is_explained =
        (command->verb == DC__VERB_SPAWN || command->verb == DC__VERB_MERGE) &&
        status != DC_OUT_OF_MEMORY && status != DC_LAYOUT_MISMATCH;
    const char *reason = is_explained ? dc__stage_error(stage) : dc_status_name(status);
    const uint64_t kind = dc__hash_text(dc__hash_mix(command->verb, command->component), reason);
    if (dc__error_log_count(log, kind, status)) {
        return;
    }
    const dc__project *project = dc__stage_project(stage);
    const char *component = project && command->component
                                ? dc__names_text(&project->schemas->names, command->component)
                                : NULL;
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

void dc__play(dc__stage *stage, dc__error_log *log, dc_commands *commands, uint32_t begin,
              uint32_t end) {
    for (uint32_t at = begin; at < end; at += dc__command_at(commands, at)->size) {
        dc__command *command = dc__command_at(commands, at);
        const uint32_t refusals = stage->refusals;
        const dc_status status = play_command(stage, commands, command);
        if (status == DC_OUT_OF_MEMORY || (status != DC_OK && stage->refusals != refusals)) {
            dc__commands_fail(commands, status);
        }
        if (status != DC_OK) {
            log_failure(stage, log, commands, command, status);
        }
    }
}
