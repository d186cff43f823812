/* The types that only format 2 has: optionals, unions, tuples, and enums of alternatives. */
#include "base/scope.h"
#include "schema/derivation.h"
#include "schema/variant.h"

/* One of the alternatives of an `anyOf` or a `oneOf`, other than null. */
typedef struct alternative {
    dc__view view;
    dc__view constant; /* the schemas that give its names: its own, or its tag's */
} alternative;

typedef DC__LIST(alternative) alternative_list;

/* The type that is being derived. */
typedef struct subject {
    dc__derivation *work;
    const dc__type_slot *place;
    const dc__view *view;
    dc_type *type;
    dc__derived *result;
    const dc__clause *choice;
    alternative_list alternatives;
} subject;

static void list_alternatives(subject *at) {
    const dc__view_entry *holder = NULL;
    at->choice = dc__view_alternatives(at->view, &holder);
    for (uint32_t i = 0; at->choice && i < at->choice->value->count; i++) {
        if (!dc__schema_node_is_null(at->choice->nodes[i])) {
            dc__view declaration = {0};
            dc__derivation_add(at->work, &declaration, at->choice->nodes[i], holder);
            const dc__view view = dc__derivation_view(at->work, &declaration);
            DC__PUSH(&at->work->scope->temp, &at->alternatives, (alternative){view, view});
        }
    }
}

/* Enums */

/* The strings that are all of a view's values. None if it has other values. */
static dc__name_list names_of(dc__arena *arena, const dc__view *view) {
    const dc_json *values = dc__view_value(view, DC__KEY_CONST);
    if (values) {
        return dc_json_string(values) ? dc__json_names(arena, values) : (dc__name_list){0};
    }
    values = dc__view_value(view, DC__KEY_ENUM);
    for (size_t i = 0; i < dc_json_count(values); i++) {
        if (values->items[i].kind != DC_JSON_STRING) {
            return (dc__name_list){0};
        }
    }
    return dc__json_names(arena, values);
}

static bool are_names(const subject *at) {
    bool are = at->alternatives.count > 0;
    for (uint32_t i = 0; are && i < at->alternatives.count; i++) {
        are = names_of(&at->work->scope->temp, &at->alternatives.items[i].view).count > 0;
    }
    return are;
}

static void check_spellings(dc__scope *scope, const dc_type *type) {
    dc__map claims = {0};
    for (uint32_t i = 0; i < type->count; i++) {
        for (uint32_t j = 0; j < type->earlier[i].count; j++) {
            const dc__name name = type->earlier[i].items[j];
            dc__map_entry *claim = dc__map_put_text(&scope->temp, &claims, name.text);
            if (claim->number && claim->number != i + 1) {
                dc__error(scope, DC_DUPLICATE_NAME, name.at,
                          "\"%s\" also claims the earlier spelling \"%s\"",
                          type->names[claim->number - 1], name.text);
            }
            claim->number = i + 1;
        }
    }
}

/* Makes a type the enum of all the alternatives' names. */
static void gather_names(const subject *at, dc_type *type) {
    dc__arena *arena = at->work->arena;
    dc__arena *temp = &at->work->scope->temp;
    DC__LIST(const char *) all = {0};
    DC__LIST(dc__name_list) earlier = {0};
    dc__map seen = {0};
    for (uint32_t i = 0; i < at->alternatives.count; i++) {
        const dc__view *view = &at->alternatives.items[i].constant;
        const dc__name_list names = names_of(temp, view);
        const dc_json *was = names.count == 1 ? dc__view_value(view, DC__KEY_X_WAS) : NULL;
        for (uint32_t j = 0; j < names.count; j++) {
            if (dc__map_put_text(temp, &seen, names.items[j].text)->number++ == 0) {
                DC__PUSH(arena, &all, names.items[j].text);
                DC__PUSH(arena, &earlier, dc__json_names(arena, was));
            }
        }
    }
    type->kind = DC_KIND_ENUM;
    type->count = all.count;
    type->names = all.items;
    type->earlier = earlier.items;
    check_spellings(at->work->scope, type);
}

