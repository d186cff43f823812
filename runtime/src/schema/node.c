#include "schema/node.h"

#include "base/scope.h"
#include "schema/slips.h"

enum {
    FEW_NAMES = 12
};

/* A new node waits in the graph's list to be read, so that no chain of $refs deepens the stack. */
static dc__schema_node *node_for(dc__graph *graph, dc__schema_base base, const dc_json *json) {
    dc__arena *temp = &graph->region->arena.scope->temp;
    const uintptr_t key = (uintptr_t)json;
    dc__map_entry *entry = dc__map_put_copy(temp, &graph->nodes_by_json, &key, sizeof key);
    if (!entry->pointer) {
        dc__schema_node *node = DC__NEW(&graph->region->arena, dc__schema_node);
        *node = (dc__schema_node){.json = json, .source = base.source};
        node->is_format_2 = dc__graph_is_format_2(graph);
        entry->pointer = node;
        DC__PUSH(temp, &graph->nodes, node);
        DC__PUSH(temp, &graph->bases, base);
    }
    return entry->pointer;
}

static const char *name_in(const dc__clause *clause, uint32_t index) {
    const dc_json *item = &clause->value->items[index];
    return clause->keyword == DC__KEY_ENUM ? dc_json_string(item) : item->key;
}

static const dc__map *index_names(dc__arena *arena, const dc__clause *clause) {
    dc__map *index = DC__NEW(arena, dc__map);
    dc__map_reserve(arena, index, clause->value->count);
    for (uint32_t i = clause->value->count; i-- > 0;) {
        const char *name = name_in(clause, i);
        if (name) {
            dc__map_put_text(arena, index, name)->number = i;
        }
    }
    return index;
}

static bool compile_patterns(dc__region *region, dc__clause *clause) {
    const dc_json *value = clause->value;
    const bool single = clause->keyword == DC__KEY_PATTERN;
    const uint32_t count = single ? 1 : value->count;
    bool compiled = true;
    clause->patterns = DC__NEW_ARRAY(&region->arena, const dc__pattern *, count);
    for (uint32_t i = 0; i < count; i++) {
        const dc__name text =
            single ? dc__json_string_name(value) : dc__json_key_name(&value->items[i]);
        clause->patterns[i] = dc__pattern_compile(region, text);
        compiled = compiled && clause->patterns[i];
    }
    return compiled;
}

static bool link_nodes(dc__graph *graph, dc__schema_base outer, dc__clause *clause) {
    const uint32_t count = dc__clause_node_count(clause);
    const bool each = dc__keyword_nesting(clause->keyword) == DC__NESTS_ITEMS;
    clause->nodes = count ? DC__NEW_ARRAY(&graph->region->arena, dc__schema_node *, count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        const dc_json *json = each ? &clause->value->items[i] : clause->value;
        dc__schema_base base = dc__graph_enter(graph, outer, json);
        if (clause->keyword == DC__KEY_REF) {
            json = dc__graph_resolve(graph, &base, json);
        }
        if (!json) {
            return false;
        }
        if (clause->keyword != DC__KEY_DEPENDENCIES || json->kind != DC_JSON_ARRAY) {
            clause->nodes[i] = node_for(graph, base, json);
        }
    }
    return true;
}

/* Notes that a faulty keyword is left out. */
static void drop_keyword(dc__schema_node *node, dc__keyword keyword) {
    static const dc__keyword STRUCTURAL[] = {DC__KEY_TYPE,
                                             DC__KEY_REF,
                                             DC__KEY_ENUM,
                                             DC__KEY_FORMAT,
                                             DC__KEY_MIN_ITEMS,
                                             DC__KEY_MAX_ITEMS,
                                             DC__KEY_PREFIX_ITEMS,
                                             DC__KEY_ITEMS,
                                             DC__KEY_MIN_CONTAINS,
                                             DC__KEY_PROPERTIES,
                                             DC__KEY_PATTERN_PROPERTIES,
                                             DC__KEY_ADDITIONAL_PROPERTIES,
                                             DC__KEY_X_DEFAULT_FROM};
    node->is_lenient = true;
    for (size_t i = 0; i < DC__COUNT_OF(STRUCTURAL); i++) {
        node->broken |= keyword == STRUCTURAL[i];
    }
}

