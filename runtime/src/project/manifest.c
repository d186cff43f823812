#include "project/manifest.h"

#include "base/scope.h"
#include "base/suggest.h"
#include "os/path.h"

#include <float.h>

enum {
    NEWEST_FORMAT = 2,
    DEFAULT_TICK_RATE = 60
};

/* A project's keys and a mod's overlap in the middle. */
typedef enum manifest_key {
    KEY_SCENE,
    KEY_TICK_RATE,
    KEY_SEED,
    KEY_PLUGINS,
    KEY_GROUPS,
    KEY_ALLOW,
    KEY_MODS,
    KEY_FORMAT,
    KEY_SCHEMAS,
    KEY_PREFABS,
    KEY_LABELS,
    KEY_LUA,
    KEY_SYSTEMS,
    KEY_DESCRIPTION,
    KEY_REQUIRES,
    KEY_COUNT,
    FIRST_MOD_KEY = KEY_FORMAT,
    PROJECT_KEY_COUNT = KEY_DESCRIPTION
} manifest_key;

static const char *const keys[KEY_COUNT] = {
    "scene",   "tick_rate", "seed",   "plugins", "groups",  "allow",       "mods",    "format",
    "schemas", "prefabs",   "labels", "lua",     "systems", "description", "requires"};

static const dc__name default_schema_folder = {"schemas"};
static const dc__name default_prefab_folder = {"prefabs"};
static const dc__name default_group = {"update"};

static bool is_too_large_for_integer(const dc_json *number) {
    return !number->is_integer && (number->real >= 0x1p64 || number->real <= -0x1p64);
}

static bool expect_whole_number(dc__scope *scope, const dc_json *value) {
    if (dc_json_kind_of(value) == DC_JSON_NUMBER &&
        (value->is_integer || is_too_large_for_integer(value))) {
        return true;
    }
    if (value) {
        dc__error(scope, DC_TYPE_MISMATCH, value->at, "\"%s\" must be a whole number, not %s",
                  value->key, dc__json_brief(scope, value));
    }
    return false;
}

/* False for a newer format, whose other keys may mean anything. */
static bool read_format(dc__scope *scope, dc__manifest *manifest, const dc_json *format) {
    if (!expect_whole_number(scope, format)) {
        return true;
    }
    if (dc_json_number(format) > (double)NEWEST_FORMAT) {
        dc__error(scope, DC_UNSUPPORTED_FORMAT, format->at,
                  "this project has \"format\" %s, and Diecast %s reads up to format %d; it needs "
                  "a newer Diecast",
                  dc__json_brief(scope, format), dc_version(), NEWEST_FORMAT);
        return false;
    }
    if (dc_json_number(format) < 1) {
        dc__error(scope, DC_INVALID_VALUE, format->at, "\"format\" must be at least 1");
    } else {
        manifest->format = (uint32_t)dc_json_number(format);
    }
    return true;
}

static dc__name_list read_strings(dc__arena *arena, const dc_json *value) {
    if (!dc__json_expect(arena->scope, value, DC_JSON_ARRAY)) {
        return (dc__name_list){0};
    }
    return dc__json_names(arena, value);
}

static dc__name_list read_paths(dc__arena *arena, const dc_json *value) {
    const dc__name_list written = read_strings(arena, value);
    dc__name *paths = DC__NEW_ARRAY(arena, dc__name, written.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < written.count; i++) {
        const dc__name path = written.items[i];
        if (path.text[0] == '\0') {
            dc__error(arena->scope, DC_INVALID_VALUE, path.at, "a path in \"%s\" cannot be empty",
                      value->key);
        } else {
            paths[count++] = (dc__name){dc__path_normalise(arena, path.text), path.at};
        }
    }
    return (dc__name_list){paths, count};
}

/* False if there was an error. */
static bool read_folders(dc__arena *arena, const dc_json *value, dc__name_list *folders) {
    const uint64_t errors = arena->scope->diagnostics.errors;
    const dc__name_list paths = read_paths(arena, value);
    if (dc_json_kind_of(value) == DC_JSON_ARRAY) {
        *folders = paths;
    }
    return arena->scope->diagnostics.errors == errors;
}

/* Keeps the valid names, and the first of each. */
static dc__name_list keep_valid(dc__arena *arena, dc__name_list written, const char *noun) {
    dc__scope *scope = arena->scope;
    dc__name *names = DC__NEW_ARRAY(arena, dc__name, written.count);
    uint32_t count = 0;
    dc__map places = {0};
    for (uint32_t i = 0; i < written.count; i++) {
        const dc__name name = written.items[i];
        if (!dc__name_check(scope, name, noun)) {
            continue;
        }
        dc__map_entry *first = dc__map_put_text(&scope->arena, &places, name.text);
        if (first->constant) {
            dc__diagnose_as(
                scope,
                (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, name.at, first->constant},
                "the %s \"%s\" is listed twice", noun, name.text);
        } else {
            first->constant = name.at;
            names[count++] = name;
        }
    }
    return (dc__name_list){names, count};
}

