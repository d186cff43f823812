#include "merge/row_key.h"

#include "base/hash.h"
#include "merge/evaluate.h"
#include "schema/rows.h"
#include "json/reader.h"

static const char *place_of(const dc__draft *draft) {
    return draft->source ? draft->source->at : NULL;
}

/* For a key, or a whole row, that merging has left open. */
static dc__stated_key refuse_open(const dc__merge *list, const dc__draft *draft) {
    dc__scope *scope = list->context->scope;
    const bool is_computed = draft->form == DC__DRAFT_COMPUTED;
    if (is_computed && !list->environment) {
        return (dc__stated_key){.waits = true};
    }
    if (draft->form != DC__DRAFT_POISONED && (!is_computed || draft->computed->varies)) {
        dc__error(scope, DC_INVALID_OPERATOR, place_of(draft),
                  "the rows of \"%s\" are known by \"%s\", so it cannot differ by instance",
                  dc__field_path_text(&scope->arena, &list->field_path),
                  list->type->key->base.name);
    }
    return (dc__stated_key){0};
}

static dc__draft work_out(const dc__merge *list, dc__draft draft) {
    if (draft.form == DC__DRAFT_COMPUTED && list->environment) {
        dc__draft_evaluate(list->environment, &draft);
    }
    return draft;
}

static dc__stated_key key_of_draft(const dc__merge *list, dc__draft key) {
    dc__context *context = list->context;
    key = work_out(list, key);
    const dc__image image = dc__image_of(context->scope, &key);
    if (key.form == DC__DRAFT_POISONED || image.fixup_count > 0) {
        return refuse_open(list, &key);
    }
    return (dc__stated_key){
        dc__key_text(&context->scope->temp, &context->index->names, key.type, image.bytes),
        place_of(&key)};
}

dc__stated_key dc__key_of_row(const dc__merge *list, const dc__draft *row) {
    dc__context *context = list->context;
    const dc__draft known = work_out(list, *row);
    if (known.form == DC__DRAFT_STORED) {
        return (dc__stated_key){
            dc__row_key(&context->scope->temp, &context->index->names, list->type, known.stored)};
    }
    if (known.form != DC__DRAFT_MEMBERS) {
        return refuse_open(list, &known);
    }
    if (known.held && !dc__key_is_held(list->type)) {
        return (dc__stated_key){known.type->fields[known.held].base.name, place_of(&known)};
    }
    const dc__draft fields = known.held ? dc__draft_expand(context->scope, known.members) : known;
    if (fields.form != DC__DRAFT_MEMBERS) {
        return refuse_open(list, &fields);
    }
    const dc__field *field = dc__type_field_named(fields.type, list->type->key->base.name);
    return key_of_draft(list, fields.members[field - fields.type->fields]);
}

uint64_t dc__key_salt(const dc__merge *list, const char *key) {
    const dc__index *index = list->context->index;
    const dc_type *type = list->type->key->base.type;
    const uint32_t id = type->kind == DC_KIND_PREFAB ? dc__names_find(&index->names, key) : 0;
    if (id) {
        return index->prefabs[id].salt;
    }
    const uint32_t value = type->earlier ? dc__type_enum_index(type, key) : DC__NONE;
    const dc__name_list was = value == DC__NONE ? (dc__name_list){0} : type->earlier[value];
    return dc__hash_text(0, was.count ? was.items[0].text : key);
}

const dc_json *dc__key_member(const dc__merge *list, const dc_json *row) {
    const dc__field *field = list->type->key;
    const dc_json *member = dc_json_find(row, field->base.name);
    for (uint32_t i = 0; !member && i < field->was.count; i++) {
        member = dc_json_find(row, field->was.items[i].text);
    }
    return member;
}

/* The integer that a string spells in plain decimal; or else the string. */
static dc_json read_decimal(dc__scope *scope, const dc_json *string) {
    enum {
        MOST_DIGITS = 20
    };
    const char *digits = string->string + (string->string[0] == '-');
    const size_t count = strspn(digits, "0123456789");
    const bool is_plain = count > 0 && count <= MOST_DIGITS && digits[count] == '\0' &&
                          (digits[0] != '0' || string->count == 1);
    const dc_json *read = is_plain ? dc__json_read(&scope->temp, string->string, string->count,
                                                   (dc__read_options){.max_depth = 1})
                                   : NULL;
    dc_json number = read ? *read : *string;
    number.key = string->key;
    number.at = string->at;
    return number;
}

static dc_json as_key_type(const dc__merge *list, const dc_json *value) {
    const bool wants_integer = dc__kind_is_integer(list->type->key->base.type->kind);
    return wants_integer && value->kind == DC_JSON_STRING
               ? read_decimal(list->context->scope, value)
               : *value;
}

dc_json dc__key_spelt_by(const dc__merge *list, const dc_json *member) {
    const char *text = member->key + (strncmp(member->key, "$$", 2) == 0 && !member->is_result);
    const dc_json string = {list->type->key->base.name, dc__json_key_at(member), .string = text,
                            .count = (uint32_t)strlen(text), .kind = DC_JSON_STRING};
    return as_key_type(list, &string);
}

/* A merge that lasts as long as a draft may wait for it. */
static dc__draft merge_alone(const dc__merge *list, const dc_type *type, dc__statement statement,
                             dc__field_path field_path) {
    dc__arena *temp = &list->context->scope->temp;
    return dc__draft_merge((dc__merge){
        .context = list->context,
        .type = type,
        .statements = {dc__arena_copy(temp, &statement, sizeof statement), 1},
        .position = DC__IN_ARRAY,
        .salt = list->salt,
        .field_path = field_path,
    });
}

dc__stated_key dc__key_of_value(const dc__merge *list, dc__statement value) {
    const dc_json json = as_key_type(list, value.json);
    value.json = dc__arena_copy(&list->context->scope->temp, &json, sizeof json);
    const dc__field_path field_path = {&list->field_path, list->type->key->base.name};
    return key_of_draft(list, merge_alone(list, list->type->key->base.type, value, field_path));
}

dc__stated_key dc__key_of_item(const dc__merge *list, dc__statement item, uint32_t index) {
    const dc_json *member = dc__key_member(list, item.json);
    if (member && member->kind != DC_JSON_OBJECT) {
        return dc__key_of_value(list, (dc__statement){member, item.layer});
    }
    const dc__field_path field_path = {&list->field_path, NULL, index};
    const dc__draft row = merge_alone(list, list->type->item, item, field_path);
    dc__stated_key key = dc__key_of_row(list, &row);
    key.at = member ? member->at : item.json->at;
    return key;
}
