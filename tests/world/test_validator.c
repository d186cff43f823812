/* The validator passes a healthy world, and notices each kind of damage. */
#include "support/project.h"

#include "spawn/validate.h"
#include "world/world.h"

/* A number of the world's own bookkeeping. `entity` is the scene's first child. */
typedef uint32_t *counter_fn(dc__stage *stage, dc_entity entity);

static uint32_t *row_of_record(dc__stage *stage, dc_entity entity) {
    return &dc__record_at(stage->store, dc_entity_index(entity))->row;
}

static uint32_t *entity_count(dc__stage *stage, dc_entity entity) {
    (void)entity;
    return &stage->store->contents.entity_count;
}

static uint32_t *next_sibling(dc__stage *stage, dc_entity entity) {
    return &dc__tree_node_at(stage->store, dc_entity_index(entity))->next;
}

static uint32_t *copy_of_name(dc__stage *stage, dc_entity entity) {
    const uint32_t second = *next_sibling(stage, entity);
    return &dc__tree_node_at(stage->store, second)->copy;
}

static uint32_t *index_in_tag(dc__stage *stage, dc_entity entity) {
    return &dc__store_tag_at(stage->store, dc__store_row(stage->store, entity))->detail;
}

static uint32_t *live_members(dc__stage *stage, dc_entity entity) {
    (void)entity;
    return &stage->origins.instances[0].live;
}

static uint32_t *block_references(dc__stage *stage, dc_entity entity) {
    const dc__block *key = dc__tree_node_at(stage->store, dc_entity_index(entity))->key;
    return (uint32_t *)&((dc__block *)key)->references;
}

static const struct {
    counter_fn *counter;
    uint32_t less;
} DAMAGE[] = {{row_of_record, 1}, {entity_count, 1}, {next_sibling, 1},    {copy_of_name, 1},
              {index_in_tag, 1},  {live_members, 1}, {block_references, 2}};

START_TEST(the_validator_notices_damage) {
    test_project *project = project_new();
    project_write(project, "manifest.json", "{'scene': 'Camp'}");
    project_write(project, "prefabs/Camp.json",
                  "{'children': {'Orc': {'count': 3, 'components': {'Health': {}}}}}");
    assert_ok(project_reload(project));
    dc__stage *stage = project->world->stage;
    ck_assert_ptr_null(dc__stage_validate(stage));

    uint32_t *counter = DAMAGE[_i].counter(stage, entity_at(project->world, "/Orc[0]"));
    *counter -= DAMAGE[_i].less;
    ck_assert_ptr_nonnull(dc__stage_validate(stage));
    *counter += DAMAGE[_i].less;
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_validator_notices_damage, 0, sizeof DAMAGE / sizeof *DAMAGE);
}
