/* Slips and runaways: each fails its tick, in its place, and leaves the world as it was. */
#include "game.h"

#include <string.h>

static const char *const SLIPS[][2] = {
    {"health.curent = 1", "Health has no field \"curent\"; did you mean \"current\"?"},
    {"return health.curent", "did you mean \"current\"?"},
    {"health.current = 2.5", "Health.current takes a whole number"},
    {"health.current = '3'", "not \"3\""},
    {"health.current = nil", "not nil"},
    {"kit.small = 256", "from 0 to 255"},
    {"kit.on = 1", "true or false"},
    {"call:get(b, 'Look').color[1] = 0 / 0", "Look.color[1] takes a finite number"},
    {"call:get(b, 'Look').color[4] = 1", "positions 1 to 3"},
    {"call:get(b, 'Look').color = { 1 }", "a sequence of 3"},
    {"call:get(b, 'Look').element = 'ise'", "did you mean \"ice\"?"},
    {"call:get(b, 'Look').title = '\\xff'", "UTF-8"},
    {"call:get(b, 'Look').title = 'a\\0b'", "Look.title takes"},
    {"call:get(b, 'Aim').ammo = 'Gost'", "did you mean \"Ghost\"?"},
    {"call:get(b, 'Aim').target = 5", "an entity"},
    {"call:get(b, 'Aim').target = health", "an entity"},
    {"loot.items[3] = 'gap'", "positions 1 to 2"},
    {"loot.items[0] = 'zero'", "positions 1 to 2"},
    {"loot.items = { 'fine', 5 }", "Loot.items[2] takes a string"},
    {"loot.odds[1] = 1", "strings as keys"},
    {"kit.rows = { { nmae = 'a' } }", "Kit.rows[1] has no field \"nmae\""},
    {"kit.effect = { damage = 1 }", "Kit.effect.type"},
    {"kit.effect.text = 'a'", "has no field \"text\""},
    {"local t = {}; t[1] = t; kit.extra = t", "does it hold itself?"},
    {"kit.extra = { print }", "JSON cannot hold a function"},
    {"table.insert(call:get(b, 'Look').color, 1)", "positions 1 to 3"},
    {"call.params.rate = 1", "read-only"},
    {"return call.params.rtae", "did you mean \"rate\"?"},
    {"call.dt2 = 1", "read-only"},
    {"call.dt = call.dt * 2", "read-only"},
    {"call:spwan('Ghost')", "did you mean \"spawn\"?"},
    {"call.get(entity, 'Health')", "write a colon"},
    {"return entity.x", "an entity has no fields"},
    {"call:get(b, 'Helth')", "did you mean \"Health\"?"},
    {"call:query('al')", "did you mean \"all\"?"},
    {"call:constant('glod')", "did you mean \"gold\"?"},
    {"call:spawn('Idea')", "abstract"},
    {"call:get(b, 'Aim').ammo = 'Idea'", "abstract"},
    {"call:spawn('Ghost', { Position = { w = 1 } })", "Position has no field \"w\""},
    {"call:destroy(nil)", "an entity is wanted"},
    {"call:switch(b, { mood = 'angyr' })", "did you mean \"angry\"?"},
    {"call:switch(b, { mod = 'angry' })", "did you mean \"mood\"?"},
    {"call:switch(b, 'angry')", "choices by set"},
    {"call:become(b, 'Gost')", "did you mean \"Ghost\"?"},
    {"total = 1", "\"total\""},
    {"rawset(_G, 'total', 1)", "\"total\""},
    {"math.pi = 3", "\"math.pi\""},
    {"for _ in pairs({ [{}] = 1 }) do end", "a table as a key"},
    {"setmetatable({}, { __gc = print })", "__gc"},
    {"setmetatable({}, { __mode = 'k' })", "__mode"},
    {"string.format('%p', {})", "address"},
    {"diecast.system { name = 'late', tick = print }", "while the files load"},
    {"error({})", "table"},
    {"error('no place', 0)", "no place"},
    {"local function f() return 1 + f() end f()", "overflow"},
    {"local function f() string.gsub('a', 'a', f) end f()", "overflow"},
    {"local t = setmetatable({}, {}); getmetatable(t).__index = function(s, k) return s[k] end"
     " return t.x",
     "overflow"},
    {"table.unpack({}, 1, 1e9)", "too many"},
    {"string.rep('x', 1e10)", "256 MiB"},
    {"local s = 'x'; while true do s = s .. s end", "was stopped"},
    {"pcall(string.rep, 'x', 300 << 20)", "256 MiB"},
    {"loot.items = { [1 << 30] = 'far' }", "256 MiB"},
    {"while true do print() end", "too much"},
};

