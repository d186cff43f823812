/* Inputs that are large in two ways at once. Each is of a size at which work or memory that grew
 * with their product would not end within the suite's time, or within the bytes asserted. */
#include "support/project.h"

#include <stdlib.h>

static const char BAG[] =
    "{'required': ['size'], 'properties': {'size': {'type': 'integer', 'minimum': 0},"
    " 'weight': {'type': 'number', 'maximum': 1e6},"
    " 'rows': {'type': 'array', 'items': {'type': 'integer', 'minimum': 0}},"
    " 'odds': {'type': 'object', 'additionalProperties': {'type': 'integer'}}}}";

/* `count` copies of an item with commas between, each with its number in place of every @. */
static char *repeat(const char *item, int count) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    ck_assert_ptr_nonnull(out);
    for (int i = 0; i < count; i++) {
        (void)fputs(i ? ",\n" : "", out);
        for (const char *at = item; *at; at++) {
            (void)(*at == '@' ? fprintf(out, "%d", i) : fputc(*at, out));
        }
    }
    ck_assert_int_eq(fclose(out), 0);
    return text;
}

static void write_repeated(test_project *project, const char *path, const char *start,
                           const char *item, int count, const char *end) {
    char *items = repeat(item, count);
    project_write(project, path, "%s%s%s", start, items, end);
    free(items);
}

static test_project *project_with_bag(void) {
    test_project *project = project_new();
    project_write(project, "schemas/Bag.json", "%s", BAG);
    return project;
}

static const char *message_at(const test_project *project, size_t index) {
    ck_assert_ptr_nonnull(dc_report_diagnostic(project->report, index));
    return dc_report_diagnostic(project->report, index)->message;
}

START_TEST(patches_of_one_value_are_merged_once) {
    test_project *project = project_with_bag();
    project_write(project, "prefabs/Base.json", "{'components': {'Bag': {'size': 0}}}");
    write_repeated(project, "prefabs/patches.json", "[",
                   "{'patch': 'Base', 'components': {'Bag': {'size': {'$add': 1}, 'odds': {'k@': "
                   "@}, 'rows': {'$remove': [0], '$append': [0, @]}}}}",
                   20000, "]");
    assert_ok(project_reload(project));
    ck_assert_int_lt(project->memory.bytes, 100L << 20);
    assert_prefab(project->world, "Base", "components.Bag.size", "20000");
    assert_prefab(project->world, "Base", "components.Bag.odds.k19999", "19999");
    project_free(project);
}
END_TEST

START_TEST(a_patch_that_waits_is_still_checked_and_applied_in_order) {
    static const char PATCH[] = "{'patch': 'Base', 'components': {'Bag': ";
    test_project *project = project_with_bag();
    project_write(project, "prefabs/Base.json",
                  "{'components': {'Bag': {'size': 1, 'rows': [1]}}}");
    project_write(project, "prefabs/patches.json",
                  "[%s{'rows': {'$append': [2, 3]}}}}, %s{'size': 5}}},"
                  " %s{'rows': {'$remove': [1, 3], '$append': [1]}}}}]",
                  PATCH, PATCH, PATCH);
    assert_ok(project_reload(project));
    assert_prefab(project->world, "Base", "components.Bag.rows", "[2, 1]");
    assert_prefab(project->world, "Base", "components.Bag.size", "5");
    project_write(project, "prefabs/patches.json", "[%s{'rows': ['x']}}}, %s{'rows': []}}}]", PATCH,
                  PATCH);
    assert_status(project_reload(project), DC_TYPE_MISMATCH);
    project_free(project);
}
END_TEST

