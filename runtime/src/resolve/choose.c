#include "resolve/choose.h"

#include "resolve/apply.h"
#include "resolve/match.h"
#include "resolve/patch_all.h"
#include "resolve/split.h"

typedef struct chooser {
    dc__resolver *resolver;
    dc__map started; /* by shape, since nesting repeats them */
} chooser;

static bool layers_state(const dc__applied_layer *layers, uint32_t component) {
    for (const dc__applied_layer *at = layers; at; at = at->earlier) {
        for (uint32_t i = 0; i < at->layer->component_count; i++) {
            if (at->layer->components[i].component == component) {
                return true;
            }
        }
    }
    return false;
}

bool dc__choices_state(const dc__shape *shape, uint32_t component) {
    for (uint32_t i = 0; shape->states && i < shape->states->count; i++) {
        const dc__state_set *set = &shape->states->sets[i];
        for (uint32_t j = 0; j < set->count; j++) {
            if (layers_state(set->choices[j].layers, component)) {
                return true;
            }
        }
    }
    return false;
}

/* A placed value is written last, so one that a choice builds on must be in the shape instead. */
static void unplace_chosen_fields(dc__resolver *resolver, dc__builder *builder, uint32_t number) {
    const dc__group *shared = &builder->base->groups[number];
    const dc__placement chosen =
        dc__placement_filter(&builder->scope->temp, shared, dc__choices_state, true);
    if (chosen.field_count == 0) {
        return;
    }
    dc__arena *arena = &resolver->context.region->arena;
    dc__placement *rest = DC__NEW(arena, dc__placement);
    *rest = dc__placement_filter(arena, shared, dc__choices_state, false);
    const uint32_t first = dc__builder_group_count(builder);
    dc__split_group(resolver, builder, number, chosen);
    for (uint32_t i = first; i < builder->groups.count; i++) {
        dc__group *group = &builder->groups.items[i].group;
        group->placement = rest;
        group->shape = dc__shape_patch(resolver, group->shape, false);
    }
}

static const dc__shape *choose(chooser *work, const dc__shape *shape, dc__selection selection,
                               bool may_dangle);

static const dc__shape *start_child(chooser *work, const dc__shape *shape) {
    const dc__prefab *prefab = dc__catalog_prefab(work->resolver->catalog, shape->prefab);
    if (prefab && prefab->shape->unchosen == shape) {
        return prefab->shape;
    }
    const uintptr_t key = (uintptr_t)shape;
    const dc__map_entry *known = dc__map_find(&work->started, &key, sizeof key);
    if (known) {
        return known->constant;
    }
    const dc__shape *started = choose(work, shape, (dc__selection){0}, false);
    dc__arena *arena = &work->resolver->context.scope->arena;
    dc__map_put_copy(arena, &work->started, &key, sizeof key)->constant = started;
    return started;
}

static void start_children(chooser *work, dc__builder *builder) {
    bool has_states = false;
    for (uint32_t i = 0; i < builder->base->group_count; i++) {
        has_states |= builder->base->groups[i].shape->has_states;
        unplace_chosen_fields(work->resolver, builder, i);
    }
    for (uint32_t i = 0; has_states && i < dc__builder_group_count(builder); i++) {
        dc__group *group = &dc__builder_group_at(builder, i)->group;
        if (group->shape->has_states && group->members > 0) {
            group->shape = start_child(work, group->shape);
        }
    }
}

static const dc__shape *choose(chooser *work, const dc__shape *shape, dc__selection selection,
                               bool may_dangle) {
    dc__context *context = &work->resolver->context;
    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    dc__builder *builder = dc__builder_open(context->scope, shape);
    builder->shape.unchosen = shape;
    start_children(work, builder);
    const dc__states *states = shape->states;
    if (states) {
        builder->shape.chosen = dc__states_select(&context->region->arena, states, selection);
    }
    const dc__layering layering = {work->resolver, .again = true, .start = dc__shape_start,
                                   .may_dangle = may_dangle};
    for (uint32_t i = 0; states && i < states->count; i++) {
        if (states->sets[i].count > 0) {
            dc__layers_apply_again(&layering, builder,
                                   states->sets[i].choices[builder->shape.chosen[i]].layers, false);
        }
    }
    const dc__shape *chosen = dc__builder_finish(context, builder);
    dc__arena_rewind(&context->scope->temp, mark);
    return chosen;
}

const dc__shape *dc__shape_choose(dc__resolver *resolver, const dc__shape *shape,
                                  dc__selection selection, bool may_dangle) {
    return shape->has_states ? choose(&(chooser){resolver}, shape, selection, may_dangle) : shape;
}

static const dc__shape *start(dc__resolver *resolver, const dc__shape *shape) {
    return shape->has_states ? start_child(&(chooser){resolver}, shape) : shape;
}

/* The place of the `patch_all` that most likely gave a child more children; or null. */
static const char *culprit_at(dc__resolver *resolver, const dc__shape *shape) {
    const dc__patch_alls patches = resolver->catalog->patch_alls;
    const char *at = NULL;
    for (uint32_t i = 0; i < patches.count; i++) {
        const dc__entry *entry = patches.items[i].resolved->layers->entry;
        if (entry->child_count > 0 &&
            (!at || dc__patch_all_matches(resolver, &patches.items[i], shape))) {
            at = entry->selector->at;
        }
    }
    return at;
}

/* A `patch_all` may match the children of its own choices, which no order of prefabs rules out. */
const dc__shape *dc__shape_start(dc__resolver *resolver, const dc__shape *shape) {
    static const dc__shape UNDER_WAY = {0};
    if (resolver->catalog->patch_alls.count == 0) {
        return start(resolver, shape);
    }
    dc__scope *scope = resolver->context.scope;
    const uint32_t limit = resolver->catalog->limits.child_depth;
    const dc__shape *started = dc__resolver_memo(resolver, &resolver->started, shape)->constant;
    if (started == &UNDER_WAY) {
        dc__error(scope, DC_CYCLE, culprit_at(resolver, shape),
                  "this matches \"%s\", and starts it in a choice that brings it again",
                  shape->label);
        return shape;
    }
    if (!started && resolver->choice_depth > limit) {
        dc__error(scope, DC_LIMIT_EXCEEDED, culprit_at(resolver, shape),
                  "choices would bring children more than %u deep", (unsigned)limit);
        return shape;
    }
    if (!started) {
        dc__resolver_memo(resolver, &resolver->started, shape)->constant = &UNDER_WAY;
        resolver->choice_depth++;
        started = start(resolver, dc__shape_patch_child(resolver, shape));
        resolver->choice_depth--;
        dc__resolver_memo(resolver, &resolver->started, shape)->constant = started;
    }
    return started;
}
