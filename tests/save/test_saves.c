#include "support/project.h"
#include "support/seal.h"

#include <stdlib.h>
#include <string.h>

#define VERSION1 SOURCE_DIR "/tests/save/version1"

/* Saves of one world, in the project of the first. */
static const char *const SAVES[] = {VERSION1 "/save.json",
                                    SOURCE_DIR "/tests/save/version2/save.json"};

static dc_world *restored(const char *path) {
    dc_world *world = NULL;
    dc_report *report = NULL;
    assert_ok(dc_world_create(&(dc_world_desc){sizeof(dc_world_desc), VERSION1}, &world));
    assert_ok(dc_world_restore(world, path, &report));
    ck_assert_uint_eq(dc_report_summary(report)->changed, 0);
    ck_assert_uint_eq(dc_report_summary(report)->warnings, 0);
    dc_report_free(report);
    return world;
}

START_TEST(a_save_of_each_format_opens_whole) {
    dc_world *world = restored(SAVES[_i]);
    ck_assert_uint_eq(dc_world_tick_count(world), 5);
    ck_assert_uint_eq(dc_entity_count(world), 26);
    const dc_entity tank = entity_at(world, "/Tank");
    assert_entity(world, tank, "components.All.big", "18446744073709551615");
    assert_entity(world, tank, "components.All.real", "0.1");
    assert_entity(world, tank, "components.All.kind", "'b'");
    assert_entity(world, tank, "components.All.text", "'\\u00e9\\n'");
    assert_entity(world, tank, "components.All.ammo", "'Shell'");
    assert_entity(world, tank, "components.All.list", "[{'n': 7}]");
    assert_entity(world, tank, "components.All.any", "{'k': [1, null]}");
    assert_entity(world, tank, "components.All.handle", "4");
    assert_entity(world, tank, "disabled", "['Tag']");
    assert_entity(world, entity_at(world, "/T3/Gun[2]"), "components.All.big", "5");
    assert_entity(world, entity_at(world, "/T15"), "components.All.big", "15");
    assert_entity(world, entity_at(world, "/Guest"), "components.All.text", "'given'");
    assert_entity(world, spawn_named(world, "Shell"), "id", "'#2v2'");
    dc_world_destroy(world);
}
END_TEST

/* The first `from` in a fresh save of the version 1 world becomes `to`, with a good check value. */
static const char *const DAMAGE[][2] = {
    {"\"diecast_save\":2", "\"diecast_save\":999"},
    {"\"tick\":5", "\"features\":[\"time travel\"],\"tick\":5"},
    {"\"check\":", "\"cheque\":"},
    {"\"text\":0", "\"text\":999"},
    {"\"text\":0", "\"text\":\"inline\""},
    {"\"any\":null", "\"any\":0"},
    {"\"blocks\":[", "\"blocks\":[7,"},
    {"\"requires\":[]", "\"requires\":[1]"},
    {"\"defaults\":[", "\"defaults\":[999,"},
    {"\"defaults\":[", "\"defaults\":[0,0,"},
    {"\"indexes\":27", "\"indexes\":2000000000"},
    {"\"id\":\"#3v1\"", "\"id\":\"#4v1\""},
    {"\"free\":[\"#2v2\"]", "\"free\":[\"#1v2\"]"},
    {"\"children\":[\"#4v1\"]", "\"children\":[\"#0v1\"]"},
    {"\"children\":[\"#4v1\"]", "\"children\":[\"#3v1\"]"},
    {"\"children\":[\"#4v1\"]", "\"children\":[\"#99v1\"]"},
    {"\"name\":\"T1\"", "\"name\":\"T2\""},
    {"\"count\":3", "\"count\":4000000000"},
    {"\"count\":3", "\"count\":4"},
    {"\"copy\":2", "\"copy\":3"},
    {"\"shape\":0", "\"shape\":77"},
    {"\"kind\":\"b\"", "\"kind\":\"z\""},
    {"\"flag\":true,", ""},
    {"\"at\":[\"real\"]", "\"at\":[\"text\"]"},
    {"\"tick\":5", "\"tick\":5,\"tick\":6"},
};

START_TEST(an_inconsistent_save_changes_nothing) {
    dc_world *world = restored(SAVES[0]);
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    const char *at = strstr(save.data, DAMAGE[_i][0]);
    ck_assert_ptr_nonnull(at);
    const size_t size = save.length + strlen(DAMAGE[_i][1]) + 1;
    char *damaged = malloc(size);
    (void)snprintf(damaged, size, "%.*s%s%s", (int)(at - save.data), save.data, DAMAGE[_i][1],
                   at + strlen(DAMAGE[_i][0]));
    seal_save(damaged, strlen(damaged));
    spawn_named(world, "Tank");
    const uint64_t hash = dc_world_hash(world);
    dc_report *report = NULL;
    assert_status(dc_world_restore_text(world, damaged, strlen(damaged), &report), DC_INVALID_SAVE);
    ck_assert_uint_eq(dc_report_summary(report)->errors, 1);
    ck_assert_uint_eq(dc_world_hash(world), hash);
    dc_report_free(report);
    free(damaged);
    dc_text_free(&save);
    dc_world_destroy(world);
}
END_TEST

static const void *text_of(dc_world *world, const char *path) {
    const dc_component all = component_named(world, "All");
    dc_field field;
    assert_ok(dc_type_find_field(dc_component_type(world, all), "text", &field));
    const char *value = dc_entity_read(world, entity_at(world, path), all);
    return ((const dc_string *)(value + field.offset))->block;
}

START_TEST(equal_neighbours_in_format_1_are_shared) {
    dc_world *world = restored(VERSION1 "/twins.json");
    assert_entity(world, entity_at(world, "/T0"), "components.All.text", "'twin'");
    ck_assert_ptr_eq(text_of(world, "/T0"), text_of(world, "/T1"));
    dc_world_destroy(world);
}
END_TEST

