#include "support/random_project.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COMPONENTS = 3,
    PREFABS = 5,
    KEYS = 3,
    PLACED = 20,
    MODS = 3,
    SETS = 2,
    CHOICES = 3
};

typedef struct author {
    FILE *out;
    uint64_t *state;
    char *text;
    size_t length;
    bool has_formulas;
    bool has_states;
    bool has_no_children; /* in its choices, since it may match those again */
    bool is_in_child;
    int field_count;
} author;

#define BURN(number) "{'type': 'object', 'properties': {'is': {'const': 'burn'}, 'w': " number "}}"
#define CALL(number)                                                                               \
    "{'type': 'object', 'properties': {'who': {'type': 'string', 'format': 'entity'}, "            \
    "'say': {'type': ['string', 'null']}, 'is': {'const': 'call'}, 'w': " number "}}"
#define WHOLE "{'type': 'integer', 'default': %d}"
#define REAL "{'type': 'number'}"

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
    {"p",
     {"{'type': 'object', 'properties': {'x': {'type': 'integer'}, 'y': {'type': 'integer'}}}",
      "{'type': 'object', 'properties': {'y': {'type': 'number', 'default': %d}, "
      "'x': {'type': 'integer', 'x-reload': 'untouched'}}}"},
     {"{'x': %d}", "{'y': %d}", "{'x': {'$add': %d}}", "{'y': {'$random': [%d, 9]}}"}},
    /* The rest are for format 2. */
    {"o",
     {"{'type': ['integer', 'null']}", "{'type': 'number', 'nullable': true, 'default': %d}"},
     {"%d", "null", "{'$random': [%d, 9]}", "{'$pick': [null, %d]}"}},
    {"b",
     {"{'type': ['object', 'null'], 'properties': {'a': " WHOLE ", 'm': {'type': 'object', "
      "'additionalProperties': " REAL "}}}",
      "{'anyOf': [{'type': 'null'}, {'type': 'object', 'properties': {'m': {'type': 'object', "
      "'additionalProperties': " WHOLE "}, 'a': " REAL "}}], 'default': {}}"},
     {"{'a': %d}", "null", "{'a': {'$add': %d}}", "{'m': {'k%d': %d}}"}},
    {"t",
     {"{'oneOf': [" BURN(WHOLE) ", " CALL(WHOLE) "]}",
      "{'oneOf': [" CALL(REAL) ", " BURN(WHOLE) ", {'type': 'null'}]}"},
     {"{'is': 'burn'}", "{'is': 'call', 'say': 's%d'}", "{'w': {'$add': %d}}",
      "{'is': 'call', 'who': '.', 'w': {'$random': [%d, 9]}}"}},
    {"k",
     {"{'type': 'array', 'x-key': 'id', 'items': {'type': 'object', 'properties': "
      "{'id': {'type': 'integer'}, 'w': {'type': 'integer', 'default': %d}}}}",
      "{'type': 'array', 'x-key': 'id', 'default': [{'id': 5}, {'id': %d}], 'items': {'type': "
      "'object', 'properties': {'x': {'type': 'string', 'default': 'x'}, 'w': {'type': 'number'}, "
      "'id': {'type': 'integer', 'format': 'int8'}}}}"},
     {"[{'id': %d, 'w': %d}, {'id': 4}, {'id': 5, 'w': 1}]", "{'%d': {'w': {'$add': %d}}, '5': {}}",
      "{'%d': null, '4': {'w': {'$random': [%d, 99]}}}",
      "{'$remove': [%d, 5], '$append': [{'id': 5}]}"}},
    {"ts",
     {"{'type': 'array', 'items': {'oneOf': [" BURN(WHOLE) ", " CALL(REAL) "]}}",
      "{'type': 'array', 'items': {'anyOf': [" CALL(WHOLE) ", " BURN(REAL) "]}}"},
     {"[{'is': 'burn', 'w': %d}]", "{'$append': [{'is': 'call', 'say': '', 'who': '/Fixed'}]}",
      "{'$remove': [{'is': 'burn', 'w': %d}]}",
      "[{'$pick': [{'is': 'burn'}, {'is': 'call', 'say': 's%d'}]}]"}},
};

enum {
    FORMAT_1_FIELDS = 9,
    FIELD_COUNT = sizeof FIELDS / sizeof FIELDS[0]
};

