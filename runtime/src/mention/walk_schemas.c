/* The compiled schemas: each node with the type that it says something about. */
#include "mention/walk.h"

#include "schema/node.h"
#include "schema/variant.h"

typedef struct visit {
    const dc__schema_node *node;
    const dc_type *type;
    const dc_type *siblings; /* the struct that it is a field of, or null */
} visit;

/* A list of work, since $refs may chain further than the stack would go. */
typedef struct schema_walk {
    dc__walk *walk;
    DC__LIST(visit) waiting;
} schema_walk;

static void add_visit(schema_walk *work, const dc__schema_node *node, const dc_type *type,
                      const dc_type *siblings) {
    if (node && type) {
        type = dc__type_unless_null(type);
        const bool is_new = dc__walk_is_first(work->walk, node, type);
        if (is_new || (siblings && dc__schema_node_has(node, DC__KEY_X_DEFAULT_FROM))) {
            DC__PUSH(&work->walk->scope->arena, &work->waiting, (visit){node, type, siblings});
        }
    }
}

static void tell_fields(dc__walk *walk, const dc_json *value, const dc_type *type) {
    uint32_t count = 0;
    const dc_json *names = dc__json_one_or_many(value, &count);
    for (uint32_t i = 0; type && dc__kind_has_fields(type->kind) && i < count; i++) {
        if (names[i].kind == DC_JSON_STRING) {
            dc__walk_field(walk, dc__mention_of(&names[i], false), type);
        }
    }
}

static void join(dc__walk *walk, const dc_json *declaration, const dc__field *field) {
    const dc_json *other = dc__field_declaration(field);
    if (declaration && other && other != declaration && declaration->key &&
        strcmp(declaration->key, field->base.name) == 0) {
        dc__mention mention = dc__mention_of(declaration, true);
        mention.role = DC__JOINS;
        dc__walk_tell(walk, mention,
                      (dc__symbol){DC__SYMBOL_FIELD, field->base.name, dc__json_key_at(other)});
    }
}

static bool declares(const dc_json *member, const dc__field *field) {
    const dc__rule *rule = field->base.type->rule;
    bool found = false;
    for (uint32_t i = 0; rule && !found && i < rule->count; i++) {
        found = rule->nodes[i]->json == member;
    }
    return found;
}

static void walk_properties(schema_walk *work, const dc__clause *clause, const dc_type *type) {
    dc__walk *walk = work->walk;
    for (uint32_t i = 0; type->kind == DC_KIND_STRUCT && i < clause->value->count; i++) {
        const dc_json *member = &clause->value->items[i];
        const dc__field *field = dc__type_field_named(type, member->key);
        dc__mention mention = dc__mention_of(member, true);
        if (field && declares(member, field)) {
            mention.role = DC__DEFINES;
            mention.holder = member;
            mention.field = field;
            mention.type = type;
            dc__walk_tell(walk, mention,
                          (dc__symbol){DC__SYMBOL_FIELD, member->key, dc__json_key_at(member)});
            join(walk, member, field);
        } else {
            dc__walk_field(walk, mention, type);
        }
        add_visit(work, clause->nodes[i], field ? field->base.type : NULL, type);
    }
}

static void walk_dependencies(schema_walk *work, const dc__clause *clause, const dc_type *type) {
    for (uint32_t i = 0; type->kind == DC_KIND_STRUCT && i < clause->value->count; i++) {
        dc__walk_field(work->walk, dc__mention_of(&clause->value->items[i], true), type);
        tell_fields(work->walk, &clause->value->items[i], type);
    }
}

/* The type that a clause's schema at an index is about, or null. */
static const dc_type *type_below(const dc__clause *clause, uint32_t index, const dc_type *type) {
    switch (clause->keyword) {
    case DC__KEY_PREFIX_ITEMS:
        return dc__type_item_at(type, index);
    case DC__KEY_ITEMS:
    case DC__KEY_CONTAINS:
    case DC__KEY_ADDITIONAL_PROPERTIES:
        return type->item;
    case DC__KEY_PROPERTIES:
    case DC__KEY_PATTERN_PROPERTIES:
    case DC__KEY_PROPERTY_NAMES:
    case DC__KEY_DEFS:
    case DC__KEY_DEFINITIONS:
        return NULL;
    default:
        break;
    }
    /* A union's alternatives are each walked as their own struct. */
    const dc_type *first = type->kind == DC_KIND_UNION ? type->fields[1].base.type : type;
    return first->rule && first->rule->choice == clause ? NULL : type;
}

static void walk_clause(schema_walk *work, const visit *at, const dc__clause *clause) {
    dc__walk *walk = work->walk;
    const dc__keyword keyword = clause->keyword;
    if (keyword == DC__KEY_PROPERTIES) {
        walk_properties(work, clause, at->type);
    } else if (keyword == DC__KEY_REQUIRED && at->type->kind == DC_KIND_STRUCT) {
        tell_fields(walk, clause->value, at->type);
    } else if (keyword == DC__KEY_X_DEFAULT_FROM) {
        tell_fields(walk, clause->value, at->siblings);
    } else if (keyword >= DC__KEY_DEPENDENT_REQUIRED && keyword <= DC__KEY_DEPENDENCIES) {
        walk_dependencies(work, clause, at->type);
    }
    for (uint32_t i = 0; clause->nodes && i < dc__clause_node_count(clause); i++) {
        add_visit(work, clause->nodes[i], type_below(clause, i, at->type),
                  keyword == DC__KEY_REF ? at->siblings : NULL);
    }
}

