#include "schema/keyword.h"

#include "base/scope.h"
#include "base/suggest.h"

#include <math.h>

typedef enum shape {
    ANY,
    BOOL,
    TEXT,
    NUMBER,
    POSITIVE,
    COUNT,
    ARRAY,
    NAMES,
    NAME_OR_NAMES,
    TYPE,
    POLICY,
    SCHEMA,
    SCHEMA_OR_TUPLE,
    SCHEMA_ARRAY,
    SCHEMA_MAP,
    NAMES_MAP,
    SCHEMA_OR_NAMES_MAP,
    UNSUPPORTED
} shape;

static const char *const EXPECTED[UNSUPPORTED] = {
    [BOOL] = "true or false",
    [TEXT] = "a string",
    [NUMBER] = "a finite number",
    [POSITIVE] = "a number above 0",
    [COUNT] = "a whole number, 0 or more",
    [ARRAY] = "an array",
    [NAMES] = "an array of strings",
    [NAME_OR_NAMES] = "a string or an array of strings",
    [TYPE] = "the name of a type, or an array of such names",
    [POLICY] = "\"always\", \"untouched\" or \"never\"",
    [SCHEMA] = "a schema (an object, true or false)",
    [SCHEMA_OR_TUPLE] = "a schema (an object, true or false)",
    [SCHEMA_ARRAY] = "an array of one or more schemas",
    [SCHEMA_MAP] = "an object whose values are schemas",
    [NAMES_MAP] = "an object whose values are arrays of strings",
    [SCHEMA_OR_NAMES_MAP] = "an object whose values are schemas or arrays of strings",
};