/* The name has no text after an error. */
static dc__name read_group(dc__scope *scope, const dc_json *item, bool *is_manual) {
    static const char *const group_keys[] = {"name", "manual"};
    const dc_json *found[DC__COUNT_OF(group_keys)] = {item};
    if (item->kind == DC_JSON_OBJECT) {
        dc__json_pick(scope, item, "group", group_keys, DC__COUNT_OF(group_keys), found);
    } else if (item->kind != DC_JSON_STRING) {
        dc__error(scope, DC_TYPE_MISMATCH, item->at,
                  "an item of \"groups\" must be a name or an object, but this is %s",
                  dc__json_noun(item));
        return (dc__name){0};
    }
    if (!found[0]) {
        dc__error(scope, DC_MISSING_FIELD, item->at, "this group has no \"name\"");
        return (dc__name){0};
    }
    *is_manual = found[1] && dc__json_expect(scope, found[1], DC_JSON_BOOL) && found[1]->boolean;
    return dc__json_expect(scope, found[0], DC_JSON_STRING) ? dc__json_string_name(found[0])
                                                            : (dc__name){0};
}

static void read_groups(dc__manifest *manifest, const dc_json *value) {
    dc__arena *arena = &manifest->region->arena;
    if (!dc__json_expect(arena->scope, value, DC_JSON_ARRAY)) {
        return;
    }
    DC__LIST(dc__name) written = {0};
    DC__LIST(dc__name) manual = {0};
    for (uint32_t i = 0; i < value->count; i++) {
        bool is_manual = false;
        const dc__name name = read_group(arena->scope, &value->items[i], &is_manual);
        if (name.text) {
            DC__PUSH(arena, &written, name);
        }
        if (name.text && is_manual) {
            DC__PUSH(arena, &manual, name);
        }
    }
    const dc__name_list groups =
        keep_valid(arena, (dc__name_list){written.items, written.count}, "group");
    if (groups.count > 0) {
        manifest->groups = groups;
        manifest->manual_groups = (dc__name_list){manual.items, manual.count};
    } else if (value->count == 0) {
        dc__error(arena->scope, DC_INVALID_VALUE, value->at,
                  "\"groups\" needs at least one group; leave it out for the default, \"update\"");
    }
}

static void read_tick_rate(dc__scope *scope, dc__manifest *manifest, const dc_json *value) {
    if (!dc__json_expect(scope, value, DC_JSON_NUMBER)) {
        return;
    }
    const double rate = dc_json_number(value);
    if (rate <= 0) {
        dc__error(scope, DC_INVALID_VALUE, value->at, "\"tick_rate\" must be more than 0");
    } else if (rate > FLT_MAX || 1 / rate > FLT_MAX) {
        dc__error(scope, DC_INVALID_VALUE, value->at,
                  "\"tick_rate\" gives a step that a float cannot hold");
    } else {
        manifest->tick_rate = rate;
    }
}

static void read_seed(dc__scope *scope, dc__manifest *manifest, const dc_json *value) {
    if (expect_whole_number(scope, value) && !dc_json_uint64(value, &manifest->seed)) {
        dc__error(scope, DC_INVALID_VALUE, value->at,
                  "\"seed\" must be from 0 to 18446744073709551615");
    }
}

static void read_allowed(dc__manifest *manifest, const dc_json *value) {
    static const dc_status WARNINGS[] = {
        DC_UNKNOWN_KEYWORD, DC_RENAMED,         DC_ORPHANED_INSTANCES, DC_VALUE_RESET,
        DC_NO_EFFECT,       DC_UNUSED_CONSTANT, DC_PATCH_CONFLICT,     DC_PATCH_SHADOWED};
    dc__arena *arena = &manifest->region->arena;
    const dc__name_list codes = read_strings(arena, value);
    for (uint32_t i = 0; i < codes.count; i++) {
        dc__suggestion suggestion = {.name = codes.items[i].text};
        uint64_t bit = 0;
        for (size_t j = 0; j < DC__COUNT_OF(WARNINGS); j++) {
            const char *name = dc_status_name(WARNINGS[j]);
            bit |= (uint64_t)(strcmp(name, suggestion.name) == 0) << WARNINGS[j];
            dc__suggestion_offer(&suggestion, name);
        }
        manifest->allowed |= bit;
        if (!bit) {
            dc__error(arena->scope, DC_INVALID_VALUE, codes.items[i].at,
                      "\"%s\" is not the code of a warning%s", suggestion.name,
                      dc__did_you_mean(arena->scope, suggestion.best));
        }
    }
}

/* Whether the author gave a list that cannot be read: it is no array, or its key is misspelt. */
static bool is_list_lost(const dc_json *root, const dc_json *const *found, manifest_key key) {
    return found[key] ? found[key]->kind != DC_JSON_ARRAY
                      : dc__json_misspells(root, keys, KEY_COUNT, key);
}

