/* How long each kind of edit holds up a host that watches its project: the longest dc_world_poll.
 */
#include "station.h"

#include <time.h>

enum {
    ROUNDS = 4, /* each is an edit and its undoing */
    PATIENCE_SECONDS = 120
};

#define UNIT_FILE "prefabs/Unit.json"

/* Writes a file as it first is, or as it is edited. */
typedef void writer(FILE *file, bool edited, size_t count);

static void write_unit(FILE *file, int max, int gold, const char *speed, const char *more,
                       const char *children) {
    write_json(file,
               "{'components': {'Position': {}, 'Velocity': {'x': %s}, 'Enemy': {}, %s"
               "'Health': {'max': %d}, 'Loot': {'odds': {'gold': %d}}}, 'children': {%s}}",
               speed, more, max, gold, children);
}

static void write_value(FILE *file, bool edited, size_t count) {
    (void)count;
    write_unit(file, edited ? 2 : 1, 1, "1", "", "");
}

static void write_map(FILE *file, bool edited, size_t count) {
    (void)count;
    write_unit(file, 1, edited ? 2 : 1, "1", "", "");
}

static void write_draw(FILE *file, bool edited, size_t count) {
    (void)count;
    write_unit(file, 1, 1, edited ? "{'$random': [3, 4]}" : "{'$random': [1, 2]}", "", "");
}

static void write_component(FILE *file, bool edited, size_t count) {
    (void)count;
    write_unit(file, 1, 1, "1", edited ? "'Burning': {}, " : "", "");
}

static void write_child(FILE *file, bool edited, size_t count) {
    (void)count;
    write_unit(file, 1, 1, "1", "", edited ? "'Hat': {'components': {'Position': {}}}" : "");
}

static void write_schema(FILE *file, bool edited, size_t count) {
    (void)count;
    write_json(file, "{'properties': {%s'current': {'type': 'number'}, 'max': {'type': 'number'}}}",
               edited ? "'shield': {'type': 'integer', 'default': 3}, " : "");
}

static void write_move(FILE *file, bool edited, size_t count) {
    write_scene(file, count, edited ? "'Position': {'x': 9" : "'Position': {'x': 0");
}

static void write_typo(FILE *file, bool edited, size_t count) {
    write_scene(file, count, edited ? "'Positoin': {'x': 0" : "'Position': {'x': 0");
}

static void write_station(FILE *file, bool edited, size_t count) {
    (void)count;
    station_write_base(file, edited);
}

static void write_mod_list(FILE *file, bool edited, size_t count) {
    (void)count;
    station_write_manifest(file, edited);
}

struct edit {
    const char *path;
    writer *write;
    enum {
        TOUCHES_ALL,
        TOUCHES_ONE,
        TOUCHES_NONE, /* a new field is no change */
        IS_REJECTED
    } outcome;
};

const edit EDIT_VALUE = {UNIT_FILE, write_value};
const edit EDIT_MAP = {UNIT_FILE, write_map};
const edit EDIT_DRAW = {UNIT_FILE, write_draw};
const edit EDIT_COMPONENT = {UNIT_FILE, write_component};
const edit EDIT_CHILD = {UNIT_FILE, write_child};
const edit EDIT_SCHEMA = {"schemas/Health.json", write_schema, TOUCHES_NONE};
const edit EDIT_MOVE_ONE = {SCENE_FILE, write_move, TOUCHES_ONE};
const edit EDIT_TYPO = {SCENE_FILE, write_typo, IS_REJECTED};
const edit EDIT_STATION = {STATION_BASE_FILE, write_station};
const edit EDIT_MOD = {"manifest.json", write_mod_list};

/* As an editor saves: the whole file appears at once. */
static void save(const project *made, const edit *change, bool edited, size_t count) {
    FILE *file = project_open_file(made, "draft", "w");
    change->write(file, edited, count);
    close_file(file);
    project_rename(made, "draft", change->path);
}

/* Returns how many entities an edit of the prefab reaches. */
static size_t create(project *made, const edit *change, size_t count) {
    if (change == &EDIT_STATION || change == &EDIT_MOD) {
        return station_create(made, count);
    }
    project_create(made, "'scene': 'Scene',");
    FILE *file = project_open_file(made, "schemas/Loot.json", "w");
    write_json(file, "{'properties': {'items': {'type': 'array', 'items': {'type': 'string'}}, "
                     "'odds': {'type': 'object', 'additionalProperties': {'type': 'number'}}}}");
    close_file(file);
    save(made, &EDIT_VALUE, false, count);
    save(made, &EDIT_MOVE_ONE, false, count);
    save(made, change, false, count);
    return count;
}

static void rest(long milliseconds) {
    nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL);
}

/* Polls until a report comes, and returns the longest that a poll took. */
static double await_report(dc_world *world, dc_summary *summary) {
    const double end = seconds_now() + PATIENCE_SECONDS;
    double longest = 0;
    dc_report *report = NULL;
    while (!report) {
        rest(1);
        const double start = seconds_now();
        require(start < end, "waiting for a reload");
        dc_world_poll(world, &report);
        const double seconds = seconds_now() - start;
        longest = seconds > longest ? seconds : longest;
    }
    *summary = *dc_report_summary(report);
    dc_report_free(report);
    return longest;
}

static void check(const edit *change, bool edited, const dc_summary *summary, size_t reached) {
    const uint64_t touched = summary->changed + summary->spawned + summary->destroyed;
    require(summary->ok == !(edited && change->outcome == IS_REJECTED) &&
                touched ==
                    (change->outcome == TOUCHES_ALL ? reached : change->outcome == TOUCHES_ONE),
            "applying an edit");
}

/* The edit and its undoing each keep their least time, and the worse of those two counts. */
double measure_stall(const edit *change, size_t count) {
    project made;
    const size_t reached = create(&made, change, count);
    dc_world *world = world_load((dc_world_desc){.project = made.folder}, NULL);
    require(dc_world_watch(world) == DC_OK, "watching a project");
    double least[2] = {PATIENCE_SECONDS, PATIENCE_SECONDS};
    for (int turn = 1; turn <= 2 * ROUNDS; turn++) {
        const bool edited = turn % 2;
        dc_summary summary;
        rest(100);
        save(&made, change, edited, count);
        const double seconds = await_report(world, &summary);
        check(change, edited, &summary, reached);
        least[edited] = seconds < least[edited] ? seconds : least[edited];
    }
    dc_world_destroy(world);
    project_delete(&made);
    return least[0] > least[1] ? least[0] : least[1];
}
