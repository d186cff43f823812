#include "resolve/load.h"

#include "check/verify.h"
#include "layer/order.h"
#include "merge/effects.h"
#include "merge/large.h"
#include "resolve/clashes.h"
#include "resolve/match.h"
#include "resolve/patch_list.h"
#include "resolve/refresh.h"
#include "resolve/resolve.h"
#include "resolve/staleness.h"
#include "resolve/variant.h"
#include "json/fragment.h"

typedef struct loader {
    dc__scope *scope;
    const dc__catalog_request *request;
    dc__catalog *catalog;
    bool *stale; /* by id */
    DC__LIST(uint32_t) stale_ids;
    DC__LIST(uint32_t) new_files;   /* those that were read anew */
    const bool *changed_components; /* by id; null if the schemas are the same */
    bool share;                     /* as for dc__prefab_file_read */
    bool outline_changed;
    dc__effects effects;
    dc__patch_list patch_list;
} loader;

/* The previous catalog's reading of a source's path; or null. `by_path` is filled when needed. */
static const dc__prefab_file *find_previous(const loader *load, uint32_t index, dc__map *by_path) {
    const dc__source *source = load->request->sources.items[index];
    const dc__prefab_files files =
        load->request->previous ? load->request->previous->files : (dc__prefab_files){0};
    if (index < files.count && (files.items[index]->source == source ||
                                strcmp(files.items[index]->source->path, source->path) == 0)) {
        return files.items[index];
    }
    for (uint32_t i = by_path->count; i < files.count; i++) {
        dc__map_put_text(&load->scope->arena, by_path, files.items[i]->source->path)->constant =
            files.items[i];
    }
    const dc__map_entry *entry = dc__map_find_text(by_path, source->path);
    return entry ? entry->constant : NULL;
}

static bool can_keep_entry(const loader *load, const dc__entry *entry) {
    const bool *changed = load->changed_components;
    return (load->share || !entry->has_shared_groups) &&
           !(changed && dc__entry_is_stale(entry, load->request->schemas, changed));
}

static bool can_keep_file(const loader *load, const dc__prefab_file *file) {
    const bool is_in_doubt = load->changed_components || !load->share;
    for (uint32_t i = 0; is_in_doubt && i < file->entry_count; i++) {
        if (!can_keep_entry(load, file->entries[i])) {
            return false;
        }
    }
    return true;
}

static const dc__prefab_file *read_file(const loader *load, const dc__source *source,
                                        const dc__prefab_file *before) {
    if (before && before->source == source && can_keep_file(load, before)) {
        return before;
    }
    dc__arena *temp = &load->scope->temp;
    const dc__arena_mark mark = dc__arena_save(temp);
    dc__map kept = {0};
    for (uint32_t i = 0; before && i < before->entry_count; i++) {
        const dc__entry *entry = before->entries[i];
        if (can_keep_entry(load, entry)) {
            dc__map_put(temp, &kept, &entry->at, sizeof entry->at)->constant = entry;
        }
    }
    const dc__prefab_file *file = dc__prefab_file_read(load->scope, source, load->request->schemas,
                                                       load->share, before ? &kept : NULL);
    dc__arena_rewind(temp, mark);
    return file;
}

static void read_files(loader *load) {
    const dc__catalog_request *request = load->request;
    const dc__catalog *previous = request->previous;
    const uint32_t count = request->sources.count;
    dc__region *region = load->catalog->region;
    const dc__prefab_file **files = DC__NEW_ARRAY(&region->arena, const dc__prefab_file *, count);
    load->changed_components =
        previous && previous->schemas != request->schemas
            ? dc__changed_components(load->scope, previous->schemas, request->schemas)
            : NULL;
    dc__map by_path = {0};
    load->outline_changed = !previous || previous->files.count != count ||
                            request->mentioned.count > 0 || request->incomplete;
    for (uint32_t i = 0; i < count; i++) {
        const dc__prefab_file *file =
            read_file(load, request->sources.items[i], find_previous(load, i, &by_path));
        const dc__prefab_file *before = load->outline_changed ? NULL : previous->files.items[i];
        if (!before || file != before) {
            DC__PUSH(&load->scope->arena, &load->new_files, i);
            load->outline_changed |= !before || before->outline != file->outline;
        }
        dc__region_hold(region, file->region);
        files[i] = file;
    }
    load->catalog->files = (dc__prefab_files){files, count};
}

typedef DC__LIST(dc__constants_source) constants_sources;

