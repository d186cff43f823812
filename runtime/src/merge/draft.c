#include "merge/draft.h"

#include "base/block.h"
#include "base/hash.h"
#include "schema/value.h"

dc__operator dc__merge_operator(const dc__merge *merge, const dc__statement *statement) {
    if (!statement->layer || statement->json->kind != DC_JSON_OBJECT) {
        return (dc__operator){DC__OPERATOR_NONE};
    }
    return dc__operator_read(merge->context->scope, merge->type, statement->json, merge->position,
                             &merge->field_path);
}

static dc__formula formula_of(const dc__draft *number) {
    dc__formula formula = {.first = dc__json_from_uint64(0)};
    if (number->form == DC__DRAFT_FORMULA) {
        formula = *number->formula;
    } else if (number->form == DC__DRAFT_STORED) {
        formula.first = dc__number_load(number->type->kind, number->stored);
    } else if (number->form == DC__DRAFT_LITERAL) {
        formula.first = *number->source;
        formula.at = number->stated ? number->source->at : NULL;
    }
    return formula;
}

static dc__draft from_formula(const dc__merge *merge, const dc__formula *formula,
                              const dc_json *source) {
    return (dc__draft){
        .type = merge->type,
        .source = source,
        .formula = dc__arena_copy(&merge->context->scope->temp, formula, sizeof *formula),
        .form = DC__DRAFT_FORMULA,
    };
}

/* The number that one statement other than arithmetic gives. */
static dc__draft start_number(const dc__merge *merge, const dc__statement *statement,
                              dc__operator found) {
    if (found.form == DC__OPERATOR_NONE) {
        return dc__draft_literal(merge, statement);
    }
    if (found.form == DC__OPERATOR_INVALID) {
        return (dc__draft){
            .type = merge->type, .source = statement->json, .form = DC__DRAFT_POISONED};
    }
    const dc__formula formula = {
        .form = found.form == DC__OPERATOR_RANDOM ? DC__FORMULA_RANDOM : DC__FORMULA_STEP,
        .first = *found.first,
        .second = *found.second,
        .at = statement->json->at,
        .salt = merge->salt,
    };
    return from_formula(merge, &formula, statement->json);
}

static dc__draft base_or_zero(const dc__merge *merge) {
    return merge->base ? *merge->base : (dc__draft){.type = merge->type};
}

/* The last statement that is not arithmetic gives a number, which those after it transform. */
static dc__draft merge_number(const dc__merge *merge) {
    const dc__statement *statements = merge->statements.items;
    const uint32_t count = merge->statements.count;
    dc__draft number = base_or_zero(merge);
    uint32_t first_term = count;
    for (; first_term > 0; first_term--) {
        const dc__operator found = dc__merge_operator(merge, &statements[first_term - 1]);
        if (found.form != DC__OPERATOR_ARITHMETIC) {
            number = start_number(merge, &statements[first_term - 1], found);
            number.stated = statements[first_term - 1].layer != NULL;
            break;
        }
    }
    if (first_term == count || number.form == DC__DRAFT_POISONED) {
        return number;
    }
    dc__formula formula = formula_of(&number);
    dc__arithmetic *terms = DC__NEW_ARRAY(&merge->context->scope->temp, dc__arithmetic,
                                          formula.term_count + count - first_term);
    for (uint32_t i = 0; i < formula.term_count; i++) {
        terms[i] = formula.terms[i];
    }
    for (uint32_t i = first_term; i < count; i++) {
        const dc__operator found = dc__merge_operator(merge, &statements[i]);
        terms[formula.term_count++] = (dc__arithmetic){
            .mul = found.first ? *found.first : dc__json_from_uint64(1),
            .add = found.second ? *found.second : dc__json_from_uint64(0),
            .at = statements[i].json->at,
        };
    }
    formula.terms = terms;
    dc__draft result = from_formula(merge, &formula, statements[count - 1].json);
    result.follows = number.follows;
    return result;
}

static dc__draft merge_scalar(const dc__merge *merge, bool literally) {
    const dc__statement *last = &merge->statements.items[merge->statements.count - 1];
    if (!literally && dc__merge_operator(merge, last).form != DC__OPERATOR_NONE) {
        return (dc__draft){.type = merge->type, .source = last->json, .form = DC__DRAFT_POISONED};
    }
    return dc__draft_literal(merge, last);
}

/* The index of the last statement that is a $replace, or DC__NONE; and the value inside it. */
static uint32_t find_replacement(const dc__merge *merge, dc__statement *inner) {
    for (uint32_t i = merge->statements.count; i-- > 0;) {
        *inner = merge->statements.items[i];
        dc__operator found = dc__merge_operator(merge, inner);
        if (found.form != DC__OPERATOR_REPLACE) {
            continue;
        }
        while (found.form == DC__OPERATOR_REPLACE) {
            inner->json = found.first;
            found = merge->type->kind == DC_KIND_JSON ? (dc__operator){0}
                                                      : dc__merge_operator(merge, inner);
        }
        return i;
    }
    return DC__NONE;
}

