/* A question's way through the files: which to walk and how, and where a place is. */
#include "workspace/workspace.h"

#include "os/path.h"
#include "json/fragment.h"
#include "json/lenient.h"

static const char SCENARIOS[] = "scenarios";

/* Places */

static const dc__source *find_source(dc__source_list sources, const char *at) {
    for (uint32_t i = 0; i < sources.count; i++) {
        if (dc__source_place(sources.items[i], at)) {
            return sources.items[i];
        }
    }
    return NULL;
}

const dc__source *dc__question_source_at(dc__question *question, const char *at) {
    if (question->located && dc__source_place(question->located, at)) {
        return question->located;
    }
    if (!question->sources.items) {
        question->sources = dc__files_sources(question->scope, question->project->files);
    }
    const dc__project *good = question->workspace->world->stage->project;
    question->located = find_source(question->sources, at);
    return question->located || !good
               ? question->located
               : find_source(dc__files_sources(question->scope, good->files), at);
}

dc__span dc__question_span(dc__question *question, const dc__source *likely, const char *start,
                           const char *end) {
    const dc__source *source = likely && dc__source_place(likely, start)
                                   ? likely
                                   : dc__question_source_at(question, start);
    if (!source) {
        return (dc__span){0};
    }
    const size_t offset = (size_t)(dc__source_place(source, start) - source->text);
    return (dc__span){source->path, source->text, offset, offset + (size_t)(end - start)};
}

dc__occurrence dc__occurrence_of(dc__question *question, const dc__walk *walk,
                                 const dc__mention *mention) {
    const char *start = mention->token->at;
    const char *end = start;
    if (mention->symbol.kind == DC__SYMBOL_VALUE && !mention->in_key) {
        end = dc__json_lenient_end(start);
    } else if (mention->spelling != DC__SPELT_BY_FILE) {
        start = dc__mention_place(mention, mention->offset);
        end = dc__mention_place(mention, (size_t)mention->offset + mention->length);
    }
    const bool is_in_quotes = mention->spelling == DC__SPELT_AS_LITERAL ||
                              (mention->spelling == DC__SPELT_AS_WORD && *start == '`');
    return (dc__occurrence){
        .symbol = mention->symbol,
        .span = dc__question_span(question, walk->source, start + is_in_quotes, end - is_in_quotes),
        .owner = walk->site.owner,
        .is_definition = mention->role == DC__DEFINES,
        .is_whole_string = mention->spelling == DC__SPELT_PLAINLY,
        .is_earlier_name = mention->written && dc__mention_is_earlier(mention),
    };
}

/* Walks */

static bool is_listed(dc__source_list sources, const dc__source *source) {
    bool found = false;
    for (uint32_t i = 0; !found && i < sources.count; i++) {
        found = sources.items[i] == source;
    }
    return found;
}

static bool is_mod_manifest(const dc__manifest *manifest, const dc__source *source) {
    bool found = false;
    for (uint32_t i = 0; !found && i < manifest->mods.count; i++) {
        found = manifest->mods.items[i].manifest == source;
    }
    return found;
}

dc__file_role dc__question_role(const dc__question *question, const char *file) {
    const dc__files *files = question->project ? question->project->files : NULL;
    const dc__file_record *record = files ? dc__inventory_find(&files->inventory, file) : NULL;
    if (strcmp(file, DC__MANIFEST_PATH) == 0) {
        return DC__FILE_MANIFEST;
    }
    if (!dc__path_is_json(file)) {
        return DC__FILE_UNKNOWN;
    }
    if (!record || !record->source) {
        return dc__path_within(SCENARIOS, file) ? DC__FILE_SCENARIO : DC__FILE_UNKNOWN;
    }
    if (is_mod_manifest(files->manifest, record->source)) {
        return DC__FILE_MOD_MANIFEST;
    }
    return is_listed(files->prefabs, record->source) ? DC__FILE_PREFABS : DC__FILE_SCHEMA;
}

dc__walk dc__question_walk(dc__question *question, dc__mention_fn *visit, void *user) {
    dc__arena *arena = &question->scope->arena;
    const dc__schedule *schedule = question->workspace->world->schedule;
    dc__map *parameters = DC__NEW(arena, dc__map);
    const dc_system_info *system = NULL;
    for (size_t i = 0; (system = dc__schedule_system(schedule, i)); i++) {
        dc__map_put_text(arena, parameters, system->name)->constant =
            dc__schedule_parameters(schedule, i);
    }
    dc__walk walk = dc__walk_open(question->scope, question->project, visit, user);
    walk.parameters = parameters;
    return walk;
}

