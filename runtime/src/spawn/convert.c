#include "spawn/convert.h"

#include "base/hash.h"
#include "layer/index.h"
#include "merge/image.h"
#include "schema/member.h"
#include "schema/rows.h"
#include "schema/value_read.h"
#include "spawn/given.h"
#include "json/reader.h"

#include <math.h>
#include <stdlib.h>

const void *dc__converter_default(void *converter, const dc_type *type) {
    dc__converter *self = converter;
    dc__scope *scope = self->context.scope;
    const dc__map_entry *known = dc__map_find(&self->defaults, &type, sizeof(const dc_type *));
    if (known) {
        return known->constant;
    }
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const dc__draft draft =
        dc__draft_merge((dc__merge){&self->context, type, .field_path.name = "a default"});
    const void *value = dc__image_keep(&scope->arena, type, dc__image_of(scope, &draft)).bytes;
    dc__arena_rewind(&scope->temp, mark);
    dc__map_put_copy(&scope->arena, &self->defaults, &type, sizeof(const dc_type *))->constant =
        value;
    return value;
}

void dc__converter_warn(dc__converter *converter, const dc__field_path *field_path) {
    dc__scope *scope = converter->context.scope;
    uint64_t key = 0;
    for (const dc__field_path *at = field_path; at; at = at->parent) {
        key = dc__hash_text(key, at->name);
    }
    if (field_path &&
        dc__map_put_copy(&scope->arena, &converter->warned, &key, sizeof key)->number++ == 0) {
        dc__warning(scope, DC_VALUE_RESET, NULL,
                    "live values of \"%s\" do not fit its new type, and were reset",
                    dc__field_path_text(&scope->arena, field_path));
    }
}

/* A field or an entry of an old value. */
typedef struct old_member {
    const char *key;
    const dc_type *type;
    const void *value; /* null if there is none */
} old_member;

static old_member member_at(const dc__conversion *conversion, uint32_t index) {
    const dc_type *from = conversion->from;
    if (from->kind == DC_KIND_MAP) {
        const dc__block *map = dc__block_at(conversion->value);
        return (old_member){dc__block_map_key(map, index), from->item,
                            dc__block_map_value(map, index)};
    }
    const dc_field *field = &from->fields[index].base;
    return (old_member){field->name, field->type, (const char *)conversion->value + field->offset};
}

static old_member member_for(const dc__conversion *conversion, const dc__field *field) {
    const dc_type *from = conversion->from;
    if (from->kind == DC_KIND_STRUCT) {
        const dc__field *old = dc__field_predecessor(from, conversion->to, field);
        return old ? member_at(conversion, (uint32_t)(old - from->fields)) : (old_member){0};
    }
    const dc__block *map = dc__block_at(conversion->value);
    const void *value = dc__block_map_find(map, field->base.name);
    for (uint32_t i = field->was.count; !value && i-- > 0;) {
        const char *key = field->was.items[i].text;
        const bool is_own = dc__type_field_named(conversion->to, key) == field;
        value = is_own ? dc__block_map_find(map, key) : NULL;
    }
    return (old_member){field->base.name, from->item, value};
}

/* False if the field is new or was reset, and then it has the fallback. */
static bool convert_field(dc__converter *converter, dc__arena *arena, const dc__conversion *outer,
                          const dc__field *field, char *out) {
    const old_member old = member_for(outer, field);
    const dc__field_path field_path = {outer->field_path, field->base.name};
    dc__conversion inner = {
        .to = field->base.type,
        .fallback = (const char *)outer->fallback + field->base.offset,
        .is_resolved = outer->is_resolved,
        .field_path = outer->field_path ? &field_path : NULL,
        .given = dc__given_member(outer->given, field->base.name),
    };
    if (old.value && !(converter->restoring && field->transient)) {
        inner.from = old.type;
        inner.value = old.value;
        if (dc__convert(converter, arena, inner, out + field->base.offset)) {
            return true;
        }
        /* Nothing is lost where format 2 gives a type to `json` that was never set. */
        const bool was_unset = old.type->kind == DC_KIND_JSON && !dc__block_at(old.value) &&
                               dc__type_is_format_2(inner.to);
        dc__converter_warn(converter, was_unset ? NULL : inner.field_path);
    }
    memcpy(out + field->base.offset, inner.fallback, inner.to->size);
    return false;
}

