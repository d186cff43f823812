/* A prefab file: its prefabs, patches and constants, and the layers within them. */
#include "mention/walk.h"

#include "base/hash.h"
#include "os/path.h"

static void walk_layer(dc__walk *walk, const dc_json *layer);

static void walk_below(dc__walk *walk, dc__outline *entity, const dc_json *layer) {
    const dc__site outer = walk->site;
    walk->site.entity = entity;
    walk_layer(walk, layer);
    walk->site = outer;
}

/* One that takes the place of another is joined with it, since it has to keep that key. */
static void define_child(dc__walk *walk, const dc_json *member, uint32_t height) {
    dc__mention mention = dc__mention_of(member, true);
    mention.role = DC__DEFINES;
    mention.holder = dc__child_layer(member);
    mention.parent = walk->site.entity;
    dc__walk_tell(walk, mention,
                  (dc__symbol){DC__SYMBOL_CHILD, member->key, dc__json_key_at(member)});
    const dc__outline *below =
        height > 1 ? dc__outline_child(&walk->outlines, mention.parent, member->key, height - 1)
                   : NULL;
    if (below && !below->is_removed && strcmp(below->name, member->key) == 0) {
        mention.role = DC__JOINS;
        dc__walk_tell(
            walk, mention,
            (dc__symbol){DC__SYMBOL_CHILD, below->name, dc__json_key_at(below->definition)});
    }
}

static void walk_children(dc__walk *walk, const dc_json *children, uint32_t height) {
    dc__outline *parent = walk->site.entity;
    for (uint32_t i = 0; children && i < children->count; i++) {
        const dc_json *member = &children->items[i];
        if (dc__walk_enters(walk, children, i)) {
            define_child(walk, member, height);
            walk_below(walk,
                       parent ? dc__outline_child(&walk->outlines, parent, member->key, height)
                              : NULL,
                       dc__child_layer(member));
        }
    }
}

static void walk_count(dc__walk *walk, const dc_json *count) {
    const dc__site outer = walk->site;
    if (dc_json_kind_of(count) == DC_JSON_OBJECT) {
        walk->site.statement = count;
        dc__walk_tell(walk, (dc__mention){.token = count}, (dc__symbol){DC__SYMBOL_VALUE});
        dc__walk_value(walk, count, NULL);
    }
    walk->site = outer;
}

static void walk_layer(dc__walk *walk, const dc_json *layer) {
    const dc__written_layer written = {layer};
    const uint32_t height = walk->site.entity ? dc__outline_height(walk->site.entity, layer) : 0;
    dc__walk_names(walk, dc_json_find(layer, "extends"), DC__SYMBOL_PREFAB);
    walk_count(walk, dc_json_find(layer, "count"));
    dc__walk_components(walk, dc_json_find(layer, "components"));
    walk_children(walk, dc__layer_part(written, "children"), height);
    const dc_json *overrides = dc__layer_part(written, "overrides");
    for (uint32_t i = 0; overrides && i < overrides->count; i++) {
        const dc_json *member = &overrides->items[i];
        if (dc__walk_enters(walk, overrides, i)) {
            walk_below(walk, dc__walk_override_path(walk, member, height), member);
        }
    }
    dc__walk_states(walk, dc_json_find(layer, "states"), walk_layer);
    dc__walk_choices(walk, dc_json_find(layer, "start_in"));
}

/* `result` is what the value has come to, or null. */
static void walk_constant(dc__walk *walk, const dc_json *value, const dc_json *result) {
    const dc_json *expression = dc_json_find(value, "$expr");
    walk->site.constant = result;
    dc__walk_tell(walk, (dc__mention){.token = value}, (dc__symbol){DC__SYMBOL_VALUE});
    dc__walk_expression(walk, expression, NULL);
    for (uint32_t i = 0; !expression && i < dc_json_count(value); i++) {
        const dc_json *item = &value->items[i];
        if (dc__walk_is_in_focus(walk, value, i)) {
            walk_constant(walk, item,
                          item->key ? dc_json_find(result, item->key) : dc_json_item(result, i));
        }
    }
}

static void walk_constants(dc__walk *walk, const dc_json *constants) {
    for (uint32_t i = 0; constants->kind == DC_JSON_OBJECT && i < constants->count; i++) {
        const dc_json *member = &constants->items[i];
        if (!dc__walk_enters(walk, constants, i)) {
            continue;
        }
        const dc__constant *constant =
            dc__constants_find(walk->project->catalog->constants, member->key);
        dc__mention mention = dc__mention_of(member, true);
        mention.role = !constant || constant->stated == member ? DC__DEFINES : DC__USES;
        dc__walk_tell(walk, mention, dc__constant_symbol(walk->project, member->key));
        walk_constant(walk, member, constant ? constant->value : NULL);
    }
}

/* Returns the prefab's name, or null. */
static const char *define_prefab(dc__walk *walk, const dc_json *entry) {
    const dc_json *name = dc_json_find(entry, "name");
    dc__mention mention = {.token = entry, .spelling = DC__SPELT_BY_FILE};
    if (dc_json_string(name)) {
        mention = dc__mention_of(name, false);
    } else if (entry == walk->source->root) {
        mention.written = dc__path_stem(&walk->scope->arena, walk->source->path, "prefab");
    } else {
        return NULL;
    }
    mention.role = DC__DEFINES;
    mention.holder = entry;
    dc__walk_tell(walk, mention, dc__prefab_symbol(walk->project, mention.written));
    return mention.written;
}

