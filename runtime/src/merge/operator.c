#include "merge/operator.h"

#include "base/scope.h"
#include "base/suggest.h"
#include "expression/expression.h"
#include "schema/variant.h"

#include <assert.h>
#include <math.h>

enum {
    REPLACE,
    MUL,
    ADD,
    REMOVE,
    APPEND,
    RANDOM,
    STEP,
    PICK,
    WEIGHTS,
    EXPR,
    ENABLED,
    KEY_COUNT
};

static const char *const KEYS[KEY_COUNT] = {"$replace", "$mul",    "$add",    "$remove",
                                            "$append",  "$random", "$step",   "$pick",
                                            "$weights", "$expr",   "$enabled"};

static const dc__operator_form FORMS[KEY_COUNT] = {
    DC__OPERATOR_REPLACE, DC__OPERATOR_ARITHMETIC, DC__OPERATOR_ARITHMETIC, DC__OPERATOR_SPLICE,
    DC__OPERATOR_SPLICE,  DC__OPERATOR_RANDOM,     DC__OPERATOR_STEP,       DC__OPERATOR_PICK,
    DC__OPERATOR_PICK,    DC__OPERATOR_EXPRESSION, DC__OPERATOR_INVALID,
};

typedef struct reading {
    dc__scope *scope;
    const dc_type *type;
    const dc_json *value;
    dc__position position;
    const dc__field_path *field_path;
} reading;

static dc__operator refuse(const reading *read, const char *key, const char *problem) {
    dc__scope *scope = read->scope;
    dc__error(scope, DC_INVALID_OPERATOR, read->value->at, "\"%s\" on %s %s", key,
              dc__field_path_text(&scope->arena, read->field_path), problem);
    return (dc__operator){DC__OPERATOR_INVALID};
}

static bool holds_data(const dc_type *type) {
    return dc__type_has_keys(type) || type->kind == DC_KIND_JSON;
}

static bool is_ignored(const reading *read, const char *key) {
    if (!holds_data(read->type) && dc__json_is_comment(key)) {
        return true;
    }
    return read->position == DC__AT_COMPONENT && strcmp(key, "$enabled") == 0;
}

static bool is_operator_key(const reading *read, const char *key) {
    return key[0] == '$' && !(dc__type_has_keys(read->type) && key[1] == '$') &&
           !is_ignored(read, key);
}

static const char *first_operator_key(const reading *read) {
    for (uint32_t i = 0; i < read->value->count; i++) {
        if (is_operator_key(read, read->value->items[i].key)) {
            return read->value->items[i].key;
        }
    }
    return NULL;
}

static size_t key_index(const char *key) {
    size_t index = 0;
    while (index < KEY_COUNT && strcmp(KEYS[index], key) != 0) {
        index++;
    }
    return index;
}

const char *dc__operator_hint(dc__scope *scope, const char *key) {
    static const char DIVIDE[] = "; to divide by 4, write {\"$mul\": 0.25}";
    static const char SUBTRACT[] = "; to subtract 4, write {\"$add\": -4}";
    static const char *const RECIPES[][2] = {{"div", DIVIDE},
                                             {"divide", DIVIDE},
                                             {"sub", SUBTRACT},
                                             {"subtract", SUBTRACT},
                                             {"minus", SUBTRACT}};
    static const char *const SYNONYMS[][2] = {
        {"multiply", "$mul"}, {"times", "$mul"},   {"plus", "$add"},    {"inc", "$add"},
        {"push", "$append"},  {"pull", "$remove"}, {"set", "$replace"}, {"rand", "$random"}};
    const char *word = key + (key[0] == '$');
    for (size_t i = 0; i < DC__COUNT_OF(RECIPES); i++) {
        if (strcmp(word, RECIPES[i][0]) == 0) {
            return RECIPES[i][1];
        }
    }
    const char *meant = NULL;
    for (size_t i = 0; i < DC__COUNT_OF(SYNONYMS); i++) {
        meant = strcmp(word, SYNONYMS[i][0]) == 0 ? SYNONYMS[i][1] : meant;
    }
    for (size_t i = 0; i < KEY_COUNT; i++) {
        meant = strcmp(key, KEYS[i] + 1) == 0 ? KEYS[i] : meant;
    }
    return dc__did_you_mean(scope, meant);
}

