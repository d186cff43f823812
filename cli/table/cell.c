#include "table/cell.h"

#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "table/numeral.h"
#include "table/sheet.h"
#include "table/spelling.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* A spreadsheet writes these in its user's language. */
static const char *const TRUTHS[][2] = {
    {"false", "true"}, {"falsch", "wahr"}, {"faux", "vrai"},       {"falso", "verdadero"},
    {"falso", "vero"}, {"onwaar", "waar"}, {"falso", "verdadeiro"}};

static const char *read_truth(const char *text) {
    for (size_t i = 0; i < CLI_COUNT(TRUTHS); i++) {
        for (size_t truth = 0; truth < 2; truth++) {
            if (cli_cell_is(text, TRUTHS[i][truth])) {
                return TRUTHS[0][truth];
            }
        }
    }
    return NULL;
}

/* Whether letters may be part of a number, a date or a time. */
static bool is_numeric_word(const char *letters, size_t length) {
    static const char *const WORDS[] = {"e",   "t",   "z",   "am",  "pm",  "jan",
                                        "feb", "mar", "apr", "may", "jun", "jul",
                                        "aug", "sep", "oct", "nov", "dec"};
    char start[4] = {0};
    memcpy(start, letters, length < 3 ? length : 3);
    bool is = false;
    for (size_t i = 0; !is && i < CLI_COUNT(WORDS); i++) {
        is = cli_cell_is(start, WORDS[i]);
    }
    return is && length <= strlen("September");
}

static bool looks_numeric(const char *text) {
    bool looks = strpbrk(text, "0123456789") != NULL;
    for (text = strpbrk(text, LETTERS); looks && text; text = strpbrk(text, LETTERS)) {
        const size_t length = strspn(text, LETTERS);
        looks = is_numeric_word(text, length);
        text += length;
    }
    return looks;
}

/* True for text that a spreadsheet would run or convert, or that we would read as something else.
 */
static bool needs_guard(const char *text) {
    const char first = text[strspn(text, " ")];
    return !first || strchr("=+-@'\t\r\n", first) || looks_numeric(text) || read_truth(text) ||
           strcmp(text, "null") == 0 || cli_looks_like_operator(text);
}

char *cli_cell_guard(const char *text) {
    return cli_format("%s%s", *text && needs_guard(text) ? "'" : "", text);
}

const char *cli_cell_unguard(const char *cell) {
    return *cell == '\'' && needs_guard(cell + 1) ? cell + 1 : cell;
}

char *cli_cell_trim(const char *cell) {
    size_t length = 0;
    const char *start = cli_cell_content(cell, &length);
    return cli_format("%.*s", (int)length, start);
}

char *cli_cell_write(const dc__edit_field *field, const dc_json *value) {
    if (dc_json_string(value) && cli_field_holds_text(field)) {
        return cli_cell_guard(dc_json_string(value));
    }
    char *cell = value ? cli_json_print(value) : cli_copy("");
    if (dc_json_kind_of(value) == DC_JSON_NUMBER && cli_numeral_looks_grouped(cell)) {
        char *plain = cell;
        cell = cli_format("%s0", plain);
        free(plain);
    }
    return cell;
}

static char *read_text(const dc__edit_field *field, const char *cell, const char *trimmed) {
    if (cli_looks_like_operator(cell) || (field->takes_null && strcmp(trimmed, "null") == 0)) {
        return cli_copy(trimmed);
    }
    if (cli_field_kind(field) == DC_KIND_ENUM) {
        return cli_quote(cli_respell_enum(field->type, cli_cell_unguard(trimmed)));
    }
    return cli_quote(cli_cell_unguard(cli_field_kind(field) == DC_KIND_STRING ? cell : trimmed));
}

static char *read_other(dc_kind kind, const char *cell, char decimal_mark, char **problem) {
    const bool is_number = kind >= DC_KIND_INT8 && kind <= DC_KIND_DOUBLE;
    if (*cell == '{' || *cell == '[' || *cell == '"' || strcmp(cell, "null") == 0) {
        return cli_copy(cell);
    }
    if (kind == DC_KIND_BOOL && (strcmp(cell, "0") == 0 || strcmp(cell, "1") == 0)) {
        return cli_copy(TRUTHS[0][*cell == '1']);
    }
    if (!is_number && read_truth(cell)) {
        return cli_copy(read_truth(cell));
    }
    const cli_numeral numeral =
        cli_numeral_read(cell, decimal_mark, is_number && kind < DC_KIND_FLOAT);
    if (numeral.is_ambiguous) {
        *problem = cli_format("the mark in \"%s\" may set off thousands or decimals; leave it out "
                              "for thousands, or add a 0 at the end for decimals",
                              cell);
    } else if (!numeral.json) {
        const char *wanted = kind == DC_KIND_BOOL ? "TRUE or FALSE" : "JSON";
        *problem = cli_format("\"%s\" is not %s%s", cell, is_number ? "a number" : wanted,
                              *cell == '=' ? "; save the formula's result in its place" : "");
    }
    return numeral.json;
}

char *cli_cell_read(const dc__edit_field *field, const char *cell, char decimal_mark,
                    char **problem) {
    char *trimmed = cli_cell_trim(cell);
    char *json = cli_field_holds_text(field)
                     ? read_text(field, cell, trimmed)
                     : read_other(cli_field_kind(field), trimmed + (*trimmed == '\''), decimal_mark,
                                  problem);
    free(trimmed);
    return json;
}

static bool are_numbers(const dc_json *a, const dc_json *b) {
    return dc_json_kind_of(a) == DC_JSON_NUMBER && dc_json_kind_of(b) == DC_JSON_NUMBER;
}

bool cli_values_agree(const dc__edit_field *field, const dc_json *a, const dc_json *b) {
    if (cli_field_kind(field) == DC_KIND_FLOAT && are_numbers(a, b)) {
        return (float)dc_json_number(a) == (float)dc_json_number(b);
    }
    return a && b ? dc_json_equal(a, b) : a == b;
}

/* The next character, with every line end as \n. */
static char take_character(const char **text) {
    const char character = *(*text)++;
    if (character != '\r') {
        return character;
    }
    *text += **text == '\n';
    return '\n';
}

static bool is_same_text(const char *a, const char *b) {
    while (*a && *b) {
        if (take_character(&a) != take_character(&b)) {
            return false;
        }
    }
    return *a == *b;
}

/* Some spreadsheets take the guard off. */
bool cli_cell_shows(const dc__edit_field *field, const char *cell, const dc_json *read,
                    const dc_json *value) {
    const char *text = dc_json_string(value);
    if (text && cli_field_holds_text(field)) {
        return is_same_text(cell, text) ||
               (dc_json_string(read) && is_same_text(dc_json_string(read), text));
    }
    char *exported = cli_cell_write(field, value);
    const bool is_untouched = value && strcmp(cell, exported) == 0;
    free(exported);
    return is_untouched || (read && cli_values_agree(field, read, value)) ||
           (are_numbers(read, value) &&
            cli_numeral_is_rounded(cell, dc_json_number(read), dc_json_number(value)));
}