/* A lone `const` among alternatives is an enum too. */
static void list_sole_name(subject *at) {
    for (uint32_t i = 0; i < 2 * at->view->count && at->alternatives.count == 0; i++) {
        const dc__view_entry *holder = at->view->items[i / 2];
        const dc__clause *clause =
            dc__schema_node_clause(holder->node, i % 2 ? DC__KEY_ANY_OF : DC__KEY_ONE_OF);
        const dc__schema_node *sole = clause ? dc__clause_sole(clause) : NULL;
        if (sole && dc_json_string(dc__schema_node_value(sole, DC__KEY_CONST))) {
            dc__view view = {0};
            dc__derivation_add(at->work, &view, sole, holder);
            DC__PUSH(&at->work->scope->temp, &at->alternatives, (alternative){view, view});
        }
    }
}

/* Unions */

static dc__view property_view(dc__derivation *work, const dc__view *view, const char *name) {
    dc__view declarations = {0};
    for (uint32_t i = 0; i < view->count; i++) {
        const dc__clause *clause = dc__schema_node_clause(view->items[i]->node, DC__KEY_PROPERTIES);
        const uint32_t index = clause ? dc__clause_find(clause, name) : DC__NONE;
        if (index != DC__NONE) {
            dc__derivation_add(work, &declarations, clause->nodes[index], view->items[i]);
        }
    }
    return dc__derivation_view(work, &declarations);
}

/* Whether each alternative fixes a property to a string of its own. */
static bool try_tag(const subject *at, const char *property) {
    dc__arena *temp = &at->work->scope->temp;
    dc__map seen = {0};
    for (uint32_t i = 0; i < at->alternatives.count; i++) {
        alternative *each = &at->alternatives.items[i];
        each->constant = property_view(at->work, &each->view, property);
        const dc__name_list names = names_of(temp, &each->constant);
        if (names.count != 1 || dc__map_put_text(temp, &seen, names.items[0].text)->number++) {
            return false;
        }
    }
    return true;
}

/* Where an alternative's struct is declared: by itself, and by what stands beside the list. */
static dc__type_slot slot_of(const subject *at, const alternative *each) {
    dc__arena *temp = &at->work->scope->temp;
    dc__type_slot slot = {
        .policy = at->type->policy,
        .label = at->place->label,
        .is_held = true,
        .choice = at->choice,
        .fallback = dc__view_value(&each->view, DC__KEY_DEFAULT),
    };
    DC__PUSH(temp, &slot.declarations, each->view.items[0]);
    for (uint32_t i = 0; i < at->place->declarations.count; i++) {
        DC__PUSH(temp, &slot.declarations, at->place->declarations.items[i]);
    }
    return slot;
}

static bool are_structs(const subject *at) {
    uint32_t length = 0;
    bool are = at->alternatives.count > 1;
    for (uint32_t i = 0; are && !at->work->stopped && i < at->alternatives.count; i++) {
        const alternative *each = &at->alternatives.items[i];
        const dc__type_slot slot = slot_of(at, each);
        const dc__view whole = dc__derivation_view(at->work, &slot.declarations);
        are = dc__view_kind_2(&each->view, &length) == DC_KIND_STRUCT &&
              dc__view_kind_2(&whole, &length) == DC_KIND_STRUCT &&
              !dc__derivation_recurs(at->work, &whole);
    }
    return are && !at->work->stopped;
}

/* The property that `discriminator` names, or else the first that serves; or null. */
static const char *find_tag(const subject *at) {
    if (!are_structs(at)) {
        return NULL;
    }
    for (uint32_t i = 0; i < at->view->count; i++) {
        const dc_json *stated = dc_json_find(at->view->items[i]->node->json, "discriminator");
        const char *name =
            dc_json_string(dc_json_string(stated) ? stated : dc_json_find(stated, "propertyName"));
        if (name && try_tag(at, name)) {
            return name;
        }
    }
    const dc__view *first = &at->alternatives.items[0].view;
    for (uint32_t i = first->count; i-- > 0;) {
        const dc_json *fields = dc__schema_node_value(first->items[i]->node, DC__KEY_PROPERTIES);
        for (uint32_t j = 0; fields && j < fields->count; j++) {
            if (try_tag(at, fields->items[j].key)) {
                return fields->items[j].key;
            }
        }
    }
    return NULL;
}

static dc__field *derive_union(const subject *at, const char *property) {
    dc__derivation *work = at->work;
    const uint32_t count = at->alternatives.count;
    dc_type *tag = DC__NEW(work->arena, dc_type);
    gather_names(at, tag);
    dc__type_lay_out(work->arena, tag, NULL, UINT32_MAX);
    const dc_type **types = DC__NEW_ARRAY(&work->scope->temp, const dc_type *, count);
    for (uint32_t i = 0; i < count && !work->stopped; i++) {
        const dc__type_slot slot = slot_of(at, &at->alternatives.items[i]);
        const dc__derived part = dc__derive(work, &slot);
        dc__derived_absorb(at->result, &part, 1);
        types[i] = part.type;
    }
    at->type->count = count + 1;
    at->type->needs_tag = at->place->is_item;
    return dc__union_fields(work->arena, (dc_field){property, tag}, types);
}

