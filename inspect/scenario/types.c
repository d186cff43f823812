/* An expected value must be one that its field could hold. Otherwise a typo under $not would be met
 * by everything. */
#include <string.h>

#include "scenario/scenario.h"
#include "shared/held.h"

typedef struct field {
    dc__scenario *scenario;
    dc_entity holder;
    const char *label;
    const dc_type *type;
    bool may_be_absent; /* a map's entry, or an optional */
    bool is_layer;      /* it has operators in place of conditions */
} field;

const dc_field *dc__scenario_field(const dc_type *type, const char *name) {
    dc_field renamed = {0};
    if (!strchr(name, '.') && dc_type_find_field(type, name, &renamed) == DC_OK) {
        name = renamed.name;
    }
    for (uint32_t i = 0; dc_type_field(type, i); i++) {
        if (strcmp(dc_type_field(type, i)->name, name) == 0) {
            return dc_type_field(type, i);
        }
    }
    return NULL;
}

static bool is_number(dc_kind kind) {
    return kind >= DC_KIND_INT8 && kind <= DC_KIND_DOUBLE;
}

static bool require(const field *at, const dc_json *expected, bool holds, const char *what) {
    if (!holds) {
        dc__scenario_error(at->scenario, DC_TYPE_MISMATCH, expected, false, "%s %s", at->label,
                           what);
    }
    return holds;
}

static void check(field at, const dc_json *expected);

static void check_condition(field at, const dc_json *condition) {
    const dc_kind kind = dc_type_kind(at.type);
    for (size_t i = 0; i < dc_json_count(condition); i++) {
        const dc_json *operand = dc_json_item(condition, i);
        if (strcmp(dc_json_key(operand), "$not") == 0) {
            check(at, operand);
        } else if (strcmp(dc_json_key(operand), "$contains") == 0) {
            if (require(&at, operand, kind == DC_KIND_LIST || kind == DC_KIND_ARRAY,
                        "is not a list")) {
                check((field){at.scenario, at.holder, at.label, dc_type_item(at.type)}, operand);
            }
        } else if (!dc__scenario_is_comment(operand)) {
            require(&at, operand, is_number(kind), "is not a number");
        }
    }
}

static void check_operator(field at, const dc_json *object) {
    const dc_json *choices = dc_json_find(object, "$pick");
    const dc_json *const values[] = {dc_json_find(object, "$replace"),
                                     dc_json_find(object, "$append")};
    for (size_t i = 0; i < sizeof values / sizeof(dc_json *); i++) {
        if (values[i]) {
            check(at, values[i]);
        }
    }
    for (size_t i = 0; i < dc_json_count(choices); i++) {
        check(at, dc_json_item(choices, i));
    }
}

static void check_member(field at, const dc_json *member) {
    at.may_be_absent = dc_type_kind(at.type) == DC_KIND_MAP || dc_type_key(at.type);
    const dc_field *named = dc__scenario_field(at.type, dc_json_key(member));
    if (!named && !at.may_be_absent) {
        dc__scenario_error(at.scenario, DC_UNKNOWN_FIELD, member, true, "%s takes no \"%s\"%s",
                           at.label, dc_json_key(member),
                           dc__scenario_hint_field(at.scenario, dc_json_key(member), at.type));
        return;
    }
    at.label = dc__pool_format(&at.scenario->scratch, "%s.%s", at.label, dc_json_key(member));
    at.type = named ? named->type : dc_type_item(at.type);
    check(at, member);
}

static void check_members(const field *at, const dc_json *expected, bool is_component) {
    for (size_t i = 0; i < dc_json_count(expected); i++) {
        const dc_json *member = dc_json_item(expected, i);
        const bool is_switch = is_component && strcmp(dc_json_key(member), "$enabled") == 0;
        if (!is_switch && !dc__scenario_is_comment(member)) {
            check_member(*at, member);
        }
    }
}

static void check_enum(const field *at, const dc_json *expected) {
    const uint32_t count = dc_type_count(at->type);
    const char **names = dc__pool_allocate(&at->scenario->scratch, count, sizeof *names);
    if (!names) {
        return;
    }
    bool is_known = false;
    for (uint32_t i = 0; i < count; i++) {
        names[i] = dc_type_enum_name(at->type, i);
        is_known |= strcmp(names[i], dc_json_string(expected)) == 0;
    }
    if (!is_known) {
        const char *hint = dc__scenario_hint(at->scenario, dc_json_string(expected), names, count);
        dc__scenario_error(at->scenario, DC_INVALID_VALUE, expected, false, "%s is never \"%s\"%s",
                           at->label, dc_json_string(expected), hint);
    }
}

