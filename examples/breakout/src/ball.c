/* The ball, and the rules of the game. The standard `movement` system moves it.
 *
 * The ball lives in the world's frame. It meets a paddle or a brick by carrying its centre into
 * that entity's frame, where the polygon is just as the prefab drew it. */
#include "components.h"
#include "keyboard.h"
#include "plane.h"
#include "scripts.h"

#include <diecast/transform.h>

#define WIDEST_BOUNCE radians(35) /* off a paddle's tip, measured from the way to the centre */

enum {
    BALL,
    POSITION,
    VELOCITY,
    SHAPE,
    /* These are for other entities. */
    BRICK,
    SCORE,
    KEYBOARD
};

typedef struct flight {
    vector center;
    vector heading; /**< of length 1 */
    float radius;
} flight;

/** dc_entity_to_world or dc_entity_from_world. */
typedef dc_status frame_fn(dc_world *world, dc_entity entity, float matrix[16]);

static vector carried(const dc_call *call, frame_fn *frame, dc_entity entity, vector point) {
    float matrix[16];
    float result[3] = {point.x, point.y, 0};
    if (frame(call->world, entity, matrix) == DC_OK) {
        dc_matrix_point(matrix, result, result);
    }
    return (vector){result[0], result[1]};
}

static vector nearest_on_edge(Shape_points from, Shape_points to, vector point) {
    const vector start = {from.x, from.y};
    const vector edge = {to.x - from.x, to.y - from.y};
    const float along = dot(minus(point, start), edge) / fmaxf(dot(edge, edge), 1e-12f);
    return plus(start, times(edge, fminf(fmaxf(along, 0), 1)));
}

/* Whether the ball touches the entity's outline, and if so where, in the entity's frame. */
static bool touches(const dc_call *call, const flight *ball, dc_entity entity, vector *contact) {
    const Shape *shape = dc_call_get(call, SHAPE, entity);
    const uint32_t count = shape ? dc_list_count(shape->points) : 0;
    const vector center = carried(call, dc_entity_from_world, entity, ball->center);
    float least = ball->radius;
    for (uint32_t i = 0; i < count; i++) {
        const Shape_points *points = dc_list_items(shape->points);
        const vector nearest = nearest_on_edge(points[i], points[(i + 1) % count], center);
        const float distance = length(minus(center, nearest));
        if (distance < least) {
            least = distance;
            *contact = nearest;
        }
    }
    return least < ball->radius;
}

/* The middle of a paddle aims at the centre, and its ends aim to their own side. */
static void meet_paddle(const dc_call *call, flight *ball, dc_entity paddle) {
    const Shape *shape = dc_call_get(call, SHAPE, paddle);
    vector contact = {0};
    if (shape && dot(ball->heading, ball->center) > 0 && touches(call, ball, paddle, &contact)) {
        const float side = contact.x / fmaxf(shape->radius, fmaxf(fabsf(contact.x), 1e-6f));
        ball->heading = rotated(unit(times(ball->center, -1)), -side * WIDEST_BOUNCE);
    }
}

static void meet_brick(const dc_call *call, flight *ball, dc_entity entity, Score *score) {
    vector contact = {0};
    if (!touches(call, ball, entity, &contact)) {
        return;
    }
    const vector normal =
        unit(minus(ball->center, carried(call, dc_entity_to_world, entity, contact)));
    const float approach = dot(ball->heading, normal);
    Brick *brick = dc_call_get(call, BRICK, entity);
    if (brick && approach < 0) {
        ball->heading = minus(ball->heading, times(normal, 2 * approach));
        brick->hits++;
        score->points++;
    }
}

static void fly(const dc_call *call, const Ball *rules, flight *ball, Score *score) {
    for (dc_entity paddle = dc_entity_first_child(call->world, rules->paddles); paddle.bits;
         paddle = dc_entity_next_sibling(call->world, paddle)) {
        meet_paddle(call, ball, paddle);
    }
    for (dc_entity brick = dc_entity_first_child(call->world, rules->wall); brick.bits;
         brick = dc_entity_next_sibling(call->world, brick)) {
        meet_brick(call, ball, brick, score);
    }
}

