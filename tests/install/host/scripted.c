/* A host that adds Lua, and prints what a script made of the project. */
#include <diecast/diecast.h>
#include <diecast/lua.h>
#include <stdio.h>

static void print_line(void *user, const dc_diagnostic *diagnostic) {
    (void)user;
    puts(diagnostic->message);
}

int main(void) {
    const dc_world_desc desc = {.size = sizeof desc, .project = "lua-project", .log = print_line};
    dc_world *world = NULL;
    const bool ran = dc_world_create(&desc, &world) == DC_OK && dc_lua_enable(world) == DC_OK &&
                     dc_world_reload(world, NULL, NULL) == DC_OK && dc_world_step(world) == DC_OK;
    dc_world_destroy(world);
    return !ran;
}
