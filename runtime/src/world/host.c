/* The call of host.h. */
#include "store/host.h"
#include "world/world.h"

enum {
    MAX_ALIGNMENT = 64,
    MAX_VALUE_SIZE = 1 << 20
};

/* Why a descriptor makes no sense, or null. */
static const char *problem_of(const dc_component_desc *desc) {
    if (!desc->name || !dc__name_is_valid(desc->name)) {
        return "has no valid name";
    }
    if (desc->alignment == 0 || desc->alignment > MAX_ALIGNMENT ||
        (desc->alignment & (desc->alignment - 1)) != 0) {
        return "needs an alignment that is a power of two, up to 64";
    }
    if (desc->value_size > MAX_VALUE_SIZE || desc->value_size % desc->alignment != 0) {
        return "needs a size that is a multiple of its alignment, up to 1 MiB";
    }
    if (desc->value_size == 0 && (desc->construct || desc->destroy || desc->move)) {
        return "has functions, but no value";
    }
    return NULL;
}

dc_status dc_component_register(dc_world *world, const dc_component_desc *desc, dc_component *out) {
    dc_component_desc ours;
    if (!world || !out || !dc__desc_read(&ours, sizeof ours, desc)) {
        return DC_INVALID_ARGUMENT;
    }
    if (dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    const char *problem = problem_of(&ours);
    if (problem) {
        return dc__world_fail(world, DC_INVALID_ARGUMENT, "the host's component \"%s\" %s",
                              ours.name ? ours.name : "", problem);
    }
    if (dc__host_find(world->store, ours.name) || dc_component_named(world, ours.name).id) {
        return dc__world_fail(world, DC_DUPLICATE_NAME, "there is a component \"%s\" already",
                              ours.name);
    }
    return dc__host_register(world->store, &ours, out);
}
