/* Looking at values, and comparing them. */
#include "json/json.h"

#include <stdlib.h>

enum {
    FEW_MEMBERS = 16
};

dc_json_kind dc_json_kind_of(const dc_json *value) {
    return value ? (dc_json_kind)value->kind : DC_JSON_ABSENT;
}

bool dc_json_bool(const dc_json *value) {
    return dc_json_kind_of(value) == DC_JSON_BOOL && value->boolean;
}

double dc_json_number(const dc_json *value) {
    if (dc_json_kind_of(value) != DC_JSON_NUMBER) {
        return 0;
    }
    if (!value->is_integer) {
        return value->real;
    }
    return value->is_negative ? -(double)value->magnitude : (double)value->magnitude;
}

const char *dc_json_string(const dc_json *value) {
    return dc_json_kind_of(value) == DC_JSON_STRING ? value->string : NULL;
}

bool dc_json_int64(const dc_json *value, int64_t *out) {
    if (dc_json_kind_of(value) != DC_JSON_NUMBER || !value->is_integer ||
        value->magnitude > (uint64_t)INT64_MAX + value->is_negative) {
        return false;
    }
    if (out) {
        *out = (int64_t)(value->is_negative ? 0 - value->magnitude : value->magnitude);
    }
    return true;
}

bool dc_json_uint64(const dc_json *value, uint64_t *out) {
    if (dc_json_kind_of(value) != DC_JSON_NUMBER || !value->is_integer ||
        (value->is_negative && value->magnitude != 0)) {
        return false;
    }
    if (out) {
        *out = value->magnitude;
    }
    return true;
}

size_t dc_json_count(const dc_json *value) {
    const dc_json_kind kind = dc_json_kind_of(value);
    return kind == DC_JSON_ARRAY || kind == DC_JSON_OBJECT ? value->count : 0;
}

const dc_json *dc_json_item(const dc_json *value, size_t index) {
    return index < dc_json_count(value) ? &value->items[index] : NULL;
}

const char *dc_json_key(const dc_json *member) {
    return member ? member->key : NULL;
}

const dc_json *dc_json_find(const dc_json *object, const char *key) {
    if (dc_json_kind_of(object) != DC_JSON_OBJECT || !key) {
        return NULL;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0) {
            return member;
        }
    }
    return NULL;
}

static int compare_members(const void *left, const void *right) {
    const dc_json *a = *(const dc_json *const *)left;
    const dc_json *b = *(const dc_json *const *)right;
    const int order = strcmp(a->key, b->key);
    return order ? order : (a > b) - (a < b);
}

void dc__json_sort_members(const dc_json *object, const dc_json **sorted) {
    for (uint32_t i = 0; i < object->count; i++) {
        sorted[i] = &object->items[i];
    }
    qsort((void *)sorted, object->count, sizeof *sorted, compare_members);
}

static bool equal_in_order(const dc_json *a, const dc_json *b) {
    for (uint32_t i = 0; i < a->count; i++) {
        if (!dc_json_equal(&a->items[i], &b->items[i])) {
            return false;
        }
    }
    return true;
}

static bool keys_are_in_step(const dc_json *a, const dc_json *b) {
    for (uint32_t i = 0; i < a->count; i++) {
        if (strcmp(a->items[i].key, b->items[i].key) != 0) {
            return false;
        }
    }
    return true;
}

/* Comment keys may repeat, so the nth member with a key pairs with the other object's nth. */
static const dc_json *counterpart(const dc_json *a, uint32_t index, const dc_json *b) {
    const char *key = a->items[index].key;
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < index; i++) {
        earlier += strcmp(a->items[i].key, key) == 0;
    }
    for (uint32_t i = 0; i < b->count; i++) {
        if (strcmp(b->items[i].key, key) == 0 && earlier-- == 0) {
            return &b->items[i];
        }
    }
    return NULL;
}

/* Large objects in different orders are sorted, in the C library's memory since a value knows no
 * allocator. Searching gives the same answer without any. */
static bool equal_objects(const dc_json *a, const dc_json *b) {
    if (keys_are_in_step(a, b)) {
        return equal_in_order(a, b);
    }
    const size_t count = a->count;
    const dc_json **sorted =
        count > FEW_MEMBERS ? (const dc_json **)malloc(2 * count * sizeof *sorted) : NULL;
    bool equal = true;
    if (!sorted) {
        for (uint32_t i = 0; equal && i < count; i++) {
            equal = dc_json_equal(&a->items[i], counterpart(a, i, b));
        }
        return equal;
    }
    dc__json_sort_members(a, sorted);
    dc__json_sort_members(b, sorted + count);
    for (size_t i = 0; equal && i < count; i++) {
        equal = strcmp(sorted[i]->key, sorted[count + i]->key) == 0 &&
                dc_json_equal(sorted[i], sorted[count + i]);
    }
    free((void *)sorted);
    return equal;
}

bool dc_json_equal(const dc_json *a, const dc_json *b) {
    if (!a || !b || a->kind != b->kind) {
        return false;
    }
    switch (a->kind) {
    case DC_JSON_BOOL:
        return a->boolean == b->boolean;
    case DC_JSON_NUMBER:
        return dc__json_compare_numbers(a, b) == 0;
    case DC_JSON_STRING:
        return strcmp(a->string, b->string) == 0;
    case DC_JSON_ARRAY:
        return a->count == b->count && equal_in_order(a, b);
    case DC_JSON_OBJECT:
        return a->count == b->count && equal_objects(a, b);
    default:
        return true;
    }
}
