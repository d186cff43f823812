#include "save/hash.h"

#include "base/hash.h"
#include "schema/member.h"
#include "spawn/branch.h"
#include "store/tree.h"

#include <math.h>

static uint64_t hash_number(dc_kind kind, const void *value) {
    const dc_json number = dc__number_load(kind, value);
    if (number.is_integer) {
        return dc__hash_mix(number.is_negative, number.magnitude);
    }
    uint64_t bits = 0;
    memcpy(&bits, &number.real, sizeof bits);
    return dc__hash_mix(2, isnan(number.real) ? 0 : bits);
}

static uint64_t hash_name(const char *name) {
    return name ? dc__hash_text(0, name) : 0;
}

/* A sum over the members, so that the order of a schema's fields does not count. */
static uint64_t hash_value(const dc__stage *stage, const dc_type *type, const void *value) {
    switch (type->kind) {
    case DC_KIND_BOOL:
        return dc__scalar_load(type, value).boolean;
    case DC_KIND_ENUM:
        return hash_name(dc__scalar_load(type, value).string);
    case DC_KIND_PREFAB:
        return hash_name(dc__names_text(stage->project->prefab_names, *(const uint32_t *)value));
    case DC_KIND_ENTITY:
        return dc__store_is_alive(stage->store, *(const dc_entity *)value)
                   ? ((const dc_entity *)value)->bits
                   : 0;
    case DC_KIND_STRING:
    case DC_KIND_JSON:
        return hash_name(dc__block_text(dc__block_at(value)));
    case DC_KIND_OPTIONAL:
    case DC_KIND_UNION: {
        const uint32_t held = dc__variant_held(type, value);
        const void *member = dc__value_member(&type, value, held);
        return held ? dc__hash_mix(1, hash_value(stage, type, member)) : 0;
    }
    default:
        break;
    }
    uint64_t sum = dc__kind_is_number(type->kind) ? hash_number(type->kind, value) : 0;
    for (uint32_t i = 0; i < dc__value_member_count(type, value); i++) {
        const dc_type *inner = type;
        const void *member = dc__value_member(&inner, value, i);
        const char *name = dc__value_member_name(type, value, i);
        if (type->kind != DC_KIND_STRUCT || !type->fields[i].transient) {
            sum += dc__hash_mix(name ? hash_name(name) : i, hash_value(stage, inner, member));
        }
    }
    return sum;
}

/* Its choices and a changed prefab: 0 if it has neither. */
static uint64_t hash_definition(const dc__stage *stage, dc_entity entity) {
    const dc__provenance from = dc__provenance_of(&stage->origins, stage->store, entity);
    const dc__shape *shape =
        from.origin && from.origin->shape->has_states ? dc__provenance_shape(from) : NULL;
    uint64_t sum = 0;
    for (uint32_t i = 0; shape && shape->states && i < shape->states->count; i++) {
        sum += dc__hash_text(hash_name(shape->states->sets[i].name.text),
                             dc__shape_choice(shape, i)->name);
    }
    if (from.origin && dc__has_changed_prefab(stage, from)) {
        sum += hash_name(dc__names_text(stage->project->prefab_names, from.origin->given->became));
    }
    return sum;
}

static uint64_t hash_entity(const dc__stage *stage, dc_entity entity) {
    const dc__store *store = stage->store;
    const dc__row row = dc__store_row(store, entity);
    const dc__id_list components = dc__store_components(store, row.archetype);
    uint64_t sum = hash_definition(stage, entity);
    for (uint32_t column = 0; column < components.count; column++) {
        const dc__component *component =
            stage->project->schemas->components[components.items[column]];
        const uint64_t which =
            dc__hash_text(dc__store_is_enabled(store, row, column), component->name.text);
        sum += dc__hash_mix(
            which, hash_value(stage, component->type, dc__store_value(store, row, column)));
    }
    const dc__child_name name = dc__tree_name(store, entity);
    uint64_t hash = dc__hash_mix(sum, entity.bits);
    hash = dc__hash_mix(hash, name.key ? dc__hash_text(name.copy, name.key->data) : 0);
    hash = dc__hash_mix(hash, dc__tree_parent(store, entity).bits);
    return dc__hash_mix(hash, dc__tree_next_sibling(store, entity).bits);
}

uint64_t dc__stage_hash(const dc__stage *stage) {
    uint64_t hash = 0;
    for (dc_entity at = dc__store_next_entity(stage->store, (dc_entity){0}); at.bits;
         at = dc__store_next_entity(stage->store, at)) {
        hash = dc__hash_mix(hash, hash_entity(stage, at));
    }
    return hash;
}
