/* The assertions that look at a value as a whole. */
#include "base/dictionary.h"
#include "base/scope.h"
#include "schema/checker.h"
#include "schema/choices.h"
#include "json/decimal.h"

#include <math.h>

enum {
    MOST_LISTED = 8,
    /* A wrong constant most likely means that another alternative was meant. */
    WRONG_CONSTANT_SCORE = 8
};

static const char *brief(const dc__checker *checker, const dc_json *value) {
    return dc__checker_needs_message(checker) ? dc__json_brief(checker->scope, value) : "";
}

static dc__check_result must_be(dc__checker *checker, const dc__checked_value *subject,
                                const char *relation, const dc_json *other) {
    return dc__checker_fail(checker, subject, DC_INVALID_VALUE, subject->value->at,
                            "must be %s%s, not %s", relation, brief(checker, other),
                            brief(checker, subject->value));
}

dc__check_result dc__check_type(dc__checker *checker, const dc__schema_node *node,
                                const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    const char *expected =
        dc__checker_needs_message(checker) ? dc__types_describe(checker->scope, clause->types) : "";
    dc__checker_fail(checker, subject, DC_TYPE_MISMATCH, subject->value->at, "must be %s, not %s",
                     expected, brief(checker, subject->value));
    return DC__MISTYPED;
}

static bool equals(dc__checker *checker, const dc_json *a, const dc_json *b) {
    return dc__checker_spend(checker, 1 + dc_json_count(a)) && dc_json_equal(a, b);
}

static bool is_listed(dc__checker *checker, const dc__clause *clause, const dc_json *value) {
    if (clause->keyword == DC__KEY_CONST) {
        return equals(checker, clause->value, value);
    }
    if (value->kind == DC_JSON_STRING) {
        return dc__clause_find(clause, value->string) != DC__NONE;
    }
    dc__choice_walk walk = dc__choices_for(clause, value);
    for (uint32_t i = dc__choice_next(&walk); i != DC__NONE; i = dc__choice_next(&walk)) {
        if (equals(checker, &clause->value->items[i], value)) {
            return true;
        }
    }
    return false;
}

static const char *string_at(const void *array, uint32_t index) {
    return dc_json_string(dc_json_item(array, index));
}

static dc__check_result report_unlisted(dc__checker *checker, const dc_json *values,
                                        const dc__checked_value *subject) {
    dc__scope *scope = checker->scope;
    const dc_json *value = subject->value;
    if (values->count == 0 || !dc__checker_needs_message(checker)) {
        return dc__checker_fail(checker, subject, DC_INVALID_VALUE, value->at,
                                "can have no value, since its \"enum\" is empty");
    }
    const char *list = brief(checker, &values->items[0]);
    for (uint32_t i = 1; i < values->count && i < MOST_LISTED; i++) {
        list =
            dc__arena_format(&scope->arena, "%s%s%s", list, i + 1 < values->count ? ", " : " or ",
                             brief(checker, &values->items[i]));
    }
    if (values->count > MOST_LISTED) {
        list = dc__arena_format(&scope->arena, "%s or one of %u more", list,
                                values->count - MOST_LISTED);
    }
    const dc__candidates names = {values, values->count, string_at};
    const char *near =
        value->kind == DC_JSON_STRING ? dc__suggest(scope, names, value->string) : NULL;
    return dc__checker_fail(checker, subject, DC_INVALID_VALUE, value->at, "must be %s, not %s%s",
                            list, brief(checker, value), dc__did_you_mean(scope, near));
}

dc__check_result dc__check_listed(dc__checker *checker, const dc__schema_node *node,
                                  const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    if (is_listed(checker, clause, subject->value) ||
        dc__checker_is_poisoned(checker, subject->value)) {
        return DC__PASSED;
    }
    const bool constant = clause->keyword == DC__KEY_CONST;
    checker->score += constant || clause->value->count == 1 ? WRONG_CONSTANT_SCORE : 0;
    return constant ? must_be(checker, subject, "", clause->value)
                    : report_unlisted(checker, clause->value, subject);
}

