/* The definitions in a save: tables of types, parts and shapes, which refer to earlier rows by
 * number. Transient fields are left out of the types, and so of everything else. */
#ifndef DIECAST_SAVE_DEFINITIONS_H
#define DIECAST_SAVE_DEFINITIONS_H

#include "save/save.h"
#include "save/values.h"

/** Set the scope, the stage and the blocks, and zero the rest. */
typedef struct dc__definition_tables {
    dc__scope *scope;
    const dc__stage *stage;
    dc__block_table blocks;
    dc__map numbers; /**< by address */
    DC__LIST(const dc_type *) types;
    DC__LIST(uint32_t) components; /**< of each type */
    DC__LIST(const dc__part *) parts;
    DC__LIST(const dc__shape *) shapes;
} dc__definition_tables;

/** Each adds its subject and what that needs, once, and returns its row. */
uint32_t dc__definitions_add_type(dc__definition_tables *tables, uint32_t component,
                                  const dc_type *type);
uint32_t dc__definitions_add_part(dc__definition_tables *tables, const dc__part *part);
uint32_t dc__definitions_add_shape(dc__definition_tables *tables, const dc__shape *shape);

/** Writes the members "types", "parts", "shapes" and "blocks". */
void dc__definitions_write(dc__definition_tables *tables, dc__writer *writer);

typedef struct dc__saved_type {
    uint32_t id; /**< past the project's ids if the component is gone */
    const char *name;
    const dc_type *type;
    dc__id_list required; /**< when it was saved, under today's ids */
} dc__saved_type;

/** The definitions, read back into one region. */
typedef struct dc__saved_definitions {
    dc__scope *scope;
    dc__region *region;
    const dc__project *project;
    uint32_t version;
    dc__saved_values values;
    DC__LIST(dc__saved_type) types;
    DC__LIST(const dc__part *) parts;
    DC__LIST(const dc__shape *) shapes;
    uint32_t id_count;
} dc__saved_definitions;

dc__saved_definitions dc__definitions_read(dc__scope *scope, const dc__save *save,
                                           const dc__project *project);

/** The part in the row with that number. */
const dc__part *dc__definitions_part(const dc__saved_definitions *saved, const dc_json *row);

/** Whether a save has the part's value for each instance, in place of the rules that give them. */
static inline bool dc__part_is_recorded(const dc__part *part) {
    return part->has_picks || part->is_per_instance;
}

#endif
