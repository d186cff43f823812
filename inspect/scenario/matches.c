/* A scenario's query: the components' terms, and "prefab" for the instances of one family. */
#include "scenario/scenario.h"
#include "shared/query.h"

typedef enum kinship {
    KINSHIP_UNKNOWN,
    KINSHIP_HEIR,
    KINSHIP_STRANGER
} kinship;

typedef struct search {
    dc__scenario *scenario;
    dc_prefab base;  /* null for any entity */
    uint8_t *known;  /* a kinship for each prefab's id, since parents may meet again and again */
    size_t capacity; /* of that */
    dc__matches found;
} search;

static bool is_in_family(search *work, dc_prefab prefab) {
    if (!prefab.id || prefab.id == work->base.id) {
        return prefab.id != 0;
    }
    uint8_t *known = dc__pool_reserve(&work->scenario->scratch, work->known, &work->capacity,
                                      (size_t)prefab.id + 1, 1);
    if (!known) {
        return false;
    }
    work->known = known;
    if (known[prefab.id] == KINSHIP_UNKNOWN) {
        bool is_heir = false;
        dc_prefab parent = {0};
        for (size_t i = 0;
             !is_heir && (parent = dc_prefab_parent(work->scenario->world, prefab, i)).id; i++) {
            is_heir = is_in_family(work, parent);
        }
        work->known[prefab.id] = is_heir ? KINSHIP_HEIR : KINSHIP_STRANGER;
    }
    return work->known[prefab.id] == KINSHIP_HEIR;
}

static void gather(dc_view *view, void *user) {
    search *work = user;
    for (uint32_t i = 0; i < view->count; i++) {
        const dc_entity entity = view->entities[i];
        if (work->base.id && !is_in_family(work, dc_entity_prefab(work->scenario->world, entity))) {
            continue;
        }
        if (work->found.entities) {
            work->found.entities[work->found.count] = entity;
        }
        work->found.count++;
    }
}

bool dc__scenario_match(dc__scenario *scenario, const dc_json *terms, bool listed,
                        dc__matches *out) {
    dc_world *world = scenario->world;
    const dc_json *prefab = dc_json_find(terms, "prefab");
    const dc_json *culprit = NULL;
    search work = {scenario};
    dc_query query = {0};
    const dc_status status = dc__query_from_json(world, terms, &query, &culprit);
    if (!dc__scenario_succeeds(scenario, status, culprit, false) ||
        (prefab &&
         !dc__scenario_succeeds(scenario, dc_prefab_find(world, dc_json_string(prefab), &work.base),
                                prefab, false))) {
        return false;
    }
    *out = (dc__matches){.count = dc_query_count(world, query)};
    if (!prefab && !listed) {
        return true;
    }
    if (listed) {
        work.found.entities = dc__pool_allocate(&scenario->scratch, out->count, sizeof(dc_entity));
    }
    dc__pool_require(&scenario->scratch, dc_query_each(world, query, gather, &work));
    *out = work.found;
    return !scenario->scratch.exhausted;
}
