/* Loading the code of the host's languages. To a plan, each one's code is one more plugin. */
#ifndef DIECAST_SCHEDULE_LANGUAGES_H
#define DIECAST_SCHEDULE_LANGUAGES_H

#include "diecast/language.h"
#include "project/project.h"
#include "schedule/plugins.h"

/** Zero is empty. */
typedef struct dc__languages {
    dc_language_desc *items; /**< which own their names */
    uint32_t count;
    uint32_t capacity;
} dc__languages;

/** Checks a descriptor, which may be null, and adds a copy of it. */
dc_status dc__languages_add(dc__languages *languages, const dc_allocator *allocator,
                            const dc_language_desc *desc);

void dc__languages_free(dc__languages *languages, const dc_allocator *allocator);

typedef struct dc__code_request {
    const dc__languages *languages;
    dc__plugin_loader *loader;
    const dc__project *project;
    const dc__registry *host;
    dc__plugins committed;
} dc__code_request;

/** Gives `plugins` and then each language's code: the committed one if it still serves. The result
 *  belongs to the scope. */
dc__plugins dc__languages_load(dc__scope *scope, const dc__code_request *request,
                               dc__plugins plugins);

#endif
