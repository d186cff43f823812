#include "json/repeats.h"

#include "base/hash.h"
#include "base/scope.h"

enum {
    FEW_MEMBERS = 8
};

/* The members that an object keeps, so far. Many of them get a hash table, which is a sixth the
 * size of a dc__map: a slot has an index plus one under the mask, and bits of the hash above it. */
typedef struct key_set {
    dc_json *members;
    uint32_t count;
    uint32_t mask;
    uint32_t *slots;
} key_set;

static bool same_key(const dc_json *a, const dc_json *b) {
    return a->key[0] == b->key[0] && strcmp(a->key, b->key) == 0;
}

static const dc_json *search(const key_set *set, const dc_json *member) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (same_key(&set->members[i], member)) {
            return &set->members[i];
        }
    }
    return NULL;
}

static const dc_json *find_or_insert(key_set *set, const dc_json *member, uint32_t hash) {
    uint32_t slot = hash & set->mask;
    for (; set->slots[slot]; slot = (slot + 1) & set->mask) {
        const dc_json *other = &set->members[(set->slots[slot] & set->mask) - 1];
        if ((set->slots[slot] ^ hash) <= set->mask && same_key(other, member)) {
            return other;
        }
    }
    set->slots[slot] = (hash & ~set->mask) | (set->count + 1);
    return NULL;
}

/* `first` is the earlier member with the same key, or null. */
static void keep_or_list(dc__scope *scope, dc__repeats *repeats, key_set *set,
                         const dc_json *member, const dc_json *first) {
    if (first && !dc__json_is_comment(first->key)) {
        DC__PUSH(&scope->arena, repeats,
                 (dc__repeat){dc__json_key_name(member), dc__json_key_at(first)});
    } else if (member != &set->members[set->count++]) {
        set->members[set->count - 1] = *member;
    }
}

uint32_t dc__repeats_drop(dc__scope *scope, dc__repeats *repeats, dc_json *members,
                          uint32_t count) {
    key_set set = {.members = members};
    if (count <= FEW_MEMBERS) {
        for (uint32_t i = 0; i < count; i++) {
            keep_or_list(scope, repeats, &set, &members[i], search(&set, &members[i]));
        }
        return set.count;
    }
    while (set.mask / 2 < count) {
        set.mask = set.mask * 2 + 1;
    }
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    set.slots = DC__NEW_ARRAY(&scope->temp, uint32_t, (size_t)set.mask + 1);
    /* Hashing comes first, so that the table's cache misses overlap. */
    uint32_t *hashes = dc__arena_take(&scope->temp, count * sizeof *hashes);
    for (uint32_t i = 0; i < count; i++) {
        hashes[i] = (uint32_t)dc__hash_text(0, members[i].key);
    }
    for (uint32_t i = 0; i < count; i++) {
        keep_or_list(scope, repeats, &set, &members[i],
                     find_or_insert(&set, &members[i], hashes[i]));
    }
    dc__arena_rewind(&scope->temp, mark);
    return set.count;
}

void dc__repeats_report(dc__scope *scope, const dc__repeats *repeats) {
    for (uint32_t i = 0; i < repeats->count; i++) {
        const dc__repeat *repeat = &repeats->items[i];
        dc__diagnose_as(
            scope,
            (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_KEY, repeat->key.at, repeat->first_at},
            "the key \"%s\" is in this object twice", repeat->key.text);
    }
}
