#include "schema/checker.h"
#include "base/hash.h"
#include "base/scope.h"
#include "schema/variant.h"

/* Alternatives that refer to alternatives can take exponential time. So each check has a budget of
 * steps, and a further allowance for the size of its value. The budget shrinks each time that it
 * runs out, since the load has failed by then and thousands of prefabs may be waiting. */
enum {
    BASE_STEPS = 1 << 22,
    STEPS_A_VALUE = 512,
    MOST_HALVINGS = 10,
    DEEPEST_CHECK = 2560,
    MOST_DOCUMENT_ERRORS = 1000
};

static const struct {
    dc__clause_fn *apply;
    bool reaches_types; /**< it is followed in DC__CHECK_TYPES */
} CLAUSES[DC__KEY_THEN] = {
    [DC__KEY_TYPE] = {dc__check_type, true},
    [DC__KEY_REF] = {dc__check_ref, true},
    [DC__KEY_CONST] = {dc__check_listed},
    [DC__KEY_ENUM] = {dc__check_listed},
    [DC__KEY_MINIMUM] = {dc__check_bound},
    [DC__KEY_EXCLUSIVE_MINIMUM] = {dc__check_bound},
    [DC__KEY_MAXIMUM] = {dc__check_bound},
    [DC__KEY_EXCLUSIVE_MAXIMUM] = {dc__check_bound},
    [DC__KEY_MULTIPLE_OF] = {dc__check_multiple},
    [DC__KEY_MIN_LENGTH] = {dc__check_size},
    [DC__KEY_MAX_LENGTH] = {dc__check_size},
    [DC__KEY_PATTERN] = {dc__check_pattern},
    [DC__KEY_MIN_ITEMS] = {dc__check_size},
    [DC__KEY_MAX_ITEMS] = {dc__check_size},
    [DC__KEY_UNIQUE_ITEMS] = {dc__check_unique},
    [DC__KEY_PREFIX_ITEMS] = {dc__check_items, true},
    [DC__KEY_ITEMS] = {dc__check_items, true},
    [DC__KEY_CONTAINS] = {dc__check_contains},
    [DC__KEY_PROPERTIES] = {dc__check_properties, true},
    [DC__KEY_PATTERN_PROPERTIES] = {dc__check_pattern_properties, true},
    [DC__KEY_ADDITIONAL_PROPERTIES] = {dc__check_additional, true},
    [DC__KEY_PROPERTY_NAMES] = {dc__check_property_names},
    [DC__KEY_REQUIRED] = {dc__check_required},
    [DC__KEY_MIN_PROPERTIES] = {dc__check_size},
    [DC__KEY_MAX_PROPERTIES] = {dc__check_size},
    [DC__KEY_DEPENDENT_REQUIRED] = {dc__check_dependent},
    [DC__KEY_DEPENDENT_SCHEMAS] = {dc__check_dependent},
    [DC__KEY_DEPENDENCIES] = {dc__check_dependent},
    [DC__KEY_ALL_OF] = {dc__check_all_of, true},
    [DC__KEY_ANY_OF] = {dc__check_alternatives},
    [DC__KEY_ONE_OF] = {dc__check_alternatives},
    [DC__KEY_NOT] = {dc__check_not},
    [DC__KEY_IF] = {dc__check_if},
};

static int64_t weigh(const dc_json *value) {
    int64_t weight = 1 + (value->kind == DC_JSON_STRING ? value->count / 16 : 0);
    const size_t count = dc_json_count(value);
    for (size_t i = 0; i < count; i++) {
        weight += weigh(&value->items[i]);
    }
    return weight;
}

static void renew_steps(dc__checker *checker) {
    if (!checker->steps_renewed) {
        checker->steps_renewed = true;
        checker->steps += STEPS_A_VALUE * weigh(checker->root);
    }
}

static void give_up(dc__checker *checker, const dc_json *value) {
    if (!checker->stopped) {
        checker->too_hard = value;
    }
    checker->stopped = true;
}

bool dc__checker_spend(dc__checker *checker, uint64_t steps) {
    checker->steps -= (int64_t)steps;
    if (checker->steps < 0) {
        renew_steps(checker);
    }
    if (checker->steps < 0) {
        give_up(checker, checker->root);
    }
    return !checker->stopped;
}

