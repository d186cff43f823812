/* Runs a project for three ticks, and prints the count that its plugin reached. */
#include <diecast/diecast.h>

#include <stdio.h>

static void print_diagnostic(void *user, const dc_diagnostic *diagnostic) {
    (void)user;
    (void)fprintf(stderr, "%s\n", diagnostic->message);
}

static dc_status run(dc_world *world) {
    dc_status status = dc_world_reload(world, NULL, NULL);
    for (int tick = 0; tick < 3 && status == DC_OK; tick++) {
        status = dc_world_step(world);
    }
    dc_component counter = {0};
    if (status == DC_OK) {
        status = dc_component_find(world, "Counter", &counter);
    }
    const void *count = NULL;
    if (status == DC_OK) {
        const dc_entity only = dc_entity_next(world, (dc_entity){0});
        status = dc_entity_get(world, only, counter, &count);
    }
    if (status == DC_OK) {
        (void)printf("count %d\n", (int)*(const int32_t *)count);
    }
    return status;
}

int main(void) {
    const dc_world_desc desc = {.size = sizeof desc, .project = "project", .log = print_diagnostic};
    dc_world *world = NULL;
    dc_status status = dc_world_create(&desc, &world);
    if (status == DC_OK) {
        status = run(world);
    }
    dc_world_destroy(world);
    return status == DC_OK ? 0 : 1;
}
