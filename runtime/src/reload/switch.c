#include "reload/switch.h"

#include "spawn/branch.h"
#include "spawn/request.h"
#include "spawn/selection.h"

typedef struct switch_job {
    dc_entity entity;
    const dc__switch *request;
    dc__shortcuts *shortcuts;
} switch_job;

/* The entity, as far as it bears on what it can change into. */
typedef struct subject {
    dc__origin origin; /* as a root's; a descendant has that of the branch that it will be */
    const dc__shape *shape;
    const dc__instance_node *site; /* null unless it is a descendant or a branch */
    dc__region *site_region;
} subject;

static const dc__shape NOTHING = {.size = 1, .weight = 1, .is_plain = true};

static subject subject_of(const dc__reload_plan *plan, dc__provenance from) {
    dc__arena *arena = &plan->scope->arena;
    const dc__origins *origins = &plan->stage->origins;
    if (!from.origin) {
        return (subject){.shape = &NOTHING};
    }
    subject found = {*from.origin, dc__provenance_shape(from)};
    const dc__instance *host = from.index > 0 ? from.instance : NULL;
    uint32_t index = from.index;
    if (host) {
        found.origin = (dc__origin){.is_branch = true};
    } else if (from.instance && from.instance->host) {
        host = &origins->instances[from.instance->host - 1];
        index = from.instance->serial;
    }
    if (host && origins->items[host->origin].orphaned) {
        dc__alone_refuse_orphan(plan);
    }
    if (host) {
        found.site = dc__instance_site(arena, dc__instance_root(arena, origins, host), index);
        found.site_region = origins->items[host->origin].region;
    }
    return found;
}

static dc__recipe recipe_of(const dc__reload_plan *plan, const subject *about,
                            const dc__kept_given *given) {
    if (about->site) {
        return (dc__recipe){about->site, about->site_region, given};
    }
    const dc__project *project = plan->project;
    const uint32_t named = about->origin.is_scene ? project->scene : about->origin.prefab;
    const dc__prefab *prefab =
        dc__catalog_prefab(project->catalog, given->became ? given->became : named);
    dc__instance_node *root = DC__NEW(&plan->scope->arena, dc__instance_node);
    root->shape = prefab->shape;
    return (dc__recipe){root, prefab->region, given};
}

/* The entity keeps each choice that its new prefab has too. One that nothing named is named from
 * now on only if the new prefab would not start in it. */
static dc__selection carry_choices(const dc__reload_plan *plan, const dc__shape *old,
                                   dc__recipe recipe) {
    dc__scope *scope = plan->scope;
    if (!old->states) {
        return (dc__selection){0};
    }
    const dc__shape *now = dc__recipe_unchosen(scope, plan->project->catalog, recipe);
    dc__selection selection = dc__selection_follow(scope, now, recipe.given->selection, false);
    const uint32_t *chosen =
        now->states ? dc__states_select(&scope->arena, now->states, selection) : NULL;
    for (uint32_t i = 0; chosen && i < old->states->count; i++) {
        const char *set = old->states->sets[i].name.text;
        const dc__choice *choice =
            dc__states_choice(now->states, (dc__named_choice){set, dc__shape_choice(old, i)->name});
        const uint32_t index = dc__states_find(now->states, set);
        if (choice && choice != &now->states->sets[index].choices[chosen[index]]) {
            selection =
                dc__selection_with(&scope->arena, selection, (dc__named_choice){set, choice->name});
        }
    }
    return selection;
}

static dc__next_origin *find_next(const dc__reload_plan *plan, const switch_job *job,
                                  subject *about) {
    dc__scope *scope = plan->scope;
    const dc__switch *request = job->request;
    dc__kept_given given =
        about->origin.given ? *about->origin.given : (dc__kept_given){.root = {""}};
    if (request->prefab) {
        const dc__prefab *prefab = dc__spawnable_prefab(scope, plan->project, request->prefab);
        dc__scope_require_ok(scope, scope->diagnostics.errors ? DC_UNKNOWN_PREFAB : DC_OK);
        given.became = prefab->id;
        given.selection = carry_choices(plan, about->shape, recipe_of(plan, about, &given));
        about->origin.prefab = about->shape == &NOTHING ? prefab->id : about->origin.prefab;
    } else if (about->origin.orphaned) {
        dc__alone_refuse_orphan(plan);
    } else {
        given.selection = dc__selection_add(scope, plan->project->catalog->index, about->shape,
                                            given.selection, request->states, request->count);
        dc__scope_require_ok(scope, scope->diagnostics.errors ? DC_UNKNOWN_STATE : DC_OK);
    }
    return dc__next_origin_for(plan->next_origins, scope, &about->origin,
                               recipe_of(plan, about, &given));
}

