#include "resolve/variant.h"

#include "check/verify.h"
#include "resolve/apply.h"
#include "resolve/bind.h"
#include "resolve/choose.h"
#include "resolve/patch_all.h"
#include "resolve/removals.h"
#include "resolve/resolve.h"

#include <inttypes.h>

static const dc__shape *own_shape(dc__resolver *resolver, const dc__instance_node *node,
                                  bool is_personal) {
    if (!is_personal || !node->placement) {
        return node->shape;
    }
    const dc__shape *member =
        dc__resolve_member(resolver, dc__instance_node_group(node), node->slot);
    return dc__shape_start(resolver, member);
}

/* The entity's own layers, on another prefab. */
static const dc__shape *rebase(dc__resolver *resolver, const dc__shape *shape,
                               const dc__prefab *prefab) {
    if (!shape->own_layers) {
        return dc__shape_unchosen(prefab->shape);
    }
    dc__context *context = &resolver->context;
    dc__builder *builder = dc__builder_open(context->scope, prefab->inherited);
    builder->shape.parents = (dc__prefab_list){
        dc__arena_copy(&context->region->arena, (const void *)&prefab, sizeof(const dc__prefab *)),
        1};
    dc__layers_apply_again(&(dc__layering){resolver, .again = true, .may_dangle = true}, builder,
                           shape->own_layers, false);
    return dc__shape_patch(resolver, dc__builder_finish(context, builder), false);
}

const dc__shape *dc__variant_unchosen(dc__resolver *resolver, const dc__variant_desc *desc) {
    const dc__shape *shape = own_shape(resolver, desc->node, desc->is_personal);
    shape = desc->became ? rebase(resolver, shape, desc->became) : dc__shape_unchosen(shape);
    return desc->layer ? dc__resolve_variant(resolver, shape, desc->layer) : shape;
}

/* What the choices of the entity's ancestors say of it. */
static const dc__shape *add_chosen_overrides(dc__resolver *resolver, const dc__shape *shape,
                                             const dc__applied_layer *own_layers) {
    if (!own_layers || !own_layers->is_chosen) {
        return shape;
    }
    dc__builder *builder = dc__builder_open(resolver->context.scope, shape);
    const dc__layering layering = {resolver, .again = true, .start = dc__shape_start,
                                   .may_dangle = true};
    dc__layers_apply_again(&layering, builder, own_layers, true);
    return dc__builder_finish(&resolver->context, builder);
}

static uint32_t copies_of(const dc__instance_node *node) {
    return node->slot ? dc__instance_node_group(node)->count : DC__NONE;
}

static const dc__surroundings *surroundings_of(dc__resolver *resolver,
                                               const dc__instance_node *node, bool is_personal) {
    if (!node) {
        return NULL;
    }
    const dc__shape *shape = own_shape(resolver, node, is_personal);
    const dc__surroundings surroundings = {
        surroundings_of(resolver, dc__instance_node_above(node), is_personal),
        shape->parts,
        shape->part_count,
        copies_of(node),
        .is_bound = shape == node->shape,
        .label = shape->label};
    return dc__arena_copy(&resolver->context.region->arena, &surroundings, sizeof surroundings);
}

static bool is_within_limits(const dc__resolver *resolver, const dc__instance_node *node,
                             const dc__shape *shape) {
    const dc_limits *limits = &resolver->catalog->limits;
    uint64_t depth = shape->depth;
    for (node = dc__instance_node_above(node); node; node = dc__instance_node_above(node)) {
        depth++;
    }
    const uint32_t most = shape->size > shape->weight ? shape->size : shape->weight;
    if (depth > limits->child_depth) {
        dc__error(resolver->context.scope, DC_LIMIT_EXCEEDED, NULL,
                  "\"%s\" would have children more than %" PRIu32 " deep", shape->label,
                  limits->child_depth);
    } else if (most > limits->prefab_entities || most == DC__NONE) {
        dc__error(resolver->context.scope, DC_LIMIT_EXCEEDED, NULL,
                  "\"%s\" would have more than %" PRIu32
                  " entities in its states or with what its spawn gives",
                  shape->label, limits->prefab_entities);
    } else {
        return true;
    }
    return false;
}

const dc__shape *dc__variant_finish(dc__resolver *resolver, const dc__variant_desc *desc,
                                    const dc__shape *unchosen) {
    const dc__instance_node *node = desc->node;
    const dc__shape *shape =
        dc__shape_choose(resolver, unchosen, desc->selection, desc->became != NULL);
    if (desc->became || node->shape->unchosen) {
        shape = add_chosen_overrides(resolver, shape, node->shape->own_layers);
    }
    if (!is_within_limits(resolver, node, shape)) {
        return shape;
    }
    shape = dc__removals_follow_renames(&resolver->context, shape);
    if (shape->has_expressions) {
        const dc__surroundings *parent =
            surroundings_of(resolver, dc__instance_node_above(node), desc->is_personal);
        shape = dc__shape_bind_below(resolver, shape, parent, copies_of(node));
        is_within_limits(resolver, node, shape);
    }
    return shape;
}

