/* Reads a save's tables of types, parts and shapes back into definitions. */
#include "save/definitions.h"
#include "save/expect.h"
#include "save/states.h"
#include "schema/member.h"
#include "shape/catalog.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

static dc_kind read_kind(dc__scope *scope, const dc_json *at, const char *name) {
    for (dc_kind kind = DC_KIND_BOOL; name && kind <= DC_KIND_UNION; kind++) {
        if (strcmp(dc__kind_name(kind), name) == 0) {
            return kind;
        }
    }
    dc__save_refuse(scope, at, "a type is unknown");
}

static const dc_type *read_type(const dc__saved_definitions *saved, const dc_json *json);

static dc__field *read_variant(const dc__saved_definitions *saved, const dc_json *json,
                               dc_type *type) {
    dc__scope *scope = saved->scope;
    dc__arena *arena = &saved->region->arena;
    const dc_json *listed = dc__save_member(scope, json, dc__kind_name(type->kind), DC_JSON_ARRAY);
    const char *tag = dc__save_member(scope, json, "tag", DC_JSON_STRING)->string;
    type->count = listed->count;
    dc__save_require(scope, type->count >= 2, json, "a type lacks its alternatives");
    const dc_type **types = DC__NEW_ARRAY(&scope->temp, const dc_type *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        types[i] = read_type(saved, &listed->items[i]);
    }
    if (type->kind == DC_KIND_OPTIONAL) {
        dc__save_require(scope, type->count == 2, json, "an optional has several values");
        return dc__optional_fields(arena, types[1]);
    }
    bool is_tagged = types[0]->kind == DC_KIND_ENUM && types[0]->count == type->count - 1;
    for (uint32_t i = 1; is_tagged && i < type->count; i++) {
        const dc__field *own = dc__type_field_named(types[i], tag);
        is_tagged = own && own->base.type->kind == DC_KIND_ENUM;
    }
    dc__save_require(scope, is_tagged, json, "a union's alternatives do not suit its tag");
    return dc__union_fields(arena, (dc_field){dc__arena_strdup(arena, tag), types[0]}, types + 1);
}

static const dc_type *read_type(const dc__saved_definitions *saved, const dc_json *json) {
    enum {
        LONGEST_ARRAY = 64
    };
    dc__scope *scope = saved->scope;
    dc__arena *arena = &saved->region->arena;
    const dc_json *inner = dc_json_item(json, 0);
    dc_type *type = DC__NEW(arena, dc_type);
    type->kind = read_kind(scope, json, inner ? inner->key : dc_json_string(json));
    dc__field *fields = NULL;
    if (type->kind == DC_KIND_STRUCT) {
        type->count = dc__save_member(scope, json, "struct", DC_JSON_OBJECT)->count;
        fields = DC__NEW_ARRAY(arena, dc__field, type->count);
        for (uint32_t i = 0; i < type->count; i++) {
            const dc_json *member = dc_json_item(inner, i);
            fields[i] =
                (dc__field){{dc__arena_strdup(arena, member->key), read_type(saved, member)},
                            .default_from = DC__NONE};
        }
    } else if (dc__kind_is_variant(type->kind)) {
        fields = read_variant(saved, json, type);
    } else if (type->kind == DC_KIND_ENUM) {
        type->count = dc__save_member(scope, json, "enum", DC_JSON_ARRAY)->count;
        dc__save_require(scope, type->count > 0, json, "an enum has no names");
        const char **names = DC__NEW_ARRAY(arena, const char *, type->count);
        for (uint32_t i = 0; i < type->count; i++) {
            names[i] = dc__arena_strdup(arena, dc__save_string(scope, dc_json_item(inner, i)));
        }
        type->names = names;
    } else if (type->kind == DC_KIND_ARRAY || type->kind == DC_KIND_LIST ||
               type->kind == DC_KIND_MAP) {
        type->item = read_type(
            saved, dc__save_member(scope, json, dc__kind_name(type->kind), DC_JSON_ABSENT));
        type->count =
            type->kind == DC_KIND_ARRAY
                ? dc__save_index(scope, dc__save_member(scope, json, "count", DC_JSON_NUMBER),
                                 LONGEST_ARRAY + 1)
                : 0;
    }
    dc__save_require(
        scope,
        dc__type_lay_out(arena, type, fields, saved->project->catalog->limits.component_bytes),
        json, "a component is too large");
    return type;
}

