/* Random edits, made both to a store and to a plain array of structs. */
#include "base/hash.h"
#include "fixture.h"

enum {
    SLOTS = 2500,
    STEPS = 40000,
    STEPS_PER_CHECK = 1000,
    NO_PARENT = -1
};

typedef struct model_entity {
    dc_entity handle;
    bool alive;
    bool visited;
    bool has[TEXT];
    bool disabled[TEXT];
    int32_t number[TEXT];
    int parent;
    int joined; /* the step at which it became a child */
} model_entity;

static model_entity model[SLOTS];
static int slot_of_index[SLOTS];
static uint64_t seed;

static uint32_t below(uint32_t limit) {
    seed = dc__hash_mix(seed, 1);
    return (uint32_t)(seed % limit);
}

static bool is_below(int slot, int ancestor) {
    while (slot != NO_PARENT && slot != ancestor) {
        slot = model[slot].parent;
    }
    return slot == ancestor;
}

static void model_gain(model_entity *entity, uint32_t component) {
    if (entity->has[component]) {
        return;
    }
    entity->has[component] = true;
    entity->disabled[component] = false;
    entity->number[component] = (int32_t)(100 * component);
    if (component == NEEDY) {
        model_gain(entity, SMALL);
        model_gain(entity, LABEL);
    }
}

static void destroy(int slot) {
    assert_ok(dc__edit_destroy(store, model[slot].handle));
    for (int i = 0; i < SLOTS; i++) {
        model[i].alive = model[i].alive && !is_below(i, slot);
    }
}

static void reparent(int slot, int parent, int step) {
    const dc_status status = dc__edit_reparent(store, model[slot].handle, model[parent].handle);
    if (!model[parent].alive) {
        assert_status(status, DC_UNKNOWN_ENTITY);
    } else if (is_below(parent, slot)) {
        assert_status(status, DC_CYCLE);
    } else {
        assert_ok(status);
        model[slot].parent = parent;
        model[slot].joined = step;
    }
}

static void revive(int slot) {
    model[slot] = (model_entity){.handle = create(), .alive = true, .parent = NO_PARENT};
    slot_of_index[dc__entity_index(model[slot].handle)] = slot;
}

/* With few `kinds` of component, archetypes grow past one chunk. */
static void edit(int slot, int step, uint32_t kinds) {
    model_entity *entity = &model[slot];
    const uint32_t component = 1 + below(kinds);
    const uint32_t choice = below(16);
    if (choice == 0) {
        destroy(slot);
    } else if (choice < 4) {
        reparent(slot, (int)below(SLOTS), step);
    } else if (choice < 6) {
        assert_ok(dc__edit_remove(store, entity->handle, component));
        entity->has[component] = false;
    } else if (choice < 9) {
        assert_ok(dc__edit_add(store, entity->handle, component));
        model_gain(entity, component);
    } else if (choice < 13) {
        assert_ok(set_number(entity->handle, component, step));
        model_gain(entity, component);
        entity->number[component] = step;
    } else {
        entity->disabled[component] = below(3) != 0;
        assert_status(
            dc__edit_enable(store, entity->handle, component, !entity->disabled[component]),
            entity->has[component] ? DC_OK : DC_UNKNOWN_COMPONENT);
    }
}

static bool model_enabled(const model_entity *entity, uint32_t component) {
    return entity->has[component] && !entity->disabled[component];
}

static bool components_agree(const model_entity *entity) {
    for (uint32_t id = 1; id < TEXT; id++) {
        if (has(entity->handle, id) != entity->has[id] ||
            is_enabled(entity->handle, id) != model_enabled(entity, id) ||
            (entity->has[id] && id != LABEL &&
             number_of(entity->handle, id) != entity->number[id])) {
            return false;
        }
    }
    return true;
}

/* The number of children, or -SLOTS if they are not the model's in its order. */
static int count_children(int slot) {
    int count = 0;
    int joined = -1;
    for (dc_entity at = dc__tree_first_child(store, model[slot].handle); at.bits;
         at = dc__tree_next_sibling(store, at)) {
        const model_entity *child = &model[slot_of_index[dc__entity_index(at)]];
        if (child->parent != slot || child->joined <= joined ||
            dc__tree_parent(store, at).bits != model[slot].handle.bits) {
            return -SLOTS;
        }
        joined = child->joined;
        count++;
    }
    return count;
}

static void check_entities(void) {
    int unlisted = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        const model_entity *entity = &model[slot];
        if (dc__store_is_alive(store, entity->handle) != entity->alive ||
            (entity->alive && !components_agree(entity))) {
            ck_abort_msg("slot %d differs from the model", slot);
        }
        if (entity->alive) {
            unlisted += (entity->parent != NO_PARENT) - count_children(slot);
        }
    }
    ck_assert_int_eq(unlisted, 0);
}

static bool model_matches(const model_entity *entity, const dc_term *terms, size_t count) {
    bool matches = entity->alive;
    bool wants_any = false;
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = terms[i].component.id;
        matches &= terms[i].kind != DC_TERM_ALL || model_enabled(entity, id);
        matches &= terms[i].kind != DC_TERM_NONE || !entity->has[id];
        matches &= terms[i].kind != DC_TERM_DISABLED || (entity->has[id] && entity->disabled[id]);
        wants_any |= terms[i].kind == DC_TERM_ANY;
        has_any |= terms[i].kind == DC_TERM_ANY && model_enabled(entity, id);
    }
    return matches && wants_any == has_any;
}

static void visit(dc_view *view, void *user) {
    (void)user;
    const int32_t *small = dc_view_read(view, (dc_component){SMALL});
    for (uint32_t i = 0; i < view->count; i++) {
        model_entity *entity = &model[slot_of_index[dc__entity_index(view->entities[i])]];
        if (entity->visited || (small && small[i] != entity->number[SMALL])) {
            ck_abort_msg("a view repeats an entity, or has the wrong value for it");
        }
        entity->visited = true;
    }
}

static void check_query(uint32_t kinds) {
    dc_term terms[3];
    const size_t count = below(4);
    for (size_t i = 0; i < count; i++) {
        terms[i].component.id = 1 + below(kinds);
        terms[i].kind = (dc_term_kind)below(DC_TERM_CHANGED);
    }
    dc__query_each(store, query_of(terms, count), 0, visit, NULL);
    int wrong = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        wrong += model[slot].visited != model_matches(&model[slot], terms, count);
        model[slot].visited = false;
    }
    ck_assert_int_eq(wrong, 0);
}

START_TEST(random_edits_agree_with_a_simple_model) {
    const uint32_t kinds = (uint32_t)_i;
    seed = kinds;
    for (int slot = 0; slot < SLOTS; slot++) {
        revive(slot);
    }
    for (int step = 1; step <= STEPS; step++) {
        const int slot = (int)below(SLOTS);
        if (model[slot].alive) {
            edit(slot, step, kinds);
        } else {
            revive(slot);
        }
        if (step % STEPS_PER_CHECK == 0) {
            check_entities();
            for (int i = 0; i < 8; i++) {
                check_query(kinds);
            }
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    add_store_fixture(tests);
    tcase_add_loop_test(tests, random_edits_agree_with_a_simple_model, 1, TEXT);
}
