#include "project/files.h"

#include "base/scope.h"
#include "os/library.h"
#include "os/path.h"
#include "project/mods.h"
#include "project/named_paths.h"
#include "json/fragment.h"

struct dc__files_rest {
    dc__paths candidates;      /* of a partial read: the files that it looked at, sorted */
    bool partial;              /* every other file was taken from the committed ones */
    bool clean;                /* every folder could be searched */
    dc__files_request request; /* good only during the load */
    dc__file_system system;    /* likewise: the request's, with the mods */
    dc__path_matcher matcher;  /* likewise */
};

static const dc__file_record *find_record(const dc__files *files, const char *path) {
    return files ? dc__inventory_find(&files->inventory, path) : NULL;
}

/* A faulty source is parsed again, which raises its errors again. */
static const dc__source *reusable(const dc__files *files, const char *path, uint64_t hash,
                                  bool is_code) {
    const dc__file_record *record = find_record(files, path);
    const dc__source *source = record && record->hash == hash ? record->source : NULL;
    return source && !source->faulty && !source->root == is_code ? source : NULL;
}

static const dc__source *unreadable(dc__scope *scope, const dc__file_system *system,
                                    const char *path, const dc__file_contents *contents) {
    const dc__source *source = dc__source_new(scope, path);
    if (contents->outcome == DC__READ_TOO_LARGE) {
        dc__error(scope, DC_LIMIT_EXCEEDED, source->text,
                  "\"%s\" is larger than the limit of %u bytes", path,
                  (unsigned)system->limits.file_bytes);
    } else {
        dc__error(scope, DC_UNREADABLE_FILE, source->text, "cannot read \"%s\": %s", path,
                  contents->reason);
    }
    return source;
}

static bool is_broken_link(dc__scope *scope, const dc__file_system *system, const char *path) {
    return !system->host.read && !dc__overlay_find(&system->overlay, path) &&
           dc__file_link_target(&scope->arena, dc__path_join(&scope->arena, system->root, path));
}

static bool is_lfs_pointer(const dc__file_contents *contents) {
    static const char START[] = "version https://git-lfs.";
    return contents->outcome == DC__READ_OK && contents->length >= strlen(START) &&
           memcmp(contents->bytes, START, strlen(START)) == 0;
}

typedef enum purpose {
    FOR_REFERENCE, /* it is JSON, whatever it is called */
    FOR_UPDATE,    /* it was found in a folder before */
    FOR_LISTING    /* it has just been, so it is an error if it is not there */
} purpose;

/* Reads a file. The record has no source if there is no such file. */
static dc__file_record load(dc__scope *scope, const dc__files *files, const char *path,
                            purpose why) {
    const dc__files_request *request = &files->rest->request;
    const dc__file_system *system = &files->rest->system;
    const bool is_code = why != FOR_REFERENCE && dc__path_is_lua(path);
    dc__file_contents contents = dc__file_system_read(scope, system, path);
    dc__file_record record = {.path = path, .hash = dc__file_hash(&contents)};
    if (is_lfs_pointer(&contents)) {
        dc__free(scope->allocator, contents.bytes);
        contents = (dc__file_contents){DC__READ_FAILED, "it is a Git LFS pointer in place of the "
                                                        "contents, which \"git lfs pull\" fetches"};
    }
    if (contents.outcome == DC__READ_OK) {
        record.source = reusable(request->committed, path, record.hash, is_code);
        if (!record.source) {
            record.source = reusable(request->latest, path, record.hash, is_code);
        }
        if (record.source) {
            dc__free(scope->allocator, contents.bytes);
        } else {
            /* The manifest's format decides whether its problems count. */
            const dc__read_options options = {.max_depth = system->limits.json_depth,
                                              .quiet = strcmp(path, DC__MANIFEST_PATH) == 0,
                                              .is_code = is_code};
            record.source = dc__source_adopt(scope, path, contents.bytes, contents.length, options);
            const dc__file_record *old = find_record(request->committed, path);
            record.source =
                dc__source_keep_items(scope, record.source, old ? old->source : NULL, options);
        }
    } else if (contents.outcome == DC__READ_MISSING && is_broken_link(scope, system, path)) {
        contents.reason = "it is a link that leads nowhere";
        record.source = unreadable(scope, system, path, &contents);
    } else if (contents.outcome != DC__READ_MISSING || why == FOR_LISTING) {
        record.source = unreadable(scope, system, path, &contents);
    }
    if (record.source) {
        record.path = record.source->path;
    }
    return record;
}

