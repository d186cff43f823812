#include "reload/candidate.h"

#include "os/clock.h"
#include "reload/settings.h"
#include "shape/node_range.h"

static void visit_regions(const dc__baseline *baseline, void (*visit)(dc__region *region)) {
    dc__region *const regions[] = {baseline->project ? baseline->project->region : NULL,
                                   baseline->latest_files ? baseline->latest_files->region : NULL,
                                   baseline->layouts.region, baseline->options.region};
    for (size_t i = 0; i < DC__COUNT_OF(regions); i++) {
        if (regions[i]) {
            visit(regions[i]);
        }
    }
}

void dc__baseline_retain(const dc__baseline *baseline) {
    visit_regions(baseline, dc__region_retain);
}

void dc__baseline_release(const dc__baseline *baseline) {
    visit_regions(baseline, dc__region_release);
}

void dc__candidate_open(dc__candidate *candidate, const dc_allocator *allocator,
                        const dc__baseline *baseline) {
    *candidate = (dc__candidate){.baseline = *baseline};
    dc__baseline_retain(baseline);
    dc__scope_open(&candidate->scope, allocator);
}

void dc__candidate_close(dc__candidate *candidate) {
    dc__scope_close(&candidate->scope);
    dc__baseline_release(&candidate->baseline);
}

/* Less the warnings that the manifest allows. */
static void report_unless_allowed(dc__candidate *candidate, dc__diagnostic_list all,
                                  dc__source_list sources) {
    dc__diagnostic_list kept = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.items[i].severity == DC_SEVERITY_ERROR ||
            !dc__manifest_allows(candidate->files->manifest, all.items[i].code)) {
            DC__PUSH(&candidate->scope.arena, &kept, all.items[i]);
        }
    }
    dc__report_add(&candidate->scope, candidate->report, kept, sources);
}

void dc__candidate_report(dc__candidate *candidate, dc__diagnostic_list others) {
    dc__scope *scope = &candidate->scope;
    const dc__diagnostic_list all = scope->diagnostics.raised;
    if (others.count == 0 && all.count == candidate->reported) {
        return;
    }
    const dc__source_list sources = dc__files_sources(scope, candidate->files);
    if (all.count > candidate->reported) {
        report_unless_allowed(
            candidate,
            (dc__diagnostic_list){all.items + candidate->reported, all.count - candidate->reported},
            sources);
    }
    report_unless_allowed(candidate, others, sources);
    candidate->reported = all.count;
}

static dc__stage_layouts make_layouts(dc__scope *scope, const dc__project *project) {
    const dc__schemas *schemas = project->schemas;
    const dc__defaults *defaults = project->catalog->defaults;
    dc__region *region = dc__region_new(scope);
    dc__region_hold(region, schemas->region);
    dc__region_hold(region, defaults->region);
    dc__layout *layouts = DC__NEW_ARRAY(&region->arena, dc__layout, schemas->names.count);
    const char **names = DC__NEW_ARRAY(&region->arena, const char *, schemas->names.count);
    for (uint32_t id = 1; id < schemas->names.count; id++) {
        names[id] = schemas->names.entries[id].text;
        const dc__part *part = defaults->parts[id];
        const uint32_t successor = dc__names_follow(&schemas->names, id);
        layouts[id] = part ? (dc__layout){part->type, part->image.bytes, schemas->required[id]}
                           : (dc__layout){.successor = successor == id ? 0 : successor};
    }
    return (dc__stage_layouts){region, {layouts, schemas->names.count}, names, defaults};
}

static void load(dc__scope *scope, dc__candidate *candidate) {
    const dc__compile_request *request = &candidate->request;
    const dc__project *previous = candidate->baseline.project;
    if (request->restarting) {
        candidate->files = previous->files;
        candidate->project = dc__project_with_scene(scope, previous, request->options);
        return;
    }
    dc__files *files = dc__files_read(scope, &(dc__files_request){
                                                 .system = request->system,
                                                 .committed = previous ? previous->files : NULL,
                                                 .latest = candidate->baseline.latest_files,
                                                 .paths = request->paths,
                                                 .path_count = request->path_count,
                                             });
    candidate->files = files;
    if (!files->manifest->unusable) {
        candidate->project = dc__project_load(scope, &(dc__project_request){
                                                         .previous = previous,
                                                         .files = files,
                                                         .limits = request->system->limits,
                                                         .scene = request->options.scene,
                                                         .seed = request->options.seed,
                                                         .mentioned = request->mentioned,
                                                     });
    }
}

