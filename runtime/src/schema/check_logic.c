/* The assertions that apply other schemas to the same value. A $ref takes part in declaring a
 * stored type, as in format 2 do `allOf` and some alternatives; inside the others, JSON Schema
 * means just what it says. */
#include "base/scope.h"
#include "schema/checker.h"
#include "schema/choices.h"

enum {
    DEEPEST_EXPLANATION = 3,
    WRONG_TYPE_SCORE = 1 << 20
};

static dc__checked_value untyped(const dc__checked_value *subject) {
    return (dc__checked_value){subject->value, subject->parent, NULL, subject->partial};
}

static bool may_declare(const dc__schema_node *node, const dc__checked_value *subject) {
    return node->is_format_2 && subject->type && subject->type->kind != DC_KIND_JSON;
}

/* The alternative that the subject's stored type was derived from, or null. */
static const dc__schema_node *declaring_alternative(const dc__schema_node *node,
                                                    const dc__clause *clause,
                                                    const dc__checked_value *subject) {
    if (!may_declare(node, subject)) {
        return NULL;
    }
    const dc__rule *rule = subject->type->rule;
    return rule->choice == clause ? rule->chosen : dc__clause_sole(clause);
}

/* Applies a schema in another output. `*score` gets how badly the value fails, or 0. */
static const char *try_in_output(dc__checker *checker, dc__check_output output,
                                 const dc__schema_node *node, const dc__checked_value *subject,
                                 uint64_t *score) {
    const dc__check_output outer_output = checker->output;
    const uint64_t outer_score = checker->score;
    const char *outer_reason = checker->reason;
    const dc__checked_value whole = {subject->value, subject->parent, NULL, false};
    dc__prefab_name_fn *visit = checker->visit;
    checker->visit = NULL;
    checker->output = output;
    checker->score = 0;
    checker->reason = NULL;
    const dc__check_result result = dc__checker_apply(checker, node, &whole);
    const char *reason = checker->reason;
    *score = result == DC__PASSED ? 0 : 1 + checker->score;
    *score += result == DC__MISTYPED ? WRONG_TYPE_SCORE : 0;
    checker->visit = visit;
    checker->output = outer_output;
    checker->score = outer_score;
    checker->reason = outer_reason;
    return reason;
}

dc__verdict dc__checker_probe(dc__checker *checker, const dc__schema_node *node,
                              const dc__checked_value *subject) {
    const uint64_t doubts = checker->doubts;
    uint64_t score = 0;
    try_in_output(checker, DC__CHECK_OUTPUT_SILENT, node, subject, &score);
    const dc__verdict passing = checker->doubts == doubts ? DC__FITS : DC__MAY_FIT;
    checker->doubts = doubts;
    return score == 0 ? passing : DC__FAILS;
}

const char *dc__checker_explain(dc__checker *checker, const dc__schema_node *node,
                                const dc__checked_value *subject) {
    if (!dc__checker_needs_message(checker)) {
        return "";
    }
    uint64_t score = 0;
    checker->explanations++;
    const char *reason = try_in_output(checker, DC__CHECK_OUTPUT_REASON, node, subject, &score);
    checker->explanations--;
    return reason ? reason : "";
}

dc__check_result dc__check_ref(dc__checker *checker, const dc__schema_node *node,
                               const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    return dc__checker_apply(checker, clause->nodes[0], subject);
}

dc__check_result dc__check_all_of(dc__checker *checker, const dc__schema_node *node,
                                  const dc__clause *clause, const dc__checked_value *subject) {
    const dc__checked_value plain = may_declare(node, subject) ? *subject : untyped(subject);
    dc__check_result result = DC__PASSED;
    for (uint32_t i = 0;
         i < clause->value->count && result != DC__MISTYPED && dc__checker_goes_on(checker, result);
         i++) {
        result =
            dc__check_result_worse(result, dc__checker_apply(checker, clause->nodes[i], &plain));
    }
    return result;
}

/* Its title, or else the last word of its $ref, or else its number. */
static const char *name_alternative(dc__scope *scope, const dc__clause *clause, uint32_t index) {
    const dc__schema_node *node = clause->nodes[index];
    const char *name = dc_json_string(dc_json_find(node->json, "title"));
    const dc_json *ref = dc__schema_node_value(node, DC__KEY_REF);
    if (!name && ref) {
        const char *slash = strrchr(ref->string, '/');
        name = slash ? slash + 1 : ref->string;
    }
    return name ? dc__arena_format(&scope->arena, "\"%s\"", name)
                : dc__arena_format(&scope->arena, "number %u", index + 1);
}

