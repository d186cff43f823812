/* Keys that stand twice in one object. */
#ifndef DIECAST_JSON_REPEATS_H
#define DIECAST_JSON_REPEATS_H

#include "json/json.h"

typedef struct dc__repeat {
    dc__name key;
    const char *first_at;
} dc__repeat;

typedef DC__LIST(dc__repeat) dc__repeats;

/** Keeps the first member of each key, and all comments, and lists the others in the scope's arena.
 *  Returns how many are left. The time is proportional to the count. */
uint32_t dc__repeats_drop(dc__scope *scope, dc__repeats *repeats, dc_json *members, uint32_t count);

/** Raises DC_DUPLICATE_KEY for each. */
void dc__repeats_report(dc__scope *scope, const dc__repeats *repeats);

#endif
