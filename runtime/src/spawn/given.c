#include "spawn/given.h"

#include "spawn/selection.h"

#include <assert.h>

const dc__given *dc__given_member(const dc__given *given, const char *name) {
    if (!given || given->whole) {
        return given;
    }
    for (uint32_t i = 0; i < given->members.count; i++) {
        if (strcmp(given->members.items[i].name, name) == 0) {
            return &given->members.items[i];
        }
    }
    return NULL;
}

static void add(dc__arena *arena, dc__given *given, dc__given member) {
    DC__PUSH(arena, &given->members, member);
}

/* From a spawn */

typedef enum share {
    NONE,
    SOME,
    ALL
} share;

typedef struct describer {
    dc__arena *arena;
    const dc__layer *layer;
    const dc_spawn_desc *desc;
    uint32_t component;
} describer;

static const dc__statement *statement_by_layer(const describer *work, const dc__draft *draft) {
    const dc__statement *last =
        draft->stated ? &draft->history.items[draft->history.count - 1] : NULL;
    return last && last->layer == work->layer->author ? last : NULL;
}

/* Whether a statement edits some rows of a list with an x-key, by their keys. */
static bool edits_rows(const dc_type *type, const dc_json *json) {
    return type->key && json->kind == DC_JSON_OBJECT && !dc_json_find(json, "$append") &&
           !dc_json_find(json, "$remove");
}

static share share_of_layer(const describer *work, const dc__draft *draft) {
    if (!draft || !statement_by_layer(work, draft)) {
        return NONE;
    }
    if (draft->held) {
        const bool is_whole = draft->is_switched || draft->replaced;
        return is_whole && !dc__draft_has_expression(draft) ? ALL
                                                            : share_of_layer(work, draft->members);
    }
    const bool merges = draft->form == DC__DRAFT_MEMBERS &&
                        (draft->type->kind == DC_KIND_STRUCT || draft->type->kind == DC_KIND_MAP ||
                         edits_rows(draft->type, statement_by_layer(work, draft)->json));
    if (dc__draft_has_expression(draft)) {
        return merges ? SOME : NONE;
    }
    const uint32_t count = draft->history.count;
    const bool replaces = draft->replaced && (count == 1 || !draft->history.items[count - 2].layer);
    return merges && !replaces ? SOME : ALL;
}

static share share_of_values(const describer *work, const dc_type *type, uint32_t offset) {
    share most = NONE;
    for (size_t i = 0; i < work->desc->value_count; i++) {
        const dc_spawn_value *value = &work->desc->values[i];
        const uint32_t end = value->size ? value->offset + value->size : DC__NONE;
        if (value->component.id == work->component && value->offset < offset + type->size &&
            offset < end) {
            const bool covers = value->offset <= offset && offset + type->size <= end;
            most = most == ALL || covers || type->kind != DC_KIND_STRUCT ? ALL : SOME;
        }
    }
    return most;
}

static void add_fields(const describer *work, dc__given *given, const dc_type *type,
                       const dc__draft *draft, uint32_t offset, bool all);

static void add_entries(const describer *work, dc__given *given, const dc__draft *map);

static void add_member(const describer *work, dc__given *given, const char *name, share how_much,
                       const dc_type *type, const dc__draft *draft, uint32_t offset) {
    dc__given member = {name, how_much == ALL};
    while (draft && draft->held) {
        draft = draft->members;
        type = draft->type;
        offset = DC__NONE;
    }
    if (how_much == SOME && dc__type_has_keys(type)) {
        assert(draft); /* only a layer gives part of a map */
        add_entries(work, &member, draft);
    } else if (how_much == SOME) {
        add_fields(work, &member, type, draft, offset, false);
    }
    if (how_much != NONE) {
        add(work->arena, given, member);
    }
}

static void add_entries(const describer *work, dc__given *given, const dc__draft *map) {
    for (uint32_t i = 0; i < map->count; i++) {
        const dc__draft *entry = &map->members[i];
        add_member(work, given, entry->key.text, share_of_layer(work, entry), entry->type, entry,
                   DC__NONE);
    }
    const dc_json *stated = statement_by_layer(work, map)->json;
    for (uint32_t i = 0; i < stated->count; i++) {
        const char *key = stated->items[i].key;
        if (stated->items[i].kind == DC_JSON_NULL) {
            add(work->arena, given, (dc__given){key + (key[0] == '$'), true});
        }
    }
}

