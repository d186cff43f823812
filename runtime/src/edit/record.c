/* The calls that record an edit of a value or of a file. */
#include "edit/edit.h"

#include "os/path.h"
#include "os/replace.h"

typedef struct request {
    dc__edit *edit;
    const dc_json *value;
    const char *text;
    const dc_json *item;
    const char *const *keys;
    size_t key_count;
    bool in_key;
    size_t offset;
    size_t length;
    const char *path;
} request;

static bool holds(const dc__source *source, const dc_json *value) {
    return source && dc__source_place(source, value->at);
}

static dc__open_file *file_of(dc__edit *edit, const dc_json *value) {
    if (edit->latest && holds(edit->latest->rewrite.source, value)) {
        return edit->latest;
    }
    for (uint32_t i = 0; i < edit->open.count; i++) {
        if (holds(edit->open.items[i]->rewrite.source, value)) {
            edit->latest = edit->open.items[i];
            return edit->latest;
        }
    }
    const dc__source_list sources = dc__files_sources(&edit->scope, edit->files);
    for (uint32_t i = 0; i < sources.count; i++) {
        if (holds(sources.items[i], value)) {
            return dc__edit_open_file(edit, sources.items[i]->path);
        }
    }
    dc__edit_fail(edit, DC_INVALID_ARGUMENT, "that value is in none of the project's files");
}

/* A repeated key is left out of the values, so the text would not be what they say. */
static dc__rewrite *begin_rewrite(dc__edit *edit, dc__open_file *file) {
    const dc__source *source = file->rewrite.source;
    if (!file->read.data) {
        if (source->faulty || strlen(source->text) != source->length) {
            dc__edit_fail(edit, DC_INVALID_JSON, "\"%s\" cannot be edited until it is valid JSON",
                          source->path);
        }
        file->rewrite.style = dc__style_of(&edit->scope.arena, source);
        file->read = dc__edit_read_again(edit, file, &edit->scope.arena);
    }
    file->rewrite.mark = edit->mark;
    return &file->rewrite;
}

static void require(const request *asked, bool holds_true, const char *need) {
    if (!holds_true) {
        dc__edit_fail(asked->edit, DC_INVALID_ARGUMENT, "this edit needs %s", need);
    }
}

static dc__rewrite *rewrite_for(const request *asked) {
    require(asked, asked->value != NULL, "a value");
    return begin_rewrite(asked->edit, file_of(asked->edit, asked->value));
}

static void replace(dc__scope *scope, void *context) {
    (void)scope;
    const request *asked = context;
    dc__rewrite_replace(rewrite_for(asked), asked->value, dc__edit_parse(asked->edit, asked->text));
}

dc_status dc__edit_replace(dc__edit *edit, const dc_json *value, const char *json) {
    return dc__edit_record(edit, replace, &(request){edit, value, json});
}

static void replace_part(dc__scope *scope, void *context) {
    const request *asked = context;
    dc__rewrite *rewrite = rewrite_for(asked);
    const dc_json *value = asked->value;
    const char *old = asked->in_key ? dc_json_key(value) : dc_json_string(value);
    require(asked, old && asked->offset + asked->length <= strlen(old), "a part of a string");
    const char *quote =
        dc__source_place(rewrite->source, asked->in_key ? dc__json_key_at(value) : value->at);
    const char *quoted = dc__quote(&scope->arena, asked->text);
    dc__rewrite_text(rewrite, dc__text_in_string(quote, asked->offset),
                     dc__text_in_string(quote, asked->offset + asked->length),
                     dc__arena_strndup(&scope->arena, quoted + 1, strlen(quoted) - 2));
}

dc_status dc__edit_replace_part(dc__edit *edit, const dc_json *value, bool in_key, size_t offset,
                                size_t length, const char *text) {
    return dc__edit_record(
        edit, replace_part,
        &(request){edit, value, text, .in_key = in_key, .offset = offset, .length = length});
}

