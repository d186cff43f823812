/* Reads the project's Shape component, whatever its schema makes of it: a field that is missing,
 * or of another type, reads as zero. */
#ifndef DIECAST_INSPECT_SHAPE_H
#define DIECAST_INSPECT_SHAPE_H

#include "diecast/schema.h"
#include "shared/message.h"

/* Valid until the next reload. The type of a missing field is null. */
typedef struct dc__drawn_fields {
    dc_component component;
    uint32_t size;
    dc_field radius;
    dc_field points;
    dc_field color;
    dc_field filled;
    dc_field text;
    dc_field text_size;
    dc_field text_color;
    dc_field align;
    dc_field x; /* of a point */
    dc_field y;
} dc__drawn_fields;

/* The box around a shape in its entity's frame, and how far it extends in any direction.
 * Text stays upright, and its reach is a guess, since only the browser knows the font. */
typedef struct dc__extent {
    double left;
    double bottom;
    double right;
    double top;
    double any;
    double text_left;
    double text_right;
    double text_up; /* and down */
} dc__extent;

dc__drawn_fields dc__drawn_fields_find(const dc_world *world);

/* The entity's Shape, or null if it has none that is enabled. */
const void *dc__drawn_get(const dc__drawn_fields *shapes, const dc_world *world, dc_entity entity);

/* True if both are null, or hold the same bytes. */
bool dc__drawn_same(const dc__drawn_fields *shapes, const void *first, const void *second);

dc__extent dc__drawn_extent(const dc__drawn_fields *shapes, const void *shape);

/* {"radius", "points": [x, y, x, y, ...], "color", "filled"}, or null. With text, it also has
 * "label": {"text", "size", "align", "color"}. */
cJSON *dc__drawn_json(const dc__drawn_fields *shapes, const void *shape);

#endif
