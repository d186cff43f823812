/* A reload, prepared: everything that the commit will do, with all its memory in hand.
 *
 * The instances of one origin are a cohort. A walk down their definition gives runs of entities
 * that share a transition, and each run is cut into batches of neighbouring rows, which are edited
 * column by column. An entity that cannot be is a visit, and gets its new values made ready one by
 * one. */
#ifndef DIECAST_RELOAD_PLAN_H
#define DIECAST_RELOAD_PLAN_H

#include "diecast/observer.h"
#include "reload/next_origin.h"
#include "reload/reload.h"
#include "shape/node_range.h"
#include "spawn/emit.h"
#include "store/notify.h"

/** What becomes of one origin. */
typedef struct dc__origin_change {
    const dc__prefab *target; /**< null if it is an orphan, or a scene that is removed */
    const dc__kept_given *given;
    const dc__transition *transition; /**< null if its entities are left alone */
    bool redraws;                     /**< the seed is another */
    struct dc__cohort *cohort;        /**< while its instances are being gathered */
    const dc__shape *pruned; /**< an orphan's shape, less the components that are now gone */
    dc__region *pruned_region;
    dc__region *retired; /**< of its old shape, during the commit */
    dc__region *retired_given;
} dc__origin_change;

/** Instances of one origin, with their lists of entities laid end to end. */
typedef struct dc__cohort {
    uint32_t origin; /**< 0 for a new scene */
    uint32_t count;
    bool is_scene;
    bool is_single; /**< it is one instance, whose roots are in its chains already */
    uint64_t old_seed;
    const dc_entity *before;
    dc_entity *after;  /**< null if the lists stay as they are */
    dc__tag *members;  /**< each one's owner, as in its tags, and serial */
    dc_entity **lists; /**< each one's own new list, which the plan owns until the commit */
    dc__instance_node *old_chain; /**< for dc__cohort_node */
    dc__instance_node *new_chain;
} dc__cohort;

/** One instance that is planned by itself, with its root's old and new node. */
typedef struct dc__single {
    dc__tag member; /**< as a cohort's; its owner is 0 for a bare entity */
    dc_entity lone; /**< if it has no list */
    dc__instance_node before;
    dc__instance_node after;
} dc__single;

static inline dc__transition_key dc__single_key(const dc__single *single,
                                                const dc__kept_given *given) {
    return (dc__transition_key){single->before.shape,
                                single->after.shape,
                                single->before.placement,
                                single->after.placement,
                                given,
                                given};
}

/** A single instance that moves to another origin. */
typedef struct dc__reassignment {
    const dc__cohort *cohort;
    dc__next_origin *next;
} dc__reassignment;

/** An instance as the plan leaves it, for its branches to follow. */
typedef struct dc__host {
    const dc_entity *entities;
    uint32_t size;
    const dc__instance_node *root; /**< null if its definition stays as it is */
    dc__region *region;
} dc__host;

typedef DC__LIST(dc_entity) dc__entity_list;

/** Entities at even steps in a cohort's lists, which share a transition. */
typedef struct dc__run {
    const dc__transition *transition;
    const dc__cohort *cohort;
    dc__node_range before;
    dc__node_range after;
    uint32_t count;
    bool nodes_differ;
    bool needs_entities;
} dc__run;

/** A component that rows gain. */
typedef struct dc__gain {
    uint32_t component;
    const dc__part_change *change; /**< null if the schemas bring it, and not the definition */
    uint32_t from_column;          /**< of the one that it takes over with x-was, or DC__NONE */
} dc__gain;

/** What a transition and the new schemas do to the components of one archetype. */
typedef struct dc__move {
    uint32_t target;
    DC__LIST(dc__gain) gains;
    DC__LIST(uint32_t) losses;
    DC__LIST(uint64_t *) tallies; /**< the report's counts that each row adds to */
    bool takes_over;
} dc__move;

