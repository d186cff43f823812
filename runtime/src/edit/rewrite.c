#include "edit/rewrite.h"

#include <stdlib.h>

static dc__container_edit *edit_of(dc__rewrite *rewrite, const dc_json *container) {
    dc__map_entry *entry = dc__map_put(rewrite->arena, &rewrite->by_container,
                                       (const void *)&container->at, sizeof container->at);
    if (!entry->pointer) {
        dc__container_edit *edit = DC__NEW(rewrite->arena, dc__container_edit);
        edit->container = container;
        entry->pointer = edit;
        DC__PUSH(rewrite->arena, &rewrite->containers, edit);
    }
    return entry->pointer;
}

static dc__addition *add(dc__rewrite *rewrite, dc__additions *list, const char *key,
                         const dc_json *value) {
    dc__addition *addition = DC__NEW(rewrite->arena, dc__addition);
    *addition = (dc__addition){key ? dc__arena_strdup(rewrite->arena, key) : NULL, value,
                               .mark = rewrite->mark};
    DC__PUSH(rewrite->arena, list, addition);
    return addition;
}

void dc__rewrite_append(dc__rewrite *rewrite, const dc_json *array, const dc_json *value) {
    add(rewrite, &edit_of(rewrite, array)->added, NULL, value);
}

void dc__rewrite_remove(dc__rewrite *rewrite, const dc_json *container, const dc_json *item) {
    dc__container_edit *edit = edit_of(rewrite, container);
    if (!edit->removed) {
        edit->removed = DC__NEW_ARRAY(rewrite->arena, bool, container->count);
    }
    edit->removed[item - container->items] = true;
}

/* Items that go are taken from before what both arrays end with, so that comments stay by theirs.
 */
static void replace_items(dc__rewrite *rewrite, const dc_json *old, const dc_json *array) {
    uint32_t old_count = old->count;
    uint32_t count = array->count;
    while (count > 0 && count < old_count &&
           dc_json_equal(&old->items[old_count - 1], &array->items[count - 1])) {
        old_count--;
        count--;
    }
    for (uint32_t i = 0; i < old_count || i < count; i++) {
        if (i >= count) {
            dc__rewrite_remove(rewrite, old, &old->items[i]);
        } else if (i >= old_count) {
            dc__rewrite_append(rewrite, old, &array->items[i]);
        } else {
            dc__rewrite_replace(rewrite, &old->items[i], &array->items[i]);
        }
    }
}

static void replace_members(dc__rewrite *rewrite, const dc_json *old, const dc_json *object) {
    dc__map unmatched = {0};
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        dc__map_put_text(rewrite->arena, &unmatched, member->key)->constant = member;
    }
    for (uint32_t i = 0; i < old->count; i++) {
        dc__map_entry *match = dc__map_find_text(&unmatched, old->items[i].key);
        if (match && match->constant) {
            dc__rewrite_replace(rewrite, &old->items[i], match->constant);
            match->constant = NULL;
        } else if (!dc__json_is_comment(old->items[i].key)) {
            dc__rewrite_remove(rewrite, old, &old->items[i]);
        }
    }
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        if (dc__map_find_text(&unmatched, member->key)->constant == member) {
            add(rewrite, &edit_of(rewrite, old)->added, member->key, member);
        }
    }
}

void dc__rewrite_replace(dc__rewrite *rewrite, const dc_json *old, const dc_json *value) {
    if (old->kind == DC_JSON_ARRAY && value->kind == DC_JSON_ARRAY) {
        replace_items(rewrite, old, value);
    } else if (old->kind == DC_JSON_OBJECT && value->kind == DC_JSON_OBJECT) {
        replace_members(rewrite, old, value);
    } else if (!dc_json_equal(old, value)) {
        const char *start = dc__source_place(rewrite->source, old->at);
        const char *indentation = dc__container_indentation(rewrite, &rewrite->style, start);
        dc__rewrite_text(rewrite, start, dc__text_skip_value(start),
                         dc__style_print(rewrite->arena, &rewrite->style, indentation, value));
    }
}

static dc__addition *find_addition(const dc__additions *list, const char *key) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i]->key, key) == 0) {
            return list->items[i];
        }
    }
    return NULL;
}

