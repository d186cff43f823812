/* Opens the inspector on an empty world, and prints its answer to one request. */
#include <diecast/diecast.h>
#include <diecast/inspect.h>

#include <stdio.h>

int main(void) {
    static const char request[] =
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"world.step\",\"params\":{\"ticks\":0}}";
    dc_world *world = NULL;
    dc_inspector *inspector = NULL;
    dc_text reply = {0};
    const bool ok = dc_world_create(NULL, &world) == DC_OK &&
                    dc_inspector_open(world, NULL, &inspector) == DC_OK &&
                    dc_inspector_answer(inspector, request, sizeof request - 1, &reply) == DC_OK;
    if (ok) {
        (void)printf("%s %s\n", inspector->address, reply.data);
    }
    dc_text_free(&reply);
    dc_inspector_close(inspector);
    dc_world_destroy(world);
    return ok ? 0 : 1;
}
