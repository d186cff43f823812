#include "merge/evaluate.h"

#include "base/hash.h"
#include "merge/computed.h"
#include "merge/draft_json.h"
#include "merge/names.h"

#include <string.h>

/* What a chain of values that read each other may cost in stack: so much for each link, and one
 * more for each level of nesting around it. */
enum {
    LINK_COST = 4,
    MOST_COST = 2048
};

/* One expression, for one value of one entity. */
typedef struct dc__evaluation {
    struct dc__evaluation *reader; /* the one that waits for it */
    dc__environment *environment;
    const dc__computed *computed;
    uint32_t cost;    /* of the chain, up to what it is reading */
    uint32_t choices; /* that `inherited` has gone through, if no other waits for it */
    bool is_done;
    dc__operand result;
    uint64_t signature; /* of what it read */
    const dc__reading *readings;
} evaluation;

static const dc__operand UNKNOWN = {DC__UNKNOWN};
static const dc__operand FAILED = {DC__FAILED_OPERAND};

dc__environment *dc__environment_open(dc__context *context, const dc__surroundings *surroundings) {
    dc__arena *temp = &context->scope->temp;
    dc__environment *environment = DC__NEW(temp, dc__environment);
    environment->context = context;
    environment->surroundings = surroundings;
    if (surroundings && surroundings->parent) {
        environment->parent = dc__environment_open(context, surroundings->parent);
    }
    environment->latest = environment->parent
                              ? environment->parent->latest
                              : (evaluation **)dc__arena_alloc(temp, sizeof(evaluation *));
    return environment;
}

void dc__environment_put(dc__environment *environment, uint32_t component, dc__draft *draft) {
    dc__map_put_copy(&environment->context->scope->temp, &environment->drafts, &component,
                     sizeof component)
        ->pointer = draft;
}

dc__draft *dc__environment_draft(dc__environment *environment, const dc__part *part) {
    const dc__map_entry *known = dc__map_find(&environment->drafts, &part->id, sizeof part->id);
    if (known) {
        return known->pointer;
    }
    dc__context *context = environment->context;
    dc__draft *draft = DC__NEW(&context->scope->temp, dc__draft);
    const bool is_final = part->image.fixup_count == 0 && !environment->explains &&
                          (!part->reads || environment->surroundings->is_bound);
    if (is_final || !part->component) {
        *draft = (dc__draft){part->type, .stored = part->image.bytes, .form = DC__DRAFT_STORED};
    } else {
        const dc__context outer = *context;
        context->is_evaluating = true;
        context->choice = 0;
        *draft = dc__part_draft(context, part);
        context->is_evaluating = outer.is_evaluating;
        context->choice = outer.choice;
    }
    dc__environment_put(environment, part->id, draft);
    return draft;
}

/* Reading */

static dc__operand_state settle(dc__environment *environment, dc__draft *draft, dc__need need);
static dc__operand_state settle_all(dc__environment *environment, dc__draft *draft, dc__need need);

static dc__operand unknown_draft(evaluation *work, dc__environment *owner, dc__draft *draft) {
    if (settle_all(owner, draft, DC__MAYBE_NEEDED) == DC__FAILED_OPERAND) {
        return FAILED;
    }
    work->signature = dc__draft_hash(work->signature, draft);
    return (dc__operand){DC__UNKNOWN, {.at = draft->source ? draft->source->at : NULL}};
}

/* Works out a draft, and goes on to what it holds if it is a variant. */
static dc__operand_state settle_held(dc__environment *owner, dc__draft **draft, dc__need need) {
    const dc__operand_state state = settle(owner, *draft, need);
    dc__draft *held = state == DC__KNOWN && dc__kind_is_variant((*draft)->type->kind)
                          ? dc__draft_held(owner->context->scope, *draft)
                          : NULL;
    *draft = held ? held : *draft;
    return held ? settle_held(owner, draft, need) : state;
}

