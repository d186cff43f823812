#include "schema/type.h"

#include "base/block.h"
#include "base/dictionary.h"
#include "base/hash.h"

/* Up to this many names, comparing each is as quick as hashing one. */
enum {
    FEW_NAMES = 12
};

static const struct {
    const char *name;
    uint32_t size;
} KINDS[] = {
    [DC_KIND_BOOL] = {"bool", sizeof(bool)},
    [DC_KIND_INT8] = {"int8", sizeof(int8_t)},
    [DC_KIND_INT16] = {"int16", sizeof(int16_t)},
    [DC_KIND_INT32] = {"int32", sizeof(int32_t)},
    [DC_KIND_INT64] = {"int64", sizeof(int64_t)},
    [DC_KIND_UINT8] = {"uint8", sizeof(uint8_t)},
    [DC_KIND_UINT16] = {"uint16", sizeof(uint16_t)},
    [DC_KIND_UINT32] = {"uint32", sizeof(uint32_t)},
    [DC_KIND_UINT64] = {"uint64", sizeof(uint64_t)},
    [DC_KIND_FLOAT] = {"float", sizeof(float)},
    [DC_KIND_DOUBLE] = {"double", sizeof(double)},
    [DC_KIND_ENUM] = {"enum", sizeof(uint32_t)},
    [DC_KIND_PREFAB] = {"prefab", sizeof(dc_prefab)},
    [DC_KIND_ENTITY] = {"entity", sizeof(dc_entity)},
    [DC_KIND_ARRAY] = {"array", 0},
    [DC_KIND_STRUCT] = {"struct", 0},
    [DC_KIND_STRING] = {"string", sizeof(dc__block *)},
    [DC_KIND_LIST] = {"list", sizeof(dc__block *)},
    [DC_KIND_MAP] = {"map", sizeof(dc__block *)},
    [DC_KIND_JSON] = {"json", sizeof(dc__block *)},
    [DC_KIND_OPTIONAL] = {"optional", 0},
    [DC_KIND_UNION] = {"union", 0},
};

const char *dc__kind_name(dc_kind kind) {
    return KINDS[kind].name;
}

static uint32_t *append_blocks(uint32_t *next, const dc_type *part, uint32_t offset) {
    for (uint32_t i = 0; i < part->block_count; i++) {
        *next++ = offset + part->blocks[i];
    }
    return next;
}

static bool lay_out_array(dc__arena *arena, dc_type *type, uint32_t limit) {
    const dc_type *item = type->item;
    if ((uint64_t)item->size * type->count > limit) {
        return false;
    }
    type->size = item->size * type->count;
    type->alignment = type->size ? item->alignment : 1;
    type->block_count = item->block_count * type->count;
    if (type->block_count) {
        uint32_t *next = DC__NEW_ARRAY(arena, uint32_t, type->block_count);
        type->blocks = next;
        for (uint32_t i = 0; i < type->count; i++) {
            next = append_blocks(next, item, i * item->size);
        }
    }
    return true;
}

/* The first field comes at `start`. A union's alternatives all come at one offset. */
static bool lay_out_fields(dc__arena *arena, dc_type *type, dc__field *fields, uint32_t start,
                           uint32_t limit) {
    uint64_t size = start;
    type->block_count = 0;
    type->fields = fields;
    type->alignment = 1;
    for (uint32_t i = 0; i < type->count && size <= limit; i++) {
        const dc_type *part = fields[i].base.type;
        const bool overlaps = type->kind == DC_KIND_UNION && i > 0;
        const uint64_t offset = overlaps ? fields[i].base.offset : dc__align(size, part->alignment);
        fields[i].base.offset = (uint32_t)offset;
        size = offset + part->size > size ? offset + part->size : size;
        type->alignment = part->alignment > type->alignment ? part->alignment : type->alignment;
        type->block_count += part->block_count;
    }
    size = dc__align(size, type->alignment);
    if (size > limit) {
        type->block_count = 0;
        return false;
    }
    type->size = (uint32_t)size;
    if (type->block_count) {
        uint32_t *next = DC__NEW_ARRAY(arena, uint32_t, type->block_count);
        type->blocks = next;
        for (uint32_t i = 0; i < type->count; i++) {
            next = append_blocks(next, fields[i].base.type, fields[i].base.offset);
        }
    }
    return true;
}

