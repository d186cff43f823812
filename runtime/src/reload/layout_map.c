#include "reload/layout_map.h"

static bool holds_every_integer(const dc_type *from, const dc_type *to) {
    const bool from_signed = from->kind <= DC_KIND_INT64;
    const bool to_signed = to->kind <= DC_KIND_INT64;
    return to->size > from->size && (to_signed || !from_signed);
}

static bool always_converts(const dc_type *from, const dc_type *to) {
    if (from->kind == DC_KIND_ENUM && to->kind == DC_KIND_ENUM) {
        bool has_all = true;
        for (uint32_t i = 0; has_all && i < from->count; i++) {
            has_all = dc__type_enum_index(to, from->names[i]) != DC__NONE;
        }
        return has_all;
    }
    if (dc__kind_is_integer(from->kind) && dc__kind_is_number(to->kind)) {
        return !dc__kind_is_integer(to->kind) || holds_every_integer(from, to);
    }
    return from->kind == DC_KIND_FLOAT && to->kind == DC_KIND_DOUBLE;
}

/* A field that has no predecessor starts from its sibling's live value, if it defaults from one. */
static dc__field_move find_source(const dc__converter *converter, dc__field_move outer,
                                  const dc__field *field) {
    dc__field_move move = {field->base.type, outer.offset + field->base.offset};
    const dc__field *old = dc__field_predecessor(outer.old_type, outer.type, field);
    move.is_new = !old || (converter->restoring && field->transient);
    if (move.is_new) {
        const dc__field *sibling =
            field->default_from == DC__NONE ? NULL : &outer.type->fields[field->default_from];
        const bool is_kept = sibling && !(converter->restoring && sibling->transient);
        old = is_kept ? dc__field_predecessor(outer.old_type, outer.type, sibling) : NULL;
    }
    if (old) {
        move.old_type = old->base.type;
        move.old_offset = outer.old_offset + old->base.offset;
    }
    return move;
}

static void map_struct(const dc__converter *converter, dc__layout_map *map, dc__field_move outer) {
    for (uint32_t i = 0; i < outer.type->count; i++) {
        dc__field_move move = find_source(converter, outer, &outer.type->fields[i]);
        if (move.old_type && dc__type_same_layout(move.old_type, move.type)) {
            move.old_type = move.type;
        } else if (move.old_type && !move.is_new && move.type->kind == DC_KIND_STRUCT &&
                   move.old_type->kind == DC_KIND_STRUCT) {
            map_struct(converter, map, move);
            continue;
        } else if (move.old_type) {
            map->is_whole &= always_converts(move.old_type, move.type);
        }
        DC__PUSH(&converter->context.scope->arena, &map->fields, move);
    }
}

const dc__layout_map *dc__layout_map_between(dc__converter *converter, const dc_type *from,
                                             const dc_type *to) {
    dc__arena *arena = &converter->context.scope->arena;
    const dc_type *const key[] = {from, to};
    dc__map_entry *entry = dc__map_put_copy(arena, &converter->layout_maps, key, sizeof key);
    if (!entry->constant) {
        dc__layout_map *map = DC__NEW(arena, dc__layout_map);
        map->is_whole = true;
        map_struct(converter, map, (dc__field_move){to, 0, from});
        entry->constant = map;
    }
    return entry->constant;
}
