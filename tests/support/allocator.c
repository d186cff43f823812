#include "support/allocator.h"

#include <stdlib.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *resize(void *user, void *block, size_t size) {
    counting_allocator *counter = user;
    header *old = block ? (header *)block - 1 : NULL;
    const size_t old_size = old ? old->size : 0;
    if (size == 0) {
        counter->blocks -= old != NULL;
        counter->bytes -= (long)old_size;
        free(old);
        return NULL;
    }
    header *resized =
        ++counter->calls == counter->fail_at ? NULL : realloc(old, sizeof *old + size);
    if (!resized) {
        return NULL;
    }
    resized->size = size;
    counter->blocks += block == NULL;
    counter->bytes += (long)size - (long)old_size;
    return resized + 1;
}

dc_allocator counting_allocator_for(counting_allocator *counter) {
    return (dc_allocator){resize, counter};
}

void counting_allocator_fail(counting_allocator *counter, long nth) {
    counter->fail_at = counter->calls + nth;
}

bool counting_allocator_failed(counting_allocator *counter) {
    const bool failed = counter->fail_at != 0 && counter->calls >= counter->fail_at;
    counter->fail_at = 0;
    return failed;
}
