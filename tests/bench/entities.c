/* Spawning, editing, finding and destroying entities, and what they cost in memory. */
#include "project.h"

#include <stdlib.h>

enum {
    GROWTH_TICKS = 1000,
    GROWTH_RUNS = 3
};

typedef struct crowd {
    dc_world *world;
    dc_prefab prefab;
    dc_component health;
    dc_component burning;
    dc_state fire[2]; /* out, and lit */
    dc_entity *entities;
    size_t count;
    size_t per_instance; /* entities */
    double result;       /* of the latest run */
} crowd;

static dc_world *unit_world(void) {
    project made;
    project_create(&made, "'systems': ['movement'],");
    FILE *file = project_open_file(&made, "prefabs/Family.json", "w");
    write_json(file,
               "{'extends': 'Unit', 'children': {'A': {'extends': 'Unit'}, "
               "'B': {'extends': 'Unit'}, 'C': {'extends': 'Unit'}, 'D': {'extends': 'Unit'}}}");
    close_file(file);
    return world_from(&made);
}

static crowd *new_crowd(dc_world *world, size_t count) {
    crowd *state = allocate(1, sizeof *state);
    *state = (crowd){world,
                     prefab_named(world, "Unit"),
                     component_named(world, "Health"),
                     component_named(world, "Burning"),
                     {{0}},
                     allocate(count, sizeof(dc_entity)),
                     count,
                     1};
    return state;
}

static void *open_empty(size_t count) {
    return new_crowd(unit_world(), count);
}

static void *open_formulas(size_t count) {
    project made;
    project_create(&made, "'systems': ['movement'],");
    project_write_formulas(&made);
    return new_crowd(world_from(&made), count);
}

static void *open_families(size_t count) {
    crowd *state = open_empty(count);
    state->prefab = prefab_named(state->world, "Family");
    state->per_instance = FAMILY_SIZE;
    return state;
}

static void spawn_each(void *user) {
    const crowd state = *(crowd *)user;
    for (size_t i = 0; i < state.count; i++) {
        dc_entity_spawn(state.world, state.prefab, &state.entities[i]);
    }
}

static void spawn_bulk(void *user) {
    const crowd *state = user;
    const dc_spawn_desc desc = {sizeof desc, state->prefab};
    dc_entity_spawn_with(state->world, &desc, (uint32_t)state->count, state->entities);
}

static void destroy_each(void *user) {
    const crowd state = *(crowd *)user;
    for (size_t i = 0; i < state.count; i++) {
        dc_entity_destroy(state.world, state.entities[i]);
    }
}

static void check_and_destroy(void *user) {
    const crowd *state = user;
    require(total_health(state->world) ==
                (double)(state->count * state->per_instance * UNIT_HEALTH),
            "spawning");
    destroy_each(user);
}

static void check_and_respawn(void *user) {
    require(dc_entity_count(((crowd *)user)->world) == 0, "destroying");
    spawn_each(user);
}

static void *open_full(size_t count) {
    crowd *state = open_empty(count);
    spawn_each(state);
    return state;
}

static void add_then_remove(void *user) {
    const crowd state = *(crowd *)user;
    size_t added = 0;
    for (size_t i = 0; i < state.count; i++) {
        added += dc_entity_add(state.world, state.entities[i], state.burning) == DC_OK;
    }
    for (size_t i = 0; i < state.count; i++) {
        dc_entity_remove(state.world, state.entities[i], state.burning);
    }
    ((crowd *)user)->result = (double)added;
}

static void check_removed(void *user) {
    const crowd *state = user;
    require(state->result == (double)state->count &&
                dc_query_count(state->world, query_for(state->world, "Burning")) == 0,
            "adding and removing");
}

static void *open_torches(size_t count) {
    project made;
    project_create(&made, "");
    FILE *file = project_open_file(&made, "prefabs/Torch.json", "w");
    write_json(file, "{'extends': 'Unit', 'states': {'fire': {'out': {}, 'lit': {'components': "
                     "{'Burning': {}, 'Health': {'max': {'$mul': 2}}}}}}}");
    close_file(file);
    crowd *state = new_crowd(world_from(&made), count);
    state->prefab = prefab_named(state->world, "Torch");
    require(dc_state_find(state->world, "fire", "out", &state->fire[0]) == DC_OK &&
                dc_state_find(state->world, "fire", "lit", &state->fire[1]) == DC_OK,
            "finding states");
    spawn_each(state);
    return state;
}

static void light_by_switch(void *user) {
    const crowd state = *(crowd *)user;
    for (size_t i = 0; i < state.count; i++) {
        dc_entity_switch(state.world, state.entities[i], &state.fire[1], 1);
    }
}

static void set_max_health(const crowd *state, dc_entity entity, float max) {
    void *found = NULL;
    if (dc_entity_modify(state->world, entity, state->health, &found) == DC_OK) {
        ((health *)found)->max = max;
    }
}

static void light_by_hand(void *user) {
    const crowd state = *(crowd *)user;
    for (size_t i = 0; i < state.count; i++) {
        dc_entity_add(state.world, state.entities[i], state.burning);
        set_max_health(&state, state.entities[i], 2 * UNIT_HEALTH);
    }
}

