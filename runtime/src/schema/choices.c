#include "schema/choices.h"

#include "base/hash.h"

enum {
    FEW_CHOICES = 12,
    MOST_REFS = 8
};

typedef DC__LIST(uint32_t) positions;

struct dc__choices {
    const char *tag;  /* null if the constants are for the value itself */
    dc__map by_value; /* from the hash of a constant to its positions */
    positions others;
};

/* Equal values have equal hashes. Arrays and objects are not told apart. */
static uint64_t hash_constant(const dc_json *value) {
    if (value->kind == DC_JSON_STRING) {
        return dc__hash_text(0, value->string);
    }
    const double number = value->kind == DC_JSON_NUMBER ? dc_json_number(value) + 0.0 : 0;
    return dc__hash_bytes(dc__hash_mix(value->kind, dc_json_bool(value)), &number, sizeof number);
}

/* A node's clause, or else that of a schema that its $ref leads to; or null. */
static const dc__clause *find_clause(const dc__schema_node *node, dc__keyword keyword) {
    for (uint32_t refs = 0; node && refs < MOST_REFS; refs++) {
        if (dc__schema_node_has(node, keyword)) {
            return dc__schema_node_clause(node, keyword);
        }
        node = dc__schema_node_child(node, DC__KEY_REF);
    }
    return NULL;
}

/* The `const` or `enum` of an alternative, or of its tag; or null. */
static const dc__clause *find_constants(const dc__schema_node *node, const char *tag) {
    if (tag) {
        const dc__clause *properties = find_clause(node, DC__KEY_PROPERTIES);
        const uint32_t index = properties ? dc__clause_find(properties, tag) : DC__NONE;
        node = index == DC__NONE ? NULL : properties->nodes[index];
    }
    const dc__clause *constant = find_clause(node, DC__KEY_CONST);
    return constant ? constant : find_clause(node, DC__KEY_ENUM);
}

/* The first property with a `const`, or an `enum` of one, in the first alternative that has any. */
static const char *find_tag(const dc__clause *clause) {
    for (uint32_t i = 0; i < clause->value->count; i++) {
        const dc__clause *properties = find_clause(clause->nodes[i], DC__KEY_PROPERTIES);
        for (uint32_t j = 0; properties && j < properties->value->count; j++) {
            const dc__clause *found = find_constants(properties->nodes[j], NULL);
            if (found && (found->keyword == DC__KEY_CONST || found->value->count == 1)) {
                return properties->value->items[j].key;
            }
        }
    }
    return NULL;
}

static void add_constant(dc__arena *arena, dc__choices *choices, const dc_json *constant,
                         uint32_t position) {
    const uint64_t hash = hash_constant(constant);
    dc__map_entry *entry = dc__map_put_copy(arena, &choices->by_value, &hash, sizeof hash);
    if (!entry->pointer) {
        entry->pointer = DC__NEW(arena, positions);
    }
    positions *list = entry->pointer;
    if (list->count == 0 || list->items[list->count - 1] != position) {
        DC__PUSH(arena, list, position);
    }
}

static const dc__choices *index_alternatives(dc__arena *arena, const dc__clause *clause) {
    dc__choices *choices = DC__NEW(arena, dc__choices);
    choices->tag = find_tag(clause);
    for (uint32_t i = 0; i < clause->value->count; i++) {
        const dc__clause *found = find_constants(clause->nodes[i], choices->tag);
        if (!found) {
            DC__PUSH(arena, &choices->others, i);
        } else if (found->keyword == DC__KEY_CONST) {
            add_constant(arena, choices, found->value, i);
        } else {
            for (uint32_t j = 0; j < found->value->count; j++) {
                add_constant(arena, choices, &found->value->items[j], i);
            }
        }
    }
    return choices;
}

/* Strings are found by dc__clause_find. */
static const dc__choices *index_enum(dc__arena *arena, const dc_json *values) {
    dc__choices *choices = DC__NEW(arena, dc__choices);
    for (uint32_t i = 0; i < values->count; i++) {
        if (values->items[i].kind != DC_JSON_STRING) {
            add_constant(arena, choices, &values->items[i], i);
        }
    }
    return choices;
}

static void index_node(dc__arena *arena, dc__schema_node *node) {
    for (uint32_t i = 0; i < node->count; i++) {
        dc__clause *clause = &node->clauses[i];
        if (dc_json_count(clause->value) <= FEW_CHOICES) {
            continue;
        }
        if (clause->keyword == DC__KEY_ENUM) {
            clause->choices = index_enum(arena, clause->value);
        } else if (clause->keyword == DC__KEY_ANY_OF || clause->keyword == DC__KEY_ONE_OF) {
            clause->choices = index_alternatives(arena, clause);
        }
    }
}

void dc__choices_index(const dc__graph *graph) {
    for (uint32_t i = 0; !graph->broken && i < graph->nodes.count; i++) {
        index_node(&graph->region->arena, graph->nodes.items[i]);
    }
}

dc__choice_walk dc__choices_for(const dc__clause *clause, const dc_json *value) {
    const dc__choices *choices = clause->choices;
    const dc_json *key = choices && choices->tag ? dc_json_find(value, choices->tag) : value;
    /* Whatever has a poisoned part passes any constant. */
    if (!choices || !key || key->kind == DC__JSON_POISONED || dc_json_count(key) > 0) {
        return (dc__choice_walk){.end = clause->value->count};
    }
    dc__choice_walk walk = {.others = {choices->others.items, choices->others.count}};
    const uint64_t hash = hash_constant(key);
    const dc__map_entry *entry = dc__map_find(&choices->by_value, &hash, sizeof hash);
    if (entry) {
        const positions *list = entry->constant;
        walk.keyed = (dc__positions){list->items, list->count};
    }
    return walk;
}

uint32_t dc__choice_next(dc__choice_walk *walk) {
    if (walk->next < walk->end) {
        return walk->next++;
    }
    const bool is_keyed = walk->others.count == 0 ||
                          (walk->keyed.count > 0 && walk->keyed.items[0] < walk->others.items[0]);
    dc__positions *list = is_keyed ? &walk->keyed : &walk->others;
    if (list->count == 0) {
        return DC__NONE;
    }
    list->count--;
    return *list->items++;
}
