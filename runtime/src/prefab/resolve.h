/* From a prefab's layers to its shape. */
#ifndef DIECAST_PREFAB_RESOLVE_H
#define DIECAST_PREFAB_RESOLVE_H

#include "diecast/world.h"
#include "prefab/index.h"
#include "prefab/shape.h"

typedef struct dc__catalog dc__catalog;
typedef struct dc__refresh dc__refresh;

/** A prefab's own entry or one of its patches, with what it came to. An heir with several parents
 *  applies the entry again, and takes from here what turns out the same. */
typedef struct dc__sheet {
    const dc__entry *entry;
    const dc__shape **children; /**< by number */
    const dc__part **parts;     /**< by edit of the entry's layer */
} dc__sheet;

/** Immutable. Its unit holds its files, and the prefabs that it depends on. */
struct dc__prefab {
    dc__unit *unit;
    uint32_t id;
    uint32_t extends_depth;
    bool abstract;
    bool is_past_limit; /**< it, or something that it depends on; nothing builds on its shape */
    bool reaches_loop;  /**< it depends on one, which makes its depth meaningless */
    const char *name;
    const char *description;
    const dc__shape *shape;
    dc__sheet *sheets;
    uint32_t sheet_count;
    uint32_t lookup_count;
    const dc__lookup *lookups;
    const dc__refresh *refresh; /**< null if it was resolved in full */
};

/** Set the context's scope, schemas and index, the catalog and the limits; zero the rest. */
typedef struct dc__resolver {
    dc__context context;
    const dc__catalog *catalog; /**< where a prefab that is part of a loop is still null */
    dc_limits limits;
    bool met_limit;   /**< the prefab at hand depends on one that is past a limit */
    bool met_loop;    /**< or on a loop */
    uint32_t *visits; /**< by id, for walks over ancestors */
    uint32_t visit;
    dc__map reported; /**< the faults of objects that are reported for each prefab */
} dc__resolver;

/** Resolves a prefab, from its own entry and its patches, into a new unit. Those that it depends on
 *  come first. An id of 0 is for checking an entry that belongs to no prefab. */
const dc__prefab *dc__resolve_prefab(dc__resolver *resolver, uint32_t id, dc__prefab_files files,
                                     const dc__entry_place *entries, uint32_t entry_count);

/** One member of a shared group as a shape of its own, in the context's unit. */
const dc__shape *dc__resolve_member(dc__resolver *resolver, const dc__group *group,
                                    const dc__slot *slot);

/** The ancestors of these parents and the parents themselves, each once, in the order that their
 *  layers apply; in the scope's temporary arena. */
dc__prefab_list dc__resolve_lineage(dc__resolver *resolver, dc__prefab_list parents);

/** A shape with one more layer of components, in the context's unit. `base` may be null. */
const dc__shape *dc__resolve_variant(dc__resolver *resolver, const dc__shape *base,
                                     const dc__layer *layer);

#endif
