#include "resolve/staleness.h"

static bool component_changed(const dc__schemas *before, const dc__schemas *after, uint32_t id) {
    const dc__id_list old = before->required[id];
    const dc__id_list now = after->required[id];
    bool changed = before->components[id] != after->components[id] || old.count != now.count;
    for (uint32_t i = 0; !changed && i < old.count; i++) {
        changed = old.items[i] != now.items[i] ||
                  before->components[old.items[i]] != after->components[old.items[i]];
    }
    return changed;
}

const bool *dc__changed_components(dc__scope *scope, const dc__schemas *before,
                                   const dc__schemas *after) {
    bool *changed = DC__NEW_ARRAY(&scope->arena, bool, before->names.count);
    for (uint32_t id = 1; id < before->names.count; id++) {
        changed[id] = component_changed(before, after, id);
    }
    return changed;
}

bool dc__entry_is_stale(const dc__entry *entry, const dc__schemas *schemas, const bool *changed) {
    for (const dc__layer *layer = entry->layers; layer; layer = layer->next_in_entry) {
        for (uint32_t i = 0; i < layer->component_count; i++) {
            const dc__stated_component *edit = &layer->components[i];
            if (changed[edit->component] ||
                dc__names_find(&schemas->names, edit->json->key) != edit->component) {
                return true;
            }
        }
    }
    return entry->absent.count > 0;
}

const bool *dc__changed_prefabs(dc__scope *scope, const dc__index *before, const dc__index *after) {
    bool *changed = DC__NEW_ARRAY(&scope->arena, bool, before->names.count);
    for (uint32_t id = 1; id < before->names.count; id++) {
        const dc__name_entry *now = &after->names.entries[id];
        changed[id] = !now->defined || now->successor != id ||
                      after->prefabs[id].abstract != before->prefabs[id].abstract ||
                      after->prefabs[id].salt != before->prefabs[id].salt ||
                      strcmp(now->text, before->names.entries[id].text) != 0;
    }
    return changed;
}

bool dc__prefab_is_stale(const dc__prefab *prefab, uint32_t id, const dc__index *index,
                         dc__prefab_files files, const bool *changed) {
    const dc__indexed_prefab *indexed = &index->prefabs[id];
    if (!prefab || prefab->layer_count != indexed->entry_count) {
        return prefab || indexed->entry_count > 0;
    }
    for (uint32_t i = 0; i < prefab->layer_count; i++) {
        if (prefab->layers[i].entry != dc__entry_at(files, indexed->entries[i])) {
            return true;
        }
    }
    for (uint32_t i = 0; i < prefab->lookup_count; i++) {
        if (!prefab->lookups[i].is_current || changed[prefab->lookups[i].id]) {
            return dc__lookups_are_stale(prefab, index);
        }
    }
    return false;
}

bool dc__lookups_are_stale(const dc__prefab *prefab, const dc__index *index) {
    for (uint32_t i = 0; i < prefab->lookup_count; i++) {
        const dc__lookup *lookup = &prefab->lookups[i];
        /* An earlier name counts as a change, so that its warning is given. */
        if (dc__names_find(&index->names, lookup->name) != lookup->id ||
            index->prefabs[lookup->id].abstract != lookup->abstract ||
            index->prefabs[lookup->id].salt != lookup->salt ||
            strcmp(index->names.entries[lookup->id].text, lookup->name) != 0) {
            return true;
        }
    }
    return false;
}

bool dc__expressions_are_stale(const dc__prefab *prefab, const dc__catalog *before,
                               const dc__catalog *after) {
    bool is_stale = prefab->has_expressions &&
                    (before->schemas != after->schemas || before->index != after->index);
    for (uint32_t i = 0; !is_stale && i < prefab->constant_use_count; i++) {
        const dc__constant_use *use = &prefab->constant_uses[i];
        const dc__constant *constant = dc__constants_find(after->constants, use->name);
        is_stale = !constant || constant->hash != use->hash;
    }
    return is_stale;
}
