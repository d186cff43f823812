#include "workspace/definition.h"

#include "base/suggest.h"
#include "edit/style.h"
#include "os/path.h"

enum {
    LONGEST_STEM = 200
};

static dc__arena *arena_of(const dc__redefinition *change) {
    return &change->question->scope->arena;
}

/* Earlier names */

/* The first stays whatever it is, since draws go by it. */
static const char *earlier_names(const dc__redefinition *change, dc__name_list was) {
    dc__arena *arena = arena_of(change);
    const char *text = "[";
    for (uint32_t i = 0; i < was.count; i++) {
        const char *name = was.items[i].text;
        const bool is_repeated =
            strcmp(name, change->name) == 0 || strcmp(name, change->old_name) == 0;
        if (!is_repeated || (i == 0 && (was.count > 1 || strcmp(name, change->old_name) != 0))) {
            text = dc__arena_format(arena, "%s%s, ", text, dc__quote(arena, name));
        }
    }
    return dc__arena_format(arena, "%s%s]", text, dc__quote(arena, change->old_name));
}

static void keep_old_name(const dc__redefinition *change, const dc__mention *definition) {
    const dc__symbol_kind kind = definition->symbol.kind;
    const char *key = kind == DC__SYMBOL_PREFAB || kind == DC__SYMBOL_CHILD ? "was" : "x-was";
    const dc_json *holder = definition->holder;
    const dc_json *stated = dc_json_find(holder, key);
    /* Another declaration of a field may have them, which this one would then hide. */
    const dc__name_list was = stated || !definition->field
                                  ? dc__json_names(arena_of(change), stated)
                                  : definition->field->was;
    const char *names = earlier_names(change, was);
    if (holder->kind == DC_JSON_OBJECT) {
        dc__edit_put(change->edit, holder, &key, 1, names);
    } else if (holder->kind == DC_JSON_BOOL && holder->boolean) {
        dc__edit_replace(change->edit, holder,
                         dc__arena_format(arena_of(change), "{\"%s\": %s}", key, names));
    }
}

/* Files */

static bool is_device(const char *name) {
    static const char *const DEVICES[] = {"con", "prn", "aux", "nul", "com", "lpt"};
    const size_t length = strcspn(name, ".");
    char start[4] = {0};
    for (size_t i = 0; i < 3 && i < length; i++) {
        start[i] = (char)dc__fold_case(name[i]);
    }
    for (size_t i = 0; i < DC__COUNT_OF(DEVICES); i++) {
        if (strcmp(start, DEVICES[i]) == 0) {
            return i < 4 ? length == 3 : length == 4 && name[3] >= '1' && name[3] <= '9';
        }
    }
    return false;
}

/* Whether a file at this path would give the new name, on every system. */
static bool gives_name(const dc__redefinition *change, const char *path, const char *kind) {
    const char *name = change->name;
    return name[0] != '.' && strlen(name) <= LONGEST_STEM && !strpbrk(name, "\\:*?\"<>|") &&
           !is_device(name) && strcmp(dc__path_name(path), DC__MANIFEST_PATH) != 0 &&
           strcmp(dc__path_stem(arena_of(change), path, kind), name) == 0;
}

static bool differ_only_in_case(const char *a, const char *b) {
    while (*a && dc__fold_case(*a) == dc__fold_case(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

/* Also by a file that is the same one on Windows, unless that is the one at `own`. */
static bool is_taken(const dc__redefinition *change, const char *path, const char *own) {
    const dc__inventory *files = &change->question->project->files->inventory;
    bool found = dc__inventory_find(files, path) != NULL;
    for (uint32_t i = 0; !found && i < files->found.count; i++) {
        const char *other = files->found.items[i].path;
        found = differ_only_in_case(other, path) && strcmp(other, own) != 0;
    }
    return found;
}

/* A name that no file can give is stated in the file instead. */
static void rename_file(dc__redefinition *change, const dc__mention *definition) {
    dc__arena *arena = arena_of(change);
    const bool is_prefab = definition->symbol.kind == DC__SYMBOL_PREFAB;
    const char *path = dc__question_source_at(change->question, definition->token->at)->path;
    const char *file = dc__path_name(path);
    const char *new_path = dc__arena_format(arena, "%.*s%s%s", (int)(file - path), path,
                                            change->name, file + strlen(change->old_name));
    change->has_moved_file = gives_name(change, new_path, is_prefab ? "prefab" : "schema") &&
                             !is_taken(change, new_path, path);
    if (change->has_moved_file) {
        dc__edit_move_file(change->edit, path, new_path);
    } else {
        const char *key = is_prefab ? "name" : "x-name";
        dc__edit_put(change->edit, definition->holder, &key, 1, dc__quote(arena, change->name));
    }
}

/* Labels */

/* The first schema folder of the manifest that a place is in. One that lists none gets one. */
static const char *schema_folder(const dc__redefinition *change, const char *at) {
    const dc__manifest *manifest = change->question->project->manifest;
    const dc__source *source = dc__question_source_at(change->question, at);
    for (uint32_t i = 0; i < manifest->folders.count; i++) {
        const dc__folder *folder = &manifest->folders.items[i];
        if (folder->kind == DC__SCHEMA_FOLDER &&
            (folder->mod ? folder->mod->manifest : manifest->source) == source) {
            return folder->path.text;
        }
    }
    dc__arena *arena = arena_of(change);
    dc__edit_append(change->edit, dc_json_find(source->root, "schemas"), "\"schemas\"");
    return dc__path_join(arena, dc__path_parent(arena, source->path), "schemas");
}

static void give_schema(const dc__redefinition *change, const dc__mention *label) {
    dc__arena *arena = arena_of(change);
    const char *folder = schema_folder(change, label->token->at);
    const char *path = dc__arena_format(arena, "%s/%s.json", folder, change->name);
    const char *stated = "";
    const bool is_named = gives_name(change, path, "schema") && !is_taken(change, path, "");
    for (uint32_t i = 1; !is_named && (i == 1 || is_taken(change, path, "")); i++) {
        path = dc__arena_format(arena, "%s/label-%u.json", folder, (unsigned)i);
        stated = dc__arena_format(arena, "  \"x-name\": %s,\n", dc__quote(arena, change->name));
    }
    dc__edit_create_file(change->edit, path,
                         dc__arena_format(arena,
                                          "{\n%s  \"type\": \"object\",\n  \"x-was\": [%s]\n}\n",
                                          stated, dc__quote(arena, change->old_name)));
}

void dc__redefine(dc__redefinition *change, const dc__mention *definition) {
    if (dc__defines_label(definition)) {
        dc__edit_remove_item(change->edit, definition->holder, definition->token);
        if (!change->has_schema) {
            give_schema(change, definition);
        }
        change->has_schema = true;
    } else if (definition->holder) {
        if (definition->spelling == DC__SPELT_BY_FILE) {
            rename_file(change, definition);
        }
        keep_old_name(change, definition);
    }
}
