/* Events are only hints, since they get lost and say too little: each one brings the next snapshot
 * forward, and without any there is a snapshot now and then. Changes are told once snapshots
 * have agreed with each other for long enough. */
#include "os/watcher.h"

#include "base/hash.h"
#include "base/scope.h"
#include "compiler.h"
#include "os/clock.h"
#include "os/library.h"
#include "os/path.h"
#include "os/snapshot.h"
#include "os/thread.h"
#include "os/thread_name.h"

#include <math.h>
#include <uv.h>

/* In seconds. */
static const double event_delay = 0.01;
static const double edit_quiet = 0.05;
static const double removal_quiet = 0.5; /* a missing patch or schema may be a destructive edit */
static const double same_files_patience = 0.15; /* with files that are saved again and again */
static const double longest_patience = 2.0;     /* with others joining them all the time */
static const double removal_patience = 10.0;    /* likewise, while some are gone */
static const double idle_interval = 1.0;

/* The least pause between snapshots, as multiples of what one takes. */
enum {
    BUSY_PAUSE = 2,
    IDLE_PAUSE = 50
};

#ifdef _WIN32
#define HAS_DEEP_WATCHES true
#else
#define HAS_DEEP_WATCHES false
#endif

/* The watches on one snapshot's folders. It frees itself when the last one has closed. */
typedef struct watch_set {
    const dc_allocator *allocator;
    uint32_t open;
    uv_fs_event_t watches[];
} watch_set;

struct dc__watcher {
    const dc_allocator *allocator;
    const dc__file_system *system;
    dc__changes_fn *tell;
    void *user;
    dc__thread *thread;
    uv_async_t wake;
    atomic_bool stopping;
    dc__region *baseline_owner;

    /* These two are under the thread's lock. */
    const dc__inventory *baseline;
    uint64_t generation;

    /* The rest belongs to the watcher's thread. */
    uv_loop_t loop;
    uv_timer_t timer;
    watch_set *watches;
    dc__snapshot *snapshot;
    double snapshot_cost;
    double stable_since;    /* when a snapshot last differed from the one before it */
    uint64_t compared_with; /* the baseline's generation, for the rest */
    uint64_t changed_files; /* a hash of which files differ from it, and are gone; 0 for none */
    double changed_since;   /* when any did */
    double same_files_since;
    bool is_told; /* of the latest snapshot */
};

/* One snapshot, and what comes of it. */
typedef struct snapshot_job {
    dc__watcher *watcher;
    uint64_t generation;
    dc__file_system system; /* with the baseline's mods */
    dc__scan_roots roots;
    dc__paths sought;
    dc__paths assets;
    double taken_at;
    double wait; /* until the next snapshot */
} snapshot_job;

static void on_timer(uv_timer_t *timer);

static void snapshot_within(dc__watcher *watcher, double seconds) {
    const uint64_t milliseconds = (uint64_t)ceil(seconds * 1000);
    uv_update_time(&watcher->loop);
    if (!uv_is_active((uv_handle_t *)&watcher->timer) ||
        milliseconds < uv_timer_get_due_in(&watcher->timer)) {
        (void)uv_timer_start(&watcher->timer, on_timer, milliseconds, 0);
    }
}

static void snapshot_soon(dc__watcher *watcher) {
    snapshot_within(watcher, fmax(event_delay, (double)BUSY_PAUSE * watcher->snapshot_cost));
}

/* Writes to other files, such as a log in the project's folder, are left to the idle snapshot. */
static void on_event(uv_fs_event_t *watch, const char *name, int events, int status) {
    if (status < 0 || !name || events != UV_CHANGE || dc__path_is_json(name) ||
        dc__path_is_lua(name) || strstr(name, DC__LIBRARY_SUFFIX)) {
        snapshot_soon(watch->loop->data);
    }
}

static void on_watch_closed(uv_handle_t *watch) {
    watch_set *set = watch->data;
    if (--set->open == 0) {
        dc__free(set->allocator, set);
    }
}

static void close_watches(watch_set *set) {
    for (uint32_t i = 0; set && i < set->open; i++) {
        uv_close((uv_handle_t *)&set->watches[i], on_watch_closed);
    }
}

/* On Windows, nobody could rename a folder with a watched one in it. There, one watch on the
 * project's folder can cover all that is below it. */
static unsigned watch_flags(const dc__watcher *watcher, const char *folder) {
    return HAS_DEEP_WATCHES && folder == watcher->system->root ? UV_FS_EVENT_RECURSIVE : 0;
}

static dc__paths folders_to_watch(dc__arena *arena, const char *root, const dc__paths *folders) {
    if (!HAS_DEEP_WATCHES) {
        return *folders;
    }
    dc__paths kept = {0};
    const char *top = dc__path_normalise(arena, root);
    DC__PUSH(arena, &kept, root);
    for (uint32_t i = 0; i < folders->count; i++) {
        if (!dc__path_within(top, dc__path_normalise(arena, folders->items[i]))) {
            DC__PUSH(arena, &kept, folders->items[i]);
        }
    }
    return kept;
}

