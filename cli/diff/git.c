#include "diff/git.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "common/memory.h"

enum {
    ID_SIZE = 65, /* SHA-256 in hexadecimal */
    TYPE_SIZE = 16
};

typedef struct object {
    char id[ID_SIZE];
    char type[TYPE_SIZE]; /* "blob", "tree", or why there is neither */
    size_t size;
} object;

/* A path that a listing has shown, so that git need not search its folder again. */
typedef struct known_path {
    char *path;
    char id[ID_SIZE];
} known_path;

typedef struct known_paths {
    known_path *at;
    size_t count;
    size_t capacity;
    bool sorted;
} known_paths;

struct cli_git {
    uv_loop_t loop;
    uv_process_t process;
    FILE *requests;
    FILE *replies;
    char tree[ID_SIZE];
    known_paths files;
    known_paths folders;
    bool has_folder_links;
    bool broken;
};

static void remember(known_paths *paths, char *path, const char *id) {
    paths->at = cli_reserve(paths->at, &paths->capacity, paths->count + 1, sizeof(known_path));
    known_path *known = &paths->at[paths->count++];
    known->path = path;
    (void)snprintf(known->id, sizeof known->id, "%s", id);
    paths->sorted = false;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const known_path *)a)->path, ((const known_path *)b)->path);
}

static const char *recall(known_paths *paths, const char *path) {
    if (!paths->sorted) {
        cli_sort(paths->at, paths->count, sizeof(known_path), by_path);
        paths->sorted = true;
    }
    const known_path key = {(char *)path};
    const known_path *known =
        paths->count ? bsearch(&key, paths->at, paths->count, sizeof key, by_path) : NULL;
    return known ? known->id : NULL;
}

static void forget(known_paths *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        free(paths->at[i].path);
    }
    free(paths->at);
}

/* Reads "ID TYPE SIZE", or "REASON SIZE" for a link that cannot be followed. False for the line
 * "NAME missing", which no body follows. */
static bool read_header(char *line, object *out) {
    char *size = strrchr(line, ' ');
    if (!size || size[1] < '0' || size[1] > '9') {
        return false;
    }
    *size = '\0';
    const char *type = strchr(line, ' ');
    out->size = strtoull(size + 1, NULL, 10);
    (void)snprintf(out->id, sizeof out->id, "%.*s", type ? (int)(type - line) : 0, line);
    (void)snprintf(out->type, sizeof out->type, "%s", type ? type + 1 : line);
    return true;
}

/* If it returns true, the object's body must be read next. */
static bool ask(cli_git *git, const char *name, object *out) {
    if (git->broken || strchr(name, '\n')) {
        return false;
    }
    char *line = NULL;
    size_t capacity = 0;
    git->broken = fprintf(git->requests, "%s\n", name) < 0 || fflush(git->requests) != 0 ||
                  getline(&line, &capacity, git->replies) < 0;
    const bool found = !git->broken && read_header(line, out);
    free(line);
    return found;
}

static bool ask_path(cli_git *git, const char *path, object *out) {
    char *name = cli_format("%s:./%s", git->tree, path); /* "./" counts from git's folder */
    const bool found = ask(git, name, out);
    free(name);
    return found;
}

/* `bytes` may be null. */
static void read_body(cli_git *git, const object *found, dc_bytes_fn *bytes, void *sink) {
    bool wanted = bytes != NULL;
    for (size_t left = found->size; left > 0 && !git->broken;) {
        char chunk[1 << 14];
        const size_t length = left < sizeof chunk ? left : sizeof chunk;
        git->broken = fread(chunk, 1, length, git->replies) != length;
        wanted = wanted && !git->broken && bytes(sink, chunk, length);
        left -= length;
    }
    git->broken = git->broken || fgetc(git->replies) != '\n';
}

static bool is_a(const object *found, const char *type) {
    return strcmp(found->type, type) == 0;
}

static bool read_file(void *user, const char *path, dc_bytes_fn *bytes, void *sink) {
    cli_git *git = user;
    const char *id = recall(&git->files, path);
    object found;
    if (!(id ? ask(git, id, &found) : ask_path(git, path, &found))) {
        return false;
    }
    read_body(git, &found, is_a(&found, "blob") ? bytes : NULL, sink);
    return is_a(&found, "blob") && !git->broken;
}

static bool leads_to_folder(cli_git *git, const char *link) {
    object found;
    if (!ask_path(git, link, &found)) {
        return false;
    }
    read_body(git, &found, NULL, NULL);
    git->has_folder_links = git->has_folder_links || is_a(&found, "tree");
    return is_a(&found, "tree");
}

/* A folder that links give several names is listed under the first only. */
static bool is_alias(cli_git *git, const char *folder, const object *tree) {
    for (size_t i = 0; git->has_folder_links && i < git->folders.count; i++) {
        if (strcmp(git->folders.at[i].id, tree->id) == 0) {
            return strcmp(git->folders.at[i].path, folder) != 0;
        }
    }
    remember(&git->folders, cli_copy(folder), tree->id);
    return false;
}

