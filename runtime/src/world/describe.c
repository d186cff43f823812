/* The calls that describe or explain a prefab or an entity, as text or as a document. */
#include "describe/describe.h"

#include "diecast/prefab.h"
#include "tools/describe.h"
#include "world/world.h"
#include "json/document.h"

/* One of `text`, `document` and `each` is where the answer goes. */
typedef struct describe_job {
    dc__describe_fn *write;
    dc_text *text;
    dc_json_document **document;
    dc__json_fn *each;
    void *user;
    dc__described about;
    dc__writer writer;
} describe_job;

static void write_text(dc__scope *scope, void *context) {
    describe_job *job = context;
    job->write(scope, &job->writer, &job->about);
}

static void build_document(dc__scope *scope, void *context) {
    const describe_job *job = context;
    dc__source *source = dc__source_new(scope, "");
    dc__json_builder builder = {&source->region->arena};
    job->write(scope, &(dc__writer){.builder = &builder}, &job->about);
    source->root = dc__arena_copy(builder.arena, builder.pending.items, sizeof(dc_json));
    dc_json_document *document = dc__document_new(source);
    if (!scope->diagnostics.errors) {
        dc__region_retain(source->region);
        *job->document = document;
    }
}

static void build_items(dc__scope *scope, void *context) {
    const describe_job *job = context;
    dc__arena *arena = &dc__region_new(scope)->arena;
    dc__json_builder builder = {arena, .each = job->each, .user = job->user,
                                .empty = dc__arena_save(arena)};
    job->write(scope, &(dc__writer){.builder = &builder}, &job->about);
}

/* `missing` is the status for a prefab or an entity that is not there, or DC_OK. */
static dc_status run(dc_world *world, describe_job *job, dc_status missing) {
    const bool explains = job->write != dc__describe_prefab && job->write != dc__describe_entity;
    if (job->document) {
        *job->document = NULL;
    }
    if (world && explains && dc__world_is_busy(world)) {
        return DC_WORLD_BUSY;
    }
    if (!world || !(job->text || job->document || job->each)) {
        return DC_INVALID_ARGUMENT;
    }
    if (job->text) {
        *job->text = (dc_text){0};
    }
    if (missing != DC_OK) {
        return dc__world_fail(world, missing, "there is no such %s",
                              missing == DC_UNKNOWN_PREFAB ? "prefab" : "entity");
    }
    job->about.stage = world->stage;
    if (!job->text) {
        return dc__stage_try(world->stage, job->each ? build_items : build_document, job);
    }
    job->writer.allocator = &world->desc.allocator;
    return dc__writer_finish_after(dc__stage_try(world->stage, write_text, job), &job->writer,
                                   job->text);
}

static dc_status of_prefab(dc_world *world, dc_prefab prefab, describe_job job) {
    job.about.prefab = dc__world_previewed(world, prefab);
    return run(world, &job, job.about.prefab ? DC_OK : DC_UNKNOWN_PREFAB);
}

static dc_status of_entity(dc_world *world, dc_entity entity, describe_job job) {
    job.about.entity = entity;
    return run(world, &job, dc_entity_is_alive(world, entity) ? DC_OK : DC_UNKNOWN_ENTITY);
}

dc_status dc_prefab_describe(dc_world *world, dc_prefab prefab, dc_text *out) {
    return of_prefab(world, prefab, (describe_job){dc__describe_prefab, .text = out});
}

dc_status dc__prefab_describe_document(dc_world *world, dc_prefab prefab, dc_json_document **out) {
    return of_prefab(world, prefab, (describe_job){dc__describe_prefab, .document = out});
}

dc_status dc_prefab_explain(dc_world *world, dc_prefab prefab, dc_text *out) {
    return of_prefab(world, prefab, (describe_job){dc__explain_prefab, .text = out});
}

dc_status dc__prefab_removals_each(dc_world *world, dc_prefab prefab, dc__json_fn *each,
                                   void *user) {
    return of_prefab(world, prefab,
                     (describe_job){dc__explain_removals, .each = each, .user = user});
}

dc_status dc__prefab_explain_each(dc_world *world, dc_prefab prefab, dc__json_fn *each,
                                  void *user) {
    return of_prefab(world, prefab, (describe_job){dc__explain_prefab, .each = each, .user = user});
}

dc_status dc_entity_describe(dc_world *world, dc_entity entity, dc_text *out) {
    return of_entity(world, entity, (describe_job){dc__describe_entity, .text = out});
}

dc_status dc__entity_describe_document(dc_world *world, dc_entity entity, dc_json_document **out) {
    return of_entity(world, entity, (describe_job){dc__describe_entity, .document = out});
}

dc_status dc_entity_explain(dc_world *world, dc_entity entity, dc_text *out) {
    return of_entity(world, entity, (describe_job){dc__explain_entity, .text = out});
}

dc_status dc__entity_explain_document(dc_world *world, dc_entity entity, dc_json_document **out) {
    return of_entity(world, entity, (describe_job){dc__explain_entity, .document = out});
}