/* Whether a new or reset field takes the live value of the sibling that it defaults from: if it has
 * no resolved value, or counts as given because that sibling was. */
static bool copies_sibling(const dc__conversion *conversion, const dc__field *field) {
    const dc_field *sibling = &conversion->to->fields[field->default_from].base;
    return !conversion->is_resolved || (dc__given_member(conversion->given, sibling->name) &&
                                        dc__given_member(conversion->given, field->base.name));
}

static void convert_struct(dc__converter *converter, dc__arena *arena,
                           const dc__conversion *conversion, char *out) {
    const dc_type *to = conversion->to;
    const dc__block *map =
        conversion->from->kind == DC_KIND_MAP ? dc__block_at(conversion->value) : NULL;
    for (uint32_t i = 0; map && i < map->count; i++) {
        if (!dc__type_field_named(to, dc__block_map_key(map, i))) {
            dc__converter_warn(converter, conversion->field_path);
        }
    }
    for (uint32_t i = 0; i < to->count; i++) {
        if (to->fields[i].default_from == DC__NONE) {
            convert_field(converter, arena, conversion, &to->fields[i], out);
        }
    }
    for (uint32_t i = 0; i < to->count; i++) {
        const dc__field *field = &to->fields[i];
        if (field->default_from != DC__NONE &&
            !convert_field(converter, arena, conversion, field, out) &&
            copies_sibling(conversion, field)) {
            memcpy(out + field->base.offset, out + to->fields[field->default_from].base.offset,
                   field->base.type->size);
        }
    }
}

/* A row with an x-key falls back on the defined row of its key, which takes a trial to find. */
static void find_defined_row(dc__converter *converter, dc__arena *arena,
                             const dc__conversion *outer, const dc__row_index *defined,
                             dc__conversion *row) {
    dc__conversion trial = *row;
    trial.field_path = NULL;
    void *value = dc__arena_alloc(arena, row->to->size);
    const dc__names *prefabs = &converter->context.index->names;
    const uint32_t index =
        dc__convert(converter, arena, trial, value)
            ? dc__rows_find(defined, dc__row_key(arena, prefabs, outer->to, value))
            : DC__NONE;
    if (index != DC__NONE) {
        row->fallback = dc__block_item(dc__block_at(outer->fallback), index);
        row->is_resolved = outer->is_resolved;
    }
}

static bool convert_items(dc__converter *converter, dc__arena *arena, const dc__conversion *outer,
                          char *out) {
    const dc_type *to = outer->to;
    const uint32_t count = dc__value_member_count(outer->from, outer->value);
    const bool is_fixed = to->kind == DC_KIND_ARRAY;
    if (!is_fixed) {
        dc__block *block = dc__block_new(arena, count, to->item->size);
        dc__block_put(out, block);
        if (!block) {
            return true; /* the empty list */
        }
        out = block->data;
    }
    bool kept = !is_fixed || count == to->count;
    const dc__row_index defined = to->key ? dc__rows_index(arena, &converter->context.index->names,
                                                           to, dc__block_at(outer->fallback))
                                          : (dc__row_index){0};
    for (uint32_t i = 0; kept && i < count; i++) {
        const size_t offset = (size_t)i * to->item->size;
        dc__conversion inner = {outer->from, NULL, to->item,
                                .is_resolved = is_fixed && outer->is_resolved,
                                .field_path = outer->field_path};
        inner.value = dc__value_member(&inner.from, outer->value, i);
        inner.fallback = is_fixed ? (const char *)outer->fallback + offset
                                  : dc__converter_default(converter, to->item);
        if (defined.count > 0) {
            find_defined_row(converter, arena, outer, &defined, &inner);
        }
        kept = dc__convert(converter, arena, inner, out + offset);
    }
    return kept;
}

