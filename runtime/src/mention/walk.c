/* What every kind of file names alike: prefabs, components, fields and paths. */
#include "mention/walk.h"

#include "schema/node.h"
#include "schema/variant.h"
#include "shape/path.h"
#include "json/fragment.h"

#include <assert.h>

dc__walk dc__walk_open(dc__scope *scope, const dc__project *project, dc__mention_fn *visit,
                       void *user) {
    dc__walk walk = {scope, project, visit, user, .outlines = {&scope->arena, project->catalog}};
    walk.scene = dc__outline_of_prefab(&walk.outlines, project->manifest->scene.text);
    return walk;
}

dc__mention dc__mention_of(const dc_json *token, bool in_key) {
    const char *text = in_key ? token->key : token->string;
    return (dc__mention){
        .token = token, .in_key = in_key, .length = (uint32_t)strlen(text), .written = text};
}

dc__mention dc__mention_of_part(dc__walk *walk, const dc_json *token, bool in_key, size_t offset,
                                size_t length) {
    const char *text = in_key ? token->key : token->string;
    return (dc__mention){.token = token,
                         .in_key = in_key,
                         .spelling = DC__SPELT_AS_STEP,
                         .offset = (uint32_t)offset,
                         .length = (uint32_t)length,
                         .written = dc__arena_strndup(&walk->scope->arena, text + offset, length)};
}

const char *dc__mention_place(const dc__mention *mention, size_t offset) {
    const dc_json *token = mention->token;
    const dc_json key = {.at = dc__json_key_at(token), .string = token->key};
    const dc_json *text = mention->in_key ? &key : token;
    assert(text->at);
    /* Lenient reading takes a word without quotes as a string. */
    return *text->at == '"' ? dc__expression_place(text, offset) : text->at + offset;
}

void dc__walk_tell(dc__walk *walk, dc__mention mention, dc__symbol symbol) {
    mention.symbol = symbol;
    if (!walk->is_in_place || symbol.kind == DC__SYMBOL_CHILD) {
        walk->visit(walk, &mention);
    }
}

static size_t start_of(const dc__walk *walk, const dc_json *item) {
    return (size_t)(dc__source_place(walk->source, dc__json_key_at(item)) - walk->source->text);
}

bool dc__walk_is_in_focus(const dc__walk *walk, const dc_json *container, uint32_t index) {
    const dc_json *item = &container->items[index];
    return walk->focus_end == 0 ||
           (start_of(walk, item) <= walk->focus_end &&
            (index + 1 == container->count || start_of(walk, item + 1) >= walk->focus_start));
}

bool dc__walk_enters(const dc__walk *walk, const dc_json *container, uint32_t index) {
    const char *key = container->items[index].key;
    return !(key && dc__json_is_comment(key)) && dc__walk_is_in_focus(walk, container, index);
}

bool dc__walk_is_first(dc__walk *walk, const void *first, const void *second) {
    const void *const key[] = {first, second};
    return dc__map_put_copy(&walk->scope->arena, &walk->seen, key, sizeof key)->number++ == 0;
}

/* Prefabs, components and constants */

dc__symbol dc__prefab_symbol(const dc__project *project, const char *name) {
    const dc__catalog *catalog = project->catalog;
    const uint32_t id = dc__names_find(&catalog->index->names, name);
    if (!id) {
        return (dc__symbol){DC__SYMBOL_PREFAB};
    }
    const dc__entry *entry = dc__entry_at(catalog->files, catalog->index->prefabs[id].entries[0]);
    return (dc__symbol){DC__SYMBOL_PREFAB, entry->name.text, entry->name.at};
}

static const dc__component *find_component(const dc__project *project, const char *name) {
    return dc__schemas_component(project->schemas, dc__names_find(&project->schemas->names, name));
}

dc__symbol dc__component_symbol(const dc__project *project, const char *name) {
    const dc__component *component = find_component(project, name);
    const dc__name found = component ? component->name : (dc__name){0};
    return (dc__symbol){DC__SYMBOL_COMPONENT, found.text, found.at};
}

