/* Fixed arrays and lists, which are replaced whole or spliced. */
#include "base/hash.h"
#include "layer/index.h"
#include "merge/draft.h"
#include "merge/image_text.h"

#include <inttypes.h>

static dc__draft poisoned(const dc_json *source) {
    return (dc__draft){.source = source, .form = DC__DRAFT_POISONED};
}

/* Fills `out` with `count` items: those of `array`, or defaults if that is null. */
static void merge_items(const dc__merge *merge, dc__statement array, uint32_t count,
                        dc__draft *out) {
    dc__statement *statements =
        dc__arena_take(&merge->context->scope->temp, count * sizeof *statements);
    for (uint32_t i = 0; i < count; i++) {
        statements[i] = (dc__statement){array.json ? &array.json->items[i] : NULL, array.layer};
        out[i] = dc__draft_merge((dc__merge){
            .context = merge->context,
            .type = merge->type->item,
            .statements = {&statements[i], array.json != NULL},
            .position = merge->type->kind == DC_KIND_ARRAY ? DC__AT_FIXED_ITEM : DC__IN_ARRAY,
            .salt = dc__hash_mix(merge->salt, i),
            .field_path = {&merge->field_path, NULL, i},
        });
    }
}

static dc__draft items_draft(const dc__merge *merge, dc__statement array, uint32_t count) {
    dc__draft *items = dc__arena_take(&merge->context->scope->temp, count * sizeof *items);
    merge_items(merge, array, count, items);
    return (dc__draft){
        .source = array.json, .members = items, .count = count, .form = DC__DRAFT_MEMBERS};
}

/* A statement that is not a splice. */
static dc__draft whole_array(const dc__merge *merge, const dc__statement *statement) {
    dc__scope *scope = merge->context->scope;
    const dc_json *array = statement->json;
    if (dc__merge_operator(merge, statement).form != DC__OPERATOR_NONE) {
        return poisoned(array);
    }
    if (array->kind != DC_JSON_ARRAY) {
        dc__merge_mismatch(merge, array, "an array");
        return poisoned(array);
    }
    const dc__draft draft = items_draft(merge, *statement, array->count);
    if (merge->type->kind == DC_KIND_ARRAY && array->count != merge->type->count) {
        dc__error(scope, DC_INVALID_VALUE, array->at,
                  "\"%s\" takes exactly %" PRIu32 " items, not %" PRIu32,
                  dc__field_path_text(&scope->arena, &merge->field_path), merge->type->count,
                  array->count);
        return poisoned(array);
    }
    return draft;
}

dc__draft dc__draft_array(const dc__merge *merge) {
    if (merge->statements.count == 0) {
        return items_draft(merge, (dc__statement){0}, merge->type->count);
    }
    return whole_array(merge, &merge->statements.items[merge->statements.count - 1]);
}

/* Equal for items whose stored values and entity paths are. */
static const char *item_text(const dc__merge *merge, dc__writer *writer, const dc__draft *item) {
    dc__scope *scope = merge->context->scope;
    const dc__image image = dc__image_of(scope, item);
    dc__describe_image(writer, merge->type->item, &image,
                       &(dc__value_style){&merge->context->index->names});
    return dc__writer_take(writer, &scope->temp);
}

static dc__draft splice(const dc__merge *merge, const dc__draft *list,
                        const dc__statement *statement) {
    dc__scope *scope = merge->context->scope;
    const dc__operator found = dc__merge_operator(merge, statement);
    const uint32_t removals = found.first ? found.first->count : 0;
    const uint32_t additions = found.second ? found.second->count : 0;
    const dc__draft unwanted =
        items_draft(merge, (dc__statement){found.first, statement->layer}, removals);
    dc__writer *writer = removals ? dc__writer_new(&scope->temp) : NULL;
    dc__map removed = {0};
    for (uint32_t i = 0; i < removals; i++) {
        dc__map_put_text(&scope->temp, &removed, item_text(merge, writer, &unwanted.members[i]));
    }
    const uint32_t inherited = list->form == DC__DRAFT_MEMBERS ? list->count : 0;
    dc__draft *items =
        dc__arena_take(&scope->temp, ((size_t)inherited + additions) * sizeof *items);
    uint32_t count = 0;
    for (uint32_t i = 0; i < inherited; i++) {
        if (!writer || !dc__map_find_text(&removed, item_text(merge, writer, &list->members[i]))) {
            items[count++] = list->members[i];
        }
    }
    merge_items(merge, (dc__statement){found.second, statement->layer}, additions, items + count);
    if (list->form == DC__DRAFT_POISONED) {
        return *list;
    }
    return (dc__draft){.source = statement->json,
                       .members = items,
                       .count = count + additions,
                       .form = DC__DRAFT_MEMBERS,
                       .follows = list->follows};
}

dc__draft dc__draft_list(const dc__merge *merge) {
    const dc__statement *statements = merge->statements.items;
    uint32_t first_splice = merge->statements.count;
    while (first_splice > 0 &&
           dc__merge_operator(merge, &statements[first_splice - 1]).form == DC__OPERATOR_SPLICE) {
        first_splice--;
    }
    dc__draft list = {0};
    if (first_splice > 0) {
        list = whole_array(merge, &statements[first_splice - 1]);
    } else if (merge->base) {
        list = dc__draft_expand(merge->context->scope, merge->base);
    }
    for (uint32_t i = first_splice; i < merge->statements.count; i++) {
        list = splice(merge, &list, &statements[i]);
    }
    return list;
}