static constants_sources list_constants(const loader *load) {
    const dc__catalog_request *request = load->request;
    constants_sources sources = {0};
    for (uint32_t i = 0; i < load->catalog->files.count; i++) {
        const dc__prefab_file *file = load->catalog->files.items[i];
        for (uint32_t j = 0; j < file->constants.count; j++) {
            dc__constants_source source = file->constants.items[j];
            source.mod = request->mods ? request->mods[i] : NULL;
            DC__PUSH(&load->scope->arena, &sources, source);
        }
    }
    for (uint32_t i = 0; i < request->restated.count; i++) {
        const dc__source *given = request->restated.items[i];
        if (given->root) {
            DC__PUSH(&load->scope->arena, &sources,
                     (dc__constants_source){given->root, given->region, .is_hosts = true});
        }
    }
    return sources;
}

static const dc__constants *load_constants(const loader *load) {
    const dc__catalog *catalog = load->catalog;
    const dc__catalog *previous = load->request->previous;
    const dc__constants *before = previous ? previous->constants : NULL;
    const constants_sources sources = list_constants(load);
    bool is_same = before && previous->schemas == catalog->schemas &&
                   before->incomplete == catalog->index->incomplete &&
                   before->sources.count == sources.count;
    for (uint32_t i = 0; is_same && i < sources.count; i++) {
        is_same = before->sources.items[i].object == sources.items[i].object &&
                  before->sources.items[i].mod == sources.items[i].mod;
    }
    if (is_same) {
        return before;
    }
    return dc__constants_build(load->scope, &(dc__constants_input){sources.items, sources.count,
                                                                   &catalog->schemas->names,
                                                                   load->request->mods_region,
                                                                   catalog->index->incomplete});
}

static void mark_stale(loader *load, uint32_t id) {
    if (id && !load->stale[id]) {
        load->stale[id] = true;
        DC__PUSH(&load->scope->arena, &load->stale_ids, id);
    }
}

static const dc__prefab *prefab_before(const loader *load, uint32_t id) {
    const dc__catalog *previous = load->request->previous;
    return previous && id < previous->index->names.count
               ? previous->pages[id / DC__PAGE_PREFABS]->prefabs[id % DC__PAGE_PREFABS]
               : NULL;
}

static void find_stale_expressions(loader *load) {
    const dc__catalog *catalog = load->catalog;
    const dc__catalog *previous = load->request->previous;
    const bool may_differ = previous && dc__expressions_may_differ(previous, catalog);
    for (uint32_t id = 1; may_differ && id < previous->index->names.count; id++) {
        const dc__prefab *before = prefab_before(load, id);
        if (before && dc__expressions_are_stale(before, previous, catalog)) {
            mark_stale(load, id);
        }
    }
}

/* From the stale prefab at `first` on. */
static void mark_dependants(loader *load, uint32_t first) {
    for (uint32_t i = first; i < load->stale_ids.count; i++) {
        const dc__indexed_prefab *prefab = &load->catalog->index->prefabs[load->stale_ids.items[i]];
        for (uint32_t j = 0; j < prefab->dependant_count; j++) {
            mark_stale(load, prefab->dependants[j]);
        }
    }
}

/* Marks what a `patch_all` matches that has come, gone or changed. */
static void find_stale_matches(loader *load) {
    dc__patch_list *list = &load->patch_list;
    *list = (dc__patch_list){load->catalog, load->request->previous};
    dc__patch_list_read(load->scope, list, load->stale);
    const uint32_t first = load->stale_ids.count;
    dc__resolver resolver = dc__catalog_resolver(load->catalog, load->catalog->region);
    dc__match_search search = {&resolver, {list->changed.items, list->changed.count}};
    for (uint32_t id = 1; list->changed.count > 0 && id < load->catalog->index->names.count; id++) {
        const dc__prefab *before = load->stale[id] ? NULL : prefab_before(load, id);
        if (before && (list->changes_everything || dc__match_search_in(&search, before))) {
            mark_stale(load, id);
        }
    }
    mark_dependants(load, first);
}

static void find_stale(loader *load) {
    const dc__catalog *catalog = load->catalog;
    const dc__index *index = catalog->index;
    load->stale = DC__NEW_ARRAY(&load->scope->arena, bool, index->names.count);
    const dc__catalog *previous = load->request->previous;
    const bool *changed = previous && load->outline_changed
                              ? dc__changed_prefabs(load->scope, previous->index, index)
                              : NULL;
    for (uint32_t id = 1; load->outline_changed && id < index->names.count; id++) {
        if (dc__prefab_is_stale(prefab_before(load, id), id, index, catalog->files, changed)) {
            mark_stale(load, id);
        }
    }
    for (uint32_t i = 0; !load->outline_changed && i < load->new_files.count; i++) {
        const uint32_t file = load->new_files.items[i];
        for (uint32_t entry = 0; entry < catalog->files.items[file]->entry_count; entry++) {
            const dc__entry_place place = {file, entry};
            if (dc__entry_at(catalog->files, place) !=
                dc__entry_at(load->request->previous->files, place)) {
                mark_stale(load, index->ids[file][entry].id);
            }
        }
    }
    find_stale_expressions(load);
    mark_dependants(load, 0);
    find_stale_matches(load);
}

