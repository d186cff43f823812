#include "json/fragment.h"

#include "base/scope.h"

#include <stdlib.h>

static const dc__fragment *fragment_at(const dc__source *source, const char *at) {
    uint32_t low = 0;
    uint32_t high = source->fragment_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const dc__fragment *fragment = &source->fragments[middle];
        if ((uintptr_t)at < (uintptr_t)fragment->text) {
            high = middle;
        } else if ((uintptr_t)at - (uintptr_t)fragment->text >= fragment->length) {
            low = middle + 1;
        } else {
            return fragment;
        }
    }
    return NULL;
}

const char *dc__source_place(const dc__source *source, const char *at) {
    if ((uintptr_t)at - (uintptr_t)source->text <= source->length) {
        return at;
    }
    const dc__fragment *fragment = fragment_at(source, at);
    return fragment ? source->text + fragment->offset + (at - fragment->text) : NULL;
}

dc__region *dc__source_owner(const dc__source *source, const dc_json *item) {
    const dc__fragment *fragment = fragment_at(source, item->at);
    return fragment ? fragment->region : source->region;
}

/* Steps over one string, one comment or else one byte, in text that has been read without fault. */
static const char *step_over(const char *at) {
    if (*at == '/') {
        return at[1] == '/' ? at + strcspn(at, "\r\n") : strstr(at + 2, "*/") + 2;
    }
    if (*at == '"') {
        at++;
        while (*at != '"') {
            at += *at == '\\' ? 2 : 1;
        }
    }
    return at + 1;
}

/* Only what follows an object's last value needs scanning. */
static uint32_t text_length(const dc_json *object) {
    const dc_json *last = object;
    int depth = 0;
    for (; dc_json_count(last) > 0; depth++) {
        last = &last->items[last->count - 1];
    }
    const char *at = last->at;
    do {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = step_over(at);
    } while (depth > 0);
    return (uint32_t)(at - object->at);
}

static bool is_array_of_objects(const dc__source *source) {
    bool is = source && !source->faulty && source->root && source->root->kind == DC_JSON_ARRAY;
    for (uint32_t i = 0; is && i < source->root->count; i++) {
        is = source->root->items[i].kind == DC_JSON_OBJECT;
    }
    return is;
}

/* For each item of `array`, its twin in `previous` or null. No twin is given twice, since two
 * patches that read alike are still two. Null if no item has one. */
static const dc_json **find_twins(dc__arena *temp, const dc_json *array, const dc_json *previous) {
    dc__map first_free = {0}; /* by text: an index in `previous`, plus one */
    uint64_t *next_free = DC__NEW_ARRAY(temp, uint64_t, previous->count);
    dc__map_reserve(temp, &first_free, previous->count);
    for (uint32_t i = previous->count; i-- > 0;) {
        const dc_json *item = &previous->items[i];
        dc__map_entry *entry = dc__map_put(temp, &first_free, item->at, text_length(item));
        next_free[i] = entry->number;
        entry->number = (uint64_t)i + 1;
    }
    const dc_json **twins = DC__NEW_ARRAY(temp, const dc_json *, array->count);
    bool found = false;
    for (uint32_t i = 0; i < array->count; i++) {
        const dc_json *item = &array->items[i];
        dc__map_entry *entry = dc__map_find(&first_free, item->at, text_length(item));
        if (entry && entry->number) {
            twins[i] = &previous->items[entry->number - 1];
            entry->number = next_free[entry->number - 1];
            found = true;
        }
    }
    return found ? twins : NULL;
}

/* A new item is read again on its own, or each edit would keep one more copy of the whole file
 * alive. One that is most of its file is not worth that. Returns its owner. */
static dc__region *set_apart(dc__scope *scope, const dc__source *source, dc_json *item,
                             uint32_t length, dc__read_options options) {
    if (length > source->length / 2) {
        return source->region;
    }
    dc__region *region = dc__region_new(scope);
    const char *text = dc__arena_strndup(&region->arena, item->at, length);
    *item = *dc__json_read(&region->arena, text, length, options);
    return region;
}

static int by_address(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const dc__fragment *)left)->text;
    const uintptr_t b = (uintptr_t)((const dc__fragment *)right)->text;
    return (a > b) - (a < b);
}

static const dc__source *assemble(dc__scope *scope, const dc__source *source,
                                  const dc__source *previous, const dc_json *const *twins,
                                  dc__read_options options) {
    dc__region *region = dc__region_new(scope);
    dc__region_hold(region, source->region);
    dc_json *root = dc__arena_copy(&region->arena, source->root, sizeof *root);
    dc_json *items = dc__arena_copy(&region->arena, root->items, root->count * sizeof *items);
    dc__fragment *fragments = dc__arena_take(&region->arena, root->count * sizeof *fragments);
    for (uint32_t i = 0; i < root->count; i++) {
        dc__fragment *fragment = &fragments[i];
        fragment->length = text_length(&items[i]);
        fragment->offset = (uint32_t)(items[i].at - source->text);
        if (twins[i]) {
            items[i] = *twins[i];
            fragment->region = dc__source_owner(previous, twins[i]);
        } else {
            fragment->region = set_apart(scope, source, &items[i], fragment->length, options);
        }
        fragment->text = items[i].at;
        dc__region_hold(region, fragment->region);
    }
    qsort(fragments, root->count, sizeof *fragments, by_address);
    root->items = items;
    dc__source *assembled = dc__arena_copy(&region->arena, source, sizeof *source);
    assembled->region = region;
    assembled->root = root;
    assembled->fragments = fragments;
    assembled->fragment_count = root->count;
    return assembled;
}

const dc__source *dc__source_keep_items(dc__scope *scope, const dc__source *source,
                                        const dc__source *previous, dc__read_options options) {
    if (!is_array_of_objects(previous) || !is_array_of_objects(source)) {
        return source;
    }
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const dc_json **twins = find_twins(&scope->temp, source->root, previous->root);
    const dc__source *kept = twins ? assemble(scope, source, previous, twins, options) : source;
    dc__arena_rewind(&scope->temp, mark);
    return kept;
}
