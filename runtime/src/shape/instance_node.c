#include "shape/instance_node.h"

#include "merge/assertions.h"
#include "merge/evaluate.h"
#include "schema/value.h"

#include <assert.h>

dc__instance_node dc__instance_node_root(const dc__shape *shape, uint64_t seed, uint64_t serial) {
    return (dc__instance_node){.shape = shape,
                               .key = shape->has_fixups ? dc__root_key(seed, serial) : 0};
}

static uint32_t child_index(uint32_t parent, const dc__group *group, const dc__slot *slot,
                            uint32_t copy) {
    return parent + group->first + (slot->rank + copy) * group->shape->size;
}

dc__instance_node dc__instance_node_child(const dc__instance_node *parent, const dc__slot *slot,
                                          uint32_t copy) {
    const dc__group *group = &parent->shape->groups[slot->group];
    dc__instance_node node = {
        .parent = parent,
        .shape = group->shape,
        .slot = slot,
        .placement = group->placement,
        .placed = group->placement ? dc__placement_row(group->placement, slot) : NULL,
        .index = child_index(parent->index, group, slot, copy),
        .copy = group->count == DC__NONE ? parent->copy : copy,
    };
    if (group->shape->has_fixups) {
        node.key = dc__child_key(parent->key, group, slot, copy);
    }
    return node;
}

const dc__instance_node *dc__instance_node_at(dc__instance_node *chain, uint32_t index) {
    for (; chain->index != index; chain++) {
        const dc__shape *shape = chain->shape;
        const uint32_t number = dc__shape_group_at(shape, index - chain->index);
        const dc__group *group = &shape->groups[number];
        const uint32_t position = (index - chain->index - group->first) / group->shape->size;
        const uint32_t rank = group->count == DC__NONE ? position : 0;
        chain[1] = dc__instance_node_child(chain, dc__slots_member(shape->slots, number, rank),
                                           position - rank);
    }
    return chain;
}

dc__instance_node *dc__instance_chain_new(dc__arena *arena, dc__instance_node root) {
    dc__instance_node *chain =
        dc__arena_take(arena, ((size_t)root.shape->depth + 1) * sizeof *chain);
    chain[0] = root;
    return chain;
}

/* Follows a path until it ends or climbs above `node`. It recurses no deeper than the tree goes. */
static dc__destination follow_from(const dc__instance_node *node, const char *rest,
                                   dc__step renamed) {
    for (;;) {
        const char *here = rest;
        const dc__step step = dc__path_next(&rest);
        if (step.form == DC__STEP_END) {
            return (dc__destination){DC__PATH_INSIDE, node->index, .shape = node->shape,
                                     .step = renamed};
        }
        if (step.form == DC__STEP_STAY) {
            continue;
        }
        if (step.form == DC__STEP_UP) {
            return (dc__destination){DC__PATH_OUTSIDE, .rest = here, .step = renamed};
        }
        const uint32_t found = step.form == DC__STEP_DOWN
                                   ? dc__shape_find_slot(node->shape, step.key, step.length)
                                   : DC__NONE;
        const dc__slot *slot = found == DC__NONE ? NULL : &node->shape->slots->items[found];
        const dc__group *group = slot ? &node->shape->groups[slot->group] : NULL;
        if (!group ||
            (group->count == DC__NONE ? step.copy != DC__NONE : step.copy >= group->count)) {
            return (dc__destination){DC__PATH_NOWHERE, .shape = node->shape, .step = step};
        }
        if (slot->key->count != step.length ||
            memcmp(slot->key->data, step.key, step.length) != 0) {
            renamed = step;
        }
        const uint32_t index =
            child_index(node->index, group, slot, step.copy == DC__NONE ? 0 : step.copy);
        const dc__destination below =
            follow_from(&(dc__instance_node){.shape = group->shape, .index = index}, rest, renamed);
        if (below.form != DC__PATH_OUTSIDE) {
            return below;
        }
        rest = below.rest;
        renamed = below.step;
        dc__path_next(&rest);
    }
}

dc__destination dc__instance_node_follow(const dc__instance_node *node, const char *path,
                                         bool is_scene) {
    if (path[0] == '\0' || path[0] == '#') {
        return (dc__destination){DC__PATH_NOWHERE, .shape = node->shape,
                                 .step = {DC__STEP_INVALID}};
    }
    if (path[0] == '/' && !is_scene) {
        return (dc__destination){DC__PATH_OUTSIDE, .rest = path};
    }
    while (path[0] == '/' && node->parent) {
        node = node->parent;
    }
    dc__destination end = follow_from(node, path + (path[0] == '/'), (dc__step){0});
    while (end.form == DC__PATH_OUTSIDE && node->parent) {
        node = node->parent;
        dc__path_next(&end.rest);
        end = follow_from(node, end.rest, end.step);
    }
    if (end.form == DC__PATH_OUTSIDE && is_scene) {
        return (dc__destination){DC__PATH_NOWHERE, .shape = node->shape, .step = {DC__STEP_UP}};
    }
    return end;
}

typedef struct fixer {
    dc__arena *arena; /* null unless there are deep fixups */
    const dc__instance_node *node;
    const dc__linker *linker;
} fixer;

static void copy_image(const fixer *work, const dc_type *type, const dc__image *image, void *value);

