/* Fixed arrays and lists, which are replaced whole or spliced. */
#include "base/hash.h"
#include "layer/index.h"
#include "merge/draft.h"
#include "merge/effects.h"
#include "merge/evaluate.h"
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
            .type = dc__type_item_at(merge->type, i),
            .statements = {&statements[i], array.json != NULL},
            .position = DC__IN_ARRAY,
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

/* Gives the image's entity paths today's keys, and notes that they were compared. */
static void respell_paths(const dc__context *context, dc__image *image) {
    dc__arena *temp = &context->scope->temp;
    dc__fixup *fixups = dc__arena_copy(temp, image->fixups, image->fixup_count * sizeof *fixups);
    for (uint32_t i = 0; i < image->fixup_count; i++) {
        dc__name *path = &fixups[i].path;
        if (path->text) {
            DC__PUSH(temp, &context->paths->compared, *path);
            path->text = dc__path_spelling(&context->paths->spellings, path->text);
        }
    }
    image->fixups = fixups;
}

/* Equal for items whose stored values and entity paths are. */
static const char *item_text(const dc__merge *merge, dc__writer *writer, const dc__draft *item) {
    dc__scope *scope = merge->context->scope;
    if (merge->environment) {
        dc__draft_evaluate(merge->environment, (dc__draft *)item);
    }
    dc__image image = dc__image_of(scope, item);
    if (merge->context->paths) {
        respell_paths(merge->context, &image);
    }
    dc__describe_image(writer, merge->type->item, &image,
                       &(dc__value_style){&merge->context->index->names});
    return dc__writer_take(writer, &scope->temp);
}

/* One item of a $remove. */
typedef struct removal {
    dc__statement item;
    const char *text;
    uint32_t since; /* how many items came before the last $remove of the same */
    uint32_t until; /* and before this one */
} removal;

/* A list under a run of splices. They are all appended first, and what they remove goes at the end,
 * so that the list is gone through once. */
typedef struct splicing {
    dc__draft *items;
    uint32_t count;
    uint32_t removable; /* the items that came before the latest $remove */
    dc__map removed;    /* by an item's text: how many came before the latest $remove of it */
    dc__writer *writer; /* null until there is a $remove */
    DC__LIST(removal) removals;
} splicing;

static void add_splice(const dc__merge *merge, splicing *work, const dc__statement *statement) {
    dc__arena *temp = &merge->context->scope->temp;
    const dc__operator found = dc__merge_operator(merge, statement);
    const uint32_t removals = (uint32_t)dc_json_count(found.first);
    const uint32_t additions = (uint32_t)dc_json_count(found.second);
    const dc__draft unwanted =
        items_draft(merge, (dc__statement){found.first, statement->layer}, removals);
    for (uint32_t i = 0; i < removals; i++) {
        work->writer = work->writer ? work->writer : dc__writer_new(temp);
        work->removable = work->count;
        const char *text = item_text(merge, work->writer, &unwanted.members[i]);
        dc__map_entry *latest = dc__map_put_text(temp, &work->removed, text);
        const removal next = {{&found.first->items[i], statement->layer},
                              text,
                              (uint32_t)latest->number,
                              work->count};
        DC__PUSH(temp, &work->removals, next);
        latest->number = work->count;
    }
    merge_items(merge, (dc__statement){found.second, statement->layer}, additions,
                work->items + work->count);
    work->count += additions;
}

static bool is_removed(const dc__merge *merge, const splicing *work, uint32_t index) {
    if (index >= work->removable) {
        return false;
    }
    const dc__map_entry *latest =
        dc__map_find_text(&work->removed, item_text(merge, work->writer, &work->items[index]));
    return latest && index < latest->number;
}

/* Goes through the items in order. A removal has an effect if the last like it that came before it
 * was not gone already. */
static void note_effects(const dc__merge *merge, const splicing *work) {
    dc__scope *scope = merge->context->scope;
    dc__map seen = {0};
    for (uint32_t i = 0, next = 0; i < work->removals.count; i++) {
        const removal *each = &work->removals.items[i];
        for (; next < each->until; next++) {
            const char *text = item_text(merge, work->writer, &work->items[next]);
            dc__map_put_text(&scope->temp, &seen, text)->number = next + 1;
        }
        const dc__map_entry *last = dc__map_find_text(&seen, each->text);
        const dc_json *item = each->item.json;
        const dc__name what = {item->kind == DC_JSON_STRING ? item->string : each->text, item->at};
        dc__effects_note(merge->context, what, each->item.layer, &merge->field_path,
                         last && last->number > each->since);
    }
}

static dc__draft splice(const dc__merge *merge, const dc__draft *list, dc__statements splices) {
    splicing work = {.count = list->form == DC__DRAFT_MEMBERS ? list->count : 0};
    size_t most = work.count;
    for (uint32_t i = 0; i < splices.count; i++) {
        most += dc_json_count(dc__merge_operator(merge, &splices.items[i]).second);
    }
    work.items = dc__arena_take(&merge->context->scope->temp, most * sizeof *work.items);
    for (uint32_t i = 0; i < work.count; i++) {
        work.items[i] = list->members[i];
    }
    for (uint32_t i = 0; i < splices.count; i++) {
        add_splice(merge, &work, &splices.items[i]);
    }
    if (list->form == DC__DRAFT_POISONED) {
        return *list;
    }
    if (merge->context->effects) {
        note_effects(merge, &work);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < work.count; i++) {
        if (!is_removed(merge, &work, i)) {
            work.items[count++] = work.items[i];
        }
    }
    return (dc__draft){.source = splices.items[splices.count - 1].json,
                       .members = work.items,
                       .count = count,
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
    const dc__statements splices = {statements + first_splice,
                                    merge->statements.count - first_splice};
    return splices.count ? splice(merge, &list, splices) : list;
}
