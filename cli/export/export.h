/* `diecast export`: what other tools need to know of a loaded project. Each returns an exit status.
 */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include <stdio.h>

#include "diecast/base.h"

/* A C and C++ header with a struct for each component. */
int cli_export_header(dc_world *world, FILE *out);

/* A JSON Schema for the project's prefab files. */
int cli_export_editor_schema(dc_world *world, FILE *out);

#endif