static dc__single single_of(const dc__reload_plan *plan, dc_entity entity, const subject *about,
                            const dc__next_origin *next) {
    const dc__stage *stage = plan->stage;
    const dc__provenance from = dc__provenance_of(&stage->origins, stage->store, entity);
    dc__single single = {*dc__store_tag_at(stage->store, dc__store_row(stage->store, entity)),
                         entity,
                         {.shape = &NOTHING}};
    if (from.origin) {
        single.before = dc__provenance_root(&plan->scope->arena, from);
    }
    const uint32_t serial = from.origin ? from.serial : stage->serial + 1;
    single.after = about->site
                       ? dc__branch_root(about->site, &next->origin)
                       : (dc__instance_node){.shape = next->origin.shape,
                                             .key = dc__root_key(next->origin.seed, serial)};
    return single;
}

static uint32_t origin_number(const dc__origins *origins, dc__provenance from) {
    return from.origin ? (uint32_t)(from.origin - origins->items) : 0;
}

static void plan_switch(dc__reload_plan *plan, void *context) {
    const switch_job *job = context;
    dc__stage *stage = plan->stage;
    plan->next_origins = dc__shortcuts_origins(job->shortcuts);
    const dc__provenance from = dc__provenance_of(&stage->origins, stage->store, job->entity);
    subject about = subject_of(plan, from);
    const uint32_t origin = origin_number(&stage->origins, from);
    const dc__shortcut_step *step =
        from.index == 0 ? dc__shortcut_find(job->shortcuts, origin, job->request) : NULL;
    dc__next_origin *next = step ? step->next : find_next(plan, job, &about);
    if (from.index > 0) {
        /* A branch's first origin is its shape as it is, and all that are alike share that too. */
        dc__next_origin *first = dc__next_origin_for(plan->next_origins, plan->scope, &about.origin,
                                                     (dc__recipe){about.site, about.site_region});
        dc__branch_off(plan->scope, stage, job->entity, &first->origin, &first->number);
    }
    dc__single single = single_of(plan, job->entity, &about, next);
    const dc__transition_key key = dc__single_key(&single, about.site ? NULL : next->origin.given);
    if (!step && !next->is_personal) {
        const uint32_t now = origin_number(
            &stage->origins, dc__provenance_of(&stage->origins, stage->store, job->entity));
        step = dc__shortcut_find(job->shortcuts, now, job->request);
        step = step ? step
                    : dc__shortcut_add(job->shortcuts, plan->scope, now, job->request, next, key);
    }
    const dc__transition *transition =
        step ? step->transition : dc__transition_between(plan->transitions, key);
    single.before.shape = transition->before;
    dc__plan_reassign(plan, &single, next, transition);
}

dc_status dc__stage_switch(dc__stage *stage, dc_entity entity, const dc__switch *request) {
    if (dc__store_is_locked(stage->store)) {
        return DC_WORLD_BUSY;
    }
    if (!dc__store_is_alive(stage->store, entity)) {
        return dc__stage_fail(stage, DC_UNKNOWN_ENTITY, "the entity is not alive");
    }
    if (dc__shortcut_take(stage, entity, request) || (!request->prefab && request->count == 0)) {
        return DC_OK;
    }
    if (!stage->project) {
        return dc__stage_fail(stage, DC_NO_PROJECT, "no project is loaded");
    }
    switch_job job = {entity, request, dc__shortcuts_open(stage)};
    return job.shortcuts
               ? dc__alone_run(stage, plan_switch, &job)
               : dc__stage_fail(stage, DC_OUT_OF_MEMORY, "%s", dc_status_name(DC_OUT_OF_MEMORY));
}
