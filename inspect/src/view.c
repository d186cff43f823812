/* The top-down view: what lies in a window on the world, thinned out where that is too much. */
#include <math.h>
#include <stdlib.h>

#include "methods.h"
#include "shape.h"

enum {
    GRID = 72, /* cells along each side of the window */
    MOST_FIGURES = GRID * GRID
};

typedef struct box {
    double left;
    double bottom;
    double right;
    double top;
} box;

/* An entity's frame from above: the images of the x and y axes, and of the origin. */
typedef struct figure {
    dc_entity entity;
    const void *shape;
    float frame[6];
    float height;   /* its z */
    uint32_t order; /* in which it was found */
} figure;

typedef struct picture {
    dc_world *world;
    dc__drawn_fields shapes;
    box window;
    box bounds;      /* of everything, in the window or not */
    figure *figures; /* has room for every entity */
    size_t count;
    const void *measured; /* the latest shape, since neighbours mostly have the same */
    dc__extent extent;
} picture;

static bool are_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return false;
        }
    }
    return true;
}

/* Along a direction in the world, on which the shape's own x and y have these lengths. */
static double extent_along(dc__extent extent, double x, double y) {
    const double corner =
        fmax(extent.left * x, extent.right * x) + fmax(extent.bottom * y, extent.top * y);
    return fmin(extent.any * sqrt(x * x + y * y), corner);
}

static box join(box a, box b) {
    return (box){fmin(a.left, b.left), fmin(a.bottom, b.bottom), fmax(a.right, b.right),
                 fmax(a.top, b.top)};
}

static box enclose(picture *scene, const figure *seen) {
    if (!dc__drawn_same(&scene->shapes, seen->shape, scene->measured)) {
        scene->measured = seen->shape;
        scene->extent = dc__drawn_extent(&scene->shapes, seen->shape);
    }
    const float *frame = seen->frame;
    const dc__extent extent = scene->extent;
    const box outline = {frame[4] - extent_along(extent, -frame[0], -frame[2]),
                         frame[5] - extent_along(extent, -frame[1], -frame[3]),
                         frame[4] + extent_along(extent, frame[0], frame[2]),
                         frame[5] + extent_along(extent, frame[1], frame[3])};
    if (extent.text_up <= 0) {
        return outline;
    }
    const double scale = fmaxf(hypotf(frame[0], frame[1]), hypotf(frame[2], frame[3]));
    return join(outline,
                (box){frame[4] - extent.text_left * scale, frame[5] - extent.text_up * scale,
                      frame[4] + extent.text_right * scale, frame[5] + extent.text_up * scale});
}

static void consider(picture *scene, dc_entity entity) {
    float matrix[16];
    if (dc_entity_to_world(scene->world, entity, matrix) != DC_OK) {
        return;
    }
    const figure seen = {entity,
                         dc__drawn_get(&scene->shapes, scene->world, entity),
                         {matrix[0], matrix[1], matrix[4], matrix[5], matrix[12], matrix[13]},
                         isnan(matrix[14]) ? 0 : matrix[14],
                         (uint32_t)scene->count};
    const box own = enclose(scene, &seen);
    if (!are_finite(seen.frame, sizeof seen.frame / sizeof *seen.frame) ||
        !isfinite(own.right - own.left + own.top - own.bottom)) {
        return;
    }
    const box window = scene->window;
    scene->bounds = join(scene->bounds, own);
    if (own.right >= window.left && own.left <= window.right && own.top >= window.bottom &&
        own.bottom <= window.top) {
        scene->figures[scene->count++] = seen;
    }
}

static void consider_view(dc_view *view, void *scene) {
    for (uint32_t i = 0; i < view->count; i++) {
        consider(scene, view->entities[i]);
    }
}

