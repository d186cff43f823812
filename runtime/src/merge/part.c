#include "merge/part.h"

#include "layer/plain.h"
#include "schema/value.h"

const dc__stack *dc__stack_push(dc__arena *arena, const dc__stack *below, dc__statement statement) {
    dc__stack *stack = dc__arena_take(arena, sizeof *stack);
    *stack = (dc__stack){statement, below, below ? below->height + 1 : 1};
    return stack;
}

dc__statements dc__stack_statements(dc__scope *scope, const dc__stack *stack) {
    const uint32_t count = stack ? stack->height : 0;
    dc__statement *statements = dc__arena_take(&scope->temp, count * sizeof *statements);
    for (; stack; stack = stack->below) {
        statements[stack->height - 1] = stack->statement;
    }
    return (dc__statements){statements, count};
}

dc__part *dc__part_copy(dc__arena *arena, const dc__part *part) {
    return memcpy(DC__NEW(arena, dc__part), part, offsetof(dc__part, unchecked));
}

void dc__part_seal(dc__part *part) {
    for (uint32_t i = 0; i < part->image.fixup_count; i++) {
        const dc__fixup *fixup = &part->image.fixups[i];
        part->has_deep_fixups |= fixup->offset == DC__NONE;
        part->has_references |= fixup->path.text != NULL;
        part->has_steps |= fixup->formula.form == DC__FORMULA_STEP;
    }
}

const dc__part *dc__part_build(dc__context *context, uint32_t id, const dc__component *component,
                               const dc__stack *stack) {
    dc__scope *scope = context->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const dc__statements statements = dc__stack_statements(scope, stack);
    const uint32_t lookups = context->lookups.count;
    const dc__draft draft = dc__draft_component(context, component, statements, NULL);
    const bool has_formulas = dc__draft_has_formula(&draft);
    dc__part *part = dc__arena_take(&context->region->arena, sizeof *part);
    *part = (dc__part){
        .id = id,
        .enabled = dc__statements_enable(scope, statements, true),
        .has_formulas = has_formulas,
        .names_prefabs = context->lookups.count != lookups,
        .unchecked = stack && (component->has_assertions || has_formulas),
        .name = component->name.text,
        .type = component->type,
        .component = component,
        .stack = stack,
        .image =
            dc__image_keep(&context->region->arena, component->type, dc__image_of(scope, &draft)),
    };
    dc__region_hold(context->region, component->region);
    dc__part_seal(part);
    dc__arena_rewind(&scope->temp, mark);
    return part;
}

/* Prefab names are left to a full merge, which records that the result depends on them. */
static const dc__part *overlay(dc__context *context, const dc__part *below,
                               const dc__stack *stack) {
    dc__arena *temp = &context->scope->temp;
    dc__arena *arena = &context->region->arena;
    const dc_type *type = below->type;
    char *value = dc__arena_copy(temp, below->image.bytes, type->size);
    if (below->image.fixup_count > 0 || below->names_prefabs ||
        !dc__plain_overlay(temp, type, stack->statement.json, value)) {
        return NULL;
    }
    dc__part *part = dc__part_copy(arena, below);
    part->stack = stack;
    atomic_init(&part->unchecked, below->component->has_assertions || below->has_formulas);
    part->image = dc__image_keep(arena, type, (dc__image){value});
    if (!below->stack) {
        dc__region_hold(context->region, below->component->region);
    }
    return part;
}

const dc__part *dc__part_extend(dc__context *context, uint32_t id, const dc__part *below,
                                const dc__stack *stack) {
    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    const dc__part *part = below ? overlay(context, below, stack) : NULL;
    dc__arena_rewind(&context->scope->temp, mark);
    return part ? part : dc__part_build(context, id, context->schemas->components[id], stack);
}

dc__draft dc__part_draft(dc__context *context, const dc__part *part) {
    return dc__draft_component(context, part->component,
                               dc__stack_statements(context->scope, part->stack), NULL);
}
