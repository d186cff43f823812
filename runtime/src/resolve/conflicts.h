/* Finds the plain values of one mod that discard what another has stated. */
#ifndef DIECAST_RESOLVE_CONFLICTS_H
#define DIECAST_RESOLVE_CONFLICTS_H

#include "expression/constants.h"
#include "schema/type.h"

/** Gives DC_PATCH_CONFLICT for the last of the statements about a component, or without a `type`
 *  about a constant. They come earliest first. */
void dc__conflicts_check(dc__scope *scope, const char *name, const dc_type *type,
                         const dc__mod_statement *statements, uint32_t count);

#endif
