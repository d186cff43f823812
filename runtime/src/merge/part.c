#include "merge/part.h"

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

static bool holds_entities(const dc_type *type) {
    bool holds = type->kind == DC_KIND_ENTITY || (type->item && holds_entities(type->item));
    for (uint32_t i = 0; !holds && dc__kind_has_fields(type->kind) && i < type->count; i++) {
        holds = holds_entities(type->fields[i].base.type);
    }
    return holds;
}

static void take_in_fixup(void *user, const dc__fixup *fixup) {
    dc__part *part = user;
    part->has_picks |= fixup->choices != NULL;
    part->is_per_instance |= fixup->expression != NULL;
    part->computes_paths |= fixup->expression && holds_entities(fixup->type);
    part->has_deep_fixups |= fixup->offset == DC__NONE || fixup->expression ||
                             (fixup->choices && fixup->type->block_count > 0);
    part->has_references |= fixup->path.text || part->computes_paths;
    part->has_steps |= fixup->formula.form == DC__FORMULA_STEP;
}

void dc__part_seal(dc__part *part) {
    dc__image_each_fixup(&part->image, take_in_fixup, part);
}

static dc__draft merge_part(dc__merge merge, dc__purpose purpose, dc__path_comparison *paths) {
    merge.purpose = purpose;
    dc__path_comparison *outer = merge.context->paths;
    merge.context->paths = paths;
    const dc__draft draft = dc__draft_merge(merge);
    merge.context->paths = outer;
    return draft;
}

static const dc__compared_paths *keep_paths(dc__arena *arena, const dc__path_comparison *paths) {
    const uint32_t count = paths->compared.count;
    if (count == 0) {
        return NULL;
    }
    const dc__compared_paths kept = {
        {dc__arena_copy(arena, paths->compared.items, count * sizeof(dc__name)), count},
        paths->spellings};
    return dc__arena_copy(arena, &kept, sizeof kept);
}

typedef DC__LIST(dc__result) result_list;

static void list_results(dc__arena *arena, const dc__draft *draft, uint32_t offset,
                         result_list *results) {
    const dc_type *type = draft->type;
    if (draft->form == DC__DRAFT_FORMULA && draft->formula->form == DC__FORMULA_CONSTANT) {
        const dc_json number =
            dc__formula_finish(draft->formula, type->kind, draft->formula->first);
        DC__PUSH(arena, results, (dc__result){offset, number});
    } else if (draft->form == DC__DRAFT_MEMBERS && type->kind == DC_KIND_STRUCT) {
        for (uint32_t i = 0; i < draft->count; i++) {
            list_results(arena, &draft->members[i], offset + type->fields[i].base.offset, results);
        }
    }
}

static void keep_results(dc__arena *arena, const dc__draft *draft, dc__part *part) {
    result_list results = {0};
    list_results(&arena->scope->temp, draft, 0, &results);
    part->results = dc__arena_copy(arena, results.items, results.count * sizeof *results.items);
    part->result_count = results.count;
}

static const dc__part *build(dc__context *context, uint32_t id, const dc__component *component,
                             const dc__stack *stack, dc__map spellings) {
    dc__scope *scope = context->scope;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const dc__statements statements = dc__stack_statements(scope, stack);
    const uint32_t lookups = context->lookups.count;
    dc__path_comparison paths = {spellings};
    dc__reads reads = {0};
    context->reads = &reads;
    const dc__draft draft =
        merge_part(dc__merge_of_component(context, component, statements), DC__FOR_IMAGE, &paths);
    context->reads = NULL;
    const bool has_formulas = dc__draft_has_formula(&draft);
    dc__part *part = dc__arena_take(&context->region->arena, sizeof *part);
    *part = (dc__part){
        .id = id,
        .enabled = dc__statements_enable(scope, statements, true),
        .has_formulas = has_formulas,
        .names_prefabs = context->lookups.count != lookups,
        .name = component->name.text,
        .type = component->type,
        .component = component,
        .stack = stack,
        .paths = keep_paths(&context->region->arena, &paths),
        .reads = reads.has_expressions
                     ? dc__arena_copy(&context->region->arena, &reads, sizeof reads)
                     : NULL,
        .image =
            dc__image_keep(&context->region->arena, component->type, dc__image_of(scope, &draft)),
    };
    atomic_init(&part->unchecked, stack && (component->has_assertions || has_formulas));
    if (has_formulas) {
        keep_results(&context->region->arena, &draft, part);
    }
    dc__region_hold(context->region, component->region);
    dc__part_seal(part);
    dc__arena_rewind(&scope->temp, mark);
    return part;
}

const dc__part *dc__part_build(dc__context *context, uint32_t id, const dc__component *component,
                               const dc__stack *stack) {
    return build(context, id, component, stack, (dc__map){0});
}

const dc__part *dc__part_respell(dc__context *context, const dc__part *part, dc__map spellings) {
    return build(context, part->id, part->component, part->stack, spellings);
}

const dc__part *dc__part_bind(dc__context *context, const dc__part *part, const dc__draft *draft,
                              const dc__surroundings *surroundings) {
    dc__arena *arena = &context->region->arena;
    dc__part *bound = dc__arena_take(arena, sizeof *bound);
    *bound = (dc__part){
        .id = part->id,
        .enabled = part->enabled,
        .name = part->name,
        .type = part->type,
        .component = part->component,
        .stack = part->stack,
        .paths = part->paths,
        .reads = part->reads,
        .surroundings = surroundings,
        .image = dc__image_keep(arena, part->type, dc__image_of(context->scope, draft)),
    };
    dc__part_seal(bound);
    return bound;
}

void dc__statement_check(dc__context *context, const dc__component *component,
                         dc__statement statement) {
    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    const dc__statements alone = {&statement, 1};
    dc__effects *effects = context->effects;
    context->effects = NULL;
    dc__draft_component(context, component, alone, NULL);
    context->effects = effects;
    dc__statements_enable(context->scope, alone, true);
    dc__arena_rewind(&context->scope->temp, mark);
}

static dc__draft merge_again(dc__context *context, const dc__part *part, dc__purpose purpose) {
    const dc__statements statements = dc__stack_statements(context->scope, part->stack);
    dc__path_comparison paths = {part->paths ? part->paths->spellings : (dc__map){0}};
    return merge_part(dc__merge_of_component(context, part->component, statements), purpose,
                      &paths);
}

dc__draft dc__part_draft(dc__context *context, const dc__part *part) {
    return merge_again(context, part, DC__FOR_ANYTHING);
}

dc__draft dc__part_draft_to_check(dc__context *context, const dc__part *part) {
    return merge_again(context, part, DC__FOR_CHECK);
}
