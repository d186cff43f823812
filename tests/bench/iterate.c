/* position += velocity * dt, in each of the ways to write it. */
#include "project.h"

#include <stdlib.h>
#include <string.h>

enum {
    ARCHETYPES = 256,
    INSTANCES_PER_PREFAB = 10
};

static const float DT = 1.0F / TICK_RATE;

/* Never inlined, so that views and plain arrays run the very same code. */
__attribute__((noinline)) static void
advance(vec3 *restrict positions, const vec3 *restrict velocities, size_t count, float dt) {
    for (size_t i = 0; i < count; i++) {
        positions[i].x += velocities[i].x * dt;
        positions[i].y += velocities[i].y * dt;
        positions[i].z += velocities[i].z * dt;
    }
}

/* How many of the positions are where a Unit is after so many passes. */
static size_t count_arrived(const vec3 *positions, size_t count, size_t passes) {
    const float x = (float)passes * DT;
    size_t arrived = 0;
    for (size_t i = 0; i < count; i++) {
        arrived += positions[i].x == x && positions[i].y == 2 * x && positions[i].z == 4 * x;
    }
    return arrived;
}

typedef struct arrays {
    vec3 *positions;
    vec3 *velocities;
    size_t count;
    size_t passes;
} arrays;

static void *open_arrays(size_t count) {
    arrays *state = allocate(1, sizeof *state);
    *state = (arrays){allocate(count, sizeof(vec3)), allocate(count, sizeof(vec3)), count};
    for (size_t i = 0; i < count; i++) {
        state->velocities[i] = (vec3){1, 2, 4};
    }
    return state;
}

static void run_arrays(void *user) {
    arrays *state = user;
    advance(state->positions, state->velocities, state->count, DT);
    state->passes++;
}

static void run_native_arrays(void *user) {
    arrays *state = user;
    advance_natively((float *)state->positions, (float *)state->velocities, state->count * 3, DT);
    state->passes++;
}

static void close_arrays(void *user) {
    arrays *state = user;
    require(count_arrived(state->positions, state->count, state->passes) == state->count,
            "moving arrays");
    free(state->positions);
    free(state->velocities);
    free(state);
}

/* What any store of archetypes must walk: arrays for each, with its other columns between them. */
typedef struct split_arrays {
    arrays *parts[ARCHETYPES];
    void *others[ARCHETYPES];
} split_arrays;

static void *open_split_arrays(size_t count) {
    split_arrays *state = allocate(1, sizeof *state);
    for (size_t i = 0; i < ARCHETYPES; i++) {
        const size_t rows = count / ARCHETYPES + (i < count % ARCHETYPES);
        state->parts[i] = open_arrays(rows);
        state->others[i] = allocate(rows, sizeof(health) + sizeof(quat));
        memset(state->others[i], 1, rows * (sizeof(health) + sizeof(quat)));
    }
    return state;
}

static void run_split_arrays(void *user) {
    for (size_t i = 0; i < ARCHETYPES; i++) {
        run_arrays(((split_arrays *)user)->parts[i]);
    }
}

static void close_split_arrays(void *user) {
    split_arrays *state = user;
    for (size_t i = 0; i < ARCHETYPES; i++) {
        close_arrays(state->parts[i]);
        free(state->others[i]);
    }
    free(state);
}

typedef struct movers {
    dc_world *world;
    dc_component position;
    dc_component velocity;
    dc_query query;
    size_t count;
    size_t passes;
    size_t arrived;
} movers;

static movers *movers_in(dc_world *world, size_t count) {
    movers *state = allocate(1, sizeof *state);
    *state = (movers){world, component_named(world, "Position"), component_named(world, "Velocity"),
                      .count = count};
    const dc_term terms[] = {{state->position}, {state->velocity}};
    require(dc_query_create(world, terms, 2, &state->query) == DC_OK, "creating a query");
    return state;
}

static void *open_units(size_t count) {
    project made;
    project_create(&made, "'systems': ['movement'],");
    dc_world *world = world_from(&made);
    spawn_many(world, "Unit", count);
    return movers_in(world, count);
}

