# A locale with a decimal comma, which the machine need not have installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests/locales)
add_test(NAME json.make_locale
         COMMAND localedef -i de_DE -f UTF-8 ${PROJECT_BINARY_DIR}/tests/locales/de_DE.UTF-8)
set_tests_properties(json.make_locale PROPERTIES FIXTURES_SETUP german_locale)
set_tests_properties(json.editors json.numbers PROPERTIES FIXTURES_REQUIRED german_locale)
