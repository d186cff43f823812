/* Optionals and unions as their JSON shows them: as what they hold. */
#ifndef DIECAST_SHARED_HELD_H
#define DIECAST_SHARED_HELD_H

#include "diecast/schema.h"

/* For an optional its value's type, and for a union the alternative whose tag `value` has. Any
 * other type is returned as it is, as is a union without such a tag. Either may be null. */
const dc_type *dc__type_held(const dc_type *type, const dc_json *value);

#endif
