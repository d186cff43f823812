/* Finds what a prefab's entry says about a field of a target, and sets or unsets it. */
#include "edit/address.h"

#include "resolve/apply.h"
#include "schema/variant.h"

static const char REPLACE[] = "$replace";

/* The values from an entry's object down to one inside it. */
typedef struct trail {
    const struct trail *outer;
    const dc_json *value;
    uint32_t depth; /* how much of the target's path, or below a layer of the field's, it covers */
    bool defines;   /* it is a child's definition, or the entry, and so stays even when empty */
    bool is_layer;
} trail;

typedef DC__LIST(const trail *) trails;

typedef struct request {
    dc__edit *edit;
    const dc__target *target;
    const dc__field_address *field;
    const char *json;
    dc__edit_statement *answer;
} request;

/* The objects of one entry that edit the target, in the order that they apply. */
typedef struct layers {
    trails exact;
    const trail *nearest; /* the last that edits the target or an ancestor, as deep as there is */
} layers;

static const trail *extend(const request *asked, trail next) {
    return dc__arena_copy(&asked->edit->scope.arena, &next, sizeof next);
}

static const trail *enter(const request *asked, const trail *outer, const dc_json *value) {
    return extend(asked, (trail){outer, value});
}

/* How much of the target's path is covered after an override's path; 0 if that leads elsewhere. */
static uint32_t follow_path(const dc__target *target, uint32_t depth, const char *path) {
    for (; depth < target->path.count; depth++) {
        const size_t length = strcspn(path, "/");
        if (!dc__descent_is(target->path.items[depth], path, length)) {
            return 0;
        }
        if (!path[length]) {
            return depth + 1;
        }
        path += length + 1;
    }
    return 0;
}

static void collect_layers(const request *asked, const trail *layer, layers *found) {
    const dc__target *target = asked->target;
    if (layer->value->kind != DC_JSON_OBJECT) {
        return;
    }
    if (layer->defines) {
        *found = (layers){0};
    }
    if (!found->nearest || layer->depth >= found->nearest->depth) {
        found->nearest = layer;
    }
    if (layer->depth == target->path.count) {
        DC__PUSH(&asked->edit->scope.arena, &found->exact, layer);
        return;
    }
    const dc_json *children = dc_json_find(layer->value, "children");
    const dc_json *child = dc_json_find(children, target->path.items[layer->depth].slot->key->data);
    if (child) {
        const dc_json *inner = dc_json_find(child, REPLACE);
        collect_layers(
            asked,
            extend(asked, (trail){NULL, inner ? inner : child, layer->depth + 1, true, true}),
            found);
    }
    const dc_json *overrides = dc_json_find(layer->value, "overrides");
    for (uint32_t i = 0; dc_json_kind_of(overrides) == DC_JSON_OBJECT && i < overrides->count;
         i++) {
        const dc_json *override = &overrides->items[i];
        const uint32_t depth = follow_path(target, layer->depth, override->key);
        if (depth > 0) {
            const trail next = {enter(asked, layer, overrides), override, depth, .is_layer = true};
            collect_layers(asked, extend(asked, next), found);
        }
    }
}

/* Entry 0 is the prefab's own, and the rest are its patches. */
static layers layers_in(const request *asked, uint32_t entry, const char **path) {
    const dc__catalog *catalog = asked->edit->project->catalog;
    const dc__entry_place place = catalog->index->prefabs[asked->target->prefab].entries[entry];
    const dc__source *source = catalog->files.items[place.file]->source;
    const char *at = dc__entry_at(catalog->files, place)->at;
    const dc_json *object = source->root;
    if (object->kind == DC_JSON_ARRAY) {
        for (object = &object->items[place.entry]; object->at != at;) {
            object++; /* past items that are no entries */
        }
    }
    layers found = {0};
    collect_layers(asked, extend(asked, (trail){NULL, object, 0, true, true}), &found);
    *path = source->path;
    return found;
}

bool dc__is_operator(const dc_json *value) {
    static const char *const NAMES[] = {"$mul",    "$add",  "$remove", "$append", REPLACE,
                                        "$random", "$step", "$pick",   "$expr"};
    bool found = false;
    for (size_t i = 0; !found && i < DC__COUNT_OF(NAMES); i++) {
        found = dc_json_find(value, NAMES[i]) != NULL;
    }
    return found;
}

static const dc_json *find_member(dc__arena *arena, const dc_json *value,
                                  const dc__member_name *name) {
    if (dc_json_kind_of(value) == DC_JSON_ARRAY && name->holder) {
        return dc__row_with_key(arena, dc__type_unless_null(name->holder), value, name->key);
    }
    const dc_json *member = dc_json_find(value, name->written);
    for (uint32_t i = 0; !member && i < name->was.count; i++) {
        member = dc_json_find(value, name->was.items[i].text);
    }
    return member;
}