dc__symbol dc__constant_symbol(const dc__project *project, const char *name) {
    const dc__constant *constant = dc__constants_find(project->catalog->constants, name);
    const dc__name found = constant ? dc__json_key_name(constant->stated) : (dc__name){0};
    return (dc__symbol){DC__SYMBOL_CONSTANT, found.text, found.at};
}

void dc__walk_names(dc__walk *walk, const dc_json *value, dc__symbol_kind kind) {
    uint32_t count = 0;
    const dc_json *names = dc__json_one_or_many(value, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (names[i].kind == DC_JSON_STRING) {
            dc__walk_tell(walk, dc__mention_of(&names[i], false),
                          kind == DC__SYMBOL_PREFAB
                              ? dc__prefab_symbol(walk->project, names[i].string)
                              : dc__component_symbol(walk->project, names[i].string));
        }
    }
}

void dc__walk_spawned(dc__walk *walk, const dc_json *value) {
    if (dc_json_string(value)) {
        dc__mention mention = dc__mention_of(value, false);
        mention.needs_instances = true;
        dc__walk_tell(walk, mention, dc__prefab_symbol(walk->project, value->string));
    }
}

void dc__walk_query(dc__walk *walk, const dc_json *query) {
    static const char *const TERMS[] = {"all", "any", "none", "disabled"};
    dc__walk_names(walk, query, DC__SYMBOL_COMPONENT);
    for (size_t i = 0; i < DC__COUNT_OF(TERMS); i++) {
        dc__walk_names(walk, dc_json_find(query, TERMS[i]), DC__SYMBOL_COMPONENT);
    }
    dc__walk_names(walk, dc_json_find(query, "prefab"), DC__SYMBOL_PREFAB);
    dc__walk_names(walk, dc_json_find(query, "extends"), DC__SYMBOL_PREFAB);
}

void dc__walk_components(dc__walk *walk, const dc_json *components) {
    const dc__site outer = walk->site;
    for (uint32_t i = 0; dc_json_kind_of(components) == DC_JSON_OBJECT && i < components->count;
         i++) {
        const dc_json *member = &components->items[i];
        if (!dc__walk_enters(walk, components, i)) {
            continue;
        }
        const dc__component *component = find_component(walk->project, member->key);
        const dc_type *type = component ? component->type : NULL;
        const dc__field_path root = {.name = component ? component->name.text : member->key};
        walk->site.component = type ? dc__names_find(&walk->project->schemas->names, root.name) : 0;
        walk->site.statement = member;
        walk->site.field = &root;
        dc__walk_tell(walk, dc__mention_of(member, true),
                      dc__component_symbol(walk->project, member->key));
        dc__walk_value(walk, member, type);
        walk->site = outer;
    }
}

/* Fields */

const dc_json *dc__field_declaration(const dc__field *field) {
    const dc__rule *rule = field->base.type->rule;
    return rule && rule->count > 0 ? rule->nodes[rule->count - 1]->json : NULL;
}

const dc__field *dc__walk_field(dc__walk *walk, dc__mention mention, const dc_type *type) {
    const dc__field *field = dc__type_any_field(type, mention.written);
    const dc_json *declaration = field ? dc__field_declaration(field) : NULL;
    mention.type = type;
    mention.field = field;
    dc__walk_tell(walk, mention,
                  (dc__symbol){DC__SYMBOL_FIELD, field ? field->base.name : NULL,
                               declaration ? dc__json_key_at(declaration) : NULL});
    return field;
}

/* A name may hold dots, so it ends at the first one where it names something: a component if there
 * is no type. Returns 0 if it never does. */
static size_t name_length(dc__walk *walk, const char *text, const dc_type *type) {
    for (size_t length = strcspn(text, ".");; length += 1 + strcspn(text + length + 1, ".")) {
        const char *name = dc__arena_strndup(&walk->scope->arena, text, length);
        if (type ? dc__type_any_field(type, name) != NULL
                 : find_component(walk->project, name) != NULL) {
            return length;
        }
        if (!text[length]) {
            return 0;
        }
    }
}

