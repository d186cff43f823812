/* Gathers the definitions that a stage's entities follow, and writes them as a save's tables. */
#include "save/definitions.h"
#include "save/states.h"
#include "schema/member.h"

/* Rows count from 1 here, so that a new entry is 0. */
static uint64_t *number_of(dc__definition_tables *tables, const void *subject, uint32_t component) {
    const uintptr_t key[] = {(uintptr_t)subject, component};
    return &dc__map_put_copy(&tables->scope->arena, &tables->numbers, key, sizeof key)->number;
}

uint32_t dc__definitions_add_type(dc__definition_tables *tables, uint32_t component,
                                  const dc_type *type) {
    uint64_t *number = number_of(tables, type, component);
    if (*number == 0) {
        DC__PUSH(&tables->scope->arena, &tables->types, type);
        DC__PUSH(&tables->scope->arena, &tables->components, component);
        *number = tables->types.count;
    }
    return (uint32_t)*number - 1;
}

uint32_t dc__definitions_add_part(dc__definition_tables *tables, const dc__part *part) {
    dc__definitions_add_type(tables, part->id, part->type);
    uint64_t *number = number_of(tables, part, 0);
    if (*number == 0) {
        DC__PUSH(&tables->scope->arena, &tables->parts, part);
        *number = tables->parts.count;
    }
    return (uint32_t)*number - 1;
}

uint32_t dc__definitions_add_shape(dc__definition_tables *tables, const dc__shape *shape) {
    if (*number_of(tables, shape, 0) == 0) {
        for (uint32_t i = 0; i < shape->part_count; i++) {
            dc__definitions_add_part(tables, shape->parts[i]);
        }
        for (uint32_t i = 0; i < shape->group_count; i++) {
            dc__definitions_add_shape(tables, shape->groups[i].shape);
        }
        DC__PUSH(&tables->scope->arena, &tables->shapes, shape);
        *number_of(tables, shape, 0) = tables->shapes.count;
    }
    return (uint32_t)*number_of(tables, shape, 0) - 1;
}

static void write_type(dc__writer *writer, const dc_type *type);

/* The types of all its fields, and the name of the first. */
static void write_variant(dc__writer *writer, const dc_type *type) {
    dc__write_open(writer, '{');
    dc__write_key(writer, dc__kind_name(type->kind));
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < type->count; i++) {
        write_type(writer, type->fields[i].base.type);
    }
    dc__write_close(writer, ']');
    dc__write_key(writer, "tag");
    dc__write_string(writer, type->fields[0].base.name);
    dc__write_close(writer, '}');
}

static void write_type(dc__writer *writer, const dc_type *type) {
    if (dc__kind_is_variant(type->kind)) {
        write_variant(writer, type);
        return;
    }
    if (type->kind != DC_KIND_STRUCT && type->kind != DC_KIND_ENUM && !type->item) {
        dc__write_string(writer, dc__kind_name(type->kind));
        return;
    }
    dc__write_open(writer, '{');
    dc__write_key(writer, dc__kind_name(type->kind));
    if (type->item) {
        write_type(writer, type->item);
    } else {
        dc__write_open(writer, type->kind == DC_KIND_ENUM ? '[' : '{');
        for (uint32_t i = 0; i < type->count; i++) {
            if (type->kind == DC_KIND_ENUM) {
                dc__write_string(writer, type->names[i]);
            } else if (!type->fields[i].transient) {
                dc__write_key(writer, type->fields[i].base.name);
                write_type(writer, type->fields[i].base.type);
            }
        }
        dc__write_close(writer, type->kind == DC_KIND_ENUM ? ']' : '}');
    }
    if (type->kind == DC_KIND_ARRAY) {
        dc__write_key(writer, "count");
        dc__write_uint(writer, type->count);
    }
    dc__write_close(writer, '}');
}

