/* A system that runs on every core. The build makes components.h from the schemas of battle/. */
#include "poison.h"

#include "components.h"

typedef struct poison_params {
    int32_t damage;
} poison_params;

/* Several threads call this at once, each with its own chunks and its own command buffer. */
static void poison(const dc_call *call, const dc_batch *batch) {
    const poison_params *params = call->params;
    Health *health = batch->data[0];
    for (uint32_t i = 0; i < batch->count; i++) {
        health[i].current -= params->damage;
        if (health[i].current <= 0) {
            dc_commands_destroy(call->commands, batch->entities[i]);
        }
    }
}

const dc_system_desc poison_system = {
    .size = sizeof(dc_system_desc),
    .name = "poison",
    .needs = DC_NEEDS({DC_WRITE(Health)}, {DC_WITH("Poisoned")}),
    .params = "{\"properties\": {\"damage\": {\"type\": \"integer\", \"default\": 1}}}",
    .params_size = sizeof(poison_params),
    .chunk = poison,
};
