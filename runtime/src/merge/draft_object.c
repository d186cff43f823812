/* Structs and maps, which merge key by key. */
#include "base/hash.h"
#include "base/suggest.h"
#include "merge/effects.h"
#include "merge/large.h"

#include <stdlib.h>

/* Whether a statement is a plain object. If not, it is reported. */
static bool is_plain_object(const dc__merge *merge, const dc__statement *statement) {
    if (statement->json->kind != DC_JSON_OBJECT) {
        dc__merge_mismatch(merge, statement->json, "an object");
        return false;
    }
    return dc__merge_operator(merge, statement).form == DC__OPERATOR_NONE;
}

static dc__merge member_merge(const dc__merge *merge, const dc_type *type, const char *name,
                              uint64_t salt) {
    return (dc__merge){
        .context = merge->context,
        .type = type,
        .position = merge->position <= DC__AT_MEMBER ? DC__AT_MEMBER : DC__IN_ARRAY,
        .salt = dc__hash_mix(merge->salt, salt),
        .field_path = {&merge->field_path, name},
    };
}

static dc__draft object_draft(const dc__merge *merge, const dc__draft *members, uint32_t count) {
    const dc__statements statements = merge->statements;
    return (dc__draft){
        .source = statements.count ? statements.items[statements.count - 1].json : NULL,
        .members = members,
        .count = count,
        .form = DC__DRAFT_MEMBERS,
    };
}

/* What the layers say of one field. */
typedef struct field_statements {
    dc__statement *items;
    uint32_t count;
    uint32_t last_statement; /* plus one */
} field_statements;

static const dc_json UNKNOWN = {.kind = DC__JSON_POISONED};

/* Adds what the merge's statement at `index` says of a field. */
static void add_statement(const dc__merge *merge, uint32_t index, field_statements *own,
                          const dc_json *json) {
    if (!own->items) {
        own->items = dc__arena_take(&merge->context->scope->temp,
                                    (merge->statements.count - index) * sizeof *own->items);
    }
    own->items[own->count++] = (dc__statement){json, merge->statements.items[index].layer};
    own->last_statement = index + 1;
}

/* Puts a field in doubt, unless that statement gives it. */
static void doubt_field(const dc__merge *merge, uint32_t index, field_statements *own) {
    if (own->last_statement != index + 1) {
        add_statement(merge, index, own, &UNKNOWN);
    }
}

/* Returns the field that the member probably meant, or null. */
static const dc__field *refuse_field(const dc__merge *merge, const dc_json *member) {
    dc__scope *scope = merge->context->scope;
    const char *near = dc__type_suggest(scope, merge->type, member->key);
    const bool suits_struct =
        strcmp(member->key, "replace") == 0 ||
        (merge->position == DC__AT_COMPONENT && strcmp(member->key, "enabled") == 0);
    dc__error(scope, DC_UNKNOWN_FIELD, dc__json_key_at(member), "\"%s\" has no field \"%s\"%s",
              dc__field_path_text(&scope->arena, &merge->field_path), member->key,
              near || !suits_struct ? dc__did_you_mean(scope, near)
                                    : dc__operator_hint(scope, member->key));
    return near ? dc__type_field_named(merge->type, near) : NULL;
}

