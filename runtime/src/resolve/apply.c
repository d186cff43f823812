#include "resolve/apply.h"

#include "merge/effects.h"
#include "merge/overlay.h"
#include "resolve/count.h"
#include "resolve/overwrites.h"
#include "resolve/sets.h"
#include "shape/path.h"

static void add_deferred(const dc__layering *work, dc__builder *builder,
                         dc__deferred_error deferred) {
    deferred.next = builder->shape.deferred_errors;
    builder->shape.deferred_errors =
        dc__arena_copy(&work->resolver->context.region->arena, &deferred, sizeof deferred);
}

static void add_removal(const dc__layering *work, dc__builder *builder, dc__removal removal) {
    removal.earlier = builder->shape.removals;
    builder->shape.removals =
        dc__arena_copy(&work->resolver->context.region->arena, &removal, sizeof removal);
}

/* Remembers a layer of a child's own, for when it becomes another prefab or changes its state. */
static void add_own_layer(const dc__layering *work, dc__builder *builder, dc__applied_layer layer) {
    layer.earlier = builder->shape.own_layers;
    layer.resolved = work->resolved;
    layer.is_chosen = work->start != NULL;
    builder->shape.own_layers =
        dc__arena_copy(&work->resolver->context.region->arena, &layer, sizeof layer);
}

/* The latest removal of a component, or of the child with a key or an earlier key; or null. */
static const dc__removal *find_removal(const dc__builder *builder, uint32_t component,
                                       const char *key) {
    const dc__removal *removal = builder->shape.removals;
    while (removal && !(key ? removal->child && (strcmp(removal->child, key) == 0 ||
                                                 dc__name_list_has(removal->was, key))
                            : removal->component == component)) {
        removal = removal->earlier;
    }
    return removal;
}

static void remove_component(const dc__layering *work, dc__builder *builder,
                             const dc__stated_component *edit, const dc__layer *layer) {
    const uint32_t before = builder->parts.count;
    dc__builder_remove_part(builder, edit->component);
    const bool has_removed = builder->parts.count < before;
    if (!builder->shape.is_broken) {
        /* Without the patch that came first, it would have. */
        const dc__removal *earlier =
            has_removed ? NULL : find_removal(builder, edit->component, NULL);
        dc__effects_note(&work->resolver->context, dc__json_key_name(edit->json), layer->author,
                         NULL, has_removed || (earlier && earlier->is_by_patch));
    }
    if (has_removed) {
        add_removal(work, builder,
                    (dc__removal){.at = edit->json->at,
                                  layer->author,
                                  .component = edit->component,
                                  layer->is_in_patch});
    }
}

static bool is_required(const dc__schemas *schemas, const dc__builder *builder, uint32_t id) {
    for (uint32_t i = 0; i < builder->parts.count; i++) {
        if (dc__schemas_requires(schemas, builder->parts.items[i].id, id)) {
            return true;
        }
    }
    return false;
}

/* Checks the top statement's names and types, whatever comes after it. The first that a builder
 * gets is mostly its last, and so is merged at once. Any other that is not plain waits until the
 * builder is finished, or many patches would each merge all those before them. */
static const dc__part *take_statement(dc__context *context, const dc__builder_part *entry) {
    const dc__part *below = entry->part;
    const bool waits = entry->is_stated && (!below || below->stack != entry->stack->below);
    const dc__part *part = below && !waits ? dc__part_overlay(context, below, entry->stack) : NULL;
    if (part) {
        return part;
    }
    const dc__component *component = context->schemas->components[entry->id];
    if (!entry->is_stated) {
        return dc__part_build(context, entry->id, component, entry->stack);
    }
    dc__statement_check(context, component, entry->stack->statement);
    return below;
}

