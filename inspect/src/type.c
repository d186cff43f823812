#include "type.h"

enum {
    DEEPEST = 8,
    MOST_TYPES = 2000 /* in one field */
};

static const char *const KIND_NAMES[] = {
    [DC_KIND_BOOL] = "bool",      [DC_KIND_INT8] = "integer",   [DC_KIND_INT16] = "integer",
    [DC_KIND_INT32] = "integer",  [DC_KIND_INT64] = "integer",  [DC_KIND_UINT8] = "integer",
    [DC_KIND_UINT16] = "integer", [DC_KIND_UINT32] = "integer", [DC_KIND_UINT64] = "integer",
    [DC_KIND_FLOAT] = "number",   [DC_KIND_DOUBLE] = "number",  [DC_KIND_ENUM] = "enum",
    [DC_KIND_PREFAB] = "prefab",  [DC_KIND_ENTITY] = "entity",  [DC_KIND_ARRAY] = "array",
    [DC_KIND_STRUCT] = "struct",  [DC_KIND_STRING] = "string",  [DC_KIND_LIST] = "list",
    [DC_KIND_MAP] = "map",        [DC_KIND_JSON] = "json",      [DC_KIND_OPTIONAL] = "optional",
    [DC_KIND_UNION] = "union"};

/* Those that the page gets as the schema has them. */
static const char *const KEYWORDS[] = {
    "description",      "format",           "minimum",    "maximum",
    "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "x-has"};

bool dc__is_number_type(const dc_type *type) {
    return dc_type_kind(type) >= DC_KIND_INT8 && dc_type_kind(type) <= DC_KIND_DOUBLE;
}

/* The default goes as text, since a browser would round a 64-bit integer. */
static void put_keywords(cJSON *out, const dc_type *type) {
    for (size_t i = 0; i < sizeof KEYWORDS / sizeof *KEYWORDS; i++) {
        const dc_json *value = dc_type_keyword(type, KEYWORDS[i]);
        if (value) {
            dc__put(out, KEYWORDS[i], dc__raw_value(value));
        }
    }
    const dc_json *start = dc_type_keyword(type, "default");
    dc_text text = {0};
    if (start) {
        dc__put(out, "default",
                dc_json_print(start, &text) == DC_OK ? cJSON_CreateString(text.data) : NULL);
    }
    dc_text_free(&text);
}

/* `budget` counts down the types that may still be told in full. */
static cJSON *describe(const dc_type *type, uint32_t depth, uint32_t *budget) {
    const dc_kind kind = depth<DEEPEST && * budget> 0 ? dc_type_kind(type) : DC_KIND_JSON;
    cJSON *out = cJSON_CreateObject();
    *budget -= *budget > 0;
    dc__put_text(out, "kind", KIND_NAMES[kind]);
    put_keywords(out, type);
    if (kind == DC_KIND_ENUM) {
        cJSON *names = dc__put_array(out, "names");
        for (uint32_t i = 0; i < dc_type_count(type); i++) {
            dc__put_text(names, NULL, dc_type_enum_name(type, i));
        }
    } else if (kind == DC_KIND_ARRAY || kind == DC_KIND_LIST || kind == DC_KIND_MAP) {
        dc__put_count(out, "count", kind == DC_KIND_ARRAY ? dc_type_count(type) : 0);
        dc__put(out, "item", describe(dc_type_item(type), depth + 1, budget));
    } else if (kind == DC_KIND_OPTIONAL) {
        dc__put(out, "item", describe(dc_type_field(type, 1)->type, depth + 1, budget));
    } else if (kind == DC_KIND_STRUCT || kind == DC_KIND_UNION) {
        cJSON *fields = dc__put_array(out, "fields");
        for (uint32_t i = 0; i < dc_type_count(type); i++) {
            const dc_field *field = dc_type_field(type, i);
            cJSON *item = dc__put_object(fields, NULL);
            dc__put_text(item, "name", field->name);
            dc__put(item, "type", describe(field->type, depth + 1, budget));
        }
    }
    return out;
}

cJSON *dc__page_type(const dc_type *type) {
    return describe(type, 0, &(uint32_t){MOST_TYPES});
}
