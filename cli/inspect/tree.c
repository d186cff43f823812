/* One page of the entity tree, or of the entities that pass a filter. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "common/query.h"
#include "diecast/diecast.h"
#include "inspect/methods.h"

enum {
    MOST_ROWS = 500
};

typedef struct listing {
    dc_world *world;
    cli_writer *out;
    uint64_t offset;
    uint64_t limit;
    const char *search;
    dc_entity *open; /* sorted */
    size_t open_count;
    dc_entity reveal;
    int64_t revealed; /* its row, or -1 */
    uint64_t total;   /* the rows so far, on the page or not */
} listing;

static int by_bits(const void *first, const void *second) {
    const uint64_t a = ((const dc_entity *)first)->bits;
    const uint64_t b = ((const dc_entity *)second)->bits;
    return (a > b) - (a < b);
}

dc_entity cli_inspect_find(dc_world *world, const char *id) {
    dc_entity entity = {0};
    return id && dc_entity_find(world, (dc_entity){0}, id, &entity) == DC_OK ? entity
                                                                             : (dc_entity){0};
}

static void read_open(listing *list, const dc_json *ids) {
    list->open_count = dc_json_count(ids);
    list->open = cli_allocate(list->open_count, sizeof(dc_entity));
    for (size_t i = 0; i < list->open_count; i++) {
        list->open[i] = cli_inspect_find(list->world, dc_json_string(dc_json_item(ids, i)));
    }
    cli_sort(list->open, list->open_count, sizeof(dc_entity), by_bits);
}

static size_t count_children(const dc_world *world, dc_entity entity) {
    size_t count = 0;
    for (dc_entity child = dc_entity_first_child(world, entity); child.bits;
         child = dc_entity_next_sibling(world, child)) {
        count++;
    }
    return count;
}

static const char *prefab_name(const dc_world *world, dc_entity entity) {
    const dc_prefab prefab = dc_entity_prefab(world, entity);
    return prefab.id ? dc_prefab_name(world, prefab) : NULL;
}

static void write_row(const listing *list, dc_entity entity, size_t depth) {
    char id[DC_ENTITY_ID_SIZE];
    dc_text name = {0};
    dc_text path = {0};
    cli_require(dc_entity_name(list->world, entity, &name));
    cli_require(dc_entity_path(list->world, entity, &path));
    cli_write(list->out,
              "{\"id\":\"%s\",\"depth\":%zu,\"children\":%zu,\"name\":", dc_entity_id(entity, id),
              depth, count_children(list->world, entity));
    cli_write_json_string(list->out, name.data);
    cli_write(list->out, ",\"path\":");
    cli_write_json_string(list->out, path.data);
    cli_write(list->out, ",\"prefab\":");
    cli_write_json_string(list->out, prefab_name(list->world, entity));
    cli_write(list->out, "}");
    dc_text_free(&name);
    dc_text_free(&path);
}

static void add_row(listing *list, dc_entity entity, size_t depth) {
    const uint64_t row = list->total++;
    if (entity.bits == list->reveal.bits) {
        list->revealed = (int64_t)row;
    }
    if (row >= list->offset && row - list->offset < list->limit) {
        cli_write_raw(list->out, row > list->offset ? "," : "");
        write_row(list, entity, depth);
    }
}

/* Without recursion, since reparenting can make a tree of any depth. */
static void add_tree(listing *list, dc_entity entity) {
    const dc_world *world = list->world;
    size_t depth = 0;
    do {
        add_row(list, entity, depth);
        const dc_entity child = dc_entity_first_child(world, entity);
        if (child.bits && bsearch(&entity, list->open, list->open_count, sizeof entity, by_bits)) {
            entity = child;
            depth++;
            continue;
        }
        while (depth > 0 && !dc_entity_next_sibling(world, entity).bits) {
            entity = dc_entity_parent(world, entity);
            depth--;
        }
        entity = dc_entity_next_sibling(world, entity);
    } while (depth > 0);
}

/* The scene comes first, and then whatever else has no parent. */
static void add_trees(listing *list) {
    const dc_entity scene = cli_inspect_find(list->world, "/");
    if (scene.bits) {
        add_tree(list, scene);
    }
    for (dc_entity entity = dc_entity_next(list->world, (dc_entity){0}); entity.bits;
         entity = dc_entity_next(list->world, entity)) {
        if (entity.bits != scene.bits && !dc_entity_parent(list->world, entity).bits) {
            add_tree(list, entity);
        }
    }
}

/* Ignores the case of ASCII letters. `text` may be null. */
static bool contains(const char *text, const char *part) {
    for (; text && *text; text++) {
        size_t same = 0;
        while (part[same] &&
               tolower((unsigned char)text[same]) == tolower((unsigned char)part[same])) {
            same++;
        }
        if (!part[same]) {
            return true;
        }
    }
    return false;
}

static bool is_found(const listing *list, dc_entity entity) {
    const char *search = list->search;
    char id[DC_ENTITY_ID_SIZE];
    if (!*search || contains(prefab_name(list->world, entity), search) ||
        (*search == '#' && strcmp(dc_entity_id(entity, id), search) == 0)) {
        return true;
    }
    dc_text text = {0};
    cli_require(strchr(search, '/') ? dc_entity_path(list->world, entity, &text)
                                    : dc_entity_name(list->world, entity, &text));
    const bool found = contains(text.data, search);
    dc_text_free(&text);
    return found;
}

static void add_matches(dc_view *view, void *user) {
    for (uint32_t i = 0; i < view->count; i++) {
        if (is_found(user, view->entities[i])) {
            add_row(user, view->entities[i], 0);
        }
    }
}

static uint64_t count_param(const cli_rpc_call *call, const char *name, uint64_t fallback) {
    uint64_t count = 0;
    return dc_json_uint64(dc_json_find(call->params, name), &count) ? count : fallback;
}

void cli_inspect_tree(cli_rpc_call *call) {
    const char *search = cli_json_text(call->params, "search");
    const dc_json *terms = dc_json_find(call->params, "query");
    const bool is_filtered = (search && *search) || dc_json_count(terms) > 0;
    const uint64_t limit = count_param(call, "limit", MOST_ROWS);
    dc_query query = {0};
    if (is_filtered && !cli_rpc_check(call, cli_query_read(call->world, terms, &query, NULL))) {
        return;
    }
    listing list = {.world = call->world,
                    .out = cli_rpc_result(call),
                    .offset = count_param(call, "offset", 0),
                    .limit = limit < MOST_ROWS ? limit : MOST_ROWS,
                    .search = search ? search : "",
                    .reveal = cli_inspect_find(call->world, cli_json_text(call->params, "reveal")),
                    .revealed = -1};
    cli_write(list.out, "{\"rows\":[");
    if (is_filtered) {
        cli_require(dc_query_each(call->world, query, add_matches, &list));
    } else {
        read_open(&list, dc_json_find(call->params, "open"));
        add_trees(&list);
        free(list.open);
    }
    cli_write(list.out, "],\"total\":%" PRIu64 ",\"revealed\":%" PRId64 "}", list.total,
              list.revealed);
}
