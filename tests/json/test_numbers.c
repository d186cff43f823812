/* Each test runs twice: in the C locale, and in one whose numbers have a decimal comma. */
#include "base/hash.h"
#include "json/locale.h"
#include "json/parse.h"
#include "json/writer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const dc_allocator c_library;

static double read_number(const char *text) {
    const dc_json_desc desc = desc_of(text, strlen(text));
    dc_json_document *document = NULL;
    const bool ok = dc_json_parse(&desc, &document, NULL) == DC_OK;
    const double number = ok ? dc_json_number(dc_json_root(document)) : NAN;
    dc_json_free(document);
    return number;
}

static const char *written(double value, bool single) {
    static char copy[64];
    dc__writer writer = {.allocator = &c_library};
    if (single) {
        dc__write_float(&writer, (float)value);
    } else {
        dc__write_double(&writer, value);
    }
    (void)snprintf(copy, sizeof copy, "%.*s", (int)writer.length, writer.data);
    free(writer.data);
    return copy;
}

START_TEST(integers_are_exact_however_they_are_written) {
    use_locale(_i);
    assert_prints(parse("[-9007199254740993, 18446744073709551615, 2.0, 1e3, 1200e-2, 0e999,"
                        " 9007199254740993.000, 1.8446744073709551615e19, 18446744073709551616]"),
                  "[-9007199254740993,18446744073709551615,2,1000,12,0,"
                  "9007199254740993,18446744073709551615,1.8446744073709552e19]");

    dc_json_document *document = parse("[-9223372036854775808, 9223372036854775808, -1, 2.5, -0]");
    const dc_json *root = dc_json_root(document);
    int64_t small = 0;
    uint64_t large = 0;
    ck_assert(dc_json_int64(dc_json_item(root, 0), &small) && small == INT64_MIN);
    ck_assert(!dc_json_int64(dc_json_item(root, 1), &small));
    ck_assert(dc_json_uint64(dc_json_item(root, 1), &large) && large == UINT64_C(1) << 63U);
    ck_assert(!dc_json_uint64(dc_json_item(root, 2), &large));
    ck_assert(!dc_json_int64(dc_json_item(root, 3), &small));
    ck_assert(dc_json_uint64(dc_json_item(root, 4), &large) && large == 0);
    dc_json_free(document);
}

START_TEST(decimals_round_to_the_nearest_double) {
    use_locale(_i);
    ck_assert(read_number("-1.5") == -1.5);
    ck_assert(read_number("0.30000000000000004") == 0.30000000000000004);
    ck_assert(read_number("2.2250738585072011e-308") == 2.2250738585072011e-308);
    ck_assert(read_number("1E+23") == 1e23);
    ck_assert(read_number("1e-99999999999999999999") == 0);
    ck_assert(read_number("-1e99999999999999999999") == -INFINITY);
    ck_assert(signbit(read_number("-0.0")));

    /* Half way between two doubles, where a digit a thousand places on decides. */
    char text[1200];
    (void)snprintf(text, sizeof text,
                   "1.00000000000000011102230246251565404236316680908203125%01000d", 0);
    ck_assert(read_number(text) == 1);
    text[strlen(text) - 1] = '1';
    ck_assert(read_number(text) == 1 + DBL_EPSILON);
}

START_TEST(reals_are_written_in_their_shortest_form) {
    use_locale(_i);
    const struct {
        double value;
        bool single;
        const char *text;
    } cases[] = {
        {0.1, true, "0.1"},
        {0.1F, false, "0.10000000149011612"},
        {-2.5, true, "-2.5"},
        {100, true, "100"},
        {16777216, true, "16777216"},
        {0.000001, true, "0.000001"},
        {1e-7, false, "1e-7"},
        {1e16, false, "1e16"},
        {1e23, false, "1e23"},
        {0x1p-44, false, "5.684341886080802e-14"},
        {FLT_MAX, true, "3.4028235e38"},
        {FLT_TRUE_MIN, true, "1e-45"},
        {DBL_MAX, false, "1.7976931348623157e308"},
        {DBL_TRUE_MIN, false, "5e-324"},
        {-0.0, true, "-0.0"},
        {NAN, true, "\"NaN\""},
        {-INFINITY, false, "\"-Infinity\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        ck_assert_str_eq(written(cases[i].value, cases[i].single), cases[i].text);
    }
}

static int significant_digits(const char *text) {
    const char *first = text + strspn(text, "-0.");
    const char *end = first + strcspn(first, "e");
    while (end > first && end[-1] == '0') {
        end--;
    }
    return (int)(end - first) - (memchr(first, '.', (size_t)(end - first)) != NULL);
}

/* Checks against the C library that the text reads back, and that one digit fewer would not. */
static void check_round_trip(double value, bool single) {
    const char *text = written(value, single);
    const double read = read_number(text);
    const int digits = significant_digits(text);
    char shorter[64];
    (void)snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
    const double rounded = strtod(shorter, NULL);
    if ((single ? (float)read : read) != value ||
        (digits > 1 && (single ? (float)rounded : rounded) == value)) {
        ck_abort_msg("%a was written as %s", value, text);
    }
}

START_TEST(random_reals_come_back_bit_for_bit) {
    use_locale(_i);
    for (uint64_t i = 0; i < 20000; i++) {
        const uint64_t bits = dc__hash_mix(0, i);
        double wide = 0;
        float narrow = 0;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &bits, sizeof narrow);
        check_round_trip(isfinite(wide) ? wide : 1, false);
        check_round_trip(isfinite(narrow) ? narrow : 1, true);
        check_round_trip((double)(bits % 100000000) / 1000, false);
        check_round_trip(ldexp(1, (int)(i % 2098) - 1074), false);
    }
}

START_TEST(numbers_are_ordered_exactly) {
    use_locale(_i);
    dc_json_document *document = parse("[-1e999, -18446744073709551616, -18446744073709551615, -1,"
                                       " -0.5, -0, 0.5, 9007199254740992, 9007199254740993,"
                                       " 18446744073709551615, 18446744073709551616]");
    const dc_json *root = dc_json_root(document);
    for (size_t i = 0; i < root->count; i++) {
        for (size_t j = 0; j < root->count; j++) {
            ck_assert_int_eq(dc__json_compare_numbers(&root->items[i], &root->items[j]),
                             (i > j) - (i < j));
        }
    }
    dc_json_free(document);
}

START_TEST(equal_values_have_one_canonical_text) {
    use_locale(_i);
    dc_json_document *document =
        parse("{\"b\": [{\"y\": -0, \"x\": 2.0}], \"a\": 0.50, \"é\": 1e999}");
    dc__writer writer = {.allocator = &c_library};
    dc__write_canonical(&writer, dc_json_root(document));
    dc__write_string(&writer, "\xff\x7f");
    dc_text text;
    assert_ok(dc__writer_finish(&writer, &text));
    ck_assert_str_eq(text.data,
                     "{\"a\":0.5,\"b\":[{\"x\":2,\"y\":0}],\"é\":1e999},\"\uFFFD\\u007f\"");
    dc_text_free(&text);
    dc_json_free(document);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, integers_are_exact_however_they_are_written, 0, 2);
    tcase_add_loop_test(tests, decimals_round_to_the_nearest_double, 0, 2);
    tcase_add_loop_test(tests, reals_are_written_in_their_shortest_form, 0, 2);
    tcase_add_loop_test(tests, random_reals_come_back_bit_for_bit, 0, 2);
    tcase_add_loop_test(tests, numbers_are_ordered_exactly, 0, 2);
    tcase_add_loop_test(tests, equal_values_have_one_canonical_text, 0, 2);
}
