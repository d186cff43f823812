#include "diff/rows.h"

#include <stdlib.h>
#include <string.h>

#include "common/json.h"

int cli_member_order(const void *a, const void *b) {
    return strcmp(((const cli_member *)a)->key, ((const cli_member *)b)->key);
}

/* In their own order. Null if one has no key. */
static cli_member *list_rows(cli_strings *keys, const char *field, const dc_json *list) {
    cli_member *rows = cli_allocate(dc_json_count(list) + 1, sizeof *rows);
    for (size_t i = 0; i < dc_json_count(list); i++) {
        const dc_json *key = dc_json_find(dc_json_item(list, i), field);
        rows[i] = (cli_member){dc_json_string(key), dc_json_item(list, i)};
        if (dc_json_kind_of(key) == DC_JSON_NUMBER) {
            rows[i].key = cli_strings_take(keys, cli_json_print(key));
        }
        if (!rows[i].key) {
            free(rows);
            return NULL;
        }
    }
    return rows;
}

/* The next row that the other list, which is sorted, has too; or the end. */
static const cli_member *next_shared(const cli_member *row, const cli_member *other, size_t count) {
    while (row->key && !bsearch(row, other, count, sizeof *other, cli_member_order)) {
        row++;
    }
    return row;
}

static bool keeps_order(cli_member *const written[2], cli_member *const sorted[2],
                        const size_t counts[2]) {
    const cli_member *a = next_shared(written[0], sorted[1], counts[1]);
    const cli_member *b = next_shared(written[1], sorted[0], counts[0]);
    while (a->key && b->key && strcmp(a->key, b->key) == 0) {
        a = next_shared(a + 1, sorted[1], counts[1]);
        b = next_shared(b + 1, sorted[0], counts[0]);
    }
    return !a->key && !b->key;
}

bool cli_rows_pair(cli_strings *keys, const dc_type *type, const dc_json *before,
                   const dc_json *after, cli_member *rows[2]) {
    const dc_field *field = dc_type_key(type);
    if (!field || dc_json_kind_of(before) != DC_JSON_ARRAY ||
        dc_json_kind_of(after) != DC_JSON_ARRAY) {
        return false;
    }
    cli_member *const written[] = {list_rows(keys, field->name, before),
                                   list_rows(keys, field->name, after)};
    const size_t counts[] = {dc_json_count(before), dc_json_count(after)};
    bool pairs = written[0] && written[1];
    for (size_t side = 0; side < 2; side++) {
        rows[side] = cli_allocate(counts[side] + 1, sizeof(cli_member));
        if (pairs) {
            memcpy(rows[side], written[side], counts[side] * sizeof(cli_member));
            cli_sort(rows[side], counts[side], sizeof(cli_member), cli_member_order);
        }
    }
    pairs = pairs && keeps_order(written, rows, counts);
    for (size_t side = 0; side < 2; side++) {
        free(written[side]);
        free(pairs ? NULL : rows[side]);
    }
    return pairs;
}