/* Format 1 did not record them, so today's are taken to have held then. */
static dc__id_list read_requirements(const dc__saved_definitions *saved, const dc_json *json,
                                     uint32_t id) {
    const dc__schemas *schemas = saved->project->schemas;
    if (saved->version == 1) {
        return id < schemas->names.count ? schemas->required[id] : (dc__id_list){0};
    }
    const dc_json *names = dc__save_member(saved->scope, json, "requires", DC_JSON_ARRAY);
    uint32_t *ids = DC__NEW_ARRAY(&saved->region->arena, uint32_t, names->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < names->count; i++) {
        ids[count] =
            dc__names_find(&schemas->names, dc__save_string(saved->scope, &names->items[i]));
        count += ids[count] != 0;
    }
    return (dc__id_list){ids, count};
}

/* Of two saved components that lead to one of today's, the one with today's name is it. */
static void read_types(dc__saved_definitions *saved, const dc_json *types) {
    dc__scope *scope = saved->scope;
    const dc__names *names = &saved->project->schemas->names;
    dc__map ids = {0};
    bool *taken = DC__NEW_ARRAY(&scope->arena, bool, names->count);
    for (uint32_t i = 0; i < types->count; i++) {
        const char *name =
            dc__save_member(scope, &types->items[i], "component", DC_JSON_STRING)->string;
        dc__save_require(scope, dc__name_is_valid(name), &types->items[i], "a name is not valid");
        const uint32_t id = dc__names_find(names, name);
        if (id && strcmp(names->entries[id].text, name) == 0) {
            dc__map_put_text(&scope->arena, &ids, name)->number = id;
            taken[id] = true;
        }
    }
    for (uint32_t i = 0; i < types->count; i++) {
        const char *name = dc_json_find(&types->items[i], "component")->string;
        dc__map_entry *entry = dc__map_put_text(&scope->arena, &ids, name);
        if (!entry->number) {
            const uint32_t id = dc__names_id(names, name);
            entry->number = id && !taken[id] ? id : saved->id_count++;
            taken[id] = true;
        }
        const dc_type *type =
            read_type(saved, dc__save_member(scope, &types->items[i], "type", DC_JSON_OBJECT));
        dc__save_require(scope, type->kind == DC_KIND_STRUCT, &types->items[i],
                         "a component is not a struct");
        const dc__saved_type row = {
            (uint32_t)entry->number, dc__arena_strdup(&saved->region->arena, name), type,
            read_requirements(saved, &types->items[i], (uint32_t)entry->number)};
        DC__PUSH(&scope->arena, &saved->types, row);
    }
}

static dc__fixup read_route(dc__scope *scope, const dc_type *type, const char *value,
                            const dc_json *json) {
    const uint32_t depth = (uint32_t)dc_json_count(json);
    uint32_t *route = DC__NEW_ARRAY(&scope->temp, uint32_t, depth);
    const char *at = value;
    bool in_block = false;
    for (uint32_t i = 0; i < depth; i++) {
        const dc_json *step = &json->items[i];
        if (type->kind == DC_KIND_STRUCT) {
            const dc__field *field = dc__type_field_named(type, dc__save_string(scope, step));
            dc__save_require(scope, field != NULL, step, "a field is unknown");
            route[i] = (uint32_t)(field - type->fields);
        } else {
            route[i] = dc__save_index(scope, step, dc__value_member_count(type, at));
        }
        dc__save_require(scope,
                         !dc__kind_is_variant(type->kind) ||
                             (route[i] > 0 && route[i] == dc__variant_held(type, at)),
                         step, "a route leads to what is not held");
        in_block |= dc__kind_is_block(type->kind);
        at = dc__value_member(&type, at, route[i]);
    }
    return (dc__fixup){type, in_block ? DC__NONE : (uint32_t)(at - value), depth, route};
}

static dc_json read_operand(dc__scope *scope, const dc_json *pair, size_t index) {
    const dc_json *number = dc_json_item(pair, index);
    dc__save_require(scope,
                     dc_json_kind_of(number) == DC_JSON_NUMBER && isfinite(dc_json_number(number)),
                     pair, "two numbers are expected");
    dc_json operand = *number;
    operand.key = NULL;
    operand.at = NULL;
    return operand;
}

