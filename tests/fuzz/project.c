/* The input is a project and its edits. A line "@PATH" starts that file, which an empty text
 * removes, and a line "@" reloads. After each reload the world is played, saved and restored, and
 * its definitions are compared with those of a world that has seen no earlier version. */
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FILES = 32,
    MOST_RELOADS = 3,
    MOST_SPAWNED = 6
};

typedef struct file {
    const char *path;
    const char *text;
    size_t length;
} file;

typedef struct project {
    file files[MOST_FILES];
    size_t count;
} project;

static file *find_file(project *self, const char *path) {
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->files[i].path, path) == 0) {
            return &self->files[i];
        }
    }
    return NULL;
}

static void put_file(project *self, file edit) {
    file *old = find_file(self, edit.path);
    if (old) {
        *old = self->files[--self->count];
    }
    if (edit.length > 0 && self->count < MOST_FILES) {
        self->files[self->count++] = edit;
    }
}

/* Folders hold only files, and the root lists none, since a load asks for those by name. */
static bool list_folder(void *user, const char *folder, dc_entry_fn *entry, void *sink) {
    const project *self = user;
    const size_t length = strlen(folder);
    bool found = strcmp(folder, ".") == 0;
    for (size_t i = 0; i < self->count; i++) {
        const char *path = self->files[i].path;
        if (strncmp(path, folder, length) == 0 && strrchr(path, '/') == path + length) {
            entry(sink, path + length + 1, false);
            found = true;
        }
    }
    return found;
}

static bool read_file(void *user, const char *path, dc_bytes_fn *bytes, void *sink) {
    const file *found = find_file(user, path);
    if (found) {
        bytes(sink, found->text, found->length);
    }
    return found != NULL;
}

static void compare_prefabs(dc_world *world, dc_world *fresh) {
    dc_prefab prefab = {0};
    while ((prefab = dc_prefab_next(fresh, prefab)).id) {
        dc_prefab twin = {0};
        dc_text texts[2] = {0};
        fuzz_assert(dc_prefab_find(world, dc_prefab_name(fresh, prefab), &twin) == DC_OK);
        fuzz_assert(dc_prefab_describe(fresh, prefab, &texts[0]) == DC_OK);
        fuzz_assert(dc_prefab_describe(world, twin, &texts[1]) == DC_OK);
        dc_json_document *expected = fuzz_parse(texts[0].data, texts[0].length);
        dc_json_document *actual = fuzz_parse(texts[1].data, texts[1].length);
        fuzz_assert(dc_json_equal(dc_json_root(expected), dc_json_root(actual)));
        dc_json_free(expected);
        dc_json_free(actual);
        dc_text_free(&texts[0]);
        dc_text_free(&texts[1]);
    }
}

static void spawn_some(dc_world *world) {
    dc_prefab prefab = dc_prefab_next(world, (dc_prefab){0});
    for (size_t i = 0; prefab.id && i < MOST_SPAWNED; i++) {
        dc_text text = {0};
        fuzz_assert(dc_prefab_explain(world, prefab, &text) == DC_OK);
        dc_json_free(fuzz_parse(text.data, text.length));
        const bool has_formulas = strstr(text.data, "$expr") != NULL; /* an instance's may fail */
        dc_text_free(&text);
        const dc_status expected =
            dc_prefab_is_abstract(world, prefab) ? DC_ABSTRACT_PREFAB : DC_OK;
        const uint64_t hash = dc_world_hash(world);
        const dc_status status = dc_entity_spawn(world, prefab, NULL);
        fuzz_assert(status == expected || (has_formulas && dc_world_hash(world) == hash));
        prefab = dc_prefab_next(world, prefab);
    }
}

static bool has_expressions(const project *self) {
    bool has = false;
    for (size_t i = 0; i < self->count; i++) {
        const char *found = strstr(self->files[i].text, "$expr");
        has |= found && found < self->files[i].text + self->files[i].length;
    }
    return has;
}

static void play(dc_world *world, dc_world_desc desc, int reloads) {
    const bool loaded = (reloads % 2 ? fuzz_reload_started(world) : fuzz_reload(world)) == DC_OK;
    if (reloads > 0) {
        desc.definitions_only = true;
        dc_world *fresh = fuzz_world(desc);
        const bool is_valid = fuzz_reload(fresh) == DC_OK;
        /* A formula may fail for an instance that only one of them has. */
        fuzz_assert(is_valid == loaded || has_expressions(desc.files.user));
        if (loaded && is_valid) {
            compare_prefabs(world, fresh);
        }
        dc_world_destroy(fresh);
    }
    if (loaded) {
        spawn_some(world);
        fuzz_step(world);
        fuzz_describe(world);
        fuzz_round_trip(world);
    }
}

/* Splits off the part that `*rest` starts with, and moves past its end and the next "@". */
static file next_part(char **rest) {
    char *path = *rest;
    char *line_end = path + strcspn(path, "\n");
    char *end = strstr(line_end, "\n@");
    const size_t length = end ? (size_t)(end - line_end) : strlen(line_end);
    *rest = end ? end + 2 : NULL;
    *line_end = '\0';
    return (file){path, line_end + 1, length ? length - 1 : 0};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    project files = {0};
    const dc_world_desc desc = {.files = {list_folder, read_file, &files}};
    dc_world *world = fuzz_world(desc);
    char *text = strndup((const char *)data, size);
    char *rest = text + (*text == '@');
    for (int reloads = 0; rest && reloads < MOST_RELOADS;) {
        const file part = next_part(&rest);
        if (*part.path) {
            put_file(&files, part);
        }
        if (!*part.path || !rest) {
            play(world, desc, reloads++);
        }
    }
    dc_world_destroy(world);
    free(text);
    return 0;
}
