/* What a report says of an edited manifest. */
#include "schedule/fixture.h"

static test_project *project;

static void idle(const dc_call *call) {
    (void)call;
}

static void set_up(void) {
    project = project_new();
    write_scene(project, "");
    dc_world_desc desc = project_desc(project);
    desc.no_plugins = true;
    assert_ok(dc_world_create(&desc, &project->world));
    register_system(project->world, "a", .tick = idle,
                    .params = quoted("{'properties': {'n': {'type': 'integer'}}}"));
    register_system(project->world, "b", .tick = idle);
    project_write(project, "manifest.json", "{'systems': ['a', 'b', 'movement']}");
    reload_well(project);
}

static void tear_down(void) {
    project_free(project);
}

static const char *settings(void) {
    static char text[1024];
    text[0] = '\0';
    const dc_setting_change *change = NULL;
    for (size_t i = 0; (change = dc_report_setting(project->report, i)); i++) {
        const size_t used = strlen(text);
        (void)snprintf(text + used, sizeof text - used, "%s %s>%s;", change->name,
                       change->before ? change->before : "", change->after ? change->after : "");
    }
    return text;
}

#define SAME_SYSTEMS "'systems': ['a', 'b', 'movement']"

static const char *const EDITS[][2] = {
    {"'tick_rate': 60.0, '//': 1, 'systems': [{'name': 'a', 'every': 1, 'params': {'//': 1}}, "
     "{'name': 'b', 'after': 'a'}, 'movement']",
     ""},
    {"'tick_rate': 0.5, 'seed': 18446744073709551615, 'scene': 'Scene', " SAME_SYSTEMS,
     "scene >'Scene';tick_rate 60>0.5;seed 0>18446744073709551615;"},
    {"'plugins': ['game'], 'labels': ['Tag'], " SAME_SYSTEMS,
     "labels []>['Tag'];plugins []>['game'];"},
    {"'systems': [{'name': 'a', 'params': {'n': 2}}, 'b', 'movement']", "systems.a.params.n >2;"},
    {"'systems': ['a', {'name': 'b', 'use': 'a', 'enabled': false, 'every': 2}, 'movement']",
     "systems.b.use 'b'>'a';systems.b.enabled true>false;systems.b.every 1>2;"},
    {"'systems': ['a', 'b', {'name': 'movement', 'query': {'none': ['Enemy']}}]",
     "systems.movement.query.none >['Enemy'];"},
    {"'systems': [{'name': 'a', 'after': 'b'}, 'b', 'movement']",
     "systems ['a','b','movement']>['b','a','movement'];"},
    {"'groups': ['update', 'late'], 'systems': ['a', 'b', {'name': 'movement', 'group': 'late'}]",
     "groups ['update']>['update','late'];systems.movement.group 'update'>'late';"},
    {"'systems': ['a', 'movement']",
     "systems.b "
     "{'enabled':true,'every':1,'group':'update','params':{},'queries':{},'query':{},'use':'b'}>;"},
};

START_TEST(a_report_names_each_edited_setting) {
    ck_assert_str_eq(settings(), "");
    project_write(project, "manifest.json", "{%s}", EDITS[_i][0]);
    reload_well(project);
    ck_assert_str_eq(settings(), quoted(EDITS[_i][1]));
    reload_well(project);
    ck_assert_str_eq(settings(), "");
}
END_TEST

START_TEST(a_rejected_manifest_has_its_errors_once_and_no_settings) {
    project_write(project, "manifest.json",
                  "{'seed': 1, 'systems': [{'name': 'a', 'group': 'x', 'params': {'n': 1e999}}]}");
    assert_status(project_reload(project), DC_UNKNOWN_GROUP);
    ck_assert_str_eq(project_codes(project), "unknown-group invalid-value");
    ck_assert_str_eq(settings(), "");
    project_write(project, "manifest.json", "{'seed': 1, " SAME_SYSTEMS "}");
    reload_well(project);
    ck_assert_str_eq(settings(), "seed 0>1;");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_report_names_each_edited_setting, 0,
                        sizeof EDITS / sizeof EDITS[0]);
    tcase_add_test(tests, a_rejected_manifest_has_its_errors_once_and_no_settings);
}
