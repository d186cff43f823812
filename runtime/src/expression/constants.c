#include "expression/constants.h"

#include "base/dictionary.h"
#include "base/suggest.h"
#include "expression/restate.h"

const dc__constant *dc__constants_find(const dc__constants *constants, const char *name) {
    const dc__map_entry *entry = dc__map_find_text(&constants->by_name, name);
    return entry ? &constants->all.items[entry->number - 1] : NULL;
}

dc__operand dc__reference_follow(dc__scope *scope, dc__operand value,
                                 const dc__reference *reference, uint32_t first) {
    for (uint32_t i = first; value.state == DC__KNOWN && i < reference->selector_count; i++) {
        const dc__selector *selector = &reference->selectors[i];
        value = selector->key.state == DC__KNOWN ? dc__operand_select(scope, &value.json, selector)
                                                 : (dc__operand){DC__UNKNOWN};
    }
    const bool counts = value.state == DC__KNOWN && reference->form == DC__REFERS_TO_LENGTH;
    return counts ? dc__operand_length(scope, &value.json, reference->offset) : value;
}

dc__operand dc__constant_read(dc__scope *scope, const dc__constant *constant,
                              const dc__reference *reference) {
    if (reference->need == DC__NOT_NEEDED) {
        return (dc__operand){DC__UNKNOWN};
    }
    return constant->value
               ? dc__reference_follow(scope, dc__operand_of(*constant->value), reference, 0)
               : (dc__operand){DC__FAILED_OPERAND};
}

static const char *name_at(const void *set, uint32_t index) {
    const dc__constants *constants = set;
    return constants->all.items[index].stated->key;
}

dc__operand dc__constants_refuse(dc__scope *scope, const dc__constants *constants,
                                 const dc__names *components, const dc__reference *reference) {
    if (constants->incomplete) {
        return (dc__operand){DC__FAILED_OPERAND};
    }
    dc__suggestion suggestion = {.name = reference->name};
    const char *constant = dc__suggest(
        scope, (dc__candidates){constants, constants->all.count, name_at}, reference->name);
    if (constant) {
        dc__suggestion_offer(&suggestion, constant);
    }
    const char *component =
        components ? dc__names_nearest(scope, components, reference->name) : NULL;
    if (component) {
        dc__suggestion_offer(&suggestion, component);
    }
    return dc__operand_failure(scope, DC_UNKNOWN_CONSTANT, reference->offset,
                               "there is no constant %s\"%s\"%s", components ? "or component " : "",
                               reference->name, dc__did_you_mean(scope, suggestion.best));
}

void dc__expression_report(dc__scope *scope, const dc_json *text, const dc__operand *failure,
                           const char *whose) {
    if (failure->message) {
        dc__error(scope, failure->code, dc__expression_place(text, failure->offset), "%s: %s",
                  whose, failure->message);
    }
}

/* Building the table */

typedef enum progress {
    WAITING,
    STARTED,
    DONE
} progress;

/* One constant's mention of another. */
typedef struct use {
    uint32_t constant;
    const char *at;
} use;

typedef struct state {
    progress progress;
    bool is_faulty;
    DC__LIST(use) uses;
    uint32_t next_use;
} state;

typedef struct builder {
    dc__scope *scope;
    dc__constants *constants;
    state *states;
    uint32_t current;
    const dc_json *text;      /* of the expression at hand */
    dc__restater *restater;   /* null unless it is in a statement that restates */
    const dc_json *inherited; /* then, the value below it; or null */
    bool is_discarded;        /* a later statement replaces the one at hand */
} builder;

static dc__operand read_inherited(const builder *build, const dc__reference *reference) {
    if (reference->need == DC__NOT_NEEDED) {
        return (dc__operand){DC__UNKNOWN};
    }
    if (dc_json_kind_of(build->inherited) == DC_JSON_ABSENT) {
        return dc__operand_failure(build->scope, DC_INVALID_EXPRESSION, reference->offset,
                                   "this is a new member, so nothing is inherited");
    }
    return dc__reference_follow(build->scope, dc__operand_of(*build->inherited), reference, 0);
}

