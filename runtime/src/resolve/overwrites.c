#include "resolve/overwrites.h"

#include "expression/expression.h"

typedef struct search {
    dc__resolver *resolver;
    dc__scope *scope;
    dc__prefab_list parents;
    dc__name_list extends;
    dc__map *lineages; /* for each parent, the names in it; null until they are needed */
    dc__statements statements;
    uint32_t index; /* of the statement that is being looked through */
} search;

static bool descends_from(search *work, uint32_t parent, const char *layer) {
    dc__arena *temp = &work->scope->temp;
    if (!work->lineages) {
        work->lineages = DC__NEW_ARRAY(temp, dc__map, work->parents.count);
    }
    dc__map *names = &work->lineages[parent];
    if (names->count == 0) {
        const dc__prefab_list lineage =
            dc__lineage(&work->resolver->context, &work->resolver->ancestry,
                        (dc__prefab_list){&work->parents.items[parent], 1});
        for (uint32_t i = 0; i < lineage.count; i++) {
            dc__map_put_text(temp, names, lineage.items[i]->name);
        }
    }
    return dc__map_find_text(names, layer) != NULL;
}

static const char *adjustment_in(const dc_json *value) {
    for (uint32_t i = 0; value->kind == DC_JSON_OBJECT && i < value->count; i++) {
        const char *key = value->items[i].key;
        if (key[0] == '$' &&
            (strcmp(key, "$mul") == 0 || strcmp(key, "$add") == 0 || strcmp(key, "$append") == 0)) {
            return key;
        }
    }
    return NULL;
}

/* What a component's statement says at a path, or the value above that stands in for all of it. */
static const dc_json *value_at(const dc_json *statement, const dc__field_path *path) {
    if (!path->parent) {
        return statement;
    }
    const dc_json *outer = value_at(statement, path->parent);
    const bool is_whole =
        outer && (outer->kind != DC_JSON_OBJECT || dc_json_find(outer, "$replace"));
    return is_whole ? outer : dc_json_find(outer, path->name);
}

static bool reads_inherited(const dc_json *value) {
    const dc_json *text = dc__expression_text(value);
    bool reads = text && strstr(text->string, "inherited");
    for (size_t i = 0; !reads && i < dc_json_count(value); i++) {
        reads = reads_inherited(&value->items[i]);
    }
    return reads;
}

static bool overwrites(const dc_json *value) {
    static const char *const SETTERS[] = {"$replace", "$random", "$step", "$pick", "$expr"};
    bool sets = value->kind != DC_JSON_OBJECT;
    for (size_t i = 0; i < DC__COUNT_OF(SETTERS); i++) {
        sets |= dc_json_find(value, SETTERS[i]) != NULL;
    }
    return sets;
}

/* If one parent has both layers, their order is not this `extends`' doing. */
static void report(search *work, const dc_json *adjustment, const char *setter,
                   const dc__field_path *path) {
    const char *adjuster = work->statements.items[work->index].layer;
    uint32_t earlier = DC__NONE;
    uint32_t later = DC__NONE;
    for (uint32_t i = work->parents.count; i-- > 0;) {
        const bool adjusts = descends_from(work, i, adjuster);
        const bool sets = descends_from(work, i, setter);
        if (adjusts && sets) {
            return;
        }
        earlier = adjusts ? i : earlier;
        later = sets ? i : later;
    }
    if (earlier < later && later != DC__NONE) {
        const dc__name *names = work->extends.items;
        dc__diagnose_as(
            work->scope,
            (dc__diagnostic){DC_SEVERITY_WARNING, DC_NO_EFFECT, names[later].at, adjustment->at},
            "\"%s\" overwrites \"%s\", so the \"%s\" of \"%s\" has no effect; put \"%s\" after "
            "\"%s\"",
            setter, dc__field_path_text(&work->scope->temp, path), adjustment_in(adjustment),
            adjuster, names[earlier].text, names[later].text);
    }
}

static void check_adjustment(search *work, const dc_json *adjustment, const dc__field_path *path) {
    for (uint32_t i = work->index + 1; i < work->statements.count; i++) {
        const dc_json *later = value_at(work->statements.items[i].json, path);
        if (later && (later->kind == DC_JSON_NULL || reads_inherited(later))) {
            return;
        }
        if (later && overwrites(later)) {
            report(work, adjustment, work->statements.items[i].layer, path);
            return;
        }
    }
}

static const dc_type *member_type(const dc_type *type, const char *key) {
    type = dc__type_unless_null(type);
    if (dc__type_has_keys(type)) {
        return type->item;
    }
    const dc__field *field = dc__kind_has_fields(type->kind) ? dc__type_any_field(type, key) : NULL;
    return field ? field->base.type : NULL;
}

static void look_through(search *work, const dc_type *type, const dc_json *object,
                         const dc__field_path *path) {
    if (adjustment_in(object)) {
        check_adjustment(work, object, path);
        return;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const dc_type *inner =
            member->kind == DC_JSON_OBJECT ? member_type(type, member->key) : NULL;
        if (inner) {
            look_through(work, inner, member, &(dc__field_path){path, member->key});
        }
    }
}

static void check_builder(search *work, const dc__builder *builder) {
    for (uint32_t i = 0; i < builder->parts.count; i++) {
        const dc__builder_part *entry = &builder->parts.items[i];
        const dc__part *before = builder->base ? dc__shape_part(builder->base, entry->id) : NULL;
        if (!entry->stack || entry->stack->height < 2 ||
            (before && before->stack == entry->stack)) {
            continue;
        }
        const dc__component *component = work->resolver->context.schemas->components[entry->id];
        work->statements = dc__stack_statements(work->scope, entry->stack);
        for (work->index = 0; work->index + 1 < work->statements.count; work->index++) {
            const dc_json *object = work->statements.items[work->index].json;
            if (object->kind == DC_JSON_OBJECT) {
                look_through(work, component->type, object,
                             &(dc__field_path){.name = component->name.text});
            }
        }
    }
    for (uint32_t i = 0; i < builder->groups.count; i++) {
        if (builder->groups.items[i].open) {
            check_builder(work, builder->groups.items[i].open);
        }
    }
}

void dc__overwrites_check(dc__resolver *resolver, const dc__builder *builder,
                          dc__name_list extends) {
    const dc__arena_mark mark = dc__arena_save(&builder->scope->temp);
    check_builder(&(search){resolver, builder->scope, builder->shape.parents, extends}, builder);
    dc__arena_rewind(&builder->scope->temp, mark);
}
