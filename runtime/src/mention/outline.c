#include "mention/outline.h"

#include "resolve/match.h"

typedef DC__LIST(const dc_json *) member_list;

const dc_json *dc__json_one_or_many(const dc_json *value, uint32_t *count) {
    const bool is_array = dc_json_kind_of(value) == DC_JSON_ARRAY;
    *count = is_array ? value->count : dc_json_kind_of(value) == DC_JSON_STRING;
    return is_array ? value->items : value;
}

const dc_json *dc__layer_part(dc__written_layer layer, const char *key) {
    const dc_json *part = layer.rest ? NULL : dc_json_find(layer.json, key);
    return dc_json_kind_of(part) == DC_JSON_OBJECT ? part : NULL;
}

const dc_json *dc__child_layer(const dc_json *member) {
    const dc_json *inner = dc_json_find(member, "$replace");
    return inner ? inner : member;
}

bool dc__was_called(const dc_json *object, const char *name) {
    uint32_t count = 0;
    const dc_json *was = dc__json_one_or_many(dc_json_find(object, "was"), &count);
    bool found = false;
    for (uint32_t i = 0; !found && i < count; i++) {
        found = was[i].kind == DC_JSON_STRING && strcmp(was[i].string, name) == 0;
    }
    return found;
}

/* Layers */

static const dc_json *entry_json(dc__outlines *outlines, dc__entry_place place) {
    const dc__entry *entry = dc__entry_at(outlines->catalog->files, place);
    const dc_json *root = outlines->catalog->files.items[place.file]->source->root;
    if (root->kind != DC_JSON_ARRAY) {
        return root;
    }
    if (!dc__map_find(&outlines->entries, &entry->at, sizeof entry->at)) {
        for (uint32_t i = 0; i < root->count; i++) {
            const dc_json *item = &root->items[i];
            dc__map_put(outlines->arena, &outlines->entries, &item->at, sizeof item->at)->constant =
                item;
        }
    }
    return dc__map_find(&outlines->entries, &entry->at, sizeof entry->at)->constant;
}

static uint32_t find_prefab(const dc__outlines *outlines, const char *name) {
    return name ? dc__names_find(&outlines->catalog->index->names, name) : 0;
}

static void add_prefab(dc__outlines *outlines, dc__outline *outline, uint32_t id, uint32_t depth);

static void add_layer(dc__outlines *outlines, dc__outline *outline, const dc_json *json,
                      uint32_t depth) {
    uint32_t count = 0;
    const dc_json *parents = dc__json_one_or_many(dc_json_find(json, "extends"), &count);
    for (uint32_t i = 0; i < count && depth <= outlines->catalog->limits.extends_depth; i++) {
        add_prefab(outlines, outline, find_prefab(outlines, dc_json_string(&parents[i])),
                   depth + 1);
    }
    DC__PUSH(outlines->arena, &outline->layers, (dc__written_layer){json});
}

static void add_entries(dc__outlines *outlines, dc__outline *outline, uint32_t id, uint32_t first,
                        uint32_t depth) {
    const dc__indexed_prefab *prefab = &outlines->catalog->index->prefabs[id];
    for (uint32_t i = first; i < prefab->entry_count; i++) {
        add_layer(outlines, outline, entry_json(outlines, prefab->entries[i]), depth);
    }
}

static void add_prefab(dc__outlines *outlines, dc__outline *outline, uint32_t id, uint32_t depth) {
    if (id && outlines->visits[id] != outlines->visit) {
        outlines->visits[id] = outlines->visit;
        add_entries(outlines, outline, id, 0, depth);
    }
}

static dc__outline *open_outline(dc__outlines *outlines, const char *name) {
    if (!outlines->visits) {
        outlines->visits =
            DC__NEW_ARRAY(outlines->arena, uint32_t, outlines->catalog->index->names.count);
    }
    outlines->visit++;
    dc__outline *outline = DC__NEW(outlines->arena, dc__outline);
    outline->name = name;
    return outline;
}

