/* A mod, as far as its files need to know it. Null stands for the project itself. */
#ifndef DIECAST_BASE_MOD_H
#define DIECAST_BASE_MOD_H

#include <stdbool.h>
#include <stdint.h>

/** It belongs to the region of the manifest that has it. */
typedef struct dc__mod {
    const char *name;
    const char *folder;   /**< normalised, from the project's */
    const char *at;       /**< where the manifest lists it; null if the host added it */
    uint32_t rank;        /**< its position among the mods */
    const bool *required; /**< by rank, up to its own: those it requires, also through others */
    const struct dc__source *manifest; /**< null if it has none */
} dc__mod;

/** Whether these are two mods, of which neither requires the other. */
static inline bool dc__mods_are_strangers(const dc__mod *a, const dc__mod *b) {
    return a && b && a != b && !(a->rank > b->rank ? a->required[b->rank] : b->required[a->rank]);
}

#endif
