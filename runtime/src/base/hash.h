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

uint64_t dc__hash_bytes(uint64_t hash, const void *bytes, size_t length);
uint64_t dc__hash_text(uint64_t hash, const char *text);

#endif
