/* Reading and writing every kind of field. */
#include "game.h"

START_TEST(a_write_at_any_depth_reaches_that_entity_alone) {
    assert_plays("loot.items[#loot.items + 1] = 'gem'; loot.odds.gem = 0.5\n"
                 "kit.rows[1] = {}; kit.rows[1].name = 'first'\n"
                 "kit.named.z = { weight = 1 }; kit.named.a = {}; kit.named.z.name = 'last'");
    assert_component("/A", "Loot", "{'items': ['coin', 'gem'], 'odds': {'gem': 0.5}}");
    assert_component("/A", "Kit.rows", "[{'name': 'first', 'weight': 7}]");
    assert_component("/A", "Kit.named",
                     "{'a': {'name': '', 'weight': 7}, 'z': {'name': 'last', 'weight': 1}}");
    assert_component("/B", "Loot", "{'items': ['coin'], 'odds': {}}");
    assert_plays("loot.items[#loot.items] = nil; loot.odds.gem = nil; loot.odds.none = nil");
    assert_component("/A", "Loot", "{'items': ['coin'], 'odds': {}}");
}
END_TEST

START_TEST(scalars_read_as_they_were_written) {
    assert_plays("kit.on = true; kit.small = 255.0; kit.big = math.maxinteger\n"
                 "assert(kit.on == true and math.type(kit.small) == 'integer')\n"
                 "assert(kit.big == math.maxinteger)\n"
                 "local look, aim = call:get(entity, 'Look'), call:get(entity, 'Aim')\n"
                 "assert(look.element == 'fire' and aim.target == nil and aim.ammo == nil)\n"
                 "look.element = 'ice'; look.color = { 1, 2, 3 }; look.color[2] = 0.5\n"
                 "aim.target = b; aim.ammo = 'Ghost'\n"
                 "assert(aim.target == b and ({ [b] = 1 })[aim.target] and aim.ammo == 'Ghost')");
    assert_component("/A", "Look", "{'title': '', 'element': 'ice', 'color': [1, 0.5, 3]}");
    assert_ok(dc_entity_destroy(world, entity_at(world, "/B")));
    assert_plays("assert(call:get(entity, 'Aim').target == nil)");
}
END_TEST

START_TEST(optionals_and_unions) {
    assert_plays("assert(kit.uses == nil); kit.uses = 3; assert(kit.uses == 3)\n"
                 "assert(kit.effect.type == 'burn' and kit.effect.text == nil)\n"
                 "kit.effect.damage = 9; kit.effect.type = 'burn'; assert(kit.effect.damage == 9)\n"
                 "kit.effect.type = 'shout'");
    assert_component("/A", "Kit.effect", "{'type': 'shout', 'text': 'hey'}");
    assert_plays("kit.uses = nil; kit.effect = { type = 'burn' }");
    assert_component("/A", "Kit.effect", "{'type': 'burn', 'damage': 4}");
    assert_component("/A", "Kit.uses", "null");
}
END_TEST

START_TEST(json_is_a_table_to_write_in) {
    assert_plays("assert(kit.extra == nil); kit.extra = { list = { 1, 2 }, ['$mul'] = 'a' }\n"
                 "kit.extra.list[3] = { deep = true }; table.remove(kit.extra.list, 1)\n"
                 "call:add(b, 'Kit', { extra = kit.extra })");
    assert_component("/A", "Kit.extra", "{'$mul': 'a', 'list': [2, {'deep': true}]}");
    assert_component("/B", "Kit.extra", "{'$mul': 'a', 'list': [2, {'deep': true}]}");
}
END_TEST

START_TEST(a_refused_write_to_json_leaves_no_trace) {
    assert_plays("kit.extra = { a = 1 }; assert(kit.extra.a == 1)\n"
                 "assert(not pcall(function() kit.extra.a = print end) and kit.extra.a == 1)");
}
END_TEST

