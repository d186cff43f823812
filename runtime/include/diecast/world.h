/* A world: a project's definitions, and the entities that live by them. */
#ifndef DIECAST_WORLD_H
#define DIECAST_WORLD_H

#include "diecast/base.h"
#include "diecast/report.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Input past one of these is DC_LIMIT_EXCEEDED. Each is the last number allowed. */
typedef struct dc_limits {
    uint32_t file_bytes;      /**< 256 MiB */
    uint32_t json_depth;      /**< 512; more than 2,048 counts as 2,048 */
    uint32_t extends_depth;   /**< 256 */
    uint32_t child_depth;     /**< 128 */
    uint32_t prefab_entities; /**< 16,777,216 */
    uint32_t component_bytes; /**< 1 MiB */
} dc_limits;

/** Receives one entry of a folder. */
typedef void dc_entry_fn(void *sink, const char *name, bool is_folder);

/** Receives a file's bytes, whole or piece by piece. False means stop: no more is wanted. */
typedef bool dc_bytes_fn(void *sink, const void *bytes, size_t length);

/** A project that is not a folder on disk, such as a pack file. Paths are relative to the project
 *  and use "/"; the project itself is ".". Both functions return false if there is no such path. */
typedef struct dc_files {
    bool (*list)(void *user, const char *folder, dc_entry_fn *entry, void *sink);
    bool (*read)(void *user, const char *path, dc_bytes_fn *bytes, void *sink);
    void *user;
} dc_files;

typedef void dc_job_fn(void *context, uint32_t index);

/** The host's job system and profiler. Each is optional. */
typedef struct dc_hooks {
    /** Calls `job` once with each index below `count`, on any threads and in any order, and returns
     *  when all have. `count` is at most the world's `threads`, and no worker is then started. */
    void (*run_jobs)(void *user, uint32_t count, dc_job_fn *job, void *context);
    /** A pair of calls on one thread, around a system's work there, a playback or a reload.
     *  `end_zone` gets what `begin_zone` returned. The name is valid until the next reload. */
    uint64_t (*begin_zone)(void *user, const char *name);
    void (*end_zone)(void *user, uint64_t zone);
    void *user;
} dc_hooks;

typedef struct dc_world_desc {
    size_t size;
    const char *project;  /**< the project's folder; "." by default */
    const char *scene;    /**< replaces the manifest's scene */
    const uint64_t *seed; /**< replaces the manifest's seed */
    uint32_t threads; /**< threads that run systems, the caller's included; default: the cores */
    bool definitions_only; /**< check everything but spawn no scene, as tools do */
    bool no_plugins;       /**< load no code, and skip the systems and scripts that are unknown */
    dc_allocator allocator;
    dc_limits limits;
    dc_files files;
    /** Hears, on the calling thread, each diagnostic of a reload or a restore whose report nobody
     *  asked for, and of a deferred command that failed. If that failure repeats, it hears only the
     *  count, at the next successful reload or in dc_world_destroy. */
    void (*log)(void *user, const dc_diagnostic *diagnostic);
    void *log_user;
    /** `files` and `allocator` may be called from a thread of the library's, while the host uses
     *  them too. See dc_world_reload_start. */
    bool thread_safe;
    /** The most entities alive at once; by default 16,777,216, or `limits.prefab_entities` if that
     *  is more. A spawn, a reload or a restore that would pass it is DC_LIMIT_EXCEEDED, and so is
     *  the tick or the flush that plays such a spawn. */
    uint32_t entity_limit;
    /** For `files` that have links, with their `user`: a number that is the same for every path to
     *  one folder, or 0 if there is none; and whether the path's last part is a link. A folder is
     *  then read once, and under the name that it would have on a disk. */
    uint64_t (*identify_folder)(void *user, const char *path, bool *is_link);
    /** Mods to come after the manifest's: their folders, absolute or from the project's. */
    const char *const *mods;
    size_t mod_count;
    /** Each "NAME=VALUE" restates a constant, after all mods. VALUE is JSON, or a bare word. */
    const char *const *constants;
    size_t constant_count;
    dc_hooks hooks;
    /** For a host with one clock: dc_world_step ends by running the manual groups. */
    bool steps_manual_groups;
} dc_world_desc;

typedef struct dc_reload_desc {
    size_t size;
    bool dry_run; /**< report what would happen, and change nothing */
    /** If not null, the only files that may have changed. Null entries are skipped. If one names no
     *  file of the project, every file is looked at. */
    const char *const *paths;
    size_t path_count;
} dc_reload_desc;

