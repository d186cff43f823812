/* What the names in a project mean, and where each is used: for `uses`, `rename`, `validate --fix`
 * and the language server. It answers about a project that has errors too.
 *
 * A file is a path from the project. Offsets count bytes of its text, which is UTF-8 without a byte
 * order mark. An answer lasts through the next question, and not past a load. */
#ifndef DIECAST_TOOLS_WORKSPACE_H
#define DIECAST_TOOLS_WORKSPACE_H

#include "tools/edit.h"
#include "tools/symbol.h"

typedef struct dc__workspace dc__workspace;

/** The world is `definitions_only`, outlives the workspace, and is reloaded only through it. */
DC_API dc_status dc__workspace_open(dc_world *world, dc__workspace **workspace);

/** One that is about the project as an edit found it, and is never loaded. */
DC_API dc_status dc__workspace_open_edit(dc__edit *edit, dc__workspace **workspace);

/** Null is allowed. */
DC_API void dc__workspace_close(dc__workspace *workspace);

/** Reloads the world, with dc_world_reload's result. `paths` is as in dc_reload_desc. The report
 *  lasts until the next load, and is of the whole project. With `paths` its errors are exact, but a
 *  warning that an edit elsewhere has settled may stay until a load without. */
DC_API dc_status dc__workspace_load(dc__workspace *workspace, const char *const *paths,
                                    size_t path_count, const dc_report **report);

/** Starts watching the files on disk, if the system allows that. Call it before the first load. */
DC_API void dc__workspace_watch(dc__workspace *workspace);

/** Whether files on disk may have changed since the last call. A load without `paths` finds out. */
DC_API bool dc__workspace_take_changes(dc__workspace *workspace);

/** Explains the latest failure. */
DC_API const char *dc__workspace_error(const dc__workspace *workspace);

typedef enum dc__file_role {
    DC__FILE_UNKNOWN,
    DC__FILE_MANIFEST,
    DC__FILE_MOD_MANIFEST,
    DC__FILE_SCHEMA,
    DC__FILE_PREFABS,
    DC__FILE_SCENARIO
} dc__file_role;

/** Some bytes of a file. While a file is not JSON, `text` may be the last that was. */
typedef struct dc__span {
    const char *file;
    const char *text;
    size_t start;
    size_t end;
} dc__span;

/** All of a file as it is now. The text is null if it cannot be read. */
DC_API dc_status dc__workspace_text(dc__workspace *workspace, const char *file, dc__span *out);

/** One place that names something. */
typedef struct dc__occurrence {
    dc__symbol symbol;
    dc__span span;     /**< within any quotes; empty, at the root, if the file's name gives it */
    const char *owner; /**< the prefab or the component that a definition lies in; or null */
    bool is_definition;
    bool is_whole_string;
    bool is_earlier_name;
} dc__occurrence;

/** In order of file and position. */
typedef struct dc__occurrences {
    const dc__occurrence *items;
    size_t count;
} dc__occurrences;

/** Finds a prefab, a component or a constant by name, a field as "Health.max", or a child as
 *  "Tank/Turret". Fails with the code for an unknown one of that kind. */
DC_API dc_status dc__workspace_find(dc__workspace *workspace, dc__symbol_kind kind,
                                    const char *name, dc__symbol *out);

/** Every place that names one of some symbols, their definitions included. */
DC_API dc_status dc__workspace_uses(dc__workspace *workspace, const dc__symbol *symbols,
                                    size_t count, dc__occurrences *out);

/** The names that touch some bytes of a file, also those that name nothing. */
DC_API dc_status dc__workspace_names(dc__workspace *workspace, const char *file, size_t start,
                                     size_t end, dc__occurrences *out);

/** What a file defines; with a null `file`, the prefabs, components and constants of them all. */
DC_API dc_status dc__workspace_definitions(dc__workspace *workspace, const char *file,
                                           dc__occurrences *out);

/** What one layer says of a value. */
typedef struct dc__value_layer {
    const char *layer; /**< null for a schema's default */
    const char *stated;
    dc__span span;
} dc__value_layer;

/** What stands at a place. Whatever does not apply is zero. */
typedef struct dc__explanation {
    dc__occurrence at;
    dc__span definition;
    const char *title; /**< "Health.max" */
    const char *type;
    const char *description;
    const char *value;  /**< JSON */
    const char *entity; /**< whose value it is: "Tank/Turret" */
    const dc__value_layer *layers;
    size_t layer_count;
} dc__explanation;

DC_API dc_status dc__workspace_explain(dc__workspace *workspace, const char *file, size_t offset,
                                       dc__explanation *out);

/** What an operator or an expression gives. */
typedef struct dc__outcome {
    size_t end; /**< of its object */
    const char *value;
} dc__outcome;

typedef struct dc__outcomes {
    const dc__outcome *items;
    size_t count;
} dc__outcomes;

DC_API dc_status dc__workspace_outcomes(dc__workspace *workspace, const char *file, size_t start,
                                        size_t end, dc__outcomes *out);

typedef struct dc__offer {
    dc__symbol_kind kind;
    const char *name;
    const char *spelt; /**< as it stands inside the string, before JSON's escapes */
    const char *type;
    const char *description;
} dc__offer;

/** What may stand at a place, in text that need not be JSON. */
typedef struct dc__completion {
    const dc__offer *offers;
    size_t offer_count;
    size_t start; /**< of the bytes that an offer replaces */
    size_t end;
    bool lacks_opening_quote;
    bool lacks_closing_quote;
    bool is_key;
    dc__file_role role;
    /** The values from the root down to the one at the place, for a caller that knows the keys of
     *  the file's grammar. None if nothing can stand there. */
    const dc_json *const *trail;
    size_t trail_count;
} dc__completion;

DC_API dc_status dc__workspace_complete(dc__workspace *workspace, const char *file, size_t offset,
                                        dc__completion *out);

/* These two record in an edit that was opened after the latest load. They leave a place that also
 * means something else, such as a base's path to a child that each heir defines for itself. */

/** Renames a symbol at its definition and at every use, and keeps the old name as an earlier one.
 */
DC_API dc_status dc__workspace_rename(dc__workspace *workspace, dc__edit *edit, dc__symbol symbol,
                                      const char *name);

/** Puts today's name in place of each earlier one. */
DC_API dc_status dc__workspace_fix(dc__workspace *workspace, dc__edit *edit);

#endif
