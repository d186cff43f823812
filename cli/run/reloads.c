#include "run/reloads.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/diagnostics.h"
#include "common/memory.h"
#include "diecast/entity.h"

enum {
    MOST_DIAGNOSTICS = 10,
    MOST_CHANGES = 8,
    LONGEST_VALUE = 40,
    LONGEST_SETTING = 80
};

/* One edit of one value, summed over the prefabs that it reached. */
typedef struct edit {
    dc_change sum;
    size_t prefabs;
} edit;

static int compare_values(const dc_change *a, const dc_change *b) {
    int order = cli_compare_text(a->field, b->field);
    order = order ? order : cli_compare_text(a->before, b->before);
    return order ? order : cli_compare_text(a->after, b->after);
}

/* Equal edits together, led by the prefab with most entities that took it. */
static int by_value(const void *first, const void *second) {
    const dc_change *a = &((const edit *)first)->sum;
    const dc_change *b = &((const edit *)second)->sum;
    int order = compare_values(a, b);
    order = order ? order : (a->taken < b->taken) - (a->taken > b->taken);
    return order ? order : cli_compare_text(a->prefab, b->prefab);
}

static int by_reach(const void *first, const void *second) {
    const uint64_t a = ((const edit *)first)->sum.taken;
    const uint64_t b = ((const edit *)second)->sum.taken;
    return a == b ? by_value(first, second) : (a < b) - (a > b);
}

static edit *gather_edits(const dc_report *report, size_t *count) {
    size_t changes = 0;
    while (dc_report_change(report, changes)) {
        changes++;
    }
    edit *edits = cli_allocate(changes, sizeof(edit));
    for (size_t i = 0; i < changes; i++) {
        edits[i] = (edit){*dc_report_change(report, i), 1};
    }
    cli_sort(edits, changes, sizeof(edit), by_value);
    *count = 0;
    for (size_t i = 0; i < changes; i++) {
        if (*count == 0 || compare_values(&edits[*count - 1].sum, &edits[i].sum) != 0) {
            edits[(*count)++] = edits[i];
            continue;
        }
        edit *same = &edits[*count - 1];
        same->prefabs++;
        same->sum.taken += edits[i].sum.taken;
        same->sum.kept_given += edits[i].sum.kept_given;
        same->sum.kept_modified += edits[i].sum.kept_modified;
        same->sum.kept_never += edits[i].sum.kept_never;
    }
    cli_sort(edits, *count, sizeof(edit), by_reach);
    return edits;
}

static void write_kept(cli_stream *out, uint64_t count, const char *reason) {
    if (count > 0) {
        cli_write_styled(out, CLI_DIM, "; %" PRIu64 " kept %s", count, reason);
    }
}

static void write_edit(cli_stream *out, const edit *edited) {
    const dc_change *change = &edited->sum;
    cli_write_styled(out, CLI_BOLD, "  %s", change->prefab);
    if (edited->prefabs > 1) {
        cli_write(out, " and %zu more", edited->prefabs - 1);
    }
    cli_write(out, ": %s ", change->field);
    if (change->before && change->after) {
        cli_write_brief(out, change->before, LONGEST_VALUE);
        cli_write(out, " -> ");
        cli_write_brief(out, change->after, LONGEST_VALUE);
        cli_write(out, change->varies ? " in one instance" : "");
    } else {
        cli_write(out, change->after ? "added" : "removed");
    }
    cli_write(out, ", ");
    cli_write_count(out, change->taken, "entity", "entities");
    write_kept(out, change->kept_given, "a value given at spawn");
    write_kept(out, change->kept_modified, "a value changed at run time");
    write_kept(out, change->kept_never, "a value that never reloads");
    cli_write(out, "\n");
}

