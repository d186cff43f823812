/* The standard library that scripts get: what it lacks, its order, and how it matches Lua's own. */
#include "game.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

START_TEST(nothing_reaches_outside) {
    assert_plays("assert(not (io or os or package or debug or dofile or loadfile))\n"
                 "assert(not (collectgarbage or math.randomseed or string.dump))\n"
                 "assert(not load('\\27Lua', 'binary', 'b') and load('return io')() == nil)\n"
                 "assert(not getmetatable('') and not getmetatable(health))\n"
                 "assert(tostring({}) == 'table' and ('%s'):format(print) == 'function')");
}
END_TEST

START_TEST(keys_go_in_one_order) {
    assert_plays("local t, seen = { b = 1, a = 1, [true] = 1, [2.5] = 1, 1, 1, 1, ab = 1 }, {}\n"
                 "for key in pairs(t) do seen[#seen + 1] = tostring(key) end\n"
                 "for key in next, t do seen[#seen + 1] = tostring(key); t[key] = nil end\n"
                 "print(table.concat(seen, ' '), next(t))");
    ck_assert_str_eq(logged, "1 2 2.5 3 a ab b true 1 2 2.5 3 a ab b true nil\n");
}
END_TEST

START_TEST(sorting_is_stable_and_takes_any_comparison) {
    assert_plays("local t = {} for i = 1, 200 do t[i] = i end\n"
                 "table.sort(t, function(p, q) return p % 3 < q % 3 end)\n"
                 "for i = 2, 200 do assert(t[i - 1] % 3 < t[i] % 3 or t[i - 1] < t[i]) end\n"
                 "table.sort(t, function() return true end); assert(#t == 200)");
}
END_TEST

START_TEST(random_numbers_follow_the_tick) {
    assert_plays("print(math.random(1 << 50), math.random(1 << 50))");
    char first[64];
    (void)snprintf(first, sizeof first, "%.60s", logged);
    char *second = NULL;
    const long long draw = strtoll(first, &second, 10);
    ck_assert_int_ne(draw, strtoll(second, NULL, 10));
    logged[0] = '\0';
    assert_ok(dc_world_step(world));
    ck_assert_str_ne(logged, first);
    logged[0] = '\0';
    assert_ok(dc_world_restart(world, NULL, NULL));
    assert_ok(dc_world_step(world));
    ck_assert_str_eq(logged, first);
}
END_TEST

/* Each makes a text `out` from seeded inputs. */
#define SEEDED                                                                                     \
    "local seed, out = 1, {}\n"                                                                    \
    "local function below(n) seed = (seed * 1103515245 + 12345) % (1 << 31)\n"                     \
    "  return (seed >> 8) % n end\n"                                                               \
    "local function note(ok, ...) out[#out + 1] = ok and select('#', ...) or 'error'\n"            \
    "  for i = 1, ok and select('#', ...) or 0 do out[#out + 1] = tostring((select(i, ...))) end " \
    "end\n"
#define DIGESTED                                                                                   \
    "local hash, all = 0, table.concat(out, ' ')\n"                                                \
    "for i = 1, #all do hash = hash * 31 + all:byte(i) end\n"                                      \
    "local digest = #out .. ' ' .. hash\n"

static const char *const COMPARED[] = {
    SEEDED "local parts = { 'a', 'b', '.', '%a', '%d', '%S', '[ab]', '[^a]', '[0-9]', '*', '+',"
           " '-', '?', '(.)', '((%a-)b)', '()', '^', '$', '%b()', '%f[%a]', '%1', '%%', '(a*)' }\n"
           "local function some(from, most) local text = ''\n"
           "  for _ = 1, below(most) do text = text .. from[below(#from) + 1] end return text end\n"
           "for _ = 1, 4000 do\n"
           "  local text, pattern = some({ 'a', 'b', '1', ' ', '(', ')' }, 9), some(parts, 5)\n"
           "  note(pcall(string.find, text, pattern, below(14) - 4))\n"
           "  note(pcall(string.match, text, pattern))\n"
           "  note(pcall(string.gsub, text, pattern, '<%0%1>'))\n"
           "  note(pcall(string.gsub, text, pattern, { a = 'A' }, below(3)))\n"
           "  note(pcall(function() local all = ''\n"
           "    for p, q in text:gmatch(pattern) do all = all .. p .. ',' .. (q or '') end\n"
           "    return all end))\n"
           "end\n" DIGESTED,
    SEEDED "local t = {}\n"
           "for i = 1, 3000 do\n"
           "  note(pcall(table.insert, t, below(#t + 3), i))\n"
           "  if below(2) == 0 then note(pcall(table.remove, t, below(#t + 3))) end\n"
           "  if #t > 8 then table.move(t, 2, 5, below(4) + 1); table.sort(t); t[#t] = nil end\n"
           "  note(pcall(table.concat, t, '-', below(3), below(9)))\n"
           "end\n" DIGESTED,
    SEEDED
    "for _ = 1, 500 do\n"
    "  local x, y = (below(20001) - 10000) / 10007, below(9000) / 100 + 0.01\n"
    "  for _, n in ipairs { math.sin(x * y), math.cos(x * y), math.tan(x), math.asin(x),\n"
    "    math.acos(x), math.atan(x, y - 40), math.exp(x * y), math.log(y), math.log(y, 3) }\n"
    "  do note(true, ('%.7e'):format(n)) end\n"
    "end\n" DIGESTED};

START_TEST(it_agrees_with_luas_own) {
    lua_State *plain = luaL_newstate();
    luaL_openlibs(plain);
    const char *text = lua_pushfstring(plain, "%s return digest .. '\\n'", COMPARED[_i]);
    ck_assert_msg(!luaL_dostring(plain, text), "%s", lua_tostring(plain, -1));
    const char *expected = lua_tostring(plain, -1);
    assert_plays(lua_pushfstring(plain, "%s print(digest)", COMPARED[_i]));
    ck_assert_str_eq(logged, expected);
    lua_close(plain);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, game_set_up, game_tear_down);
    tcase_add_test(tests, nothing_reaches_outside);
    tcase_add_test(tests, keys_go_in_one_order);
    tcase_add_test(tests, sorting_is_stable_and_takes_any_comparison);
    tcase_add_test(tests, random_numbers_follow_the_tick);
    tcase_add_loop_test(tests, it_agrees_with_luas_own, 0, sizeof COMPARED / sizeof *COMPARED);
}
