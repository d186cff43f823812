/* The assertions that apply other schemas to the same value. Only a $ref takes part in declaring a
 * stored type; inside the others, JSON Schema means just what it says. */
#include "base/scope.h"
#include "schema/checker.h"

enum {
    DEEPEST_EXPLANATION = 3,
    WRONG_TYPE_SCORE = 1 << 20
};

static dc__subject untyped(const dc__subject *subject) {
    return (dc__subject){subject->value, subject->parent, NULL, subject->partial};
}

/* Applies a schema in another voice. `*score` gets how badly the value fails, or 0. */
static const char *try_in_voice(dc__checker *checker, dc__voice voice, const dc__node *node,
                                const dc__subject *subject, uint64_t *score) {
    const dc__voice outer_voice = checker->voice;
    const uint64_t outer_score = checker->score;
    const char *outer_reason = checker->reason;
    const dc__subject whole = {subject->value, subject->parent, NULL, false};
    checker->voice = voice;
    checker->score = 0;
    checker->reason = NULL;
    const dc__verdict verdict = dc__checker_apply(checker, node, &whole);
    const char *reason = checker->reason;
    *score = verdict == DC__PASSED ? 0 : 1 + checker->score;
    *score += verdict == DC__MISTYPED ? WRONG_TYPE_SCORE : 0;
    checker->voice = outer_voice;
    checker->score = outer_score;
    checker->reason = outer_reason;
    return reason;
}

bool dc__checker_probe(dc__checker *checker, const dc__node *node, const dc__subject *subject) {
    uint64_t score = 0;
    try_in_voice(checker, DC__VOICE_SILENT, node, subject, &score);
    return score == 0;
}

const char *dc__checker_explain(dc__checker *checker, const dc__node *node,
                                const dc__subject *subject) {
    if (!dc__checker_speaks(checker)) {
        return "";
    }
    uint64_t score = 0;
    checker->explanations++;
    const char *reason = try_in_voice(checker, DC__VOICE_REASON, node, subject, &score);
    checker->explanations--;
    return reason ? reason : "";
}

dc__verdict dc__check_ref(dc__checker *checker, const dc__node *node, const dc__clause *clause,
                          const dc__subject *subject) {
    (void)node;
    return dc__checker_apply(checker, clause->nodes[0], subject);
}

dc__verdict dc__check_all_of(dc__checker *checker, const dc__node *node, const dc__clause *clause,
                             const dc__subject *subject) {
    (void)node;
    const dc__subject plain = untyped(subject);
    dc__verdict verdict = DC__PASSED;
    for (uint32_t i = 0; i < clause->value->count && verdict != DC__MISTYPED &&
                         dc__checker_goes_on(checker, verdict);
         i++) {
        verdict = dc__verdict_worse(verdict, dc__checker_apply(checker, clause->nodes[i], &plain));
    }
    return verdict;
}

/* Its title, or else the last word of its $ref, or else its number. */
static const char *name_alternative(dc__scope *scope, const dc__clause *clause, uint32_t index) {
    const dc__node *node = clause->nodes[index];
    const char *name = dc_json_string(dc_json_find(node->json, "title"));
    const dc_json *ref = dc__node_value(node, DC__KEY_REF);
    if (!name && ref) {
        const char *slash = strrchr(ref->string, '/');
        name = slash ? slash + 1 : ref->string;
    }
    return name ? dc__arena_format(&scope->arena, "\"%s\"", name)
                : dc__arena_format(&scope->arena, "number %u", index + 1);
}

static uint32_t nearest_alternative(dc__checker *checker, const dc__clause *clause,
                                    const dc__subject *subject) {
    uint32_t nearest = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < clause->value->count; i++) {
        uint64_t score = 0;
        try_in_voice(checker, DC__VOICE_SCORE, clause->nodes[i], subject, &score);
        if (score < least) {
            least = score;
            nearest = i;
        }
    }
    return nearest;
}

static dc__verdict report_no_alternative(dc__checker *checker, const dc__clause *clause,
                                         const dc__subject *subject) {
    const char *at = subject->value->at;
    if (!dc__checker_speaks(checker) || checker->explanations == DEEPEST_EXPLANATION) {
        return dc__checker_fail(checker, subject, DC_INVALID_VALUE, at,
                                "fits none of its alternatives");
    }
    const uint32_t nearest = nearest_alternative(checker, clause, subject);
    const char *reason = dc__checker_explain(checker, clause->nodes[nearest], subject);
    return dc__checker_fail(checker, subject, DC_INVALID_VALUE, at,
                            "fits none of its alternatives; the nearest is %s, but there %s",
                            name_alternative(checker->scope, clause, nearest), reason);
}

dc__verdict dc__check_alternatives(dc__checker *checker, const dc__node *node,
                                   const dc__clause *clause, const dc__subject *subject) {
    (void)node;
    const uint32_t enough = clause->keyword == DC__KEY_ONE_OF ? 2 : 1;
    uint32_t fitting[2] = {0};
    uint32_t found = 0;
    for (uint32_t i = 0; i < clause->value->count && found < enough && !checker->stopped; i++) {
        if (dc__checker_probe(checker, clause->nodes[i], subject)) {
            fitting[found++] = i;
        }
    }
    if (found == 1 || dc__checker_is_poisoned(checker, subject->value)) {
        return DC__PASSED;
    }
    if (found == 0) {
        return report_no_alternative(checker, clause, subject);
    }
    const bool speaks = dc__checker_speaks(checker);
    return dc__checker_fail(checker, subject, DC_INVALID_VALUE, subject->value->at,
                            "must fit just one of its alternatives, but fits both %s and %s",
                            speaks ? name_alternative(checker->scope, clause, fitting[0]) : "",
                            speaks ? name_alternative(checker->scope, clause, fitting[1]) : "");
}

dc__verdict dc__check_not(dc__checker *checker, const dc__node *node, const dc__clause *clause,
                          const dc__subject *subject) {
    (void)node;
    if (!dc__checker_probe(checker, clause->nodes[0], subject) ||
        dc__checker_is_poisoned(checker, subject->value)) {
        return DC__PASSED;
    }
    const bool speaks = dc__checker_speaks(checker);
    return dc__checker_fail(checker, subject, DC_INVALID_VALUE, subject->value->at,
                            "must not be %s: its schema rules out %s",
                            speaks ? dc__json_brief(checker->scope, subject->value) : "",
                            speaks ? dc__json_brief(checker->scope, clause->value) : "");
}

dc__verdict dc__check_if(dc__checker *checker, const dc__node *node, const dc__clause *clause,
                         const dc__subject *subject) {
    const bool holds = dc__checker_probe(checker, clause->nodes[0], subject);
    const dc__node *branch = dc__node_child(node, holds ? DC__KEY_THEN : DC__KEY_ELSE);
    /* It may hold only because a poisoned part passes everything. */
    if (!branch || (holds && dc__checker_is_poisoned(checker, subject->value))) {
        return DC__PASSED;
    }
    const dc__subject plain = untyped(subject);
    return dc__checker_apply(checker, branch, &plain);
}