void dc__walk_source(dc__walk *walk, dc__file_role role, const dc__source *source) {
    if (role == DC__FILE_PREFABS) {
        dc__walk_prefabs(walk, source);
    } else if (role == DC__FILE_MANIFEST || role == DC__FILE_MOD_MANIFEST) {
        dc__walk_manifest(walk, source);
    } else if (role == DC__FILE_SCENARIO) {
        dc__walk_scenario(walk, source);
    } else if (role == DC__FILE_SCHEMA) {
        dc__walk_schema_text(walk, source);
    }
}

void dc__walk_file(dc__question *question, dc__walk *walk, const char *file, size_t start,
                   size_t end) {
    const dc__file_role role = dc__question_role(question, file);
    const dc__source *source = dc__question_read(question, file);
    const dc__file_record *viewed = dc__inventory_find(&walk->project->files->inventory, file);
    if (!source) {
        return;
    }
    if (!source->root) {
        dc__source *lenient = dc__arena_copy(&walk->scope->arena, source, sizeof *source);
        lenient->root = dc__json_read_leniently(&walk->scope->arena, source->text, NULL);
        source = lenient;
    } else if (viewed && viewed->source) {
        source = viewed->source;
    }
    if (role == DC__FILE_SCHEMA && viewed && source == viewed->source) {
        dc__walk_schemas(walk);
        dc__walk_references(walk, source);
    } else {
        walk->focus_start = start;
        walk->focus_end = end < source->length ? end + 1 : source->length + 1;
        dc__walk_source(walk, role, source);
    }
}

void dc__walk_manifests(dc__walk *walk) {
    const dc__manifest *manifest = walk->project->manifest;
    for (uint32_t i = 0; i <= manifest->mods.count; i++) {
        const dc__source *source = i ? manifest->mods.items[i - 1].manifest : manifest->source;
        if (source && source->root) {
            dc__walk_manifest(walk, source);
        }
    }
}

typedef DC__LIST(const dc__source *) source_list;

static void walk_scenarios(dc__question *question, dc__walk *walk, dc__edit *edit,
                           source_list *unread) {
    dc__arena *arena = &question->scope->arena;
    dc__scan_root folder = {SCENARIOS, DC__FIND_JSON};
    const dc__scan scan = dc__file_system_scan(arena, &question->workspace->world->file_system,
                                               (dc__scan_roots){&folder, 1});
    for (uint32_t i = 0; i < scan.files.count; i++) {
        const char *path = scan.files.items[i].path;
        const dc__source *source = dc__question_read(question, path);
        if (source && source->root && edit) {
            const dc__source edited = {.path = path, .text = "", .root = dc__edit_read(edit, path)};
            source = dc__arena_copy(arena, &edited, sizeof edited);
        }
        if (source && source->root) {
            dc__walk_scenario(walk, source);
        } else if (source) {
            DC__PUSH(arena, unread, source);
        }
    }
}

dc__source_list dc__walk_project(dc__question *question, dc__walk *walk, bool children,
                                 dc__edit *edit) {
    const dc__files *files = walk->project->files;
    const dc__source_list sources = dc__files_sources(question->scope, files);
    source_list unread = {0};
    dc__walk_manifests(walk);
    dc__walk_schemas(walk);
    for (uint32_t i = 0; i < files->prefabs.count; i++) {
        if (files->prefabs.items[i]->root) {
            dc__walk_prefabs(walk, files->prefabs.items[i]);
        }
    }
    for (uint32_t i = 0; i < sources.count; i++) {
        const dc__source *source = sources.items[i];
        if (source->faulty && !source->root) {
            DC__PUSH(&question->scope->arena, &unread, source);
        } else if (source->root && strstr(source->text, "\"$ref\"") &&
                   dc__question_role(question, source->path) == DC__FILE_SCHEMA) {
            dc__walk_references(walk, source);
        }
    }
    walk_scenarios(question, walk, edit, &unread);
    if (children) {
        dc__walk_children_in_place(walk);
    }
    return (dc__source_list){unread.items, unread.count};
}
