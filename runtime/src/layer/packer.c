#include "layer/packer.h"

#include "base/scope.h"
#include "layer/plain.h"
#include "schema/check.h"

struct dc__pack {
    uint32_t group;
    dc__bytes signature;
    dc__bytes values;
    dc__placement placement;
};

static void append(dc__arena *arena, dc__bytes *bytes, const void *more, size_t size) {
    while (bytes->capacity - bytes->count < size) {
        bytes->items = dc__list_move(arena, bytes->items, &bytes->capacity, 1);
    }
    if (size) {
        memcpy(bytes->items + bytes->count, more, size);
    }
    bytes->count += (uint32_t)size;
}

static void sign(dc__packer *packer, uint32_t number) {
    append(&packer->scope->temp, &packer->signature, &number, sizeof number);
}

static bool pack_value(dc__packer *packer, const dc_type *type, const dc_json *json) {
    dc__arena *temp = &packer->scope->temp;
    uint64_t small[8];
    void *value = type->size <= sizeof small ? small : dc__arena_take(temp, type->size);
    if (!dc__plain_store(type, json, value)) {
        return false;
    }
    append(temp, &packer->values, value, type->size);
    return true;
}

static bool pack_fields(dc__packer *packer, dc__placed_field base, const dc_type *type,
                        const dc_json *object, bool has_assertions) {
    if (object->kind != DC_JSON_OBJECT) {
        return false;
    }
    sign(packer, object->count);
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const dc__field *field = dc__plain_field(type, member);
        if (!field) {
            return false;
        }
        const dc_type *inner = field->base.type;
        const dc__placed_field placed = {base.component, base.offset + field->base.offset,
                                         inner->size, packer->values.count};
        sign(packer, (uint32_t)(field - type->fields));
        if (inner->kind == DC_KIND_STRUCT) {
            if (!pack_fields(packer, placed, inner, member, has_assertions)) {
                return false;
            }
        } else if (pack_value(packer, inner, member) &&
                   (!has_assertions || dc__accepts(packer->scope, inner->rule, member))) {
            DC__PUSH(&packer->scope->temp, &packer->fields, placed);
        } else {
            return false;
        }
    }
    return true;
}

static bool pack_components(dc__packer *packer, const dc_json *object) {
    bool packed = object->kind == DC_JSON_OBJECT;
    sign(packer, object->count);
    for (uint32_t i = 0; packed && i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const uint32_t id = dc__names_find(&packer->schemas->names, member->key);
        const dc__component *component = dc__schemas_component(packer->schemas, id);
        if (!component || !component->type || component->has_joint_assertions ||
            (component->was.count && strcmp(component->name.text, member->key) != 0)) {
            return false;
        }
        sign(packer, id);
        packed = pack_fields(packer, (dc__placed_field){id}, component->type, member,
                             component->has_assertions);
    }
    return packed;
}

static bool pack_extends(dc__packer *packer, const dc_json *value) {
    const bool is_array = value->kind == DC_JSON_ARRAY;
    const uint32_t count = is_array ? value->count : 1;
    sign(packer, DC__NONE - count);
    for (uint32_t i = 0; i < count; i++) {
        const dc_json *name = is_array ? &value->items[i] : value;
        if (name->kind != DC_JSON_STRING) {
            return false;
        }
        append(&packer->scope->temp, &packer->signature, name->string, (size_t)name->count + 1);
    }
    return true;
}

static bool pack_child(dc__packer *packer, const dc_json *child) {
    packer->signature.count = 0;
    packer->values.count = 0;
    packer->fields.count = 0;
    bool packed = child->kind == DC_JSON_OBJECT;
    sign(packer, 0);
    for (uint32_t i = 0; packed && i < child->count; i++) {
        const dc_json *member = &child->items[i];
        if (strcmp(member->key, "extends") == 0) {
            packed = pack_extends(packer, member);
        } else {
            packed = strcmp(member->key, "components") == 0 && pack_components(packer, member);
        }
    }
    return packed;
}

static dc__pack *find_pack(dc__packer *packer, uint32_t next_group) {
    dc__arena *temp = &packer->scope->temp;
    const dc__bytes *signature = &packer->signature;
    dc__pack *pack = packer->latest;
    if (pack && pack->signature.count == signature->count &&
        memcmp(pack->signature.items, signature->items, signature->count) == 0) {
        return pack;
    }
    dc__map_entry *entry =
        dc__map_put_copy(temp, &packer->by_signature, signature->items, signature->count);
    if (!entry->pointer) {
        pack = DC__NEW(temp, dc__pack);
        pack->group = next_group;
        pack->signature = (dc__bytes){(char *)entry->key, signature->count};
        pack->placement = (dc__placement){
            .fields = dc__arena_copy(temp, packer->fields.items,
                                     packer->fields.count * sizeof(dc__placed_field)),
            .field_count = packer->fields.count,
            .stride = packer->values.count,
        };
        entry->pointer = pack;
        DC__PUSH(temp, &packer->packs, pack);
    }
    return entry->pointer;
}

uint32_t dc__packer_add(dc__packer *packer, const dc_json *child, uint32_t next_group) {
    if (!pack_child(packer, child)) {
        return next_group;
    }
    packer->latest = find_pack(packer, next_group);
    append(&packer->scope->temp, &packer->latest->values, packer->values.items,
           packer->values.count);
    return packer->latest->group;
}

uint32_t dc__packer_group(const dc__packer *packer, uint32_t pack) {
    return packer->packs.items[pack]->group;
}

const dc__placement *dc__packer_placement(const dc__packer *packer, uint32_t pack,
                                          dc__arena *arena) {
    const dc__pack *packed = packer->packs.items[pack];
    dc__placement placement = packed->placement;
    placement.fields =
        dc__arena_copy(arena, placement.fields, placement.field_count * sizeof *placement.fields);
    placement.values = dc__arena_copy(arena, packed->values.items, packed->values.count);
    return dc__arena_copy(arena, &placement, sizeof placement);
}
