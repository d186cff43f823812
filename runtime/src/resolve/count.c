#include "resolve/count.h"

#include "merge/evaluate.h"

#include <math.h>

static dc__draft draft_count(dc__context *context, const dc__stack *stack) {
    static const dc_type NUMBER = {DC_KIND_DOUBLE, sizeof(double), _Alignof(double)};
    return dc__draft_merge((dc__merge){.context = context,
                                       .type = &NUMBER,
                                       .statements = dc__stack_statements(context->scope, stack),
                                       .position = DC__AT_MEMBER,
                                       .field_path.name = "count"});
}

static const dc__counts *push_expression(dc__context *context, const dc__group *group,
                                         const dc__layer *layer) {
    dc__arena *arena = &context->region->arena;
    dc_json inherited = dc__json_from_uint64(dc__group_copies(group));
    inherited.at = group->count_at;
    const dc__stack *below =
        group->counts
            ? group->counts->stack
            : dc__stack_push(arena, NULL,
                             (dc__statement){dc__arena_copy(arena, &inherited, sizeof inherited)});
    dc__counts *counts = DC__NEW(arena, dc__counts);
    counts->stack =
        dc__stack_push(arena, below, (dc__statement){layer->count_expression, layer->author});
    context->reads = &counts->reads;
    draft_count(context, counts->stack);
    context->reads = NULL;
    return counts;
}

void dc__count_state(dc__context *context, dc__group *group, const dc__layer *layer) {
    group->counts = layer->count_expression ? push_expression(context, group, layer) : NULL;
    group->count = layer->count;
    group->count_at = layer->count_at;
    group->count_is_faulty = layer->count_is_faulty;
}

void dc__count_evaluate(dc__context *context, dc__group *group, const dc__surroundings *child) {
    dc__scope *scope = context->scope;
    const uint64_t errors = scope->diagnostics.errors;
    dc__environment *environment = dc__environment_open(context, child);
    dc__draft draft = draft_count(context, group->counts->stack);
    environment->count = &draft;
    dc__draft_evaluate(environment, &draft);
    const double count = draft.form == DC__DRAFT_LITERAL ? round(dc_json_number(draft.source)) : 1;
    group->count_is_faulty = draft.form != DC__DRAFT_LITERAL || count < 0;
    group->count = group->count_is_faulty ? 1 : (uint32_t)fmin(count, DC__NONE - 1);
    if (count < 0) {
        dc__error(scope, DC_INVALID_VALUE, draft.source->at, "\"count\" must be 0 or more, not %s",
                  dc__json_brief(scope, draft.source));
    } else if (draft.form == DC__DRAFT_COMPUTED && scope->diagnostics.errors == errors &&
               draft.computed->varies) {
        dc__error(scope, DC_INVALID_EXPRESSION, dc__expression_text(draft.source)->at,
                  "\"count\" is the same for all instances, so it cannot read \"index\" or a drawn "
                  "value");
    }
}