void dc__walk_dotted_field(dc__walk *walk, const dc_json *token) {
    const char *text = dc_json_string(token);
    if (!text) {
        return;
    }
    size_t at = name_length(walk, text, NULL);
    const dc__mention head =
        dc__mention_of_part(walk, token, false, 0, at ? at : strcspn(text, "."));
    const dc__component *component = find_component(walk->project, head.written);
    dc__walk_tell(walk, head, dc__component_symbol(walk->project, head.written));
    for (const dc_type *type = component ? component->type : NULL; type && text[at] == '.';) {
        at++;
        /* A step that is a map's key, or a row's, may be left out. */
        const dc_type *outer = dc__type_unless_null(type);
        for (type = outer; type->item;) {
            type = dc__type_unless_null(type->item);
        }
        const size_t known = name_length(walk, text + at, type);
        const size_t length = known ? known : strcspn(text + at, ".");
        const dc__mention step = dc__mention_of_part(walk, token, false, at, length);
        if (known || outer == type) {
            const dc__field *field = dc__walk_field(walk, step, type);
            type = field ? field->base.type : NULL;
        } else {
            dc__walk_text(walk, step, outer->key ? outer->key->base.type : outer);
            type = outer->item;
        }
        at += length;
    }
}

/* Paths */

/* `path` is the mention of all of it. Only its first step keeps to `layer_count`. */
static dc__outline *follow(dc__walk *walk, dc__mention path, dc__outline *at,
                           uint32_t layer_count) {
    const char *text = path.in_key ? path.token->key : path.token->string;
    const char *start = text + path.offset + (path.spelling == DC__SPELT_AS_LITERAL);
    const char *rest = path.written + (path.written[0] == '/');
    for (dc__step step = dc__path_next(&rest); step.form != DC__STEP_END;
         step = dc__path_next(&rest)) {
        if (step.form == DC__STEP_UP || step.form == DC__STEP_STAY) {
            at = at && step.form == DC__STEP_UP ? at->parent : at;
            continue;
        }
        const size_t offset = (size_t)(start - text) + (size_t)(step.key - path.written);
        dc__mention mention =
            dc__mention_of_part(walk, path.token, path.in_key, offset, step.length);
        mention.parent = at;
        mention.layer_count = layer_count;
        at = at ? dc__outline_child(&walk->outlines, at, mention.written, layer_count) : NULL;
        layer_count = DC__NONE;
        const dc__name child =
            at && at->definition ? dc__json_key_name(at->definition) : (dc__name){0};
        dc__walk_tell(walk, mention, (dc__symbol){DC__SYMBOL_CHILD, child.text, child.at});
    }
    return at;
}

static dc__outline *follow_reference(dc__walk *walk, dc__mention path, dc__outline *from) {
    if (path.written[0] == '#') {
        return NULL;
    }
    const uint32_t reach = dc__path_reach(path.written);
    walk->reach = reach > walk->reach ? reach : walk->reach;
    return follow(walk, path, path.written[0] == '/' ? walk->scene : from, DC__NONE);
}

dc__outline *dc__walk_path(dc__walk *walk, const dc_json *token, dc__outline *from) {
    return dc_json_string(token) ? follow_reference(walk, dc__mention_of(token, false), from)
                                 : NULL;
}

dc__outline *dc__walk_override_path(dc__walk *walk, const dc_json *member, uint32_t layer_count) {
    return follow(walk, dc__mention_of(member, true), walk->site.entity, layer_count);
}

void dc__walk_text(dc__walk *walk, dc__mention mention, const dc_type *type) {
    type = dc__type_unless_null(type);
    mention.type = type;
    if (type->kind == DC_KIND_PREFAB) {
        mention.needs_instances = true;
        dc__walk_tell(walk, mention, dc__prefab_symbol(walk->project, mention.written));
    } else if (type->kind == DC_KIND_ENTITY) {
        follow_reference(walk, mention, walk->site.entity);
    } else if (type->kind == DC_KIND_ENUM) {
        const char *name = dc_type_enum_name(type, dc__type_enum_index(type, mention.written));
        dc__walk_tell(walk, mention, (dc__symbol){DC__SYMBOL_ENUM_NAME, name});
    }
}