static void state_component(const dc__layering *work, dc__builder *builder, const dc__layer *layer,
                            uint32_t index) {
    dc__context *context = &work->resolver->context;
    const dc__stated_component *edit = &layer->components[index];
    dc__resolved_part *remembered = work->resolved && work->resolved->entry->layer == layer
                                        ? &work->resolved->parts[index]
                                        : NULL;
    dc__builder_part *entry = dc__builder_part_for(builder, edit->component);
    if (work->again && remembered && remembered->stack->below == entry->stack) {
        *entry = (dc__builder_part){edit->component, remembered->stack, remembered->part};
        return;
    }
    if (!entry->stack) {
        entry->part = work->resolver->catalog->defaults->parts[edit->component];
    }
    entry->stack = dc__stack_push(&context->region->arena, entry->stack,
                                  (dc__statement){edit->json, layer->author});
    if (work->again) {
        return;
    }
    entry->part = take_statement(context, entry);
    entry->is_stated = true;
    if (remembered) {
        *remembered = (dc__resolved_part){entry->stack, entry->part};
    }
}

static void apply_components(const dc__layering *work, dc__builder *builder,
                             const dc__layer *layer) {
    bool removes = false;
    for (uint32_t i = 0; i < layer->component_count; i++) {
        if (layer->components[i].json->kind == DC_JSON_NULL) {
            remove_component(work, builder, &layer->components[i], layer);
            removes = true;
        } else {
            state_component(work, builder, layer, i);
        }
    }
    for (uint32_t i = 0; removes && i < layer->component_count; i++) {
        const dc__stated_component *edit = &layer->components[i];
        if (edit->json->kind == DC_JSON_NULL &&
            is_required(work->resolver->context.schemas, builder, edit->component)) {
            add_deferred(
                work, builder,
                (dc__deferred_error){.name.at = edit->json->at, .component = edit->component});
        }
    }
}

/* Those that are unknown, loop or are past a limit are left out. */
static dc__prefab_list find_parents(const dc__layering *work, const dc__layer *layer) {
    dc__resolver *resolver = work->resolver;
    const dc__name_list names = layer->extends;
    dc__region *region = resolver->context.region;
    const dc__prefab **parents =
        dc__arena_take(&region->arena, names.count * sizeof(const dc__prefab *));
    uint32_t count = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        const uint32_t found = work->references ? work->references[layer->first_reference + i] : 0;
        const uint32_t id = dc__context_reference(&resolver->context, names.items[i], found);
        const dc__prefab *parent = dc__catalog_prefab(resolver->catalog, id);
        resolver->met_loop |= parent ? parent->reaches_loop : id != 0;
        resolver->met_limit |= parent && parent->is_past_limit;
        if (parent && !parent->is_past_limit) {
            dc__region_hold(region, parent->region);
            parents[count++] = parent;
        }
    }
    return (dc__prefab_list){parents, count};
}

/* Whether a prefab's layers start with all of another's. */
static bool builds_on(const dc__prefab *prefab, const dc__prefab *other) {
    while (prefab->extends_depth > other->extends_depth) {
        prefab = prefab->shape->parents.items[0];
    }
    return prefab == other;
}

/* The index of the last parent whose layers are all those of the parents up to it. */
static uint32_t find_base(dc__prefab_list parents) {
    uint32_t base = 0;
    while (base + 1 < parents.count && builds_on(parents.items[base + 1], parents.items[base])) {
        base++;
    }
    return base;
}

/* One parent's shape is the start of the lineage already; the other layers go on top of it. */
static dc__builder *inherit(dc__resolver *resolver, const dc__layer *layer,
                            dc__prefab_list parents) {
    const uint32_t base = find_base(parents);
    dc__builder *builder = dc__builder_open(resolver->context.scope,
                                            parents.count ? parents.items[base]->inherited : NULL);
    const dc__prefab_list lineage =
        parents.count > base + 1 ? dc__lineage(&resolver->context, &resolver->ancestry, parents)
                                 : (dc__prefab_list){0};
    bool past_base = false;
    for (uint32_t i = 0; i < lineage.count; i++) {
        const dc__prefab *ancestor = lineage.items[i];
        builder->shape.is_broken |= ancestor->shape->is_broken;
        for (uint32_t j = 0; past_base && j < ancestor->layer_count; j++) {
            dc__layer_apply(&(dc__layering){resolver, &ancestor->layers[j], true}, builder,
                            ancestor->layers[j].entry->layer);
        }
        past_base |= ancestor == parents.items[base];
    }
    builder->shape.parents = parents;
    builder->shape.is_broken |= layer->extends_is_faulty || parents.count < layer->extends.count;
    if (resolver->context.effects && lineage.count > 0 && !builder->shape.is_broken) {
        dc__overwrites_check(resolver, builder, layer->extends);
    }
    return builder;
}