static void put(dc__scope *scope, void *context) {
    (void)scope;
    const request *asked = context;
    dc__rewrite *rewrite = rewrite_for(asked);
    if (!dc__rewrite_put(rewrite, asked->value, asked->keys, asked->key_count,
                         dc__edit_parse(asked->edit, asked->text))) {
        dc__edit_fail(asked->edit, DC_EDIT_CONFLICT, "\"%s\" is given two values in \"%s\"",
                      asked->keys[asked->key_count - 1], rewrite->source->path);
    }
}

dc_status dc__edit_put(dc__edit *edit, const dc_json *object, const char *const *keys,
                       size_t key_count, const char *json) {
    return dc__edit_record(edit, put,
                           &(request){edit, object, json, .keys = keys, .key_count = key_count});
}

static void append(dc__scope *scope, void *context) {
    (void)scope;
    const request *asked = context;
    require(asked, dc_json_kind_of(asked->value) == DC_JSON_ARRAY, "an array");
    dc__rewrite_append(rewrite_for(asked), asked->value, dc__edit_parse(asked->edit, asked->text));
}

dc_status dc__edit_append(dc__edit *edit, const dc_json *array, const char *json) {
    return dc__edit_record(edit, append, &(request){edit, array, json});
}

static void remove_item(dc__scope *scope, void *context) {
    (void)scope;
    const request *asked = context;
    const uintptr_t offset = (uintptr_t)asked->item - (uintptr_t)dc_json_item(asked->value, 0);
    require(asked, offset < dc_json_count(asked->value) * sizeof(dc_json), "one of the items");
    dc__rewrite_remove(rewrite_for(asked), asked->value, asked->item);
}

dc_status dc__edit_remove_item(dc__edit *edit, const dc_json *container, const dc_json *item) {
    return dc__edit_record(edit, remove_item, &(request){edit, container, .item = item});
}

/* Keeps a path for a file that is new or moves. Where letter case does not count, a file may move
 * to another spelling of its own name. */
static dc__open_file *claim_path(dc__edit *edit, const char *path, const dc__open_file *moving) {
    dc__arena *arena = &edit->scope.arena;
    path = dc__path_normalise(arena, path);
    const char *root = edit->world->file_system.root;
    const bool is_same = moving && strcmp(moving->result.path, path) != 0 &&
                         dc__paths_name_one_entry(dc__path_join(arena, root, moving->result.path),
                                                  dc__path_join(arena, root, path));
    if (dc__map_find_text(&edit->by_path, path) || (!is_same && dc__edit_open_file(edit, path))) {
        dc__edit_fail(edit, DC_EDIT_CONFLICT, "there is already a file \"%s\"", path);
    }
    dc__open_file *file = DC__NEW(arena, dc__open_file);
    file->result.path = path;
    dc__map_put_text(arena, &edit->by_path, path)->pointer = file;
    return file;
}

static void create_file(dc__scope *scope, void *context) {
    const request *asked = context;
    dc__open_file *file = claim_path(asked->edit, asked->path, NULL);
    file->result.after = dc__arena_strdup(&scope->arena, asked->text);
    DC__PUSH(&scope->arena, &asked->edit->open, file);
}

dc_status dc__edit_create_file(dc__edit *edit, const char *path, const char *text) {
    return dc__edit_record(edit, create_file, &(request){edit, .text = text, .path = path});
}

static void move_file(dc__scope *scope, void *context) {
    const request *asked = context;
    dc__open_file *file =
        dc__edit_open_file(asked->edit, dc__path_normalise(&scope->arena, asked->path));
    require(asked, file && file->rewrite.source && !file->result.new_path, "a file to move");
    begin_rewrite(asked->edit, file);
    file->result.new_path = claim_path(asked->edit, asked->text, file)->result.path;
}

dc_status dc__edit_move_file(dc__edit *edit, const char *path, const char *new_path) {
    return dc__edit_record(edit, move_file, &(request){edit, .text = new_path, .path = path});
}
