#include "edit/address.h"

#include "base/suggest.h"
#include "schema/variant.h"

static const char SWITCH[] = "$enabled";

typedef struct search {
    dc__edit *edit;
    const char *text;
    const void *found;
} search;

static const dc__project *require_project(dc__edit *edit) {
    if (!edit->project) {
        dc__edit_fail(edit, DC_NO_PROJECT, "the manifest has errors, so there are no prefabs");
    }
    return edit->project;
}

static const char *hint(dc__edit *edit, const char *nearest, bool is_incomplete) {
    return is_incomplete && !nearest ? ", unless it is in a file that has errors"
                                     : dc__did_you_mean(&edit->scope, nearest);
}

dc__target *dc__target_new(dc__edit *edit, uint32_t prefab) {
    const dc__catalog *catalog = edit->project->catalog;
    const dc__entry_place place = catalog->index->prefabs[prefab].entries[0];
    const dc__prefab *resolved = dc__catalog_prefab(catalog, prefab);
    dc__target *target = DC__NEW(&edit->scope.arena, dc__target);
    *target = (dc__target){{dc__names_text(&catalog->index->names, prefab),
                            catalog->files.items[place.file]->source->path},
                           prefab,
                           resolved ? resolved->shape : NULL};
    return target;
}

bool dc__target_descend(dc__edit *edit, dc__target *target, const char *key, size_t length) {
    dc__arena *arena = &edit->scope.arena;
    const dc__shape *parent = target->shape;
    if (parent && dc__shape_find_slot(parent, key, length) == DC__NONE) {
        parent = dc__shape_unchosen(parent); /* a starting choice may have removed it */
    }
    const uint32_t index = parent ? dc__shape_find_slot(parent, key, length) : DC__NONE;
    if (index == DC__NONE) {
        return false;
    }
    const dc__slot *slot = &parent->slots->items[index];
    DC__PUSH(arena, &target->path, (dc__descent){parent, slot});
    target->shape = parent->groups[slot->group].shape;
    target->shown.name = dc__arena_format(arena, "%s/%s", target->shown.name, slot->key->data);
    return true;
}

bool dc__descent_is(dc__descent step, const char *key, size_t length) {
    const uint32_t index = dc__shape_find_slot(step.parent, key, length);
    return index != DC__NONE && &step.parent->slots->items[index] == step.slot;
}

static void refuse_child(dc__edit *edit, const dc__target *target, const char *key) {
    const dc__slots *slots = target->shape ? target->shape->slots : NULL;
    dc__edit_fail(edit, DC_UNKNOWN_CHILD, "\"%s\" has no child \"%s\"%s", target->shown.name, key,
                  strchr(key, '[')
                      ? "; copies are edited all together, without an index"
                      : hint(edit, dc__slots_suggest(&edit->scope, slots, key), false));
}

static void find_target(dc__scope *scope, void *context) {
    search *job = context;
    const dc__index *index = require_project(job->edit)->catalog->index;
    const char *rest = job->text + strcspn(job->text, "/");
    const char *name = dc__arena_strndup(&scope->arena, job->text, (size_t)(rest - job->text));
    const uint32_t id = dc__names_find(&index->names, name);
    if (!id) {
        dc__edit_fail(
            job->edit, DC_UNKNOWN_PREFAB, "there is no prefab \"%s\"%s", name,
            *name || !*rest
                ? hint(job->edit, dc__names_nearest(scope, &index->names, name), index->incomplete)
                : "; start with the prefab's name, as in \"Level/Orc\"");
    }
    dc__target *target = dc__target_new(job->edit, id);
    while (*rest) {
        const size_t length = strcspn(++rest, "/");
        if (!dc__target_descend(job->edit, target, rest, length)) {
            refuse_child(job->edit, target, dc__arena_strndup(&scope->arena, rest, length));
        }
        rest += length;
    }
    job->found = target;
}

dc_status dc__edit_find_target(dc__edit *edit, const char *text, const dc__edit_target **out) {
    search job = {edit, text};
    const dc_status status = dc__edit_try(edit, find_target, &job);
    *out = job.found;
    return status;
}

const char *dc__written_key(dc__arena *arena, const char *key) {
    return *key == '$' ? dc__arena_format(arena, "$%s", key) : key;
}

/* A name may hold dots itself. This gives the text up to each dot in turn, from the last. */
static bool shorten(char *name) {
    char *dot = strrchr(name, '.');
    if (dot) {
        *dot = '\0';
    }
    return dot != NULL;
}

/* The field with the longest name that the text starts with; `name` is cut down to that. */
static const dc__field *field_at(const dc_type *type, char *name) {
    const dc__field *field = NULL;
    const bool has_fields = dc__kind_has_fields(dc__type_unless_null(type)->kind);
    while (has_fields && !(field = dc__type_any_field(type, name)) && shorten(name)) {
    }
    return field;
}