static uint32_t nearest_alternative(dc__checker *checker, const dc__clause *clause,
                                    const dc__checked_value *subject) {
    uint32_t nearest = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < clause->value->count; i++) {
        uint64_t score = 0;
        try_in_output(checker, DC__CHECK_OUTPUT_SCORE, clause->nodes[i], subject, &score);
        if (score < least) {
            least = score;
            nearest = i;
        }
    }
    return nearest;
}

static dc__check_result report_no_alternative(dc__checker *checker, const dc__clause *clause,
                                              const dc__checked_value *subject) {
    const char *at = subject->value->at;
    if (!dc__checker_needs_message(checker) || checker->explanations == DEEPEST_EXPLANATION) {
        return dc__checker_fail(checker, subject, DC_INVALID_VALUE, at,
                                "fits none of its alternatives");
    }
    const uint32_t nearest = nearest_alternative(checker, clause, subject);
    const char *reason = dc__checker_explain(checker, clause->nodes[nearest], subject);
    return dc__checker_fail(checker, subject, DC_INVALID_VALUE, at,
                            "fits none of its alternatives; the nearest is %s, but there %s",
                            name_alternative(checker->scope, clause, nearest), reason);
}

dc__check_result dc__check_alternatives(dc__checker *checker, const dc__schema_node *node,
                                        const dc__clause *clause,
                                        const dc__checked_value *subject) {
    const dc__schema_node *declaring = declaring_alternative(node, clause, subject);
    if (declaring) {
        return dc__checker_apply(checker, declaring, subject);
    }
    const uint32_t enough = clause->keyword == DC__KEY_ONE_OF ? 2 : 1;
    uint32_t fitting[2] = {0};
    uint32_t found = 0;
    bool is_open = false;
    dc__choice_walk walk = dc__choices_for(clause, subject->value);
    for (uint32_t i = dc__choice_next(&walk); i != DC__NONE && found < enough && !checker->stopped;
         i = dc__choice_next(&walk)) {
        const dc__verdict verdict = dc__checker_probe(checker, clause->nodes[i], subject);
        is_open |= verdict == DC__MAY_FIT;
        if (verdict == DC__FITS) {
            fitting[found++] = i;
        }
    }
    if (is_open && found < enough) {
        return dc__checker_doubt(checker);
    }
    if (found == 1) {
        const dc__checked_value plain = untyped(subject);
        return checker->visit ? dc__checker_apply(checker, clause->nodes[fitting[0]], &plain)
                              : DC__PASSED;
    }
    if (found == 0) {
        return report_no_alternative(checker, clause, subject);
    }
    const bool needs_message = dc__checker_needs_message(checker);
    return dc__checker_fail(
        checker, subject, DC_INVALID_VALUE, subject->value->at,
        "must fit just one of its alternatives, but fits both %s and %s",
        needs_message ? name_alternative(checker->scope, clause, fitting[0]) : "",
        needs_message ? name_alternative(checker->scope, clause, fitting[1]) : "");
}

dc__check_result dc__check_not(dc__checker *checker, const dc__schema_node *node,
                               const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    const dc__verdict verdict = dc__checker_probe(checker, clause->nodes[0], subject);
    if (verdict != DC__FITS) {
        return verdict == DC__FAILS ? DC__PASSED : dc__checker_doubt(checker);
    }
    const bool needs_message = dc__checker_needs_message(checker);
    if (needs_message && dc__checker_is_poisoned(checker, subject->value)) {
        return dc__checker_fail(checker, subject, DC_INVALID_VALUE, subject->value->at,
                                "must not be as it is: its schema rules out %s",
                                dc__json_brief(checker->scope, clause->value));
    }
    return dc__checker_fail(checker, subject, DC_INVALID_VALUE, subject->value->at,
                            "must not be %s: its schema rules out %s",
                            needs_message ? dc__json_brief(checker->scope, subject->value) : "",
                            needs_message ? dc__json_brief(checker->scope, clause->value) : "");
}

dc__check_result dc__check_if(dc__checker *checker, const dc__schema_node *node,
                              const dc__clause *clause, const dc__checked_value *subject) {
    const dc__verdict verdict = dc__checker_probe(checker, clause->nodes[0], subject);
    if (verdict == DC__MAY_FIT) {
        return dc__checker_doubt(checker);
    }
    const dc__schema_node *branch =
        dc__schema_node_child(node, verdict == DC__FITS ? DC__KEY_THEN : DC__KEY_ELSE);
    if (!branch) {
        return DC__PASSED;
    }
    const dc__checked_value plain = untyped(subject);
    return dc__checker_apply(checker, branch, &plain);
}