static void sort_into_fields(const dc__merge *merge, uint32_t index, field_statements *fields) {
    dc__scope *scope = merge->context->scope;
    const dc__statement *statement = &merge->statements.items[index];
    DC__LIST(const dc__field *) meant = {0};
    for (uint32_t i = 0; i < statement->json->count; i++) {
        const dc_json *member = &statement->json->items[i];
        if (dc__json_is_comment(member->key) ||
            (member->key[0] == '$' && statement->layer && !member->is_result)) {
            continue;
        }
        const dc__field *field = dc__type_field_named(merge->type, member->key);
        if (!field) {
            field = refuse_field(merge, member);
            DC__PUSH(&scope->temp, &meant, field);
            continue;
        }
        field_statements *own = &fields[field - merge->type->fields];
        if (own->last_statement == index + 1) {
            dc__error(scope, DC_DUPLICATE_KEY, dc__json_key_at(member),
                      "the field \"%s\" is stated twice, under its name and an earlier one",
                      field->base.name);
            continue;
        }
        if (field->was.count && strcmp(field->base.name, member->key) != 0) {
            dc__warning(scope, DC_RENAMED, dc__json_key_at(member),
                        "the field \"%s\" is now called \"%s\"", member->key, field->base.name);
        }
        add_statement(merge, index, own, member);
    }
    for (uint32_t i = 0; i < meant.count; i++) {
        if (meant.items[i]) {
            doubt_field(merge, index, &fields[meant.items[i] - merge->type->fields]);
        }
    }
}

/* Whether the field's draft is read by more than its own image or its own assertions. */
static bool is_needed_whole(const dc__merge *merge, const dc__field *field) {
    return merge->base || field->is_followed || field->default_from != DC__NONE ||
           (merge->purpose == DC__FOR_CHECK && merge->type->asserts_jointly);
}

static dc__draft merge_field(const dc__merge *merge, const dc__field *field,
                             const field_statements *own, const dc__draft *base) {
    dc__merge inner = member_merge(merge, field->base.type, field->base.name, field->salt);
    inner.base = base;
    inner.statements = (dc__statements){own->items, own->count};
    inner.purpose = is_needed_whole(merge, field) ? DC__FOR_ANYTHING : merge->purpose;
    if (inner.purpose != DC__FOR_ANYTHING && dc__kind_is_block(inner.type->kind)) {
        return dc__draft_large(inner);
    }
    if (!merge->base || merge->base->form != DC__DRAFT_POISONED) {
        return dc__draft_merge(inner);
    }
    inner.base = &(dc__draft){.type = inner.type, .form = DC__DRAFT_POISONED};
    dc__draft draft = dc__draft_merge(inner);
    draft.stated |= merge->base->stated;
    return draft;
}

dc__draft dc__draft_struct(const dc__merge *merge) {
    dc__scope *scope = merge->context->scope;
    const dc_type *type = merge->type;
    field_statements *fields = DC__NEW_ARRAY(&scope->temp, field_statements, type->count);
    for (uint32_t i = 0; i < merge->statements.count; i++) {
        const bool plain = is_plain_object(merge, &merge->statements.items[i]);
        if (merge->statements.items[i].json->kind == DC_JSON_OBJECT) {
            sort_into_fields(merge, i, fields);
        }
        for (uint32_t j = 0; !plain && j < type->count; j++) {
            doubt_field(merge, i, &fields[j]);
        }
    }
    const dc__draft base = merge->base ? dc__draft_expand(scope, merge->base) : (dc__draft){0};
    const bool has_base = base.form == DC__DRAFT_MEMBERS;
    dc__draft *members = dc__arena_take(&scope->temp, type->count * sizeof *members);
    for (uint32_t i = 0; i < type->count; i++) {
        if (has_base || type->fields[i].default_from == DC__NONE) {
            members[i] = merge_field(merge, &type->fields[i], &fields[i],
                                     has_base ? &base.members[i] : NULL);
        }
    }
    for (uint32_t i = 0; !has_base && i < type->count; i++) {
        if (type->fields[i].default_from != DC__NONE) {
            dc__draft sibling = members[type->fields[i].default_from];
            sibling.follows = true;
            members[i] = merge_field(merge, &type->fields[i], &fields[i], &sibling);
        }
    }
    return object_draft(merge, members, type->count);
}

/* One mention of a map's key: by the base, or by a statement. */
typedef struct mention {
    dc__name key;
    uint32_t order;
    const dc_json *object;
    const dc__draft *base;
    dc__statement statement;
} mention;

typedef DC__LIST(mention) mention_list;

