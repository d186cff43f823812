/* Lists with an x-key, which merge row by row. */
#include "base/hash.h"
#include "merge/effects.h"
#include "merge/row_key.h"

typedef struct row {
    dc__name key; /* null text if it is in doubt */
    const dc__draft *base;
    DC__LIST(dc__statement) statements;
    bool is_item; /* its first statement stands in an array */
    bool is_removed;
} row;

typedef struct table {
    const dc__merge *merge;
    dc__arena *temp;
    DC__LIST(row) rows;
    dc__map positions; /* by key: the index of its row plus one; 0 once that is removed */
    bool is_in_doubt;
    bool waits;
} table;

static const char *label_of(const table *work) {
    return dc__field_path_text(work->temp, &work->merge->field_path);
}

static bool is_known(table *work, dc__stated_key key) {
    work->is_in_doubt |= !key.text;
    work->waits |= key.waits;
    return key.text != NULL;
}

static row *find_row(const table *work, const char *key) {
    const dc__map_entry *entry = dc__map_find_text(&work->positions, key);
    return entry && entry->number ? &work->rows.items[entry->number - 1] : NULL;
}

static row *add_row(table *work, dc__stated_key key) {
    DC__PUSH(work->temp, &work->rows, (row){{key.text, key.at}});
    if (key.text && !find_row(work, key.text)) {
        dc__map_put_text(work->temp, &work->positions, key.text)->number = work->rows.count;
    }
    return &work->rows.items[work->rows.count - 1];
}

static void refuse_repeat(const table *work, dc__stated_key key, const char *first) {
    dc__diagnose_as(work->merge->context->scope,
                    (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_KEY, key.at, first},
                    "\"%s\" already has a row \"%s\"; to edit a row, write {\"%s\": {...}}",
                    label_of(work), key.text, key.text);
}

static void add_base(table *work) {
    const dc__draft base = dc__draft_expand(work->merge->context->scope, work->merge->base);
    work->is_in_doubt |= base.form == DC__DRAFT_POISONED;
    for (uint32_t i = 0; base.form == DC__DRAFT_MEMBERS && i < base.count; i++) {
        const dc__stated_key key = dc__key_of_row(work->merge, &base.members[i]);
        is_known(work, key);
        add_row(work, key)->base = &base.members[i];
    }
}

/* `array` may be null. */
static void add_items(table *work, const dc_json *array, const char *layer) {
    for (uint32_t i = 0; array && i < array->count; i++) {
        const dc__statement item = {&array->items[i], layer};
        const dc__stated_key key = dc__key_of_item(work->merge, item, i);
        const row *earlier = is_known(work, key) ? find_row(work, key.text) : NULL;
        if (earlier) {
            refuse_repeat(work, key, earlier->key.at);
        }
        row *added = add_row(work, key);
        added->is_item = true;
        DC__PUSH(work->temp, &added->statements, item);
    }
}

static void remove_row(table *work, dc__stated_key key, const char *layer) {
    row *found = find_row(work, key.text);
    if (!work->is_in_doubt) {
        dc__effects_note(work->merge->context, (dc__name){key.text, key.at}, layer,
                         &work->merge->field_path, found != NULL);
    }
    if (found) {
        found->is_removed = true;
        dc__map_find_text(&work->positions, key.text)->number = 0;
    }
}

static void splice(table *work, dc__operator found, const char *layer) {
    for (uint32_t i = 0; found.first && i < found.first->count; i++) {
        const dc__stated_key key =
            dc__key_of_value(work->merge, (dc__statement){&found.first->items[i], layer});
        if (is_known(work, key)) {
            remove_row(work, key, layer);
        }
    }
    add_items(work, found.second, layer);
}

/* A copy of an object with one more member, in front. */
static dc_json with_member(dc__arena *arena, const dc_json *object, const dc_json *member) {
    dc_json *members = DC__NEW_ARRAY(arena, dc_json, object->count + 1);
    members[0] = *member;
    for (uint32_t i = 0; i < object->count; i++) {
        members[i + 1] = object->items[i];
    }
    dc_json copy = *object;
    copy.items = members;
    copy.count++;
    return copy;
}

static void say(const table *work, row *target, dc_json json, const char *layer) {
    const dc__statement statement = {dc__arena_copy(work->temp, &json, sizeof json), layer};
    DC__PUSH(work->temp, &target->statements, statement);
}

static void check_own_key(const table *work, const row *target, dc__statement own) {
    const dc__stated_key key = dc__key_of_value(work->merge, own);
    if (key.waits || (key.text && strcmp(key.text, target->key.text) != 0)) {
        dc__error(work->merge->context->scope, DC_INVALID_VALUE, own.json->at,
                  "this is the row \"%s\" of \"%s\", so its \"%s\" cannot be anything else",
                  target->key.text, label_of(work), own.json->key);
    }
}