static bool is_transient(const dc_type *type, const dc__fixup *fixup) {
    for (uint32_t i = 0; i < fixup->depth; i++) {
        const dc__field *field =
            dc__kind_has_fields(type->kind) ? &type->fields[fixup->route[i]] : NULL;
        if (field && field->transient) {
            return true;
        }
        type = field ? field->base.type : type->item;
    }
    return false;
}

/* Fields by name; items and entries by number. */
static void write_route(dc__writer *writer, const dc_type *type, const dc__fixup *fixup) {
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < fixup->depth; i++) {
        if (type->kind == DC_KIND_STRUCT) {
            dc__write_string(writer, type->fields[fixup->route[i]].base.name);
            type = type->fields[fixup->route[i]].base.type;
        } else {
            dc__write_uint(writer, fixup->route[i]);
            type = type->item ? type->item : type->fields[fixup->route[i]].base.type;
        }
    }
    dc__write_close(writer, ']');
}

static void write_pair(dc__writer *writer, const dc_json *first, const dc_json *second) {
    dc__write_open(writer, '[');
    dc__write_json(writer, first);
    dc__write_json(writer, second);
    dc__write_close(writer, ']');
}

static void write_fixup(dc__writer *writer, const dc_type *type, const dc__fixup *fixup) {
    const dc__formula *formula = &fixup->formula;
    dc__write_open(writer, '{');
    dc__write_key(writer, "at");
    write_route(writer, type, fixup);
    if (fixup->path.text) {
        dc__write_key(writer, "path");
        dc__write_string(writer, fixup->path.text);
    } else {
        dc__write_key(writer, formula->form == DC__FORMULA_RANDOM ? "random" : "step");
        write_pair(writer, &formula->first, &formula->second);
        dc__write_key(writer, "salt");
        dc__write_uint(writer, formula->salt);
        dc__write_key(writer, "terms");
        dc__write_open(writer, '[');
        for (uint32_t i = 0; i < formula->term_count; i++) {
            write_pair(writer, &formula->terms[i].mul, &formula->terms[i].add);
        }
        dc__write_close(writer, ']');
    }
    dc__write_close(writer, '}');
}

static void write_part(dc__definition_tables *tables, dc__writer *writer, const dc__part *part) {
    const uint32_t type_row = dc__definitions_add_type(tables, part->id, part->type);
    dc__write_open(writer, '{');
    dc__write_key(writer, "type");
    dc__write_uint(writer, type_row);
    dc__write_key(writer, "enabled");
    dc__write_bool(writer, part->enabled);
    dc__write_key(writer, "value");
    dc__save_write_value(&tables->blocks, writer, type_row, part->type, part->image.bytes);
    if (dc__part_is_recorded(part)) {
        dc__write_key(writer, "recorded");
        dc__write_bool(writer, true);
    }
    dc__write_key(writer, "fixups");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; !dc__part_is_recorded(part) && i < part->image.fixup_count; i++) {
        if (!is_transient(part->type, &part->image.fixups[i])) {
            write_fixup(writer, part->type, &part->image.fixups[i]);
        }
    }
    dc__write_close(writer, ']');
    dc__write_close(writer, '}');
}

/* A placed field as a route through structs, in the scope's temporary arena. */
static dc__fixup route_to(dc__scope *scope, const dc_type *type, uint32_t offset) {
    DC__LIST(uint32_t) route = {0};
    while (type->kind == DC_KIND_STRUCT) {
        uint32_t index = 0;
        while (offset >= type->fields[index].base.offset + type->fields[index].base.type->size) {
            index++;
        }
        DC__PUSH(&scope->temp, &route, index);
        offset -= type->fields[index].base.offset;
        type = type->fields[index].base.type;
    }
    return (dc__fixup){type, .depth = route.count, .route = route.items};
}