/** Neighbouring rows of one chunk. */
typedef struct dc__batch {
    const dc__run *run;   /**< null if only the schemas change them */
    const dc__move *move; /**< null if no component comes or goes */
    dc__row row;
    uint32_t first; /**< in the run */
    uint32_t count;
} dc__batch;

typedef struct dc__write {
    uint32_t component;
    const void *value; /**< with counted blocks; null leaves it */
    bool enabled;
    bool is_change; /**< and no mere migration, or first value */
} dc__write;

/** A batch of one row, whose writes are a range of the plan's. */
typedef struct dc__visit {
    dc__batch batch;
    dc_entity entity;
    uint32_t first_write;
    uint32_t write_count;
} dc__visit;

/** Some parents in a cohort's new lists, whose children are to be added to or put in order. */
typedef struct dc__parents {
    const dc__cohort *cohort;
    const dc__transition *transition;
    dc__series index;
    uint32_t count;
} dc__parents;

/** One new child, or the new scene, with its descendants. */
typedef struct dc__child_spawn {
    const dc__cohort *cohort;
    const dc__shape *shape;
    uint32_t index;   /**< in the cohort's new lists */
    dc_entity parent; /**< null for the scene */
    dc__child_name name;
    bool is_plain; /**< it is one entity, and a copy of its images */
} dc__child_spawn;

typedef struct dc__renaming {
    dc_entity entity;
    dc__child_name name; /**< without a key if it was moved, and a sibling has the name */
} dc__renaming;

/** What observers hear once the commit is done. A null component is the whole entity. */
typedef struct dc__pending_event {
    dc_entity entity;
    uint32_t component;
    dc_event_kind kind;
} dc__pending_event;

/** What becomes of all the rows of an archetype that batches move. */
typedef struct dc__departures {
    uint32_t target; /**< DC__NONE if there are several */
    uint32_t rows;
    bool reshapes; /**< all its rows go to a new archetype, which simply takes its columns */
} dc__departures;

enum {
    DC__MARK_DESTROYED = 1,
    DC__MARK_BATCHED = 2,
    DC__MARK_RENAMED = 4 /**< set only if some moved child is */
};

struct dc__reload_plan {
    dc__scope *scope;
    dc__stage *stage;
    const dc__project *project;
    dc__transitions *transitions;
    dc__stage_layouts layouts;
    uint32_t archetype_count; /**< before the plan */
    uint32_t index_count;     /**< likewise */
    bool changes_schemas;
    bool has_scene;
    bool has_outward_paths; /**< some run-time spawn that is walked may refer beyond itself */
    bool renames_moved;     /**< some child that is renamed was moved at run time */
    bool spawns_deep_fixups;
    bool is_alone; /**< it is for one entity, and must cost no more than that (alone.h) */
    bool resets;   /**< what its transitions add is all that the entities are to have */
    bool committed;

    dc__origin_change *origins; /**< null if it is alone */
    dc__next_origins *next_origins;
    DC__LIST(dc__reassignment) reassignments;
    dc__cohort *new_scene;
    DC__LIST(dc__cohort *) relisted; /**< those with new lists */
    DC__LIST(dc__run) runs;
    DC__LIST(dc__parents) parents;
    dc__entity_list destroys;
    dc__entity_list disowned; /**< they leave their instances */
    DC__LIST(dc__renaming) renamings;
    DC__LIST(dc_entity) name_losses; /**< run-time children that lose their names */
    dc__map pending_names;           /**< filled only for outward paths, or for moved children */
    dc__prepared prepared;
    uint8_t *marks;    /**< by entity index; null until one is set */
    dc__map few_marks; /**< in their place, if it is alone */

    dc__map moves; /**< by transition and archetype */
    DC__LIST(dc__batch) batches;
    dc__departures *departures; /**< by archetype; null unless batches move */
    bool moves_rows;
    DC__LIST(dc__visit) visits;
    DC__LIST(dc__write) writes;
    dc__map latest_values;              /**< by component: of the writes */
    dc__map new_maps;                   /**< by difference and live block */
    DC__LIST(dc__pending_event) events; /**< it has no room unless there are observers */
    dc__map befores;                    /**< by entity and component */

