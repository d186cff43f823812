#include "scenario/pool.h"

#include <stdio.h>
#include <string.h>

#include "diecast/system.h"

enum {
    MOST_SHOWN = 50 /* items of one array or object */
};

typedef union dc__pool_block {
    union dc__pool_block *older;
    max_align_t alignment;
} dc__pool_block;

void *dc__pool_allocate(dc__pool *pool, size_t count, size_t size) {
    const bool fits = count <= (SIZE_MAX - sizeof(dc__pool_block)) / size;
    dc__pool_block *block =
        fits ? dc_world_realloc(pool->world, NULL, sizeof *block + count * size) : NULL;
    if (!block) {
        pool->exhausted = true;
        return NULL;
    }
    block->older = pool->newest;
    pool->newest = block;
    return memset(block + 1, 0, count * size);
}

void *dc__pool_reserve(dc__pool *pool, void *items, size_t *capacity, size_t wanted, size_t size) {
    if (wanted <= *capacity) {
        return items;
    }
    void *larger = dc__pool_allocate(pool, 2 * wanted, size);
    if (larger && items) {
        memcpy(larger, items, *capacity * size);
    }
    *capacity = larger ? 2 * wanted : *capacity;
    return larger;
}

void dc__pool_release(dc__pool *pool, const dc__pool_block *mark) {
    while (pool->newest != mark) {
        dc__pool_block *block = pool->newest;
        pool->newest = block->older;
        dc_world_realloc(pool->world, block, 0);
    }
}

bool dc__pool_require(dc__pool *pool, dc_status status) {
    pool->exhausted |= status != DC_OK;
    return status == DC_OK;
}

const char *dc__pool_vformat(dc__pool *pool, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length < 0 ? NULL : dc__pool_allocate(pool, (size_t)length + 1, 1);
    if (text) {
        (void)vsnprintf(text, (size_t)length + 1, format, again);
    }
    va_end(again);
    return text ? text : "";
}

const char *dc__pool_format(dc__pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = dc__pool_vformat(pool, format, arguments);
    va_end(arguments);
    return text;
}

const char *dc__pool_copy(dc__pool *pool, const char *text) {
    return text ? dc__pool_format(pool, "%s", text) : NULL;
}

const char *dc__pool_take(dc__pool *pool, dc_text *text) {
    const char *copy = dc__pool_copy(pool, text->data);
    dc_text_free(text);
    return copy;
}

const char *dc__pool_print(dc__pool *pool, const dc_json *value) {
    dc_text text = {0};
    if (value && !dc__pool_require(pool, dc_json_print(value, &text))) {
        return "";
    }
    return dc__pool_take(pool, &text);
}

const char *dc__pool_show(dc__pool *pool, const dc_json *value) {
    const dc_json_kind kind = dc_json_kind_of(value);
    if (kind != DC_JSON_ARRAY && kind != DC_JSON_OBJECT) {
        return value ? dc__pool_print(pool, value) : "nothing";
    }
    const char *items = "";
    for (size_t i = 0; i < dc_json_count(value) && i < MOST_SHOWN; i++) {
        const dc_json *item = dc_json_item(value, i);
        const char *key = dc_json_key(item);
        items = dc__pool_format(pool, "%s%s%s%s", items, i ? ", " : "",
                                key ? dc__pool_format(pool, "\"%s\": ", key) : "",
                                dc__pool_show(pool, item));
    }
    const char *rest = dc_json_count(value) > MOST_SHOWN ? ", ..." : "";
    return dc__pool_format(pool, kind == DC_JSON_ARRAY ? "[%s%s]" : "{%s%s}", items, rest);
}