/** What is null is as in the world's own descriptor, or else as in the manifest. */
typedef struct dc_restart_desc {
    size_t size;
    const char *scene;
    const uint64_t *seed;
} dc_restart_desc;

/** A kind of error that a running world has raised: a tick or a deferred command that failed. */
typedef struct dc_run_error {
    dc_status code;
    const char *message; /**< of its first time */
    uint64_t count;
    uint64_t tick; /**< in or after which it last happened */
} dc_run_error;

/** Makes an empty world. Register systems, then call dc_world_reload. `desc` may be null. */
DC_API dc_status dc_world_create(const dc_world_desc *desc, dc_world **world);

/** Null is allowed. Not for use inside one of the world's own callbacks. */
DC_API void dc_world_destroy(dc_world *world);

/** Explains the latest failure of a tick, or of a call that took a name, a path or JSON. Valid
 * until the next. */
DC_API const char *dc_world_error(const dc_world *world);

/** Plays back waiting commands, unless it is a dry run. Then reads the project and applies it as
 *  one transaction; the first success spawns the scene. Returns the first error's code, and then
 *  nothing more has changed. `desc` and `report` may be null.
 *  `*report` is null only for DC_OUT_OF_MEMORY, DC_WORLD_BUSY and DC_INVALID_ARGUMENT. */
DC_API dc_status dc_world_reload(dc_world *world, const dc_reload_desc *desc, dc_report **report);

/** Starts again at tick 0, with the ids and the hash of a new world, from the definitions that are
 *  loaded. Systems stop and start, and the observers that their hooks added go. Plugins are loaded
 *  anew, and no other file is read. The host's observers hear it as they hear a restore. A world
 *  that was `definitions_only` is so no longer. Fails as dc_world_reload does, or with
 *  DC_NO_PROJECT. `desc` and `report` may be null. */
DC_API dc_status dc_world_restart(dc_world *world, const dc_restart_desc *desc, dc_report **report);

/** Starts watching the project's files, and compiling their edits, on threads of its own. It may be
 * called before or after the first reload, also one that failed. DC_INVALID_ARGUMENT for a world
 * with `files`. */
DC_API dc_status dc_world_watch(dc_world *world);

/** Starts a reload that dc_world_poll finishes. The files are read and compiled on another thread,
 *  unless the world has `files` or an `allocator` and is not `thread_safe`: then the next poll does
 *  that too. DC_WORLD_BUSY until the one before has been taken. `desc` may be null. */
DC_API dc_status dc_world_reload_start(dc_world *world, const dc_reload_desc *desc);

/** Applies a reload that is ready, the watcher's or a started one, with dc_world_reload's result.
 *  Otherwise it returns DC_OK at once, and `*report` is null. Call it between ticks. */
DC_API dc_status dc_world_poll(dc_world *world, dc_report **report);

/** Reads any file of the project, into text that is the caller's. Fails with DC_UNREADABLE_FILE, or
 *  DC_LIMIT_EXCEEDED past `limits.file_bytes`. */
DC_API dc_status dc_world_read_file(dc_world *world, const char *path, dc_text *out);

/** Runs the manifest's systems once, but for those of manual groups. DC_NO_PROJECT until a reload
 *  has succeeded. */
DC_API dc_status dc_world_step(dc_world *world);

/** Runs a manual group's systems once, `dt` seconds after the last time, and plays back their
 *  commands. Fails as dc_world_step does, or with DC_UNKNOWN_GROUP if no manual one has the name.
 */
DC_API dc_status dc_world_run_group(dc_world *world, const char *group, float dt);

/** Reads one of the errors since the latest successful reload; false past the last. Of very many
 *  kinds, only some are kept. The message is valid until the next tick, flush or reload. */
DC_API bool dc_world_run_error(const dc_world *world, size_t index, dc_run_error *out);

/** Gives the descriptor's `log` a line, such as a script prints. Not for a system's workers. */
DC_API void dc_world_log(const dc_world *world, const dc_diagnostic *diagnostic);

/** The number of ticks that have run. */
DC_API uint64_t dc_world_tick_count(const dc_world *world);

/** The manifest's ticks a second. */
DC_API double dc_world_tick_rate(const dc_world *world);

/** The seed that the world draws by; 0 until a reload has succeeded. */
DC_API uint64_t dc_world_seed(const dc_world *world);

/** Equal for worlds with equal entities, ids and values, in any process. */
DC_API uint64_t dc_world_hash(const dc_world *world);

#ifdef __cplusplus
}
#endif

#endif
