#include "schedule/plan.h"

#include "base/hash.h"
#include "base/scope.h"
#include "base/suggest.h"

const dc__system *dc__plan_look_up(const dc__planner *planner, dc__name name, bool is_script) {
    const dc__registries all = {planner->registries, planner->registry_count};
    const dc__system *system = dc__registries_find(all, name.text, is_script);
    if (system || !planner->knows_all_code) {
        return system;
    }
    dc__suggestion suggestion = {.name = name.text};
    for (uint32_t i = 0; i < planner->registry_count; i++) {
        const dc__registry *registry = planner->registries[i];
        for (uint32_t j = 0; j < registry->count; j++) {
            if (registry->systems[j]->is_script == is_script) {
                dc__suggestion_offer(&suggestion, registry->systems[j]->desc.name);
            }
        }
    }
    dc__error(planner->scope, DC_UNKNOWN_SYSTEM, name.at, "there is no %s called \"%s\"%s",
              dc__system_noun(is_script), name.text,
              dc__did_you_mean(planner->scope, suggestion.best));
    return NULL;
}

/* Reports the first name in a plugin's registry that one before it has too. */
static void check_unique(const dc__planner *planner, uint32_t index, dc__name plugin) {
    const dc__registry *registry = planner->registries[index];
    for (uint32_t i = 0; i < registry->count; i++) {
        const dc__system *system = registry->systems[i];
        for (uint32_t earlier = 0; earlier < index; earlier++) {
            if (dc__registry_find(planner->registries[earlier], system->desc.name,
                                  system->is_script)) {
                dc__error(planner->scope, DC_PLUGIN_ERROR, plugin.at,
                          "the plugin \"%s\" registers the %s \"%s\", but that name is taken",
                          plugin.text, dc__system_noun(system->is_script), system->desc.name);
                return;
            }
        }
    }
}

static void gather_registries(dc__planner *planner, const dc__registry *host, dc__plugins plugins) {
    dc__schedule_plan *plan = planner->plan;
    const dc__registry **registries =
        DC__NEW_ARRAY(&planner->scope->arena, const dc__registry *, plugins.count + 1);
    planner->registries = registries;
    registries[planner->registry_count++] = host;
    plan->plugins = plugins;
    plan->plugins.items =
        dc__arena_copy(&plan->region->arena, plugins.items, plugins.count * sizeof *plugins.items);
    for (uint32_t i = 0; i < plugins.count; i++) {
        dc__region_hold(plan->region, plugins.items[i].plugin->region);
        registries[planner->registry_count] = &plugins.items[i].plugin->registry;
        check_unique(planner, planner->registry_count++, plugins.items[i].name);
    }
}

static dc__system_entry new_entry(const dc__planner *planner, const dc__system_config *config) {
    const dc__manifest *manifest = planner->project->manifest;
    const bool has_group = config->group != DC__NONE;
    dc__system_entry entry = {
        .info = {.name = config->name.text,
                 .use = config->use.text,
                 .group = has_group ? manifest->groups.items[config->group].text : NULL,
                 .enabled = config->enabled,
                 .every = config->every},
        .group = config->group,
        .system = config->use.text ? dc__plan_look_up(planner, config->use, false) : NULL,
        .dt = (float)(1 / manifest->tick_rate) * (float)config->every,
        .salt = dc__hash_text(planner->project->seed, config->name.text),
    };
    dc__plan_bind(planner, &entry, config);
    return entry;
}

static void add_entries(const dc__planner *planner) {
    dc__schedule_plan *plan = planner->plan;
    const dc__manifest *manifest = planner->project->manifest;
    const dc__system_configs configs = dc__system_configs_read(planner->scope, manifest);
    const uint32_t *order = dc__system_configs_order(planner->scope, &configs, manifest);
    const char *scripts_at = NULL;
    plan->entries = DC__NEW_ARRAY(&plan->region->arena, dc__system_entry, configs.count);
    for (uint32_t i = 0; i < configs.count; i++) {
        const dc__system_config *config = &configs.items[order[i]];
        dc__system_entry *entry = &plan->entries[plan->entry_count++];
        *entry = new_entry(planner, config);
        dc__map_put_text(&plan->region->arena, &plan->entries_by_name, entry->info.name)->pointer =
            entry;
        if (entry->system && entry->system->query_count > plan->most_queries) {
            plan->most_queries = entry->system->query_count;
        }
        if (entry->system && !scripts_at && strcmp(entry->info.use, "scripts") == 0) {
            scripts_at = config->use.at;
        }
    }
    if (scripts_at) {
        dc__plan_scripts(planner, scripts_at);
    }
}

static void check_host(const dc__planner *planner) {
    const dc__schemas *schemas = planner->project->schemas;
    const dc__store *store = planner->store;
    for (uint32_t i = 0; i < store->host_count; i++) {
        const char *name = store->hosts[i]->desc.name;
        const dc__component *rival =
            dc__schemas_component(schemas, dc__names_find(&schemas->names, name));
        if (rival) {
            dc__error(planner->scope, DC_DUPLICATE_NAME, rival->name.at,
                      "the program has a component of its own called \"%s\"", name);
        }
    }
    for (uint32_t i = 0; i < planner->registry_count; i++) {
        for (const dc__requirement *at = planner->registries[i]->requirements; at; at = at->next) {
            dc__needs_check(planner->scope, schemas, store, at->needs);
        }
    }
}

dc__schedule_plan *dc__plan_new(dc__scope *scope, const dc__project *project, dc__store *store,
                                const dc__registry *host, dc__plugins plugins) {
    dc__region *region = dc__region_new(scope);
    dc__region_hold(region, project->manifest->region);
    dc__region_hold(region, project->schemas->region);
    dc__schedule_plan *plan = DC__NEW(&region->arena, dc__schedule_plan);
    plan->region = region;
    plan->manifest = project->manifest;
    plan->schemas = project->schemas;
    dc__planner planner = {.scope = scope,
                           .plan = plan,
                           .project = project,
                           .store = store,
                           .knows_all_code = plugins.is_complete};
    gather_registries(&planner, host, plugins);
    add_entries(&planner);
    check_host(&planner);
    return plan;
}
