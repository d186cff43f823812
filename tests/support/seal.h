/* Mends the check value of an edited save, so that a test reaches the checks behind it. */
#ifndef DIECAST_SUPPORT_SEAL_H
#define DIECAST_SUPPORT_SEAL_H

#include "save/check.h"

#include <string.h>

/** Does nothing to a text without room for a check value after a "check" key. */
static inline void seal_save(char *text, size_t length) {
    static const char KEY[] = "\"check\":";
    const size_t key_length = sizeof KEY - 1;
    for (size_t end = length; end > key_length + DC__SAVE_CHECK_DIGITS; end--) {
        const size_t quote = end - DC__SAVE_CHECK_DIGITS - 1;
        if (memcmp(text + quote - key_length, KEY, key_length) == 0) {
            memcpy(text + quote + 1, dc__save_check_of(text, quote).text, DC__SAVE_CHECK_DIGITS);
            return;
        }
    }
}

#endif
