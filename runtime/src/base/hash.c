#include "base/hash.h"

#include <string.h>

/* Compilers turn this into one load where the machine is little-endian. */
static uint64_t read_word(const unsigned char *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8U | (uint64_t)at[2] << 16U |
           (uint64_t)at[3] << 24U | (uint64_t)at[4] << 32U | (uint64_t)at[5] << 40U |
           (uint64_t)at[6] << 48U | (uint64_t)at[7] << 56U;
}

uint64_t dc__hash_bytes(uint64_t hash, const void *bytes, size_t length) {
    const unsigned char *at = bytes;
    size_t left = length;
    for (; left >= 8; left -= 8) {
        hash = dc__hash_mix(hash, read_word(at));
        at += 8;
    }
    uint64_t tail = (uint64_t)length << 56U;
    for (size_t i = 0; i < left; i++) {
        tail |= (uint64_t)at[i] << (8 * i);
    }
    return dc__hash_mix(hash, tail);
}

uint64_t dc__hash_text(uint64_t hash, const char *text) {
    return dc__hash_bytes(hash, text, strlen(text));
}
