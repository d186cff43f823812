#include "schema/view.h"

#include "base/scope.h"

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

bool dc__view_check_root(dc__scope *scope, const dc__view *view) {
    const summary all = summarise(view);
    const dc_json *root = view->items[0]->node->json;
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
