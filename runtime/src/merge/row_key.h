/* Finds the key of a row of an x-key list, in what a layer says of it or in its draft. */
#ifndef DIECAST_MERGE_ROW_KEY_H
#define DIECAST_MERGE_ROW_KEY_H

#include "merge/draft.h"

typedef struct dc__stated_key {
    const char *text; /**< null if it is wrong, and reported; or if it waits */
    const char *at;
    bool waits; /**< for an expression, which the list's merge has no environment for */
} dc__stated_key;

/* In all of these, `list` is the merge of the whole list. */

/** Of the item at `index` of an array of rows. */
dc__stated_key dc__key_of_item(const dc__merge *list, dc__statement item, uint32_t index);

/** Of a row that is merged or stored. */
dc__stated_key dc__key_of_row(const dc__merge *list, const dc__draft *row);

/** Of a value of the key's type. An integer may be in quotes. */
dc__stated_key dc__key_of_value(const dc__merge *list, dc__statement value);

/** The key field's value that the name of an object's member stands for, as a member of a row. */
dc_json dc__key_spelt_by(const dc__merge *list, const dc_json *member);

/** What a row's draws depend on: its key, which counts under its first earlier name. */
uint64_t dc__key_salt(const dc__merge *list, const char *key);

/** What an object says of the key field, or null. */
const dc_json *dc__key_member(const dc__merge *list, const dc_json *row);

#endif