/* Each `patch_all` */

static void find_patch_alls(dc__outlines *outlines) {
    const dc__catalog *catalog = outlines->catalog;
    const dc__resolver resolver =
        dc__catalog_resolver(catalog, dc__region_new(outlines->arena->scope));
    outlines->resolver = dc__arena_copy(outlines->arena, &resolver, sizeof resolver);
    outlines->patch_alls =
        DC__NEW_ARRAY(outlines->arena, const dc_json *, catalog->patch_alls.count);
    dc__map indices = {0};
    for (uint32_t i = 0; i < catalog->patch_alls.count; i++) {
        const dc__entry *entry = catalog->patch_alls.items[i].resolved->layers[0].entry;
        dc__map_put(outlines->arena, &indices, &entry->at, sizeof entry->at)->number = i;
    }
    for (uint32_t i = 0; i < catalog->files.count; i++) {
        const dc_json *root = catalog->files.items[i]->source->root;
        const bool is_array = dc_json_kind_of(root) == DC_JSON_ARRAY;
        for (uint32_t j = 0; root && j < (is_array ? root->count : 1); j++) {
            const dc_json *entry = is_array ? &root->items[j] : root;
            const dc__map_entry *found = dc__map_find(&indices, &entry->at, sizeof entry->at);
            if (found) {
                outlines->patch_alls[found->number] = entry;
            }
        }
    }
}

static const dc_json *patch_all_at(dc__outlines *outlines, uint32_t index) {
    if (!outlines->patch_alls) {
        find_patch_alls(outlines);
    }
    return outlines->patch_alls[index];
}

static const dc__shape *shape_of_prefab(const dc__outlines *outlines, uint32_t id) {
    const dc__prefab *prefab = id ? dc__catalog_prefab(outlines->catalog, id) : NULL;
    return prefab && !prefab->is_past_limit && !prefab->reaches_loop ? prefab->inherited : NULL;
}

/* A child that only a choice brings has no slot, and goes by the last prefab that it extends. */
static const dc__shape *shape_of_child(const dc__outlines *outlines, const dc__outline *child) {
    const dc__shape *parent = child->parent->shape;
    const uint32_t slot = parent && child->name
                              ? dc__shape_find_slot(parent, child->name, strlen(child->name))
                              : DC__NONE;
    if (slot != DC__NONE) {
        return parent->groups[parent->slots->items[slot].group].shape;
    }
    uint32_t count = 0;
    const dc_json *parents =
        dc__json_one_or_many(dc_json_find(dc__child_layer(child->definition), "extends"), &count);
    return shape_of_prefab(outlines,
                           count ? find_prefab(outlines, dc_json_string(&parents[count - 1])) : 0);
}

static bool matches(dc__outlines *outlines, uint32_t index, const dc__shape *shape) {
    return shape && patch_all_at(outlines, index) &&
           dc__patch_all_matches(outlines->resolver, &outlines->catalog->patch_alls.items[index],
                                 shape);
}

/* The first concrete prefab that an entry matches, or 0. */
static uint32_t first_match(dc__outlines *outlines, const dc_json *entry) {
    const dc__catalog *catalog = outlines->catalog;
    for (uint32_t i = 0; i < catalog->patch_alls.count; i++) {
        const dc_json *known = patch_all_at(outlines, i);
        const bool is_same =
            dc_json_equal(dc_json_find(known, "patch_all"), dc_json_find(entry, "patch_all"));
        for (uint32_t id = 1; is_same && id < catalog->index->names.count; id++) {
            if (catalog->index->names.entries[id].defined &&
                !catalog->index->prefabs[id].abstract &&
                matches(outlines, i, shape_of_prefab(outlines, id))) {
                return id;
            }
        }
    }
    return 0;
}

/* Outlines */

