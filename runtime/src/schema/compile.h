/* One schema file, or one label, compiled on its own. */
#ifndef DIECAST_SCHEMA_COMPILE_H
#define DIECAST_SCHEMA_COMPILE_H

#include "schema/component.h"

/** Immutable. Its component's region owns it, and holds its files. */
typedef struct dc__compiled {
    dc__component component;         /**< only the region is set for a file of shared parts */
    const dc__source *source;        /**< null for a label */
    const dc__source *const *opened; /**< the other files that its $refs reach */
    uint32_t opened_count;
} dc__compiled;

/** The source must have a root. */
const dc__compiled *dc__compile_file(dc__scope *scope, const dc__schema_input *input,
                                     const dc__source *source);

const dc__compiled *dc__compile_label(dc__scope *scope, dc__name name, dc__region *manifest);

/** Compiles one schema that refers to no other file, such as that of a system's parameters. */
const dc__component *dc__component_compile(dc__scope *scope, const char *name,
                                           const dc__source *source);

#endif
