#include "reload/change_log.h"

#include "base/hash.h"
#include "base/scope.h"

/* A change whose value depends on the instance, with the first instance's to tell if it does. */
typedef struct sampled {
    dc_change change;
    dc__typed first;
} sampled;

static dc_change *compare_sample(sampled *known, dc__typed after) {
    if (known->first.type && known->first.type == after.type && !known->change.varies) {
        known->change.varies = !dc__value_equal(after.type, known->first.value, after.value);
    }
    return &known->change;
}

static const char *value_text(const dc__change_log *change_log, dc__typed typed) {
    dc__arena *temp = &change_log->scope->temp;
    if (!typed.type) {
        return NULL;
    }
    dc__writer *writer = dc__writer_new(temp);
    dc__value_write(writer, typed.type, typed.value, &change_log->style);
    return dc__writer_take(writer, temp);
}

static const char *copy_text(dc__arena *arena, const char *text) {
    return text ? dc__arena_strdup(arena, text) : NULL;
}

dc_change *dc__change_log_entry(dc__change_log *change_log, const char *label,
                                const dc__field_path *field_path, dc__typed before, dc__typed after,
                                bool varies) {
    dc__scope *scope = change_log->scope;
    uint64_t key = dc__hash_text(varies, label);
    for (const dc__field_path *at = field_path; at; at = at->parent) {
        key = dc__hash_text(key, at->name);
    }
    const dc__map_entry *known =
        varies ? dc__map_find(&change_log->by_key, &key, sizeof key) : NULL;
    if (known) {
        return compare_sample(known->pointer, after);
    }
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const char *old_text = value_text(change_log, before);
    const char *new_text = value_text(change_log, after);
    if (!varies) {
        key = dc__hash_text(dc__hash_text(key, old_text ? old_text : ""), new_text ? new_text : "");
    }
    dc__map_entry *entry = dc__map_put_copy(&scope->arena, &change_log->by_key, &key, sizeof key);
    if (!entry->pointer) {
        const dc_change change = {label, dc__field_path_text(&scope->arena, field_path),
                                  copy_text(&scope->arena, old_text),
                                  copy_text(&scope->arena, new_text)};
        sampled *kept = dc__arena_copy(&scope->arena, &(sampled){change}, sizeof(sampled));
        if (varies && after.type) {
            void *first = dc__arena_copy(&scope->arena, after.value, after.type->size);
            dc__value_keep(&scope->arena, after.type, first);
            kept->first = (dc__typed){after.type, first};
        }
        entry->pointer = kept;
        DC__PUSH(&scope->arena, &change_log->changes, entry->pointer);
    }
    dc__arena_rewind(&scope->temp, mark);
    return entry->pointer;
}

void dc__change_log_publish(const dc__change_log *change_log, dc_report *report) {
    dc__arena *arena = &report->region->arena;
    for (uint32_t i = 0; i < change_log->changes.count; i++) {
        const dc_change *change = change_log->changes.items[i];
        const dc_change copy = {copy_text(arena, change->prefab), copy_text(arena, change->field),
                                copy_text(arena, change->before), copy_text(arena, change->after)};
        DC__PUSH(arena, &report->changes, copy);
    }
}

void dc__change_log_settle(const dc__change_log *change_log, dc_report *report) {
    report->changes.count = 0;
    for (uint32_t i = 0; i < change_log->changes.count; i++) {
        const dc_change *counts = change_log->changes.items[i];
        dc_change change = report->changes.items[i];
        change.taken = counts->taken;
        change.kept_given = counts->kept_given;
        change.kept_modified = counts->kept_modified;
        change.kept_never = counts->kept_never;
        change.varies = counts->varies;
        if (change.taken || change.kept_given || change.kept_modified || change.kept_never) {
            report->changes.items[report->changes.count++] = change;
        }
    }
}
