/* The list of the standard systems, and those that are too short for a file of their own. */
#include "systems/systems.h"

#include "diecast/value.h"

static void count_down(const dc_call *call, const dc_batch *batch) {
    for (uint32_t row = 0; row < batch->count; row++) {
        float *seconds = &DC_AT(float, batch, 0, row);
        *seconds -= call->dt;
        if (*seconds <= 0) {
            dc_commands_destroy(call->commands, batch->entities[row]);
        }
    }
}

static const dc_system_desc lifetime_system = {
    .size = sizeof(dc_system_desc),
    .name = "lifetime",
    .needs = DC_NEEDS({DC__WRITES_FLOAT("Lifetime", "seconds")}),
    .chunk = count_down,
};

static void bury(const dc_call *call, const dc_batch *batch) {
    for (uint32_t row = 0; row < batch->count; row++) {
        if (dc_number_get(batch->bindings[0].kind, &DC_AT(char, batch, 0, row)) <= 0) {
            dc_commands_destroy(call->commands, batch->entities[row]);
        }
    }
}

static const dc_system_desc death_system = {
    .size = sizeof(dc_system_desc),
    .name = "death",
    .needs = DC_NEEDS({DC_WITH("Health"), .field = "current"}),
    .chunk = bury,
};

/* The list is read again each time, since a script may replace it. A name that was not in any
 * prefab may be unknown, and is skipped. */
static void run_scripts(const dc_call *call, dc_entity entity, void *const *data) {
    const dc_list *names = data[0];
    for (uint32_t i = 0; i < dc_list_count(*names); i++) {
        const dc_string *items = dc_list_items(*names);
        dc_call_script(call, dc_string_text(items[i]), entity);
    }
}

static const dc_system_desc scripts_system = {
    .size = sizeof(dc_system_desc),
    .name = "scripts",
    .needs = DC_NEEDS({DC_READ_FIELD("Script", "names", DC_KIND_LIST), .item = DC_KIND_STRING}),
    .entity = run_scripts,
    .calling_thread = true,
};

dc_status dc__standard_systems_register(dc_world *world) {
    static const dc_system_desc *const SYSTEMS[] = {
        &dc__movement_system,  &lifetime_system, &death_system,      &dc__spawner_system,
        &dc__transform_system, &scripts_system,  &dc__pointer_system};
    dc_status status = DC_OK;
    for (size_t i = 0; i < sizeof SYSTEMS / sizeof SYSTEMS[0] && status == DC_OK; i++) {
        status = dc_system_register(world, SYSTEMS[i]);
    }
    return status;
}