/* A copy of a union's alternative whose tag has no bytes. It has yet to be laid out. */
static dc_type *copy_alternative(dc__arena *arena, const dc_field *tag, uint32_t index,
                                 const dc_type *original) {
    dc_type *type = dc__arena_copy(arena, original, sizeof *type);
    dc__field *fields = dc__arena_copy(arena, type->fields, type->count * sizeof *fields);
    dc__field *own = &fields[dc__type_field_named(type, tag->name) - type->fields];
    const dc_type name = {
        .kind = DC_KIND_ENUM,
        .alignment = 1,
        .count = 1,
        .names = &tag->type->names[index],
        .earlier = tag->type->earlier ? &tag->type->earlier[index] : NULL,
        .rule = own->base.type->rule,
        .has_default = true,
    };
    type->block_count -= own->base.type->block_count;
    type->fields = fields;
    *own = (dc__field){{own->base.name, dc__arena_copy(arena, &name, sizeof name)},
                       .default_from = DC__NONE};
    return type;
}

/* Plain alternatives overlap. Each that has blocks lies beyond the others, behind padding of its
 * own, so that what is a block's pointer under one tag is null under every other. */
static bool lay_out_union(dc__arena *arena, dc_type *type, dc__field *fields, uint32_t limit) {
    for (uint32_t i = 1; i < type->count; i++) {
        fields[i].base.type = copy_alternative(arena, &fields[0].base, i - 1, fields[i].base.type);
    }
    uint32_t end = 0;
    uint32_t alignment = 1;
    for (uint32_t with_blocks = 0; with_blocks < 2; with_blocks++) {
        for (uint32_t i = 1; i < type->count; i++) {
            dc_type *part = (dc_type *)fields[i].base.type;
            if ((part->block_count > 0) != with_blocks) {
                continue;
            }
            const uint32_t start = with_blocks ? (uint32_t)dc__align(end, part->alignment) : 0;
            if (!lay_out_fields(arena, part, (dc__field *)part->fields, start, limit)) {
                return false;
            }
            end = part->size > end ? part->size : end;
            alignment = part->alignment > alignment ? part->alignment : alignment;
        }
    }
    for (uint32_t i = 1; i < type->count; i++) {
        fields[i].base.offset = (uint32_t)dc__align(sizeof(uint32_t), alignment);
    }
    return lay_out_fields(arena, type, fields, 0, limit);
}

static dc__name_list earlier_at(const dc_type *type, uint32_t index) {
    if (type->kind != DC_KIND_ENUM) {
        return type->fields[index].was;
    }
    return type->earlier ? type->earlier[index] : (dc__name_list){0};
}

static const char *name_at(const dc_type *type, uint32_t index) {
    return type->kind == DC_KIND_ENUM ? type->names[index] : type->fields[index].base.name;
}

static bool has_names(const dc_type *type) {
    return type->kind == DC_KIND_ENUM || dc__kind_has_fields(type->kind);
}

/* The first to ask for a name keeps it. Entries hold the index plus one. */
static void index_name(dc__arena *arena, dc__map *index, const char *name, uint32_t position) {
    dc__map_entry *entry = dc__map_put_text(arena, index, name);
    if (!entry->number) {
        entry->number = position + 1;
    }
}

static const dc__map *index_names(dc__arena *arena, const dc_type *type) {
    dc__map *index = DC__NEW(arena, dc__map);
    dc__map_reserve(arena, index, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        index_name(arena, index, name_at(type, i), i);
    }
    for (uint32_t i = 0; i < type->count; i++) {
        for (uint32_t j = 0; j < earlier_at(type, i).count; j++) {
            index_name(arena, index, earlier_at(type, i).items[j].text, i);
        }
    }
    return index;
}