static void write_edits(cli_stream *out, const dc_report *report) {
    size_t count = 0;
    edit *edits = gather_edits(report, &count);
    for (size_t i = 0; i < count && i < MOST_CHANGES; i++) {
        write_edit(out, &edits[i]);
    }
    if (count > MOST_CHANGES) {
        cli_write(out, "  ... and %zu more\n", count - MOST_CHANGES);
    }
    free(edits);
}

static size_t count_settings(const dc_report *report) {
    size_t count = 0;
    while (dc_report_setting(report, count)) {
        count++;
    }
    return count;
}

static void write_settings(cli_stream *out, const dc_report *report) {
    const size_t count = count_settings(report);
    for (size_t i = 0; i < count && i < MOST_CHANGES; i++) {
        const dc_setting_change *setting = dc_report_setting(report, i);
        cli_write_styled(out, CLI_BOLD, "  %s ", setting->name);
        if (setting->before && setting->after) {
            cli_write_brief(out, setting->before, LONGEST_SETTING);
            cli_write(out, " -> ");
            cli_write_brief(out, setting->after, LONGEST_SETTING);
        } else if (setting->after && setting->after[0] != '{') {
            cli_write(out, "set to ");
            cli_write_brief(out, setting->after, LONGEST_SETTING);
        } else {
            cli_write(out, setting->after ? "added" : "removed");
        }
        cli_write(out, "\n");
    }
    if (count > MOST_CHANGES) {
        cli_write(out, "  ... and %zu more\n", count - MOST_CHANGES);
    }
}

static void write_counts(cli_stream *out, const dc_summary *summary) {
    if (summary->changed + summary->spawned + summary->destroyed == 0) {
        cli_write(out, "no entity changed");
        return;
    }
    cli_write(out, "%" PRIu64 " changed", summary->changed);
    if (summary->spawned > 0) {
        cli_write(out, ", %" PRIu64 " spawned", summary->spawned);
    }
    if (summary->destroyed > 0) {
        cli_write(out, ", %" PRIu64 " destroyed", summary->destroyed);
    }
}

static void write_errors(cli_stream *out, const dc_report *report, const char *headline,
                         const char *outlook) {
    cli_diagnostics_write(out, &(cli_findings){report}, MOST_DIAGNOSTICS);
    cli_write_styled(out, CLI_RED, "%s", headline);
    cli_write(out, " (");
    cli_diagnostics_write_count(out, &(cli_findings){report});
    cli_write(out, "); %s\n", outlook);
}

void cli_reload_write_started(cli_stream *out, const dc_report *report, const dc_world *world) {
    cli_write_styled(out, CLI_GREEN, "Loaded ");
    cli_write_count(out, dc_entity_count(world), "entity", "entities");
    cli_write(out, " in %.1f ms. Edit a file and save it; Ctrl-C stops.\n",
              dc_report_summary(report)->seconds * 1e3);
}

void cli_reload_write_broken(cli_stream *out, const dc_report *report) {
    write_errors(out, report, "Cannot start", "waiting for a fix");
}

void cli_reload_write(cli_stream *out, const dc_report *report) {
    const dc_summary *summary = dc_report_summary(report);
    if (!summary->ok) {
        write_errors(out, report, "Reload rejected", "the world runs on as it was");
        return;
    }
    cli_diagnostics_write(out, &(cli_findings){report}, MOST_DIAGNOSTICS);
    cli_write_styled(out, CLI_GREEN, "Reloaded");
    if (dc_report_file(report, 0)) {
        cli_write(out, " %s", dc_report_file(report, 0));
    }
    if (summary->files > 1) {
        cli_write(out, " and %u more", summary->files - 1);
    }
    cli_write(out, " in %.1f ms: ", summary->seconds * 1e3);
    if (dc_report_setting(report, 0)) {
        cli_write_count(out, count_settings(report), "setting", "settings");
        cli_write(out, " edited, ");
    }
    write_counts(out, summary);
    cli_write(out, "\n");
    write_settings(out, report);
    write_edits(out, report);
}
