#include "save/values.h"

#include "save/expect.h"
#include "schema/value_read.h"

/* Writing */

typedef struct written_value {
    dc__block_table *table;
    uint32_t type_row;
    const char *start;
} written_value;

/* The field that a block stands in. A row serves one field, so a reader knows its one type. */
typedef struct field_key {
    const dc_type *type;
    uint32_t type_row;
    uint32_t offset;
} field_key;

static uint64_t row_by_text(dc__block_table *table, field_key key, const void *field) {
    dc__arena *arena = &table->scope->arena;
    if (!table->scratch) {
        table->scratch = dc__writer_new(arena);
    }
    dc__writer *scratch = table->scratch;
    scratch->length = 0;
    scratch->needs_comma = false;
    dc__write_bytes(scratch, (const char *)&key, sizeof key);
    dc__value_write(scratch, key.type, field,
                    &(dc__value_style){table->prefabs, .skip_transient = true});
    dc__write_bytes(scratch, "", 1);
    dc__scope_require_ok(table->scope, scratch->failed ? DC_OUT_OF_MEMORY : DC_OK);
    dc__map_entry *entry = dc__map_put_copy(arena, &table->by_text, scratch->data, scratch->length);
    if (entry->number == 0) {
        DC__PUSH(arena, &table->rows, (const char *)entry->key + sizeof key);
        entry->number = table->rows.count;
    }
    return entry->number;
}

/* Rows count from 1 here, so that a new entry is 0. */
static uint64_t row_of(dc__block_table *table, field_key key, const void *field) {
    const dc__block *block = dc__block_at(field);
    if (atomic_load_explicit(&block->references, memory_order_relaxed) <= 1) {
        return row_by_text(table, key, field);
    }
    const uintptr_t address[] = {(uintptr_t)block, (uintptr_t)key.type, key.type_row, key.offset};
    dc__map_entry *entry =
        dc__map_put_copy(&table->scope->arena, &table->by_address, address, sizeof address);
    if (entry->number == 0) {
        entry->number = row_by_text(table, key, field);
    }
    return entry->number;
}

static void write_row_number(const void *user, dc__writer *writer, const dc_type *type,
                             const void *field) {
    const written_value *value = user;
    if (dc__block_count(dc__block_at(field)) == 0) {
        dc__write_null(writer);
        return;
    }
    const field_key key = {type, value->type_row, (uint32_t)((const char *)field - value->start)};
    dc__write_uint(writer, row_of(value->table, key, field) - 1);
}

void dc__save_write_value(dc__block_table *table, dc__writer *writer, uint32_t type_row,
                          const dc_type *type, const void *value) {
    const written_value written = {table, type_row, value};
    const dc__value_style style = {table->prefabs, .user = &written, .skip_transient = true,
                                   .write_block = write_row_number};
    dc__value_write(writer, type, value, &style);
}

void dc__block_table_write(const dc__block_table *table, dc__writer *writer) {
    dc__write_key(writer, "blocks");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < table->rows.count; i++) {
        dc__write_raw(writer, table->rows.items[i], strlen(table->rows.items[i]));
    }
    dc__write_close(writer, ']');
}

/* Reading */

dc__saved_values dc__saved_values_open(dc__scope *scope, const dc__names *prefabs,
                                       const dc_json *table) {
    return (dc__saved_values){scope, prefabs, table,
                              DC__NEW_ARRAY(&scope->arena, dc__saved_block, dc_json_count(table))};
}

static void *read_with(const dc__value_reader *reader, const dc_type *type, const dc_json *json) {
    void *value = dc__arena_alloc(reader->arena, type->size);
    dc__save_require(reader->arena->scope, json && dc__value_read(reader, type, json, value), json,
                     "a value does not suit its type");
    return value;
}

static const dc__block *read_row_number(void *user, const dc_type *type, const dc_json *json) {
    const dc__saved_values *saved = user;
    dc__scope *scope = saved->scope;
    if (json->kind == DC_JSON_NULL) {
        return NULL;
    }
    const uint32_t index = dc__save_index(scope, json, saved->table->count);
    dc__saved_block *row = &saved->blocks[index];
    if (!row->type) {
        void *field = read_with(&(dc__value_reader){&scope->temp, saved->prefabs}, type,
                                &saved->table->items[index]);
        dc__value_keep(&scope->arena, type, field);
        *row = (dc__saved_block){type, dc__block_at(field)};
    }
    dc__save_require(scope, row->type == type, json, "a block has two types");
    return row->block;
}

void *dc__save_read_value(const dc__saved_values *saved, const dc_type *type, const dc_json *json) {
    const dc__value_reader reader = {&saved->scope->temp, saved->prefabs, .user = (void *)saved,
                                     .read_block = saved->table ? read_row_number : NULL};
    return read_with(&reader, type, json);
}