static const struct {
    const char *name;
    shape shape;
    uint32_t types;
} KEYWORDS[] = {
    [DC__KEY_TYPE] = {"type", TYPE, DC__IS_ANYTHING},
    [DC__KEY_REF] = {"$ref", TEXT, DC__IS_ANYTHING},
    [DC__KEY_CONST] = {"const", ANY, DC__IS_ANYTHING},
    [DC__KEY_ENUM] = {"enum", ARRAY, DC__IS_ANYTHING},
    [DC__KEY_MINIMUM] = {"minimum", NUMBER, DC__IS_NUMBER},
    [DC__KEY_EXCLUSIVE_MINIMUM] = {"exclusiveMinimum", NUMBER, DC__IS_NUMBER},
    [DC__KEY_MAXIMUM] = {"maximum", NUMBER, DC__IS_NUMBER},
    [DC__KEY_EXCLUSIVE_MAXIMUM] = {"exclusiveMaximum", NUMBER, DC__IS_NUMBER},
    [DC__KEY_MULTIPLE_OF] = {"multipleOf", POSITIVE, DC__IS_NUMBER},
    [DC__KEY_MIN_LENGTH] = {"minLength", COUNT, DC__IS_STRING},
    [DC__KEY_MAX_LENGTH] = {"maxLength", COUNT, DC__IS_STRING},
    [DC__KEY_PATTERN] = {"pattern", TEXT, DC__IS_STRING},
    [DC__KEY_MIN_ITEMS] = {"minItems", COUNT, DC__IS_ARRAY},
    [DC__KEY_MAX_ITEMS] = {"maxItems", COUNT, DC__IS_ARRAY},
    [DC__KEY_UNIQUE_ITEMS] = {"uniqueItems", BOOL, DC__IS_ARRAY},
    [DC__KEY_PREFIX_ITEMS] = {"prefixItems", SCHEMA_ARRAY, DC__IS_ARRAY},
    [DC__KEY_ITEMS] = {"items", SCHEMA_OR_TUPLE, DC__IS_ARRAY},
    [DC__KEY_CONTAINS] = {"contains", SCHEMA, DC__IS_ARRAY},
    [DC__KEY_PROPERTIES] = {"properties", SCHEMA_MAP, DC__IS_OBJECT},
    [DC__KEY_PATTERN_PROPERTIES] = {"patternProperties", SCHEMA_MAP, DC__IS_OBJECT},
    [DC__KEY_ADDITIONAL_PROPERTIES] = {"additionalProperties", SCHEMA, DC__IS_OBJECT},
    [DC__KEY_PROPERTY_NAMES] = {"propertyNames", SCHEMA, DC__IS_OBJECT},
    [DC__KEY_REQUIRED] = {"required", NAMES, DC__IS_OBJECT},
    [DC__KEY_MIN_PROPERTIES] = {"minProperties", COUNT, DC__IS_OBJECT},
    [DC__KEY_MAX_PROPERTIES] = {"maxProperties", COUNT, DC__IS_OBJECT},
    [DC__KEY_DEPENDENT_REQUIRED] = {"dependentRequired", NAMES_MAP, DC__IS_OBJECT},
    [DC__KEY_DEPENDENT_SCHEMAS] = {"dependentSchemas", SCHEMA_MAP, DC__IS_OBJECT},
    [DC__KEY_DEPENDENCIES] = {"dependencies", SCHEMA_OR_NAMES_MAP, DC__IS_OBJECT},
    [DC__KEY_ALL_OF] = {"allOf", SCHEMA_ARRAY, DC__IS_ANYTHING},
    [DC__KEY_ANY_OF] = {"anyOf", SCHEMA_ARRAY, DC__IS_ANYTHING},
    [DC__KEY_ONE_OF] = {"oneOf", SCHEMA_ARRAY, DC__IS_ANYTHING},
    [DC__KEY_NOT] = {"not", SCHEMA, DC__IS_ANYTHING},
    [DC__KEY_IF] = {"if", SCHEMA, DC__IS_ANYTHING},
    [DC__KEY_THEN] = {"then", SCHEMA},
    [DC__KEY_ELSE] = {"else", SCHEMA},
    [DC__KEY_MIN_CONTAINS] = {"minContains", COUNT},
    [DC__KEY_MAX_CONTAINS] = {"maxContains", COUNT},
    [DC__KEY_ADDITIONAL_ITEMS] = {"additionalItems", SCHEMA},
    [DC__KEY_DEFS] = {"$defs", SCHEMA_MAP},
    [DC__KEY_DEFINITIONS] = {"definitions", SCHEMA_MAP},
    [DC__KEY_DEFAULT] = {"default", ANY},
    [DC__KEY_FORMAT] = {"format", TEXT},
    [DC__KEY_X_NAME] = {"x-name", TEXT},
    [DC__KEY_X_REQUIRES] = {"x-requires", NAME_OR_NAMES},
    [DC__KEY_X_DEFAULT_FROM] = {"x-default-from", TEXT},
    [DC__KEY_X_TRANSIENT] = {"x-transient", BOOL},
    [DC__KEY_X_WAS] = {"x-was", NAME_OR_NAMES},
    [DC__KEY_X_RELOAD] = {"x-reload", POLICY},
    /* The rest need no number, since nothing is done with them. */
    {"description", TEXT},
    {"title", TEXT},
    {"$schema", TEXT},
    {"$comment", ANY},
    {"$id", TEXT},
    {"$anchor", TEXT},
    {"$dynamicAnchor", TEXT},
    {"$recursiveAnchor", ANY},
    {"$vocabulary", ANY},
    {"examples", ARRAY},
    {"deprecated", BOOL},
    {"readOnly", BOOL},
    {"writeOnly", BOOL},
    {"contentEncoding", TEXT},
    {"contentMediaType", TEXT},
    {"contentSchema", SCHEMA},
    {"unevaluatedProperties", UNSUPPORTED},
    {"unevaluatedItems", UNSUPPORTED},
    {"$dynamicRef", UNSUPPORTED},
    {"$recursiveRef", UNSUPPORTED},
};

static const char *const POLICIES[] = {"always", "untouched", "never"};
static const char *const TYPE_NAMES[] = {"boolean", "number", "integer", "string",
                                         "array",   "object", "null"};
static const struct {
    uint32_t types;
    const char *noun;
} TYPES[] = {
    {DC__IS_BOOL, "true or false"}, {DC__IS_NUMBER, "a number"}, {DC__IS_INTEGER, "an integer"},
    {DC__IS_STRING, "a string"},    {DC__IS_ARRAY, "an array"},  {DC__IS_OBJECT, "an object"},
    {DC__IS_NULL, "null"},
};

