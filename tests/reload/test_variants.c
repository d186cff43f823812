/* Optionals and unions under a running world: merges, edits, migration, saves and C. */
#include "reload/fixture.h"

#include <string.h>

#define BURN                                                                                       \
    "{'type': 'object', 'properties': {'type': {'const': 'burn'}, "                                \
    "'damage': {'type': 'integer', 'default': 2}, 'seconds': {'type': 'number', 'default': 3}}}"
#define SAY(tag)                                                                                   \
    "{'type': 'object', 'properties': {'type': " tag ", 'text': {'type': 'string'}, "              \
    "'to': {'type': 'string', 'format': 'entity'}}}"
#define EFFECT "{'oneOf': [" BURN ", " SAY("{'const': 'say'}") "]}"
#define LIMIT "{'type': ['integer', 'null']}"

static void use_field(test_project *project, int format, const char *schema) {
    project_write(project, "manifest.json", "{'format': %d}", format);
    project_write(project, "schemas/C.json", "{'properties': {'f': %s}}", schema);
}

static void define(test_project *project, const char *value) {
    project_write(project, "prefabs/P.json", "{'components': {'C': {'f': %s}}}", value);
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(project->world));
}

static test_project *start(const char *schema, const char *value) {
    test_project *project = project_new();
    use_field(project, 2, schema);
    define(project, value);
    return project;
}

static dc_entity spawn_and_set(dc_world *world, const char *fields) {
    const dc_entity entity = spawn_named(world, "P");
    merge_json(world, entity, "C", fields);
    return entity;
}

static void assert_counts(const test_project *project, const char *field, uint64_t taken,
                          uint64_t modified) {
    const dc_change *change = dc_report_change(project->report, 0);
    ck_assert_str_eq(change->field, field);
    ck_assert_uint_eq(change->taken, taken);
    ck_assert_uint_eq(change->kept_modified, modified);
}

START_TEST(an_edit_within_a_tag_reaches_those_that_hold_it_and_a_new_tag_reaches_all) {
    test_project *project = start(EFFECT, "{'type': 'burn'}");
    dc_world *world = project->world;
    const dc_entity brief = spawn_and_set(world, "{'f': {'seconds': 1}}");
    const dc_entity other = spawn_and_set(world, "{'f': {'type': 'say', 'text': 'hi'}}");
    define(project, "{'damage': 8}");
    assert_counts(project, "C.f.damage", 1, 1);
    assert_entity(world, brief, "components.C.f", "{'type': 'burn', 'damage': 8, 'seconds': 1}");
    assert_entity(world, other, "components.C.f", "{'type': 'say', 'text': 'hi', 'to': null}");
    define(project, "{'type': 'say', 'text': 'ho'}");
    assert_counts(project, "C.f", 2, 0);
    assert_entity(world, brief, "components.C.f.text", "'ho'");
    project_free(project);
}
END_TEST

START_TEST(an_edited_value_skips_an_emptied_optional_and_null_follows_the_policy) {
    test_project *project = start("{'type': ['integer', 'null'], 'x-reload': 'untouched'}", "4");
    dc_world *world = project->world;
    const dc_entity plain = spawn_named(world, "P");
    const dc_entity empty = spawn_and_set(world, "{'f': null}");
    define(project, "5");
    assert_counts(project, "C.f", 1, 1);
    assert_status(
        dc_entity_merge(world, empty, component_named(world, "C"), quoted("{'f': {'$add': 1}}")),
        DC_INVALID_OPERATOR);
    merge_json(world, empty, "C", "{'f': 9}");
    define(project, "null");
    assert_entity(world, plain, "components.C.f", "null");
    assert_entity(world, empty, "components.C.f", "9");
    project_free(project);
}
END_TEST

START_TEST(a_spawn_keeps_the_members_or_the_tag_that_it_was_given) {
    test_project *project = start(EFFECT, "{}");
    dc_world *world = project->world;
    const dc_entity member = spawn_given(world, "P", "{'C': {'f': {'damage': 7}}}");
    const dc_entity tag = spawn_given(world, "P", "{'C': {'f': {'type': 'say'}}}");
    define(project, "{'damage': 8, 'seconds': 9}");
    assert_entity(world, member, "components.C.f", "{'type': 'burn', 'damage': 7, 'seconds': 9}");
    define(project, "{'type': 'say', 'text': 'ho'}");
    assert_entity(world, member, "components.C.f.damage", "7");
    assert_entity(world, tag, "components.C.f.text", "''");
    project_free(project);
}
END_TEST

static const struct {
    const char *before;
    const char *live;
    const char *after;
    const char *expected;
    const char *codes;
} MIGRATIONS[] = {
    {"{'type': 'integer'}", "5", LIMIT, "5", ""},
    {LIMIT, "5", "{'type': 'number'}", "5", ""},
    {LIMIT, "5", "{'type': ['string', 'null']}", "null", "value-reset"},
    {LIMIT, "5", "{}", "5", ""},
    {"{}", "5", LIMIT, "5", ""},
    {"{'type': ['string', 'null']}", "''", "{'enum': ['a', '', null]}", "''", ""},
    {EFFECT, "{'damage': 5}", BURN, "{'type': 'burn', 'damage': 5, 'seconds': 3}", ""},
    {BURN, "{'damage': 5}", EFFECT, "{'type': 'burn', 'damage': 5, 'seconds': 3}", ""},
    {EFFECT, "{'type': 'say'}", "{}", "{'type': 'say', 'text': '', 'to': null}", ""},
    {EFFECT, "{'type': 'say', 'text': 'hi'}",
     "{'oneOf': [" BURN ", " SAY("{'const': 'tell', 'x-was': 'say'}") "]}",
     "{'type': 'tell', 'text': 'hi', 'to': null}", ""},
    {EFFECT, "{'type': 'say'}", "{'oneOf': [" BURN ", " SAY("{'const': 'tell'}") "]}",
     "{'type': 'burn', 'damage': 2, 'seconds': 3}", "value-reset"},
    {"{'enum': ['calm', 'angy']}", "'angy'",
     "{'oneOf': [{'const': 'calm'}, {'const': 'angry', 'x-was': 'angy'}]}", "'angry'", ""},
};