static void check_name(const field *at, const dc_json *expected) {
    dc_world *world = at->scenario->world;
    const dc_kind kind = dc_type_kind(at->type);
    const char *name = dc_json_string(expected);
    dc_status status = DC_OK;
    if (kind == DC_KIND_ENUM) {
        check_enum(at, expected);
    } else if (kind == DC_KIND_PREFAB) {
        status = dc_prefab_find(world, name, &(dc_prefab){0});
    } else if (kind == DC_KIND_ENTITY && at->holder.bits) {
        status = dc_entity_find(world, at->holder, name, &(dc_entity){0});
    }
    dc__scenario_succeeds(at->scenario, status, expected, false);
}

static void check_number(const field *at, const dc_json *expected) {
    const dc_kind kind = dc_type_kind(at->type);
    const char *word = dc_json_string(expected);
    if (kind != DC_KIND_FLOAT && kind != DC_KIND_DOUBLE) {
        require(at, expected,
                dc_json_int64(expected, &(int64_t){0}) || dc_json_uint64(expected, &(uint64_t){0}),
                "is a whole number");
        return;
    }
    const bool is_special =
        word && (strcmp(word, "NaN") == 0 || strcmp(word + (word[0] == '-'), "Infinity") == 0);
    require(at, expected, is_special || dc_json_kind_of(expected) == DC_JSON_NUMBER, "is a number");
}

/* Without a tag, it must have the fields of some alternative. */
static void check_union(field at, const dc_json *expected) {
    const dc_field *tag = dc_type_field(at.type, 0);
    const dc_json *stated = dc_json_find(expected, tag->name);
    if (stated) {
        check((field){at.scenario, at.holder, at.label, tag->type}, stated);
    }
    for (size_t i = 0; i < dc_json_count(expected); i++) {
        const dc_json *member = dc_json_item(expected, i);
        field owner = at;
        uint32_t owners = 0;
        for (uint32_t j = dc_type_count(at.type); --j > 0;) {
            const dc_type *alternative = dc_type_field(at.type, j)->type;
            const bool has = dc__scenario_field(alternative, dc_json_key(member)) != NULL;
            owner.type = has || owners == 0 ? alternative : owner.type;
            owners += has;
        }
        /* Where several have it, its type is not known. */
        if (owners < 2 && !dc__scenario_is_comment(member)) {
            check_member(owner, member);
        }
    }
}

static void check(field at, const dc_json *expected) {
    at.may_be_absent |= dc_type_kind(at.type) == DC_KIND_OPTIONAL;
    at.type = dc__type_held(at.type, expected);
    const dc_kind kind = dc_type_kind(at.type);
    const dc_json_kind given = dc_json_kind_of(expected);
    const bool takes_null = at.may_be_absent || kind == DC_KIND_PREFAB || kind == DC_KIND_ENTITY;
    if (kind == DC_KIND_JSON || (given == DC_JSON_NULL && takes_null)) {
        return;
    }
    if (dc__scenario_is_condition(expected)) {
        (at.is_layer ? check_operator : check_condition)(at, expected);
    } else if (is_number(kind)) {
        check_number(&at, expected);
    } else if (kind == DC_KIND_BOOL) {
        require(&at, expected, given == DC_JSON_BOOL, "is true or false");
    } else if (kind == DC_KIND_STRUCT || kind == DC_KIND_MAP ||
               (at.is_layer && dc_type_key(at.type) && given == DC_JSON_OBJECT)) {
        if (require(&at, expected, given == DC_JSON_OBJECT, "is an object")) {
            check_members(&at, expected, false);
        }
    } else if (kind == DC_KIND_UNION) {
        if (require(&at, expected, given == DC_JSON_OBJECT, "is an object")) {
            check_union(at, expected);
        }
    } else if (kind == DC_KIND_ARRAY || kind == DC_KIND_LIST) {
        const bool is_array = require(&at, expected, given == DC_JSON_ARRAY, "is an array");
        for (size_t i = 0; is_array && i < dc_json_count(expected); i++) {
            check((field){at.scenario, at.holder, at.label, dc_type_item(at.type),
                          .is_layer = at.is_layer},
                  dc_json_item(expected, i));
        }
    } else if (require(&at, expected, given == DC_JSON_STRING, "is a string")) {
        check_name(&at, expected);
    }
}

bool dc__scenario_check_types(dc__scenario *scenario, dc_entity holder, dc_component component,
                              const dc_json *expected) {
    const size_t before = dc__problems_count(&scenario->problems);
    const field whole = {scenario, holder, dc_component_name(scenario->world, component),
                         dc_component_type(scenario->world, component)};
    check_members(&whole, expected, true);
    return dc__problems_count(&scenario->problems) == before;
}

void dc__scenario_check_layer(dc__scenario *scenario, dc_component component,
                              const dc_json *layer) {
    const dc_json *replacement = dc_json_find(layer, "$replace");
    const field whole = {scenario, .label = dc_component_name(scenario->world, component),
                         .type = dc_component_type(scenario->world, component), .is_layer = true};
    if (dc_json_kind_of(replacement ? replacement : layer) == DC_JSON_OBJECT) {
        check_members(&whole, replacement ? replacement : layer, true);
    }
}
