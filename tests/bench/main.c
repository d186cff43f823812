/* The table of rows, and its output. A missed target is reported; only a wrong result is a failure.
 */
#include "editor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char USAGE[] =
    "usage: diecast_bench [--json] [--scale N] [--seconds S] [FILTER...]\n"
    "       diecast_bench [--json] --project DIR [--edit FILE FROM TO]\n"
    "\n"
    "  FILTER       run only the rows whose name contains this\n"
    "  --scale N    also run each row at N times its size (2 to 10), and compare its growth\n"
    "               with its baseline's; not the stall- and frame- rows\n"
    "  --seconds S  how long each row takes turns with its baseline (default 1)\n"
    "  --project    measure the load time and memory of a project of your own\n"
    "  --edit       and its reload and the language server, when the first FROM in FILE\n"
    "               becomes TO; no file is written\n";

static const double GROWTH_TARGET = 1.5;

enum {
    K = 1000,
    M = 1000 * 1000,
    MOST_SCALE = 10
};

typedef struct row {
    const char *name;
    size_t count;
    const char *against;
    double target; /* for the ratio; 0 if there is none */
    const subject *ours;
    const subject *baseline;          /* null if it is not installed */
    figures (*measure)(size_t count); /* in place of the two subjects */
    const edit *change;               /* likewise; such a row is never scaled */
    bool in_bytes;
    bool in_frames;
} row;

#ifdef BENCH_WITH_ENTT
#define ENTT(name, idiom) (&ENTT_##name[idiom])
#else
#define ENTT(name, idiom) NULL
#endif

