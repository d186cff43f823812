/* Misspellings of our own keywords, which JSON Schema would let pass as another tool's. */
#ifndef DIECAST_SCHEMA_SLIPS_H
#define DIECAST_SCHEMA_SLIPS_H

#include "json/json.h"

/** Warns of each `x-` keyword or `format` of a schema that is one slip away from one of ours. */
void dc__schema_check_slips(dc__scope *scope, const dc_json *schema);

#endif
