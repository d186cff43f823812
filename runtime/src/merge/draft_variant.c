/* Optionals and unions. The statements since one last changed what it holds are merged as that.
 *
 * Whether a statement suits may depend on layers that only an heir puts below it. Such a fault is
 * left in the draft, and reported when a concrete prefab is checked. */
#include "merge/draft.h"
#include "schema/scalar.h"

static uint32_t held_by(const dc__draft *variant) {
    return variant->form == DC__DRAFT_STORED ? dc__variant_held(variant->type, variant->stored)
                                             : variant->held;
}

dc__draft *dc__draft_held(dc__scope *scope, const dc__draft *variant) {
    const uint32_t held = held_by(variant);
    if (!held || variant->form != DC__DRAFT_STORED) {
        return held ? (dc__draft *)variant->members : NULL;
    }
    const dc_field *field = &variant->type->fields[held].base;
    const dc__draft member = {field->type, .stored = (const char *)variant->stored + field->offset,
                              .form = DC__DRAFT_STORED};
    return dc__arena_copy(&scope->temp, &member, sizeof member);
}

void dc__draft_report_unfit(const dc__draft *draft) {
    if (draft->unfit) {
        dc__merge merge = *draft->unfit;
        merge.is_final = true;
        (merge.type->kind == DC_KIND_UNION ? dc__draft_union : dc__draft_optional)(&merge);
    }
    for (uint32_t i = 0; dc__draft_has_members(draft) && i < draft->count; i++) {
        dc__draft_report_unfit(&draft->members[i]);
    }
}

static bool is_final(const dc__merge *merge) {
    return merge->is_final || merge->position == DC__IN_ARRAY;
}

static const dc__merge *keep_merge(const dc__merge *merge) {
    dc__arena *temp = &merge->context->scope->temp;
    dc__merge *kept = dc__arena_copy(temp, merge, sizeof *merge);
    kept->field_path = *dc__field_path_keep(temp, &merge->field_path);
    kept->base = merge->base ? dc__arena_copy(temp, merge->base, sizeof *merge->base) : NULL;
    return kept;
}

/* What a variant comes to hold. */
typedef struct holding {
    uint32_t held;
    dc__statements statements; /* those that count */
    bool keeps_base;
    bool is_unknown; /* an error below hides what it held */
    bool is_switched;
    bool is_unfit;
} holding;

static holding first_holding(const dc__merge *merge, uint32_t otherwise) {
    const bool is_unknown = merge->base && merge->base->form == DC__DRAFT_POISONED;
    const uint32_t held = merge->base && !is_unknown ? held_by(merge->base) : 0;
    return (holding){held ? held : otherwise, merge->statements, held != 0, is_unknown};
}

static void switch_to(const dc__merge *merge, holding *now, uint32_t held, uint32_t statement) {
    const dc__statements all = merge->statements;
    *now = (holding){held, {all.items + statement, all.count - statement}};
    now->is_switched = statement + 1 >= all.count;
}

static dc__draft merge_held(const dc__merge *merge, holding now) {
    dc__scope *scope = merge->context->scope;
    const dc__statements all = merge->statements;
    dc__draft draft = {
        .source = all.count ? all.items[all.count - 1].json : NULL,
        .unfit = now.is_unfit ? keep_merge(merge) : NULL,
        .held = now.held,
        .count = now.held != 0,
        .form = DC__DRAFT_MEMBERS,
        .is_switched = now.is_switched,
    };
    if (!now.held) {
        return draft;
    }
    dc__merge inner = *merge;
    inner.type = merge->type->fields[now.held].base.type;
    inner.statements = now.statements;
    inner.purpose = DC__FOR_ANYTHING;
    inner.is_final = false;
    dc__draft base = {inner.type, .form = DC__DRAFT_POISONED};
    if (now.keeps_base) {
        base = *dc__draft_held(scope, merge->base);
        base.follows = merge->base->follows;
    }
    inner.base = now.keeps_base || now.is_unknown ? &base : NULL;
    const dc__draft member = dc__draft_merge(inner);
    draft.members = dc__arena_copy(&scope->temp, &member, sizeof member);
    draft.follows = member.follows;
    return draft;
}

