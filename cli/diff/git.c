#include "diff/git.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/console.h"
#include "common/files.h"

#ifndef _WIN32
extern char **environ;
#endif

enum {
    MOST_WORDS = 8,
    LARGEST_POINTER = 1024 /* of Git LFS */
};

/* One run of git. */
typedef struct process {
    uv_loop_t loop;
    uv_process_t handle;
    FILE *input;
    FILE *output;
    bool has_loop;
    bool has_succeeded;
} process;

struct cli_git {
    char *root;
    bool is_named; /* by GIT_DIR, and not found from its folder */
    process batch;
    bool broken;
};

/* Git sets these for a hook, where they hold only in the folder that the hook starts in. */
static bool names_repository(const char *variable) {
    static const char *const NAMES[] = {
        "GIT_DIR=",        "GIT_WORK_TREE=",         "GIT_COMMON_DIR=", "GIT_OBJECT_DIRECTORY=",
        "GIT_INDEX_FILE=", "GIT_IMPLICIT_WORK_TREE="};
    bool found = false;
    for (size_t i = 0; i < CLI_COUNT(NAMES); i++) {
        found = found || strncmp(variable, NAMES[i], strlen(NAMES[i])) == 0;
    }
    return found;
}

/* The caller frees the array. */
static char **environment_without_repository(void) {
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **kept = (char **)cli_allocate(count + 1, sizeof *kept);
    for (size_t from = 0, to = 0; from < count; from++) {
        if (!names_repository(environ[from])) {
            kept[to++] = environ[from];
        }
    }
    return kept;
}

static void on_git_exit(uv_process_t *handle, int64_t status, int signal) {
    ((process *)handle->data)->has_succeeded = status == 0 && signal == 0;
    uv_close((uv_handle_t *)handle, NULL);
}

/* What to run, and where. */
typedef struct command {
    const char *folder; /* null for the repository that the environment names */
    const char *words[MOST_WORDS];
    bool is_quiet;
} command;

static int spawn(process *git, const command *what, uv_file input, uv_file output) {
    const char *words[3 + MOST_WORDS] = {"git", "-C", what->folder ? what->folder : "."};
    memcpy((void *)(words + 3), (const void *)what->words, sizeof what->words);
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, {.fd = input}},
        {UV_INHERIT_FD, {.fd = output}},
        {what->is_quiet ? UV_IGNORE : UV_INHERIT_FD, {.fd = CLI_STANDARD_ERROR}}};
    const uv_process_options_t options = {.exit_cb = on_git_exit,
                                          .file = "git",
                                          .args = (char **)words,
                                          .env = what->folder ? environment_without_repository()
                                                              : NULL,
                                          .stdio_count = 3,
                                          .stdio = streams};
    const int error = uv_spawn(&git->loop, &git->handle, &options);
    git->handle.data = git;
    if (error) {
        uv_close((uv_handle_t *)&git->handle, NULL);
    }
    free((void *)options.env);
    return error;
}

/* `git` is zeroed. Finish it in either case. */
static int start(process *git, const command *what) {
    uv_file input[2];
    uv_file output[2];
    int error = uv_loop_init(&git->loop);
    git->has_loop = !error;
    error = error ? error : uv_pipe(input, 0, 0);
    if (error) {
        return error;
    }
    git->input = fdopen(input[1], "wb");
    error = uv_pipe(output, 0, 0);
    if (!error) {
        git->output = fdopen(output[0], "rb");
        error = git->input && git->output ? spawn(git, what, input[0], output[1]) : UV_ENOMEM;
        cli_file_close(output[1]);
    }
    cli_file_close(input[0]);
    return error;
}

/* Waits for its end. True if it succeeded. */
static bool finish(process *git) {
    if (git->input) {
        (void)fclose(git->input); /* which tells git to end */
    }
    if (git->output) {
        (void)fclose(git->output);
    }
    if (git->has_loop) {
        uv_run(&git->loop, UV_RUN_DEFAULT);
        uv_loop_close(&git->loop);
    }
    return git->has_succeeded;
}

static bool collect(void *stream, const void *bytes, size_t length) {
    cli_write_bytes(stream, bytes, length);
    return true;
}

/* Reads `size` bytes, or to the end. `bytes` may be null. False if they were fewer. */
static bool pass_on(FILE *from, size_t size, dc_bytes_fn *bytes, void *sink) {
    bool wanted = bytes != NULL;
    for (size_t length = 1; size > 0 && length > 0; size -= length) {
        char chunk[1 << 14];
        length = fread(chunk, 1, size < sizeof chunk ? size : sizeof chunk, from);
        wanted = wanted && bytes(sink, chunk, length);
    }
    return size == 0;
}

/* Collects what a command prints; nothing if it fails. Returns libuv's code if it cannot be run. */
static int capture(const command *what, cli_stream *out) {
    process git = {0};
    const int error = start(&git, what);
    if (!error) {
        pass_on(git.output, SIZE_MAX, collect, out);
    }
    if (!finish(&git)) {
        cli_stream_free(out);
    }
    return error;
}

