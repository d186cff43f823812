/* The input is the text of an $expr. It is worked out in two ways, which must agree: over a
 * prefab's definition, in a spawn's layer, and over the live entity that came of it, in a merge. */
#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The steps make some values differ by instance. */
static const char PREFAB[] =
    "[{\"constants\": {\"N\": 4, \"Big\": 1e308, \"Text\": \"\\u00e9a\", \"List\": [1, 2.5, [3]],"
    "                 \"Map\": {\"a\": 1, \"b\": {\"c\": null}}}},"
    " {\"name\": \"Unit\", \"components\": {\"Out\": {}, \"In\": {\"n\": 3, \"text\": \"a\","
    "    \"step\": {\"$step\": [2, 1]}, \"sum\": {\"$expr\": \"In.n + In.step\"},"
    "    \"list\": [1, {\"$step\": [5, 1]}], \"map\": {\"a\": {\"$expr\": \"N\"}}}}}]";

static const char *const FILES[][2] = {
    {"prefabs/Unit.json", PREFAB},
    {"schemas/Out.json", "{\"properties\": {\"value\": {}}}"},
    {"schemas/In.json",
     "{\"properties\": {\"n\": {\"type\": \"integer\"}, \"step\": {\"type\": \"integer\"},"
     " \"sum\": {\"type\": \"number\"}, \"text\": {\"type\": \"string\"},"
     " \"list\": {\"type\": \"array\", \"items\": {\"type\": \"integer\"}},"
     " \"map\": {\"type\": \"object\", \"additionalProperties\": {\"type\": \"integer\"}}}}"},
};

enum {
    FILE_COUNT = sizeof FILES / sizeof FILES[0]
};

static bool list_folder(void *user, const char *folder, dc_entry_fn *entry, void *sink) {
    (void)user;
    const size_t length = strlen(folder);
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (strncmp(FILES[i][0], folder, length) == 0) {
            entry(sink, FILES[i][0] + length + 1, false);
        }
    }
    return true;
}

static bool read_file(void *user, const char *path, dc_bytes_fn *bytes, void *sink) {
    (void)user;
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (strcmp(FILES[i][0], path) == 0) {
            bytes(sink, FILES[i][1], strlen(FILES[i][1]));
            return true;
        }
    }
    return false;
}

/* The input as the inside of a JSON string, between two texts. The caller frees it. */
static char *embed(const char *before, const uint8_t *data, size_t size, const char *after) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    (void)fputs(before, out);
    for (size_t i = 0; i < size; i++) {
        if (data[i] < ' ' || data[i] == '"' || data[i] == '\\') {
            (void)fprintf(out, "\\u%04x", data[i]);
        } else {
            (void)fputc(data[i], out);
        }
    }
    (void)fputs(after, out);
    (void)fclose(out);
    return text;
}

static dc_json_document *describe(dc_world *world, dc_entity entity) {
    dc_text text = {0};
    fuzz_assert(dc_entity_describe(world, entity, &text) == DC_OK);
    dc_json_document *document = fuzz_parse(text.data, text.length);
    dc_text_free(&text);
    return document;
}

static void assert_same_components(dc_world *world, dc_entity first, dc_entity second) {
    dc_json_document *a = describe(world, first);
    dc_json_document *b = describe(world, second);
    fuzz_assert(dc_json_equal(dc_json_find(dc_json_root(a), "components"),
                              dc_json_find(dc_json_root(b), "components")));
    dc_json_free(a);
    dc_json_free(b);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static dc_world *world;
    if (!world) {
        world = fuzz_world((dc_world_desc){.files = {list_folder, read_file}});
        fuzz_assert(fuzz_reload(world) == DC_OK);
    }
    char *layer = embed("{\"Out\": {\"value\": {\"$expr\": \"", data, size, "\"}}}");
    char *value = embed("{\"value\": {\"$expr\": \"", data, size, "\"}}");
    dc_spawn_desc desc = {sizeof desc, .components = layer};
    dc_entity merged = {0};
    dc_entity spawned = {0};
    fuzz_assert(dc_prefab_find(world, "Unit", &desc.prefab) == DC_OK);
    fuzz_assert(dc_entity_spawn(world, desc.prefab, &merged) == DC_OK);

    const uint64_t hash = dc_world_hash(world);
    const dc_status status =
        dc_entity_merge(world, merged, dc_component_named(world, "Out"), value);
    fuzz_assert(status == DC_OK || (dc_world_hash(world) == hash && *dc_world_error(world)));
    fuzz_assert((dc_entity_spawn_with(world, &desc, 1, &spawned) == DC_OK) == (status == DC_OK));
    if (status == DC_OK) {
        assert_same_components(world, merged, spawned);
        fuzz_describe(world);
        fuzz_assert(dc_entity_destroy(world, spawned) == DC_OK);
    }
    fuzz_assert(dc_entity_destroy(world, merged) == DC_OK);
    free(layer);
    free(value);
    return 0;
}
