#include "prefab/apply.h"

#include "base/suggest.h"
#include "prefab/catalog.h"
#include "prefab/path.h"

static void add_flaw(const dc__layering *work, dc__piece *piece, dc__flaw flaw) {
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

static void state_component(const dc__layering *work, dc__piece *piece, const dc__layer *layer,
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

static void apply_components(const dc__layering *work, dc__piece *piece, const dc__layer *layer) {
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

static dc__group resolve_group(const dc__layering *work, const dc__layer *layer,
                               const dc__child *child) {
    const dc__shape **shape = &work->sheet->children[child->number];
    if (!work->again) {
        *shape = dc__resolve_child(work, child->layer, &layer->slots->items[child->group.slot]);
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

static void apply_children(const dc__layering *work, dc__piece *piece, const dc__layer *layer) {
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
static dc__piece_group *open_child(const dc__layering *work, dc__piece *piece, uint32_t index) {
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
static uint32_t find_target(const dc__layering *work, dc__piece **parent, dc__name path) {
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

static void apply_override(const dc__layering *work, dc__piece *piece, const dc__override *override,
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
            target->group.count_author = layer->author;
            target->group.count_is_faulty = layer->count_is_faulty;
        }
        target->open->shape.is_broken |= layer->extends_is_faulty;
        dc__layer_apply(work, target->open, layer);
    } else if (layer && !work->again) {
        /* It is still checked, and its children resolved for an heir in which the path leads
         * somewhere. */
        dc__piece *nowhere = dc__piece_open(piece->scope, NULL);
        nowhere->shape.is_broken = true;
        dc__layer_apply(work, nowhere, layer);
    }
}

void dc__layer_apply(const dc__layering *work, dc__piece *piece, const dc__layer *layer) {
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