    uint64_t changed;
    uint64_t spawned;
    uint64_t destroyed;
};

static inline bool dc__plan_is_marked(const dc__reload_plan *plan, dc_entity entity,
                                      unsigned mark) {
    const uint32_t index = dc__entity_index(entity);
    if (plan->few_marks.count > 0) {
        const dc__map_entry *entry = dc__map_find(&plan->few_marks, &index, sizeof index);
        return entry && (entry->number & mark) != 0;
    }
    return plan->marks && index < plan->index_count && (plan->marks[index] & mark) != 0;
}

void dc__plan_mark(dc__reload_plan *plan, dc_entity entity, unsigned mark);

static inline void dc__plan_add_event(dc__reload_plan *plan, dc_event_kind kind, dc_entity entity,
                                      uint32_t component) {
    if (plan->events.count < plan->events.capacity) {
        plan->events.items[plan->events.count++] = (dc__pending_event){entity, component, kind};
    }
}

static inline bool dc__batch_moves(const dc__batch *batch) {
    return batch->move && batch->move->target != batch->row.archetype;
}

/* The steps of preparing, in order */

/** prune.c: a copy of a shape in `region` without the deleted components, or the shape if it has
 * none. So an orphan gains them again if they return with its prefab. */
const dc__shape *dc__shape_prune(dc__region *region, const dc__schemas *schemas,
                                 const dc__shape *shape);

/** cohort.c: gathers the instances that the edit reaches, and has each cohort walked. */
void dc__plan_cohorts(dc__reload_plan *plan);

/** Gives a cohort's instances empty new lists for a shape. */
void dc__plan_new_lists(dc__reload_plan *plan, dc__cohort *cohort, const dc__shape *shape);

/** single.c: has every branch follow its host, once the cohorts are walked; or those of one host.
 */
void dc__plan_branches(dc__reload_plan *plan);
void dc__plan_branches_of(dc__reload_plan *plan, const dc__host *host);

/** The cohort of a single instance, not yet walked. */
dc__cohort *dc__plan_single(dc__reload_plan *plan, const dc__single *single);

/** Walks a single instance to another origin, and then its branches. */
void dc__plan_reassign(dc__reload_plan *plan, const dc__single *single, dc__next_origin *next,
                       const dc__transition *transition);

/** prepare.c: gives DC_ORPHANED_INSTANCES, unless the origin was an orphan before. */
void dc__plan_warn_of_orphan(const dc__reload_plan *plan, const dc__origin *origin,
                             uint32_t prefab);

/** prepare.c: all the steps that follow the walks. */
void dc__plan_complete(dc__reload_plan *plan);

/** The node at an index of a cohort's new or old lists, which lasts until the next call for them,
 * and what links its references. */
const dc__instance_node *dc__cohort_node(const dc__reload_plan *plan, const dc__cohort *cohort,
                                         bool is_new, uint32_t index, dc__instance_linker *links);

/** walk.c: goes down a cohort's definition, and fills in runs, parents, destroys and renamings. */
void dc__plan_walk(dc__reload_plan *plan, const dc__run *roots);

/** Adds to a list those of the entities that are alive, and those of their branches. */
void dc__plan_list_alive(dc__reload_plan *plan, const dc_entity *entities, uint32_t count,
                         dc__entity_list *list);

static inline void dc__plan_destroy(dc__reload_plan *plan, const dc_entity *entities,
                                    uint32_t count) {
    dc__plan_list_alive(plan, entities, count, &plan->destroys);
}

/** population.c: settles who is destroyed and who is spawned, under which ids and names. */
void dc__plan_population(dc__reload_plan *plan);

/** Where the first new copy lies in the list, from its parent. */
static inline uint32_t dc__copies_offset(const dc__shape *parent, const dc__slot_copies *copies) {
    const dc__group *group = &parent->groups[copies->slot->group];
    return group->first + (copies->slot->rank + copies->first) * group->shape->size;
}

