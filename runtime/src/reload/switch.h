/* A change of one live entity's definition: a reload of that entity alone. */
#ifndef DIECAST_RELOAD_SWITCH_H
#define DIECAST_RELOAD_SWITCH_H

#include "reload/shortcut.h"

/** As dc_entity_switch, or dc_entity_become for a prefab that is not null. */
dc_status dc__stage_switch(dc__stage *stage, dc_entity entity, const dc__switch *request);

/** As dc_entity_reset. */
dc_status dc__stage_reset(dc__stage *stage, dc_entity entity);

#endif
