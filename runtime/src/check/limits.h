/* The limits on one prefab: how deep it extends, how deep it nests, and how many entities it makes.
 */
#ifndef DIECAST_CHECK_LIMITS_H
#define DIECAST_CHECK_LIMITS_H

#include "shape/catalog.h"

/** False, with DC_LIMIT_EXCEEDED at the innermost cause, if the prefab is past one. A depth that a
 * loop accounts for is not reported again. */
bool dc__limits_check(dc__scope *scope, const dc__prefab *prefab, const dc_limits *limits);

#endif