static const dc__transition *compare_prefabs(dc__transitions *transitions, const dc__prefab *before,
                                             const dc__prefab *after) {
    const bool differs = before && after && before != after && !after->abstract;
    return differs ? dc__transition_between(transitions,
                                            (dc__transition_key){before->shape, after->shape})
                   : NULL;
}

/* Hashing the names of a scene's children is most of what a new draw costs. */
static void hash_scene_children(dc__arena *arena, const dc__transition *scene, uint64_t seed) {
    const uint64_t key = dc__root_key(seed, 0);
    const dc__node_range root = {.keys = &key};
    for (uint32_t i = 0; i < scene->children.matches.count; i++) {
        dc__match *match = &scene->children.matches.items[i];
        if (match->has_fixups && match->transition && match->transition->needs_keys) {
            const dc__node_range children =
                dc__node_range_children(&root, (dc__series){0}, scene->after, match->new_group,
                                        (dc__series){match->new_position, 1});
            match->scene_keys =
                dc__node_range_keys(arena, &root, (dc__series){0}, &children, match->count);
        }
    }
}

/* Only the world knows which prefabs have instances, so each that might is compared. */
static void compare_ahead(dc__candidate *candidate) {
    const dc__project *before = candidate->baseline.project;
    const dc__project *after = candidate->project;
    const dc__transition *scene =
        compare_prefabs(&candidate->transitions, dc__catalog_prefab(before->catalog, before->scene),
                        dc__catalog_prefab(after->catalog, after->scene));
    if (scene) {
        hash_scene_children(&candidate->scope.arena, scene, after->seed);
    }
    for (uint32_t id = 1; id < before->prefab_names->count; id++) {
        compare_prefabs(&candidate->transitions, dc__catalog_prefab(before->catalog, id),
                        dc__catalog_prefab(after->catalog, id));
    }
}

static void compile(dc__scope *scope, void *context) {
    dc__candidate *candidate = context;
    const dc__baseline *baseline = &candidate->baseline;
    load(scope, candidate);
    const dc__project *project = candidate->project;
    candidate->report = dc__report_of(scope, (dc__diagnostic_list){0}, (dc__source_list){0});
    candidate->report->summary.prefabs = project ? project->resolved_count : 0;
    dc__files_report_changes(scope, baseline->project ? baseline->project->files : NULL,
                             candidate->files, candidate->report);
    if (project && !scope->diagnostics.errors) {
        const bool same_layouts = baseline->layouts.made_from == project->catalog->defaults;
        candidate->layouts = same_layouts ? baseline->layouts : make_layouts(scope, project);
        candidate->transitions = (dc__transitions){
            .scope = scope,
            .live = baseline->layouts.layouts,
            .schemas = project->schemas,
            .converter = {dc__catalog_context(project->catalog, dc__region_new(scope)),
                          candidate->request.restoring},
            .change_log = {scope, candidate->report, {project->prefab_names}},
        };
        if (baseline->project) {
            dc__settings_compare(scope, baseline->project->manifest, project->manifest,
                                 candidate->report);
        }
        if (candidate->request.compares_ahead && baseline->project) {
            compare_ahead(candidate);
        }
    }
    dc__candidate_report(candidate, (dc__diagnostic_list){0});
}

dc_status dc__candidate_compile(dc__candidate *candidate, const dc__compile_request *request) {
    const double start = dc__clock_seconds();
    candidate->request = *request;
    const dc_status status = dc__scope_try(&candidate->scope, compile, candidate);
    candidate->seconds = dc__clock_seconds() - start;
    return status;
}
