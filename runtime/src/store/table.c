#include "store/table.h"

enum {
    FIRST_ITEMS = 64
};

/* The first page doubles until it is whole. The others come whole. */
static bool grow(const dc_allocator *allocator, dc__table *table, size_t item_size) {
    const uint32_t page = table->capacity / DC__TABLE_PAGE_ITEMS;
    const uint32_t held = table->capacity % DC__TABLE_PAGE_ITEMS;
    uint32_t items = DC__TABLE_PAGE_ITEMS;
    if (page == 0) {
        items = held ? held * 2 : FIRST_ITEMS;
    }
    if (!dc__reserve(allocator, (void *)&table->pages, &table->page_capacity, (size_t)page + 1,
                     sizeof *table->pages)) {
        return false;
    }
    void *block = dc__resize(allocator, held ? table->pages[page] : NULL, items * item_size);
    if (!block) {
        return false;
    }
    table->pages[page] = block;
    table->capacity += items - held;
    return true;
}

bool dc__table_reserve(const dc_allocator *allocator, dc__table *table, size_t count,
                       size_t item_size) {
    if (count > UINT32_MAX - DC__TABLE_PAGE_ITEMS) {
        return false;
    }
    while (table->capacity < count) {
        if (!grow(allocator, table, item_size)) {
            return false;
        }
    }
    return true;
}

void dc__table_free(const dc_allocator *allocator, dc__table *table) {
    for (size_t page = 0; page * DC__TABLE_PAGE_ITEMS < table->capacity; page++) {
        dc__free(allocator, table->pages[page]);
    }
    dc__free(allocator, (void *)table->pages);
    *table = (dc__table){0};
}
