#include "merge/assertions.h"

#include "base/block.h"
#include "merge/large.h"
#include "schema/check.h"
#include "schema/value.h"

#include <math.h>

typedef struct checking {
    dc__scope *scope;
    dc__assertion_options options;
    bool high; /* take the top of each draw and the last of each step */
} checking;

static bool is_bad(const checking *check, const dc_type *type, const dc_json *number) {
    return !dc__number_fits(type->kind, number) || !dc__accepts(check->scope, type->rule, number);
}

/* 0.7 less seven steps of 0.1 is 0 to its author, and a hair below that in doubles. `largest` is
 * the size of the numbers that it came from, and so of the error that it may have. */
static dc_json forgive_rounding(const checking *check, const dc_type *type, dc_json number,
                                double largest) {
    if (number.is_integer || dc__kind_is_integer(type->kind) || !is_bad(check, type, &number)) {
        return number;
    }
    dc_json decimal = number;
    decimal.real = round(number.real * 1e9) / 1e9;
    const bool is_near = fabs(decimal.real - number.real) <= 1e-14 * largest;
    return is_near && !is_bad(check, type, &decimal) ? decimal : number;
}

/* A formula's result. A bad one has the place of the earliest layer since which it has been bad. */
static dc_json result_of(const checking *check, const dc__draft *draft,
                         const dc__field_path *field_path) {
    const dc__formula *formula = draft->formula;
    const dc_type *type = draft->type;
    dc_json number =
        check->high && formula->form == DC__FORMULA_RANDOM ? formula->second : formula->first;
    if (check->high && formula->form == DC__FORMULA_STEP) {
        number = dc__formula_start(formula, type->kind, 0, check->options.last_copy);
    }
    double largest = fmax(fabs(dc_json_number(&formula->first)), fabs(dc_json_number(&number)));
    const char *bad_since = is_bad(check, type, &number) ? formula->at : NULL;
    for (uint32_t i = 0; i < formula->term_count; i++) {
        number = dc__arithmetic_apply(&formula->terms[i], type->kind, number);
        largest = fmax(largest, fabs(dc_json_number(&number)));
        if (!is_bad(check, type, &number)) {
            bad_since = NULL;
        } else if (!bad_since) {
            bad_since = formula->terms[i].at;
        }
    }
    number = formula->term_count > 0 || formula->form == DC__FORMULA_STEP
                 ? forgive_rounding(check, type, number, largest)
                 : number;
    number.at = bad_since ? bad_since : draft->source->at;
    number.key_distance = 0;
    if (!dc__number_fits(type->kind, &number)) {
        dc__scope *scope = check->scope;
        dc__error(scope, DC_INVALID_VALUE, number.at,
                  "\"%s\" comes to %s, which its stored type, %s, cannot hold",
                  dc__field_path_text(&scope->arena, field_path), dc__json_brief(scope, &number),
                  dc__kind_name(type->kind));
        number.kind = DC__JSON_POISONED;
    }
    return number;
}

/* A live item of a list counts towards what is asserted of the list, but is not itself checked. */
static dc_json stored_json(const checking *check, const dc__draft *draft) {
    const dc_json json = dc__scalar_load(draft->type, draft->stored);
    const bool counts =
        json.kind != DC_JSON_BOOL && dc__accepts(check->scope, draft->type->rule, &json);
    return counts ? json : (dc_json){.kind = DC__JSON_POISONED};
}

static dc__field_path member_field_path(const dc__draft *draft, uint32_t index,
                                        const dc__field_path *field_path) {
    if (dc__kind_is_variant(draft->type->kind)) {
        return *field_path;
    }
    const bool is_struct = draft->type->kind == DC_KIND_STRUCT;
    return (dc__field_path){
        field_path,
        is_struct ? draft->type->fields[index].base.name : draft->members[index].key.text, index};
}

static bool is_object(const dc__draft *draft) {
    return draft->form == DC__DRAFT_MEMBERS &&
           (draft->type->kind == DC_KIND_STRUCT || draft->type->kind == DC_KIND_MAP);
}

