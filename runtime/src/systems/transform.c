/* A pass first works out the chunks that have changed, in the order in which they lie. If that left
 * some out, it then finds the descendants of whatever moved, and works out just those. */
#include "systems/frame_cache.h"
#include "systems/systems.h"

/* The first need of each component. */
enum {
    MATRIX = 0,
    POSITION = 1,
    ROTATION = 4,
    SCALE = 8
};

typedef struct transform_state {
    dc__frame_cache cache;
    dc_query everything; /**< null if there was no memory for it: then each pass is whole */
    uint64_t tree_version;
} transform_state;

typedef struct pass {
    dc__frame_cache *cache;
    const dc_binding *matrix;
    bool is_whole;    /**< every chunk counts as changed */
    bool has_skipped; /**< some chunk did not */
    bool has_carried; /**< something moved that has descendants */
} pass;

static void update_rows(const pass *self, dc_view *view, uint32_t first, uint32_t end) {
    dc__frame_cache *cache = self->cache;
    const dc__frames frames = cache->frames;
    const char *positions = dc_view_read(view, frames.position.component);
    const char *rotations = dc_view_read(view, frames.rotation.component);
    const char *scales = dc_view_read(view, frames.scale.component);
    char *matrices = (char *)dc_view_write(view, self->matrix->component) + self->matrix->offset;
    const size_t stride = self->matrix->stride;
    for (size_t row = first; row < end; row++) {
        const dc_entity entity = view->entities[row];
        const float *parent = dc__frame_cache_get(cache, dc_entity_parent(cache->world, entity));
        const dc__pose pose = {positions + row * frames.position.size,
                               rotations ? rotations + row * frames.rotation.size : NULL,
                               scales ? scales + row * frames.scale.size : NULL};
        float *matrix = (float *)(matrices + row * stride);
        dc__frames_compose(&frames, parent, pose, matrix);
        dc__frame_cache_put(cache, entity, matrix);
    }
}

static bool has_changed(const pass *self, const dc_view *view) {
    return self->is_whole || dc_view_terms_changed(view);
}

static void update_changed(dc_view *view, void *user) {
    pass *self = user;
    if (has_changed(self, view)) {
        update_rows(self, view, 0, view->count);
    } else {
        self->has_skipped = true;
    }
}

/* The entity after this one in a walk of `top`'s subtree that skips this one's descendants. */
static dc_entity next_beside(const dc_world *world, dc_entity top, dc_entity entity) {
    for (; entity.bits != top.bits; entity = dc_entity_parent(world, entity)) {
        const dc_entity sibling = dc_entity_next_sibling(world, entity);
        if (sibling.bits != 0) {
            return sibling;
        }
    }
    return (dc_entity){0};
}

/* A subtree that is already marked is not entered, so a pass marks each entity once. */
static void mark_subtree(dc__frame_cache *cache, dc_entity top) {
    for (dc_entity entity = top; entity.bits != 0 && !cache->failed;) {
        dc__frame_note *note = dc__frame_cache_note(cache, entity);
        const bool is_new = note->carried != cache->pass;
        const dc_entity child = dc_entity_first_child(cache->world, entity);
        note->carried = cache->pass;
        entity = is_new && child.bits != 0 ? child : next_beside(cache->world, top, entity);
    }
}

static void mark_carried(dc_view *view, void *user) {
    pass *self = user;
    const dc__frames *frames = &self->cache->frames;
    if (!dc_view_changed(view, frames->position.component) &&
        !dc_view_changed(view, frames->rotation.component) &&
        !dc_view_changed(view, frames->scale.component)) {
        return;
    }
    for (uint32_t row = 0; row < view->count; row++) {
        if (dc_entity_first_child(self->cache->world, view->entities[row]).bits != 0) {
            self->has_carried = true;
            mark_subtree(self->cache, view->entities[row]);
        }
    }
}