/* With a slot, its values; without, which fields they are. */
static void write_placed(dc__definition_tables *tables, dc__writer *writer, const dc__group *group,
                         const dc__slot *slot) {
    const dc__arena_mark mark = dc__arena_save(&tables->scope->temp);
    const dc__value_style style = {tables->stage->project->prefab_names};
    for (uint32_t i = 0; group->placement && i < group->placement->field_count; i++) {
        const dc__placed_field *field = &group->placement->fields[i];
        const dc__part *part = dc__shape_part(group->shape, field->component);
        const dc__fixup route = route_to(tables->scope, part->type, field->offset);
        if (is_transient(part->type, &route)) {
            continue;
        }
        if (slot) {
            dc__value_write(
                writer, route.type,
                dc__arena_copy(&tables->scope->temp,
                               dc__placement_row(group->placement, slot) + field->source,
                               field->size),
                &style);
        } else {
            dc__write_open(writer, '[');
            dc__write_uint(writer, dc__definitions_add_part(tables, part));
            write_route(writer, part->type, &route);
            dc__write_close(writer, ']');
        }
    }
    dc__arena_rewind(&tables->scope->temp, mark);
}

static void write_group(dc__definition_tables *tables, dc__writer *writer, const dc__group *group) {
    dc__write_open(writer, '{');
    dc__write_key(writer, "shape");
    dc__write_uint(writer, dc__definitions_add_shape(tables, group->shape));
    if (group->count != DC__NONE) {
        dc__write_key(writer, "count");
        dc__write_uint(writer, group->count);
    }
    if (group->was.count > 0) {
        dc__write_key(writer, "was");
        dc__write_string(writer, group->was.items[0].text);
    }
    if (group->placement) {
        dc__write_key(writer, "placed");
        dc__write_open(writer, '[');
        write_placed(tables, writer, group, NULL);
        dc__write_close(writer, ']');
    }
    dc__write_close(writer, '}');
}

static void write_shape(dc__definition_tables *tables, dc__writer *writer, const dc__shape *shape) {
    dc__write_open(writer, '{');
    dc__write_key(writer, "prefab");
    dc__write_string(writer, dc__names_text(tables->stage->project->prefab_names, shape->prefab));
    dc__save_write_choices(writer, shape);
    dc__write_key(writer, "parts");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < shape->part_count; i++) {
        dc__write_uint(writer, dc__definitions_add_part(tables, shape->parts[i]));
    }
    dc__write_close(writer, ']');
    dc__write_key(writer, "groups");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < shape->group_count; i++) {
        write_group(tables, writer, &shape->groups[i]);
    }
    dc__write_close(writer, ']');
    dc__write_key(writer, "slots");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        dc__write_open(writer, '[');
        dc__write_string(writer, slot->key->data);
        dc__write_uint(writer, slot->group);
        write_placed(tables, writer, &shape->groups[slot->group], slot);
        dc__write_close(writer, ']');
    }
    dc__write_close(writer, ']');
    dc__write_close(writer, '}');
}

static void write_requirements(dc__writer *writer, const dc__schemas *schemas, uint32_t id) {
    const dc__id_list required = schemas->required[id];
    dc__write_key(writer, "requires");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < required.count; i++) {
        dc__write_string(writer, dc__names_text(&schemas->names, required.items[i]));
    }
    dc__write_close(writer, ']');
}

void dc__definitions_write(dc__definition_tables *tables, dc__writer *writer) {
    dc__write_key(writer, "types");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < tables->types.count; i++) {
        const uint32_t id = tables->components.items[i];
        const dc__names *names = &tables->stage->project->schemas->names;
        dc__write_open(writer, '{');
        dc__write_key(writer, "component");
        dc__write_string(writer, names->entries[id].text);
        dc__write_key(writer, "type");
        write_type(writer, tables->types.items[i]);
        write_requirements(writer, tables->stage->project->schemas, id);
        dc__write_close(writer, '}');
    }
    dc__write_close(writer, ']');
    dc__write_key(writer, "parts");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < tables->parts.count; i++) {
        write_part(tables, writer, tables->parts.items[i]);
    }
    dc__write_close(writer, ']');
    dc__write_key(writer, "shapes");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < tables->shapes.count; i++) {
        write_shape(tables, writer, tables->shapes.items[i]);
    }
    dc__write_close(writer, ']');
    dc__block_table_write(&tables->blocks, writer);
}
