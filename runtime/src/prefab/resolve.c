#include "prefab/resolve.h"

#include "base/suggest.h"
#include "prefab/catalog.h"
#include "prefab/limits.h"
#include "prefab/path.h"
#include "prefab/piece.h"

/* One entry's layers being applied: for the first time, or again for an heir. */
typedef struct pass {
    dc__resolver *resolver;
    const dc__sheet *sheet; /* null if there is nothing to remember */
    bool again;
    const uint32_t *references; /* the entry's, from the index; or null */
} pass;

static void apply(const pass *work, dc__piece *piece, const dc__layer *layer);

static void add_flaw(const pass *work, dc__piece *piece, dc__flaw flaw) {
    flaw.next = piece->shape.flaws;
    piece->shape.flaws = dc__arena_copy(&work->resolver->context.unit->arena, &flaw, sizeof flaw);
}

static bool is_required(const dc__schemas *schemas, const dc__piece *piece, uint32_t id) {
    for (uint32_t i = 0; i < piece->parts.count; i++) {
        if (dc__schemas_requires(schemas, piece->parts.items[i].id, id)) {
            return true;
        }
    }
    return false;
}

static void state_component(const pass *work, dc__piece *piece, const dc__layer *layer,
                            uint32_t index) {
    dc__context *context = &work->resolver->context;
    const dc__edit *edit = &layer->edits[index];
    const dc__part **remembered =
        work->sheet && work->sheet->entry->layer == layer ? &work->sheet->parts[index] : NULL;
    dc__piece_part *entry = dc__piece_part_for(piece, edit->component);
    if (work->again && remembered && (*remembered)->stack->below == entry->stack) {
        *entry = (dc__piece_part){edit->component, (*remembered)->stack, *remembered};
        return;
    }
    const dc__part *below =
        entry->stack ? entry->part : work->resolver->catalog->defaults->parts[edit->component];
    entry->stack = dc__stack_push(&context->unit->arena, entry->stack,
                                  (dc__statement){edit->json, layer->author});
    /* Merging at once is what checks this layer's names and types, whatever comes after it. */
    entry->part =
        work->again ? NULL : dc__part_extend(context, edit->component, below, entry->stack);
    if (remembered && !work->again) {
        *remembered = entry->part;
    }
}

static void apply_components(const pass *work, dc__piece *piece, const dc__layer *layer) {
    bool removes = false;
    for (uint32_t i = 0; i < layer->edit_count; i++) {
        if (layer->edits[i].json->kind == DC_JSON_NULL) {
            dc__piece_remove_part(piece, layer->edits[i].component);
            removes = true;
        } else {
            state_component(work, piece, layer, i);
        }
    }
    for (uint32_t i = 0; removes && i < layer->edit_count; i++) {
        const dc__edit *edit = &layer->edits[i];
        if (edit->json->kind == DC_JSON_NULL &&
            is_required(work->resolver->context.schemas, piece, edit->component)) {
            add_flaw(work, piece,
                     (dc__flaw){.name.at = edit->json->at, .component = edit->component});
        }
    }
}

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
static dc__prefab_list find_parents(const pass *work, const dc__layer *layer) {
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
            apply(&(pass){resolver, &ancestor->sheets[j], true}, piece,
                  ancestor->sheets[j].entry->layer);
        }
        past_first |= ancestor == parents.items[0];
    }
    piece->shape.parents = parents;
    piece->shape.is_broken |= layer->extends_is_faulty || parents.count < layer->extends.count;
    return piece;
}

static const dc__shape *resolve_child(const pass *work, const dc__layer *layer,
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
    apply(work, piece, layer);
    const dc__shape *shape = dc__piece_finish(context, piece);
    dc__arena_rewind(&context->scope->temp, mark);
    return shape;
}

const dc__shape *dc__resolve_member(dc__resolver *resolver, const dc__group *group,
                                    const dc__slot *slot) {
    const dc__layer *layer =
        dc__layer_of_member(resolver->context.unit, resolver->context.schemas, group, slot);
    return resolve_child(&(pass){resolver}, layer, slot);
}

static dc__group resolve_group(const pass *work, const dc__layer *layer, const dc__child *child) {
    const dc__shape **shape = &work->sheet->children[child->number];
    if (!work->again) {
        *shape = resolve_child(work, child->layer, &layer->slots->items[child->group.slot]);
    }
    dc__group group = child->group;
    group.shape = *shape;
    return group;
}