static void add_patch_alls(dc__outlines *outlines, dc__outline *outline) {
    const uint32_t count = outlines->catalog->patch_alls.count;
    if (count > 0) {
        outline->shape = outline->definition
                             ? shape_of_child(outlines, outline)
                             : shape_of_prefab(outlines, find_prefab(outlines, outline->name));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (matches(outlines, i, outline->shape) &&
            dc__outline_height(outline, patch_all_at(outlines, i)) == DC__NONE) {
            DC__PUSH(outlines->arena, &outline->layers,
                     (dc__written_layer){patch_all_at(outlines, i)});
        }
    }
}

static dc__outline *finish(dc__outlines *outlines, dc__outline *outline) {
    add_patch_alls(outlines, outline);
    const uint32_t count = outline->layers.count;
    for (uint32_t i = 0; i < count; i++) {
        const dc_json *sets = dc__layer_part(outline->layers.items[i], "states");
        for (uint32_t set = 0; sets && set < sets->count; set++) {
            for (size_t j = 0; j < dc_json_count(&sets->items[set]); j++) {
                const dc__written_layer choice = {&sets->items[set].items[j]};
                DC__PUSH(outlines->arena, &outline->layers, choice);
            }
        }
    }
    return outline;
}

dc__outline *dc__outline_of_prefab(dc__outlines *outlines, const char *name) {
    const uint32_t id = find_prefab(outlines, name);
    if (!id) {
        return NULL;
    }
    dc__outline *outline =
        open_outline(outlines, dc__names_text(&outlines->catalog->index->names, id));
    add_prefab(outlines, outline, id, 0);
    return finish(outlines, outline);
}

dc__outline *dc__outline_of_entry(dc__outlines *outlines, const dc_json *entry, const char *name) {
    const bool is_for_all = dc_json_find(entry, "patch_all") != NULL;
    const uint32_t id = is_for_all ? first_match(outlines, entry) : find_prefab(outlines, name);
    name = is_for_all && id ? dc__names_text(&outlines->catalog->index->names, id) : name;
    dc__outline *outline = open_outline(outlines, name);
    if (is_for_all || dc_json_find(entry, "patch")) {
        add_prefab(outlines, outline, id, 0);
    }
    if (dc__outline_height(outline, entry) == DC__NONE) {
        add_layer(outlines, outline, entry, 0);
    }
    if (id && outlines->visits[id] != outlines->visit) {
        add_entries(outlines, outline, id, 1, 0);
    }
    return finish(outlines, outline);
}

uint32_t dc__outline_height(const dc__outline *outline, const dc_json *layer) {
    for (uint32_t i = outline->layers.count; i > 0; i--) {
        if (outline->layers.items[i - 1].json == layer) {
            return i;
        }
    }
    return DC__NONE;
}

/* Children */

static void index_member(dc__arena *arena, dc__map *index, const char *key, size_t length,
                         const dc_json *member) {
    dc__map_entry *entry = dc__map_put(arena, index, key, length);
    if (!entry->pointer) {
        entry->pointer = DC__NEW(arena, member_list);
    }
    member_list *members = entry->pointer;
    DC__PUSH(arena, members, member);
}

/* The members whose key starts with this step, or that have it as an earlier key. */
static member_list members_under(dc__outlines *outlines, const dc_json *object, const char *key) {
    if (!object) {
        return (member_list){0};
    }
    dc__arena *arena = outlines->arena;
    const uintptr_t address = (uintptr_t)object;
    dc__map_entry *known = dc__map_put_copy(arena, &outlines->indices, &address, sizeof address);
    const bool is_new = !known->pointer;
    if (is_new) {
        known->pointer = DC__NEW(arena, dc__map);
    }
    for (uint32_t i = 0; is_new && i < object->count; i++) {
        const dc_json *member = &object->items[i];
        if (dc__json_is_comment(member->key)) {
            continue;
        }
        index_member(arena, known->pointer, member->key, strcspn(member->key, "/"), member);
        uint32_t count = 0;
        const dc_json *was =
            dc__json_one_or_many(dc_json_find(dc__child_layer(member), "was"), &count);
        for (uint32_t j = 0; j < count && was[j].kind == DC_JSON_STRING; j++) {
            index_member(arena, known->pointer, was[j].string, was[j].count, member);
        }
    }
    const dc__map_entry *found = dc__map_find_text(known->pointer, key);
    return found ? *(const member_list *)found->constant : (member_list){0};
}