/* Spreads the entities over heirs of Unit, which differ in a value, and in their labels if asked.
 */
static movers *open_kinds(size_t count, size_t kinds, bool labelled) {
    project made;
    project_create(&made, "");
    FILE *file = project_open_file(&made, "prefabs/kinds.json", "w");
    for (size_t kind = 0; kind < kinds; kind++) {
        write_json(file, "%c{'name': 'Kind%zu', 'extends': 'Unit', 'components': {",
                   kind ? ',' : '[', kind);
        for (unsigned bit = 0; labelled && kind >> bit; bit++) {
            if (kind >> bit & 1U) {
                write_json(file, "'L%u': {}, ", bit);
            }
        }
        write_json(file, "'Health': {'max': %zu}}}\n", kind);
    }
    write_json(file, "]");
    close_file(file);
    dc_world *world = world_from(&made);
    for (size_t kind = 0; kind < kinds; kind++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Kind%zu", kind);
        spawn_many(world, name, count / kinds + (kind < count % kinds));
    }
    return movers_in(world, count);
}

static void *open_archetypes(size_t count) {
    return open_kinds(count, ARCHETYPES, true);
}

static void *open_prefabs(size_t count) {
    return open_kinds(count, count / INSTANCES_PER_PREFAB, false);
}

/* Both needs name the first field of a vec3, so their data are arrays of those. */
static void advance_batch(const dc_call *call, const dc_batch *batch) {
    advance(batch->data[0], batch->data[1], batch->count, call->dt);
}

static movers *open_threads(size_t count, uint32_t threads) {
    const dc_system_desc system = {.size = sizeof system,
                                   .name = "advance",
                                   .needs =
                                       DC_NEEDS({DC_WRITE_FIELD("Position", "x", DC_KIND_FLOAT)},
                                                {DC_READ_FIELD("Velocity", "x", DC_KIND_FLOAT)}),
                                   .chunk = advance_batch};
    project made;
    project_create(&made, "'systems': ['advance'],");
    dc_world *world =
        world_load((dc_world_desc){.project = made.folder, .threads = threads}, &system);
    project_delete(&made);
    spawn_many(world, "Unit", count);
    return movers_in(world, count);
}

static void *open_one_thread(size_t count) {
    return open_threads(count, 1);
}

static void *open_two_threads(size_t count) {
    return open_threads(count, 2);
}

static void advance_view(dc_view *view, void *user) {
    const movers *state = user;
    advance(dc_view_write(view, state->position), dc_view_read(view, state->velocity), view->count,
            DT);
}

static void run_views(void *user) {
    movers *state = user;
    dc_query_each(state->world, state->query, advance_view, state);
    state->passes++;
}

static void run_tick(void *user) {
    movers *state = user;
    dc_world_step(state->world);
    state->passes++;
}

static void check_view(dc_view *view, void *user) {
    movers *state = user;
    state->arrived +=
        count_arrived(dc_view_read(view, state->position), view->count, state->passes);
}

static void close_movers(void *user) {
    movers *state = user;
    dc_query_each(state->world, state->query, check_view, state);
    require(state->arrived == state->count, "moving entities");
    dc_world_destroy(state->world);
    free(state);
}

const subject ARRAYS = {open_arrays, run_arrays, NULL, close_arrays};
const subject SPLIT_ARRAYS = {open_split_arrays, run_split_arrays, NULL, close_split_arrays};
const subject NATIVE_ARRAYS = {open_arrays, run_native_arrays, NULL, close_arrays};
const subject VIEWS = {open_units, run_views, NULL, close_movers};
const subject VIEWS_OF_ARCHETYPES = {open_archetypes, run_views, NULL, close_movers};
const subject VIEWS_OF_PREFABS = {open_prefabs, run_views, NULL, close_movers};
const subject MOVEMENT = {open_units, run_tick, NULL, close_movers};
const subject ONE_THREAD = {open_one_thread, run_tick, NULL, close_movers};
const subject TWO_THREADS = {open_two_threads, run_tick, NULL, close_movers};