static dc__catalog_page *new_page(const loader *load, uint32_t number) {
    dc__region *region = dc__region_new(load->scope);
    dc__catalog_page *page = DC__NEW(&region->arena, dc__catalog_page);
    page->region = region;
    for (uint32_t i = 0; i < DC__PAGE_PREFABS; i++) {
        const uint32_t id = number * DC__PAGE_PREFABS + i;
        page->prefabs[i] = id < load->catalog->index->names.count && !load->stale[id]
                               ? prefab_before(load, id)
                               : NULL;
        if (page->prefabs[i]) {
            dc__region_hold(region, page->prefabs[i]->region);
        }
    }
    return page;
}

/* Shares the previous pages, but for new ones without the stale prefabs. */
static void lay_out_pages(const loader *load) {
    dc__catalog *catalog = load->catalog;
    const dc__catalog *previous = load->request->previous;
    const uint32_t count = catalog->index->names.count / DC__PAGE_PREFABS + 1;
    const uint32_t old_count = previous ? previous->index->names.count / DC__PAGE_PREFABS + 1 : 0;
    catalog->pages = DC__NEW_ARRAY(&catalog->region->arena, dc__catalog_page *, count);
    for (uint32_t i = 0; i < load->stale_ids.count; i++) {
        const uint32_t number = load->stale_ids.items[i] / DC__PAGE_PREFABS;
        if (!catalog->pages[number]) {
            catalog->pages[number] = new_page(load, number);
        }
    }
    for (uint32_t number = 0; number < count; number++) {
        if (!catalog->pages[number]) {
            catalog->pages[number] =
                number < old_count ? previous->pages[number] : new_page(load, number);
        }
        dc__region_hold(catalog->region, catalog->pages[number]->region);
    }
}

/* What is wrong with a prefab as it starts would be wrong again in each of its choices. */
static void verify(dc__resolver *resolver, dc__fault_history *history, const dc__prefab *prefab) {
    dc__verify_prefab(&resolver->context, history, prefab, false);
    const dc__shape *shape = prefab->shape;
    if (shape->has_states && !prefab->is_past_limit && atomic_load(&shape->memo.checked)) {
        dc__variants_verify(resolver, (dc__prefab *)prefab); /* it is still being made */
    }
}

static void resolve_stale(loader *load) {
    dc__catalog *catalog = load->catalog;
    dc__resolver resolver = dc__catalog_resolver(catalog, catalog->region);
    dc__large_values large = {0};
    resolver.context.large = &large;
    resolver.context.effects = catalog->schemas->format >= 2 ? &load->effects : NULL;
    dc__fault_history history = {0};
    dc__patch_list_resolve(&resolver, &load->patch_list);
    const bool may_refresh = !load->outline_changed && load->patch_list.changed.count == 0;
    const dc__id_list order =
        dc__order_prefabs(load->scope, catalog->index, catalog->files,
                          (dc__id_list){load->stale_ids.items, load->stale_ids.count});
    for (uint32_t i = 0; i < order.count; i++) {
        const uint32_t id = order.items[i];
        const dc__indexed_prefab *indexed = &catalog->index->prefabs[id];
        const dc__prefab *before = may_refresh ? prefab_before(load, id) : NULL;
        const dc__prefab *prefab =
            before ? dc__refresh_prefab(&resolver, before, load->stale) : NULL;
        if (!prefab) {
            prefab = dc__resolve_prefab(&resolver, id, catalog->files, indexed->entries,
                                        indexed->entry_count);
        }
        dc__catalog_page *page = catalog->pages[id / DC__PAGE_PREFABS];
        dc__region_hold(page->region, prefab->region);
        page->prefabs[id % DC__PAGE_PREFABS] = prefab;
        if (!prefab->abstract) {
            verify(&resolver, &history, prefab);
        }
    }
    catalog->resolved_count = order.count;
    /* An entry without a usable name, or a patch of nothing, still has its layers checked. */
    for (uint32_t file = 0; load->outline_changed && file < catalog->files.count; file++) {
        for (uint32_t entry = 0; entry < catalog->files.items[file]->entry_count; entry++) {
            const dc__entry *stray = catalog->files.items[file]->entries[entry];
            if (catalog->index->ids[file][entry].id == 0 && !stray->is_optional &&
                !stray->selector) {
                dc__resolve_prefab(&resolver, 0, catalog->files, &(dc__entry_place){file, entry},
                                   1);
            }
        }
    }
}