static const row ROWS[] = {
    {"iterate-100k", 100 * K, "plain arrays", 1.1, &VIEWS, &ARRAYS},
    {"iterate-1m", M, "plain arrays", 1.1, &VIEWS, &ARRAYS},
    {"iterate-archetypes", M, "plain arrays", 1.3, &VIEWS_OF_ARCHETYPES, &ARRAYS},
    {"iterate-split", M, "split arrays", 0, &VIEWS_OF_ARCHETYPES, &SPLIT_ARRAYS},
    {"iterate-prefabs", 100 * K, "plain arrays", 1.1, &VIEWS_OF_PREFABS, &ARRAYS},
    {"movement-100k", 100 * K, "native arrays", 1.15, &MOVEMENT, &NATIVE_ARRAYS},
    {"movement-1m", M, "native arrays", 1.15, &MOVEMENT, &NATIVE_ARRAYS},
    {"threads-1m", M, "one thread", 0.6, &TWO_THREADS, &ONE_THREAD},
    {"threads-10k", 10 * K, "one thread", 1.1, &TWO_THREADS, &ONE_THREAD},
    {"spawn-each", 100 * K, "EnTT registry", 0.5, &SPAWN, ENTT(SPAWN, 0)},
    {"spawn-each-pools", 100 * K, "EnTT pools", 0.5, &SPAWN, ENTT(SPAWN, 1)},
    {"spawn-bulk", M, "EnTT registry", 0.25, &SPAWN_BULK, ENTT(SPAWN_BULK, 0)},
    {"spawn-bulk-pools", M, "EnTT pools", 0.25, &SPAWN_BULK, ENTT(SPAWN_BULK, 1)},
    {"spawn-family", 100 * K, "EnTT registry", 0.9, &SPAWN_FAMILY, ENTT(SPAWN_FAMILY, 0)},
    {"spawn-family-pools", 100 * K, "EnTT pools", 0.9, &SPAWN_FAMILY, ENTT(SPAWN_FAMILY, 1)},
    {"add-remove", 100 * K, "EnTT registry", 2, &ADD_REMOVE, ENTT(ADD_REMOVE, 0)},
    {"add-remove-pools", 100 * K, "EnTT pools", 2, &ADD_REMOVE, ENTT(ADD_REMOVE, 1)},
    {"destroy", 100 * K, "EnTT registry", 0.5, &DESTROY, ENTT(DESTROY, 0)},
    {"get", 100 * K, "EnTT registry", 0.9, &GET, ENTT(GET, 0)},
    {"get-pools", 100 * K, "EnTT pools", 1.2, &LOOK_UP, ENTT(GET, 1)},
    {"transform", 100 * K, "plain arrays", 2, &TRANSFORM, &TRANSFORM_ARRAYS},
    {"load-scene", 100 * K, "cJSON_Parse", 2, &LOAD_SCENE, &PARSE_SCENE},
    {"load-prefabs", 10 * K, "cJSON_Parse", 3, &LOAD_PREFABS, &PARSE_PREFABS},
    {"reload-field", 100 * K, "cJSON_Parse", 0.02, &RELOAD, &PARSE_SCENE},
    {"reload-crowded", 100 * K, "reload-field", 1.5, &RELOAD_CROWDED, &RELOAD},
    {"reload-constant", 100 * K, "cJSON_Parse", 0.01, &RELOAD_CONSTANT, &PARSE_SCENE},
    {"spawn-formulas", 100 * K, "plain values", 1.05, &SPAWN_FORMULAS, &SPAWN},
    {"switch", 100 * K, "add and write", 2, &SWITCH, &ADD_AND_WRITE},
#ifdef BENCH_WITH_LUA
    {"lua-each", 100 * K, "Lua tables", 4, &LUA_EACH, &LUA_TABLES},
    {"lua-against-c", 100 * K, "a C system", 0, &LUA_EACH, &C_EACH},
#endif
    {"lsp-keystroke", 10 * K, "validate", 0.1, &KEYSTROKE, &VALIDATE},
    {"lsp-completion", 10 * K, "validate", 0.05, &COMPLETION, &VALIDATE},
    {"memory-entity", M, "a byte each", 78, .measure = measure_entity_bytes, .in_bytes = true},
    {"memory-load-peak", 100 * K, "the file", 8, .measure = measure_load_peak, .in_bytes = true},
    {"worst-tick", M, "the last tick", 0, .measure = measure_worst_tick},
    {"stall-value", 100 * K, "cJSON_Parse", 0.005, .change = &EDIT_VALUE},
    {"stall-map", 100 * K, "cJSON_Parse", 0.02, .change = &EDIT_MAP},
    {"stall-draw", 100 * K, "cJSON_Parse", 0.02, .change = &EDIT_DRAW},
    {"stall-component", 100 * K, "cJSON_Parse", 0.04, .change = &EDIT_COMPONENT},
    {"stall-child", 100 * K, "cJSON_Parse", 0.08, .change = &EDIT_CHILD},
    {"stall-schema", 100 * K, "cJSON_Parse", 0.02, .change = &EDIT_SCHEMA},
    {"stall-move-one", 100 * K, "cJSON_Parse", 0.01, .change = &EDIT_MOVE_ONE},
    {"stall-typo", 100 * K, "cJSON_Parse", 0.002, .change = &EDIT_TYPO},
    {"stall-station", 10 * K, "cJSON_Parse", 0.05, .change = &EDIT_STATION},
    {"stall-mod", 10 * K, "cJSON_Parse", 0.05, .change = &EDIT_MOD},
    {"frame-value", M, "a 60 Hz frame", 1, .change = &EDIT_VALUE, .in_frames = true},
    {"frame-map", M, "a 60 Hz frame", 1, .change = &EDIT_MAP, .in_frames = true},
    {"frame-draw", M, "a 60 Hz frame", 1, .change = &EDIT_DRAW, .in_frames = true},
    {"frame-component", M, "a 60 Hz frame", 1, .change = &EDIT_COMPONENT, .in_frames = true},
    {"frame-child", M, "a 60 Hz frame", 1, .change = &EDIT_CHILD, .in_frames = true},
    {"frame-schema", M, "a 60 Hz frame", 1, .change = &EDIT_SCHEMA, .in_frames = true},
    {"frame-move-one", M, "a 60 Hz frame", 1, .change = &EDIT_MOVE_ONE, .in_frames = true},
    {"frame-typo", M, "a 60 Hz frame", 1, .change = &EDIT_TYPO, .in_frames = true},
    {"frame-station", M, "a 60 Hz frame", 1, .change = &EDIT_STATION, .in_frames = true},
    {"frame-mod", M, "a 60 Hz frame", 1, .change = &EDIT_MOD, .in_frames = true},
};

typedef struct options {
    bool json;
    size_t scale;
    double seconds;
    char **filters;
    int filter_count;
    outside_project outside;
} options;

static figures measure_here(const row *measured, size_t count, double seconds) {
    if (measured->change) {
        const double stall = measure_stall(measured->change, count);
        return (figures){stall, measured->in_frames ? 1.0 / 60 : time_alone(&PARSE_SCENE, 100 * K)};
    }
    return measured->measure ? measured->measure(count)
                             : time_in_turns(measured->ours, measured->baseline, count, seconds);
}

/* Each row has a process of its own, so that none inherits another's heap. */
static figures measure(const row *measured, size_t count, double seconds) {
    int ends[2];
    require(pipe(ends) == 0 && fflush(stdout) == 0, "making a pipe");
    figures result = {0};
    const pid_t child = fork();
    if (child == 0) {
        result = measure_here(measured, count, seconds);
        _exit(write(ends[1], &result, sizeof result) == sizeof result ? EXIT_SUCCESS
                                                                      : EXIT_FAILURE);
    }
    close(ends[1]);
    const bool answered = read(ends[0], &result, sizeof result) == sizeof result;
    close(ends[0]);
    require(child > 0 && waitpid(child, NULL, 0) == child && answered, measured->name);
    return result;
}

static double ratio_of(figures result) {
    return result.ours / result.baseline;
}

