/* The whole of Diecast's API. base.h states the conventions. */
#ifndef DIECAST_DIECAST_H
#define DIECAST_DIECAST_H

#include "diecast/base.h"
#include "diecast/commands.h"
#include "diecast/entity.h"
#include "diecast/host.h"
#include "diecast/json.h"
#include "diecast/language.h"
#include "diecast/lookup.h"
#include "diecast/observer.h"
#include "diecast/plugin.h"
#include "diecast/prefab.h"
#include "diecast/query.h"
#include "diecast/report.h"
#include "diecast/save.h"
#include "diecast/schema.h"
#include "diecast/state.h"
#include "diecast/system.h"
#include "diecast/transform.h"
#include "diecast/value.h"
#include "diecast/world.h"

#endif
