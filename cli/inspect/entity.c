/* One entity: dc_entity_explain's values, each with what an editor needs to know of its type. */
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "diecast/diecast.h"
#include "inspect/methods.h"

/* Writes `,"key":` and the object's member of that name, or null: as a string of JSON if `quoted`.
 */
static void write_member(cli_writer *out, const dc_json *object, const char *key, bool quoted) {
    char *json = cli_json_print(dc_json_find(object, key));
    cli_write(out, ",\"%s\":", key);
    if (quoted || !json) {
        cli_write_json_string(out, json);
    } else {
        cli_write_raw(out, json);
    }
    free(json);
}

/* A struct's field whose name starts a dotted path, or null. A name may have dots of its own. */
static const dc_field *first_field(const dc_type *type, const char *path) {
    const dc_field *longest = NULL;
    for (uint32_t i = 0; dc_type_field(type, i); i++) {
        const dc_field *field = dc_type_field(type, i);
        const size_t length = strlen(field->name);
        if (strncmp(path, field->name, length) == 0 &&
            (path[length] == '\0' || path[length] == '.') &&
            (!longest || length > strlen(longest->name))) {
            longest = field;
        }
    }
    return longest;
}

/* Writes the keys that lead to a field, and returns its type. */
static const dc_type *write_keys(cli_writer *out, const dc_type *type, const char *path) {
    cli_write(out, ",\"keys\":[");
    const dc_field *field = NULL;
    for (const char *rest = path; *rest && (field = first_field(type, rest));) {
        cli_write(out, "%s\"%s\"", rest == path ? "" : ",", field->name);
        type = field->type;
        rest += strlen(field->name);
        rest += *rest == '.';
    }
    cli_write(out, "]");
    return type;
}

static void write_reference(cli_writer *out, dc_world *world, const char *id) {
    dc_entity target = {0};
    dc_text path = {0};
    if (id && dc_entity_find(world, target, id, &target) == DC_OK) {
        cli_require(dc_entity_path(world, target, &path));
    }
    cli_write_json_string(out, path.data ? path.data : id);
    dc_text_free(&path);
}

/* Writes a value as a designer would type it: with "$$" in a map's keys, and paths for ids. */
static void write_as_input(cli_writer *out, dc_world *world, const dc_type *type,
                           const dc_json *value) {
    const dc_kind kind = dc_type_kind(type);
    const bool is_object = kind == DC_KIND_STRUCT || kind == DC_KIND_MAP;
    if (kind == DC_KIND_ENTITY) {
        write_reference(out, world, dc_json_string(value));
        return;
    }
    if (!is_object && kind != DC_KIND_ARRAY && kind != DC_KIND_LIST) {
        char *json = cli_json_print(value);
        cli_write_raw(out, json);
        free(json);
        return;
    }
    cli_write(out, is_object ? "{" : "[");
    for (uint32_t i = 0; i < dc_json_count(value); i++) {
        const dc_json *member = dc_json_item(value, i);
        const char *key = dc_json_key(member);
        cli_write(out, i ? "," : "");
        if (is_object) {
            cli_write(out, "\"%s%s\":", kind == DC_KIND_MAP && key[0] == '$' ? "$" : "", key);
        }
        write_as_input(out, world,
                       kind == DC_KIND_STRUCT ? dc_type_field(type, i)->type : dc_type_item(type),
                       member);
    }
    cli_write(out, is_object ? "}" : "]");
}

/* As write_member with `quoted`, for a value of a type. */
static void write_input(cli_writer *out, dc_world *world, const dc_type *type, const dc_json *item,
                        const char *key) {
    cli_writer json = {.syntax = CLI_SYNTAX_JSON};
    if (dc_json_find(item, key)) {
        write_as_input(&json, world, type, dc_json_find(item, key));
    }
    cli_write(out, ",\"%s\":", key);
    cli_write_json_string(out, json.data);
    cli_writer_free(&json);
}

/* Which of the page's editors suits a type. */
static const char *name_editor(const dc_type *type) {
    switch (dc_type_kind(type)) {
    case DC_KIND_BOOL:
    case DC_KIND_ENUM:
        return "choice";
    case DC_KIND_STRING:
        return "text";
    case DC_KIND_PREFAB:
        return "prefab";
    case DC_KIND_ENTITY:
        return "entity";
    case DC_KIND_MAP:
    case DC_KIND_JSON:
        return "whole";
    case DC_KIND_ARRAY:
    case DC_KIND_LIST:
        return "list";
    default:
        return "json";
    }
}

