/* Writes a stage: its ids, origins, instances and rows, then the definitions that those used. */
#include "save/check.h"
#include "save/definitions.h"
#include "save/states.h"
#include "spawn/linker.h"
#include "store/tree.h"

#include <assert.h>

typedef struct saver {
    dc__writer *writer;
    const dc__stage *stage;
    dc__definition_tables tables;
    uint32_t *origin_rows; /* by origin */
} saver;

static void write_count(dc__writer *writer, const char *key, uint64_t number) {
    dc__write_key(writer, key);
    dc__write_uint(writer, number);
}

static void open_array(dc__writer *writer, const char *key) {
    dc__write_key(writer, key);
    dc__write_open(writer, '[');
}

static void write_header(dc__scope *scope, const saver *save, uint64_t tick,
                         dc__scene_options scene_options) {
    dc__writer *writer = save->writer;
    const dc__store *store = save->stage->store;
    write_count(writer, "diecast_save", DC__SAVE_VERSION);
    write_count(writer, "tick", tick);
    write_count(writer, "serial", save->stage->serial);
    if (scene_options.scene) {
        dc__write_key(writer, "scene");
        dc__write_string(writer, scene_options.scene);
    }
    if (scene_options.seed) {
        write_count(writer, "seed", *scene_options.seed);
    }
    dc__write_key(writer, "has_scene");
    dc__write_bool(writer, save->stage->has_scene);
    dc__write_key(writer, "root");
    dc__write_entity(writer, dc__tree_root(store));
    write_count(writer, "indexes", dc__store_index_count(store));
    const uint32_t free_count = dc__store_free_id_count(store);
    dc_entity *free_ids = DC__NEW_ARRAY(&scope->arena, dc_entity, free_count);
    dc__store_peek_ids(store, free_count, free_ids);
    open_array(writer, "free");
    for (uint32_t i = 0; i < free_count; i++) {
        dc__write_entity(writer, free_ids[i]);
    }
    dc__write_close(writer, ']');
    const dc__names *prefabs = save->stage->project->prefab_names;
    open_array(writer, "prefabs");
    for (uint32_t id = 1; id < prefabs->count; id++) {
        if (prefabs->entries[id].successor == id) {
            dc__write_string(writer, prefabs->entries[id].text);
        }
    }
    dc__write_close(writer, ']');
}

static void write_given(saver *save, const dc__kept_given *given) {
    dc__writer *writer = save->writer;
    dc__write_key(writer, "given");
    dc__given_write(writer, &given->root);
    if (given->layer) {
        dc__write_key(writer, "layer");
        dc__write_string(writer, given->layer);
    }
    dc__save_write_selection(writer, given->selection);
    if (given->became) {
        dc__write_key(writer, "became");
        dc__write_string(writer, dc__names_text(save->stage->project->prefab_names, given->became));
    }
    open_array(writer, "defaults");
    for (uint32_t i = 0; i < given->defaults.count; i++) {
        dc__write_uint(writer, dc__definitions_add_part(&save->tables, given->defaults.items[i]));
    }
    dc__write_close(writer, ']');
}

static void write_origins(saver *save) {
    dc__writer *writer = save->writer;
    const dc__origins *origins = &save->stage->origins;
    open_array(writer, "origins");
    for (uint32_t i = 1, row = 0; i < origins->count; i++) {
        const dc__origin *origin = &origins->items[i];
        if (origin->users == 0) {
            continue;
        }
        save->origin_rows[i] = row++;
        dc__write_open(writer, '{');
        dc__write_key(writer, "prefab");
        dc__write_string(writer,
                         dc__names_text(save->stage->project->prefab_names, origin->prefab));
        write_count(writer, "shape", dc__definitions_add_shape(&save->tables, origin->shape));
        write_count(writer, "seed", origin->seed);
        if (origin->is_branch) {
            dc__write_key(writer, "branch");
            dc__write_string(writer, origin->is_placed ? "placed" : "own");
        }
        if (origin->given) {
            write_given(save, origin->given);
        }
        dc__write_close(writer, '}');
    }
    dc__write_close(writer, ']');
}