START_TEST(any_changed_digit_is_refused) {
    dc_world *world = restored(SAVES[0]);
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    for (char *at = strpbrk(save.data, "0123456789"); at; at = strpbrk(at + 1, "0123456789")) {
        const char digit = *at;
        *at = (char)(digit == '0' ? '1' : digit - 1);
        assert_status(dc_world_restore_text(world, save.data, save.length, NULL), DC_INVALID_SAVE);
        *at = digit;
    }
    assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
    dc_text_free(&save);
    dc_world_destroy(world);
}
END_TEST

/* What comes first, what follows each comma, and what comes last. */
static const char *const RESPACED[][3] = {
    {"", "", ""}, {"", "", "\r\n"}, {"\xef\xbb\xbf", "", "\n\n"}, {"\n", "\r\n\t ", "\r\n"}};

START_TEST(white_space_and_a_byte_order_mark_are_no_damage) {
    dc_world *world = restored(SAVES[0]);
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    char *text = malloc(5 * save.length);
    ck_assert_ptr_nonnull(text);
    char *end = stpcpy(text, RESPACED[_i][0]);
    for (const char *at = save.data; *at != '\n'; at++) {
        *end++ = *at;
        end = stpcpy(end, *at == ',' ? RESPACED[_i][1] : "");
    }
    end = stpcpy(end, RESPACED[_i][2]);
    assert_ok(dc_world_restore_text(world, text, (size_t)(end - text), NULL));
    free(text);
    dc_text_free(&save);
    dc_world_destroy(world);
}
END_TEST

START_TEST(a_save_keeps_its_seed_and_outlives_its_prefabs_and_schemas) {
    test_project *project = project_new();
    project_write(project, "prefabs/Shot.json",
                  "{'components': {'Enemy': {}, 'Aim': {'ammo': 'Shot'}}}");
    project_write(project, "prefabs/Rock.json",
                  "{'components': {'Armor': {'value': {'$random': [0, 999999]}}}}");
    dc_world_desc desc = project_desc(project);
    desc.seed = &(uint64_t){9};
    dc_world *first = NULL;
    assert_ok(dc_world_create(&desc, &first));
    assert_ok(dc_world_reload(first, NULL, NULL));
    const dc_entity shot = spawn_named(first, "Shot");
    spawn_named(first, "Rock");
    dc_text save = {0};
    assert_ok(dc_world_save_text(first, &save));
    dc_text next = {0};
    assert_ok(dc_entity_describe(first, spawn_named(first, "Rock"), &next));

    project_remove(project, "prefabs/Shot.json");
    project_remove(project, "schemas/Enemy.json");
    desc.seed = NULL;
    assert_ok(dc_world_create(&desc, &project->world));
    assert_ok(dc_world_restore_text(project->world, save.data, save.length, &project->report));
    ck_assert_str_eq(project_codes(project), "orphaned-instances value-reset");
    assert_entity(project->world, shot, "components", "{'Aim': {'target': null, 'ammo': 'Shot'}}");
    assert_entity(project->world, spawn_named(project->world, "Rock"), "", next.data);
    dc_text_free(&next);
    dc_text_free(&save);
    dc_world_destroy(first);
    project_free(project);
}
END_TEST

START_TEST(a_field_that_became_transient_is_not_restored) {
    static const char SCHEMA[] = "{'properties': {'mass': {'type': 'integer'}, 'handle': {'type': "
                                 "'integer', 'x-transient': %s}}}";
    test_project *project = project_new();
    project_write(project, "schemas/Body.json", SCHEMA, "false");
    project_write(project, "prefabs/Rock.json", "{'components': {'Body': {'handle': -1}}}");
    assert_ok(project_reload(project));
    const dc_entity rock = spawn_named(project->world, "Rock");
    merge_json(project->world, rock, "Body", "{'mass': 3, 'handle': 77}");
    dc_text save = {0};
    assert_ok(dc_world_save_text(project->world, &save));
    project_write(project, "schemas/Body.json", SCHEMA, "true");
    assert_ok(project_reload(project));
    assert_entity(project->world, rock, "components.Body", "{'mass': 3, 'handle': 77}");
    assert_ok(dc_world_restore_text(project->world, save.data, save.length, NULL));
    assert_entity(project->world, rock, "components.Body", "{'mass': 3, 'handle': -1}");
    dc_text_free(&save);
    project_free(project);
}
END_TEST

START_TEST(a_save_that_cannot_be_written_or_read_is_refused) {
    dc_world *world = restored(SAVES[0]);
    assert_status(dc_world_save(world, VERSION1 "/absent/save.json"), DC_INVALID_SAVE);
    assert_status(dc_world_restore(world, VERSION1 "/absent/save.json", NULL), DC_INVALID_SAVE);
    dc_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_save_of_each_format_opens_whole, 0, 2);
    tcase_add_test(tests, equal_neighbours_in_format_1_are_shared);
    tcase_add_test(tests, any_changed_digit_is_refused);
    tcase_add_loop_test(tests, white_space_and_a_byte_order_mark_are_no_damage, 0,
                        sizeof RESPACED / sizeof RESPACED[0]);
    tcase_add_loop_test(tests, an_inconsistent_save_changes_nothing, 0,
                        sizeof DAMAGE / sizeof DAMAGE[0]);
    tcase_add_test(tests, a_save_keeps_its_seed_and_outlives_its_prefabs_and_schemas);
    tcase_add_test(tests, a_field_that_became_transient_is_not_restored);
    tcase_add_test(tests, a_save_that_cannot_be_written_or_read_is_refused);
}
