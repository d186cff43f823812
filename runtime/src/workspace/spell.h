/* How a name is written where it stands. */
#ifndef DIECAST_WORKSPACE_SPELL_H
#define DIECAST_WORKSPACE_SPELL_H

#include "mention/mention.h"

/** The result may be `name` itself. JSON's own escapes are not in it. */
const char *dc__spell(dc__arena *arena, dc__spelling spelling, const char *name);

#endif
