#include "prefab/site.h"

#include "base/hash.h"
#include "schema/value.h"

dc__site dc__site_root(const dc__shape *shape, uint64_t seed, uint64_t serial) {
    return (dc__site){.shape = shape,
                      .key = shape->has_fixups ? dc__hash_mix(dc__hash_mix(0, seed), serial) : 0};
}

static uint32_t child_index(uint32_t parent, const dc__group *group, const dc__slot *slot,
                            uint32_t copy) {
    return parent + group->first + (slot->rank + copy) * group->shape->size;
}

dc__site dc__site_child(const dc__site *parent, const dc__slot *slot, uint32_t copy) {
    const dc__group *group = &parent->shape->groups[slot->group];
    dc__site site = {
        .parent = parent,
        .shape = group->shape,
        .slot = slot,
        .placement = group->placement,
        .placed = group->placement ? dc__placement_row(group->placement, slot) : NULL,
        .index = child_index(parent->index, group, slot, copy),
        .copy = group->count == DC__NONE ? parent->copy : copy,
    };
    if (group->shape->has_fixups) {
        const char *first_name = group->was.count ? group->was.items[0].text : slot->key->data;
        site.key = dc__hash_mix(dc__hash_text(parent->key, first_name), copy);
    }
    return site;
}

const dc__site *dc__site_at(dc__arena *arena, const dc__site *root, uint32_t index) {
    const dc__site *site = root;
    while (site->index != index) {
        const dc__shape *shape = site->shape;
        const uint32_t group_index = dc__shape_group_at(shape, index - site->index);
        const dc__group *group = &shape->groups[group_index];
        const uint32_t position = (index - site->index - group->first) / group->shape->size;
        const uint32_t rank = group->count == DC__NONE ? position : 0;
        const dc__slot *slot = &shape->slots->items[group->slot + rank];
        while (slot->group != group_index || slot->rank != rank) {
            slot++;
        }
        const dc__site child = dc__site_child(site, slot, position - rank);
        site = dc__arena_copy(arena, &child, sizeof child);
    }
    return site;
}

/* Follows a path until it ends or climbs above `site`. It recurses no deeper than the tree goes. */
static dc__destination follow_from(const dc__site *site, const char *rest, dc__step renamed) {
    for (;;) {
        const char *here = rest;
        const dc__step step = dc__path_next(&rest);
        if (step.form == DC__STEP_END) {
            return (dc__destination){DC__PATH_INSIDE, site->index, .step = renamed};
        }
        if (step.form == DC__STEP_STAY) {
            continue;
        }
        if (step.form == DC__STEP_UP) {
            return (dc__destination){DC__PATH_OUTSIDE, .rest = here, .step = renamed};
        }
        const uint32_t found = step.form == DC__STEP_DOWN
                                   ? dc__shape_find_slot(site->shape, step.key, step.length)
                                   : DC__NONE;
        const dc__slot *slot = found == DC__NONE ? NULL : &site->shape->slots->items[found];
        const dc__group *group = slot ? &site->shape->groups[slot->group] : NULL;
        if (!group ||
            (group->count == DC__NONE ? step.copy != DC__NONE : step.copy >= group->count)) {
            return (dc__destination){DC__PATH_NOWHERE, .shape = site->shape, .step = step};
        }
        if (slot->key->count != step.length ||
            memcmp(slot->key->data, step.key, step.length) != 0) {
            renamed = step;
        }
        const uint32_t index =
            child_index(site->index, group, slot, step.copy == DC__NONE ? 0 : step.copy);
        const dc__destination below =
            follow_from(&(dc__site){.shape = group->shape, .index = index}, rest, renamed);
        if (below.form != DC__PATH_OUTSIDE) {
            return below;
        }
        rest = below.rest;
        renamed = below.step;
        dc__path_next(&rest);
    }
}

dc__destination dc__site_follow(const dc__site *site, const char *path, bool is_scene) {
    if (path[0] == '\0' || path[0] == '#') {
        return (dc__destination){DC__PATH_NOWHERE, .shape = site->shape,
                                 .step = {DC__STEP_INVALID}};
    }
    if (path[0] == '/' && !is_scene) {
        return (dc__destination){DC__PATH_OUTSIDE, .rest = path};
    }
    while (path[0] == '/' && site->parent) {
        site = site->parent;
    }
    dc__destination end = follow_from(site, path + (path[0] == '/'), (dc__step){0});
    while (end.form == DC__PATH_OUTSIDE && site->parent) {
        site = site->parent;
        dc__path_next(&end.rest);
        end = follow_from(site, end.rest, end.step);
    }
    if (end.form == DC__PATH_OUTSIDE && is_scene) {
        return (dc__destination){DC__PATH_NOWHERE, .shape = site->shape, .step = {DC__STEP_UP}};
    }
    return end;
}

static void fix_number(const dc__site *site, const dc__fixup *fixup, void *out) {
    const dc__recipe *recipe = &fixup->recipe;
    const dc_kind kind = fixup->type->kind;
    const dc_json start =
        dc__recipe_start(recipe, kind, dc__hash_mix(site->key, recipe->salt), site->copy);
    const dc_json number = dc__recipe_finish(recipe, kind, start);
    if (dc__number_fits(kind, &number)) {
        dc__number_store(kind, &number, out);
    }
}

void dc__site_fix(const dc__site *site, const dc__part *part, const dc__linker *linker,
                  void *value) {
    for (uint32_t i = 0; i < part->image.fixup_count; i++) {
        const dc__fixup *fixup = &part->image.fixups[i];
        void *target = dc__fixup_target(fixup, part->type, value);
        if (!fixup->path.text) {
            fix_number(site, fixup, target);
        } else if (linker) {
            *(dc_entity *)target = linker->link(linker, site, fixup->path.text);
        }
    }
    for (uint32_t i = 0; site->placement && i < site->placement->field_count; i++) {
        const dc__placed_field *field = &site->placement->fields[i];
        if (field->component == part->id) {
            memcpy((char *)value + field->offset, site->placed + field->source, field->size);
        }
    }
}

void *dc__site_value(dc__arena *arena, const dc__site *site, const dc__part *part,
                     const dc__linker *linker) {
    void *value = dc__arena_copy(arena, part->image.bytes, part->type->size);
    if (part->has_deep_fixups) {
        dc__value_unshare(arena, part->type, value);
    }
    dc__site_fix(site, part, linker, value);
    return value;
}
