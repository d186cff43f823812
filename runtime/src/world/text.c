#include "world/text.h"

#include "shape/catalog.h"

typedef struct text_job {
    dc__text_fn *write;
    dc__text_request request;
    dc__writer writer;
} text_job;

const dc__prefab *dc__world_prefab(const dc_world *world, dc_prefab prefab) {
    return world && world->stage->project
               ? dc__catalog_prefab(world->stage->project->catalog, prefab.id)
               : NULL;
}

static void text_task(dc__scope *scope, void *context) {
    text_job *job = context;
    job->write(scope, &job->writer, &job->request);
}

/* `refusal` is what the caller has found wrong with the request, or DC_OK. */
static dc_status make_text(dc_world *world, text_job job, dc_status refusal, dc_text *out) {
    if (!world || !out) {
        return DC_INVALID_ARGUMENT;
    }
    *out = (dc_text){0};
    if (refusal != DC_OK) {
        return dc__world_fail(world, refusal, "there is no such %s",
                              refusal == DC_UNKNOWN_PREFAB ? "prefab" : "entity");
    }
    job.writer.allocator = &world->desc.allocator;
    const dc_status status = dc__stage_try(world->stage, text_task, &job);
    const dc_status finished = dc__writer_finish(&job.writer, out);
    if (status != DC_OK) {
        dc_text_free(out);
    }
    return status != DC_OK ? status : finished;
}

dc_status dc__world_text(dc_world *world, dc__text_fn *write, dc_text *out) {
    return make_text(world, (text_job){write, {world}}, DC_OK, out);
}

dc_status dc__world_prefab_text(dc_world *world, dc_prefab prefab, dc__text_fn *write,
                                dc_text *out) {
    const dc__prefab *found = dc__world_prefab(world, prefab);
    return make_text(world, (text_job){write, {world, found}}, found ? DC_OK : DC_UNKNOWN_PREFAB,
                     out);
}

dc_status dc__world_entity_text(dc_world *world, dc_entity entity, dc__text_fn *write,
                                dc_text *out) {
    return make_text(world, (text_job){write, {world, NULL, entity}},
                     dc_entity_is_alive(world, entity) ? DC_OK : DC_UNKNOWN_ENTITY, out);
}
