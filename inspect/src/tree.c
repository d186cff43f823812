/* One page of the entity tree, or of the entities that pass a filter. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "methods.h"
#include "shared/query.h"

enum {
    MOST_ROWS = 500
};

typedef struct listing {
    dc_world *world;
    dc__rpc_call *call;
    cJSON *rows;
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

dc_entity dc__page_find(dc_world *world, const char *id) {
    dc_entity entity = {0};
    return id && dc_entity_find(world, (dc_entity){0}, id, &entity) == DC_OK ? entity
                                                                             : (dc_entity){0};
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
    return dc_prefab_name(world, dc_entity_prefab(world, entity));
}

static void add_row(listing *list, dc_entity entity, size_t depth) {
    const uint64_t row = list->total++;
    if (entity.bits == list->reveal.bits) {
        list->revealed = (int64_t)row;
    }
    if (row >= list->offset && row - list->offset < list->limit) {
        cJSON *out = dc__put_object(list->rows, NULL);
        dc__put_id(out, "id", entity);
        if (depth > 0) {
            dc__put_id(out, "parent", dc_entity_parent(list->world, entity));
        }
        dc__put_count(out, "depth", depth);
        dc__put_count(out, "children", count_children(list->world, entity));
        dc__put_name_and_path(out, list->world, entity);
        dc__put_text(out, "prefab", prefab_name(list->world, entity));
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
static void add_trees(listing *list, const dc_json *open) {
    list->open_count = dc_json_count(open);
    list->open = dc_world_realloc(list->world, NULL, (list->open_count + 1) * sizeof(dc_entity));
    if (!list->open) {
        dc__rpc_check(list->call, DC_OUT_OF_MEMORY);
        return;
    }
    for (size_t i = 0; i < list->open_count; i++) {
        list->open[i] = dc__page_find(list->world, dc_json_string(dc_json_item(open, i)));
    }
    qsort(list->open, list->open_count, sizeof(dc_entity), by_bits);
    const dc_entity scene = dc__page_find(list->world, "/");
    if (scene.bits) {
        add_tree(list, scene);
    }
    for (dc_entity entity = dc_entity_next(list->world, (dc_entity){0}); entity.bits;
         entity = dc_entity_next(list->world, entity)) {
        if (entity.bits != scene.bits && !dc_entity_parent(list->world, entity).bits) {
            add_tree(list, entity);
        }
    }
    dc_world_realloc(list->world, list->open, 0);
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
    dc__rpc_check(list->call, strchr(search, '/') ? dc_entity_path(list->world, entity, &text)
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

void dc__page_tree(dc__rpc_call *call) {
    const char *search = dc__member_text(call->params, "search");
    const dc_json *terms = dc_json_find(call->params, "query");
    const bool is_filtered = (search && *search) || dc_json_count(terms) > 0;
    const dc_json *culprit = NULL;
    dc_query query = {0};
    if (is_filtered &&
        !dc__rpc_check(call, dc__query_from_json(call->world, terms, &query, &culprit))) {
        return;
    }
    cJSON *out = dc__put_object(call->reply, "result");
    listing list = {.world = call->world,
                    .call = call,
                    .rows = dc__put_array(out, "rows"),
                    .limit = MOST_ROWS,
                    .search = search ? search : "",
                    .reveal = dc__page_find(call->world, dc__member_text(call->params, "reveal")),
                    .revealed = -1};
    dc_json_uint64(dc_json_find(call->params, "offset"), &list.offset);
    dc_json_uint64(dc_json_find(call->params, "limit"), &list.limit);
    list.limit = list.limit < MOST_ROWS ? list.limit : MOST_ROWS;
    if (is_filtered) {
        dc__rpc_check(call, dc_query_each(call->world, query, add_matches, &list));
    } else {
        add_trees(&list, dc_json_find(call->params, "open"));
    }
    dc__put_count(out, "total", list.total);
    dc__put_number(out, "revealed", "%" PRId64, list.revealed);
}
