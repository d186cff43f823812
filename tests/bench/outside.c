/* Load time, memory and reload time of any project. Its files are only read. */
#include "editor.h"
#include "project.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LOADS = 3,
    RELOADS = 10
};

typedef struct overlay {
    const outside_project *project;
    bool edited;
} overlay;

static bool join(const char *folder, const char *name, char *out) {
    return snprintf(out, PATH_SIZE, "%s/%s", folder, name) < PATH_SIZE;
}

static bool list(void *user, const char *folder, dc_entry_fn *entry, void *sink) {
    char path[PATH_SIZE];
    DIR *listing = join(((overlay *)user)->project->folder, folder, path) ? opendir(path) : NULL;
    if (!listing) {
        return false;
    }
    for (const struct dirent *item = readdir(listing); item; item = readdir(listing)) {
        char item_path[PATH_SIZE];
        struct stat status;
        if (item->d_name[0] != '.' && join(path, item->d_name, item_path) &&
            stat(item_path, &status) == 0) {
            entry(sink, item->d_name, S_ISDIR(status.st_mode));
        }
    }
    closedir(listing);
    return true;
}

static bool read_edited(void *user, const char *name, dc_bytes_fn *bytes, void *sink) {
    const overlay *files = user;
    const outside_project *outside = files->project;
    char path[PATH_SIZE];
    FILE *file = join(outside->folder, name, path) ? fopen(path, "rb") : NULL;
    if (!file) {
        return false;
    }
    char *text = read_file(file);
    const char *rest = text;
    const char *found =
        files->edited && strcmp(name, outside->file) == 0 ? strstr(text, outside->from) : NULL;
    if (found) {
        bytes(sink, text, (size_t)(found - text));
        bytes(sink, outside->to, strlen(outside->to));
        rest = found + strlen(outside->from);
    }
    bytes(sink, rest, strlen(rest));
    free(text);
    return true;
}

static void spawn_one_of_each(dc_world *world) {
    for (dc_prefab at = dc_prefab_next(world, (dc_prefab){0}); at.id;
         at = dc_prefab_next(world, at)) {
        require(dc_prefab_is_abstract(world, at) || dc_entity_spawn(world, at, NULL) == DC_OK,
                "spawning");
    }
}

typedef struct findings {
    double load_seconds;
    double resident_bytes;
    double peak_bytes;
    size_t entities;
    dc_summary reload; /* the quickest; all zero without an edit */
} findings;

static void time_loads(const outside_project *outside, findings *found) {
    const double before = resident_bytes();
    for (int run = 0; run < LOADS; run++) {
        const double start = seconds_now();
        dc_world *world =
            world_load((dc_world_desc){.project = outside->folder, .no_plugins = true}, NULL);
        const double seconds = seconds_now() - start;
        if (run == 0) {
            *found = (findings){seconds, resident_bytes() - before, peak_resident_bytes() - before,
                                dc_entity_count(world)};
        }
        found->load_seconds = seconds < found->load_seconds ? seconds : found->load_seconds;
        dc_world_destroy(world);
    }
}

/* A project with no scene gets an instance of each prefab, so that the edit has something to reach.
 */
static void time_reloads(const outside_project *outside, findings *found) {
    overlay files = {outside};
    dc_world *world =
        world_load((dc_world_desc){.no_plugins = true, .files = {list, read_edited, &files}}, NULL);
    if (dc_entity_count(world) == 0) {
        spawn_one_of_each(world);
    }
    const dc_reload_desc desc = {.size = sizeof desc, .paths = &outside->file, .path_count = 1};
    for (int run = 0; run < RELOADS; run++) {
        files.edited = !files.edited;
        dc_report *report = NULL;
        const double start = seconds_now();
        require(dc_world_reload(world, &desc, &report) == DC_OK, "reloading the edited project");
        const double seconds = seconds_now() - start;
        require(dc_report_summary(report)->files == 1, "finding the text to edit in that file");
        if (run == 0 || seconds < found->reload.seconds) {
            found->reload = *dc_report_summary(report);
            found->reload.seconds = seconds;
        }
        dc_report_free(report);
    }
    dc_world_destroy(world);
}

void measure_outside(const outside_project *outside, bool json) {
    findings found = {0};
    time_loads(outside, &found);
    editor_figures server = {0};
    if (outside->file) {
        time_reloads(outside, &found);
        server = measure_editor(outside);
    }
    const unsigned long long changed = found.reload.changed;
    if (json) {
        printf("{\"load_seconds\": %g, \"entities\": %zu, \"resident_bytes\": %.0f, "
               "\"peak_bytes\": %.0f",
               found.load_seconds, found.entities, found.resident_bytes, found.peak_bytes);
        if (outside->file) {
            printf(", \"reload_seconds\": %g, \"prefabs\": %u, \"changed\": %llu",
                   found.reload.seconds, found.reload.prefabs, changed);
            printf(", \"validate_seconds\": %g, \"keystroke_seconds\": %g, "
                   "\"completion_seconds\": %g, \"server_peak_bytes\": %.0f",
                   server.validate, server.keystroke, server.completion, server.peak_bytes);
        }
        puts("}");
        return;
    }
    printf("load    %.1f ms, %zu entities\nmemory  %.1f MB resident, %.1f MB at the peak\n",
           found.load_seconds * 1e3, found.entities, found.resident_bytes / 1e6,
           found.peak_bytes / 1e6);
    if (outside->file) {
        printf("reload  %.2f ms, %u prefabs resolved, %llu entities changed\n",
               found.reload.seconds * 1e3, found.reload.prefabs, changed);
        printf("lsp     %.2f ms to diagnostics, %.2f ms to a completion, %.1f MB at the peak; "
               "validate takes %.1f ms\n",
               server.keystroke * 1e3, server.completion * 1e3, server.peak_bytes / 1e6,
               server.validate * 1e3);
    }
}
