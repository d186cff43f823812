/* `diecast export editor-schema`. It holds what Diecast checks in every layer: names and types.
 * Bounds and `required` depend on the merged layers, so one file cannot be judged by them. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "diecast/prefab.h"
#include "export/editor_grammar.h"
#include "export/export.h"
#include "export/shared.h"

/* Where a value stands decides which operators it may be. */
typedef enum place {
    AS_COMPONENT,
    IN_LAYER,
    IN_FIXED_ARRAY, /* $random and $step only */
    IN_ARRAY,       /* none */
    PLACE_COUNT
} place;

/* The definition with a pending value's position as its name is written in its turn. */
typedef struct pending {
    const dc_type *type;
    place where;
} pending;

typedef struct exporter {
    dc_world *world;
    cli_writer out;
    pending *values;
    size_t count;
    size_t capacity;
    size_t shared[PLACE_COUNT][DC_KIND_JSON + 1]; /* positions plus one, of types without parts */
} exporter;

/* As cli_write, but a ' in the format stands for a ". */
__attribute__((format(printf, 2, 3))) static void put(exporter *work, const char *format, ...) {
    char *quoted = cli_copy(format);
    for (char *quote = strchr(quoted, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    va_list arguments;
    va_start(arguments, format);
    cli_write_list(&work->out, quoted, arguments);
    va_end(arguments);
    free(quoted);
}

static size_t define(exporter *work, const dc_type *type, place where) {
    const bool plain = dc_type_count(type) == 0 && !dc_type_item(type);
    size_t *shared = &work->shared[where][dc_type_kind(type)];
    if (plain && *shared) {
        return *shared - 1;
    }
    work->values = cli_reserve(work->values, &work->capacity, work->count + 1, sizeof(pending));
    work->values[work->count++] = (pending){type, where};
    if (plain) {
        *shared = work->count;
    }
    return work->count - 1;
}

static void put_annotation(exporter *work, const dc_type *type, const char *keyword) {
    char *value = cli_json_print(dc_type_keyword(type, keyword));
    if (value) {
        put(work, ", '%s': ", keyword);
        cli_write_raw(&work->out, value);
    }
    free(value);
}

/* The members of a `properties`, of which there are none twice. */
typedef struct property_list {
    cli_name_set keys;
    size_t written;
} property_list;

static bool start_property(exporter *work, property_list *list, const char *key) {
    if (!cli_name_set_add(&list->keys, key)) {
        return false;
    }
    put(work, list->written++ ? ",\n  '%s': " : "\n  '%s': ", key);
    return true;
}

static void put_property(exporter *work, property_list *list, const char *key, const dc_type *type,
                         size_t id) {
    if (start_property(work, list, key)) {
        put(work, "{'$ref': '#/definitions/v%zu'", id);
        put_annotation(work, type, "title");
        put_annotation(work, type, "description");
        put_annotation(work, type, "default");
        put(work, "}");
    }
}

static void put_earlier_name(exporter *work, property_list *list, const char *key,
                             const char *current, size_t id) {
    if (start_property(work, list, key)) {
        put(work,
            "{'$ref': '#/definitions/v%zu', 'doNotSuggest': true, "
            "'deprecationMessage': 'This is now called %s.'}",
            id, current);
    }
}

/* A type's `x-was`, which is a string or an array of them. Null past the last. */
static const char *earlier_name(const dc_type *type, size_t index) {
    const dc_json *was = dc_type_keyword(type, "x-was");
    return dc_json_string(index == 0 && dc_json_string(was) ? was : dc_json_item(was, index));
}

static void put_replace(exporter *work, size_t id) {
    put(work,
        "{'$ref': '#/definitions/v%zu', 'description': 'This value, whatever was inherited.'}", id);
}

static void put_field(exporter *work, property_list *list, const dc_type *type,
                      const dc_field *field, place where) {
    const size_t id = define(work, field->type, where);
    put_property(work, list, field->name, field->type, id);
    for (size_t i = 0; earlier_name(field->type, i); i++) {
        const char *name = earlier_name(field->type, i);
        dc_field found = {0};
        if (dc_type_find_field(type, name, &found) == DC_OK && found.name == field->name) {
            put_earlier_name(work, list, name, field->name, id);
        }
    }
}

static void put_struct(exporter *work, pending value, size_t id) {
    const bool layered = value.where <= IN_LAYER;
    property_list list = {0};
    put(work, value.where == AS_COMPONENT ? "{'type': ['object', 'null'], 'properties': {"
                                          : "{'type': 'object', 'properties': {");
    if (layered && start_property(work, &list, "$replace")) {
        put_replace(work, id);
    }
    if (value.where == AS_COMPONENT && start_property(work, &list, "$enabled")) {
        put(work, "{'$ref': '#/definitions/enabled'}");
    }
    for (uint32_t i = 0; i < dc_type_count(value.type); i++) {
        put_field(work, &list, value.type, dc_type_field(value.type, i),
                  layered ? IN_LAYER : IN_ARRAY);
    }
    put(work, "},\n  " CLI_ONLY_COMMENTS "}");
    cli_name_set_free(&list.keys);
}

static void put_map(exporter *work, pending value, size_t id) {
    const bool layered = value.where == IN_LAYER;
    const size_t item = define(work, dc_type_item(value.type), layered ? IN_LAYER : IN_ARRAY);
    put(work, "{'type': 'object', 'propertyNames': {'pattern': '^([^$]|[$][$]|$%s)'}, ",
        layered ? "|[$]replace$" : "");
    if (layered) {
        put(work, "'properties': {'$replace': ");
        put_replace(work, id);
        put(work, "}, ");
    }
    put(work,
        "'additionalProperties': {'if': {'type': 'null'}, 'else': {'$ref': "
        "'#/definitions/v%zu'}}}",
        item);
}

static void put_integer(exporter *work, const dc_type *type) {
    const uint64_t all_ones = UINT64_MAX >> (64 - 8 * dc_type_size(type));
    if (dc_type_kind(type) >= DC_KIND_UINT8) {
        put(work, "{'type': 'integer', 'minimum': 0, 'maximum': %" PRIu64 "}", all_ones);
    } else {
        put(work, "{'type': 'integer', 'minimum': -%" PRIu64 ", 'maximum': %" PRIu64 "}",
            all_ones / 2 + 1, all_ones / 2);
    }
}

/* A value as it is written without an operator. `item` defines an array's or a list's items. */
static void put_literal(exporter *work, const dc_type *type, size_t item) {
    const uint32_t count = dc_type_count(type);
    switch (dc_type_kind(type)) {
    case DC_KIND_BOOL:
        put(work, "{'type': 'boolean'}");
        break;
    case DC_KIND_FLOAT:
    case DC_KIND_DOUBLE:
        put(work, "{'type': 'number'}");
        break;
    case DC_KIND_STRING:
        put(work, "{'type': 'string'}");
        break;
    case DC_KIND_ENTITY:
        put(work, "{'type': ['string', 'null']}");
        break;
    case DC_KIND_PREFAB:
        put(work,
            "{'if': {'type': 'null'}, 'else': {'$ref': '#/definitions/concrete-prefab-name'}}");
        break;
    case DC_KIND_ENUM:
        for (uint32_t i = 0; i < count; i++) {
            put(work, i ? ", '%s'" : "{'enum': ['%s'", dc_type_enum_name(type, i));
        }
        put(work, "]}");
        break;
    case DC_KIND_ARRAY:
        put(work,
            "{'type': 'array', 'items': {'$ref': '#/definitions/v%zu'}, 'minItems': %u, "
            "'maxItems': %u}",
            item, count, count);
        break;
    case DC_KIND_LIST:
        put(work, "{'type': 'array', 'items': {'$ref': '#/definitions/v%zu'}}", item);
        break;
    default:
        put_integer(work, type);
    }
}

static bool is_number(dc_kind kind) {
    return kind >= DC_KIND_INT8 && kind <= DC_KIND_DOUBLE;
}

static void put_operators(exporter *work, pending value, size_t id, size_t item) {
    const dc_kind kind = dc_type_kind(value.type);
    put(work, "{'minProperties': 1, 'properties': {");
    if (is_number(kind)) {
        put(work, "'$random': {'$ref': '#/definitions/random'}, "
                  "'$step': {'$ref': '#/definitions/step'}");
    }
    if (is_number(kind) && value.where == IN_LAYER) {
        put(work,
            ", '$mul': {'$ref': '#/definitions/mul'}, '$add': {'$ref': '#/definitions/add'}, ");
    }
    if (kind == DC_KIND_LIST) {
        put(work,
            "'$append': {'description': 'Items to add to the inherited ones.', 'type': 'array', "
            "'items': {'$ref': '#/definitions/v%zu'}}, "
            "'$remove': {'description': 'Inherited items to leave out.', 'type': 'array', "
            "'items': {'$ref': '#/definitions/v%zu'}}, ",
            item, item);
    }
    if (value.where == IN_LAYER) {
        put(work, "'$replace': ");
        put_replace(work, id);
    }
    put(work, "}, " CLI_ONLY_COMMENTS "}");
}

/* A value for which an object can only be an operator. */
static void put_whole(exporter *work, pending value, size_t id) {
    const dc_kind kind = dc_type_kind(value.type);
    const dc_type *item_type = dc_type_item(value.type);
    const bool draws = kind == DC_KIND_ARRAY && value.where != IN_ARRAY;
    const size_t item = item_type ? define(work, item_type, draws ? IN_FIXED_ARRAY : IN_ARRAY) : 0;
    if (value.where == IN_LAYER || (value.where == IN_FIXED_ARRAY && is_number(kind))) {
        put(work, "{'if': {'type': 'object'},\n  'then': ");
        put_operators(work, value, id, item);
        put(work, ",\n  'else': ");
        put_literal(work, value.type, item);
        put(work, "}");
    } else {
        put_literal(work, value.type, item);
    }
}

static void put_value(exporter *work, size_t id) {
    const pending value = work->values[id];
    put(work, ",\n'v%zu': ", id);
    switch (dc_type_kind(value.type)) {
    case DC_KIND_STRUCT:
        put_struct(work, value, id);
        break;
    case DC_KIND_MAP:
        put_map(work, value, id);
        break;
    case DC_KIND_JSON:
        put(work, "{}");
        break;
    default:
        put_whole(work, value, id);
    }
}

static void put_components(exporter *work) {
    size_t count = 0;
    cli_component *components = cli_components_sorted(work->world, &count);
    property_list list = {0};
    put(work,
        "'components': {'description': 'The components that it adds or edits; null removes an "
        "inherited one.', 'type': 'object', 'properties': {");
    for (size_t i = 0; i < count; i++) {
        const cli_component each = components[i];
        const size_t id = define(work, each.type, AS_COMPONENT);
        put_property(work, &list, each.name, each.type, id);
        for (size_t j = 0; earlier_name(each.type, j); j++) {
            dc_component found = {0};
            if (dc_component_find(work->world, earlier_name(each.type, j), &found) == DC_OK &&
                strcmp(dc_component_name(work->world, found), each.name) == 0) {
                put_earlier_name(work, &list, earlier_name(each.type, j), each.name, id);
            }
        }
    }
    put(work, "},\n  " CLI_ONLY_COMMENTS "}");
    cli_name_set_free(&list.keys);
    free(components);
}

static void put_prefab_names(exporter *work, const char *definition, bool abstract_too) {
    cli_strings names = {0};
    for (dc_prefab each = dc_prefab_next(work->world, (dc_prefab){0}); each.id;
         each = dc_prefab_next(work->world, each)) {
        if (abstract_too || !dc_prefab_is_abstract(work->world, each)) {
            cli_strings_take(&names, cli_copy(dc_prefab_name(work->world, each)));
        }
    }
    cli_strings_sort(&names);
    put(work, ",\n'%s': {", definition);
    for (size_t i = 0; i < names.count; i++) {
        put(work, i ? ",\n  '%s'" : "'enum': [\n  '%s'", names.items[i]);
    }
    for (size_t i = 0; i < names.count; i++) {
        dc_prefab prefab = {0};
        cli_require(dc_prefab_find(work->world, names.items[i], &prefab));
        const char *description = dc_prefab_description(work->world, prefab);
        put(work, i ? ", '%s'" : "],\n  'enumDescriptions': ['%s'", description ? description : "");
    }
    put(work, names.count ? "]}" : "'not': {}}");
    cli_strings_free(&names);
}

char *cli_export_editor_schema(dc_world *world) {
    exporter work = {world, {.syntax = CLI_SYNTAX_JSON}};
    for (const char *const *piece = CLI_EDITOR_GRAMMAR; *piece; piece++) {
        for (const char *at = *piece; *at; at++) {
            cli_write_bytes(&work.out, *at == '\'' ? "\"" : at, 1);
        }
    }
    put_components(&work);
    put_prefab_names(&work, "prefab-name", true);
    put_prefab_names(&work, "concrete-prefab-name", false);
    for (size_t id = 0; id < work.count; id++) {
        put_value(&work, id);
    }
    put(&work, "\n}\n}\n");
    free(work.values);
    return work.out.data;
}
