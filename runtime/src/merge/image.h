/* An image is a value ready to copy, with a short list of the pieces that differ by instance. */
#ifndef DIECAST_MERGE_IMAGE_H
#define DIECAST_MERGE_IMAGE_H

#include "merge/draft.h"

typedef struct dc__choices dc__choices;

/** A piece that is zero in the image: a drawn or stepped number, an entity reference, a $pick, or
 *  what an expression gives to each instance. */
typedef struct dc__fixup {
    const dc_type *type;
    uint32_t offset;       /**< in the image; DC__NONE if it lies in a list or a map */
    uint32_t depth;        /**< of the route */
    const uint32_t *route; /**< the index of the field, item or entry at each level */
    dc__formula formula;   /**< of a number */
    dc__name path;         /**< of a reference; without a place if a default gave it */
    const dc__choices *choices;
    const char *expression; /**< as JSON, for people */
    uint64_t signature; /**< of choices or an expression: equal if their values are; otherwise 0 */
} dc__fixup;

typedef struct dc__image {
    const void *bytes;
    const dc__fixup *fixups; /**< in the order of their routes */
    uint32_t fixup_count;
} dc__image;

struct dc__choices {
    dc__odds odds;
    const dc__image *images;
    bool is_plain; /**< each is just its bytes */
};

/** In the scope's temporary arena, with borrowed blocks. What is poisoned or does not fit is zero.
 */
dc__image dc__image_of(dc__scope *scope, const dc__draft *draft);

/** A copy that the arena owns, with counted blocks.  */
dc__image dc__image_keep(dc__arena *arena, const dc_type *type, dc__image image);

/** Whether a fixup's own bytes are among some of the image's. */
static inline bool dc__fixup_lies_in(const dc__fixup *fixup, uint32_t offset, uint32_t size) {
    return fixup->offset != DC__NONE && fixup->offset - offset < size;
}

/** Where a fixup goes in a value. If it lies in a block, the value must have been unshared. */
void *dc__fixup_target(const dc__fixup *fixup, const dc_type *type, void *value);

/** Whether dc__fixup_fill can work it out. */
static inline bool dc__fixup_is_plain(const dc__fixup *fixup) {
    return fixup->choices ? fixup->choices->is_plain : !fixup->path.text && !fixup->expression;
}

/** As dc__formula_fill, for a plain pick too. */
void dc__fixup_fill(const dc__fixup *fixup, dc__formula_inputs inputs, char *out, size_t stride);

typedef void dc__fixup_fn(void *user, const dc__fixup *fixup);

/** Visits an image's fixups, and those of every choice in it. */
void dc__image_each_fixup(const dc__image *image, dc__fixup_fn *visit, void *user);

#endif