static void apply_fixups(const fixer *work, const dc_type *type, const dc__image *image,
                         void *value) {
    const dc__instance_node *node = work->node;
    for (uint32_t i = 0; i < image->fixup_count; i++) {
        const dc__fixup *fixup = &image->fixups[i];
        void *target = dc__fixup_target(fixup, type, value);
        if (dc__fixup_is_plain(fixup)) {
            dc__fixup_fill(fixup, (dc__formula_inputs){&node->key, node->copy, .count = 1}, target,
                           0);
        } else if (fixup->choices) {
            const uint32_t chosen = dc__odds_choose(&fixup->choices->odds, node->key);
            copy_image(work, fixup->type, &fixup->choices->images[chosen], target);
        } else if (fixup->path.text && work->linker) {
            *(dc_entity *)target = work->linker->link(work->linker, node, fixup->path.text);
        }
    }
}

static void copy_image(const fixer *work, const dc_type *type, const dc__image *image,
                       void *value) {
    memcpy(value, image->bytes, type->size);
    bool writes_in_blocks = false;
    for (uint32_t i = 0; i < image->fixup_count; i++) {
        writes_in_blocks |= image->fixups[i].offset == DC__NONE;
    }
    if (writes_in_blocks) {
        dc__value_unshare(work->arena, type, value);
    }
    apply_fixups(work, type, image, value);
}

void dc__instance_node_place(const dc__instance_node *node, const dc__part *part, void *value) {
    for (uint32_t i = 0; node->placement && i < node->placement->field_count; i++) {
        const dc__placed_field *field = &node->placement->fields[i];
        if (field->component == part->id) {
            memcpy((char *)value + field->offset, node->placed + field->source, field->size);
        }
    }
}

void dc__instance_node_fix(const dc__instance_node *node, const dc__part *part,
                           const dc__linker *linker, void *value) {
    apply_fixups(&(fixer){NULL, node, linker}, part->type, &part->image, value);
    dc__instance_node_place(node, part, value);
}

void dc__environment_place(dc__environment *environment, const dc__instance_node *node) {
    for (const dc__instance_node *at = node; environment && at;
         environment = environment->parent, at = dc__instance_node_above(at)) {
        environment->is_instance = true;
        environment->key = at->key;
        environment->copy = at->copy;
    }
}

/* One that leaves the instance, or is an id, depends on the world. */
static void check_paths(dc__scope *scope, const dc__instance_node *node, const dc__image *image) {
    for (uint32_t i = 0; i < image->fixup_count; i++) {
        const dc__name path = image->fixups[i].path;
        if (path.at && path.text[0] != '#' &&
            dc__instance_node_follow(node, path.text, false).form == DC__PATH_NOWHERE) {
            dc__error(scope, DC_UNKNOWN_ENTITY, path.at, "there is no entity at \"%s\"", path.text);
        }
    }
}

/* Merges the part again, and works out and checks its expressions for one instance. */
static dc__image image_of_instance(dc__scope *scope, const dc__instance_node *node,
                                   const dc__part *part) {
    dc__context context = *part->surroundings->names;
    context.scope = scope;
    dc__environment *environment = dc__environment_open(&context, part->surroundings);
    assert(node);
    dc__environment_place(environment, node);
    scope->diagnostics.prefab = part->surroundings->label;
    dc__draft *draft = dc__environment_draft(environment, part);
    dc__draft_evaluate(environment, draft);
    if (part->component->has_assertions || dc__draft_has_formula(draft)) {
        dc__draft_check(scope, part->component, draft, (dc__assertion_options){node->copy});
    }
    const dc__image image = dc__image_of(scope, draft);
    check_paths(scope, node, &image);
    scope->diagnostics.prefab = NULL;
    return image;
}

void *dc__instance_node_value(dc__scope *scope, const dc__instance_node *node, const dc__part *part,
                              const dc__linker *linker) {
    dc__image image = part->image;
    if (part->recorded) {
        const dc__map_entry *entry = dc__map_find(part->recorded, &node->key, sizeof node->key);
        image = (dc__image){entry ? entry->constant : image.bytes};
    } else if (part->is_per_instance) {
        image = image_of_instance(scope, node, part);
    }
    void *value = dc__arena_take(&scope->temp, part->type->size);
    copy_image(&(fixer){&scope->temp, node, linker}, part->type, &image, value);
    dc__instance_node_place(node, part, value);
    return value;
}

typedef struct recollection {
    const dc__instance_node *node;
    const dc__part *part;
    const dc__linker *linker;
    void *value;
} recollection;

static void recall(dc__scope *scope, void *context) {
    recollection *work = context;
    work->value = dc__instance_node_value(scope, work->node, work->part, work->linker);
}

void *dc__instance_node_recall(dc__scope *scope, const dc__instance_node *node,
                               const dc__part *part, const dc__linker *linker) {
    if (!part->is_per_instance) {
        return dc__instance_node_value(scope, node, part, linker);
    }
    recollection work = {node, part, linker};
    dc__scope_collect(scope, recall, &work);
    return work.value;
}

void dc__instance_node_check(dc__scope *scope, const dc__instance_node *node) {
    const dc__shape *shape = node->shape;
    if (!shape->has_expressions || !shape->has_deep_fixups) {
        return;
    }
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    for (uint32_t i = 0; i < shape->part_count; i++) {
        if (shape->parts[i]->is_per_instance) {
            image_of_instance(scope, node, shape->parts[i]);
        }
    }
    dc__arena_rewind(&scope->temp, mark);
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        const uint32_t copies = dc__group_copies(&shape->groups[slot->group]);
        for (uint32_t copy = 0; copy < copies && !scope->diagnostics.errors; copy++) {
            const dc__instance_node child = dc__instance_node_child(node, slot, copy);
            dc__instance_node_check(scope, &child);
        }
    }
}