START_TEST(heirs_share_a_large_list_and_each_is_still_checked) {
    test_project *project = project_with_bag();
    write_repeated(project, "prefabs/Base.json",
                   "{'abstract': true, 'components': {'Bag': {'rows': [", "@", 50000, "]}}}");
    write_repeated(
        project, "prefabs/heirs.json", "[",
        "{'name': 'P@', 'extends': 'Base', 'components': {'Bag': {'size': {'$add': @}}}}", 5000,
        "]");
    assert_ok(project_reload(project));
    ck_assert_int_lt(project->memory.bytes, 30L << 20);
    assert_prefab(project->world, "P4999", "components.Bag.size", "4999");

    project_write(project, "prefabs/more.json",
                  "[{'name': 'A', 'extends': 'P1', 'components': {'Bag': {'odds': {}}}},"
                  " {'name': 'B', 'extends': 'P1', 'components': {'Bag': {'size': -1}}},"
                  " {'name': 'C', 'extends': 'Base', 'components': {'Bag': {'weight': 1}}},"
                  " {'name': 'D', 'extends': 'P1', 'components': {'Bag': {'rows': {'$append': "
                  "[-1]}}}}]");
    assert_status(project_reload(project), DC_INVALID_VALUE);
    ck_assert_str_eq(project_codes(project), "invalid-value missing-field invalid-value");
    project_free(project);
}
END_TEST

START_TEST(arithmetic_down_a_chain_is_rounded_once_and_checked_at_each_link) {
    test_project *project = project_with_bag();
    project_write(project, "prefabs/P0.json", "{'components': {'Bag': {'size': 0, 'weight': 1}}}");
    double weight = 1;
    for (int i = 1; i <= 250; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "prefabs/P%d.json", i);
        project_write(
            project, path,
            "{'extends': ['P0', 'P%d'], 'components': {'Bag': {'weight': {'$mul': 1.01}}}}", i - 1);
        weight *= 1.01;
    }
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    const float *bag =
        dc_entity_read(world, spawn_named(world, "P250"), component_named(world, "Bag"));
    ck_assert_float_eq(bag[1], (float)weight);
    project_write(project, "prefabs/Last.json",
                  "{'extends': 'P250', 'components': {'Bag': {'weight': {'$add': 1e6}}}}");
    assert_status(project_reload(project), DC_INVALID_VALUE);
    project_free(project);
}
END_TEST

START_TEST(each_of_many_typos_gets_its_suggestion) {
    enum {
        COUNT = 20000
    };
    test_project *project = project_new();
    write_repeated(project, "schemas/Kind.json", "{'properties': {'of': {'enum': [", "'Kind2_@'",
                   COUNT, "]}}}");
    write_repeated(project, "prefabs/all.json", "[",
                   "{'name': 'Unit2_@', 'extends': 'uint2_@', 'components': {'Kind': {'of': "
                   "'kind1_@'}}}",
                   COUNT, "]");
    assert_status(project_reload(project), DC_UNKNOWN_PREFAB);
    ck_assert_ptr_nonnull(strstr(message_at(project, 2 * COUNT - 2), "\"Unit2_19999\"?"));
    ck_assert_ptr_nonnull(strstr(message_at(project, 2 * COUNT - 1), "\"Kind2_19999\"?"));
    project_free(project);
}
END_TEST

static const char *const ALTERNATIVES[][3] = {
    {"{'const': 'e@'}", "'e@'", "'e7'"},
    {"{'enum': [@, @.5]}", "@.0", "7.5"},
    {"{'type': 'object', 'properties': {'is': {'const': @}}}", "{'is': @}", "{'is': 7}"},
};

START_TEST(a_value_is_tried_only_against_the_alternatives_with_its_constant) {
    enum {
        COUNT = 30000
    };
    const char *const *test = ALTERNATIVES[_i];
    char item[128];
    test_project *project = project_new();
    write_repeated(project, "schemas/Kind.json", "{'properties': {'of': {'oneOf': [", test[0],
                   COUNT, "]}}}");
    (void)snprintf(item, sizeof item, "{'name': 'P@', 'components': {'Kind': {'of': %s}}}",
                   test[1]);
    write_repeated(project, "prefabs/all.json", "[", item, COUNT, "]");
    assert_ok(project_reload(project));

    project_write(project, "prefabs/all.json", "{'components': {'Kind': {'of': %s}}}", test[2]);
    write_repeated(project, "schemas/Kind.json", "{'properties': {'of': {'oneOf': [{},", test[0],
                   20, "]}}}");
    assert_status(project_reload(project), DC_INVALID_VALUE);
    ck_assert_ptr_nonnull(strstr(message_at(project, 0), "number 1 and number 9"));
    project_free(project);
}
END_TEST