static void walk_values(dc__walk *walk, const dc_json *schema, const dc_type *type) {
    static const char *const LISTS[] = {"enum", "examples"};
    const dc_json *fallback = dc_json_find(schema, "default");
    const dc_type *item = type->item ? dc__type_unless_null(type->item) : NULL;
    /* An alternative's own default has its tag, and one beside the list may be for another. */
    const bool is_alternative = type->rule && type->rule->choice;
    dc__walk_value(walk, is_alternative && type->fallback != fallback ? NULL : fallback, type);
    tell_fields(walk, dc_json_find(schema, "x-key"), item);
    tell_fields(walk, dc_json_find(schema, "discriminator"), type);
    tell_fields(walk, dc_json_find(dc_json_find(schema, "discriminator"), "propertyName"), type);
    if (type->kind == DC_KIND_ENUM) {
        return;
    }
    dc__walk_value(walk, dc_json_find(schema, "const"), type);
    for (size_t i = 0; i < DC__COUNT_OF(LISTS); i++) {
        const dc_json *list = dc_json_find(schema, LISTS[i]);
        for (size_t j = 0; j < dc_json_count(list); j++) {
            dc__walk_value(walk, &list->items[j], type);
        }
    }
}

static void add_declarations(schema_walk *work, const dc_type *type) {
    add_visit(work, type->rule->chosen, type, NULL);
    for (uint32_t i = 0; i < type->rule->count; i++) {
        add_visit(work, type->rule->nodes[i], type, NULL);
    }
}

/* A layer without a tag cannot tell apart the alternatives' fields of one name, so they are one. */
static void walk_alternatives(schema_walk *work, const dc_type *type) {
    for (uint32_t i = 1; i < type->count; i++) {
        const dc_type *alternative = type->fields[i].base.type;
        add_declarations(work, alternative);
        for (uint32_t j = 0; j < alternative->count; j++) {
            const dc__field *field = &alternative->fields[j];
            join(work->walk, dc__field_declaration(field),
                 dc__type_any_field(type, field->base.name));
        }
    }
}

static void walk_node(schema_walk *work, const visit *at) {
    dc__walk *walk = work->walk;
    walk->source = at->node->source;
    if (at->type->kind == DC_KIND_UNION && dc__walk_is_first(walk, at->type, NULL)) {
        walk_alternatives(work, at->type);
    }
    walk_values(walk, at->node->json, at->type);
    dc__walk_names(walk, dc_json_find(at->node->json, "x-requires"), DC__SYMBOL_COMPONENT);
    dc__walk_names(walk, dc_json_find(at->node->json, "x-has"), DC__SYMBOL_COMPONENT);
    for (uint32_t i = 0; i < at->node->count; i++) {
        walk_clause(work, at, &at->node->clauses[i]);
    }
}

static void define_component(dc__walk *walk, const dc__component *component) {
    const dc__schema_node *root = component->type->rule->nodes[0];
    const dc_json *name = dc_json_find(root->json, "x-name");
    dc__mention mention = {
        .token = root->json, .spelling = DC__SPELT_BY_FILE, .written = component->name.text};
    if (dc_json_string(name)) {
        mention = dc__mention_of(name, false);
    }
    mention.role = DC__DEFINES;
    mention.holder = root->json;
    walk->source = root->source;
    dc__walk_tell(walk, mention, dc__component_symbol(walk->project, component->name.text));
}

void dc__walk_schemas(dc__walk *walk) {
    const dc__schemas *schemas = walk->project->schemas;
    schema_walk work = {walk};
    for (uint32_t id = 1; id < schemas->names.count; id++) {
        const dc__component *component = schemas->components[id];
        if (!component || !component->type || component->type->rule->count == 0) {
            continue;
        }
        walk->site = (dc__site){0};
        define_component(walk, component);
        walk->site.owner = component->name.text;
        add_declarations(&work, component->type);
        while (work.waiting.count > 0) {
            const visit next = work.waiting.items[--work.waiting.count];
            walk_node(&work, &next);
        }
    }
    walk->site = (dc__site){0};
}

/* Text alone */

static void tell_properties(dc__walk *walk, const dc_json *value, const dc_json *properties) {
    uint32_t count = 0;
    const dc_json *names = dc__json_one_or_many(value, &count);
    for (uint32_t i = 0; i < count && names[i].kind == DC_JSON_STRING; i++) {
        dc__mention mention = dc__mention_of(&names[i], false);
        const dc_json *found = dc_json_find(properties, mention.written);
        mention.holder = properties;
        dc__walk_tell(walk, mention, (dc__symbol){DC__SYMBOL_MEMBER, dc_json_key(found)});
    }
}

static void walk_keywords(dc__walk *walk, const dc_json *value, const dc_json *parent) {
    const char *format = dc_json_string(dc_json_find(value, "format"));
    dc__walk_names(walk, dc_json_find(value, "x-requires"), DC__SYMBOL_COMPONENT);
    dc__walk_names(walk, dc_json_find(value, "x-has"), DC__SYMBOL_COMPONENT);
    tell_properties(walk, dc_json_find(value, "x-default-from"), parent);
    tell_properties(walk, dc_json_find(value, "required"), dc_json_find(value, "properties"));
    tell_properties(walk, dc_json_find(value, "x-key"),
                    dc_json_find(dc_json_find(value, "items"), "properties"));
    if (format && strcmp(format, "prefab") == 0) {
        dc__walk_spawned(walk, dc_json_find(value, "default"));
    }
    for (uint32_t i = 0; i < dc_json_count(value); i++) {
        if (dc__walk_enters(walk, value, i)) {
            walk_keywords(walk, &value->items[i], value);
        }
    }
}

void dc__walk_schema_text(dc__walk *walk, const dc__source *source) {
    walk->source = source;
    walk_keywords(walk, source->root, NULL);
}
