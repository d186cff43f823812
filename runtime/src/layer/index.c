#include "layer/index.h"

#include "base/hash.h"

typedef struct builder {
    dc__scope *scope;
    dc__arena *arena;
    dc__prefab_files files;
    dc__index *index;
    dc__indexed_prefab *prefabs;
    dc__entry_ids **ids;
    dc__entry_place *places; /* every named entry: the prefabs, then the patches */
    uint32_t prefab_count;
    uint32_t place_count;
} builder;

static void list_places(builder *build, bool patches) {
    for (uint32_t file = 0; file < build->files.count; file++) {
        for (uint32_t i = 0; i < build->files.items[file]->entry_count; i++) {
            const dc__entry *entry = build->files.items[file]->entries[i];
            if (entry->name.text && entry->is_patch == patches) {
                build->places[build->place_count++] = (dc__entry_place){file, i};
            }
        }
    }
}

static void assign_ids(builder *build, const dc__index *previous, dc__name_list mentioned) {
    dc__claim *claims = DC__NEW_ARRAY(&build->scope->temp, dc__claim, build->prefab_count);
    for (uint32_t i = 0; i < build->prefab_count; i++) {
        const dc__entry *entry = dc__entry_at(build->files, build->places[i]);
        claims[i] = (dc__claim){entry->name, entry->was};
    }
    dc__index *index = build->index;
    index->names = dc__names_assign(build->arena, previous ? &previous->names : &(dc__names){0},
                                    claims, build->prefab_count, mentioned, "prefab");
    for (uint32_t i = 0; i < build->place_count; i++) {
        const dc__entry_place place = build->places[i];
        const dc__entry *entry = dc__entry_at(build->files, place);
        const dc_status unknown =
            index->incomplete || entry->is_optional ? DC_OK : DC_UNKNOWN_PREFAB;
        build->ids[place.file][place.entry].id =
            i < build->prefab_count
                ? claims[i].id
                : dc__names_look_up(build->scope, &index->names, entry->name, "prefab", unknown);
    }
}

static void find_references(const builder *build, uint32_t file) {
    const dc__names *names = &build->index->names;
    for (uint32_t entry = 0; entry < build->files.items[file]->entry_count; entry++) {
        const dc__name_list references = build->files.items[file]->entries[entry]->references;
        uint32_t *ids = dc__arena_take(build->arena, references.count * sizeof *ids);
        for (uint32_t i = 0; i < references.count; i++) {
            const uint32_t id = dc__names_find(names, references.items[i].text);
            ids[i] = id && strcmp(names->entries[id].text, references.items[i].text) != 0
                         ? id | DC__EARLIER_NAME
                         : id;
        }
        build->ids[file][entry].references = ids;
    }
}

/* The first pass only counts, since the lists are still null; the second fills them. */
static void link_entry(builder *build, dc__entry_place place) {
    const dc__entry_ids *ids = &build->ids[place.file][place.entry];
    const uint32_t id = ids->id;
    const dc__entry *entry = dc__entry_at(build->files, place);
    dc__indexed_prefab *prefab = &build->prefabs[id];
    if (prefab->entries) {
        prefab->entries[prefab->entry_count] = place;
    }
    if (prefab->entries && !entry->is_patch) {
        prefab->salt = dc__hash_text(0, (entry->was.count ? entry->was.items : &entry->name)->text);
    }
    prefab->entry_count++;
    prefab->abstract |= entry->abstract;
    for (uint32_t i = 0; i < entry->references.count; i++) {
        dc__indexed_prefab *used = &build->prefabs[ids->references[i] & ~DC__EARLIER_NAME];
        if (used->dependants) {
            used->dependants[used->dependant_count] = id;
        }
        used->dependant_count++;
    }
}

static void link_entries(builder *build) {
    for (uint32_t i = 0; i < build->place_count; i++) {
        const dc__entry_place place = build->places[i];
        if (build->ids[place.file][place.entry].id) {
            link_entry(build, place);
        }
    }
}