const dc__file_system *dc__files_system(const dc__files *files) {
    return &files->rest->system;
}

bool dc__files_may_have_changed(const dc__files *files, const char *path) {
    return !files->rest->partial || dc__paths_have(&files->rest->candidates, path);
}

/* The committed record of a file that this load need not look at, or null. */
static const dc__file_record *trusted(const dc__files *files, const char *path) {
    return dc__files_may_have_changed(files, path)
               ? NULL
               : find_record(files->rest->request.committed, path);
}

/* Replaces the record of that path, if there is one. */
static void put_sought(dc__files *files, dc__file_record record) {
    dc__arena *arena = &files->region->arena;
    dc__file_records *sought = &files->inventory.sought;
    if (record.source) {
        dc__region_hold(files->region, record.source->region);
    } else {
        record.path = dc__arena_strdup(arena, record.path);
    }
    const uint32_t index = dc__records_position(sought, record.path);
    if (index >= sought->count || strcmp(sought->items[index].path, record.path) != 0) {
        DC__PUSH(arena, sought, record);
        memmove(sought->items + index + 1, sought->items + index,
                (sought->count - 1 - index) * sizeof record);
    }
    sought->items[index] = record;
}

/* A plugin's record has a hash and no source, and so does not say what the file is as JSON. */
static bool was_read_as_json(const dc__file_record *record) {
    return record && (record->source || record->hash == 0);
}

const dc__source *dc__files_open(dc__scope *scope, dc__files *files, const char *path) {
    const dc__file_record *known = find_record(files, path);
    if (was_read_as_json(known)) {
        const bool is_code = known->source && !known->source->root && !known->source->faulty;
        return is_code ? NULL : known->source;
    }
    known = trusted(files, path);
    const dc__file_record record =
        was_read_as_json(known) ? *known : load(scope, files, path, FOR_REFERENCE);
    put_sought(files, record);
    return record.source;
}

/* The schedule loads plugins later, so one that is rebuilt in between is seen as changed again. */
static void note_plugins(dc__scope *scope, dc__files *files) {
    const dc__file_system *system = files->rest->request.system;
    const dc__name_list plugins = files->manifest->plugins;
    for (uint32_t i = 0; i < plugins.count && !system->host.read; i++) {
        const char *path =
            dc__arena_format(&scope->arena, "%s%s", plugins.items[i].text, DC__LIBRARY_SUFFIX);
        const dc__file_record *known = trusted(files, path);
        dc__file_record record = {.path = path, .hash = known ? known->hash : 0};
        if (!known) {
            const dc__file_contents contents = dc__file_system_read(scope, system, path);
            record.hash = dc__file_hash(&contents);
            dc__free(scope->allocator, contents.bytes);
        }
        put_sought(files, record);
    }
}

/* Decides whether the caller's paths are enough to go by, and which files to look at if so. */
static void choose_candidates(dc__scope *scope, dc__files *files) {
    struct dc__files_rest *rest = files->rest;
    const dc__files_request *request = &rest->request;
    const dc__files *latest = request->latest == request->committed ? NULL : request->latest;
    rest->partial = request->paths && request->committed &&
                    (!latest || (latest->rest->clean && !latest->manifest->unusable));
    if (!rest->partial) {
        return;
    }
    dc__paths candidates = {0};
    rest->system.mods = request->committed->manifest->mod_folders;
    rest->matcher = (dc__path_matcher){&scope->arena, &rest->system, &request->committed->inventory,
                                       latest ? &latest->inventory : NULL};
    for (size_t i = 0; rest->partial && i < request->path_count; i++) {
        if (request->paths[i]) {
            const char *path = dc__path_match(&rest->matcher, request->paths[i]);
            DC__PUSH(&scope->arena, &candidates, path);
            rest->partial = path != NULL;
        }
    }
    if (!rest->partial) {
        return;
    }
    if (latest) {
        dc__inventory_diff(&scope->arena, &request->committed->inventory, &latest->inventory,
                           &candidates);
        for (uint32_t i = 0; i < latest->rest->candidates.count; i++) {
            DC__PUSH(&scope->arena, &candidates, latest->rest->candidates.items[i]);
        }
    }
    dc__paths_sort(&candidates);
    for (uint32_t i = 0; i < candidates.count; i++) {
        dc__paths_add_copy(&files->region->arena, &rest->candidates, candidates.items[i]);
    }
}