typedef struct defined_child {
    const dc_json *member;
    uint32_t layer;
} defined_child;

/* The last definition with this key or, if `earlier` allows, this earlier key. */
static defined_child find_definition(dc__outlines *outlines, const dc__outline *parent,
                                     const char *key, uint32_t layer_count, bool earlier) {
    for (uint32_t i = layer_count; i-- > 0;) {
        const member_list members =
            members_under(outlines, dc__layer_part(parent->layers.items[i], "children"), key);
        for (uint32_t j = 0; j < members.count; j++) {
            if (earlier || strcmp(members.items[j]->key, key) == 0) {
                return (defined_child){members.items[j], i};
            }
        }
    }
    return (defined_child){0};
}

/* `path` starts with the child's own step. */
static void add_override(dc__outlines *outlines, dc__outline *child, const dc_json *override,
                         const char *path) {
    const char *slash = strchr(path, '/');
    child->is_removed |= !slash && override->kind == DC_JSON_NULL;
    DC__PUSH(outlines->arena, &child->layers,
             (dc__written_layer){override, slash ? slash + 1 : NULL});
}

static void add_overrides(dc__outlines *outlines, dc__outline *child, dc__written_layer layer,
                          const char *key) {
    if (layer.rest && strcspn(layer.rest, "/") == strlen(key) &&
        strncmp(layer.rest, key, strlen(key)) == 0) {
        add_override(outlines, child, layer.json, layer.rest);
    }
    const member_list members = members_under(outlines, dc__layer_part(layer, "overrides"), key);
    for (uint32_t i = 0; i < members.count; i++) {
        add_override(outlines, child, members.items[i], members.items[i]->key);
    }
}

static dc__outline *build_child(dc__outlines *outlines, dc__outline *parent, defined_child defined,
                                uint32_t layer_count) {
    dc__outline *child = open_outline(outlines, defined.member->key);
    child->parent = parent;
    child->definition = defined.member;
    const dc_json *own = dc__child_layer(defined.member);
    add_layer(outlines, child, own, 0);
    uint32_t count = 0;
    const dc_json *was = dc__json_one_or_many(dc_json_find(own, "was"), &count);
    for (uint32_t i = defined.layer; i < layer_count; i++) {
        add_overrides(outlines, child, parent->layers.items[i], child->name);
        for (uint32_t j = 0; j < count && was[j].kind == DC_JSON_STRING; j++) {
            if (!find_definition(outlines, parent, was[j].string, i + 1, false).member) {
                add_overrides(outlines, child, parent->layers.items[i], was[j].string);
            }
        }
    }
    return finish(outlines, child);
}

dc__outline *dc__outline_child(dc__outlines *outlines, dc__outline *parent, const char *key,
                               uint32_t layer_count) {
    const bool is_final = layer_count >= parent->layers.count;
    const dc__map_entry *known = is_final ? dc__map_find_text(&parent->children, key) : NULL;
    if (known) {
        return known->pointer;
    }
    layer_count = is_final ? parent->layers.count : layer_count;
    defined_child defined = find_definition(outlines, parent, key, layer_count, false);
    if (!defined.member) {
        defined = find_definition(outlines, parent, key, layer_count, true);
        return defined.member
                   ? dc__outline_child(outlines, parent, defined.member->key, layer_count)
                   : NULL;
    }
    dc__outline *child = build_child(outlines, parent, defined, layer_count);
    if (is_final) {
        dc__map_put_text(outlines->arena, &parent->children, child->name)->pointer = child;
    }
    return child;
}
