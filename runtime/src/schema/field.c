/* What a schema says about a struct's fields, beyond their types. */
#include "base/hash.h"
#include "base/scope.h"
#include "base/suggest.h"
#include "schema/derive.h"

/* Earlier names belong to the field, so they are not taken from what its $ref leads to. */
static const dc_json *declared_earlier_names(const dc__view *view) {
    for (uint32_t i = 0; i < view->count; i++) {
        if (!view->items[i]->is_reached &&
            dc__schema_node_has(view->items[i]->node, DC__KEY_X_WAS)) {
            return dc__schema_node_value(view->items[i]->node, DC__KEY_X_WAS);
        }
    }
    return NULL;
}

void dc__field_annotate(dc__arena *arena, dc__field *field, const dc__view *view) {
    field->was = dc__json_names(arena, declared_earlier_names(view));
    field->salt = dc__hash_text(0, field->was.count ? field->was.items[0].text : field->base.name);
    field->default_from = DC__NONE;
    field->transient = dc_json_bool(dc__view_value(view, DC__KEY_X_TRANSIENT));
}

/* A look-up finds the field that has the name now, or else the first that had it. */
static void check_earlier_names(dc__scope *scope, const dc_type *type, const dc__field *field) {
    for (uint32_t i = 0; i < field->was.count; i++) {
        const dc__name name = field->was.items[i];
        const dc__field *owner = dc__type_field_named(type, name.text);
        if (owner == field || strcmp(owner->base.name, name.text) == 0) {
            continue;
        }
        const dc__name *claim = owner->was.items;
        while (strcmp(claim->text, name.text) != 0) {
            claim++;
        }
        dc__diagnose_as(
            scope, (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, name.at, claim->at},
            "the field \"%s\" also claims the earlier name \"%s\"", owner->base.name, name.text);
    }
}

static void report_unknown(dc__scope *scope, const dc_type *type, const char *keyword,
                           const dc_json *name) {
    if (!type->rule->broken) {
        dc__error(scope, DC_INVALID_SCHEMA, name->at,
                  "\"%s\" names \"%s\", which is not one of the \"properties\"%s", keyword,
                  name->string,
                  dc__did_you_mean(scope, dc__type_suggest(scope, type, name->string)));
    }
}

static void link_default(dc__scope *scope, const dc_type *type, dc__field *fields,
                         const dc__view *views, uint32_t index) {
    const dc_json *name = dc__view_value(&views[index], DC__KEY_X_DEFAULT_FROM);
    if (!name) {
        return;
    }
    const dc__field *sibling = dc__type_field_named(type, name->string);
    if (!sibling) {
        report_unknown(scope, type, name->key, name);
        return;
    }
    const uint32_t source = (uint32_t)(sibling - fields);
    const dc_field *field = &fields[index].base;
    if (dc__view_value(&views[source], DC__KEY_X_DEFAULT_FROM)) {
        dc__error(scope, DC_INVALID_SCHEMA, name->at,
                  "\"%s\" cannot take its default from \"%s\", which has an \"x-default-from\" too",
                  field->name, name->string);
    } else if (dc__type_same_layout(field->type, sibling->base.type)) {
        fields[index].default_from = source;
        fields[source].is_followed = true;
    } else if (!field->type->rule->broken && !sibling->base.type->rule->broken) {
        dc__error(scope, DC_INVALID_SCHEMA, name->at,
                  "\"%s\" (%s) cannot take its default from \"%s\" (%s), which is stored "
                  "differently",
                  field->name, dc__kind_name(field->type->kind), name->string,
                  dc__kind_name(sibling->base.type->kind));
    }
}

/* Other fields may share the type, so this one gets a copy. */
static void doubt_default(dc__arena *arena, dc_field *field) {
    static const dc_json POISONED = {.kind = DC__JSON_POISONED};
    dc_type *type = dc__arena_copy(arena, field->type, sizeof *type);
    type->fallback = &POISONED;
    field->type = type;
}

/* A struct is closed, so no value could have a required field that it does not declare. */
static void check_required(dc__scope *scope, const dc_type *type, const dc_json *required) {
    for (uint32_t i = 0; required && i < required->count; i++) {
        const dc_json *name = &required->items[i];
        const dc__field *field = dc__type_field_named(type, name->string);
        if (!field) {
            report_unknown(scope, type, required->key, name);
        } else if (strcmp(field->base.name, name->string) != 0) {
            dc__error(scope, DC_INVALID_SCHEMA, name->at,
                      "\"required\" names \"%s\", which is now called \"%s\"", name->string,
                      field->base.name);
        }
    }
}

void dc__fields_link(dc__arena *arena, const dc_type *type, dc__field *fields,
                     const dc__view *views, const dc__view *view) {
    dc__scope *scope = arena->scope;
    for (uint32_t i = 0; i < type->count; i++) {
        check_earlier_names(scope, type, &fields[i]);
        link_default(scope, type, fields, views, i);
        if (fields[i].default_from == DC__NONE &&
            dc__view_value(&views[i], DC__KEY_X_DEFAULT_FROM)) {
            doubt_default(arena, &fields[i].base);
        }
    }
    for (uint32_t i = 0; i < view->count; i++) {
        check_required(scope, type, dc__schema_node_value(view->items[i]->node, DC__KEY_REQUIRED));
    }
}