static void set_manifest(dc__files *files, const dc__manifest *manifest) {
    files->manifest = manifest;
    dc__region_hold(files->region, manifest->region);
}

static void read_manifest(dc__scope *scope, dc__files *files) {
    const dc__files *committed = files->rest->request.committed;
    const dc__manifest *before = committed ? committed->manifest : NULL;
    dc__file_system *system = &files->rest->system;
    const dc__source *source = dc__files_open(scope, files, DC__MANIFEST_PATH);
    const dc__manifest *own =
        before && before->source == source ? before->own : dc__manifest_read(scope, source);
    if (own->unusable) {
        set_manifest(files, own);
        return;
    }
    const dc__mod_list mods = dc__mods_list(scope, system, own);
    system->mods = dc__mods_folders(&scope->arena, mods);
    for (uint32_t i = 0; i < mods.count; i++) {
        mods.items[i].manifest = dc__files_open(
            scope, files, dc__path_join(&scope->arena, mods.items[i].folder, DC__MANIFEST_PATH));
    }
    const bool is_same = before && before->own == own && dc__mods_are_same(before->mods, mods);
    set_manifest(files, is_same ? before : dc__mods_combine(scope, system, own, mods));
}

static const dc__folder *root_folder(const dc__files *files, uint32_t root) {
    return &files->manifest->folders.items[root];
}

static void list_roots(dc__files *files) {
    static const dc__search SEARCHES[] = {[DC__SCHEMA_FOLDER] = DC__FIND_JSON,
                                          [DC__PREFAB_FOLDER] = DC__FIND_JSON,
                                          [DC__LUA_FOLDER] = DC__FIND_LUA,
                                          [DC__MOD_FOLDER] = DC__FIND_MOD};
    for (uint32_t i = 0; i < files->manifest->folders.count; i++) {
        const dc__folder *folder = root_folder(files, i);
        DC__PUSH(&files->region->arena, &files->inventory.roots,
                 (dc__scan_root){folder->path.text, SEARCHES[folder->kind]});
    }
}

static bool searches_as_before(const dc__manifest *now, const dc__manifest *before) {
    bool same = !now->source == !before->source && now->folders.count == before->folders.count;
    for (uint32_t i = 0; same && i < now->folders.count; i++) {
        const dc__folder *a = &now->folders.items[i];
        const dc__folder *b = &before->folders.items[i];
        same = a->kind == b->kind && strcmp(a->path.text, b->path.text) == 0 &&
               !a->path.at == !b->path.at;
    }
    return same;
}

static void report_folder(dc__scope *scope, dc__files *files, dc__scan_entry folder) {
    const dc__folder *root = root_folder(files, folder.root);
    const char *at = strcmp(folder.path, root->path.text) == 0 ? root->path.at : NULL;
    const bool is_mod = root->kind == DC__MOD_FOLDER;
    files->schemas_incomplete |= is_mod || root->kind == DC__SCHEMA_FOLDER;
    files->prefabs_incomplete |= is_mod || root->kind == DC__PREFAB_FOLDER;
    files->rest->clean = false;
    dc__error(scope, is_mod ? DC_MISSING_MOD : DC_UNREADABLE_FILE, at,
              "cannot read the %s \"%s\": %s%s", is_mod ? "mod" : "folder", folder.path,
              folder.failure, strchr(folder.path, '\\') ? "; paths are written with /" : "");
}

