#include "reload/authors.h"

typedef struct route {
    const char **keys;
    uint32_t count;
} route;

/* What one statement says of a field. */
typedef struct mention {
    const dc_json *value; /* null if it does not name it */
    bool replaces;        /* the field, with something around it */
} mention;

static mention find_mention(const dc_json *json, route field) {
    mention found = {0};
    for (uint32_t i = 0; i < field.count && dc_json_kind_of(json) == DC_JSON_OBJECT; i++) {
        const dc_json *replacement = dc_json_find(json, "$replace");
        found.replaces |= replacement != NULL;
        json = dc_json_find(replacement ? replacement : json, field.keys[i]);
    }
    found.value = json;
    return found;
}

/* Adds those that state the field. Returns the latest statement's value, or null. */
static const dc_json *add_authors(dc__authors *authors, const dc__stack *stack, route field) {
    const dc_json *latest = NULL;
    for (bool counts = true; stack; stack = stack->below) {
        const mention found = find_mention(stack->statement.json, field);
        const char *author = stack->statement.layer;
        if ((found.value || found.replaces) && author) {
            const bool is_spawn = strcmp(author, DC__SPAWN_AUTHOR) == 0;
            authors->by_spawn |= is_spawn;
            authors->by_spawn_operator |=
                is_spawn && dc_json_kind_of(found.value) == DC_JSON_OBJECT;
            authors->by_choice |= dc__author_is_choice(author);
        }
        latest = latest || !counts ? latest : found.value;
        counts &= !found.replaces;
    }
    return latest;
}

static route route_of(dc__arena *arena, const dc__field_path *path) {
    route field = {0};
    for (const dc__field_path *at = path; at->parent; at = at->parent) {
        field.count++;
    }
    field.keys = DC__NEW_ARRAY(arena, const char *, field.count);
    for (uint32_t i = field.count; i > 0; path = path->parent) {
        field.keys[--i] = path->name;
    }
    return field;
}

/* Turns the route into that of what the field defaults from. False if there is no such thing. */
static bool turn_to_sibling(const dc_type *type, route field) {
    for (uint32_t i = 0; type && i < field.count; i++) {
        type = dc__type_unless_null(type);
        const dc__field *member =
            type->kind == DC_KIND_STRUCT ? dc__type_field_named(type, field.keys[i]) : NULL;
        if (member && member->default_from != DC__NONE) {
            field.keys[i] = type->fields[member->default_from].base.name;
            return true;
        }
        type = member ? member->base.type : type->item;
    }
    return false;
}

dc__authors dc__authors_of(dc__scope *scope, const dc__part *part, const dc__field_path *path) {
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const route field = route_of(&scope->temp, path);
    dc__authors authors = {0};
    const dc_json *latest = add_authors(&authors, part->stack, field);
    if ((!latest || latest->kind == DC_JSON_OBJECT) && turn_to_sibling(part->type, field)) {
        authors.only_follows = !latest;
        add_authors(&authors, part->stack, field);
    }
    dc__arena_rewind(&scope->temp, mark);
    return authors;
}

const dc__part *dc__part_as_spawned(dc__context *context, const dc__part *part) {
    const dc__stack *stack = part->stack;
    while (stack && dc__author_is_choice(stack->statement.layer)) {
        stack = stack->below;
    }
    if (!stack || stack == part->stack || strcmp(stack->statement.layer, DC__SPAWN_AUTHOR) != 0) {
        return NULL;
    }
    const dc__part *spawned = dc__part_build(context, part->id, part->component, stack);
    return spawned->reads ? NULL : spawned;
}

bool dc__choice_removes(const dc__shape *shape, uint32_t component) {
    for (const dc__removal *at = shape->removals; at; at = at->earlier) {
        if (at->component == component) {
            return dc__author_is_choice(at->layer);
        }
    }
    return false;
}