/* A key ends at the first dot that something in its entry follows. */
static size_t key_length(dc__arena *arena, const dc_type *item, const char *text) {
    const char *dot = strchr(text, '.');
    if (dot && dc__type_has_keys(dc__type_unless_null(item))) {
        return (size_t)(dot - text);
    }
    if (!dot || !dc__kind_has_fields(dc__type_unless_null(item)->kind)) {
        return strlen(text);
    }
    while (strchr(dot + 1, '.') && !field_at(item, dc__arena_strdup(arena, dot + 1))) {
        dot = strchr(dot + 1, '.');
    }
    return (size_t)(dot - text);
}

static void step_in(dc__edit *edit, dc__field_address *field, dc__member_name name,
                    const dc_type *type) {
    dc__arena *arena = &edit->scope.arena;
    name.holder = field->shown.type;
    DC__PUSH(arena, &field->path, name);
    field->shown.type = type;
    field->shown.takes_null = type->kind == DC_KIND_OPTIONAL || type->kind == DC_KIND_PREFAB ||
                              type->kind == DC_KIND_ENTITY ||
                              (name.holder && dc__type_has_keys(dc__type_unless_null(name.holder)));
    field->shown.name =
        name.holder ? dc__arena_format(arena, "%s.%s", field->shown.name, name.key) : name.key;
}

/* Returns how much of the text the member's name took. */
static size_t find_member(dc__edit *edit, dc__field_address *field, const char *text) {
    static const dc_type BOOL = {DC_KIND_BOOL, 1, 1};
    dc__arena *arena = &edit->scope.arena;
    const dc_type *type = dc__type_unless_null(field->shown.type);
    char *name = dc__arena_strdup(arena, text);
    if (field->path.count == 1 && strcmp(text, SWITCH) == 0) {
        field->is_switch = true;
        step_in(edit, field, (dc__member_name){SWITCH, SWITCH}, &BOOL);
    } else if (dc__type_has_keys(type)) {
        name[key_length(arena, type->item, text)] = '\0';
        step_in(edit, field, (dc__member_name){name, dc__written_key(arena, name)}, type->item);
    } else if (dc__kind_has_fields(type->kind)) {
        const dc__field *member = field_at(field->shown.type, name);
        if (!member) {
            dc__edit_fail(edit, DC_UNKNOWN_FIELD, "\"%s\" has no field \"%s\"%s", field->shown.name,
                          name, hint(edit, dc__type_suggest(&edit->scope, type, name), false));
        }
        step_in(edit, field, (dc__member_name){member->base.name, member->base.name, member->was},
                member->base.type);
    } else {
        dc__edit_fail(edit, DC_UNKNOWN_FIELD, "\"%s\" has no member \"%s\": its %s is stated whole",
                      field->shown.name, text, dc__kind_name(type->kind));
    }
    return strlen(name);
}

static void find_field(dc__scope *scope, void *context) {
    search *job = context;
    dc__edit *edit = job->edit;
    const dc__schemas *schemas = require_project(edit)->schemas;
    char *name = dc__arena_strdup(&scope->arena, job->text);
    uint32_t id = 0;
    while (!(id = dc__names_find(&schemas->names, name)) && shorten(name)) {
    }
    const dc__component *component = dc__schemas_component(schemas, id);
    if (!component) {
        dc__edit_fail(
            edit, DC_UNKNOWN_COMPONENT, "there is no component \"%s\"%s", name,
            hint(edit, dc__names_nearest(scope, &schemas->names, name), schemas->incomplete));
    }
    if (!component->type) {
        dc__edit_fail(edit, DC_INVALID_SCHEMA, "the schema of \"%s\" has errors", name);
    }
    dc__field_address *field = DC__NEW(&scope->arena, dc__field_address);
    field->shown.component.id = id;
    step_in(edit, field,
            (dc__member_name){component->name.text, component->name.text, component->was},
            component->type);
    for (const char *rest = job->text + strlen(name); *rest;) {
        rest += 1 + find_member(edit, field, rest + 1);
    }
    job->found = field;
}

dc_status dc__edit_find_field(dc__edit *edit, const char *text, const dc__edit_field **out) {
    search job = {edit, text};
    const dc_status status = dc__edit_try(edit, find_field, &job);
    *out = job.found;
    return status;
}

const dc_json *dc__row_with_key(dc__arena *arena, const dc_type *list, const dc_json *rows,
                                const char *key) {
    dc__writer *writer = dc__writer_new(arena);
    for (uint32_t i = 0; list->key && i < rows->count; i++) {
        const dc_json *value = dc_json_find(&rows->items[i], list->key->base.name);
        const char *text = dc_json_string(value);
        if (value && !text) {
            dc__write_json(writer, value);
            text = dc__writer_take(writer, arena);
        }
        if (text && strcmp(text, key) == 0) {
            return &rows->items[i];
        }
    }
    return NULL;
}

const dc_json *dc__field_within(dc__arena *arena, const dc__field_address *field,
                                const dc_json *component) {
    const dc_json *value = component;
    for (uint32_t i = 1; value && i < field->path.count; i++) {
        const dc__member_name *name = &field->path.items[i];
        value = value->kind == DC_JSON_ARRAY
                    ? dc__row_with_key(arena, dc__type_unless_null(name->holder), value, name->key)
                    : dc_json_find(value, name->key);
    }
    return value;
}