static void report_no_project(dc__scope *scope, dc__files *files) {
    const dc__file_system *system = files->rest->request.system;
    const char *root = system->host.read ? "." : system->root;
    if (system->host.read || dc__file_stat(root).is_folder) {
        dc__error(scope, DC_NO_PROJECT, NULL,
                  "\"%s\" is not a project: it has no manifest.json, schemas/ or prefabs/", root);
    } else {
        dc__error(scope, DC_NO_PROJECT, NULL, "there is no folder \"%s\"", root);
    }
    dc__manifest *none = dc__manifest_read(scope, NULL);
    none->unusable = true;
    set_manifest(files, none);
}

/* Lists the folders, and reports those that cannot be. */
static dc__scan search(dc__scope *scope, dc__files *files) {
    const dc__scan_roots roots = files->inventory.roots;
    const struct dc__files_rest *rest = files->rest;
    const dc__scan scan = rest->partial && rest->matcher.has_scan
                              ? rest->matcher.scan
                              : dc__file_system_scan(&scope->arena, &rest->system, roots);
    files->inventory.outline = scan.outline;
    bool is_project = files->manifest->source != NULL;
    for (uint32_t i = 0; i < roots.count; i++) {
        is_project |= !scan.missing[i] && !root_folder(files, i)->mod;
    }
    for (uint32_t i = 0; is_project && i < roots.count; i++) {
        const dc__folder *root = root_folder(files, i);
        if (scan.missing[i] && (root->path.at || root->kind == DC__MOD_FOLDER)) {
            report_folder(scope, files, (dc__scan_entry){root->path.text, i, "no such folder"});
        }
    }
    for (uint32_t i = 0; i < scan.folders.count; i++) {
        if (scan.folders.items[i].failure) {
            report_folder(scope, files, scan.folders.items[i]);
        }
    }
    if (!is_project) {
        report_no_project(scope, files);
    }
    return scan;
}

static void reserve_found(dc__files *files, uint32_t count) {
    dc__file_records *found = &files->inventory.found;
    found->items = dc__arena_take(&files->region->arena, count * sizeof *found->items);
    found->capacity = count;
}

static void add_found(dc__files *files, dc__file_record record, uint32_t root) {
    record.root = root;
    DC__PUSH(&files->region->arena, &files->inventory.found, record);
    dc__region_hold(files->region, record.source->region);
}

static void read_all(dc__scope *scope, dc__files *files) {
    const dc__scan scan = search(scope, files);
    reserve_found(files, scan.files.count);
    for (uint32_t i = 0; i < scan.files.count; i++) {
        const dc__scan_entry *entry = &scan.files.items[i];
        add_found(files, load(scope, files, entry->path, FOR_LISTING), entry->root);
    }
}

/* The folders are listed only when a candidate is new or gone, and then once. */
typedef struct lazy_scan {
    dc__scan scan;
    bool done;
    uint32_t next; /* candidates come in order, so the search for one goes on from the last */
} lazy_scan;

static const dc__scan_entry *look_up(dc__scope *scope, dc__files *files, lazy_scan *lazy,
                                     const char *path) {
    if (!lazy->done) {
        *lazy = (lazy_scan){search(scope, files), true, 0};
    }
    for (; lazy->next < lazy->scan.files.count; lazy->next++) {
        const dc__scan_entry *entry = &lazy->scan.files.items[lazy->next];
        const int order = strcmp(entry->path, path);
        if (order >= 0) {
            return order == 0 ? entry : NULL;
        }
    }
    return NULL;
}

static bool is_still_a_file(dc__scope *scope, const dc__file_system *system, const char *path) {
    return system->host.read || dc__overlay_find(&system->overlay, path) ||
           dc__file_stat(dc__path_join(&scope->arena, system->root, path)).is_file;
}