/* A watch dies silently with its folder, so all are started afresh. The old ones close afterwards,
 * which leaves no gap. One that cannot start is made up for by the idle snapshot. */
static void renew_watches(dc__watcher *watcher, const dc__paths *folders) {
    const size_t size = sizeof(watch_set) + folders->count * sizeof(uv_fs_event_t);
    watch_set *set = folders->count > 0 ? dc__alloc(watcher->allocator, size) : NULL;
    if (!set) {
        return;
    }
    set->allocator = watcher->allocator;
    set->open = folders->count;
    for (uint32_t i = 0; i < folders->count; i++) {
        (void)uv_fs_event_init(&watcher->loop, &set->watches[i]);
        set->watches[i].data = set;
        (void)uv_fs_event_start(&set->watches[i], on_event, folders->items[i],
                                watch_flags(watcher, folders->items[i]));
    }
    close_watches(watcher->watches);
    watcher->watches = set;
}

static void copy_targets(dc__scope *scope, void *context) {
    snapshot_job *job = context;
    const dc__inventory *baseline = job->watcher->baseline;
    job->generation = job->watcher->generation;
    job->system = *job->watcher->system;
    for (uint32_t i = 0; i < baseline->roots.count; i++) {
        dc__scan_root root = baseline->roots.items[i];
        root.path = dc__arena_strdup(&scope->arena, root.path);
        DC__PUSH(&scope->arena, &job->roots, root);
        if (root.search == DC__FIND_MOD) {
            DC__PUSH(&scope->arena, &job->system.mods, root.path);
        }
    }
    dc__paths_sort(&job->system.mods);
    for (uint32_t i = 0; i < baseline->sought.count; i++) {
        dc__paths_add_copy(&scope->arena, &job->sought, baseline->sought.items[i].path);
    }
    for (uint32_t i = 0; i < baseline->assets.count; i++) {
        dc__paths_add_copy(&scope->arena, &job->assets, baseline->assets.items[i].path);
    }
}

static bool same_paths(const dc__paths *a, const dc__paths *b) {
    bool same = a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++) {
        same = strcmp(a->items[i], b->items[i]) == 0;
    }
    return same;
}

static bool snapshots_agree(dc__scope *scope, const dc__snapshot *a, const dc__snapshot *b) {
    dc__paths changed = {0};
    dc__inventory_diff(&scope->arena, &a->inventory, &b->inventory, &changed);
    return changed.count == 0 && a->inventory.outline == b->inventory.outline &&
           same_paths(&a->folders, &b->folders);
}

static void take_snapshot(dc__scope *scope, void *context) {
    snapshot_job *job = context;
    dc__watcher *watcher = job->watcher;
    dc__snapshot *previous = watcher->snapshot;
    const double start = dc__clock_seconds();
    dc__snapshot *snapshot =
        dc__snapshot_take(scope, &job->system, job->roots, &job->sought, &job->assets, previous);
    const bool agree = previous && snapshots_agree(scope, previous, snapshot);
    const dc__paths watched =
        folders_to_watch(&scope->arena, watcher->system->root, &snapshot->folders);
    renew_watches(watcher, &watched);
    dc__region_retain(snapshot->region);
    dc__region_release(previous ? previous->region : NULL);
    watcher->snapshot = snapshot;
    watcher->snapshot_cost = dc__clock_seconds() - start;
    if (!agree) {
        watcher->stable_since = start;
        watcher->is_told = false;
    }
    job->taken_at = start;
}

static bool is_gone(const dc__inventory *inventory, const char *path) {
    const dc__file_record *record = dc__inventory_find(inventory, path);
    record = record ? record : dc__records_find(&inventory->assets, path);
    return !record || record->hash == 0;
}

static void note_changed_files(snapshot_job *job, uint64_t files) {
    dc__watcher *watcher = job->watcher;
    if (watcher->compared_with != job->generation) {
        watcher->compared_with = job->generation;
        watcher->changed_files = 0;
        watcher->is_told = false;
    }
    if (watcher->changed_files == 0) {
        watcher->changed_since = job->taken_at;
    }
    if (watcher->changed_files != files) {
        watcher->same_files_since = job->taken_at;
    }
    watcher->changed_files = files;
}

/* When the changes count as settled, if they go on as they have. */
static double settling_time(const dc__watcher *watcher, bool removal) {
    if (removal) {
        return fmin(watcher->same_files_since + removal_quiet,
                    watcher->changed_since + removal_patience);
    }
    return fmin(watcher->stable_since + edit_quiet,
                fmin(watcher->same_files_since + same_files_patience,
                     watcher->changed_since + longest_patience));
}

