/* A host's descriptor, which may be of an earlier or a later release. */
#ifndef DIECAST_SHARED_DESC_H
#define DIECAST_SHARED_DESC_H

#include <stdbool.h>
#include <string.h>

/* Copies it over a zeroed one of `size` bytes. False if it is too short, or sets a field of a later
 * release. Null is allowed. */
static inline bool dc__host_desc_read(void *out, size_t size, const void *desc) {
    if (!desc) {
        return true;
    }
    const size_t given = *(const size_t *)desc;
    for (size_t i = size; i < given; i++) {
        if (((const char *)desc)[i] != 0) {
            return false;
        }
    }
    memcpy(out, desc, given < size ? given : size);
    return given >= sizeof given;
}

#endif