static void doubt_misspelt_targets(const builder *build) {
    const dc__names *names = &build->index->names;
    for (uint32_t i = build->prefab_count; i < build->place_count; i++) {
        const dc__entry_place place = build->places[i];
        const dc__entry *entry = dc__entry_at(build->files, place);
        const char *near = build->ids[place.file][place.entry].id || entry->is_optional
                               ? NULL
                               : dc__names_nearest(build->scope, names, entry->name.text);
        if (near) {
            build->prefabs[dc__names_find(names, near)].may_lack_patch = true;
        }
    }
}

typedef struct state_list {
    dc__arena *arena;
    DC__LIST(dc__name) names; /* in pairs */
} state_list;

static void list_state(void *user, dc__name set, dc__name choice) {
    state_list *list = user;
    DC__PUSH(list->arena, &list->names, set);
    DC__PUSH(list->arena, &list->names, choice);
}

static void index_states(const builder *build, const dc__index *previous) {
    state_list list = {&build->scope->temp};
    for (uint32_t file = 0; file < build->files.count; file++) {
        for (uint32_t i = 0; i < build->files.items[file]->entry_count; i++) {
            dc__entry_each_state(build->files.items[file]->entries[i], list_state, &list);
        }
    }
    dc__index *index = build->index;
    index->state_names =
        dc__names_assign(build->arena, previous ? &previous->state_names : &(dc__names){0}, NULL, 0,
                         (dc__name_list){list.names.items, list.names.count}, "state");
    for (uint32_t i = 0; i < list.names.count; i += 2) {
        const uint64_t key =
            dc__state_key(dc__names_id(&index->state_names, list.names.items[i].text),
                          dc__names_id(&index->state_names, list.names.items[i + 1].text));
        dc__map_put_copy(build->arena, &index->states, &key, sizeof key)->number = key;
    }
}

const dc__index *dc__index_build(dc__scope *scope, const dc__index *previous,
                                 dc__prefab_files files, dc__name_list mentioned, bool incomplete) {
    dc__region *region = dc__region_new(scope);
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    builder build = {scope, &region->arena, files, DC__NEW(&region->arena, dc__index)};
    build.ids = DC__NEW_ARRAY(build.arena, dc__entry_ids *, files.count);
    build.index->incomplete = incomplete;
    size_t entry_count = 0;
    for (uint32_t i = 0; i < files.count; i++) {
        build.ids[i] = DC__NEW_ARRAY(build.arena, dc__entry_ids, files.items[i]->entry_count);
        build.index->incomplete |= files.items[i]->incomplete;
        build.index->may_lack_patch |= files.items[i]->may_hide_patch;
        entry_count += files.items[i]->entry_count;
    }
    build.places = DC__NEW_ARRAY(&scope->temp, dc__entry_place, entry_count);
    list_places(&build, false);
    build.prefab_count = build.place_count;
    list_places(&build, true);
    assign_ids(&build, previous, mentioned);
    index_states(&build, previous);
    for (uint32_t i = 0; i < files.count; i++) {
        find_references(&build, i);
    }

    build.prefabs = DC__NEW_ARRAY(build.arena, dc__indexed_prefab, build.index->names.count);
    link_entries(&build);
    for (uint32_t id = 0; id < build.index->names.count; id++) {
        dc__indexed_prefab *prefab = &build.prefabs[id];
        *prefab = (dc__indexed_prefab){
            .entries = dc__arena_take(build.arena, prefab->entry_count * sizeof *prefab->entries),
            .dependants =
                dc__arena_take(build.arena, prefab->dependant_count * sizeof *prefab->dependants),
        };
    }
    link_entries(&build);
    doubt_misspelt_targets(&build);
    build.index->region = region;
    build.index->prefabs = build.prefabs;
    build.index->ids = (const dc__entry_ids *const *)build.ids;
    dc__arena_rewind(&scope->temp, mark);
    return build.index;
}
