/* dc_entity_put. It edits a copy of the component, with a copy of each block on the way to the
 * place, and then sets the component as dc_entity_set does. A list or a map that is the entity's
 * alone is edited in place instead, so that filling one takes linear time. */
#include "base/scope.h"
#include "schedule/commands.h"
#include "schema/member.h"
#include "schema/value.h"
#include "shape/catalog.h"
#include "spawn/convert.h"
#include "store/edit.h"
#include "store/notify.h"
#include "world/world.h"
#include "json/unicode.h"

#include <stdlib.h>

typedef struct put_job {
    const dc__stage *stage;
    dc_entity entity;
    uint32_t component;
    const dc_type *type;
    const char *const *keys;
    size_t key_count;
    const dc_value *value;
    dc__scope *scope;
    dc__converter converter; /* for defaults; set up when the first is needed */
} put_job;

typedef struct place {
    const dc_type *type; /* null after an error */
    char *data;
} place;

static place refuse(const put_job *job, dc_status code, const char *problem, const char *text) {
    dc__error(job->scope, code, NULL, "\"%s\" %s", text, problem);
    return (place){0};
}

static void refuse_kind(const put_job *job, const dc_type *type) {
    dc__error(job->scope, DC_TYPE_MISMATCH, NULL, "the value does not fit a field of the kind %s",
              dc__kind_name(type->kind));
}

static place reset(put_job *job, place at) {
    if (!job->converter.context.scope) {
        job->converter.context =
            dc__catalog_context(job->stage->project->catalog, dc__region_new(job->scope));
    }
    if (at.type->size > 0) {
        memcpy(at.data, dc__converter_default(&job->converter, at.type), at.type->size);
    }
    return at;
}

/* A borrowed copy of a text. */
static const dc__block *text_block(const put_job *job, const char *text) {
    const size_t length = strlen(text);
    if (dc__utf8_find_invalid(text, length)) {
        dc__error(job->scope, DC_INVALID_ENCODING, NULL, "the text is not UTF-8");
    }
    return dc__block_new_text(&job->scope->arena, text, length);
}

static size_t stride_of(const dc_type *type) {
    return type->kind == DC_KIND_MAP ? dc__block_map_stride(type->item->size) : type->item->size;
}

/* Makes a variant hold a field. What it holds already keeps its value. */
static place hold(put_job *job, place at, uint32_t index) {
    const dc_field *field = &at.type->fields[index].base;
    if (dc__variant_held(at.type, at.data) == index) {
        return (place){field->type, at.data + field->offset};
    }
    return reset(job, (place){field->type, dc__variant_hold(at.type, index, at.data)});
}

static place hold_alternative(put_job *job, place at, const dc_value *tag) {
    const uint32_t index = dc__union_named(at.type, tag ? tag->text : NULL);
    if (!index) {
        return refuse(job, DC_INVALID_VALUE, "must name an alternative",
                      at.type->fields[0].base.name);
    }
    return hold(job, at, index);
}

static place field_named(const put_job *job, place at, const char *name) {
    const dc__field *field = dc__type_field_named(at.type, name);
    return field ? (place){field->base.type, at.data + field->base.offset}
                 : refuse(job, DC_UNKNOWN_FIELD, "is no field there", name);
}

/* Writing a value. The place holds a valid one before. */

static void assign(put_job *job, place at, const dc_value *value);

static const dc_value *member_named(const dc_value *value, const char *key) {
    for (size_t i = 0; i < value->count; i++) {
        if (value->members[i].key && strcmp(value->members[i].key, key) == 0) {
            return &value->members[i];
        }
    }
    return NULL;
}

static bool has_keys(const put_job *job, const dc_value *value) {
    for (size_t i = 0; i < value->count; i++) {
        if (!value->members[i].key) {
            dc__error(job->scope, DC_INVALID_ARGUMENT, NULL, "a field or an entry has no key");
            return false;
        }
    }
    return true;
}

/* What a field that is not stated takes by x-default-from, or null. */
static const dc_value *followed(const dc_type *type, const dc__field *field,
                                const dc_value *value) {
    const dc_value *stated = NULL;
    for (const dc__field *at = field; !stated && at->default_from != DC__NONE;) {
        at = &type->fields[at->default_from];
        stated = dc__type_same_layout(at->base.type, field->base.type)
                     ? member_named(value, at->base.name)
                     : NULL;
    }
    return stated;
}

static void assign_fields(put_job *job, place at, const dc_value *value) {
    if (value->count < at.type->count) {
        reset(job, at);
    }
    for (uint32_t i = 0; i < at.type->count; i++) {
        const dc__field *field = &at.type->fields[i];
        const dc_value *source = followed(at.type, field, value);
        if (source) {
            assign(job, (place){field->base.type, at.data + field->base.offset}, source);
        }
    }
    for (size_t i = 0; i < value->count; i++) {
        assign(job, field_named(job, at, value->members[i].key), &value->members[i]);
    }
}