static dc__fixup read_fixup(const dc__saved_definitions *saved, const dc_type *type,
                            const void *value, const dc_json *json) {
    dc__scope *scope = saved->scope;
    dc__fixup fixup =
        read_route(scope, type, value, dc__save_member(scope, json, "at", DC_JSON_ARRAY));
    if (fixup.type->kind == DC_KIND_ENTITY) {
        fixup.path.text = dc__arena_strdup(
            &saved->region->arena, dc__save_member(scope, json, "path", DC_JSON_STRING)->string);
        return fixup;
    }
    dc__save_require(scope, dc__kind_is_number(fixup.type->kind), json,
                     "only numbers are drawn or stepped");
    const bool random = dc_json_find(json, "random") != NULL;
    const dc_json *pair = dc__save_member(scope, json, random ? "random" : "step", DC_JSON_ARRAY);
    const dc_json *stated = dc__save_member(scope, json, "terms", DC_JSON_ARRAY);
    dc__arithmetic *terms = DC__NEW_ARRAY(&scope->temp, dc__arithmetic, stated->count);
    for (uint32_t i = 0; i < stated->count; i++) {
        terms[i] = (dc__arithmetic){read_operand(scope, &stated->items[i], 0),
                                    read_operand(scope, &stated->items[i], 1)};
    }
    fixup.formula = (dc__formula){
        .form = random ? DC__FORMULA_RANDOM : DC__FORMULA_STEP,
        .first = read_operand(scope, pair, 0),
        .second = read_operand(scope, pair, 1),
        .salt = dc__save_number(scope, dc__save_member(scope, json, "salt", DC_JSON_NUMBER)),
        .terms = terms,
        .term_count = stated->count,
    };
    return fixup;
}

static const dc__part *read_part(const dc__saved_definitions *saved, const dc_json *json) {
    dc__scope *scope = saved->scope;
    const uint32_t row = dc__save_index(scope, dc__save_member(scope, json, "type", DC_JSON_NUMBER),
                                        saved->types.count);
    assert(row < saved->types.count);
    const dc__saved_type type = saved->types.items[row];
    const void *value = dc__save_read_value(&saved->values, type.type,
                                            dc__save_member(scope, json, "value", DC_JSON_OBJECT));
    const dc_json *stated = dc__save_member(scope, json, "fixups", DC_JSON_ARRAY);
    dc__fixup *fixups = DC__NEW_ARRAY(&scope->temp, dc__fixup, stated->count);
    for (uint32_t i = 0; i < stated->count; i++) {
        fixups[i] = read_fixup(saved, type.type, value, &stated->items[i]);
    }
    dc__part part = {type.id, dc__save_member(scope, json, "enabled", DC_JSON_BOOL)->boolean,
                     .name = type.name, .type = type.type};
    dc__image image = {value, fixups, stated->count};
    /* Any field of it may differ from instance to instance, and from any definition. */
    const dc__fixup whole = {type.type, .expression = "null", .signature = 2};
    if (dc_json_bool(dc_json_find(json, "recorded"))) {
        image = (dc__image){value, &whole, 1};
        part.recorded = DC__NEW(&saved->region->arena, dc__map);
    }
    part.image = dc__image_keep(&saved->region->arena, type.type, image);
    dc__part_seal(&part);
    return dc__arena_copy(&saved->region->arena, &part, sizeof part);
}

const dc__part *dc__definitions_part(const dc__saved_definitions *saved, const dc_json *row) {
    const uint32_t index = dc__save_index(saved->scope, row, saved->parts.count);
    assert(index < saved->parts.count);
    return saved->parts.items[index];
}

/* A group while its slots are read. */
typedef struct open_group {
    dc__placement *placement;
    const dc_type **types; /* of the placed fields as saved */
    uint32_t type_count;
    DC__LIST(char) values;
} open_group;

static void read_placement(const dc__saved_definitions *saved, const dc_json *json,
                           dc__group *group, open_group *open) {
    dc__scope *scope = saved->scope;
    const uint32_t count = (uint32_t)dc_json_count(json);
    dc__placed_field *fields = DC__NEW_ARRAY(&saved->region->arena, dc__placed_field, count);
    open->types = DC__NEW_ARRAY(&scope->temp, const dc_type *, count);
    open->placement = DC__NEW(&saved->region->arena, dc__placement);
    *open->placement = (dc__placement){fields};
    open->type_count = count;
    group->placement = open->placement;
    for (uint32_t i = 0; i < count; i++) {
        const dc__part *part = dc__definitions_part(saved, dc_json_item(&json->items[i], 0));
        const dc__fixup route =
            read_route(scope, part->type, part->image.bytes, dc_json_item(&json->items[i], 1));
        const bool is_plain = route.offset != DC__NONE && route.type->block_count == 0 &&
                              route.type->kind != DC_KIND_STRUCT && route.type->size > 0;
        dc__save_require(scope,
                         is_plain && dc__shape_part(group->shape, part->id) == part &&
                             route.type->size < DC__NONE - open->placement->stride,
                         json, "a field cannot be placed");
        fields[open->placement->field_count++] =
            (dc__placed_field){part->id, route.offset, route.type->size, open->placement->stride};
        open->types[i] = route.type;
        open->placement->stride += route.type->size;
    }
}