/* The defaults inside lists, maps and variants are not their component's, but may name prefabs. */
static void check_item_defaults(dc__context *context, const dc_type *type, const char *name) {
    for (uint32_t i = 0; type->kind == DC_KIND_STRUCT && i < type->count; i++) {
        check_item_defaults(context, type->fields[i].base.type, type->fields[i].base.name);
    }
    const uint32_t count = dc__kind_is_variant(type->kind) ? type->count - 1 : type->item != NULL;
    for (uint32_t i = 0; i < count; i++) {
        const dc_type *inner = type->item ? type->item : type->fields[i + 1].base.type;
        const dc__arena_mark mark = dc__arena_save(&context->scope->temp);
        dc__draft_merge((dc__merge){context, inner, .field_path.name = name});
        dc__arena_rewind(&context->scope->temp, mark);
        check_item_defaults(context, inner, name);
    }
}

static const dc__defaults *build_defaults(dc__scope *scope, const dc__catalog *catalog) {
    dc__context context = dc__catalog_context(catalog, dc__region_new(scope));
    dc__arena *arena = &context.region->arena;
    const dc__part **parts = DC__NEW_ARRAY(arena, const dc__part *, catalog->schemas->names.count);
    for (uint32_t id = 1; id < catalog->schemas->names.count; id++) {
        const dc__component *component = catalog->schemas->components[id];
        if (component && component->type) {
            parts[id] = dc__part_build(&context, id, component, NULL);
            check_item_defaults(&context, component->type, component->name.text);
        }
    }
    return dc__arena_copy(arena, &(dc__defaults){context.region, parts}, sizeof(dc__defaults));
}

static loader load_catalog(dc__scope *scope, const dc__catalog_request *request, bool share) {
    const dc__catalog *previous = request->previous;
    dc__region *region = dc__region_new(scope);
    dc__catalog *catalog = DC__NEW(&region->arena, dc__catalog);
    *catalog = (dc__catalog){region, .schemas = request->schemas, .limits = request->limits};
    catalog->mods_region = request->mods ? request->mods_region : NULL;
    if (catalog->mods_region) {
        dc__region_hold(region, catalog->mods_region);
    }
    loader load = {scope, request, catalog, .share = share};
    read_files(&load);
    const dc__index *index = previous ? previous->index : NULL;
    const bool same_index = previous && !load.outline_changed;
    catalog->index = same_index ? index
                                : dc__index_build(scope, index, catalog->files, request->mentioned,
                                                  request->incomplete);
    catalog->constants = load_constants(&load);
    const bool same_defaults = same_index && previous->schemas == request->schemas;
    catalog->defaults = same_defaults ? previous->defaults : build_defaults(scope, catalog);
    dc__region_hold(region, catalog->schemas->region);
    dc__region_hold(region, catalog->index->region);
    dc__region_hold(region, catalog->constants->region);
    dc__region_hold(region, catalog->defaults->region);
    find_stale(&load);
    lay_out_pages(&load);
    resolve_stale(&load);
    return load;
}

static bool has_diagnostic_in_shared_groups(const dc__scope *scope, const dc__catalog *catalog) {
    const dc__diagnostics *diagnostics = &scope->diagnostics;
    for (uint32_t i = 0; diagnostics->raised.count && i < catalog->files.count; i++) {
        const dc__prefab_file *file = catalog->files.items[i];
        for (uint32_t j = 0; file->has_shared_groups && j < diagnostics->raised.count; j++) {
            if (dc__source_place(file->source, diagnostics->raised.items[j].at)) {
                return true;
            }
        }
    }
    return false;
}

const dc__catalog *dc__catalog_load(dc__scope *scope, const dc__catalog_request *request) {
    const loader load = load_catalog(scope, request, true);
    const dc__catalog *catalog = load.catalog;
    /* Only a group's first member was looked at. A second pass finds the others' problems. */
    if (has_diagnostic_in_shared_groups(scope, catalog)) {
        load_catalog(scope, request, false);
    }
    if (!scope->diagnostics.errors) {
        dc__effects_report(scope, &load.effects, catalog->index, load.stale);
    }
    if (!scope->diagnostics.errors && catalog->schemas->format >= 2) {
        dc__patch_list_report(scope, &load.patch_list, &load.effects);
        dc__clashes_report(scope, catalog, request->previous, request->mods, load.stale);
    }
    return catalog;
}