static const dc__draft *unknown_base(const dc__merge *merge, bool stated) {
    const dc__draft unknown = {.type = merge->type, .form = DC__DRAFT_POISONED, .stated = stated};
    return dc__arena_copy(&merge->context->scope->temp, &unknown, sizeof unknown);
}

/* A poisoned statement stands for one that is wrong or misspelt, and may have replaced all before.
 */
static bool skip_to_doubt(dc__merge *merge) {
    for (uint32_t i = merge->statements.count; i-- > 0;) {
        if (merge->statements.items[i].json->kind == DC__JSON_POISONED) {
            merge->statements.items += i + 1;
            merge->statements.count -= i + 1;
            merge->base = unknown_base(merge, true);
            return true;
        }
    }
    return false;
}

/* Puts the type's default first, and leaves out what a $replace or a live value makes void. */
static void select_statements(dc__merge *merge, uint32_t replacement, dc__statement inner) {
    const bool replaced = replacement != DC__NONE;
    const bool live = merge->base && merge->base->form == DC__DRAFT_STORED && !merge->base->follows;
    const bool exact = replaced && dc__type_has_keys(dc__type_unless_null(merge->type));
    const bool unknown = merge->base && merge->base->form == DC__DRAFT_POISONED;
    if (exact || (replaced && (live || unknown))) {
        merge->base = NULL;
    }
    const bool with_defaults = !exact && (replaced || !live);
    const dc_json *fallback = merge->type->fallback;
    if (with_defaults && !merge->base && fallback && fallback->kind == DC__JSON_POISONED) {
        merge->base = unknown_base(merge, false);
    }
    const bool with_fallback = with_defaults && !merge->base && fallback;
    if (!replaced && with_defaults && !with_fallback) {
        return;
    }
    const dc__statements all = merge->statements;
    dc__statement *kept =
        dc__arena_take(&merge->context->scope->temp, (all.count + 1) * sizeof *kept);
    uint32_t count = 0;
    if (with_fallback) {
        kept[count++] = (dc__statement){fallback, NULL};
    }
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.items[i].layer ? !replaced || i >= replacement : with_defaults) {
            kept[count++] = i == replacement ? inner : all.items[i];
        }
    }
    merge->statements = (dc__statements){kept, count};
}

static dc__draft merge_by_kind(const dc__merge *merge, bool last_is_replacement) {
    const dc_kind kind = merge->type->kind;
    const bool is_inline = kind == DC_KIND_STRUCT || kind == DC_KIND_ARRAY || kind == DC_KIND_UNION;
    if (merge->statements.count == 0 && (merge->base || !is_inline)) {
        return base_or_zero(merge);
    }
    switch (kind) {
    case DC_KIND_STRUCT:
        return dc__draft_struct(merge);
    case DC_KIND_MAP:
        return dc__draft_map(merge);
    case DC_KIND_ARRAY:
        return dc__draft_array(merge);
    case DC_KIND_OPTIONAL:
        return dc__draft_optional(merge);
    case DC_KIND_UNION:
        return dc__draft_union(merge);
    case DC_KIND_LIST:
        return merge->type->key ? dc__draft_rows(merge) : dc__draft_list(merge);
    default:
        return dc__kind_is_number(kind)
                   ? merge_number(merge)
                   : merge_scalar(merge, last_is_replacement && kind == DC_KIND_JSON);
    }
}

/* Nothing can be said against what layers give for a type that is not known. */
static dc__draft merge_unknown_type(const dc__merge *merge) {
    const uint32_t count = merge->statements.count;
    const dc__statement last = count ? merge->statements.items[count - 1] : (dc__statement){0};
    return (dc__draft){.type = merge->type,
                       .source = last.layer ? last.json : NULL,
                       .form = DC__DRAFT_POISONED,
                       .stated = last.layer != NULL};
}

/* Only an object can be an operator. Most values end in something else, or are not stated. */
static bool may_be_open_ended(const dc__merge *merge) {
    const uint32_t count = merge->statements.count;
    return count > 0 ? merge->statements.items[count - 1].json->kind == DC_JSON_OBJECT
                     : merge->base != NULL;
}

dc__draft dc__draft_merge(dc__merge merge) {
    if (dc__type_is_in_doubt(merge.type)) {
        return merge_unknown_type(&merge);
    }
    dc__draft open_ended;
    if (may_be_open_ended(&merge) && dc__draft_open_ended(&merge, &open_ended)) {
        return open_ended;
    }
    const bool is_doubted = skip_to_doubt(&merge);
    dc__statement inner = {0};
    const uint32_t replacement = find_replacement(&merge, &inner);
    const bool last_is_replacement =
        replacement != DC__NONE && replacement + 1 == merge.statements.count;
    select_statements(&merge, replacement, inner);
    dc__draft draft = merge_by_kind(&merge, last_is_replacement);
    const uint32_t count = merge.statements.count;
    draft.type = merge.type;
    draft.stated = is_doubted || (count > 0 && merge.statements.items[count - 1].layer);
    draft.replaced = replacement != DC__NONE;
    if (count > 0) {
        draft.history = merge.statements;
    }
    return draft;
}

