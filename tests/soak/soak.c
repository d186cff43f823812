/* soak SECONDS: a world on four threads, with spawners, goes through the same round of good and bad
 * edits: for half the time watched, and then with reloads that it starts. Each edit must have its
 * expected result, and the world must hold no more memory after any round than it did once it had
 * warmed up. */
#include "diecast/diecast.h"
#include "support/allocator.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum {
    WARM_ROUNDS = 2,
    TICKS_PER_EDIT = 10,
    PATIENCE = 60000 /* in naps */
};

typedef struct edit {
    const char *path;
    const char *text; /* with ' for "; null removes the file */
    dc_status expected;
} edit;

#define NUMBER(name) "'" name "': {'type': 'number'},"
#define VECTOR(more) "{'properties': {" more NUMBER("x") NUMBER("y") NUMBER("z") "}}"
#define MANIFEST(seed, systems)                                                                    \
    "{'scene': 'Level', 'tick_rate': 8, 'seed': " seed ", 'systems': [" systems "]}"
/* Enough that `movement` is always shared out, so the pool starts in the first round. */
#define MANY_ROCKS "66000"
#define SYSTEMS "'spawner', 'movement', 'lifetime'"
#define LEVEL(rocks)                                                                               \
    "{'children': {'Rock': {'count': " rocks ", 'components': {'Position': {}, 'Velocity': {'x': " \
    "{'$random': [0, 1]}}}}, 'Fire': {'count': 50, 'components': {'Position': {}, 'Spawner': "     \
    "{'prefab': 'Spark', 'interval': 0.125}}}}}"
#define SPARK(notes, children)                                                                     \
    "{'components': {'Position': {}, 'Velocity': {'y': 1}, 'Lifetime': {'seconds': 1}, "           \
    "'Notes': {'lines': [" notes "]}}, 'children': {" children "}}"
#define NOTES(head)                                                                                \
    "{" head "'properties': {'lines': {'type': 'array', 'items': {'type': 'string'}}}}"

static const edit PROJECT[] = {
    {"manifest.json", MANIFEST("1", SYSTEMS)},
    {"schemas/Position.json", VECTOR("")},
    {"schemas/Velocity.json", VECTOR("")},
    {"schemas/Lifetime.json", "{'properties': {" NUMBER("seconds") "}}"},
    {"schemas/Spawner.json", "{'properties': {" NUMBER("interval") NUMBER(
                                 "timer") "'prefab': {'type': 'string', 'format': 'prefab'}}}"},
    {"schemas/Notes.json", NOTES("")},
    {"prefabs/Level.json", LEVEL(MANY_ROCKS)},
    {"prefabs/Spark.json", SPARK("'hot'", "")},
};

/* It ends with the files as they began. */
static const edit ROUND[] = {
    {"prefabs/Spark.json", SPARK("'hot', 'bright'", "'Glow': {'count': 2}")},
    {"prefabs/Spark.json", "{'components': {", DC_INVALID_JSON},
    {"prefabs/Spark.json", NULL, DC_UNKNOWN_PREFAB},
    {"prefabs/Spark.json", SPARK("'hot'", "")},
    {"prefabs/Level.json", LEVEL("15000")},
    {"schemas/Position.json", VECTOR("'name': {'type': 'string', 'default': 'here'},")},
    {"schemas/Position.json", "{'properties': {" NUMBER("x") "}}", DC_LAYOUT_MISMATCH},
    {"schemas/Position.json", VECTOR("")},
    {"schemas/Notes.json", NOTES("'x-name': 'Words', 'x-was': ['Notes'],")},
    {"schemas/Notes.json", "{'type': 'array'}", DC_INVALID_SCHEMA},
    {"schemas/Notes.json", NOTES("'x-was': ['Words'],")},
    {"manifest.json", MANIFEST("2", "'lifetime', 'spawner'")},
    {"manifest.json", MANIFEST("2", "'moovement'"), DC_UNKNOWN_SYSTEM},
    {"manifest.json", MANIFEST("1", SYSTEMS)},
    {"prefabs/Level.json", LEVEL(MANY_ROCKS)},
    {"schemas/Notes.json", NOTES("")},
};

static void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "soak: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void fail_on_error(void *user, const dc_diagnostic *diagnostic) {
    (void)user;
    require(diagnostic->severity != DC_SEVERITY_ERROR, diagnostic->message);
}