static void walk_entry(dc__walk *walk, const dc_json *entry) {
    const dc_json *constants = dc_json_find(entry, "constants");
    const dc_json *patch = dc_json_find(entry, "patch");
    const dc_json *matches = dc_json_find(entry, "patch_all");
    walk->site = (dc__site){0};
    if (constants) {
        walk_constants(walk, constants);
        return;
    }
    dc__walk_names(walk, patch, DC__SYMBOL_PREFAB);
    dc__walk_query(walk, matches);
    walk->site.owner = patch || matches ? dc_json_string(patch) : define_prefab(walk, entry);
    walk->site.entity = dc__outline_of_entry(&walk->outlines, entry, walk->site.owner);
    walk_layer(walk, entry);
}

void dc__walk_prefabs(dc__walk *walk, const dc__source *source) {
    const dc_json *root = source->root;
    walk->source = source;
    if (root->kind == DC_JSON_OBJECT) {
        walk_entry(walk, root);
    }
    for (uint32_t i = 0; root->kind == DC_JSON_ARRAY && i < root->count; i++) {
        if (root->items[i].kind == DC_JSON_OBJECT && dc__walk_enters(walk, root, i)) {
            walk_entry(walk, &root->items[i]);
        }
    }
    walk->site = (dc__site){0};
}

/* In place */

typedef struct placing {
    dc__walk *walk;
    dc__map
        done; /* by a hash of its layers: an entity whose paths stay below it, or one under way */
} placing;

static void place_layers(const placing *work, dc__outline *entity) {
    dc__walk *walk = work->walk;
    walk->site = (dc__site){.entity = entity};
    for (uint32_t i = 0; i < entity->layers.count; i++) {
        const dc__written_layer layer = entity->layers.items[i];
        const dc_json *children = dc__layer_part(layer, "children");
        const dc_json *overrides = dc__layer_part(layer, "overrides");
        dc__walk_components(walk, dc__layer_part(layer, "components"));
        for (uint32_t j = 0; children && j < children->count; j++) {
            if (dc__walk_enters(walk, children, j)) {
                define_child(walk, &children->items[j], i + 1);
            }
        }
        for (uint32_t j = 0; overrides && j < overrides->count; j++) {
            if (dc__walk_enters(walk, overrides, j)) {
                dc__walk_override_path(walk, &overrides->items[j], i + 1);
            }
        }
    }
}

static dc__map_entry *done_entry(placing *work, const dc__outline *entity) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < entity->layers.count; i++) {
        const dc__written_layer layer = entity->layers.items[i];
        hash = dc__hash_mix(dc__hash_mix(hash, (uintptr_t)layer.json), (uintptr_t)layer.rest);
    }
    return dc__map_put_copy(&work->walk->scope->arena, &work->done, &hash, sizeof hash);
}

/* Returns how far the paths in and below it climb above it. */
static uint32_t place_entity(placing *work, dc__outline *entity, uint32_t depth) {
    dc__walk *walk = work->walk;
    if (depth > walk->project->catalog->limits.child_depth || done_entry(work, entity)->number++) {
        return 0;
    }
    walk->reach = 0;
    place_layers(work, entity);
    uint32_t reach = walk->reach;
    for (uint32_t i = 0; i < entity->layers.count; i++) {
        const dc_json *children = dc__layer_part(entity->layers.items[i], "children");
        for (uint32_t j = 0; children && j < children->count; j++) {
            const dc_json *member = &children->items[j];
            dc__outline *child = dc__outline_child(&walk->outlines, entity, member->key, DC__NONE);
            const uint32_t below =
                child && child->definition == member ? place_entity(work, child, depth + 1) : 0;
            reach = below > reach ? below - 1 : reach;
        }
    }
    done_entry(work, entity)->number = reach == 0;
    return reach;
}

static bool has_children(const dc__outline *entity) {
    bool found = false;
    for (uint32_t i = 0; !found && i < entity->layers.count; i++) {
        found = dc__layer_part(entity->layers.items[i], "children") != NULL;
    }
    return found;
}

void dc__walk_children_in_place(dc__walk *walk) {
    const dc__catalog *catalog = walk->project->catalog;
    placing work = {walk};
    dc__outline *scene = walk->scene;
    walk->is_in_place = true;
    for (uint32_t id = 1; id < catalog->index->names.count; id++) {
        const dc__prefab *prefab = dc__catalog_prefab(catalog, id);
        const bool is_sound = prefab && !prefab->reaches_loop && !prefab->is_past_limit;
        walk->scene = is_sound ? dc__outline_of_prefab(&walk->outlines, prefab->name) : NULL;
        if (walk->scene && has_children(walk->scene)) {
            place_entity(&work, walk->scene, 0);
        }
    }
    walk->is_in_place = false;
    walk->scene = scene;
    walk->site = (dc__site){0};
}
