#include "base/arena.h"

#include <stdio.h>

enum {
    FIRST_PAGE = 512,
    LARGEST_PAGE = 256 * 1024
};

struct dc__arena_page {
    dc__arena_page *previous;
    size_t size;
    char bytes[];
};

struct dc__cleanup {
    dc__cleanup *previous;
    dc__cleanup_fn *run;
    void *object;
};

static void run_cleanups(dc__arena *arena, const dc_allocator *allocator,
                         const dc__cleanup *until) {
    while (arena->cleanups != until) {
        const dc__cleanup *cleanup = arena->cleanups;
        arena->cleanups = cleanup->previous;
        cleanup->run(allocator, cleanup->object);
    }
}

void dc__arena_free(dc__arena *arena, const dc_allocator *allocator) {
    run_cleanups(arena, allocator, NULL);
    while (arena->page) {
        dc__arena_page *page = arena->page;
        arena->page = page->previous;
        dc__free(allocator, page);
    }
    dc__free(allocator, arena->spare);
    *arena = (dc__arena){.scope = arena->scope};
}

static dc__arena_page *add_page(dc__arena *arena, size_t size) {
    dc__arena_page *page = arena->spare;
    if (page && page->size >= size) {
        arena->spare = NULL;
    } else {
        page = dc__alloc(dc__scope_allocator(arena->scope), sizeof *page + size);
        if (!page) {
            return NULL;
        }
        page->size = size;
    }
    page->previous = arena->page;
    arena->page = page;
    return page;
}

static void *try_refill(dc__arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = dc__align(size, 8);
    const size_t usual = arena->page_size ? arena->page_size : FIRST_PAGE;
    if (size > usual / 2) {
        /* A page of its own, so that the rest of the current one is not wasted. */
        dc__arena_page *own = add_page(arena, size);
        arena->page_size = usual < LARGEST_PAGE ? usual + usual / 2 / 8 * 8 : usual;
        return own ? own->bytes : NULL;
    }
    dc__arena_page *page =
        add_page(arena, arena->spare && arena->spare->size > 2 * size ? arena->spare->size : usual);
    if (!page) {
        return NULL;
    }
    arena->page_size = usual < LARGEST_PAGE ? usual * 2 : usual;
    arena->next = page->bytes + size;
    arena->end = page->bytes + page->size;
    return page->bytes;
}

void *dc__arena_refill(dc__arena *arena, size_t size) {
    return dc__scope_require(arena->scope, try_refill(arena, size));
}

void *dc__arena_copy(dc__arena *arena, const void *bytes, size_t size) {
    void *copy = dc__arena_take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *dc__arena_strndup(dc__arena *arena, const char *text, size_t length) {
    char *copy = dc__arena_take(arena, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *dc__arena_strdup(dc__arena *arena, const char *text) {
    return dc__arena_strndup(arena, text, strlen(text));
}

char *dc__arena_vformat(dc__arena *arena, const char *format, va_list arguments) {
    va_list measuring;
    va_copy(measuring, arguments);
    const int length = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    const size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = dc__arena_alloc(arena, size);
    (void)vsnprintf(text, size, format, arguments);
    return text;
}

char *dc__arena_format(dc__arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = dc__arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void dc__arena_defer(dc__arena *arena, dc__cleanup_fn *cleanup, void *object) {
    const bool fits = sizeof(dc__cleanup) < (size_t)(arena->end - arena->next);
    dc__cleanup *entry =
        fits ? dc__arena_take(arena, sizeof *entry) : try_refill(arena, sizeof *entry);
    if (!entry) {
        cleanup(dc__scope_allocator(arena->scope), object);
        dc__scope_abandon(arena->scope, DC_OUT_OF_MEMORY);
    }
    *entry = (dc__cleanup){arena->cleanups, cleanup, object};
    arena->cleanups = entry;
}

dc__arena_mark dc__arena_save(const dc__arena *arena) {
    return (dc__arena_mark){arena->page, arena->next, arena->end, arena->cleanups};
}

void dc__arena_rewind(dc__arena *arena, dc__arena_mark mark) {
    const dc_allocator *allocator = dc__scope_allocator(arena->scope);
    run_cleanups(arena, allocator, mark.cleanups);
    while (arena->page != mark.page) {
        dc__arena_page *page = arena->page;
        arena->page = page->previous;
        /* The largest page is kept, so that a loop of saves and rewinds stops allocating. */
        if (!arena->spare || arena->spare->size < page->size) {
            dc__arena_page *smaller = arena->spare;
            arena->spare = page;
            page = smaller;
        }
        dc__free(allocator, page);
    }
    arena->next = mark.next;
    arena->end = mark.end;
}

void *dc__list_move(dc__arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    if (*capacity >= UINT32_MAX / 2) {
        dc__scope_abandon(arena->scope, DC_OUT_OF_MEMORY);
    }
    const uint32_t grown = *capacity ? *capacity * 2 : 4;
    void *moved = dc__arena_take(arena, grown * item_size);
    if (items) {
        memcpy(moved, items, *capacity * item_size);
    }
    *capacity = grown;
    return moved;
}