static dc__group read_group(const dc__saved_definitions *saved, const dc_json *json,
                            open_group *open) {
    dc__scope *scope = saved->scope;
    dc__arena *arena = &saved->region->arena;
    const uint32_t row = dc__save_index(
        scope, dc__save_member(scope, json, "shape", DC_JSON_NUMBER), saved->shapes.count);
    const dc_json *count = dc_json_find(json, "count");
    const dc_json *was = dc_json_find(json, "was");
    const dc_json *placed = dc_json_find(json, "placed");
    dc__group group = {saved->shapes.items[row],
                       .count = count ? dc__save_index(scope, count, DC__NONE) : DC__NONE};
    if (was) {
        const dc__name name = {dc__arena_strdup(arena, dc__save_string(scope, was))};
        group.was = (dc__name_list){dc__arena_copy(arena, &name, sizeof name), 1};
    }
    if (placed) {
        read_placement(saved, placed, &group, open);
    }
    return group;
}

static dc__slot read_slot(const dc__saved_definitions *saved, const dc_json *json, uint32_t index,
                          dc__group *groups, open_group *open, uint32_t group_count) {
    dc__scope *scope = saved->scope;
    const char *key = dc__save_string(scope, dc_json_item(json, 0));
    dc__slot slot = {.group = dc__save_index(scope, dc_json_item(json, 1), group_count)};
    dc__group *group = &groups[slot.group];
    dc__save_require(scope,
                     dc__name_is_valid(key) && (group->count == DC__NONE || group->members == 0),
                     json, "a child is malformed");
    slot.key = dc__block_own_text(scope->allocator, key, strlen(key));
    dc__block_defer(&saved->region->arena, dc__scope_require(scope, (void *)slot.key));
    group->slot = group->members ? group->slot : index;
    slot.rank = group->members++;
    slot.row = slot.rank;
    for (uint32_t i = 0; i < open[slot.group].type_count; i++) {
        const dc_type *type = open[slot.group].types[i];
        const char *value =
            dc__save_read_value(&saved->values, type, dc_json_item(json, (size_t)i + 2));
        for (uint32_t j = 0; j < type->size; j++) {
            DC__PUSH(&scope->temp, &open[slot.group].values, value[j]);
        }
    }
    return slot;
}

static dc__group *read_children(const dc__saved_definitions *saved, const dc_json *json,
                                dc__shape *shape) {
    dc__scope *scope = saved->scope;
    dc__arena *arena = &saved->region->arena;
    const dc_json *stated_groups = dc__save_member(scope, json, "groups", DC_JSON_ARRAY);
    const dc_json *stated_slots = dc__save_member(scope, json, "slots", DC_JSON_ARRAY);
    shape->group_count = stated_groups->count;
    dc__group *groups = DC__NEW_ARRAY(arena, dc__group, shape->group_count);
    open_group *open = DC__NEW_ARRAY(&scope->temp, open_group, shape->group_count);
    for (uint32_t i = 0; i < shape->group_count; i++) {
        groups[i] = read_group(saved, &stated_groups->items[i], &open[i]);
    }
    dc__slot *slots = DC__NEW_ARRAY(arena, dc__slot, stated_slots->count);
    dc__map keys = {0};
    for (uint32_t i = 0; i < stated_slots->count; i++) {
        slots[i] = read_slot(saved, &stated_slots->items[i], i, groups, open, shape->group_count);
        dc__save_require(scope,
                         dc__map_put_text(&scope->temp, &keys, slots[i].key->data)->number++ == 0,
                         &stated_slots->items[i], "two children have one key");
    }
    for (uint32_t i = 0; i < shape->group_count; i++) {
        dc__save_require(scope, groups[i].members > 0, &stated_groups->items[i],
                         "a group has no member");
        if (open[i].placement) {
            open[i].placement->values =
                dc__arena_copy(arena, open[i].values.items, open[i].values.count);
        }
    }
    shape->slots = stated_slots->count ? dc__slots_new(arena, slots, stated_slots->count) : NULL;
    return groups;
}

