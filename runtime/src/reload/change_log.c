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

static const char *value_text(const dc__change_log *log, dc__typed typed) {
    dc__arena *temp = &log->scope->temp;
    if (!typed.type) {
        return NULL;
    }
    dc__writer *writer = dc__writer_new(temp);
    dc__value_write(writer, typed.type, typed.value, &log->style);
    return dc__writer_take(writer, temp);
}

static const char *copy_text(dc__arena *arena, const char *text) {
    return text ? dc__arena_strdup(arena, text) : NULL;
}

dc_change *dc__change_log_entry(dc__change_log *log, const char *label,
                                const dc__field_path *field_path, dc__typed before, dc__typed after,
                                bool varies) {
    dc__scope *scope = log->scope;
    uint64_t key = dc__hash_text(varies, label);
    for (const dc__field_path *at = field_path; at; at = at->parent) {
        key = dc__hash_text(key, at->name);
    }
    const dc__map_entry *known = varies ? dc__map_find(&log->by_key, &key, sizeof key) : NULL;
    if (known) {
        return compare_sample(known->pointer, after);
    }
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const char *old_text = value_text(log, before);
    const char *new_text = value_text(log, after);
    if (!varies) {
        key = dc__hash_text(dc__hash_text(key, old_text ? old_text : ""), new_text ? new_text : "");
    }
    dc__map_entry *entry = dc__map_put_copy(&scope->arena, &log->by_key, &key, sizeof key);
    if (!entry->pointer) {
        dc__arena *lasting = &log->report->region->arena;
        const dc_change change = {copy_text(lasting, label),
                                  copy_text(lasting, dc__field_path_text(&scope->temp, field_path)),
                                  copy_text(lasting, old_text), copy_text(lasting, new_text)};
        sampled *kept = dc__arena_copy(lasting, &(sampled){change}, sizeof(sampled));
        if (varies && after.type) {
            void *first = dc__arena_copy(&scope->arena, after.value, after.type->size);
            dc__value_keep(&scope->arena, after.type, first);
            kept->first = (dc__typed){after.type, first};
        }
        entry->pointer = kept;
        DC__PUSH(lasting, &log->report->changes, &kept->change);
    }
    dc__arena_rewind(&scope->temp, mark);
    return entry->pointer;
}

dc__typed dc__change_sample(const dc_change *change) {
    return ((const sampled *)change)->first;
}

void dc__change_log_recount(const dc__change_log *log) {
    for (uint32_t i = 0; i < log->report->changes.count; i++) {
        dc_change *change = log->report->changes.items[i];
        *change = (dc_change){change->prefab, change->field, change->before, change->after,
                              .varies = change->varies};
    }
}

void dc__change_log_settle(const dc__change_log *log) {
    dc_report *report = log->report;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < report->changes.count; i++) {
        dc_change *change = report->changes.items[i];
        if (change->taken || change->kept_given || change->kept_modified || change->kept_never) {
            report->changes.items[kept++] = change;
        }
    }
    report->changes.count = kept;
}
