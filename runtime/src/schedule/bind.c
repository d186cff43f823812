/* Meeting a system's needs from the schemas, and its queries and parameters from the manifest. */
#include "base/hash.h"
#include "base/scope.h"
#include "base/suggest.h"
#include "schedule/plan.h"
#include "store/host.h"
#include "store/query.h"

typedef struct need_checker {
    dc__scope *scope;
    const dc__schemas *schemas;
    const dc__store *store;
    const char *who;    /**< whose needs they are, as a message starts */
    const char *at;     /**< where that is listed; null points at the schema instead */
    dc__map mismatched; /**< the names of the components that have been reported */
} need_checker;

typedef struct binder {
    const dc__planner *planner;
    const dc__system_config *config;
    need_checker checker;
} binder;

typedef DC__LIST(dc_term) term_list;

/* Needs */

static void report_mismatch(need_checker *self, const dc_need *need, const char *problem) {
    dc__scope *scope = self->scope;
    const dc__component *component = dc__schemas_component(
        self->schemas, dc__names_find(&self->schemas->names, need->component));
    const char *at = !self->at && component ? component->name.at : self->at;
    if (dc__map_put_text(&scope->arena, &self->mismatched, need->component)->number++ == 0) {
        const uint64_t subject = dc__hash_text(dc__hash_text(0, self->who), need->component);
        dc__diagnose_as(
            scope, (dc__diagnostic){DC_SEVERITY_ERROR, DC_LAYOUT_MISMATCH, at, .subject = subject},
            "%s %s", self->who, problem);
    }
}

static const char *describe(dc__arena *arena, dc_kind kind, dc_kind item, uint32_t count) {
    if (kind == 0) {
        return "a number";
    }
    const char *name = dc__kind_name(kind);
    if (kind == DC_KIND_ARRAY && count > 0) {
        return dc__arena_format(arena, "%s of %u %s", name, count,
                                item ? dc__kind_name(item) : "items");
    }
    return item ? dc__arena_format(arena, "%s of %s", name, dc__kind_name(item)) : name;
}

static bool field_fits(const dc_need *need, const dc_type *type) {
    return (need->kind ? type->kind == need->kind : dc__kind_is_number(type->kind)) &&
           (need->item == 0 || (type->item && type->item->kind == need->item)) &&
           (need->count == 0 || type->count == need->count);
}

static void bind_field(need_checker *self, const dc_need *need, const dc_type *type,
                       dc_binding *out) {
    dc__arena *arena = &self->scope->arena;
    dc_field field = {0};
    const bool exists = dc_type_find_field(type, need->field, &field) == DC_OK;
    if (exists && field_fits(need, field.type)) {
        out->kind = field.type->kind;
        out->offset = field.offset;
        return;
    }
    if (exists && (dc__type_is_in_doubt(field.type) ||
                   (field.type->item && dc__type_is_in_doubt(field.type->item)))) {
        return;
    }
    const char *actual = "the schema has no such field";
    if (exists) {
        const dc_kind item = field.type->item ? field.type->item->kind : 0;
        actual = dc__arena_format(arena, "the schema makes it %s",
                                  describe(arena, field.type->kind, item, field.type->count));
    }
    report_mismatch(self, need,
                    dc__arena_format(arena, "needs the field \"%s\" of \"%s\" as %s, but %s",
                                     need->field, need->component,
                                     describe(arena, need->kind, need->item, need->count), actual));
}

static dc_binding bind_host_need(need_checker *self, const dc_need *need, uint32_t id) {
    const uint32_t size = dc__store_host(self->store, id)->type.size;
    if (need->field || (need->layout != 0 && need->layout != size)) {
        report_mismatch(
            self, need,
            dc__arena_format(
                &self->scope->arena,
                "must take the host's component \"%s\" whole, with its size, %u, as the layout",
                need->component, size));
    }
    return (dc_binding){{id}, need->layout ? DC_KIND_STRUCT : 0, 0, size};
}

