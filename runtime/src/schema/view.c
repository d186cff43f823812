#include "schema/view.h"

#include "base/scope.h"
#include "schema/scalar.h"

#include <math.h>

enum {
    LONGEST_FIXED_ARRAY = 64
};

#define BIT(keyword) ((uint64_t)1 << (keyword))

const dc_json *dc__view_value(const dc__view *view, dc__keyword keyword) {
    for (uint32_t i = 0; i < view->count; i++) {
        const dc_json *value = dc__schema_node_value(view->items[i]->node, keyword);
        if (value) {
            return value;
        }
    }
    return NULL;
}

/* What the parts of a view come to together. */
typedef struct summary {
    uint64_t keywords;
    uint32_t types;
    uint32_t min_items;
    uint32_t max_items;
    bool one_type;       /**< some `type` names just one */
    bool closed;         /**< some `additionalProperties` is false */
    bool has_map_values; /**< some `additionalProperties` is an object */
} summary;

static void summarise_clause(summary *all, const dc__clause *clause) {
    const dc_json *value = clause->value;
    if (clause->keyword == DC__KEY_TYPE) {
        all->types &= clause->types;
        all->one_type |= dc_json_count(value) <= 1;
    } else if (clause->keyword == DC__KEY_MIN_ITEMS && dc__count_value(value) > all->min_items) {
        all->min_items = dc__count_value(value);
    } else if (clause->keyword == DC__KEY_MAX_ITEMS && dc__count_value(value) < all->max_items) {
        all->max_items = dc__count_value(value);
    } else if (clause->keyword == DC__KEY_ADDITIONAL_PROPERTIES) {
        all->closed |= dc__schema_node_refuses_all(clause->nodes[0]);
        all->has_map_values |= value->kind == DC_JSON_OBJECT;
    }
}

static summary summarise(const dc__view *view) {
    summary all = {.types = DC__IS_ANYTHING, .max_items = UINT32_MAX};
    for (uint32_t i = 0; i < view->count; i++) {
        const dc__schema_node *node = view->items[i]->node;
        all.keywords |= node->keywords;
        for (uint32_t j = 0; j < node->count; j++) {
            summarise_clause(&all, &node->clauses[j]);
        }
    }
    return all;
}

static bool has(const summary *all, dc__keyword keyword) {
    return (all->keywords & BIT(keyword)) != 0;
}

static bool is_open(const summary *all) {
    return has(all, DC__KEY_PATTERN_PROPERTIES) ||
           (has(all, DC__KEY_ADDITIONAL_PROPERTIES) && !all->closed);
}

/* The kind from `first` to `last` that the view's `format` names. */
static dc_kind formatted(const dc__view *view, dc_kind first, dc_kind last, dc_kind otherwise) {
    const dc_json *format = dc__view_value(view, DC__KEY_FORMAT);
    for (uint32_t kind = first; format && kind <= last; kind++) {
        if (strcmp(format->string, dc__kind_name((dc_kind)kind)) == 0) {
            return (dc_kind)kind;
        }
    }
    return otherwise;
}

static bool lists_only_names(const dc_json *values) {
    const size_t count = dc_json_count(values);
    for (size_t i = 0; i < count; i++) {
        if (values->items[i].kind != DC_JSON_STRING) {
            return false;
        }
    }
    return count > 0;
}

static dc_kind array_kind(const summary *all, uint32_t *count) {
    if (!has(all, DC__KEY_ITEMS) || has(all, DC__KEY_PREFIX_ITEMS)) {
        return DC_KIND_JSON;
    }
    if (all->min_items != all->max_items || all->min_items > LONGEST_FIXED_ARRAY) {
        return DC_KIND_LIST;
    }
    *count = all->min_items;
    return DC_KIND_ARRAY;
}

static dc_kind object_kind(const summary *all) {
    if (has(all, DC__KEY_PROPERTIES)) {
        return is_open(all) ? DC_KIND_JSON : DC_KIND_STRUCT;
    }
    const bool map = all->has_map_values && !all->closed && !has(all, DC__KEY_PATTERN_PROPERTIES);
    return map ? DC_KIND_MAP : DC_KIND_JSON;
}

