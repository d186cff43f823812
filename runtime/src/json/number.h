/* Reads number tokens. */
#ifndef DIECAST_JSON_NUMBER_H
#define DIECAST_JSON_NUMBER_H

#include "json/json.h"

static inline bool dc__is_digit(char c) {
    return c >= '0' && c <= '9';
}

/** Reads the number at `at`, without its place. Returns its end, or null if it is malformed. */
const char *dc__number_scan(dc__scope *scope, const char *at, dc_json *out);

#endif
