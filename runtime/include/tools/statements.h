/* Editing what a prefab states about a field, wherever in its file that belongs.
 *
 * A call that finds something leaves the edit unspoilt when it fails. */
#ifndef DIECAST_TOOLS_STATEMENTS_H
#define DIECAST_TOOLS_STATEMENTS_H

#include "diecast/schema.h"
#include "tools/edit.h"

/** A prefab, or one of its descendants. */
typedef struct dc__edit_target {
    const char *name; /**< "Tank/Turret", with the names of today */
    const char *file; /**< that defines the prefab */
} dc__edit_target;

/** A component, or a member at any depth of one. */
typedef struct dc__edit_field {
    const char *name; /**< "Loot.odds.gold", with the names of today */
    dc_component component;
    const dc_type *type;
    bool takes_null; /**< it is optional, a reference, or an entry that null removes */
} dc__edit_field;

DC_API dc_status dc__edit_find_target(dc__edit *edit, const char *text,
                                      const dc__edit_target **out);

/** The text goes on through structs, unions, maps and keyed lists, or ends in ".$enabled". */
DC_API dc_status dc__edit_find_field(dc__edit *edit, const char *text, const dc__edit_field **out);

/** The resolved value as dc_prefab_describe has it, or null if the target has none. Only for a
 *  project without errors. */
DC_API dc_status dc__edit_resolved(dc__edit *edit, const dc__edit_target *target,
                                   const dc__edit_field *field, const dc_json **out);

typedef struct dc__edit_statement {
    const dc_json *value; /**< what the prefab's own layer says; or null */
    const char *patch;    /**< the file of the last patch or patch_all that says so too; or null */
} dc__edit_statement;

DC_API dc_status dc__edit_stated(dc__edit *edit, const dc__edit_target *target,
                                 const dc__edit_field *field, dc__edit_statement *out);

/** Records a statement in the prefab's own layer: JSON as a file would have it. */
DC_API dc_status dc__edit_set_field(dc__edit *edit, const dc__edit_target *target,
                                    const dc__edit_field *field, const char *json);

/** As dc__edit_set_field, for an operator or for a whole value as dc__edit_resolved gives one. So a
 * map loses the entries that the value lacks. */
DC_API dc_status dc__edit_assign(dc__edit *edit, const dc__edit_target *target,
                                 const dc__edit_field *field, const char *json);

/** Takes the statement out, if there is one, and the objects around it that then say nothing. */
DC_API dc_status dc__edit_unset_field(dc__edit *edit, const dc__edit_target *target,
                                      const dc__edit_field *field);

/** Whether a value is one of the operators of prefab files. Null is not. */
DC_API bool dc__is_operator(const dc_json *value);

/** Where a live entity's values can be written: its own place, and then the prefabs among its
 *  layers, latest first. DC_EDIT_CONFLICT if it follows no definition. */
DC_API dc_status dc__edit_find_layers(dc__edit *edit, dc_entity entity,
                                      const dc__edit_target *const **out, size_t *count);

/** Records a live value in one of those layers, and checks as dc__edit_check does, but reads every
 *  file again. DC_EDIT_CONFLICT if the entity's definition would still not give that value, or if
 *  the layer is not in one of the project's own files. */
DC_API dc_status dc__edit_apply(dc__edit *edit, dc_entity entity, const dc__edit_field *field,
                                const dc__edit_target *layer, const dc_report **report);

#endif
