#include "prefab/resolve.h"

#include "prefab/apply.h"
#include "prefab/catalog.h"
#include "prefab/limits.h"

typedef DC__LIST(const dc__prefab *) prefab_list;

static void visit_lineage(dc__resolver *resolver, dc__prefab_list parents, prefab_list *lineage) {
    for (uint32_t i = 0; i < parents.count; i++) {
        const dc__prefab *parent = parents.items[i];
        if (resolver->visits[parent->id] != resolver->visit) {
            resolver->visits[parent->id] = resolver->visit;
            visit_lineage(resolver, parent->shape->parents, lineage);
            DC__PUSH(&resolver->context.scope->temp, lineage, parent);
        }
    }
}

dc__prefab_list dc__resolve_lineage(dc__resolver *resolver, dc__prefab_list parents) {
    if (!resolver->visits) {
        resolver->visits = DC__NEW_ARRAY(&resolver->context.scope->arena, uint32_t,
                                         resolver->context.index->names.count);
    }
    prefab_list lineage = {0};
    resolver->visit++;
    visit_lineage(resolver, parents, &lineage);
    return (dc__prefab_list){lineage.items, lineage.count};
}

/* Those that are unknown, loop or are past a limit are left out. */
static dc__prefab_list find_parents(const dc__layering *work, const dc__layer *layer) {
    dc__resolver *resolver = work->resolver;
    const dc__name_list names = layer->extends;
    dc__unit *unit = resolver->context.unit;
    const dc__prefab **parents =
        dc__arena_take(&unit->arena, names.count * sizeof(const dc__prefab *));
    uint32_t count = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        const uint32_t found = work->references ? work->references[layer->first_reference + i] : 0;
        const uint32_t id = dc__context_reference(&resolver->context, names.items[i], found);
        const dc__prefab *parent = dc__catalog_prefab(resolver->catalog, id);
        resolver->met_loop |= parent ? parent->reaches_loop : id != 0;
        resolver->met_limit |= parent && parent->is_past_limit;
        if (parent && !parent->is_past_limit) {
            dc__unit_hold(unit, parent->unit);
            parents[count++] = parent;
        }
    }
    return (dc__prefab_list){parents, count};
}

/* The first parent's shape is its whole lineage already; the others' layers go on top of it. */
static dc__piece *inherit(dc__resolver *resolver, const dc__layer *layer, dc__prefab_list parents) {
    dc__piece *piece =
        dc__piece_open(resolver->context.scope, parents.count ? parents.items[0]->shape : NULL);
    const dc__prefab_list lineage =
        parents.count > 1 ? dc__resolve_lineage(resolver, parents) : (dc__prefab_list){0};
    bool past_first = false;
    for (uint32_t i = 0; i < lineage.count; i++) {
        const dc__prefab *ancestor = lineage.items[i];
        piece->shape.is_broken |= ancestor->shape->is_broken;
        for (uint32_t j = 0; past_first && j < ancestor->sheet_count; j++) {
            dc__layer_apply(&(dc__layering){resolver, &ancestor->sheets[j], true}, piece,
                            ancestor->sheets[j].entry->layer);
        }
        past_first |= ancestor == parents.items[0];
    }
    piece->shape.parents = parents;
    piece->shape.is_broken |= layer->extends_is_faulty || parents.count < layer->extends.count;
    return piece;
}

const dc__shape *dc__resolve_child(const dc__layering *work, const dc__layer *layer,
                                   const dc__slot *slot) {
    dc__context *context = &work->resolver->context;
    const dc__prefab_list parents = find_parents(work, layer);
    const bool adds_nothing = !layer->edit_count && !layer->child_count && !layer->override_count &&
                              !layer->extends_is_faulty;
    if (adds_nothing && parents.count == 1 && layer->extends.count == 1) {
        return parents.items[0]->shape;
    }
    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    dc__piece *piece = inherit(work->resolver, layer, parents);
    const dc__prefab *last = parents.count ? parents.items[parents.count - 1] : NULL;
    piece->shape.prefab = last ? last->id : 0;
    piece->shape.label =
        last ? last->name
             : dc__arena_format(&context->unit->arena, "%s/%s", layer->author, slot->key->data);
    dc__layer_apply(work, piece, layer);
    const dc__shape *shape = dc__piece_finish(context, piece);
    dc__arena_rewind(&context->scope->temp, mark);
    return shape;
}

