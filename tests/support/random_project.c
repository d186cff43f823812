#include "support/random_project.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    COMPONENTS = 3,
    PREFABS = 5,
    KEYS = 3,
    PLACED = 20
};

typedef struct author {
    FILE *out;
    uint64_t *state;
    char *text;
    size_t length;
} author;

/* Each field has two types, which both take all its values. "%d" is a small number. */
static const struct {
    const char *name;
    const char *types[2];
    const char *values[4];
} FIELDS[] = {
    {"n",
     {"{'type': 'integer', 'default': %d}", "{'type': 'number', 'format': 'double'}"},
     {"%d", "{'$add': %d}", "{'$random': [0, %d]}", "{'$step': [%d, 2]}"}},
    {"u",
     {"{'type': 'integer', 'x-reload': 'untouched'}",
      "{'type': 'integer', 'format': 'int64', 'default': %d}"},
     {"%d", "{'$mul': 2, '$add': %d}", "{'$random': [%d, 99]}", "%d"}},
    {"s",
     {"{'type': 'string'}", "{'enum': ['s3', 's2', 's1', 's0']}"},
     {"'s%d'", "'s%d'", "'s%d'", "{'$replace': 's%d'}"}},
    {"l",
     {"{'type': 'array', 'items': {'type': 'integer'}}",
      "{'type': 'array', 'items': {'type': 'number'}, 'default': [%d]}"},
     {"[%d]", "[]", "{'$append': [%d]}", "{'$remove': [%d]}"}},
    {"a",
     {"{'type': 'array', 'items': {'type': 'integer'}, 'minItems': 2, 'maxItems': 2}",
      "{'type': 'array', 'items': {'type': 'number'}, 'minItems': 2, 'maxItems': 2}"},
     {"[%d, 1]", "[0, %d]", "[{'$random': [0, 9]}, %d]", "[%d, {'$step': [1, %d]}]"}},
    {"m",
     {"{'type': 'object', 'additionalProperties': {'type': 'integer'}}",
      "{'type': 'object', 'additionalProperties': {'type': 'integer', 'format': 'int16'}, "
      "'default': {'k%d': 1}}"},
     {"{'k%d': 5}", "{'k%d': null}", "{'k0': {'$random': [%d, 99]}}", "{'$replace': {'k1': %d}}"}},
    {"v",
     {"{'type': 'object', 'properties': {'a': {'type': 'integer'}, 'b': {'type': 'string'}}}",
      "{'type': 'object', 'properties': {'b': {'type': 'string'}, 'c': {'type': 'integer', "
      "'x-default-from': 'a'}, 'a': {'type': 'integer', 'default': %d}}}"},
     {"{'a': %d}", "{'b': 'b%d'}", "{'a': {'$random': [%d, 9]}}", "{'$replace': {}}"}},
    {"e",
     {"{'type': 'string', 'format': 'entity'}", "{'type': ['string', 'null'], 'format': 'entity'}"},
     {"'.'", "null", "'/Fixed'", "'/Copies[0]'"}},
};

enum {
    FIELD_COUNT = sizeof FIELDS / sizeof FIELDS[0]
};

uint32_t random_below(uint64_t *state, uint32_t end) {
    *state = dc__hash_mix(*state, 1);
    return (uint32_t)((*state >> 16U) % end);
}

static int roll(const author *by, uint32_t end) {
    return (int)random_below(by->state, end);
}

#define SAY(by, ...) (void)fprintf((by)->out, __VA_ARGS__)

/* Writes a template, with its "%d", if it has one, replaced by a small number. */
static void say_template(const author *by, const char *text) {
    for (; *text; text++) {
        if (*text == '%') {
            SAY(by, "%d", roll(by, 4));
            text++;
        } else {
            SAY(by, "%c", *text);
        }
    }
}

static void say_schema(const author *by) {
    const int first = roll(by, FIELD_COUNT);
    SAY(by, "{%s'properties': {", roll(by, 4) ? "" : "'x-requires': 'Enemy', ");
    for (int i = 0; i < FIELD_COUNT; i++) {
        const int field = (first + i) % FIELD_COUNT;
        SAY(by, "'%s': ", FIELDS[field].name);
        say_template(by, FIELDS[field].types[roll(by, 2)]);
        SAY(by, ", ");
    }
    say_template(by, roll(by, 2) ? "'extra': {'type': 'string', 'default': 'x%d'}}}" : "}}");
}