static int by_component(const void *left, const void *right) {
    const uint32_t a = (*(const dc__part *const *)left)->id;
    const uint32_t b = (*(const dc__part *const *)right)->id;
    return (a > b) - (a < b);
}

static const dc__shape *read_shape(const dc__saved_definitions *saved, const dc_json *json) {
    dc__scope *scope = saved->scope;
    dc__arena *arena = &saved->region->arena;
    const dc_json *stated = dc__save_member(scope, json, "parts", DC_JSON_ARRAY);
    const dc__part **parts = DC__NEW_ARRAY(arena, const dc__part *, stated->count);
    const uint32_t count = stated->count;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = dc__definitions_part(saved, &stated->items[i]);
    }
    qsort(parts, count, sizeof(const dc__part *), by_component);
    for (uint32_t i = 1; i < count; i++) {
        dc__save_require(scope, parts[i - 1]->id != parts[i]->id, stated,
                         "a component is repeated");
    }
    const char *prefab = dc_json_string(dc__save_member(scope, json, "prefab", DC_JSON_ABSENT));
    dc__shape *shape = DC__NEW(arena, dc__shape);
    *shape = (dc__shape){parts, .part_count = count,
                         .prefab = prefab ? dc__names_id(saved->project->prefab_names, prefab) : 0};
    dc__save_read_choices(arena, json, shape);
    dc__shape_seal(arena, shape, read_children(saved, json, shape));
    const dc_limits *limits = &saved->project->catalog->limits;
    const bool fits = shape->size <= limits->prefab_entities &&
                      shape->weight <= limits->prefab_entities && shape->size < DC__NONE;
    dc__save_require(scope, fits && shape->depth <= limits->child_depth, json,
                     "a prefab is past the limits");
    return shape;
}

static void read_recorded(const dc__saved_definitions *saved, const dc_json *json) {
    dc__scope *scope = saved->scope;
    dc__arena *arena = &saved->region->arena;
    dc__save_require(scope, json->kind == DC_JSON_ARRAY && json->count == 3, json,
                     "a recorded value is malformed");
    const dc__part *part = dc__definitions_part(saved, &json->items[0]);
    dc__save_require(scope, part->recorded != NULL, json, "a part has no recorded values");
    const uint64_t key = dc__save_number(scope, &json->items[1]);
    const void *value = dc__save_read_value(&saved->values, part->type, &json->items[2]);
    const void *kept = dc__image_keep(arena, part->type, (dc__image){value}).bytes;
    dc__map_put_copy(arena, (dc__map *)part->recorded, &key, sizeof key)->constant = kept;
}

dc__saved_definitions dc__definitions_read(dc__scope *scope, const dc__save *save,
                                           const dc__project *project) {
    const uint32_t known = project->schemas->names.count;
    const dc_json *root = save->source->root;
    const dc_json *blocks =
        save->version == 1 ? NULL : dc__save_member(scope, root, "blocks", DC_JSON_ARRAY);
    dc__saved_definitions saved = {scope,
                                   dc__region_new(scope),
                                   project,
                                   save->version,
                                   dc__saved_values_open(scope, project->prefab_names, blocks),
                                   .id_count = known ? known : 1};
    read_types(&saved, dc__save_member(scope, root, "types", DC_JSON_ARRAY));
    const dc_json *parts = dc__save_member(scope, root, "parts", DC_JSON_ARRAY);
    const dc_json *shapes = dc__save_member(scope, root, "shapes", DC_JSON_ARRAY);
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    for (uint32_t i = 0; i < parts->count; i++) {
        const dc__part *part = read_part(&saved, &parts->items[i]);
        DC__PUSH(&scope->arena, &saved.parts, part);
        dc__arena_rewind(&scope->temp, mark);
    }
    const dc_json *recorded = dc_json_find(root, "recorded");
    for (size_t i = 0; i < dc_json_count(recorded); i++) {
        read_recorded(&saved, dc_json_item(recorded, i));
        dc__arena_rewind(&scope->temp, mark);
    }
    for (uint32_t i = 0; i < shapes->count; i++) {
        const dc__shape *shape = read_shape(&saved, &shapes->items[i]);
        DC__PUSH(&scope->arena, &saved.shapes, shape);
        dc__arena_rewind(&scope->temp, mark);
    }
    return saved;
}
