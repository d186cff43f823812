#include "schedule/registry.h"

#include "base/scope.h"
#include "schema/compile.h"

typedef struct registration {
    dc__registry *registry;
    dc_system_desc desc;
    bool is_script;
    bool is_readable; /**< the caller's descriptor had a size that we understand */
} registration;

/* Why a need makes no sense, or null. */
static const char *need_problem(const dc_need *need, bool is_script) {
    const bool has_data = need->layout != 0 || need->field;
    if ((unsigned)need->term > DC_TERM_CHANGED || (unsigned)need->kind > DC_KIND_UNION ||
        (unsigned)need->item > DC_KIND_UNION) {
        return "has an unknown term or kind";
    }
    if (need->layout != 0 && need->field) {
        return "names both a layout and a field";
    }
    if (need->writes && !has_data) {
        return "writes, but names no layout or field";
    }
    if (has_data && need->term == DC_TERM_NONE) {
        return "wants data from a component that it rules out";
    }
    if (is_script && need->term != DC_TERM_ALL && need->term != DC_TERM_OPTIONAL) {
        return "is neither DC_TERM_ALL nor DC_TERM_OPTIONAL";
    }
    return NULL;
}

static const char *copy_text(dc__arena *arena, const char *text) {
    return text ? dc__arena_strdup(arena, text) : NULL;
}

static dc__need_list copy_needs(dc__arena *arena, const char *name, const dc_need *needs,
                                bool is_script) {
    uint32_t count = 0;
    while (needs && needs[count].component) {
        count++;
    }
    dc_need *copies = DC__NEW_ARRAY(arena, dc_need, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *problem = need_problem(&needs[i], is_script);
        if (problem) {
            dc__error(arena->scope, DC_INVALID_ARGUMENT, NULL, "its need of \"%s\" %s",
                      needs[i].component, problem);
        }
        copies[i] = needs[i];
        copies[i].component = copy_text(arena, needs[i].component);
        copies[i].field = copy_text(arena, needs[i].field);
    }
    return (dc__need_list){copy_text(arena, name), copies, count};
}

static void copy_queries(dc__arena *arena, dc__system *system, const dc_system_desc *desc) {
    DC__LIST(dc__need_list) queries = {0};
    DC__PUSH(arena, &queries, copy_needs(arena, NULL, desc->needs, system->is_script));
    for (const dc_named_query *query = desc->queries; query && query->name; query++) {
        for (const dc_named_query *earlier = desc->queries; earlier != query; earlier++) {
            if (strcmp(earlier->name, query->name) == 0) {
                dc__error(arena->scope, DC_DUPLICATE_NAME, NULL, "it has two queries named \"%s\"",
                          query->name);
            }
        }
        DC__PUSH(arena, &queries, copy_needs(arena, query->name, query->needs, false));
    }
    for (uint32_t i = 0; i < queries.count; i++) {
        if (queries.items[i].count > DC_MAX_NEEDS) {
            dc__error(arena->scope, DC_INVALID_ARGUMENT, NULL,
                      "it has more than %d needs in one query", DC_MAX_NEEDS);
        }
    }
    system->queries = queries.items;
    system->query_count = queries.count;
}

