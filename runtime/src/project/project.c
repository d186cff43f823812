#include "project/project.h"

#include "check/targets.h"
#include "check/verify.h"
#include "merge/assertions.h"
#include "merge/evaluate.h"
#include "project/assets.h"
#include "project/unused.h"
#include "resolve/load.h"
#include "resolve/variant.h"

typedef struct opener {
    dc__scope *scope;
    dc__files *files;
} opener;

static const dc__source *open_file(void *user, const char *path) {
    const opener *from = user;
    return dc__files_open(from->scope, from->files, path);
}

static const dc__schemas *load_schemas(dc__scope *scope, const dc__project_request *request) {
    const dc__files *files = request->files;
    opener from = {scope, request->files};
    const dc__schema_input input = {
        .files = files->schemas.items,
        .file_count = files->schemas.count,
        .labels = files->manifest->labels,
        .labels_region = files->manifest->region,
        .format = files->manifest->format,
        .open = open_file,
        .user = &from,
        .bounds = dc__bounds_of(dc__files_system(files)),
        .component_bytes = request->limits.component_bytes,
        .incomplete = files->schemas_incomplete,
    };
    return dc__schemas_compile(scope, request->previous ? request->previous->schemas : NULL,
                               &input);
}

static uint32_t load_scene(dc__scope *scope, const dc__catalog *catalog, dc__name name,
                           const dc__project *previous) {
    if (!name.text) {
        return 0;
    }
    dc__context context = dc__catalog_context(catalog, dc__region_new(scope));
    const dc__prefab *scene =
        dc__catalog_prefab(catalog, dc__context_concrete_prefab(&context, name));
    const bool is_new =
        scene && (!previous || dc__catalog_prefab(previous->catalog, previous->scene) != scene);
    if (is_new && scene->shape->reach > 0) {
        dc__verify_prefab(&context, &(dc__fault_history){0}, scene, true);
    }
    if (is_new && !scope->diagnostics.errors) {
        dc__variants_verify_scene(scope, catalog, scene);
    }
    return scene ? scene->id : 0;
}

/* Gives a project its scene, its seed and a region. */
static const dc__project *complete(dc__scope *scope, dc__project project,
                                   const dc__project *previous, dc__scene_options options) {
    project.region = dc__region_new(scope);
    dc__region_hold(project.region, project.files->region);
    dc__region_hold(project.region, project.catalog->region);
    const dc__name scene = options.scene ? (dc__name){options.scene} : project.manifest->scene;
    project.scene = load_scene(scope, project.catalog, scene, previous);
    project.seed = options.seed ? *options.seed : project.manifest->seed;
    return dc__arena_copy(&project.region->arena, &project, sizeof project);
}

const dc__project *dc__project_load(dc__scope *scope, const dc__project_request *request) {
    const dc__files *files = request->files;
    const dc__schemas *schemas = load_schemas(scope, request);
    const dc__catalog *catalog = dc__catalog_load(
        scope, &(dc__catalog_request){
                   .previous = request->previous ? request->previous->catalog : NULL,
                   .schemas = schemas,
                   .sources = files->prefabs,
                   .mods = files->prefab_mods,
                   .mods_region = files->manifest->region,
                   .restated = files->manifest->restated,
                   .limits = request->limits,
                   .mentioned = request->mentioned,
                   .incomplete = files->prefabs_incomplete,
               });
    dc__assets_check(scope, request->files, catalog);
    if (!scope->diagnostics.errors) {
        const dc__project *previous = request->previous;
        dc__unused_report(scope, (dc__readers){files->manifest, catalog},
                          previous ? (dc__readers){previous->manifest, previous->catalog}
                                   : (dc__readers){0});
    }
    const dc__project project = {
        .files = files,
        .manifest = files->manifest,
        .schemas = schemas,
        .catalog = catalog,
        .prefab_names = &catalog->index->names,
        .resolved_count = catalog->resolved_count,
    };
    return complete(scope, project, request->previous,
                    (dc__scene_options){.scene = request->scene, .seed = request->seed});
}

const dc__project *dc__project_with_scene(dc__scope *scope, const dc__project *project,
                                          dc__scene_options options) {
    dc__project same = *project;
    same.resolved_count = 0;
    return complete(scope, same, project, options);
}

static void visit_entry(const dc__entry *entry, uint32_t component, dc__statement_fn *visit,
                        void *user) {
    for (const dc__layer *layer = entry->layers; layer; layer = layer->next_in_entry) {
        for (uint32_t i = 0; i < layer->component_count; i++) {
            if (layer->components[i].component == component) {
                visit(user, layer->components[i].json);
            }
        }
    }
}

void dc__project_visit_statements(const dc__project *project, uint32_t component,
                                  dc__statement_fn *visit, void *user) {
    const dc__prefab_files files = project->catalog->files;
    for (uint32_t i = 0; i < files.count; i++) {
        for (uint32_t j = 0; j < files.items[i]->entry_count; j++) {
            visit_entry(files.items[i]->entries[j], component, visit, user);
        }
    }
}

const void *dc__project_evaluate(dc__region *region, const dc__project *project,
                                 const dc__component *component, const dc_json *statement,
                                 const char *at) {
    dc__context context = dc__catalog_context(project->catalog, region);
    const uint64_t errors = context.scope->diagnostics.errors;
    const dc_json nothing = {.at = at, .kind = DC_JSON_OBJECT};
    const dc__stack stack = {{statement ? statement : &nothing, ""}, NULL, 1};
    const dc__part *part = dc__part_build(&context, 0, component, &stack);
    if (part->reads) {
        dc__draft draft = dc__part_draft(&context, part);
        dc__draft_evaluate(dc__environment_open(&context, NULL), &draft);
        dc__draft_check(context.scope, component, &draft, (dc__assertion_options){0});
        part = dc__part_bind(&context, part, &draft, NULL);
    }
    dc__part_check(&context, part, (dc__assertion_options){0});
    dc__targets_check_part(&(dc__targets){context.scope, project->catalog}, part);
    const bool has_failed = part->reads && context.scope->diagnostics.errors != errors;
    for (uint32_t i = 0; !has_failed && i < part->image.fixup_count; i++) {
        const dc__fixup *fixup = &part->image.fixups[i];
        dc__error(context.scope, DC_INVALID_OPERATOR,
                  fixup->path.text ? fixup->path.at : fixup->formula.at,
                  "\"%s\" belongs to no entity, so it takes no draw, step, index or entity path",
                  component->name.text);
    }
    return context.scope->diagnostics.errors == errors ? part->image.bytes : NULL;
}
