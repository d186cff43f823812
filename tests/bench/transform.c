/* World matrices for a forest of trees four levels deep, in which every node moves in every tick.
 * Nodes move along x and are turned about it, so a node's place is its level times that distance.
 */
#include "project.h"

#include <stdint.h>
#include <stdlib.h>

enum {
    BRANCHES = 3,
    TREE_NODES = 1 + 3 + 9 + 27,
    TREE_LEVEL_SUM = 1 + 2 * 3 + 3 * 9 + 4 * 27,
    X_OF_PLACE = 12
};

typedef struct matrix {
    float m[16];
} matrix;

typedef struct forest {
    size_t trees;
    float x; /* of every node, in its parent's frame */
    double total;

    dc_world *world;
    dc_component position;
    dc_component transform;

    vec3 *positions;
    quat *rotations;
    vec3 *scales;
    int32_t *parents; /* -1 for a root */
    matrix *matrices;
} forest;

static void check_and_move_on(forest *state) {
    require(state->total == (double)state->x * TREE_LEVEL_SUM * (double)state->trees,
            "transforming");
    state->total = 0;
    state->x++;
}

static void *open_world(size_t count) {
    project made;
    project_create(&made, "'systems': ['transform'],");
    FILE *file = project_open_file(&made, "prefabs/trees.json", "w");
    write_json(file,
               "[{'name': 'Tree1', 'components': {'Position': {'x': 1}, 'WorldTransform': {}, "
               "'Rotation': {'x': 0.6, 'w': 0.8}, 'Scale': {'x': 1, 'y': 2, 'z': 2}}}");
    for (int levels = 2; levels <= 4; levels++) {
        write_json(file,
                   ", {'name': 'Tree%d', 'extends': 'Tree1', "
                   "'children': {'Branch': {'extends': 'Tree%d', 'count': %d}}}",
                   levels, levels - 1, BRANCHES);
    }
    write_json(file, "]");
    close_file(file);
    forest *state = allocate(1, sizeof *state);
    *state = (forest){count / TREE_NODES, 1, .world = world_from(&made)};
    state->position = component_named(state->world, "Position");
    state->transform = component_named(state->world, "WorldTransform");
    spawn_many(state->world, "Tree4", state->trees);
    return state;
}

static void run_world(void *user) {
    dc_world_step(((forest *)user)->world);
}

static void sum_and_move(forest *state, const matrix *matrices, vec3 *positions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        state->total += matrices[i].m[X_OF_PLACE];
        positions[i].x++;
    }
}

static void sum_and_move_view(dc_view *view, void *user) {
    forest *state = user;
    sum_and_move(state, dc_view_read(view, state->transform), dc_view_write(view, state->position),
                 view->count);
}

static void reset_world(void *user) {
    forest *state = user;
    dc_query_each(state->world, query_for(state->world, "Position"), sum_and_move_view, state);
    check_and_move_on(state);
}

static void *open_arrays(size_t count) {
    forest *state = allocate(1, sizeof *state);
    *state = (forest){count / TREE_NODES,
                      1,
                      .positions = allocate(count, sizeof(vec3)),
                      .rotations = allocate(count, sizeof(quat)),
                      .scales = allocate(count, sizeof(vec3)),
                      .parents = allocate(count, sizeof(int32_t)),
                      .matrices = allocate(count, sizeof(matrix))};
    for (size_t i = 0; i < count; i++) {
        const size_t node = i % TREE_NODES;
        state->positions[i] = (vec3){1, 0, 0};
        state->rotations[i] = (quat){0.6F, 0, 0, 0.8F};
        state->scales[i] = (vec3){1, 2, 2};
        state->parents[i] = node == 0 ? -1 : (int32_t)(i - node + (node - 1) / BRANCHES);
    }
    return state;
}

static matrix local_matrix(vec3 p, quat q, vec3 s) {
    return (matrix){{(1 - 2 * (q.y * q.y + q.z * q.z)) * s.x, 2 * (q.x * q.y + q.z * q.w) * s.x,
                     2 * (q.x * q.z - q.y * q.w) * s.x, 0, 2 * (q.x * q.y - q.z * q.w) * s.y,
                     (1 - 2 * (q.x * q.x + q.z * q.z)) * s.y, 2 * (q.y * q.z + q.x * q.w) * s.y, 0,
                     2 * (q.x * q.z + q.y * q.w) * s.z, 2 * (q.y * q.z - q.x * q.w) * s.z,
                     (1 - 2 * (q.x * q.x + q.y * q.y)) * s.z, 0, p.x, p.y, p.z, 1}};
}

/* The product of two matrices whose last row is 0, 0, 0, 1. */
static void multiply(const float *restrict a, const float *restrict b, float *restrict out) {
    for (int column = 0; column < 16; column += 4) {
        for (int row = 0; row < 4; row++) {
            const float sum =
                a[row] * b[column] + a[4 + row] * b[column + 1] + a[8 + row] * b[column + 2];
            out[column + row] = column == X_OF_PLACE ? sum + a[X_OF_PLACE + row] : sum;
        }
    }
}

static void run_arrays(void *user) {
    const forest state = *(forest *)user;
    for (size_t i = 0; i < state.trees * TREE_NODES; i++) {
        const matrix local = local_matrix(state.positions[i], state.rotations[i], state.scales[i]);
        if (state.parents[i] < 0) {
            state.matrices[i] = local;
        } else {
            multiply(state.matrices[state.parents[i]].m, local.m, state.matrices[i].m);
        }
    }
}

static void reset_arrays(void *user) {
    forest *state = user;
    sum_and_move(state, state->matrices, state->positions, state->trees * TREE_NODES);
    check_and_move_on(state);
}

static void close_forest(void *user) {
    forest *state = user;
    dc_world_destroy(state->world);
    free(state->positions);
    free(state->rotations);
    free(state->scales);
    free(state->parents);
    free(state->matrices);
    free(state);
}

const subject TRANSFORM = {open_world, run_world, reset_world, close_forest};
const subject TRANSFORM_ARRAYS = {open_arrays, run_arrays, reset_arrays, close_forest};