const dc__shape *dc__resolve_member(dc__resolver *resolver, const dc__group *group,
                                    const dc__slot *slot) {
    const dc__layer *layer =
        dc__layer_of_member(resolver->context.unit, resolver->context.schemas, group, slot);
    return dc__resolve_child(&(dc__layering){resolver}, layer, slot);
}

const dc__shape *dc__resolve_variant(dc__resolver *resolver, const dc__shape *base,
                                     const dc__layer *layer) {
    dc__piece *piece = dc__piece_open(resolver->context.scope, base);
    dc__layer_apply(&(dc__layering){resolver}, piece, layer);
    return dc__piece_finish(&resolver->context, piece);
}

static void lay_out_sheets(dc__prefab *prefab, dc__prefab_files files,
                           const dc__entry_place *entries) {
    dc__arena *arena = &prefab->unit->arena;
    prefab->sheets = dc__arena_take(arena, prefab->sheet_count * sizeof *prefab->sheets);
    for (uint32_t i = 0; i < prefab->sheet_count; i++) {
        const dc__entry *entry = dc__entry_at(files, entries[i]);
        dc__unit_hold(prefab->unit, entry->unit);
        prefab->sheets[i] = (dc__sheet){
            .entry = entry,
            .children = DC__NEW_ARRAY(arena, const dc__shape *, entry->child_count),
            .parts = DC__NEW_ARRAY(arena, const dc__part *, entry->layer->edit_count),
        };
        prefab->description = entry->description ? entry->description : prefab->description;
    }
}

static const uint32_t *references_at(const dc__context *context, dc__entry_place place) {
    return context->index->ids[place.file][place.entry].references;
}

const dc__prefab *dc__resolve_prefab(dc__resolver *resolver, uint32_t id, dc__prefab_files files,
                                     const dc__entry_place *entries, uint32_t entry_count) {
    dc__context *context = &resolver->context;
    *context = (dc__context){context->scope, dc__unit_new(context->scope), context->schemas,
                             context->index};
    resolver->met_limit = false;
    resolver->met_loop = false;
    const dc__entry *own = dc__entry_at(files, entries[0]);
    dc__prefab *prefab = DC__NEW(&context->unit->arena, dc__prefab);
    *prefab = (dc__prefab){context->unit, id, .abstract = own->abstract, .name = own->layer->author,
                           .sheet_count = entry_count};
    lay_out_sheets(prefab, files, entries);

    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    dc__piece *piece = inherit(
        resolver, own->layer,
        find_parents(&(dc__layering){resolver, .references = references_at(context, entries[0])},
                     own->layer));
    piece->shape.prefab = id;
    piece->shape.label = prefab->name;
    piece->shape.is_broken |= own->is_patch || (id && context->index->prefabs[id].may_lack_patch);
    for (uint32_t i = 0; i < entry_count; i++) {
        piece->shape.is_broken |= prefab->sheets[i].entry->layer->extends_is_faulty;
        dc__layer_apply(&(dc__layering){resolver, &prefab->sheets[i], false,
                                        references_at(context, entries[i])},
                        piece, prefab->sheets[i].entry->layer);
    }
    prefab->shape = dc__piece_finish(context, piece);
    dc__arena_rewind(&context->scope->temp, mark);

    for (uint32_t i = 0; i < prefab->shape->parents.count; i++) {
        const uint32_t depth = prefab->shape->parents.items[i]->extends_depth + 1;
        prefab->extends_depth = depth > prefab->extends_depth ? depth : prefab->extends_depth;
    }
    prefab->reaches_loop = resolver->met_loop;
    prefab->is_past_limit =
        resolver->met_limit || !dc__limits_check(context->scope, prefab, &resolver->limits);
    prefab->lookups = context->lookups.items;
    prefab->lookup_count = context->lookups.count;
    return prefab;
}
