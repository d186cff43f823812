#include "reload/shortcut.h"

#include "compiler.h"
#include "store/notify.h"

enum {
    RECENT_STEPS = 64,
    MOST_KEYED_STATES = 15, /* a longer request is worked out each time */
    SPARE_ENTRIES = 1024
};

struct dc__shortcuts {
    uint64_t epoch;        /* the stage's, when they were made */
    dc__reload_plan *plan; /* never carried out: it keeps the transitions and the moves */
    dc__next_origins origins;
    dc__map steps;
    dc__shortcut_step *recent[RECENT_STEPS];
};

static dc__shortcuts *current(const dc__stage *stage) {
    dc__shortcuts *shortcuts = stage->switches.shortcuts;
    return shortcuts && shortcuts->epoch == stage->epoch ? shortcuts : NULL;
}

static void create(dc__scope *scope, void *context) {
    dc__stage *stage = context;
    dc__shortcuts *shortcuts = DC__NEW(&scope->arena, dc__shortcuts);
    shortcuts->epoch = stage->epoch;
    shortcuts->plan = dc__alone_open(scope, stage);
    shortcuts->origins = (dc__next_origins){scope, stage->project};
    stage->switches.shortcuts = shortcuts;
}

dc__shortcuts *dc__shortcuts_open(dc__stage *stage) {
    dc__shortcuts *shortcuts = current(stage);
    if (shortcuts && shortcuts->origins.known.count < SPARE_ENTRIES + stage->origins.count / 2 &&
        shortcuts->steps.count < 16 * SPARE_ENTRIES + stage->origins.count) {
        return shortcuts;
    }
    dc__stage_sweep(stage);
    dc__scope *scope = dc__alloc(stage->allocator, sizeof *scope);
    if (scope) {
        dc__scope_open(scope, stage->allocator);
        stage->switches.scope = scope;
        (void)dc__scope_try(scope, create, stage);
    }
    return stage->switches.shortcuts;
}

dc__next_origins *dc__shortcuts_origins(dc__shortcuts *shortcuts) {
    return &shortcuts->origins;
}

/* Steps */

typedef struct step_key {
    uint64_t words[MOST_KEYED_STATES + 1];
    size_t size;
} step_key;

static step_key key_of(uint32_t origin, const dc__switch *request) {
    step_key key = {{(uint64_t)origin << 32U | request->prefab},
                    (request->count + 1) * sizeof(uint64_t)};
    for (size_t i = 0; i < request->count; i++) {
        key.words[i + 1] = request->states[i].bits;
    }
    return key;
}

/* No state that was given out is as small as a prefab's id. */
static uint64_t word_of(const dc__switch *request) {
    if (request->count == 1) {
        return request->states->bits > UINT32_MAX ? request->states->bits : 0;
    }
    return request->prefab;
}

static dc__shortcut_step **recent_slot(dc__shortcuts *shortcuts, uint32_t origin, uint64_t word) {
    return &shortcuts->recent[(origin * 8U + word) % RECENT_STEPS];
}

DC__NOINLINE static dc__shortcut_step *look_up(dc__shortcuts *shortcuts, uint32_t origin,
                                               const dc__switch *request) {
    if (request->count > MOST_KEYED_STATES) {
        return NULL;
    }
    const step_key key = key_of(origin, request);
    const dc__map_entry *known = dc__map_find(&shortcuts->steps, key.words, key.size);
    dc__shortcut_step *step = known ? known->pointer : NULL;
    if (step && step->request) {
        *recent_slot(shortcuts, origin, step->request) = step;
    }
    return step;
}

dc__shortcut_step *dc__shortcut_find(dc__shortcuts *shortcuts, uint32_t origin,
                                     const dc__switch *request) {
    const uint64_t word = word_of(request);
    dc__shortcut_step *step = *recent_slot(shortcuts, origin, word);
    return step && step->origin == origin && step->request == word
               ? step
               : look_up(shortcuts, origin, request);
}

static bool is_direct_change(const dc__part_change *change) {
    if (!change->before) {
        return !change->varies && change->after->enabled;
    }
    for (const dc__difference *at = change->differences; at; at = at->next) {
        if (at->form != DC__DIFFERS_WHOLE && (at->form != DC__DIFFERS_BY_NODE || at->is_edited)) {
            return false;
        }
    }
    return !change->enabled;
}

static bool is_direct(const dc__transition *transition) {
    bool direct = transition->same_tree && !transition->needs_entities;
    for (uint32_t i = 0; direct && i < transition->children.matches.count; i++) {
        direct = !transition->children.matches.items[i].has_work;
    }
    for (uint32_t i = 0; direct && i < transition->parts.count; i++) {
        direct = is_direct_change(&transition->parts.items[i]);
    }
    return direct;
}

typedef struct addition {
    dc__shortcuts *shortcuts;
    const dc__switch *request;
    dc__transition_key key;
    dc__shortcut_step step;
    dc__shortcut_step *added;
} addition;

