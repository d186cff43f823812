/* The plugin's scripts. An entity runs those that its Script component names. */
#ifndef BREAKOUT_SCRIPTS_H
#define BREAKOUT_SCRIPTS_H

#include <diecast/system.h>

extern const dc_script_desc ball_script;
extern const dc_script_desc lamp_script;
extern const dc_script_desc steer_script;
extern const dc_script_desc wall_script;

#endif
