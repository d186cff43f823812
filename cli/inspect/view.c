/* The top-down view: what lies in a window on the world, thinned out where that is too much. */
#include <math.h>
#include <stdlib.h>

#include "common/json.h"
#include "common/memory.h"
#include "diecast/diecast.h"
#include "inspect/methods.h"
#include "inspect/shape.h"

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
} figure;

typedef struct picture {
    dc_world *world;
    cli_shapes shapes;
    box window;
    box bounds; /* of everything, in the window or not */
    figure *figures;
    size_t count;
    size_t capacity;
    const void *measured; /* the latest shape, since neighbours mostly have the same */
    cli_reach reach;
} picture;

static bool are_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return false;
        }
    }
    return true;
}

/* Along one of the world's axes, on which the shape's own x and y have these lengths. */
static double reach_along(cli_reach reach, double x, double y) {
    return fmin(reach.any * sqrt(x * x + y * y), reach.x * fabs(x) + reach.y * fabs(y));
}

static box enclose(picture *scene, const figure *seen) {
    if (!cli_shape_same(&scene->shapes, seen->shape, scene->measured)) {
        scene->measured = seen->shape;
        scene->reach = cli_shape_reach(&scene->shapes, seen->shape);
    }
    const float *frame = seen->frame;
    const double across = reach_along(scene->reach, frame[0], frame[2]);
    const double up = reach_along(scene->reach, frame[1], frame[3]);
    return (box){frame[4] - across, frame[5] - up, frame[4] + across, frame[5] + up};
}

static void consider(picture *scene, dc_entity entity) {
    float matrix[16];
    if (dc_entity_to_world(scene->world, entity, matrix) != DC_OK) {
        return;
    }
    const figure seen = {entity,
                         cli_shape_get(&scene->shapes, scene->world, entity),
                         {matrix[0], matrix[1], matrix[4], matrix[5], matrix[12], matrix[13]}};
    const box own = enclose(scene, &seen);
    if (!are_finite(seen.frame, CLI_COUNT(seen.frame)) ||
        !isfinite(own.right - own.left + own.top - own.bottom)) {
        return;
    }
    const box all = scene->bounds;
    const box window = scene->window;
    scene->bounds = (box){fmin(all.left, own.left), fmin(all.bottom, own.bottom),
                          fmax(all.right, own.right), fmax(all.top, own.top)};
    if (own.right >= window.left && own.left <= window.right && own.top >= window.bottom &&
        own.bottom <= window.top) {
        scene->figures =
            cli_reserve(scene->figures, &scene->capacity, scene->count + 1, sizeof(figure));
        scene->figures[scene->count++] = seen;
    }
}

static void consider_view(dc_view *view, void *scene) {
    for (uint32_t i = 0; i < view->count; i++) {
        consider(scene, view->entities[i]);
    }
}

/* Everything that has a Position, enabled or not. */
static void gather(picture *scene) {
    static const dc_term_kind kinds[] = {DC_TERM_ALL, DC_TERM_DISABLED};
    dc_component position = {0};
    if (dc_component_find(scene->world, "Position", &position) != DC_OK) {
        return;
    }
    for (size_t i = 0; i < CLI_COUNT(kinds); i++) {
        dc_query query = {0};
        cli_require(dc_query_create(scene->world, &(dc_term){position, kinds[i]}, 1, &query));
        cli_require(dc_query_each(scene->world, query, consider_view, scene));
    }
}

static size_t cell_along(double at, double low, double high) {
    return (size_t)fmin(fmax((at - low) / (high - low) * GRID, 0), GRID - 1);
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

/* A figure without "shape" has that of the one before it. */
static void write_figures(cli_writer *out, const picture *scene) {
    for (size_t i = 0; i < scene->count; i++) {
        const figure *seen = &scene->figures[i];
        const float *frame = seen->frame;
        char id[DC_ENTITY_ID_SIZE];
        cli_write(out, "%s{\"id\":\"%s\",\"frame\":[%.5g,%.5g,%.5g,%.5g,%.8g,%.8g]", i ? "," : "",
                  dc_entity_id(seen->entity, id), frame[0], frame[1], frame[2], frame[3], frame[4],
                  frame[5]);
        if (i == 0 || !cli_shape_same(&scene->shapes, seen->shape, seen[-1].shape)) {
            cli_write(out, ",\"shape\":");
            cli_shape_write(out, &scene->shapes, seen->shape);
        }
        cli_write(out, "}");
    }
}

static box read_box(const dc_json *json) {
    return (box){
        dc_json_number(dc_json_find(json, "left")), dc_json_number(dc_json_find(json, "bottom")),
        dc_json_number(dc_json_find(json, "right")), dc_json_number(dc_json_find(json, "top"))};
}

static void write_box(cli_writer *out, box written) {
    if (written.left > written.right) {
        cli_write(out, "null");
        return;
    }
    cli_write(out, "{\"left\":%.9g,\"bottom\":%.9g,\"right\":%.9g,\"top\":%.9g}", written.left,
              written.bottom, written.right, written.top);
}

void cli_inspect_view(cli_rpc_call *call) {
    picture scene = {.world = call->world,
                     .shapes = cli_shapes_find(call->world),
                     .window = read_box(dc_json_find(call->params, "window")),
                     .bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY}};
    gather(&scene);
    const size_t visible = scene.count;
    if (visible > MOST_FIGURES) {
        thin_out(&scene, cli_inspect_find(call->world, cli_json_text(call->params, "selected")));
    }
    cli_writer *out = cli_rpc_result(call);
    cli_write(out, "{\"visible\":%zu,\"bounds\":", visible);
    write_box(out, scene.bounds);
    cli_write(out, ",\"figures\":[");
    write_figures(out, &scene);
    cli_write(out, "]}");
    free(scene.figures);
}
