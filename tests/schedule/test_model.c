/* Random operations, direct and deferred, against a model that is just an array of entities. */
#include "schedule/fixture.h"

enum {
    SEEDS = 12,
    OPERATIONS = 1500,
    COMPONENTS = 3,
    NOBODY = -1
};

typedef enum verb {
    SPAWN,
    SPAWN_CHILD,
    SET,
    ADD,
    REMOVE,
    ENABLE,
    DISABLE,
    REPARENT,
    DESTROY,
    VERBS
} verb;

typedef struct operation {
    verb verb;
    int subject;
    int parent;
    int component;
    int32_t value;
} operation;

typedef struct model_entity {
    dc_entity handle; /**< provisional while it is `pending` */
    int parent;
    int32_t values[COMPONENTS];
    bool pending;
    bool alive;
    bool has[COMPONENTS];
    bool disabled[COMPONENTS];
} model_entity;

static dc_world *world;
static dc_component components[COMPONENTS];
static dc_component number; /* holds an entity's index in the model */
static model_entity model[OPERATIONS];
static int model_count;
static operation waiting[OPERATIONS];
static int waiting_count;

static bool is_below(int entity, int top) {
    while (entity != NOBODY && entity != top) {
        entity = model[entity].parent;
    }
    return entity == top;
}

static dc_status apply_to_component(model_entity *entity, operation change) {
    const int index = change.component;
    if (change.verb == ENABLE || change.verb == DISABLE) {
        entity->disabled[index] = entity->has[index] && change.verb == DISABLE;
        return entity->has[index] ? DC_OK : DC_UNKNOWN_COMPONENT;
    }
    if (change.verb == SET || !entity->has[index]) {
        entity->values[index] = change.verb == SET ? change.value : 0;
    }
    entity->has[index] = change.verb != REMOVE;
    entity->disabled[index] = entity->disabled[index] && entity->has[index];
    return DC_OK;
}

static dc_status apply_to_model(operation change) {
    model_entity *entity = &model[change.subject];
    const bool is_spawn = change.verb == SPAWN || change.verb == SPAWN_CHILD;
    if ((!is_spawn && !entity->alive) || (change.parent != NOBODY && !model[change.parent].alive)) {
        return DC_UNKNOWN_ENTITY;
    }
    if (change.verb == REPARENT && is_below(change.parent, change.subject)) {
        return DC_CYCLE;
    }
    if (is_spawn || change.verb == REPARENT) {
        entity->alive = true;
        entity->parent = change.parent;
        return DC_OK;
    }
    if (change.verb != DESTROY) {
        return apply_to_component(entity, change);
    }
    for (int i = 0; i < model_count; i++) {
        model[i].alive = model[i].alive && !is_below(i, change.subject);
    }
    return DC_OK;
}

static dc_entity handle_of(int index) {
    return index == NOBODY ? (dc_entity){0} : model[index].handle;
}

/* Records the change if there are `commands`, and else makes it. */
static dc_status apply_to_world(dc_commands *commands, operation change) {
    const dc_entity entity = handle_of(change.subject);
    const dc_entity parent = handle_of(change.parent);
    const dc_component component = components[change.component];
    const dc_spawn_desc desc = {.size = sizeof desc,
                                .parent = parent,
                                .values = &(dc_spawn_value){number, .data = &change.subject},
                                .value_count = 1};
    switch (change.verb) {
    case SET:
        return commands ? dc_commands_set(commands, entity, component, &change.value, 4)
                        : dc_entity_set(world, entity, component, &change.value, 4);
    case ADD:
        return commands ? dc_commands_add(commands, entity, component)
                        : dc_entity_add(world, entity, component);
    case REMOVE:
        return commands ? dc_commands_remove(commands, entity, component)
                        : dc_entity_remove(world, entity, component);
    case ENABLE:
    case DISABLE:
        return commands ? dc_commands_enable(commands, entity, component, change.verb == ENABLE)
                        : dc_entity_enable(world, entity, component, change.verb == ENABLE);
    case REPARENT:
        return commands ? dc_commands_reparent(commands, entity, parent)
                        : dc_entity_reparent(world, entity, parent);
    case DESTROY:
        return commands ? dc_commands_destroy(commands, entity) : dc_entity_destroy(world, entity);
    default:
        return commands ? dc_commands_spawn_with(commands, &desc, 1, &model[change.subject].handle)
                        : dc_entity_spawn_with(world, &desc, 1, &model[change.subject].handle);
    }
}

static int32_t value_of(dc_entity entity, dc_component component) {
    const void *data = NULL;
    assert_ok(dc_entity_get(world, entity, component, &data));
    ck_assert_ptr_eq(dc_entity_read(world, entity, component), data);
    return *(const int32_t *)data;
}

