/* The standard systems. Like anyone's, they use only the public API. */
#ifndef DIECAST_SYSTEMS_SYSTEMS_H
#define DIECAST_SYSTEMS_SYSTEMS_H

#include "diecast/system.h"

/** A need of one float field. */
#define DC__READS_FLOAT(component, field) DC_READ_FIELD(component, field, DC_KIND_FLOAT)
#define DC__WRITES_FLOAT(component, field) DC_WRITE_FIELD(component, field, DC_KIND_FLOAT)

extern const dc_system_desc dc__movement_system;
extern const dc_system_desc dc__pointer_system;
extern const dc_system_desc dc__spawner_system;
extern const dc_system_desc dc__transform_system;

/** Called for each new world. */
dc_status dc__standard_systems_register(dc_world *world);

#endif