dc__builder *dc__builder_inherit(const dc__layering *work, const dc__layer *layer) {
    return inherit(work->resolver, layer, find_parents(work, layer));
}

const dc__shape *dc__resolve_child(const dc__layering *work, const dc__layer *layer,
                                   const dc__slot *slot) {
    dc__context *context = &work->resolver->context;
    const dc__prefab_list parents = find_parents(work, layer);
    const bool adds_nothing = !layer->component_count && !layer->child_count &&
                              !layer->override_count && !layer->states && !layer->extends_is_faulty;
    if (adds_nothing && parents.count == 1 && layer->extends.count == 1) {
        return parents.items[0]->inherited;
    }
    const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
    dc__builder *builder = inherit(work->resolver, layer, parents);
    const dc__prefab *last = parents.count ? parents.items[parents.count - 1] : NULL;
    builder->shape.prefab = last ? last->id : 0;
    builder->shape.label =
        last ? last->name
             : dc__arena_format(&context->region->arena, "%s/%s", layer->author, slot->key->data);
    add_own_layer(work, builder, (dc__applied_layer){.layer = layer});
    dc__layer_apply(work, builder, layer);
    const dc__shape *shape = dc__builder_finish(context, builder);
    dc__arena_rewind(&context->scope->temp, mark);
    return shape;
}

const dc__shape *dc__resolve_member(dc__resolver *resolver, const dc__group *group,
                                    const dc__slot *slot) {
    const dc__layer *layer =
        dc__layer_of_member(resolver->context.region, resolver->context.schemas, group, slot);
    return dc__resolve_child(&(dc__layering){resolver}, layer, slot);
}

static dc__group resolve_group(const dc__layering *work, const dc__layer *layer,
                               const dc__child *child) {
    const dc__shape **shape = &work->resolved->children[child->number];
    if (!work->again) {
        *shape = dc__resolve_child(work, child->layer, &layer->slots->items[child->group.slot]);
    }
    dc__group group = child->group;
    group.shape = work->start ? work->start(work->resolver, *shape) : *shape;
    if (child->layer->count_expression) {
        dc__count_state(&work->resolver->context, &group, child->layer);
    }
    return group;
}

static void refuse_second_child(dc__scope *scope, const dc__slot *slot, const dc__slot *inherited) {
    dc__diagnose_as(scope,
                    (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, dc__slot_at(slot),
                                     dc__slot_at(inherited)},
                    "there is already a child \"%s\": edit it under "
                    "\"overrides\", or replace it with {\"$replace\": ...}",
                    slot->key->data);
}

/* Reports an earlier key of a new child that an inherited child claims too. */
static void check_inherited_claims(dc__builder *builder, const dc__layer *layer,
                                   const dc__group *group) {
    const dc__block *key = layer->slots->items[group->slot].key;
    for (uint32_t i = 0; i < group->was.count; i++) {
        const dc__name name = group->was.items[i];
        const uint32_t index = dc__builder_find_slot(builder, name.text, strlen(name.text), true);
        const dc__slot *other = index == DC__NONE ? NULL : dc__builder_slot(builder, index);
        if (other && strcmp(other->key->data, key->data) != 0 &&
            strcmp(other->key->data, name.text) != 0) {
            dc__diagnose_as(
                builder->scope,
                (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, name.at, dc__slot_at(other)},
                "another child also claims the earlier name \"%s\"", name.text);
        }
    }
}

