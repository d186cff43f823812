/* Binding scripts, and checking the names that a project gives them by. */
#include "base/hash.h"
#include "base/scope.h"
#include "schedule/plan.h"

typedef struct name_check {
    const dc__planner *planner;
    const dc_type *type;    /**< of the Script component */
    const dc__field *field; /**< its `names` */
} name_check;

/* Whatever has another shape is reported where prefabs are checked. */
static void check_list(const name_check *self, const dc_json *list) {
    for (uint32_t i = 0; dc_json_kind_of(list) == DC_JSON_ARRAY && i < list->count; i++) {
        const dc_json *name = &list->items[i];
        if (name->kind == DC_JSON_STRING &&
            !dc__map_find_text(&self->planner->plan->scripts, name->string)) {
            dc__plan_look_up(self->planner, dc__json_string_name(name), true);
        }
    }
}

static const dc_json *past_replace(const dc_json *value) {
    while (dc_json_find(value, "$replace")) {
        value = dc_json_find(value, "$replace");
    }
    return value;
}

static void check_statement(void *user, const dc_json *statement) {
    const name_check *self = user;
    const dc_json *fields = past_replace(statement);
    for (uint32_t i = 0; dc_json_kind_of(fields) == DC_JSON_OBJECT && i < fields->count; i++) {
        if (dc__type_field_named(self->type, fields->items[i].key) == self->field) {
            const dc_json *names = past_replace(&fields->items[i]);
            check_list(self, names);
            check_list(self, dc_json_find(names, "$append"));
        }
    }
}

static void check_names(const dc__planner *planner) {
    const dc__schemas *schemas = planner->project->schemas;
    const uint32_t id = dc__names_find(&schemas->names, "Script");
    const dc__component *component = id ? dc__schemas_component(schemas, id) : NULL;
    const dc_type *type = component ? component->type : NULL;
    name_check self = {planner, type, type ? dc__type_field_named(type, "names") : NULL};
    if (!self.field || self.field->base.type->kind != DC_KIND_LIST ||
        self.field->base.type->item->kind != DC_KIND_STRING) {
        return;
    }
    check_statement(&self, type->fallback);
    check_list(&self, self.field->base.type->fallback);
    dc__project_visit_statements(planner->project, id, check_statement, &self);
}

static void add_script(const dc__planner *planner, const dc__system *script, const char *at) {
    dc__arena *arena = &planner->plan->region->arena;
    const dc__name name = {script->desc.name, at};
    dc__system_entry *entry = DC__NEW(arena, dc__system_entry);
    entry->system = script;
    entry->salt = dc__hash_text(0, name.text);
    dc__plan_bind(planner, entry, &(dc__system_config){.name = name, .use = name});
    dc__map_put_text(arena, &planner->plan->scripts, name.text)->pointer = entry;
}

void dc__plan_scripts(const dc__planner *planner, const char *at) {
    for (uint32_t i = 0; i < planner->registry_count; i++) {
        const dc__registry *registry = planner->registries[i];
        for (uint32_t j = 0; j < registry->count; j++) {
            if (registry->systems[j]->is_script) {
                add_script(planner, registry->systems[j], at);
            }
        }
    }
    if (planner->knows_all_code) {
        check_names(planner);
    }
}