/* What a reference gives from a draft of `owner` on. Only what it reaches is worked out. */
static dc__operand read_draft(evaluation *work, dc__environment *owner, dc__draft *draft,
                              const dc__reference *reference) {
    dc__context *context = owner->context;
    uint32_t next = 0;
    dc__operand_state state = settle_held(owner, &draft, reference->need);
    for (; state == DC__KNOWN && dc__draft_is_container(draft) && next < reference->selector_count;
         next++) {
        if (reference->selectors[next].key.state != DC__KNOWN) {
            return unknown_draft(work, owner, draft);
        }
        const dc__operand index =
            dc__draft_select(context->scope, draft, &reference->selectors[next]);
        if (index.state != DC__KNOWN) {
            work->signature = dc__draft_hash(work->signature, draft);
            return index;
        }
        draft = dc__draft_member(context->scope, draft, (uint32_t)index.json.magnitude);
        state = settle_held(owner, &draft, reference->need);
    }
    if (state == DC__KNOWN && reference->form == DC__REFERS_TO_LENGTH &&
        dc__draft_is_container(draft) && draft->type->kind != DC_KIND_STRUCT) {
        return dc__operand_number(dc__draft_member_count(draft));
    }
    state = state == DC__KNOWN ? settle_all(owner, draft, reference->need) : state;
    if (state != DC__KNOWN) {
        return state == DC__UNKNOWN ? unknown_draft(work, owner, draft) : FAILED;
    }
    const dc__formula_inputs inputs = {&owner->key, owner->copy, .count = 1};
    const dc__operand value = dc__operand_of(dc__draft_json(context, draft, inputs));
    if (next < reference->selector_count) {
        work->signature = dc__json_hash(work->signature, &value.json);
    }
    return dc__reference_follow(context->scope, value, reference, next);
}

static dc__operand read_component(evaluation *work, uint32_t id, const dc__reference *reference) {
    dc__environment *owner = work->environment;
    dc__scope *scope = owner->context->scope;
    for (uint32_t i = 0; owner && i < reference->parents; i++) {
        owner = owner->parent;
    }
    if (!owner || !owner->surroundings) {
        return dc__operand_failure(
            scope, DC_MISSING_COMPONENT, reference->offset, "there is no %s to have \"%s\"",
            owner ? "entity here" : "parent within the prefab", reference->name);
    }
    const dc__part *part = NULL;
    for (uint32_t i = 0; !part && i < owner->surroundings->part_count; i++) {
        part = owner->surroundings->parts[i]->id == id ? owner->surroundings->parts[i] : NULL;
    }
    if (reference->form == DC__REFERS_TO_PRESENCE) {
        return dc__operand_bool(part != NULL);
    }
    if (!part) {
        return dc__operand_failure(
            scope, DC_MISSING_COMPONENT, reference->offset, "%s has no component \"%s\"",
            reference->parents ? "the parent" : "the entity", reference->name);
    }
    return read_draft(work, owner, dc__environment_draft(owner, part), reference);
}

/* Merges a computed value's statements, or others in their place. */
static dc__draft merge_again(dc__environment *environment, const dc__computed *computed,
                             dc__merge merge) {
    dc__context *context = environment->context;
    const dc__context outer = *context;
    context->is_evaluating = true;
    context->choice = computed->choice;
    context->choice_count = 0;
    merge.context = context;
    const dc__draft draft = dc__draft_merge(merge);
    context->is_evaluating = outer.is_evaluating;
    context->choice = outer.choice;
    return draft;
}

/* Each choice of a pick that reads it goes through the choices below, so layers multiply them. */
static dc__operand read_inherited(evaluation *work, const dc__reference *reference) {
    evaluation *first = work;
    while (first->reader) {
        first = first->reader;
    }
    if (first->choices > DC__MOST_CHOICES) {
        return dc__operand_failure(work->environment->context->scope, DC_LIMIT_EXCEEDED,
                                   reference->offset, "it inherits more than %d choices",
                                   DC__MOST_CHOICES);
    }
    dc__merge below = work->computed->merge;
    below.statements.count = work->computed->index;
    dc__draft draft = merge_again(work->environment, work->computed, below);
    first->choices += draft.form == DC__DRAFT_PICK ? draft.count : 0;
    return read_draft(work, work->environment, &draft, reference);
}

static dc__operand read_count(evaluation *work, const dc__reference *reference) {
    dc__environment *at = work->environment;
    while (at && !at->count && (!at->surroundings || at->surroundings->copies == DC__NONE)) {
        at = at->parent;
    }
    if (at && at->count) {
        return read_draft(work, at, at->count, reference);
    }
    return dc__reference_follow(work->environment->context->scope,
                                dc__operand_number(at ? at->surroundings->copies : 1), reference,
                                0);
}

static dc__operand read_meaning(evaluation *work, const dc__meaning *meaning,
                                const dc__reference *reference) {
    const dc__environment *environment = work->environment;
    dc__scope *scope = environment->context->scope;
    switch (meaning->form) {
    case DC__MEANS_CONSTANT:
        work->signature = dc__hash_mix(work->signature, meaning->constant->hash);
        return dc__constant_read(scope, meaning->constant, reference);
    case DC__MEANS_COMPONENT:
        return read_component(work, meaning->component, reference);
    case DC__MEANS_INHERITED:
        return read_inherited(work, reference);
    case DC__MEANS_COUNT:
        return read_count(work, reference);
    case DC__MEANS_INDEX:
        return environment->is_instance
                   ? dc__reference_follow(scope, dc__operand_number(environment->copy), reference,
                                          0)
                   : UNKNOWN;
    default:
        return meaning->failure;
    }
}

