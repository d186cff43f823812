/* Which fields of a component are drawn, stepped, linked or placed, and so differ from node to
 * node. */
#ifndef DIECAST_RELOAD_VARIATION_H
#define DIECAST_RELOAD_VARIATION_H

#include "layer/slots.h"
#include "merge/part.h"

enum {
    DC__LARGEST_BY_NODE = 512 /**< the bytes of a field that is still worked out by column */
};

/** What makes a component's values its node's own, on one side of an edit. */
typedef struct dc__variation {
    const dc__part *part;
    const dc__placement *placement; /**< or null */
} dc__variation;

typedef struct dc__varying_field {
    const dc_type *type;
    const void *image;
    uint32_t offset;
    const dc__placed_field *placed; /**< the first that lies in it, or null */
    const dc__fixup *fixups;        /**< those that lie in it, or in its lists and maps */
    uint32_t fixup_count;
    uint32_t depth; /**< of the routes that lead to it */
} dc__varying_field;

/** The field of a type at an offset in the component, which is reached through structs. */
dc__varying_field dc__varying_field_of(dc__variation variation, const dc_type *type,
                                       uint32_t offset);

static inline bool dc__field_varies(const dc__varying_field *field) {
    return field->placed || field->fixup_count > 0;
}

/** Whether dc__node_range_fill can work it out. */
bool dc__field_fills_by_column(const dc__varying_field *field);

/** Whether both can, and their bytes can then be compared. */
bool dc__fields_vary_by_column(const dc__varying_field *before, const dc__varying_field *after);

/** Whether equal nodes give them equal values. */
bool dc__varying_fields_equal(const dc__varying_field *before, const dc__varying_field *after);

#endif
