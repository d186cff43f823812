#include "resolve/bind.h"

#include "merge/assertions.h"
#include "merge/evaluate.h"
#include "resolve/choose.h"
#include "resolve/count.h"
#include "resolve/split.h"

typedef struct binder {
    dc__resolver *resolver;
    dc__context *context;
    const dc__context *names; /* null until an instance will need them */
} binder;

/* One entity on the way down. */
typedef struct place {
    binder *work;
    const dc__shape *shape;
    dc__surroundings *surroundings;
    dc__group *group; /* null at the root */
    const dc__part **parts;
    bool is_lenient;
} place;

/* Shared groups */

/* Members go on sharing a group only if they agree on all that is read of them. */
static const dc__shape *split_groups(const binder *work, const dc__shape *shape) {
    dc__scope *scope = work->context->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    dc__builder *builder = NULL;
    for (uint32_t i = 0; i < shape->group_count; i++) {
        const dc__placement read =
            dc__placement_filter(&scope->temp, &shape->groups[i], dc__shape_reads, true);
        if (read.field_count > 0) {
            builder = builder ? builder : dc__builder_open(scope, shape);
            dc__split_group(work->resolver, builder, i, read);
        }
    }
    for (uint32_t i = shape->group_count; builder && i < builder->groups.count; i++) {
        dc__group *group = &builder->groups.items[i].group;
        group->shape = dc__shape_start(work->resolver, group->shape);
    }
    shape = builder ? dc__builder_finish(work->context, builder) : shape;
    dc__arena_rewind(&scope->temp, mark);
    return shape;
}

/* One entity */

static const dc__context *keep_names(binder *work) {
    const dc__context *context = work->context;
    dc__region *region = context->region;
    if (!work->names) {
        const dc__context names = {NULL, NULL, context->schemas, context->index,
                                   context->constants};
        work->names = dc__arena_copy(&region->arena, &names, sizeof names);
        dc__region_hold(region, context->schemas->region);
        dc__region_hold(region, context->index->region);
        dc__region_hold(region, context->constants->region);
    }
    return work->names;
}

static uint32_t last_copy(const dc__surroundings *at) {
    while (at && at->copies == DC__NONE) {
        at = at->parent;
    }
    return at && at->copies > 0 ? at->copies - 1 : 0;
}

static void bind_parts(dc__scope *scope, void *context) {
    const place *at = context;
    dc__environment *environment = dc__environment_open(at->work->context, at->surroundings);
    for (uint32_t i = 0; i < at->shape->part_count; i++) {
        const dc__part *part = at->shape->parts[i];
        if (part->reads) {
            dc__draft *draft = dc__environment_draft(environment, part);
            dc__draft_evaluate(environment, draft);
            dc__draft_check(scope, part->component, draft,
                            (dc__assertion_options){last_copy(at->surroundings)});
            part = dc__part_bind(at->work->context, part, draft, at->surroundings);
        }
        if (part->is_per_instance) {
            at->surroundings->names = keep_names(at->work);
        }
        at->parts[i] = part;
    }
}

static void bind_count(dc__scope *scope, void *context) {
    (void)scope;
    const place *at = context;
    dc__count_evaluate(at->work->context, at->group, at->surroundings);
    at->surroundings->copies = at->group->count;
}

static void evaluate(place *at, dc__task_fn *task) {
    dc__scope *scope = at->work->context->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    if (at->is_lenient) {
        dc__scope_collect(scope, task, at);
    } else {
        scope->diagnostics.prefab = at->surroundings->label;
        task(scope, at);
        scope->diagnostics.prefab = NULL;
    }
    dc__arena_rewind(&scope->temp, mark);
}

/* The tree */

static place place_of(const place *parent, const dc__shape *shape, const char *label) {
    const dc__surroundings surroundings = {parent->surroundings, shape->parts, shape->part_count,
                                           DC__NONE, .label = label};
    dc__arena *arena = &parent->work->context->region->arena;
    return (place){parent->work, shape, dc__arena_copy(arena, &surroundings, sizeof surroundings),
                   .is_lenient = parent->is_lenient || shape->is_broken};
}

static const dc__shape *bind_tree(place *at);

static void bind_group(const place *parent, const dc__shape *shape, dc__group *group) {
    const char *label =
        dc__arena_format(&parent->work->context->region->arena, "%s/%s",
                         parent->surroundings->label, shape->slots->items[group->slot].key->data);
    place at = place_of(parent, group->shape, label);
    at.group = group;
    at.surroundings->copies = group->count;
    if (group->counts) {
        evaluate(&at, bind_count);
    }
    if (dc__shape_needs_binding(group->shape)) {
        group->shape = bind_tree(&at);
    }
}

static const dc__shape *bind_tree(place *at) {
    dc__arena *arena = &at->work->context->region->arena;
    const uint32_t part_count = at->shape->part_count;
    at->parts = (const dc__part **)dc__arena_take(arena, part_count * sizeof(const dc__part *));
    evaluate(at, bind_parts);
    at->surroundings->parts = at->parts;
    at->surroundings->is_bound = true;

    const dc__shape *split = split_groups(at->work, at->shape);
    dc__group *groups = dc__arena_copy(arena, split->groups, split->group_count * sizeof *groups);
    for (uint32_t i = 0; i < split->group_count; i++) {
        if (groups[i].counts || dc__shape_needs_binding(groups[i].shape)) {
            bind_group(at, split, &groups[i]);
        }
    }
    dc__shape *bound = DC__NEW(arena, dc__shape);
    *bound = dc__shape_unsealed(split);
    bound->parts = at->parts;
    bound->part_count = part_count;
    bound->is_bound = !at->is_lenient;
    dc__shape_seal(arena, bound, split->group_count ? groups : NULL);
    return bound;
}

const dc__shape *dc__shape_bind(dc__resolver *resolver, const dc__shape *shape, bool is_lenient) {
    if (!shape->has_expressions) {
        return shape;
    }
    binder work = {resolver, &resolver->context};
    place root = place_of(&(place){&work, .is_lenient = is_lenient}, shape,
                          shape->label ? shape->label : "a spawn");
    return bind_tree(&root);
}

const dc__shape *dc__shape_bind_below(dc__resolver *resolver, const dc__shape *shape,
                                      const dc__surroundings *parent, uint32_t copies) {
    binder work = {resolver, &resolver->context};
    place root = place_of(&(place){&work}, shape, shape->label ? shape->label : DC__SPAWN_AUTHOR);
    root.surroundings->parent = parent;
    root.surroundings->copies = copies;
    return bind_tree(&root);
}
