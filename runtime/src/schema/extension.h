/* The keywords that project format 2 adds: x-key, x-has, and "format": "file" with x-folder. */
#ifndef DIECAST_SCHEMA_EXTENSION_H
#define DIECAST_SCHEMA_EXTENSION_H

#include "schema/view.h"

/** Reads them into a type whose members are finished, and reports those that do not suit it. */
void dc__type_extend(dc__arena *arena, dc_type *type, const dc__view *view);

#endif