dc_kind dc__view_kind(const dc__view *view, uint32_t *count) {
    const summary all = summarise(view);
    if ((all.types == DC__IS_STRING || !has(&all, DC__KEY_TYPE)) &&
        lists_only_names(dc__view_value(view, DC__KEY_ENUM))) {
        return DC_KIND_ENUM;
    }
    if (all.types == (DC__IS_STRING | DC__IS_NULL)) {
        return formatted(view, DC_KIND_PREFAB, DC_KIND_ENTITY, DC_KIND_JSON);
    }
    switch (all.one_type ? all.types : 0) {
    case DC__IS_BOOL:
        return DC_KIND_BOOL;
    case DC__IS_INTEGER:
        return formatted(view, DC_KIND_INT8, DC_KIND_UINT64, DC_KIND_INT32);
    case DC__IS_NUMBER:
        return formatted(view, DC_KIND_FLOAT, DC_KIND_DOUBLE, DC_KIND_FLOAT);
    case DC__IS_STRING:
        return formatted(view, DC_KIND_PREFAB, DC_KIND_ENTITY, DC_KIND_STRING);
    case DC__IS_ARRAY:
        return array_kind(&all, count);
    case DC__IS_OBJECT:
        return object_kind(&all);
    default:
        return DC_KIND_JSON;
    }
}

/* Format 2 */

/* The values that a `const` or an `enum` lists. */
static const dc_json *listed_values(const dc__view *view, size_t *count) {
    const dc_json *constant = dc__view_value(view, DC__KEY_CONST);
    const dc_json *values = dc__view_value(view, DC__KEY_ENUM);
    *count = constant ? 1 : dc_json_count(values);
    return constant ? constant : dc_json_item(values, 0);
}

static uint32_t listed_types(const dc__view *view) {
    size_t count = 0;
    const dc_json *values = listed_values(view, &count);
    uint32_t types = 0;
    for (size_t i = 0; i < count; i++) {
        types |= dc__types_of(&values[i]);
    }
    return types & DC__IS_FRACTION ? types | DC__IS_NUMBER : types;
}

const dc_json *dc__view_first_value(const dc__view *view) {
    size_t count = 0;
    const dc_json *values = listed_values(view, &count);
    for (size_t i = 0; i < count; i++) {
        if (values[i].kind != DC_JSON_NULL) {
            return &values[i];
        }
    }
    return NULL;
}

/* The whole number that is nearest to a bound, and within it. */
static dc_json integer_within(const dc_json *bound, bool is_upper, bool is_exclusive) {
    if (!bound->is_integer) {
        return dc__json_from_double(is_upper ? floor(bound->real) : ceil(bound->real));
    }
    dc_json integer = *bound;
    if (is_exclusive && integer.magnitude > 0) {
        const bool shrinks = is_upper != integer.is_negative;
        integer.magnitude -= shrinks;
        integer.magnitude += !shrinks && integer.magnitude < UINT64_MAX;
    }
    return integer;
}

/* The tightest bound on one side, which listed values give too; DC_JSON_ABSENT if there is none. */
static dc_json integer_bound(const dc__view *view, bool is_upper) {
    const dc__keyword keywords[] = {is_upper ? DC__KEY_MAXIMUM : DC__KEY_MINIMUM,
                                    is_upper ? DC__KEY_EXCLUSIVE_MAXIMUM
                                             : DC__KEY_EXCLUSIVE_MINIMUM};
    dc_json bound = {0};
    size_t count = 0;
    const dc_json *values = listed_values(view, &count);
    for (size_t i = 0; i < count; i++) {
        if (values[i].kind == DC_JSON_NUMBER &&
            (!bound.kind || (dc__json_compare_numbers(&values[i], &bound) > 0) == is_upper)) {
            bound = values[i];
        }
    }
    for (uint32_t i = 0; i < 2 * view->count; i++) {
        const dc_json *stated = dc__schema_node_value(view->items[i / 2]->node, keywords[i % 2]);
        const dc_json own = stated ? integer_within(stated, is_upper, i % 2) : bound;
        if (!bound.kind || (dc__json_compare_numbers(&own, &bound) < 0) == is_upper) {
            bound = own;
        }
    }
    return bound;
}

