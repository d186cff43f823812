#include "os/file_system.h"

#include "base/hash.h"
#include "base/scope.h"
#include "os/path.h"

#include <stdlib.h>

enum {
    LONGEST_PATH = 4096 /* ends the descent into a host's folder that holds itself */
};

typedef struct byte_sink {
    const dc_allocator *allocator;
    size_t limit;
    size_t capacity;
    dc__file_contents contents;
} byte_sink;

static bool take_bytes(void *user, const void *bytes, size_t length) {
    byte_sink *sink = user;
    dc__file_contents *contents = &sink->contents;
    if (contents->outcome == DC__READ_OK && length > sink->limit - contents->length) {
        contents->outcome = DC__READ_TOO_LARGE;
    }
    if (contents->outcome != DC__READ_OK) {
        return false;
    }
    if (contents->length + length >= sink->capacity) {
        sink->capacity = 2 * contents->length + length + 1;
        char *grown = dc__resize(sink->allocator, contents->bytes, sink->capacity);
        if (!grown) {
            contents->outcome = DC__READ_NO_MEMORY;
            return false;
        }
        contents->bytes = grown;
    }
    if (length > 0) {
        memcpy(contents->bytes + contents->length, bytes, length);
        contents->length += length;
    }
    return true;
}

static dc__file_contents read_from_host(const dc_allocator *allocator,
                                        const dc__file_system *system, const char *path) {
    byte_sink sink = {allocator, system->limits.file_bytes, 0, {.outcome = DC__READ_OK}};
    const bool found = system->host.read(system->host.user, path, take_bytes, &sink);
    /* An empty file needs its spare byte too. */
    if (found && take_bytes(&sink, "", 0)) {
        return sink.contents;
    }
    dc__free(allocator, sink.contents.bytes);
    if (sink.contents.outcome == DC__READ_OK) {
        return (dc__file_contents){DC__READ_MISSING, "no such file"};
    }
    return (dc__file_contents){sink.contents.outcome, "it is too large"};
}

static dc__file_contents read_from_overlay(dc__scope *scope, const dc__file_system *system,
                                           const dc__overlay_file *file) {
    if (!file->bytes) {
        return (dc__file_contents){DC__READ_MISSING, "no such file"};
    }
    if (file->length > system->limits.file_bytes) {
        return (dc__file_contents){DC__READ_TOO_LARGE, "it is too large"};
    }
    char *bytes = dc__scope_require(scope, dc__alloc(scope->allocator, file->length + 1));
    return (dc__file_contents){DC__READ_OK, NULL, memcpy(bytes, file->bytes, file->length),
                               file->length};
}

dc__file_contents dc__file_system_read(dc__scope *scope, const dc__file_system *system,
                                       const char *path) {
    if (dc__path_escapes(&scope->arena, dc__bounds_of(system), path)) {
        return (dc__file_contents){DC__READ_FAILED, "it " DC__OUT_OF_BOUNDS};
    }
    const dc__overlay_file *overlaid = dc__overlay_find(&system->overlay, path);
    if (overlaid) {
        return read_from_overlay(scope, system, overlaid);
    }
    const dc__file_contents contents =
        system->host.read
            ? read_from_host(scope->allocator, system, path)
            : dc__file_read(scope->allocator, dc__path_join(&scope->arena, system->root, path),
                            system->limits.file_bytes);
    if (contents.outcome == DC__READ_NO_MEMORY) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    return contents;
}

typedef struct entry_sink {
    dc__arena *arena;
    dc__folder_entries *entries;
    dc__folder_entry offered;
    dc_status status;
} entry_sink;

static void keep_entry(dc__scope *scope, void *context) {
    (void)scope;
    entry_sink *sink = context;
    sink->offered.name = dc__arena_strdup(sink->arena, sink->offered.name);
    DC__PUSH(sink->arena, sink->entries, sink->offered);
}

