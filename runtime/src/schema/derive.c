#include "schema/derive.h"

#include "base/scope.h"
#include "schema/derivation.h"
#include "schema/extension.h"
#include "schema/scalar.h"

#include <assert.h>

/* A few lines of $refs can describe a type with billions of parts. Equal parts share one type, so
 * its size is known before much memory is taken; the limits are for those who walk it later. */
enum {
    DEEPEST_TYPE = 512,
    LONGEST_REF_CHAIN = 1024,
    SPARE_VALUES = 1 << 20,
    SPARE_STEPS = 1 << 18
};

static void stop(dc__derivation *work, const char *reason) {
    if (!work->stopped) {
        const dc__name name = work->component->name;
        dc__error(work->scope, DC_LIMIT_EXCEEDED, name.at, "the component \"%s\" %s", name.text,
                  reason);
    }
    work->stopped = true;
}

dc__view_entry *dc__derivation_add(dc__derivation *work, dc__view *view,
                                   const dc__schema_node *node, const dc__view_entry *parent) {
    dc__view_entry *part = DC__NEW(&work->scope->temp, dc__view_entry);
    *part = (dc__view_entry){node, parent};
    DC__PUSH(&work->scope->temp, view, part);
    if (--work->steps < 0) {
        stop(work, "has too many parts once its $refs are followed");
    }
    return part;
}

static void earn_steps(dc__derivation *work, const dc__schema_node *node) {
    const uintptr_t key = (uintptr_t)node;
    if (dc__map_put_copy(&work->scope->temp, &work->met, &key, sizeof key)->number++ == 0) {
        work->steps += 8;
    }
}

static void follow_entry(dc__derivation *work, dc__view *view, const dc__view_entry *entry,
                         uint32_t depth);

static void reach(dc__derivation *work, dc__view *view, dc__view_entry next, uint32_t depth) {
    if (depth >= LONGEST_REF_CHAIN) {
        stop(work, "has a chain of more than 1024 $refs");
    }
    if (next.node && !work->stopped) {
        dc__view_entry *entry = dc__derivation_add(work, view, next.node, next.parent);
        entry->is_reached = true;
        entry->is_beside_null = next.is_beside_null || next.parent->is_beside_null;
        follow_entry(work, view, entry, depth);
    }
}

/* The last of an `allOf` is the nearest, so that the fields of the first come first. */
static void follow_entry(dc__derivation *work, dc__view *view, const dc__view_entry *entry,
                         uint32_t depth) {
    const dc__schema_node *node = entry->node;
    for (uint32_t i = node->count; i-- > 0;) {
        const dc__clause *clause = &node->clauses[i];
        const uint32_t count = dc__clause_node_count(clause);
        if (clause->keyword == DC__KEY_REF ||
            (node->is_format_2 && clause->keyword == DC__KEY_ALL_OF)) {
            for (uint32_t j = count; j-- > 0;) {
                reach(work, view, (dc__view_entry){clause->nodes[j], entry}, depth + 1);
            }
        } else if (node->is_format_2 &&
                   (clause->keyword == DC__KEY_ANY_OF || clause->keyword == DC__KEY_ONE_OF)) {
            reach(work, view, (dc__view_entry){dc__clause_sole(clause), entry, true, count > 1},
                  depth + 1);
        }
    }
}

dc__view dc__derivation_view(dc__derivation *work, const dc__view *declarations) {
    dc__view view = {0};
    for (uint32_t i = 0; i < declarations->count && !work->stopped; i++) {
        const dc__view_entry *part = declarations->items[i];
        earn_steps(work, part->node);
        DC__PUSH(&work->scope->temp, &view, part);
        follow_entry(work, &view, part, 0);
    }
    return view;
}

bool dc__derivation_recurs(dc__derivation *work, const dc__view *view) {
    uint64_t visited = 0;
    bool found = false;
    for (uint32_t i = 0; i < view->count && !found; i++) {
        const dc__view_entry *part = view->items[i];
        for (const dc__view_entry *above = part->parent; above && !found; above = above->parent) {
            found = above->node == part->node;
            visited++;
        }
    }
    work->steps -= (int64_t)(visited / 256);
    work->recursions += found;
    return found;
}

