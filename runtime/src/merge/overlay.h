/* Most statements are plain (layer/plain.h), or go on with arithmetic that earlier layers began.
 * They are written straight over the part below them and checked on their own, at a cost that does
 * not depend on how many layers there are, or on what those hold. */
#ifndef DIECAST_MERGE_OVERLAY_H
#define DIECAST_MERGE_OVERLAY_H

#include "merge/part.h"

/** As dc__part_build, given the part of some lower stretch of the stack, or the default one. Null,
 *  without a word, if a statement above that needs a full merge. */
const dc__part *dc__part_overlay(dc__context *context, const dc__part *below,
                                 const dc__stack *stack);

#endif