static dc_json stated_json(const checking *check, const dc__draft *draft,
                           const dc__field_path *field_path);

/* The places of the authors' statements that a struct, a map or a spliced list builds on. */
static const char *const *places_of(dc__arena *arena, const dc__draft *draft) {
    const char **places = DC__NEW_ARRAY(arena, const char *, draft->history.count + 1);
    for (uint32_t i = draft->history.count, count = 0; i-- > 0 && draft->history.items[i].layer;) {
        places[count++] = draft->history.items[i].json->at;
        if (draft->history.items[i].json->kind == DC_JSON_ARRAY) {
            break;
        }
    }
    return places;
}

static dc_json members_json(const checking *check, const dc__draft *draft,
                            const dc__field_path *field_path) {
    if (check->options.layered && draft->source && draft->history.count > 1) {
        dc__arena *temp = &check->scope->temp;
        const char *const *places = places_of(temp, draft);
        dc__map_put(temp, check->options.layered, &draft->source->at, sizeof draft->source->at)
            ->constant = places;
    }
    const bool object = is_object(draft);
    dc_json *items = DC__NEW_ARRAY(&check->scope->temp, dc_json, draft->count);
    dc_json json = {.at = draft->source ? draft->source->at : NULL,
                    .items = items,
                    .kind = object ? DC_JSON_OBJECT : DC_JSON_ARRAY};
    for (uint32_t i = 0; i < draft->count; i++) {
        const dc__draft *member = &draft->members[i];
        if (object && !member->stated && member->form != DC__DRAFT_STORED &&
            (draft->stated || !member->source)) {
            continue;
        }
        const dc__field_path inner = member_field_path(draft, i, field_path);
        dc_json *item = &items[json.count++];
        *item = stated_json(check, member, &inner);
        item->key = object ? inner.name : NULL;
        const uintptr_t distance = (uintptr_t)item->at - (uintptr_t)member->key.at;
        if (member->key.at && distance < UINT16_MAX) {
            item->key_distance = (uint16_t)distance;
        }
    }
    return json;
}

/* What a variant holds. A union's tag is there whether or not it was stated. */
static dc_json variant_json(const checking *check, const dc__draft *draft,
                            const dc__field_path *field_path) {
    if (!draft->held || draft->unfit) {
        return (dc_json){.at = draft->source ? draft->source->at : NULL,
                         .kind = draft->unfit ? DC__JSON_POISONED : DC_JSON_NULL};
    }
    dc_json json = stated_json(check, draft->members, field_path);
    if (draft->type->kind != DC_KIND_UNION || json.kind != DC_JSON_OBJECT) {
        return json;
    }
    const dc_field *tag = &draft->type->fields[0].base;
    dc_json *members = DC__NEW_ARRAY(&check->scope->temp, dc_json, json.count + 1);
    members[0] = dc__scalar_load(tag->type, &(uint32_t){draft->held - 1});
    members[0].key = tag->name;
    members[0].at = json.at;
    uint32_t count = 1;
    for (uint32_t i = 0; i < json.count; i++) {
        if (strcmp(json.items[i].key, tag->name) != 0) {
            members[count++] = json.items[i];
        }
    }
    json.items = members;
    json.count = count;
    return json;
}

/* What the authors have stated, as one JSON value whose pieces keep their places. */
static dc_json stated_json(const checking *check, const dc__draft *draft,
                           const dc__field_path *field_path) {
    if (draft->form == DC__DRAFT_LITERAL) {
        return *draft->source;
    }
    if (draft->form == DC__DRAFT_MEMBERS) {
        return (dc__kind_is_variant(draft->type->kind) ? variant_json : members_json)(check, draft,
                                                                                      field_path);
    }
    if (draft->form == DC__DRAFT_PICK) {
        return stated_json(check, &draft->members[draft->odds->checked], field_path);
    }
    if (draft->form == DC__DRAFT_FORMULA && !check->options.skip_results) {
        return result_of(check, draft, field_path);
    }
    /* Without a place, it is not even sure to be there. */
    const dc_json unknown = {.at = draft->source ? draft->source->at : NULL,
                             .kind = DC__JSON_POISONED};
    return draft->form == DC__DRAFT_STORED ? stored_json(check, draft) : unknown;
}