static uint32_t position(const char *name, const char *const *names, size_t count) {
    for (uint32_t i = 0; name && i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    return DC__NONE;
}

uint32_t dc__policy_index(const char *name) {
    return position(name, POLICIES, DC__COUNT_OF(POLICIES));
}

static uint32_t types_named(const dc_json *name) {
    const uint32_t index = position(dc_json_string(name), TYPE_NAMES, DC__COUNT_OF(TYPE_NAMES));
    return index == DC__NONE ? 0 : TYPES[index].types;
}

uint32_t dc__types_allowed(const dc_json *type) {
    uint32_t types = types_named(type);
    for (uint32_t i = 0; type->kind == DC_JSON_ARRAY && i < type->count; i++) {
        types |= types_named(&type->items[i]);
    }
    return types;
}

uint32_t dc__types_of(const dc_json *value) {
    /* A whole number that the reader did not keep as one is at least this large. */
    const bool whole =
        value->kind == DC_JSON_NUMBER && (value->is_integer || fabs(value->real) >= 0x1p63);
    return whole ? DC__IS_INTEGER : 1U << value->kind;
}

const char *dc__types_describe(dc__scope *scope, uint32_t types) {
    const char *text = "";
    for (size_t i = 0; i < DC__COUNT_OF(TYPES); i++) {
        if ((types & TYPES[i].types) == TYPES[i].types) {
            types &= ~TYPES[i].types;
            const char *joint = types ? ", " : " or ";
            text =
                dc__arena_format(&scope->arena, "%s%s%s", text, *text ? joint : "", TYPES[i].noun);
        }
    }
    return text;
}

static const dc_json *misfit(shape expected, const dc_json *value);

static const dc_json *misfit_among(dc_json_kind kind, shape expected, const dc_json *value) {
    if (value->kind != kind) {
        return value;
    }
    for (uint32_t i = 0; i < value->count; i++) {
        const dc_json *item = &value->items[i];
        const bool names = expected == SCHEMA_OR_NAMES_MAP && item->kind == DC_JSON_ARRAY;
        const shape each = expected == SCHEMA_OR_NAMES_MAP ? SCHEMA : expected;
        const bool nested_type = each == TYPE && item->kind == DC_JSON_ARRAY;
        const dc_json *wrong = nested_type ? item : misfit(names ? NAMES : each, item);
        if (wrong) {
            return wrong;
        }
    }
    return NULL;
}

static bool is_single(shape expected, const dc_json *value) {
    const bool finite = value->kind == DC_JSON_NUMBER && isfinite(dc_json_number(value));
    switch (expected) {
    case BOOL:
        return value->kind == DC_JSON_BOOL;
    case TEXT:
    case NAME_OR_NAMES:
        return value->kind == DC_JSON_STRING;
    case NUMBER:
        return finite;
    case POSITIVE:
        return finite && dc_json_number(value) > 0;
    case COUNT:
        return finite && dc__types_of(value) == DC__IS_INTEGER && dc_json_number(value) >= 0;
    case ARRAY:
        return value->kind == DC_JSON_ARRAY;
    case TYPE:
        return types_named(value) != 0;
    case POLICY:
        return dc__policy_index(dc_json_string(value)) != DC__NONE;
    case SCHEMA:
    case SCHEMA_OR_TUPLE:
        return dc__is_schema(value);
    default:
        return expected == ANY;
    }
}

/* The part of a value that does not have the shape, or null. Nested schemas are read later. */
static const dc_json *misfit(shape expected, const dc_json *value) {
    if (is_single(expected, value)) {
        return NULL;
    }
    const bool empty = dc_json_count(value) == 0;
    switch (expected) {
    case NAMES:
    case NAME_OR_NAMES:
        return misfit_among(DC_JSON_ARRAY, TEXT, value);
    case TYPE:
        return empty ? value : misfit_among(DC_JSON_ARRAY, TYPE, value);
    case SCHEMA_OR_TUPLE:
        return misfit_among(DC_JSON_ARRAY, ANY, value);
    case SCHEMA_ARRAY:
        return empty ? value : misfit_among(DC_JSON_ARRAY, ANY, value);
    case SCHEMA_MAP:
        return misfit_among(DC_JSON_OBJECT, ANY, value);
    case NAMES_MAP:
        return misfit_among(DC_JSON_OBJECT, NAMES, value);
    case SCHEMA_OR_NAMES_MAP:
        return misfit_among(DC_JSON_OBJECT, SCHEMA_OR_NAMES_MAP, value);
    default:
        return value;
    }
}

/* Programmers' words for JSON's types. */
static const char *type_meant(const char *name) {
    static const char *const SYNONYMS[][2] = {
        {"int", "integer"}, {"float", "number"}, {"double", "number"}, {"bool", "boolean"},
        {"str", "string"},  {"list", "array"},   {"struct", "object"}, {"map", "object"},
    };
    dc__suggestion synonym = {.name = name};
    for (size_t i = 0; i < DC__COUNT_OF(SYNONYMS); i++) {
        dc__suggestion_offer(&synonym, SYNONYMS[i][0]);
    }
    const char *best = dc_name_suggest(name, TYPE_NAMES, DC__COUNT_OF(TYPE_NAMES));
    for (size_t i = 0; !best && i < DC__COUNT_OF(SYNONYMS); i++) {
        best = synonym.best == SYNONYMS[i][0] ? SYNONYMS[i][1] : NULL;
    }
    return best;
}

static void report_misfit(dc__scope *scope, const dc_json *member, shape expected,
                          const dc_json *wrong) {
    const char *text = dc_json_string(wrong);
    if (text && expected == TYPE) {
        const char *best = type_meant(text);
        dc__error(scope, DC_INVALID_SCHEMA, wrong->at, "there is no type \"%s\"%s", text,
                  best
                      ? dc__did_you_mean(scope, best)
                      : "; the types are boolean, integer, number, string, array, object and null");
        return;
    }
    const char *best =
        expected == POLICY ? dc_name_suggest(text, POLICIES, DC__COUNT_OF(POLICIES)) : NULL;
    dc__error(scope, DC_INVALID_SCHEMA, wrong->at, "\"%s\" must be %s, %s %s%s", member->key,
              EXPECTED[expected], wrong == member ? "not" : "but has", dc__json_brief(scope, wrong),
              dc__did_you_mean(scope, best));
}

static void report_unknown(dc__scope *scope, const dc_json *member) {
    dc__suggestion suggestion = {.name = member->key};
    for (size_t i = 0; i < DC__COUNT_OF(KEYWORDS); i++) {
        const char *name = KEYWORDS[i].name;
        if (strncmp(name, "x-", 2) == 0 && strcmp(name + 2, member->key) == 0) {
            suggestion.best = name;
            break;
        }
        dc__suggestion_offer(&suggestion, name);
    }
    dc__warning(scope, DC_UNKNOWN_KEYWORD, dc__json_key_at(member),
                "\"%s\" is not a keyword of JSON Schema, so it is ignored%s", member->key,
                dc__did_you_mean(scope, suggestion.best));
}

static size_t find_keyword(const char *key) {
    size_t index = 0;
    while (index < DC__COUNT_OF(KEYWORDS) &&
           (KEYWORDS[index].name[0] != key[0] || strcmp(KEYWORDS[index].name, key) != 0)) {
        index++;
    }
    return index;
}

bool dc__keyword_read(dc__scope *scope, const dc_json *member, dc__keyword *keyword) {
    const size_t index = find_keyword(member->key);
    *keyword = index < DC__KEY_COUNT ? (dc__keyword)index : DC__KEY_COUNT;
    if (index == DC__COUNT_OF(KEYWORDS)) {
        if (strncmp(member->key, "x-", 2) != 0) {
            report_unknown(scope, member);
        }
        return true;
    }
    const shape expected = KEYWORDS[index].shape;
    if (expected == UNSUPPORTED) {
        dc__error(scope, DC_UNSUPPORTED_KEYWORD, dc__json_key_at(member),
                  "the keyword \"%s\" is not supported", member->key);
        return false;
    }
    const dc_json *wrong = misfit(expected, member);
    if (wrong) {
        report_misfit(scope, member, expected, wrong);
    }
    return !wrong;
}

dc__nesting dc__keyword_nesting(dc__keyword keyword) {
    switch (KEYWORDS[keyword].shape) {
    case SCHEMA:
    case SCHEMA_OR_TUPLE:
        return DC__NESTS_ITSELF;
    case SCHEMA_ARRAY:
    case SCHEMA_MAP:
    case SCHEMA_OR_NAMES_MAP:
        return DC__NESTS_ITEMS;
    default:
        return DC__NESTS_NOTHING;
    }
}

uint32_t dc__keyword_types(dc__keyword keyword) {
    return KEYWORDS[keyword].types;
}
