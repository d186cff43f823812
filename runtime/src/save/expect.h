/* Reading a save trusts nothing. Each of these gives what is asked for, or else reports
 * DC_INVALID_SAVE and abandons the task. */
#ifndef DIECAST_SAVE_EXPECT_H
#define DIECAST_SAVE_EXPECT_H

#include "base/scope.h"
#include "json/json.h"

_Noreturn void dc__save_refuse(dc__scope *scope, const dc_json *at, const char *problem);

static inline void dc__save_require(dc__scope *scope, bool condition, const dc_json *at,
                                    const char *problem) {
    if (!condition) {
        dc__save_refuse(scope, at, problem);
    }
}

/** With DC_JSON_ABSENT, of any kind. */
const dc_json *dc__save_member(dc__scope *scope, const dc_json *object, const char *key,
                               dc_json_kind kind);

const char *dc__save_string(dc__scope *scope, const dc_json *value);
uint64_t dc__save_number(dc__scope *scope, const dc_json *value);

/** A whole number below `end`. */
uint32_t dc__save_index(dc__scope *scope, const dc_json *value, uint32_t end);

/** The id of a live or free entity. */
dc_entity dc__save_id(dc__scope *scope, const dc_json *value);

#endif
