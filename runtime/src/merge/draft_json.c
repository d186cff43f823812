#include "merge/draft_json.h"

#include "merge/names.h"
#include "schema/member.h"
#include "schema/scalar.h"
#include "schema/value.h"
#include "json/reader.h"

#include <math.h>
#include <string.h>

uint32_t dc__draft_member_count(const dc__draft *container) {
    return container->form == DC__DRAFT_STORED
               ? dc__value_member_count(container->type, container->stored)
               : container->count;
}

dc__draft *dc__draft_member(dc__scope *scope, const dc__draft *container, uint32_t index) {
    if (container->form != DC__DRAFT_STORED) {
        return (dc__draft *)&container->members[index];
    }
    dc__draft *member = DC__NEW(&scope->temp, dc__draft);
    member->type = container->type;
    member->stored = dc__value_member(&member->type, container->stored, index);
    member->form = DC__DRAFT_STORED;
    return member;
}

static const char *key_at(const dc__draft *container, uint32_t index) {
    if (container->type->kind == DC_KIND_STRUCT) {
        return container->type->fields[index].base.name;
    }
    if (container->type->kind != DC_KIND_MAP) {
        return NULL;
    }
    return container->form == DC__DRAFT_STORED
               ? dc__block_map_key(dc__block_at(container->stored), index)
               : container->members[index].key.text;
}

static dc__operand select_entry(dc__scope *scope, const dc__draft *map,
                                const dc__selector *selector) {
    const char *key = dc_json_string(&selector->key.json);
    uint32_t low = 0;
    uint32_t high = key ? dc__draft_member_count(map) : 0;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const int order = strcmp(key_at(map, middle), key);
        if (order == 0) {
            return dc__operand_number(middle);
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    /* The keys alone, for the failure that a constant's object would give. */
    const uint32_t count = dc__draft_member_count(map);
    dc_json *keys = DC__NEW_ARRAY(&scope->temp, dc_json, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i].key = key_at(map, i);
    }
    return dc__operand_select(
        scope, &(dc_json){.items = keys, .count = count, .kind = DC_JSON_OBJECT}, selector);
}

dc__operand dc__draft_select(dc__scope *scope, const dc__draft *container,
                             const dc__selector *selector) {
    if (container->type->kind == DC_KIND_STRUCT) {
        return dc__select_field(scope, container->type, selector);
    }
    return container->type->kind == DC_KIND_MAP
               ? select_entry(scope, container, selector)
               : dc__selector_index(scope, selector, dc__draft_member_count(container));
}

/* The float that is shown as 0.1 is read as 0.1. */
static dc_json shortest_decimal(float number) {
    enum {
        MOST_PLACES = 22 /* as far as powers of ten are exact */
    };
    double scale = 1;
    for (int places = 0; places <= MOST_PLACES; places++) {
        const double decimal = round(number * scale) / scale;
        if ((float)decimal == number) {
            return dc__json_from_double(decimal);
        }
        scale *= 10;
    }
    return dc__json_from_double(number);
}

static dc_json stored_json(const dc__context *context, const dc_type *type, const void *value) {
    if (type->kind == DC_KIND_FLOAT) {
        return shortest_decimal(*(const float *)value);
    }
    const dc_json scalar = dc__scalar_load(type, value);
    if (scalar.kind != DC_JSON_ABSENT) {
        return scalar;
    }
    dc__arena *temp = &context->scope->temp;
    dc__writer *writer = dc__writer_new(temp);
    dc__value_write(writer, type, value, &(dc__value_style){&context->index->names});
    const char *text = dc__writer_take(writer, temp);
    const dc_json *json = dc__json_read(temp, text, strlen(text),
                                        (dc__read_options){.max_depth = DC__JSON_DEPTH_CEILING});
    return json ? *json : (dc_json){.kind = DC_JSON_NULL};
}

static dc_json leaf_json(const dc__context *context, const dc__draft *draft,
                         dc__formula_inputs inputs) {
    const dc_type *type = draft->type;
    if (draft->form == DC__DRAFT_LITERAL && !dc__kind_is_number(type->kind)) {
        return *draft->source;
    }
    if (draft->form == DC__DRAFT_STORED) {
        return stored_json(context, type, draft->stored);
    }
    char *value = dc__arena_alloc(&context->scope->temp, type->size);
    if (draft->form == DC__DRAFT_LITERAL) {
        dc__scalar_store(type, draft->source, value);
    } else if (draft->form == DC__DRAFT_FORMULA) {
        dc__formula_fill(draft->formula, type, inputs, value, 0);
    }
    return stored_json(context, type, value);
}

static dc_json container_json(const dc__context *context, const dc__draft *draft,
                              dc__formula_inputs inputs) {
    const uint32_t count = dc__draft_member_count(draft);
    dc_json *items = DC__NEW_ARRAY(&context->scope->temp, dc_json, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = dc__draft_json(context, dc__draft_member(context->scope, draft, i), inputs);
        items[i].key = key_at(draft, i);
    }
    const bool is_object = draft->type->kind == DC_KIND_STRUCT || draft->type->kind == DC_KIND_MAP;
    return (dc_json){
        .items = items, .count = count, .kind = is_object ? DC_JSON_OBJECT : DC_JSON_ARRAY};
}

dc_json dc__draft_json(const dc__context *context, const dc__draft *draft,
                       dc__formula_inputs inputs) {
    const dc__draft *held =
        dc__kind_is_variant(draft->type->kind) ? dc__draft_held(context->scope, draft) : NULL;
    if (held) {
        return dc__draft_json(context, held, inputs);
    }
    dc_json json = dc__draft_is_container(draft) ? container_json(context, draft, inputs)
                                                 : leaf_json(context, draft, inputs);
    json.at = draft->source ? draft->source->at : NULL;
    return json;
}
