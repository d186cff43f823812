/* A whole host. Run it in the folder fountain/, and edit the JSON there while it runs. */
#include <diecast/diecast.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

static void fall(const dc_call *call, dc_entity entity, void *const *data) {
    (void)entity;
    *(float *)data[0] -= 9.81F * call->dt;
}

static void complain(void *user, const dc_diagnostic *problem) {
    const dc_location at = problem->location;
    (void)fprintf(user, "%s:%u: %s\n", at.file ? at.file : "project", at.line, problem->message);
}

int main(int argc, char **argv) {
    const uint64_t ticks = argc > 1 ? strtoull(argv[1], NULL, 10) : UINT64_MAX;
    const dc_need *needs = DC_NEEDS({DC_WRITE_FIELD("Velocity", "y", DC_KIND_FLOAT)});
    const dc_system_desc gravity = {sizeof gravity, "gravity", needs, .entity = fall};
    const dc_world_desc desc = {sizeof desc, .log = complain, .log_user = stderr};
    dc_world *world = NULL;
    const bool ok = dc_world_create(&desc, &world) == DC_OK &&
                    dc_system_register(world, &gravity) == DC_OK &&
                    dc_world_reload(world, NULL, NULL) == DC_OK && dc_world_watch(world) == DC_OK;
    while (ok && dc_world_tick_count(world) < ticks && dc_world_step(world) == DC_OK) {
        dc_world_poll(world, NULL); /* a bad edit is logged, and changes nothing */
        printf("%zu entities\n", dc_entity_count(world));
        (void)thrd_sleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    dc_world_destroy(world);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
