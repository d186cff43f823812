/* What the store's own files ask of each other. */
#ifndef DIECAST_STORE_PRIVATE_H
#define DIECAST_STORE_PRIVATE_H

#include "store/store.h"

/* archetype.c */

/** Finds or makes the archetype that lacks a component which `from` has; or else the one that also
 *  has it, and all that it requires. Remembers the answer in `from`'s edges. */
dc_status dc__archetype_link(dc__store *store, uint32_t from, uint32_t component, uint32_t *out);

void dc__archetype_forget_edges(dc__store *store);

/** Sets a component's column to a type, which may be null. It has no memory yet. */
void dc__archetype_set_type(dc__archetype *archetype, uint32_t slice, const dc_type *type);

/* column.c. `slices` is the archetype's own table or its staged one. */

/** Gives a column room for `rows`, and keeps the values in use. False if memory ran out. */
bool dc__column_grow(const dc_allocator *allocator, const dc__archetype *archetype,
                     dc__slice *slices, uint32_t slice, dc__column *column, uint32_t rows);

/** Releases the values in use, and frees the column's blocks. */
void dc__column_free(const dc_allocator *allocator, const dc__archetype *archetype,
                     dc__slice *slices, uint32_t slice, const dc_type *type, uint32_t size);

/* rows.c */

/** Disables in the new row what is disabled in the old, which is left with no bit set. */
void dc__rows_carry_bits(dc__store *store, dc__row from, dc__row to);

/* bulk.c */

/** Fills one row, which holds no values and no disabled bits, with the last. */
void dc__bulk_close_gap(dc__store *store, dc__row gap);

/* layouts.c */

/** Releases whatever one archetype has staged. */
void dc__layouts_unstage(dc__store *store, dc__archetype *archetype);

/* ids.c */

/** As dc__store_take_id, `count` times, but the records are left for the caller to fill. */
void dc__ids_take_many(dc__store *store, uint32_t count, dc_entity *out);

/** Ends the life of an entity that has no row and no node any more. */
static inline void dc__ids_release(dc__store *store, uint32_t index, dc__record *record) {
    dc__contents *contents = &store->contents;
    /* An index whose generations are used up is retired, so that no old handle comes back. */
    *record = (dc__record){record->generation + 1, contents->first_free, DC__NO_ARCHETYPE};
    contents->entity_count--;
    if (record->generation != 0) {
        contents->first_free = index;
        contents->free_count++;
    }
}

/* tree.c */

/** Takes a childless entity out of the tree. */
void dc__tree_leave(dc__store *store, uint32_t index);

void dc__tree_free(dc__store *store);

/* name_index.c. These take a child whose parent is indexed, and ignore one with no name. */

/** If memory runs out, the parent is no longer indexed. */
void dc__name_index_add(dc__store *store, uint32_t child);
void dc__name_index_remove(dc__store *store, uint32_t child);

/** The index of the child with this name, or DC__NONE. It may make the parent indexed. */
uint32_t dc__name_index_find(dc__store *store, uint32_t parent, const char *key, size_t key_length,
                             uint32_t copy);

/* lookup.c */

void dc__lookups_catch_up(dc__store *store);

/** Makes each look-up forget where the records are, and the archetypes from `count` on. */
void dc__lookups_rewind(dc__store *store, uint32_t count);

void dc__lookups_free(dc__store *store);

/* query.c */

/** Lets each query see the new archetypes. One that runs out of memory tests them as it iterates.
 */
void dc__queries_catch_up(dc__store *store);

/** Makes each query and look-up forget the archetypes from `count` on. */
void dc__queries_rewind(dc__store *store, uint32_t count);

void dc__queries_free(dc__store *store);

#endif
