/* The `measure` step: reads one number, through a path such as "Loot.odds.gold", or a count. */
#include <inttypes.h>
#include <string.h>

#include "scenario/scenario.h"
#include "shared/held.h"
#include "tools/describe.h"

/* A walk down a field's path. Without a world to look at, `value` is null throughout. */
typedef struct walk {
    dc__scenario *scenario;
    const dc_json *field;
    const char *rest;
    const dc_type *type; /* null where only a value could tell, as inside a union */
    const dc_json *value;
} walk;

static bool is_known(const walk *at, const char *name) {
    if (at->rest == dc_json_string(at->field)) {
        return dc_component_named(at->scenario->world, name).id != 0;
    }
    return dc_type_kind(at->type) == DC_KIND_STRUCT ? dc__scenario_field(at->type, name) != NULL
                                                    : dc_json_find(at->value, name) != NULL;
}

static const char *first_bytes(const walk *at, size_t length) {
    return dc__pool_format(&at->scenario->scratch, "%.*s", (int)length, at->rest);
}

/* A name or a map's key may have dots of its own. */
static size_t name_length(const walk *at) {
    enum {
        MOST_DOTS = 16
    };
    if (dc_json_find(at->value, at->rest)) {
        return strlen(at->rest);
    }
    const size_t first = strcspn(at->rest, ".");
    size_t length = first;
    for (int dots = 0; !is_known(at, first_bytes(at, length)); dots++) {
        if (!at->rest[length] || dots == MOST_DOTS) {
            return first;
        }
        length += 1 + strcspn(at->rest + length + 1, ".");
    }
    return length;
}

static const char *next_name(walk *at) {
    const size_t length = name_length(at);
    const char *name = first_bytes(at, length);
    at->rest += length + (at->rest[length] == '.');
    return name;
}

static bool descend(walk *at) {
    const char *path = dc_json_string(at->field);
    const int walked = (int)(at->rest - path) - 1;
    const dc_kind kind = dc_type_kind(at->type);
    const char *name = next_name(at);
    const dc_field *field = kind == DC_KIND_STRUCT ? dc__scenario_field(at->type, name) : NULL;
    const bool is_open =
        !at->type || kind == DC_KIND_MAP || kind == DC_KIND_UNION || kind == DC_KIND_JSON;
    if (!field && !is_open) {
        dc__scenario_error(
            at->scenario, DC_UNKNOWN_FIELD, at->field, false, "%.*s has no field \"%s\"%s", walked,
            path, name,
            kind == DC_KIND_STRUCT ? dc__scenario_hint_field(at->scenario, name, at->type) : "");
        return false;
    }
    const dc_type *item = kind == DC_KIND_MAP && at->value ? dc_type_item(at->type) : NULL;
    at->value = dc_json_find(at->value, field ? field->name : name);
    at->type = dc__type_held(field ? field->type : item, NULL);
    return true;
}

/* False, with a report, unless the path could lead to a number. `*out` is null if it is absent. */
static bool follow(dc__scenario *scenario, const dc_json *field, const dc_json *components,
                   const dc_json **out) {
    walk at = {scenario, field, dc_json_string(field)};
    dc_component component = {0};
    if (!dc__scenario_succeeds(scenario,
                               dc_component_find(scenario->world, next_name(&at), &component),
                               field, false)) {
        return false;
    }
    at.type = dc_component_type(scenario->world, component);
    at.value = dc_json_find(components, dc_component_name(scenario->world, component));
    while (*at.rest) {
        if (!descend(&at)) {
            return false;
        }
    }
    const dc_kind kind = dc_type_kind(at.type);
    if (at.type && kind != DC_KIND_JSON && (kind < DC_KIND_INT8 || kind > DC_KIND_DOUBLE)) {
        dc__scenario_error(scenario, DC_TYPE_MISMATCH, field, false,
                           "%s is not a number, so it cannot be measured", dc_json_string(field));
        return false;
    }
    *out = at.value;
    return true;
}

void dc__scenario_check_measure(dc__scenario *scenario, const dc_json *field) {
    const dc_json *value = NULL;
    follow(scenario, field, NULL, &value);
}

static void read_field(dc__scenario *scenario, const dc_json *step, double *out) {
    const dc_json *path = dc_json_find(step, "of");
    const dc_json *field = dc_json_find(step, "field");
    dc_entity entity = {0};
    dc_json_document *description = NULL;
    const dc_json *value = NULL;
    const bool followed =
        dc__scenario_find(scenario, path, &entity) &&
        dc__pool_require(&scenario->scratch,
                         dc__entity_describe_document(scenario->world, entity, &description)) &&
        follow(scenario, field, dc_json_find(dc_json_root(description), "components"), &value);
    if (dc_json_kind_of(value) == DC_JSON_NUMBER) {
        *out = dc_json_number(value);
    } else if (followed) {
        dc__scenario_error(scenario, DC_EXPECTATION_FAILED, field, false,
                           "%s of \"%s\" is %s at tick %" PRIu64 "; expected a number to measure",
                           dc_json_string(field), dc_json_string(path),
                           dc__pool_show(&scenario->scratch, value),
                           dc_world_tick_count(scenario->world));
    }
    dc_json_free(description);
}

void dc__scenario_measure(dc__scenario *scenario, const dc_json *step) {
    double unwanted = 0;
    double *out = scenario->measured ? scenario->measured++ : &unwanted;
    const dc_json *terms = dc_json_find(step, "count");
    dc__matches matches = {0};
    if (!terms) {
        read_field(scenario, step, out);
    } else if (dc__scenario_match(scenario, terms, false, &matches)) {
        *out = (double)matches.count;
    }
}
