/* From a value as tools show it to the statement that gives it. */
#ifndef DIECAST_EDIT_VALUE_H
#define DIECAST_EDIT_VALUE_H

#include "edit/address.h"

/** Within a task: a stored component as JSON, in the edit's arena. */
const dc_json *dc__stored_as_json(dc__edit *edit, const dc_type *type, const void *value,
                                  const dc__value_style *style);

/** Within a task: records the statement. `holder` is the live entity that has the value, in which
 *  nothing is an operator; or null. */
void dc__value_state(dc__edit *edit, const dc__edit_target *target, const dc__edit_field *field,
                     const dc_json *value, dc_entity holder);

#endif
