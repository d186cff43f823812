/* What values point at: the components that x-has asks of a prefab or an entity, and files. */
#ifndef DIECAST_CHECK_TARGETS_H
#define DIECAST_CHECK_TARGETS_H

#include "shape/catalog.h"

/** Whether a value names a file from its type's folder. If not, and it has a place, it reports
 *  that. */
typedef bool dc__file_check_fn(void *user, const char *folder, dc__name file);

/** Set all but the last. Without `check_file`, any file passes. */
typedef struct dc__targets {
    dc__scope *scope;
    const dc__catalog *catalog;
    dc__file_check_fn *check_file;
    void *user;
    dc__map seen; /**< the shapes and parts that have been looked at */
} dc__targets;

/** Checks the names in each x-has, and the prefabs and files that each concrete prefab names. A
 *  target may change while what names it does not, so it goes through all of them. */
void dc__targets_check_catalog(dc__targets *targets);

void dc__targets_check_part(dc__targets *targets, const dc__part *part);

/** Only what is stated in it is checked, and not what is stored. */
void dc__targets_check_draft(dc__targets *targets, const dc__draft *draft);

/** Reports the first of a reference's x-has that the target's sorted components lack, if `target`
 *  has a place. False if there is one. */
bool dc__target_has(dc__scope *scope, const dc__schemas *schemas, const dc_type *reference,
                    dc__name target, dc__id_list components);

#endif