/* A branch is written where its link is. */
static void write_instance(const saver *save, const dc__instance *instance) {
    dc__writer *writer = save->writer;
    const dc__origins *origins = &save->stage->origins;
    assert(instance->entities);
    dc__write_open(writer, '{');
    write_count(writer, "origin", save->origin_rows[instance->origin]);
    write_count(writer, "serial", instance->serial);
    open_array(writer, "entities");
    for (uint32_t i = 0; i < origins->items[instance->origin].shape->size; i++) {
        const dc_entity listed = instance->entities[i];
        if (dc__is_link(listed)) {
            write_instance(save, &origins->instances[dc__link_target(listed)]);
        } else {
            dc__write_entity(writer, listed);
        }
    }
    dc__write_close(writer, ']');
    dc__write_close(writer, '}');
}

static void write_instances(const saver *save) {
    const dc__origins *origins = &save->stage->origins;
    open_array(save->writer, "instances");
    for (uint32_t i = 0; i < origins->instance_count; i++) {
        if (origins->instances[i].entities && !origins->instances[i].host) {
            write_instance(save, &origins->instances[i]);
        }
    }
    dc__write_close(save->writer, ']');
}

static void write_links(const saver *save, dc_entity entity) {
    dc__writer *writer = save->writer;
    const dc__store *store = save->stage->store;
    const dc__child_name name = dc__tree_name(store, entity);
    if (name.key) {
        dc__write_key(writer, "name");
        dc__write_string(writer, name.key->data);
    }
    if (name.key && name.copy != DC__NONE) {
        write_count(writer, "copy", name.copy);
    }
    if (!dc__tree_first_child(store, entity).bits) {
        return;
    }
    uint32_t defined = 0;
    open_array(writer, "children");
    for (dc_entity child = dc__tree_first_child(store, entity); child.bits;
         child = dc__tree_next_sibling(store, child)) {
        dc__write_entity(writer, child);
        defined += dc__tree_is_defined(store, child);
    }
    dc__write_close(writer, ']');
    write_count(writer, "defined", defined);
}

static void write_row(saver *save, dc__row row, dc__id_list components, const uint32_t *type_rows) {
    dc__writer *writer = save->writer;
    const dc__store *store = save->stage->store;
    const dc_entity entity = *dc__store_entity_at(store, row);
    const dc__tag tag = *dc__store_tag_at(store, row);
    dc__write_open(writer, '{');
    dc__write_key(writer, "id");
    dc__write_entity(writer, entity);
    if (tag.owner && tag.owner < DC__INSTANCE_TAG) {
        write_count(writer, "origin", save->origin_rows[tag.owner]);
        write_count(writer, "serial", tag.detail);
    }
    write_links(save, entity);
    bool any_disabled = false;
    open_array(writer, "values");
    for (uint32_t column = 0; column < components.count; column++) {
        dc__save_write_value(&save->tables.blocks, writer, type_rows[column],
                             dc__store_layout(store, components.items[column])->type,
                             dc__store_value(store, row, column));
        any_disabled |= !dc__store_is_enabled(store, row, column);
    }
    dc__write_close(writer, ']');
    if (any_disabled) {
        open_array(writer, "disabled");
        for (uint32_t column = 0; column < components.count; column++) {
            if (!dc__store_is_enabled(store, row, column)) {
                dc__write_uint(writer, column);
            }
        }
        dc__write_close(writer, ']');
    }
    dc__write_close(writer, '}');
}

