/* An array in pages, indexed by entity. Growing it copies at most one page, and its new items are
 * left untouched, so they take no resident memory until they are used. */
#ifndef DIECAST_STORE_TABLE_H
#define DIECAST_STORE_TABLE_H

#include "base/memory.h"

enum {
    DC__TABLE_PAGE_ITEMS = 16384
};

/** Zero is empty. */
typedef struct dc__table {
    void **pages;
    uint32_t page_capacity;
    uint32_t capacity; /**< in items */
} dc__table;

/** Room for `count` items. False if memory ran out. */
bool dc__table_reserve(const dc_allocator *allocator, dc__table *table, size_t count,
                       size_t item_size);

void dc__table_free(const dc_allocator *allocator, dc__table *table);

static inline void *dc__table_at(const dc__table *table, uint32_t index, size_t item_size) {
    char *page = table->pages[index / DC__TABLE_PAGE_ITEMS];
    return page + (index % DC__TABLE_PAGE_ITEMS) * item_size;
}

#endif