static void add_reading(evaluation *work, const dc__reference *reference, dc__operand value) {
    dc__scope *scope = work->environment->context->scope;
    const char *name = reference->name;
    for (uint32_t i = 0; i < reference->parents; i++) {
        name = dc__arena_format(&scope->temp, "parent.%s", name);
    }
    for (uint32_t i = 0;
         i < reference->selector_count && reference->selectors[i].key.state == DC__KNOWN; i++) {
        const dc_json *key = &reference->selectors[i].key.json;
        name = key->kind == DC_JSON_STRING
                   ? dc__arena_format(&scope->temp, "%s.%s", name, key->string)
                   : dc__arena_format(&scope->temp, "%s[%s]", name, dc__json_brief(scope, key));
    }
    if (reference->form != DC__REFERS_TO_VALUE) {
        name = dc__arena_format(&scope->temp, "%s(%s)",
                                reference->form == DC__REFERS_TO_LENGTH ? "len" : "has", name);
    }
    const dc__reading reading = {work->readings, name, value.json};
    work->readings = dc__arena_copy(&scope->temp, &reading, sizeof reading);
}

/* Of a constant from which each instance chooses its own piece, notes what there is to choose from.
 */
static void add_constant_reading(evaluation *work, const dc__constant *constant,
                                 dc__reference reference) {
    uint32_t known = 0;
    while (known < reference.selector_count && reference.selectors[known].key.state == DC__KNOWN) {
        known++;
    }
    reference.selector_count = known;
    reference.form = DC__REFERS_TO_VALUE;
    add_reading(work, &reference,
                dc__constant_read(work->environment->context->scope, constant, &reference));
}

static dc__operand read_reference(void *user, const dc__reference *reference) {
    evaluation *work = user;
    if (reference->need == DC__NOT_NEEDED) {
        return UNKNOWN;
    }
    work->cost = (work->reader ? work->reader->cost : 0) + LINK_COST + reference->depth;
    if (work->cost > MOST_COST) {
        return dc__operand_failure(work->environment->context->scope, DC_LIMIT_EXCEEDED,
                                   reference->offset, "too long a chain of values read each other");
    }
    const dc__meaning meaning = dc__meaning_of(&work->computed->merge, reference);
    const dc__operand value = read_meaning(work, &meaning, reference);
    work->signature = dc__hash_mix(work->signature, value.state);
    if (value.state == DC__KNOWN && !meaning.constant && !work->environment->is_instance) {
        work->signature = dc__json_hash(work->signature, &value.json);
    }
    if (work->environment->explains && meaning.constant && value.state == DC__UNKNOWN) {
        add_constant_reading(work, meaning.constant, *reference);
    } else if (work->environment->explains && value.state != DC__FAILED_OPERAND) {
        add_reading(work, reference, value);
    }
    return value;
}

/* Working out */

static const char *name_of(const evaluation *work) {
    return dc__field_path_text(&work->environment->context->scope->temp,
                               &work->computed->merge.field_path);
}

static void report_loop(const evaluation *first, const dc_json *text) {
    dc__scope *scope = first->environment->context->scope;
    const char *chain = name_of(first);
    for (const evaluation *at = *first->environment->latest; at != first->reader; at = at->reader) {
        chain = dc__arena_format(&scope->temp, "%s -> %s", name_of(at), chain);
    }
    dc__error(scope, DC_CYCLE, dc__expression_place(text, 0), "\"%s\" depends on itself: %s",
              name_of(first), chain);
}

static void run(evaluation *work, const dc_json *text) {
    dc__environment *environment = work->environment;
    dc__scope *scope = environment->context->scope;
    work->reader = *environment->latest;
    *environment->latest = work;
    work->result = dc__expression_evaluate(scope, text, DC__NEEDED, read_reference, work);
    *environment->latest = work->reader;
    work->is_done = true;
    if (work->result.state == DC__KNOWN) {
        work->result.json = dc__result_copy(&scope->temp, &work->result.json, text->at);
    } else if (work->result.state == DC__FAILED_OPERAND) {
        dc__expression_report(scope, text, &work->result,
                              dc__arena_format(&scope->temp, "in \"%s\"", name_of(work)));
    }
}

/* The expressions that one computed value awaits. */
typedef struct awaited {
    dc__environment *environment;
    const dc__computed *computed;
    dc__need need;
    dc__operand_state state;
    uint64_t signature;
    const dc__reading *readings;
} awaited;