#define EXPR(text) "{'$expr': '" text "'}"
#define LEVEL "(has(Level) ? Level.value : 0)"
#define N_OF(component) "(has(" component ") ? " component ".n : 1)"

/* Further values for FIELDS. To rule out cycles, a field reads only those above it. The last of
 * each reads the parent. */
static const char *const FORMULAS[][8] = {
    {EXPR("K0 + %d"), EXPR("index * K1 + count"), EXPR("inherited + Table[" LEVEL "]"),
     "{'$add': " EXPR("K2") "}", "{'$random': [0, " EXPR("K1 + 9 * " LEVEL) "]}",
     "{'$pick': [%d, 7, " EXPR("K0") "], '$weights': [1, " EXPR("K1") ", 2]}",
     "{'$pick': [%d, {'$random': [10, 20]}]}", EXPR(N_OF("parent.C0") " + index")},
    {EXPR(N_OF("C0") " * 2"), EXPR(N_OF("C1") " + K2"), EXPR("inherited + " N_OF("C2")),
     "{'$mul': " EXPR("K0") ", '$add': %d}", "{'$step': [" EXPR(N_OF("C0")) ", %d]}",
     "{'$pick': [%d, 5, 6]}", EXPR("K0 > 1 ? index : " LEVEL),
     EXPR("has(parent.C1) ? parent.C1.u : count")},
    {EXPR("Names[K0]"), EXPR("Names[index % 4]"), "{'$pick': ['s%d', 's1', 's2']}",
     EXPR("Names[floor(" N_OF("C0") ") % 4]"), "{'$replace': " EXPR("Names[" LEVEL "]") "}",
     "{'$pick': ['s%d', " EXPR("Names[K1]") "]}", EXPR("has(C2) ? Names[0] : Names[%d]"),
     EXPR("has(parent.C0) && parent.C0.s == Names[1] ? Names[2] : Names[1]")},
    {EXPR("Table"), "[" EXPR("K0") ", {'$random': [0, 9]}]", "{'$append': [" EXPR("index") "]}",
     "{'$remove': [" EXPR("K1") "]}", "{'$pick': [[], [%d], [1, 2]]}",
     "[{'$pick': [%d, 9]}, {'$step': [0, 1]}]", "{'$append': " EXPR("Table") "}",
     "[" EXPR("has(parent.C2) ? len(parent.C2.l) : 0") "]"},
    {"[" EXPR("K0") ", %d]", "[" EXPR("index") ", " EXPR(N_OF("C1")) "]",
     "{'$pick': [[%d, 1], [2, 3]]}", "[{'$pick': [%d, 8]}, 0]", EXPR("Pair"),
     "[{'$random': [0, 9]}, " EXPR("has(C0) ? len(C0.l) : 0") "]", EXPR("inherited"),
     "[0, " EXPR("has(parent.C0) ? parent.C0.a[0] : 0") "]"},
    {"{'k%d': " EXPR("K2") "}", "{'k1': " EXPR("index + " LEVEL) "}", EXPR("Map"),
     "{'$pick': [{'k%d': 1}, {'k2': 2}]}", "{'k0': {'$pick': [%d, 4]}}",
     "{'$replace': " EXPR("Map") "}", "{'k2': " EXPR("has(C1) ? len(C1.l) : 0") "}",
     "{'k3': " EXPR("has(parent.C1) ? len(parent.C1.m) : 0") "}"},
    {"{'a': " EXPR("K1") "}", "{'a': " EXPR("index + " N_OF("C0")) "}", EXPR("Struct"),
     "{'$pick': [{'a': %d}, {'b': 'picked'}]}", "{'b': " EXPR("Names[K0] + Names[index % 2]") "}",
     "{'a': {'$pick': [%d, 9]}}", "{'b': " EXPR("has(C0) ? C0.s : Names[0]") "}",
     "{'a': " EXPR("has(parent.C2) ? parent.C2.v.a : 0") "}"},
    {"{'$pick': ['.', null]}", "{'$pick': ['/Fixed', '/Copies[0]']}", EXPR("Path"),
     EXPR("index > 0 ? Path : null"), EXPR("K0 > 1 ? Path : null"), EXPR("null"),
     "{'$pick': [" EXPR("Path") ", '.']}", "{'$pick': ['..', '.']}"},
    {"{'$pick': [{'x': %d, 'y': 1}, {'x': 7, 'y': 8}]}", "{'$pick': [{'x': %d}, {'y': 5}, {}]}",
     "{'$pick': [{'y': {'$step': [%d, 1]}}, {'x': " EXPR("K0") "}]}", "{'x': " EXPR("K1") "}",
     "{'y': " EXPR("has(C0) ? C0.p.x : 0") "}", "{'x': {'$pick': [%d, 6]}}",
     "{'y': {'$mul': " EXPR("K1") "}}", "{'x': " EXPR("has(parent.C1) ? parent.C1.p.x : 0") "}"},
    {EXPR("K0"), EXPR("index > 0 ? null : K1"), EXPR("K0 > 1 ? null : %d"), EXPR("inherited"),
     EXPR("inherited == null ? %d : inherited + 1"), "{'$random': [0, " EXPR("K1") "]}",
     "{'$pick': [null, " EXPR("index") "]}", EXPR("has(parent.C0) ? parent.C0.o : null")},
    {"{'a': " EXPR("K1") "}", "{'a': " EXPR("index") "}", "{'m': " EXPR("Map") "}",
     "{'$pick': [null, {'a': %d}]}", "{'a': {'$mul': " EXPR("K0") "}}", "{'$replace': {'a': %d}}",
     "{'a': " EXPR("has(C0) && C0.o != null ? C0.o : 0") "}",
     EXPR("has(parent.C1) ? parent.C1.b : null")},
    {"{'w': " EXPR("K1") "}", "{'is': 'call', 'say': " EXPR("Names[index % 4]") "}",
     "{'$pick': [{'is': 'burn'}, {'is': 'call', 'w': %d}]}", "{'w': " EXPR("inherited + index") "}",
     "{'is': 'call', 'who': " EXPR("K0 > 1 ? Path : null") "}",
     "{'is': {'$pick': ['burn', 'call']}, 'w': " EXPR("K0") "}",
     "{'w': " EXPR("has(C0) && C0.b != null ? C0.b.a : 0") "}",
     "{'w': " EXPR("has(parent.C1) && parent.C1.t != null ? parent.C1.t.w : 0") "}"},
    {"{'%d': {'w': " EXPR("K1 + index") "}}", "[{'id': " EXPR("K0") "}, {'id': 50, 'w': %d}]",
     "{'$remove': [" EXPR("K1") "]}", "{'$pick': [{'%d': {'w': 8}}, [{'id': 4}], {'5': null}]}",
     "{'5': {'$pick': [{'w': %d}, {}]}}", "{'4': {'w': " EXPR("inherited + " LEVEL) "}}",
     "{'$replace': {'%d': {}, '4': {'$replace': {'w': 2}}}}",
     "{'6': {'w': " EXPR("has(parent.C1) ? len(parent.C1.k) : 0") "}}"},
};