START_TEST(many_children_are_found_by_their_earlier_keys) {
    enum {
        COUNT = 100000
    };
    test_project *project = project_new();
    write_repeated(project, "prefabs/Base.json", "{'children': {", "'new@': {'was': 'old@'}", COUNT,
                   "}}");
    write_repeated(project, "prefabs/Heir.json", "{'extends': 'Base', 'overrides': {",
                   "'old@': null", COUNT - 1, "}}");
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    ck_assert_str_eq(dc_prefab_child_key(world, prefab_named(world, "Base"), "old7"), "new7");
    ck_assert_str_eq(dc_prefab_child_key(world, prefab_named(world, "Heir"), "old99999"),
                     "new99999");
    ck_assert_ptr_null(dc_prefab_child_key(world, prefab_named(world, "Heir"), "old7"));
    project_free(project);
}
END_TEST

START_TEST(a_large_map_is_explained_line_by_line) {
    test_project *project = project_with_bag();
    write_repeated(project, "prefabs/Base.json", "{'components': {'Bag': {'size': 0, 'odds': {",
                   "'k@': @", 100000, "}}}}");
    assert_ok(project_reload(project));
    dc_text text = {0};
    assert_ok(dc_prefab_explain(project->world, prefab_named(project->world, "Base"), &text));
    ck_assert_ptr_nonnull(strstr(text.data, "\"line\":54322,\"stated\":54321}"));
    dc_text_free(&text);
    project_free(project);
}
END_TEST

START_TEST(spawners_along_a_chain_share_their_ancestors_frames) {
    enum {
        DEPTH = 100000
    };
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'systems': ['spawner']}");
    project_write(project, "schemas/Spawner.json",
                  "{'properties': {'prefab': {'type': 'string', 'format': 'prefab'},"
                  " 'interval': {'type': 'number'}, 'timer': {'type': 'number'}}}");
    project_write(project, "prefabs/all.json",
                  "[{'name': 'Egg', 'components': {'Position': {}, 'Enemy': {}}},"
                  " {'name': 'Link', 'components': {'Position': {'x': 1}, 'Spawner': {'prefab': "
                  "'Egg'}}}]");
    assert_ok(project_reload(project));
    dc_world *world = project->world;
    dc_spawn_desc desc = {sizeof desc, prefab_named(world, "Link")};
    dc_entity link = {0};
    dc_status status = DC_OK;
    for (int i = 0; i < DEPTH && status == DC_OK; i++) {
        status = dc_entity_spawn_with(world, &desc, 1, &link);
        desc.parent = link;
    }
    assert_ok(status);
    assert_ok(dc_world_step(world));
    double sum = 0;
    const dc_component position = component_named(world, "Position");
    const dc_component enemy = component_named(world, "Enemy");
    for (dc_entity at = {0}; (at = dc_entity_next(world, at)).bits;) {
        const float *place = dc_entity_read(world, at, position);
        sum += dc_entity_has(world, at, enemy) ? place[0] : 0;
    }
    ck_assert_double_eq(sum, DEPTH * (DEPTH + 1.0) / 2);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, patches_of_one_value_are_merged_once);
    tcase_add_test(tests, a_patch_that_waits_is_still_checked_and_applied_in_order);
    tcase_add_test(tests, heirs_share_a_large_list_and_each_is_still_checked);
    tcase_add_test(tests, arithmetic_down_a_chain_is_rounded_once_and_checked_at_each_link);
    tcase_add_test(tests, each_of_many_typos_gets_its_suggestion);
    tcase_add_loop_test(tests, a_value_is_tried_only_against_the_alternatives_with_its_constant, 0,
                        3);
    tcase_add_test(tests, many_children_are_found_by_their_earlier_keys);
    tcase_add_test(tests, a_large_map_is_explained_line_by_line);
    tcase_add_test(tests, spawners_along_a_chain_share_their_ancestors_frames);
}
