#include "merge/large.h"

#include "base/hash.h"
#include "merge/image.h"
#include "schema/value.h"

/* Bytes of text. Anything smaller is quicker to merge again. */
enum {
    LARGE = 512
};

struct dc__large_value {
    const dc__block *block;
    bool has_block;
    bool has_passed;
    bool has_formula;
    bool stated;
};

/* About how long a value's text is, without a walk over all of it. */
static size_t text_size(const dc_json *json) {
    const dc_json *last = json;
    while (dc_json_count(last) > 0) {
        last = &last->items[last->count - 1];
    }
    return (uintptr_t)last->at - (uintptr_t)json->at +
           (last->kind == DC_JSON_STRING ? last->count : 1);
}

static bool is_large(const dc__merge *merge) {
    size_t size = merge->type->fallback ? text_size(merge->type->fallback) : 0;
    for (uint32_t i = 0; i < merge->statements.count && size < LARGE; i++) {
        size += text_size(merge->statements.items[i].json);
    }
    return size >= LARGE;
}

static dc__large_value *value_for(const dc__merge *merge) {
    dc__arena *arena = &merge->context->scope->arena;
    uint64_t key = dc__hash_mix(0, (uintptr_t)merge->type);
    for (uint32_t i = 0; i < merge->statements.count; i++) {
        key = dc__hash_mix(key, (uintptr_t)merge->statements.items[i].json);
    }
    dc__map_entry *entry =
        dc__map_put_copy(arena, &merge->context->large->by_statements, &key, sizeof key);
    if (!entry->pointer) {
        entry->pointer = DC__NEW(arena, dc__large_value);
    }
    return entry->pointer;
}

static dc__draft stored_draft(const dc__merge *merge, const dc__large_value *value) {
    return (dc__draft){.type = merge->type,
                       .stored = &value->block,
                       .form = DC__DRAFT_STORED,
                       .stated = value->stated,
                       .hides_formula = value->has_formula};
}

/* False if instances differ in it. */
static bool keep_block(dc__scope *scope, const dc__draft *draft, dc__large_value *value) {
    const dc__image image = dc__image_of(scope, draft);
    if (image.fixup_count == 0) {
        value->block = dc__block_at(image.bytes);
        dc__value_keep(&scope->arena, draft->type, (void *)&value->block);
        value->has_formula = dc__draft_has_formula(draft);
        value->has_block = true;
    }
    return value->has_block;
}

dc__draft dc__draft_large(dc__merge merge) {
    dc__context *context = merge.context;
    if (!context->large || !is_large(&merge)) {
        return dc__draft_merge(merge);
    }
    dc__large_value *value = value_for(&merge);
    if (merge.purpose == DC__FOR_IMAGE && value->has_block) {
        return stored_draft(&merge, value);
    }
    if (merge.purpose == DC__FOR_CHECK && value->has_passed) {
        return (dc__draft){.type = merge.type, .form = DC__DRAFT_POISONED, .stated = value->stated};
    }
    const uint32_t lookups = context->lookups.count;
    const uint32_t compared = context->paths->compared.count;
    const dc__draft draft = dc__draft_merge(merge);
    value->stated = draft.stated;
    /* A prefab that is named by a layer is recorded by its author, on which the heirs depend. One
     * that only a default names, each must record for itself. */
    if ((context->lookups.count != lookups && !draft.stated) ||
        context->paths->compared.count != compared) {
        return draft;
    }
    if (merge.purpose == DC__FOR_CHECK) {
        DC__PUSH(&context->scope->arena, &context->large->being_checked, value);
        return draft;
    }
    return keep_block(context->scope, &draft, value) ? stored_draft(&merge, value) : draft;
}

void dc__large_values_checked(dc__large_values *large, bool passed) {
    while (large && large->being_checked.count > 0) {
        large->being_checked.items[--large->being_checked.count]->has_passed = passed;
    }
}
