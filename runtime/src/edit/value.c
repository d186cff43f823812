#include "edit/value.h"

#include "diecast/entity.h"
#include "merge/image_text.h"
#include "schema/variant.h"
#include "store/path.h"
#include "store/tree.h"

const dc_json *dc__stored_as_json(dc__edit *edit, const dc_type *type, const void *value,
                                  const dc__value_style *style) {
    dc__json_builder builder = {&edit->scope.arena};
    dc__value_write(&(dc__writer){.builder = &builder}, type, value, style);
    return builder.pending.items;
}

static const dc_json *describe_part(dc__edit *edit, const dc__target *target,
                                    const dc__part *part) {
    dc__image image = part->image;
    void *bytes = dc__arena_copy(&edit->scope.arena, image.bytes, part->type->size);
    if (target->path.count > 0) {
        const dc__descent last = target->path.items[target->path.count - 1];
        const dc__instance_node parent = {.shape = last.parent};
        const dc__instance_node node = dc__instance_node_child(&parent, last.slot, 0);
        dc__instance_node_place(&node, part, bytes);
    }
    image.bytes = bytes;
    dc__json_builder builder = {&edit->scope.arena};
    dc__describe_image(&(dc__writer){.builder = &builder}, part->type, &image,
                       &(dc__value_style){edit->project->prefab_names});
    return builder.pending.items;
}

/* A table asks for the fields of one part in a row, and for one shared part in many. */
static const dc_json *resolve(dc__edit *edit, const dc__target *target,
                              const dc__field_address *field) {
    static const dc_json SWITCHES[] = {{.kind = DC_JSON_BOOL},
                                       {.kind = DC_JSON_BOOL, .boolean = true}};
    const dc__part *part = dc__shape_part(target->shape, field->shown.component.id);
    if (!part || field->is_switch) {
        return part ? &SWITCHES[part->enabled] : NULL;
    }
    const void *const key[] = {part, target->path.count > 0 ? target : NULL};
    dc__map_entry *known =
        dc__map_put_copy(&edit->scope.arena, &edit->described, (const void *)key, sizeof key);
    if (!known->constant) {
        known->constant = describe_part(edit, target, part);
    }
    return dc__field_within(&edit->scope.arena, field, known->constant);
}

typedef struct request {
    dc__edit *edit;
    const dc__edit_target *target;
    const dc__edit_field *field;
    const char *json;
    const dc_json *value;
} request;

static void tell_value(dc__scope *scope, void *context) {
    (void)scope;
    request *asked = context;
    asked->value = resolve(asked->edit, (const dc__target *)asked->target,
                           (const dc__field_address *)asked->field);
}

dc_status dc__edit_resolved(dc__edit *edit, const dc__edit_target *target,
                            const dc__edit_field *field, const dc_json **out) {
    request asked = {edit, target, field};
    const dc_status status = dc__edit_try(edit, tell_value, &asked);
    *out = asked.value;
    return status;
}

typedef struct stating {
    dc__edit *edit;
    dc__writer *writer;
    dc_entity holder;
} stating;

static const char *text_of(const stating *work, dc_entity entity,
                           size_t (*format)(const dc__store *, dc_entity, char *)) {
    const dc__store *store = work->edit->world->store;
    const size_t length = format(store, entity, NULL);
    if (length == 0) {
        dc__edit_fail(work->edit, DC_EDIT_CONFLICT,
                      "the value refers to an entity that no path in a file can name");
    }
    char *text = dc__arena_alloc(&work->edit->scope.arena, length + 1);
    format(store, entity, text);
    return text;
}

/* The path down from an entity to a descendant, after `start`; null if it is none. */
static const char *path_down(const stating *work, const char *start, dc_entity from, dc_entity to) {
    const dc__store *store = work->edit->world->store;
    DC__LIST(dc_entity) steps = {0};
    for (; to.bits && to.bits != from.bits; to = dc__tree_parent(store, to)) {
        DC__PUSH(&work->edit->scope.arena, &steps, to);
    }
    while (to.bits && steps.count > 0) {
        start = dc__arena_format(&work->edit->scope.arena, "%s%s%s", start, *start ? "/" : "",
                                 text_of(work, steps.items[--steps.count], dc__tree_format_name));
    }
    return to.bits ? start : NULL;
}

/* Relatives below the scene's root are named relatively, so that the path holds in every instance.
 */
static const char *path_to(const stating *work, const char *id) {
    dc_world *world = work->edit->world;
    dc_entity target = {0};
    dc_entity root = {0};
    (void)dc_entity_find(world, work->holder, id, &target);
    (void)dc_entity_find(world, work->holder, "/", &root);
    const char *up = "";
    for (dc_entity at = work->holder; at.bits && at.bits != root.bits;
         at = dc__tree_parent(world->store, at)) {
        const char *path = path_down(work, up, at, target);
        if (path) {
            return *path ? path : ".";
        }
        up = at.bits == work->holder.bits ? ".."
                                          : dc__arena_format(&work->edit->scope.arena, "%s/..", up);
    }
    return text_of(work, target, dc__tree_format_path);
}