static void check_whole(const checking *check, const dc__draft *draft,
                        const dc__field_path *field_path) {
    const dc_json json = stated_json(check, draft, field_path);
    dc__check(check->scope, draft->type->rule, &json,
              dc__field_path_text(&check->scope->temp, field_path), DC__CHECK_ALL);
}

static void check_each(const checking *check, const dc__draft *draft,
                       const dc__field_path *field_path) {
    if (draft->held && !draft->replaced && !draft->is_switched) {
        check_each(check, draft->members, field_path);
        return;
    }
    if (!is_object(draft) || draft->replaced) {
        check_whole(check, draft, field_path);
        return;
    }
    for (uint32_t i = 0; i < draft->count; i++) {
        const dc__field_path inner = member_field_path(draft, i, field_path);
        if (draft->members[i].stated) {
            check_each(check, &draft->members[i], &inner);
        }
    }
}

static void check_at_both_ends(dc__scope *scope, dc__assertion_options options,
                               const dc__draft *draft, const dc__field_path *field_path) {
    const int ends = dc__draft_has_formula(draft) ? 2 : 1;
    for (int end = 0; draft->stated && end < ends; end++) {
        const checking check = {scope, options, end == 1};
        if (options.partial) {
            check_each(&check, draft, field_path);
        } else {
            check_whole(&check, draft, field_path);
        }
    }
}

/* Checks each choice after the first: alone, or within `whole` if fields are asserted together. */
static void check_choices(const checking *check, const dc__draft *draft,
                          const dc__field_path *field_path, const dc__draft *whole) {
    for (uint32_t i = 0; draft->form == DC__DRAFT_MEMBERS && i < draft->count; i++) {
        const dc__field_path inner = member_field_path(draft, i, field_path);
        check_choices(check, &draft->members[i], &inner, whole);
    }
    const dc__field_path *root = field_path;
    while (draft->form == DC__DRAFT_PICK && whole && root->parent) {
        root = root->parent;
    }
    for (uint32_t i = draft->form == DC__DRAFT_PICK ? draft->count : 0; i-- > 0;) {
        draft->odds->checked = i;
        if (i > 0) {
            check_at_both_ends(check->scope, check->options, whole ? whole : &draft->members[i],
                               root);
        }
        check_choices(check, &draft->members[i], field_path, whole);
    }
}

void dc__draft_check(dc__scope *scope, const dc__component *component, const dc__draft *draft,
                     dc__assertion_options options) {
    const dc__field_path field_path = {.name = component->name.text};
    if (component->has_joint_assertions && !options.skip_results) {
        dc__draft_report_unfit(draft);
    }
    check_at_both_ends(scope, options, draft, &field_path);
    check_choices(&(checking){scope, options}, draft, &field_path,
                  component->has_joint_assertions ? draft : NULL);
    if (options.layered) {
        *options.layered = (dc__map){0};
    }
}

void dc__part_check(dc__context *context, const dc__part *part, dc__assertion_options options) {
    if (!atomic_load(&part->unchecked)) {
        return;
    }
    dc__scope *scope = context->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const uint64_t errors = scope->diagnostics.errors;
    const dc__draft draft = dc__part_draft_to_check(context, part);
    dc__draft_check(scope, part->component, &draft, options);
    const bool passed = scope->diagnostics.errors == errors && !options.skip_results;
    dc__large_values_checked(context->large, passed && !part->has_deep_fixups);
    if (passed && !part->has_steps) {
        atomic_store(&((dc__part *)part)->unchecked, false);
    }
    dc__arena_rewind(&scope->temp, mark);
}
