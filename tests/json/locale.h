/* The C locale, or one with a decimal comma that a CTest fixture makes. */
#ifndef DIECAST_TESTS_JSON_LOCALE_H
#define DIECAST_TESTS_JSON_LOCALE_H

#include <check.h>
#include <locale.h>
#include <stdlib.h>

#ifdef _WIN32
#define GERMAN "German"
#else
#define GERMAN "de_DE.UTF-8"
#endif

static inline void use_locale(int german) {
    ck_assert_int_eq(setenv("LOCPATH", BINARY_DIR "/tests/locales", 1), 0);
    ck_assert_msg(setlocale(LC_ALL, german ? GERMAN : "C"), "run this suite through CTest");
    ck_assert_str_eq(localeconv()->decimal_point, german ? "," : ".");
}

#endif
