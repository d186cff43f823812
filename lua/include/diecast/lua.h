/* diecast::lua: systems and scripts in Lua 5.4, from the folders that the manifest's `lua` lists.
 * base.h states the conventions. */
#ifndef DIECAST_LUA_H
#define DIECAST_LUA_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Lets a world run Lua from its next reload on. There is nothing to undo: the world frees it all.
 *  Lua takes its memory from the world's allocator and runs on the calling thread; one more thread
 *  only watches the clock. Fails as dc_language_register does. */
DC_API dc_status dc_lua_enable(dc_world *world);

#ifdef __cplusplus
}
#endif

#endif