static void assign_items(put_job *job, place at, const dc_value *value) {
    const dc_type *item = at.type->item;
    if (at.type->kind == DC_KIND_LIST) {
        dc__block *block = dc__block_new(&job->scope->arena, value->count, item->size);
        dc__block_put(at.data, block);
        at.data = block ? block->data : at.data;
    } else if (value->count != at.type->count) {
        refuse_kind(job, at.type);
        return;
    }
    for (size_t i = 0; i < value->count; i++) {
        assign(job, (place){item, at.data + i * item->size}, &value->members[i]);
    }
}

static int by_key(const void *a, const void *b) {
    return strcmp(dc__block_text(dc__block_at(a)), dc__block_text(dc__block_at(b)));
}

static void assign_entries(put_job *job, place at, const dc_value *value) {
    const size_t stride = stride_of(at.type);
    dc__block *block = dc__block_new(&job->scope->arena, value->count, stride);
    dc__block_put(at.data, block);
    if (!block) {
        return;
    }
    for (size_t i = 0; i < value->count; i++) {
        char *entry = block->data + i * stride;
        dc__block_put(entry, text_block(job, value->members[i].key));
        assign(job, (place){at.type->item, entry + DC__MAP_VALUE_OFFSET}, &value->members[i]);
    }
    qsort(block->data, block->count, stride, by_key);
    for (uint32_t i = 1; i < block->count; i++) {
        if (by_key(dc__block_item(block, i - 1), dc__block_item(block, i)) == 0) {
            refuse(job, DC_DUPLICATE_KEY, "is given twice", dc__block_map_key(block, i));
        }
    }
}

static void assign_members(put_job *job, place at, const dc_value *value) {
    const dc_kind kind = at.type->kind;
    if (kind == DC_KIND_ARRAY || kind == DC_KIND_LIST) {
        assign_items(job, at, value);
    } else if (kind != DC_KIND_STRUCT && kind != DC_KIND_MAP && kind != DC_KIND_UNION) {
        refuse_kind(job, at.type);
    } else if (!has_keys(job, value)) {
        return;
    } else if (kind == DC_KIND_UNION) {
        const dc_value *tag = member_named(value, at.type->fields[0].base.name);
        assign(job, hold_alternative(job, at, tag), value);
    } else if (kind == DC_KIND_MAP) {
        assign_entries(job, at, value);
    } else {
        assign_fields(job, at, value);
    }
}

static void assign_text(const put_job *job, place at, const char *text) {
    const dc__project *project = job->stage->project;
    dc__arena *arena = &job->scope->arena;
    if (at.type->kind == DC_KIND_STRING) {
        dc__block_put(at.data, text_block(job, text));
    } else if (at.type->kind == DC_KIND_JSON) {
        const dc__read_options options = {project->catalog->limits.json_depth, .plain = true};
        const dc_json *json = dc__json_read(arena, text, strlen(text), options);
        dc__block_put(at.data, dc__value_json_block(arena, json));
    } else if (at.type->kind == DC_KIND_PREFAB) {
        const uint32_t id = dc__names_find(project->prefab_names, text);
        if (!id) {
            refuse(job, DC_UNKNOWN_PREFAB, "is no prefab", text);
        }
        memcpy(at.data, &id, sizeof id);
    } else if (at.type->kind == DC_KIND_ENUM) {
        const uint32_t index = dc__type_enum_index(at.type, text);
        if (index == DC__NONE) {
            refuse(job, DC_INVALID_VALUE, "is none of the enum's names", text);
        }
        memcpy(at.data, &index, at.type->size); /* an alternative's own tag takes no room */
    } else {
        refuse_kind(job, at.type);
    }
}

static void assign_bytes(const put_job *job, place at, const dc_value *value) {
    if (value->count != at.type->size) {
        dc__error(job->scope, DC_LAYOUT_MISMATCH, NULL, "the value has %zu bytes, and not %u",
                  value->count, at.type->size);
        return;
    }
    memcpy(at.data, value->data, at.type->size);
    if (dc__bytes_are_provisional(at.type, at.data)) {
        dc__error(job->scope, DC_UNKNOWN_ENTITY, NULL, "that entity is yet to be spawned");
    }
}

static void assign(put_job *job, place at, const dc_value *value) {
    if (!at.type) {
        return;
    }
    const dc_kind kind = at.type->kind;
    const bool is_optional = kind == DC_KIND_OPTIONAL;
    if (value->data && (!is_optional || value->count == at.type->size)) {
        assign_bytes(job, at, value);
    } else if (is_optional && (value->data || value->text || value->members)) {
        assign(job, hold(job, at, 1), value);
    } else if (value->members) {
        assign_members(job, at, value);
    } else if (value->text) {
        assign_text(job, at, value->text);
    } else {
        memset(at.data, 0, at.type->size);
    }
}