void dc__derived_absorb(dc__derived *whole, const dc__derived *part, uint32_t copies) {
    whole->values += part->values * copies;
    whole->height = part->height + 1 > whole->height ? part->height + 1 : whole->height;
    whole->asserts |= part->asserts;
    whole->asserts_jointly |= part->asserts_jointly;
}

static void derive_item(dc__derivation *work, const dc__view *view, const char *label,
                        dc_type *type, dc__derived *result) {
    const bool map = type->kind == DC_KIND_MAP;
    dc__type_slot item = {.policy = type->policy, .label = label};
    item.is_item = type->kind != DC_KIND_ARRAY && dc__type_is_format_2(type);
    for (uint32_t i = 0; i < view->count; i++) {
        const dc__schema_node *node = dc__schema_node_child(
            view->items[i]->node, map ? DC__KEY_ADDITIONAL_PROPERTIES : DC__KEY_ITEMS);
        if (node) {
            dc__derivation_add(work, &item.declarations, node, view->items[i]);
        }
    }
    const dc__derived part = dc__derive(work, &item);
    type->item = part.type;
    dc__derived_absorb(result, &part, type->kind == DC_KIND_ARRAY && type->count ? type->count : 1);
    if (part.type && (type->kind != DC_KIND_ARRAY || part.type->kind == DC_KIND_STRUCT)) {
        result->asserts_jointly = result->asserts;
    }
}

typedef DC__LIST(dc__type_slot) slot_list;

/* A target's fields come before those beside the $ref, but the nearer declaration comes first. */
static slot_list gather_fields(dc__derivation *work, const dc__view *view, dc__policy policy) {
    dc__arena *temp = &work->scope->temp;
    slot_list fields = {0};
    dc__map positions = {0};
    for (uint32_t i = view->count; i-- > 0;) {
        const dc_json *properties = dc__schema_node_value(view->items[i]->node, DC__KEY_PROPERTIES);
        for (uint32_t j = 0; properties && j < properties->count; j++) {
            dc__map_entry *position = dc__map_put_text(temp, &positions, properties->items[j].key);
            if (!position->number) {
                DC__PUSH(temp, &fields, (dc__type_slot){.policy = policy, .label = position->key});
                position->number = fields.count;
            }
        }
    }
    for (uint32_t i = 0; i < view->count && fields.items; i++) {
        const dc__clause *properties =
            dc__schema_node_clause(view->items[i]->node, DC__KEY_PROPERTIES);
        for (uint32_t j = 0; properties && j < properties->value->count; j++) {
            const char *name = properties->value->items[j].key;
            dc__type_slot *field = &fields.items[dc__map_find_text(&positions, name)->number - 1];
            work->steps++; /* given back, so that a wide struct does not stop before it earns any */
            dc__derivation_add(work, &field->declarations, properties->nodes[j], view->items[i]);
        }
    }
    return fields;
}

static void stop_too_large(dc__derivation *work) {
    stop(work, dc__arena_format(&work->scope->temp,
                                "holds more than %u bytes inline; a list is stored apart, and does "
                                "not count",
                                work->byte_limit));
}

static void derive_struct(dc__derivation *work, const dc__view *view, dc_type *type,
                          dc__derived *result) {
    const slot_list slots = gather_fields(work, view, type->policy);
    dc__field *fields = DC__NEW_ARRAY(work->arena, dc__field, slots.count);
    dc__view *views = DC__NEW_ARRAY(&work->scope->temp, dc__view, slots.count);
    type->count = slots.count;
    for (uint32_t i = 0; i < slots.count && !work->stopped; i++) {
        const dc__derived part = dc__derive(work, &slots.items[i]);
        dc__derived_absorb(result, &part, 1);
        fields[i].base = (dc_field){slots.items[i].label, part.type};
        views[i] = dc__derivation_view(work, &slots.items[i].declarations);
        work->steps -= views[i].count;
        dc__field_annotate(work->arena, &fields[i], &views[i]);
    }
    if (work->stopped) {
        return;
    }
    if (dc__type_lay_out(work->arena, type, fields, work->byte_limit)) {
        dc__fields_link(work->arena, type, fields, views, view);
    } else {
        stop_too_large(work);
    }
}