static dc__operator refuse_unknown(const reading *read, const char *key) {
    const char *hint = holds_data(read->type) ? "" : dc__operator_hint(read->scope, key);
    if (!*hint) {
        hint = dc__did_you_mean(read->scope, dc_name_suggest(key, KEYS, KEY_COUNT));
    }
    if (!*hint && dc__type_has_keys(read->type)) {
        hint = "; a map's key that starts with $ is written with $$";
    } else if (!*hint && read->type->kind == DC_KIND_JSON) {
        hint = "; wrap the value in {\"$replace\": ...} to keep it as it is";
    } else if (!*hint) {
        hint = "; there are $replace, $mul, $add, $random, $step, $append and $remove";
    }
    return refuse(read, key, dc__arena_format(&read->scope->arena, "is not an operator%s", hint));
}

static bool is_finite_number(const dc_json *value) {
    return value->kind == DC_JSON_NUMBER && (value->is_integer || isfinite(value->real));
}

static bool suits_number(const dc_json *value) {
    return is_finite_number(value) || dc__expression_text(value);
}

static dc__operator read_pair(const reading *read, dc__operator_form form, const dc_json *pair) {
    const bool random = form == DC__OPERATOR_RANDOM;
    if (pair->kind != DC_JSON_ARRAY || pair->count != 2 || !suits_number(&pair->items[0]) ||
        !suits_number(&pair->items[1])) {
        return refuse(read, pair->key,
                      random ? "takes two numbers: [lowest, highest]"
                             : "takes two numbers: [first, step]");
    }
    const dc_json *first = &pair->items[0];
    const dc_json *second = &pair->items[1];
    if (first->kind == DC_JSON_OBJECT || second->kind == DC_JSON_OBJECT) {
        return (dc__operator){form, first, second, true};
    }
    if (dc__kind_is_integer(read->type->kind) && !(first->is_integer && second->is_integer)) {
        return refuse(read, pair->key, "takes whole numbers, since that is an integer");
    }
    if (random && dc__json_compare_numbers(first, second) > 0) {
        return refuse(read, pair->key, "has its lowest number above its highest");
    }
    return (dc__operator){form, first, second};
}

static dc__operator check_weights(const reading *read, dc__operator found) {
    const dc_json *weights = found.second;
    if (weights->kind != DC_JSON_ARRAY || weights->count != found.first->count) {
        return refuse(read, weights->key, "takes an array with one number for each choice");
    }
    double total = 0;
    for (uint32_t i = 0; i < weights->count; i++) {
        const dc_json *weight = &weights->items[i];
        if (!suits_number(weight) || dc_json_number(weight) < 0) {
            return refuse(read, weights->key, "takes numbers that are not negative");
        }
        found.awaits |= weight->kind == DC_JSON_OBJECT;
        total += dc_json_number(weight);
    }
    return found.awaits || (total > 0 && isfinite(total))
               ? found
               : refuse(read, weights->key, "must add up to a finite number above 0");
}

static dc__operator check_pick(const reading *read, dc__operator found) {
    if (!found.first) {
        return refuse(read, KEYS[WEIGHTS], "belongs beside a \"$pick\"");
    }
    if (found.first->kind != DC_JSON_ARRAY || found.first->count == 0) {
        return refuse(read, KEYS[PICK], "takes an array of at least one choice");
    }
    found.awaits = found.second && dc__expression_text(found.second);
    return found.second && !found.awaits ? check_weights(read, found) : found;
}