static dc_kind integer_kind(const dc__view *view) {
    const dc_json least = integer_bound(view, false);
    const dc_json most = integer_bound(view, true);
    if ((!least.kind || dc__number_fits(DC_KIND_INT32, &least)) &&
        (!most.kind || dc__number_fits(DC_KIND_INT32, &most))) {
        return DC_KIND_INT32;
    }
    const bool is_signed = dc_json_number(&least) < 0;
    if (least.kind && most.kind && !is_signed && dc__number_fits(DC_KIND_UINT32, &most)) {
        return DC_KIND_UINT32;
    }
    const dc_json *top = most.kind ? &most : &least;
    const bool passes_int64 = dc_json_number(top) > 0 && !dc__number_fits(DC_KIND_INT64, top);
    return passes_int64 && !is_signed ? DC_KIND_UINT64 : DC_KIND_INT64;
}

static dc_kind tuple_kind(const dc__view *view, const summary *all, uint32_t *count) {
    const dc_json *rest = dc__view_value(view, DC__KEY_ITEMS);
    const uint32_t prefix = dc__view_value(view, DC__KEY_PREFIX_ITEMS)->count;
    const bool is_closed = dc_json_kind_of(rest) == DC_JSON_BOOL && !rest->boolean;
    const uint32_t most = is_closed && prefix < all->max_items ? prefix : all->max_items;
    if (all->min_items != most || most == 0 || most > LONGEST_FIXED_ARRAY ||
        (most > prefix && !rest)) {
        return DC_KIND_JSON;
    }
    *count = most;
    return DC_KIND_ARRAY;
}

dc_kind dc__view_kind_2(const dc__view *view, uint32_t *count) {
    const summary all = summarise(view);
    const uint32_t listed = listed_types(view) & ~(uint32_t)DC__IS_NULL;
    const uint32_t types = has(&all, DC__KEY_TYPE) ? all.types & ~(uint32_t)DC__IS_NULL : listed;
    switch (types) {
    case DC__IS_BOOL:
        return DC_KIND_BOOL;
    case DC__IS_INTEGER:
        return formatted(view, DC_KIND_INT8, DC_KIND_UINT64, integer_kind(view));
    case DC__IS_NUMBER:
        return formatted(view, DC_KIND_FLOAT, DC_KIND_DOUBLE, DC_KIND_FLOAT);
    case DC__IS_STRING:
        return listed == DC__IS_STRING && has(&all, DC__KEY_ENUM)
                   ? DC_KIND_ENUM
                   : formatted(view, DC_KIND_PREFAB, DC_KIND_ENTITY, DC_KIND_STRING);
    case DC__IS_ARRAY:
        return has(&all, DC__KEY_PREFIX_ITEMS) ? tuple_kind(view, &all, count)
                                               : array_kind(&all, count);
    case DC__IS_OBJECT:
        return object_kind(&all);
    default:
        return DC_KIND_JSON;
    }
}

static bool offers_null(const dc__clause *clause) {
    bool offers = false;
    for (uint32_t i = 0; clause && !offers && i < clause->value->count; i++) {
        offers = dc__schema_node_is_null(clause->nodes[i]);
    }
    return offers;
}

bool dc__view_is_nullable(const dc__view *view) {
    bool is_named = (listed_types(view) & DC__IS_NULL) != 0;
    bool is_allowed = true;
    for (uint32_t i = 0; i < view->count; i++) {
        const dc__schema_node *node = view->items[i]->node;
        if (node->is_nullable) {
            return true;
        }
        const dc__clause *type = dc__schema_node_clause(node, DC__KEY_TYPE);
        is_allowed &= !type || (type->types & DC__IS_NULL) || view->items[i]->is_beside_null;
        is_named |= type || offers_null(dc__schema_node_clause(node, DC__KEY_ANY_OF)) ||
                    offers_null(dc__schema_node_clause(node, DC__KEY_ONE_OF));
    }
    return is_named && is_allowed;
}

const dc__clause *dc__view_alternatives(const dc__view *view, const dc__view_entry **holder) {
    for (uint32_t i = 0; i < 2 * view->count; i++) {
        *holder = view->items[i / 2];
        const dc__clause *clause =
            dc__schema_node_clause((*holder)->node, i % 2 ? DC__KEY_ANY_OF : DC__KEY_ONE_OF);
        if (clause && !dc__clause_sole(clause)) {
            return clause;
        }
    }
    return NULL;
}

