/* A project's components, compiled from its schema files and labels. */
#ifndef DIECAST_SCHEMA_SCHEMA_H
#define DIECAST_SCHEMA_SCHEMA_H

#include "schema/type.h"
#include "json/reader.h"

/** Immutable. An edit that does not reach a component's files leaves the same object in place. */
typedef struct dc__component {
    dc__unit *unit;
    dc__name name;
    dc__name_list was;
    dc__name_list requires;
    uint64_t salt; /**< as a field's */
    const dc_type
        *type; /**< a struct; null if errors leave it in doubt, and then uses of it go unchecked */
    bool has_assertions; /**< a value with the right stored types could still fail its rule */
    /** Some assertion, `required` aside, is not on the rule of a single number, bool, enum or fixed
     *  array reached through structs: so checking each of those alone would not be enough. */
    bool has_joint_assertions;
} dc__component;

typedef struct dc__id_list {
    const uint32_t *items;
    uint32_t count;
} dc__id_list;

/** Immutable. Its unit holds every component's. */
typedef struct dc__schemas {
    dc__unit *unit;
    dc__names names;
    const dc__component *const *components; /**< by id, below names.count; null where not defined */
    const dc__id_list
        *required;   /**< by id: all that it requires, directly or not, sorted, without itself */
    bool incomplete; /**< a schema file did not parse, so an unknown component may be in it */
} dc__schemas;

typedef struct dc__schema_input {
    const dc__source *const *files; /**< those of the schema folders, sorted by path */
    uint32_t file_count;
    dc__name_list labels;
    dc__unit *labels_unit; /**< owns the labels' text; null if there is no manifest */
    /** Any file of the project by its normalised path, or null if there is none. An unchanged file
     *  is the same object as in the load that made `previous`. */
    const dc__source *(*open)(void *user, const char *path);
    void *user;
    uint32_t component_bytes;
    bool incomplete; /**< a folder could not be searched */
} dc__schema_input;

/** Compiles what has changed since `previous`, which is null or had no errors, and returns
 *  `previous` itself if nothing has. Every file that the result depends on is opened, changed or
 * not. A component that is kept may hold an older manifest than the input's. */
const dc__schemas *dc__schemas_compile(dc__scope *scope, const dc__schemas *previous,
                                       const dc__schema_input *input);

/** Compiles one schema that refers to no other file, such as that of a system's parameters. */
const dc__component *dc__component_compile(dc__scope *scope, const char *name,
                                           const dc__source *source);

static inline const dc__component *dc__schemas_component(const dc__schemas *schemas, uint32_t id) {
    return id < schemas->names.count ? schemas->components[id] : NULL;
}

#endif
