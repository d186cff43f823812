/* A resolved prefab, with its descendants. */
#include "describe/describe.h"
#include "merge/image_text.h"
#include "shape/instance_node.h"
#include "spawn/selection.h"

#include <stdlib.h>

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void dc__describe_names(dc__writer *writer, const char **names, size_t count) {
    qsort(names, count, sizeof *names, by_text);
    dc__write_open(writer, '[');
    for (size_t i = 0; i < count; i++) {
        dc__write_string(writer, names[i]);
    }
    dc__write_close(writer, ']');
}

static void write_components(dc__scope *scope, dc__writer *writer, const dc__instance_node *node,
                             const dc__value_style *style) {
    const dc__shape *shape = node->shape;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const char **disabled = DC__NEW_ARRAY(&scope->temp, const char *, shape->part_count);
    size_t disabled_count = 0;
    dc__write_key(writer, "components");
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const dc__part *part = shape->parts[i];
        dc__image image = part->image;
        void *value = dc__arena_copy(&scope->temp, image.bytes, part->type->size);
        dc__instance_node_place(node, part, value);
        image.bytes = value;
        dc__write_key(writer, part->name);
        dc__describe_image(writer, part->type, &image, style);
        if (!part->enabled) {
            disabled[disabled_count++] = part->name;
        }
    }
    dc__write_close(writer, '}');
    dc__write_key(writer, "disabled");
    dc__describe_names(writer, disabled, disabled_count);
    dc__arena_rewind(&scope->temp, mark);
}

typedef struct describer {
    dc__scope *scope;
    dc__writer *writer;
    dc__value_style style;
    dc__map built; /* the children that a document already has, by their groups and slots */
} describer;

static void write_entity(describer *work, const dc__instance_node *node);

static void write_children(describer *work, const dc__instance_node *node) {
    const dc__shape *shape = node->shape;
    dc__writer *writer = work->writer;
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        const dc__instance_node child = dc__instance_node_child(node, slot, 0);
        dc__write_key(writer, slot->key->data);
        dc__write_open(writer, '{');
        if (shape->groups[slot->group].count != DC__NONE) {
            dc__write_key(writer, "count");
            dc__write_uint(writer, shape->groups[slot->group].count);
        }
        write_entity(work, &child);
        dc__write_close(writer, '}');
    }
    dc__write_close(writer, '}');
}

/* A document shares what the shapes share, or nesting would make it exponentially larger. */
static void write_entity(describer *work, const dc__instance_node *node) {
    dc__json_builder *builder = work->writer->builder;
    dc__arena *arena = &work->scope->arena;
    write_components(work->scope, work->writer, node, &work->style);
    if (node->shape->states) {
        dc__write_key(work->writer, "states");
        dc__write_choices(work->writer, node->shape);
    }
    dc__write_key(work->writer, "children");
    if (!builder || !node->shape->slots) {
        write_children(work, node);
        return;
    }
    const void *const key[] = {node->shape->groups, node->shape->slots};
    const dc_json *known = dc__map_put_copy(arena, &work->built, key, sizeof key)->constant;
    if (known) {
        dc__build_value(builder, *known);
        return;
    }
    write_children(work, node);
    dc__map_put_copy(arena, &work->built, key, sizeof key)->constant =
        dc__arena_copy(arena, &builder->pending.items[builder->pending.count - 1], sizeof(dc_json));
}

void dc__describe_prefab(dc__scope *scope, dc__writer *writer, const dc__described *about) {
    const dc__prefab *prefab = about->prefab;
    describer work = {scope, writer, dc__stage_style(about->stage)};
    dc__write_open(writer, '{');
    dc__write_key(writer, "name");
    dc__write_string(writer, prefab->name);
    write_entity(&work, &(dc__instance_node){.shape = prefab->shape});
    dc__write_close(writer, '}');
}
