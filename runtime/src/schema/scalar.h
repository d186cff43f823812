/* Bools, numbers and enums, between JSON and their stored bytes. Nothing else encodes them. */
#ifndef DIECAST_SCHEMA_SCALAR_H
#define DIECAST_SCHEMA_SCALAR_H

#include "schema/type.h"

/** Whether a number kind holds a JSON number: an integer in range, or a real that stays finite. */
bool dc__number_fits(dc_kind kind, const dc_json *number);

/** Stores a number that fits. A float kind also takes NaN and infinities. */
void dc__number_store(dc_kind kind, const dc_json *number, void *out);
dc_json dc__number_load(dc_kind kind, const void *value);

/** Stores a bool, a number or an enum's name. False if the type is another, or cannot hold it. */
bool dc__scalar_store(const dc_type *type, const dc_json *json, void *out);

/** The reverse, also for a string, whose text it borrows; DC_JSON_ABSENT for any other type. An
 * enum index that is out of range, as a system might leave, is the first name. */
dc_json dc__scalar_load(const dc_type *type, const void *value);

#endif