static const dc_json *result_of(void *user, const dc_json *text) {
    awaited *all = user;
    dc__arena *temp = &all->environment->context->scope->temp;
    const uint64_t key[] = {(uintptr_t)text, all->computed->merge.salt, all->computed->choice};
    dc__map_entry *entry = dc__map_put_copy(temp, &all->environment->results, key, sizeof key);
    evaluation *work = entry->pointer;
    if (!work) {
        work = DC__NEW(temp, evaluation);
        work->environment = all->environment;
        work->computed = all->computed;
        entry->pointer = work;
        run(work, text);
    }
    dc__operand_state state = work->is_done ? work->result.state : DC__UNKNOWN;
    if (!work->is_done && all->need == DC__NEEDED) {
        report_loop(work, text);
        state = DC__FAILED_OPERAND;
    }
    all->state = state > all->state ? state : all->state;
    all->signature =
        dc__hash_mix(all->signature,
                     work->is_done ? work->signature : (uintptr_t)all->environment->surroundings);
    for (const dc__reading *at = work->readings; at; at = at->next) {
        const dc__reading reading = {all->readings, at->name, at->value};
        all->readings = dc__arena_copy(temp, &reading, sizeof reading);
    }
    return state == DC__KNOWN ? &work->result.json : NULL;
}

/* Other statements' expressions have not been read, so with those it is like no other entity's. */
static uint64_t signature_of(const awaited *all) {
    const dc__merge *merge = &all->computed->merge;
    uint64_t hash = dc__hash_mix(dc__hash_mix(all->signature, (uintptr_t)merge->type), merge->salt);
    for (uint32_t i = 0; i < merge->statements.count; i++) {
        const dc_json *json = merge->statements.items[i].json;
        const bool is_read = i == all->computed->index &&
                             !dc_json_find(all->computed->json, "$pick") &&
                             (dc__kind_is_number(dc__type_unless_null(merge->type)->kind) ||
                              dc__expression_text(all->computed->json));
        hash = dc__json_hash(hash, json);
        if (!is_read && dc__json_has_expression(json)) {
            hash = dc__hash_mix(hash, (uintptr_t)all->environment->surroundings);
        }
    }
    return merge->base ? dc__draft_hash(hash, merge->base) : hash;
}

/* What stands in a draft's place keeps the way that it came about. */
static void replace(dc__draft *draft, dc__draft result) {
    result.key = draft->key;
    result.history = draft->history;
    result.stated = draft->stated;
    result.follows |= draft->follows;
    result.is_computed |= draft->is_computed || draft->form == DC__DRAFT_COMPUTED;
    *draft = result;
}

static dc__operand_state compute(dc__environment *environment, dc__draft *draft, dc__need need) {
    dc__computed *computed = draft->computed;
    dc__merge merge = computed->merge;
    awaited all = {environment, computed, need, DC__KNOWN, .readings = draft->readings};
    if (computed->index != DC__NONE) {
        merge.statements = dc__computed_statements(computed, result_of, &all);
    } else if (computed->json) {
        merge.environment = environment;
    } else {
        dc__draft *base = (dc__draft *)merge.base;
        all.state = settle(environment, base, need);
        all.state = base->form == DC__DRAFT_COMPUTED ? all.state : DC__KNOWN;
    }
    if (all.state == DC__KNOWN) {
        replace(draft, merge_again(environment, computed, merge));
    } else {
        computed->varies = all.state == DC__UNKNOWN;
        computed->signature = signature_of(&all);
    }
    if (draft->form != DC__DRAFT_PICK) {
        draft->readings = all.readings;
    }
    return all.state;
}

/* Works out the draft itself, and not yet its members. */
static dc__operand_state settle(dc__environment *environment, dc__draft *draft, dc__need need) {
    dc__operand_state state = DC__KNOWN;
    while (state == DC__KNOWN) {
        if (draft->form == DC__DRAFT_COMPUTED) {
            state = compute(environment, draft, need);
        } else if (draft->form == DC__DRAFT_PICK && environment->is_instance) {
            replace(draft, draft->members[dc__odds_choose(draft->odds, environment->key)]);
        } else if (draft->form == DC__DRAFT_POISONED) {
            return DC__FAILED_OPERAND;
        } else {
            const bool varies =
                draft->form == DC__DRAFT_PICK ||
                (draft->form == DC__DRAFT_FORMULA && draft->formula->form != DC__FORMULA_CONSTANT);
            return varies && !environment->is_instance ? DC__UNKNOWN : DC__KNOWN;
        }
    }
    return state;
}

static dc__operand_state settle_all(dc__environment *environment, dc__draft *draft, dc__need need) {
    dc__operand_state state = settle(environment, draft, need);
    for (uint32_t i = 0; dc__draft_has_members(draft) && i < draft->count; i++) {
        const dc__operand_state member =
            settle_all(environment, (dc__draft *)&draft->members[i], need);
        state = member > state ? member : state;
    }
    return state;
}

void dc__draft_evaluate(dc__environment *environment, dc__draft *draft) {
    settle_all(environment, draft, DC__NEEDED);
}