static void ride(const dc_call *call, const Ball *rules, flight *ball) {
    const dc_entity paddle = dc_entity_first_child(call->world, rules->paddles);
    ball->center = carried(call, dc_entity_to_world, paddle, (vector){0, ball->radius + 0.9f});
    ball->heading = unit(times(ball->center, -1));
}

/* The handle of a deferred spawn can go into a later command's value, so the ball learns of the
 * new wall in the same playback that makes it. */
static void replace_wall(const dc_call *call, dc_entity entity, Ball rules) {
    const dc_spawn_desc wall = {.size = sizeof wall,
                                .prefab = dc_entity_prefab(call->world, rules.wall),
                                .parent = dc_entity_parent(call->world, rules.wall),
                                .name = "Wall"};
    dc_commands_destroy(call->commands, rules.wall);
    dc_commands_spawn_with(call->commands, &wall, 1, &rules.wall);
    dc_commands_set(call->commands, entity, call->bindings[BALL].component, &rules, sizeof rules);
}

/* Ends the rally when the ball is lost or the wall is cleared. */
static void referee(const dc_call *call, dc_entity entity, Ball *rules, vector center,
                    Score *score) {
    const Shape *ground = dc_call_get(call, SHAPE, rules->ground);
    const bool is_lost = ground && length(center) > ground->radius;
    const bool is_cleared = dc_entity_first_child(call->world, rules->wall).bits == 0;
    rules->in_play = !is_lost && !is_cleared;
    score->lost += is_lost;
    const bool is_over = is_lost && score->lost >= score->balls;
    if (is_over) {
        *score = (Score){.balls = score->balls};
    }
    if ((is_over || is_cleared) && dc_entity_is_alive(call->world, rules->wall)) {
        replace_wall(call, entity, *rules);
    }
}

static void run_ball(const dc_call *call, dc_entity entity, void *const *data) {
    Ball *rules = data[BALL];
    Position *position = data[POSITION];
    Velocity *velocity = data[VELOCITY];
    const Shape *shape = data[SHAPE];
    Score *score = dc_call_singleton(call, SCORE);
    flight ball = {
        {position->x, position->y}, unit((vector){velocity->x, velocity->y}), shape->radius};
    if (rules->in_play && score) {
        fly(call, rules, &ball, score);
        referee(call, entity, rules, ball.center, score);
    } else {
        ride(call, rules, &ball);
        rules->in_play = is_down(call, KEYBOARD, rules->serve_key);
    }
    const float speed = rules->in_play ? rules->speed : 0;
    *position = (Position){ball.center.x, ball.center.y};
    *velocity = (Velocity){ball.heading.x * speed, ball.heading.y * speed};
}

const dc_script_desc ball_script = {
    .size = sizeof(dc_script_desc),
    .name = "ball",
    .needs = DC_NEEDS({DC_WRITE(Ball)}, {DC_WRITE(Position)}, {DC_WRITE(Velocity)},
                      {DC_READ(Shape)}, {DC_WRITE(Brick), .term = DC_TERM_OPTIONAL},
                      {DC_WRITE(Score), .term = DC_TERM_OPTIONAL}, {READ_KEYBOARD}),
    .run = run_ball,
};

static void show_balls_left(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    const int32_t *number = data[0];
    bool *filled = data[1];
    const Score *score = dc_call_singleton(call, 2);
    *filled = score && score->balls - score->lost > *number;
}

const dc_script_desc lamp_script = {
    .size = sizeof(dc_script_desc),
    .name = "lamp",
    .needs = DC_NEEDS({DC_READ_FIELD("Lamp", "number", DC_KIND_INT32)},
                      {DC_WRITE_FIELD("Shape", "filled", DC_KIND_BOOL)},
                      {DC_READ(Score), .term = DC_TERM_OPTIONAL}),
    .run = show_balls_left,
};