bool dc__checker_search(dc__checker *checker, const dc__pattern *pattern, const char *source,
                        const dc_json *subject, const char *text) {
    renew_steps(checker);
    if (!dc__checker_spend(checker, 16)) {
        return false;
    }
    const dc__match match = dc__pattern_search(checker->scope, pattern, text, &checker->steps);
    if (match == DC__MATCH_TOO_HARD) {
        checker->too_hard_pattern = source;
        give_up(checker, subject);
    }
    return match == DC__MATCH_YES;
}

bool dc__checker_is_poisoned(dc__checker *checker, const dc_json *value) {
    const size_t count = dc_json_count(value);
    for (size_t i = 0; i < count && dc__checker_spend(checker, 1); i++) {
        if (dc__checker_is_poisoned(checker, &value->items[i])) {
            return true;
        }
    }
    checker->doubts += value->kind == DC__JSON_POISONED;
    return value->kind == DC__JSON_POISONED;
}

static const char *name_of(const dc__checker *checker, const dc__checked_value *subject) {
    const dc__checked_value *parent = subject->parent;
    if (!parent) {
        return checker->of_document ? "" : checker->label;
    }
    dc__arena *temp = &checker->scope->temp;
    const char *above = name_of(checker, parent);
    if (parent->value->kind == DC_JSON_ARRAY) {
        return dc__arena_format(temp, "%s[%td]", above, subject->value - parent->value->items);
    }
    return dc__arena_format(temp, "%s%s%s", above, *above ? "." : "", subject->value->key);
}

dc__check_result dc__checker_fail(dc__checker *checker, const dc__checked_value *subject,
                                  dc_status code, const char *at, const char *format, ...) {
    const char *detail = checker->detail ? checker->detail : "";
    checker->detail = NULL;
    checker->score++;
    if (!dc__checker_needs_message(checker)) {
        return DC__FAILED;
    }
    dc__scope *scope = checker->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    va_list arguments;
    va_start(arguments, format);
    const char *text = dc__arena_vformat(&scope->temp, format, arguments);
    va_end(arguments);
    const char *name = subject->parent ? name_of(checker, subject) : checker->label;
    const char *quote = checker->of_document && !subject->parent ? "" : "\"";
    if (checker->output == DC__CHECK_OUTPUT_REASON) {
        checker->reason = dc__arena_format(&scope->arena, "%s%s%s %s", quote, name, quote, text);
    } else {
        const dc__diagnostic diagnostic = {
            DC_SEVERITY_ERROR, checker->of_default ? DC_INVALID_SCHEMA : code, at,
            .subject = dc__hash_text(dc__hash_text(checker->keyword, name), detail)};
        dc__diagnose_as(scope, diagnostic, "%s%s%s%s %s",
                        checker->of_default ? "the default of " : "", quote, name, quote, text);
        checker->stopped =
            checker->of_document && scope->diagnostics.errors >= MOST_DOCUMENT_ERRORS;
    }
    dc__arena_rewind(&scope->temp, mark);
    return DC__FAILED;
}

static bool is_exempt(const dc__schema_node *node, const dc__checked_value *subject) {
    const dc_type *type = subject->type;
    const bool reference = type && (type->kind == DC_KIND_PREFAB || type->kind == DC_KIND_ENTITY);
    const bool optional = node->is_nullable || (type && type->kind == DC_KIND_OPTIONAL);
    return (reference || optional) && subject->value->kind == DC_JSON_NULL;
}

/* A variant is checked as what it holds. */
static dc__checked_value as_held(dc__checked_value subject) {
    const uint32_t held = dc__variant_stated(subject.type, subject.value, 1);
    subject.type = held ? subject.type->fields[held].base.type : NULL;
    return subject;
}

static void visit_if_prefab(const dc__checker *checker, const dc__schema_node *node,
                            const dc_json *value) {
    const dc_json *format = dc__schema_node_value(node, DC__KEY_FORMAT);
    if (format && value->kind == DC_JSON_STRING && strcmp(format->string, "prefab") == 0) {
        checker->visit(checker->user, value);
    }
}

