#include "resolve/patch_list.h"

#include "layer/order.h"
#include "merge/effects.h"
#include "resolve/match.h"
#include "resolve/resolve.h"
#include "resolve/staleness.h"

static const dc__entry *entry_of(const dc__patch_all *patch) {
    return patch->resolved->layers->entry;
}

static const uint32_t *references_at(const dc__catalog *catalog, dc__entry_place place) {
    return catalog->index->ids[place.file][place.entry].references;
}

/* Reading */

static void read_entries(dc__scope *scope, dc__patch_list *list) {
    dc__catalog *catalog = list->catalog;
    for (uint32_t file = 0; file < catalog->files.count; file++) {
        const dc__prefab_file *read = catalog->files.items[file];
        for (uint32_t i = 0; read->has_patches && i < read->entry_count; i++) {
            dc__patch_all patch = {0};
            if (read->entries[i]->selector && dc__selector_look_up(&catalog->region->arena, catalog,
                                                                   read->entries[i], patch.ids)) {
                DC__PUSH(&catalog->region->arena, &list->patches, patch);
                DC__PUSH(&scope->arena, &list->places, (dc__entry_place){file, i});
            }
        }
    }
}

static bool asks_the_same(const dc__patch_all *a, const dc__patch_all *b) {
    bool same = true;
    for (size_t i = 0; same && i < DC__CRITERION_COUNT; i++) {
        same = a->ids[i].count == b->ids[i].count &&
               memcmp(a->ids[i].items, b->ids[i].items, a->ids[i].count * sizeof(uint32_t)) == 0;
    }
    return same;
}

/* Gives the patch at `index` the result of an old one, if that still holds. */
static bool keep(dc__patch_list *list, uint32_t index, const dc__patch_all *old,
                 const bool *stale) {
    const dc__catalog *catalog = list->catalog;
    const dc__entry_place place = list->places.items[index];
    const dc__entry *entry = dc__entry_at(catalog->files, place);
    bool holds = entry == entry_of(old) && asks_the_same(old, &list->patches.items[index]) &&
                 !dc__lookups_are_stale(old->resolved, catalog->index) &&
                 (!dc__expressions_may_differ(list->previous, catalog) ||
                  !dc__expressions_are_stale(old->resolved, list->previous, catalog));
    for (uint32_t i = 0; holds && i < entry->references.count; i++) {
        holds = !stale[references_at(catalog, place)[i] & ~DC__EARLIER_NAME];
    }
    list->patches.items[index].resolved = holds ? old->resolved : NULL;
    return holds;
}

/* The children of a patch's choices are in no prefab's own tree, where a search would find them. */
static bool any_has_children(const dc__patch_list *list, dc__patch_alls old) {
    bool found = false;
    for (uint32_t i = 0; i < old.count; i++) {
        found |= entry_of(&old.items[i])->child_count > 0;
    }
    for (uint32_t i = 0; i < list->places.count; i++) {
        found |= dc__entry_at(list->catalog->files, list->places.items[i])->child_count > 0;
    }
    return found;
}

/* What the two lists have in common at their start and at their end is kept. */
void dc__patch_list_read(dc__scope *scope, dc__patch_list *list, const bool *stale) {
    read_entries(scope, list);
    const dc__patch_alls old = list->previous ? list->previous->patch_alls : (dc__patch_alls){0};
    uint32_t first = 0;
    uint32_t end = list->patches.count;
    uint32_t old_end = old.count;
    while (first < end && first < old_end && keep(list, first, &old.items[first], stale)) {
        first++;
    }
    while (first < end && first < old_end && keep(list, end - 1, &old.items[old_end - 1], stale)) {
        end--;
        old_end--;
    }
    for (uint32_t i = first; i < old_end; i++) {
        DC__PUSH(&scope->arena, &list->changed, old.items[i]);
    }
    for (uint32_t i = first; i < end; i++) {
        DC__PUSH(&scope->arena, &list->changed, list->patches.items[i]);
    }
    list->first_new = first;
    list->end_of_new = end;
    list->has_children = any_has_children(list, old);
    list->changes_everything = list->changed.count > 0 && list->has_children;
}

/* Resolving */

typedef struct needs {
    dc__arena *arena;
    const dc__catalog *catalog;
    bool *is_listed; /* by id */
    DC__LIST(uint32_t) ids;
} needs;