/* Adds a statement to a row. Each brings the key along, since any may start the row afresh. */
static void edit_row(const table *work, row *target, dc__statement edit, const dc_json *key) {
    const dc_json *replacement = edit.json->count == 1 ? dc_json_find(edit.json, "$replace") : NULL;
    const dc_json *fields = replacement ? replacement : edit.json;
    const dc_json *own = dc__key_member(work->merge, fields);
    const dc_json nothing = {.at = key->at, .kind = DC_JSON_OBJECT};
    if (own) {
        check_own_key(work, target, (dc__statement){own, edit.layer});
    }
    if (own || fields->kind != DC_JSON_OBJECT) {
        say(work, target, *edit.json, edit.layer);
    } else if (dc_json_find(fields, "$pick") || dc_json_find(fields, "$expr")) {
        say(work, target, *edit.json, edit.layer);
        say(work, target, with_member(work->temp, &nothing, key), edit.layer);
    } else if (replacement) {
        const dc_json inner = with_member(work->temp, fields, key);
        say(work, target, with_member(work->temp, &nothing, &inner), edit.layer);
    } else {
        say(work, target, with_member(work->temp, fields, key), edit.layer);
    }
}

static void edit_rows(table *work, const dc__statement *statement) {
    dc__map seen = {0};
    for (uint32_t i = 0; i < statement->json->count; i++) {
        const dc_json *member = &statement->json->items[i];
        const dc_json spelt = dc__key_spelt_by(work->merge, member);
        const dc__stated_key key =
            dc__key_of_value(work->merge, (dc__statement){&spelt, statement->layer});
        if (!is_known(work, key)) {
            continue;
        }
        if (dc__map_put_text(work->temp, &seen, key.text)->number++) {
            dc__error(work->merge->context->scope, DC_DUPLICATE_KEY, key.at,
                      "the row \"%s\" of \"%s\" is stated twice", key.text, label_of(work));
        } else if (member->kind == DC_JSON_NULL) {
            remove_row(work, key, statement->layer);
        } else {
            row *found = find_row(work, key.text);
            edit_row(work, found ? found : add_row(work, key),
                     (dc__statement){member, statement->layer}, &spelt);
        }
    }
}

static void take_statement(table *work, const dc__statement *statement) {
    const dc_json *json = statement->json;
    const dc__operator found = dc__merge_operator(work->merge, statement);
    if (found.form == DC__OPERATOR_SPLICE) {
        splice(work, found, statement->layer);
    } else if (found.form != DC__OPERATOR_NONE) {
        work->is_in_doubt = true;
    } else if (json->kind == DC_JSON_ARRAY) {
        add_items(work, json, statement->layer);
    } else if (json->kind == DC_JSON_OBJECT) {
        edit_rows(work, statement);
    } else {
        dc__merge_mismatch(work->merge, json, "an array of rows, or an object of them by key");
        work->is_in_doubt = true;
    }
}

/* Makes a value keep the rules of an array's items, among statements that are outside one. */
static void mark_as_item(dc__arena *arena, dc_json *value) {
    value->is_item = true;
    if (value->kind == DC_JSON_OBJECT) {
        dc_json *members = dc__arena_copy(arena, value->items, value->count * sizeof *members);
        value->items = members;
        for (uint32_t i = 0; i < value->count; i++) {
            mark_as_item(arena, &members[i]);
        }
    }
}

static dc__draft merge_row(const table *work, const row *each, uint32_t index) {
    const dc__merge *merge = work->merge;
    const bool is_edited =
        merge->position != DC__IN_ARRAY && each->statements.count > each->is_item;
    if (is_edited && each->is_item) {
        dc_json *item = dc__arena_copy(work->temp, each->statements.items[0].json, sizeof *item);
        mark_as_item(work->temp, item);
        each->statements.items[0].json = item;
    }
    dc__draft draft = dc__draft_merge((dc__merge){
        .context = merge->context,
        .type = merge->type->item,
        .base = each->base,
        .statements = {each->statements.items, each->statements.count},
        .position = is_edited ? DC__AT_MEMBER : DC__IN_ARRAY,
        .salt =
            dc__hash_mix(merge->salt, dc__key_salt(merge, each->key.text ? each->key.text : "")),
        .field_path = {&merge->field_path, each->key.text, index},
    });
    draft.key = each->key;
    return draft;
}

dc__draft dc__draft_rows(const dc__merge *merge) {
    table work = {merge, &merge->context->scope->temp};
    const dc__statement *statements = merge->statements.items;
    uint32_t first = merge->statements.count - 1;
    while (first > 0 && statements[first].json->kind == DC_JSON_OBJECT) {
        first--;
    }
    const bool builds_on_base = merge->base && statements[first].json->kind == DC_JSON_OBJECT;
    if (builds_on_base) {
        add_base(&work);
    }
    for (uint32_t i = first; i < merge->statements.count; i++) {
        take_statement(&work, &statements[i]);
    }
    const dc_json *source = statements[merge->statements.count - 1].json;
    if (work.waits && !(merge->base && merge->base->form == DC__DRAFT_POISONED)) {
        return dc__draft_await(merge, source);
    }
    dc__draft *rows = DC__NEW_ARRAY(work.temp, dc__draft, work.rows.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < work.rows.count; i++) {
        if (!work.rows.items[i].is_removed) {
            rows[count] = merge_row(&work, &work.rows.items[i], count);
            count++;
        }
    }
    return (dc__draft){.source = source,
                       .members = rows,
                       .count = count,
                       .form = work.is_in_doubt ? DC__DRAFT_POISONED : DC__DRAFT_MEMBERS,
                       .follows = builds_on_base && merge->base->follows};
}
