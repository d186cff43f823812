#include "merge/computed.h"

#include "base/hash.h"
#include "merge/names.h"
#include "json/writer.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static const dc_json UNKNOWN = {.kind = DC__JSON_POISONED};

bool dc__json_has_expression(const dc_json *value) {
    bool has = value->key && strcmp(value->key, "$expr") == 0;
    for (size_t i = 0; !has && i < dc_json_count(value); i++) {
        has = dc__json_has_expression(&value->items[i]);
    }
    return has;
}

static dc_json *copy_items(dc__arena *arena, dc_json *container) {
    dc_json *items = dc__arena_copy(arena, container->items, container->count * sizeof *items);
    container->items = items;
    return items;
}

static void put_in_place(dc_json *place, const dc_json *value) {
    const char *key = place->key;
    *place = *value;
    place->key = key;
    place->key_distance = 0;
}

/* The statements, with `value` in place of an operator that is the one at `index` or lies within
 * its $replace. */
static dc__statements substitute(const dc__merge *merge, uint32_t index, const dc_json *object,
                                 const dc_json *value) {
    dc__arena *temp = &merge->context->scope->temp;
    const uint32_t count = merge->statements.count;
    dc__statement *items = dc__arena_copy(temp, merge->statements.items, count * sizeof *items);
    const dc_json *stated = items[index].json;
    if (stated == object || value->kind == DC__JSON_POISONED) {
        items[index].json = value;
        return (dc__statements){items, count};
    }
    dc_json *wrapper = dc__arena_copy(temp, stated, sizeof *stated);
    dc_json *inner = DC__NEW(temp, dc_json);
    inner->key = "$replace";
    put_in_place(inner, value);
    wrapper->items = inner;
    wrapper->count = 1;
    items[index].json = wrapper;
    return (dc__statements){items, count};
}

static bool fill_operand(dc_json *operand, bool rounds, dc__result_fn *result, void *user) {
    const dc_json *text = dc__expression_text(operand);
    const dc_json *value = text ? result(user, text) : operand;
    if (text && value) {
        dc_json whole = dc__json_from_double(round(dc_json_number(value)));
        whole.at = value->at;
        put_in_place(operand, rounds && value->kind == DC_JSON_NUMBER ? &whole : value);
    }
    return value != NULL;
}

/* The tag of a union's statement, if that is what it waits for; or null. */
static const dc_json *awaited_tag(const dc__computed *computed) {
    const dc_type *type = dc__type_unless_null(computed->merge.type);
    return type->kind == DC_KIND_UNION ? dc__union_tag(type, computed->json) : NULL;
}

/* An operator with results for its operands, or null. Each is asked for, even after a miss. */
static const dc_json *fill_operands(const dc__computed *computed, dc__result_fn *result,
                                    void *user) {
    dc__arena *temp = &computed->merge.context->scope->temp;
    dc_json *object = dc__arena_copy(temp, computed->json, sizeof *object);
    dc_json *operands = copy_items(temp, object);
    const dc_json *tag = awaited_tag(computed);
    if (tag) {
        dc_json *own = &operands[tag - computed->json->items];
        return fill_operand(own, false, result, user) ? object : NULL;
    }
    bool is_filled = true;
    for (uint32_t i = 0; i < object->count; i++) {
        const char *key = operands[i].key;
        const bool is_pair = strcmp(key, "$random") == 0 || strcmp(key, "$step") == 0;
        if (operands[i].kind == DC_JSON_ARRAY && (is_pair || strcmp(key, "$weights") == 0)) {
            const bool rounds =
                is_pair && dc__kind_is_integer(dc__type_unless_null(computed->merge.type)->kind);
            dc_json *numbers = copy_items(temp, &operands[i]);
            for (uint32_t j = 0; j < operands[i].count; j++) {
                is_filled &= fill_operand(&numbers[j], rounds, result, user);
            }
        } else if (!dc__json_is_comment(key)) {
            is_filled &= fill_operand(&operands[i], false, result, user);
        }
    }
    return is_filled ? object : NULL;
}

dc__statements dc__computed_statements(const dc__computed *computed, dc__result_fn *result,
                                       void *user) {
    const dc_json *text = dc__expression_text(computed->json);
    const dc_json *value = text ? result(user, text) : fill_operands(computed, result, user);
    return value ? substitute(&computed->merge, computed->index, computed->json, value)
                 : (dc__statements){0};
}

/* Checking */

static const dc_json *check_names(void *user, const dc_json *text) {
    const dc__computed *computed = user;
    dc__expression_check(&computed->merge, text,
                         computed->merge.statements.items[computed->index].layer);
    return NULL;
}

/* An operator without the operands that are expressions: a pick's choices, a splice's items, or a
 * union's fields. */