static int by_key(const void *left, const void *right) {
    return strcmp(dc__block_text(dc__block_at(left)), dc__block_text(dc__block_at(right)));
}

/* An entry that cannot be kept becomes what the fallback has under its key, or goes. */
static void convert_map(dc__converter *converter, dc__arena *arena, const dc__conversion *outer,
                        char *out) {
    const dc_type *item = outer->to->item;
    const bool was_map = outer->from->kind == DC_KIND_MAP;
    const uint32_t old_count =
        was_map ? dc__block_count(dc__block_at(outer->value)) : outer->from->count;
    dc__block *block = dc__block_new(arena, old_count, dc__block_map_stride(item->size));
    uint32_t count = 0;
    for (uint32_t i = 0; i < old_count; i++) {
        char *entry = block->data + (size_t)count * block->stride;
        const old_member old = member_at(outer, i);
        const void *defined = dc__block_map_find(dc__block_at(outer->fallback), old.key);
        const dc__conversion inner = {old.type,
                                      old.value,
                                      item,
                                      defined ? defined : dc__converter_default(converter, item),
                                      defined && outer->is_resolved,
                                      outer->field_path};
        const bool kept = dc__convert(converter, arena, inner, entry + DC__MAP_VALUE_OFFSET);
        if (!kept) {
            dc__converter_warn(converter, outer->field_path);
            memcpy(entry + DC__MAP_VALUE_OFFSET, inner.fallback, item->size);
        }
        dc__block_put(entry, was_map ? dc__block_at(dc__block_item(dc__block_at(outer->value), i))
                                     : dc__block_new_text(arena, old.key, strlen(old.key)));
        count += kept || defined;
    }
    if (block) {
        block->count = count;
    }
    if (block && !was_map) {
        qsort(block->data, count, block->stride, by_key);
    }
    dc__block_put(out, count ? block : NULL);
}

static bool convert_number(const dc__conversion *conversion, void *out) {
    const dc_kind kind = conversion->to->kind;
    const dc_json number = dc__number_load(conversion->from->kind, conversion->value);
    const bool is_special = !number.is_integer && !isfinite(number.real);
    const bool fits = is_special ? !dc__kind_is_integer(kind) : dc__number_fits(kind, &number);
    if (fits) {
        dc__number_store(kind, &number, out);
    }
    return fits;
}

static bool convert_through_json(dc__converter *converter, dc__arena *arena,
                                 const dc__conversion *conversion, void *out) {
    const dc__names *prefabs = &converter->context.index->names;
    dc__writer *writer = dc__writer_new(arena);
    dc__value_write(writer, conversion->from, conversion->value, &(dc__value_style){prefabs});
    const char *text = dc__writer_take(writer, arena);
    const dc_json *json =
        dc__json_read(arena, text, strlen(text), (dc__read_options){.max_depth = UINT32_MAX});
    memcpy(out, conversion->fallback, conversion->to->size);
    return json &&
           dc__value_read(&(dc__value_reader){arena, prefabs, dc__converter_default, converter},
                          conversion->to, json, out);
}

static bool is_sequence(dc_kind kind) {
    return kind == DC_KIND_ARRAY || kind == DC_KIND_LIST;
}

static bool is_object(dc_kind kind) {
    return kind == DC_KIND_STRUCT || kind == DC_KIND_MAP;
}

static bool is_name(dc_kind kind) {
    return kind == DC_KIND_STRING || kind == DC_KIND_ENUM || kind == DC_KIND_PREFAB;
}