/* Roots and assertions */

bool dc__view_check_root(dc__scope *scope, const dc__view *view) {
    const summary all = summarise(view);
    const dc_json *root = view->items[0]->node->json;
    const dc__view_entry *holder = NULL;
    const dc__clause *alternatives = dc__view_alternatives(view, &holder);
    if (alternatives && holder->node->is_format_2 && !has(&all, DC__KEY_PROPERTIES)) {
        dc__error(scope, DC_INVALID_SCHEMA, alternatives->value->at,
                  "a component has a fixed set of fields, so it cannot be one of several "
                  "alternatives; put the \"%s\" in a field, under \"properties\"",
                  alternatives->value->key);
        return false;
    }
    if (has(&all, DC__KEY_TYPE) ? all.types != DC__IS_OBJECT : !has(&all, DC__KEY_PROPERTIES)) {
        const dc_json *own = dc__schema_node_value(view->items[0]->node, DC__KEY_TYPE);
        dc__error(scope, DC_INVALID_SCHEMA, (own ? own : root)->at,
                  "a component's schema must have \"type\": \"object\", with its fields, if it has "
                  "any, in \"properties\"");
        return false;
    }
    if (is_open(&all)) {
        const dc__keyword keyword = has(&all, DC__KEY_PATTERN_PROPERTIES)
                                        ? DC__KEY_PATTERN_PROPERTIES
                                        : DC__KEY_ADDITIONAL_PROPERTIES;
        const dc_json *own = dc__schema_node_value(view->items[0]->node, keyword);
        dc__error(scope, DC_INVALID_SCHEMA, (own ? own : root)->at,
                  "a component has a fixed set of fields, so \"%s\" cannot allow others; give it a "
                  "field that is a map instead",
                  dc__view_value(view, keyword)->key);
        return false;
    }
    return true;
}

/* The JSON types of a kind's values, and the keywords that being of that kind satisfies. */
static uint32_t describe_kind(dc_kind kind, uint64_t *implied) {
    *implied = BIT(DC__KEY_REF) | (kind == DC_KIND_JSON ? 0 : BIT(DC__KEY_TYPE));
    switch (kind) {
    case DC_KIND_JSON:
    case DC_KIND_OPTIONAL:
    case DC_KIND_UNION:
        return DC__IS_ANYTHING;
    case DC_KIND_BOOL:
        return DC__IS_BOOL;
    case DC_KIND_ARRAY:
        *implied |= BIT(DC__KEY_ITEMS) | BIT(DC__KEY_MIN_ITEMS) | BIT(DC__KEY_MAX_ITEMS);
        return DC__IS_ARRAY;
    case DC_KIND_LIST:
        *implied |= BIT(DC__KEY_ITEMS);
        return DC__IS_ARRAY;
    case DC_KIND_STRUCT:
    case DC_KIND_MAP:
        *implied |= BIT(DC__KEY_PROPERTIES) | BIT(DC__KEY_ADDITIONAL_PROPERTIES);
        return DC__IS_OBJECT;
    default:
        return dc__kind_is_number(kind) ? DC__IS_NUMBER : DC__IS_STRING;
    }
}

uint64_t dc__view_assertions(const dc__view *view, const dc_type *type) {
    uint64_t implied = 0;
    const uint32_t types = describe_kind(type->kind, &implied);
    const dc_json *names = type->kind == DC_KIND_ENUM ? dc__view_value(view, DC__KEY_ENUM) : NULL;
    uint64_t assertions = 0;
    for (uint32_t i = 0; i < view->count; i++) {
        const dc__schema_node *node = view->items[i]->node;
        assertions |= dc__schema_node_refuses_all(node) ? BIT(DC__KEY_NOT) : 0;
        for (uint32_t j = 0; j < node->count; j++) {
            const dc__clause *clause = &node->clauses[j];
            if ((clause->types & types) && clause->value != names) {
                assertions |= BIT(clause->keyword) & ~implied;
            }
        }
    }
    return assertions;
}
