/* The cases of entities.c in EnTT. With `Pools`, no call looks a component's pool up by its type.
 */
#include "bench.h"

#include <entt/entity/registry.hpp>

#include <cstdint>
#include <cstdlib>
#include <vector>

/* As entt::entity, in 32 bits, but with room for the 10 million entities of the largest runs. */
enum class entity_id : std::uint32_t {
};

struct entity_id_traits {
    using value_type = entity_id;
    using entity_type = std::uint32_t;
    using version_type = std::uint16_t;
    static constexpr entity_type entity_mask = 0xffffff;
    static constexpr entity_type version_mask = 0xff;
};

template <> struct entt::entt_traits<entity_id> : entt::basic_entt_traits<entity_id_traits> {
    static constexpr std::size_t page_size = ENTT_SPARSE_PAGE;
};

namespace {

using registry_type = entt::basic_registry<entity_id>;

struct position : vec3 {};
struct velocity : vec3 {};
struct enemy {};

struct burning {
    float heat;
    float seconds;
};

struct parent {
    entity_id id;
};

constexpr position POSITION{};
constexpr velocity VELOCITY{{1, 2, 4}};
constexpr health HEALTH{UNIT_HEALTH, UNIT_HEALTH};
constexpr quat ROTATION{0, 0, 0, 1};

template <typename Component> using pool = registry_type::storage_for_type<Component>;

struct crowd {
    registry_type registry;
    pool<position> &positions = registry.storage<position>();
    pool<velocity> &velocities = registry.storage<velocity>();
    pool<health> &healths = registry.storage<health>();
    pool<quat> &rotations = registry.storage<quat>();
    pool<enemy> &enemies = registry.storage<enemy>();
    std::vector<entity_id> entities;
    size_t result = 0;
};

crowd &crowd_of(void *user) {
    return *static_cast<crowd *>(user);
}

template <bool Pools, typename Component, typename... Value>
void emplace(crowd &state, pool<Component> &held, entity_id entity, const Value &...value) {
    if constexpr (Pools) {
        held.emplace(entity, value...);
    } else {
        state.registry.emplace<Component>(entity, value...);
    }
}

template <bool Pools> entity_id spawn(crowd &state) {
    const entity_id entity = state.registry.create();
    emplace<Pools, position>(state, state.positions, entity, POSITION);
    emplace<Pools, velocity>(state, state.velocities, entity, VELOCITY);
    emplace<Pools, health>(state, state.healths, entity, HEALTH);
    emplace<Pools, quat>(state, state.rotations, entity, ROTATION);
    emplace<Pools, enemy>(state, state.enemies, entity);
    return entity;
}

void *open_empty(size_t count) {
    auto *state = new crowd;
    state->entities.resize(count);
    return state;
}

void *open_families(size_t count) {
    return open_empty(count * FAMILY_SIZE);
}

template <bool Pools> void spawn_each(void *user) {
    crowd &state = crowd_of(user);
    for (entity_id &entity : state.entities) {
        entity = spawn<Pools>(state);
    }
}

void spawn_range(void *user) {
    crowd &state = crowd_of(user);
    const auto first = state.entities.begin();
    const auto last = state.entities.end();
    state.registry.create(first, last);
    state.positions.insert(first, last, POSITION);
    state.velocities.insert(first, last, VELOCITY);
    state.healths.insert(first, last, HEALTH);
    state.rotations.insert(first, last, ROTATION);
    state.enemies.insert(first, last);
}

template <bool Pools> void spawn_families(void *user) {
    crowd &state = crowd_of(user);
    pool<parent> &parents = state.registry.storage<parent>();
    for (size_t root = 0; root < state.entities.size(); root += FAMILY_SIZE) {
        state.entities[root] = spawn<Pools>(state);
        for (size_t child = root + 1; child < root + FAMILY_SIZE; child++) {
            state.entities[child] = spawn<Pools>(state);
            emplace<Pools, parent>(state, parents, state.entities[child],
                                   parent{state.entities[root]});
        }
    }
}

void destroy_each(void *user) {
    crowd &state = crowd_of(user);
    for (const entity_id entity : state.entities) {
        state.registry.destroy(entity);
    }
}

void check_and_destroy(void *user) {
    crowd &state = crowd_of(user);
    double total = 0;
    for (const health &held : state.healths) {
        total += held.max;
    }
    require(total == static_cast<double>(state.entities.size() * UNIT_HEALTH), "spawning in EnTT");
    destroy_each(user);
}

void check_and_respawn(void *user) {
    require(crowd_of(user).healths.empty(), "destroying in EnTT");
    spawn_each<true>(user);
}

void *open_full(size_t count) {
    void *state = open_empty(count);
    spawn_each<true>(state);
    return state;
}

template <bool Pools> void add_then_remove(void *user) {
    crowd &state = crowd_of(user);
    pool<burning> &burnings = state.registry.storage<burning>();
    for (const entity_id entity : state.entities) {
        emplace<Pools, burning>(state, burnings, entity);
    }
    state.result = burnings.size();
    for (const entity_id entity : state.entities) {
        if constexpr (Pools) {
            burnings.erase(entity);
        } else {
            state.registry.erase<burning>(entity);
        }
    }
}

void check_removed(void *user) {
    crowd &state = crowd_of(user);
    require(state.result == state.entities.size() && state.registry.storage<burning>().empty(),
            "adding and removing in EnTT");
}

void *open_shuffled(size_t count) {
    crowd &state = crowd_of(open_full(count));
    const std::vector<entity_id> in_order = state.entities;
    size_t *order = shuffled(count);
    for (size_t i = 0; i < count; i++) {
        state.entities[i] = in_order[order[i]];
    }
    std::free(order);
    return &state;
}

template <bool Pools> void get_each(void *user) {
    crowd &state = crowd_of(user);
    size_t total = 0;
    for (const entity_id entity : state.entities) {
        const health &found =
            Pools ? state.healths.get(entity) : state.registry.get<health>(entity);
        total += static_cast<size_t>(static_cast<int>(found.max));
    }
    state.result = total;
}

void check_total(void *user) {
    const crowd &state = crowd_of(user);
    require(state.result == state.entities.size() * UNIT_HEALTH, "getting components in EnTT");
}

void close_crowd(void *user) {
    delete &crowd_of(user);
}

} // namespace

const subject ENTT_SPAWN[2] = {{open_empty, spawn_each<false>, check_and_destroy, close_crowd},
                               {open_empty, spawn_each<true>, check_and_destroy, close_crowd}};
const subject ENTT_SPAWN_BULK[2] = {{open_empty, spawn_each<false>, check_and_destroy, close_crowd},
                                    {open_empty, spawn_range, check_and_destroy, close_crowd}};
const subject ENTT_SPAWN_FAMILY[2] = {
    {open_families, spawn_families<false>, check_and_destroy, close_crowd},
    {open_families, spawn_families<true>, check_and_destroy, close_crowd}};
const subject ENTT_ADD_REMOVE[2] = {{open_full, add_then_remove<false>, check_removed, close_crowd},
                                    {open_full, add_then_remove<true>, check_removed, close_crowd}};
const subject ENTT_GET[2] = {{open_shuffled, get_each<false>, check_total, close_crowd},
                             {open_shuffled, get_each<true>, check_total, close_crowd}};
const subject ENTT_DESTROY[1] = {{open_full, destroy_each, check_and_respawn, close_crowd}};
