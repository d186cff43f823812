#include "inspect/shape.h"

#include <math.h>
#include <string.h>

#include "diecast/diecast.h"

enum {
    MOST_POINTS = 1024
};

typedef struct outline {
    const char *points;
    size_t count; /* 0 for a circle */
    size_t stride;
} outline;

static dc_field find_field(const dc_type *type, const char *name) {
    dc_field field = {0};
    return type && dc_type_find_field(type, name, &field) == DC_OK ? field : (dc_field){0};
}

static bool is_of_kind(dc_field field, dc_kind kind) {
    return field.type && dc_type_kind(field.type) == kind;
}

static const void *address(dc_field field, const void *data) {
    return (const char *)data + field.offset;
}

static double read_number(dc_field field, const void *data) {
    const double number =
        field.type ? dc_number_get(dc_type_kind(field.type), address(field, data)) : 0;
    return isfinite(number) ? number : 0;
}

static const char *read_color(dc_field field, const void *shape) {
    if (is_of_kind(field, DC_KIND_ENUM)) {
        return dc_type_enum_name(field.type, *(const uint32_t *)address(field, shape));
    }
    if (is_of_kind(field, DC_KIND_STRING)) {
        return dc_string_text(*(const dc_string *)address(field, shape));
    }
    return NULL;
}

static outline read_outline(const cli_shapes *shapes, const void *shape) {
    const dc_field field = shapes->points;
    outline found = {0};
    if (is_of_kind(field, DC_KIND_LIST)) {
        const dc_list *list = address(field, shape);
        found = (outline){dc_list_items(*list), dc_list_count(*list)};
    } else if (is_of_kind(field, DC_KIND_ARRAY)) {
        found = (outline){address(field, shape), dc_type_count(field.type)};
    }
    if (found.count < 2) {
        return (outline){0};
    }
    found.count = found.count < MOST_POINTS ? found.count : MOST_POINTS;
    found.stride = dc_type_size(dc_type_item(field.type));
    return found;
}

cli_shapes cli_shapes_find(dc_world *world) {
    cli_shapes shapes = {0};
    if (dc_component_find(world, "Shape", &shapes.component) != DC_OK) {
        return (cli_shapes){0};
    }
    const dc_type *type = dc_component_type(world, shapes.component);
    shapes.size = dc_type_size(type);
    shapes.radius = find_field(type, "radius");
    shapes.points = find_field(type, "points");
    shapes.color = find_field(type, "color");
    shapes.filled = find_field(type, "filled");
    if (is_of_kind(shapes.points, DC_KIND_LIST) || is_of_kind(shapes.points, DC_KIND_ARRAY)) {
        shapes.x = find_field(dc_type_item(shapes.points.type), "x");
        shapes.y = find_field(dc_type_item(shapes.points.type), "y");
    }
    return shapes;
}

const void *cli_shape_get(const cli_shapes *shapes, const dc_world *world, dc_entity entity) {
    const bool is_drawn =
        shapes->size > 0 && dc_entity_is_enabled(world, entity, shapes->component);
    return is_drawn ? dc_entity_read(world, entity, shapes->component) : NULL;
}

bool cli_shape_same(const cli_shapes *shapes, const void *first, const void *second) {
    return first && second ? memcmp(first, second, shapes->size) == 0 : first == second;
}

cli_reach cli_shape_reach(const cli_shapes *shapes, const void *shape) {
    if (!shape) {
        return (cli_reach){0};
    }
    const outline polygon = read_outline(shapes, shape);
    const double radius = polygon.count > 0 ? 0 : fabs(read_number(shapes->radius, shape));
    cli_reach reach = {radius, radius, radius};
    for (size_t i = 0; i < polygon.count; i++) {
        const char *point = polygon.points + i * polygon.stride;
        const double x = fabs(read_number(shapes->x, point));
        const double y = fabs(read_number(shapes->y, point));
        reach = (cli_reach){fmax(reach.x, x), fmax(reach.y, y), fmax(reach.any, hypot(x, y))};
    }
    return reach;
}

void cli_shape_write(cli_writer *out, const cli_shapes *shapes, const void *shape) {
    if (!shape) {
        cli_write(out, "null");
        return;
    }
    const bool filled =
        is_of_kind(shapes->filled, DC_KIND_BOOL) && *(const bool *)address(shapes->filled, shape);
    cli_write(out,
              "{\"radius\":%.7g,\"filled\":%s,\"color\":", fabs(read_number(shapes->radius, shape)),
              filled ? "true" : "false");
    cli_write_json_string(out, read_color(shapes->color, shape));
    cli_write(out, ",\"points\":[");
    const outline polygon = read_outline(shapes, shape);
    for (size_t i = 0; i < polygon.count; i++) {
        const char *point = polygon.points + i * polygon.stride;
        cli_write(out, "%s%.7g,%.7g", i ? "," : "", read_number(shapes->x, point),
                  read_number(shapes->y, point));
    }
    cli_write(out, "]}");
}
