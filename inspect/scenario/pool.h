/* Memory that is freed all at once, and texts in it.
 *
 * A pool notes that memory ran out, and its texts are then empty or cut short. So only code that
 * asks for a block checks for null, and the pool's owner looks at `exhausted` at the end. */
#ifndef DIECAST_SCENARIO_POOL_H
#define DIECAST_SCENARIO_POOL_H

#include <stdarg.h>

#include "compiler.h"
#include "diecast/json.h"

typedef struct dc__pool {
    const dc_world *world; /* whose allocator it uses */
    union dc__pool_block *newest;
    bool exhausted;
} dc__pool;

/* Zeroed. Null if memory ran out. */
void *dc__pool_allocate(dc__pool *pool, size_t count, size_t size);

/* `items` if they have room for `wanted`, or else a larger copy that ends in zeroes; or null. */
void *dc__pool_reserve(dc__pool *pool, void *items, size_t *capacity, size_t wanted, size_t size);

/* Frees what was allocated since `newest` had this value; with null, everything. */
void dc__pool_release(dc__pool *pool, const union dc__pool_block *mark);

/* For a call that can fail only for want of memory. True for DC_OK. */
bool dc__pool_require(dc__pool *pool, dc_status status);

const char *dc__pool_format(dc__pool *pool, const char *format, ...) DC__PRINTF(2, 3);
const char *dc__pool_vformat(dc__pool *pool, const char *format, va_list arguments);

/* Null gives null. */
const char *dc__pool_copy(dc__pool *pool, const char *text);

/* Moves one of the library's texts into the pool. One without data gives null. */
const char *dc__pool_take(dc__pool *pool, dc_text *text);

/* A value as JSON. Null gives null. */
const char *dc__pool_print(dc__pool *pool, const dc_json *value);

/* A value for people to read: spaced, and with only the start of a long array or object. */
const char *dc__pool_show(dc__pool *pool, const dc_json *value);

#endif