/* Tells of the changes if they have settled, and else sets how long to wait. */
static void compare_with_baseline(dc__scope *scope, void *context) {
    snapshot_job *job = context;
    dc__watcher *watcher = job->watcher;
    const dc__inventory *baseline = watcher->baseline;
    const dc__inventory *current = &watcher->snapshot->inventory;
    dc__file_changes changes = {.everything = baseline->roots.count > 0 &&
                                              baseline->outline != current->outline};
    uint64_t files = changes.everything ? dc__hash_mix(0, current->outline) : 0;
    dc__inventory_diff(&scope->arena, baseline, current, &changes.paths);
    for (uint32_t i = 0; i < changes.paths.count; i++) {
        const bool gone = is_gone(current, changes.paths.items[i]);
        changes.everything |= gone;
        files = dc__hash_text(files + gone, changes.paths.items[i]);
    }
    note_changed_files(job, files);
    const double settled_at = settling_time(watcher, changes.everything);
    if (files != 0 && job->taken_at < settled_at) {
        job->wait = fmax(0, settled_at - dc__clock_seconds());
    } else if (!watcher->is_told) {
        watcher->is_told = watcher->tell(watcher->user, &changes);
    }
}

/* A snapshot that runs out of memory tells nothing, and the next one tries again. */
static void on_timer(uv_timer_t *timer) {
    dc__watcher *watcher = timer->loop->data;
    snapshot_job job = {.watcher = watcher,
                        .wait = fmax(idle_interval, (double)IDLE_PAUSE * watcher->snapshot_cost)};
    dc__scope scope;
    dc__scope_open(&scope, watcher->allocator);
    dc__thread_lock(watcher->thread);
    bool ok = dc__scope_try(&scope, copy_targets, &job) == DC_OK;
    dc__thread_unlock(watcher->thread);

    ok = ok && dc__scope_try(&scope, take_snapshot, &job) == DC_OK;

    dc__thread_lock(watcher->thread);
    /* A reload in the meantime may have read later contents than the snapshot did. */
    if (ok && job.generation == watcher->generation) {
        (void)dc__scope_try(&scope, compare_with_baseline, &job);
    }
    dc__thread_unlock(watcher->thread);
    dc__scope_close(&scope);
    snapshot_within(watcher, job.wait);
}

static void on_wake(uv_async_t *wake) {
    dc__watcher *watcher = wake->loop->data;
    if (atomic_load(&watcher->stopping)) {
        uv_stop(&watcher->loop);
    } else {
        snapshot_soon(watcher);
    }
}

static void run(void *argument) {
    dc__watcher *watcher = argument;
    dc__thread_name("diecast-watch");
    (void)uv_run(&watcher->loop, UV_RUN_DEFAULT);
}

/* Only while no thread runs the loop. */
static void close_loop(dc__watcher *watcher) {
    close_watches(watcher->watches);
    uv_close((uv_handle_t *)&watcher->timer, NULL);
    if (uv_is_active((uv_handle_t *)&watcher->wake)) {
        uv_close((uv_handle_t *)&watcher->wake, NULL);
    }
    (void)uv_run(&watcher->loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(&watcher->loop);
}

static bool start_loop(dc__watcher *watcher) {
    if (uv_loop_init(&watcher->loop) != 0) {
        return false;
    }
    watcher->loop.data = watcher;
    (void)uv_timer_init(&watcher->loop, &watcher->timer);
    if (uv_async_init(&watcher->loop, &watcher->wake, on_wake) != 0 ||
        !dc__thread_start(watcher->thread, run, watcher)) {
        close_loop(watcher);
        return false;
    }
    return true;
}

dc__watcher *dc__watcher_start(const dc_allocator *allocator, const dc__file_system *system,
                               dc__changes_fn *tell, void *user) {
    dc__watcher *watcher = dc__alloc(allocator, sizeof *watcher);
    if (!watcher) {
        return NULL;
    }
    *watcher = (dc__watcher){allocator, system, tell, user, dc__thread_create(allocator)};
    if (watcher->thread && start_loop(watcher)) {
        return watcher;
    }
    dc__thread_free(watcher->thread);
    dc__free(allocator, watcher);
    return NULL;
}

void dc__watcher_stop(dc__watcher *watcher) {
    if (!watcher) {
        return;
    }
    atomic_store(&watcher->stopping, true);
    (void)uv_async_send(&watcher->wake);
    dc__thread_free(watcher->thread);
    close_loop(watcher);
    dc__region_release(watcher->snapshot ? watcher->snapshot->region : NULL);
    dc__region_release(watcher->baseline_owner);
    dc__free(watcher->allocator, watcher);
}

void dc__watcher_set_baseline(dc__watcher *watcher, const dc__inventory *baseline,
                              dc__region *owner) {
    dc__thread_lock(watcher->thread);
    watcher->baseline = baseline;
    watcher->generation++;

    dc__thread_unlock(watcher->thread);
    dc__region_retain(owner);
    dc__region_release(watcher->baseline_owner);
    watcher->baseline_owner = owner;
    (void)uv_async_send(&watcher->wake);
}
