#include "json/number.h"

#include "json/decimal.h"
#include "json/decode.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    SAFE_DIGITS = 19,     /* so many always fit in 64 bits */
    DECISIVE_DIGITS = 768 /* of the digits after these, it only counts whether all are zero */
};

/* More than the length of any text, so that no run of zeros can make up for it. */
#define HUGE_EXPONENT (INT64_C(1) << 40U)

/* The size of a number: the digits from `first` to `end`, less any point, times 10^exponent. */
typedef struct number_token {
    const char *first;
    const char *end;
    size_t digit_count;
    uint64_t digits; /* their value, if there are at most SAFE_DIGITS */
    int64_t exponent;
} number_token;

static const char *scan_digits(const char *at, number_token *token) {
    const char *const first = at;
    uint64_t digits = token->digits;
    for (; dc__is_digit(*at); at++) {
        digits = digits * 10 + (uint64_t)(*at - '0');
    }
    token->digits = digits;
    token->digit_count += (size_t)(at - first);
    token->end = at;
    return at;
}

static const char *scan_exponent(const char *at, number_token *token) {
    const bool negative = *at == '-';
    if (negative || *at == '+') {
        at++;
    }
    if (!dc__is_digit(*at)) {
        return NULL;
    }
    int64_t exponent = 0;
    for (; dc__is_digit(*at); at++) {
        exponent = exponent < HUGE_EXPONENT ? exponent * 10 + (*at - '0') : exponent;
    }
    token->exponent += negative ? -exponent : exponent;
    return at;
}

static const char *scan_token(const char *at, number_token *token) {
    if (!dc__is_digit(at[0]) || (at[0] == '0' && dc__is_digit(at[1]))) {
        return NULL;
    }
    at = scan_digits(at, token);
    if (*at == '.') {
        const char *const fraction = at + 1;
        at = scan_digits(fraction, token);
        if (at == fraction) {
            return NULL;
        }
        token->exponent = fraction - at;
    }
    return *at == 'e' || *at == 'E' ? scan_exponent(at + 1, token) : at;
}

static void trim_zeros(number_token *token) {
    while (token->first < token->end && (*token->first == '0' || *token->first == '.')) {
        token->digit_count -= *token->first++ == '0';
    }
    while (token->first < token->end && (token->end[-1] == '0' || token->end[-1] == '.')) {
        if (*--token->end == '0') {
            token->digit_count--;
            token->exponent++;
        }
    }
}

static bool append_digit(uint64_t *number, uint64_t digit) {
    if (*number > (UINT64_MAX - digit) / 10) {
        return false;
    }
    *number = *number * 10 + digit;
    return true;
}

/* The digits are trimmed and not empty, so a large exponent soon overflows. */
static bool to_integer(const char *digits, size_t count, int64_t exponent, uint64_t *out) {
    bool fits = exponent >= 0;
    for (size_t i = 0; fits && i < count; i++) {
        fits = append_digit(out, (uint64_t)(digits[i] - '0'));
    }
    for (int64_t i = 0; fits && i < exponent; i++) {
        fits = append_digit(out, 0);
    }
    return fits;
}

static void set_integer(dc_json *out, uint64_t magnitude, bool negative) {
    *out = (dc_json){.kind = DC_JSON_NUMBER,
                     .magnitude = magnitude,
                     .is_integer = true,
                     .is_negative = negative};
}

static void set_double(dc_json *out, double number) {
    const double size = fabs(number);
    if (size < 0x1p64 && (double)(uint64_t)size == size) {
        set_integer(out, (uint64_t)size, signbit(number) != 0);
    } else {
        *out = (dc_json){.kind = DC_JSON_NUMBER, .real = number};
    }
}

static void convert_slowly(dc__scope *scope, number_token token, bool negative, dc_json *out) {
    trim_zeros(&token);
    char text[DECISIVE_DIGITS + 32];
    size_t count = 0;
    for (const char *at = token.first; at < token.end && count < DECISIVE_DIGITS; at++) {
        if (*at != '.') {
            text[count++] = *at;
        }
    }
    if (count < token.digit_count) {
        text[count++] = '1';
        token.exponent += (int64_t)(token.digit_count - count);
    }
    uint64_t integer = 0;
    if (count == 0 || to_integer(text, count, token.exponent, &integer)) {
        set_integer(out, integer, negative);
        return;
    }
    count += (size_t)snprintf(text + count, sizeof text - count, "e%" PRId64, token.exponent);
    const double size = dc__decode_number(scope, text, count);
    set_double(out, negative ? -size : size);
}

static bool convert_quickly(const number_token *token, double *out) {
    return token->digit_count <= SAFE_DIGITS && token->exponent < 0 &&
           token->exponent > INT32_MIN &&
           dc__decimal_convert_quickly((dc__decimal){token->digits, (int32_t)token->exponent}, out);
}

const char *dc__number_scan(dc__scope *scope, const char *at, dc_json *out) {
    const bool negative = *at == '-';
    number_token token = {.first = at + negative};
    const char *end = scan_token(token.first, &token);
    if (!end) {
        return NULL;
    }
    double real = 0;
    if (token.digit_count <= SAFE_DIGITS && token.exponent == 0) {
        set_integer(out, token.digits, negative);
    } else if (convert_quickly(&token, &real)) {
        set_double(out, negative ? -real : real);
    } else {
        convert_slowly(scope, token, negative, out);
    }
    return end;
}

dc_json dc__json_from_uint64(uint64_t number) {
    dc_json value;
    set_integer(&value, number, false);
    return value;
}

dc_json dc__json_from_int64(int64_t number) {
    dc_json value;
    set_integer(&value, number < 0 ? 0 - (uint64_t)number : (uint64_t)number, number < 0);
    return value;
}

dc_json dc__json_from_double(double number) {
    dc_json value;
    set_double(&value, number);
    return value;
}

static int sign_of(const dc_json *integer) {
    if (integer->magnitude == 0) {
        return 0;
    }
    return integer->is_negative ? -1 : 1;
}

/* A real either has a fraction, and so is too small for rounding the integer to matter, or it is
 * beyond every integer. */
static int compare_real_with_integer(double real, const dc_json *integer) {
    if (fabs(real) >= 0x1p64) {
        return real < 0 ? -1 : 1;
    }
    const double other = dc_json_number(integer);
    return (real > other) - (real < other);
}

int dc__json_compare_numbers(const dc_json *a, const dc_json *b) {
    if (a->is_integer && b->is_integer) {
        if (sign_of(a) != sign_of(b)) {
            return sign_of(a) < sign_of(b) ? -1 : 1;
        }
        return sign_of(a) * ((a->magnitude > b->magnitude) - (a->magnitude < b->magnitude));
    }
    if (a->is_integer) {
        return -compare_real_with_integer(b->real, a);
    }
    if (b->is_integer) {
        return compare_real_with_integer(a->real, b);
    }
    return (a->real > b->real) - (a->real < b->real);
}
