#include "expression/operand.h"

#include "base/dictionary.h"
#include "base/hash.h"
#include "base/suggest.h"

#include <math.h>

enum {
    DEEPEST_RESULT = 512,
    BYTES_A_VALUE = 2 /* the least that JSON takes, with a comma */
};

dc__operand dc__operand_failure(dc__scope *scope, dc_status code, size_t offset, const char *format,
                                ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = dc__arena_vformat(&scope->temp, format, arguments);
    va_end(arguments);
    return (dc__operand){DC__FAILED_OPERAND, .code = code, .message = message, .offset = offset};
}

/* Parts of values */

dc__operand dc__selector_index(dc__scope *scope, const dc__selector *selector, uint32_t count) {
    const dc_json *key = &selector->key.json;
    if (key->kind != DC_JSON_NUMBER || !key->is_integer) {
        return dc__operand_failure(scope, DC_INVALID_EXPRESSION, selector->offset,
                                   "a list's index is a whole number, not %s",
                                   dc__json_brief(scope, key));
    }
    if ((key->is_negative && key->magnitude > 0) || key->magnitude >= count) {
        return dc__operand_failure(
            scope, DC_INVALID_EXPRESSION, selector->offset,
            "the index %s is out of range: the list has %u item%s, counted from 0",
            dc__json_brief(scope, key), (unsigned)count, count == 1 ? "" : "s");
    }
    return selector->key;
}

static const char *key_at(const void *object, uint32_t index) {
    return dc_json_item(object, index)->key;
}

static dc__operand select_member(dc__scope *scope, const dc_json *object,
                                 const dc__selector *selector) {
    const char *name = dc_json_string(&selector->key.json);
    if (!name) {
        return dc__operand_failure(scope, DC_INVALID_EXPRESSION, selector->offset,
                                   "a member's name is text, not %s",
                                   dc__json_brief(scope, &selector->key.json));
    }
    const dc_json *member = dc_json_find(object, name);
    if (member) {
        return dc__operand_of(*member);
    }
    dc__dictionary *keys =
        dc__dictionary_new(scope, (dc__candidates){object, object->count, key_at});
    return dc__operand_failure(scope, DC_UNKNOWN_FIELD, selector->offset,
                               "there is no \"%s\" in it%s", name,
                               dc__did_you_mean(scope, dc__dictionary_suggest(keys, name)));
}

dc__operand dc__operand_select(dc__scope *scope, const dc_json *value,
                               const dc__selector *selector) {
    if (value->kind == DC_JSON_OBJECT) {
        return select_member(scope, value, selector);
    }
    if (value->kind != DC_JSON_ARRAY) {
        return dc__operand_failure(scope, DC_INVALID_EXPRESSION, selector->offset,
                                   "%s has no parts to choose from", dc__json_brief(scope, value));
    }
    const dc__operand index = dc__selector_index(scope, selector, value->count);
    return index.state == DC__KNOWN ? dc__operand_of(value->items[index.json.magnitude]) : index;
}

dc__operand dc__operand_length(dc__scope *scope, const dc_json *value, size_t offset) {
    if (value->kind != DC_JSON_ARRAY && value->kind != DC_JSON_OBJECT) {
        return dc__operand_failure(scope, DC_INVALID_EXPRESSION, offset,
                                   "len takes a list or a map, not %s",
                                   dc__json_brief(scope, value));
    }
    return dc__operand_number(value->count);
}

/* Operators */

static dc__operand finite_number(dc__scope *scope, const char *name, size_t offset, double number) {
    if (!isfinite(number)) {
        return dc__operand_failure(scope, DC_INVALID_EXPRESSION, offset,
                                   "the result of \"%s\" is not a finite number", name);
    }
    return dc__operand_number(number + 0.0); /* which turns -0 into 0 */
}

/* A row of joins fills one growing buffer. */
static dc__operand join(dc__scope *scope, size_t offset, const dc__operand *left,
                        const dc_json *right) {
    const size_t length = (size_t)left->json.count + right->count;
    if (length > DC__LARGEST_RESULT) {
        return dc__operand_failure(scope, DC_LIMIT_EXCEEDED, offset,
                                   "this text would be longer than %d bytes", DC__LARGEST_RESULT);
    }
    const bool fits = left->room > right->count;
    char *text = fits ? (char *)left->json.string : dc__arena_take(&scope->temp, 2 * length + 1);
    if (!fits) {
        memcpy(text, left->json.string, left->json.count);
    }
    memcpy(text + left->json.count, right->string, (size_t)right->count + 1);
    return (dc__operand){DC__KNOWN,
                         {.string = text, .count = (uint32_t)length, .kind = DC_JSON_STRING},
                         fits ? left->room - right->count : (uint32_t)length};
}

static double modulo(double dividend, double divisor) {
    const double rest = fmod(dividend, divisor);
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

static double calculate(char symbol, double left, double right) {
    switch (symbol) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return left / right;
    default:
        return modulo(left, right);
    }
}

