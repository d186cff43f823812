#include "resolve/patch_all.h"

#include "resolve/apply.h"
#include "resolve/match.h"
#include "resolve/split.h"

const dc__shape *dc__shape_patch_child(dc__resolver *resolver, const dc__shape *shape) {
    const dc__prefab *prefab = dc__catalog_prefab(resolver->catalog, shape->prefab);
    if (prefab && !prefab->abstract && prefab->inherited == shape) {
        return dc__shape_unchosen(prefab->shape);
    }
    if (shape->group_count == 0) {
        return dc__shape_patch(resolver, shape, false);
    }
    const dc__shape *patched = dc__resolver_memo(resolver, &resolver->patched, shape)->constant;
    if (!patched) {
        patched = dc__shape_patch(resolver, shape, false);
        dc__resolver_memo(resolver, &resolver->patched, shape)->constant = patched;
    }
    return patched;
}

static bool is_restated(const dc__shape *shape, uint32_t component) {
    const dc__part *now = dc__shape_part(shape, component);
    const dc__part *before = dc__shape_part(shape->unpatched, component);
    return !now || !before || now->stack != before->stack;
}

/* A placed value is written last, so one that a patch builds on must be in the shape instead. */
static void put_group(dc__resolver *resolver, dc__builder *builder, uint32_t number,
                      const dc__shape *patched) {
    dc__group group = builder->base->groups[number];
    group.shape = patched;
    const dc__placement restated =
        dc__placement_filter(&builder->scope->temp, &group, is_restated, true);
    if (restated.field_count == 0) {
        dc__builder_group_at(builder, number)->group.shape = patched;
        return;
    }
    dc__arena *arena = &resolver->context.region->arena;
    dc__placement *rest = DC__NEW(arena, dc__placement);
    *rest = dc__placement_filter(arena, &group, is_restated, false);
    const uint32_t first = dc__builder_group_count(builder);
    dc__split_group(resolver, builder, number, restated);
    for (uint32_t i = first; i < builder->groups.count; i++) {
        dc__group *part = &builder->groups.items[i].group;
        part->placement = rest;
        part->shape = dc__shape_patch(resolver, part->shape, false);
    }
}

const dc__shape *dc__shape_patch(dc__resolver *resolver, const dc__shape *shape, bool is_abstract) {
    const dc__patch_alls patches = resolver->catalog->patch_alls;
    if (patches.count == 0 || shape->unpatched) {
        return shape;
    }
    dc__context *context = &resolver->context;
    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    dc__builder *builder = NULL;
    for (uint32_t i = 0; i < shape->group_count; i++) {
        const dc__shape *patched = dc__shape_patch_child(resolver, shape->groups[i].shape);
        if (patched->unpatched) {
            builder = builder ? builder : dc__builder_open(context->scope, shape);
            put_group(resolver, builder, i, patched);
        }
    }
    for (uint32_t i = 0; !is_abstract && i < patches.count; i++) {
        const dc__prefab *patch = patches.items[i].resolved;
        if (dc__patch_all_matches(resolver, &patches.items[i], shape)) {
            builder = builder ? builder : dc__builder_open(context->scope, shape);
            dc__region_hold(context->region, patch->region);
            dc__layer_apply(&(dc__layering){resolver, patch->layers, true}, builder,
                            patch->layers->entry->layer);
        }
    }
    if (builder) {
        builder->shape.unpatched = shape;
        shape = dc__builder_finish(context, builder);
    }
    dc__arena_rewind(&context->scope->temp, mark);
    return shape;
}
