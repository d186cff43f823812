/* What a rename does at a definition, besides rewriting the name: it keeps the old one as an
 * earlier name, moves a file that gave it, and gives a label a schema. */
#ifndef DIECAST_WORKSPACE_DEFINITION_H
#define DIECAST_WORKSPACE_DEFINITION_H

#include "workspace/workspace.h"

/** Set the first four, and zero the rest. */
typedef struct dc__redefinition {
    dc__question *question;
    dc__edit *edit;
    const char *old_name;
    const char *name;
    bool has_moved_file;
    bool has_schema; /**< for a label, which several manifests may list */
} dc__redefinition;

/** Once for each place that defines the symbol. */
void dc__redefine(dc__redefinition *change, const dc__mention *definition);

static inline bool dc__defines_label(const dc__mention *definition) {
    return dc_json_kind_of(definition->holder) == DC_JSON_ARRAY;
}

#endif
