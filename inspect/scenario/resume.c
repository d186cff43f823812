#include "scenario/resume.h"

#include <inttypes.h>

#include "shared/reports.h"
#include "tools/describe.h"

enum {
    MOST_COMPARED = 10000 /* entities, in search of a value to name */
};

typedef struct replay {
    dc__scenario *scenario; /* which gets the verdict */
    uint64_t *hashes;       /* after each tick of the straight run */
    size_t count;
    size_t capacity;
    size_t played;         /* ticks of the pass that is running */
    const dc_json *at;     /* the step in which the runs part, if they do */
    uint64_t tick;         /* and when */
    const char *refusal;   /* of the resumed run, if it could not do that tick */
    size_t straight_ticks; /* for the pass that goes back to that point */
} replay;

static bool record(dc__scenario *pass, const dc_json *at) {
    replay *work = pass->tick_state;
    uint64_t *hashes = dc__pool_reserve(&work->scenario->scratch, work->hashes, &work->capacity,
                                        work->count + 1, sizeof *hashes);
    if (!hashes) {
        return false;
    }
    work->hashes = hashes;
    if (!dc__scenario_tick(pass, at)) {
        return false;
    }
    hashes[work->count++] = dc_world_hash(pass->world);
    return true;
}

/* The restart is what gives plugins and scripts fresh variables. */
static bool save_and_load(dc__scenario *pass, const dc_json *at) {
    dc_text save = {0};
    dc_report *report = NULL;
    bool done = dc__scenario_succeeds(pass, dc_world_save_text(pass->world, &save), at, false) &&
                dc__scenario_restart(pass);
    const dc_status status =
        done ? dc_world_restore_text(pass->world, save.data, save.length, &report) : DC_OK;
    if (status != DC_OK) {
        const char *reason = dc__report_first_error(report);
        dc__scenario_error(pass, status, at, false, "the save does not load: %s",
                           reason ? reason : dc_status_name(status));
        done = false;
    }
    dc_report_free(report);
    dc_text_free(&save);
    return done;
}

static bool resume(dc__scenario *pass, const dc_json *at) {
    replay *work = pass->tick_state;
    if (work->played == work->count) {
        return false;
    }
    work->tick = dc_world_tick_count(pass->world) + 1;
    const bool ticked = save_and_load(pass, at) && dc__scenario_tick(pass, at);
    if (ticked && dc_world_hash(pass->world) == work->hashes[work->played++]) {
        return true;
    }
    work->at = at;
    if (!ticked && pass->problems.last) {
        work->refusal =
            dc__pool_copy(&work->scenario->scratch, pass->problems.last->diagnostic.message);
    }
    return false;
}

static bool go_back(dc__scenario *pass, const dc_json *at) {
    replay *work = pass->tick_state;
    return dc__scenario_tick(pass, at) && ++work->played < work->straight_ticks;
}

static void play(replay *work, dc__tick_fn *tick) {
    dc__scenario pass = dc__scenario_again(work->scenario, work->scenario->world);
    pass.tick = tick;
    pass.tick_state = work;
    work->played = 0;
    dc__scenario_run(&pass);
    dc__pool_require(&work->scenario->scratch, dc__scenario_close(&pass));
}

/* The first value in which two objects differ, in words; or null. */
static const char *first_difference(dc__pool *pool, const char *label, const char *owner,
                                    const dc_json *resumed, const dc_json *straight) {
    if (dc_json_equal(resumed, straight)) {
        return NULL;
    }
    const bool are_objects =
        dc_json_kind_of(resumed) == DC_JSON_OBJECT && dc_json_kind_of(straight) == DC_JSON_OBJECT;
    for (size_t i = 0; are_objects && i < 2 * dc_json_count(resumed) + dc_json_count(straight);
         i++) {
        const char *key = dc_json_key(dc_json_item(i % 2 ? straight : resumed, i / 2));
        const char *found =
            key ? first_difference(pool, label ? dc__pool_format(pool, "%s.%s", label, key) : key,
                                   owner, dc_json_find(resumed, key), dc_json_find(straight, key))
                : NULL;
        if (found) {
            return found;
        }
    }
    return label ? dc__pool_format(pool, "%s of \"%s\" is %s instead of %s", label, owner,
                                   dc__pool_show(pool, resumed), dc__pool_show(pool, straight))
                 : NULL;
}

static const char *compare_entity(dc__scenario *scenario, const dc_json *resumed) {
    dc__pool *pool = &scenario->scratch;
    const char *id = dc__member_text(resumed, "id");
    const char *path = dc__member_text(resumed, "path");
    dc_entity entity = {0};
    dc_json_document *straight = NULL;
    if (dc_entity_find(scenario->world, entity, id, &entity) != DC_OK) {
        return dc__pool_format(pool, "\"%s\" is there, and otherwise is not", path ? path : id);
    }
    if (!dc__pool_require(pool, dc__entity_describe_document(scenario->world, entity, &straight))) {
        return NULL;
    }
    const char *found =
        first_difference(pool, NULL, path ? path : id, dc_json_find(resumed, "components"),
                         dc_json_find(dc_json_root(straight), "components"));
    dc_json_free(straight);
    return found;
}

/* Notes the entities as the resumed run left them, and plays straight to the same tick. */
static const char *find_difference(replay *work) {
    dc__pool *pool = &work->scenario->scratch;
    dc_world *world = work->scenario->world;
    const size_t entities = dc_entity_count(world);
    const size_t count = entities < MOST_COMPARED ? entities : MOST_COMPARED;
    dc_json_document **resumed = dc__pool_allocate(pool, count, sizeof(dc_json_document *));
    dc_entity entity = {0};
    for (size_t i = 0; resumed && i < count; i++) {
        entity = dc_entity_next(world, entity);
        dc__pool_require(pool, dc__entity_describe_document(world, entity, &resumed[i]));
    }
    work->straight_ticks = work->played;
    play(work, go_back);
    const char *found = NULL;
    if (dc_entity_count(world) != entities) {
        found = dc__pool_format(pool, "there are %zu entities instead of %zu", entities,
                                dc_entity_count(world));
    }
    for (size_t i = 0; resumed && i < count; i++) {
        if (!found && resumed[i]) {
            found = compare_entity(work->scenario, dc_json_root(resumed[i]));
        }
        dc_json_free(resumed[i]);
    }
    return found ? found : "its hash is another";
}

void dc__scenario_resume(dc__scenario *scenario) {
    replay work = {scenario};
    play(&work, record);
    play(&work, resume);
    if (work.at) {
        const char *difference = work.refusal ? work.refusal : find_difference(&work);
        dc__scenario_error(scenario, DC_HIDDEN_STATE, work.at, false,
                           "tick %" PRIu64 " goes differently after a save and a load: %s; a "
                           "system keeps state outside components",
                           work.tick, difference);
    }
}