static dc__operand read_constant(void *user, const dc__reference *reference) {
    builder *build = user;
    dc__scope *scope = build->scope;
    if (build->restater && reference->parents == 0 && !reference->is_quoted &&
        reference->form != DC__REFERS_TO_PRESENCE && strcmp(reference->name, "inherited") == 0) {
        return read_inherited(build, reference);
    }
    if (reference->parents > 0 || reference->form == DC__REFERS_TO_PRESENCE ||
        (!reference->is_quoted && dc__is_reserved(reference->name))) {
        return dc__operand_failure(
            scope, DC_INVALID_EXPRESSION, reference->offset,
            "a constant belongs to no entity, so it can read only other constants");
    }
    dc__constant *constant = (dc__constant *)dc__constants_find(build->constants, reference->name);
    if (!constant) {
        return dc__constants_refuse(scope, build->constants, NULL, reference);
    }
    state *current = &build->states[build->current];
    constant->is_read = true;
    if (current->progress == WAITING && !build->is_discarded) {
        DC__PUSH(&scope->arena, &current->uses,
                 (use){(uint32_t)(constant - build->constants->all.items),
                       dc__expression_place(build->text, reference->offset)});
    }
    return dc__constant_read(scope, constant, reference);
}

static void refuse_operators(const builder *build, const dc_json *value) {
    static const char *const KEYS[] = {"$expr", "$random", "$step", "$pick"};
    for (size_t i = 0; value->kind == DC_JSON_OBJECT && i < DC__COUNT_OF(KEYS); i++) {
        if (dc_json_find(value, KEYS[i])) {
            dc__error(build->scope, DC_INVALID_OPERATOR, value->at,
                      i == 0 ? "\"%s\" takes text, and stands alone in its object"
                             : "a constant is the same for all, so it takes no \"%s\"",
                      KEYS[i]);
            build->states[build->current].is_faulty = true;
        }
    }
}

/* A value with its expressions worked out, in the table's region; or with DC__NOT_NEEDED, checked.
 */
static dc_json work_out(builder *build, const dc_json *value, dc__need need) {
    dc__scope *scope = build->scope;
    dc__arena *arena = &build->constants->region->arena;
    dc_json result = *value;
    build->text = dc__expression_text(value);
    if (build->text) {
        const dc__arena_mark mark = dc__arena_save(&scope->temp);
        const dc__operand operand =
            dc__expression_evaluate(scope, build->text, need, read_constant, build);
        if (operand.state == DC__FAILED_OPERAND) {
            dc__expression_report(
                scope, build->text, &operand,
                dc__arena_format(&scope->temp, "in the constant \"%s\"",
                                 build->constants->all.items[build->current].stated->key));
            build->states[build->current].is_faulty = true;
        }
        result =
            operand.state == DC__KNOWN ? dc__result_copy(arena, &operand.json, value->at) : result;
        result.key = value->key;
        dc__arena_rewind(&scope->temp, mark);
        return result;
    }
    refuse_operators(build, value);
    const size_t count = dc_json_count(value);
    dc_json *items =
        need == DC__NEEDED && count > 0 ? dc__arena_take(arena, count * sizeof *items) : NULL;
    for (size_t i = 0; i < count && !(items && build->states[build->current].is_faulty); i++) {
        const dc_json item = work_out(build, &value->items[i], need);
        if (items) {
            items[i] = item;
            result.items = items;
        }
    }
    return result;
}

static dc_json work_out_restated(void *user, const dc_json *value, const dc_json *inherited) {
    builder *build = user;
    build->inherited = inherited;
    const bool only_visits = build->restater->only_visits || build->restater->has_failed;
    const dc_json result = work_out(build, value, only_visits ? DC__NOT_NEEDED : DC__NEEDED);
    build->restater->has_failed |= build->states[build->current].is_faulty;
    return result;
}

