/* From the text of a $ref to the value that it names. */
#include "base/scope.h"
#include "base/suggest.h"
#include "os/path.h"
#include "schema/node.h"

enum {
    FEW_MEMBERS = 32
};

static const void *refuse(dc__scope *scope, const dc_json *ref, const char *reason) {
    dc__error(scope, DC_INVALID_SCHEMA, ref->at, "the $ref \"%s\" %s", ref->string, reason);
    return NULL;
}

static int hex_digit(char letter) {
    static const char DIGITS[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = letter ? strchr(DIGITS, letter) : NULL;
    return found ? (int)(found - DIGITS) % 16 : -1;
}

/* A % that starts no escape stands for itself, as it would in a file's name. So does %00. */
static char *percent_decode(dc__arena *arena, const char *text, size_t length) {
    char *decoded = dc__arena_strndup(arena, text, length);
    char *out = decoded;
    for (const char *in = decoded; *in; in++) {
        const int high = *in == '%' ? hex_digit(in[1]) : -1;
        const int low = high >= 0 ? hex_digit(in[2]) : -1;
        if (low >= 0 && high + low > 0) {
            *out++ = (char)(high * 16 + low);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return decoded;
}

static bool has_scheme(const char *address) {
    return address[strcspn(address, ":/#")] == ':';
}

/* The folder of the mod that a file lies in, or null. */
static const char *mod_of(const dc__graph *graph, const dc__source *source) {
    return graph->input ? dc__mod_around(graph->input->bounds, source->path) : NULL;
}

/* The normalised path; null if the file may not name it. */
static const char *confine(const dc__graph *graph, const dc__source *from, const char *path) {
    dc__arena *temp = &graph->region->arena.scope->temp;
    const char *mod = mod_of(graph, from);
    path = dc__path_normalise(temp, path);
    return mod ? dc__path_confine(temp, graph->input->bounds, mod, path)
               : dc__path_within(".", path);
}

void dc__graph_confine_folders(const dc__graph *graph) {
    for (uint32_t i = 0; dc__graph_is_format_2(graph) && i < graph->nodes.count; i++) {
        const dc__source *from = graph->bases.items[i].source;
        const dc_json *folder =
            mod_of(graph, from) ? dc_json_find(graph->nodes.items[i]->json, "x-folder") : NULL;
        if (folder && folder->kind == DC_JSON_STRING && !confine(graph, from, folder->string)) {
            dc__error(graph->region->arena.scope, DC_INVALID_SCHEMA, folder->at,
                      "\"x-folder\" " DC__OUT_OF_BOUNDS);
        }
    }
}

static const dc__source *open_file(dc__graph *graph, dc__schema_base base, const dc_json *ref,
                                   const char *relative) {
    const dc__source *from = base.source;
    dc__scope *scope = graph->region->arena.scope;
    if (has_scheme(ref->string) || strncmp(relative, "//", 2) == 0) {
        return refuse(scope, ref, "is an address; only files of the project can be named");
    }
    if (relative[0] == '/' || strchr(relative, '\\')) {
        return refuse(scope, ref, "must be a path relative to this file, with / between folders");
    }
    if (!graph->input) {
        return refuse(scope, ref, "names a file, but this schema must stand alone");
    }
    const char *slash = strrchr(from->path, '/');
    const int folder = slash ? (int)(slash + 1 - from->path) : 0;
    const char *path = confine(
        graph, from,
        dc__arena_format(&scope->temp, "%.*s%s%s", folder, from->path, base.folder, relative));
    if (!path) {
        return refuse(scope, ref,
                      mod_of(graph, from) ? DC__OUT_OF_BOUNDS
                                          : "leads out of the project's folder");
    }
    const dc__map_entry *known = dc__map_find_text(&graph->sources_by_path, path);
    if (known) {
        return known->constant;
    }
    const dc__source *source =
        strcmp(path, ".") != 0 ? graph->input->open(graph->input->user, path) : NULL;
    if (!source) {
        return refuse(
            scope, ref,
            dc__arena_format(&scope->temp, "leads nowhere: there is no file \"%s\"", path));
    }
    dc__map_put_text(&scope->temp, &graph->sources_by_path, path)->constant = source;
    dc__region_hold(graph->region, source->region);
    DC__PUSH(&graph->region->arena, &graph->opened, source);
    return source;
}

/* A large $defs gets an index, since each of its members may be looked up. */
static const dc_json *find_member(dc__graph *graph, const dc_json *object, const char *key) {
    if (object->count <= FEW_MEMBERS) {
        return dc_json_find(object, key);
    }
    dc__arena *temp = &graph->region->arena.scope->temp;
    const uintptr_t address = (uintptr_t)object;
    dc__map_entry *entry = dc__map_put_copy(temp, &graph->members, &address, sizeof address);
    if (!entry->pointer) {
        entry->pointer = DC__NEW(temp, dc__map);
        dc__map_reserve(temp, entry->pointer, object->count);
        for (uint32_t i = object->count; i-- > 0;) {
            dc__map_put_text(temp, entry->pointer, object->items[i].key)->constant =
                &object->items[i];
        }
    }
    const dc__map_entry *member = dc__map_find_text(entry->pointer, key);
    return member ? member->constant : NULL;
}

static const dc_json *find_item(const dc_json *array, const char *digits) {
    const size_t length = strspn(digits, "0123456789");
    if (length == 0 || length > 9 || digits[length] || (digits[0] == '0' && length > 1)) {
        return NULL;
    }
    size_t index = 0;
    for (size_t i = 0; i < length; i++) {
        index = index * 10 + (size_t)(digits[i] - '0');
    }
    return array->kind == DC_JSON_ARRAY ? dc_json_item(array, index) : NULL;
}

static const char *unescape_token(dc__arena *arena, const char *text, size_t length) {
    char *token = dc__arena_strndup(arena, text, length);
    char *out = token;
    for (const char *in = token; *in; in++) {
        if (in[0] == '~' && (in[1] == '0' || in[1] == '1')) {
            *out++ = *++in == '0' ? '~' : '/';
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return token;
}

static const dc_json *refuse_token(dc__scope *scope, const dc_json *ref, const dc_json *parent,
                                   const char *token) {
    dc__suggestion suggestion = {.name = token};
    const bool searchable = parent->kind == DC_JSON_OBJECT && parent->count < 4096;
    for (uint32_t i = 0; searchable && i < parent->count; i++) {
        dc__suggestion_offer(&suggestion, parent->items[i].key);
    }
    return refuse(scope, ref,
                  dc__arena_format(&scope->temp, "leads nowhere: there is no \"%s\"%s", token,
                                   dc__did_you_mean(scope, suggestion.best)));
}

dc__schema_base dc__graph_enter(dc__graph *graph, dc__schema_base outer, const dc_json *value) {
    if (value == outer.root || value->kind != DC_JSON_OBJECT) {
        return outer;
    }
    const char *id = dc_json_string(find_member(graph, value, "$id"));
    const size_t length = id ? strcspn(id, "#") : 0;
    /* One with a fragment is draft-07's anchor. */
    if (length == 0 || (id[length] && id[length + 1])) {
        return outer;
    }
    dc__schema_base inner = {outer.source, value, outer.folder};
    const char *slash = strrchr(id, '/');
    if (slash && id[0] != '/' && !has_scheme(id)) {
        dc__arena *temp = &graph->region->arena.scope->temp;
        inner.folder = dc__arena_format(temp, "%s%s", outer.folder,
                                        percent_decode(temp, id, (size_t)(slash + 1 - id)));
    }
    return inner;
}

/* How far a JSON Pointer leads. */
typedef struct destination {
    const dc_json *value;
    dc__schema_base base;
    const char *missing; /* the token that `value` lacks, or null at the pointer's end */
} destination;

static destination follow(dc__graph *graph, dc__schema_base base, const char *pointer) {
    destination reached = {base.root, base};
    while (*pointer) {
        const size_t length = strcspn(++pointer, "/");
        const char *token = unescape_token(&graph->region->arena.scope->temp, pointer, length);
        const dc_json *next = reached.value->kind == DC_JSON_OBJECT
                                  ? find_member(graph, reached.value, token)
                                  : find_item(reached.value, token);
        if (!next) {
            reached.missing = token;
            break;
        }
        reached = (destination){next, dc__graph_enter(graph, reached.base, next)};
        pointer += length;
    }
    return reached;
}

const dc_json *dc__graph_resolve(dc__graph *graph, dc__schema_base *base, const dc_json *ref) {
    dc__scope *scope = graph->region->arena.scope;
    const size_t path_length = strcspn(ref->string, "#");
    const char *fragment = ref->string + path_length + (ref->string[path_length] == '#');
    const dc__source *source =
        path_length
            ? open_file(graph, *base, ref, percent_decode(&scope->temp, ref->string, path_length))
            : base->source;
    if (!source || !source->root) {
        return NULL;
    }
    const char *pointer = percent_decode(&scope->temp, fragment, strlen(fragment));
    if (*pointer && *pointer != '/') {
        return refuse(scope, ref, "names an anchor; use a JSON Pointer such as \"#/$defs/name\"");
    }
    const dc__schema_base file = {source, source->root, ""};
    destination reached = follow(graph, path_length ? file : *base, pointer);
    /* Where only one reading leads anywhere, that is what the author meant. */
    const destination in_file = reached.missing ? follow(graph, file, pointer) : reached;
    if (reached.missing && in_file.missing) {
        return refuse_token(scope, ref, reached.value, reached.missing);
    }
    if (reached.missing) {
        dc__warning(scope, DC_UNKNOWN_KEYWORD, ref->at,
                    "the $ref \"%s\" leads nowhere from the \"$id\" above it, so it is read from "
                    "the file's root; other tools will refuse it until that \"$id\" is removed",
                    ref->string);
        reached = in_file;
    }
    if (!dc__is_schema(reached.value)) {
        return refuse(scope, ref,
                      dc__arena_format(&scope->temp, "leads to %s, which is not a schema",
                                       dc__json_noun(reached.value)));
    }
    *base = reached.base;
    return reached.value;
}