/* A task of its own, since running out of memory must not jump through the host's code. */
static void take_entry(void *user, const char *name, bool is_folder) {
    entry_sink *sink = user;
    if (sink->status == DC_OK && name && name[0] != '\0') {
        sink->offered = (dc__folder_entry){name, is_folder ? DC__ENTRY_FOLDER : DC__ENTRY_FILE};
        sink->status = dc__scope_try(sink->arena->scope, keep_entry, sink);
    }
}

typedef struct scanner {
    dc__arena *arena;
    const dc__file_system *system;
    dc__scan scan;
    dc__search search;
    dc__map visited;
    DC__LIST(dc__scan_entry) links; /* folders that wait until all the real ones are visited */
} scanner;

/* True for a host that cannot tell whether two paths lead to one folder. */
static bool has_only_names(const scanner *s) {
    return s->system->host.read && !s->system->identify_folder;
}

static dc__file_info stat_path(const scanner *s, const char *path) {
    if (s->system->identify_folder) {
        bool is_link = false;
        const uint64_t id = s->system->identify_folder(s->system->host.user, path, &is_link);
        return (dc__file_info){.is_folder = id != 0, .id = {.inode = id}};
    }
    return dc__file_stat(dc__path_join(s->arena, s->system->root, path));
}

static const char *list_saved(dc__arena *arena, const dc__file_system *system, const char *path,
                              dc__folder_entries *entries) {
    if (!system->host.read) {
        return dc__folder_list(arena, dc__path_join(arena, system->root, path), entries);
    }
    if (strlen(path) > LONGEST_PATH) {
        return "its path is too long";
    }
    entry_sink sink = {.arena = arena, .entries = entries};
    const bool found =
        system->host.list && system->host.list(system->host.user, path, take_entry, &sink);
    dc__scope_require_ok(arena->scope, sink.status);
    return found ? NULL : "no such folder";
}

const char *dc__file_system_list(dc__arena *arena, const dc__file_system *system, const char *path,
                                 dc__folder_entries *entries) {
    if (dc__path_escapes(arena, dc__bounds_of(system), path)) {
        return "it " DC__OUT_OF_BOUNDS;
    }
    const char *failure = list_saved(arena, system, path, entries);
    dc__overlay_list(arena, &system->overlay, path, entries);
    return failure && dc__overlay_fills(&system->overlay, path) ? NULL : failure;
}

static bool has_manifest(const scanner *s, const char *folder) {
    const char *mod = dc__mod_around(dc__bounds_of(s->system), folder);
    if (mod && strcmp(mod, folder) == 0) {
        return true;
    }
    if (has_only_names(s)) {
        return strcmp(folder, ".") == 0;
    }
    const dc__file_id id = stat_path(s, folder).id;
    const dc__file_id root = stat_path(s, ".").id;
    return id.device == root.device && id.inode == root.inode;
}

/* How often a folder has been come to. Null if it is not on the disk. */
static dc__map_entry *visits_of(scanner *s, const char *folder) {
    if (has_only_names(s)) {
        return dc__map_put_text(s->arena, &s->visited, folder);
    }
    const dc__file_info info = stat_path(s, folder);
    if (!info.is_folder && dc__overlay_fills(&s->system->overlay, folder)) {
        return dc__map_put_text(s->arena, &s->visited, folder);
    }
    return info.is_folder ? dc__map_put_copy(s->arena, &s->visited, &info.id, sizeof info.id)
                          : NULL;
}

/* Queues a folder unless it has been before. False if it is not on the disk. */
static bool enqueue(scanner *s, dc__scan_entry folder) {
    dc__map_entry *visits = visits_of(s, folder.path);
    if (visits && visits->number++ == 0) {
        DC__PUSH(s->arena, &s->scan.folders, folder);
    }
    return visits != NULL;
}

static bool is_sought(const scanner *s, const char *name) {
    return s->search == DC__FIND_LUA ? dc__path_is_lua(name) : dc__path_is_json(name);
}

