#include "project/files.h"

#include "base/scope.h"
#include "os/library.h"
#include "os/path.h"
#include "project/named_paths.h"
#include "json/fragment.h"

struct dc__files_rest {
    dc__paths candidates;      /* of a partial read: the files that it looked at, sorted */
    bool partial;              /* every other file was taken from the committed ones */
    bool clean;                /* every folder could be searched */
    dc__files_request request; /* good only during the load */
    dc__path_matcher matcher;  /* likewise */
};

static const dc__file_record *find_record(const dc__files *files, const char *path) {
    return files ? dc__inventory_find(&files->inventory, path) : NULL;
}

/* A faulty source is parsed again, which raises its errors again. */
static const dc__source *reusable(const dc__files *files, const char *path, uint64_t hash) {
    const dc__file_record *record = find_record(files, path);
    const dc__source *source = record && record->hash == hash ? record->source : NULL;
    return source && !source->faulty ? source : NULL;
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
    return !system->host.read &&
           dc__file_link_target(&scope->arena, dc__path_join(&scope->arena, system->root, path));
}

static bool is_lfs_pointer(const dc__file_contents *contents) {
    static const char START[] = "version https://git-lfs.";
    return contents->outcome == DC__READ_OK && contents->length >= strlen(START) &&
           memcmp(contents->bytes, START, strlen(START)) == 0;
}

/* Reads a file. The record has no source if there is no such file, unless one was `listed`. */
static dc__file_record load(dc__scope *scope, const dc__files *files, const char *path,
                            bool listed) {
    const dc__files_request *request = &files->rest->request;
    const dc__file_system *system = request->system;
    dc__file_contents contents = dc__file_system_read(scope, system, path);
    dc__file_record record = {.path = path, .hash = dc__file_hash(&contents)};
    if (is_lfs_pointer(&contents)) {
        dc__free(scope->allocator, contents.bytes);
        contents = (dc__file_contents){DC__READ_FAILED, "it is a Git LFS pointer in place of the "
                                                        "contents, which \"git lfs pull\" fetches"};
    }
    if (contents.outcome == DC__READ_OK) {
        record.source = reusable(request->committed, path, record.hash);
        if (!record.source) {
            record.source = reusable(request->latest, path, record.hash);
        }
        if (record.source) {
            dc__free(scope->allocator, contents.bytes);
        } else {
            /* The manifest's format decides whether its problems count. */
            const dc__read_options options = {.max_depth = system->limits.json_depth,
                                              .quiet = strcmp(path, DC__MANIFEST_PATH) == 0};
            record.source = dc__source_adopt(scope, path, contents.bytes, contents.length, options);
            const dc__file_record *old = find_record(request->committed, path);
            record.source =
                dc__source_keep_items(scope, record.source, old ? old->source : NULL, options);
        }
    } else if (contents.outcome == DC__READ_MISSING && is_broken_link(scope, system, path)) {
        contents.reason = "it is a link that leads nowhere";
        record.source = unreadable(scope, system, path, &contents);
    } else if (contents.outcome != DC__READ_MISSING || listed) {
        record.source = unreadable(scope, system, path, &contents);
    }
    if (record.source) {
        record.path = record.source->path;
    }
    return record;
}

const dc__file_system *dc__files_system(const dc__files *files) {
    return files->rest->request.system;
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
        return known->source;
    }
    known = trusted(files, path);
    const dc__file_record record =
        was_read_as_json(known) ? *known : load(scope, files, path, false);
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
    rest->matcher =
        (dc__path_matcher){&scope->arena, request->system, &request->committed->inventory,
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
    const dc__source *source = dc__files_open(scope, files, DC__MANIFEST_PATH);
    const bool unchanged = committed && committed->manifest->source == source;
    set_manifest(files, unchanged ? committed->manifest : dc__manifest_read(scope, source));
}

/* The schema folders come first among the roots, and then the prefab folders. */
static dc__name root_folder(const dc__manifest *manifest, uint32_t root) {
    const dc__name_list schemas = manifest->schema_folders;
    return root < schemas.count ? schemas.items[root]
                                : manifest->prefab_folders.items[root - schemas.count];
}

static void list_roots(dc__files *files) {
    const dc__manifest *manifest = files->manifest;
    const uint32_t count = manifest->schema_folders.count + manifest->prefab_folders.count;
    for (uint32_t i = 0; i < count; i++) {
        DC__PUSH(&files->region->arena, &files->inventory.roots, root_folder(manifest, i).text);
    }
}

static bool same_folders(dc__name_list a, dc__name_list b) {
    bool same = a.count == b.count;
    for (uint32_t i = 0; same && i < a.count; i++) {
        same = strcmp(a.items[i].text, b.items[i].text) == 0 && !a.items[i].at == !b.items[i].at;
    }
    return same;
}