static void read_candidate(dc__scope *scope, dc__files *files, lazy_scan *lazy, const char *path) {
    const dc__files_request *request = &files->rest->request;
    const dc__file_record *old = dc__records_find(&request->committed->inventory.found, path);
    if (old && !lazy->done && is_still_a_file(scope, request->system, path)) {
        const dc__file_record record = load(scope, files, path, FOR_UPDATE);
        if (record.source) {
            add_found(files, record, old->root);
            return;
        }
    }
    if ((dc__path_is_json(path) || dc__path_is_lua(path)) && strcmp(path, DC__MANIFEST_PATH) != 0) {
        const dc__scan_entry *entry = look_up(scope, files, lazy, path);
        if (entry) {
            add_found(files, load(scope, files, path, FOR_LISTING), entry->root);
        }
    }
}

static void keep_records(dc__files *files, const dc__file_records *old, uint32_t first,
                         uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        add_found(files, old->items[i], old->items[i].root);
    }
}

static void read_candidates(dc__scope *scope, dc__files *files) {
    const dc__paths *candidates = &files->rest->candidates;
    const dc__inventory *committed = &files->rest->request.committed->inventory;
    const dc__file_records *old = &committed->found;
    lazy_scan lazy = {0};
    uint32_t next = 0;
    files->inventory.outline = committed->outline;
    reserve_found(files, old->count + candidates->count);
    for (uint32_t i = 0; i < candidates->count; i++) {
        const char *path = candidates->items[i];
        const uint32_t position = dc__records_position(old, path);
        keep_records(files, old, next, position);
        next = position + (dc__records_find(old, path) != NULL);
        read_candidate(scope, files, &lazy, path);
    }
    keep_records(files, old, next, old->count);
}

/* By root. Each prefab folder has a bucket, and one manifest's other folders of a kind share one.
 */
static const uint32_t *number_buckets(dc__scope *scope, const dc__files *files) {
    uint32_t *buckets = DC__NEW_ARRAY(&scope->arena, uint32_t, files->manifest->folders.count);
    for (uint32_t i = 1; i < files->manifest->folders.count; i++) {
        const dc__folder *folder = root_folder(files, i);
        const dc__folder *before = root_folder(files, i - 1);
        buckets[i] = buckets[i - 1] + (folder->kind == DC__PREFAB_FOLDER ||
                                       folder->kind != before->kind || folder->mod != before->mod);
    }
    return buckets;
}

/* A counting sort, which keeps each bucket in order of path. */
static const dc__file_record **sort_by_bucket(dc__scope *scope, const dc__files *files) {
    const dc__file_records *found = &files->inventory.found;
    const uint32_t count = files->manifest->folders.count;
    const uint32_t *buckets = number_buckets(scope, files);
    uint32_t *starts = DC__NEW_ARRAY(&scope->arena, uint32_t, count + 1);
    for (uint32_t i = 0; i < found->count; i++) {
        starts[buckets[found->items[i].root] + 1]++;
    }
    for (uint32_t i = 1; i < count; i++) {
        starts[i] += starts[i - 1];
    }
    const dc__file_record **sorted =
        DC__NEW_ARRAY(&scope->arena, const dc__file_record *, found->count);
    for (uint32_t i = 0; i < found->count; i++) {
        sorted[starts[buckets[found->items[i].root]]++] = &found->items[i];
    }
    return sorted;
}

static void group_sources(dc__scope *scope, dc__files *files) {
    dc__arena *arena = &files->region->arena;
    const uint32_t count = files->inventory.found.count;
    const dc__file_record **records = sort_by_bucket(scope, files);
    const dc__source **sources = DC__NEW_ARRAY(arena, const dc__source *, count);
    const dc__mod **mods =
        files->manifest->mods.count ? DC__NEW_ARRAY(arena, const dc__mod *, count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        const dc__folder *folder = root_folder(files, records[i]->root);
        sources[i] = records[i]->source;
        if (folder->kind == DC__SCHEMA_FOLDER) {
            files->schemas.count++;
        } else if (folder->kind == DC__LUA_FOLDER) {
            DC__PUSH(arena, &files->lua,
                     (dc__code_file){sources[i], folder->mod, folder->path.text});
        } else if (mods) {
            mods[files->prefabs.count++] = folder->mod;
        } else {
            files->prefabs.count++;
        }
    }
    files->schemas.items = sources;
    files->prefabs.items = sources + files->schemas.count;
    files->prefab_mods = mods;
}