static void add_step(dc__scope *scope, void *context) {
    addition *work = context;
    dc__shortcuts *shortcuts = work->shortcuts;
    const dc__stage *stage = shortcuts->plan->stage;
    dc__shortcut_step *step = &work->step;
    const dc__origin *origin = step->origin ? &stage->origins.items[step->origin] : NULL;
    if (origin) {
        work->key.before = dc__origin_layered(scope, stage->project->catalog, origin);
    }
    step->transition = dc__transition_between(shortcuts->plan->transitions, work->key);
    step->is_direct = origin && !origin->orphaned && is_direct(step->transition);
    work->added = dc__arena_copy(&scope->arena, step, sizeof *step);
    if (work->request->count <= MOST_KEYED_STATES) {
        const step_key key = key_of(step->origin, work->request);
        dc__map_put_copy(&scope->arena, &shortcuts->steps, key.words, key.size)->pointer =
            work->added;
    }
}

dc__shortcut_step *dc__shortcut_add(dc__shortcuts *shortcuts, dc__scope *scope, uint32_t origin,
                                    const dc__switch *request, dc__next_origin *next,
                                    dc__transition_key key) {
    addition work = {
        shortcuts, request, key, {origin, word_of(request), next, .archetype = DC__NONE}};
    dc__scope_require_ok(scope, dc__scope_try(shortcuts->plan->scope, add_step, &work));
    return work.added;
}

/* Taking one */

typedef struct move_job {
    dc__reload_plan *plan;
    dc__shortcut_step *step;
    uint32_t archetype;
} move_job;

static void find_move(dc__scope *scope, void *context) {
    (void)scope;
    const move_job *job = context;
    job->step->move = dc__plan_move(job->plan, job->step->transition, job->archetype);
    job->step->archetype = job->archetype;
}

static void edit_values(dc__stage *stage, dc__row row, const dc__part_change *change) {
    dc__store *store = stage->store;
    const uint32_t column = dc__store_column(store, row.archetype, change->id);
    char *cell = column == DC__NONE ? NULL : dc__store_cell(store, row, column);
    for (const dc__difference *at = change->differences; cell && at; at = at->next) {
        if (at->form == DC__DIFFERS_WHOLE && dc__difference_write(stage->allocator, at, cell)) {
            dc__store_touch(store, row, column);
        }
    }
}

static void move_row(dc__store *store, dc_entity entity, const dc__move *move) {
    dc__new_value first = {0};
    if (move->gains.count > 0) {
        const dc__part *part = move->gains.items[0].change->after;
        first = (dc__new_value){part->id, part->type->size ? part->image.bytes : NULL};
        if (part->type->block_count > 0) {
            dc__value_retain(part->type, first.value);
        }
    }
    const dc__row row = dc__store_move_gaining(store, entity, move->target, first);
    for (uint32_t i = 1; i < move->gains.count; i++) {
        const dc__part *part = move->gains.items[i].change->after;
        dc__store_assign(store, row, dc__store_column(store, row.archetype, part->id),
                         part->image.bytes);
    }
}

/* The origin of a root, unless it has branches, which may have to follow; or else 0. */
static uint32_t origin_of_root(const dc__origins *origins, dc__tag tag) {
    if (tag.owner < DC__INSTANCE_TAG || tag.detail > 0) {
        return tag.owner < DC__INSTANCE_TAG ? tag.owner : 0;
    }
    const dc__instance *instance = &origins->instances[tag.owner - DC__INSTANCE_TAG];
    const uint32_t size = origins->branch_count ? origins->items[instance->origin].shape->size : 0;
    for (uint32_t i = 1; i < size; i++) {
        if (dc__is_link(instance->entities[i])) {
            return 0;
        }
    }
    return instance->origin;
}

/* Only a plan tells observers. */
static bool is_observed(const dc__store *store, const dc__transition *transition) {
    for (uint32_t i = 0; dc__notify_wanted(store) && i < transition->parts.count; i++) {
        if (dc__notify_wants(store, 0, transition->parts.items[i].id)) {
            return true;
        }
    }
    return false;
}

bool dc__shortcut_take(dc__stage *stage, dc_entity entity, const dc__switch *request) {
    dc__store *store = stage->store;
    dc__shortcuts *shortcuts = current(stage);
    const dc__row row = dc__store_row(store, entity);
    dc__tag *tag = dc__store_tag_at(store, row);
    const uint32_t origin = origin_of_root(&stage->origins, *tag);
    dc__shortcut_step *step =
        shortcuts && origin ? dc__shortcut_find(shortcuts, origin, request) : NULL;
    if (!step || !step->is_direct || !step->next->number || is_observed(store, step->transition)) {
        return false;
    }
    if (step->archetype != row.archetype &&
        dc__scope_try(stage->switches.scope, find_move,
                      &(move_job){shortcuts->plan, step, row.archetype}) != DC_OK) {
        return false;
    }
    const bool moves = step->move && step->move->target != row.archetype;
    if (moves && dc__store_reserve_rows(store, step->move->target, 1) != DC_OK) {
        return false;
    }
    dc__origins_reassign(&stage->origins, tag, step->next->number);
    const dc__transition *transition = step->transition;
    for (uint32_t i = 0; i < transition->parts.count; i++) {
        if (transition->parts.items[i].differences) {
            edit_values(stage, row, &transition->parts.items[i]);
        }
    }
    if (moves) {
        move_row(store, entity, step->move);
    }
    return true;
}