bool dc__rewrite_put(dc__rewrite *rewrite, const dc_json *object, const char *const *keys,
                     size_t key_count, const dc_json *value) {
    size_t depth = 0;
    for (; depth < key_count && dc_json_find(object, keys[depth]); depth++) {
        object = dc_json_find(object, keys[depth]);
    }
    if (depth == key_count) {
        dc__rewrite_replace(rewrite, object, value);
        return true;
    }
    dc__additions *list = &edit_of(rewrite, object)->added;
    for (; depth + 1 < key_count; depth++) {
        dc__addition *wrapper = find_addition(list, keys[depth]);
        if (wrapper && wrapper->value) {
            return false;
        }
        list = &(wrapper ? wrapper : add(rewrite, list, keys[depth], NULL))->members;
    }
    const dc__addition *earlier = find_addition(list, keys[depth]);
    if (!earlier) {
        add(rewrite, list, keys[depth], value);
    }
    return !earlier || (earlier->value && dc_json_equal(earlier->value, value));
}

/* An insertion comes before what replaces the text after it. */
static int by_place(const void *left, const void *right) {
    const dc__piece *a = left;
    const dc__piece *b = right;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    if (a->end != b->end) {
        return a->end < b->end ? -1 : 1;
    }
    return a->number < b->number ? -1 : 1;
}

/* Deletions may overlap, and a replacement may be asked for twice. */
static const char *put_in_order(dc__rewrite *rewrite) {
    dc__piece *pieces = rewrite->pieces.items;
    uint32_t kept = 0;
    if (rewrite->pieces.count > 0) {
        qsort(pieces, rewrite->pieces.count, sizeof *pieces, by_place);
    }
    for (uint32_t i = 0; i < rewrite->pieces.count; i++) {
        const dc__piece piece = pieces[i];
        dc__piece *last = kept > 0 ? &pieces[kept - 1] : NULL;
        if (!last || piece.start >= last->end) {
            pieces[kept++] = piece;
        } else if (!*piece.text && !*last->text) {
            last->end = piece.end > last->end ? piece.end : last->end;
        } else if (piece.start != last->start || piece.end != last->end ||
                   strcmp(piece.text, last->text) != 0) {
            return piece.start;
        }
    }
    rewrite->pieces.count = kept;
    return NULL;
}

static const char *make_text(dc__rewrite *rewrite) {
    size_t room = rewrite->source->length + 1;
    for (uint32_t i = 0; i < rewrite->pieces.count; i++) {
        room += strlen(rewrite->pieces.items[i].text);
    }
    char *text = dc__arena_take(rewrite->arena, room);
    size_t length = 0;
    const char *rest = rewrite->source->text;
    for (uint32_t i = 0; i < rewrite->pieces.count; i++) {
        dc__piece *piece = &rewrite->pieces.items[i];
        memcpy(text + length, rest, (size_t)(piece->start - rest));
        piece->offset = length + (size_t)(piece->start - rest);
        memcpy(text + piece->offset, piece->text, strlen(piece->text) + 1);
        length = piece->offset + strlen(piece->text);
        rest = piece->end;
    }
    memcpy(text + length, rest, strlen(rest) + 1);
    return text;
}

/* Each run of pieces that touch is one splice. */
static void list_splices(const dc__rewrite *rewrite, dc__edited_file *file) {
    const dc__piece *pieces = rewrite->pieces.items;
    dc__splice *splices = DC__NEW_ARRAY(rewrite->arena, dc__splice, rewrite->pieces.count);
    file->splices = splices;
    for (uint32_t first = 0, last = 0; first < rewrite->pieces.count; first = ++last) {
        while (last + 1 < rewrite->pieces.count && pieces[last + 1].start == pieces[last].end) {
            last++;
        }
        const size_t length =
            pieces[last].offset + strlen(pieces[last].text) - pieces[first].offset;
        splices[file->splice_count++] = (dc__splice){
            (size_t)(pieces[first].start - file->before), (size_t)(pieces[last].end - file->before),
            dc__arena_strndup(rewrite->arena, file->after + pieces[first].offset, length)};
    }
}

const char *dc__rewrite_finish(dc__rewrite *rewrite, dc__edited_file *file) {
    for (uint32_t i = 0; i < rewrite->containers.count; i++) {
        dc__container_rewrite(rewrite, rewrite->containers.items[i]);
    }
    const char *overlap = put_in_order(rewrite);
    if (!overlap) {
        file->before = rewrite->source->text;
        file->after = make_text(rewrite);
        list_splices(rewrite, file);
    }
    return overlap;
}