/* $pick and $expr, which give a value of any type. */
static dc__operator check_computed(const reading *read, const char *key, dc__operator found) {
    if (read->position == DC__AT_COMPONENT) {
        return refuse(read, key, "belongs on one of its fields");
    }
    if (found.form == DC__OPERATOR_PICK) {
        return check_pick(read, found);
    }
    assert(found.first);
    found.awaits = true;
    return dc__expression_text(read->value) ? found
                                            : refuse(read, key, "takes a formula in quotes");
}

static dc__operator check_operands(const reading *read, const char *key, dc__operator found) {
    const bool splice = found.form == DC__OPERATOR_SPLICE;
    if (splice ? read->type->kind != DC_KIND_LIST : !dc__kind_is_number(read->type->kind)) {
        const char *needed = splice ? "a list" : "a number";
        return refuse(read, key,
                      dc__arena_format(&read->scope->arena, "needs %s, but its type is %s", needed,
                                       dc__kind_name(read->type->kind)));
    }
    if (found.form == DC__OPERATOR_RANDOM || found.form == DC__OPERATOR_STEP) {
        assert(found.first); /* only $add and $append are second operands */
        return read_pair(read, found.form, found.first);
    }
    const dc_json *const operands[] = {found.first, found.second};
    for (size_t i = 0; i < DC__COUNT_OF(operands); i++) {
        const bool awaits = operands[i] && dc__expression_text(operands[i]);
        found.awaits |= awaits;
        if (operands[i] && !awaits &&
            !(splice ? operands[i]->kind == DC_JSON_ARRAY : is_finite_number(operands[i]))) {
            return refuse(read, operands[i]->key,
                          splice ? "takes an array of items" : "takes a number");
        }
    }
    return found;
}

static dc__operator read_operator(const reading *read, const char *key) {
    dc__operator found = {DC__OPERATOR_NONE};
    for (uint32_t i = 0; i < read->value->count; i++) {
        const dc_json *member = &read->value->items[i];
        if (is_ignored(read, member->key)) {
            continue;
        }
        const size_t index = key_index(member->key);
        if (index == KEY_COUNT && is_operator_key(read, member->key)) {
            return refuse_unknown(read, member->key);
        }
        if (index == ENABLED) {
            return refuse(read, member->key, "belongs beside the component's own fields");
        }
        if (index == KEY_COUNT || (found.form != DC__OPERATOR_NONE && found.form != FORMS[index])) {
            return refuse(
                read, key,
                dc__arena_format(&read->scope->arena, "cannot stand beside \"%s\"", member->key));
        }
        found.form = FORMS[index];
        *(index == ADD || index == APPEND || index == WEIGHTS ? &found.second : &found.first) =
            member;
    }
    if (found.form == DC__OPERATOR_PICK || found.form == DC__OPERATOR_EXPRESSION) {
        return check_computed(read, key, found);
    }
    const bool draws = found.form == DC__OPERATOR_RANDOM || found.form == DC__OPERATOR_STEP;
    if (read->position == DC__IN_ARRAY && !draws) {
        return refuse(read, key, "cannot stand inside an array, which is always replaced whole");
    }
    return found.form == DC__OPERATOR_REPLACE ? found : check_operands(read, key, found);
}

dc__operator dc__operator_read(dc__scope *scope, const dc_type *type, const dc_json *value,
                               dc__position position, const dc__field_path *field_path) {
    position = value->is_item ? DC__IN_ARRAY : position;
    if (value->kind != DC_JSON_OBJECT || value->is_result ||
        (type->kind == DC_KIND_JSON && position == DC__IN_ARRAY)) {
        return (dc__operator){DC__OPERATOR_NONE};
    }
    const reading read = {scope, dc__type_unless_null(type), value, position, field_path};
    const char *key = first_operator_key(&read);
    return key ? read_operator(&read, key) : (dc__operator){DC__OPERATOR_NONE};
}
