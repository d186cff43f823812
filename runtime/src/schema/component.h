/* A component, and the files that components are compiled from. */
#ifndef DIECAST_SCHEMA_COMPONENT_H
#define DIECAST_SCHEMA_COMPONENT_H

#include "os/confine.h"
#include "schema/type.h"
#include "json/reader.h"

/** Immutable. An edit that does not reach a component's files leaves the same object in place. */
typedef struct dc__component {
    dc__region *region;
    dc__name name;
    dc__name_list was;
    dc__name_list requires;
    uint64_t salt; /**< as a field's */
    /** A struct; null if errors leave its fields in doubt, and then uses of it go unchecked. */
    const dc_type *type;
    bool is_faulty;      /**< its schema has an error, so some field may have the wrong type */
    bool has_assertions; /**< a value with the right stored types could still fail its rule */
    /** Some assertion, `required` aside, is not on the rule of a single number, bool, enum or fixed
     *  array reached through structs: so checking each of those alone would not be enough. */
    bool has_joint_assertions;
} dc__component;

typedef struct dc__schema_input {
    const dc__source *const *files; /**< those of the schema folders, in the project's order */
    uint32_t file_count;
    dc__name_list labels;
    dc__region *labels_region; /**< owns the labels' text; null if there is no manifest */
    /** Any file of the project by its normalised path, or null if there is none. An unchanged file
     *  is the same object as in the load that made `previous`. */
    const dc__source *(*open)(void *user, const char *path);
    void *user;
    dc__bounds bounds;
    uint32_t format; /**< the manifest's */
    uint32_t component_bytes;
    bool incomplete; /**< a folder could not be searched */
} dc__schema_input;

#endif