static void report_idle_mods(dc__scope *scope, const dc__files *files) {
    const dc__mod_list mods = files->manifest->mods;
    const dc__files *committed = files->rest->request.committed;
    if (mods.count == 0 || files->manifest->format < 2 ||
        (committed && committed->manifest == files->manifest)) {
        return;
    }
    bool *has_files = DC__NEW_ARRAY(&scope->arena, bool, mods.count);
    for (uint32_t i = 0; i < files->inventory.found.count; i++) {
        const dc__mod *mod = root_folder(files, files->inventory.found.items[i].root)->mod;
        if (mod) {
            has_files[mod->rank] = true;
        }
    }
    for (uint32_t i = 0; i < mods.count; i++) {
        if (!has_files[i] && !mods.items[i].manifest) {
            dc__mod_report_unread(scope, &files->rest->system, &mods.items[i]);
        }
    }
}

dc__files *dc__files_read(dc__scope *scope, const dc__files_request *request) {
    dc__region *region = dc__region_new(scope);
    dc__files *files = DC__NEW(&region->arena, dc__files);
    struct dc__files_rest *rest = DC__NEW(&region->arena, struct dc__files_rest);
    *rest = (struct dc__files_rest){.clean = true, .request = *request, .system = *request->system};
    *files = (dc__files){.region = region, .rest = rest};
    choose_candidates(scope, files);
    read_manifest(scope, files);
    if (files->manifest->unusable) {
        return files;
    }
    files->schemas_incomplete = files->manifest->may_lack_components;
    files->prefabs_incomplete = files->manifest->may_lack_prefabs;
    list_roots(files);
    if (rest->partial && searches_as_before(files->manifest, request->committed->manifest)) {
        read_candidates(scope, files);
    } else {
        rest->partial = false;
        read_all(scope, files);
    }
    group_sources(scope, files);
    report_idle_mods(scope, files);
    note_plugins(scope, files);
    return files;
}

const dc__mod *dc__files_mod_of(const dc__files *files, const char *path) {
    const dc__file_record *record = dc__records_find(&files->inventory.found, path);
    return record ? root_folder(files, record->root)->mod : NULL;
}

static uint32_t copy_sources(const dc__file_records *records, const dc__source **out) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < records->count; i++) {
        if (records->items[i].source) {
            out[count++] = records->items[i].source;
        }
    }
    return count;
}

dc__source_list dc__files_sources(dc__scope *scope, const dc__files *files) {
    const dc__inventory *inventory = &files->inventory;
    const size_t most =
        (size_t)inventory->found.count + inventory->sought.count + files->manifest->restated.count;
    const dc__source **sources =
        (const dc__source **)dc__arena_take(&scope->arena, most * sizeof *sources);
    uint32_t count = copy_sources(&inventory->found, sources);
    count += copy_sources(&inventory->sought, sources + count);
    for (uint32_t i = 0; i < files->manifest->restated.count; i++) {
        sources[count++] = files->manifest->restated.items[i];
    }
    return (dc__source_list){sources, count};
}

void dc__files_report_changes(dc__scope *scope, const dc__files *before, const dc__files *after,
                              dc_report *report) {
    const dc__inventory nothing = {0};
    const dc__inventory *old = before ? &before->inventory : &nothing;
    dc__paths changed = {0};
    dc__inventory_diff(&scope->arena, old, &after->inventory, &changed);
    dc__paths_sort(&changed);
    for (uint32_t i = 0; i < changed.count; i++) {
        /* An unusable manifest says nothing about the other files. */
        if (!after->manifest->unusable || strcmp(changed.items[i], DC__MANIFEST_PATH) == 0) {
            const char *path = dc__arena_strdup(&report->region->arena, changed.items[i]);
            DC__PUSH(&report->region->arena, &report->files, path);
        }
    }
    report->summary.files = report->files.count;
}
