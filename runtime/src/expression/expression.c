#include "expression/expression.h"

#include "base/suggest.h"
#include "json/number.h"
#include "json/unicode.h"

#include <math.h>

enum {
    MOST_CHARACTERS = 4096,
    DEEPEST = 64
};

typedef struct parser {
    dc__scope *scope;
    const char *text;
    const char *at;
    dc__reference_reader *read;
    void *user;
    dc__need need;
    uint32_t depth;
    dc__operand failure; /* the first; everything is unknown after it */
} parser;

static const dc__operand UNKNOWN = {DC__UNKNOWN};

static bool has_failed(const parser *parse) {
    return parse->failure.state == DC__FAILED_OPERAND;
}

/* What is wrong with the text counts wherever it stands. */
static dc__operand refuse(parser *parse, dc__operand failure) {
    if (!has_failed(parse)) {
        parse->failure = failure;
    }
    return UNKNOWN;
}

/* What is wrong with a value counts only where it is needed. */
static dc__operand settle(parser *parse, dc__operand result) {
    if (result.state != DC__FAILED_OPERAND) {
        return result;
    }
    return parse->need == DC__MAYBE_NEEDED ? UNKNOWN : refuse(parse, result);
}

static bool is_known(const parser *parse, const dc__operand *operand) {
    return operand->state == DC__KNOWN && parse->need != DC__NOT_NEEDED && !has_failed(parse);
}

/* Tokens */

static size_t offset_of(parser *parse) {
    parse->at += strspn(parse->at, " \t\r\n");
    return (size_t)(parse->at - parse->text);
}

static bool accept(parser *parse, const char *symbol) {
    offset_of(parse);
    const bool is_there = !has_failed(parse) && strncmp(parse->at, symbol, strlen(symbol)) == 0;
    parse->at += is_there ? strlen(symbol) : 0;
    return is_there;
}

static const char *hint_for(char found) {
    switch (found) {
    case '"':
        return "; text goes in single quotes";
    case '^':
        return "; a power is pow(a, b)";
    case '=':
        return "; \"equals\" is ==";
    case '&':
    case '|':
        return "; \"and\" is &&, and \"or\" is ||";
    default:
        return "";
    }
}

static dc__operand expected(parser *parse, const char *what) {
    const size_t offset = offset_of(parse);
    uint32_t code_point = 0;
    const int length = *parse->at ? (int)dc__utf8_decode(parse->at, &code_point) : 0;
    return refuse(parse, length == 0
                             ? dc__operand_failure(parse->scope, DC_INVALID_EXPRESSION, offset,
                                                   "expected %s, but the expression ends", what)
                             : dc__operand_failure(parse->scope, DC_INVALID_EXPRESSION, offset,
                                                   "expected %s, not \"%.*s\"%s", what, length,
                                                   parse->at, hint_for(*parse->at)));
}

static void expect(parser *parse, const char *symbol) {
    if (!accept(parse, symbol) && !has_failed(parse)) {
        expected(parse, dc__arena_format(&parse->scope->temp, "\"%s\"", symbol));
    }
}

static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           (unsigned char)byte >= 0x80;
}

static size_t identifier_length(const char *text) {
    size_t length = 0;
    while (is_letter(text[length]) || (length > 0 && dc__is_digit(text[length]))) {
        length++;
    }
    return length;
}

/* From one quote or backtick to the next. A backslash takes the character after it as it is. */
static const char *read_quoted(parser *parse) {
    const size_t offset = offset_of(parse);
    const char quote = *parse->at++;
    size_t length = 0;
    while (parse->at[length] && parse->at[length] != quote) {
        length += parse->at[length] == '\\' && parse->at[length + 1] ? 2 : 1;
    }
    if (!parse->at[length]) {
        refuse(parse, dc__operand_failure(parse->scope, DC_INVALID_EXPRESSION, offset,
                                          "this %c is never closed", quote));
        return "";
    }
    char *text = dc__arena_alloc(&parse->scope->temp, length + 1);
    for (char *out = text; *parse->at != quote; parse->at++) {
        parse->at += *parse->at == '\\';
        *out++ = *parse->at;
    }
    parse->at++;
    return text;
}