/* An empty archetype counts too: its place in the order decides how later entities are iterated. */
static void write_archetype(saver *save, uint32_t archetype) {
    dc__writer *writer = save->writer;
    const dc__store *store = save->stage->store;
    const dc__id_list components = dc__store_components(store, archetype);
    for (uint32_t i = 0; i < components.count; i++) {
        if (!dc__store_layout(store, components.items[i])->type) {
            return;
        }
    }
    dc__write_open(writer, '{');
    uint32_t *type_rows = DC__NEW_ARRAY(&save->tables.scope->arena, uint32_t, components.count);
    open_array(writer, "types");
    for (uint32_t i = 0; i < components.count; i++) {
        const uint32_t id = components.items[i];
        type_rows[i] =
            dc__definitions_add_type(&save->tables, id, dc__store_layout(store, id)->type);
        dc__write_uint(writer, type_rows[i]);
    }
    dc__write_close(writer, ']');
    open_array(writer, "entities");
    for (dc__row row = {archetype, 0}; row.index < dc__store_row_count(store, archetype);
         row.index++) {
        write_row(save, row, components, type_rows);
    }
    dc__write_close(writer, ']');
    dc__write_close(writer, '}');
}

/* What picks and expressions gave one entity: rows of a part, the instance's key and the value. */
static void record_entity(saver *save, dc__provenance from) {
    dc__scope *scope = save->tables.scope;
    const dc__instance_node root = dc__provenance_root(&scope->temp, from);
    const dc__instance_node *node =
        dc__instance_node_at(dc__instance_chain_new(&scope->temp, root), from.index);
    const dc__instance_linker links =
        dc__instance_linker_at(save->stage, from.entities, from.origin->is_scene);
    for (uint32_t i = 0; i < node->shape->part_count; i++) {
        const dc__part *part = node->shape->parts[i];
        if (dc__part_is_recorded(part)) {
            /* The table of blocks looks at them until the end. */
            const dc__image value = dc__image_keep(
                &scope->arena, part->type,
                (dc__image){dc__instance_node_recall(scope, node, part, &links.linker)});
            dc__write_open(save->writer, '[');
            dc__write_uint(save->writer, dc__definitions_add_part(&save->tables, part));
            dc__write_uint(save->writer, node->key);
            dc__save_write_value(&save->tables.blocks, save->writer,
                                 dc__definitions_add_type(&save->tables, part->id, part->type),
                                 part->type, value.bytes);
            dc__write_close(save->writer, ']');
        }
    }
}

static void write_recorded(saver *save) {
    const dc__store *store = save->stage->store;
    dc__arena *temp = &save->tables.scope->temp;
    bool has_any = false;
    for (uint32_t i = 0; i < save->tables.parts.count; i++) {
        has_any |= dc__part_is_recorded(save->tables.parts.items[i]);
    }
    if (!has_any) {
        return;
    }
    open_array(save->writer, "recorded");
    for (dc__row row = {0}; row.archetype < dc__store_archetype_count(store); row.archetype++) {
        for (row.index = 0; row.index < dc__store_row_count(store, row.archetype); row.index++) {
            const dc__provenance from =
                dc__provenance_of(&save->stage->origins, store, *dc__store_entity_at(store, row));
            const dc__arena_mark mark = dc__arena_save(temp);
            if (from.origin && from.origin->shape->has_fixups) {
                record_entity(save, from);
            }
            dc__arena_rewind(temp, mark);
        }
    }
    dc__write_close(save->writer, ']');
}

void dc__save_write(dc__scope *scope, dc__writer *writer, const dc__stage *stage, uint64_t tick,
                    dc__scene_options scene_options) {
    saver save = {writer,
                  stage,
                  {scope, stage, {scope, stage->project->prefab_names}},
                  DC__NEW_ARRAY(&scope->arena, uint32_t, stage->origins.count)};
    dc__write_open(writer, '{');
    write_header(scope, &save, tick, scene_options);
    write_origins(&save);
    write_instances(&save);
    open_array(writer, "archetypes");
    for (uint32_t archetype = 0; archetype < dc__store_archetype_count(stage->store); archetype++) {
        write_archetype(&save, archetype);
    }
    dc__write_close(writer, ']');
    write_recorded(&save);
    dc__definitions_write(&save.tables, writer);
    dc__write_key(writer, "check");
    const dc__save_check check = dc__save_check_of(writer->data, writer->length);
    dc__write_string(writer, check.text);
    dc__write_close(writer, '}');
    dc__write_bytes(writer, "\n", 1);
}
