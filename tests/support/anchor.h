/* A host component with all three functions. Their `user` is an int that counts the live ones. */
#ifndef TEST_SUPPORT_ANCHOR_H
#define TEST_SUPPORT_ANCHOR_H

#include "support/suite.h"

/* It knows its own address, so moving it as bytes would show. */
typedef struct Anchor {
    _Alignas(32) const struct Anchor *self;
    uint64_t owner;
} Anchor;

static inline void construct_anchor(void *user, void *value) {
    ++*(int *)user;
    ck_assert_uint_eq((uintptr_t)value % _Alignof(Anchor), 0);
    ((Anchor *)value)->self = value;
}

static inline void destroy_anchor(void *user, void *value) {
    --*(int *)user;
    ck_assert_ptr_eq(((Anchor *)value)->self, value);
    ((Anchor *)value)->self = NULL;
}

static inline void move_anchor(void *user, void *to, void *from) {
    construct_anchor(user, to);
    ((Anchor *)to)->owner = ((Anchor *)from)->owner;
    destroy_anchor(user, from);
}

#endif
