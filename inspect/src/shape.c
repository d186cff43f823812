#include "shape.h"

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

static outline read_outline(const dc__drawn_fields *shapes, const void *shape) {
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

dc__drawn_fields dc__drawn_fields_find(const dc_world *world) {
    dc__drawn_fields shapes = {dc_component_named(world, "Shape")};
    if (!shapes.component.id) {
        return shapes;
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

const void *dc__drawn_get(const dc__drawn_fields *shapes, const dc_world *world, dc_entity entity) {
    const bool is_drawn =
        shapes->size > 0 && dc_entity_is_enabled(world, entity, shapes->component);
    return is_drawn ? dc_entity_read(world, entity, shapes->component) : NULL;
}

bool dc__drawn_same(const dc__drawn_fields *shapes, const void *first, const void *second) {
    return first && second ? memcmp(first, second, shapes->size) == 0 : first == second;
}

dc__extent dc__drawn_extent(const dc__drawn_fields *shapes, const void *shape) {
    if (!shape) {
        return (dc__extent){0};
    }
    const outline polygon = read_outline(shapes, shape);
    const double radius = polygon.count > 0 ? 0 : fabs(read_number(shapes->radius, shape));
    dc__extent extent = {radius, radius, radius};
    for (size_t i = 0; i < polygon.count; i++) {
        const char *point = polygon.points + i * polygon.stride;
        const double x = fabs(read_number(shapes->x, point));
        const double y = fabs(read_number(shapes->y, point));
        extent = (dc__extent){fmax(extent.x, x), fmax(extent.y, y), fmax(extent.any, hypot(x, y))};
    }
    return extent;
}

cJSON *dc__drawn_json(const dc__drawn_fields *shapes, const void *shape) {
    if (!shape) {
        return cJSON_CreateNull();
    }
    cJSON *out = cJSON_CreateObject();
    dc__put_number(out, "radius", "%.7g", fabs(read_number(shapes->radius, shape)));
    dc__put_bool(out, "filled",
                 is_of_kind(shapes->filled, DC_KIND_BOOL) &&
                     *(const bool *)address(shapes->filled, shape));
    dc__put_text(out, "color", read_color(shapes->color, shape));
    cJSON *points = dc__put_array(out, "points");
    const outline polygon = read_outline(shapes, shape);
    for (size_t i = 0; i < polygon.count; i++) {
        const char *point = polygon.points + i * polygon.stride;
        dc__put_number(points, NULL, "%.7g", read_number(shapes->x, point));
        dc__put_number(points, NULL, "%.7g", read_number(shapes->y, point));
    }
    return out;
}
