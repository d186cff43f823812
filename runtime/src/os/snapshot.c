#include "os/snapshot.h"

#include "base/scope.h"
#include "os/clock.h"
#include "os/finder.h"
#include "os/path.h"

/* The coarsest file times, those of FAT, step by two seconds. */
static const double stamp_resolution = 2.5;

typedef struct file_state {
    uint64_t stamp;
    uint64_t hash;
    double first_seen; /* with this stamp */
    bool settled;      /* it was read so long after that, that any further write moves the stamp */
    const char *link_folder; /* where its target is, if it is a link */
} file_state;

typedef struct snapshot_builder {
    dc__scope *scope;
    const dc__file_system *system;
    const dc__snapshot *previous;
    dc__snapshot *snapshot;
} snapshot_builder;

static const char *on_disk(const snapshot_builder *s, const char *path) {
    return dc__path_join(&s->scope->arena, s->system->root, path);
}

static void add_folder(const snapshot_builder *s, const char *disk_path) {
    dc__paths_add_copy(&s->snapshot->region->arena, &s->snapshot->folders, disk_path);
}

/* The folders above a path tell when it comes, goes or is replaced. */
static void add_ancestors(const snapshot_builder *s, const char *path) {
    while (strcmp(path, ".") != 0 && strcmp(path, "..") != 0 && !dc__path_is_root(path)) {
        path = dc__path_parent(&s->scope->arena, path);
        add_folder(s, on_disk(s, path));
    }
}

static file_state look_at(const snapshot_builder *s, const char *path) {
    const char *disk_path = on_disk(s, path);
    const dc__file_info info = dc__file_stat(disk_path);
    const double now = dc__clock_seconds();
    const dc__map_entry *entry =
        s->previous ? dc__map_find_text(&s->previous->file_states, path) : NULL;
    const file_state *last = entry ? entry->constant : NULL;
    const bool same_stamp = last && info.is_file && last->stamp == info.stamp;
    if (same_stamp && last->settled) {
        return *last;
    }
    const char *target = dc__file_link_target(&s->scope->arena, disk_path);
    const dc__file_contents contents = dc__file_system_read(s->scope, s->system, path);
    file_state seen = {info.stamp, dc__file_hash(&contents), same_stamp ? last->first_seen : now};
    dc__free(s->scope->allocator, contents.bytes);
    seen.settled = contents.outcome == DC__READ_OK && now - seen.first_seen > stamp_resolution;
    seen.link_folder = target ? dc__path_parent(&s->scope->arena, target) : NULL;
    return seen;
}

static void add_file(const snapshot_builder *s, dc__file_records *records, const char *path) {
    dc__arena *arena = &s->snapshot->region->arena;
    file_state *seen = DC__NEW(arena, file_state);
    *seen = look_at(s, path);
    if (seen->link_folder) {
        seen->link_folder = dc__arena_strdup(arena, seen->link_folder);
        DC__PUSH(arena, &s->snapshot->folders, seen->link_folder);
    }
    const dc__file_record record = {.path = dc__arena_strdup(arena, path), .hash = seen->hash};
    dc__map_put_text(arena, &s->snapshot->file_states, record.path)->constant = seen;
    DC__PUSH(arena, records, record);
}

static void add_assets(const snapshot_builder *s, const dc__paths *assets) {
    dc__arena *arena = &s->snapshot->region->arena;
    dc__finder finder = {s->scope, s->system};
    for (uint32_t i = 0; i < assets->count; i++) {
        const char *path = dc__arena_strdup(arena, assets->items[i]);
        const uint32_t listed = finder.listings.count;
        const dc__file_record record = {path, dc__finder_has(&finder, path)};
        DC__PUSH(arena, &s->snapshot->inventory.assets, record);
        if (finder.listings.count > listed) {
            add_ancestors(s, path);
        }
    }
}

dc__snapshot *dc__snapshot_take(dc__scope *scope, const dc__file_system *system,
                                dc__scan_roots roots, const dc__paths *sought,
                                const dc__paths *assets, const dc__snapshot *previous) {
    dc__region *region = dc__region_new(scope);
    dc__snapshot *snapshot = DC__NEW(&region->arena, dc__snapshot);
    snapshot->region = region;
    const snapshot_builder s = {scope, system, previous, snapshot};
    const dc__scan scan = dc__file_system_scan(&scope->arena, system, roots);
    snapshot->inventory.outline = scan.outline;
    for (uint32_t i = 0; i < scan.files.count; i++) {
        add_file(&s, &snapshot->inventory.found, scan.files.items[i].path);
    }
    for (uint32_t i = 0; i < scan.folders.count; i++) {
        add_folder(&s, on_disk(&s, scan.folders.items[i].path));
    }
    for (uint32_t i = 0; i < sought->count; i++) {
        add_file(&s, &snapshot->inventory.sought, sought->items[i]);
        add_ancestors(&s, sought->items[i]);
    }
    for (uint32_t i = 0; i < roots.count; i++) {
        add_ancestors(&s, roots.items[i].path);
    }
    add_assets(&s, assets);
    dc__paths_sort(&snapshot->folders);
    return snapshot;
}
