/* `diecast export editor-schema`. It holds what Diecast checks in every layer: names and types.
 * Bounds and `required` depend on the merged layers, so one file cannot be judged by them.
 *
 * grammar.json is the part that every project shares. It is draft-07, which editors support best,
 * and has no `if`, behind which VS Code offers no values. A list of types is preferred to `anyOf`,
 * so that a mistake is reported as itself. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "common/names.h"
#include "diecast/prefab.h"
#include "export/export.h"
#include "shared/embedded.h"

extern const dc__embedded cli_prefab_grammar[];

/* Where a value stands decides which operators it may be. */
typedef enum place {
    AS_COMPONENT,
    IN_LAYER,
    IN_ARRAY, /* only draws and $expr */
    PLACE_COUNT
} place;

/* The definition with a pending value's position as its name is written in its turn. */
typedef struct pending {
    const dc_type *type;
    place where;
} pending;

typedef struct exporter {
    dc_world *world;
    pending *values;
    size_t count;
    size_t capacity;
    size_t shared[PLACE_COUNT][DC_KIND_UNION + 1]; /* positions plus one, of types without parts */
} exporter;

/* A schema whose only keyword, so far, is `type`. */
static cJSON *of_type(const char *type) {
    cJSON *schema = cJSON_CreateObject();
    dc__put_text(schema, "type", type);
    return schema;
}

static cJSON *of_type_or_null(const char *type) {
    cJSON *schema = cJSON_CreateObject();
    dc__put(schema, "type", cJSON_CreateStringArray((const char *[]){type, "null"}, 2));
    return schema;
}

static cJSON *ref_to(const char *definition) {
    char *pointer = cli_format("#/definitions/%s", definition);
    cJSON *schema = cJSON_CreateObject();
    dc__put_text(schema, "$ref", pointer);
    free(pointer);
    return schema;
}

static cJSON *ref_to_value(size_t id) {
    char *name = cli_format("v%zu", id);
    cJSON *schema = ref_to(name);
    free(name);
    return schema;
}

/* Of two that fit equally badly, an editor explains the first. */
static cJSON *any_of(cJSON *first, cJSON *second) {
    cJSON *schema = cJSON_CreateObject();
    cJSON *alternatives = dc__put_array(schema, "anyOf");
    dc__put(alternatives, NULL, first);
    dc__put(alternatives, NULL, second);
    return schema;
}

static cJSON *or_null(cJSON *schema) {
    return any_of(schema, of_type("null"));
}