bool dc__variant_is_personal(const dc__instance_node *node, const dc__shape *shape) {
    for (uint32_t i = 0; node->placement && i < node->placement->field_count; i++) {
        const uint32_t component = node->placement->fields[i].component;
        if (dc__choices_state(shape, component) || dc__shape_reads(shape, component)) {
            return true;
        }
    }
    const dc__instance_node *above = dc__instance_node_above(node);
    for (uint32_t i = 0; above && i < shape->parent_reach; i++) {
        if (above->placement && above->placement->field_count > 0) {
            return true;
        }
        above = dc__instance_node_above(above);
    }
    return false;
}

/* Each choice by itself */

typedef struct prover {
    dc__resolver *resolver;
    bool is_scene;
    dc__map seen; /* by shape */
    DC__LIST(const dc__shape *) shapes;
} prover;

static void verify_choice(prover *work, const dc__instance_node *node, dc__named_choice choice) {
    dc__context *context = &work->resolver->context;
    dc__scope *scope = context->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const uint64_t errors = scope->diagnostics.errors;
    const dc__variant_desc desc = {node, .selection = {&choice, 1}};
    const dc__shape *shape = dc__variant_finish(work->resolver, &desc, node->shape->unchosen);
    if (scope->diagnostics.errors == errors) {
        scope->diagnostics.prefab =
            dc__choice_author(&scope->temp, shape->label, choice.set, choice.choice);
        dc__verify_at(context, node, shape);
        dc__instance_node chosen = *node;
        chosen.shape = shape;
        if (scope->diagnostics.errors == errors) {
            dc__verify_exits(scope, chosen, work->is_scene);
        }
        scope->diagnostics.prefab = NULL;
        DC__PUSH(&context->region->arena, &work->shapes, shape);
    }
    dc__arena_rewind(&scope->temp, mark);
}

static bool any_reaches_out(const dc__shape *const *shapes, uint32_t first, uint32_t end) {
    while (first < end && shapes[first]->reach == 0) {
        first++;
    }
    return first < end;
}

/* Whether it is just a concrete prefab, which is checked by itself, or has been looked at. Choices
 * with paths that leave their entity are checked wherever it stands. */
static bool is_known(const prover *work, const dc__shape *shape) {
    const dc__prefab *prefab = dc__catalog_prefab(work->resolver->catalog, shape->prefab);
    const uintptr_t key = (uintptr_t)shape;
    return prefab && !prefab->abstract && prefab->shape == shape
               ? !any_reaches_out(prefab->alternatives, 0, prefab->alternative_count)
               : dc__map_find(&work->seen, &key, sizeof key) != NULL;
}

static void verify_tree(prover *work, const dc__instance_node *node) {
    const dc__shape *shape = node->shape;
    const uint32_t first = work->shapes.count;
    for (uint32_t i = 0; shape->states && !shape->is_broken && i < shape->states->count; i++) {
        const dc__state_set *set = &shape->states->sets[i];
        for (uint32_t j = 0; j < set->count; j++) {
            if (j != shape->chosen[i]) {
                verify_choice(work, node, (dc__named_choice){set->name.text, set->choices[j].name});
            }
        }
    }
    for (uint32_t i = 0; i < shape->group_count; i++) {
        const dc__group *group = &shape->groups[i];
        if (group->shape->has_states && !is_known(work, group->shape)) {
            const dc__instance_node child =
                dc__instance_node_child(node, &shape->slots->items[group->slot], 0);
            verify_tree(work, &child);
        }
    }
    const uintptr_t key = (uintptr_t)shape;
    if (!any_reaches_out(work->shapes.items, first, work->shapes.count)) {
        dc__map_put_copy(&work->resolver->context.scope->arena, &work->seen, &key, sizeof key);
    }
}

void dc__variants_verify(dc__resolver *resolver, dc__prefab *prefab) {
    const dc__context *context = &resolver->context;
    prover work = {resolver};
    verify_tree(&work, &(dc__instance_node){.shape = prefab->shape});
    prefab->alternatives = work.shapes.items;
    prefab->alternative_count = work.shapes.count;
    dc__prefab_note_uses(prefab, context);
}

void dc__variants_verify_scene(dc__scope *scope, const dc__catalog *catalog,
                               const dc__prefab *scene) {
    if (any_reaches_out(scene->alternatives, 0, scene->alternative_count)) {
        dc__resolver resolver = dc__catalog_resolver(catalog, dc__region_new(scope));
        verify_tree(&(prover){&resolver, true}, &(dc__instance_node){.shape = scene->shape});
    }
}