dc__draft dc__draft_optional(const dc__merge *merge) {
    holding now = first_holding(merge, 0);
    const dc_json *arithmetic = NULL; /* on null */
    for (uint32_t i = 0; i < merge->statements.count; i++) {
        const dc__statement *statement = &merge->statements.items[i];
        if (statement->json->kind == DC_JSON_NULL) {
            switch_to(merge, &now, 0, i);
            arithmetic = NULL;
        } else if (now.held || now.is_unknown) {
            now.held = 1;
        } else if (dc__merge_operator(merge, statement).form == DC__OPERATOR_ARITHMETIC) {
            arithmetic = arithmetic ? arithmetic : statement->json;
        } else {
            switch_to(merge, &now, 1, i);
            arithmetic = NULL;
        }
    }
    if (arithmetic && is_final(merge)) {
        dc__scope *scope = merge->context->scope;
        dc__error(scope, DC_INVALID_OPERATOR, arithmetic->at,
                  "\"%s\" on %s needs a number to work on, but it is null",
                  dc_json_find(arithmetic, "$mul") ? "$mul" : "$add",
                  dc__field_path_text(&scope->arena, &merge->field_path));
    }
    now.is_unfit = arithmetic && !is_final(merge);
    return merge_held(merge, now);
}

/* Whether a value looks like one of a type. Merging has the last word. */
static bool resembles(const dc_type *type, const dc_json *json) {
    const dc_kind kind = dc__type_unless_null(type)->kind;
    const bool is_reference = kind == DC_KIND_PREFAB || kind == DC_KIND_ENTITY;
    if (kind == DC_KIND_JSON) {
        return true;
    }
    switch (json->kind) {
    case DC_JSON_NULL:
        return is_reference || type->kind == DC_KIND_OPTIONAL;
    case DC_JSON_BOOL:
        return kind == DC_KIND_BOOL;
    case DC_JSON_NUMBER:
        return dc__kind_is_number(kind) && (json->is_result || dc__number_fits(kind, json));
    case DC_JSON_STRING:
        return is_reference || kind == DC_KIND_STRING ||
               dc__type_enum_index(dc__type_unless_null(type), json->string) != DC__NONE;
    case DC_JSON_ARRAY:
        return kind == DC_KIND_ARRAY || kind == DC_KIND_LIST;
    default:
        return dc__kind_has_fields(kind) || kind == DC_KIND_MAP ||
               (dc_json_count(json) > 0 && json->items[0].key[0] == '$');
    }
}

static bool suits(const dc_type *type, uint32_t held, const dc_json *member) {
    const dc__field *field = dc__type_field_named(type->fields[held].base.type, member->key);
    return field && resembles(field->base.type, member);
}

/* The first of a union's alternatives that a member suits, or 0. */
static uint32_t first_suited(const dc_type *type, const dc_json *member) {
    for (uint32_t held = 1; held < type->count; held++) {
        if (suits(type, held, member)) {
            return held;
        }
    }
    return 0;
}

/* Leaves out of each untagged statement the members that are meant for another alternative. They
 * are merged as that one's, to note what they read. */
static void set_strays_aside(const dc__merge *merge, holding *now) {
    dc__arena *temp = &merge->context->scope->temp;
    const uint32_t count = now->statements.count;
    dc__statement *statements =
        dc__arena_copy(temp, now->statements.items, count * sizeof *statements);
    now->statements.items = statements;
    for (uint32_t i = 0; i < count; i++) {
        const dc_json *object = statements[i].json;
        if (object->kind != DC_JSON_OBJECT || dc__union_tag(merge->type, object)) {
            continue;
        }
        dc_json *kept = dc__arena_copy(temp, object, sizeof *object);
        dc_json *members = DC__NEW_ARRAY(temp, dc_json, object->count);
        kept->items = members;
        kept->count = 0;
        for (uint32_t j = 0; j < object->count; j++) {
            const dc_json *member = &object->items[j];
            const uint32_t other =
                suits(merge->type, now->held, member) ? 0 : first_suited(merge->type, member);
            if (!other) {
                members[kept->count++] = *member;
            } else if (now->is_unknown) {
                const dc_json alone = {
                    .at = object->at, .items = member, .count = 1, .kind = DC_JSON_OBJECT};
                const dc__statement statement = {&alone, statements[i].layer};
                merge_held(merge, (holding){other, {&statement, 1}, .is_unknown = true});
            }
        }
        if (kept->count < object->count) {
            statements[i].json = kept;
            now->is_unfit |= !now->is_unknown;
        }
    }
}

