/* What a workspace is made of. tools/workspace.h is its interface. */
#ifndef DIECAST_WORKSPACE_WORKSPACE_H
#define DIECAST_WORKSPACE_WORKSPACE_H

#include "tools/workspace.h"

#include "compiler.h"
#include "mention/mention.h"
#include "os/watcher.h"
#include "world/world.h"

/** What it points to in a region, it has retained. */
struct dc__workspace {
    dc_world *world;
    const dc__files *files;    /**< of the latest load */
    const dc__project *latest; /**< likewise; it may have errors, or be null */
    /** What answers come from: `latest`, with each file that is not JSON as it last was. */
    const dc__project *view;
    bool is_view_stale;
    dc_report *report;
    const dc__files *surveyed; /**< of the latest load of all files that found any change */
    bool has_partial_loads;    /**< since the latest of all files */
    dc__file_system saved;     /**< what the watcher reads: no unsaved text */
    dc__watcher *watcher;
    atomic_int has_changes;
    dc__region *warnings_region;
    dc__diagnostic_list warnings; /**< of the world's project, which a reload does not repeat */
    dc__scope answers[2];         /**< to the last two questions */
    uint32_t turn;
    const char *error;
};

/** What the steps of one answer share. */
typedef struct dc__question {
    dc__workspace *workspace;
    dc__scope *scope;
    const dc__project *project; /**< the view; null if there has never been a usable manifest */
    dc__source_list sources;    /**< its own, once they are needed */
    const dc__source *located;  /**< where the last place was */
} dc__question;

typedef void dc__answer_fn(dc__question *question, void *context);

dc_status dc__workspace_ask(dc__workspace *workspace, dc__answer_fn *answer, void *context);

/** Abandons the question. */
_Noreturn void dc__question_fail(dc__question *question, dc_status status, const char *format, ...)
    DC__PRINTF(3, 4);

/** A file as it is now, which may lack a root; or null. */
const dc__source *dc__question_read(dc__question *question, const char *file);

dc__file_role dc__question_role(const dc__question *question, const char *file);

/** The file of the project, or of the last good one, that a place is in; or null. */
const dc__source *dc__question_source_at(dc__question *question, const char *at);

/** From one place to another in the same value. `likely` may be null. Zero if they are nowhere. */
dc__span dc__question_span(dc__question *question, const dc__source *likely, const char *start,
                           const char *end);

dc__occurrence dc__occurrence_of(dc__question *question, const dc__walk *walk,
                                 const dc__mention *mention);

/** The question must have a project. */
dc__walk dc__question_walk(dc__question *question, dc__mention_fn *visit, void *user);

/** Walks one file, in a role that is known. Its source has a root. */
void dc__walk_source(dc__walk *walk, dc__file_role role, const dc__source *source);

/** Walks one file as it is now, whether it is JSON or not, between two offsets at least. */
void dc__walk_file(dc__question *question, dc__walk *walk, const char *file, size_t start,
                   size_t end);

void dc__walk_manifests(dc__walk *walk);

/** Walks every file, and with `children` the paths in every place where they end up. If there is an
 *  `edit`, all the values are that edit's. Returns the files that are not JSON. */
dc__source_list dc__walk_project(dc__question *question, dc__walk *walk, bool children,
                                 dc__edit *edit);

#endif
