/* What `call` gives and does. */
#include "game.h"

START_TEST(looking) {
    assert_plays("assert(call.tick == 1 and math.abs(call.dt - 1 / 60) < 1e-6)\n"
                 "assert(math.type(call.params.rate) == 'float' and call.params.tags[1] == 'x')\n"
                 "local kid = call:children(entity)[1]\n"
                 "assert(kid == call:find('Kid') and call:parent(kid) == entity)\n"
                 "assert(call:name(kid) == 'Kid' and call:find('/Nobody') == nil)\n"
                 "assert(call:prefab(b) == 'Thing' and call:prefab(kid) == nil)\n"
                 "assert(call:state(b, 'mood') == 'calm' and call:state(kid, 'mood') == nil)\n"
                 "assert(call:constant('gold') == 5 and call:constant('waves')[1].size == 2.5)\n"
                 "assert(call:get(kid, 'Health') == nil and call:get(nil, 'Health') == nil)\n"
                 "assert(call:singleton('Player') and not call:singleton('Health'))");
}
END_TEST

START_TEST(a_query_hands_over_components_to_write) {
    assert_ok(project_reload(project));
    assert_ok(dc_entity_add(world, entity_at(world, "/B"), component_named(world, "Armor")));
    assert_plays("for _, other, armor in call:query('all') do\n"
                 "  other.current = armor and armor.value or 77 end");
    assert_component("/A", "Health.current", "77");
    assert_component("/B", "Health.current", "1");
}
END_TEST

START_TEST(commands_wait_for_the_end_of_the_group) {
    assert_plays("local ghost = call:spawn('Ghost', { Position = { x = 3 } }, b)\n"
                 "call:add(entity, 'Aim', { target = ghost }); call:add(ghost, 'Armor')\n"
                 "call:remove(entity, 'Look'); call:enable(b, 'Health', false)\n"
                 "call:reparent(call:find('Kid'), b)\n"
                 "assert(call:get(entity, 'Look') and #call:children(b) == 0)");
    const dc_entity a = entity_at(world, "/A");
    const dc_entity ghost =
        *(const dc_entity *)dc_entity_read(world, a, component_named(world, "Aim"));
    assert_entity(world, ghost, "components",
                  "{'Position': {'x': 3, 'y': 0, 'z': 0}, 'Armor': {'value': 1}}");
    ck_assert(!dc_entity_has(world, a, component_named(world, "Look")));
    assert_entity(world, entity_at(world, "/B"), "disabled", "['Health']");
    entity_at(world, "/B/Kid");
    assert_plays("call:destroy(b)");
    ck_assert(!dc_entity_is_alive(world, ghost));
}
END_TEST

START_TEST(switching_and_becoming) {
    assert_plays("call:switch(b, { mood = 'angry' })");
    assert_component("/B", "Enemy", "{}");
    assert_plays("assert(call:state(b, 'mood') == 'angry'); call:become(b, 'Ghost')");
    assert_entity(world, entity_at(world, "/B"), "prefab", "'Ghost'");
}
END_TEST

START_TEST(scripts_and_tick_systems) {
    project_write(project, "manifest.json",
                  "{'scene': 'Two', 'lua': ['lua'], 'format': 2, 'systems': ['scripts',"
                  " {'name': 'once', 'params': {'word': 'mine'}}]}");
    project_write(project, "schemas/Script.json",
                  "{'properties': {'names': {'type': 'array', 'items': {'type': 'string'}}}}");
    project_write(project, "prefabs/Two.json",
                  "{'children': {'C': {'count': 2, 'components':"
                  " {'Armor': {}, 'Script': {'names': ['grow']}}}}}");
    project_write(project, "lua/more.lua",
                  "diecast.script { name = 'grow', needs = { 'Armor' },\n"
                  " each = function(call, _, armor) armor.value = armor.value + 1\n"
                  "  assert(call.tick < 2) end }\n"
                  "diecast.system { name = 'once', params = { word = '' },\n"
                  " tick = function(call) print(call.params.word, call.tick) end }");
    assert_ok(project_reload(project));
    assert_ok(dc_world_step(world));
    assert_status(dc_world_step(world), DC_SCRIPT_ERROR);
    ck_assert_str_eq(dc_world_error(world),
                     "the script \"grow\" failed: lua/more.lua:3: assertion failed!");
    assert_component("/C[0]", "Armor.value", "3");
    assert_component("/C[1]", "Armor.value", "2");
    ck_assert_str_eq(logged, "mine 1\nmine 2\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, game_set_up, game_tear_down);
    tcase_add_test(tests, looking);
    tcase_add_test(tests, a_query_hands_over_components_to_write);
    tcase_add_test(tests, commands_wait_for_the_end_of_the_group);
    tcase_add_test(tests, switching_and_becoming);
    tcase_add_test(tests, scripts_and_tick_systems);
}
