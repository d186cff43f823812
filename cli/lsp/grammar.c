#include "lsp/grammar.h"

#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "shared/embedded.h"

extern const dc__embedded cli_editor_schemas[];
extern const dc__embedded cli_prefab_grammar[];
extern const dc__embedded cli_schema_grammar[];
extern const dc__embedded dc__scenario_schema[];

enum {
    MOST_SCHEMAS = 64 /* that apply to one value */
};

typedef struct schema_set {
    const dc_json *items[MOST_SCHEMAS];
    size_t count;
} schema_set;

static const dc__embedded *grammar_of(dc__file_role role) {
    switch (role) {
    case DC__FILE_MANIFEST:
    case DC__FILE_MOD_MANIFEST:
        return cli_editor_schemas;
    case DC__FILE_PREFABS:
        return cli_prefab_grammar;
    case DC__FILE_SCHEMA:
        return cli_schema_grammar;
    case DC__FILE_SCENARIO:
        return dc__scenario_schema;
    default:
        return NULL;
    }
}

static dc_json_document *parse(const dc__embedded *file) {
    dc_json_document *document = NULL;
    cli_require(dc_json_parse(&(dc_json_desc){sizeof(dc_json_desc), file->bytes, file->length},
                              &document, NULL));
    return document;
}

/* What a schema's $ref names, or null. */
static const dc_json *referred(const dc_json *root, const dc_json *schema) {
    const char *pointer = dc__member_text(schema, "$ref");
    const dc_json *found = pointer ? root : NULL;
    for (const char *step = pointer ? strchr(pointer, '/') : NULL; step;
         step = strchr(step + 1, '/')) {
        char *key = cli_format("%.*s", (int)strcspn(step + 1, "/"), step + 1);
        found = dc_json_find(found, key);
        free(key);
    }
    return found;
}

/* False if the first key that the value has already belongs to another alternative. */
static bool may_apply(const dc_json *schema, const dc_json *value, const dc_json *typed) {
    const dc_json *first = dc_json_item(value, dc_json_item(value, 0) == typed);
    const char *key = dc_json_key(first);
    return !key || strchr("$/", key[0]) ||
           dc_json_kind_of(dc_json_find(schema, "additionalProperties")) != DC_JSON_BOOL ||
           dc_json_find(dc_json_find(schema, "properties"), key);
}

typedef struct descent {
    const dc_json *root;
    const dc_json *typed; /* the member at the caret */
    const dc_json *value; /* that `found` is about */
    schema_set found;
} descent;

static void add_schema(descent *work, const dc_json *schema, bool is_alternative) {
    static const char *const LISTS[] = {"allOf", "anyOf", "oneOf"};
    bool is_wanted = schema && work->found.count < MOST_SCHEMAS &&
                     (!is_alternative || may_apply(schema, work->value, work->typed));
    for (size_t i = 0; i < work->found.count; i++) {
        is_wanted = is_wanted && work->found.items[i] != schema;
    }
    if (!is_wanted) {
        return;
    }
    work->found.items[work->found.count++] = schema;
    add_schema(work, referred(work->root, schema), is_alternative);
    for (size_t i = 0; i < CLI_COUNT(LISTS); i++) {
        const dc_json *list = dc_json_find(schema, LISTS[i]);
        for (size_t j = 0; j < dc_json_count(list); j++) {
            add_schema(work, dc_json_item(list, j), is_alternative || i > 0);
        }
    }
}

static void descend(descent *work, const dc_json *value) {
    const schema_set outer = work->found;
    const char *key = dc_json_key(value);
    work->found.count = 0;
    work->value = value;
    for (size_t i = 0; i < outer.count; i++) {
        const dc_json *own = key ? dc_json_find(dc_json_find(outer.items[i], "properties"), key)
                                 : dc_json_find(outer.items[i], "items");
        add_schema(work, own || !key ? own : dc_json_find(outer.items[i], "additionalProperties"),
                   false);
    }
}

static bool has_false(const dc_json *schema, const char *key) {
    return dc_json_kind_of(dc_json_find(dc_json_find(schema, "properties"), key)) == DC_JSON_BOOL;
}

/* A schema forbids a key outright, or beside one that the object has. */
static bool is_ruled_out(const descent *work, const char *key) {
    bool found = false;
    for (size_t i = 0; i < work->found.count; i++) {
        const dc_json *dependencies = dc_json_find(work->found.items[i], "dependencies");
        found = found || has_false(work->found.items[i], key);
        for (size_t j = 0; j < dc_json_count(dependencies); j++) {
            const dc_json *each = dc_json_item(dependencies, j);
            found = found || (dc_json_find(work->value, dc_json_key(each)) && has_false(each, key));
        }
    }
    return found;
}

static void tell_keys(const descent *work, const dc_json *schema, lsp_word_fn *tell, void *user) {
    const dc_json *properties = dc_json_find(schema, "properties");
    for (size_t i = 0; i < dc_json_count(properties); i++) {
        const dc_json *each = dc_json_item(properties, i);
        const char *description = NULL;
        for (const dc_json *at = each; at && !description; at = referred(work->root, at)) {
            description = dc__member_text(at, "description");
        }
        if (!is_ruled_out(work, dc_json_key(each))) {
            tell(user, &(lsp_word){dc_json_key(each), description, true});
        }
    }
}

static void tell_values(const dc_json *schema, lsp_word_fn *tell, void *user) {
    const dc_json *names = dc_json_find(schema, "enum");
    names = names ? names : dc_json_find(schema, "examples");
    for (size_t i = 0; i < dc_json_count(names); i++) {
        const char *string = dc_json_string(dc_json_item(names, i));
        char *json = cli_json_print(dc_json_item(names, i));
        tell(user, &(lsp_word){string ? string : json, NULL, string != NULL});
        free(json);
    }
    if (cli_compare_text(dc__member_text(schema, "type"), "boolean") == 0) {
        tell(user, &(lsp_word){"true"});
        tell(user, &(lsp_word){"false"});
    }
}

void lsp_grammar_words(const dc__completion *place, lsp_word_fn *tell, void *user) {
    const dc__embedded *file = grammar_of(place->role);
    if (!file || place->trail_count == 0) {
        return;
    }
    dc_json_document *grammar = parse(file);
    /* A mod's schema follows the manifest's, and every $ref in it leads there. */
    dc_json_document *mod = place->role == DC__FILE_MOD_MANIFEST ? parse(file + 1) : NULL;
    descent work = {dc_json_root(grammar), place->trail[place->trail_count - 1], place->trail[0]};
    add_schema(&work, mod ? dc_json_root(mod) : work.root, false);
    for (size_t i = 1; i + place->is_key < place->trail_count; i++) {
        descend(&work, place->trail[i]);
    }
    for (size_t i = 0; i < work.found.count; i++) {
        if (place->is_key) {
            tell_keys(&work, work.found.items[i], tell, user);
        } else {
            tell_values(work.found.items[i], tell, user);
        }
    }
    dc_json_free(mod);
    dc_json_free(grammar);
}
