/* The definitions in a save: tables of types, parts and shapes, which refer to earlier rows by
 * number. Transient fields are left out of the types, and so of everything else. */
#ifndef DIECAST_SAVE_DEFINITIONS_H
#define DIECAST_SAVE_DEFINITIONS_H

#include "save/save.h"

/** Set the scope and the stage, and zero the rest. */
typedef struct dc__definition_tables {
    dc__scope *scope;
    const dc__stage *stage;
    dc__map numbers; /**< by address */
    DC__LIST(const dc_type *) types;
    DC__LIST(uint32_t) components; /**< of each type */
    DC__LIST(const dc__part *) parts;
    DC__LIST(const dc__shape *) shapes;
} dc__definition_tables;

/** Each adds its subject and what that needs, once, and returns its row. */
uint32_t dc__definitions_add_type(dc__definition_tables *tables, uint32_t component,
                                  const dc_type *type);
uint32_t dc__definitions_add_shape(dc__definition_tables *tables, const dc__shape *shape);

/** Writes the members "types", "parts" and "shapes". */
void dc__definitions_write(dc__definition_tables *tables, dc__writer *writer);

/** How a save writes values. */
dc__value_style dc__save_style(const dc__stage *stage);

typedef struct dc__saved_type {
    uint32_t id; /**< past the project's ids if the component is gone */
    const char *name;
    const dc_type *type;
} dc__saved_type;

/** The definitions, read back into one region. */
typedef struct dc__saved_definitions {
    dc__scope *scope;
    dc__region *region;
    const dc__project *project;
    DC__LIST(dc__saved_type) types;
    DC__LIST(const dc__part *) parts;
    DC__LIST(const dc__shape *) shapes;
    uint32_t id_count;
} dc__saved_definitions;

dc__saved_definitions dc__definitions_read(dc__scope *scope, const dc__source *source,
                                           const dc__project *project);

/** A value of a saved type, in the arena and with borrowed blocks. */
void *dc__definitions_read_value(const dc__saved_definitions *saved, dc__arena *arena,
                                 const dc_type *type, const dc_json *json);

#endif
