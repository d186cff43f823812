#include "schedule/languages.h"

#include "base/hash.h"
#include "base/scope.h"

static const char LUA[] = "lua";

static const dc_language_desc *find_language(const dc__languages *languages, const char *name) {
    for (uint32_t i = 0; i < languages->count; i++) {
        if (strcmp(languages->items[i].name, name) == 0) {
            return &languages->items[i];
        }
    }
    return NULL;
}

dc_status dc__languages_add(dc__languages *languages, const dc_allocator *allocator,
                            const dc_language_desc *desc) {
    dc_language_desc ours;
    if (!dc__desc_read(&ours, sizeof ours, desc) || !ours.load || !ours.unload || !ours.name ||
        !dc__name_is_valid(ours.name)) {
        return DC_INVALID_ARGUMENT;
    }
    if (find_language(languages, ours.name)) {
        return DC_DUPLICATE_NAME;
    }
    const bool has_room = dc__reserve(allocator, &languages->items, &languages->capacity,
                                      languages->count + 1U, sizeof ours);
    ours.name = has_room ? dc__strdup(allocator, ours.name) : NULL;
    if (!ours.name) {
        return DC_OUT_OF_MEMORY;
    }
    languages->items[languages->count++] = ours;
    return DC_OK;
}

void dc__languages_free(dc__languages *languages, const dc_allocator *allocator) {
    for (uint32_t i = 0; i < languages->count; i++) {
        dc__free(allocator, (void *)languages->items[i].name);
    }
    dc__free(allocator, languages->items);
}

/* Errors */

/* What a dc_code really is. */
typedef struct attempt {
    dc_code code;
    dc__scope *scope;
    const dc__registry *registry;
    bool is_out_of_memory;
} attempt;

typedef struct failure {
    const dc_code *code;
    dc_status status;
    const char *file;
    uint32_t line;
    const char *message;
} failure;

/* Where the code on a line starts. */
static const char *place_of_line(const dc_code_file *file, uint32_t line) {
    const char *at = file->text;
    for (const char *end = at + file->length; line > 1 && at < end; at++) {
        line -= *at == '\n' || (*at == '\r' && at[1] != '\n');
    }
    return at + strspn(at, " \t");
}

static void diagnose(dc__scope *scope, void *context) {
    const failure *self = context;
    for (size_t i = 0; self->file && i < self->code->file_count; i++) {
        const dc_code_file *file = &self->code->files[i];
        if (strcmp(file->path, self->file) == 0) {
            dc__error(scope, self->status, place_of_line(file, self->line), "%s", self->message);
            return;
        }
    }
    if (self->file) {
        dc__error(scope, self->status, NULL, "%s:%u: %s", self->file, (unsigned)self->line,
                  self->message);
    } else {
        dc__error(scope, self->status, NULL, "%s", self->message);
    }
}

/* It has a task of its own, since no jump may cross the language's frames. */
void dc_code_fail(const dc_code *code, dc_status status, const char *file, uint32_t line,
                  const char *message) {
    attempt *self = (attempt *)code;
    if (!self || status == DC_OK) {
        return;
    }
    message = message ? message : self->registry->reason;
    failure job = {code, status, file, line, message ? message : dc_status_name(status)};
    self->is_out_of_memory |=
        status == DC_OUT_OF_MEMORY || dc__scope_try(self->scope, diagnose, &job) != DC_OK;
}

/* Loading */

typedef struct loaded_code {
    dc__plugin plugin;
    void (*unload)(void *loaded);
    void *loaded;
} loaded_code;

static void unload(const dc_allocator *allocator, void *object) {
    (void)allocator;
    loaded_code *code = object;
    if (code->loaded) {
        code->unload(code->loaded);
    }
    dc__registry_free(&code->plugin.registry);
}

/* Addresses will do, since loaded code holds what they point to. */
static uint64_t hash_inputs(const dc__project *project) {
    uint64_t hash = (uintptr_t)project->schemas;
    for (uint32_t i = 0; i < project->files->lua.count; i++) {
        const dc__code_file *file = &project->files->lua.items[i];
        hash = dc__hash_text(dc__hash_mix(hash, (uintptr_t)file->source), file->folder);
        hash = dc__hash_text(hash, file->mod ? file->mod->folder : "");
    }
    return hash;
}

static void hand_over_files(dc__region *region, const dc__project *project, attempt *self) {
    const dc__files *files = project->files;
    dc_code_file *items = DC__NEW_ARRAY(&self->scope->arena, dc_code_file, files->lua.count);
    dc__region_hold(region, project->schemas->region);
    for (uint32_t i = 0; i < files->lua.count; i++) {
        const dc__code_file *file = &files->lua.items[i];
        const dc__source *source = file->source;
        dc__region_hold(region, source->region);
        items[i] = (dc_code_file){source->path, file->folder, file->mod ? file->mod->folder : NULL,
                                  source->text, source->length};
    }
    self->code.files = items;
    self->code.file_count = files->lua.count;
}