static void derive_names(dc__derivation *work, const dc__view *view, dc_type *type) {
    const dc__clause *clause = NULL;
    for (uint32_t i = 0; !clause; i++) {
        assert(view->items && i < view->count);
        clause = dc__schema_node_clause(view->items[i]->node, DC__KEY_ENUM);
    }
    const char **names = DC__NEW_ARRAY(work->arena, const char *, clause->value->count);
    for (uint32_t i = 0; i < clause->value->count; i++) {
        const char *name = clause->value->items[i].string;
        if (clause->value->items[i].kind == DC_JSON_STRING && dc__clause_find(clause, name) == i) {
            names[type->count++] = name;
        }
    }
    type->names = names;
}

static void note_assertions(const dc__view *view, dc_type *type, dc__derived *result) {
    const uint64_t own = dc__view_assertions(view, type);
    const bool single = type->kind <= DC_KIND_ENUM || type->kind == DC_KIND_ARRAY;
    const uint64_t required = type->kind == DC_KIND_STRUCT ? (uint64_t)1 << DC__KEY_REQUIRED : 0;
    type->asserts_itself = own != 0;
    type->asserts_jointly = (own & ~required) != 0;
    result->asserts |= type->asserts_itself;
    result->asserts_jointly |= !single && type->asserts_jointly;
}

static bool is_broken(const dc__view *view) {
    for (uint32_t i = 0; i < view->count; i++) {
        if (view->items[i]->node->broken) {
            return true;
        }
    }
    return false;
}

static dc_type *new_type(dc__derivation *work, const dc__type_slot *place, const dc__view *view) {
    dc_type *type = DC__NEW(work->arena, dc_type);
    dc__rule *rule = DC__NEW(work->arena, dc__rule);
    const uint32_t first = place->choice != NULL;
    const uint32_t count = place->declarations.count - first;
    const dc__schema_node **nodes = DC__NEW_ARRAY(work->arena, const dc__schema_node *, count);
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = place->declarations.items[first + i]->node;
    }
    *rule = (dc__rule){type,          nodes,
                       count,         is_broken(view),
                       place->choice, first ? place->declarations.items[0]->node : NULL};
    const dc_json *policy = dc__view_value(view, DC__KEY_X_RELOAD);
    type->rule = rule;
    type->policy = policy ? (dc__policy)dc__policy_index(policy->string) : place->policy;
    type->fallback = dc__view_value(view, DC__KEY_DEFAULT);
    return type;
}

/* What a `const` or an `enum` gives a type that has no `default`, or null. */
static const dc_json *first_value(const dc__view *view, const dc_type *type) {
    const dc_json *first = dc__view_first_value(view);
    if (!first || type->kind == DC_KIND_ENUM) {
        return NULL;
    }
    const bool fits = type->kind == DC_KIND_STRING
                          ? first->kind == DC_JSON_STRING
                          : dc__scalar_store(type, first, &(max_align_t){0});
    return fits || type->kind == DC_KIND_JSON ? first : NULL;
}