static const dc_type *member_type(const dc_type *type, const dc_json *object, const char *key) {
    if (dc__type_has_keys(type)) {
        return type->item;
    }
    const uint32_t held = type->kind == DC_KIND_UNION ? dc__variant_stated(type, object, 0) : 0;
    const dc__field *field =
        dc__kind_has_fields(type->kind)
            ? dc__type_any_field(held ? type->fields[held].base.type : type, key)
            : NULL;
    return field ? field->base.type : NULL;
}

/* What does not fit its type is written as it is, for the check to refuse. `is_literal` says that
 * a `json` value is taken as it stands here. */
static void write_statement(const stating *work, const dc_type *type, const dc_json *value,
                            bool is_literal) {
    dc__writer *writer = work->writer;
    const bool is_live = work->holder.bits != 0;
    type = type ? dc__type_unless_null(type) : NULL;
    if (is_live && type && type->kind == DC_KIND_ENTITY && value->kind == DC_JSON_STRING) {
        dc__write_string(writer, path_to(work, value->string));
    } else if (is_live && type && type->kind == DC_KIND_JSON && !is_literal &&
               dc__is_operator(value)) {
        dc__write_open(writer, '{');
        dc__write_key(writer, "$replace");
        dc__write_json(writer, value);
        dc__write_close(writer, '}');
    } else if (!type || type->kind == DC_KIND_JSON || value->kind < DC_JSON_ARRAY ||
               (!is_live && dc__is_operator(value))) {
        dc__write_json(writer, value);
    } else if (value->kind == DC_JSON_ARRAY) {
        dc__write_open(writer, '[');
        for (uint32_t i = 0; i < value->count; i++) {
            write_statement(work, dc__type_item_at(type, i), &value->items[i], true);
        }
        dc__write_close(writer, ']');
    } else {
        dc__write_open(writer, '{');
        for (uint32_t i = 0; i < value->count; i++) {
            const char *key = value->items[i].key;
            dc__write_key(writer, type->kind == DC_KIND_MAP
                                      ? dc__written_key(&work->edit->scope.arena, key)
                                      : key);
            write_statement(work, member_type(type, value, key), &value->items[i], is_literal);
        }
        dc__write_close(writer, '}');
    }
}

/* Whether merging a value over another would leave an entry of a map that the value lacks. */
static bool drops_entries(dc__arena *arena, const dc_type *type, const dc_json *old,
                          const dc_json *value) {
    if (!type || dc_json_kind_of(old) != DC_JSON_OBJECT || dc__is_operator(old) ||
        dc_json_kind_of(value) != DC_JSON_OBJECT || dc__is_operator(value)) {
        return false;
    }
    type = dc__type_unless_null(type);
    dc__map members = {0};
    for (uint32_t i = 0; i < value->count; i++) {
        dc__map_put_text(arena, &members, value->items[i].key)->constant = &value->items[i];
    }
    bool drops = false;
    for (uint32_t i = 0; !drops && i < old->count; i++) {
        const dc_json *member = &old->items[i];
        const dc__map_entry *match = dc__map_find_text(&members, member->key);
        drops = match ? drops_entries(arena, member_type(type, old, member->key), member,
                                      match->constant)
                      : type->kind == DC_KIND_MAP;
    }
    return drops;
}

/* What a statement took away, the next must take away too. */
static bool removes_entries(const dc_json *stated) {
    bool removes = dc_json_find(stated, "$replace") != NULL;
    for (size_t i = 0; dc_json_kind_of(stated) == DC_JSON_OBJECT && i < stated->count; i++) {
        removes |= stated->items[i].kind == DC_JSON_NULL || removes_entries(&stated->items[i]);
    }
    return removes;
}

void dc__value_state(dc__edit *edit, const dc__edit_target *target, const dc__edit_field *field,
                     const dc_json *value, dc_entity holder) {
    dc__arena *arena = &edit->scope.arena;
    const stating work = {edit, dc__writer_new(arena), holder};
    dc__edit_statement stated;
    dc__scope_require_ok(&edit->scope, dc__edit_stated(edit, target, field, &stated));
    const dc_json *old =
        resolve(edit, (const dc__target *)target, (const dc__field_address *)field);
    const bool replaces =
        value->kind == DC_JSON_OBJECT && field->type->kind != DC_KIND_JSON &&
        !dc__is_operator(value) &&
        (removes_entries(stated.value) || drops_entries(arena, field->type, old, value));
    if (replaces) {
        dc__write_open(work.writer, '{');
        dc__write_key(work.writer, "$replace");
    }
    write_statement(&work, field->type, value, replaces);
    if (replaces) {
        dc__write_close(work.writer, '}');
    }
    dc__scope_require_ok(
        &edit->scope, dc__edit_set_field(edit, target, field, dc__writer_take(work.writer, arena)));
}

static void assign(dc__scope *scope, void *context) {
    (void)scope;
    const request *asked = context;
    dc__value_state(asked->edit, asked->target, asked->field,
                    dc__edit_parse(asked->edit, asked->json), (dc_entity){0});
}

dc_status dc__edit_assign(dc__edit *edit, const dc__edit_target *target,
                          const dc__edit_field *field, const char *json) {
    return dc__edit_record(edit, assign, &(request){edit, target, field, json});
}
