/* An image as JSON. */
#ifndef DIECAST_MERGE_IMAGE_TEXT_H
#define DIECAST_MERGE_IMAGE_TEXT_H

#include "merge/image.h"
#include "schema/value.h"

/** An image, with each draw or step as its operator and each reference as its path. */
void dc__describe_image(dc__writer *writer, const dc_type *type, const dc__image *image,
                        const dc__value_style *style);

#endif