/* Ends an object's schema: besides its `properties`, it takes only comments. */
static cJSON *close_object(cJSON *schema) {
    dc__put_object(dc__put_object(schema, "patternProperties"), "^(//|[$]comment$|[$]schema$)");
    dc__put_bool(schema, "additionalProperties", false);
    return schema;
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

/* The members of a `properties`, of which there are none twice. */
typedef struct property_list {
    cJSON *members;
    cli_name_set keys;
} property_list;

/* Returns the schema, or deletes it and returns null if the key is taken. */
static cJSON *put_property(property_list *list, const char *key, cJSON *schema) {
    return dc__put(cli_name_set_add(&list->keys, key) ? list->members : NULL, key, schema);
}

static void put_annotated(property_list *list, const char *key, const dc_type *type, size_t id) {
    static const char *const keywords[] = {"title", "description", "default"};
    cJSON *schema = put_property(list, key, ref_to_value(id));
    for (size_t i = 0; i < CLI_COUNT(keywords); i++) {
        if (dc_type_keyword(type, keywords[i])) {
            dc__put(schema, keywords[i], dc__raw_value(dc_type_keyword(type, keywords[i])));
        }
    }
}

static void put_earlier_name(property_list *list, const char *key, const char *current, size_t id) {
    char *message = cli_format("This is now called %s.", current);
    cJSON *schema = put_property(list, key, ref_to_value(id));
    dc__put_bool(schema, "doNotSuggest", true);
    dc__put_text(schema, "deprecationMessage", message);
    free(message);
}

/* A type's `x-was`, which is a string or an array of them. Null past the last. */
static const char *earlier_name(const dc_type *type, size_t index) {
    const dc_json *was = dc_type_keyword(type, "x-was");
    return dc_json_string(index == 0 && dc_json_string(was) ? was : dc_json_item(was, index));
}

static cJSON *make_replace(size_t id) {
    cJSON *schema = ref_to_value(id);
    dc__put_text(schema, "description", "This value, whatever was inherited.");
    return schema;
}

/* Adds $expr and $pick, which give a value of any type, to a schema that has `properties`. */
static void put_computed(cJSON *schema, size_t id) {
    cJSON *operators = cJSON_GetObjectItemCaseSensitive(schema, "properties");
    dc__put(operators, "$expr", ref_to("expr"));
    cJSON *pick = dc__put(operators, "$pick", of_type("array"));
    dc__put_text(pick, "description", "Each instance gets one of these.");
    dc__put(pick, "items", ref_to_value(id));
    dc__put_count(pick, "minItems", 1);
    dc__put(operators, "$weights", ref_to("weights"));
    dc__put(dc__put_array(schema, "allOf"), NULL, ref_to("computed"));
}

static void put_field(exporter *work, property_list *list, const dc_type *type,
                      const dc_field *field, place where) {
    const size_t id = define(work, field->type, where);
    put_annotated(list, field->name, field->type, id);
    for (size_t i = 0; earlier_name(field->type, i); i++) {
        const char *name = earlier_name(field->type, i);
        dc_field found = {0};
        if (dc_type_find_field(type, name, &found) == DC_OK && found.name == field->name) {
            put_earlier_name(list, name, field->name, id);
        }
    }
}

static cJSON *make_struct(exporter *work, pending value, size_t id) {
    const bool layered = value.where <= IN_LAYER;
    cJSON *schema = value.where == AS_COMPONENT ? of_type_or_null("object") : of_type("object");
    property_list list = {dc__put_object(schema, "properties")};
    if (layered) {
        put_property(&list, "$replace", make_replace(id));
    }
    if (value.where == AS_COMPONENT) {
        put_property(&list, "$enabled", ref_to("enabled"));
    } else {
        put_computed(schema, id);
    }
    for (uint32_t i = 0; i < dc_type_count(value.type); i++) {
        put_field(work, &list, value.type, dc_type_field(value.type, i),
                  layered ? IN_LAYER : IN_ARRAY);
    }
    cli_name_set_free(&list.keys);
    return close_object(schema);
}

static cJSON *make_map(exporter *work, pending value, size_t id) {
    const bool layered = value.where == IN_LAYER;
    const size_t item = define(work, dc_type_item(value.type), layered ? IN_LAYER : IN_ARRAY);
    cJSON *schema = of_type("object");
    dc__put_text(dc__put_object(schema, "propertyNames"), "pattern",
                 layered ? "^([^$]|[$][$]|$|[$](expr|pick|weights|replace)$)"
                         : "^([^$]|[$][$]|$|[$](expr|pick|weights)$)");
    cJSON *operators = dc__put_object(schema, "properties");
    if (layered) {
        dc__put(operators, "$replace", make_replace(id));
    }
    put_computed(schema, id);
    dc__put(schema, "additionalProperties", or_null(ref_to_value(item)));
    return schema;
}

static cJSON *make_integer(const dc_type *type) {
    const uint64_t all_ones = UINT64_MAX >> (64 - 8 * dc_type_size(type));
    const bool is_signed = dc_type_kind(type) < DC_KIND_UINT8;
    cJSON *schema = of_type("integer");
    dc__put_number(schema, "minimum", "%" PRId64, is_signed ? -(int64_t)(all_ones / 2) - 1 : 0);
    dc__put_count(schema, "maximum", is_signed ? all_ones / 2 : all_ones);
    return schema;
}

static cJSON *make_enum(const dc_type *type) {
    cJSON *schema = cJSON_CreateObject();
    cJSON *names = dc__put_array(schema, "enum");
    for (uint32_t i = 0; i < dc_type_count(type); i++) {
        dc__put_text(names, NULL, dc_type_enum_name(type, i));
    }
    return schema;
}

static cJSON *make_array(const dc_type *type, size_t item) {
    cJSON *schema = of_type("array");
    dc__put(schema, "items", ref_to_value(item));
    if (dc_type_kind(type) == DC_KIND_ARRAY) {
        dc__put_count(schema, "minItems", dc_type_count(type));
        dc__put_count(schema, "maxItems", dc_type_count(type));
    }
    return schema;
}

/* A value as it is written without an operator. `item` defines an array's or a list's items. */
static cJSON *make_literal(const dc_type *type, size_t item) {
    switch (dc_type_kind(type)) {
    case DC_KIND_BOOL:
        return of_type("boolean");
    case DC_KIND_FLOAT:
    case DC_KIND_DOUBLE:
        return of_type("number");
    case DC_KIND_STRING:
        return of_type("string");
    case DC_KIND_ENTITY:
        return of_type_or_null("string");
    case DC_KIND_PREFAB:
        return or_null(ref_to("concrete-prefab-name"));
    case DC_KIND_ENUM:
        return make_enum(type);
    case DC_KIND_ARRAY:
    case DC_KIND_LIST:
        return make_array(type, item);
    default:
        return make_integer(type);
    }
}

static bool is_number(dc_kind kind) {
    return kind >= DC_KIND_INT8 && kind <= DC_KIND_DOUBLE;
}

/* The items of an $append or a $remove. */
static cJSON *make_splice(size_t item, const char *description) {
    cJSON *schema = cJSON_CreateObject();
    dc__put_text(schema, "description", description);
    dc__put(schema, "type", cJSON_CreateStringArray((const char *[]){"array", "object"}, 2));
    dc__put(schema, "items", ref_to_value(item));
    dc__put(dc__put_array(schema, "allOf"), NULL, ref_to("expression"));
    return schema;
}

/* Lets an object's other members be the rows of a list with an x-key. */
static cJSON *open_to_rows(exporter *work, cJSON *schema, pending value) {
    const size_t row = define(work, dc_type_item(value.type), value.where);
    dc__put(dc__put_object(schema, "patternProperties"), "^([^$]|[$][$]|$)",
            or_null(ref_to_value(row)));
    dc__put_bool(schema, "additionalProperties", false);
    return schema;
}

/* What the items of a $remove are: keys if the list has them. */
static size_t define_removed(exporter *work, const dc_type *list, size_t item) {
    const dc_field *key = dc_type_key(list);
    return key ? define(work, key->type, IN_ARRAY) : item;
}

/* Adds the keywords for an object, which leave values of other types alone. */
static cJSON *put_operators(exporter *work, cJSON *schema, pending value, size_t id, size_t item) {
    const dc_kind kind = dc_type_kind(value.type);
    dc__put_count(schema, "minProperties", dc_type_key(value.type) ? 0 : 1);
    cJSON *operators = dc__put_object(schema, "properties");
    if (is_number(kind)) {
        dc__put(operators, "$random", ref_to("random"));
        dc__put(operators, "$step", ref_to("step"));
    }
    if (is_number(kind) && value.where == IN_LAYER) {
        dc__put(operators, "$mul", ref_to("mul"));
        dc__put(operators, "$add", ref_to("add"));
    }
    if (kind == DC_KIND_LIST && value.where == IN_LAYER) {
        dc__put(operators, "$append", make_splice(item, "Items to add to the inherited ones."));
        dc__put(
            operators, "$remove",
            make_splice(define_removed(work, value.type, item), "Inherited items to leave out."));
    }
    if (value.where == IN_LAYER) {
        dc__put(operators, "$replace", make_replace(id));
    }
    put_computed(schema, id);
    return dc_type_key(value.type) ? open_to_rows(work, schema, value) : close_object(schema);
}

/* A value for which an object can only be an operator. */
static cJSON *make_whole(exporter *work, pending value, size_t id) {
    const dc_type *item_type = dc_type_item(value.type);
    const size_t item = item_type ? define(work, item_type, IN_ARRAY) : 0;
    cJSON *literal = make_literal(value.type, item);
    cJSON *type = cJSON_DetachItemFromObjectCaseSensitive(literal, "type");
    if (!type) {
        return any_of(literal, put_operators(work, of_type("object"), value, id, item));
    }
    cJSON *types =
        cJSON_IsArray(type) ? dc__put(literal, "type", type) : dc__put_array(literal, "type");
    if (types != type) {
        dc__put(types, NULL, type);
    }
    dc__put_text(types, NULL, "object");
    return put_operators(work, literal, value, id, item);
}

/* A layer need not repeat a union's tag, so it may be any alternative that has its fields. */
static cJSON *make_variant(exporter *work, pending value, size_t id) {
    cJSON *schema = cJSON_CreateObject();
    cJSON *alternatives = dc__put_array(schema, "anyOf");
    for (uint32_t i = 1; i < dc_type_count(value.type); i++) {
        const dc_type *held = dc_type_field(value.type, i)->type;
        dc__put(alternatives, NULL, ref_to_value(define(work, held, value.where)));
    }
    dc__put(alternatives, NULL, put_operators(work, of_type("object"), value, id, 0));
    if (dc_type_kind(value.type) == DC_KIND_OPTIONAL) {
        dc__put(alternatives, NULL, of_type("null"));
    }
    return schema;
}

static cJSON *make_value(exporter *work, size_t id) {
    const pending value = work->values[id];
    switch (dc_type_kind(value.type)) {
    case DC_KIND_STRUCT:
        return make_struct(work, value, id);
    case DC_KIND_MAP:
        return make_map(work, value, id);
    case DC_KIND_OPTIONAL:
    case DC_KIND_UNION:
        return make_variant(work, value, id);
    case DC_KIND_JSON:
        return cJSON_CreateObject();
    default:
        return make_whole(work, value, id);
    }
}

static cJSON *make_components(exporter *work) {
    const cli_named_list components = cli_components_sorted(work->world);
    cJSON *schema = of_type("object");
    dc__put_text(schema, "description",
                 "The components that it adds or edits; null removes an inherited one.");
    property_list list = {dc__put_object(schema, "properties")};
    for (size_t i = 0; i < components.count; i++) {
        const cli_named each = components.at[i];
        const size_t id = define(work, each.type, AS_COMPONENT);
        put_annotated(&list, each.name, each.type, id);
        for (size_t j = 0; earlier_name(each.type, j); j++) {
            const dc_component found = dc_component_named(work->world, earlier_name(each.type, j));
            if (found.id && strcmp(dc_component_name(work->world, found), each.name) == 0) {
                put_earlier_name(&list, earlier_name(each.type, j), each.name, id);
            }
        }
    }
    cli_name_set_free(&list.keys);
    free(components.at);
    return close_object(schema);
}

/* The keys that the schema of `components` takes. */
static cJSON *make_component_names(const cJSON *components) {
    const cJSON *each = cJSON_GetObjectItemCaseSensitive(components, "properties")->child;
    cJSON *schema = cJSON_CreateObject();
    cJSON *names = each ? dc__put_array(schema, "enum") : dc__put_object(schema, "not");
    for (; each; each = each->next) {
        dc__put_text(names, NULL, each->string);
    }
    return schema;
}

static cJSON *make_prefab_names(const dc_world *world, bool abstract_too) {
    const cli_named_list prefabs = cli_prefabs_sorted(world);
    cJSON *schema = cJSON_CreateObject();
    cJSON *names = NULL;
    cJSON *descriptions = NULL;
    for (size_t i = 0; i < prefabs.count; i++) {
        const char *description = dc_prefab_description(world, prefabs.at[i].prefab);
        if (abstract_too || !dc_prefab_is_abstract(world, prefabs.at[i].prefab)) {
            names = names ? names : dc__put_array(schema, "enum");
            descriptions = descriptions ? descriptions : dc__put_array(schema, "enumDescriptions");
            dc__put_text(names, NULL, prefabs.at[i].name);
            dc__put_text(descriptions, NULL, description ? description : "");
        }
    }
    if (!names) {
        dc__put_object(schema, "not");
    }
    free(prefabs.at);
    return schema;
}

char *cli_export_editor_schema(dc_world *world) {
    exporter work = {world};
    cJSON *root = cJSON_Parse(cli_prefab_grammar->bytes); /* this command has no other thread */
    cJSON *definitions = cJSON_GetObjectItemCaseSensitive(root, "definitions");
    const cJSON *components = dc__put(definitions, "components", make_components(&work));
    dc__put(definitions, "component-name", make_component_names(components));
    dc__put(definitions, "prefab-name", make_prefab_names(world, true));
    dc__put(definitions, "concrete-prefab-name", make_prefab_names(world, false));
    for (size_t id = 0; id < work.count; id++) {
        char *name = cli_format("v%zu", id);
        dc__put(definitions, name, make_value(&work, id));
        free(name);
    }
    free(work.values);
    char *json = cli_json_take(root, true);
    char *text = cli_format("%s\n", json);
    free(json);
    return text;
}