static void write_type(cli_writer *out, const dc_type *type) {
    cli_write(out, ",\"editor\":\"%s\",\"description\":", name_editor(type));
    cli_write_json_string(out, dc_json_string(dc_type_keyword(type, "description")));
    cli_write(out, ",\"choices\":[%s", dc_type_kind(type) == DC_KIND_BOOL ? "false,true" : "");
    for (uint32_t i = 0; dc_type_kind(type) == DC_KIND_ENUM && i < dc_type_count(type); i++) {
        cli_write(out, "%s\"%s\"", i ? "," : "", dc_type_enum_name(type, i));
    }
    cli_write(out, "]");
}

static void write_layers(cli_writer *out, const dc_json *layers) {
    cli_write(out, ",\"layers\":[");
    for (size_t i = 0; i < dc_json_count(layers); i++) {
        const dc_json *layer = dc_json_item(layers, i);
        cli_write(out, "%s{\"layer\":", i ? "," : "");
        cli_write_json_string(out, cli_json_text(layer, "layer"));
        write_member(out, layer, "file", false);
        write_member(out, layer, "line", false);
        write_member(out, layer, "stated", true);
        cli_write(out, "}");
    }
    cli_write(out, "]");
}

static void write_value(cli_writer *out, dc_world *world, dc_entity entity, const dc_json *item) {
    const char *name = cli_json_text(item, "component");
    dc_component component = {0};
    cli_require(dc_component_find(world, name, &component));
    cli_write(out, "{\"component\":\"%s\",\"enabled\":%s", name,
              dc_entity_is_enabled(world, entity, component) ? "true" : "false");
    write_member(out, item, "field", false);
    write_member(out, item, "differs", false);
    const dc_type *type =
        write_keys(out, dc_component_type(world, component), cli_json_text(item, "field"));
    write_input(out, world, type, item, "value");
    write_input(out, world, type, item, "defined");
    write_type(out, type);
    write_layers(out, dc_json_find(item, "layers"));
    cli_write(out, "}");
}

static void write_heading(cli_writer *out, const dc_world *world, dc_entity entity) {
    char id[DC_ENTITY_ID_SIZE];
    dc_text text = {0};
    const dc_prefab prefab = dc_entity_prefab(world, entity);
    cli_write(out, "\"id\":\"%s\",\"prefab\":", dc_entity_id(entity, id));
    cli_write_json_string(out, prefab.id ? dc_prefab_name(world, prefab) : NULL);
    cli_require(dc_entity_name(world, entity, &text));
    cli_write(out, ",\"name\":");
    cli_write_json_string(out, text.data);
    dc_text_free(&text);
    cli_require(dc_entity_path(world, entity, &text));
    cli_write(out, ",\"path\":");
    cli_write_json_string(out, text.data);
    dc_text_free(&text);
    cli_write(out, ",\"ancestors\":[");
    const char *comma = "";
    for (dc_entity above = dc_entity_parent(world, entity); above.bits;
         above = dc_entity_parent(world, above)) {
        cli_write(out, "%s\"%s\"", comma, dc_entity_id(above, id));
        comma = ",";
    }
    cli_write(out, "]");
}

void cli_inspect_entity(cli_rpc_call *call) {
    dc_world *world = call->world;
    dc_entity entity = {0};
    dc_text text = {0};
    const char *path = cli_json_text(call->params, "entity");
    if (!cli_rpc_check(call, dc_entity_find(world, (dc_entity){0}, path, &entity)) ||
        !cli_rpc_check(call, dc_entity_explain(world, entity, &text))) {
        return;
    }
    dc_json_document *document = cli_json_read(&text);
    const dc_json *items = dc_json_root(document);
    cli_writer *out = cli_rpc_result(call);
    cli_write(out, "{");
    write_heading(out, world, entity);
    cli_write(out, ",\"values\":[");
    for (size_t i = 0; i < dc_json_count(items); i++) {
        cli_write_raw(out, i ? "," : "");
        write_value(out, world, entity, dc_json_item(items, i));
    }
    cli_write(out, "]}");
    dc_json_free(document);
    dc_text_free(&text);
}
