/* An engine that learns of the world only from events, and hangs its own component on each entity,
 * stays right through seeded random play and edits. */
#include "base/hash.h"
#include "schema/value.h"
#include "support/random_project.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ENTITIES = 4096,
    MOST_COMPONENTS = 32,
    STEPS = 60,
    ALL_EVENTS = DC_EVENT_WITH_BEFORE * 2 - 1
};

typedef struct heard_value {
    bool is_there;
    bool is_enabled;
    const dc_type *type; /* only compared: a migration is no event */
    uint64_t hash;
} heard_value;

typedef struct heard_entity {
    heard_value values[MOST_COMPONENTS];
} heard_entity;

/* It knows its own address, so moving it as bytes would show. */
typedef struct Anchor {
    const struct Anchor *self;
    dc_entity owner;
} Anchor;

static heard_entity heard[MOST_ENTITIES];
static test_project *project;
static dc_world *world;
static dc_component anchor;
static size_t live_anchors;

/* Check's own assertions write to a pipe even when they hold, which is too slow for these loops. */
static void require(bool holds, const char *fault) {
    if (!holds) {
        ck_abort_msg("%s", fault);
    }
}

static void construct_anchor(void *user, void *value) {
    (void)user;
    live_anchors++;
    ((Anchor *)value)->self = value;
}

static void destroy_anchor(void *user, void *value) {
    (void)user;
    live_anchors--;
    require(((Anchor *)value)->self == value, "an anchor was moved as bytes");
    ((Anchor *)value)->self = NULL;
}

static void move_anchor(void *user, void *to, void *from) {
    construct_anchor(user, to);
    ((Anchor *)to)->owner = ((Anchor *)from)->owner;
    destroy_anchor(user, from);
}

static uint64_t hash_of(const dc_type *type, const void *value) {
    if (!value) {
        return 0;
    }
    dc__writer writer = {&(dc_allocator){0}};
    dc_text text = {0};
    dc__value_write(&writer, type, value,
                    &(dc__value_style){dc__stage_style(world->stage).prefabs});
    require(dc__writer_finish(&writer, &text) == DC_OK, "out of memory");
    const uint64_t hash = dc__hash_text(0, text.data);
    dc_text_free(&text);
    return hash;
}

static heard_value *heard_of(dc_entity entity, dc_component component) {
    require(dc_entity_index(entity) < MOST_ENTITIES && component.id < MOST_COMPONENTS,
            "the mirror is too small");
    return &heard[dc_entity_index(entity)].values[component.id];
}

static void hear(dc_world *from, const dc_event *event, void *user) {
    (void)user;
    if (event->component.id == anchor.id) {
        void *value = NULL;
        require(dc_entity_modify(from, event->entity, anchor, &value) == DC_OK, "no anchor");
        ((Anchor *)value)->owner = event->entity;
    }
    if (event->component.id == anchor.id || event->component.id == 0) {
        return;
    }
    heard_value *value = heard_of(event->entity, event->component);
    const dc_type *type = dc_component_type(from, event->component);
    require(value->is_there == (event->kind != DC_EVENT_ADDED), "added twice, or never");
    if (event->kind == DC_EVENT_ADDED) {
        value->is_enabled = dc_entity_is_enabled(from, event->entity, event->component);
    } else if (event->kind == DC_EVENT_ENABLED || event->kind == DC_EVENT_DISABLED) {
        require(value->is_enabled == (event->kind == DC_EVENT_DISABLED), "switched twice");
        value->is_enabled = !value->is_enabled;
        return;
    } else if (event->kind != DC_EVENT_REMOVED) {
        require(!event->before == !event->value, "no value before");
        require(value->type != type || value->hash == hash_of(type, event->before),
                "a wrong value before");
    }
    *value = (heard_value){event->kind != DC_EVENT_REMOVED, value->is_enabled, type,
                           hash_of(type, event->value)};
}

static void check_component(dc_entity entity, dc_component component) {
    heard_value *value = heard_of(entity, component);
    const dc_type *type = dc_component_type(world, component);
    const uint64_t hash = hash_of(type, dc_entity_read(world, entity, component));
    if (value->is_there != dc_entity_has(world, entity, component) ||
        (value->is_there && (value->is_enabled != dc_entity_is_enabled(world, entity, component) ||
                             (value->type == type && value->hash != hash)))) {
        ck_abort_msg("a change of %s was not heard", dc_component_name(world, component));
    }
    value->type = type;
    value->hash = hash;
}

