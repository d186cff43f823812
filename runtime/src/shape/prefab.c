#include "shape/prefab.h"

typedef DC__LIST(const dc__prefab *) prefab_list;

static void visit(dc__arena *arena, dc__ancestry *ancestry, dc__prefab_list parents,
                  prefab_list *lineage) {
    for (uint32_t i = 0; i < parents.count; i++) {
        const dc__prefab *parent = parents.items[i];
        if (ancestry->visits[parent->id] != ancestry->walk) {
            ancestry->visits[parent->id] = ancestry->walk;
            visit(arena, ancestry, parent->shape->parents, lineage);
            DC__PUSH(arena, lineage, parent);
        }
    }
}

dc__prefab_list dc__lineage(const dc__context *context, dc__ancestry *ancestry,
                            dc__prefab_list parents) {
    if (!ancestry->visits) {
        ancestry->visits =
            DC__NEW_ARRAY(&context->scope->arena, uint32_t, context->index->names.count);
    }
    prefab_list lineage = {0};
    ancestry->walk++;
    visit(&context->scope->temp, ancestry, parents, &lineage);
    return (dc__prefab_list){lineage.items, lineage.count};
}
