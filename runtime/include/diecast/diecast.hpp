/* Diecast for C++17: a world that owns itself, and lambdas whose parameters are their needs.
 *
 *     world.system("drag", [](const dc_call &call, Velocity &velocity, const Drag *drag) { ... });
 *     world.each([&](const Position &at, const Sprite &sprite, diecast::Without<Hidden>) { ... });
 *
 * | T &, const T &      | the component, to write or to read |
 * | T *, const T *      | the same, or null                  |
 * | With<T>, Without<T> | no data; also for labels           |
 * | dc_entity           | the entity                         |
 * | const dc_call &     | in a system; alone, once a turn    |
 *
 * T is from `diecast export header`, or named by DC_HOST_COMPONENT. For all else, a World converts
 * to the C API's dc_world. */
#ifndef DIECAST_DIECAST_HPP
#define DIECAST_DIECAST_HPP

#include "diecast/diecast.h"

#include <array>
#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

/** Lets a type of the host's own be a component. It stands in that type's namespace. */
#define DC_HOST_COMPONENT(type)                                                                    \
    [[maybe_unused]] constexpr const char *dc_name_of(const type *) {                              \
        return #type;                                                                              \
    }                                                                                              \
    [[maybe_unused]] constexpr uint64_t dc_layout_of(const type *) {                               \
        return sizeof(type);                                                                       \
    }

namespace diecast {

class Error : public std::runtime_error {
public:
    Error(dc_status status, const char *message) : std::runtime_error(message), status_(status) {
    }

