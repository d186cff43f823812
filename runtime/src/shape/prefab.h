/* A resolved prefab: its shape, and the layers and ancestors that made it. */
#ifndef DIECAST_SHAPE_PREFAB_H
#define DIECAST_SHAPE_PREFAB_H

#include "layer/layer.h"
#include "shape/shape.h"

typedef struct dc__refresh dc__refresh;

/** What one layer made of a component. */
typedef struct dc__resolved_part {
    const dc__stack *stack;
    const dc__part *part; /**< as a builder's: it may be of a lower stack, or null */
} dc__resolved_part;

/** A prefab's own entry or one of its patches, with what it came to. An heir with several parents
 *  applies the entry again, and takes from here what turns out the same. */
typedef struct dc__resolved_layer {
    const dc__entry *entry;
    const dc__shape **children; /**< by number */
    dc__resolved_part *parts;   /**< by edit of the entry's layer */
} dc__resolved_layer;

/** Immutable. Its region holds its files, and the prefabs that it depends on. */
struct dc__prefab {
    dc__region *region;
    uint32_t id;
    uint32_t extends_depth;
    bool abstract;
    bool is_past_limit;   /**< it, or something that it depends on; nothing builds on its shape */
    bool reaches_loop;    /**< it depends on one, which makes its depth meaningless */
    bool has_expressions; /**< its own resolving met some */
    uint32_t constant_use_count;
    const char *name;
    const char *description;
    const dc__shape *shape;
    const dc__shape *
        inherited; /**< what heirs and children build on: it has no `patch_all` or choice applied */
    const dc__shape *const *alternatives; /**< it or a descendant in each other choice, to check */
    uint32_t alternative_count;
    dc__resolved_layer *layers;
    uint32_t layer_count;
    uint32_t lookup_count;
    const dc__lookup *lookups;

    const dc__constant_use *constant_uses;
    const dc__refresh *refresh; /**< null if it was resolved in full */
};

/** Takes over what a context has noted while the prefab was resolved. */
static inline void dc__prefab_note_uses(dc__prefab *prefab, const dc__context *context) {
    prefab->has_expressions = context->has_expressions;
    prefab->constant_uses = context->constant_uses.items;
    prefab->constant_use_count = context->constant_uses.count;
    prefab->lookups = context->lookups.items;
    prefab->lookup_count = context->lookups.count;
}

/** What walks over ancestors share. Zero is ready. */
typedef struct dc__ancestry {
    uint32_t *visits; /**< by id: the latest walk that came by */
    uint32_t walk;
} dc__ancestry;

/** The ancestors of these parents and the parents themselves, each once, in the order that their
 *  layers apply; in the scope's temporary arena. */
dc__prefab_list dc__lineage(const dc__context *context, dc__ancestry *ancestry,
                            dc__prefab_list parents);

#endif