/* Everything that has a Position, enabled or not. */
static dc_status gather(picture *scene) {
    const dc_component position = dc_component_named(scene->world, "Position");
    const dc_term terms[] = {{position, DC_TERM_ALL}, {position, DC_TERM_DISABLED}};
    dc_status status = DC_OK;
    for (size_t i = 0; position.id && status == DC_OK && i < 2; i++) {
        dc_query query = {0};
        status = dc_query_create(scene->world, &terms[i], 1, &query);
        if (status == DC_OK) {
            status = dc_query_each(scene->world, query, consider_view, scene);
        }
    }
    return status;
}

static size_t cell_along(double at, double low, double high) {
    return (size_t)fmin(fmax((at - low) / (high - low) * (double)GRID, 0), GRID - 1);
}

/* Keeps the first figure in each cell of a grid over the window, and the selected one. */
static void thin_out(picture *scene, dc_entity selected) {
    bool taken[GRID][GRID] = {{false}};
    const box window = scene->window;
    size_t kept = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const figure seen = scene->figures[i];
        bool *cell = &taken[cell_along(seen.frame[4], window.left, window.right)]
                           [cell_along(seen.frame[5], window.bottom, window.top)];
        if (!*cell || seen.entity.bits == selected.bits) {
            scene->figures[kept++] = seen;
        }
        *cell = true;
    }
    scene->count = kept;
}

static int by_height(const void *first, const void *second) {
    const figure *a = first;
    const figure *b = second;
    if (a->height != b->height) {
        return a->height < b->height ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/* A figure without "shape" has that of the one before it. */
static void put_figures(cJSON *list, const picture *scene) {
    for (size_t i = 0; i < scene->count; i++) {
        const figure *seen = &scene->figures[i];
        cJSON *out = dc__put_object(list, NULL);
        dc__put_id(out, "id", seen->entity);
        cJSON *frame = dc__put_array(out, "frame");
        for (size_t j = 0; j < 6; j++) {
            dc__put_number(frame, NULL, j < 4 ? "%.5g" : "%.8g", seen->frame[j]);
        }
        if (i == 0 || !dc__drawn_same(&scene->shapes, seen->shape, seen[-1].shape)) {
            dc__put(out, "shape", dc__drawn_json(&scene->shapes, seen->shape));
        }
    }
}

static box read_box(const dc_json *json) {
    return (box){
        dc_json_number(dc_json_find(json, "left")), dc_json_number(dc_json_find(json, "bottom")),
        dc_json_number(dc_json_find(json, "right")), dc_json_number(dc_json_find(json, "top"))};
}

/* Null if it is empty. */
static cJSON *make_box(box bounds) {
    if (bounds.left > bounds.right) {
        return cJSON_CreateNull();
    }
    cJSON *out = cJSON_CreateObject();
    dc__put_number(out, "left", "%.9g", bounds.left);
    dc__put_number(out, "bottom", "%.9g", bounds.bottom);
    dc__put_number(out, "right", "%.9g", bounds.right);
    dc__put_number(out, "top", "%.9g", bounds.top);
    return out;
}

void dc__page_view(dc__rpc_call *call) {
    picture scene = {.world = call->world,
                     .shapes = dc__drawn_fields_find(call->world),
                     .window = read_box(dc_json_find(call->params, "window")),
                     .bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY}};
    scene.figures =
        dc_world_realloc(call->world, NULL, (dc_entity_count(call->world) + 1) * sizeof(figure));
    if (!scene.figures) {
        dc__rpc_check(call, DC_OUT_OF_MEMORY);
        return;
    }
    if (dc__rpc_check(call, gather(&scene))) {
        cJSON *out = dc__put_object(call->reply, "result");
        dc__put_count(out, "visible", scene.count);
        if (scene.count > MOST_FIGURES) {
            thin_out(&scene, dc__page_find(call->world, dc__member_text(call->params, "selected")));
        }
        qsort(scene.figures, scene.count, sizeof(figure), by_height);
        dc__put(out, "bounds", make_box(scene.bounds));
        put_figures(dc__put_array(out, "figures"), &scene);
    }
    dc_world_realloc(call->world, scene.figures, 0);
}
