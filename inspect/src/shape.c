#include "shape.h"

#include <math.h>
#include <string.h>

#include "diecast/diecast.h"

enum {
    MOST_POINTS = 1024,
    MOST_TEXT = 1024 /* bytes */
};

/* As shares of the text's size. */
static const double LETTER_WIDTH = 0.6;
static const double LINE_HEIGHT = 1.25;

typedef struct label {
    char text[MOST_TEXT + 1];
    double size;
    const char *align;
} label;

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

static const char *read_text(dc_field field, const void *shape) {
    if (is_of_kind(field, DC_KIND_ENUM)) {
        return dc_type_enum_name(field.type, *(const uint32_t *)address(field, shape));
    }
    if (is_of_kind(field, DC_KIND_STRING)) {
        return dc_string_text(*(const dc_string *)address(field, shape));
    }
    return NULL;
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0U) == 0x80;
}

/* False if the shape has no text. */
static bool read_label(const dc__drawn_fields *shapes, const void *shape, label *out) {
    const char *text = read_text(shapes->text, shape);
    if (!text || !*text) {
        return false;
    }
    size_t length = strnlen(text, MOST_TEXT);
    while (length > 0 && continues_character(text[length])) {
        length--;
    }
    memcpy(out->text, text, length);
    out->text[length] = '\0';
    const double size = read_number(shapes->text_size, shape);
    const char *align = read_text(shapes->align, shape);
    const bool is_aside = align && (strcmp(align, "left") == 0 || strcmp(align, "right") == 0);
    out->size = size > 0 ? size : 1;
    out->align = is_aside ? align : "center";
    return true;
}

static void measure_label(const label *sign, dc__extent *extent) {
    double lines = 1;
    double letters = 0;
    double longest = 0;
    for (const char *at = sign->text; *at; at++) {
        lines += *at == '\n';
        letters = *at == '\n' ? 0 : letters + !continues_character(*at);
        longest = fmax(longest, letters);
    }
    const double width = longest * LETTER_WIDTH * sign->size;
    const double share =
        strcmp(sign->align, "center") == 0 ? 0.5 : strcmp(sign->align, "right") == 0;
    extent->text_left = width * share;
    extent->text_right = width * (1 - share);
    extent->text_up = lines * LINE_HEIGHT * sign->size / 2;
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
    shapes.text = find_field(type, "text");
    shapes.text_size = find_field(type, "text_size");
    shapes.text_color = find_field(type, "text_color");
    shapes.align = find_field(type, "align");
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
    const double start = polygon.count > 0 ? -INFINITY : radius;
    dc__extent extent = {.left = -start, .bottom = -start, .right = start, .top = start};
    extent.any = radius;
    for (size_t i = 0; i < polygon.count; i++) {
        const char *point = polygon.points + i * polygon.stride;
        const double x = read_number(shapes->x, point);
        const double y = read_number(shapes->y, point);
        extent.left = fmin(extent.left, x);
        extent.bottom = fmin(extent.bottom, y);
        extent.right = fmax(extent.right, x);
        extent.top = fmax(extent.top, y);
        extent.any = fmax(extent.any, hypot(x, y));
    }
    label sign;
    if (read_label(shapes, shape, &sign)) {
        measure_label(&sign, &extent);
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
    dc__put_text(out, "color", read_text(shapes->color, shape));
    cJSON *points = dc__put_array(out, "points");
    const outline polygon = read_outline(shapes, shape);
    for (size_t i = 0; i < polygon.count; i++) {
        const char *point = polygon.points + i * polygon.stride;
        dc__put_number(points, NULL, "%.7g", read_number(shapes->x, point));
        dc__put_number(points, NULL, "%.7g", read_number(shapes->y, point));
    }
    label sign;
    if (read_label(shapes, shape, &sign)) {
        cJSON *shown = dc__put_object(out, "label");
        dc__put_text(shown, "text", sign.text);
        dc__put_number(shown, "size", "%.7g", sign.size);
        dc__put_text(shown, "align", sign.align);
        dc__put_text(shown, "color", read_text(shapes->text_color, shape));
    }
    return out;
}
