#include "diff/commit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/files.h"
#include "diff/git.h"

enum {
    MOST_LINKS = 40,
    LARGEST_FILE = 256 << 20
};

typedef enum node_kind {
    NODE_MISSING,
    NODE_FILE,
    NODE_FOLDER,
    NODE_LINK
} node_kind;

/* A name in the commit or on the disk. Nodes are made as they are reached, once for each path
 * without links. */
typedef struct node {
    struct node *parent;
    char *path;       /* absolute, and "" for the top, which on Windows holds the drives */
    const char *name; /* its last part */
    node_kind kind;
    cli_git *git; /* that holds it; null on the disk */
    char id[CLI_GIT_ID_SIZE];
    bool is_submodule; /* then `id` is of a commit, until it is listed */
    bool owns_git;
    bool is_listed;
    struct node **children; /* sorted by name */
    size_t count;
    size_t capacity;
    struct node *older; /* the one that was made before */
} node;

struct cli_commit {
    char *project; /* absolute */
    node *top;
    node *newest;
    char *problem;
};

/* Takes over the text. Only the first counts. */
static void note_problem(cli_commit *commit, char *problem) {
    if (commit->problem) {
        free(problem);
    } else {
        commit->problem = problem;
    }
}

static void note_lost(cli_commit *commit, const node *at) {
    note_problem(commit, cli_format("git cannot read \"%s\"", at->path));
}

/* Puts a child at `index` among its parent's. */
static node *add_node(cli_commit *commit, node *parent, size_t index, const char *name) {
    node *made = cli_allocate(1, sizeof *made);
    const char *slash = !parent->parent && cli_path_drive_length(name) > 0 ? "" : "/";
    *made =
        (node){parent, cli_format("%s%s%s", parent->path, slash, name), .older = commit->newest};
    made->name = made->path + strlen(parent->path) + strlen(slash);
    commit->newest = made;
    parent->children = (node **)cli_reserve((void *)parent->children, &parent->capacity,
                                            parent->count + 1, sizeof(node *));
    memmove((void *)(parent->children + index + 1), (void *)(parent->children + index),
            (parent->count++ - index) * sizeof(node *));
    parent->children[index] = made;
    return made;
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(node *const *)a)->name, (*(node *const *)b)->name);
}

/* Each entry of a tree is "MODE NAME", a zero byte, and an id in binary. */
static void add_entries(cli_commit *commit, node *folder, const cli_stream *tree) {
    const size_t id_bytes = strlen(folder->id) / 2;
    for (size_t at = 0; at < tree->length;) {
        const char *mode = tree->data + at;
        const char *space = strchr(mode, ' ');
        at += strlen(mode) + 1 + id_bytes;
        if (!space || at > tree->length) {
            note_lost(commit, folder);
            break;
        }
        node *child = add_node(commit, folder, folder->count, space + 1);
        child->git = folder->git;
        child->kind = strncmp(mode, "100", 3) == 0 ? NODE_FILE : NODE_FOLDER;
        child->kind = strncmp(mode, "120", 3) == 0 ? NODE_LINK : child->kind;
        child->is_submodule = strncmp(mode, "160", 3) == 0;
        for (size_t i = 0; i < id_bytes; i++) {
            (void)snprintf(child->id + 2 * i, 3, "%02x",
                           (unsigned char)tree->data[at - id_bytes + i]);
        }
    }
    cli_sort((void *)folder->children, folder->count, sizeof(node *), by_name);
}

static bool is_empty_on_disk(const char *folder) {
    uv_fs_t request;
    uv_dirent_t entry;
    const int count = uv_fs_scandir(NULL, &request, folder, 0, NULL);
    while (count > 0 && uv_fs_scandir_next(&request, &entry) == 0) {
    }
    uv_fs_req_cleanup(&request);
    return count == 0;
}

/* One that is not checked out is empty on both sides. False unless it has a tree to list. */
static bool enter_submodule(cli_commit *commit, node *folder) {
    if (is_empty_on_disk(folder->path)) {
        return false;
    }
    char *marker = cli_format("%s/.git", folder->path);
    char tree[CLI_GIT_ID_SIZE];
    folder->owns_git = cli_file_exists(marker);
    const bool found = folder->owns_git && cli_git_open(folder->path, true, &folder->git) == 0 &&
                       folder->git && cli_git_find_tree(folder->git, folder->id, tree);
    free(marker);
    if (!found) {
        note_problem(commit, cli_format("it has the submodule \"%s\" at commit %s, and no "
                                        "repository in that folder has that commit; fetch it there",
                                        folder->path, folder->id));
        return false;
    }
    memcpy(folder->id, tree, sizeof tree);
    return true;
}

