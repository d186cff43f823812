/* Reads the project's Shape component, whatever its schema makes of it: a field that is missing,
 * or of another type, reads as zero. */
#ifndef CLI_SHAPE_H
#define CLI_SHAPE_H

#include "common/writer.h"
#include "diecast/schema.h"

/* Valid until the next reload. The type of a missing field is null. */
typedef struct cli_shapes {
    dc_component component;
    uint32_t size;
    dc_field radius;
    dc_field points;
    dc_field color;
    dc_field filled;
    dc_field x; /* of a point */
    dc_field y;
} cli_shapes;

/* How far a shape extends from its entity's origin: along each axis, and in any direction. */
typedef struct cli_reach {
    double x;
    double y;
    double any;
} cli_reach;

cli_shapes cli_shapes_find(dc_world *world);

/* The entity's Shape, or null if it has none that is enabled. */
const void *cli_shape_get(const cli_shapes *shapes, const dc_world *world, dc_entity entity);

/* True if both are null, or hold the same bytes. */
bool cli_shape_same(const cli_shapes *shapes, const void *first, const void *second);

cli_reach cli_shape_reach(const cli_shapes *shapes, const void *shape);

/* {"radius", "points": [x, y, x, y, ...], "color", "filled"}, or null. */
void cli_shape_write(cli_writer *out, const cli_shapes *shapes, const void *shape);

#endif