    [[nodiscard]] dc_status status() const noexcept {
        return status_;
    }

private:
    dc_status status_;
};

/** For the C API's results. */
inline void check(dc_status status) {
    if (status != DC_OK) {
        throw Error(status, dc_status_name(status));
    }
}

template <class T> struct With {};
template <class T> struct Without {};

namespace detail {

template <class T> constexpr const char *name_of() {
    return dc_name_of(static_cast<const T *>(nullptr));
}

template <class T> constexpr dc_need need_of(dc_term_kind term, bool takes_data) {
    dc_need need{};
    need.component = name_of<T>();
    need.writes = takes_data && !std::is_const_v<T>;
    need.layout = takes_data ? dc_layout_of(static_cast<const T *>(nullptr)) : 0;
    need.term = term;
    return need;
}

/** One entity of a batch, and the column of the parameter that is being filled. */
struct Cell {
    const dc_call *call;
    const dc_entity *entities;
    void *column;
    uint32_t row;
};

/** What a parameter needs, which has no component if it is nothing, and its value. */
template <class P> struct Parameter {
    static_assert(!std::is_same_v<P, P>, "take a component by reference or by pointer");
};

template <class T> struct Parameter<T &> {
    static constexpr dc_need need() {
        return need_of<T>(DC_TERM_ALL, true);
    }
    static T &value(Cell cell) {
        return static_cast<T *>(cell.column)[cell.row];
    }
};

template <class T> struct Parameter<T *> {
    static constexpr dc_need need() {
        return need_of<T>(DC_TERM_OPTIONAL, true);
    }
    static T *value(Cell cell) {
        return cell.column ? static_cast<T *>(cell.column) + cell.row : nullptr;
    }
};

template <class T> struct Parameter<With<T>> {
    static constexpr dc_need need() {
        return need_of<T>(DC_TERM_ALL, false);
    }
    static With<T> value(Cell /*cell*/) {
        return {};
    }
};

template <class T> struct Parameter<Without<T>> {
    static constexpr dc_need need() {
        return need_of<T>(DC_TERM_NONE, false);
    }
    static Without<T> value(Cell /*cell*/) {
        return {};
    }
};

template <> struct Parameter<dc_entity> {
    static constexpr dc_need need() {
        return {};
    }
    static dc_entity value(Cell cell) {
        return cell.entities[cell.row];
    }
};

template <> struct Parameter<const dc_call &> {
    static constexpr dc_need need() {
        return {};
    }
    static const dc_call &value(Cell cell) {
        return *cell.call;
    }
};

template <class... P> struct Parameters {
    static constexpr bool takes_call = (std::is_same_v<P, const dc_call &> || ...);
    static constexpr size_t count = sizeof...(P);

    /** How many needs the parameters before this one have. */
    static constexpr size_t needs_before(size_t parameter) {
        const std::array<dc_need, count> all{Parameter<P>::need()...};
        size_t found = 0;
        for (size_t i = 0; i < parameter; i++) {
            found += all[i].component ? 1 : 0;
        }
        return found;
    }

    /** A list as the C API takes it. */
    static constexpr std::array<dc_need, count + 1> needs() {
        const std::array<dc_need, count> all{Parameter<P>::need()...};
        std::array<dc_need, count + 1> list{};
        for (size_t i = 0; i < count; i++) {
            list[needs_before(i)] = all[i];
        }
        return list;
    }

    /** `batch.data` has a column for each need. */
    template <class F, size_t... I>
    static void run(F &function, [[maybe_unused]] const dc_call *call, const dc_batch &batch,
                    std::index_sequence<I...> /*indices*/) {
        [[maybe_unused]] const std::array<void *, count> columns{
            (Parameter<P>::need().component ? batch.data[needs_before(I)] : nullptr)...};
        for (uint32_t row = 0; row < batch.count; row++) {
            function(Parameter<P>::value({call, batch.entities, columns[I], row})...);
        }
    }
};

template <class R, class... P> Parameters<P...> parameters_of(R (*)(P...));
template <class R, class C, class... P> Parameters<P...> parameters_of(R (C::*)(P...));
template <class R, class C, class... P> Parameters<P...> parameters_of(R (C::*)(P...) const);
template <class F> auto parameters_of(const F &) -> decltype(parameters_of(&F::operator()));

template <class F> using ParametersOf = decltype(parameters_of(std::declval<std::decay_t<F>>()));

template <class F> void run_system(const dc_call *call, const dc_batch *batch) noexcept {
    using P = ParametersOf<F>;
    try {
        P::run(*static_cast<F *>(call->user), call, *batch, std::make_index_sequence<P::count>());
    } catch (const std::exception &error) {
        dc_call_fail(call, DC_SCRIPT_ERROR, error.what());
    } catch (...) {
        dc_call_fail(call, DC_SCRIPT_ERROR, "an exception was thrown");
    }
}

template <class F> void run_once(const dc_call *call) noexcept {
    const dc_batch one{1, nullptr, nullptr, nullptr};
    run_system<F>(call, &one);
}

struct Query {
    dc_query handle;
    std::vector<dc_component> components; /**< by need; null where the project lacks it */
};

/** One for all lambdas that have the same parameters, so that its address stands for them. */
template <class P> inline constexpr auto NEEDS = P::needs();

/** One call of World::each. */
template <class F> struct Walk {
    using P = ParametersOf<F>;

    F &function;
    const Query &query;
    std::exception_ptr failure;

    static void visit(dc_view *view, void *user) noexcept {
        constexpr const auto &needs = NEEDS<P>;
        Walk &self = *static_cast<Walk *>(user);
        std::array<void *, needs.size()> columns{};
        for (size_t i = 0; needs[i].component; i++) {
            const dc_component component = self.query.components[i];
            columns[i] = needs[i].writes ? dc_view_write(view, component)
                                         : const_cast<void *>(dc_view_read(view, component));
        }
        try {
            P::run(self.function, nullptr, {view->count, view->entities, columns.data(), nullptr},
                   std::make_index_sequence<P::count>());
        } catch (...) {
            self.failure = std::current_exception();
            dc_view_stop(view);
        }
    }
};

} // namespace detail

/** Workers may run a system's function for several entities at once, unless it asks otherwise. */
enum class Threads {
    any,
    calling
};

/** As World::system, for a plugin: `function` must outlast the system, as a static one does. */
template <class F>
dc_status register_system(dc_world *world, const char *name, F &function,
                          Threads threads = Threads::any) {
    dc_system_desc desc{};
    desc.size = sizeof desc;
    desc.name = name;
    desc.needs = detail::NEEDS<detail::ParametersOf<F>>.data();
    if constexpr (std::is_same_v<detail::ParametersOf<F>, detail::Parameters<const dc_call &>>) {
        desc.tick = detail::run_once<F>;
    } else {
        desc.chunk = detail::run_system<F>;
    }
    desc.calling_thread = threads == Threads::calling;
    desc.user = const_cast<std::remove_const_t<F> *>(&function);
    return dc_system_register(world, &desc);
}

/** Whatever fails throws an Error, and leaves the world usable. */
class World {
public:
    /** `desc.size` is filled in. */
    explicit World(dc_world_desc desc = {}) {
        dc_world *made = nullptr;
        desc.size = sizeof desc;
        check(dc_world_create(&desc, &made));
        world_.reset(made);
    }

    operator dc_world *() const noexcept {
        return world_.get();
    }

    void reload() const {
        explain(dc_world_reload(*this, nullptr, nullptr));
    }
    void step() const {
        explain(dc_world_step(*this));
    }
    void run_group(const char *group, float dt) const {
        explain(dc_world_run_group(*this, group, dt));
    }