/* Null if it failed. */
static const dc__plugin *load(dc__scope *scope, const dc__code_request *request,
                              const dc_language_desc *language, dc__registries rivals) {
    dc__plugin_loader *loader = request->loader;
    dc__region *region = dc__region_new(scope);
    loaded_code *code = DC__NEW(&region->arena, loaded_code);
    *code = (loaded_code){{region, language->name, hash_inputs(request->project),
                           .registry = {&loader->desc->allocator, .rivals = rivals}},
                          language->unload};
    dc__registry *registry = &code->plugin.registry;
    attempt self = {{loader->world, .user = language->user}, scope, registry};
    if (strcmp(language->name, LUA) == 0) {
        hand_over_files(region, request->project, &self);
    }
    dc__arena_defer(&region->arena, unload, code);

    const uint64_t errors = scope->diagnostics.errors;
    loader->loading = registry;
    dc__store_lock(loader->store);
    code->loaded = language->load(&self.code);
    dc__store_unlock(loader->store);
    loader->loading = NULL;
    registry->rivals = (dc__registries){0};
    if (scope->diagnostics.errors == errors) {
        dc_code_fail(&self.code, registry->failure, NULL, 0, NULL);
    }
    if (self.is_out_of_memory) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    return scope->diagnostics.errors == errors ? &code->plugin : NULL;
}

static const dc__plugin *find_lua(dc__plugins plugins) {
    for (uint32_t i = 0; i < plugins.count; i++) {
        if (strcmp(plugins.items[i].plugin->path, LUA) == 0) {
            return plugins.items[i].plugin;
        }
    }
    return NULL;
}

/* Code whose name a rival has taken since is loaded again, which reports that in its place. */
static bool still_serves(const dc__plugin *code, const dc__project *project,
                         dc__registries rivals) {
    bool serves = code && code->hash == hash_inputs(project);
    for (uint32_t i = 0; serves && i < code->registry.count; i++) {
        const dc__system *system = code->registry.systems[i];
        serves = !dc__registries_find(rivals, system->desc.name, system->is_script);
    }
    return serves;
}

/* Null if it failed, or if a file could not be read, which has been reported. */
static const dc__plugin *load_lua(dc__scope *scope, const dc__code_request *request,
                                  const dc_language_desc *language, dc__registries rivals) {
    const dc__files *files = request->project->files;
    for (uint32_t i = 0; i < files->lua.count; i++) {
        if (files->lua.items[i].source->faulty) {
            return NULL;
        }
    }
    const dc__plugin *code = find_lua(request->committed);
    return still_serves(code, request->project, rivals) ? code
                                                        : load(scope, request, language, rivals);
}

dc__plugins dc__languages_load(dc__scope *scope, const dc__code_request *request,
                               dc__plugins plugins) {
    const dc__languages *languages = request->languages;
    const dc__files *files = request->project->files;
    if (request->loader->desc->no_plugins) {
        return plugins;
    }
    if (files->lua.count > 0 && !find_language(languages, LUA)) {
        dc__error(scope, DC_SCRIPT_ERROR, files->lua.items[0].source->text,
                  "this program cannot run Lua: it was built without it, or does not call "
                  "dc_lua_enable");
        plugins.is_complete = false;
    }
    DC__LIST(dc__listed_plugin) all = {0};
    DC__LIST(const dc__registry *) rivals = {0};
    DC__PUSH(&scope->arena, &rivals, request->host);
    for (uint32_t i = 0; i < plugins.count; i++) {
        DC__PUSH(&scope->arena, &all, plugins.items[i]);
        DC__PUSH(&scope->arena, &rivals, &plugins.items[i].plugin->registry);
    }
    for (uint32_t i = 0; i < languages->count; i++) {
        const dc_language_desc *language = &languages->items[i];
        const bool is_lua = strcmp(language->name, LUA) == 0;
        if (is_lua && files->lua.count == 0) {
            continue;
        }
        const dc__plugin *code = (is_lua ? load_lua : load)(
            scope, request, language, (dc__registries){rivals.items, rivals.count});
        if (code) {
            DC__PUSH(&scope->arena, &all, (dc__listed_plugin){{language->name}, code});
            DC__PUSH(&scope->arena, &rivals, &code->registry);
        }
        plugins.is_complete &= code != NULL;
    }
    return (dc__plugins){all.items, all.count, plugins.is_complete};
}
