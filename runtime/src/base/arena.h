/* Memory that is freed all at once. Running out of it abandons the scope's task (see scope.h), so
 * none of these functions returns null. */
#ifndef DIECAST_BASE_ARENA_H
#define DIECAST_BASE_ARENA_H

#include "base/abandon.h"
#include "compiler.h"

#include <stdarg.h>
#include <string.h>

typedef struct dc__arena_page dc__arena_page;
typedef struct dc__cleanup dc__cleanup;

typedef void dc__cleanup_fn(const dc_allocator *allocator, void *object);

typedef struct dc__arena {
    dc__scope *scope; /**< allocating is allowed only while this scope runs a task */
    char *next;
    char *end;
    dc__arena_page *page;
    dc__arena_page *spare;
    dc__cleanup *cleanups;
    size_t page_size;
} dc__arena;

typedef struct dc__arena_mark {
    dc__arena_page *page;
    char *next;
    char *end;
    dc__cleanup *cleanups;
} dc__arena_mark;

/** Runs the cleanups, latest first, and frees the memory. */
void dc__arena_free(dc__arena *arena, const dc_allocator *allocator);

void *dc__arena_refill(dc__arena *arena, size_t size);

/** Uninitialised, and aligned to 8 bytes. */
static inline void *dc__arena_take(dc__arena *arena, size_t size) {
    if (size >= (size_t)(arena->end - arena->next)) {
        return dc__arena_refill(arena, size);
    }
    void *block = arena->next;
    arena->next += dc__align(size, 8);
    return block;
}

/** Zeroed. */
static inline void *dc__arena_alloc(dc__arena *arena, size_t size) {
    return memset(dc__arena_take(arena, size), 0, size);
}

#define DC__NEW(arena, type) ((type *)dc__arena_alloc(arena, sizeof(type)))
#define DC__NEW_ARRAY(arena, type, count)                                                          \
    ((type *)dc__arena_alloc(arena, sizeof(type) * (size_t)(count)))

void *dc__arena_copy(dc__arena *arena, const void *bytes, size_t size);
char *dc__arena_strndup(dc__arena *arena, const char *text, size_t length);
char *dc__arena_strdup(dc__arena *arena, const char *text);
char *dc__arena_format(dc__arena *arena, const char *format, ...) DC__PRINTF(2, 3);
char *dc__arena_vformat(dc__arena *arena, const char *format, va_list arguments) DC__PRINTF(2, 0);

/** Calls `cleanup` when the arena is freed, or at once if there is no memory to remember it. */
void dc__arena_defer(dc__arena *arena, dc__cleanup_fn *cleanup, void *object);

/** Rewinding frees what came after the mark, and runs its cleanups. */
dc__arena_mark dc__arena_save(const dc__arena *arena);
void dc__arena_rewind(dc__arena *arena, dc__arena_mark mark);

/** An array that grows in an arena. Zero is empty. */
#define DC__LIST(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/** Appends an item. The list is evaluated more than once, and the item must not touch it. */
#define DC__PUSH(arena, list, ...)                                                                 \
    ((list)->items = dc__list_grow(arena, (void *)(list)->items, (list)->count, &(list)->capacity, \
                                   sizeof(*(list)->items)),                                        \
     (void)((list)->items[(list)->count++] = (__VA_ARGS__)))

void *dc__list_move(dc__arena *arena, const void *items, uint32_t *capacity, size_t item_size);

static inline void *dc__list_grow(dc__arena *arena, void *items, uint32_t count, uint32_t *capacity,
                                  size_t item_size) {
    return count < *capacity ? items : dc__list_move(arena, items, capacity, item_size);
}

#endif