/* `offset` is DC__NONE inside a map, where the descriptor's values do not reach. */
static void add_fields(const describer *work, dc__given *given, const dc_type *type,
                       const dc__draft *draft, uint32_t offset, bool all) {
    for (uint32_t i = 0; i < type->count; i++) {
        const dc__field *field = &type->fields[i];
        const dc__draft *member =
            draft && draft->form == DC__DRAFT_MEMBERS ? &draft->members[i] : NULL;
        const uint32_t at = offset == DC__NONE ? DC__NONE : offset + field->base.offset;
        const share by_value = at == DC__NONE ? NONE : share_of_values(work, field->base.type, at);
        share by_layer = share_of_layer(work, member);
        if (all || (member && member->follows && !dc__draft_has_expression(member) &&
                    field->default_from != DC__NONE &&
                    share_of_layer(work, &draft->members[field->default_from]) != NONE)) {
            by_layer = ALL;
        }
        add_member(work, given, field->base.name, by_layer > by_value ? by_layer : by_value,
                   field->base.type, member, at);
    }
}

static bool has_value(const dc_spawn_desc *desc, uint32_t component) {
    for (size_t i = 0; i < desc->value_count; i++) {
        if (desc->values[i].component.id == component) {
            return true;
        }
    }
    return false;
}

dc__given dc__given_of_spawn(dc__context *context, const dc__shape *shape, const dc__layer *layer,
                             const dc_spawn_desc *desc) {
    describer work = {&context->scope->arena, layer, desc};
    dc__given root = {""};
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const dc__part *part = shape->parts[i];
        const bool stated = layer && part->stack && part->stack->statement.layer == layer->author;
        if (!stated && !has_value(desc, part->id)) {
            continue;
        }
        const dc__draft draft = stated ? dc__part_draft(context, part) : (dc__draft){0};
        const bool replaced = stated && share_of_layer(&work, &draft) == ALL;
        dc__given component = {part->component->name.text};
        work.component = part->id;
        add_fields(&work, &component, part->type, stated ? &draft : NULL, 0, replaced);
        if (replaced || (stated && dc_json_find(part->stack->statement.json, "$enabled"))) {
            add(work.arena, &component, (dc__given){"$enabled", true});
        }
        add(work.arena, &root, component);
    }
    return root;
}

/* Through an edit of the schemas */

/* Of two members that lead to one name, the one that has that name now wins. */
static bool yields(const dc__given *given, const dc__given *member, const char *name) {
    return strcmp(member->name, name) != 0 && dc__given_member(given, name);
}

/* A value's type today and, for a struct reached through structs, its old one and its draft. */
typedef struct followed {
    const dc_type *type;
    const dc_type *old_type;
    const dc__draft *draft;
} followed;

static followed follow_field(followed outer, const dc__field *field) {
    const bool was_struct = outer.old_type && outer.old_type->kind == DC_KIND_STRUCT &&
                            outer.draft->form == DC__DRAFT_MEMBERS;
    const dc__field *old =
        was_struct ? dc__field_predecessor(outer.old_type, outer.type, field) : NULL;
    return old ? (followed){field->base.type, old->base.type,
                            &outer.draft->members[field - outer.type->fields]}
               : (followed){field->base.type};
}

static void add_new_followers(dc__arena *arena, dc__given *result, const dc__given *given,
                              followed at, const dc__field *sibling) {
    const bool was_struct =
        at.old_type && at.old_type->kind == DC_KIND_STRUCT && at.draft->form == DC__DRAFT_MEMBERS;
    for (uint32_t i = 0; was_struct && i < at.type->count; i++) {
        const dc__field *field = &at.type->fields[i];
        if (field->default_from == (uint32_t)(sibling - at.type->fields) &&
            !dc__given_member(given, field->base.name) &&
            !dc__field_predecessor(at.old_type, at.type, field) && at.draft->members[i].follows &&
            !at.draft->members[i].stated) {
            add(arena, result, (dc__given){field->base.name, true});
        }
    }
}

static dc__given follow_value(dc__arena *arena, const char *name, const dc__given *given,
                              followed at) {
    if (at.type && dc__kind_is_variant(at.type->kind)) {
        at = (followed){dc__type_unless_null(at.type)};
    }
    const dc_type *type = at.type;
    const bool is_struct = type && dc__kind_has_fields(type->kind);
    dc__given result = {name, given->whole || !type || (!is_struct && !dc__type_has_keys(type))};
    for (uint32_t i = 0; !result.whole && i < given->members.count; i++) {
        const dc__given *member = &given->members.items[i];
        const dc__field *field = is_struct ? dc__type_any_field(type, member->name) : NULL;
        if (field && !yields(given, member, field->base.name)) {
            add(arena, &result,
                follow_value(arena, field->base.name, member, follow_field(at, field)));
            add_new_followers(arena, &result, given, at, field);
        } else if (!is_struct || strcmp(member->name, "$enabled") == 0) {
            add(arena, &result, follow_value(arena, member->name, member, (followed){type->item}));
        }
    }
    return result;
}