static bool is_null(const dc_type *type, const void *value) {
    if (type->kind == DC_KIND_OPTIONAL) {
        return !dc__variant_held(type, value);
    }
    return (type->kind == DC_KIND_JSON && dc__block_count(dc__block_at(value)) == 0) ||
           (type->kind == DC_KIND_PREFAB && ((const dc_prefab *)value)->id == 0);
}

/* The field of a union that an old union, struct or map names; or 0. */
static uint32_t alternative_for(const dc__conversion *conversion) {
    const dc_type *from = conversion->from;
    if (from->kind == DC_KIND_UNION) {
        return dc__variant_successor(from, dc__variant_held(from, conversion->value),
                                     conversion->to);
    }
    const old_member tag =
        is_object(from->kind) ? member_for(conversion, conversion->to->fields) : (old_member){0};
    const dc_json name = tag.value ? dc__scalar_load(tag.type, tag.value) : (dc_json){0};
    return dc__union_named(conversion->to, dc_json_string(&name));
}

static bool convert_into_variant(dc__converter *converter, dc__arena *arena, dc__conversion inner,
                                 void *out) {
    const dc_type *to = inner.to;
    const uint32_t held = to->kind == DC_KIND_UNION ? alternative_for(&inner) : 1;
    if (!held) {
        return false;
    }
    const bool is_defined = dc__variant_held(to, inner.fallback) == held;
    const void *defined = dc__value_member(&inner.to, inner.fallback, held);
    inner.fallback = is_defined ? defined : dc__converter_default(converter, inner.to);
    inner.is_resolved &= is_defined;
    return dc__convert(converter, arena, inner, dc__variant_hold(to, held, out));
}

/* To or from an optional or a union. */
static bool convert_variant(dc__converter *converter, dc__arena *arena, dc__conversion conversion,
                            void *out) {
    const dc_kind from = conversion.from->kind;
    const dc_kind to = conversion.to->kind;
    if (is_null(conversion.from, conversion.value)) {
        memset(out, 0, conversion.to->size);
        return to == DC_KIND_OPTIONAL || to == DC_KIND_JSON || to == DC_KIND_PREFAB ||
               to == DC_KIND_ENTITY;
    }
    if (from == DC_KIND_OPTIONAL || !dc__kind_is_variant(to)) {
        const uint32_t held = dc__variant_held(conversion.from, conversion.value);
        conversion.value = dc__value_member(&conversion.from, conversion.value, held);
        return dc__convert(converter, arena, conversion, out);
    }
    return from == DC_KIND_JSON && to == DC_KIND_UNION
               ? convert_through_json(converter, arena, &conversion, out)
               : convert_into_variant(converter, arena, conversion, out);
}

bool dc__convert(dc__converter *converter, dc__arena *arena, dc__conversion conversion, void *out) {
    const dc_kind from = conversion.from->kind;
    const dc_kind to = conversion.to->kind;
    if (dc__kind_is_variant(from) || dc__kind_is_variant(to)) {
        return convert_variant(converter, arena, conversion, out);
    }
    if (is_object(from) && to == DC_KIND_STRUCT) {
        convert_struct(converter, arena, &conversion, out);
        return true;
    }
    if (is_object(from) && to == DC_KIND_MAP) {
        convert_map(converter, arena, &conversion, out);
        return true;
    }
    if (is_sequence(from) && is_sequence(to)) {
        return convert_items(converter, arena, &conversion, out);
    }
    if (from == to && to == DC_KIND_ENUM) {
        const dc_json name = dc__scalar_load(conversion.from, conversion.value);
        return dc__scalar_store(conversion.to, &name, out);
    }
    if (from == to) {
        memcpy(out, conversion.value, conversion.to->size);
        return true;
    }
    if (dc__kind_is_number(from) && dc__kind_is_number(to)) {
        return convert_number(&conversion, out);
    }
    const bool related =
        from == DC_KIND_JSON || to == DC_KIND_JSON || (is_name(from) && is_name(to));
    return related && convert_through_json(converter, arena, &conversion, out);
}
