/* A live entity, with its place in the tree and its components. */
#include "describe/describe.h"
#include "spawn/selection.h"
#include "store/path.h"
#include "store/tree.h"

static const char *entity_text(dc__scope *scope, const dc__described *about,
                               size_t (*formatter)(const dc__store *, dc_entity, char *)) {
    const size_t length = formatter(about->stage->store, about->entity, NULL);
    char *text = length ? dc__arena_alloc(&scope->temp, length + 1) : NULL;
    if (text) {
        formatter(about->stage->store, about->entity, text);
    }
    return text;
}

static void write_components(dc__scope *scope, dc__writer *writer, const dc__stage *stage,
                             dc__row row) {
    const dc__id_list components = dc__store_components(stage->store, row.archetype);
    const dc__value_style style = dc__stage_style(stage);
    const char **disabled = DC__NEW_ARRAY(&scope->temp, const char *, components.count);
    size_t disabled_count = 0;
    dc__write_key(writer, "components");
    dc__write_open(writer, '{');
    for (uint32_t column = 0; column < components.count; column++) {
        const uint32_t id = components.items[column];
        const char *name = dc__names_text(&stage->project->schemas->names, id);
        dc__write_key(writer, name);
        dc__value_write(writer, dc__store_layout(stage->store, id)->type,
                        dc__store_value(stage->store, row, column), &style);
        if (!dc__store_is_enabled(stage->store, row, column)) {
            disabled[disabled_count++] = name;
        }
    }
    dc__write_close(writer, '}');
    dc__write_key(writer, "disabled");
    dc__describe_names(writer, disabled, disabled_count);
}

void dc__describe_entity(dc__scope *scope, dc__writer *writer, const dc__described *about) {
    const dc__stage *stage = about->stage;
    const dc__store *store = stage->store;
    dc__write_open(writer, '{');
    dc__write_key(writer, "id");
    dc__write_entity(writer, about->entity);
    dc__write_key(writer, "name");
    dc__write_string(writer, entity_text(scope, about, dc__tree_format_name));
    dc__write_key(writer, "path");
    dc__write_string(writer, entity_text(scope, about, dc__tree_format_path));
    dc__write_key(writer, "prefab");
    dc__write_string(writer, dc__names_text(dc__stage_style(stage).prefabs,
                                            dc__stage_prefab_of(stage, about->entity)));
    dc__write_key(writer, "parent");
    dc__write_entity(writer, dc__tree_parent(store, about->entity));
    dc__write_key(writer, "children");
    dc__write_open(writer, '[');
    for (dc_entity child = dc__tree_first_child(store, about->entity); child.bits;
         child = dc__tree_next_sibling(store, child)) {
        dc__write_entity(writer, child);
    }
    dc__write_close(writer, ']');
    write_components(scope, writer, stage, dc__store_row(store, about->entity));
    dc__write_key(writer, "states");
    dc__write_choices(
        writer, dc__provenance_shape(dc__provenance_of(&stage->origins, store, about->entity)));
    dc__write_close(writer, '}');
}