    /** Offers a system. An exception in it skips the rest of that batch, and fails the tick with
     *  DC_SCRIPT_ERROR and its text. */
    template <class F> void system(const char *name, F function, Threads threads = Threads::any) {
        const auto kept = std::make_shared<F>(std::move(function));
        world_.get_deleter().keep(kept);
        explain(register_system(*this, name, *kept, threads));
    }

    /** Calls a function for each entity that meets its needs; an exception ends that and goes on to
     *  the caller. The first call with these parameters requires their layouts from then on, and
     *  cannot be made inside an iteration, a system or an observer. */
    template <class F> void each(F &&function) {
        using P = detail::ParametersOf<F>;
        static_assert(!P::takes_call, "only a system has a dc_call");
        detail::Walk<F> walk{function, query_for(detail::NEEDS<P>.data()), nullptr};
        check(dc_query_each(*this, walk.query.handle, detail::Walk<F>::visit, &walk));
        if (walk.failure) {
            std::rethrow_exception(walk.failure);
        }
    }

    /** Registers a type that DC_HOST_COMPONENT has named. Its constructors must not throw. */
    template <class T> dc_component add_host_component() {
        dc_component_desc desc{};
        desc.size = sizeof desc;
        desc.name = detail::name_of<T>();
        desc.value_size = sizeof(T);
        desc.alignment = alignof(T);
        desc.construct = [](void *, void *value) noexcept { new (value) T(); };
        if constexpr (!std::is_trivially_copyable_v<T>) {
            desc.destroy = [](void *, void *value) noexcept { static_cast<T *>(value)->~T(); };
            desc.move = [](void *, void *to, void *from) noexcept {
                new (to) T(std::move(*static_cast<T *>(from)));
                static_cast<T *>(from)->~T();
            };
        }
        dc_component handle{};
        explain(dc_component_register(*this, &desc, &handle));
        hosts_[desc.name] = handle;
        return handle;
    }

    /** Null if there is no such component. */
    template <class T> [[nodiscard]] dc_component component() const {
        return named(detail::name_of<T>());
    }

private:
    /** It holds the systems, so that what they captured outlasts the world, also in an assignment.
     */
    class Destroy {
    public:
        void keep(std::shared_ptr<void> function) {
            functions_.push_back(std::move(function));
        }
        void operator()(dc_world *world) const noexcept {
            dc_world_destroy(world);
        }

    private:
        std::vector<std::shared_ptr<void>> functions_;
    };

    /** For the calls whose failures dc_world_error explains. */
    void explain(dc_status status) const {
        if (status != DC_OK && status != DC_WORLD_BUSY && *dc_world_error(*this)) {
            throw Error(status, dc_world_error(*this));
        }
        check(status);
    }

    [[nodiscard]] dc_component named(const char *name) const {
        const auto host = hosts_.find(name);
        return host != hosts_.end() ? host->second : dc_component_named(*this, name);
    }

    static dc_status unless_busy(dc_status status) {
        if (status == DC_WORLD_BUSY) {
            throw Error(status, "the first `each` with these parameters must come outside any "
                                "system, observer or other `each`");
        }
        return status;
    }

    /** It is made again when a component that the project may lack has come or gone. */
    const detail::Query &query_for(const dc_need *needs) {
        const auto known = queries_.find(needs);
        if (known == queries_.end()) {
            check(dc_world_tick_rate(*this) > 0 ? DC_OK : DC_NO_PROJECT);
            explain(unless_busy(dc_world_require(*this, needs)));
        } else if (is_current(known->second, needs)) {
            return known->second;
        }
        detail::Query query{};
        std::vector<dc_term> terms;
        for (const dc_need *need = needs; need->component; need++) {
            query.components.push_back(named(need->component));
            if (query.components.back().id != 0) {
                terms.push_back({query.components.back(), need->term});
            }
        }
        check(unless_busy(dc_query_create(*this, terms.data(), terms.size(), &query.handle)));
        return queries_[needs] = std::move(query);
    }

    [[nodiscard]] bool is_current(const detail::Query &query, const dc_need *needs) const {
        for (size_t i = 0; needs[i].component; i++) {
            if (needs[i].term != DC_TERM_ALL &&
                query.components[i].id != named(needs[i].component).id) {
                return false;
            }
        }
        return true;
    }

    std::unordered_map<std::string, dc_component> hosts_;
    std::unordered_map<const dc_need *, detail::Query> queries_;
    std::unique_ptr<dc_world, Destroy> world_;
};

} // namespace diecast

#endif
