#include "schedule/outdated.h"

#include "spawn/request.h"
#include "store/edit.h"

bool dc__is_outdated(const dc__store *store, dc_component component, const dc_type *type) {
    const dc_type *current = dc__store_type(store, component);
    return current && current != type && !dc__type_same_layout(current, type);
}

/* Within a task of the updater's scope. */
static dc__converter *converter_of(dc__updater *updater) {
    dc__converter *converter = &updater->converter;
    if (!converter->context.scope) {
        converter->context =
            dc__catalog_context(updater->stage->project->catalog, dc__region_new(&updater->scope));
    }
    return converter;
}

static const dc__part *default_part(const dc__stage *stage, dc_component component) {
    return stage->project->catalog->defaults->parts[dc__store_follow(stage->store, component.id)];
}

/* Sets */

typedef struct set_job {
    dc__updater *updater;
    dc_entity entity;
    const dc__command *command;
    void *value;
} set_job;

static void convert_set(dc__scope *scope, void *context) {
    set_job *job = context;
    const dc__store *store = job->updater->stage->store;
    const dc__part *part =
        default_part(job->updater->stage, (dc_component){job->command->component});
    const dc__row row = dc__store_row(store, job->entity);
    const uint32_t column = dc__store_column(store, row.archetype, part->id);
    const bool is_present = column != DC__NONE;
    const dc__conversion conversion = {
        .from = job->command->type,
        .value = job->command + 1,
        .to = part->type,
        .fallback = is_present ? dc__store_value(store, row, column) : part->image.bytes,
        .is_resolved = is_present,
        .field_path = &(dc__field_path){.name = part->name},
    };
    job->value = dc__arena_alloc(&scope->temp, part->type->size);
    dc__convert(converter_of(job->updater), &scope->temp, conversion, job->value);
}

dc_status dc__update_set(dc__updater *updater, dc_entity entity, const dc__command *command) {
    const dc__arena_mark mark = dc__arena_save(&updater->scope.temp);
    set_job job = {updater, entity, command};
    dc_status status = dc__scope_try(&updater->scope, convert_set, &job);
    if (status == DC_OK) {
        status = dc__edit_set(updater->stage->store, entity, command->component, job.value);
    }
    dc__arena_rewind(&updater->scope.temp, mark);
    return status;
}

/* Spawns */

typedef struct spawn_job {
    dc__updater *updater;
    const dc_spawn_desc *desc;
    const dc__carried_value *carried;
    uint32_t count;
    DC__LIST(dc_spawn_value) values;

    /* Of the value that is being converted. */
    const dc_spawn_value *value;
    uint32_t end;         /* of the bytes that it gives */
    const dc__part *part; /* the prefab's, or else the default */
} spawn_job;

/* Where one field lies in the old component and in the new. */
typedef struct field_pair {
    const dc_type *from;
    uint32_t old_offset;
    const dc_type *to;
    uint32_t offset;
    dc__field_path field_path;
} field_pair;

static void give(spawn_job *job, uint32_t offset, uint32_t size, const void *data, size_t stride) {
    DC__PUSH(&job->updater->scope.temp, &job->values,
             (dc_spawn_value){job->value->component, offset, size, data, stride});
}

static const char *old_bytes(const spawn_job *job, uint32_t offset) {
    return (const char *)job->value->data + (offset - job->value->offset);
}

/* If only some instances' values can be kept, the others are given the prefab's. */
static void give_converted(spawn_job *job, const field_pair *field) {
    dc__converter *converter = converter_of(job->updater);
    dc__arena *temp = &job->updater->scope.temp;
    const size_t count = job->value->stride ? job->count : 1;
    const uint32_t size = field->to->size;
    char *column = dc__arena_alloc(temp, count * size);
    dc__conversion conversion = {field->from, NULL,
                                 field->to,   (const char *)job->part->image.bytes + field->offset,
                                 true,        &field->field_path};
    bool any_kept = false;
    for (size_t i = 0; i < count; i++) {
        conversion.value = old_bytes(job, field->old_offset) + i * job->value->stride;
        if (dc__convert(converter, temp, conversion, column + i * size)) {
            any_kept = true;
        } else {
            dc__converter_warn(converter, &field->field_path);
            memcpy(column + i * size, conversion.fallback, size);
        }
    }
    if (any_kept) {
        give(job, field->offset, size, column, job->value->stride ? size : 0);
    }
}

