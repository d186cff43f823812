/* What every suite is: a file that defines add_tests. */
#ifndef DIECAST_SUPPORT_SUITE_H
#define DIECAST_SUPPORT_SUITE_H

#include <check.h>

void add_tests(TCase *tests);

/** For a test that needs symbolic links, FIFOs or limits, which Wine does not have. */
#ifdef _WIN32
#define add_posix_test(tests, name) (void)(name)
#else
#define add_posix_test tcase_add_test
#endif

/** Compares statuses by name, so that a failure is readable. */
#define assert_status(actual, expected)                                                            \
    ck_assert_str_eq(dc_status_name(actual), dc_status_name(expected))
#define assert_ok(actual) assert_status(actual, DC_OK)

#endif
