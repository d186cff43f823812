/* What the files behind check.h share. */
#ifndef DIECAST_SCHEMA_CHECKER_H
#define DIECAST_SCHEMA_CHECKER_H

#include "schema/check.h"
#include "schema/node.h"

/** Ordered from best to worst. A value of the wrong type is not checked any further. */
typedef enum dc__check_result {
    DC__PASSED,
    DC__FAILED,
    DC__MISTYPED
} dc__check_result;

/** A failure is always certain. A pass is not, if it rests on something that an error left unknown.
 */
typedef enum dc__verdict {
    DC__FAILS,
    DC__MAY_FIT,
    DC__FITS
} dc__verdict;

/** What becomes of a failure. */
typedef enum dc__check_output {
    DC__CHECK_OUTPUT_REPORT, /**< each is a diagnostic */
    DC__CHECK_OUTPUT_SCORE,  /**< each adds to `score` */
    DC__CHECK_OUTPUT_REASON, /**< the first becomes `reason` */
    DC__CHECK_OUTPUT_SILENT  /**< the first ends the work */
} dc__check_output;

typedef struct dc__checked_value dc__checked_value;

/** A value that is being checked, and the way to it. */
struct dc__checked_value {
    const dc_json *value;
    const dc__checked_value *parent;
    const dc_type *type; /**< if the schema at hand is one that declares a stored type */
    bool partial;        /**< other layers will add to it, so nothing is missing yet */
};

typedef struct dc__checker {
    dc__scope *scope;
    const dc_json *root;
    const char *label;
    dc__check_mode mode;
    bool of_default;
    bool of_document; /**< it has keys, not fields, and `label` is a phrase for the root alone */
    bool skips_comments;
    dc__check_output output;
    dc__prefab_name_fn *visit; /**< null, also while a schema is only being tried */
    void *user;
    uint64_t score;
    uint64_t doubts; /**< how often something has passed only for being unknown */
    const char *reason;
    uint32_t explanations; /**< those under way, one inside another */
    uint32_t depth;
    dc__keyword keyword; /**< of the clause at hand */
    const char
        *detail;   /**< the name that the next failure is about, if a clause can fail for several */
    int64_t steps; /**< left */
    bool steps_renewed; /**< with an allowance for the size of `root` */
    bool stopped;       /**< past a limit: failures no longer mean anything */
    const dc_json *too_hard;
    const char *too_hard_pattern;
} dc__checker;

/** Checks `root`. Set the checker's members up to `user`, and zero the rest. */
bool dc__checker_run(dc__checker *checker, const dc__rule *rule, bool partial);

/** As dc__check, but each failure is DC_INVALID_SCHEMA. */
void dc__check_default(dc__scope *scope, const dc__rule *rule, const dc_json *value,
                       const char *label, bool partial);

dc__check_result dc__checker_apply(dc__checker *checker, const dc__schema_node *node,
                                   const dc__checked_value *subject);

/** Whether a value passes, without a word. */
dc__verdict dc__checker_probe(dc__checker *checker, const dc__schema_node *node,
                              const dc__checked_value *subject);

/** Whether `pattern`, whose text is `source`, is found in a text of the subject. */
bool dc__checker_search(dc__checker *checker, const dc__pattern *pattern, const char *source,
                        const dc_json *subject, const char *text);

/** Takes work off the budget. False once the checker has stopped. */
bool dc__checker_spend(dc__checker *checker, uint64_t steps);

/** Whether a failure needs a message. Making one is costly, and takes the scope's memory. */
static inline bool dc__checker_needs_message(const dc__checker *checker) {
    return !checker->stopped && (checker->output == DC__CHECK_OUTPUT_REPORT ||
                                 (checker->output == DC__CHECK_OUTPUT_REASON && !checker->reason));
}

/** Whether there is a reason to look for more failures. */
static inline bool dc__checker_goes_on(const dc__checker *checker, dc__check_result result) {
    return !checker->stopped && (result == DC__PASSED || checker->output <= DC__CHECK_OUTPUT_SCORE);
}

/** Counts a failure. If the checker needs_message, the message is the subject's name and then the
 * text. */
dc__check_result dc__checker_fail(dc__checker *checker, const dc__checked_value *subject,
                                  dc_status code, const char *at, const char *format, ...)
    DC__PRINTF(5, 6);

/** Passes what cannot be judged, and counts the doubt. */
static inline dc__check_result dc__checker_doubt(dc__checker *checker) {
    checker->doubts++;
    return DC__PASSED;
}

/** Whether a member only stands for one that a faulty statement may have meant. */
static inline bool dc__member_is_supposed(const dc_json *member) {
    return member->kind == DC__JSON_POISONED && !member->at;
}

/** Whether any part of a value stands for an error that is already reported. That is a doubt. */
bool dc__checker_is_poisoned(dc__checker *checker, const dc_json *value);

static inline dc__check_result dc__check_result_worse(dc__check_result a, dc__check_result b) {
    return a > b ? a : b;
}

/** Applies one clause of a node to a value of a type that the clause is about. */
typedef dc__check_result dc__clause_fn(dc__checker *checker, const dc__schema_node *node,
                                       const dc__clause *clause, const dc__checked_value *subject);

/* check_value.c */
dc__clause_fn dc__check_type;
dc__clause_fn dc__check_listed;
dc__clause_fn dc__check_bound;
dc__clause_fn dc__check_multiple;
dc__clause_fn dc__check_size;
dc__clause_fn dc__check_pattern;

/* check_parts.c */
dc__clause_fn dc__check_unique;
dc__clause_fn dc__check_items;
dc__clause_fn dc__check_contains;
dc__clause_fn dc__check_properties;
dc__clause_fn dc__check_pattern_properties;
dc__clause_fn dc__check_additional;
dc__clause_fn dc__check_property_names;
dc__clause_fn dc__check_required;
dc__clause_fn dc__check_dependent;

/* check_logic.c */
dc__clause_fn dc__check_ref;
dc__clause_fn dc__check_all_of;
dc__clause_fn dc__check_alternatives;
dc__clause_fn dc__check_not;
dc__clause_fn dc__check_if;

/** Why a value fails a schema, for use inside another message. */
const char *dc__checker_explain(dc__checker *checker, const dc__schema_node *node,
                                const dc__checked_value *subject);

#endif