static void print_text(const row *shown, const char *name, size_t count, figures result,
                       double ratio, double target) {
    const double scale = shown->in_bytes ? 1e-6 : 1e3;
    const char *unit = shown->in_bytes ? "MB" : "ms";
    printf("%-19s %8zu %9.3f %s %9.3f %s  %-14s %7.3g", name, count, result.ours * scale, unit,
           result.baseline * scale, unit, shown->against, ratio);
    if (target > 0) {
        printf(" %6g  %s", target, ratio <= target ? "met" : "MISSED");
    }
    putchar('\n');
}

static void print_members(size_t count, figures result, double ratio, double target) {
    printf("\"count\": %zu, \"diecast\": %g, \"baseline\": %g, \"ratio\": %g", count, result.ours,
           result.baseline, ratio);
    if (target > 0) {
        printf(", \"target\": %g, \"met\": %s", target, ratio <= target ? "true" : "false");
    }
}

/* The growth's ratio is how much more Diecast grows than its baseline does. */
static void run_row(const row *shown, const options *chosen) {
    if (shown->ours && !shown->baseline) {
        printf(chosen->json ? "{\"name\": \"%s\", \"skipped\": \"%s\"}" : "%-19s skipped: %s\n",
               shown->name, "EnTT was not found; add its prefix to CMAKE_PREFIX_PATH");
        return;
    }
    const figures result = measure(shown, shown->count, chosen->seconds);
    if (chosen->json) {
        printf("{\"name\": \"%s\", \"against\": \"%s\", \"unit\": \"%s\", ", shown->name,
               shown->against, shown->in_bytes ? "bytes" : "seconds");
        print_members(shown->count, result, ratio_of(result), shown->target);
    } else {
        print_text(shown, shown->name, shown->count, result, ratio_of(result), shown->target);
    }
    if (chosen->scale > 1 && !shown->change) {
        const size_t count = shown->count * chosen->scale;
        const figures scaled = measure(shown, count, chosen->seconds);
        const double growth = ratio_of(scaled) / ratio_of(result);
        if (chosen->json) {
            printf(", \"growth\": {");
            print_members(count, scaled, growth, GROWTH_TARGET);
            putchar('}');
        } else {
            print_text(shown, "  growth", count, scaled, growth, GROWTH_TARGET);
        }
    }
    if (chosen->json) {
        putchar('}');
    }
}

static bool is_chosen(const row *candidate, const options *chosen) {
    for (int i = 0; i < chosen->filter_count; i++) {
        if (strstr(candidate->name, chosen->filters[i])) {
            return true;
        }
    }
    return chosen->filter_count == 0;
}

static void run_rows(const options *chosen) {
    if (!chosen->json) {
        printf("%-19s %8s %12s %12s  %-14s %7s %6s\n", "row", "count", "Diecast", "baseline", "",
               "ratio", "target");
    }
    size_t shown = 0;
    for (size_t i = 0; i < sizeof ROWS / sizeof *ROWS; i++) {
        if (is_chosen(&ROWS[i], chosen)) {
            if (chosen->json) {
                printf("%s", shown ? ",\n " : "[");
            }
            run_row(&ROWS[i], chosen);
            shown++;
        }
    }
    require(shown > 0, "finding a row with such a name");
    if (chosen->json) {
        puts("]");
    }
}

/* The filters are gathered at the front of `arguments`. */
static bool parse(int count, char **arguments, options *chosen) {
    *chosen = (options){.scale = 1, .seconds = 1, .filters = arguments};
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i];
        const int left = count - i - 1;
        if (strcmp(argument, "--json") == 0) {
            chosen->json = true;
        } else if (strcmp(argument, "--scale") == 0 && left >= 1) {
            chosen->scale = strtoul(arguments[++i], NULL, 10);
        } else if (strcmp(argument, "--seconds") == 0 && left >= 1) {
            chosen->seconds = strtod(arguments[++i], NULL);
        } else if (strcmp(argument, "--project") == 0 && left >= 1) {
            chosen->outside.folder = arguments[++i];
        } else if (strcmp(argument, "--edit") == 0 && left >= 3) {
            chosen->outside.file = arguments[++i];
            chosen->outside.from = arguments[++i];
            chosen->outside.to = arguments[++i];
        } else if (argument[0] != '-') {
            arguments[chosen->filter_count++] = arguments[i];
        } else {
            return false;
        }
    }
    return chosen->scale >= 1 && chosen->scale <= MOST_SCALE && chosen->seconds > 0 &&
           (chosen->outside.folder || !chosen->outside.file);
}

int main(int argc, char **argv) {
    options chosen;
    if (!parse(argc - 1, argv + 1, &chosen)) {
        (void)fputs(USAGE, stderr);
        return 2;
    }
    if (chosen.outside.folder) {
        measure_outside(&chosen.outside, chosen.json);
    } else {
        run_rows(&chosen);
    }
    return EXIT_SUCCESS;
}