dc__operand dc__operand_combine(dc__scope *scope, const char *symbol, size_t offset,
                                const dc__operand *first, const dc_json *right) {
    const dc_json *left = &first->json;
    if (symbol[0] == '=' || symbol[0] == '!') {
        return dc__operand_bool(dc_json_equal(left, right) == (symbol[0] == '='));
    }
    if (symbol[0] == '+' && left->kind == DC_JSON_STRING && right->kind == DC_JSON_STRING) {
        return join(scope, offset, first, right);
    }
    if (left->kind != DC_JSON_NUMBER || right->kind != DC_JSON_NUMBER) {
        return dc__operand_failure(scope, DC_INVALID_EXPRESSION, offset,
                                   "\"%s\" takes two numbers%s, not %s and %s", symbol,
                                   symbol[0] == '+' ? " or two strings" : "",
                                   dc__json_brief(scope, left), dc__json_brief(scope, right));
    }
    if (symbol[0] == '<' || symbol[0] == '>') {
        const int order = dc__json_compare_numbers(left, right);
        return dc__operand_bool(order == 0 ? symbol[1] == '=' : (order < 0) == (symbol[0] == '<'));
    }
    return finite_number(scope, symbol, offset,
                         calculate(symbol[0], dc_json_number(left), dc_json_number(right)));
}

/* Functions */

static const dc__function FUNCTIONS[] = {
    {"min", 2, UINT32_MAX, NULL, fmin},
    {"max", 2, UINT32_MAX, NULL, fmax},
    {"clamp", 3, 3},
    {"abs", 1, 1, fabs},
    {"floor", 1, 1, floor},
    {"ceil", 1, 1, ceil},
    {"round", 1, 1, round},
    {"sqrt", 1, 1, sqrt},
    {"pow", 2, 2, NULL, pow},
    {"sin", 1, 1, sin},
    {"cos", 1, 1, cos},
};

const dc__function *dc__function_named(const char *name) {
    for (size_t i = 0; i < DC__COUNT_OF(FUNCTIONS); i++) {
        if (strcmp(FUNCTIONS[i].name, name) == 0) {
            return &FUNCTIONS[i];
        }
    }
    return NULL;
}

const char *dc__function_suggest(const char *name) {
    dc__suggestion suggestion = {.name = name};
    dc__suggestion_offer(&suggestion, "has");
    dc__suggestion_offer(&suggestion, "len");
    for (size_t i = 0; i < DC__COUNT_OF(FUNCTIONS); i++) {
        dc__suggestion_offer(&suggestion, FUNCTIONS[i].name);
    }
    return suggestion.best;
}

dc__operand dc__function_call(dc__scope *scope, const dc__function *function, size_t offset,
                              const dc__operand *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (arguments[i].json.kind != DC_JSON_NUMBER) {
            return dc__operand_failure(scope, DC_INVALID_EXPRESSION, offset,
                                       "%s takes numbers, not %s", function->name,
                                       dc__json_brief(scope, &arguments[i].json));
        }
    }
    double result = dc_json_number(&arguments[0].json);
    if (function->of_one) {
        result = function->of_one(result);
    } else if (!function->of_two) {
        result = fmin(fmax(result, dc_json_number(&arguments[1].json)),
                      dc_json_number(&arguments[2].json));
    }
    for (uint32_t i = 1; function->of_two && i < count; i++) {
        result = function->of_two(result, dc_json_number(&arguments[i].json));
    }
    return finite_number(scope, function->name, offset, result);
}

/* Results */

static bool fits_in(const dc_json *value, uint32_t depth, int64_t *room) {
    *room -= (value->kind == DC_JSON_STRING ? value->count : BYTES_A_VALUE);
    bool fits = *room >= 0 && depth <= DEEPEST_RESULT;
    for (size_t i = 0; fits && i < dc_json_count(value); i++) {
        *room -= value->items[i].key ? (int64_t)strlen(value->items[i].key) + 1 : 1;
        fits = fits_in(&value->items[i], depth + 1, room);
    }
    return fits;
}

bool dc__result_fits(const dc_json *value) {
    int64_t room = DC__LARGEST_RESULT;
    return fits_in(value, 0, &room);
}

dc_json dc__result_copy(dc__arena *arena, const dc_json *value, const char *at) {
    dc_json copy = *value;
    copy.at = at;
    copy.key_distance = 0;
    copy.is_result = true;
    copy.key = value->key ? dc__arena_strdup(arena, value->key) : NULL;
    if (value->kind == DC_JSON_STRING) {
        copy.string = dc__arena_strndup(arena, value->string, value->count);
    } else if (dc_json_count(value) > 0) {
        dc_json *items = dc__arena_take(arena, value->count * sizeof *items);
        for (uint32_t i = 0; i < value->count; i++) {
            items[i] = dc__result_copy(arena, &value->items[i], at);
        }
        copy.items = items;
    }
    return copy;
}

uint64_t dc__json_hash(uint64_t hash, const dc_json *value) {
    hash = dc__hash_mix(hash, value->kind);
    if (value->kind == DC_JSON_STRING) {
        return dc__hash_bytes(hash, value->string, value->count);
    }
    if (value->kind == DC_JSON_NUMBER) {
        return dc__hash_mix(dc__hash_mix(hash, value->magnitude),
                            value->is_integer + 2U * value->is_negative);
    }
    hash = dc__hash_mix(hash, dc_json_count(value) + dc_json_bool(value));
    for (size_t i = 0; i < dc_json_count(value); i++) {
        const dc_json *item = &value->items[i];
        hash = dc__json_hash(item->key ? dc__hash_text(hash, item->key) : hash, item);
    }
    return hash;
}