static const char CONSTANTS_FILE[] = "prefabs/Constants.json";

static const char FIRST_MOD_FILE[] = "mods/m0/prefabs/mod.json";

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
        if (text[0] == '%' && text[1] == 'd') {
            SAY(by, "%d", roll(by, 4));
            text++;
        } else {
            SAY(by, "%c", *text);
        }
    }
}

static void say_schema(const author *by) {
    const int first = roll(by, (uint32_t)by->field_count);
    SAY(by, "{%s'properties': {", roll(by, 4) ? "" : "'x-requires': 'Enemy', ");
    for (int i = 0; i < by->field_count; i++) {
        const int field = (first + i) % by->field_count;
        SAY(by, "'%s': ", FIELDS[field].name);
        say_template(by, FIELDS[field].types[roll(by, 2)]);
        SAY(by, ", ");
    }
    say_template(by, roll(by, 2) ? "'extra': {'type': 'string', 'default': 'x%d'}}}" : "}}");
}

static const char *any_value(const author *by, int field) {
    const uint32_t formulas = sizeof FORMULAS[0] / sizeof FORMULAS[0][0];
    const bool has_formulas =
        by->has_formulas && (size_t)field < sizeof FORMULAS / sizeof FORMULAS[0];
    return has_formulas && roll(by, 2) ? FORMULAS[field][roll(by, formulas - !by->is_in_child)]
                                       : FIELDS[field].values[roll(by, 4)];
}