/* The current constant, through all of its statements. */
static dc_json work_out_layers(builder *build, dc__need need) {
    const dc__constant *constant = &build->constants->all.items[build->current];
    state *own = &build->states[build->current];
    uint32_t first = constant->layers.count - 1;
    while (first > 0 && !dc__statement_is_whole(constant->layers.items[first].json)) {
        first--;
    }
    dc__restater restater = {&build->constants->region->arena, constant->stated->key,
                             work_out_restated, build, need != DC__NEEDED};
    dc_json value = {0};
    for (uint32_t i = need == DC__NEEDED ? first : 0; i < constant->layers.count; i++) {
        const dc_json *statement = constant->layers.items[i].json;
        build->is_discarded = i < first;
        build->restater = i > 0 ? &restater : NULL;
        restater.has_failed = own->is_faulty;
        value =
            i > 0 ? dc__restate(&restater, &value, statement) : work_out(build, statement, need);
        own->is_faulty |= restater.has_failed;
        if (need == DC__NEEDED && (own->is_faulty || !dc__result_fits(&value))) {
            break;
        }
    }
    build->restater = NULL;
    return value;
}

static void finish(builder *build, uint32_t index) {
    dc__constant *constant = &build->constants->all.items[index];
    state *own = &build->states[index];
    build->current = index;
    own->progress = DONE;
    const dc_json value = own->is_faulty ? (dc_json){0} : work_out_layers(build, DC__NEEDED);
    if (!own->is_faulty && !dc__result_fits(&value)) {
        dc__error(build->scope, DC_LIMIT_EXCEEDED, constant->stated->at,
                  "the constant \"%s\" is larger than %d bytes, or nested too deep",
                  constant->stated->key, DC__LARGEST_RESULT);
    } else if (!own->is_faulty) {
        constant->value = dc__arena_copy(&build->constants->region->arena, &value, sizeof value);
        constant->hash = dc__json_hash(0, &value);
    }
}

typedef DC__LIST(uint32_t) index_stack;

static void report_loop(const builder *build, const index_stack *stack, use closing) {
    enum {
        MOST_NAMES = 40
    };
    dc__scope *scope = build->scope;
    const dc__constant *all = build->constants->all.items;
    const char *name = all[closing.constant].stated->key;
    const char *chain = name;
    uint32_t at = stack->count - 1;
    for (; stack->items[at] != closing.constant && stack->count - at <= MOST_NAMES; at--) {
        chain =
            dc__arena_format(&scope->arena, "%s -> %s", all[stack->items[at]].stated->key, chain);
    }
    dc__error(scope, DC_CYCLE, closing.at, "the constant \"%s\" depends on itself: %s -> %s%s",
              name, name, stack->items[at] == closing.constant ? "" : "... -> ", chain);
}

/* The stack is explicit, since chains can be long. */
static void finish_after_uses(builder *build, uint32_t first) {
    index_stack stack = {0};
    build->states[first].progress = STARTED;
    DC__PUSH(&build->scope->arena, &stack, first);
    while (stack.count > 0) {
        state *top = &build->states[stack.items[stack.count - 1]];
        if (top->next_use == top->uses.count) {
            finish(build, stack.items[--stack.count]);
            continue;
        }
        const use next = top->uses.items[top->next_use++];
        if (build->states[next.constant].progress == WAITING) {
            build->states[next.constant].progress = STARTED;
            DC__PUSH(&build->scope->arena, &stack, next.constant);
        } else if (build->states[next.constant].progress == STARTED && !top->is_faulty) {
            report_loop(build, &stack, next);
            top->is_faulty = true;
        }
    }
}