START_TEST(tables_in_json_can_be_swapped) {
    assert_plays("kit.extra = { { n = 1 }, { n = 2 }, { n = 3 } }; local t = kit.extra\n"
                 "t[1], t[2] = t[2], t[1]; local last = t[3]; t[3] = t[1]; t[1] = last");
    assert_component("/A", "Kit.extra", "[{'n': 3}, {'n': 1}, {'n': 2}]");
}
END_TEST

START_TEST(a_copy_keeps_its_nulls) {
    assert_plays("kit.rows[1] = { name = 'a' }; kit.rows[1].weight = nil\n"
                 "kit.named.copy = kit.rows[1]; call:add(b, 'Kit', { rows = kit.rows })");
    assert_component("/A", "Kit.named", "{'copy': {'name': 'a', 'weight': null}}");
    assert_component("/B", "Kit.rows", "[{'name': 'a', 'weight': null}]");
}
END_TEST

START_TEST(the_table_library_works_in_place) {
    assert_plays("table.insert(loot.items, 'b'); table.insert(loot.items, 1, 'z')\n"
                 "assert(table.concat(loot.items, ' ') == 'z coin b'); table.sort(loot.items)\n"
                 "assert(table.remove(loot.items, 2) == 'coin')\n"
                 "kit.rows = { { name = 'x' }, { name = 'y' }, { name = 'w' } }\n"
                 "local rows = kit.rows; rows[1], rows[2] = rows[2], rows[1]\n"
                 "assert(rows[1].name == 'y' and rows[2].name == 'x')\n"
                 "assert(table.remove(rows, 1).name == 'y')\n"
                 "table.sort(rows, function(p, q) return p.name < q.name end)\n"
                 "local keys = ''; for key in pairs(health) do keys = keys .. key end\n"
                 "assert(keys == 'currentmax' and type(health) == 'table')");
    assert_component("/A", "Loot.items", "['b', 'z']");
    assert_component("/A", "Kit.rows", "[{'name': 'w', 'weight': 7}, {'name': 'x', 'weight': 7}]");
}
END_TEST

START_TEST(an_item_is_followed_when_it_moves) {
    assert_plays("kit.rows = { { name = 'c' }, { name = 'a' }, { name = 'b' } }\n"
                 "local rows = kit.rows; local c, a, last = rows[1], rows[2], rows[3]\n"
                 "table.sort(rows, function(p, q) return p.name < q.name end); c.weight = 3\n"
                 "table.insert(rows, 1, { name = 'new' }); assert(a == rows[2] and a ~= rows[1])\n"
                 "table.remove(rows, 2); last.weight = 2\n"
                 "assert(a.name == 'a' and a ~= rows[2] and last == rows[2])");
    assert_component("/A", "Kit.rows",
                     "[{'name': 'new', 'weight': 7}, {'name': 'b', 'weight': 2},"
                     " {'name': 'c', 'weight': 3}]");
    assert_slip("local gone = kit.rows[1]; table.remove(kit.rows, 1); gone.name = 'x'", "removed");
}
END_TEST

START_TEST(a_write_in_json_keeps_the_nulls_beside_it) {
    assert_plays("");
    assert_ok(dc_entity_merge(world, entity_at(world, "/A"), component_named(world, "Kit"),
                              "{\"extra\": {\"$replace\": {\"a\": null, \"b\": null,"
                              " \"in\": {\"c\": null}, \"list\": [null, 1, null]}}}"));
    assert_plays("kit.extra.b = 2");
    assert_component("/A", "Kit.extra",
                     "{'a': null, 'b': 2, 'in': {'c': null}, 'list': [null, 1, null]}");
}
END_TEST

START_TEST(a_command_carries_json_in_a_list_as_it_is) {
    assert_plays(
        "call:add(b, 'Kit', { notes = { 5, { ['$add'] = 1 } }, extra = { ['$add'] = 2 } })");
    assert_component("/B", "Kit.notes", "[5, {'$add': 1}]");
    assert_component("/B", "Kit.extra", "{'$add': 2}");
}
END_TEST

