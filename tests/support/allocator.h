/* An allocator that counts, and fails when it is told to. */
#ifndef DIECAST_SUPPORT_ALLOCATOR_H
#define DIECAST_SUPPORT_ALLOCATOR_H

#include "diecast/base.h"

#include <stdatomic.h>

typedef struct counting_allocator {
    atomic_long calls;   /**< allocations and reallocations so far */
    atomic_long blocks;  /**< live ones */
    atomic_long bytes;   /**< live ones */
    atomic_long fail_at; /**< the call that fails, counted from 1; 0 for none */
} counting_allocator;

dc_allocator counting_allocator_for(counting_allocator *counter);

/** Makes the nth allocation from now fail. */
void counting_allocator_fail(counting_allocator *counter, long nth);

/** Whether the failure came about. Cancels it if not. */
bool counting_allocator_failed(counting_allocator *counter);

#endif
