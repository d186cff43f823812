/* The manifest's `systems`, read and checked as far as it can be without any code. */
#include "base/scope.h"
#include "base/suggest.h"
#include "schedule/plan.h"

enum {
    KEY_NAME,
    KEY_USE,
    KEY_GROUP,
    KEY_AFTER,
    KEY_BEFORE,
    KEY_QUERY,
    KEY_QUERIES,
    KEY_PARAMS,
    KEY_EVERY,
    KEY_ENABLED,
    KEY_COUNT
};

static const char *const KEYS[KEY_COUNT] = {"name",  "use",     "group",  "after", "before",
                                            "query", "queries", "params", "every", "enabled"};

/* The value, or null if it is absent or of another kind. */
static const dc_json *of_kind(dc__scope *scope, const dc_json *value, dc_json_kind kind) {
    return value && dc__json_expect(scope, value, kind) ? value : NULL;
}

static uint32_t group_index(dc__name_list groups, const char *name) {
    for (uint32_t i = 0; i < groups.count; i++) {
        if (strcmp(groups.items[i].text, name) == 0) {
            return i;
        }
    }
    return DC__NONE;
}

static uint32_t first_ticked_group(const dc__manifest *manifest) {
    for (uint32_t i = 0; i < manifest->groups.count; i++) {
        if (!dc__manifest_is_manual(manifest, i)) {
            return i;
        }
    }
    return 0;
}

static uint32_t read_group(dc__scope *scope, const dc__manifest *manifest, const dc_json *value) {
    const dc__name_list groups = manifest->groups;
    if (groups.count == 0 || (value && !dc__json_expect(scope, value, DC_JSON_STRING))) {
        return DC__NONE;
    }
    const uint32_t index = group_index(groups, value ? value->string : "update");
    if (!value) {
        return index == DC__NONE ? first_ticked_group(manifest) : index;
    }
    if (index == DC__NONE) {
        dc__suggestion suggestion = {.name = value->string};
        for (uint32_t i = 0; i < groups.count; i++) {
            dc__suggestion_offer(&suggestion, groups.items[i].text);
        }
        dc__error(scope, DC_UNKNOWN_GROUP, value->at, "\"%s\" is not one of the \"groups\"%s",
                  value->string, dc__did_you_mean(scope, suggestion.best));
    }
    return index;
}

static uint64_t read_every(dc__scope *scope, const dc_json *value) {
    uint64_t every = 1;
    if (!of_kind(scope, value, DC_JSON_NUMBER)) {
        return 1;
    }
    if (!dc_json_uint64(value, &every) || every == 0) {
        const bool is_fraction =
            !value->is_integer && value->real > -0x1p63 && value->real < 0x1p63;
        dc__error(scope, is_fraction ? DC_TYPE_MISMATCH : DC_INVALID_VALUE, value->at,
                  "\"every\" must be a whole number of ticks, at least 1, but it is %s",
                  dc__json_brief(scope, value));
        return 1;
    }
    return every;
}

static void read_object(dc__scope *scope, const dc__manifest *manifest, const dc_json *object,
                        dc__system_config *config) {
    const dc_json *found[KEY_COUNT];
    const uint64_t errors = scope->diagnostics.errors;
    dc__json_pick(scope, object, "system", KEYS, KEY_COUNT, found);
    if (!found[KEY_NAME] && scope->diagnostics.errors == errors) {
        dc__error(scope, DC_MISSING_FIELD, object->at, "this system has no \"name\"");
    }
    if (of_kind(scope, found[KEY_NAME], DC_JSON_STRING)) {
        config->name = dc__json_string_name(found[KEY_NAME]);
    }
    if (!found[KEY_USE]) {
        config->use = config->name;
    } else if (of_kind(scope, found[KEY_USE], DC_JSON_STRING)) {
        const dc__name use = dc__json_string_name(found[KEY_USE]);
        config->use = dc__name_check(scope, use, "system") ? use : (dc__name){0};
    }
    config->group = read_group(scope, manifest, found[KEY_GROUP]);
    config->after = dc__json_names(&scope->arena, found[KEY_AFTER]);
    config->before = dc__json_names(&scope->arena, found[KEY_BEFORE]);
    config->query = of_kind(scope, found[KEY_QUERY], DC_JSON_OBJECT);
    config->queries = of_kind(scope, found[KEY_QUERIES], DC_JSON_OBJECT);
    config->params = of_kind(scope, found[KEY_PARAMS], DC_JSON_OBJECT);
    config->every = read_every(scope, found[KEY_EVERY]);
    if (of_kind(scope, found[KEY_ENABLED], DC_JSON_BOOL)) {
        config->enabled = found[KEY_ENABLED]->boolean;
    }
}

static dc__system_config read_config(dc__scope *scope, const dc__manifest *manifest,
                                     const dc_json *item) {
    dc__system_config config = {.every = 1, .enabled = true};
    if (item->kind == DC_JSON_STRING) {
        config.name = dc__json_string_name(item);
        config.use = config.name;
        config.group = read_group(scope, manifest, NULL);
    } else if (item->kind == DC_JSON_OBJECT) {
        read_object(scope, manifest, item, &config);
    } else {
        dc__error(scope, DC_TYPE_MISMATCH, item->at,
                  "an item of \"systems\" must be a name or an object, but this is %s",
                  dc__json_noun(item));
    }
    return config;
}

static void add_config(dc__scope *scope, dc__system_configs *configs, dc__system_config config) {
    const dc__map_entry *earlier = dc__map_find_text(&configs->indices, config.name.text);
    if (earlier) {
        dc__diagnose_as(
            scope,
            (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, config.name.at,
                             configs->items[earlier->number].name.at},
            "the system \"%s\" is listed twice; to run it twice, give one another \"name\" and a "
            "\"use\"",
            config.name.text);
        return;
    }
    dc__map_put_text(&scope->arena, &configs->indices, config.name.text)->number = configs->count;
    configs->items[configs->count++] = config;
}

dc__system_configs dc__system_configs_read(dc__scope *scope, const dc__manifest *manifest) {
    const uint32_t count = manifest->systems ? manifest->systems->count : 0;
    dc__system_configs configs = {.items = DC__NEW_ARRAY(&scope->arena, dc__system_config, count)};
    for (uint32_t i = 0; i < count; i++) {
        const dc__system_config config = read_config(scope, manifest, &manifest->systems->items[i]);
        if (config.name.text && dc__name_check(scope, config.name, "system")) {
            add_config(scope, &configs, config);
        }
    }
    return configs;
}