typedef void dc__spawn_fn(dc__reload_plan *plan, const dc__child_spawn *spawn, void *context);

static inline void dc__parents_each_spawn(dc__reload_plan *plan, const dc__parents *parents,
                                          const dc__slot_copies *copies, dc__spawn_fn *visit,
                                          void *context) {
    const dc__shape *shape = parents->transition->after;
    const uint32_t offset = dc__copies_offset(shape, copies);
    const dc__group *group = &shape->groups[copies->slot->group];
    dc__child_spawn spawn = {parents->cohort, group->shape,
                             .is_plain = group->shape->is_plain && group->shape->size == 1 &&
                                         !group->placement};
    for (uint32_t i = 0; i < parents->count; i++) {
        const uint32_t index = dc__series_at(parents->index, i);
        spawn.parent = parents->cohort->after[index];
        const bool stays = dc__store_is_alive(plan->stage->store, spawn.parent) &&
                           !dc__plan_is_marked(plan, spawn.parent, DC__MARK_DESTROYED);
        for (uint32_t copy = 0; stays && copy < copies->count; copy++) {
            spawn.index = index + offset + copy * spawn.shape->size;
            spawn.name = dc__slot_name(shape, copies->slot, copies->first + copy);
            visit(plan, &spawn, context);
        }
    }
}

/** Visits the spawns in the order in which they take their ids. Inline, so that `visit` is too. */
static inline void dc__plan_each_spawn(dc__reload_plan *plan, dc__spawn_fn *visit, void *context) {
    for (uint32_t i = 0; i < plan->parents.count; i++) {
        const dc__parents *parents = &plan->parents.items[i];
        for (uint32_t j = 0; j < parents->transition->children.added.count; j++) {
            dc__parents_each_spawn(plan, parents, &parents->transition->children.added.items[j],
                                   visit, context);
        }
    }
    if (plan->new_scene) {
        visit(plan, &(dc__child_spawn){plan->new_scene, plan->new_scene->new_chain->shape},
              context);
    }
}

/** move.c: null if no component comes or goes. The transition may be null. */
const dc__move *dc__plan_move(dc__reload_plan *plan, const dc__transition *transition,
                              uint32_t archetype);

/** The column of a component, or else of one that it has just taken over with x-was; or DC__NONE.
 */
uint32_t dc__plan_find_column(const dc__reload_plan *plan, uint32_t archetype, uint32_t component);

/** batch.c: cuts runs into batches and visits, and asks for the rows that they move to. */
void dc__plan_batches(dc__reload_plan *plan);

/* These five depend on live values, and can be done again. */

/** migrate.c: fills the columns whose types change. */
void dc__plan_migration(dc__reload_plan *plan);

/** migrate.c: gives the batches' new fields their resolved values there. Cannot fail. */
void dc__plan_new_fields(dc__reload_plan *plan);

/** visit.c: works out each visit's writes. */
void dc__plan_visits(dc__reload_plan *plan);

/** columns.c: makes the new maps and the report's entries that the batches need. */
void dc__plan_columns(dc__reload_plan *plan);

/** before.c: copies the edited components that observers ask about. The look-up gives null for any
 *  other. */
void dc__plan_befores(dc__reload_plan *plan);
const dc__before *dc__plan_before(const dc__reload_plan *plan, dc_entity entity,
                                  uint32_t component);

/* The steps of committing */

/** columns.c: counts a batch's edited values and, with `write`, writes them. */
void dc__batch_apply(dc__reload_plan *plan, const dc__batch *batch, bool write);

/** single.c: adds the origins that are new, and moves instances to them. */
void dc__commit_reassignments(const dc__reload_plan *plan);

/** commit.c: the whole commit of a plan that is alone. */
void dc__commit_alone(dc__reload_plan *plan);

/** commit_tree.c: installs the new lists, and spawns, renames, orders and destroys. */
void dc__commit_tree(dc__reload_plan *plan);

#endif
