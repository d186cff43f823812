/* From plain JSON to a stored value: the reverse of dc__value_write, without operators or a word.
 */
#ifndef DIECAST_SCHEMA_VALUE_READ_H
#define DIECAST_SCHEMA_VALUE_READ_H

#include "schema/value.h"

typedef struct dc__value_reader {
    dc__arena *arena; /**< for blocks, which are borrowed */
    const dc__names *prefabs;
    /** A type's default, for the fields that a new item does not state. If it is null, every field
     *  of every struct must be stated. */
    const void *(*default_of)(void *user, const dc_type *type);
    void *user;
    /** If set, it reads each field that points to a block. */
    const dc__block *(*read_block)(void *user, const dc_type *type, const dc_json *json);
} dc__value_reader;

/** Reads over `out`, which holds the type's default. False if the type cannot hold the value. */
bool dc__value_read(const dc__value_reader *reader, const dc_type *type, const dc_json *json,
                    void *out);

#endif
