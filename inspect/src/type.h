/* A field's type, as much of it as the page needs to choose and fill an editor. */
#ifndef DIECAST_INSPECT_TYPE_H
#define DIECAST_INSPECT_TYPE_H

#include "diecast/schema.h"
#include "shared/message.h"

/* The Type of page/value.js. What lies very deep in it, or past very many others, is "json". */
cJSON *dc__page_type(const dc_type *type);

bool dc__is_number_type(const dc_type *type);

#endif
