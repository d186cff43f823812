/* Components of the host's own, such as a physics body's handle.
 *
 * They have no schema: no prefab, save, hash or tool sees them, and a reload leaves them alone.
 * Queries, systems, look-ups, observers and commands take them like any other. A restore or a
 * restart brings entities without them. JSON and spawn values cannot give one. */
#ifndef DIECAST_HOST_H
#define DIECAST_HOST_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The functions are optional. They run on the world's thread while it is half-way through a
 *  change, so they must not call this library. */
typedef struct dc_component_desc {
    size_t size;
    const char *name;    /**< for systems' needs; no schema may have it */
    uint32_t value_size; /**< a multiple of the alignment, up to 1 MiB; 0 makes a label */
    uint32_t alignment;  /**< a power of two, up to 64 */
    /** Called on zeroed memory by dc_entity_add. A set does not call it: it takes over its bytes.
     */
    void (*construct)(void *user, void *value);
    /** Called once for each value that was constructed or taken over: when it is replaced or
     *  removed, goes with its entity or world, or was in a command that is dropped. */
    void (*destroy)(void *user, void *value);
    /** For a value that cannot be moved as bytes: makes `to`, and ends `from`, which is not
     *  destroyed afterwards. Setting such a component is DC_INVALID_ARGUMENT: add and modify it. */
    void (*move)(void *user, void *to, void *from);
    void *user;
} dc_component_desc;

/** Only the handle leads to it: dc_component_find does not. Fails with DC_DUPLICATE_NAME,
 *  DC_INVALID_ARGUMENT, or DC_WORLD_BUSY inside any callback, a plugin's entry included. */
DC_API dc_status dc_component_register(dc_world *world, const dc_component_desc *desc,
                                       dc_component *out);

#ifdef __cplusplus
}
#endif

#endif