static void refuse_second_child(dc__scope *scope, const dc__slot *slot, const dc__slot *inherited) {
    const char *message = dc__arena_format(&scope->arena,
                                           "there is already a child \"%s\": edit it under "
                                           "\"overrides\", or replace it with {\"$replace\": ...}",
                                           slot->key->data);
    dc__diagnose(scope, (dc__finding){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, dc__slot_at(slot),
                                      dc__slot_at(inherited), message});
}

/* Reports an earlier key of a new child that an inherited child claims too. */
static void check_inherited_claims(const dc__piece *piece, const dc__layer *layer,
                                   const dc__group *group) {
    const dc__block *key = layer->slots->items[group->slot].key;
    for (uint32_t i = 0; i < group->was.count; i++) {
        const dc__name name = group->was.items[i];
        const uint32_t index = dc__piece_find_slot(piece, name.text, strlen(name.text), true);
        const dc__slot *other = index == DC__NONE ? NULL : dc__piece_slot(piece, index);
        if (other && strcmp(other->key->data, key->data) != 0 &&
            strcmp(other->key->data, name.text) != 0) {
            const char *message =
                dc__arena_format(&piece->scope->arena,
                                 "another child also claims the earlier name \"%s\"", name.text);
            dc__diagnose(piece->scope, (dc__finding){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, name.at,
                                                     dc__slot_at(other), message});
        }
    }
}

static void apply_children(const pass *work, dc__piece *piece, const dc__layer *layer) {
    /* The first children of a piece keep their layer's slots, however many there are. */
    const bool adopts = !piece->owns_slots && !piece->shape.slots;
    uint32_t first_group = 0;
    for (uint32_t i = 0; i < layer->child_count; i++) {
        dc__group group = resolve_group(work, layer, &layer->children[i]);
        group.members = adopts ? group.members : 0;
        first_group = dc__piece_add_group(piece, group) - i;
    }
    if (adopts) {
        piece->shape.slots = layer->slots;
        return;
    }
    for (uint32_t i = 0; i < layer->slots->count; i++) {
        dc__slot slot = layer->slots->items[i];
        const uint32_t taken = dc__piece_find_slot(piece, slot.key->data, slot.key->count, false);
        if (taken != DC__NONE && !work->again && !layer->children[slot.group].replaces) {
            refuse_second_child(piece->scope, &slot, dc__piece_slot(piece, taken));
            continue;
        }
        slot.group += first_group;
        dc__piece_put_slot(piece, taken, slot);
    }
    for (uint32_t i = 0; i < layer->child_count; i++) {
        check_inherited_claims(piece, layer, &layer->children[i].group);
    }
}

/* The group of a slot, open and with no other member. */
static dc__piece_group *open_child(const pass *work, dc__piece *piece, uint32_t index) {
    dc__slot slot = *dc__piece_slot(piece, index);
    const dc__group shared = dc__piece_group_at(piece, slot.group)->group;
    if (shared.placement) {
        const dc__shape *shape = dc__resolve_member(work->resolver, &shared, &slot);
        slot.group = dc__piece_add_group(
            piece, (dc__group){shape, .count = DC__NONE, .author = shared.author});
        slot.row = 0;
        dc__piece_put_slot(piece, index, slot);
    }
    dc__piece_group *group = dc__piece_group_at(piece, slot.group);
    if (!group->open) {
        group->open = dc__piece_open(piece->scope, group->group.shape);
    }
    return group;
}

static const char *nearest_key(const dc__piece *piece, dc__step step) {
    dc__suggestion suggestion = {dc__arena_strndup(&piece->scope->temp, step.key, step.length)};
    const bool affordable = dc__suggestion_afford(piece->scope, dc__piece_slot_count(piece));
    for (uint32_t i = 0; affordable && i < dc__piece_slot_count(piece); i++) {
        const dc__block *key = dc__piece_slot(piece, i)->key;
        if (key) {
            dc__suggestion_offer(&suggestion, key->data);
        }
    }
    return suggestion.best;
}

