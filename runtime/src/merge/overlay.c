#include "merge/overlay.h"

#include "layer/plain.h"
#include "schema/check.h"
#include "schema/value.h"

#include <math.h>

typedef struct overlay {
    dc__scope *scope;
    char *value;
    dc__result *results;
    uint32_t result_count;
    bool has_assertions;
    bool is_good; /* it would pass dc__part_check, as far as single statements show */
} overlay;

static dc__result *result_at(const overlay *work, uint32_t offset) {
    for (uint32_t i = 0; i < work->result_count; i++) {
        if (work->results[i].offset == offset) {
            return &work->results[i];
        }
    }
    return NULL;
}

/* False unless the object is a good $mul, a good $add, or both. */
static bool read_arithmetic(const dc_json *object, dc__arithmetic *term) {
    *term = (dc__arithmetic){dc__json_from_uint64(1), dc__json_from_uint64(0), object->at};
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const bool is_mul = strcmp(member->key, "$mul") == 0;
        if ((!is_mul && strcmp(member->key, "$add") != 0) || member->kind != DC_JSON_NUMBER ||
            !isfinite(dc_json_number(member))) {
            return false;
        }
        *(is_mul ? &term->mul : &term->add) = *member;
    }
    return object->count > 0;
}

static bool write_value(overlay *work, const dc_type *type, const dc_json *json, uint32_t offset) {
    dc__result *result = result_at(work, offset);
    if (result) {
        dc__arithmetic term;
        const bool goes_on = json->kind == DC_JSON_OBJECT && read_arithmetic(json, &term);
        result->number = goes_on ? dc__arithmetic_apply(&term, type->kind, result->number) : *json;
        json = &result->number;
    }
    if (type->kind == DC_KIND_STRING && json->kind == DC_JSON_STRING) {
        dc__block_put(work->value + offset,
                      dc__block_new_text(&work->scope->temp, json->string, json->count));
    } else if (!dc__plain_store(type, json, work->value + offset)) {
        return false;
    }
    if (work->is_good && work->has_assertions) {
        work->is_good = dc__accepts(work->scope, type->rule, json);
    }
    return true;
}

/* A good struct that was stated before has met its `required`. */
static bool write_struct(overlay *work, const dc_type *type, const dc_json *object, uint32_t offset,
                         bool was_stated) {
    work->is_good &= !(was_stated ? type->asserts_jointly : type->asserts_itself);
    bool written = object->kind == DC_JSON_OBJECT;
    for (uint32_t i = 0; written && i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const dc__field *field = dc__plain_field(type, member);
        if (!field) {
            return false;
        }
        const dc_type *inner = field->base.type;
        written = inner->kind == DC_KIND_STRUCT
                      ? write_struct(work, inner, member, offset + field->base.offset, false)
                      : write_value(work, inner, member, offset + field->base.offset);
    }
    return written;
}

static bool write_statements(overlay *work, const dc__part *below, const dc__stack *stack) {
    const uint32_t count = stack->height - (below->stack ? below->stack->height : 0);
    const dc_json **objects = dc__arena_take(&work->scope->temp, count * sizeof(const dc_json *));
    for (uint32_t i = count; i-- > 0; stack = stack->below) {
        objects[i] = stack->statement.json;
    }
    bool written = true;
    for (uint32_t i = 0; written && i < count; i++) {
        written = write_struct(work, below->type, objects[i], 0, below->stack != NULL);
    }
    return written;
}

static const dc__part *keep_part(dc__region *region, const overlay *work, const dc__part *below,
                                 const dc__stack *stack) {
    dc__part *part = dc__part_copy(&region->arena, below);
    part->stack = stack;
    part->image = dc__image_keep(&region->arena, below->type, (dc__image){work->value});
    if (work->result_count > 0) {
        part->results =
            dc__arena_copy(&region->arena, work->results, work->result_count * sizeof(dc__result));
    }
    atomic_init(&part->unchecked, !work->is_good);
    if (!below->stack) {
        dc__region_hold(region, below->component->region);
    }
    return part;
}

const dc__part *dc__part_overlay(dc__context *context, const dc__part *below,
                                 const dc__stack *stack) {
    /* A full merge records that the result depends on the prefabs that a default names. */
    if (below->image.fixup_count > 0 || below->reads || (below->names_prefabs && !below->stack)) {
        return NULL;
    }
    dc__arena *temp = &context->scope->temp;
    const dc__arena_mark mark = dc__arena_save(temp);
    overlay work = {
        .scope = context->scope,
        .value = dc__arena_copy(temp, below->image.bytes, below->type->size),
        .result_count = below->result_count,
        .has_assertions = below->component->has_assertions,
        .is_good = !atomic_load(&below->unchecked),
    };
    if (work.result_count > 0) {
        work.results = dc__arena_copy(temp, below->results, work.result_count * sizeof(dc__result));
    }
    const dc__part *part = write_statements(&work, below, stack)
                               ? keep_part(context->region, &work, below, stack)
                               : NULL;
    dc__arena_rewind(temp, mark);
    return part;
}
