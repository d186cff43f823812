/* The first look at a save: whether it is whole and readable, and what it asks of the project. */
#include "save/check.h"
#include "save/expect.h"
#include "save/save.h"

static _Noreturn void refuse_as_newer(dc__scope *scope, const dc_json *at, const char *what) {
    dc__error(scope, DC_INVALID_SAVE, at->at,
              "the save has the %s %s, which this version of Diecast does not know", what,
              dc__json_brief(scope, at));
    dc__scope_abandon(scope, DC_INVALID_SAVE);
}

static void verify_check(dc__scope *scope, const dc_json *root) {
    const dc_json *stated = dc__save_member(scope, root, "check", DC_JSON_STRING);
    const dc__save_check check = dc__save_check_of(root->at, (size_t)(stated->at - root->at));
    dc__save_require(
        scope, stated == &root->items[root->count - 1] && strcmp(stated->string, check.text) == 0,
        stated, "it does not match its check value");
}

static uint32_t read_version(dc__scope *scope, const dc_json *root) {
    const dc_json *stated = dc__save_member(scope, root, "diecast_save", DC_JSON_NUMBER);
    const uint64_t version = dc__save_number(scope, stated);
    if (version < 1 || version > DC__SAVE_VERSION) {
        refuse_as_newer(scope, stated, "format");
    }
    /* Format 1 has no check value, but the damage may be to the version itself. */
    if (version > 1 || dc_json_find(root, "check")) {
        verify_check(scope, root);
    }
    const dc_json *feature = dc_json_item(dc_json_find(root, "features"), 0);
    if (feature) {
        refuse_as_newer(scope, feature, "feature");
    }
    return (uint32_t)version;
}

dc__save dc__save_open(dc__scope *scope, const dc__source *source) {
    const dc_json *root = source->root;
    if (source->faulty || !root) {
        const dc__diagnostic *error = dc__first_error(source->problems);
        const dc__diagnostic cause = error ? *error : (dc__diagnostic){.message = "it is not JSON"};
        dc__save_refuse(scope, &(dc_json){.at = cause.at}, cause.message);
    }
    const uint32_t version = read_version(scope, root);
    const dc_json *tick = dc__save_member(scope, root, "tick", DC_JSON_NUMBER);
    dc__save save = {source, version, dc__save_number(scope, tick), {dc__region_new(scope)}};
    dc__save_require(scope, save.tick < INT64_MAX, tick, "its tick is absurd");
    dc__arena *arena = &save.scene_options.region->arena;
    if (dc_json_find(root, "scene")) {
        save.scene_options.scene =
            dc__arena_strdup(arena, dc__save_string(scope, dc_json_find(root, "scene")));
    }
    if (dc_json_find(root, "seed")) {
        const uint64_t seed = dc__save_number(scope, dc_json_find(root, "seed"));
        save.scene_options.seed = dc__arena_copy(arena, &seed, sizeof seed);
    }
    const dc_json *prefabs = dc__save_member(scope, root, "prefabs", DC_JSON_ARRAY);
    dc__name *names = DC__NEW_ARRAY(&scope->arena, dc__name, prefabs->count);
    for (uint32_t i = 0; i < prefabs->count; i++) {
        names[i].text = dc__save_string(scope, &prefabs->items[i]);
    }
    save.prefabs = (dc__name_list){names, prefabs->count};
    return save;
}