static const char *hint_for(const need_checker *self, const char *component) {
    dc__scope *scope = self->scope;
    const char *standard = dc__standard_schema_hint(&scope->arena, component);
    return *standard ? standard
                     : dc__did_you_mean(scope,
                                        dc__names_nearest(scope, &self->schemas->names, component));
}

static dc_binding bind_need(need_checker *self, const dc_need *need) {
    dc__arena *arena = &self->scope->arena;
    const dc__schemas *schemas = self->schemas;
    const uint32_t id = dc__names_find(&schemas->names, need->component);
    if (id == 0 && dc__host_find(self->store, need->component)) {
        return bind_host_need(self, need, dc__host_find(self->store, need->component));
    }
    if (id == 0) {
        if (need->term != DC_TERM_OPTIONAL && need->term != DC_TERM_NONE && !schemas->incomplete) {
            report_mismatch(self, need,
                            dc__arena_format(arena,
                                             "needs the component \"%s\", which has no schema%s",
                                             need->component, hint_for(self, need->component)));
        }
        return (dc_binding){0};
    }
    const dc__component *component = dc__schemas_component(schemas, id);
    const dc_type *type = component ? component->type : NULL;
    dc_binding binding = {.component = {id}, .stride = type ? type->size : 0};
    if (type && need->field) {
        bind_field(self, need, type, &binding);
    } else if (type && need->layout != 0 && dc__type_had_fingerprint(type, need->layout)) {
        binding.kind = DC_KIND_STRUCT;
    } else if (type && need->layout != 0 && !component->is_faulty) {
        report_mismatch(self, need,
                        dc__arena_format(arena,
                                         "was built for other fields of \"%s\" than its schema "
                                         "has; export the header again, and rebuild",
                                         need->component));
    }
    return binding;
}

void dc__needs_check(dc__scope *scope, const dc__schemas *schemas, const dc__store *store,
                     dc__need_list needs) {
    need_checker checker = {scope, schemas, store, "the program"};
    for (uint32_t i = 0; i < needs.count; i++) {
        (void)bind_need(&checker, &needs.items[i]);
    }
}

/* Queries */

static bool has_any(const term_list *terms) {
    for (uint32_t i = 0; i < terms->count; i++) {
        if (terms->items[i].kind == DC_TERM_ANY) {
            return true;
        }
    }
    return false;
}

static void narrow(const dc__planner *planner, const dc_json *narrowing, term_list *terms) {
    static const char *const KEYS[] = {"all", "any", "none", "disabled"};
    const dc_term_kind kinds[] = {DC_TERM_ALL,
                                  has_any(terms) ? DC__ARITHMETIC_ALSO_ANY : DC_TERM_ANY,
                                  DC_TERM_NONE, DC_TERM_DISABLED};
    dc__scope *scope = planner->scope;
    const dc__schemas *schemas = planner->project->schemas;
    const dc_json *found[DC__COUNT_OF(KEYS)];
    dc__json_pick(scope, narrowing, "query", KEYS, DC__COUNT_OF(KEYS), found);
    for (size_t key = 0; key < DC__COUNT_OF(KEYS); key++) {
        const dc__name_list names = dc__json_names(&scope->arena, found[key]);
        for (uint32_t i = 0; i < names.count; i++) {
            const uint32_t id = dc__schemas_look_up(scope, schemas, names.items[i]);
            DC__PUSH(&scope->arena, terms, (dc_term){{id}, kinds[key]});
        }
    }
}