dc__check_result dc__checker_apply(dc__checker *checker, const dc__schema_node *node,
                                   const dc__checked_value *subject) {
    if (is_exempt(node, subject)) {
        return DC__PASSED;
    }
    if (subject->type && dc__kind_is_variant(subject->type->kind)) {
        const dc__checked_value held = as_held(*subject);
        return dc__checker_apply(checker, node, &held);
    }
    if (checker->visit) {
        visit_if_prefab(checker, node, subject->value);
    }
    if (subject->value->kind == DC__JSON_POISONED || node->broken) {
        return dc__checker_doubt(checker);
    }
    checker->doubts += node->is_lenient;
    if (checker->depth == DEEPEST_CHECK) {
        give_up(checker, checker->root);
    }
    if (!dc__checker_spend(checker, 1)) {
        return DC__PASSED;
    }
    if (dc__schema_node_refuses_all(node) && checker->mode == DC__CHECK_ALL) {
        return dc__checker_fail(checker, subject, DC_INVALID_VALUE, subject->value->at,
                                "is not allowed here");
    }
    const uint32_t types = dc__types_of(subject->value);
    dc__check_result result = DC__PASSED;
    const dc__keyword outer = checker->keyword;
    checker->depth++;
    for (uint32_t i = 0; i < node->count && node->clauses[i].keyword < DC__KEY_THEN; i++) {
        const dc__clause *clause = &node->clauses[i];
        /* The others apply to the types that they are about; `type` to those that it leaves out. */
        const bool applies = ((clause->types & types) != 0) != (clause->keyword == DC__KEY_TYPE);
        if (applies && (checker->mode == DC__CHECK_ALL || CLAUSES[clause->keyword].reaches_types)) {
            checker->keyword = clause->keyword;
            const dc__check_result own =
                CLAUSES[clause->keyword].apply(checker, node, clause, subject);
            result = dc__check_result_worse(result, own);
        }
        if (result == DC__MISTYPED || !dc__checker_goes_on(checker, result)) {
            break;
        }
    }
    checker->depth--;
    checker->keyword = outer;
    return result;
}

static void report_too_hard(const dc__checker *checker) {
    dc__scope *scope = checker->scope;
    const char *at = checker->too_hard->at;
    if (checker->too_hard_pattern) {
        dc__error(scope, DC_LIMIT_EXCEEDED, at,
                  "matching \"%s\" against the pattern \"%s\" takes too many steps", checker->label,
                  checker->too_hard_pattern);
    } else {
        dc__error(scope, DC_LIMIT_EXCEEDED, at,
                  "checking \"%s\" takes too many steps; its schema nests too many alternatives or "
                  "$refs",
                  checker->label);
    }
}

bool dc__checker_run(dc__checker *checker, const dc__rule *rule, bool partial) {
    if (!rule || !checker->root) {
        return true;
    }
    uint32_t *overruns = &checker->scope->diagnostics.check_overruns;
    checker->steps = BASE_STEPS >> *overruns;
    const dc__checked_value subject = {checker->root, NULL, rule->type, partial};
    dc__check_result result = DC__PASSED;
    for (uint32_t i = 0; i < rule->count && result != DC__MISTYPED; i++) {
        result =
            dc__check_result_worse(result, dc__checker_apply(checker, rule->nodes[i], &subject));
    }
    if (checker->too_hard && checker->output == DC__CHECK_OUTPUT_REPORT) {
        *overruns += *overruns < MOST_HALVINGS;
        report_too_hard(checker);
    }
    return result == DC__PASSED && !checker->too_hard;
}

bool dc__check(dc__scope *scope, const dc__rule *rule, const dc_json *value, const char *label,
               dc__check_mode mode) {
    return dc__checker_run(&(dc__checker){scope, value, label, mode}, rule, false);
}

bool dc__accepts(dc__scope *scope, const dc__rule *rule, const dc_json *value) {
    return dc__checker_run(&(dc__checker){scope, value, "", .output = DC__CHECK_OUTPUT_SILENT},
                           rule, false);
}

void dc__visit_prefab_names(dc__scope *scope, const dc__rule *rule, const dc_json *value,
                            dc__prefab_name_fn *visit, void *user) {
    if (rule && rule->count > 0 && rule->nodes[0]->is_format_2) {
        dc__checker_run(&(dc__checker){scope, value, "", .output = DC__CHECK_OUTPUT_SCORE,
                                       .visit = visit, .user = user},
                        rule, false);
    }
}

void dc__check_default(dc__scope *scope, const dc__rule *rule, const dc_json *value,
                       const char *label, bool partial) {
    dc__checker_run(&(dc__checker){scope, value, label, .of_default = true}, rule, partial);
}