static const dc_json *known_operands(const dc__computed *computed) {
    dc__arena *temp = &computed->merge.context->scope->temp;
    dc_json *object = dc__arena_copy(temp, computed->json, sizeof *object);
    dc_json *operands = copy_items(temp, object);
    const dc_json *tag = awaited_tag(computed);
    object->count = 0;
    for (uint32_t i = 0; i < computed->json->count; i++) {
        const char *key = operands[i].key;
        if (tag ? key != tag->key
                : operands[i].kind == DC_JSON_ARRAY &&
                      (strcmp(key, "$pick") == 0 ||
                       dc__type_unless_null(computed->merge.type)->kind == DC_KIND_LIST) &&
                      strcmp(key, "$weights") != 0) {
            operands[object->count++] = operands[i];
        }
    }
    return object->count > 0 ? object : &UNKNOWN;
}

/* Reports what is wrong whatever the results, and notes what may be read. */
static void check_statements(dc__computed *computed) {
    const uint32_t index = computed->index;
    dc__computed_statements(computed, check_names, computed);
    dc__merge below = computed->merge;
    below.statements.count = index;
    dc__draft_merge(below);

    dc__merge above = computed->merge;
    above.statements = substitute(&above, index, computed->json, known_operands(computed));
    above.statements.items += index;
    above.statements.count -= index;
    above.base = &(dc__draft){.type = above.type, .form = DC__DRAFT_POISONED};
    dc__draft_merge(above);
}

/* Drafting */

static dc__draft draft_of_form(const dc__merge *merge, dc__draft_form form, const dc_json *source) {
    const dc__statements statements = merge->statements;
    assert(source || merge->base);
    return (dc__draft){
        .type = merge->type,
        .source = source ? source : merge->base->source,
        .history = statements.count || source ? statements : merge->base->history,
        .form = form,
        .stated = statements.count > 0 && statements.items[statements.count - 1].layer,
        .follows = !source,
    };
}

/* Without `source`, it waits for its base. */
static dc__draft defer(const dc__merge *merge, uint32_t index, const dc_json *source) {
    dc__context *context = merge->context;
    dc__arena *temp = &context->scope->temp;
    dc__computed *computed = DC__NEW(temp, dc__computed);
    *computed = (dc__computed){*merge, context->choice, index, source};
    computed->merge.purpose = DC__FOR_ANYTHING;
    computed->merge.field_path = *dc__field_path_keep(temp, &merge->field_path);
    if (merge->base) {
        computed->merge.base = dc__arena_copy(temp, merge->base, sizeof *merge->base);
    }
    if (!context->is_evaluating && index != DC__NONE) {
        check_statements(computed);
    } else if (!context->is_evaluating) {
        dc__merge rest = computed->merge;
        rest.base = &(dc__draft){.type = rest.type, .form = DC__DRAFT_POISONED};
        dc__draft_merge(rest);
    }
    dc__draft draft = draft_of_form(merge, DC__DRAFT_COMPUTED, source);
    draft.computed = computed;
    return draft;
}

dc__draft dc__draft_await(const dc__merge *merge, const dc_json *source) {
    return defer(merge, DC__NONE, source);
}

static dc__odds *odds_of(const dc__merge *merge, dc__operator pick) {
    dc__arena *temp = &merge->context->scope->temp;
    const uint32_t count = pick.first->count;
    double *weights = DC__NEW_ARRAY(temp, double, count);
    double *totals = DC__NEW_ARRAY(temp, double, count);
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = pick.second ? dc_json_number(&pick.second->items[i]) : 1;
        totals[i] = weights[i] + (i ? totals[i - 1] : 0);
    }
    const dc__odds odds = {weights, totals, merge->salt, count, .is_weighted = pick.second != NULL};
    return dc__arena_copy(temp, &odds, sizeof odds);
}

/* The merge of one choice that a statement offers. */
static dc__merge merge_of_choice(dc__merge merge, uint32_t index, const dc_json *object,
                                 const dc_json *choice) {
    if (merge.type->kind == DC_KIND_JSON) {
        dc_json *data = dc__arena_copy(&merge.context->scope->temp, choice, sizeof *choice);
        data->is_result = true;
        choice = data;
    }
    /* A draw within a choice must not depend on the one that chose it. */
    if (dc_json_find(choice, "$random") || dc_json_find(choice, "$pick")) {
        merge.salt = dc__hash_text(merge.salt, "$pick");
    }
    merge.statements = substitute(&merge, index, object, choice);
    return merge;
}

