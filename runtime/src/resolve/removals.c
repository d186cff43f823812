#include "resolve/removals.h"

#include "shape/path.h"

/* An entity's shape, and those above it. */
typedef struct position {
    const struct position *parent;
    const dc__shape *shape;
} position;

typedef DC__LIST(char) text;

static void append(dc__arena *arena, text *out, const char *from, const char *end) {
    for (; from < end; from++) {
        DC__PUSH(arena, out, *from);
    }
}

/* Takes a step, and gives the slot that it went down to. Null once the path has left the tree. */
static const position *take_step(dc__arena *arena, const position *at, dc__step step,
                                 const dc__slot **slot) {
    if (step.form == DC__STEP_STAY || step.form == DC__STEP_UP) {
        return step.form == DC__STEP_UP ? at->parent : at;
    }
    const uint32_t found = step.form == DC__STEP_DOWN
                               ? dc__shape_find_slot(at->shape, step.key, step.length)
                               : DC__NONE;
    if (found == DC__NONE) {
        return NULL;
    }
    *slot = &at->shape->slots->items[found];
    const position below = {at, at->shape->groups[(*slot)->group].shape};
    return dc__arena_copy(arena, &below, sizeof below);
}

/* The path with each earlier key replaced, in the scope's temporary arena; null if it has none. */
static const char *respell(dc__scope *scope, const position *at, dc__name path) {
    const bool is_absolute = path.text[0] == '/';
    while (is_absolute && at->parent) {
        at = at->parent;
    }
    text out = {0};
    const char *copied = path.text;
    for (const char *rest = path.text + is_absolute; at && *rest;) {
        const dc__step step = dc__path_next(&rest);
        const dc__slot *slot = NULL;
        at = take_step(&scope->temp, at, step, &slot);
        if (!slot || dc__slot_has_key(slot, step.key, step.length)) {
            continue;
        }
        append(&scope->temp, &out, copied, step.key);
        append(&scope->temp, &out, slot->key->data, slot->key->data + slot->key->count);
        copied = step.key + step.length;
        if (path.at) {
            dc__warning(scope, DC_RENAMED, path.at, "\"%.*s\" is an earlier name of that child",
                        (int)step.length, step.key);
        }
    }
    if (out.count > 0) {
        append(&scope->temp, &out, copied, copied + strlen(copied) + 1);
    }
    return out.items;
}

static const dc__part *follow_in_part(dc__context *context, const position *at,
                                      const dc__part *part) {
    const dc__name_list paths = part->paths->compared;
    const char **current = DC__NEW_ARRAY(&context->scope->temp, const char *, paths.count);
    bool is_same = true;
    for (uint32_t i = 0; i < paths.count; i++) {
        current[i] = respell(context->scope, at, paths.items[i]);
        const char *before = dc__path_spelling(&part->paths->spellings, paths.items[i].text);
        is_same &= strcmp(current[i] ? current[i] : paths.items[i].text, before) == 0;
    }
    if (is_same) {
        return part;
    }
    dc__arena *arena = &context->region->arena;
    dc__map spellings = {0};
    for (uint32_t i = 0; i < paths.count; i++) {
        if (current[i]) {
            const char *kept = dc__arena_strdup(arena, current[i]);
            dc__map_put_text(arena, &spellings, paths.items[i].text)->constant = kept;
        }
    }
    return dc__part_respell(context, part, spellings);
}

static const dc__shape *follow_in_shape(dc__context *context, const position *at) {
    const dc__shape *shape = at->shape;
    if (!shape->compares_paths) {
        return shape;
    }
    dc__arena *temp = &context->scope->temp;
    const dc__arena_mark mark = dc__arena_save(temp);
    const size_t parts_size = shape->part_count * sizeof(const dc__part *);
    const size_t groups_size = shape->group_count * sizeof(dc__group);
    const dc__part **parts = dc__arena_copy(temp, (const void *)shape->parts, parts_size);
    dc__group *groups = dc__arena_copy(temp, shape->groups, groups_size);
    bool has_changed = false;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        parts[i] = parts[i]->paths ? follow_in_part(context, at, parts[i]) : parts[i];
        has_changed |= parts[i] != shape->parts[i];
    }
    for (uint32_t i = 0; i < shape->group_count; i++) {
        groups[i].shape = follow_in_shape(context, &(position){at, groups[i].shape});
        has_changed |= groups[i].shape != shape->groups[i].shape;
    }
    if (has_changed) {
        dc__arena *arena = &context->region->arena;
        dc__shape *copy = DC__NEW(arena, dc__shape);
        *copy = dc__shape_unsealed(shape);
        copy->parts = dc__arena_copy(arena, (const void *)parts, parts_size);
        copy->part_count = shape->part_count;
        dc__shape_seal(arena, copy, dc__arena_copy(arena, groups, groups_size));
        shape = copy;
    }
    dc__arena_rewind(temp, mark);
    return shape;
}

const dc__shape *dc__removals_follow_renames(dc__context *context, const dc__shape *shape) {
    return follow_in_shape(context, &(position){.shape = shape});
}