/* Null, with a failure, if there is none. */
static const char *read_name(parser *parse, const char *what) {
    offset_of(parse);
    if (*parse->at == '`') {
        return read_quoted(parse);
    }
    const size_t length = identifier_length(parse->at);
    if (length == 0) {
        expected(parse, what);
        return NULL;
    }
    parse->at += length;
    return dc__arena_strndup(&parse->scope->temp, parse->at - length, length);
}

static dc__operand string_of(const char *text) {
    return dc__operand_of(
        (dc_json){.string = text, .count = (uint32_t)strlen(text), .kind = DC_JSON_STRING});
}

static dc__operand read_number(parser *parse) {
    const size_t offset = offset_of(parse);
    dc_json number = {0};
    const char *end = dc__number_scan(parse->scope, parse->at, &number);
    if (!end || !isfinite(dc_json_number(&number))) {
        return refuse(
            parse,
            dc__operand_failure(parse->scope, DC_INVALID_EXPRESSION, offset,
                                "this is not a number as JSON writes one, such as 12, 0.5 or 1e3"));
    }
    parse->at = end;
    return dc__operand_of(number);
}

/* The grammar, from the tightest binding to the loosest */

static dc__operand read_expression(parser *parse);

static bool read_selector(parser *parse, dc__selector *selector) {
    if (accept(parse, ".")) {
        selector->offset = offset_of(parse);
        const char *name = read_name(parse, "a field's name");
        selector->key = name ? string_of(name) : UNKNOWN;
        return true;
    }
    if (accept(parse, "[")) {
        selector->offset = offset_of(parse);
        selector->key = read_expression(parse);
        expect(parse, "]");
        return true;
    }
    return false;
}

/* The parser is at the reference's first name. */
static dc__reference read_reference(parser *parse) {
    dc__reference reference = {.need = parse->need, .depth = parse->depth};
    for (;; reference.parents++) {
        reference.offset = offset_of(parse);
        reference.is_quoted = *parse->at == '`';
        reference.name = read_name(parse, "a component's name");
        if (!reference.name || reference.is_quoted || strcmp(reference.name, "parent") != 0) {
            break;
        }
        expect(parse, ".");
        if (has_failed(parse)) {
            break;
        }
    }
    DC__LIST(dc__selector) selectors = {0};
    for (dc__selector next; read_selector(parse, &next);) {
        DC__PUSH(&parse->scope->temp, &selectors, next);
    }
    reference.selectors = selectors.items;
    reference.selector_count = selectors.count;
    return reference;
}

static dc__operand follow(parser *parse, const dc__reference *reference) {
    if (has_failed(parse)) {
        return UNKNOWN;
    }
    const dc__operand result = parse->read(parse->user, reference);
    return result.state == DC__FAILED_OPERAND && parse->need == DC__NOT_NEEDED
               ? refuse(parse, result)
               : settle(parse, result);
}

/* Whether a name comes next that is neither a function's nor a literal. */
static bool is_at_reference(parser *parse) {
    static const char *const LITERALS[] = {"true", "false", "null", "pi"};
    offset_of(parse);
    const size_t length = identifier_length(parse->at);
    bool is_name = length > 0 && parse->at[length + strspn(parse->at + length, " \t\r\n")] != '(';
    for (size_t i = 0; is_name && i < DC__COUNT_OF(LITERALS); i++) {
        is_name = strlen(LITERALS[i]) != length || strncmp(LITERALS[i], parse->at, length) != 0;
    }
    return is_name || *parse->at == '`';
}