/* The choices are those of the statement at `index`, or with no `object` those of the base. */
static dc__draft draft_choices(const dc__merge *merge, uint32_t index, const dc_json *object,
                               dc__operator pick) {
    dc__context *context = merge->context;
    dc__draft draft = draft_of_form(merge, DC__DRAFT_PICK, object);
    draft.odds = object ? odds_of(merge, pick) : merge->base->odds;
    const uint64_t outer = context->choice;
    context->choice_count = (outer ? context->choice_count : 0) + draft.odds->count;
    if (context->choice_count > DC__MOST_CHOICES) {
        context->choice_count = DC__MOST_CHOICES;
        dc__error(context->scope, DC_LIMIT_EXCEEDED, draft.source->at,
                  "\"%s\" has more than %d choices, with those of the layers below it",
                  dc__field_path_text(&context->scope->arena, &merge->field_path),
                  DC__MOST_CHOICES);
        draft.form = DC__DRAFT_POISONED;
        return draft;
    }
    draft.count = draft.odds->count;
    dc__draft *choices = DC__NEW_ARRAY(&context->scope->temp, dc__draft, draft.count);
    for (uint32_t i = 0; i < draft.count; i++) {
        dc__merge one = *merge;
        dc__draft followed;
        if (object) {
            one = merge_of_choice(one, index, object, &pick.first->items[i]);
        } else {
            followed = merge->base->members[i];
            followed.follows = true;
            one.base = &followed;
        }
        one.purpose = DC__FOR_ANYTHING;
        context->choice = dc__hash_mix(outer, i) | 1U;
        choices[i] = dc__draft_merge(one);
    }
    context->choice = outer;
    draft.members = choices;
    return draft;
}

/* Whether what a $remove compares has yet to be worked out. */
static bool removal_waits(const dc__merge *merge, uint32_t first) {
    const bool is_check = merge->base && merge->base->form == DC__DRAFT_POISONED;
    bool waits = merge->base && dc__draft_has_expression(merge->base);
    for (uint32_t i = first; !waits && i < merge->statements.count; i++) {
        waits = dc__json_has_expression(merge->statements.items[i].json);
    }
    return waits && !merge->environment && !is_check;
}

static dc__operator or_of_tag(const dc__merge *merge, const dc__statement *statement,
                              dc__operator found) {
    return found.form == DC__OPERATOR_NONE ? dc__union_tag_operator(merge, statement) : found;
}

bool dc__draft_open_ended(const dc__merge *merge, dc__draft *out) {
    const dc_kind kind = dc__type_unless_null(merge->type)->kind;
    const dc_json *removal = NULL;
    bool reaches_base = true;
    bool is_replaced = false;
    uint32_t index = merge->statements.count;
    while (index > 0 && reaches_base && !is_replaced) {
        dc__statement statement = merge->statements.items[--index];
        dc__operator found = dc__merge_operator(merge, &statement);
        while (found.form == DC__OPERATOR_REPLACE && kind != DC_KIND_JSON) {
            is_replaced = true;
            statement.json = found.first;
            found = dc__merge_operator(merge, &statement);
        }
        found = or_of_tag(merge, &statement, found);
        if (found.awaits || found.form == DC__OPERATOR_PICK) {
            *out = found.awaits ? defer(merge, index, statement.json)
                                : draft_choices(merge, index, statement.json, found);
            return true;
        }
        removal = found.form == DC__OPERATOR_SPLICE && found.first ? statement.json : removal;
        reaches_base = found.form == DC__OPERATOR_ARITHMETIC || found.form == DC__OPERATOR_SPLICE ||
                       (statement.json->kind == DC_JSON_OBJECT &&
                        (dc__kind_has_fields(kind) || dc__type_has_keys(merge->type)));
    }
    const dc__draft_form base = reaches_base && merge->base ? merge->base->form : DC__DRAFT_ZERO;
    if (base == DC__DRAFT_PICK) {
        *out = draft_choices(merge, DC__NONE, NULL, (dc__operator){0});
    } else if (base == DC__DRAFT_COMPUTED) {
        *out = defer(merge, DC__NONE, NULL);
    } else if (removal && !merge->type->key && removal_waits(merge, index)) {
        *out = defer(merge, DC__NONE, removal);
    } else {
        return false;
    }
    return true;
}

/* Showing */

/* The formula with the arithmetic of later layers, or null if the value is more than that. */
static const char *formula_text(dc__scope *scope, const dc__computed *computed) {
    const dc__merge *merge = &computed->merge;
    const dc_json *own = computed->json ? dc__expression_text(computed->json) : NULL;
    const char *text = dc_json_string(own);
    if (!computed->json && merge->base->form == DC__DRAFT_COMPUTED) {
        text = formula_text(scope, merge->base->computed);
    }
    for (uint32_t i = computed->index + 1; text && i < merge->statements.count; i++) {
        const dc_json *mul = dc_json_find(merge->statements.items[i].json, "$mul");
        const dc_json *add = dc_json_find(merge->statements.items[i].json, "$add");
        if (mul || add) {
            text = dc__arena_format(&scope->temp, "(%s)%s%s%s%s", text, mul ? " * " : "",
                                    mul ? dc__json_brief(scope, mul) : "", add ? " + " : "",
                                    add ? dc__json_brief(scope, add) : "");
        }
    }
    return text;
}

const char *dc__computed_text(dc__scope *scope, const dc__computed *computed) {
    dc__writer *writer = dc__writer_new(&scope->temp);
    const char *formula = formula_text(scope, computed);
    if (formula) {
        dc__write_open(writer, '{');
        dc__write_key(writer, "$expr");
        dc__write_string(writer, formula);
        dc__write_close(writer, '}');
    } else {
        dc__write_json(writer, computed->json ? computed->json : computed->merge.base->source);
    }
    return dc__writer_take(writer, &scope->temp);
}
