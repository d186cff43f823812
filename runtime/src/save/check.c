#include "save/check.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static const uint64_t FNV_OFFSET_BASIS = 0xcbf29ce484222325U;
static const uint64_t FNV_PRIME = 0x100000001b3U;

static bool is_white_space(unsigned char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

dc__save_check dc__save_check_of(const char *text, size_t length) {
    uint64_t hash = FNV_OFFSET_BASIS;
    bool in_string = false;
    bool is_escaped = false;
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if (in_string || !is_white_space(byte)) {
            hash = (hash ^ byte) * FNV_PRIME;
        }
        if (byte == '"' && !is_escaped) {
            in_string = !in_string;
        }
        is_escaped = byte == '\\' && !is_escaped;
    }
    dc__save_check check;
    (void)snprintf(check.text, sizeof check.text, "%016" PRIx64, hash);
    return check;
}