static void add_entry(scanner *s, dc__scan_entry folder, dc__folder_entry entry) {
    if (entry.name[0] == '.' || (entry.kind == DC__ENTRY_FILE && !is_sought(s, entry.name))) {
        return;
    }
    const dc__scan_entry found = {dc__path_join(s->arena, folder.path, entry.name), folder.root};
    bool is_link = entry.kind == DC__ENTRY_LINKED_FOLDER;
    if (entry.kind == DC__ENTRY_FOLDER && s->system->identify_folder) {
        s->system->identify_folder(s->system->host.user, found.path, &is_link);
    }
    if (is_link) {
        DC__PUSH(s->arena, &s->links, found);
    } else if (entry.kind == DC__ENTRY_FOLDER) {
        if (!enqueue(s, found)) {
            /* It was listed, so it must not pass for absent: listing it will give the reason. */
            DC__PUSH(s->arena, &s->scan.folders, found);
        }
    } else if (strcmp(entry.name, DC__MANIFEST_PATH) != 0 || !has_manifest(s, folder.path)) {
        DC__PUSH(s->arena, &s->scan.files, found);
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const dc__folder_entry *)a)->name, ((const dc__folder_entry *)b)->name);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const dc__scan_entry *)a)->path, ((const dc__scan_entry *)b)->path);
}

static void visit(scanner *s, uint32_t index, bool is_root) {
    const dc__scan_entry folder = s->scan.folders.items[index];
    dc__folder_entries entries = {0};
    const char *failure = dc__file_system_list(s->arena, s->system, folder.path, &entries);
    if (failure && is_root && s->system->host.read) {
        s->scan.missing[folder.root] = true;
    } else if (failure) {
        s->scan.folders.items[index].failure = failure;
        s->scan.outline = dc__hash_text(s->scan.outline, folder.path);
    } else if (entries.count > 0) {
        qsort(entries.items, entries.count, sizeof *entries.items, compare_names);
        for (uint32_t i = 0; i < entries.count; i++) {
            if (i == 0 || compare_names(&entries.items[i - 1], &entries.items[i]) != 0) {
                add_entry(s, folder, entries.items[i]);
            }
        }
    }
}

/* Keeps the search out of a mod's folder. False if there is no such folder. */
static bool fence_off(scanner *s, const char *mod) {
    dc__map_entry *visits = visits_of(s, mod);
    if (!visits) {
        return false;
    }
    visits->number++;
    return !has_only_names(s) ||
           !dc__file_system_list(s->arena, s->system, mod, &(dc__folder_entries){0});
}

static void search_for(scanner *s, dc__search search, dc__scan_roots roots) {
    uint32_t next_folder = s->scan.folders.count;
    uint32_t next_link = s->links.count;
    s->search = search;
    s->visited = (dc__map){0};
    for (uint32_t i = 0; i < roots.count; i++) {
        if (roots.items[i].search == search) {
            s->scan.missing[i] = !enqueue(s, (dc__scan_entry){roots.items[i].path, i});
        }
    }
    for (uint32_t i = 0; i < roots.count; i++) {
        if (roots.items[i].search == DC__FIND_MOD) {
            s->scan.missing[i] = !fence_off(s, roots.items[i].path);
        }
    }
    const uint32_t queued_roots = s->scan.folders.count;
    while (next_folder < s->scan.folders.count || next_link < s->links.count) {
        if (next_folder < s->scan.folders.count) {
            visit(s, next_folder, next_folder < queued_roots);
            next_folder++;
        } else {
            (void)enqueue(s, s->links.items[next_link++]);
        }
    }
}

dc__scan dc__file_system_scan(dc__arena *arena, const dc__file_system *system,
                              dc__scan_roots roots) {
    scanner s = {.arena = arena, .system = system};
    s.scan.missing = DC__NEW_ARRAY(arena, bool, roots.count);
    search_for(&s, DC__FIND_JSON, roots);
    search_for(&s, DC__FIND_LUA, roots);
    if (s.scan.files.count > 0) {
        qsort(s.scan.files.items, s.scan.files.count, sizeof *s.scan.files.items, compare_paths);
    }
    s.scan.outline = dc__hash_bytes(s.scan.outline, s.scan.missing, roots.count * sizeof(bool));
    return s.scan;
}