static dc__operand read_has(parser *parse) {
    dc__reference reference = read_reference(parse);
    reference.form = DC__REFERS_TO_PRESENCE;
    if (reference.selector_count > 0) {
        refuse(parse, dc__operand_failure(parse->scope, DC_INVALID_EXPRESSION, reference.offset,
                                          "has takes a component, and none of its fields"));
    }
    expect(parse, ")");
    return follow(parse, &reference);
}

/* A list's length can be known although its items are not, so a reference is asked for just that.
 */
static dc__operand read_len(parser *parse) {
    const size_t offset = offset_of(parse);
    if (is_at_reference(parse)) {
        dc__reference reference = read_reference(parse);
        reference.form = DC__REFERS_TO_LENGTH;
        expect(parse, ")");
        return follow(parse, &reference);
    }
    const dc__operand value = read_expression(parse);
    expect(parse, ")");
    return is_known(parse, &value)
               ? settle(parse, dc__operand_length(parse->scope, &value.json, offset))
               : UNKNOWN;
}

static dc__operand read_call(parser *parse, const char *name, size_t offset) {
    dc__scope *scope = parse->scope;
    const dc__function *function = dc__function_named(name);
    if (!function) {
        return refuse(parse,
                      dc__operand_failure(scope, DC_INVALID_EXPRESSION, offset,
                                          "there is no function \"%s\"%s", name,
                                          dc__did_you_mean(scope, dc__function_suggest(name))));
    }
    DC__LIST(dc__operand) arguments = {0};
    bool all_known = true;
    do {
        const dc__operand argument = read_expression(parse);
        all_known &= is_known(parse, &argument);
        DC__PUSH(&scope->temp, &arguments, argument);
    } while (accept(parse, ","));
    expect(parse, ")");
    if (arguments.count < function->least || arguments.count > function->most) {
        return refuse(parse,
                      dc__operand_failure(scope, DC_INVALID_EXPRESSION, offset,
                                          "%s takes %u%s, not %u", name, (unsigned)function->least,
                                          function->most > function->least ? " numbers or more"
                                          : function->least > 1            ? " numbers"
                                                                           : " number",
                                          (unsigned)arguments.count));
    }
    return all_known ? settle(parse, dc__function_call(scope, function, offset, arguments.items,
                                                       arguments.count))
                     : UNKNOWN;
}

static dc__operand read_word(parser *parse) {
    const size_t offset = offset_of(parse);
    const char *word = read_name(parse, "a value");
    if (!word) {
        return UNKNOWN;
    }
    if (accept(parse, "(")) {
        if (strcmp(word, "has") == 0) {
            return read_has(parse);
        }
        return strcmp(word, "len") == 0 ? read_len(parse) : read_call(parse, word, offset);
    }
    if (strcmp(word, "pi") == 0) {
        return dc__operand_number(3.14159265358979323846);
    }
    return word[0] == 'n' ? dc__operand_of((dc_json){.kind = DC_JSON_NULL})
                          : dc__operand_bool(word[0] == 't');
}

static dc__operand read_primary(parser *parse) {
    if (is_at_reference(parse)) {
        const dc__reference reference = read_reference(parse);
        return follow(parse, &reference);
    }
    if (dc__is_digit(*parse->at) || *parse->at == '.') {
        return read_number(parse);
    }
    if (*parse->at == '\'') {
        return string_of(read_quoted(parse));
    }
    if (!accept(parse, "(")) {
        return read_word(parse);
    }
    dc__operand value = read_expression(parse);
    expect(parse, ")");
    for (dc__selector next; read_selector(parse, &next);) {
        value = is_known(parse, &value) && is_known(parse, &next.key)
                    ? settle(parse, dc__operand_select(parse->scope, &value.json, &next))
                    : UNKNOWN;
    }
    return value;
}