static void apply_children(const dc__layering *work, dc__builder *builder, const dc__layer *layer) {
    /* The first children of a builder keep their layer's slots, however many there are. */
    const bool adopts = !builder->owns_slots && !builder->shape.slots;
    const bool is_checked = !work->again || (work->start && !work->may_dangle);
    uint32_t first_group = 0;
    for (uint32_t i = 0; i < layer->child_count; i++) {
        dc__group group = resolve_group(work, layer, &layer->children[i]);
        group.members = adopts ? group.members : 0;
        first_group = dc__builder_add_group(builder, group) - i;
    }
    if (adopts) {
        builder->shape.slots = layer->slots;
        return;
    }
    for (uint32_t i = 0; i < layer->slots->count; i++) {
        dc__slot slot = layer->slots->items[i];
        const uint32_t taken =
            dc__builder_find_slot(builder, slot.key->data, slot.key->count, false);
        if (taken != DC__NONE && is_checked && !layer->children[slot.group].replaces) {
            refuse_second_child(builder->scope, &slot, dc__builder_slot(builder, taken));
            continue;
        }
        slot.group += first_group;
        dc__builder_put_slot(builder, taken, slot);
    }
    for (uint32_t i = 0; i < layer->child_count; i++) {
        check_inherited_claims(builder, layer, &layer->children[i].group);
    }
}

/* The group of a slot, open and with no other member. */
static dc__builder_group *open_child(const dc__layering *work, dc__builder *builder,
                                     uint32_t index) {
    dc__slot slot = *dc__builder_slot(builder, index);
    const dc__group shared = dc__builder_group_at(builder, slot.group)->group;
    if (shared.placement) {
        const dc__shape *shape = dc__resolve_member(work->resolver, &shared, &slot);
        shape = work->start ? work->start(work->resolver, shape) : shape;
        slot.group = dc__builder_add_group(
            builder, (dc__group){shape, .count = DC__NONE, .author = shared.author});
        slot.row = 0;
        dc__builder_put_slot(builder, index, slot);
    }
    dc__builder_group *group = dc__builder_group_at(builder, slot.group);
    if (!group->open) {
        group->open = dc__builder_open(builder->scope, group->group.shape);
    }
    return group;
}

static const char *nearest_key(dc__builder *builder, dc__step step) {
    return dc__builder_suggest_key(builder,
                                   dc__arena_strndup(&builder->scope->temp, step.key, step.length));
}

/* Whether an override may lead to a child that is gone: it removes it too, or a patch did. */
static bool is_excused(const dc__layering *work, const dc__builder *parent, dc__step step,
                       const dc__override *override) {
    const char *key = dc__arena_strndup(&parent->scope->temp, step.key, step.length);
    const dc__removal *removal = find_removal(parent, 0, key);
    if (!removal || !override->layer) {
        return removal != NULL;
    }
    if (removal->is_by_patch && work->resolver->context.effects) {
        dc__diagnose_as(
            parent->scope,
            (dc__diagnostic){DC_SEVERITY_WARNING, DC_NO_EFFECT, override->path.at, removal->at},
            "this override is skipped, since a patch of \"%s\" removes \"%s\"", removal->layer,
            removal->child);
    }
    return removal->is_by_patch;
}

/* Follows an override's path. Returns the slot, and changes `*parent` to the builder that has it.
 */
static uint32_t find_target(const dc__layering *work, dc__builder **parent,
                            const dc__override *override, const char *author) {
    const dc__name path = override->path;
    dc__builder *root = *parent;
    for (const char *rest = path.text;;) {
        const dc__step step = dc__path_next(&rest);
        const bool is_key =
            step.form == DC__STEP_DOWN && step.copy == DC__NONE && (*rest || rest[-1] != '/');
        const uint32_t index =
            is_key ? dc__builder_find_slot(*parent, step.key, step.length, true) : DC__NONE;
        if (index == DC__NONE) {
            if (!(*parent)->shape.is_broken && !work->may_dangle &&
                !(is_key && is_excused(work, *parent, step, override))) {
                add_deferred(
                    work, root,
                    (dc__deferred_error){.name = path, .near = nearest_key(*parent, step)});
            }
            return DC__NONE;
        }
        const dc__slot *slot = dc__builder_slot(*parent, index);
        if (!dc__slot_has_key(slot, step.key, step.length)) {
            dc__warning(root->scope, DC_RENAMED, path.at, "the child \"%.*s\" is now called \"%s\"",
                        (int)step.length, step.key, slot->key->data);
        }
        if (!*rest) {
            return index;
        }
        *parent = open_child(work, *parent, index)->open;
        add_own_layer(work, *parent,
                      (dc__applied_layer){NULL, override->layer, {rest, path.at}, author});
    }
}