static void say_components(const author *by) {
    SAY(by, "'components': {");
    if (by->has_formulas && roll(by, 3) == 0) {
        say_template(by, roll(by, 2) ? "'Level': {'value': %d}, "
                                     : "'Level': {'value': " EXPR("K0") "}, ");
    }
    for (int component = 0; component < COMPONENTS; component++) {
        const int choice = roll(by, 8);
        if (choice >= 4) {
            continue;
        }
        SAY(by, "'C%d': %s", component, choice == 0 ? "null, " : "{");
        for (int field = 0; choice > 0 && field < by->field_count; field++) {
            if (roll(by, 3) == 0) {
                SAY(by, "'%s': ", FIELDS[field].name);
                say_template(by, any_value(by, field));
                SAY(by, ", ");
            }
        }
        SAY(by, "%s%s", choice == 1 ? "'$enabled': false" : "", choice > 0 ? "}, " : "");
    }
    SAY(by, "}, ");
}

static void say_count(const author *by) {
    static const char *const COUNTS[] = {EXPR("K1 % 3"),
                                         EXPR("(has(parent.Level) ? parent.Level.value : 1) % 3"),
                                         EXPR("(" LEVEL " + K0) % 3")};
    if (by->has_formulas && roll(by, 2)) {
        SAY(by, "'count': %s, ", COUNTS[roll(by, 3)]);
    } else {
        SAY(by, "'count': %d, ", roll(by, 3));
    }
}

static void say_child_components(const author *by) {
    author child = *by;
    child.is_in_child = true;
    say_components(&child);
}

/* A choice's child has a key that only the other choices of its set and its layer may have too. */
static void say_choice(const author *by, int owner, int set) {
    if (roll(by, 4)) {
        say_components(by);
    }
    if (by->is_in_child || by->has_no_children || roll(by, 2)) {
        return;
    }
    SAY(by, "'children': {'of%d.%d': {", owner, set);
    if (owner > 0 && roll(by, 3) == 0) {
        SAY(by, "'extends': 'P%d', ", roll(by, (uint32_t)owner));
    }
    if (roll(by, 3) == 0) {
        say_count(by);
    }
    say_child_components(by);
    SAY(by, "}}");
}

static void say_states(const author *by, int owner) {
    if (!by->has_states || roll(by, by->is_in_child ? 4 : 2)) {
        return;
    }
    const int first = roll(by, SETS);
    const int start = roll(by, CHOICES);
    SAY(by, "'states': {");
    for (int set = first; set < first + 1 + roll(by, 2) && set < first + SETS; set++) {
        SAY(by, "'s%d': {", set % SETS);
        for (int choice = 0; choice < CHOICES; choice++) {
            if (choice == start || roll(by, 4)) {
                SAY(by, "'c%d': {", choice);
                say_choice(by, owner, set % SETS);
                SAY(by, "}, ");
            }
        }
        SAY(by, "}, ");
    }
    SAY(by, "}, ");
    if (roll(by, 2)) {
        SAY(by, "'start_in': {'s%d': 'c%d'}, ", first, start);
    }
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
            say_count(by);
        }
        if (roll(by, 2)) {
            say_child_components(by);
        }
        author child = *by;
        child.is_in_child = true;
        say_states(&child, owner);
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
    say_states(by, number);
    SAY(by, "'children': {");
    say_children(by, number);
    SAY(by, "}}");
}

/* Its choices edit children that may have choices of their own, or have become something else. */
static void say_scene_states(const author *by) {
    SAY(by, "'states': {'s0': {");
    for (int choice = 0; choice < CHOICES; choice++) {
        SAY(by, "'c%d': {'overrides': {%s'Copies': {", choice, roll(by, 2) ? "" : "'T2': null, ");
        if (roll(by, 2)) {
            SAY(by, "'count': %d, ", 1 + roll(by, 3));
        }
        say_child_components(by);
        SAY(by, "}, 'T3': {");
        say_child_components(by);
        SAY(by, "}}}, ");
    }
    SAY(by, "}}, ");
}

