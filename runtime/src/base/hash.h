/* Hashes that are the same on every platform. $random draws are made of them, so they never change.
 */
#ifndef DIECAST_BASE_HASH_H
#define DIECAST_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/** Folds a number into a hash. */
static inline uint64_t dc__hash_mix(uint64_t hash, uint64_t number) {
    uint64_t bits = (hash ^ (hash >> 29U)) * 0x9e3779b97f4a7c15U + number + 0x632be59bd9b4e019U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

/* Compilers turn this into one load where the machine is little-endian. */
static inline uint64_t dc__read_word(const unsigned char *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8U | (uint64_t)at[2] << 16U |
           (uint64_t)at[3] << 24U | (uint64_t)at[4] << 32U | (uint64_t)at[5] << 40U |
           (uint64_t)at[6] << 48U | (uint64_t)at[7] << 56U;
}

static inline uint64_t dc__read_half_word(const unsigned char *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8U | (uint64_t)at[2] << 16U |
           (uint64_t)at[3] << 24U;
}

/* Fewer than eight bytes as a word, by reads that may overlap. */
static inline uint64_t dc__read_tail(const unsigned char *at, size_t length) {
    if (length >= 4) {
        return dc__read_half_word(at) | dc__read_half_word(at + length - 4) << (8 * (length - 4));
    }
    if (length == 0) {
        return 0;
    }
    return (uint64_t)at[0] | (uint64_t)at[length / 2] << (8 * (length / 2)) |
           (uint64_t)at[length - 1] << (8 * (length - 1));
}

static inline uint64_t dc__hash_bytes(uint64_t hash, const void *bytes, size_t length) {
    const unsigned char *at = bytes;
    size_t left = length;
    for (; left >= 8; left -= 8) {
        hash = dc__hash_mix(hash, dc__read_word(at));
        at += 8;
    }
    return dc__hash_mix(hash, (uint64_t)length << 56U | dc__read_tail(at, left));
}

uint64_t dc__hash_text(uint64_t hash, const char *text);

#endif