/* A mod states each constant once. The host may do it again. */
static void restate(dc__scope *scope, dc__constants *constants, dc__constant *constant,
                    const dc__constants_source *source, const dc_json *member) {
    const dc__mod_statement last = constant->layers.items[constant->layers.count - 1];
    if (source->is_hosts || source->mod != last.mod) {
        DC__PUSH(&constants->region->arena, &constant->layers,
                 (dc__mod_statement){member, source->mod});
        return;
    }
    dc__diagnose_as(scope,
                    (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, dc__json_key_at(member),
                                     dc__json_key_at(last.json)},
                    "another constant is already named \"%s\"", member->key);
}

static bool only_restates(const dc__constants_source *source, const dc_json *member) {
    return source->is_hosts || (source->mod && dc__has_operator(member));
}

static void refuse_unknown(dc__scope *scope, const dc__constants *constants,
                           const dc_json *member) {
    if (!constants->incomplete) {
        const char *near = dc__suggest(
            scope, (dc__candidates){constants, constants->all.count, name_at}, member->key);
        dc__error(scope, DC_UNKNOWN_CONSTANT, dc__json_key_at(member),
                  "there is no constant \"%s\" to restate%s", member->key,
                  dc__did_you_mean(scope, near));
    }
}

static void define(dc__scope *scope, dc__constants *constants, const dc__names *components,
                   const dc__constants_source *source, const dc_json *member) {
    const char *at = dc__json_key_at(member);
    dc__constant *other = (dc__constant *)dc__constants_find(constants, member->key);
    if (other) {
        restate(scope, constants, other, source, member);
        return;
    }
    if (only_restates(source, member)) {
        refuse_unknown(scope, constants, member);
        return;
    }
    if (!dc__is_identifier(member->key)) {
        dc__error(scope, DC_INVALID_VALUE, at,
                  "\"%s\" cannot name a constant: a name is letters, digits and _, and does not "
                  "start with a digit",
                  member->key);
    } else if (dc__is_reserved(member->key)) {
        dc__error(scope, DC_DUPLICATE_NAME, at,
                  "\"%s\" cannot name a constant, since expressions use that word", member->key);
    } else if (dc__names_find(components, member->key)) {
        dc__error(scope, DC_DUPLICATE_NAME, at, "a component is already named \"%s\"", member->key);
    }
    const dc__mod_statement first = {member, source->mod};
    const dc__constant constant = {
        member, .layers = {dc__arena_copy(&constants->region->arena, &first, sizeof first), 1, 1}};
    DC__PUSH(&constants->region->arena, &constants->all, constant);
    dc__map_put_text(&constants->region->arena, &constants->by_name, member->key)->number =
        constants->all.count;
}

const dc__constants *dc__constants_build(dc__scope *scope, const dc__constants_input *input) {
    dc__region *region = dc__region_new(scope);
    dc__constants *constants = DC__NEW(&region->arena, dc__constants);
    constants->region = region;
    constants->incomplete = input->incomplete;
    if (input->mods_region) {
        dc__region_hold(region, input->mods_region);
    }
    for (uint32_t i = 0; i < input->source_count; i++) {
        const dc_json *object = input->sources[i].object;
        dc__region_hold(region, input->sources[i].region);
        DC__PUSH(&region->arena, &constants->sources, input->sources[i]);
        for (uint32_t j = 0; j < object->count; j++) {
            if (!dc__json_is_comment(object->items[j].key)) {
                define(scope, constants, input->components, &input->sources[i], &object->items[j]);
            }
        }
    }
    builder build = {scope, constants, DC__NEW_ARRAY(&scope->arena, state, constants->all.count)};
    for (build.current = 0; build.current < constants->all.count; build.current++) {
        work_out_layers(&build, DC__NOT_NEEDED);
    }
    for (uint32_t i = 0; i < constants->all.count; i++) {
        if (build.states[i].progress == WAITING) {
            finish_after_uses(&build, i);
        }
    }
    return constants;
}