START_TEST(a_command_may_leave_a_tag_to_the_layers_below) {
    assert_plays(
        "kit.effect.type = 'shout'; call:add(entity, 'Kit', { effect = { text = 'ho' } })\n"
        "call:add(b, 'Kit', { effect = { damage = 9 } })");
    assert_component("/A", "Kit.effect", "{'type': 'shout', 'text': 'ho'}");
    assert_component("/B", "Kit.effect", "{'type': 'burn', 'damage': 9}");
    assert_slip("call:add(b, 'Kit', { effect = { damge = 9 } })", "did you mean \"damage\"?");
}
END_TEST

START_TEST(a_long_list_is_filled_and_emptied_in_place) {
    assert_plays("for i = 1, 1000 do loot.items[#loot.items + 1] = 'item' .. i end");
    assert_component("/A", "Loot.items.1000", "'item1000'");
    assert_plays("while #loot.items > 2 do table.remove(loot.items) end");
    assert_component("/A", "Loot.items", "['coin', 'item1']");
    assert_component("/B", "Loot.items", "['coin']");
}
END_TEST

START_TEST(next_steps_through_a_map_that_changes) {
    assert_plays("for i = 1, 100 do loot.odds[tostring(10000 + i)] = i end\n"
                 "assert(next(loot.odds, '10009') == '10010' and next(loot.odds, '3') == nil)\n"
                 "for i = 1, 100 do local key, value = next(loot.odds)\n"
                 "  assert(value == i); loot.odds[key] = nil end assert(next(loot.odds) == nil)");
}
END_TEST

START_TEST(a_schema_edit_needs_no_change_of_code) {
    assert_plays("health.current = health.current + 1");
    project_write(project, "schemas/Health.json",
                  "{'properties': {'first': {'type': 'string'},"
                  " 'now': {'type': 'number', 'x-was': ['current']}}}");
    assert_ok(project_reload(project));
    assert_ok(dc_world_step(world));
    assert_component("/A", "Health.now", "12");
}
END_TEST

START_TEST(what_lua_wrote_survives_a_save) {
    assert_plays("kit.friends = { b, entity }; kit.named[''] = {}; kit.named['$a'] = {}\n"
                 "kit.extra = { 1, { a = 0.1 } }; health.max = -5; kit.effect.type = 'shout'");
    const uint64_t hash = dc_world_hash(world);
    dc_text save = {0};
    assert_ok(dc_world_save_text(world, &save));
    assert_ok(dc_world_restore_text(world, save.data, save.length, NULL));
    ck_assert_uint_eq(dc_world_hash(world), hash);
    dc_text_free(&save);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, game_set_up, game_tear_down);
    tcase_add_test(tests, a_write_at_any_depth_reaches_that_entity_alone);
    tcase_add_test(tests, scalars_read_as_they_were_written);
    tcase_add_test(tests, optionals_and_unions);
    tcase_add_test(tests, json_is_a_table_to_write_in);
    tcase_add_test(tests, a_refused_write_to_json_leaves_no_trace);
    tcase_add_test(tests, tables_in_json_can_be_swapped);
    tcase_add_test(tests, a_copy_keeps_its_nulls);
    tcase_add_test(tests, the_table_library_works_in_place);
    tcase_add_test(tests, an_item_is_followed_when_it_moves);
    tcase_add_test(tests, a_write_in_json_keeps_the_nulls_beside_it);
    tcase_add_test(tests, a_command_carries_json_in_a_list_as_it_is);
    tcase_add_test(tests, a_command_may_leave_a_tag_to_the_layers_below);
    tcase_add_test(tests, a_long_list_is_filled_and_emptied_in_place);
    tcase_add_test(tests, next_steps_through_a_map_that_changes);
    tcase_add_test(tests, a_schema_edit_needs_no_change_of_code);
    tcase_add_test(tests, what_lua_wrote_survives_a_save);
}