static void list_tree(cli_commit *commit, node *folder) {
    const bool is_new = folder->git && !folder->is_listed;
    folder->is_listed = true;
    if (!is_new || (folder->is_submodule && !enter_submodule(commit, folder))) {
        return;
    }
    cli_stream tree = {0};
    if (cli_git_read(folder->git, folder->id, &tree)) {
        add_entries(commit, folder, &tree);
    } else {
        note_lost(commit, folder);
    }
    cli_stream_free(&tree);
}

static node_kind kind_on_disk(const char *path) {
    uv_fs_t request;
    const int error = uv_fs_lstat(NULL, &request, path, NULL);
    const uint64_t mode = request.statbuf.st_mode;
    uv_fs_req_cleanup(&request);
    if (error) {
        return NODE_MISSING;
    }
    if ((mode & S_IFMT) == S_IFLNK) {
        return NODE_LINK;
    }
    return S_ISDIR(mode) ? NODE_FOLDER : NODE_FILE;
}

/* Null if the commit has no such name. */
static node *child_of(cli_commit *commit, node *folder, const char *name) {
    list_tree(commit, folder);
    size_t low = 0;
    for (size_t high = folder->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const int order = strcmp(folder->children[middle]->name, name);
        if (order == 0) {
            return folder->children[middle];
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    if (folder->git || folder->is_submodule) {
        return NULL;
    }
    node *child = add_node(commit, folder, low, name);
    child->kind = cli_path_drive_length(name) > 0 ? NODE_FOLDER : kind_on_disk(child->path);
    return child;
}

static void read_link(cli_commit *commit, const node *link, cli_stream *target) {
    if (link->git) {
        if (!cli_git_read(link->git, link->id, target)) {
            note_lost(commit, link);
        }
        return;
    }
    uv_fs_t request;
    if (uv_fs_readlink(NULL, &request, link->path, NULL) == 0) {
        cli_write_raw(target, request.ptr);
    }
    uv_fs_req_cleanup(&request);
}

typedef struct search {
    cli_commit *commit;
    unsigned links;
    bool ends_in_link;
} search;

static node *follow(search *work, node *from, const char *path);

/* One part of a path, from a folder. */
static node *step(search *work, node *folder, const char *name) {
    node *next = folder;
    if (strcmp(name, "..") == 0) {
        next = folder->parent ? folder->parent : folder;
    } else if (strcmp(name, ".") != 0) {
        next = child_of(work->commit, folder, name);
    }
    const bool is_link = next && next->kind == NODE_LINK;
    if (is_link) {
        cli_stream target = {0};
        read_link(work->commit, next, &target);
        next =
            target.data && ++work->links <= MOST_LINKS ? follow(work, folder, target.data) : NULL;
        cli_stream_free(&target);
    }
    work->ends_in_link = is_link;
    return next;
}

/* Null if the path leads nowhere. */
static node *follow(search *work, node *from, const char *path) {
    char *parts = cli_path_with_slashes(cli_copy(path));
    node *at = cli_path_is_absolute(parts) ? work->commit->top : from;
    const size_t drive = cli_path_drive_length(parts);
    if (drive > 0) {
        char *name = cli_format("%.*s", (int)drive, parts);
        at = child_of(work->commit, at, name);
        free(name);
    }
    char *rest = NULL;
    for (char *name = strtok_r(parts + drive, "/", &rest); name && at;
         name = strtok_r(NULL, "/", &rest)) {
        at = at->kind == NODE_FOLDER ? step(work, at, name) : NULL;
    }
    free(parts);
    return at;
}

/* What a path of the project leads to, if that is of this kind. */
static node *find(search *work, const char *path, node_kind kind) {
    cli_commit *commit = work->commit;
    node *found = follow(work, follow(work, commit->top, commit->project), path);
    return found && found->kind == kind ? found : NULL;
}

static bool read_file(void *user, const char *path, dc_bytes_fn *bytes, void *sink) {
    const node *file = find(&(search){user}, path, NODE_FILE);
    if (!file) {
        return false;
    }
    if (file->git) {
        const char *below = cli_path_below(cli_git_root(file->git), file->path);
        const bool is_read = cli_git_read_file(file->git, file->id, below, bytes, sink);
        if (!is_read) {
            note_lost(user, file);
        }
        return is_read;
    }
    cli_stream contents = {0};
    const bool is_read = cli_file_read(file->path, LARGEST_FILE, &contents) == 0;
    bytes(sink, cli_stream_text(&contents), contents.length);
    cli_stream_free(&contents);
    return is_read;
}

static void list_disk(cli_commit *commit, node *folder) {
    uv_fs_t request;
    uv_dirent_t entry;
    const int count = uv_fs_scandir(NULL, &request, *folder->path ? folder->path : "/", 0, NULL);
    while (count > 0 && uv_fs_scandir_next(&request, &entry) == 0) {
        child_of(commit, folder, entry.name);
    }
    uv_fs_req_cleanup(&request);
}

static bool list_folder(void *user, const char *path, dc_entry_fn *entry, void *sink) {
    node *folder = find(&(search){user}, path, NODE_FOLDER);
    if (!folder) {
        return false;
    }
    list_tree(user, folder);
    if (!folder->git && !folder->is_submodule) {
        list_disk(user, folder);
    }
    /* Following a link may add a missing name, and so repeat a child, which the world allows. */
    for (size_t i = 0; i < folder->count; i++) {
        const node *child = folder->children[i];
        if (child->kind != NODE_MISSING) {
            const node *target = step(&(search){user}, folder, child->name);
            entry(sink, child->name, target && target->kind == NODE_FOLDER);
        }
    }
    return true;
}

static uint64_t identify_folder(void *user, const char *path, bool *is_link) {
    search work = {user};
    const node *folder = find(&work, path, NODE_FOLDER);
    *is_link = work.ends_in_link;
    return (uintptr_t)folder;
}

void cli_commit_serve(cli_commit *commit, dc_world_desc *desc) {
    desc->files = (dc_files){.list = list_folder, .read = read_file, .user = commit};
    desc->identify_folder = identify_folder;
}

char *cli_commit_relative(const cli_commit *commit, const char *path) {
    const char *below = cli_path_below(commit->project, path);
    return cli_copy(below ? below : path);
}

const char *cli_commit_problem(const cli_commit *commit) {
    return commit->problem;
}

/* Puts the revision's tree in the work tree's place, and takes over `git`. */
static bool mount(cli_commit *commit, cli_git *git, const char *revision) {
    node *root = follow(&(search){commit}, commit->top, cli_git_root(git));
    if (!root) {
        cli_git_close(git);
        return false;
    }
    root->git = git;
    root->owns_git = true;
    return cli_git_find_tree(git, revision, root->id);
}

int cli_commit_open(cli_call *call, const char *folder, const char *revision, cli_commit **commit) {
    cli_commit *made = cli_allocate(1, sizeof *made);
    node *top = cli_allocate(1, sizeof *top);
    *top = (node){.path = cli_copy(""), .name = "", .kind = NODE_FOLDER};
    *made = (cli_commit){cli_real_path(folder), top, top};
    cli_git *git = NULL;
    const int error = made->project ? cli_git_open(made->project, false, &git) : 0;
    int status = CLI_FINE;
    if (error) {
        status = cli_call_fail(call, "cannot run git: %s", uv_strerror(error));
    } else if (!git) {
        status = cli_call_wrong(call, "git finds no work tree around \"%s\"", folder);
    } else if (!mount(made, git, revision)) {
        status = cli_call_wrong(call, "git knows no revision \"%s\"", revision);
    }
    *commit = status == CLI_FINE ? made : NULL;
    if (!*commit) {
        cli_commit_close(made);
    }
    return status;
}

void cli_commit_close(cli_commit *commit) {
    if (!commit) {
        return;
    }
    while (commit->newest) {
        node *at = commit->newest;
        commit->newest = at->older;
        cli_git_close(at->owns_git ? at->git : NULL);
        free((void *)at->children);
        free(at->path);
        free(at);
    }
    free(commit->project);
    free(commit->problem);
    free(commit);
}
