/* The plugin's systems. The manifest decides which of them run, on what, and in what order. */
#ifndef ASTEROIDS_SYSTEMS_H
#define ASTEROIDS_SYSTEMS_H

#include <diecast/system.h>

/* flight.c */
extern const dc_system_desc turn_system;
extern const dc_system_desc thrust_system;
extern const dc_system_desc shoot_system;
extern const dc_system_desc spin_system;
extern const dc_system_desc drag_system;
extern const dc_system_desc wrap_system;

/* combat.c */
extern const dc_system_desc shield_system;
extern const dc_system_desc collide_system;
extern const dc_system_desc score_system;
extern const dc_system_desc shatter_system;
extern const dc_system_desc waves_system;

#endif
