#include "resolve/overwrites.h"

#include "expression/restate.h"
#include "resolve/statements.h"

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
            setter, dc__field_path_text(&work->scope->temp, path), dc__adjustment_in(adjustment),
            adjuster, names[earlier].text, names[later].text);
    }
}

static void check_adjustment(void *user, const dc_json *adjustment, const dc__field_path *path) {
    search *work = user;
    for (uint32_t i = work->index + 1; i < work->statements.count; i++) {
        const dc_json *later = dc__statement_at(work->statements.items[i].json, path);
        if (later && (later->kind == DC_JSON_NULL || dc__reads_inherited(later))) {
            return;
        }
        if (later && dc__statement_is_whole(later)) {
            report(work, adjustment, work->statements.items[i].layer, path);
            return;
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
            dc__each_adjustment(component->type, work->statements.items[work->index].json,
                                &(dc__field_path){.name = component->name.text}, check_adjustment,
                                work);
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