static void add_clause(dc__graph *graph, dc__schema_node *node, dc__schema_base base,
                       dc__keyword keyword, const dc_json *value) {
    const bool has_patterns = keyword == DC__KEY_PATTERN || keyword == DC__KEY_PATTERN_PROPERTIES;
    if (has_patterns && graph->ignores_patterns) {
        return;
    }
    dc__clause clause = {keyword, dc__keyword_types(keyword), value};
    bool sound = link_nodes(graph, base, &clause);
    if (keyword == DC__KEY_TYPE) {
        clause.types = dc__types_allowed(value);
    } else if (has_patterns) {
        sound = compile_patterns(graph->region, &clause);
    } else if (keyword == DC__KEY_PROPERTIES || keyword == DC__KEY_ENUM) {
        clause.index =
            value->count > FEW_NAMES ? index_names(&graph->region->arena, &clause) : NULL;
    } else if ((keyword == DC__KEY_UNIQUE_ITEMS && !value->boolean) ||
               (keyword == DC__KEY_REQUIRED && value->count == 0)) {
        return;
    }
    if (sound) {
        node->clauses[node->count++] = clause;
        node->keywords |= (uint64_t)1 << keyword;
    } else {
        drop_keyword(node, keyword);
    }
}

static void translate_tuple(dc__scope *scope, dc__schema_node *node, const dc_json **found) {
    const dc_json *items = found[DC__KEY_ITEMS];
    if (dc_json_kind_of(items) != DC_JSON_ARRAY) {
        return;
    }
    if (found[DC__KEY_PREFIX_ITEMS]) {
        dc__error(scope, DC_INVALID_SCHEMA, items->at,
                  "beside \"prefixItems\", \"items\" must be one schema, not an array");
        node->broken = true;
    }
    found[DC__KEY_PREFIX_ITEMS] = items;
    found[DC__KEY_ITEMS] = found[DC__KEY_ADDITIONAL_ITEMS];
    found[DC__KEY_ADDITIONAL_ITEMS] = NULL;
}

/* Whether a member is one of OpenAPI's or draft 4's that format 2 reads, and needs no clause. */
static bool is_borrowed(const dc_json *member) {
    return strcmp(member->key, "discriminator") == 0 ||
           (member->kind == DC_JSON_BOOL &&
            (strcmp(member->key, "nullable") == 0 || strcmp(member->key, "exclusiveMinimum") == 0 ||
             strcmp(member->key, "exclusiveMaximum") == 0));
}

static void translate_borrowed(dc__schema_node *node, const dc_json **found) {
    node->is_nullable = dc_json_bool(dc_json_find(node->json, "nullable"));
    if (dc_json_bool(dc_json_find(node->json, "exclusiveMinimum"))) {
        found[DC__KEY_EXCLUSIVE_MINIMUM] = found[DC__KEY_MINIMUM];
        found[DC__KEY_MINIMUM] = NULL;
    }
    if (dc_json_bool(dc_json_find(node->json, "exclusiveMaximum"))) {
        found[DC__KEY_EXCLUSIVE_MAXIMUM] = found[DC__KEY_MAXIMUM];
        found[DC__KEY_MAXIMUM] = NULL;
    }
}

static void report_not_a_schema(dc__scope *scope, const dc_json *json) {
    const char *subject =
        json->key ? dc__arena_format(&scope->arena, "the schema of \"%s\"", json->key) : "a schema";
    dc__error(scope, DC_INVALID_SCHEMA, json->at,
              "%s must be an object, such as {\"type\": \"number\"}, not %s", subject,
              dc__json_brief(scope, json));
}

static void read_node(dc__graph *graph, dc__schema_node *node, dc__schema_base base) {
    dc__scope *scope = graph->region->arena.scope;
    const dc_json *json = node->json;
    if (!dc__is_schema(json)) {
        report_not_a_schema(scope, json);
        node->broken = true;
    }
    if (json->kind != DC_JSON_OBJECT) {
        return;
    }
    const dc_json *found[DC__KEY_COUNT] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < json->count; i++) {
        if (node->is_format_2 && is_borrowed(&json->items[i])) {
            continue;
        }
        dc__keyword keyword = DC__KEY_COUNT;
        if (!dc__keyword_read(scope, &json->items[i], &keyword)) {
            drop_keyword(node, keyword);
        } else if (keyword != DC__KEY_COUNT) {
            found[keyword] = &json->items[i];
            count++;
        }
    }
    if (dc__graph_is_format_2(graph)) {
        dc__schema_check_slips(scope, json);
    }
    translate_tuple(scope, node, found);
    if (node->is_format_2) {
        translate_borrowed(node, found);
    }
    node->clauses = DC__NEW_ARRAY(&graph->region->arena, dc__clause, count);
    for (uint32_t keyword = 0; keyword < DC__KEY_COUNT; keyword++) {
        if (found[keyword]) {
            add_clause(graph, node, base, (dc__keyword)keyword, found[keyword]);
        }
    }
}