/* Follows an override's path. Returns the slot, and changes `*parent` to the piece that has it. */
static uint32_t find_target(const pass *work, dc__piece **parent, dc__name path) {
    dc__piece *root = *parent;
    for (const char *rest = path.text;;) {
        const dc__step step = dc__path_next(&rest);
        const bool is_key =
            step.form == DC__STEP_DOWN && step.copy == DC__NONE && (*rest || rest[-1] != '/');
        const uint32_t index =
            is_key ? dc__piece_find_slot(*parent, step.key, step.length, true) : DC__NONE;
        if (index == DC__NONE) {
            if (!(*parent)->shape.is_broken) {
                add_flaw(work, root, (dc__flaw){.name = path, .near = nearest_key(*parent, step)});
            }
            return DC__NONE;
        }
        const dc__block *key = dc__piece_slot(*parent, index)->key;
        if (key->count != step.length || memcmp(key->data, step.key, step.length) != 0) {
            dc__warning(root->scope, DC_RENAMED, path.at, "the child \"%.*s\" is now called \"%s\"",
                        (int)step.length, step.key, key->data);
        }
        if (!*rest) {
            return index;
        }
        *parent = open_child(work, *parent, index)->open;
    }
}

/* Two keys of one `overrides` can lead to the same child only by way of an earlier name. */
static void claim_target(dc__map *reached, const dc__piece *parent, uint32_t index, dc__name path) {
    const uintptr_t target[] = {(uintptr_t)parent, index};
    dc__map_entry *entry = dc__map_put_copy(&parent->scope->temp, reached, target, sizeof target);
    if (entry->constant) {
        dc__error(parent->scope, DC_DUPLICATE_KEY, path.at,
                  "\"%s\" and \"%s\" override the same child, under two of its names",
                  (const char *)entry->constant, path.text);
    }
    entry->constant = path.text;
}

static void apply_override(const pass *work, dc__piece *piece, const dc__override *override,
                           dc__map *reached) {
    const dc__layer *layer = override->layer;
    const uint32_t index = find_target(work, &piece, override->path);
    if (index != DC__NONE && reached) {
        claim_target(reached, piece, index, override->path);
    }
    if (index != DC__NONE && !layer) {
        dc__piece_remove_slot(piece, index);
    } else if (index != DC__NONE) {
        dc__piece_group *target = open_child(work, piece, index);
        if (layer->count != DC__NONE) {
            target->group.count = layer->count;
            target->group.count_at = layer->count_at;
        }
        target->open->shape.is_broken |= layer->extends_is_faulty;
        apply(work, target->open, layer);
    } else if (layer && !work->again) {
        /* It is still checked, and its children resolved for an heir in which the path leads
         * somewhere. */
        dc__piece *nowhere = dc__piece_open(piece->scope, NULL);
        nowhere->shape.is_broken = true;
        apply(work, nowhere, layer);
    }
}

static void apply(const pass *work, dc__piece *piece, const dc__layer *layer) {
    apply_components(work, piece, layer);
    if (layer->slots) {
        apply_children(work, piece, layer);
    }
    dc__map reached = {0};
    for (uint32_t i = 0; i < layer->override_count; i++) {
        apply_override(work, piece, &layer->overrides[i],
                       layer->override_count > 1 ? &reached : NULL);
    }
}

const dc__shape *dc__resolve_variant(dc__resolver *resolver, const dc__shape *base,
                                     const dc__layer *layer) {
    dc__piece *piece = dc__piece_open(resolver->context.scope, base);
    apply_components(&(pass){resolver}, piece, layer);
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

/* A scene may use thousands of prefabs, scattered over memory. In this short loop their cache
 * misses overlap; met one at a time, they are most of what the reload of a leaf costs. */
static void prefetch_references(const dc__resolver *resolver, const uint32_t *references,
                                uint32_t count) {
    enum {
        MANY = 64
    };
    for (uint32_t i = 0; count >= MANY && i < count; i++) {
        const dc__prefab *prefab =
            dc__catalog_prefab(resolver->catalog, references[i] & ~DC__EARLIER_NAME);
        if (prefab) {
            __builtin_prefetch(&prefab->unit->references);
            __builtin_prefetch(&prefab->shape->size);
            __builtin_prefetch(&prefab->shape->memo);
        }
    }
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
    prefetch_references(resolver, references_at(context, entries[0]), own->references.count);

    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    dc__piece *piece =
        inherit(resolver, own->layer,
                find_parents(&(pass){resolver, .references = references_at(context, entries[0])},
                             own->layer));
    piece->shape.prefab = id;
    piece->shape.label = prefab->name;
    piece->shape.is_broken |= own->is_patch;
    for (uint32_t i = 0; i < entry_count; i++) {
        piece->shape.is_broken |= prefab->sheets[i].entry->layer->extends_is_faulty;
        apply(&(pass){resolver, &prefab->sheets[i], false, references_at(context, entries[i])},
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
