#include "reload/next_origin.h"

typedef struct request {
    dc__next_origins *origins;
    const dc__origin *like;
    dc__recipe recipe;
    const char *key;
    dc__next_origin *next;
} request;

static void write_given(dc__writer *writer, const dc__kept_given *given) {
    dc__given_write(writer, &given->root);
    dc__write_string(writer, given->layer);
    dc__write_uint(writer, given->became);
    for (uint32_t i = 0; i < given->selection.count; i++) {
        dc__write_string(writer, given->selection.items[i].set);
        dc__write_string(writer, given->selection.items[i].choice);
    }
}

/* All that the result depends on. */
static const char *key_of(dc__arena *arena, const dc__origin *like, const dc__recipe *recipe) {
    dc__writer *writer = dc__writer_new(arena);
    dc__write_uint(writer, like->prefab);
    dc__write_bool(writer, like->is_scene);
    for (const dc__instance_node *at = recipe->node; at; at = dc__instance_node_above(at)) {
        dc__write_uint(writer, (uintptr_t)at->shape);
        dc__write_uint(writer, at->slot ? (uintptr_t)dc__instance_node_group(at) : 0);
        dc__write_uint(writer, recipe->is_personal ? (uintptr_t)at->placed : 0);
    }
    dc__write_bool(writer, recipe->is_personal);
    if (recipe->given) {
        write_given(writer, recipe->given);
    }
    return dc__writer_take(writer, arena);
}

static void resolve(dc__scope *scope, void *context) {
    const request *work = context;
    const dc__project *project = work->origins->project;
    const dc__variant variant =
        dc__variant_follow(scope, project->catalog, work->recipe, work->origins->restoring);
    work->next->is_personal = work->recipe.is_personal || variant.is_personal;
    work->next->origin = (dc__origin){variant.shape,
                                      variant.region,
                                      variant.given,
                                      .seed = project->seed,
                                      .prefab = work->like->prefab,
                                      .is_scene = work->like->is_scene,
                                      .is_branch = work->like->is_branch,
                                      .is_placed = !work->next->is_personal};
}

static void remember(dc__scope *scope, void *context) {
    request *work = context;
    work->next = DC__NEW(&scope->arena, dc__next_origin);
    work->next->diagnostics = dc__scope_collect(scope, resolve, work);
    dc__map_put_copy(&scope->arena, &work->origins->known, work->key, strlen(work->key))->pointer =
        work->next;
}

static dc__next_origin *find(dc__next_origins *origins, dc__scope *scope, const dc__origin *like,
                             dc__recipe recipe) {
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    request work = {origins, like, recipe, key_of(&scope->temp, like, &recipe)};
    const dc__map_entry *known = dc__map_find_text(&origins->known, work.key);
    if (known) {
        work.next = known->pointer;
    } else {
        dc__scope_require_ok(scope, dc__scope_try(origins->scope, remember, &work));
    }
    dc__arena_rewind(&scope->temp, mark);
    return work.next;
}

dc__next_origin *dc__next_origin_for(dc__next_origins *origins, dc__scope *scope,
                                     const dc__origin *like, dc__recipe recipe) {
    dc__next_origin *next = find(origins, scope, like, recipe);
    if (next->is_personal) {
        recipe.is_personal = true;
        next = find(origins, scope, like, recipe);
    }
    for (uint32_t i = 0; i < next->diagnostics.count; i++) {
        dc__diagnose(scope, next->diagnostics.items[i]);
    }
    const dc__diagnostic *error = dc__first_error(next->diagnostics);
    dc__scope_require_ok(scope, error ? error->code : DC_OK);
    return next;
}
