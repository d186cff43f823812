/* Values in a save. Each string, list, map or `json` value that lies in no other is a row of the
 * table "blocks", and fields hold the numbers of rows. In format 1 they hold the values. */
#ifndef DIECAST_SAVE_VALUES_H
#define DIECAST_SAVE_VALUES_H

#include "base/scope.h"
#include "schema/value.h"

/** Set the scope and the names, and zero the rest. */
typedef struct dc__block_table {
    dc__scope *scope;
    const dc__names *prefabs;
    dc__writer *scratch;
    dc__map by_address; /**< of the blocks that are shared */
    dc__map by_text;
    DC__LIST(const char *) rows; /**< JSON */
} dc__block_table;

/** Writes a value without its transient fields, and adds its blocks to the table. Those that are
 *  equal, in the same field of the same row of "types", get one row. */
void dc__save_write_value(dc__block_table *table, dc__writer *writer, uint32_t type_row,
                          const dc_type *type, const void *value);

/** Writes the member "blocks". */
void dc__block_table_write(const dc__block_table *table, dc__writer *writer);

/** A row of the table, which is read when a field first refers to it. */
typedef struct dc__saved_block {
    const dc_type *type; /**< null until then */
    const dc__block *block;
} dc__saved_block;

typedef struct dc__saved_values {
    dc__scope *scope; /**< holds a reference to each block */
    const dc__names *prefabs;
    const dc_json *table; /**< null in format 1 */
    dc__saved_block *blocks;
} dc__saved_values;

dc__saved_values dc__saved_values_open(dc__scope *scope, const dc__names *prefabs,
                                       const dc_json *table);

/** A value of a saved type, in the scope's temporary arena. It holds no reference to its blocks. */
void *dc__save_read_value(const dc__saved_values *saved, const dc_type *type, const dc_json *json);

#endif
