#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DESCRIBED = 24,
    MOST_STEPPED = 100
};

void fuzz_require(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, what);
        abort();
    }
}

dc_json_document *fuzz_parse(const char *text, size_t length) {
    const dc_json_desc desc = {.size = sizeof desc, .bytes = text, .length = length, .plain = true};
    dc_json_document *document = NULL;
    const dc_status status = dc_json_parse(&desc, &document, NULL);
    if (status != DC_OK) {
        (void)fprintf(stderr, "%s: %.*s\n", dc_status_name(status), (int)length, text);
    }
    fuzz_assert(status == DC_OK);
    return document;
}

void fuzz_check_report(dc_status status, dc_report *report) {
    fuzz_assert(report != NULL);
    fuzz_assert(dc_report_summary(report)->ok == (status == DC_OK));
    fuzz_assert((dc_report_summary(report)->errors == 0) == (status == DC_OK));
    const dc_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = dc_report_diagnostic(report, i)); i++) {
        const dc_location *place = &diagnostic->location;
        fuzz_assert(strlen(diagnostic->message) > 0);
        fuzz_assert(!place->excerpt || place->caret <= strlen(place->excerpt));
    }
    const dc_change *change = NULL;
    for (size_t i = 0; (change = dc_report_change(report, i)); i++) {
        fuzz_assert(strlen(change->prefab) > 0 && strlen(change->field) > 0);
        if (change->after) {
            dc_json_free(fuzz_parse(change->after, strlen(change->after)));
        }
    }
    dc_report_free(report);
}

dc_world *fuzz_world(dc_world_desc desc) {
    desc.size = sizeof desc;
    desc.threads = 1;
    desc.no_plugins = true;
    desc.limits = (dc_limits){.json_depth = 32,
                              .extends_depth = 8,
                              .child_depth = 6,
                              .prefab_entities = 40,
                              .component_bytes = 1024};
    dc_world *world = NULL;
    fuzz_assert(dc_world_create(&desc, &world) == DC_OK);
    return world;
}

static dc_status reload(dc_world *world, bool is_started) {
    const uint64_t before = dc_world_hash(world);
    dc_report *report = NULL;
    const dc_status status =
        is_started ? dc_world_poll(world, &report) : dc_world_reload(world, NULL, &report);
    fuzz_check_report(status, report);
    fuzz_assert(status == DC_OK || dc_world_hash(world) == before);
    return status;
}

dc_status fuzz_reload(dc_world *world) {
    return reload(world, false);
}

dc_status fuzz_reload_started(dc_world *world) {
    fuzz_assert(dc_world_reload_start(world, NULL) == DC_OK);
    return reload(world, true);
}

void fuzz_step(dc_world *world) {
    if (dc_entity_count(world) <= MOST_STEPPED) {
        dc_world_step(world);
    }
}

static void check_json(dc_status status, dc_text *text) {
    fuzz_assert(status == DC_OK);
    dc_json_free(fuzz_parse(text->data, text->length));
    dc_text_free(text);
}

void fuzz_describe(dc_world *world) {
    dc_entity entity = dc_entity_next(world, (dc_entity){0});
    for (size_t i = 0; entity.bits && i < MOST_DESCRIBED; i++) {
        dc_text text = {0};
        dc_entity found = entity;
        check_json(dc_entity_describe(world, entity, &text), &text);
        check_json(dc_entity_explain(world, entity, &text), &text);
        fuzz_assert(dc_entity_path(world, entity, &text) == DC_OK);
        fuzz_assert(!text.data || dc_entity_find(world, entity, text.data, &found) == DC_OK);
        fuzz_assert(found.bits == entity.bits);
        dc_text_free(&text);
        entity = dc_entity_next(world, entity);
    }
}

void fuzz_round_trip(dc_world *world) {
    const uint64_t before = dc_world_hash(world);
    dc_text save = {0};
    dc_report *report = NULL;
    fuzz_assert(dc_world_save_text(world, &save) == DC_OK);
    const dc_status status = dc_world_restore_text(world, save.data, save.length, &report);
    if (status != DC_OK && report) {
        (void)fprintf(stderr, "%s\n", dc_report_diagnostic(report, 0)->message);
    }
    fuzz_assert(status == DC_OK);
    fuzz_check_report(status, report);
    fuzz_assert(dc_world_hash(world) == before);
    dc_text_free(&save);
}