/* Two keys of one `overrides` can lead to the same child only by way of an earlier name. */
static void claim_target(dc__map *reached, const dc__builder *parent, uint32_t index,
                         dc__name path) {
    const uintptr_t target[] = {(uintptr_t)parent, index};
    dc__map_entry *entry = dc__map_put_copy(&parent->scope->temp, reached, target, sizeof target);
    if (entry->constant) {
        dc__error(parent->scope, DC_DUPLICATE_KEY, path.at,
                  "\"%s\" and \"%s\" override the same child, under two of its names",
                  (const char *)entry->constant, path.text);
    }
    entry->constant = path.text;
}

/* Checks a layer that does not apply here, and resolves its children for where it does. */
static void apply_to_nothing(const dc__layering *work, const dc__layer *layer) {
    dc__builder *nowhere = dc__builder_open(work->resolver->context.scope, NULL);
    nowhere->shape.is_broken = true;
    dc__layer_apply(work, nowhere, layer);
}

static void apply_override(const dc__layering *work, dc__builder *builder,
                           const dc__override *override, const char *author, dc__map *reached) {
    const dc__layer *layer = override->layer;
    const uint32_t index = find_target(work, &builder, override, author);
    if (index != DC__NONE && reached) {
        claim_target(reached, builder, index, override->path);
    }
    if (index != DC__NONE && !layer) {
        const dc__slot slot = *dc__builder_slot(builder, index);
        add_removal(work, builder,
                    (dc__removal){.at = override->path.at,
                                  author,
                                  slot.key->data,
                                  .is_by_patch = work->resolved && work->resolved->entry->is_patch,
                                  dc__builder_group_at(builder, slot.group)->group.was});
        dc__builder_remove_slot(builder, index);
    } else if (index != DC__NONE) {
        dc__builder_group *target = open_child(work, builder, index);
        if (layer->count != DC__NONE) {
            dc__count_state(&work->resolver->context, &target->group, layer);
            target->group.count_author = layer->author;
        }
        target->open->shape.is_broken |= layer->extends_is_faulty;
        add_own_layer(work, target->open, (dc__applied_layer){.layer = layer});
        dc__layer_apply(work, target->open, layer);
    } else if (layer && !work->again) {
        apply_to_nothing(work, layer);
    }
}

static void apply_states(const dc__layering *work, dc__builder *builder,
                         const dc__stated_states *stated) {
    builder->shape.states =
        dc__sets_merge(&work->resolver->context.region->arena, builder->shape.states, stated,
                       work->resolved, work->may_dangle);
    for (uint32_t i = 0; !work->again && i < stated->set_count; i++) {
        for (uint32_t j = 0; j < stated->sets[i].count; j++) {
            if (stated->sets[i].choices[j].layer) {
                apply_to_nothing(work, stated->sets[i].choices[j].layer);
            }
        }
    }
}

void dc__layer_apply(const dc__layering *work, dc__builder *builder, const dc__layer *layer) {
    apply_components(work, builder, layer);
    if (layer->slots) {
        apply_children(work, builder, layer);
    }
    dc__map reached = {0};
    for (uint32_t i = 0; i < layer->override_count; i++) {
        apply_override(work, builder, &layer->overrides[i], layer->author,
                       layer->override_count > 1 ? &reached : NULL);
    }
    if (layer->states) {
        apply_states(work, builder, layer->states);
    }
}

void dc__layers_apply_again(const dc__layering *work, dc__builder *builder,
                            const dc__applied_layer *layers, bool is_chosen) {
    DC__LIST(const dc__applied_layer *) list = {0};
    for (const dc__applied_layer *at = layers; at; at = at->earlier) {
        if (at->is_chosen == is_chosen) {
            DC__PUSH(&builder->scope->temp, &list, at);
        }
    }
    dc__layering each = *work;
    while (list.count > 0) {
        const dc__applied_layer *at = list.items[--list.count];
        each.resolved = at->resolved;
        if (at->path.text) {
            apply_override(&each, builder, &(dc__override){at->path, at->layer}, at->author, NULL);
        } else {
            builder->shape.is_broken |= at->layer->extends_is_faulty;
            dc__layer_apply(&each, builder, at->layer);
        }
    }
}
