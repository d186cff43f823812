/* A project's components, compiled from its schema files and labels. */
#ifndef DIECAST_SCHEMA_SCHEMA_H
#define DIECAST_SCHEMA_SCHEMA_H

#include "schema/component.h"

typedef struct dc__id_list {
    const uint32_t *items;
    uint32_t count;
} dc__id_list;

/** Immutable. Its region holds every component's. */
typedef struct dc__schemas {
    dc__region *region;
    uint32_t format; /**< the manifest's */
    dc__names names;
    const dc__component *const *components; /**< by id, below names.count; null where not defined */
    const dc__id_list
        *required;   /**< by id: all that it requires, directly or not, sorted, without itself */
    bool incomplete; /**< a schema file did not parse, so an unknown component may be in it */
} dc__schemas;

/** Compiles what has changed since `previous`, which is null or had no errors, and returns
 *  `previous` itself if nothing has. Every file that the result depends on is opened, changed or
 * not. A component that is kept may hold an older manifest than the input's. */
const dc__schemas *dc__schemas_compile(dc__scope *scope, const dc__schemas *previous,
                                       const dc__schema_input *input);

static inline const dc__component *dc__schemas_component(const dc__schemas *schemas, uint32_t id) {
    return id < schemas->names.count ? schemas->components[id] : NULL;
}

/** The id of a component that a file names, or 0, which is an error unless the schemas are
 *  incomplete. */
uint32_t dc__schemas_look_up(dc__scope *scope, const dc__schemas *schemas, dc__name name);

/** The end of a message about a missing component: where to get its schema, or "". */
const char *dc__standard_schema_hint(dc__arena *arena, const char *name);

/** Whether one component requires another, directly or not. */
bool dc__schemas_requires(const dc__schemas *schemas, uint32_t component, uint32_t other);

#endif