static void check_lit(const crowd *state, size_t lit) {
    require(dc_query_count(state->world, query_for(state->world, "Burning")) == lit &&
                total_health(state->world) == (double)((state->count + lit) * UNIT_HEALTH),
            "switching");
}

static void douse_by_switch(void *user) {
    const crowd *state = user;
    check_lit(state, state->count);
    for (size_t i = 0; i < state->count; i++) {
        dc_entity_switch(state->world, state->entities[i], &state->fire[0], 1);
    }
    check_lit(state, 0);
}

static void douse_by_hand(void *user) {
    const crowd *state = user;
    check_lit(state, state->count);
    for (size_t i = 0; i < state->count; i++) {
        dc_entity_remove(state->world, state->entities[i], state->burning);
        set_max_health(state, state->entities[i], UNIT_HEALTH);
    }
    check_lit(state, 0);
}

static void *open_shuffled(size_t count) {
    crowd *state = open_full(count);
    size_t *order = shuffled(count);
    dc_entity *entities = allocate(count, sizeof *entities);
    for (size_t i = 0; i < count; i++) {
        entities[i] = state->entities[order[i]];
    }
    free(order);
    free(state->entities);
    state->entities = entities;
    return state;
}

static void get_each(void *user) {
    const crowd state = *(crowd *)user;
    size_t total = 0;
    for (size_t i = 0; i < state.count; i++) {
        const health *found = dc_entity_read(state.world, state.entities[i], state.health);
        if (found) {
            total += (size_t)(int)found->max;
        }
    }
    ((crowd *)user)->result = (double)total;
}

static void look_up_each(void *user) {
    const crowd state = *(crowd *)user;
    const dc_lookup *healths = NULL;
    require(dc_lookup_create(state.world, state.health, &healths) == DC_OK, "creating a look-up");
    size_t total = 0;
    for (size_t i = 0; i < state.count; i++) {
        const health *found = dc_lookup_read(healths, state.entities[i]);
        if (found) {
            total += (size_t)(int)found->max;
        }
    }
    ((crowd *)user)->result = (double)total;
}

static void check_total(void *user) {
    const crowd *state = user;
    require(state->result == (double)(state->count * UNIT_HEALTH), "getting components");
}

static void close_crowd(void *user) {
    crowd *state = user;
    dc_world_destroy(state->world);
    free(state->entities);
    free(state);
}

const subject SPAWN = {open_empty, spawn_each, check_and_destroy, close_crowd};
const subject SPAWN_FORMULAS = {open_formulas, spawn_each, check_and_destroy, close_crowd};
const subject SPAWN_BULK = {open_empty, spawn_bulk, check_and_destroy, close_crowd};
const subject SPAWN_FAMILY = {open_families, spawn_each, check_and_destroy, close_crowd};
const subject ADD_REMOVE = {open_full, add_then_remove, check_removed, close_crowd};
const subject SWITCH = {open_torches, light_by_switch, douse_by_switch, close_crowd};
const subject ADD_AND_WRITE = {open_torches, light_by_hand, douse_by_hand, close_crowd};
const subject DESTROY = {open_full, destroy_each, check_and_respawn, close_crowd};
const subject GET = {open_shuffled, get_each, check_total, close_crowd};
const subject LOOK_UP = {open_shuffled, look_up_each, check_total, close_crowd};

/* The baseline is one byte for each entity, which makes the ratio the bytes that each takes. */
figures measure_entity_bytes(size_t count) {
    dc_world *world = unit_world();
    const dc_prefab unit = prefab_named(world, "Unit");
    const double before = resident_bytes();
    for (size_t i = 0; i < count; i++) {
        dc_entity_spawn(world, unit, NULL);
    }
    const figures bytes = {resident_bytes() - before, (double)count};
    require(total_health(world) == (double)(count * UNIT_HEALTH), "spawning");
    dc_world_destroy(world);
    return bytes;
}

/* Each tick spawns its share and moves everything. A tick's time is its least over several runs,
 * which keeps the spikes that are ours and drops those of the machine. The baseline is the last. */
figures measure_worst_tick(size_t count) {
    double ticks[GROWTH_TICKS] = {0};
    dc_world *worlds[GROWTH_RUNS]; /* all kept to the end, so that each run takes fresh memory */
    for (int run = 0; run < GROWTH_RUNS; run++) {
        worlds[run] = unit_world();
        const dc_prefab unit = prefab_named(worlds[run], "Unit");
        for (size_t tick = 0; tick < GROWTH_TICKS; tick++) {
            const double start = seconds_now();
            for (size_t i = 0; i < count / GROWTH_TICKS; i++) {
                dc_entity_spawn(worlds[run], unit, NULL);
            }
            dc_world_step(worlds[run]);
            const double seconds = seconds_now() - start;
            ticks[tick] = run == 0 || seconds < ticks[tick] ? seconds : ticks[tick];
        }
    }
    for (int run = 0; run < GROWTH_RUNS; run++) {
        require(dc_entity_count(worlds[run]) == count, "growing");
        dc_world_destroy(worlds[run]);
    }
    figures worst = {0, ticks[GROWTH_TICKS - 1]};
    for (size_t tick = 0; tick < GROWTH_TICKS; tick++) {
        worst.ours = ticks[tick] > worst.ours ? ticks[tick] : worst.ours;
    }
    return worst;
}