static dc__given follow_component(const dc__given *given, const dc__given_change *change,
                                  uint32_t id) {
    dc__scope *scope = change->context->scope;
    const dc__component *component = change->context->schemas->components[id];
    const dc__part *part = change->shape ? dc__shape_part(change->shape, id) : NULL;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const dc__draft draft = dc__draft_component(
        change->context, component, dc__stack_statements(scope, part ? part->stack : NULL), NULL);
    const dc_type *old_type = id < change->before.count ? change->before.items[id].type : NULL;
    const dc__given result = follow_value(&scope->arena, component->name.text, given,
                                          (followed){component->type, old_type, &draft});
    dc__arena_rewind(&scope->temp, mark);
    return result;
}

dc__given dc__given_follow(const dc__given *root, const dc__given_change *change) {
    const dc__schemas *schemas = change->context->schemas;
    dc__given result = {""};
    for (uint32_t i = 0; i < root->members.count; i++) {
        const dc__given *member = &root->members.items[i];
        const uint32_t id = dc__names_find(&schemas->names, member->name);
        const dc__component *component = dc__schemas_component(schemas, id);
        if (component && !yields(root, member, component->name.text)) {
            add(&change->context->scope->arena, &result, follow_component(member, change, id));
        }
    }
    return result;
}

/* Keeping, comparing and saving */

static dc__given copy(dc__arena *arena, const dc__given *given) {
    dc__given result = {dc__arena_strdup(arena, given->name), given->whole};
    for (uint32_t i = 0; i < given->members.count; i++) {
        add(arena, &result, copy(arena, &given->members.items[i]));
    }
    return result;
}

static void keep_default(dc__kept_given *kept, const dc__part *part) {
    for (uint32_t i = 0; i < kept->defaults.count; i++) {
        part = kept->defaults.items[i] == part ? NULL : part;
    }
    if (part) {
        DC__PUSH(&kept->region->arena, &kept->defaults, part);
    }
}

dc__kept_given *dc__given_keep(dc__scope *scope, const dc__kept_given *given,
                               const dc__catalog *catalog) {
    const dc__given *root = &given->root;
    dc__region *region = dc__region_new(scope);
    dc__kept_given *kept = DC__NEW(&region->arena, dc__kept_given);
    kept->region = region;
    kept->root = copy(&region->arena, root);
    kept->layer = given->layer ? dc__arena_strdup(&region->arena, given->layer) : NULL;
    kept->selection = dc__selection_copy(&region->arena, given->selection);
    kept->became = given->became;
    dc__region_hold(region, catalog->defaults->region);
    for (uint32_t i = 0; i < root->members.count; i++) {
        const uint32_t id = dc__names_find(&catalog->schemas->names, root->members.items[i].name);
        const dc__id_list required = catalog->schemas->required[id];
        keep_default(kept, catalog->defaults->parts[id]);
        for (uint32_t j = 0; j < required.count; j++) {
            keep_default(kept, catalog->defaults->parts[required.items[j]]);
        }
    }
    return kept;
}

bool dc__given_equal(const dc__given *a, const dc__given *b) {
    bool equal = a->whole == b->whole && a->members.count == b->members.count &&
                 strcmp(a->name, b->name) == 0;
    for (uint32_t i = 0; equal && i < a->members.count; i++) {
        equal = dc__given_equal(&a->members.items[i], &b->members.items[i]);
    }
    return equal;
}

void dc__given_write(dc__writer *writer, const dc__given *given) {
    if (given->whole) {
        dc__write_bool(writer, true);
        return;
    }
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < given->members.count; i++) {
        dc__write_key(writer, given->members.items[i].name);
        dc__given_write(writer, &given->members.items[i]);
    }
    dc__write_close(writer, '}');
}

dc__given dc__given_read(dc__arena *arena, const dc_json *json) {
    dc__given given = {json->key, json->kind != DC_JSON_OBJECT};
    for (uint32_t i = 0; !given.whole && i < json->count; i++) {
        add(arena, &given, dc__given_read(arena, &json->items[i]));
    }
    return given;
}
