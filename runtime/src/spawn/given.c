#include "spawn/given.h"

#include "json/writer.h"

#include <assert.h>

typedef enum share {
    NONE,
    SOME,
    ALL
} share;

typedef struct describer {
    dc__writer *writer;
    const dc__layer *layer;
    const dc_spawn_desc *desc;
    uint32_t component;
} describer;

static const dc__statement *statement_by_layer(const describer *work, const dc__draft *draft) {
    const dc__statement *last =
        draft->stated ? &draft->history.items[draft->history.count - 1] : NULL;
    return last && last->layer == work->layer->author ? last : NULL;
}

static share share_of_layer(const describer *work, const dc__draft *draft) {
    if (!draft || !statement_by_layer(work, draft)) {
        return NONE;
    }
    const bool merges = draft->type->kind == DC_KIND_STRUCT || draft->type->kind == DC_KIND_MAP;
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

static void write_members(const describer *work, const dc_type *type, const dc__draft *draft,
                          uint32_t offset, bool all);

static void write_member(const describer *work, const char *name, share given, const dc_type *type,
                         const dc__draft *draft, uint32_t offset) {
    if (given == NONE) {
        return;
    }
    dc__write_key(work->writer, name);
    if (given == ALL) {
        dc__write_bool(work->writer, true);
        return;
    }
    dc__write_open(work->writer, '{');
    write_members(work, type, draft, offset, false);
    dc__write_close(work->writer, '}');
}

static void write_entries(const describer *work, const dc__draft *map) {
    for (uint32_t i = 0; i < map->count; i++) {
        const dc__draft *entry = &map->members[i];
        write_member(work, entry->key.text, share_of_layer(work, entry), entry->type, entry,
                     DC__NONE);
    }
    const dc_json *stated = statement_by_layer(work, map)->json;
    for (uint32_t i = 0; i < stated->count; i++) {
        const char *key = stated->items[i].key;
        write_member(work, key + (key[0] == '$'),
                     stated->items[i].kind == DC_JSON_NULL ? ALL : NONE, NULL, NULL, 0);
    }
}

/* `offset` is DC__NONE inside a map, where the descriptor's values do not reach. */
static void write_members(const describer *work, const dc_type *type, const dc__draft *draft,
                          uint32_t offset, bool all) {
    if (type->kind == DC_KIND_MAP) {
        assert(draft); /* only a layer gives part of a map */
        write_entries(work, draft);
        return;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        const dc__field *field = &type->fields[i];
        const dc__draft *member = draft ? &draft->members[i] : NULL;
        const uint32_t at = offset == DC__NONE ? DC__NONE : offset + field->base.offset;
        const share by_value = at == DC__NONE ? NONE : share_of_values(work, field->base.type, at);
        share given = share_of_layer(work, member);
        if (all || (member && member->follows && field->default_from != DC__NONE &&
                    share_of_layer(work, &draft->members[field->default_from]) != NONE)) {
            given = ALL;
        }
        write_member(work, field->base.name, given > by_value ? given : by_value, field->base.type,
                     member, at);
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

const char *dc__given_text(dc__context *context, const dc__shape *shape, const dc__layer *layer,
                           const dc_spawn_desc *desc) {
    dc__scope *scope = context->scope;
    describer work = {dc__writer_new(&scope->arena), layer, desc};
    dc__write_open(work.writer, '{');
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const dc__part *part = shape->parts[i];
        const bool stated = layer && part->stack && part->stack->statement.layer == layer->author;
        if (!stated && !has_value(desc, part->id)) {
            continue;
        }
        const dc__draft draft = stated ? dc__part_draft(context, part) : (dc__draft){0};
        const bool replaced = stated && share_of_layer(&work, &draft) == ALL;
        work.component = part->id;
        dc__write_key(work.writer, part->component->name.text);
        dc__write_open(work.writer, '{');
        write_members(&work, part->type, stated ? &draft : NULL, 0, replaced);
        const bool enabled =
            replaced || (stated && dc_json_find(part->stack->statement.json, "$enabled"));
        write_member(&work, "$enabled", enabled ? ALL : NONE, NULL, NULL, 0);
        dc__write_close(work.writer, '}');
    }
    dc__write_close(work.writer, '}');
    return dc__writer_take(work.writer, &scope->arena);
}

/* Of two members that lead to one name, the one that has that name now wins. */
static bool yields(const dc_json *object, const dc_json *member, const char *name) {
    for (uint32_t i = 0; strcmp(member->key, name) != 0 && i < object->count; i++) {
        if (strcmp(object->items[i].key, name) == 0) {
            return true;
        }
    }
    return false;
}

/* A value's type today and, for a struct reached through structs, its old one and its draft. */
typedef struct followed {
    const dc_type *type;
    const dc_type *old_type;
    const dc__draft *draft;
} followed;

static followed follow_field(followed outer, const dc__field *field) {
    const bool was_struct = outer.old_type && outer.old_type->kind == DC_KIND_STRUCT;
    const dc__field *old =
        was_struct ? dc__field_predecessor(outer.old_type, outer.type, field) : NULL;
    return old ? (followed){field->base.type, old->base.type,
                            &outer.draft->members[field - outer.type->fields]}
               : (followed){field->base.type};
}

static void write_new_followers(dc__writer *writer, const dc_json *given, followed at,
                                const dc__field *sibling) {
    for (uint32_t i = 0; at.old_type && at.old_type->kind == DC_KIND_STRUCT && i < at.type->count;
         i++) {
        const dc__field *field = &at.type->fields[i];
        if (field->default_from == (uint32_t)(sibling - at.type->fields) &&
            !dc_json_find(given, field->base.name) &&
            !dc__field_predecessor(at.old_type, at.type, field) && at.draft->members[i].follows &&
            !at.draft->members[i].stated) {
            dc__write_key(writer, field->base.name);
            dc__write_bool(writer, true);
        }
    }
}

static void follow_value(dc__writer *writer, const dc_json *given, followed at) {
    const dc_type *type = at.type;
    const bool is_struct = type && type->kind == DC_KIND_STRUCT;
    if (given->kind != DC_JSON_OBJECT || !type || (!is_struct && type->kind != DC_KIND_MAP)) {
        dc__write_bool(writer, true);
        return;
    }
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < given->count; i++) {
        const dc_json *member = &given->items[i];
        const dc__field *field = is_struct ? dc__type_field_named(type, member->key) : NULL;
        if (field && !yields(given, member, field->base.name)) {
            dc__write_key(writer, field->base.name);
            follow_value(writer, member, follow_field(at, field));
            write_new_followers(writer, given, at, field);
        } else if (!is_struct || strcmp(member->key, "$enabled") == 0) {
            dc__write_key(writer, member->key);
            follow_value(writer, member, (followed){type->item});
        }
    }
    dc__write_close(writer, '}');
}

static void follow_component(dc__writer *writer, const dc_json *given,
                             const dc__given_change *change, uint32_t id) {
    dc__scope *scope = change->context->scope;
    const dc__component *component = change->context->schemas->components[id];
    const dc__part *part = change->shape ? dc__shape_part(change->shape, id) : NULL;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const dc__draft draft = dc__draft_component(
        change->context, component, dc__stack_statements(scope, part ? part->stack : NULL), NULL);
    const dc_type *old_type = id < change->before.count ? change->before.items[id].type : NULL;
    follow_value(writer, given, (followed){component->type, old_type, &draft});
    dc__arena_rewind(&scope->temp, mark);
}

const char *dc__given_follow(const dc_json *root, const dc__given_change *change) {
    dc__scope *scope = change->context->scope;
    const dc__schemas *schemas = change->context->schemas;
    dc__writer *writer = dc__writer_new(&scope->arena);
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < root->count; i++) {
        const dc_json *member = &root->items[i];
        const uint32_t id = dc__names_find(&schemas->names, member->key);
        const dc__component *component = dc__schemas_component(schemas, id);
        if (component && !yields(root, member, component->name.text)) {
            dc__write_key(writer, component->name.text);
            follow_component(writer, member, change, id);
        }
    }
    dc__write_close(writer, '}');
    return dc__writer_take(writer, &scope->arena);
}

const dc__given *dc__given_new(dc__scope *scope, const char *text) {
    dc__unit *unit = dc__unit_new(scope);
    dc__given *given = DC__NEW(&unit->arena, dc__given);
    given->unit = unit;
    given->text = dc__arena_strdup(&unit->arena, text);
    /* Its text is our own, so whatever the reader minds of it, such as a repeated key, is harmless.
     */
    const dc__diagnostics diagnostics = scope->diagnostics;
    scope->diagnostics = (dc__diagnostics){0};
    given->root = dc__json_read(&unit->arena, given->text, strlen(text),
                                (dc__read_options){.max_depth = UINT32_MAX});
    scope->diagnostics = diagnostics;
    return given;
}
