/* A host with a query of its own, and a system that runs on every core. Give it the folder battle/.
 * The build makes components.h from that project's schemas. */
#include "components.h"
#include "poison.h"

#include <diecast/diecast.h>
#include <stdio.h>
#include <stdlib.h>

/* Asking for a writable column marks it changed, in this chunk only. */
static void heal(dc_view *view, void *user) {
    Health *health = dc_view_write(view, *(const dc_component *)user);
    for (uint32_t i = 0; i < view->count; i++) {
        health[i].current = health[i].max;
    }
}

/* Null if there is none, which dc_query_create then refuses. */
static dc_component find(dc_world *world, const char *name) {
    dc_component component = {0};
    dc_component_find(world, name, &component);
    return component;
}

/* Heals the knights and archers that are not undead, and whose shield is down. */
static dc_status heal_the_exposed(dc_world *world) {
    dc_component health = find(world, "Health");
    const dc_term terms[] = {
        {health, DC_TERM_ALL},
        {find(world, "Knight"), DC_TERM_ANY},
        {find(world, "Archer"), DC_TERM_ANY},
        {find(world, "Undead"), DC_TERM_NONE},
        {find(world, "Shield"), DC_TERM_DISABLED},
    };
    dc_query exposed = {0};
    const dc_status status = dc_query_create(world, terms, sizeof terms / sizeof *terms, &exposed);
    if (status != DC_OK) {
        return status;
    }
    printf("healing %zu\n", dc_query_count(world, exposed));
    return dc_query_each(world, exposed, heal, &health);
}

static dc_status fight(dc_world *world) {
    dc_status status = dc_system_register(world, &poison_system);
    if (status == DC_OK) {
        status = DC_REQUIRE_COMPONENTS(world); /* `heal` reads views as structs */
    }
    if (status == DC_OK) {
        status = dc_world_reload(world, NULL, NULL);
    }
    if (status == DC_OK) {
        status = heal_the_exposed(world);
    }
    while (status == DC_OK && dc_world_tick_count(world) < 3) {
        status = dc_world_step(world);
        printf("%zu entities\n", dc_entity_count(world));
    }
    return status;
}

static void print_problem(void *user, const dc_diagnostic *problem) {
    const dc_location *place = &problem->location;
    (void)fprintf(user, "%s:%u: %s\n", place->file ? place->file : "", place->line,
                  problem->message);
}

int main(int argc, char **argv) {
    const dc_world_desc desc = {.size = sizeof desc,
                                .project = argc > 1 ? argv[1] : NULL,
                                .log = print_problem,
                                .log_user = stderr};
    dc_world *world = NULL;
    dc_status status = dc_world_create(&desc, &world);
    if (status == DC_OK) {
        status = fight(world);
    }
    dc_world_destroy(world);
    if (status != DC_OK) {
        (void)fprintf(stderr, "failed: %s\n", dc_status_name(status));
    }
    return status == DC_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