static int by_key_then_order(const void *left, const void *right) {
    const mention *a = left;
    const mention *b = right;
    const int order = strcmp(a->key.text, b->key.text);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static mention_list list_mentions(const dc__merge *merge, bool *doubtful) {
    dc__scope *scope = merge->context->scope;
    mention_list mentions = {0};
    const dc__draft base = merge->base ? dc__draft_expand(scope, merge->base) : (dc__draft){0};
    for (uint32_t i = 0; base.form == DC__DRAFT_MEMBERS && i < base.count; i++) {
        DC__PUSH(&scope->temp, &mentions, (mention){base.members[i].key, .base = &base.members[i]});
    }
    for (uint32_t i = 0; i < merge->statements.count; i++) {
        const dc__statement *statement = &merge->statements.items[i];
        const bool plain = is_plain_object(merge, statement);
        *doubtful |= !plain;
        for (uint32_t j = 0; statement->json->kind == DC_JSON_OBJECT && j < statement->json->count;
             j++) {
            const dc_json *member = &statement->json->items[j];
            const bool escaped =
                member->key[0] == '$' && member->key[1] == '$' && !member->is_result;
            if (!plain && member->key[0] == '$' && !escaped) {
                continue;
            }
            const mention next = {{member->key + escaped, dc__json_key_at(member)},
                                  mentions.count + 1,
                                  statement->json,
                                  NULL,
                                  {member, statement->layer}};
            DC__PUSH(&scope->temp, &mentions, next);
        }
    }
    if (mentions.count > 1) {
        qsort(mentions.items, mentions.count, sizeof *mentions.items, by_key_then_order);
    }
    return mentions;
}

/* Merges the mentions of one key. False if the entry is removed. */
static bool merge_entry(const dc__merge *merge, const mention *mentions, uint32_t count,
                        dc__draft *out) {
    dc__scope *scope = merge->context->scope;
    const char *key = mentions[0].key.text;
    dc__statement *statements = dc__arena_take(&scope->temp, count * sizeof *statements);
    dc__merge inner = member_merge(merge, merge->type->item, key, dc__hash_text(0, key));
    inner.statements.items = statements;
    for (uint32_t i = 0; i < count; i++) {
        const mention *next = &mentions[i];
        if (next->base) {
            inner.base = next->base;
        } else if (i > 0 && mentions[i - 1].object == next->object) {
            dc__error(scope, DC_DUPLICATE_KEY, next->key.at,
                      "the key \"%s\" stands twice in this map, where it is data", key);
        } else if (next->statement.json->kind == DC_JSON_NULL) {
            if (!merge->base || merge->base->form != DC__DRAFT_POISONED) {
                dc__effects_note(merge->context, next->key, next->statement.layer,
                                 &merge->field_path, inner.base || inner.statements.count > 0);
            }
            inner.base = NULL;
            inner.statements.count = 0;
        } else {
            statements[inner.statements.count++] = next->statement;
        }
    }
    const bool live = merge->base && merge->base->form == DC__DRAFT_STORED;
    if (!inner.base &&
        (inner.statements.count == 0 || (live && !statements[inner.statements.count - 1].layer))) {
        return false;
    }
    *out = dc__draft_merge(inner);
    out->key = mentions[count - 1].key;
    return true;
}

dc__draft dc__draft_map(const dc__merge *merge) {
    bool doubtful = merge->base && merge->base->form == DC__DRAFT_POISONED;
    const mention_list mentions = list_mentions(merge, &doubtful);
    dc__draft *entries =
        dc__arena_take(&merge->context->scope->temp, mentions.count * sizeof *entries);
    uint32_t count = 0;
    for (uint32_t first = 0, end = 0; first < mentions.count; first = end) {
        while (end < mentions.count &&
               strcmp(mentions.items[end].key.text, mentions.items[first].key.text) == 0) {
            end++;
        }
        count += merge_entry(merge, &mentions.items[first], end - first, &entries[count]);
    }
    dc__draft draft = object_draft(merge, entries, count);
    if (doubtful) {
        draft.form = DC__DRAFT_POISONED;
    }
    return draft;
}
