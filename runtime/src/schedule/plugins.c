#include "schedule/plugins.h"

#include "base/scope.h"
#include "diecast/plugin.h"
#include "os/file.h"
#include "os/library.h"
#include "os/path.h"

typedef dc_status entry_fn(dc_world *world);

/* One plugin that is being loaded. */
typedef struct attempt {
    dc__scope *scope;
    dc__plugin_loader *loader;
    dc__name name;
    const char *path;
} attempt;

static const dc__plugin *refuse(const attempt *self, const char *reason) {
    dc__error(self->scope, DC_PLUGIN_ERROR, self->name.at, "cannot load the plugin \"%s\": %s",
              self->path, reason);
    return NULL;
}

#ifdef DIECAST_WITHOUT_PLUGINS

static const dc__plugin *read_plugin(const attempt *self, const dc__plugin *loaded) {
    (void)loaded;
    return refuse(self, "this build has no plugin loader: DIECAST_WITH_PLUGINS was off");
}

#else

static void close_library(const dc_allocator *allocator, void *library) {
    (void)allocator;
    dc__library_close(library);
}

static void free_registry(const dc_allocator *allocator, void *registry) {
    (void)allocator;
    dc__registry_free(registry);
}

/* Lets a library register. Returns null, or the reason why it is no good. */
static const char *enter(const attempt *self, dc__library *library, dc__registry *registry) {
    dc__arena *arena = &self->scope->arena;
    const uint32_t *abi = dc__library_symbol(library, "dc_plugin_abi");
    const void *symbol = dc__library_symbol(library, "dc_plugin_load");
    if (abi && *abi != DC_PLUGIN_ABI) {
        return dc__arena_format(arena, "it was built for plugin ABI %u, and this is %d; rebuild it",
                                (unsigned)*abi, DC_PLUGIN_ABI);
    }
    if (!abi || !symbol) {
        return "it has no DC_PLUGIN function";
    }
    entry_fn *entry = NULL;
    memcpy((void *)&entry, (const void *)&symbol, sizeof entry);
    self->loader->loading = registry;
    dc__store_lock(self->loader->store);
    const dc_status status = entry(self->loader->world);
    dc__store_unlock(self->loader->store);
    self->loader->loading = NULL;
    if (registry->failure == DC_OUT_OF_MEMORY) {
        dc__scope_abandon(self->scope, DC_OUT_OF_MEMORY);
    }
    if (registry->failure != DC_OK || status == DC_OK) {
        return registry->reason;
    }
    return dc__arena_format(arena, "its DC_PLUGIN function returned %s", dc_status_name(status));
}

static const dc__plugin *open_plugin(const attempt *self, const dc__file_contents *contents,
                                     uint64_t hash) {
    dc__region *region = dc__region_new(self->scope);
    dc__plugin *plugin = DC__NEW(&region->arena, dc__plugin);
    *plugin = (dc__plugin){.region = region,
                           .path = dc__arena_strdup(&region->arena, self->path),
                           .hash = hash,
                           .registry = {.allocator = &self->loader->desc->allocator}};
    dc__library_problem problem;
    dc__library *library = DC__NEW(&region->arena, dc__library);
    if (!dc__library_open(library, contents->bytes, contents->length, &problem)) {
        return refuse(self, problem.text);
    }
    dc__arena_defer(&region->arena, close_library, library);
    dc__arena_defer(&region->arena, free_registry, &plugin->registry);
    const char *reason = enter(self, library, &plugin->registry);
    return reason ? refuse(self, reason) : plugin;
}

/* Returns `loaded` if the file is still what that was loaded from. */
static const dc__plugin *read_plugin(const attempt *self, const dc__plugin *loaded) {
    dc__scope *scope = self->scope;
    const dc_world_desc *desc = self->loader->desc;
    const bool was_behind = self->loader->is_behind;
    self->loader->is_behind = true;
    const char *path = dc__path_join(&scope->arena, desc->project, self->path);
    const dc__file_contents contents = dc__file_read(scope->allocator, path, UINT32_MAX);
    if (contents.outcome == DC__READ_NO_MEMORY) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    if (contents.outcome != DC__READ_OK) {
        return refuse(self, contents.reason);
    }
    dc__arena_defer(&scope->arena, dc__free, contents.bytes);
    const uint64_t hash = dc__file_hash(&contents);
    if (loaded && loaded->hash == hash) {
        self->loader->is_behind = was_behind;
        return loaded;
    }
    return open_plugin(self, &contents, hash);
}

#endif

static const dc__plugin *find_plugin(dc__plugins plugins, const char *path) {
    for (uint32_t i = 0; i < plugins.count; i++) {
        if (strcmp(plugins.items[i].plugin->path, path) == 0) {
            return plugins.items[i].plugin;
        }
    }
    return NULL;
}

dc__plugins dc__plugins_load(dc__scope *scope, dc__plugin_loader *loader, const dc__files *files,
                             dc__plugins committed) {
    if (loader->desc->no_plugins) {
        return (dc__plugins){0};
    }
    dc__arena *arena = &scope->arena;
    const dc__name_list names = files->manifest->plugins;
    dc__listed_plugin *items = DC__NEW_ARRAY(arena, dc__listed_plugin, names.count);
    dc__plugins plugins = {.items = items, .is_complete = true};
    const bool looks_at_all = loader->is_behind;
    for (uint32_t i = 0; i < names.count; i++) {
        const char *path = dc__path_normalise(
            arena, dc__arena_format(arena, "%s%s", names.items[i].text, DC__LIBRARY_SUFFIX));
        if (find_plugin(plugins, path)) {
            continue;
        }
        const dc__plugin *plugin = find_plugin(committed, path);
        if (!plugin || looks_at_all || dc__files_may_have_changed(files, path)) {
            plugin = read_plugin(&(attempt){scope, loader, names.items[i], path}, plugin);
        }
        if (plugin) {
            items[plugins.count++] = (dc__listed_plugin){names.items[i], plugin};
        } else {
            plugins.is_complete = false;
        }
    }
    return plugins;
}