bool dc__type_lay_out(dc__arena *arena, dc_type *type, dc__field *fields, uint32_t limit) {
    static const uint32_t ITSELF[] = {0};
    type->blocks = dc__kind_is_block(type->kind) ? ITSELF : NULL;
    type->block_count = type->blocks != NULL;
    type->size = KINDS[type->kind].size;
    type->alignment = type->size ? type->size : 1;
    if (type->kind == DC_KIND_ARRAY) {
        return lay_out_array(arena, type, limit);
    }
    if (type->kind == DC_KIND_UNION) {
        return lay_out_union(arena, type, fields, limit);
    }
    if (dc__kind_has_fields(type->kind) && !lay_out_fields(arena, type, fields, 0, limit)) {
        return false;
    }
    const bool named = type->kind == DC_KIND_STRUCT || type->names;
    type->index = named && type->count > FEW_NAMES ? index_names(arena, type) : NULL;
    return type->size <= limit;
}

static uint32_t find_name(const dc_type *type, const char *name) {
    if (type->index) {
        const dc__map_entry *entry = dc__map_find_text(type->index, name);
        return entry ? (uint32_t)entry->number - 1 : DC__NONE;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        const char *candidate = name_at(type, i);
        if (candidate[0] == name[0] && strcmp(candidate, name) == 0) {
            return i;
        }
    }
    for (uint32_t i = 0; i < type->count; i++) {
        if (dc__name_list_has(earlier_at(type, i), name)) {
            return i;
        }
    }
    return DC__NONE;
}

const dc__field *dc__type_field_named(const dc_type *type, const char *name) {
    const uint32_t index = type->kind == DC_KIND_STRUCT ? find_name(type, name) : DC__NONE;
    return index == DC__NONE ? NULL : &type->fields[index];
}

uint32_t dc__type_enum_index(const dc_type *type, const char *name) {
    return type->kind == DC_KIND_ENUM ? find_name(type, name) : DC__NONE;
}

static const char *candidate_at(const void *type, uint32_t index) {
    return name_at(type, index);
}

const char *dc__type_suggest(dc__scope *scope, const dc_type *type, const char *name) {
    return dc__suggest(
        scope, (dc__candidates){type, has_names(type) ? type->count : 0, candidate_at}, name);
}

const dc__field *dc__field_predecessor(const dc_type *from, const dc_type *to,
                                       const dc__field *field) {
    const dc__field *same = dc__type_field_named(from, field->base.name);
    if (same && strcmp(same->base.name, field->base.name) == 0) {
        return same;
    }
    for (uint32_t i = field->was.count; i-- > 0;) {
        const char *name = field->was.items[i].text;
        const dc__field *earlier = dc__type_field_named(from, name);
        if (earlier && strcmp(earlier->base.name, name) == 0 &&
            dc__type_field_named(to, name) == field) {
            return earlier;
        }
    }
    return NULL;
}

bool dc__type_same_layout(const dc_type *a, const dc_type *b) {
    if (a == b) {
        return true;
    }
    if (a->kind != b->kind || a->size != b->size || a->count != b->count) {
        return false;
    }
    for (uint32_t i = 0; has_names(a) && i < a->count; i++) {
        if (strcmp(name_at(a, i), name_at(b, i)) != 0) {
            return false;
        }
        if (a->kind != DC_KIND_ENUM &&
            (a->fields[i].transient != b->fields[i].transient ||
             !dc__type_same_layout(a->fields[i].base.type, b->fields[i].base.type))) {
            return false;
        }
    }
    return !a->item || dc__type_same_layout(a->item, b->item);
}

dc_kind dc_type_kind(const dc_type *type) {
    return type ? type->kind : (dc_kind)0;
}

uint32_t dc_type_size(const dc_type *type) {
    return type ? type->size : 0;
}

uint32_t dc_type_alignment(const dc_type *type) {
    return type ? type->alignment : 0;
}