static void say_scene(const author *by) {
    const int base = roll(by, 2);
    SAY(by, "{");
    if (by->has_states && roll(by, 4)) {
        say_scene_states(by);
    }
    SAY(by, "'children': {'Fixed': {}, 'Copies': {'extends': 'P%d', 'count': %d}, ",
        roll(by, PREFABS), 1 + roll(by, 2));
    say_children(by, PREFABS);
    const bool drops_some = roll(by, 2);
    for (int i = 0; i < PLACED; i++) {
        if (i < (by->has_states ? 4 : 2) || !drops_some || roll(by, 10)) {
            SAY(by, "'T%d': {'extends': 'P%d', 'components': {'C0': {'n': %d}}}, ", i, base,
                i + (roll(by, 10) == 0));
        }
    }
    for (int i = 0; by->has_formulas && i < PLACED; i++) {
        SAY(by, "'L%d': {'extends': 'P%d', 'components': {'Level': {'value': %d}}}, ", i, base,
            (i + (roll(by, 10) == 0)) % 4);
    }
    SAY(by, "}, 'overrides': {%s", roll(by, 4) ? "" : "'T0': null, ");
    if (roll(by, 3) == 0) {
        SAY(by, "'T1': {");
        say_child_components(by);
        SAY(by, "}");
    }
    SAY(by, "}}");
}

/* An edit changes few of them, so that some prefabs are out of its reach. */
static void say_constants(const author *by) {
    static const char *const CONSTANTS[][2] = {
        {"'K0': 2", "'K0': %d"},
        {"'K1': 1", "'K1': %d"},
        {"'K2': " EXPR("K0 + K1"), "'K2': %d"},
        {"'Table': [0, 1, 2, " EXPR("K2") "]", "'Table': [%d, %d, 2, 3, 4]"},
        {"'Names': ['s0', 's1', 's2', 's3']", "'Names': ['s%d', 's%d', 's2', 's0']"},
        {"'Pair': [1, 2]", "'Pair': [%d, " EXPR("K1") "]"},
        {"'Map': {'k0': 1}", "'Map': {'k%d': " EXPR("K0") "}"},
        {"'Struct': {'a': 1}", "'Struct': {'b': 'b%d'}"},
        {"'Path': '/Fixed'", "'Path': '.'"},
    };
    SAY(by, "{'constants': {");
    for (size_t i = 0; i < sizeof CONSTANTS / sizeof CONSTANTS[0]; i++) {
        say_template(by, CONSTANTS[i][roll(by, 3) == 0]);
        SAY(by, ", ");
    }
    SAY(by, "}}");
}

static void say_patch_all(const author *by) {
    static const char *const SELECTORS[] = {"'extends': 'P%d'",
                                            "'extends': 'P%d', 'none': 'C2'",
                                            "'all': ['C0', 'C1']",
                                            "'any': ['C1', 'Enemy'], 'none': 'C0'",
                                            "'all': 'C2', 'none': 'Absent'",
                                            "'all': 'C0'"};
    SAY(by, "{'optional': true, 'patch_all': {");
    say_template(by, SELECTORS[roll(by, sizeof SELECTORS / sizeof *SELECTORS)]);
    SAY(by, "}, ");
    say_components(by);
    author patch = *by;
    patch.has_no_children = true;
    say_states(&patch, 0);
    SAY(by, "}, ");
}

/* Each may patch the prefab of another, which may be absent. Any may remove the same child. */
static void say_mod(const author *by, int number) {
    SAY(by, "[{'name': 'M%d', 'abstract': true, ", number);
    say_components(by);
    SAY(by, "}, {'patch': 'P%d', 'extends': 'M%d'}, ", roll(by, PREFABS), number);
    SAY(by, "{'patch': 'M%d', 'optional': true, ", roll(by, MODS));
    say_components(by);
    SAY(by, "}, ");
    for (int count = roll(by, 3); count > 0; count--) {
        say_patch_all(by);
    }
    if (roll(by, 2)) {
        SAY(by, "{'patch_all': {'all': 'C%d'}, 'optional': true, ", roll(by, COMPONENTS));
        SAY(by, "'components': {'X%d': {'n': {'$add': %d}}}}, ", number, roll(by, 2));
    }
    if (roll(by, 3) == 0) {
        SAY(by, "{'patch': 'Scene', 'overrides': {'T%d': null}}, ", roll(by, 2));
    }
    if (by->has_formulas && roll(by, 2)) {
        say_template(by, "{'constants': {'K1': %d, 'Table': {'$append': [%d]}}}");
    }
    SAY(by, "]");
}