dc__check_result dc__check_bound(dc__checker *checker, const dc__schema_node *node,
                                 const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    const int order = dc__json_compare_numbers(subject->value, clause->value);
    const char *relation = NULL;
    if (clause->keyword == DC__KEY_MINIMUM && order < 0) {
        relation = "at least ";
    } else if (clause->keyword == DC__KEY_EXCLUSIVE_MINIMUM && order <= 0) {
        relation = "more than ";
    } else if (clause->keyword == DC__KEY_MAXIMUM && order > 0) {
        relation = "at most ";
    } else if (clause->keyword == DC__KEY_EXCLUSIVE_MAXIMUM && order >= 0) {
        relation = "less than ";
    }
    return relation ? must_be(checker, subject, relation, clause->value) : DC__PASSED;
}

/* The shortest decimal for a double is what its author wrote: 0.1, though no double is a tenth.
 * The result has no sign, and its digits do not end with a zero. The number is finite, and not 0.
 */
static dc__decimal to_decimal(const dc_json *number) {
    dc__decimal decimal = number->is_integer ? (dc__decimal){number->magnitude, 0}
                                             : dc__decimal_shortest(fabs(number->real), false);
    while (decimal.digits % 10 == 0) {
        decimal.digits /= 10;
        decimal.exponent++;
    }
    return decimal;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool is_multiple(dc__checker *checker, const dc_json *value, const dc_json *step) {
    if (value->is_integer && step->is_integer) {
        return value->magnitude % step->magnitude == 0;
    }
    const double real = dc_json_number(value);
    if (real == 0 || isinf(real)) {
        return real == 0;
    }
    dc__checker_spend(checker, 32);
    const dc__decimal whole = to_decimal(value);
    const dc__decimal part = to_decimal(step);
    if (whole.exponent < part.exponent) {
        return false;
    }
    /* What the value's digits leave of the step's must divide the power of ten between them. */
    uint64_t rest = part.digits / common_divisor(whole.digits, part.digits);
    for (int32_t i = part.exponent; i < whole.exponent && rest > 1; i++) {
        rest /= common_divisor(rest, 10);
    }
    return rest == 1;
}

dc__check_result dc__check_multiple(dc__checker *checker, const dc__schema_node *node,
                                    const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    return is_multiple(checker, subject->value, clause->value)
               ? DC__PASSED
               : must_be(checker, subject, "a multiple of ", clause->value);
}

static uint32_t count_characters(dc__checker *checker, const char *text) {
    uint32_t count = 0;
    for (; *text; text++) {
        count += ((unsigned char)*text & 0xc0U) != 0x80;
    }
    dc__checker_spend(checker, count / 16);
    return count;
}

static uint32_t count_supposed(dc__checker *checker, const dc_json *value) {
    const uint32_t members = value->kind == DC_JSON_OBJECT ? value->count : 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < members; i++) {
        count += dc__member_is_supposed(&value->items[i]);
    }
    dc__checker_spend(checker, members / 16);
    return count;
}

dc__check_result dc__check_size(dc__checker *checker, const dc__schema_node *node,
                                const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    const dc_json *value = subject->value;
    const bool least = clause->keyword == DC__KEY_MIN_LENGTH ||
                       clause->keyword == DC__KEY_MIN_ITEMS ||
                       clause->keyword == DC__KEY_MIN_PROPERTIES;
    const bool text = value->kind == DC_JSON_STRING;
    const uint32_t size = text ? count_characters(checker, value->string) : value->count;
    const uint32_t limit = dc__count_value(clause->value);
    const uint32_t certain = size - count_supposed(checker, value);
    if (least ? size >= limit : certain <= limit) {
        return (least ? certain >= limit : size <= limit) ? DC__PASSED : dc__checker_doubt(checker);
    }
    const char *part = value->kind == DC_JSON_ARRAY ? "item" : "key";
    return dc__checker_fail(checker, subject, DC_INVALID_VALUE, value->at,
                            "must have at %s %s %s%s, not %u", least ? "least" : "most",
                            brief(checker, clause->value), text ? "character" : part,
                            limit == 1 ? "" : "s", size);
}

dc__check_result dc__check_pattern(dc__checker *checker, const dc__schema_node *node,
                                   const dc__clause *clause, const dc__checked_value *subject) {
    (void)node;
    const dc_json *value = subject->value;
    const char *source = clause->value->string;
    if (dc__checker_search(checker, clause->patterns[0], source, value, value->string)) {
        return DC__PASSED;
    }
    return dc__checker_fail(checker, subject, DC_INVALID_VALUE, value->at,
                            "must match the pattern \"%s\", which %s does not", source,
                            brief(checker, value));
}
