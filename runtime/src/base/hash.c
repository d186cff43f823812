#include "base/hash.h"

#include <string.h>

uint64_t dc__hash_text(uint64_t hash, const char *text) {
    return dc__hash_bytes(hash, text, strlen(text));
}
