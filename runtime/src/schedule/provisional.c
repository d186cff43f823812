/* Finding provisional handles in values and in JSON. */
#include "schedule/commands.h"
#include "schema/member.h"
#include "spawn/request.h"

static bool may_hold_entities(const dc_type *type) {
    return type->alignment >= _Alignof(dc_entity) &&
           (type->kind == DC_KIND_ARRAY || type->kind == DC_KIND_STRUCT);
}

bool dc__commands_visit_fields(const dc_commands *commands, const dc_type *type, void *value,
                               dc__reference_fn *visit) {
    if (type->kind == DC_KIND_ENTITY) {
        return visit(commands, value);
    }
    for (uint32_t i = 0; may_hold_entities(type) && i < type->count; i++) {
        const dc_type *part = type;
        const uint32_t offset = dc__type_member(&part, i);
        if (!dc__commands_visit_fields(commands, part, (char *)value + offset, visit)) {
            return false;
        }
    }
    return true;
}

const char *dc__commands_find_id(const char *json, dc_entity *handle, size_t *length) {
    for (const char *open = strchr(json, '"'); open; open = strchr(open + *length, '"')) {
        const char *close = open + 1;
        while (*close != '"' && *close != '\0') {
            close += close[0] == '\\' && close[1] != '\0' ? 2 : 1;
        }
        if (*close == '\0') {
            break;
        }
        *length = (size_t)(close - open) + 1;
        char id[DC_ENTITY_ID_SIZE] = {0};
        if (open[1] == '#' && *length - 2 < sizeof id) {
            *handle = dc__entity_parse(memcpy(id, open + 1, *length - 2));
            if (dc__entity_is_provisional(*handle)) {
                return open;
            }
        }
    }
    return NULL;
}

/* `start` is where the type lies in its component, of which `bytes` are those from `first` to
 * `end`. */
static bool has_provisional(const dc_type *type, uint32_t start, const char *bytes, uint32_t first,
                            uint32_t end) {
    if (type->kind == DC_KIND_ENTITY && start >= first && start + type->size <= end) {
        dc_entity entity;
        memcpy(&entity, bytes + (start - first), sizeof entity);
        return dc__entity_is_provisional(entity);
    }
    for (uint32_t i = 0; may_hold_entities(type) && i < type->count; i++) {
        const dc_type *part = type;
        const uint32_t offset = dc__type_member(&part, i);
        if (has_provisional(part, start + offset, bytes, first, end)) {
            return true;
        }
    }
    return false;
}

bool dc__value_is_provisional(const dc__store *store, const dc_spawn_value *value,
                              uint32_t instances) {
    const dc_type *type = dc__store_type(store, value->component);
    if (!type || !may_hold_entities(type) || !value->data ||
        (value->size == 0 && value->offset > 0)) {
        return false;
    }
    const uint32_t end = value->offset + dc__spawn_value_size(value, type);
    for (size_t i = 0; i < instances && (i == 0 || value->stride > 0); i++) {
        if (has_provisional(type, 0, (const char *)value->data + i * value->stride, value->offset,
                            end)) {
            return true;
        }
    }
    return false;
}