static bool searches_as_before(const dc__manifest *now, const dc__manifest *before) {
    return !now->source == !before->source &&
           same_folders(now->schema_folders, before->schema_folders) &&
           same_folders(now->prefab_folders, before->prefab_folders);
}

static void report_folder(dc__scope *scope, dc__files *files, dc__scan_entry folder) {
    const bool holds_schemas = folder.root < files->manifest->schema_folders.count;
    const bool is_root = strcmp(folder.path, files->inventory.roots.items[folder.root]) == 0;
    files->schemas_incomplete |= holds_schemas;
    files->prefabs_incomplete |= !holds_schemas;
    files->rest->clean = false;
    dc__error(scope, DC_UNREADABLE_FILE,
              is_root ? root_folder(files->manifest, folder.root).at : NULL,
              "cannot read the folder \"%s\": %s%s", folder.path, folder.failure,
              strchr(folder.path, '\\') ? "; paths are written with /" : "");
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
    const dc__paths *roots = &files->inventory.roots;
    const struct dc__files_rest *rest = files->rest;
    const dc__scan scan =
        rest->partial && rest->matcher.has_scan
            ? rest->matcher.scan
            : dc__file_system_scan(&scope->arena, rest->request.system, roots->items, roots->count);
    files->inventory.outline = scan.outline;
    bool is_project = files->manifest->source != NULL;
    for (uint32_t i = 0; i < roots->count; i++) {
        is_project |= !scan.missing[i];
        if (scan.missing[i] && root_folder(files->manifest, i).at) {
            report_folder(scope, files, (dc__scan_entry){roots->items[i], i, "no such folder"});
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
        add_found(files, load(scope, files, entry->path, true), entry->root);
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
    return system->host.read ||
           dc__file_stat(dc__path_join(&scope->arena, system->root, path)).is_file;
}

static void read_candidate(dc__scope *scope, dc__files *files, lazy_scan *lazy, const char *path) {
    const dc__files_request *request = &files->rest->request;
    const dc__file_record *old = dc__records_find(&request->committed->inventory.found, path);
    if (old && !lazy->done && is_still_a_file(scope, request->system, path)) {
        const dc__file_record record = load(scope, files, path, false);
        if (record.source) {
            add_found(files, record, old->root);
            return;
        }
    }
    if (dc__path_is_json(path) && strcmp(path, DC__MANIFEST_PATH) != 0) {
        const dc__scan_entry *entry = look_up(scope, files, lazy, path);
        if (entry) {
            add_found(files, load(scope, files, path, true), entry->root);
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

/* All the schema folders share the first bucket, and each prefab folder has its own. */
static uint32_t bucket_of(const dc__file_record *record, uint32_t schema_roots) {
    return record->root < schema_roots ? 0 : 1 + record->root - schema_roots;
}

/* A counting sort, which keeps each bucket in order of path. */
static void group_sources(dc__scope *scope, dc__files *files) {
    const dc__file_records *found = &files->inventory.found;
    const uint32_t schema_roots = files->manifest->schema_folders.count;
    const uint32_t buckets = 1 + files->manifest->prefab_folders.count;
    uint32_t *starts = DC__NEW_ARRAY(&scope->arena, uint32_t, buckets + 1);
    for (uint32_t i = 0; i < found->count; i++) {
        starts[bucket_of(&found->items[i], schema_roots) + 1]++;
    }
    for (uint32_t i = 1; i < buckets; i++) {
        starts[i] += starts[i - 1];
    }
    const dc__source **sources =
        (const dc__source **)dc__arena_take(&files->region->arena, found->count * sizeof *sources);
    files->schemas = (dc__source_list){sources, starts[1]};
    files->prefabs = (dc__source_list){sources + starts[1], found->count - starts[1]};
    for (uint32_t i = 0; i < found->count; i++) {
        sources[starts[bucket_of(&found->items[i], schema_roots)]++] = found->items[i].source;
    }
}

dc__files *dc__files_read(dc__scope *scope, const dc__files_request *request) {
    dc__region *region = dc__region_new(scope);
    dc__files *files = DC__NEW(&region->arena, dc__files);
    struct dc__files_rest *rest = DC__NEW(&region->arena, struct dc__files_rest);
    *rest = (struct dc__files_rest){.clean = true, .request = *request};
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
    note_plugins(scope, files);
    return files;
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
    const size_t most = (size_t)inventory->found.count + inventory->sought.count;
    const dc__source **sources =
        (const dc__source **)dc__arena_take(&scope->arena, most * sizeof *sources);
    uint32_t count = copy_sources(&inventory->found, sources);
    count += copy_sources(&inventory->sought, sources + count);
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