static void say_components(const author *by) {
    SAY(by, "'components': {");
    for (int component = 0; component < COMPONENTS; component++) {
        const int choice = roll(by, 8);
        if (choice >= 4) {
            continue;
        }
        SAY(by, "'C%d': %s", component, choice == 0 ? "null, " : "{");
        for (int field = 0; choice > 0 && field < FIELD_COUNT; field++) {
            if (roll(by, 3) == 0) {
                SAY(by, "'%s': ", FIELDS[field].name);
                say_template(by, FIELDS[field].values[roll(by, 4)]);
                SAY(by, ", ");
            }
        }
        SAY(by, "%s%s", choice == 1 ? "'$enabled': false" : "", choice > 0 ? "}, " : "");
    }
    SAY(by, "}, ");
}

/* A prefab builds only on those with lower numbers, and its children's keys are its own. */
static void say_children(const author *by, int owner) {
    const int first = roll(by, KEYS);
    for (int i = 0; i < KEYS; i++) {
        const int key = (first + i) % KEYS;
        if (roll(by, 2)) {
            continue;
        }
        const bool renamed = roll(by, 4) == 0;
        SAY(by, renamed ? "'new%d.%d': {" : "'key%d.%d': {", owner, key);
        if (renamed) {
            SAY(by, "'was': 'key%d.%d', ", owner, key);
        }
        if (owner > 0 && roll(by, 2)) {
            SAY(by, "'extends': 'P%d', ", roll(by, (uint32_t)owner));
        }
        if (roll(by, 3) == 0) {
            SAY(by, "'count': %d, ", roll(by, 3));
        }
        if (roll(by, 2)) {
            say_components(by);
        }
        SAY(by, "}, ");
    }
}

static void say_prefab(const author *by, int number) {
    SAY(by, "{'extends': [");
    for (int parent = number - 1; parent >= 0; parent--) {
        if (roll(by, 3) == 0) {
            SAY(by, "'P%d', ", parent);
        }
    }
    SAY(by, "], ");
    say_components(by);
    SAY(by, "'children': {");
    say_children(by, number);
    SAY(by, "}}");
}

static void say_scene(const author *by) {
    const int base = roll(by, 2);
    SAY(by, "{'children': {'Fixed': {}, 'Copies': {'extends': 'P%d', 'count': %d}, ",
        roll(by, PREFABS), 1 + roll(by, 2));
    say_children(by, PREFABS);
    const bool drops_some = roll(by, 2);
    for (int i = 0; i < PLACED; i++) {
        if (i < 2 || !drops_some || roll(by, 10)) {
            SAY(by, "'T%d': {'extends': 'P%d', 'components': {'C0': {'n': %d}}}, ", i, base,
                i + (roll(by, 10) == 0));
        }
    }
    SAY(by, "}, 'overrides': {%s", roll(by, 4) ? "" : "'T0': null, ");
    if (roll(by, 3) == 0) {
        SAY(by, "'T1': {");
        say_components(by);
        SAY(by, "}");
    }
    SAY(by, "}}");
}

enum {
    FIRST_PREFAB = COMPONENTS,
    SCENE = FIRST_PREFAB + PREFABS,
    MANIFEST,
    FILE_COUNT
};

static void finish_file(test_project *project, const char *path, author *by) {
    (void)fclose(by->out);
    project_write(project, path, "%s", by->text);
    free(by->text);
}

static void write_file(test_project *project, uint64_t *state, int file) {
    author by = {.state = state};
    by.out = open_memstream(&by.text, &by.length);
    char path[32] = "manifest.json";
    if (file < FIRST_PREFAB) {
        (void)snprintf(path, sizeof path, "schemas/C%d.json", file);
        say_schema(&by);
    } else if (file < SCENE) {
        (void)snprintf(path, sizeof path, "prefabs/P%d.json", file - FIRST_PREFAB);
        say_prefab(&by, file - FIRST_PREFAB);
    } else if (file == SCENE) {
        (void)snprintf(path, sizeof path, "prefabs/Scene.json");
        say_scene(&by);
    } else {
        say_template(&by, "{'scene': 'Scene', 'seed': %d}");
    }
    finish_file(project, path, &by);
}

void random_project_write(test_project *project, uint64_t *state) {
    for (int file = 0; file < FILE_COUNT; file++) {
        write_file(project, state, file);
    }
}

void random_project_edit(test_project *project, uint64_t *state) {
    write_file(project, state, (int)random_below(state, FILE_COUNT));
}

void random_project_edit_schema(test_project *project, uint64_t *state) {
    write_file(project, state, (int)random_below(state, COMPONENTS));
}

void random_project_write_leaf(test_project *project, uint64_t *state, const char *path) {
    author by = {.state = state};
    by.out = open_memstream(&by.text, &by.length);
    SAY(&by, "{");
    say_components(&by);
    SAY(&by, "}");
    finish_file(project, path, &by);
}