/* Leaves `git->root` null unless that repository's work tree holds the folder. */
static int find_root(cli_git *git, const char *folder, bool is_named, bool is_quiet) {
    cli_stream line = {0};
    const int error = capture(
        &(command){is_named ? NULL : folder, {"rev-parse", "--show-toplevel"}, is_quiet}, &line);
    if (line.length > 0) {
        line.data[line.length - 1] = '\0';
        char *root = cli_real_path(line.data);
        git->root = root && cli_path_below(root, folder) ? cli_copy(root) : NULL;
        git->is_named = is_named;
        free(root);
    }
    cli_stream_free(&line);
    return error;
}

static const char *folder_of(const cli_git *git) {
    return git->is_named ? NULL : git->root;
}

/* GIT_DIR without GIT_WORK_TREE makes any working folder pass for the top, so it comes last. */
int cli_git_open(const char *folder, bool is_submodule, cli_git **git) {
    cli_git *made = cli_allocate(1, sizeof *made);
    const bool is_named = !is_submodule && getenv("GIT_DIR");
    int error = is_named && getenv("GIT_WORK_TREE") ? find_root(made, folder, true, true) : 0;
    if (!error && !made->root) {
        error = find_root(made, folder, false, is_named);
    }
    if (!error && !made->root && is_named) {
        error = find_root(made, folder, true, false);
    }
    if (!error && made->root) {
        error = start(&made->batch, &(command){folder_of(made), {"cat-file", "--batch"}});
    }
    *git = !error && made->root ? made : NULL;
    if (!*git) {
        cli_git_close(made);
    }
    return error;
}

const char *cli_git_root(const cli_git *git) {
    return git->root;
}

typedef struct object {
    char id[CLI_GIT_ID_SIZE];
    size_t size;
} object;

/* Without its end. False if it has none. */
static bool read_line(FILE *from, cli_stream *line) {
    int byte = fgetc(from);
    for (; byte != EOF && byte != '\n'; byte = fgetc(from)) {
        cli_write_bytes(line, &(char){(char)byte}, 1);
    }
    return byte != EOF;
}

/* The answer is "ID TYPE SIZE", or "NAME missing". If it returns true, read the body next. */
static bool ask(cli_git *git, const char *name, object *out) {
    if (git->broken || strchr(name, '\n')) {
        return false;
    }
    cli_stream answer = {0};
    git->broken = fprintf(git->batch.input, "%s\n", name) < 0 || fflush(git->batch.input) != 0 ||
                  !read_line(git->batch.output, &answer);
    const char *line = cli_stream_text(&answer);
    const char *size = git->broken ? NULL : strrchr(line, ' ');
    const bool found = size && size[1] >= '0' && size[1] <= '9';
    if (found) {
        out->size = strtoull(size + 1, NULL, 10);
        (void)snprintf(out->id, sizeof out->id, "%.*s", (int)strcspn(line, " "), line);
    }
    cli_stream_free(&answer);
    return found;
}

static bool read_body(cli_git *git, const object *found, dc_bytes_fn *bytes, void *sink) {
    FILE *from = git->batch.output;
    git->broken = !pass_on(from, found->size, bytes, sink) || fgetc(from) != '\n';
    return !git->broken;
}

/* In two steps, since a revision such as ":/fix" would swallow a suffix. */
bool cli_git_find_tree(cli_git *git, const char *revision, char id[CLI_GIT_ID_SIZE]) {
    object found;
    if (!ask(git, revision, &found) || !read_body(git, &found, NULL, NULL)) {
        return false;
    }
    char *name = cli_format("%s^{tree}", found.id);
    const bool is_tree = ask(git, name, &found) && read_body(git, &found, NULL, NULL);
    free(name);
    memcpy(id, found.id, CLI_GIT_ID_SIZE);
    return is_tree;
}

bool cli_git_read(cli_git *git, const char *id, cli_stream *out) {
    object found;
    return ask(git, id, &found) && read_body(git, &found, collect, out);
}

bool cli_git_read_file(cli_git *git, const char *id, const char *path, dc_bytes_fn *bytes,
                       void *sink) {
    static const char POINTER[] = "version https://git-lfs.";
    object found;
    if (!ask(git, id, &found)) {
        return false;
    }
    if (found.size > LARGEST_POINTER) {
        return read_body(git, &found, bytes, sink);
    }
    cli_stream stored = {0};
    cli_stream filtered = {0};
    const bool is_read = read_body(git, &found, collect, &stored);
    if (is_read && strncmp(cli_stream_text(&stored), POINTER, strlen(POINTER)) == 0) {
        (void)capture(&(command){folder_of(git), {"cat-file", "--filters", "--path", path, id}},
                      &filtered);
    }
    const cli_stream *best = filtered.length > 0 ? &filtered : &stored;
    bytes(sink, cli_stream_text(best), best->length);
    cli_stream_free(&stored);
    cli_stream_free(&filtered);
    return is_read;
}

void cli_git_close(cli_git *git) {
    if (git) {
        finish(&git->batch);
        free(git->root);
        free(git);
    }
}
