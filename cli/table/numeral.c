#include "table/numeral.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/memory.h"

#define DIGITS "0123456789"

enum {
    KEPT_DIGITS = 15, /* by every spreadsheet */
    SHOWN_DIGITS = 9  /* of a fraction, in Excel's General format; it saves what it shows */
};

/* The length of what may set off thousands, if three digits and no more follow it; otherwise 0. */
static size_t separator_at(const char *at, char decimal_mark) {
    static const char *const SEPARATORS[] = {
        ",", ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99"};
    for (size_t i = 0; *at != decimal_mark && i < CLI_COUNT(SEPARATORS); i++) {
        const size_t length = strlen(SEPARATORS[i]);
        if (strncmp(at, SEPARATORS[i], length) == 0 && strspn(at + length, DIGITS) == 3) {
            return length;
        }
    }
    return 0;
}

static bool is_exponent(const char *at) {
    if (*at != 'e' && *at != 'E') {
        return false;
    }
    at += 1 + (at[1] == '+' || at[1] == '-');
    return *at && !at[strspn(at, DIGITS)];
}

/* An unsigned number as JSON, if it can be read with this decimal mark; otherwise null. */
static char *read_with(const char *text, char decimal_mark) {
    char *json = cli_allocate(strlen(text) + 2, 1);
    const size_t leading = strspn(text, DIGITS);
    const bool may_group = leading > 0 && leading <= 3 && *text != '0';
    bool has_digits = leading > 0;
    bool is_grouped = false;
    size_t length = 0;
    for (text += strspn(text, "0"); *text;) {
        const size_t separator = may_group ? separator_at(text, decimal_mark) : 0;
        is_grouped |= separator > 0;
        text += separator;
        if (!strchr(DIGITS, *text)) {
            break;
        }
        json[length++] = *text++;
    }
    if (length == 0) {
        json[length++] = '0';
    }
    if (*text == decimal_mark) {
        const size_t decimals = strspn(++text, DIGITS);
        size_t kept = decimals;
        while (kept > 0 && text[kept - 1] == '0') {
            kept--;
        }
        json[length] = kept > 0 ? '.' : '\0';
        memcpy(json + length + 1, text, kept);
        has_digits |= decimals > 0;
        text += decimals;
    }
    const bool is_number = has_digits && (!*text || (!is_grouped && is_exponent(text)));
    char *number = is_number ? cli_format("%s%s", json, text) : NULL;
    free(json);
    return number;
}

cli_numeral cli_numeral_read(const char *text, char decimal_mark, bool is_whole) {
    static const char MINUS_SIGN[] = "\xe2\x88\x92";
    const bool has_minus_sign = strncmp(text, MINUS_SIGN, strlen(MINUS_SIGN)) == 0;
    const char *sign = has_minus_sign || *text == '-' ? "-" : "";
    text += has_minus_sign ? strlen(MINUS_SIGN) : (size_t)(*text == '-' || *text == '+');
    char *by_point = read_with(text, '.');
    char *by_comma = read_with(text, ',');
    cli_numeral numeral = {0};
    if (by_point && by_comma && strcmp(by_point, by_comma) != 0) {
        /* Digits are seldom grouped, so a mark that is not the sheet's own is in doubt. */
        numeral.is_ambiguous = !is_whole && !strchr(text, decimal_mark);
    } else if (by_point || by_comma) {
        decimal_mark = by_point ? '.' : ',';
        if (strchr(text, decimal_mark)) {
            numeral.decimal_mark = decimal_mark;
        }
    }
    if ((by_point || by_comma) && !numeral.is_ambiguous) {
        numeral.json = cli_format("%s%s", sign, decimal_mark == '.' ? by_point : by_comma);
    }
    free(by_point);
    free(by_comma);
    return numeral;
}

bool cli_numeral_looks_grouped(const char *json) {
    const char *point = strchr(json, '.');
    return point && strspn(point + 1, DIGITS) == 3 && !point[4];
}

static double with_digits(double number, int digits) {
    char text[40];
    (void)snprintf(text, sizeof text, "%.*e", digits - 1, number);
    return strtod(text, NULL);
}

/* From the first digit that is not 0 to the last. */
static int significant_digits(const char *cell) {
    int count = 0;
    int seen = 0;
    for (; *cell && *cell != 'e' && *cell != 'E'; cell++) {
        seen += *cell >= (seen > 0 ? '0' : '1') && *cell <= '9';
        count = *cell >= '1' && *cell <= '9' ? seen : count;
    }
    return count;
}

/* A spreadsheet may round the last digit either way, or cut it off. */
static bool is_within_a_digit(double shown, double exact, int digits) {
    const double unit = pow(10, floor(log10(fabs(exact))) + 1 - digits);
    return with_digits(exact, digits) != exact && fabs(shown - exact) < unit;
}

bool cli_numeral_is_rounded(const char *cell, double shown, double exact) {
    const int digits = significant_digits(cell);
    if (digits == 0 || digits > KEPT_DIGITS || exact == 0) {
        return false;
    }
    if (shown == exact || is_within_a_digit(shown, exact, KEPT_DIGITS)) {
        return true;
    }
    if (strchr(cell, 'E')) {
        return (digits >= 3 || fabs(exact) >= 1e11) &&
               shown == with_digits(exact, digits < 3 ? 3 : digits);
    }
    const double finest = pow(10, -SHOWN_DIGITS);
    return exact != floor(exact) && (is_within_a_digit(shown, exact, SHOWN_DIGITS) ||
                                     (fabs(shown - exact) <= finest / 2 && fabs(exact) >= 1e-4));
}