static dc__operand require(parser *parse, dc__operand value, dc_json_kind kind, const char *symbol,
                           size_t offset) {
    if (!is_known(parse, &value)) {
        return UNKNOWN;
    }
    if (value.json.kind == kind) {
        return value;
    }
    return settle(parse, dc__operand_failure(parse->scope, DC_INVALID_EXPRESSION, offset,
                                             "\"%s\" takes %s, not %s", symbol,
                                             kind == DC_JSON_BOOL ? "true or false" : "a number",
                                             dc__json_brief(parse->scope, &value.json)));
}

static bool descend(parser *parse) {
    if (parse->depth++ > DEEPEST) {
        refuse(parse, dc__operand_failure(parse->scope, DC_LIMIT_EXCEEDED, offset_of(parse),
                                          "it nests more than %d deep", DEEPEST));
    }
    return !has_failed(parse);
}

static dc__operand read_unary(parser *parse) {
    const size_t offset = offset_of(parse);
    const char symbol[] = {*parse->at, '\0'};
    if (!*symbol || !strchr("!-+", *symbol) || !accept(parse, symbol)) {
        return has_failed(parse) ? UNKNOWN : read_primary(parse);
    }
    dc__operand value = descend(parse) ? read_unary(parse) : UNKNOWN;
    parse->depth--;
    value = require(parse, value, *symbol == '!' ? DC_JSON_BOOL : DC_JSON_NUMBER, symbol, offset);
    if (value.state != DC__KNOWN || *symbol == '+') {
        return value;
    }
    return *symbol == '!' ? dc__operand_bool(!value.json.boolean)
                          : dc__operand_number(0 - dc_json_number(&value.json));
}

/* Whether a branch is needed, if it is taken when `condition` is `taken_if`. */
static dc__need need_of_branch(const parser *parse, const dc__operand *condition, bool taken_if) {
    if (parse->need == DC__NOT_NEEDED) {
        return DC__NOT_NEEDED;
    }
    if (condition->state != DC__KNOWN) {
        return DC__MAYBE_NEEDED;
    }
    return condition->json.boolean == taken_if ? parse->need : DC__NOT_NEEDED;
}

static dc__operand read_binary(parser *parse, int loosest);

static dc__operand read_logic(parser *parse, dc__operand left, const char *symbol, int level,
                              size_t offset) {
    const dc__need outer = parse->need;
    const bool goes_on_if = symbol[0] == '&';
    left = require(parse, left, DC_JSON_BOOL, symbol, offset);
    parse->need = need_of_branch(parse, &left, goes_on_if);
    const dc__operand right =
        require(parse, read_binary(parse, level + 1), DC_JSON_BOOL, symbol, offset);
    parse->need = outer;
    return left.state == DC__KNOWN && left.json.boolean == goes_on_if ? right : left;
}

static dc__operand read_binary(parser *parse, int loosest) {
    static const struct {
        const char *symbol;
        int level;
    } OPERATORS[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<=", 4}, {">=", 4}, {"<", 4},
                     {">", 4},  {"+", 5},  {"-", 5},  {"*", 6},  {"/", 6},  {"%", 6}};
    dc__operand left = read_unary(parse);
    for (;;) {
        const size_t offset = offset_of(parse);
        size_t i = 0;
        while (i < DC__COUNT_OF(OPERATORS) &&
               (OPERATORS[i].symbol[0] != *parse->at || OPERATORS[i].level < loosest ||
                !accept(parse, OPERATORS[i].symbol))) {
            i++;
        }
        if (i == DC__COUNT_OF(OPERATORS)) {
            return left;
        }
        if (OPERATORS[i].level <= 2) {
            left = read_logic(parse, left, OPERATORS[i].symbol, OPERATORS[i].level, offset);
            continue;
        }
        const dc__operand right = read_binary(parse, OPERATORS[i].level + 1);
        left = is_known(parse, &left) && is_known(parse, &right)
                   ? settle(parse, dc__operand_combine(parse->scope, OPERATORS[i].symbol, offset,
                                                       &left, &right.json))
                   : UNKNOWN;
    }
}