static const dc_json *with_each_tag(dc__arena *arena, const dc_json *object, const dc_json *tag,
                                    const dc_json *names) {
    dc_json *choices = DC__NEW_ARRAY(arena, dc_json, names->count);
    for (uint32_t i = 0; i < names->count; i++) {
        dc_json *members = dc__arena_copy(arena, object->items, object->count * sizeof *members);
        members[tag - object->items] = names->items[i];
        members[tag - object->items].key = tag->key;
        choices[i] = *object;
        choices[i].items = members;
    }
    dc_json *array = dc__arena_copy(arena, names, sizeof *names);
    array->items = choices;
    return array;
}

dc__operator dc__union_tag_operator(const dc__merge *merge, const dc__statement *statement) {
    const dc_type *type = dc__type_unless_null(merge->type);
    const dc_json *tag = type->kind == DC_KIND_UNION ? dc__union_tag(type, statement->json) : NULL;
    if (!tag || !statement->layer) {
        return (dc__operator){DC__OPERATOR_NONE};
    }
    dc__scope *scope = merge->context->scope;
    dc__operator found = dc__operator_read(scope, type->fields[0].base.type, tag, merge->position,
                                           &(dc__field_path){&merge->field_path, tag->key});
    if (found.form == DC__OPERATOR_PICK && !found.awaits) {
        found.first = with_each_tag(&scope->temp, statement->json, tag, found.first);
        return found;
    }
    return found.form == DC__OPERATOR_EXPRESSION ? found : (dc__operator){DC__OPERATOR_NONE};
}

/* Reports a tag that names no alternative. */
static void refuse_tag(const dc__merge *merge, const dc__statement *statement, const dc_json *tag) {
    dc__merge inner = *merge;
    inner.type = merge->type->fields[0].base.type;
    inner.field_path = (dc__field_path){&merge->field_path, tag->key};
    if (dc_json_find(tag, "$pick") || dc_json_find(tag, "$replace")) {
        dc__scope *scope = merge->context->scope;
        dc__error(scope, DC_INVALID_OPERATOR, tag->at,
                  "a tag cannot take this operator; put it on the whole of \"%s\"",
                  dc__field_path_text(&scope->arena, &merge->field_path));
    } else {
        dc__draft_literal(&inner, &(dc__statement){tag, statement->layer});
    }
}

dc__draft dc__draft_union(const dc__merge *merge) {
    const dc_type *type = merge->type;
    const dc__statements all = merge->statements;
    holding now = first_holding(merge, 1);
    bool has_tag = now.keeps_base;
    for (uint32_t i = 0; i < all.count; i++) {
        const dc_json *tag = dc__union_tag(type, all.items[i].json);
        const uint32_t held = dc__union_named(type, dc_json_string(tag));
        const bool was_unknown = now.is_unknown && !has_tag;
        if (tag && !held) {
            refuse_tag(merge, &all.items[i], tag);
            switch_to(merge, &now, 1, i + 1);
            now.is_unknown = true;
        } else if (tag && (held != now.held || was_unknown)) {
            switch_to(merge, &now, held, i);
            now.is_unknown = was_unknown;
        }
        has_tag = tag ? held != 0 : has_tag;
    }
    const dc_json *first = all.count > 0 && all.items[0].layer ? all.items[0].json : NULL;
    const bool lacks_tag =
        type->needs_tag && !has_tag && !now.is_unknown && first && first->kind == DC_JSON_OBJECT;
    if (lacks_tag && is_final(merge)) {
        dc__scope *scope = merge->context->scope;
        dc__error(scope, DC_MISSING_FIELD, first->at,
                  "\"%s\" is a new item, so it needs \"%s\" to say which alternative it is",
                  dc__field_path_text(&scope->arena, &merge->field_path),
                  type->fields[0].base.name);
        now.is_unknown = true;
    }
    if (!is_final(merge) || now.is_unknown) {
        now.is_unfit = lacks_tag && !now.is_unknown;
        set_strays_aside(merge, &now);
    }
    const dc__draft draft = merge_held(merge, now);
    return now.is_unknown && !has_tag
               ? (dc__draft){.source = draft.source, .form = DC__DRAFT_POISONED}
               : draft;
}
