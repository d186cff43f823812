/* Loading and reloading files on disk, beside cJSON's parse of their text in memory. */
#include "project.h"

#include <cJSON.h>
#include <stdlib.h>

enum {
    PREFAB_FILES = 100,
    CHAIN = 4,
    CHILDREN_PER_OTHER_PREFAB = 10
};

typedef struct loading {
    project made;
    size_t count;
    dc_world *world;
    int max_health; /* in Unit's file */
    size_t file_count;
    char *texts[PREFAB_FILES];
    cJSON *parsed[PREFAB_FILES];
} loading;

/* Returns the file's size. */
static long add_scene(const project *made, size_t count) {
    FILE *file = project_open_file(made, SCENE_FILE, "w");
    write_scene(file, count, "'Position': {'x': 0");
    const long size = ftell(file);
    close_file(file);
    return size;
}

static FILE *open_prefab_file(const project *made, size_t index, const char *mode) {
    char path[64];
    (void)snprintf(path, sizeof path, "prefabs/kinds%zu.json", index);
    return project_open_file(made, path, mode);
}

/* The first of each chain states everything, and each heir changes two values. */
static void write_prefabs(const project *made, size_t count) {
    const size_t per_file = count / PREFAB_FILES;
    for (size_t index = 0; index < PREFAB_FILES; index++) {
        FILE *file = open_prefab_file(made, index, "w");
        for (size_t i = index * per_file; i < (index + 1) * per_file; i++) {
            write_json(file, "%c {'name': 'Kind%zu', ", i % per_file ? ',' : '[', i);
            if (i % CHAIN == 0) {
                write_json(
                    file,
                    "'components': {'Position': {'x': 0, 'y': 1, 'z': 0}, "
                    "'Velocity': {'x': 1, 'y': 2, 'z': 4}, 'Rotation': {'w': 1}, 'Enemy': {}, "
                    "'Health': {'current': 100, 'max': %zu}}}\n",
                    i);
            } else {
                write_json(file,
                           "'extends': 'Kind%zu', "
                           "'components': {'Health': {'max': %zu}, 'Velocity': {'x': %zu.5}}}\n",
                           i - 1, i, i % CHAIN);
            }
        }
        write_json(file, "]\n");
        close_file(file);
    }
}

static loading *new_loading(size_t count, const char *manifest) {
    loading *state = allocate(1, sizeof *state);
    state->count = count;
    state->max_health = UNIT_HEALTH;
    project_create(&state->made, manifest);
    return state;
}

static void *open_scene(size_t count) {
    loading *state = new_loading(count, "'scene': 'Scene',");
    add_scene(&state->made, count);
    return state;
}

static void *open_prefabs(size_t count) {
    loading *state = new_loading(count, "");
    write_prefabs(&state->made, count);
    return state;
}

static void load(void *user) {
    loading *state = user;
    state->world = world_load((dc_world_desc){.project = state->made.folder}, NULL);
}

static void check_scene(const loading *state) {
    require(total_health(state->world) == (double)state->count * state->max_health,
            "loading the scene");
}

static void unload(loading *state) {
    dc_world_destroy(state->world);
    state->world = NULL;
}

static void reset_scene(void *user) {
    check_scene(user);
    unload(user);
}

static void reset_prefabs(void *user) {
    loading *state = user;
    char last[32];
    (void)snprintf(last, sizeof last, "Kind%zu", state->count - 1);
    spawn_many(state->world, last, 1);
    require(total_health(state->world) == (double)(state->count - 1), "loading the prefabs");
    unload(state);
}

static void edit_unit(loading *state) {
    project_write_unit(&state->made, ++state->max_health);
}

static void *open_loaded(size_t count) {
    loading *state = open_scene(count);
    load(state);
    edit_unit(state);
    return state;
}

static void *open_crowded(size_t count) {
    loading *state = open_scene(count);
    write_prefabs(&state->made, count / CHILDREN_PER_OTHER_PREFAB);
    load(state);
    edit_unit(state);
    return state;
}

static void reload(void *user) {
    const char *const paths[] = {"prefabs/Unit.json"};
    const dc_reload_desc desc = {.size = sizeof desc, .paths = paths, .path_count = 1};
    dc_world_reload(((loading *)user)->world, &desc, NULL);
}

static void reset_reload(void *user) {
    check_scene(user);
    edit_unit(user);
}

static void *open_formulas(size_t count) {
    loading *state = open_scene(count);
    project_write_formulas(&state->made);
    load(state);
    project_write_constant(&state->made, ++state->max_health);
    return state;
}

static void reload_constant(void *user) {
    const char *const paths[] = {CONSTANT_FILE};
    const dc_reload_desc desc = {.size = sizeof desc, .paths = paths, .path_count = 1};
    dc_world_reload(((loading *)user)->world, &desc, NULL);
}

static void reset_constant(void *user) {
    loading *state = user;
    check_scene(state);
    project_write_constant(&state->made, ++state->max_health);
}

static void *open_scene_text(size_t count) {
    loading *state = open_scene(count);
    state->texts[state->file_count++] = read_file(project_open_file(&state->made, SCENE_FILE, "r"));
    return state;
}

static void *open_prefab_texts(size_t count) {
    loading *state = open_prefabs(count);
    for (size_t i = 0; i < PREFAB_FILES; i++) {
        state->texts[state->file_count++] = read_file(open_prefab_file(&state->made, i, "r"));
    }
    return state;
}

static void parse(void *user) {
    loading *state = user;
    for (size_t i = 0; i < state->file_count; i++) {
        state->parsed[i] = cJSON_Parse(state->texts[i]);
    }
}

static void reset_parse(void *user) {
    loading *state = user;
    size_t found = 0;
    for (size_t i = 0; i < state->file_count; i++) {
        const cJSON *children = cJSON_GetObjectItem(state->parsed[i], "children");
        found += (size_t)cJSON_GetArraySize(children ? children : state->parsed[i]);
        cJSON_Delete(state->parsed[i]);
    }
    require(found == state->count, "parsing");
    /* A large request makes glibc tidy what was just freed, now and not in the next timed run. */
    free(allocate(1, BUFSIZ));
}

static void close_loading(void *user) {
    loading *state = user;
    unload(state);
    project_delete(&state->made);
    for (size_t i = 0; i < state->file_count; i++) {
        free(state->texts[i]);
    }
    free(state);
}

const subject LOAD_SCENE = {open_scene, load, reset_scene, close_loading};
const subject LOAD_PREFABS = {open_prefabs, load, reset_prefabs, close_loading};
const subject RELOAD = {open_loaded, reload, reset_reload, close_loading};
const subject RELOAD_CROWDED = {open_crowded, reload, reset_reload, close_loading};
const subject RELOAD_CONSTANT = {open_formulas, reload_constant, reset_constant, close_loading};
const subject PARSE_SCENE = {open_scene_text, parse, reset_parse, close_loading};
const subject PARSE_PREFABS = {open_prefab_texts, parse, reset_parse, close_loading};

figures measure_load_peak(size_t count) {
    loading *state = new_loading(count, "'scene': 'Scene',");
    const long size = add_scene(&state->made, count);
    const double before = resident_bytes();
    load(state);
    const figures bytes = {peak_resident_bytes() - before, (double)size};
    check_scene(state);
    close_loading(state);
    return bytes;
}
