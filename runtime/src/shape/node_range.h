/* Many instance nodes of one shape, at even steps: the members or copies of a group, or the same
 * node of many instances. Their values are worked out a column at a time. */
#ifndef DIECAST_SHAPE_NODE_RANGE_H
#define DIECAST_SHAPE_NODE_RANGE_H

#include "shape/instance_node.h"

/** The number of the first node, and what each next one adds to it. */
typedef struct dc__series {
    uint32_t first;
    uint32_t step;
} dc__series;

static inline uint32_t dc__series_at(dc__series series, uint32_t i) {
    return series.first + i * series.step;
}

typedef struct dc__node_range {
    const dc__shape *parent; /**< null for roots */
    uint32_t group;
    dc__series position;  /**< in the group: a member's rank, or a copy's index */
    dc__series index;     /**< in the list of entities */
    dc__series copy;      /**< as a node's */
    const uint64_t *keys; /**< as a node's; null unless they were asked for */
} dc__node_range;

/** The slot of the member or the copy at a position in a group. */
static inline const dc__slot *dc__group_slot(const dc__shape *parent, uint32_t group,
                                             uint32_t position) {
    return dc__slots_member(parent->slots, group,
                            parent->groups[group].count == DC__NONE ? position : 0);
}

/** Children in a group of `shape`, without keys: those of the parent `parent.first` if that has no
 *  step, or else the one at `position.first` of each parent. */
dc__node_range dc__node_range_children(const dc__node_range *parents, dc__series parent,
                                       const dc__shape *shape, uint32_t group, dc__series position);

/** The keys of `count` such children. */
const uint64_t *dc__node_range_keys(dc__arena *arena, const dc__node_range *parents,
                                    dc__series parent, const dc__node_range *children,
                                    uint32_t count);

/** Some bytes of a component, which hold whole fields, for some nodes of a range. */
typedef struct dc__range_values {
    const dc__part *part;
    uint32_t offset;
    uint32_t size;
    uint32_t first;
    uint32_t count;
} dc__range_values;

/** Writes each node's value a stride after the last, with borrowed blocks. The bytes must hold no
 *  entity reference, and no list or map with a fixup in it. */
void dc__node_range_fill(const dc__node_range *range, dc__range_values values, char *out,
                         size_t stride);

#endif
