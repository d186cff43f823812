/* A project's constants, each worked out after those that it reads. */
#ifndef DIECAST_EXPRESSION_CONSTANTS_H
#define DIECAST_EXPRESSION_CONSTANTS_H

#include "base/mod.h"
#include "base/region.h"
#include "expression/expression.h"

/** What is said of a value, and by which mod, if by any. */
typedef struct dc__mod_statement {
    const dc_json *json;
    const dc__mod *mod;
} dc__mod_statement;

typedef struct dc__constant {
    const dc_json *stated; /**< its member of `constants`, which has its name and place */
    const dc_json *value;  /**< null if working it out failed */
    uint64_t hash;         /**< of the value */
    bool is_read;          /**< by another constant */
    DC__LIST(dc__mod_statement) layers; /**< `stated`, and then what restates it */
} dc__constant;

/** A `constants` object, and the region that owns it. */
typedef struct dc__constants_source {
    const dc_json *object;
    dc__region *region;
    const dc__mod *mod; /**< whose it is, or null */
    bool is_hosts;      /**< it only restates, after all the others */
} dc__constants_source;

/** Immutable. */
typedef struct dc__constants {
    dc__region *region;
    DC__LIST(dc__constants_source) sources;
    DC__LIST(dc__constant) all;
    dc__map by_name; /**< the index in `all`, plus one */
    bool incomplete; /**< a file did not parse, so an unknown name may be in it */
} dc__constants;

typedef struct dc__constants_input {
    const dc__constants_source *sources;
    uint32_t source_count;
    const dc__names *components; /**< whose names are taken */
    dc__region *mods_region;     /**< owns the sources' mods; or null */
    bool incomplete;
} dc__constants_input;

const dc__constants *dc__constants_build(dc__scope *scope, const dc__constants_input *input);

/** Null if there is none. */
const dc__constant *dc__constants_find(const dc__constants *constants, const char *name);

/** What a reference to a constant gives. */
dc__operand dc__constant_read(dc__scope *scope, const dc__constant *constant,
                              const dc__reference *reference);

/** The failure for a name that is no constant, nor one of the `components` unless that is null. */
dc__operand dc__constants_refuse(dc__scope *scope, const dc__constants *constants,
                                 const dc__names *components, const dc__reference *reference);

/** What a reference gives from a value on, from its selector `first`. */
dc__operand dc__reference_follow(dc__scope *scope, dc__operand value,
                                 const dc__reference *reference, uint32_t first);

/** Reports a failure of an expression, unless it has no message. `whose` ends the message. */
void dc__expression_report(dc__scope *scope, const dc_json *text, const dc__operand *failure,
                           const char *whose);

#endif