static void check_mirror(void) {
    size_t anchors = 0;
    for (dc_entity at = dc_entity_next(world, (dc_entity){0}); at.bits;
         at = dc_entity_next(world, at)) {
        for (dc_component component = dc_component_next(world, (dc_component){0}); component.id;
             component = dc_component_next(world, component)) {
            check_component(at, component);
        }
        const Anchor *held = dc_entity_read(world, at, anchor);
        anchors += held && held->self == held && held->owner.bits == at.bits;
    }
    ck_assert_uint_eq(anchors, live_anchors);
}

static dc_entity any_entity(uint64_t *state) {
    dc_entity entity = dc_entity_next(world, (dc_entity){0});
    for (uint32_t skip = random_below(state, (uint32_t)dc_entity_count(world)); skip > 0; skip--) {
        entity = dc_entity_next(world, entity);
    }
    return entity;
}

static dc_status restore_after_an_edit(uint64_t *state) {
    dc_text save = {0};
    dc_status status = dc_world_save_text(world, &save);
    random_project_edit(project, state);
    status = status == DC_OK ? dc_world_restore_text(world, save.data, save.length, NULL) : status;
    dc_text_free(&save);
    return status;
}

/* Many of these are refused, and must then be as silent as they are harmless. */
static dc_status play(uint64_t *state) {
    const char set[] = {'s', (char)('0' + random_below(state, 2)), '\0'};
    const char choice[] = {'c', (char)('0' + random_below(state, 3)), '\0'};
    const dc_prefab prefab =
        prefab_named(world, (char[]){'P', (char)('0' + random_below(state, 5)), '\0'});
    const dc_component component =
        component_named(world, (char[]){'C', (char)('0' + random_below(state, 3)), '\0'});
    const dc_entity entity = any_entity(state);
    const bool is_root = entity.bits == entity_at(world, "/").bits;
    dc_state found = {0};
    switch (random_below(state, 14)) {
    case 0:
        return dc_entity_spawn(world, prefab, &(dc_entity){0});
    case 1:
        return is_root ? DC_OK : dc_entity_destroy(world, entity);
    case 2:
        return is_root ? DC_OK : dc_entity_become(world, entity, prefab);
    case 3:
        return dc_entity_reset(world, entity);
    case 4:
    case 5:
        (void)dc_state_find(world, set, choice, &found);
        return dc_entity_switch(world, entity, &found, 1);
    case 6:
        return dc_entity_merge(world, entity, component, "{\"n\": 3}");
    case 7:
        return dc_entity_enable(world, entity, component, random_below(state, 2));
    case 8:
        return dc_entity_remove(world, entity, component);
    case 9:
        return dc_entity_revert(world, entity, component, NULL, 0);
    case 10:
        return random_below(state, 3) ? restore_after_an_edit(state)
                                      : dc_world_restart(world, NULL, NULL);
    default:
        random_project_edit(project, state);
        return project_reload(project);
    }
}

static void anchor_most(uint64_t *state) {
    for (dc_entity at = dc_entity_next(world, (dc_entity){0}); at.bits;
         at = dc_entity_next(world, at)) {
        if (random_below(state, 4) > 0) {
            (void)dc_commands_add(dc_world_commands(world), at, anchor);
        }
    }
    (void)dc_world_flush(world);
}

START_TEST(events_tell_every_change_and_own_components_survive_it) {
    uint64_t state = (uint64_t)_i;
    memset(heard, 0, sizeof heard);
    project = project_new();
    project->has_states = true;
    project->is_format_2 = _i % 3 == 2;
    if (_i % 2) {
        random_project_use_formulas(project, &state);
    }
    random_project_write(project, &state);
    assert_ok(project_reload(project));
    world = project->world;
    const dc_component_desc desc = {sizeof desc,      "Anchor",       sizeof(Anchor), 8,
                                    construct_anchor, destroy_anchor, move_anchor};
    assert_ok(dc_component_register(world, &desc, &anchor));
    const dc_observer_desc all = {sizeof all, ALL_EVENTS, .notify = hear, .existing = true};
    assert_ok(dc_observer_add(world, &all, NULL));
    for (int step = 0; step < STEPS; step++) {
        anchor_most(&state);
        if (step % 4 == 3) {
            counting_allocator_fail(&project->memory, 1 + (long)random_below(&state, 12));
        }
        (void)play(&state);
        counting_allocator_failed(&project->memory);
        check_mirror();
    }
    project_free(project);
    ck_assert_uint_eq(live_anchors, 0);
}
END_TEST

/* DIECAST_MORE_SEEDS multiplies the number of seeds. */
void add_tests(TCase *tests) {
    const char *factor = getenv("DIECAST_MORE_SEEDS");
    tcase_add_loop_test(tests, events_tell_every_change_and_own_components_survive_it, 0,
                        4 * (factor ? (int)strtol(factor, NULL, 10) : 1));
}