uint32_t dc_type_count(const dc_type *type) {
    return type ? type->count : 0;
}

const dc_field *dc_type_field(const dc_type *type, uint32_t index) {
    const bool exists = type && dc__kind_has_fields(type->kind) && index < type->count;
    return exists ? &type->fields[index].base : NULL;
}

/* What follows `name` at the start of a path: "" or the dot and the rest. Null if it is not there.
 */
static const char *after_name(const char *path, const char *name) {
    const size_t length = strlen(name);
    const bool starts = strncmp(path, name, length) == 0;
    return starts && (path[length] == '\0' || path[length] == '.') ? path + length : NULL;
}

static bool find_path(const dc_type *type, const char *path, dc_field *out);

static bool find_below(const dc__field *field, const char *name, const char *path, dc_field *out) {
    const char *rest = after_name(path, name);
    if (!rest || !*rest || !find_path(field->base.type, rest + 1, out)) {
        return false;
    }
    out->offset += field->base.offset;
    return true;
}

/* A name may hold dots itself, so each field that the path starts with is tried. */
static bool find_path(const dc_type *type, const char *path, dc_field *out) {
    const uint32_t count = dc__kind_has_fields(type->kind) ? type->count : 0;
    const uint32_t whole = count ? find_name(type, path) : DC__NONE;
    if (whole != DC__NONE) {
        *out = type->fields[whole].base;
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (find_below(&type->fields[i], type->fields[i].base.name, path, out)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const dc__field *field = &type->fields[i];
        for (uint32_t j = 0; j < field->was.count; j++) {
            const char *name = field->was.items[j].text;
            if (dc__type_field_named(type, name) == field && find_below(field, name, path, out)) {
                return true;
            }
        }
    }
    return false;
}

dc_status dc_type_find_field(const dc_type *type, const char *path, dc_field *out) {
    if (!type || !path || !out) {
        return DC_INVALID_ARGUMENT;
    }
    return find_path(type, path, out) ? DC_OK : DC_UNKNOWN_FIELD;
}

const dc_type *dc_type_item(const dc_type *type) {
    return type ? type->item : NULL;
}

const char *dc_type_enum_name(const dc_type *type, uint32_t index) {
    return type && type->kind == DC_KIND_ENUM && index < type->count ? type->names[index] : NULL;
}

/* Takes the lowest digit off a number that has one for each name: 0 is today's spelling. */
static const char *take_spelling(const dc_type *type, uint32_t index, uint32_t *spellings) {
    const dc__name_list was = earlier_at(type, index);
    const uint32_t digit = *spellings % (was.count + 1);
    *spellings /= was.count + 1;
    return digit ? was.items[was.count - digit].text : name_at(type, index);
}

/* Compiled plugins carry these numbers, so the formula never changes. */
static uint64_t fingerprint(const dc_type *type, uint32_t *spellings) {
    if (!type) {
        return 0;
    }
    uint64_t hash = dc__hash_mix(dc__hash_mix(0, type->kind), type->count);
    for (uint32_t i = 0; has_names(type) && i < type->count; i++) {
        hash = dc__hash_text(hash, take_spelling(type, i, spellings));
        if (type->kind != DC_KIND_ENUM) {
            hash = dc__hash_mix(hash, fingerprint(type->fields[i].base.type, spellings));
        }
    }
    hash = dc__hash_mix(hash, fingerprint(type->item, spellings));
    return hash ? hash : 1;
}

uint64_t dc_type_fingerprint(const dc_type *type) {
    return fingerprint(type, &(uint32_t){0});
}

bool dc__type_had_fingerprint(const dc_type *type, uint64_t wanted) {
    enum {
        MOST_SPELLINGS = 1024
    };
    /* Digits are left over once every spelling has been tried. */
    uint32_t rest = 0;
    for (uint32_t i = 0; rest == 0 && i < MOST_SPELLINGS; i++) {
        rest = i;
        if (fingerprint(type, &rest) == wanted) {
            return true;
        }
    }
    return false;
}
