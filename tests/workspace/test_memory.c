/* A workspace that runs out of memory. tests/cli/ has what it answers. */
#include "support/project.h"
#include "tools/unsaved.h"
#include "tools/workspace.h"

#include <string.h>

static const char *const FILE_NAME = "prefabs/Orc.json";
static const char TYPED[] =
    "{\"extends\": \"Unit\", \"components\": {\"Health\": {\"max\": {\"$mul";

static dc_status ask_everything(dc_world *world, dc__workspace *workspace) {
    const dc_report *report = NULL;
    dc__symbol hat;
    dc__occurrences uses = {0};
    dc__explanation explanation = {0};
    dc__completion completion = {0};
    dc__edit *edit = NULL;
    dc_status status = dc__workspace_load(workspace, NULL, 0, &report);
    status = status ? status : dc__workspace_find(workspace, DC__SYMBOL_CHILD, "Orc/Hat", &hat);
    status = status ? status : dc__workspace_uses(workspace, &hat, 1, &uses);
    ck_assert(status != DC_OK || uses.count == 3);
    status = status ? status : dc__workspace_find(workspace, DC__SYMBOL_CHILD, "Orc/Hat", &hat);
    status = status ? status : dc__edit_open(world, &edit);
    status = status ? status : dc__workspace_rename(workspace, edit, hat, "Cap");
    status = status ? status : dc__edit_check(edit, NULL);
    dc__edit_close(edit);
    status = status ? status : dc__unsaved_put(world, FILE_NAME, TYPED, strlen(TYPED));
    status = status ? status : dc__workspace_load(workspace, &FILE_NAME, 1, &report);
    if (status != DC_INVALID_JSON) {
        return status;
    }
    const size_t max = (size_t)(strstr(TYPED, "max") - TYPED);
    status = dc__workspace_explain(workspace, FILE_NAME, max, &explanation);
    ck_assert(status != DC_OK || strcmp(explanation.value, "160") == 0);
    status = status ? status : dc__workspace_complete(workspace, FILE_NAME, max, &completion);
    ck_assert(status != DC_OK || completion.offer_count > 0);
    return status;
}

START_TEST(each_question_fails_cleanly_or_is_answered) {
    test_project *project = project_new();
    project_write(project, "prefabs/Unit.json",
                  "{'components': {'Health': {'max': 40}}, 'children': {'Hat': {}}}");
    project_write(project, FILE_NAME,
                  "{'extends': 'Unit', 'components': {'Health': {'max': {'$mul': 2}}}, "
                  "'overrides': {'Hat': {}}}");
    project_write(
        project, "prefabs/all.json",
        "{'patch_all': {'extends': 'Orc'}, 'components': {'Health': {'max': {'$mul': 2}}}, "
        "'states': {'mood': {'calm': {}, 'bare': {'overrides': {'Hat': null}}}}}");
    const dc_world_desc desc = project_desc(project);
    dc_status status = DC_OUT_OF_MEMORY;
    long nth = 0;
    while (status != DC_OK) {
        dc_world *world = NULL;
        dc__workspace *workspace = NULL;
        assert_ok(dc_world_create(&desc, &world));
        assert_ok(dc__workspace_open(world, &workspace));
        counting_allocator_fail(&project->memory, ++nth);
        status = ask_everything(world, workspace);
        const bool has_failed = counting_allocator_failed(&project->memory);
        ck_assert_int_eq(status, has_failed ? DC_OUT_OF_MEMORY : DC_OK);
        dc__workspace_close(workspace);
        dc_world_destroy(world);
    }
    ck_assert_int_gt(nth, 1);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_question_fails_cleanly_or_is_answered);
}