static void add_references(needs *needed, dc__entry_place place) {
    const dc__catalog *catalog = needed->catalog;
    for (uint32_t i = 0; i < dc__entry_at(catalog->files, place)->references.count; i++) {
        const uint32_t id = references_at(catalog, place)[i] & ~DC__EARLIER_NAME;
        if (id && !needed->is_listed[id] && !dc__catalog_prefab(catalog, id)) {
            needed->is_listed[id] = true;
            DC__PUSH(needed->arena, &needed->ids, id);
        }
    }
}

/* The prefabs that the children of the new patches' choices build on, in order. */
static dc__id_list find_needed(dc__scope *scope, const dc__patch_list *list) {
    const dc__catalog *catalog = list->catalog;
    const dc__index *index = catalog->index;
    needs needed = {&scope->arena, catalog, DC__NEW_ARRAY(&scope->arena, bool, index->names.count)};
    for (uint32_t i = 0; i < list->patches.count; i++) {
        if (!list->patches.items[i].resolved) {
            add_references(&needed, list->places.items[i]);
        }
    }
    for (uint32_t i = 0; i < needed.ids.count; i++) {
        const dc__indexed_prefab *prefab = &index->prefabs[needed.ids.items[i]];
        for (uint32_t j = 0; j < prefab->entry_count; j++) {
            add_references(&needed, prefab->entries[j]);
        }
    }
    return dc__order_prefabs(scope, index, catalog->files,
                             (dc__id_list){needed.ids.items, needed.ids.count});
}

static const dc__prefab **place_in(const dc__catalog *catalog, uint32_t id) {
    return &catalog->pages[id / DC__PAGE_PREFABS]->prefabs[id % DC__PAGE_PREFABS];
}

/* A patch may match the very prefabs that it builds on. So it gets copies of its own, unfinished,
 * which stand in the catalog only for the moment. */
void dc__patch_list_resolve(dc__resolver *resolver, dc__patch_list *list) {
    dc__catalog *catalog = list->catalog;
    const dc__id_list needed =
        list->changes_everything ? find_needed(resolver->context.scope, list) : (dc__id_list){0};
    resolver->only_inherits = true;
    for (uint32_t i = 0; i < needed.count; i++) {
        const dc__indexed_prefab *indexed = &catalog->index->prefabs[needed.items[i]];
        *place_in(catalog, needed.items[i]) = dc__resolve_prefab(
            resolver, needed.items[i], catalog->files, indexed->entries, indexed->entry_count);
    }
    for (uint32_t i = 0; i < list->patches.count; i++) {
        dc__patch_all *patch = &list->patches.items[i];
        if (!patch->resolved) {
            patch->resolved =
                dc__resolve_prefab(resolver, 0, catalog->files, &list->places.items[i], 1);
        }
        dc__region_hold(catalog->region, patch->resolved->region);
    }
    for (uint32_t i = 0; i < needed.count; i++) {
        *place_in(catalog, needed.items[i]) = NULL;
    }
    resolver->only_inherits = false;
    catalog->patch_alls = (dc__patch_alls){list->patches.items, list->patches.count};
}

/* Warnings */

static bool matches_anything(dc__scope *scope, const dc__catalog *catalog,
                             const dc__patch_all *patch, bool patches_have_children) {
    dc__resolver resolver = dc__catalog_resolver(catalog, dc__region_new(scope));
    dc__match_search search = {&resolver, {patch, 1}};
    bool found = false;
    for (uint32_t id = 1; !found && id < catalog->index->names.count; id++) {
        const dc__prefab *prefab = dc__catalog_prefab(catalog, id);
        found = prefab && dc__match_search_in(&search, prefab);
    }
    for (uint32_t i = 0; !found && patches_have_children && i < catalog->patch_alls.count; i++) {
        const dc__prefab *other = catalog->patch_alls.items[i].resolved;
        found = other != patch->resolved && dc__match_search_in(&search, other);
    }
    return found;
}

void dc__patch_list_report(dc__scope *scope, const dc__patch_list *list,
                           const dc__effects *effects) {
    for (uint32_t i = 0; i < list->patches.count; i++) {
        const dc__patch_all *patch = &list->patches.items[i];
        const dc__entry *entry = entry_of(patch);
        const bool is_new = i >= list->first_new && i < list->end_of_new;
        if (entry->is_optional && !is_new) {
            continue;
        }
        const bool matches = matches_anything(scope, list->catalog, patch, list->has_children);
        if (matches && is_new) {
            dc__effects_report_layer(scope, effects, entry->layer->author);
        } else if (!matches && !entry->is_optional &&
                   (is_new || matches_anything(scope, list->previous, patch, list->has_children))) {
            dc__warning(scope, DC_NO_EFFECT, entry->selector->at,
                        "this \"patch_all\" matches nothing; if it need not, make it \"optional\"");
        }
    }
}