/* Optionals and tuples */

/* A default beside null is the value's own, and any other is the optional's. */
static const dc_json *default_among(const dc__view *view, bool is_beside_null) {
    for (uint32_t i = 0; i < view->count; i++) {
        const dc_json *value = dc__schema_node_value(view->items[i]->node, DC__KEY_DEFAULT);
        if (value && view->items[i]->is_beside_null == is_beside_null) {
            return value;
        }
    }
    return NULL;
}

/* Null if the value is `json`, which holds null itself. */
static dc__field *derive_optional(const subject *at) {
    dc__type_slot slot = *at->place;
    slot.is_held = true;
    const dc__derived part = dc__derive(at->work, &slot);
    if (at->work->stopped || part.type->kind == DC_KIND_JSON) {
        at->type->kind = DC_KIND_JSON;
        return NULL;
    }
    dc__derived_absorb(at->result, &part, 1);
    at->type->kind = DC_KIND_OPTIONAL;
    at->type->count = 2;
    at->type->fallback = default_among(at->view, false);
    return dc__optional_fields(at->work->arena, part.type);
}

static dc__derived derive_tuple_item(const subject *at, uint32_t index) {
    dc__type_slot slot = {.policy = at->type->policy, .label = at->place->label};
    for (uint32_t i = 0; i < at->view->count; i++) {
        const dc__schema_node *holder = at->view->items[i]->node;
        const dc__clause *prefix = dc__schema_node_clause(holder, DC__KEY_PREFIX_ITEMS);
        const dc__schema_node *node = prefix && index < prefix->value->count
                                          ? prefix->nodes[index]
                                          : dc__schema_node_child(holder, DC__KEY_ITEMS);
        if (node) {
            dc__derivation_add(at->work, &slot.declarations, node, at->view->items[i]);
        }
    }
    return dc__derive(at->work, &slot);
}

/* It is `json` unless its items are all stored alike. */
static void derive_tuple(const subject *at) {
    dc_type *type = at->type;
    const dc_type **items = DC__NEW_ARRAY(at->work->arena, const dc_type *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const dc__derived part = derive_tuple_item(at, i);
        items[i] = part.type;
        if (at->work->stopped || !dc__type_same_layout(items[0], items[i])) {
            type->kind = DC_KIND_JSON;
            type->count = 0;
            return;
        }
        dc__derived_absorb(at->result, &part, 1);
    }
    type->item = items[0];
    type->items = items;
}

bool dc__derive_format_2(dc__derivation *work, const dc__type_slot *place, const dc__view *view,
                         dc__derived *result, dc__field **fields) {
    dc_type *type = (dc_type *)result->type;
    subject at = {work, place, view, type, result};
    type->kind = dc__view_kind_2(view, &type->count);
    if (place->is_held) {
        type->fallback = place->choice ? place->fallback : default_among(view, true);
    }
    const bool is_reference = type->kind == DC_KIND_PREFAB || type->kind == DC_KIND_ENTITY;
    if (place->choice || is_reference) {
        return false;
    }
    if (!place->is_held && dc__view_is_nullable(view)) {
        type->count = 0;
        *fields = derive_optional(&at);
    } else if (type->kind == DC_KIND_ARRAY && dc__view_value(view, DC__KEY_PREFIX_ITEMS)) {
        derive_tuple(&at);
        return true;
    } else if (type->kind == DC_KIND_JSON || type->kind == DC_KIND_STRING ||
               type->kind == DC_KIND_STRUCT) {
        list_alternatives(&at);
        list_sole_name(&at);
        if (type->kind != DC_KIND_STRUCT && are_names(&at)) {
            gather_names(&at, type);
            return true;
        }
        const char *tag = find_tag(&at);
        type->kind = tag ? DC_KIND_UNION : type->kind;
        *fields = tag ? derive_union(&at, tag) : NULL;
    }
    /* What a layer states of a variant is in part checked only on concrete prefabs. */
    result->asserts |= *fields != NULL;
    result->asserts_jointly |= *fields != NULL;
    return *fields != NULL;
}