/* What a project and a mod may both bring. */
static void read_contents(dc__manifest *manifest, const dc_json *root,
                          const dc_json *const *found) {
    dc__arena *arena = &manifest->region->arena;
    manifest->may_lack_components =
        !read_folders(arena, found[KEY_SCHEMAS], &manifest->schema_folders) ||
        is_list_lost(root, found, KEY_SCHEMAS) || is_list_lost(root, found, KEY_LABELS);
    manifest->may_lack_prefabs =
        !read_folders(arena, found[KEY_PREFABS], &manifest->prefab_folders) ||
        is_list_lost(root, found, KEY_PREFABS);
    manifest->labels = keep_valid(arena, read_strings(arena, found[KEY_LABELS]), "label");
    manifest->lua_folders = read_paths(arena, found[KEY_LUA]);
    if (dc__json_expect(arena->scope, found[KEY_SYSTEMS], DC_JSON_ARRAY)) {
        manifest->systems = found[KEY_SYSTEMS];
    }
}

static void read_settings(dc__scope *scope, dc__manifest *manifest, const dc_json *root) {
    dc__arena *arena = &manifest->region->arena;
    const dc_json *found[KEY_COUNT] = {0};
    dc__json_pick(scope, root, "manifest", keys, PROJECT_KEY_COUNT, found);
    read_contents(manifest, root, found);
    if (!read_folders(arena, found[KEY_MODS], &manifest->listed_mods) ||
        is_list_lost(root, found, KEY_MODS)) {
        manifest->may_lack_components = true;
        manifest->may_lack_prefabs = true;
    }
    manifest->plugins = read_paths(arena, found[KEY_PLUGINS]);
    read_groups(manifest, found[KEY_GROUPS]);
    read_allowed(manifest, found[KEY_ALLOW]);
    read_tick_rate(scope, manifest, found[KEY_TICK_RATE]);
    read_seed(scope, manifest, found[KEY_SEED]);
    if (dc__json_expect(scope, found[KEY_SCENE], DC_JSON_STRING)) {
        manifest->scene = dc__json_string_name(found[KEY_SCENE]);
    }
}

static dc__manifest *new_manifest(dc__scope *scope, const dc__source *source) {
    dc__region *region = dc__region_new(scope);
    dc__manifest *manifest = DC__NEW(&region->arena, dc__manifest);
    *manifest = (dc__manifest){
        .region = region,
        .source = source,
        .format = 1,
        .schema_folders = {&default_schema_folder, 1},
        .prefab_folders = {&default_prefab_folder, 1},
        .tick_rate = DEFAULT_TICK_RATE,
        .groups = {&default_group, 1},
    };
    if (source) {
        dc__region_hold(region, source->region);
    }
    return manifest;
}

static const char *advise_on_mod_key(const void *user, const char *key) {
    (void)user;
    if (strcmp(key, keys[KEY_PLUGINS]) == 0) {
        return "; a mod cannot load native code, but it may have \"lua\"";
    }
    for (size_t i = 0; i < FIRST_MOD_KEY; i++) {
        if (strcmp(key, keys[i]) == 0) {
            return "; only the project's own manifest has it";
        }
    }
    return NULL;
}

static bool has_format(dc__scope *scope, const dc_json *stated, uint32_t format) {
    if (!expect_whole_number(scope, stated) || dc_json_number(stated) == (double)format) {
        return true;
    }
    dc__error(scope, DC_UNSUPPORTED_FORMAT, stated->at,
              "this mod has \"format\" %s, but the project has format %u",
              dc__json_brief(scope, stated), (unsigned)format);
    return false;
}

dc__manifest *dc__manifest_read_mod(dc__scope *scope, const dc__source *source, uint32_t format) {
    dc__manifest *manifest = new_manifest(scope, source);
    manifest->unusable =
        source && !(dc__json_expect(scope, source->root, DC_JSON_OBJECT) &&
                    has_format(scope, dc_json_find(source->root, keys[KEY_FORMAT]), format));
    if (!source || manifest->unusable) {
        return manifest;
    }
    const dc_json *found[KEY_COUNT] = {0};
    dc__json_pick_advised(scope, source->root, "mod's manifest", keys + FIRST_MOD_KEY,
                          KEY_COUNT - FIRST_MOD_KEY, found + FIRST_MOD_KEY,
                          (dc__key_adviser){advise_on_mod_key});
    read_contents(manifest, source->root, found);
    dc__json_expect(scope, found[KEY_DESCRIPTION], DC_JSON_STRING);
    manifest->required_mods = read_strings(&manifest->region->arena, found[KEY_REQUIRES]);
    return manifest;
}

dc__manifest *dc__manifest_read(dc__scope *scope, const dc__source *source) {
    dc__manifest *manifest = new_manifest(scope, source);
    if (!source) {
        return manifest;
    }
    const dc_json *root = source->root;
    /* Nothing is judged in a newer format, not even a repeated key. */
    manifest->unusable = !read_format(scope, manifest, dc_json_find(root, keys[KEY_FORMAT]));
    if (!manifest->unusable) {
        dc__source_raise(scope, source);
        manifest->unusable = !dc__json_expect(scope, root, DC_JSON_OBJECT);
    }
    if (!manifest->unusable) {
        read_settings(scope, manifest, root);
    }
    return manifest;
}
