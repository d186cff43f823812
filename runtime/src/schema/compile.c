#include "schema/compile.h"

#include "base/hash.h"
#include "base/scope.h"
#include "os/path.h"
#include "schema/choices.h"
#include "schema/derive.h"

enum {
    USUAL_BYTE_LIMIT = 1 << 20
};

static dc__name name_of_file(dc__arena *arena, const dc__source *source) {
    const dc_json *given = dc_json_find(source->root, "x-name");
    if (dc_json_string(given)) {
        return dc__json_string_name(given);
    }
    return (dc__name){dc__path_stem(arena, source->path, "schema"), source->root->at};
}

static bool holds_shared_parts(const dc_json *root, uint32_t format) {
    const bool combines =
        dc_json_find(root, "allOf") || dc_json_find(root, "anyOf") || dc_json_find(root, "oneOf");
    return !(combines && format >= 2) &&
           (dc_json_find(root, "$defs") || dc_json_find(root, "definitions")) &&
           !dc_json_find(root, "type") && !dc_json_find(root, "properties") &&
           !dc_json_find(root, "$ref");
}

/* The reader lets comment keys repeat, but in a schema they are keys like any other. */
static void refuse_repeated_comments(dc__scope *scope, const dc_json *value) {
    dc__map seen = {0};
    const size_t count = dc_json_count(value);
    for (size_t i = 0; i < count; i++) {
        const dc_json *part = &value->items[i];
        refuse_repeated_comments(scope, part);
        if (!part->key || !dc__json_is_comment(part->key)) {
            continue;
        }
        dc__map_entry *first = dc__map_put_text(&scope->temp, &seen, part->key);
        if (first->constant) {
            dc__diagnose_as(scope,
                            (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_KEY,
                                             dc__json_key_at(part), first->constant},
                            "the key \"%s\" is already in this object", part->key);
        } else {
            first->constant = dc__json_key_at(part);
        }
    }
}

static void define(dc__component *component, const dc__schema_node *root, uint32_t byte_limit) {
    dc__arena *arena = &component->region->arena;
    component->was = dc__json_names(arena, dc__schema_node_value(root, DC__KEY_X_WAS));
    for (uint32_t i = 0; i < component->was.count; i++) {
        dc__name_check(arena->scope, component->was.items[i], "component");
    }
    const dc__name first = component->was.count ? component->was.items[0] : component->name;
    component->salt = dc__hash_text(0, first.text);
    dc__component_derive(component, root, byte_limit ? byte_limit : USUAL_BYTE_LIMIT);
}

static dc__compiled *new_compiled(dc__scope *scope) {
    dc__region *region = dc__region_new(scope);
    dc__compiled *compiled = DC__NEW(&region->arena, dc__compiled);
    compiled->component.region = region;
    return compiled;
}

/* The component's name is set, unless the file holds only shared parts. */
static void compile(dc__compiled *compiled, const dc__schema_input *input,
                    const dc__source *source) {
    dc__component *component = &compiled->component;
    dc__scope *scope = component->region->arena.scope;
    /* `open` may use `temp` as any callee does, above what is taken here. */
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    refuse_repeated_comments(scope, source->root);
    dc__graph graph = {component->region, input};
    const dc__schema_node *root = dc__graph_build(&graph, source);
    dc__choices_index(&graph);
    dc__graph_confine_folders(&graph);
    if (component->name.text) {
        define(component, root, input ? input->component_bytes : 0);
    }
    component->is_faulty |= graph.broken;
    compiled->source = source;
    compiled->opened = graph.opened.items;
    compiled->opened_count = graph.opened.count;
    dc__arena_rewind(&scope->temp, mark);
}

const dc__compiled *dc__compile_file(dc__scope *scope, const dc__schema_input *input,
                                     const dc__source *source) {
    dc__compiled *compiled = new_compiled(scope);
    dc__component *component = &compiled->component;
    bool well_named = true;
    if (!holds_shared_parts(source->root, input->format)) {
        component->name = name_of_file(&component->region->arena, source);
        well_named = dc__name_check(scope, component->name, "component");
    }
    compile(compiled, input, source);
    component->type = well_named ? component->type : NULL;
    return compiled;
}

const dc__component *dc__component_compile(dc__scope *scope, const char *name,
                                           const dc__source *source) {
    dc__compiled *compiled = new_compiled(scope);
    dc__component *component = &compiled->component;
    component->name.text = dc__arena_strdup(&component->region->arena, name);
    if (source->root) {
        component->name.at = source->root->at;
        compile(compiled, NULL, source);
        component->type = component->is_faulty ? NULL : component->type;
    }
    return component;
}

const dc__compiled *dc__compile_label(dc__scope *scope, dc__name name, dc__region *manifest) {
    static const dc__rule ANYTHING = {0};
    static const dc_type EMPTY = {.kind = DC_KIND_STRUCT, .alignment = 1, .rule = &ANYTHING};
    dc__compiled *compiled = new_compiled(scope);
    dc__component *component = &compiled->component;
    if (manifest) {
        dc__region_hold(component->region, manifest);
    }
    component->name = name;
    component->salt = dc__hash_text(0, name.text);
    component->type = dc__name_check(scope, name, "component") ? &EMPTY : NULL;
    return compiled;
}
