/* minimal.c, with the inspector: three calls more. Run it in the folder fountain/. */
#include <diecast/diecast.h>
#include <diecast/inspect.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

static void fall(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    *(float *)data[0] -= 9.81F * call->dt;
}

int main(int argc, char **argv) {
    const uint64_t ticks = argc > 1 ? strtoull(argv[1], NULL, 10) : UINT64_MAX;
    const dc_need *needs = DC_NEEDS({DC_WRITE_FIELD("Velocity", "y", DC_KIND_FLOAT)});
    const dc_system_desc gravity = {sizeof gravity, "gravity", needs, .entity = fall};
    const dc_inspector_desc page = {sizeof page, .title = "Fountain", .watching = true};
    dc_world *world = NULL;
    dc_inspector *inspector = NULL;
    bool ok = dc_world_create(NULL, &world) == DC_OK &&
              dc_system_register(world, &gravity) == DC_OK && dc_world_watch(world) == DC_OK &&
              dc_inspector_open(world, &page, &inspector) == DC_OK;
    if (ok) {
        printf("Inspector: %s\n", inspector->address);
        (void)fflush(stdout);
    }
    for (bool first = true; ok && dc_world_tick_count(world) < ticks; first = false) {
        dc_report *report = NULL;
        if (first) {
            dc_world_reload(world, NULL, &report);
        } else {
            dc_world_poll(world, &report);
        }
        dc_inspector_poll(inspector, report); /* takes the report over, for the page to show */
        if (inspector->started && !inspector->paused) {
            ok = dc_world_step(world) == DC_OK;
        }
        (void)thrd_sleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    dc_inspector_close(inspector);
    dc_world_destroy(world);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