static bool is_carried(dc__frame_cache *cache, dc_entity entity) {
    return dc__frame_cache_note(cache, entity)->carried == cache->pass;
}

static void update_carried(dc_view *view, void *user) {
    const pass *self = user;
    for (uint32_t first = 0; first < view->count; first++) {
        uint32_t end = first;
        while (end < view->count && is_carried(self->cache, view->entities[end])) {
            end++;
        }
        if (end > first) {
            update_rows(self, view, first, end);
        }
        first = end;
    }
}

static dc__axes axes_of(const dc_binding *bindings, size_t count) {
    dc__axes axes = {bindings->component, bindings->stride};
    for (size_t i = 0; i < count; i++) {
        axes.offsets[i] = bindings[i].offset;
    }
    return axes;
}

static void run_pass(const dc_call *call, transform_state *state) {
    const uint64_t tree_version = dc_tree_version(call->world);
    pass self = {
        .cache = &state->cache,
        .matrix = &call->bindings[MATRIX],
        .is_whole =
            state->everything.id == 0 || state->cache.failed || state->tree_version != tree_version,
    };
    state->tree_version = tree_version;
    dc__frame_cache_begin(&state->cache, (dc__frames){axes_of(&call->bindings[POSITION], 3),
                                                      axes_of(&call->bindings[ROTATION], 4),
                                                      axes_of(&call->bindings[SCALE], 3)});
    dc_query_each_since(call->world, call->query, call->since, update_changed, &self);
    if (self.has_skipped) {
        dc_query_each_since(call->world, state->everything, call->since, mark_carried, &self);
    }
    if (self.has_carried) {
        dc_query_each(call->world, call->query, update_carried, &self);
    }
    if (state->cache.failed) {
        dc_call_fail(call, DC_OUT_OF_MEMORY, NULL);
    }
}

static void tick(const dc_call *call) {
    if (call->state) {
        run_pass(call, call->state);
        return;
    }
    transform_state passing = {.cache = {.world = call->world}};
    run_pass(call, &passing);
    dc__frame_cache_free(&passing.cache);
}

static void *start(const dc_call *call) {
    transform_state *state = dc_world_realloc(call->world, NULL, sizeof *state);
    if (state) {
        *state = (transform_state){.cache = {.world = call->world}};
        dc_query_create(call->world, NULL, 0, &state->everything);
    }
    return state;
}

static void stop(const dc_call *call) {
    transform_state *state = call->state;
    if (state) {
        dc__frame_cache_free(&state->cache);
        dc_world_realloc(call->world, state, 0);
    }
}

const dc_system_desc dc__transform_system = {
    .size = sizeof(dc_system_desc),
    .name = "transform",
    .needs = DC_NEEDS({DC_WRITE_FIELD("WorldTransform", "matrix", DC_KIND_ARRAY),
                       .item = DC_KIND_FLOAT, .count = DC__MATRIX_ITEMS},
                      {DC__READS_FLOAT("Position", "x")}, {DC__READS_FLOAT("Position", "y")},
                      {DC__READS_FLOAT("Position", "z")},
                      {DC__READS_FLOAT("Rotation", "x"), .term = DC_TERM_OPTIONAL},
                      {DC__READS_FLOAT("Rotation", "y"), .term = DC_TERM_OPTIONAL},
                      {DC__READS_FLOAT("Rotation", "z"), .term = DC_TERM_OPTIONAL},
                      {DC__READS_FLOAT("Rotation", "w"), .term = DC_TERM_OPTIONAL},
                      {DC__READS_FLOAT("Scale", "x"), .term = DC_TERM_OPTIONAL},
                      {DC__READS_FLOAT("Scale", "y"), .term = DC_TERM_OPTIONAL},
                      {DC__READS_FLOAT("Scale", "z"), .term = DC_TERM_OPTIONAL}),
    .tick = tick,
    .start = start,
    .stop = stop,
};
