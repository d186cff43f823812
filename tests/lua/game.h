/* A world with Lua. Its scene has /A and /B, which share the prefab Thing, and /A/Kid. In Lua given
 * to these functions, ' stands for ". */
#ifndef DIECAST_TESTS_LUA_GAME_H
#define DIECAST_TESTS_LUA_GAME_H

#include "diecast/lua.h"
#include "support/project.h"

extern test_project *project;
extern dc_world *world;

/** What the log has heard, a line each. */
extern char logged[1 << 16];

/** A checked fixture. The world is made, and not loaded. */
void game_set_up(void);
void game_tear_down(void);

/** Writes the system "game", which runs for /A alone. The body is on line 3 of lua/game.lua, and
 *  has `call`, `entity`, `health`, `loot`, `kit`, and as `b` the entity /B. */
void write_body(const char *body);

/** Writes a body, reloads, and returns a tick's status. */
dc_status play(const char *body);

/** Plays a body, whose tick must succeed. */
#define assert_plays(body) ck_assert_msg(play(body) == DC_OK, "%s", dc_world_error(world))

/** Plays a body, whose tick must fail on line 3 with a message that holds `says`. */
void assert_slip(const char *body, const char *says);

#define assert_component(path, field, expected)                                                    \
    assert_entity(world, entity_at(world, path), "components." field, expected)

#endif
