/* Loading a project for a command, and saying why it does not load. */
#ifndef CLI_PROJECT_H
#define CLI_PROJECT_H

#include "common/call.h"
#include "diecast/json.h"
#include "diecast/world.h"

/* What every command that loads a project takes, among its `options`. */
#define CLI_PROJECT_OPTIONS                                                                        \
    {"--with", "FOLDER", "add this mod after the manifest's; may be repeated"}, {                  \
        "--const", "NAME=VALUE", "restate a constant after all mods; may be repeated"              \
    }

/* The folders of --with, as a descriptor takes them. One that is not there from the current folder
 * is left to start in the project's. The caller frees them. */
cli_strings cli_project_mods(const cli_call *call);

/* A world for a tool: it spawns nothing, and honours --no-plugins. */
dc_world_desc cli_project_definitions(const cli_call *call, const char *folder);

/* Makes an empty world that logs to standard error, with --const, and with --with unless the
 * descriptor has `mods`. Null, with a message, if it cannot. */
dc_world *cli_project_create(cli_call *call, dc_world_desc desc);

/* CLI_FINE if a load got far enough to judge the project, and so has a report. Otherwise it says
 * why not, and returns the exit status. */
int cli_project_check_found(cli_call *call, const char *folder, dc_status status,
                            const dc_report *report);

/* Prints a load's diagnostics to standard error, and returns the exit status. */
int cli_project_judge(cli_call *call, const char *folder, dc_status status,
                      const dc_report *report);

/* Makes a world, loads it and judges the load. `*world` is null unless the result is CLI_FINE. */
int cli_project_load(cli_call *call, dc_world_desc desc, dc_world **world);

/* The folder's manifest as it is written; null if there is none, or it is not JSON. */
dc_json_document *cli_project_read_manifest(const char *folder);

/* Whether the folder has a manifest.json, schemas/ or prefabs/. */
bool cli_project_is_in(const char *folder);

#endif
