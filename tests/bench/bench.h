/* The benchmark's parts. Each row sets a subject of Diecast's beside a baseline. */
#ifndef DIECAST_BENCH_BENCH_H
#define DIECAST_BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The entity of most rows: 48 bytes and a label. */

typedef struct vec3 {
    float x;
    float y;
    float z;
} vec3;

typedef struct quat {
    float x;
    float y;
    float z;
    float w;
} quat;

typedef struct health {
    float current;
    float max;
} health;

enum {
    TICK_RATE = 64, /**< a power of two, so that sums of steps are exact */
    UNIT_HEALTH = 100,
    FAMILY_SIZE = 5 /**< a root and its children */
};

/** Something to time. Only `run` is on the clock. */
typedef struct subject {
    void *(*open)(size_t count);
    void (*run)(void *state);
    void (*reset)(void *state); /**< checks a run and gets ready for the next; may be null */
    void (*close)(void *state); /**< checks whatever `reset` has not */
} subject;

/** Seconds, or bytes. */
typedef struct figures {
    double ours;
    double baseline;
} figures;

/* measure.c */

/** Ends the process unless the condition holds. */
void require(bool condition, const char *what);

/** Zeroed; never null. */
void *allocate(size_t count, size_t size);

double seconds_now(void);

/** Resident bytes now, and at the process's peak. */
double resident_bytes(void);
double peak_resident_bytes(void);
double process_peak_bytes(int process);

/** The least time of each, over runs that take turns for about `seconds`, after one to warm up. */
figures time_in_turns(const subject *ours, const subject *baseline, size_t count, double seconds);

/** The least time of a few runs. */
double time_alone(const subject *timed, size_t count);

/** The numbers below `count` in an order that looks random, and is always the same. */
size_t *shuffled(size_t count);

/* iterate.c, native.c */

extern const subject VIEWS, VIEWS_OF_ARCHETYPES, VIEWS_OF_PREFABS, MOVEMENT;
extern const subject ONE_THREAD, TWO_THREADS, ARRAYS, SPLIT_ARRAYS, NATIVE_ARRAYS;

/** positions += velocities * dt, compiled for this very processor. */
void advance_natively(float *positions, const float *velocities, size_t count, float dt);

/* entities.c */

extern const subject SPAWN, SPAWN_BULK, SPAWN_FAMILY, ADD_REMOVE, DESTROY, GET, LOOK_UP;
extern const subject SPAWN_FORMULAS, SWITCH, ADD_AND_WRITE;
figures measure_entity_bytes(size_t count);
figures measure_worst_tick(size_t count);

/* entt.cpp. The first of each pair goes through the registry. The second holds on to each
 * component's pool, which is EnTT at its fastest. */

extern const subject ENTT_SPAWN[2], ENTT_SPAWN_BULK[2], ENTT_SPAWN_FAMILY[2];
extern const subject ENTT_ADD_REMOVE[2], ENTT_GET[2], ENTT_DESTROY[1];

/* scripted.c */

extern const subject LUA_EACH, LUA_TABLES, C_EACH;

/* transform.c */

extern const subject TRANSFORM, TRANSFORM_ARRAYS;

/* load.c */

extern const subject LOAD_SCENE, PARSE_SCENE, LOAD_PREFABS, PARSE_PREFABS, RELOAD, RELOAD_CROWDED;
extern const subject RELOAD_CONSTANT;
figures measure_load_peak(size_t count);

/* stalls.c */

typedef struct edit edit;

extern const edit EDIT_VALUE, EDIT_MAP, EDIT_DRAW, EDIT_COMPONENT, EDIT_CHILD, EDIT_SCHEMA;
extern const edit EDIT_MOVE_ONE, EDIT_TYPO, EDIT_STATION, EDIT_MOD;

/** The seconds for which an edit holds up a host with about `count` entities. */
double measure_stall(const edit *change, size_t count);

/* outside.c */

/** Somebody's project. The edit is made in memory: in `file`, the first `from` becomes `to`. */
typedef struct outside_project {
    const char *folder;
    const char *file; /**< null for no edit */
    const char *from;
    const char *to;
} outside_project;

void measure_outside(const outside_project *outside, bool json);

#ifdef __cplusplus
}
#endif

#endif
