/* Walks a project's files along their types, and tells of each place that names something.
 *
 * This is the one index of names. It is worked out when it is asked for, from the compiled project,
 * and so is never stale. One place may be told of several times, and with several meanings. */
#ifndef DIECAST_MENTION_MENTION_H
#define DIECAST_MENTION_MENTION_H

#include "mention/outline.h"
#include "project/project.h"
#include "tools/symbol.h"

/** How a name is written within its string. */
typedef enum dc__spelling {
    DC__SPELT_PLAINLY,
    DC__SPELT_AS_STEP,    /**< of a path, or of a dotted field */
    DC__SPELT_AS_WORD,    /**< of an expression, in backticks if need be */
    DC__SPELT_AS_LITERAL, /**< likewise, in single quotes */
    DC__SPELT_IN_POINTER, /**< as a token of a $ref's JSON Pointer */
    DC__SPELT_IN_ADDRESS, /**< as the name of a $ref's file */
    DC__SPELT_BY_FILE     /**< not at all: the file's own name gives it */
} dc__spelling;

typedef enum dc__mention_role {
    DC__USES,
    DC__DEFINES,
    DC__JOINS /**< the key defines a field or a child that is one with the symbol */
} dc__mention_role;

/** The choices that some text lies in, innermost first. */
typedef struct dc__site_choice {
    const struct dc__site_choice *outer;
    const dc__outline *entity;
    dc__named_choice named;
} dc__site_choice;

/** Which value of which entity the walk is at. Any member may be zero. */
typedef struct dc__site {
    const char *owner; /**< the prefab or the component whose text it is */
    dc__outline *entity;
    const dc__site_choice *choice;
    uint32_t component;       /**< 0 within a value that has no place of its own in the result */
    const dc_json *statement; /**< the member of `components` */
    const dc_json *constant;  /**< the value of the one that the text defines */
    const dc__field_path *field;
    bool is_in_array;
    bool is_shared; /**< the same text may be walked again, as something else */
} dc__site;

typedef struct dc__mention {
    dc__symbol symbol;
    dc__mention_role role;
    const dc_json
        *token; /**< a string, or with `in_key` a member; any value for DC__SYMBOL_VALUE */
    bool in_key;
    dc__spelling spelling;
    uint32_t offset; /**< in the text that the token stands for */
    uint32_t length;
    const char *written;   /**< the name as it is there, without escapes */
    const dc_json *holder; /**< the object that a definition's earlier names go in, a label's array,
                                or what a member or a choice is one of */
    const dc__field *field;
    const dc_type *type;  /**< what it is a field, a name, an operator or a value of */
    dc__outline *parent;  /**< what it is a child or a state of */
    uint32_t layer_count; /**< of that parent's, which count here */
    bool needs_instances; /**< an abstract prefab will not do */
} dc__mention;

typedef struct dc__walk dc__walk;

/** The mention, and the walk's site, last until it returns. */
typedef void dc__mention_fn(dc__walk *walk, const dc__mention *mention);

/** Start one with dc__walk_open. It works in the scope's arena. */
struct dc__walk {
    dc__scope *scope;
    const dc__project *project;
    dc__mention_fn *visit;
    void *user;
    const dc__map *parameters; /**< each system's `dc_type`, by its name in the manifest; or null */
    /** Unless `focus_end` is 0, parts of the source that lie outside these offsets may be skipped.
     */
    size_t focus_start;
    size_t focus_end;

    const dc__source *source; /**< which is being walked; a mention may lie in another */
    dc__site site;
    dc__outlines outlines;
    dc__outline *scene; /**< where a path that starts with "/" does */
    dc__map seen;
    uint32_t reach;      /**< how far the paths so far have climbed, as in dc__shape */
    uint32_t flow_depth; /**< of constants that are being followed */
    bool is_in_place;
};

dc__walk dc__walk_open(dc__scope *scope, const dc__project *project, dc__mention_fn *visit,
                       void *user);

/** Each of these takes a source with a root, which need not be one of the project's. */
void dc__walk_prefabs(dc__walk *walk, const dc__source *source);
void dc__walk_manifest(dc__walk *walk, const dc__source *source);
void dc__walk_scenario(dc__walk *walk, const dc__source *source);

/** The schemas of all components, in whichever files they lie. */
void dc__walk_schemas(dc__walk *walk);

/** The files and the fields that the $refs in one of the project's schema files name. */
void dc__walk_references(dc__walk *walk, const dc__source *source);

/** What can be said of a schema that is not compiled, from its keywords alone. */
void dc__walk_schema_text(dc__walk *walk, const dc__source *source);

/** The children that layers name, in every prefab where those layers end up. A path may lead
 *  somewhere only there. */
void dc__walk_children_in_place(dc__walk *walk);

/** A string such as "Loot.odds.gold". */
void dc__walk_dotted_field(dc__walk *walk, const dc_json *token);

/** A path from an entity, which may be null. Returns where it leads, or null. */
dc__outline *dc__walk_path(dc__walk *walk, const dc_json *token, dc__outline *from);

/** Each gives a symbol without a name if there is none. */
dc__symbol dc__prefab_symbol(const dc__project *project, const char *name);
dc__symbol dc__component_symbol(const dc__project *project, const char *name);
dc__symbol dc__constant_symbol(const dc__project *project, const char *name);

/** The place of an offset in the text that a mention's token stands for. */
const char *dc__mention_place(const dc__mention *mention, size_t offset);

/** Whether it names something by an earlier name. */
static inline bool dc__mention_is_earlier(const dc__mention *mention) {
    return mention->symbol.name && strcmp(mention->symbol.name, mention->written) != 0;
}

#endif
