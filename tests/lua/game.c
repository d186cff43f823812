#include "game.h"

#include <string.h>

test_project *project;
dc_world *world;
char logged[1 << 16];

static const char KIT[] =
    "{'properties': {"
    " 'on': {'type': 'boolean'}, 'small': {'type': 'integer', 'format': 'uint8'},"
    " 'big': {'type': 'integer', 'format': 'int64'}, 'uses': {'type': ['integer', 'null']},"
    " 'extra': {}, 'notes': {'type': 'array', 'items': {}},"
    " 'friends': {'type': 'array', 'items': {'type': 'string', 'format': 'entity'}},"
    " 'rows': {'type': 'array', 'items': {'$ref': '#/$defs/row'}},"
    " 'named': {'type': 'object', 'additionalProperties': {'$ref': '#/$defs/row'}},"
    " 'effect': {'oneOf': ["
    "  {'type': 'object', 'properties': {'type': {'const': 'burn'},"
    "                                    'damage': {'type': 'integer', 'default': 4}}},"
    "  {'type': 'object', 'properties': {'type': {'const': 'shout'},"
    "                                    'text': {'type': 'string', 'default': 'hey'}}}]}},"
    " '$defs': {'row': {'type': 'object', 'properties': {'name': {'type': 'string'},"
    "  'weight': {'type': ['integer', 'null'], 'default': 7}}}}}";

static const char PREFABS[] =
    "[{'name': 'Thing', 'components': {'Health': {'current': 10}, 'Loot': {'items': ['coin']},"
    "   'Kit': {}, 'Look': {}, 'Aim': {}},"
    "  'states': {'mood': {'calm': {}, 'angry': {'components': {'Enemy': {}}}}}},"
    " {'name': 'Ghost', 'components': {'Position': {}}}, {'name': 'Idea', 'abstract': true},"
    " {'name': 'Level', 'children': {"
    "  'A': {'extends': 'Thing', 'components': {'Player': {}}, 'children': {'Kid': {}}},"
    "  'B': {'extends': 'Thing'}}},"
    " {'constants': {'gold': 5, 'waves': [{'size': 2.5}]}}]";

static void note(void *user, const dc_diagnostic *diagnostic) {
    (void)user;
    const size_t length = strlen(logged);
    (void)snprintf(logged + length, sizeof logged - length, "%s\n", diagnostic->message);
}

void game_set_up(void) {
    project = project_new();
    project_write(project, "manifest.json",
                  "{'format': 2, 'scene': 'Level', 'lua': ['lua'], 'systems': ['game']}");
    project_write(project, "schemas/Kit.json", "%s", KIT);
    project_write(project, "prefabs/all.json", "%s", PREFABS);
    write_body("");
    dc_world_desc desc = project_desc(project);
    desc.log = note;
    assert_ok(dc_world_create(&desc, &project->world));
    world = project->world;
    assert_ok(dc_lua_enable(world));
    logged[0] = '\0';
}

void game_tear_down(void) {
    project_free(project);
}

void write_body(const char *body) {
    project_write(project, "lua/game.lua",
                  "diecast.system { name = 'game', needs = { 'Health', 'Loot', 'Kit' },"
                  " with = { 'Player' }, params = { rate = 2, tags = { 'x' } },"
                  " queries = { all = { 'Health', 'Armor?' } },\n"
                  "each = function(call, entity, health, loot, kit) local b = call:find('/B')\n"
                  "%s\nend }",
                  body);
}

dc_status play(const char *body) {
    write_body(body);
    ck_assert_msg(project_reload(project) == DC_OK, "%s", dc_world_error(world));
    return dc_world_step(world);
}

void assert_slip(const char *body, const char *says) {
    ck_assert_msg(play(body) == DC_SCRIPT_ERROR, "%s did not fail", body);
    const char *message = dc_world_error(world);
    ck_assert_msg(strstr(message, "\"game\" failed: lua/game.lua:3: ") && strstr(message, says),
                  "%s gave: %s", body, message);
}