/* Finding the place */

/* Gives a list or a map a block of its own, with an item more at `index`, or one less. */
static char *splice(const put_job *job, place at, uint32_t index, int change) {
    const dc__block *old = dc__block_at(at.data);
    const size_t stride = stride_of(at.type);
    const size_t count = dc__block_count(old);
    const size_t removed = change < 0;
    const size_t added = change > 0;
    dc__block *block = dc__block_new(&job->scope->arena, count + added - removed, stride);
    dc__block_put(at.data, block);
    if (block && old) {
        memcpy(block->data, old->data, index * stride);
        memcpy(block->data + (index + added) * stride, old->data + (index + removed) * stride,
               (count - index - removed) * stride);
    }
    return block ? block->data + index * stride : at.data;
}

/* The index that a key has, or would have. DC__NONE if it is none of a sequence's. */
static uint32_t index_of(place at, const char *key, bool *exists) {
    const uint32_t count = dc__value_member_count(at.type, at.data);
    if (at.type->kind != DC_KIND_MAP) {
        const bool is_number = key[0] && !key[strspn(key, "0123456789")];
        const unsigned long long index = is_number ? strtoull(key, NULL, 10) : DC__NONE;
        *exists = index < count;
        return index < count + (at.type->kind == DC_KIND_LIST) ? (uint32_t)index : DC__NONE;
    }
    const dc__block *map = dc__block_at(at.data);
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(dc__block_map_key(map, middle), key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *exists = low < count && strcmp(dc__block_map_key(map, low), key) == 0;
    return low;
}

static place enter_member(put_job *job, place at, const char *key, bool is_last) {
    const dc_type *item = at.type->item;
    bool exists = false;
    const uint32_t index = index_of(at, key, &exists);
    if (index == DC__NONE) {
        return refuse(job, DC_UNKNOWN_FIELD, "is no index there", key);
    }
    if (at.type->kind == DC_KIND_ARRAY) {
        return (place){item, at.data + (size_t)index * item->size};
    }
    if (!job->value && (is_last || !exists)) {
        splice(job, at, index, exists ? -1 : 0);
        return (place){0};
    }
    place member = {item, splice(job, at, index, exists ? 0 : 1)};
    if (at.type->kind == DC_KIND_MAP) {
        dc__block_put(member.data, text_block(job, key));
        member.data += DC__MAP_VALUE_OFFSET;
    }
    return exists || is_last ? member : reset(job, member);
}

/* Steps down by a key. The result has no type after an error, or if all is done. */
static place enter(put_job *job, place at, const char *key, bool is_last) {
    if (at.type->kind == DC_KIND_OPTIONAL) {
        if (!job->value && dc__variant_held(at.type, at.data) != 1) {
            return (place){0};
        }
        at = hold(job, at, 1);
    }
    if (at.type->kind == DC_KIND_UNION) {
        if (is_last && strcmp(key, at.type->fields[0].base.name) == 0) {
            hold_alternative(job, at, job->value);
            return (place){0};
        }
        at = hold(job, at, dc__variant_held(at.type, at.data));
    }
    if (at.type->item) {
        return enter_member(job, at, key, is_last);
    }
    return at.type->kind == DC_KIND_STRUCT
               ? field_named(job, at, key)
               : refuse(job, DC_UNKNOWN_FIELD, "is no field there", key);
}

/* Makes the edit in a copy of what the first `used` keys lead to. False after an error. */
static bool edit_copy(put_job *job, place at, size_t used) {
    for (size_t i = used; at.type && i < job->key_count; i++) {
        at = enter(job, at, job->keys[i], i + 1 == job->key_count);
    }
    if (job->value) {
        assign(job, at, job->value);
    } else if (at.type) {
        dc__error(job->scope, DC_INVALID_ARGUMENT, NULL,
                  "only a list's item or a map's entry can go");
    }
    return !job->scope->diagnostics.errors;
}

static place copy_of(const put_job *job, place at) {
    char *copy = dc__arena_alloc(&job->scope->arena, at.type->size + 1);
    return (place){at.type, memcpy(copy, at.data, at.type->size)};
}

/* Editing in place */

/* How far the keys lead through what is there already. */
typedef struct site {
    place home; /* the first list or map on the way, if they go into one */
    place at;
    size_t used;
    uint32_t index; /* of the member that `at` gains or loses; DC__NONE if it is itself replaced */
} site;

/* What an optional or a union holds, unless that is null or the key is its tag. */
static place look_inside(place at, const char *key) {
    while (dc__kind_is_variant(at.type->kind)) {
        const uint32_t held = dc__variant_held(at.type, at.data);
        if (!held ||
            (at.type->kind == DC_KIND_UNION && !strcmp(key, at.type->fields[0].base.name))) {
            break;
        }
        const dc_field *field = &at.type->fields[held].base;
        at = (place){field->type, at.data + field->offset};
    }
    return at;
}

/* Takes the next key. False if the site is found. */
static bool advance(const put_job *job, site *found) {
    const char *key = job->keys[found->used];
    const place at = look_inside(found->at, key);
    found->at = at;
    if (!at.type->item) {
        const dc__field *field =
            at.type->kind == DC_KIND_STRUCT ? dc__type_field_named(at.type, key) : NULL;
        found->at = field ? (place){field->base.type, at.data + field->base.offset} : at;
        return field != NULL;
    }
    bool exists = false;
    const uint32_t index = index_of(at, key, &exists);
    const uint32_t count = dc__value_member_count(at.type, at.data);
    const bool is_block = at.type->kind != DC_KIND_ARRAY;
    const bool removes = is_block && !job->value && found->used + 1 == job->key_count;
    if (index == DC__NONE || count <= (removes ? 1U : 0U) || (!exists && !job->value)) {
        return false;
    }
    if (is_block && !found->home.type) {
        found->home = at;
    }
    if (removes || !exists) {
        found->index = index;
        return false;
    }
    found->at.data = (char *)dc__value_member(&found->at.type, at.data, index);
    return true;
}

static site find_site(const put_job *job, place whole) {
    site found = {.at = whole, .index = DC__NONE};
    while (found.used < job->key_count && advance(job, &found)) {
        found.used++;
    }
    return found;
}

/* Edits within a list or a map that nothing shares. False if all is yet to do. */
static bool edit_in_place(put_job *job, place whole) {
    const site found = find_site(job, whole);
    if (!found.home.type || !dc__block_is_unshared(dc__block_at(found.home.data))) {
        return false;
    }
    dc__inner_edit edit = {found.home.type, found.home.data, found.at.type, found.at.data,
                           .index = found.index};
    if (found.index == DC__NONE) {
        const place copy = copy_of(job, found.at);
        edit.value = copy.data;
        edit_copy(job, copy, found.used);
    } else if (job->value) {
        const char *key = edit.type->kind == DC_KIND_LIST ? "0" : job->keys[found.used];
        const place empty = {edit.type, (char *)&edit.member};
        edit_copy(job, enter_member(job, empty, key, found.used + 1 == job->key_count),
                  found.used + 1);
    }
    if (job->scope->diagnostics.errors) {
        return true;
    }
    dc__inner_result result = dc__value_edit_inside(&job->scope->arena, &edit);
    if (result == DC__INNER_MOVED) {
        edit.place = find_site(job, whole).at.data;
        result = dc__value_edit_inside(&job->scope->arena, &edit);
    }
    return result == DC__INNER_DONE;
}

static void put(dc__scope *scope, void *context) {
    put_job *job = context;
    job->scope = scope;
    dc__store *store = job->stage->store;
    const dc__row row = dc__store_row(store, job->entity);
    const uint32_t column = dc__store_column(store, row.archetype, job->component);
    const place whole = {job->type, (char *)dc__store_value(store, row, column)};
    if (dc__notify_wants(store, DC_EVENT_SET | DC_EVENT_WITH_BEFORE, job->component) ||
        !edit_in_place(job, whole)) {
        const place copy = copy_of(job, whole);
        if (edit_copy(job, copy, 0)) {
            dc__scope_require_ok(scope,
                                 dc__edit_set(store, job->entity, job->component, copy.data));
        }
    } else if (!scope->diagnostics.errors) {
        dc__store_touch(store, row, column);
        dc__notify_set(store, job->entity, job->component, NULL);
    }
}

dc_status dc_entity_put(dc_world *world, dc_entity entity, dc_component component,
                        const char *const *keys, size_t key_count, const dc_value *value) {
    for (size_t i = 0; i < key_count; i++) {
        if (!keys || !keys[i]) {
            return DC_INVALID_ARGUMENT;
        }
    }
    const void *present = NULL;
    const dc_status status = dc_entity_get(world, entity, component, &present);
    if (status != DC_OK) {
        return status;
    }
    const uint32_t id = dc__store_follow(world->store, component.id);
    const dc_type *type = dc__store_layout(world->store, id)->type;
    if (!type) {
        return dc__world_fail(world, DC_INVALID_ARGUMENT, "a host's component has no fields");
    }
    return dc__stage_try(world->stage, put,
                         &(put_job){world->stage, entity, id, type, keys, key_count, value});
}