START_TEST(a_live_or_saved_value_follows_an_edit_of_its_type) {
    test_project *project = project_new();
    use_field(project, 2, MIGRATIONS[_i].before);
    reload_with(project, "P", "{'components': {'C': {}}}");
    dc_world *world = project->world;
    char fields[128];
    (void)snprintf(fields, sizeof fields, "{'f': %s}", MIGRATIONS[_i].live);
    const dc_entity entity = spawn_and_set(world, fields);
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    use_field(project, 2, MIGRATIONS[_i].after);
    assert_ok(project_reload(project));
    ck_assert_str_eq(project_codes(project), MIGRATIONS[_i].codes);
    assert_entity(world, entity, "components.C.f", MIGRATIONS[_i].expected);
    const uint64_t hash = dc_world_hash(world);
    assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
    ck_assert_uint_eq(dc_world_hash(world), hash);
    dc_text_free(&save);
    project_free(project);
}
END_TEST

START_TEST(a_value_set_at_run_time_survives_a_change_of_format_both_ways) {
    test_project *project = project_new();
    use_field(project, 1, EFFECT);
    reload_with(project, "P", "{'components': {'C': {}}}");
    dc_world *world = project->world;
    const dc_entity set = spawn_and_set(world, "{'f': {'type': 'say', 'text': 'hi'}}");
    const dc_entity unset = spawn_named(world, "P");
    use_field(project, 2, EFFECT);
    assert_ok(project_reload(project));
    assert_entity(world, set, "components.C.f", "{'type': 'say', 'text': 'hi', 'to': null}");
    ck_assert_str_eq(project_codes(project), "");
    assert_entity(world, unset, "components.C.f.damage", "2");
    use_field(project, 1, EFFECT);
    assert_ok(project_reload(project));
    assert_entity(world, set, "components.C.f.text", "'hi'");
    project_free(project);
}
END_TEST

START_TEST(null_and_an_empty_string_differ_in_saves_and_hashes) {
    test_project *project = start("{'type': ['string', 'null']}", "null");
    dc_world *world = project->world;
    const dc_entity entity = spawn_named(world, "P");
    const uint64_t absent = dc_world_hash(world);
    assert_ok(dc_entity_set_string(world, entity, component_named(world, "C"), "f", ""));
    ck_assert_uint_ne(dc_world_hash(world), absent);
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
    assert_entity(world, entity, "components.C.f", "''");
    dc_text_free(&save);
    project_free(project);
}
END_TEST

START_TEST(a_system_may_change_a_tag_without_touching_another_alternatives_string) {
    test_project *project = start(EFFECT, "{'type': 'say', 'text': 'hi'}");
    dc_world *world = project->world;
    const dc_entity entity = spawn_named(world, "P");
    const dc_component component = component_named(world, "C");
    const dc_type *type = dc_component_type(world, component);
    dc_field tag = {0};
    dc_field damage = {0};
    assert_ok(dc_type_find_field(type, "f.type", &tag));
    assert_ok(dc_type_find_field(type, "f.burn.damage", &damage));
    ck_assert_int_eq(dc_type_kind(dc_type_field(type, 0)->type), DC_KIND_UNION);
    _Alignas(uint64_t) char value[64];
    const void *live = NULL;
    assert_ok(dc_entity_get(world, entity, component, &live));
    memcpy(value, live, dc_type_size(type));
    memcpy(value + tag.offset, &(uint32_t){0}, sizeof(uint32_t));
    memcpy(value + damage.offset, &(int32_t){-1}, sizeof(int32_t));
    assert_ok(dc_entity_set(world, entity, component, value, dc_type_size(type)));
    assert_entity(world, entity, "components.C.f", "{'type': 'burn', 'damage': -1, 'seconds': 0}");
    define(project, "{'type': 'say', 'text': 'ho'}");
    assert_counts(project, "C.f.text", 0, 1);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests,
                   an_edit_within_a_tag_reaches_those_that_hold_it_and_a_new_tag_reaches_all);
    tcase_add_test(tests, an_edited_value_skips_an_emptied_optional_and_null_follows_the_policy);
    tcase_add_test(tests, a_spawn_keeps_the_members_or_the_tag_that_it_was_given);
    tcase_add_loop_test(tests, a_live_or_saved_value_follows_an_edit_of_its_type, 0,
                        sizeof MIGRATIONS / sizeof *MIGRATIONS);
    tcase_add_test(tests, a_value_set_at_run_time_survives_a_change_of_format_both_ways);
    tcase_add_test(tests, null_and_an_empty_string_differ_in_saves_and_hashes);
    tcase_add_test(tests, a_system_may_change_a_tag_without_touching_another_alternatives_string);
}
