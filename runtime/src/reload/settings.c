/* Each manifest becomes a JSON outline with its defaults filled in, and the outlines are compared
 * member by member. */
#include "reload/settings.h"

#include "base/field_path.h"
#include "schedule/plan.h"

typedef struct outline {
    const dc__manifest *manifest;
    dc__system_configs systems;
    const uint32_t *order;
    const dc_json *root;
} outline;

static void write_text(dc__writer *writer, const char *key, const char *text) {
    if (text) {
        dc__write_key(writer, key);
        dc__write_string(writer, text);
    }
}

static void write_names(dc__writer *writer, const char *key, dc__name_list names) {
    dc__write_key(writer, key);
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < names.count; i++) {
        dc__write_string(writer, names.items[i].text);
    }
    dc__write_close(writer, ']');
}

static void write_groups(dc__writer *writer, const dc__manifest *manifest) {
    dc__write_key(writer, "groups");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < manifest->groups.count; i++) {
        if (dc__manifest_is_manual(manifest, i)) {
            dc__write_open(writer, '{');
            write_text(writer, "name", manifest->groups.items[i].text);
            dc__write_key(writer, "manual");
            dc__write_bool(writer, true);
            dc__write_close(writer, '}');
        } else {
            dc__write_string(writer, manifest->groups.items[i].text);
        }
    }
    dc__write_close(writer, ']');
}

static void write_object(dc__writer *writer, const char *key, const dc_json *object) {
    dc__write_key(writer, key);
    dc__write_json(writer, object ? object : &(dc_json){.kind = DC_JSON_OBJECT});
}

/* Its `after` and `before` show in the order. */
static void write_system(dc__writer *writer, dc__name_list groups,
                         const dc__system_config *system) {
    dc__write_key(writer, system->name.text);
    dc__write_open(writer, '{');
    write_text(writer, "use", system->use.text);
    write_text(writer, "group",
               system->group < groups.count ? groups.items[system->group].text : NULL);
    dc__write_key(writer, "enabled");
    dc__write_bool(writer, system->enabled);
    dc__write_key(writer, "every");
    dc__write_uint(writer, system->every);
    write_object(writer, "query", system->query);
    write_object(writer, "queries", system->queries);
    write_object(writer, "params", system->params);
    dc__write_close(writer, '}');
}

static void make_outline(dc__scope *scope, void *context) {
    outline *self = context;
    const dc__manifest *manifest = self->manifest;
    self->systems = dc__system_configs_read(scope, manifest);
    self->order = dc__system_configs_order(scope, &self->systems, manifest);
    dc__json_builder builder = {&scope->arena};
    dc__writer *writer = &(dc__writer){.builder = &builder};
    dc__write_open(writer, '{');
    write_names(writer, "schemas", manifest->schema_folders);
    write_names(writer, "prefabs", manifest->prefab_folders);
    write_names(writer, "lua", manifest->lua_folders);
    write_names(writer, "mods", manifest->listed_mods);
    write_names(writer, "labels", manifest->labels);
    write_text(writer, "scene", manifest->scene.text);
    dc__write_key(writer, "tick_rate");
    dc__write_double(writer, manifest->tick_rate);
    dc__write_key(writer, "seed");
    dc__write_uint(writer, manifest->seed);
    write_names(writer, "plugins", manifest->plugins);
    write_groups(writer, manifest);
    dc__write_key(writer, "systems");
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < self->systems.count; i++) {
        write_system(writer, manifest->groups, &self->systems.items[self->order[i]]);
    }
    dc__write_close(writer, '}');
    dc__write_close(writer, '}');
    self->root = builder.pending.items;
}

typedef struct comparison {
    dc__arena *arena;
    dc__writer *writer;
    dc_report *report;
} comparison;

static void add_change(const comparison *work, const char *name, const char *before,
                       const char *after) {
    dc__arena *arena = &work->report->region->arena;
    const dc_setting_change change = {dc__arena_strdup(arena, name),
                                      before ? dc__arena_strdup(arena, before) : NULL,
                                      after ? dc__arena_strdup(arena, after) : NULL};
    DC__PUSH(arena, &work->report->settings, change);
}

static const char *text_of(const comparison *work, const dc_json *value) {
    if (!value) {
        return NULL;
    }
    dc__write_canonical(work->writer, value);
    return dc__writer_take(work->writer, work->arena);
}

static void compare_members(const comparison *work, const dc__field_path *path,
                            const dc_json *before, const dc_json *after);

/* One of the two may be null. */
static void compare_values(const comparison *work, const dc__field_path *path,
                           const dc_json *before, const dc_json *after) {
    if (before && after && before->kind == DC_JSON_OBJECT && after->kind == DC_JSON_OBJECT) {
        compare_members(work, path, before, after);
        return;
    }
    const char *old_text = text_of(work, before);
    const char *new_text = text_of(work, after);
    if (!old_text || !new_text || strcmp(old_text, new_text) != 0) {
        add_change(work, dc__field_path_text(work->arena, path), old_text, new_text);
    }
}

static dc__map index_members(dc__arena *arena, const dc_json *object) {
    dc__map members = {0};
    for (uint32_t i = 0; i < object->count; i++) {
        dc__map_put_text(arena, &members, object->items[i].key)->constant = &object->items[i];
    }
    return members;
}

static void compare_members(const comparison *work, const dc__field_path *path,
                            const dc_json *before, const dc_json *after) {
    const dc__map old_members = index_members(work->arena, before);
    const dc__map new_members = index_members(work->arena, after);
    for (uint32_t i = 0; i < after->count; i++) {
        const dc_json *member = &after->items[i];
        const dc__map_entry *old = dc__map_find_text(&old_members, member->key);
        if (!dc__json_is_comment(member->key)) {
            compare_values(work, &(dc__field_path){path, member->key}, old ? old->constant : NULL,
                           member);
        }
    }
    for (uint32_t i = 0; i < before->count; i++) {
        const dc_json *member = &before->items[i];
        if (!dc__json_is_comment(member->key) && !dc__map_find_text(&new_members, member->key)) {
            compare_values(work, &(dc__field_path){path, member->key}, member, NULL);
        }
    }
}

/* The names of a manifest's systems in run order, less those that `other` lacks. */
static const char *order_among(const comparison *work, const outline *self, const outline *other) {
    dc__write_open(work->writer, '[');
    for (uint32_t i = 0; i < self->systems.count; i++) {
        const char *name = self->systems.items[self->order[i]].name.text;
        if (dc__map_find_text(&other->systems.indices, name)) {
            dc__write_string(work->writer, name);
        }
    }
    dc__write_close(work->writer, ']');
    return dc__writer_take(work->writer, work->arena);
}

void dc__settings_compare(dc__scope *scope, const dc__manifest *before, const dc__manifest *after,
                          dc_report *report) {
    if (before == after) {
        return;
    }
    outline old = {before};
    outline now = {after};
    (void)dc__scope_collect(scope, make_outline, &old);
    (void)dc__scope_collect(scope, make_outline, &now);
    const comparison work = {&scope->arena, dc__writer_new(&scope->arena), report};
    compare_members(&work, NULL, old.root, now.root);
    if (strcmp(order_among(&work, &old, &now), order_among(&work, &now, &old)) != 0) {
        const char *old_order = order_among(&work, &old, &old);
        add_change(&work, "systems", old_order, order_among(&work, &now, &now));
    }
}
