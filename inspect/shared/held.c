#include "shared/held.h"

#include <string.h>

const dc_type *dc__type_held(const dc_type *type, const dc_json *value) {
    if (dc_type_kind(type) == DC_KIND_OPTIONAL) {
        type = dc_type_field(type, 1)->type;
    }
    if (dc_type_kind(type) != DC_KIND_UNION) {
        return type;
    }
    const char *tag = dc_json_string(dc_json_find(value, dc_type_field(type, 0)->name));
    for (uint32_t i = 1; tag && i < dc_type_count(type); i++) {
        if (strcmp(dc_type_field(type, i)->name, tag) == 0) {
            return dc_type_field(type, i)->type;
        }
    }
    return type;
}
