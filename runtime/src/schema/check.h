/* JSON Schema's assertions, applied to a JSON value. */
#ifndef DIECAST_SCHEMA_CHECK_H
#define DIECAST_SCHEMA_CHECK_H

#include "schema/type.h"

typedef enum dc__check_mode {
    DC__CHECK_ALL,
    DC__CHECK_TYPES /**< only `type`, and closed objects: what holds in every layer of a `json`
                       value */
} dc__check_mode;

/** Reports each failed assertion at the value or key that it is about, calling the value `label`
 *  ("Health", say; members become "Health.max"). True if there was none.
 *
 *  Where a rule describes a stored struct, unknown members are the caller's to report. Where it
 *  describes a prefab or entity reference, null is allowed. A null rule allows anything. */
bool dc__check(dc__scope *scope, const dc__rule *rule, const dc_json *value, const char *label,
               dc__check_mode mode);

typedef void dc__prefab_name_fn(void *user, const dc_json *name);

/** Visits each string in a `json` value to which a `"format": "prefab"` applies in format 2. */
void dc__visit_prefab_names(dc__scope *scope, const dc__rule *rule, const dc_json *value,
                            dc__prefab_name_fn *visit, void *user);

/** As dc__check with DC__CHECK_ALL, without a word. */
bool dc__accepts(dc__scope *scope, const dc__rule *rule, const dc_json *value);

#endif