static void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* Through a draft, so that the watcher never sees half a file. */
static void apply(const edit *change) {
    if (!change->text) {
        require(remove(change->path) == 0, "cannot remove a file");
        return;
    }
    FILE *file = fopen(".draft", "w");
    require(file != NULL, "cannot write a file");
    for (const char *at = change->text; *at; at++) {
        (void)fputc(*at == '\'' ? '"' : *at, file);
    }
    require(fclose(file) == 0 && rename(".draft", change->path) == 0, "cannot write a file");
}

static dc_status await_reload(dc_world *world) {
    dc_report *report = NULL;
    dc_status status = dc_world_poll(world, &report);
    for (int naps = 0; !report; naps++) {
        require(status == DC_OK && naps < PATIENCE, "an edit was not reloaded");
        nap();
        status = dc_world_poll(world, &report);
    }
    dc_report_free(report);
    return status;
}

static void play(dc_world *world, const edit *change, bool starts_reload) {
    apply(change);
    require(!starts_reload || dc_world_reload_start(world, NULL) == DC_OK, "cannot start a reload");
    for (int i = 0; i < TICKS_PER_EDIT; i++) {
        require(dc_world_step(world) == DC_OK, "a tick failed");
    }
    const uint64_t before = change->expected == DC_OK ? 0 : dc_world_hash(world);
    const dc_status status = await_reload(world);
    require(status == change->expected, status == DC_OK ? change->path : dc_world_error(world));
    require(status == DC_OK || dc_world_hash(world) == before, "a bad edit changed the world");
}

/* The least of many readings, since the watcher's thread holds some memory now and then. */
static long bytes_at_rest(const counting_allocator *memory) {
    long least = memory->bytes;
    for (int i = 0; i < 100; i++) {
        nap();
        const long now = memory->bytes;
        least = now < least ? now : least;
    }
    return least;
}

static void soak(long seconds, bool is_watched) {
    counting_allocator memory = {0};
    const dc_world_desc desc = {.size = sizeof desc,
                                .threads = 4,
                                .allocator = counting_allocator_for(&memory),
                                .log = fail_on_error,
                                .thread_safe = true};
    dc_world *world = NULL;
    require(dc_world_create(&desc, &world) == DC_OK &&
                (!is_watched || dc_world_watch(world) == DC_OK) &&
                dc_world_reload(world, NULL, NULL) == DC_OK,
            "the world does not start");
    const time_t end = time(NULL) + seconds;
    size_t rounds = 0;
    long warm = 0;
    while (rounds <= WARM_ROUNDS || time(NULL) < end) {
        for (size_t i = 0; i < COUNT(ROUND); i++) {
            play(world, &ROUND[i], !is_watched);
        }
        const long bytes = bytes_at_rest(&memory);
        warm = ++rounds <= WARM_ROUNDS && bytes > warm ? bytes : warm;
        (void)printf("round %zu: %zu edits, %llu ticks, %zu entities, %ld bytes\n", rounds,
                     rounds * COUNT(ROUND), (unsigned long long)dc_world_tick_count(world),
                     dc_entity_count(world), bytes);
        require(bytes <= warm, "memory has grown");
    }
    dc_world_destroy(world);
    require(memory.blocks == 0, "memory has leaked");
}

int main(int argc, char **argv) {
    char folder[] = "/tmp/diecast-soak-XXXXXX";
    char *end = NULL;
    const long seconds = argc == 2 ? strtol(argv[1], &end, 10) : 0;
    require(seconds > 0 && !*end, "give the number of seconds to run for");
    require(mkdtemp(folder) && chdir(folder) == 0 && mkdir("schemas", S_IRWXU) == 0 &&
                mkdir("prefabs", S_IRWXU) == 0,
            "cannot make a temporary folder");
    for (size_t i = 0; i < COUNT(PROJECT); i++) {
        apply(&PROJECT[i]);
    }
    soak(seconds / 2, true);
    soak(seconds - seconds / 2, false);
    for (size_t i = 0; i < COUNT(PROJECT); i++) {
        apply(&(edit){PROJECT[i].path});
    }
    return rmdir("schemas") || rmdir("prefabs") || chdir("/") || rmdir(folder);
}
