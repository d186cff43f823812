#include "diff/diff.h"

#include <string.h>

#include "commands.h"
#include "common/project.h"
#include "diff/commit.h"

/* Neither side's code is run: a comparison may be of a stranger's branch. */
static dc_world_desc describe_side(const cli_call *call, const char *folder) {
    dc_world_desc desc = cli_project_definitions(call, folder);
    desc.no_plugins = true;
    return desc;
}

static void ignore_entry(void *sink, const char *name, bool is_folder) {
    (void)sink;
    (void)name;
    (void)is_folder;
}

/* A mod of --with that the commit lacks is new, and so is on the new side alone. */
static cli_strings mods_in_commit(const cli_call *call, const dc_files *files) {
    cli_strings given = cli_project_mods(call);
    cli_strings kept = {(char **)cli_allocate(1, sizeof(char *)), .capacity = 1};
    for (size_t i = 0; i < given.count; i++) {
        if (files->list(files->user, given.items[i], ignore_entry, NULL)) {
            cli_strings_take(&kept, cli_commit_relative(files->user, given.items[i]));
        }
    }
    cli_strings_free(&given);
    return kept;
}

/* The old side's warnings are history, and are not repeated. A commit from before the project
 * leaves `*world` null. */
static int load_old(cli_call *call, const char *name, cli_commit *commit, dc_world **world) {
    dc_world_desc desc = describe_side(call, commit ? "." : name);
    cli_strings mods = {0};
    if (commit) {
        cli_commit_serve(commit, &desc);
        mods = mods_in_commit(call, &desc.files);
        desc.mods = (const char *const *)mods.items;
        desc.mod_count = mods.count;
    }
    *world = cli_project_create(call, desc);
    cli_strings_free(&mods);
    if (!*world) {
        return CLI_PROBLEM;
    }
    dc_report *report = NULL;
    const dc_status loaded = dc_world_reload(*world, NULL, &report);
    int status = CLI_FINE;
    if (commit && cli_commit_problem(commit)) {
        status = cli_call_fail(call, "cannot read \"%s\": %s", name, cli_commit_problem(commit));
    } else if (commit && loaded == DC_NO_PROJECT) {
        dc_world_destroy(*world);
        *world = NULL;
    } else if (loaded != DC_OK) {
        status = cli_project_judge(call, name, loaded, report);
        if (status == CLI_PROBLEM) {
            cli_call_fail(call, "those errors are in the old side, \"%s\"", name);
        }
    }
    dc_report_free(report);
    return status;
}

static void write_diff(cli_call *call, dc_world *old_world, dc_world *new_world) {
    const char *format = cli_call_option(call, "--format");
    const bool all = cli_call_option(call, "--all") != NULL;
    cli_diff diff = {0};
    cli_diff_compare(&diff, old_world, new_world);
    cli_diff_group(&diff, new_world);
    if (!format || strcmp(format, "text") == 0) {
        cli_diff_write_text(&call->out, &diff, all);
    } else if (strcmp(format, "markdown") == 0) {
        cli_diff_write_markdown(&call->out, &diff, all);
    } else {
        cli_diff_write_json(&call->out, &diff);
    }
    cli_diff_free(&diff);
}

static int run_diff(cli_call *call) {
    const char *revision = cli_call_option(call, "--git");
    if (revision ? call->arguments[1] != NULL : call->arguments[1] == NULL) {
        return cli_call_wrong(call, "give two folders, or --git REV and at most one");
    }
    const char *folder = cli_call_folder(call, revision ? 0 : 1);
    dc_world *new_world = NULL;
    dc_world *old_world = NULL;
    cli_commit *commit = NULL;
    int status = cli_project_load(call, describe_side(call, folder), &new_world);
    if (status == CLI_FINE && revision) {
        status = cli_commit_open(call, folder, revision, &commit);
    }
    if (status == CLI_FINE) {
        status = load_old(call, revision ? revision : call->arguments[0], commit, &old_world);
    }
    if (status == CLI_FINE) {
        write_diff(call, old_world, new_world);
    }
    dc_world_destroy(old_world);
    dc_world_destroy(new_world);
    cli_commit_close(commit);
    return status;
}

const cli_command cli_diff_command = {
    .name = "diff",
    .usage = "(OLD_DIR NEW_DIR | --git REV [DIR])",
    .summary = "Show what an edit does to the resolved prefabs",
    .details = "Inherited effects are included, and gathered under the edit that caused them.\n"
               "The manifest's settings are compared too.\n"
               "\n"
               "  diecast diff --git HEAD                      what have I changed?\n"
               "  diecast diff --git main --format markdown    for a pull request\n",
    .most_arguments = 2,
    .options = {{"--git", "REV", "compare DIR with that commit; the work tree is not touched"},
                {"--format", "text|json|markdown", "how to print the changes (default: text)"},
                {"--all", NULL, "cut no list or value short"},
                CLI_PROJECT_OPTIONS},
    .run = run_diff};
