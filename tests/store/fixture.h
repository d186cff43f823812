/* A store with a few hand-made components, and no world. */
#ifndef DIECAST_TESTS_STORE_FIXTURE_H
#define DIECAST_TESTS_STORE_FIXTURE_H

#include "store/edit.h"
#include "store/notify.h"
#include "store/query.h"
#include "store/tree.h"
#include "support/allocator.h"
#include "support/suite.h"

/** Each but LABEL and TEXT starts with an int32_t, whose default is 100 times its id. */
enum {
    SMALL = 1, /**< 4 bytes */
    TRIPLE,    /**< 12 bytes */
    LARGE,     /**< 300 bytes */
    NEEDY,     /**< 8 bytes; requires SMALL and LABEL */
    LABEL,
    TEXT, /**< one string */
    COMPONENT_END
};

enum {
    LARGE_SIZE = 300
};

extern const dc__layout LAYOUTS[COMPONENT_END];
extern counting_allocator memory;
extern dc_allocator allocator;
extern dc__store *store;

/** Gives each test a new `store`, and checks that it leaks nothing. */
void add_store_fixture(TCase *tests);

dc__store *new_store(void);

/** An entity without components. */
dc_entity create(void);

dc_entity create_with(uint32_t component, int32_t number);
dc_status set_number(dc_entity entity, uint32_t component, int32_t number);
void set_text(dc_entity entity, const char *text);
void give_name(dc_entity entity, const char *key, uint32_t copy);

bool has(dc_entity entity, uint32_t component);
bool is_enabled(dc_entity entity, uint32_t component);
void *cell_of(dc_entity entity, uint32_t component);
int32_t number_of(dc_entity entity, uint32_t component);

dc_query query_of(const dc_term *terms, size_t count);
size_t count_since(dc_query query, uint64_t since);

#define QUERY(...) query_of((dc_term[]){__VA_ARGS__}, DC__COUNT_OF(((dc_term[]){__VA_ARGS__})))
#define assert_same(a, b) ck_assert_uint_eq((a).bits, (b).bits)

#endif
