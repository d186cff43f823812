/* Names that a sheet has in another letter case. One that could mean two stays as it is. */
#ifndef CLI_TABLE_SPELLING_H
#define CLI_TABLE_SPELLING_H

#include "diecast/schema.h"

/* "HEALTH.MAX" as "Health.max". The caller frees it. */
char *cli_respell_field(const dc_world *world, const char *title);

/* The type is an enum, or an optional one. */
const char *cli_respell_enum(const dc_type *type, const char *text);

#endif
