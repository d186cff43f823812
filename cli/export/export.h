/* `diecast export`: what other tools need to know of a project. The caller frees each text. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "common/call.h"
#include "diecast/base.h"

typedef char *cli_export_fn(dc_world *world);

typedef struct cli_header_names {
    const char *prefix; /* of every type's name; may be empty */
    const char *space;  /* the namespace in C++, or null */
} cli_header_names;

/* A C and C++ header with a struct for each component. */
char *cli_export_header(dc_world *world, cli_header_names chosen);

/* A JSON Schema for the project's prefab files. */
char *cli_export_editor_schema(dc_world *world);

/* Annotations for LuaLS: the API, and a class for each component. */
char *cli_export_lua_types(dc_world *world);

/* Loads a project without its code, and runs an export. Returns an exit status; `*text` is
 * null unless that is CLI_FINE. */
int cli_export_project(cli_call *call, const char *folder, cli_export_fn *function, char **text);

#endif
