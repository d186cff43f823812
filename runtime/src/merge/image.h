/* An image is a value ready to copy, with a short list of the pieces that differ by instance. */
#ifndef DIECAST_MERGE_IMAGE_H
#define DIECAST_MERGE_IMAGE_H

#include "merge/draft.h"

/** A piece that is zero in the image: a drawn or stepped number, or an entity reference. */
typedef struct dc__fixup {
    const dc_type *type;
    uint32_t offset;       /**< in the image; DC__NONE if it lies in a list or a map */
    uint32_t depth;        /**< of the route */
    const uint32_t *route; /**< the index of the field, item or entry at each level */
    dc__formula formula;   /**< of a number */
    dc__name path;         /**< of a reference; without a place if a default gave it */
} dc__fixup;

typedef struct dc__image {
    const void *bytes;
    const dc__fixup *fixups; /**< in the order of their routes */
    uint32_t fixup_count;
} dc__image;

/** In the scope's temporary arena, with borrowed blocks. What is poisoned or does not fit is zero.
 */
dc__image dc__image_of(dc__scope *scope, const dc__draft *draft);

/** A copy that the arena owns, with counted blocks. Paths stay borrowed from their source. */
dc__image dc__image_keep(dc__arena *arena, const dc_type *type, dc__image image);

/** Whether a fixup's own bytes are among some of the image's. */
static inline bool dc__fixup_lies_in(const dc__fixup *fixup, uint32_t offset, uint32_t size) {
    return fixup->offset != DC__NONE && fixup->offset - offset < size;
}

/** Where a fixup goes in a value. If it lies in a block, the value must have been unshared. */
void *dc__fixup_target(const dc__fixup *fixup, const dc_type *type, void *value);

#endif
