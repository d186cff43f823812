/* A host that chooses when to reload, and does not wait for the compile. */
#include <diecast/diecast.h>
#include <stdio.h>
#include <stdlib.h>

/* The world ticks on with its old definitions until the new ones are ready. */
static dc_status reload_while_ticking(dc_world *world) {
    dc_report *report = NULL;
    dc_status status = dc_world_reload_start(world, NULL);
    while (status == DC_OK && !report) {
        status = dc_world_step(world);
        status = status == DC_OK ? dc_world_poll(world, &report) : status;
    }
    if (report) {
        printf("%s, %u files changed\n", dc_status_name(status), dc_report_summary(report)->files);
    }
    dc_report_free(report);
    return status;
}

int main(void) {
    dc_world *world = NULL;
    const bool ok = dc_world_create(NULL, &world) == DC_OK &&
                    dc_world_reload(world, NULL, NULL) == DC_OK &&
                    reload_while_ticking(world) == DC_OK;
    if (!ok) {
        (void)fprintf(stderr, "%s\n", dc_world_error(world));
    }
    dc_world_destroy(world);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