static const char *const RUNAWAYS[] = {
    "while true do end",
    "while true do xpcall(function() while true do end end, function() while true do end end) end",
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "local function f() while 1 do end end local _ <close> = setmetatable({}, {__close = f}) f()",
    "string.find(('a'):rep(200), ('a*'):rep(40) .. 'b')",
    "string.gsub(('a'):rep(1e6), '.-b', '')",
    "table.move({}, 1, 1e15, 2)",
    "table.insert(setmetatable({}, { __len = function() return 1e15 // 1 | 0 end }), 1, 0)",
};

START_TEST(a_slip_says_where_and_why) {
    assert_plays("");
    const uint64_t untouched = dc_world_hash(world);
    assert_ok(dc_world_restart(world, NULL, NULL));
    assert_slip(SLIPS[_i][0], SLIPS[_i][1]);
    ck_assert_uint_eq(dc_world_hash(world), untouched);
    assert_plays("health.current = 1");
}
END_TEST

START_TEST(a_runaway_is_stopped) {
    assert_slip(RUNAWAYS[_i], "it ran too long");
    assert_plays("health.current = 1");
}
END_TEST

START_TEST(endless_writes_are_stopped) {
    assert_slip("local s = ('x'):rep(1 << 20) while true do call:get(b, 'Look').title = s end",
                "is there a loop that does not end?");
}
END_TEST

START_TEST(what_came_before_a_slip_stands) {
    assert_slip("health.current = 3; call:destroy(b); error('late')", "late");
    assert_component("/A", "Health.current", "3");
    ck_assert_uint_eq(dc_entity_count(world), 3);
}
END_TEST

START_TEST(nothing_is_good_past_its_call) {
    static const char *const KEPT[][2] = {{"health", "kept.current = 1"},
                                          {"call:get(entity, 'Health')", "return kept.current"},
                                          {"call:get(entity, 'Loot').items", "return #kept"},
                                          {"call:query()", "kept()"},
                                          {"call:spawn('Ghost')", "call:destroy(kept)"}};
    project_write(project, "lua/game.lua",
                  "local kept diecast.system { name = 'game', needs = { 'Health' },\n"
                  "with = { 'Player' }, each = function(call, entity, health)\n"
                  "if kept then %s end kept = %s end }",
                  KEPT[_i][1], KEPT[_i][0]);
    assert_ok(project_reload(project));
    assert_ok(dc_world_step(world));
    assert_status(dc_world_step(world), DC_SCRIPT_ERROR);
    ck_assert_msg(strstr(dc_world_error(world), "kept past its"), "%s", dc_world_error(world));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, game_set_up, game_tear_down);
    tcase_add_loop_test(tests, a_slip_says_where_and_why, 0, sizeof SLIPS / sizeof *SLIPS);
    tcase_add_loop_test(tests, a_runaway_is_stopped, 0, sizeof RUNAWAYS / sizeof *RUNAWAYS);
    tcase_add_test(tests, endless_writes_are_stopped);
    tcase_add_test(tests, what_came_before_a_slip_stands);
    tcase_add_loop_test(tests, nothing_is_good_past_its_call, 0, 5);
}
