/* Each allocation fails in turn, in a tick and in a load. The fixture's end finds any leak. */
#include "game.h"

#include <string.h>

/* Each can run again from any point at which it stopped. */
static const char *const BODIES[] = {
    "loot.items = { 'a', 'b' }; table.insert(loot.items, 1, 'c'); table.sort(loot.items)\n"
    "kit.rows = { {}, { name = 'y' } }; kit.rows[1], kit.rows[2] = kit.rows[2], kit.rows[1]\n"
    "kit.named.k = {}; kit.named.k = nil; kit.effect = { type = 'shout' }\n"
    "kit.extra = { a = { 1 } }; kit.extra.a[2] = call:constant('waves')",

    "for other, its in call:query('all') do its.current = #call:name(other) end\n"
    "local ghost = call:spawn('Ghost', { Position = { x = 1 } }, b)\n"
    "call:add(entity, 'Aim', { target = ghost }); call:destroy(ghost)\n"
    "call:switch(b, { mood = call.tick % 2 == 0 and 'calm' or 'angry' }); call:children(entity)",

    "pcall(function() health.curent = 1 end); pcall(call.spawn, call, 'Gost')\n"
    "for key in pairs({ z = 1, y = 2 }) do print(('%s'):format(key):gsub('.', '%0%0')) end\n"
    "coroutine.wrap(function() coroutine.yield(('x'):rep(5000)) end)()\n"
    "xpcall(error, tostring, {}); load('return 1')()"};

static void assert_usable(void) {
    dc_entity made = {0};
    assert_ok(dc_entity_create(world, &made));
    assert_ok(dc_entity_destroy(world, made));
}

START_TEST(in_a_tick) {
    write_body(BODIES[_i]);
    assert_ok(project_reload(project));
    long nth = 0;
    for (bool failed = true; failed;) {
        assert_ok(dc_world_restart(world, NULL, NULL));
        counting_allocator_fail(&project->memory, ++nth);
        const dc_status status = dc_world_step(world);
        failed = counting_allocator_failed(&project->memory);
        assert_status(status, failed ? DC_OUT_OF_MEMORY : DC_OK);
        assert_usable();
        ck_assert_msg(dc_world_step(world) == DC_OK, "after %ld: %s", nth, dc_world_error(world));
    }
    ck_assert_int_gt(nth, 30);
}
END_TEST

START_TEST(in_a_load) {
    assert_plays("health.current = 1");
    write_body("health.current = require 'two'");
    project_write(project, "lua/two.lua", "return 2");
    long nth = 0;
    for (dc_status status = DC_OUT_OF_MEMORY; status != DC_OK;) {
        assert_ok(dc_world_step(world));
        assert_component("/A", "Health.current", "1");
        counting_allocator_fail(&project->memory, ++nth);
        status = dc_world_reload(world, NULL, NULL);
        ck_assert(counting_allocator_failed(&project->memory) || status == DC_OK);
        ck_assert_msg(status == DC_OK || status == DC_OUT_OF_MEMORY, "%s", dc_world_error(world));
        assert_usable();
    }
    ck_assert_int_gt(nth, 1000);
    assert_ok(dc_world_step(world));
    assert_component("/A", "Health.current", "2");
}
END_TEST

START_TEST(in_reporting_a_fault) {
    assert_plays("health.current = 1");
    project_write(project, "lua/a.lua", "diecast.system { name = 'death', tick = print } error()");
    const long before = project->memory.calls;
    assert_status(dc_world_reload(world, NULL, NULL), DC_DUPLICATE_NAME);
    const long all = project->memory.calls - before;
    for (long nth = all - 200; nth <= all; nth++) {
        counting_allocator_fail(&project->memory, nth);
        const dc_status status = dc_world_reload(world, NULL, NULL);
        counting_allocator_failed(&project->memory);
        ck_assert(status == DC_DUPLICATE_NAME || status == DC_OUT_OF_MEMORY);
        assert_usable();
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, game_set_up, game_tear_down);
    tcase_add_loop_test(tests, in_a_tick, 0, sizeof BODIES / sizeof *BODIES);
    tcase_add_test(tests, in_a_load);
    tcase_add_test(tests, in_reporting_a_fault);
}