/* Goes on from a value that covers some of the field's path, as far as the text states it. */
static const trail *follow_field(const request *asked, const trail *from) {
    const dc__field_address *field = asked->field;
    while (from->depth < field->path.count) {
        const dc_json *inner = from->depth > 0 ? dc_json_find(from->value, REPLACE) : NULL;
        const dc_json *member =
            find_member(&asked->edit->scope.arena, from->value, &field->path.items[from->depth]);
        if (!member && !inner) {
            break;
        }
        from = extend(asked, member ? (trail){from, member, from->depth + 1}
                                    : (trail){from, inner, from->depth, .defines = true});
    }
    return from;
}

/* Null if the layer has no `components`. */
static const trail *follow_in_layer(const request *asked, const trail *layer) {
    const dc_json *components = dc_json_find(layer->value, "components");
    return components ? follow_field(asked, enter(asked, layer, components)) : NULL;
}

static bool is_whole(const request *asked, const trail *end) {
    return end && end->depth == asked->field->path.count;
}

/* Whether it stands in the way of what earlier layers say about the field. */
static bool hides_earlier(const trail *end) {
    bool hides =
        end->depth > 0 && (end->value->kind != DC_JSON_OBJECT || dc__is_operator(end->value));
    for (; !end->is_layer; end = end->outer) {
        hides |= end->defines;
    }
    return hides;
}

/* The last statement that bears on the field, or else the last layer's way towards it. */
static const trail *find_statement(const request *asked, const layers *found) {
    for (uint32_t i = found->exact.count; i-- > 0;) {
        const trail *end = follow_in_layer(asked, found->exact.items[i]);
        if (end && (is_whole(asked, end) || hides_earlier(end))) {
            return end;
        }
    }
    return found->exact.count ? follow_in_layer(asked, found->nearest) : NULL;
}

/* The file of the `patch_all` that a statement stands in, or null. */
static const char *patch_all_file(const dc__catalog *catalog, dc__statement statement) {
    bool is_of_one = false;
    for (uint32_t i = 0; i < catalog->patch_alls.count; i++) {
        const dc__entry *entry = catalog->patch_alls.items[i].resolved->layers->entry;
        is_of_one |= entry->layer->author == statement.layer;
    }
    for (uint32_t i = 0; is_of_one && i < catalog->files.count; i++) {
        const dc__source *source = catalog->files.items[i]->source;
        if (dc__source_place(source, statement.json->at)) {
            return source->path;
        }
    }
    return NULL;
}

static void tell_patch_all(const request *asked) {
    const dc__shape *shape = asked->target->shape;
    const dc__part *part = shape ? dc__shape_part(shape, asked->field->shown.component.id) : NULL;
    for (const dc__stack *at = part ? part->stack : NULL; at; at = at->below) {
        const char *path = patch_all_file(asked->edit->project->catalog, at->statement);
        const trail start = {.is_layer = true};
        if (path && is_whole(asked, follow_field(asked, &(trail){&start, at->statement.json, 1}))) {
            asked->answer->patch = path;
            return;
        }
    }
}

static void tell_statement(dc__scope *scope, void *context) {
    (void)scope;
    const request *asked = context;
    const dc__index *index = asked->edit->project->catalog->index;
    for (uint32_t i = 0; i < index->prefabs[asked->target->prefab].entry_count; i++) {
        const char *path = NULL;
        const layers found = layers_in(asked, i, &path);
        const trail *end = find_statement(asked, &found);
        if (is_whole(asked, end) && i == 0) {
            asked->answer->value = end->value;
        } else if (is_whole(asked, end)) {
            asked->answer->patch = path;
        }
    }
    tell_patch_all(asked);
}

static request request_for(dc__edit *edit, const dc__edit_target *target,
                           const dc__edit_field *field) {
    return (request){edit, (const dc__target *)target, (const dc__field_address *)field};
}

dc_status dc__edit_stated(dc__edit *edit, const dc__edit_target *target,
                          const dc__edit_field *field, dc__edit_statement *out) {
    request asked = request_for(edit, target, field);
    *out = (dc__edit_statement){0};
    asked.answer = out;
    return dc__edit_try(edit, tell_statement, &asked);
}

/* Opening the file first spares the search for it. */
static layers own_layers(const request *asked) {
    const char *path = NULL;
    const layers found = layers_in(asked, 0, &path);
    dc__edit_open_file(asked->edit, path);
    return found;
}

static const char *path_below(const request *asked, uint32_t depth) {
    const char *rest = asked->target->shown.name;
    for (uint32_t i = 0; i <= depth; i++) {
        rest = strchr(rest, '/') + 1;
    }
    return rest;
}

static void require_open(const request *asked, const trail *end) {
    const bool is_closed = end->value->kind == DC_JSON_ARRAY || dc__is_operator(end->value);
    if (end->depth > 0 && !is_whole(asked, end) && is_closed) {
        dc__edit_fail(asked->edit, DC_EDIT_CONFLICT,
                      "\"%s\" states \"%s\" as a whole, so \"%s\" cannot be edited alone",
                      asked->target->shown.name, asked->field->path.items[end->depth - 1].key,
                      asked->field->shown.name);
    }
}