static dc__derived derive_anew(dc__derivation *work, const dc__type_slot *place,
                               const dc__view *view) {
    dc_type *type = new_type(work, place, view);
    const bool is_format_2 = view->count > 0 && view->items[0]->node->is_format_2;
    dc__field *fields = NULL;
    bool has_parts = false;
    dc__derived result = {.type = type, .values = 1};
    const bool recursive = dc__derivation_recurs(work, view);
    if (work->depth++ == 0) {
        type->kind = DC_KIND_STRUCT;
    } else if (is_format_2 && !recursive) {
        has_parts = dc__derive_format_2(work, place, view, &result, &fields);
    } else {
        type->kind = recursive ? DC_KIND_JSON : dc__view_kind(view, &type->count);
    }
    if (type->kind == DC_KIND_STRUCT) {
        derive_struct(work, view, type, &result);
    } else if (type->kind == DC_KIND_ENUM && !has_parts) {
        derive_names(work, view, type);
    } else if ((type->kind == DC_KIND_ARRAY && !has_parts) || type->kind == DC_KIND_LIST ||
               type->kind == DC_KIND_MAP) {
        derive_item(work, view, place->label, type, &result);
    }
    work->depth--;
    if (!work->stopped && type->kind != DC_KIND_STRUCT &&
        !dc__type_lay_out(work->arena, type, fields, work->byte_limit)) {
        stop_too_large(work);
    }
    if (result.values > SPARE_VALUES + 2 * (uint64_t)work->byte_limit) {
        stop(work, "has too many parts once its $refs are followed");
    }
    if (!work->stopped && is_format_2) {
        dc__type_extend(work->arena, type, view);
    }
    if (!work->stopped) {
        note_assertions(view, type, &result);
        const uint64_t errors = work->scope->diagnostics.errors;
        dc__default_check(work->scope, type, place->label, recursive || type->kind != DC_KIND_JSON);
        work->default_errors += work->scope->diagnostics.errors - errors;
        type->has_default = type->fallback != NULL;
        if (is_format_2 && !type->fallback) {
            type->fallback = first_value(view, type);
        }
    }
    return result;
}

dc__derived dc__derive(dc__derivation *work, const dc__type_slot *place) {
    const bool shareable = place->declarations.count == 1;
    const uintptr_t key[] = {shareable ? (uintptr_t)place->declarations.items[0]->node : 0,
                             place->policy, place->is_item, place->is_held};
    const dc__map_entry *known = shareable ? dc__map_find(&work->shared, key, sizeof key) : NULL;
    dc__derived result = known ? *(const dc__derived *)known->constant : (dc__derived){0};
    if (work->depth + result.height > DEEPEST_TYPE) {
        stop(work, "nests its fields more than 512 deep");
    }
    if (known || work->stopped) {
        return result;
    }
    const uint64_t recursions = work->recursions;
    const dc__view view = dc__derivation_view(work, &place->declarations);
    result = derive_anew(work, place, &view);
    if (shareable && work->recursions == recursions) {
        dc__arena *temp = &work->scope->temp;
        const dc__derived *copy = dc__arena_copy(temp, &result, sizeof result);
        dc__map_put_copy(temp, &work->shared, key, sizeof key)->constant = copy;
    }
    return result;
}

static dc__name_list gather_requirements(dc__arena *arena, const dc__view *view) {
    DC__LIST(dc__name) all = {0};
    for (uint32_t i = 0; i < view->count; i++) {
        const dc__name_list names = dc__json_names(
            &arena->scope->temp, dc__schema_node_value(view->items[i]->node, DC__KEY_X_REQUIRES));
        for (uint32_t j = 0; j < names.count; j++) {
            DC__PUSH(arena, &all, names.items[j]);
        }
    }
    return (dc__name_list){all.items, all.count};
}

void dc__component_derive(dc__component *component, const dc__schema_node *root,
                          uint32_t byte_limit) {
    dc__arena *arena = &component->region->arena;
    dc__derivation work = {arena->scope, arena, component, byte_limit, .steps = SPARE_STEPS};
    const uint64_t errors = work.scope->diagnostics.errors;
    dc__type_slot place = {.label = component->name.text};
    dc__derivation_add(&work, &place.declarations, root, NULL);
    const dc__view view = dc__derivation_view(&work, &place.declarations);
    component->requires = gather_requirements(arena, &view);
    if (work.stopped || (!is_broken(&view) && !dc__view_check_root(work.scope, &view))) {
        return;
    }
    const dc__derived result = derive_anew(&work, &place, &view);
    component->is_faulty = work.scope->diagnostics.errors != errors + work.default_errors;
    component->type = work.stopped || is_broken(&view) ? NULL : result.type;
    component->has_assertions = result.asserts;
    component->has_joint_assertions = result.asserts_jointly;
}
