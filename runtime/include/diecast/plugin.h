/* Plugins: shared libraries, named in the manifest, that register systems and scripts.
 *
 *     DC_PLUGIN(world) {
 *         dc_system_register(world, &thrust);
 *         dc_script_register(world, &ball);
 *         return DC_OK;
 *     }
 *
 * The function runs each time that the library is loaded, as part of a reload that may yet be
 * rejected. So it only registers: anything else, such as adding an observer, belongs in a system's
 * `start` hook and is undone in its `stop` hook. If it or any registration fails, the reload is
 * rejected with DC_PLUGIN_ERROR. A rebuilt plugin starts with fresh static variables.
 *
 * A plugin does not link the library: it takes the dc_ functions from the program that loads it.
 * On Windows, both link diecast.dll. */
#ifndef DIECAST_PLUGIN_H
#define DIECAST_PLUGIN_H

#include "diecast/system.h"

/** Goes up whenever a plugin that was built for an earlier one would not work. */
#define DC_PLUGIN_ABI 1

#ifdef __cplusplus
#define DC_PLUGIN_EXPORT extern "C" DC_EXPORT
#else
#define DC_PLUGIN_EXPORT extern DC_EXPORT
#endif

/** Begins the definition of a plugin's one entry point. `world` names its parameter. */
#define DC_PLUGIN(world)                                                                           \
    DC_PLUGIN_EXPORT const uint32_t dc_plugin_abi;                                                 \
    const uint32_t dc_plugin_abi = DC_PLUGIN_ABI;                                                  \
    DC_PLUGIN_EXPORT dc_status dc_plugin_load(dc_world *(world));                                  \
    dc_status dc_plugin_load(dc_world *(world))

#endif
