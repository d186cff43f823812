/* The system that battle.c and tested.c register. */
#ifndef POISON_H
#define POISON_H

#include <diecast/system.h>

extern const dc_system_desc poison_system;

#endif