static void compare_entity(const model_entity *expected) {
    const dc_entity entity = expected->handle;
    ck_assert_uint_eq(dc_entity_parent(world, entity).bits, handle_of(expected->parent).bits);
    for (int i = 0; i < COMPONENTS; i++) {
        ck_assert(dc_entity_has(world, entity, components[i]) == expected->has[i] &&
                  dc_entity_is_enabled(world, entity, components[i]) ==
                      (expected->has[i] && !expected->disabled[i]) &&
                  (!expected->has[i] || value_of(entity, components[i]) == expected->values[i]));
    }
}

static void compare(dc_query query) {
    size_t alive = 0;
    size_t matching = 0;
    for (int i = 0; i < model_count; i++) {
        const model_entity *entity = &model[i];
        if (entity->alive) {
            compare_entity(entity);
            alive++;
            matching += entity->has[0] && !entity->disabled[0] && !entity->has[1];
        }
    }
    ck_assert_uint_eq(dc_entity_count(world), alive);
    ck_assert_uint_eq(dc_query_count(world, query), matching);
}

static void flush(void) {
    assert_ok(dc_world_flush(world));
    for (int i = 0; i < waiting_count; i++) {
        apply_to_model(waiting[i]);
    }
    waiting_count = 0;
    for (dc_entity entity = dc_entity_next(world, (dc_entity){0}); entity.bits != 0;
         entity = dc_entity_next(world, entity)) {
        model_entity *found = &model[value_of(entity, number)];
        ck_assert(found->pending || found->handle.bits == entity.bits);
        found->handle = entity;
    }
    for (int i = 0; i < model_count; i++) {
        model[i].pending = false;
    }
}

static int below(dc_random *random, int limit) {
    return (int)(dc_random_bits(random) % (uint64_t)limit);
}

/* Mostly a recent entity, so that operations meet. One that never had a handle will not do. */
static int pick_entity(dc_random *random) {
    const int range = model_count > 12 && below(random, 4) > 0 ? 12 : model_count;
    const int index = model_count - 1 - below(random, range);
    return model[index].handle.bits != 0 ? index : 0;
}

static operation pick_operation(dc_random *random) {
    operation change = {.verb = model_count == 0 ? SPAWN : (verb)below(random, VERBS),
                        .parent = NOBODY};
    change.component = below(random, COMPONENTS);
    change.value = below(random, 1000);
    if (change.verb == SPAWN_CHILD || (change.verb == REPARENT && below(random, 4) > 0)) {
        change.parent = pick_entity(random);
    }
    const bool is_spawn = change.verb == SPAWN || change.verb == SPAWN_CHILD;
    change.subject = is_spawn ? model_count++ : pick_entity(random);
    return change;
}

static void defer(operation change) {
    const dc_status status = apply_to_world(dc_world_commands(world), change);
    if (status == DC_OK) {
        model[change.subject].pending |= change.verb == SPAWN || change.verb == SPAWN_CHILD;
        waiting[waiting_count++] = change;
        return;
    }
    /* Only an expired provisional handle is refused, and its entity is not alive. */
    assert_status(status, DC_UNKNOWN_ENTITY);
    assert_status(apply_to_model(change), DC_UNKNOWN_ENTITY);
}

START_TEST(world_agrees_with_a_simple_model) {
    static const char *const NAMES[] = {"A", "B", "C", "Number"};
    test_project *project = project_new();
    for (int i = 0; i <= COMPONENTS; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "schemas/%s.json", NAMES[i]);
        project_write(project, path, "{'properties': {'value': {'type': 'integer'}}}");
    }
    world = reload_well(project);
    for (int i = 0; i < COMPONENTS; i++) {
        components[i] = component_named(world, NAMES[i]);
    }
    number = component_named(world, "Number");
    dc_query query = {0};
    const dc_term terms[] = {{components[0]}, {components[1], DC_TERM_NONE}};
    assert_ok(dc_query_create(world, terms, 2, &query));
    memset(model, 0, sizeof model);
    model_count = 0;

    dc_random random = {(uint64_t)_i << 32U};
    for (int i = 1; i <= OPERATIONS; i++) {
        const operation change = pick_operation(&random);
        if (below(&random, 2) == 0) {
            defer(change);
        } else {
            const dc_status expected = apply_to_model(change);
            const dc_status actual = apply_to_world(NULL, change);
            assert_status(actual, expected);
        }
        if (below(&random, 30) == 0 || i == OPERATIONS) {
            compare(query);
            flush();
            compare(query);
        }
    }
    ck_assert_uint_gt(dc_entity_count(world), 20);
    project_free(project);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, world_agrees_with_a_simple_model, 0, SEEDS);
}