static void say_mod_list(const author *by) {
    const int first = roll(by, MODS);
    SAY(by, "'mods': [");
    for (int i = 0; i < MODS; i++) {
        if (roll(by, 3)) {
            SAY(by, "'mods/m%d', ", (first + i) % MODS);
        }
    }
    SAY(by, "], ");
}

enum {
    FIRST_PREFAB = COMPONENTS,
    SCENE = FIRST_PREFAB + PREFABS,
    MANIFEST,
    FILE_COUNT
};

static int field_count_of(const test_project *project) {
    return project->is_format_2 ? FIELD_COUNT : FORMAT_1_FIELDS;
}

static void finish_file(test_project *project, const char *path, author *by) {
    (void)fclose(by->out);
    project_write(project, path, "%s", by->text);
    free(by->text);
}

static bool has_file(const test_project *project, const char *path) {
    bool found = false;
    for (size_t i = 0; i < project->file_count; i++) {
        found |= strcmp(project->files[i].path, path) == 0;
    }
    return found;
}

static bool has_formulas(const test_project *project) {
    return has_file(project, CONSTANTS_FILE);
}

static void write_constants(test_project *project, uint64_t *state) {
    author by = {.state = state};
    by.out = open_memstream(&by.text, &by.length);
    say_constants(&by);
    finish_file(project, CONSTANTS_FILE, &by);
}

static void write_file(test_project *project, uint64_t *state, int file) {
    author by = {.state = state,
                 .has_states = project->has_states,
                 .has_formulas = has_formulas(project),
                 .field_count = field_count_of(project)};
    by.out = open_memstream(&by.text, &by.length);
    char path[48] = "manifest.json";
    if (file < FIRST_PREFAB) {
        (void)snprintf(path, sizeof path, "schemas/C%d.json", file);
        say_schema(&by);
    } else if (file < SCENE) {
        (void)snprintf(path, sizeof path, "prefabs/P%d.json", file - FIRST_PREFAB);
        say_prefab(&by, file - FIRST_PREFAB);
    } else if (file == SCENE) {
        (void)snprintf(path, sizeof path, "prefabs/Scene.json");
        say_scene(&by);
    } else if (file > MANIFEST) {
        (void)snprintf(path, sizeof path, "mods/m%d/prefabs/mod.json", file - FILE_COUNT);
        say_mod(&by, file - FILE_COUNT);
    } else {
        SAY(&by, "{'format': %d, ", project->is_format_2 ? 2 : 1);
        if (has_file(project, FIRST_MOD_FILE)) {
            say_mod_list(&by);
        }
        say_template(&by, "'scene': 'Scene', 'seed': %d}");
    }
    finish_file(project, path, &by);
}

void random_project_write(test_project *project, uint64_t *state) {
    for (int file = 0; file < FILE_COUNT; file++) {
        write_file(project, state, file);
    }
}

void random_project_use_formulas(test_project *project, uint64_t *state) {
    project_write(project, "schemas/Level.json", "{'properties': {'value': {'type': 'integer'}}}");
    write_constants(project, state);
}

void random_project_use_mods(test_project *project, uint64_t *state) {
    for (int mod = 0; mod < MODS; mod++) {
        char path[48];
        (void)snprintf(path, sizeof path, "mods/m%d/schemas/X%d.json", mod, mod);
        project_write(project, path, "{'properties': {'n': " WHOLE "}}", mod);
        write_file(project, state, FILE_COUNT + mod);
    }
}

void random_project_edit(test_project *project, uint64_t *state) {
    if (has_file(project, FIRST_MOD_FILE) && random_below(state, 2)) {
        const int mod = (int)random_below(state, 2 * MODS);
        write_file(project, state, mod < MODS ? FILE_COUNT + mod : MANIFEST);
    } else if (has_formulas(project) && random_below(state, 4) == 0) {
        write_constants(project, state);
    } else {
        write_file(project, state, (int)random_below(state, FILE_COUNT));
    }
}

void random_project_edit_schema(test_project *project, uint64_t *state) {
    write_file(project, state, (int)random_below(state, COMPONENTS));
}

void random_project_write_leaf(test_project *project, uint64_t *state, const char *path) {
    author by = {.state = state,
                 .has_formulas = has_formulas(project),
                 .field_count = field_count_of(project)};
    by.out = open_memstream(&by.text, &by.length);
    SAY(&by, "{");
    say_components(&by);
    SAY(&by, "}");
    finish_file(project, path, &by);
}
