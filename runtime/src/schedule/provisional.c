/* Finding provisional handles in values and in JSON. */
#include "schedule/commands.h"
#include "schema/member.h"
#include "spawn/request.h"

static bool may_hold_entities(const dc_type *type) {
    return type->alignment >= _Alignof(dc_entity) &&
           (type->kind == DC_KIND_ARRAY || dc__kind_has_fields(type->kind));
}

/* Whether a member has a value. `value` is null if its tag is not known. */
static bool is_held(const dc_type *type, const void *value, uint32_t index) {
    return type->kind != DC_KIND_UNION || (value && dc__variant_held(type, value) == index);
}

bool dc__commands_visit_fields(const dc_commands *commands, const dc_type *type, void *value,
                               dc__reference_fn *visit) {
    if (type->kind == DC_KIND_ENTITY) {
        return visit(commands, value);
    }
    for (uint32_t i = 0; may_hold_entities(type) && i < type->count; i++) {
        const dc_type *part = type;
        const uint32_t offset = dc__type_member(&part, i);
        if (is_held(type, value, i) &&
            !dc__commands_visit_fields(commands, part, (char *)value + offset, visit)) {
            return false;
        }
    }
    return true;
}

typedef struct json_search {
    const dc__project *project;
    uint32_t component;
    const char *text;
    dc__json_handle_fn *visit;
    void *user;
} json_search;

/* The type of what a member or an item stands for, or null. An operand has its operator's. */
static const dc_type *type_within(const dc_type *type, const char *key) {
    type = dc__type_unless_null(type);
    if (!key) {
        return type->kind == DC_KIND_MAP ? NULL : type->item;
    }
    const bool is_map = type->kind == DC_KIND_MAP;
    if (key[0] == '$' && !(is_map && key[1] == '$')) {
        return dc__json_is_comment(key) ? NULL : type;
    }
    const dc__field *field = dc__type_any_field(type, key);
    if (field) {
        return field->base.type;
    }
    return is_map ? type->item : NULL;
}

static void search_value(const json_search *search, const dc_type *type, const dc_json *json) {
    if (!type || type->kind == DC_KIND_JSON) {
        return;
    }
    const uint32_t held = dc__kind_is_variant(type->kind) ? dc__variant_stated(type, json, 0) : 0;
    if (held) {
        search_value(search, type->fields[held].base.type, json);
        return;
    }
    if (type->kind == DC_KIND_ENTITY && json->kind == DC_JSON_STRING) {
        const dc_entity handle = dc__entity_parse(json->string);
        if (dc__entity_is_provisional(handle)) {
            search->visit(search->user, handle, json);
        }
    }
    for (size_t i = 0; i < dc_json_count(json); i++) {
        search_value(search, type_within(type, json->items[i].key), &json->items[i]);
    }
}

static void search_component(const json_search *search, uint32_t id, const dc_json *json) {
    const dc__schemas *schemas = search->project->schemas;
    const dc__component *component =
        dc__schemas_component(schemas, dc__names_follow(&schemas->names, id));
    search_value(search, component ? component->type : NULL, json);
}

static void search_text(dc__scope *scope, void *context) {
    const json_search *search = context;
    const dc__read_options options = {.max_depth = search->project->catalog->limits.json_depth};
    const dc_json *json = dc__json_read(&scope->arena, search->text, strlen(search->text), options);
    if (json && search->component) {
        search_component(search, search->component, json);
    } else if (json && json->kind == DC_JSON_OBJECT) {
        for (uint32_t i = 0; i < json->count; i++) {
            search_component(search,
                             dc__names_find(&search->project->schemas->names, json->items[i].key),
                             &json->items[i]);
        }
    }
}

/* Spares most texts the parsing: a provisional index has ten digits. */
static bool may_name_provisional(const char *json) {
    enum {
        INDEX_DIGITS = 10
    };
    for (const char *at = strchr(json, '#'); at; at = strchr(at + 1, '#')) {
        if (strspn(at + 1, "0123456789") >= INDEX_DIGITS) {
            return true;
        }
    }
    return false;
}

dc_status dc__commands_visit_json(const dc_commands *commands, uint32_t component, const char *json,
                                  dc__json_handle_fn *visit, void *user) {
    const dc__project *project = dc__stage_project(commands->stage);
    if (!project || !json || !may_name_provisional(json)) {
        return DC_OK;
    }
    dc__scope scope;
    dc__scope_open(&scope, commands->allocator);
    const dc_status status =
        dc__scope_try(&scope, search_text, &(json_search){project, component, json, visit, user});
    dc__scope_close(&scope);
    return status;
}

/* `start` is where the type lies in its component, of which `bytes` are those from `first` to
 * `end`. */
static bool has_provisional(const dc_type *type, uint32_t start, const char *bytes, uint32_t first,
                            uint32_t end) {
    if (type->kind == DC_KIND_ENTITY && start >= first && start + type->size <= end) {
        dc_entity entity;
        memcpy(&entity, bytes + (start - first), sizeof entity);
        return dc__entity_is_provisional(entity);
    }
    for (uint32_t i = 0; may_hold_entities(type) && i < type->count; i++) {
        const dc_type *part = type;
        const uint32_t offset = dc__type_member(&part, i);
        const bool has_tag = start >= first && start + sizeof(uint32_t) <= end;
        if (is_held(type, has_tag ? bytes + (start - first) : NULL, i) &&
            has_provisional(part, start + offset, bytes, first, end)) {
            return true;
        }
    }
    return false;
}

bool dc__bytes_are_provisional(const dc_type *type, const void *bytes) {
    return has_provisional(type, 0, bytes, 0, type->size);
}

bool dc__value_is_provisional(const dc__store *store, const dc_spawn_value *value,
                              uint32_t instances) {
    const dc_type *type = dc__store_type(store, value->component);
    if (!type || !may_hold_entities(type) || !value->data ||
        (value->size == 0 && value->offset > 0)) {
        return false;
    }
    const uint32_t end = value->offset + dc__spawn_value_size(value, type);
    for (size_t i = 0; i < instances && (i == 0 || value->stride > 0); i++) {
        if (has_provisional(type, 0, (const char *)value->data + i * value->stride, value->offset,
                            end)) {
            return true;
        }
    }
    return false;
}
