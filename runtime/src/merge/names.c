#include "merge/names.h"

#include "base/suggest.h"

#include <string.h>

static dc__meaning refuse(const dc__merge *merge, const dc__reference *reference,
                          const char *problem) {
    return (dc__meaning){.failure =
                             dc__operand_failure(merge->context->scope, DC_INVALID_EXPRESSION,
                                                 reference->offset, "%s", problem)};
}

static dc__meaning meaning_of_word(const dc__merge *merge, const dc__reference *reference) {
    if (strcmp(reference->name, "index") == 0) {
        return (dc__meaning){DC__MEANS_INDEX};
    }
    if (strcmp(reference->name, "count") == 0) {
        return (dc__meaning){DC__MEANS_COUNT};
    }
    return merge->position == DC__IN_ARRAY
               ? refuse(merge, reference,
                        "an array is replaced whole, so its items inherit nothing")
               : (dc__meaning){DC__MEANS_INHERITED};
}

dc__meaning dc__meaning_of(const dc__merge *merge, const dc__reference *reference) {
    const dc__context *context = merge->context;
    const bool asks_presence = reference->form == DC__REFERS_TO_PRESENCE;
    const bool needs_component = reference->parents > 0 || asks_presence;
    if (asks_presence && reference->selector_count > 0) {
        return refuse(merge, reference, "has() takes the name of a component, without a field");
    }
    if (!reference->is_quoted && dc__is_reserved(reference->name)) {
        return needs_component ? refuse(merge, reference, "a component's name belongs here")
                               : meaning_of_word(merge, reference);
    }
    const dc__constant *constant = dc__constants_find(context->constants, reference->name);
    if (constant) {
        return needs_component ? refuse(merge, reference, "this is a constant, and no component")
                               : (dc__meaning){DC__MEANS_CONSTANT, .constant = constant};
    }
    const uint32_t id = dc__names_find(&context->schemas->names, reference->name);
    const dc__component *component = dc__schemas_component(context->schemas, id);
    if (component && component->type) {
        return (dc__meaning){DC__MEANS_COMPONENT, id};
    }
    if (component || context->schemas->incomplete) {
        return (dc__meaning){.failure = {DC__FAILED_OPERAND}};
    }
    return (dc__meaning){.failure = dc__constants_refuse(context->scope, context->constants,
                                                         &context->schemas->names, reference)};
}

dc__operand dc__select_field(dc__scope *scope, const dc_type *type, const dc__selector *selector) {
    const char *name = dc_json_string(&selector->key.json);
    if (!name) {
        return dc__operand_failure(scope, DC_INVALID_EXPRESSION, selector->offset,
                                   "a field is chosen by its name, not by %s",
                                   dc__json_noun(&selector->key.json));
    }
    const dc__field *field = dc__type_field_named(type, name);
    return field
               ? dc__operand_number((double)(field - type->fields))
               : dc__operand_failure(scope, DC_UNKNOWN_FIELD, selector->offset,
                                     "there is no field \"%s\"%s", name,
                                     dc__did_you_mean(scope, dc__type_suggest(scope, type, name)));
}

static dc__operand check_fields(dc__scope *scope, const dc_type *type,
                                const dc__reference *reference) {
    for (uint32_t i = 0; type && i < reference->selector_count; i++) {
        const dc__selector *selector = &reference->selectors[i];
        type = dc__type_unless_null(type);
        const char *name =
            selector->key.state == DC__KNOWN ? dc_json_string(&selector->key.json) : NULL;
        if (type->kind == DC_KIND_UNION && name && !dc__type_any_field(type, name)) {
            return dc__select_field(scope, type->fields[1].base.type, selector);
        }
        if (type->kind != DC_KIND_STRUCT || selector->key.state != DC__KNOWN) {
            type = type->item;
            continue;
        }
        const dc__operand field = dc__select_field(scope, type, selector);
        if (field.state != DC__KNOWN) {
            return field;
        }
        type = type->fields[field.json.magnitude].base.type;
    }
    return (dc__operand){DC__UNKNOWN};
}

static void note(dc__context *context, const dc__reference *reference, const dc__meaning *meaning) {
    if (meaning->constant && context->region) {
        dc__arena *arena = &context->region->arena;
        const dc__constant_use use = {dc__arena_strdup(arena, reference->name),
                                      meaning->constant->hash};
        DC__PUSH(arena, &context->constant_uses, use);
    }
    dc__reads *reads = context->reads;
    if (!reads) {
        return;
    }
    reads->count |= meaning->form == DC__MEANS_COUNT;
    reads->parents = reference->parents > reads->parents ? reference->parents : reads->parents;
    if (meaning->component && !dc__reads_component(reads, meaning->component)) {
        DC__PUSH(&context->region->arena, &reads->components, meaning->component);
    }
}

static dc__operand check_reference(void *user, const dc__reference *reference) {
    const dc__merge *merge = user;
    dc__context *context = merge->context;
    const dc__meaning meaning = dc__meaning_of(merge, reference);
    note(context, reference, &meaning);
    if (meaning.form == DC__MEANS_COMPONENT) {
        return check_fields(context->scope, context->schemas->components[meaning.component]->type,
                            reference);
    }
    return meaning.form == DC__MEANS_NOTHING ? meaning.failure : (dc__operand){DC__UNKNOWN};
}

void dc__expression_check(const dc__merge *merge, const dc_json *text, const char *author) {
    dc__context *context = merge->context;
    dc__scope *scope = context->scope;
    context->has_expressions = true;
    if (context->reads) {
        context->reads->has_expressions = true;
    }
    const dc__operand result =
        dc__expression_evaluate(scope, text, DC__NOT_NEEDED, check_reference, (void *)merge);
    if (result.state == DC__FAILED_OPERAND) {
        const char *field = dc__field_path_text(&scope->temp, &merge->field_path);
        dc__expression_report(
            scope, text, &result,
            *author ? dc__arena_format(&scope->temp, "in \"%s\" of \"%s\"", field, author)
                    : dc__arena_format(&scope->temp, "in \"%s\"", field));
    }
}