dc__merge dc__merge_of_component(dc__context *context, const dc__component *component,
                                 dc__statements statements) {
    return (dc__merge){
        .context = context,
        .type = component->type,
        .statements = statements,
        .position = DC__AT_COMPONENT,
        .salt = component->salt,
        .field_path = {.name = component->name.text},
    };
}

dc__draft dc__draft_component(dc__context *context, const dc__component *component,
                              dc__statements statements, const void *live) {
    const dc__draft base = {.type = component->type, .stored = live, .form = DC__DRAFT_STORED};
    dc__merge merge = dc__merge_of_component(context, component, statements);
    merge.base = live ? &base : NULL;
    return dc__draft_merge(merge);
}

static bool statement_enables(dc__scope *scope, const dc_json *json, bool enabled) {
    const dc_json *replacement = NULL;
    const dc_json *flag = NULL;
    for (uint32_t i = 0; json->kind == DC_JSON_OBJECT && i < json->count; i++) {
        const dc_json *member = &json->items[i];
        if (member->key[0] == '$' && strcmp(member->key, "$replace") == 0) {
            replacement = member;
        } else if (member->key[0] == '$' && strcmp(member->key, "$enabled") == 0) {
            flag = member;
        }
    }
    if (replacement) {
        enabled = statement_enables(scope, replacement, true);
    }
    if (flag && flag->kind != DC_JSON_BOOL) {
        dc__error(scope, DC_INVALID_OPERATOR, flag->at, "\"$enabled\" takes true or false, not %s",
                  dc__json_noun(flag));
        return enabled;
    }
    return flag ? flag->boolean : enabled;
}

bool dc__statements_enable(dc__scope *scope, dc__statements statements, bool enabled) {
    for (uint32_t i = 0; i < statements.count; i++) {
        enabled = statement_enables(scope, statements.items[i].json, enabled);
    }
    return enabled;
}

dc__draft dc__draft_expand(dc__scope *scope, const dc__draft *draft) {
    if (draft->form != DC__DRAFT_STORED) {
        return *draft;
    }
    const dc_type *type = draft->type;
    const dc__block *block = type->kind == DC_KIND_STRUCT ? NULL : dc__block_at(draft->stored);
    const uint32_t count = type->kind == DC_KIND_STRUCT ? type->count : dc__block_count(block);
    dc__draft *members = DC__NEW_ARRAY(&scope->temp, dc__draft, count);
    for (uint32_t i = 0; i < count; i++) {
        members[i] = (dc__draft){.type = type->item, .form = DC__DRAFT_STORED};
        if (type->kind == DC_KIND_STRUCT) {
            members[i].type = type->fields[i].base.type;
            members[i].stored = (const char *)draft->stored + type->fields[i].base.offset;
        } else if (type->kind == DC_KIND_MAP) {
            members[i].key.text = dc__block_map_key(block, i);
            members[i].stored = dc__block_map_value(block, i);
        } else {
            members[i].stored = dc__block_item(block, i);
        }
    }
    return (dc__draft){.type = type, .members = members, .count = count, .form = DC__DRAFT_MEMBERS};
}

bool dc__draft_has_formula(const dc__draft *draft) {
    for (uint32_t i = 0; dc__draft_has_members(draft) && i < draft->count; i++) {
        if (dc__draft_has_formula(&draft->members[i])) {
            return true;
        }
    }
    return draft->form == DC__DRAFT_FORMULA || draft->hides_formula;
}

bool dc__draft_has_expression(const dc__draft *draft) {
    for (uint32_t i = 0; dc__draft_has_members(draft) && i < draft->count; i++) {
        if (dc__draft_has_expression(&draft->members[i])) {
            return true;
        }
    }
    return draft->form == DC__DRAFT_COMPUTED || draft->is_computed;
}

uint64_t dc__draft_hash(uint64_t hash, const dc__draft *draft) {
    hash = dc__hash_mix(dc__hash_mix(hash, (uintptr_t)draft->type), draft->form);
    for (uint32_t i = 0; dc__draft_has_members(draft) && i < draft->count; i++) {
        const dc__draft *member = &draft->members[i];
        hash =
            dc__draft_hash(member->key.text ? dc__hash_text(hash, member->key.text) : hash, member);
    }
    switch (draft->form) {
    case DC__DRAFT_STORED:
        return dc__hash_bytes(hash, draft->stored, draft->type->size);
    case DC__DRAFT_LITERAL:
        return dc__json_hash(dc__hash_mix(hash, draft->prefab), draft->source);
    case DC__DRAFT_FORMULA:
        return dc__formula_hash(hash, draft->formula);
    case DC__DRAFT_PICK:
        hash = dc__hash_mix(hash, draft->odds->salt);
        return dc__hash_bytes(hash, draft->odds->weights, draft->count * sizeof(double));
    case DC__DRAFT_COMPUTED:
        return dc__hash_mix(hash, draft->computed->signature);
    default:
        return dc__hash_mix(hash, draft->count);
    }
}