/* Each entry of a tree is "MODE NAME", a zero byte, and an id in binary. */
static void list_entries(cli_git *git, const char *folder, const cli_stream *tree,
                         dc_entry_fn *entry, void *sink) {
    const size_t id_bytes = strlen(git->tree) / 2;
    for (size_t at = 0; at < tree->length;) {
        const char *mode = tree->data + at;
        const char *space = strchr(mode, ' ');
        at += strlen(mode) + 1 + id_bytes;
        if (!space || at > tree->length) {
            git->broken = true;
            return;
        }
        char *path = cli_format("%s/%s", folder, space + 1);
        if (strncmp(mode, "100", 3) == 0) {
            char id[ID_SIZE] = "";
            for (size_t i = 0; i < id_bytes; i++) {
                (void)snprintf(id + 2 * i, 3, "%02x", (unsigned char)tree->data[at - id_bytes + i]);
            }
            remember(&git->files, cli_copy(path), id);
            entry(sink, space + 1, false);
        } else if (strncmp(mode, "120", 3) == 0) {
            entry(sink, space + 1, leads_to_folder(git, path));
        } else if (strncmp(mode, "400", 3) == 0) {
            entry(sink, space + 1, true);
        }
        free(path);
    }
}

static bool collect(void *stream, const void *bytes, size_t length) {
    cli_write_bytes(stream, bytes, length);
    return true;
}

static bool list_folder(void *user, const char *folder, dc_entry_fn *entry, void *sink) {
    cli_git *git = user;
    object found;
    if (!ask_path(git, folder, &found)) {
        return false;
    }
    cli_stream tree = {0};
    read_body(git, &found, is_a(&found, "tree") ? collect : NULL, &tree);
    if (is_a(&found, "tree") && !is_alias(git, folder, &found)) {
        list_entries(git, folder, &tree, entry, sink);
    }
    cli_stream_free(&tree);
    return is_a(&found, "tree") && !git->broken;
}

dc_files cli_git_files(cli_git *git) {
    return (dc_files){.list = list_folder, .read = read_file, .user = git};
}

bool cli_git_is_broken(const cli_git *git) {
    return git->broken;
}

static void on_git_exit(uv_process_t *process, int64_t status, int signal) {
    (void)status;
    (void)signal;
    uv_close((uv_handle_t *)process, NULL);
}

static int spawn(cli_git *git, const char *folder, uv_file input, uv_file output) {
    char *words[] = {"git", "-C", (char *)folder, "cat-file", "--batch", "--follow-symlinks", NULL};
    uv_stdio_container_t streams[] = {{UV_INHERIT_FD, {.fd = input}},
                                      {UV_INHERIT_FD, {.fd = output}},
                                      {UV_INHERIT_FD, {.fd = STDERR_FILENO}}};
    const uv_process_options_t options = {
        .exit_cb = on_git_exit, .file = "git", .args = words, .stdio_count = 3, .stdio = streams};
    const int error = uv_spawn(&git->loop, &git->process, &options);
    if (error) {
        uv_close((uv_handle_t *)&git->process, NULL);
    }
    return error;
}

static int start(cli_git *git, const char *folder) {
    uv_file requests[2];
    uv_file replies[2];
    int error = uv_pipe(requests, 0, 0);
    if (error) {
        return error;
    }
    git->requests = fdopen(requests[1], "w");
    error = uv_pipe(replies, 0, 0);
    if (!error) {
        git->replies = fdopen(replies[0], "r");
        error =
            git->requests && git->replies ? spawn(git, folder, requests[0], replies[1]) : UV_ENOMEM;
        close(replies[1]);
    }
    close(requests[0]);
    return error;
}

/* In two steps, since a revision such as ":/fix" would swallow a suffix. */
static bool find_tree(cli_git *git, const char *revision) {
    object found;
    if (!ask(git, revision, &found)) {
        return false;
    }
    read_body(git, &found, NULL, NULL);
    char *name = cli_format("%s^{tree}", found.id);
    const bool is_tree = ask(git, name, &found);
    free(name);
    if (is_tree) {
        read_body(git, &found, NULL, NULL);
        memcpy(git->tree, found.id, ID_SIZE);
    }
    return is_tree;
}

int cli_git_open(cli_call *call, const char *folder, const char *revision, cli_git **git) {
    cli_git *made = cli_allocate(1, sizeof(cli_git));
    *git = NULL;
    int error = uv_loop_init(&made->loop);
    if (error) {
        free(made);
        return cli_call_fail(call, "cannot run git: %s", uv_strerror(error));
    }
    error = start(made, folder);
    if (!error && find_tree(made, revision)) {
        *git = made;
        return CLI_FINE;
    }
    const bool broken = made->broken;
    cli_git_close(made);
    if (error) {
        return cli_call_fail(call, "cannot run git: %s", uv_strerror(error));
    }
    if (broken) {
        return cli_call_wrong(call, "git cannot read \"%s\" in \"%s\"", revision, folder);
    }
    return cli_call_wrong(call, "git knows no revision \"%s\"", revision);
}

void cli_git_close(cli_git *git) {
    if (!git) {
        return;
    }
    if (git->requests) {
        (void)fclose(git->requests); /* which tells git to end */
    }
    if (git->replies) {
        (void)fclose(git->replies);
    }
    uv_run(&git->loop, UV_RUN_DEFAULT);
    uv_loop_close(&git->loop);
    forget(&git->files);
    forget(&git->folders);
    free(git);
}