static bool writes_component(dc__need_list needs, const char *component) {
    for (uint32_t i = 0; i < needs.count; i++) {
        if (needs.items[i].writes && strcmp(needs.items[i].component, component) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether one chunk's work could see another's through a named query. */
static bool chunks_interfere(const dc__system *system) {
    for (uint32_t i = 1; i < system->query_count; i++) {
        for (uint32_t j = 0; j < system->queries[i].count; j++) {
            const dc_need *need = &system->queries[i].items[j];
            const bool reads = need->layout != 0 || need->field;
            if (need->writes || (reads && writes_component(system->queries[0], need->component))) {
                return true;
            }
        }
    }
    return false;
}

static void compile_params(dc__scope *scope, dc__system *system, const dc_system_desc *desc) {
    const dc__source *source = dc__source_parse(scope, desc->name, desc->params,
                                                strlen(desc->params), (dc__read_options){0});
    dc__region_hold(system->region, source->region);
    if (!source->root) {
        return;
    }
    system->params = dc__component_compile(scope, system->desc.name, source);
    dc__region_hold(system->region, system->params->region);
    const dc_type *type = system->params->type;
    if (type && desc->params_size != 0 && desc->params_size != type->size) {
        dc__error(scope, DC_LAYOUT_MISMATCH, NULL,
                  "its parameters take %u bytes by their schema, but %zu in C", type->size,
                  desc->params_size);
    }
}

static bool check_outline(dc__scope *scope, const registration *request) {
    const dc_system_desc *desc = &request->desc;
    const int functions = (desc->chunk != NULL) + (desc->entity != NULL) + (desc->tick != NULL);
    if (!request->is_readable) {
        dc__error(scope, DC_INVALID_ARGUMENT, NULL, "its descriptor's size is not its sizeof");
    } else if (!desc->name || !dc__name_is_valid(desc->name)) {
        dc__error(scope, DC_INVALID_ARGUMENT, NULL, "it has no valid name");
    } else if (functions != 1) {
        dc__error(scope, DC_INVALID_ARGUMENT, NULL, "it must have exactly one function to run");
    } else if (dc__registry_find(request->registry, desc->name, request->is_script) ||
               dc__registries_find(request->registry->rivals, desc->name, request->is_script)) {
        dc__error(scope, DC_DUPLICATE_NAME, NULL, "that name is taken");
    }
    return !dc__first_error(scope->diagnostics.raised);
}

static dc__system *copy_system(dc__scope *scope, const registration *request) {
    dc__region *region = dc__region_new(scope);
    dc__system *system = DC__NEW(&region->arena, dc__system);
    *system =
        (dc__system){.region = region, .is_script = request->is_script, .desc = request->desc};
    system->desc.name = copy_text(&region->arena, request->desc.name);
    system->desc.needs = NULL;
    system->desc.queries = NULL;
    system->desc.params = NULL;
    copy_queries(&region->arena, system, &request->desc);
    system->desc.calling_thread = system->desc.calling_thread || chunks_interfere(system);
    if (request->desc.params) {
        compile_params(scope, system, &request->desc);
    }
    return system;
}

static void set_failure(dc__registry *registry, dc_status status, char *reason) {
    dc__free(registry->allocator, registry->reason);
    registry->failure = status;
    registry->reason = reason;
}

static void register_task(dc__scope *scope, void *context) {
    const registration *request = context;
    dc__registry *registry = request->registry;
    const dc__system *system = check_outline(scope, request) ? copy_system(scope, request) : NULL;
    const dc__diagnostic *error = dc__first_error(scope->diagnostics.raised);
    if (error) {
        const char *reason =
            dc__arena_format(&scope->arena, "the %s \"%s\" cannot be registered: %s",
                             dc__system_noun(request->is_script),
                             request->desc.name ? request->desc.name : "", error->message);
        set_failure(registry, error->code,
                    dc__scope_require(scope, dc__strdup(scope->allocator, reason)));
    } else if (system && dc__reserve(scope->allocator, (void *)&registry->systems,
                                     &registry->capacity, registry->count + 1U, sizeof(void *))) {
        dc__region_retain(system->region);
        registry->systems[registry->count++] = system;
    } else {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
}

static dc_status add(registration *request) {
    dc__registry *registry = request->registry;
    const uint32_t count = registry->count;
    dc__scope scope;
    dc__scope_open(&scope, registry->allocator);
    const dc_status abandoned = dc__scope_try(&scope, register_task, request);
    dc__scope_close(&scope);
    if (abandoned != DC_OK) {
        set_failure(registry, abandoned, NULL);
    }
    return registry->count > count ? DC_OK : registry->failure;
}

dc_status dc__registry_add_system(dc__registry *registry, const dc_system_desc *desc) {
    registration request = {.registry = registry};
    request.is_readable = dc__desc_read(&request.desc, sizeof request.desc, desc);
    return add(&request);
}

dc_status dc__registry_add_script(dc__registry *registry, const dc_script_desc *desc) {
    dc_script_desc script;
    registration request = {.registry = registry, .is_script = true};
    request.is_readable = dc__desc_read(&script, sizeof script, desc);
    request.desc = (dc_system_desc){
        .name = script.name, .needs = script.needs, .entity = script.run, .user = script.user};
    return add(&request);
}

dc__requirement *dc__requirement_new(dc__scope *scope, const dc_need *needs) {
    dc__region *region = dc__region_new(scope);
    const dc__requirement requirement = {region, copy_needs(&region->arena, NULL, needs, false)};
    return dc__arena_copy(&region->arena, &requirement, sizeof requirement);
}

void dc__registry_add_requirement(dc__registry *registry, dc__requirement *requirement) {
    dc__region_retain(requirement->region);
    requirement->next = registry->requirements;
    registry->requirements = requirement;
}

const dc__system *dc__registry_find(const dc__registry *registry, const char *name,
                                    bool is_script) {
    for (uint32_t i = 0; i < registry->count; i++) {
        const dc__system *system = registry->systems[i];
        if (system->is_script == is_script && strcmp(system->desc.name, name) == 0) {
            return system;
        }
    }
    return NULL;
}

const dc__system *dc__registries_find(dc__registries all, const char *name, bool is_script) {
    const dc__system *found = NULL;
    for (uint32_t i = 0; !found && i < all.count; i++) {
        found = dc__registry_find(all.items[i], name, is_script);
    }
    return found;
}

void dc__registry_free(dc__registry *registry) {
    for (uint32_t i = 0; i < registry->count; i++) {
        dc__region_release(registry->systems[i]->region);
    }
    while (registry->requirements) {
        dc__region *region = registry->requirements->region;
        registry->requirements = registry->requirements->next;
        dc__region_release(region);
    }
    dc__free(registry->allocator, (void *)registry->systems);
    dc__free(registry->allocator, registry->reason);
}