static void give_field(spawn_job *job, const field_pair *field);

static void give_members(spawn_job *job, const field_pair *outer) {
    for (uint32_t i = 0; i < outer->to->count; i++) {
        const dc__field *field = &outer->to->fields[i];
        const dc__field *old = dc__field_predecessor(outer->from, outer->to, field);
        if (old) {
            give_field(job, &(field_pair){old->base.type,
                                          outer->old_offset + old->base.offset,
                                          field->base.type,
                                          outer->offset + field->base.offset,
                                          {&outer->field_path, field->base.name}});
        }
    }
}

static void give_items(spawn_job *job, const field_pair *outer) {
    const dc_type *from = outer->from->item;
    const dc_type *to = outer->to->item;
    for (uint32_t i = 0; i < outer->to->count; i++) {
        give_field(job, &(field_pair){from, outer->old_offset + i * from->size, to,
                                      outer->offset + i * to->size, outer->field_path});
    }
}

static void give_field(spawn_job *job, const field_pair *field) {
    const dc_type *from = field->from;
    const dc_type *to = field->to;
    const uint32_t old_end = field->old_offset + from->size;
    const uint32_t first =
        field->old_offset > job->value->offset ? field->old_offset : job->value->offset;
    const uint32_t end = old_end < job->end ? old_end : job->end;
    if (first >= end || to->size == 0) {
        return;
    }
    if (dc__type_same_layout(from, to)) {
        give(job, field->offset + (first - field->old_offset), end - first, old_bytes(job, first),
             job->value->stride);
    } else if (from->kind == DC_KIND_STRUCT && to->kind == DC_KIND_STRUCT) {
        give_members(job, field);
    } else if (end - first == from->size) {
        give_converted(job, field);
    } else if (from->kind == DC_KIND_ARRAY && to->kind == DC_KIND_ARRAY &&
               from->count == to->count) {
        give_items(job, field);
    } else {
        dc__converter_warn(converter_of(job->updater), &field->field_path);
    }
}

static void convert_spawn(dc__scope *scope, void *context) {
    spawn_job *job = context;
    const dc__stage *stage = job->updater->stage;
    const dc__prefab *prefab = dc__catalog_prefab(stage->project->catalog, job->desc->prefab.id);
    for (size_t i = 0; i < job->desc->value_count; i++) {
        const dc_spawn_value *value = &job->desc->values[i];
        const dc_type *from = job->carried[i].type;
        if (!dc__is_outdated(stage->store, value->component, from)) {
            DC__PUSH(&scope->temp, &job->values, *value);
            continue;
        }
        const dc__part *fallback = default_part(stage, value->component);
        const dc__part *defined = prefab ? dc__shape_part(prefab->shape, fallback->id) : NULL;
        job->value = value;
        job->end = value->offset + dc__spawn_value_size(value, from);
        job->part = defined ? defined : fallback;
        give_field(job, &(field_pair){from, 0, fallback->type, 0, {.name = fallback->name}});
    }
}

dc_status dc__update_spawn(dc__updater *updater, const dc_spawn_desc *desc,
                           const dc__carried_value *carried, uint32_t count, dc_entity *out) {
    const dc__arena_mark mark = dc__arena_save(&updater->scope.temp);
    spawn_job job = {updater, desc, carried, count};
    dc_status status = dc__scope_try(&updater->scope, convert_spawn, &job);
    if (status == DC_OK) {
        dc_spawn_desc updated = *desc;
        updated.values = job.values.items;
        updated.value_count = job.values.count;
        status = dc__stage_spawn(updater->stage, &updated, count, out);
    }
    dc__arena_rewind(&updater->scope.temp, mark);
    /* A value brings its component, even if none of its fields is left. */
    for (size_t i = 0; i < desc->value_count; i++) {
        for (uint32_t j = 0; status == DC_OK && j < count; j++) {
            status = dc__edit_add(updater->stage->store, out[j], desc->values[i].component.id);
        }
    }
    return status;
}
