/* A reload, prepared: everything that the commit will do, with all its memory in hand. */
#ifndef DIECAST_RELOAD_PLAN_H
#define DIECAST_RELOAD_PLAN_H

#include "reload/reload.h"
#include "reload/transition.h"
#include "spawn/emit.h"

/** What becomes of one origin. */
typedef struct dc__origin_change {
    const dc__prefab *target; /**< null if it is an orphan, or a scene that is removed */
    const dc__kept_given *given;
    const dc__transition *transition; /**< null if its entities are left alone */
    bool is_uniform;
    const dc__shape *pruned; /**< an orphan's shape, less the components that are now gone */
    dc__region *pruned_region;
    dc__region *retired; /**< of its old shape, during the commit */
} dc__origin_change;

/** An instance that is gone through entity by entity. */
typedef struct dc__instance_edit {
    dc__instance_linker before;
    dc__instance_linker after;
    dc_entity *entities; /**< its new list, which the plan owns until the commit; null if it keeps
                            the old */
    uint32_t size;
    uint32_t owner; /**< in its tags; an origin if it was a lone entity, 0 for a new scene */
    uint32_t serial;
} dc__instance_edit;

/** Uniform writes for entities that lie one after another in an instance's list. */
typedef struct dc__run {
    const dc__transition *transition;
    const dc_entity *entities;
    uint32_t index;
    uint32_t count; /**< each is `transition->after->size` after the last */
    bool with_descendants;
} dc__run;

/** An entity whose change is its own. */
typedef struct dc__visit {
    const dc__transition *transition;
    const dc__instance_edit *instance;
    const dc__instance_node *before;
    const dc__instance_node *after;
} dc__visit;

typedef struct dc__child_spawn {
    dc__instance_edit *instance;
    const dc__instance_node *node;
    dc_entity parent; /**< null for the scene */
    dc__child_name name;
} dc__child_spawn;

/** A parent whose defined children are to be put in order. */
typedef struct dc__arrangement {
    const dc__instance_edit *instance;
    dc__instance_node node;
} dc__arrangement;

typedef struct dc__renaming {
    dc_entity entity;
    dc__child_name name;
} dc__renaming;

typedef enum dc__write_form {
    DC__WRITE_ADD,
    DC__WRITE_CHANGE,
    DC__WRITE_MIGRATE,
    DC__WRITE_REMOVE
} dc__write_form;

typedef struct dc__write {
    dc__write_form form;
    uint32_t component;
    const void *value; /**< with counted blocks; null leaves it */
    bool enabled;
} dc__write;

/** The writes to one entity, which are a range of the plan's. */
typedef struct dc__entity_edit {
    dc_entity entity;
    uint32_t archetype;
    uint32_t first_write;
    uint32_t write_count;
} dc__entity_edit;

enum {
    DC__MARK_DESTROYED = 1,
    DC__MARK_VISITED = 2,
    DC__MARK_COUNTED = 4
};

struct dc__reload_plan {
    dc__scope *scope;
    dc__stage *stage;
    const dc__project *project;
    dc__transitions transitions;
    dc__stage_layouts layouts;
    uint32_t archetype_count; /**< before the plan */
    bool has_scene;
    bool has_lone_runs;     /**< some origin of lone entities has uniform writes */
    bool has_outward_paths; /**< some run-time spawn that is walked may refer beyond itself */
    bool committed;

    dc__origin_change *origins;
    DC__LIST(dc__instance_edit *) instances; /**< those with a new list */
    DC__LIST(dc__run) runs;
    DC__LIST(dc__visit) visits;
    DC__LIST(dc__child_spawn) spawns;
    DC__LIST(dc_entity) destroys;
    DC__LIST(dc__arrangement) arrangements;
    DC__LIST(dc__renaming) renamings;
    DC__LIST(dc_entity) name_losses; /**< run-time children that lose their names */
    DC__LIST(dc__entity_edit) edits;
    DC__LIST(dc__write) writes;
    dc__map latest_values; /**< by component: of the writes */
    dc__map pending_names; /**< filled only for outward paths */
    dc__prepared prepared;
    uint32_t index_count; /**< before the plan */
    uint8_t *marks;       /**< by entity index; null until one is set */

    uint64_t changed;
    uint64_t spawned;
    uint64_t destroyed;
};

static inline bool dc__plan_is_marked(const dc__reload_plan *plan, dc_entity entity,
                                      unsigned mark) {
    const uint32_t index = dc__entity_index(entity);
    return plan->marks && index < plan->index_count && (plan->marks[index] & mark) != 0;
}

void dc__plan_mark(dc__reload_plan *plan, dc_entity entity, unsigned mark);

/* The steps of preparing, in order */

/** prune.c: a copy of a shape in `region` without the deleted components, or the shape if it has
 * none. So an orphan gains them again if they return with its prefab. */
const dc__shape *dc__shape_prune(dc__region *region, const dc__schemas *schemas,
                                 const dc__shape *shape);

/** walk.c: matches old and new definitions, and fills in runs, visits, spawns, destroys and names.
 */
void dc__plan_instances(dc__reload_plan *plan);

/** population.c: settles who dies and who is spawned, under which ids and names. */
void dc__plan_population(dc__reload_plan *plan);

/** visit.c: turns the visits into edits, and takes deleted components off whoever has them. */
void dc__plan_edits(dc__reload_plan *plan);

/** migrate.c: fills the columns whose types change. */
void dc__plan_migration(dc__reload_plan *plan);

/** runs.c: counts the uniform writes and, with `write`, does them. Cannot fail. */
void dc__plan_run(dc__reload_plan *plan, bool write);

#endif