static void set(dc__scope *scope, void *context) {
    const request *asked = context;
    const layers found = own_layers(asked);
    const trail *end = find_statement(asked, &found);
    DC__LIST(const char *) keys = {0};
    if (found.exact.count == 0) {
        DC__PUSH(&scope->arena, &keys, "overrides");
        DC__PUSH(&scope->arena, &keys, path_below(asked, found.nearest->depth));
    }
    if (end) {
        require_open(asked, end);
    } else {
        DC__PUSH(&scope->arena, &keys, "components");
    }
    for (uint32_t i = end ? end->depth : 0; i < asked->field->path.count; i++) {
        DC__PUSH(&scope->arena, &keys, asked->field->path.items[i].written);
    }
    dc__scope_require_ok(scope, dc__edit_put(asked->edit, (end ? end : found.nearest)->value,
                                             keys.items, keys.count, asked->json));
}

dc_status dc__edit_set_field(dc__edit *edit, const dc__edit_target *target,
                             const dc__edit_field *field, const char *json) {
    request asked = request_for(edit, target, field);
    asked.json = json;
    return dc__edit_record(edit, set, &asked);
}

/* A member of a shared group has statements of its own. */
static const dc__stack *stack_of(const request *asked) {
    const dc__target *target = asked->target;
    const dc__shape *shape = target->shape;
    if (target->path.count > 0) {
        const dc__descent last = target->path.items[target->path.count - 1];
        const dc__group *group = &last.parent->groups[last.slot->group];
        dc__resolver resolver = dc__catalog_resolver(asked->edit->project->catalog,
                                                     dc__region_new(&asked->edit->scope));
        shape = group->placement ? dc__resolve_member(&resolver, group, last.slot) : shape;
    }
    const dc__part *part = shape ? dc__shape_part(shape, asked->field->shown.component.id) : NULL;
    return part ? part->stack : NULL;
}

/* Whether the layers below have the component, entry or optional value that an object states. */
static bool is_inherited(const request *asked, const trail *object) {
    const trail *component = object;
    while (component->outer->depth > 0) {
        component = component->outer;
    }
    const dc__stack *stack = stack_of(asked);
    while (stack && stack->statement.json->at != component->value->at) {
        stack = stack->below;
    }
    for (stack = stack ? stack->below : NULL; stack; stack = stack->below) {
        const trail start = {.is_layer = true};
        const trail *end = follow_field(asked, &(trail){&start, stack->statement.json, 1});
        const bool hides = hides_earlier(end);
        while (end->depth > object->depth) {
            end = end->outer;
        }
        if (end->depth == object->depth || hides) {
            return end->depth == object->depth && end->value->kind == DC_JSON_OBJECT;
        }
    }
    return false;
}

static bool has_comment(const dc__source *source, const dc_json *object) {
    const dc_json *only = object->items;
    const char *before = dc__source_place(source, object->at) + 1;
    const char *after = dc__item_end(source, only);
    const char *end = dc__item_end(source, object);
    const char *key_end = dc__text_skip_value(dc__item_start(source, object));
    return before[strspn(before, " \t\r\n")] == '/' || after[strspn(after, " \t\r\n,")] == '/' ||
           end[strspn(end, " \t,")] == '/' || key_end[strspn(key_end, " \t\r\n:")] == '/';
}

/* Whether an object may go with its only member. An empty one can be what brings a thing about. */
static bool says_nothing_else(const request *asked, const trail *object) {
    if (object->defines || object->value->kind != DC_JSON_OBJECT || object->value->count != 1 ||
        !object->value->key || has_comment(asked->edit->latest->rewrite.source, object->value)) {
        return false;
    }
    if (object->is_layer || object->depth == 0) {
        return true;
    }
    const dc__member_name *name = &asked->field->path.items[object->depth - 1];
    const bool is_always_there = name->holder &&
                                 !dc__type_has_keys(dc__type_unless_null(name->holder)) &&
                                 name[1].holder->kind != DC_KIND_OPTIONAL;
    return is_always_there || is_inherited(asked, object);
}

static void unset(dc__scope *scope, void *context) {
    const request *asked = context;
    const layers found = own_layers(asked);
    for (uint32_t i = 0; i < found.exact.count; i++) {
        const trail *end = follow_in_layer(asked, found.exact.items[i]);
        if (is_whole(asked, end)) {
            while (says_nothing_else(asked, end->outer)) {
                end = end->outer;
            }
            dc__scope_require_ok(scope,
                                 dc__edit_remove_item(asked->edit, end->outer->value, end->value));
        } else if (end && dc__is_operator(end->value)) {
            require_open(asked, end);
        }
    }
}

dc_status dc__edit_unset_field(dc__edit *edit, const dc__edit_target *target,
                               const dc__edit_field *field) {
    request asked = request_for(edit, target, field);
    return dc__edit_record(edit, unset, &asked);
}
