/* A host that checks its project and runs its scenarios, which need a system that the command does
 * not have. Give it the folder battle/. */
#include "poison.h"

#include <diecast/diecast.h>
#include <diecast/scenario.h>
#include <stdio.h>
#include <stdlib.h>

static void print_problem(void *user, const dc_diagnostic *problem) {
    const dc_location *place = &problem->location;
    (void)user;
    printf("%s:%u: %s\n", place->file ? place->file : "", place->line, problem->message);
}

static void print_result(void *user, const dc_scenario_result *result) {
    printf("%s %s\n", result->ok ? "pass" : "FAIL", result->file);
    for (size_t i = 0; result->diagnostics[i]; i++) {
        print_problem(user, result->diagnostics[i]);
    }
}

/* Also called for each further world, when a scenario has many seeds. */
static dc_status create_world(void *folder, dc_world **world) {
    const dc_world_desc desc = {.size = sizeof desc,
                                .project = folder,
                                .threads = 1,
                                .definitions_only = true,
                                .log = print_problem};
    const dc_status status = dc_world_create(&desc, world);
    return status == DC_OK ? dc_system_register(*world, &poison_system) : status;
}

int main(int argc, char **argv) {
    const dc_scenarios_desc desc = {.size = sizeof desc,
                                    .result = print_result,
                                    .create_world = create_world,
                                    .user = argc > 1 ? argv[1] : NULL};
    dc_world *world = NULL;
    dc_status status = create_world(desc.user, &world);
    if (status == DC_OK) {
        status = dc_world_reload(world, NULL, NULL);
    }
    if (status == DC_OK) {
        status = dc_scenarios_run(world, &desc);
    }
    dc_world_destroy(world);
    return status == DC_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