static dc__operand read_conditional(parser *parse) {
    dc__operand condition = read_binary(parse, 1);
    const size_t offset = offset_of(parse);
    if (!accept(parse, "?")) {
        return condition;
    }
    const dc__need outer = parse->need;
    condition = require(parse, condition, DC_JSON_BOOL, "?", offset);
    const dc__need otherwise = need_of_branch(parse, &condition, false);
    parse->need = need_of_branch(parse, &condition, true);
    const dc__operand if_true = read_expression(parse);
    expect(parse, ":");
    parse->need = otherwise;
    const dc__operand if_false = read_expression(parse);
    parse->need = outer;
    if (condition.state != DC__KNOWN) {
        return UNKNOWN;
    }
    return condition.json.boolean ? if_true : if_false;
}

static dc__operand read_expression(parser *parse) {
    const dc__operand value = descend(parse) ? read_conditional(parse) : UNKNOWN;
    parse->depth--;
    return value;
}

static size_t count_characters(const dc_json *text) {
    size_t count = 0;
    for (uint32_t i = 0; i < text->count; i++) {
        count += !dc__utf8_is_continuation(text->string[i]);
    }
    return count;
}

dc__operand dc__expression_evaluate(dc__scope *scope, const dc_json *text, dc__need need,
                                    dc__reference_reader *read, void *user) {
    if (text->count > MOST_CHARACTERS && count_characters(text) > MOST_CHARACTERS) {
        return dc__operand_failure(scope, DC_LIMIT_EXCEEDED, 0, "it is longer than %d characters",
                                   MOST_CHARACTERS);
    }
    parser parse = {scope, text->string, text->string, read, user, need};
    const dc__operand result = read_expression(&parse);
    if (offset_of(&parse) < text->count && !has_failed(&parse)) {
        expected(&parse, "an operator");
    }
    if (has_failed(&parse)) {
        return parse.failure;
    }
    if (is_known(&parse, &result) && !dc__result_fits(&result.json)) {
        return dc__operand_failure(scope, DC_LIMIT_EXCEEDED, 0,
                                   "its result is larger than %d bytes, or nested too deep",
                                   DC__LARGEST_RESULT);
    }
    return is_known(&parse, &result) ? result : UNKNOWN;
}

/* Around the text */

/* An escape in the file stands for one character of the text. */
const char *dc__expression_place(const dc_json *text, size_t offset) {
    enum {
        UNICODE_ESCAPE = 6
    };
    const char *at = text->at ? text->at + 1 : NULL;
    for (size_t i = 0; at && i < offset;) {
        uint32_t code_point = 0;
        const size_t length = dc__utf8_decode(text->string + i, &code_point);
        if (at[0] != '\\') {
            at += length;
        } else {
            at += at[1] != 'u' ? 2 : UNICODE_ESCAPE * (length == 4 ? 2 : 1);
        }
        i += length ? length : 1;
    }
    return at;
}

const dc_json *dc__expression_text(const dc_json *value) {
    const dc_json *text = NULL;
    for (uint32_t i = 0; value->kind == DC_JSON_OBJECT && !value->is_result && i < value->count;
         i++) {
        const dc_json *member = &value->items[i];
        if (member->key[0] == '$' && strcmp(member->key, "$expr") == 0 &&
            member->kind == DC_JSON_STRING) {
            text = member;
        } else if (!dc__json_is_comment(member->key)) {
            return NULL;
        }
    }
    return text;
}

bool dc__is_identifier(const char *name) {
    return name[0] != '\0' && name[identifier_length(name)] == '\0';
}

bool dc__is_reserved(const char *name) {
    static const char *const WORDS[] = {"true",   "false",     "null",  "pi",
                                        "parent", "inherited", "index", "count"};
    bool is_reserved = false;
    for (size_t i = 0; i < DC__COUNT_OF(WORDS); i++) {
        is_reserved |= strcmp(WORDS[i], name) == 0;
    }
    return is_reserved;
}