static dc__bound_query bind_query(binder *self, const dc__need_list *needs,
                                  const dc_json *narrowing, bool is_script) {
    const dc__planner *planner = self->planner;
    dc__scope *scope = planner->scope;
    dc_binding *bindings = DC__NEW_ARRAY(&planner->plan->region->arena, dc_binding, needs->count);
    term_list terms = {0};
    for (uint32_t i = 0; i < needs->count; i++) {
        bindings[i] = bind_need(&self->checker, &needs->items[i]);
        if (bindings[i].component.id != 0) {
            DC__PUSH(&scope->arena, &terms, (dc_term){bindings[i].component, needs->items[i].term});
        }
    }
    if (dc_json_kind_of(narrowing) == DC_JSON_OBJECT) {
        narrow(planner, narrowing, &terms);
    }
    dc__bound_query bound = {.needs = needs, .bindings = bindings};
    if (!is_script && scope->diagnostics.errors == 0) {
        dc__scope_require_ok(
            scope, dc__query_create(planner->store, terms.items, terms.count, &bound.query));
    }
    return bound;
}

/* Sets found[i] to what the manifest says of the system's named query i. */
static void pick_narrowings(const binder *self, const dc__system *system, const dc_json **found) {
    dc__scope *scope = self->planner->scope;
    const dc_json *queries = self->config->queries;
    for (size_t i = 0; i < dc_json_count(queries); i++) {
        const dc_json *member = &queries->items[i];
        dc__suggestion suggestion = {.name = member->key};
        uint32_t query = 1;
        while (query < system->query_count &&
               strcmp(system->queries[query].name, member->key) != 0) {
            dc__suggestion_offer(&suggestion, system->queries[query++].name);
        }
        if (query < system->query_count) {
            found[query] = dc__json_expect(scope, member, DC_JSON_OBJECT) ? member : NULL;
        } else if (!dc__json_is_comment(member->key)) {
            dc__error(scope, DC_UNKNOWN_KEY, dc__json_key_at(member),
                      "the system \"%s\" has no query \"%s\"%s", system->desc.name, member->key,
                      dc__did_you_mean(scope, suggestion.best));
        }
    }
}

/* Without its system, an entry's component names can still be checked. */
static void check_narrowings(const dc__planner *planner, const dc__system_config *config) {
    term_list ignored = {0};
    if (config->query) {
        narrow(planner, config->query, &ignored);
    }
    for (size_t i = 0; i < dc_json_count(config->queries); i++) {
        const dc_json *member = &config->queries->items[i];
        if (!dc__json_is_comment(member->key) &&
            dc__json_expect(planner->scope, member, DC_JSON_OBJECT)) {
            narrow(planner, member, &ignored);
        }
    }
}

/* Parameters */

static const void *bind_params(const dc__planner *planner, const dc__system *system,
                               const dc__system_config *config) {
    if (system->params) {
        return dc__project_evaluate(planner->plan->region, planner->project, system->params,
                                    config->params, config->name.at);
    }
    for (size_t i = 0; i < dc_json_count(config->params); i++) {
        const dc_json *member = &config->params->items[i];
        if (!dc__json_is_comment(member->key)) {
            dc__error(planner->scope, DC_UNKNOWN_FIELD, dc__json_key_at(member),
                      "the system \"%s\" takes no parameters, so it has none called \"%s\"",
                      system->desc.name, member->key);
        }
    }
    return NULL;
}

void dc__plan_bind(const dc__planner *planner, dc__system_entry *entry,
                   const dc__system_config *config) {
    const dc__system *system = entry->system;
    if (!system) {
        check_narrowings(planner, config);
        return;
    }
    const char *who = dc__arena_format(&planner->scope->arena, "the %s \"%s\"",
                                       dc__system_noun(system->is_script), config->name.text);
    binder self = {
        planner,
        config,
        {planner->scope, planner->project->schemas, planner->store, who, config->use.at}};
    const dc_json **narrowings =
        DC__NEW_ARRAY(&planner->scope->arena, const dc_json *, system->query_count);
    narrowings[0] = config->query;
    pick_narrowings(&self, system, narrowings);
    dc__bound_query *queries =
        DC__NEW_ARRAY(&planner->plan->region->arena, dc__bound_query, system->query_count);
    for (uint32_t i = 0; i < system->query_count; i++) {
        queries[i] = bind_query(&self, &system->queries[i], narrowings[i], system->is_script);
    }
    entry->queries = queries;
    entry->params = bind_params(planner, system, config);
}