const dc__schema_node *dc__graph_build(dc__graph *graph, const dc__source *source) {
    dc__region_hold(graph->region, source->region);
    dc__arena *temp = &graph->region->arena.scope->temp;
    dc__map_put_text(temp, &graph->sources_by_path, source->path)->constant = source;
    const dc_json *start = graph->start ? graph->start : source->root;
    const dc__schema_base file = {source, source->root, ""};
    const dc__schema_node *root = node_for(graph, dc__graph_enter(graph, file, start), start);
    bool has_refs = false;
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        dc__schema_node *node = graph->nodes.items[i];
        read_node(graph, node, graph->bases.items[i]);
        graph->broken |= node->broken || node->is_lenient;
        has_refs |= dc__schema_node_has(node, DC__KEY_REF);
    }
    if (has_refs) {
        dc__graph_cut_loops(graph);
    }
    return root;
}

const dc__clause *dc__schema_node_clause(const dc__schema_node *node, dc__keyword keyword) {
    if (!dc__schema_node_has(node, keyword)) {
        return NULL;
    }
    const dc__clause *clause = node->clauses;
    while (clause->keyword != keyword) {
        clause++;
    }
    return clause;
}

const dc_json *dc__schema_node_value(const dc__schema_node *node, dc__keyword keyword) {
    const dc__clause *clause = dc__schema_node_clause(node, keyword);
    return clause ? clause->value : NULL;
}

const dc__schema_node *dc__schema_node_child(const dc__schema_node *node, dc__keyword keyword) {
    const dc__clause *clause = dc__schema_node_clause(node, keyword);
    return clause ? clause->nodes[0] : NULL;
}

bool dc__schema_node_is_null(const dc__schema_node *node) {
    const dc__clause *type = dc__schema_node_clause(node, DC__KEY_TYPE);
    const dc_json *values = dc__schema_node_value(node, DC__KEY_ENUM);
    const dc_json *only =
        dc_json_count(values) == 1 ? values->items : dc__schema_node_value(node, DC__KEY_CONST);
    return (type && type->types == DC__IS_NULL) || dc_json_kind_of(only) == DC_JSON_NULL;
}

const dc__schema_node *dc__clause_sole(const dc__clause *clause) {
    const dc__schema_node *sole = NULL;
    for (uint32_t i = 0; i < clause->value->count; i++) {
        if (dc__schema_node_is_null(clause->nodes[i])) {
            continue;
        }
        if (sole) {
            return NULL;
        }
        sole = clause->nodes[i];
    }
    return sole;
}

uint32_t dc__clause_node_count(const dc__clause *clause) {
    const dc__nesting nesting = dc__keyword_nesting(clause->keyword);
    if (nesting == DC__NESTS_ITEMS) {
        return clause->value->count;
    }
    return nesting == DC__NESTS_ITSELF || clause->keyword == DC__KEY_REF;
}

uint32_t dc__clause_find(const dc__clause *clause, const char *name) {
    if (clause->index) {
        const dc__map_entry *entry = dc__map_find_text(clause->index, name);
        return entry ? (uint32_t)entry->number : DC__NONE;
    }
    for (uint32_t i = 0; i < clause->value->count; i++) {
        const char *candidate = name_in(clause, i);
        if (candidate && candidate[0] == name[0] && strcmp(candidate, name) == 0) {
            return i;
        }
    }
    return DC__NONE;
}

bool dc__type_is_in_doubt(const dc_type *type) {
    return type->rule && type->rule->broken;
}

bool dc__type_is_format_2(const dc_type *type) {
    const dc__rule *rule = type->rule;
    return dc__kind_is_variant(type->kind) ||
           (rule && rule->count > 0 && rule->nodes[0]->is_format_2);
}

const dc_json *dc_type_keyword(const dc_type *type, const char *keyword) {
    const dc__rule *rule = type && keyword ? type->rule : NULL;
    for (uint32_t i = 0; rule && i < rule->count; i++) {
        for (const dc__schema_node *node = rule->chosen ? rule->chosen : rule->nodes[i]; node;
             node = dc__schema_node_child(node, DC__KEY_REF)) {
            const dc_json *value = dc_json_find(node->json, keyword);
            if (value) {
                return value;
            }
        }
    }
    return NULL;
}
