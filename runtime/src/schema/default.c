/* A `default` must fit its stored type, as any layer does, and then its rule. */
#include "base/scope.h"
#include "base/suggest.h"
#include "schema/checker.h"
#include "schema/derive.h"
#include "schema/value.h"
#include "schema/variant.h"

#include <math.h>

typedef struct fitting {
    dc__scope *scope;
    const char *label;
    bool in_array;
} fitting;

static void refuse(const fitting *work, dc_json *value, const char *at, const char *reason) {
    dc__error(work->scope, DC_INVALID_SCHEMA, at, "the default of \"%s\" %s", work->label, reason);
    value->kind = DC__JSON_POISONED;
}

static void refuse_operator(const fitting *work, dc_json *value, const dc_json *member) {
    refuse(work, value, dc__json_key_at(member),
           dc__arena_format(&work->scope->temp,
                            "has the key \"%s\", but a default takes no operators", member->key));
}

static dc_json *copy_items(dc__scope *scope, dc_json *value) {
    dc_json *items = dc__arena_copy(&scope->temp, value->items, value->count * sizeof *items);
    value->items = items;
    return items;
}

static void fit(const fitting *work, const dc_type *type, dc_json *value);

static void fit_struct(const fitting *work, const dc_type *type, dc_json *value) {
    dc__scope *scope = work->scope;
    dc_json *members = copy_items(scope, value);
    bool *given = DC__NEW_ARRAY(&scope->temp, bool, type->count);
    for (uint32_t i = 0; i < value->count; i++) {
        dc_json *member = &members[i];
        const dc__field *field = dc__type_field_named(type, member->key);
        if (field && !given[field - type->fields]) {
            given[field - type->fields] = true;
            member->key = field->base.name;
            fit(work, field->base.type, member);
        } else if (field) {
            refuse(
                work, member, dc__json_key_at(member),
                dc__arena_format(&scope->temp, "gives the field \"%s\" twice", field->base.name));
        } else if (member->key[0] == '$') {
            refuse_operator(work, member, member);
        } else {
            refuse(work, member, dc__json_key_at(member),
                   dc__arena_format(
                       &scope->temp, "has the unknown field \"%s\"%s", member->key,
                       dc__did_you_mean(scope, dc__type_suggest(scope, type, member->key))));
        }
    }
}

static void fit_items(const fitting *work, const dc_type *type, dc_json *value) {
    const fitting inner = {work->scope, work->label, work->in_array || type->kind != DC_KIND_MAP};
    dc_json *items = copy_items(work->scope, value);
    for (uint32_t i = 0; i < value->count; i++) {
        dc_json *item = &items[i];
        const bool escaped = type->kind == DC_KIND_MAP && item->key[0] == '$';
        if (escaped && item->key[1] != '$') {
            refuse_operator(work, item, item);
            continue;
        }
        if (escaped) {
            item->key++;
        }
        fit(&inner, type->item, item);
    }
}

static void fit_data(const fitting *work, dc_json *value) {
    if (value->kind == DC_JSON_NUMBER && !isfinite(dc_json_number(value))) {
        refuse(work, value, value->at, "has a number that is too large to store");
    } else if (dc_json_count(value)) {
        dc_json *items = copy_items(work->scope, value);
        for (uint32_t i = 0; i < value->count; i++) {
            fit_data(work, &items[i]);
        }
    }
}

static void fit_json(const fitting *work, dc_json *value) {
    for (uint32_t i = 0; !work->in_array && value->kind == DC_JSON_OBJECT && i < value->count;
         i++) {
        if (value->items[i].key[0] == '$') {
            refuse_operator(work, value, &value->items[i]);
        }
    }
    fit_data(work, value);
}

static void fit_variant(const fitting *work, const dc_type *type, dc_json *value) {
    const uint32_t held = dc__variant_stated(type, value, 1);
    if (held) {
        fit(work, type->fields[held].base.type, value);
    } else if (type->kind == DC_KIND_UNION) {
        refuse(work, value, value->at, "is none of its alternatives");
    }
}

/* Reports what the rule would not, and leaves the value as the rule is to see it: with current
 * field names and plain map keys. The rule has the JSON type, the enum's names and the array's
 * length. */
static void fit(const fitting *work, const dc_type *type, dc_json *value) {
    const bool object = value->kind == DC_JSON_OBJECT;
    const bool array = value->kind == DC_JSON_ARRAY;
    if (type->rule->broken) {
        value->kind = DC__JSON_POISONED;
    } else if (type->kind == DC_KIND_JSON) {
        fit_json(work, value);
    } else if (dc__kind_is_variant(type->kind)) {
        fit_variant(work, type, value);
    } else if (type->kind == DC_KIND_STRUCT && object) {
        fit_struct(work, type, value);
    } else if (type->kind == DC_KIND_STRUCT) {
        refuse(work, value, value->at,
               dc__arena_format(&work->scope->temp, "must be an object, not %s",
                                dc__json_brief(work->scope, value)));
    } else if (type->item && (type->kind == DC_KIND_MAP ? object : array)) {
        fit_items(work, type, value);
    } else if (object && value->count && value->items[0].key[0] == '$') {
        refuse_operator(work, value, &value->items[0]);
    } else if (dc__kind_is_number(type->kind) && value->kind == DC_JSON_NUMBER) {
        const bool fraction = dc__types_of(value) == DC__IS_FRACTION;
        if (!dc__number_fits(type->kind, value) && !(fraction && dc__kind_is_integer(type->kind))) {
            refuse(work, value, value->at,
                   dc__arena_format(&work->scope->temp, "has %s, which does not fit in %s",
                                    dc__json_brief(work->scope, value), dc__kind_name(type->kind)));
        }
    }
}

void dc__default_check(dc__scope *scope, dc_type *type, const char *label, bool partial) {
    static const dc_json POISONED = {.kind = DC__JSON_POISONED};
    if (type->fallback) {
        const uint64_t errors = scope->diagnostics.errors;
        const dc__arena_mark mark = dc__arena_save(&scope->temp);
        dc_json value = *type->fallback;
        fit(&(fitting){scope, label, false}, type, &value);
        dc__check_default(scope, type->rule, &value, label, partial);
        dc__arena_rewind(&scope->temp, mark);
        type->fallback = scope->diagnostics.errors == errors ? type->fallback : &POISONED;
    }
}
