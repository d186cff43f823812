#include "fixture.h"

#define STRUCT_OF(bytes) (&(const dc_type){.kind = DC_KIND_STRUCT, .size = (bytes), .alignment = 4})

static const dc_type TEXT_TYPE = {.kind = DC_KIND_STRING,
                                  .size = sizeof(void *),
                                  .alignment = 8,
                                  .blocks = (const uint32_t[]){0},
                                  .block_count = 1};

const dc__layout LAYOUTS[COMPONENT_END] = {
    [SMALL] = {STRUCT_OF(4), (const int32_t[1]){100 * SMALL}},
    [TRIPLE] = {STRUCT_OF(12), (const int32_t[3]){100 * TRIPLE}},
    [LARGE] = {STRUCT_OF(LARGE_SIZE), (const int32_t[LARGE_SIZE / 4]){100 * LARGE}},
    [NEEDY] = {STRUCT_OF(8),
               (const int32_t[2]){100 * NEEDY},
               {(const uint32_t[]){SMALL, LABEL}, 2}},
    [LABEL] = {STRUCT_OF(0)},
    [TEXT] = {&TEXT_TYPE},
};

counting_allocator memory;
dc_allocator allocator;
dc__store *store;

dc__store *new_store(void) {
    dc__store *made = dc__store_create(&allocator);
    assert_ok(dc__store_stage_layouts(made, (dc__layouts){LAYOUTS, COMPONENT_END}));
    dc__store_commit_layouts(made);
    return made;
}

static void set_up(void) {
    allocator = counting_allocator_for(&memory);
    store = new_store();
}

static void tear_down(void) {
    dc__store_free(store);
    ck_assert_int_eq(memory.blocks, 0);
}

void add_store_fixture(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
}

dc_entity create(void) {
    uint32_t empty = 0;
    if (dc__store_archetype(store, (dc__id_list){0}, &empty) != DC_OK ||
        dc__store_reserve_rows(store, empty, 1) != DC_OK ||
        dc__store_reserve_entities(store, 1, false) != DC_OK) {
        ck_abort_msg("no room for an entity");
    }
    const dc_entity entity = dc__store_take_id(store);
    dc__store_place(store, entity, empty, NULL, (dc__tag){0});
    return entity;
}

dc_entity create_with(uint32_t component, int32_t number) {
    const dc_entity entity = create();
    assert_ok(set_number(entity, component, number));
    return entity;
}

dc_status set_number(dc_entity entity, uint32_t component, int32_t number) {
    int32_t value[LARGE_SIZE / 4];
    for (size_t i = 0; i < DC__COUNT_OF(value); i++) {
        value[i] = number;
    }
    return dc__edit_set(store, entity, component, value);
}

void set_text(dc_entity entity, const char *text) {
    const dc__block *block = dc__block_own_text(&allocator, text, strlen(text));
    assert_ok(dc__edit_set(store, entity, TEXT, (const void *)&block));
    dc__block_release(&allocator, block);
}

void give_name(dc_entity entity, const char *key, uint32_t copy) {
    const dc__block *block = dc__block_own_text(&allocator, key, strlen(key));
    assert_ok(dc__store_reserve_entities(store, 0, true));
    dc__tree_rename(store, entity, (dc__child_name){block, copy});
    dc__block_release(&allocator, block);
}

static uint32_t column_of(dc_entity entity, uint32_t component) {
    return dc__store_column(store, dc__store_row(store, entity).archetype, component);
}

bool has(dc_entity entity, uint32_t component) {
    return column_of(entity, component) != DC__NONE;
}

bool is_enabled(dc_entity entity, uint32_t component) {
    return has(entity, component) &&
           dc__store_is_enabled(store, dc__store_row(store, entity), column_of(entity, component));
}

void *cell_of(dc_entity entity, uint32_t component) {
    return dc__store_cell(store, dc__store_row(store, entity), column_of(entity, component));
}

int32_t number_of(dc_entity entity, uint32_t component) {
    const int32_t *cell = has(entity, component) ? cell_of(entity, component) : NULL;
    return cell ? *cell : -1;
}

dc_query query_of(const dc_term *terms, size_t count) {
    dc_query query = {0};
    assert_ok(dc__query_create(store, terms, count, &query));
    return query;
}

static void count_view(dc_view *view, void *user) {
    *(size_t *)user += view->count;
}

size_t count_since(dc_query query, uint64_t since) {
    size_t count = 0;
    dc__query_each(store, query, since, count_view, &count);
    return count;
}
