/* diecast.hpp. docs/cpp.md quotes this file. */
#include "components.h"

#include <diecast/diecast.hpp>

#include <filesystem>
#include <fstream>

#include <check.h> /* last, since it has a macro called `fail` */

using diecast::With;
using diecast::Without;
using game::Fall;
using game::Heavy;
using game::Place;

namespace {

struct Trail {
    std::string text;
};
DC_HOST_COMPONENT(Trail)

/* No lambda takes it, which must draw no warning. */
struct Spare {};
DC_HOST_COMPONENT(Spare)

/* A copy of the project, which a test may edit. */
class Folder {
public:
    explicit Folder(const std::string &name) : path_(BINARY_DIR "/tests/cpp/" + name) {
        std::filesystem::remove_all(path_);
        std::filesystem::copy(SOURCE_DIR "/tests/cpp/project", path_,
                              std::filesystem::copy_options::recursive);
    }

    void write(const char *file, const char *text) const {
        std::ofstream(path_ + "/" + file) << text;
    }

    void remove(const char *file) const {
        std::filesystem::remove(path_ + "/" + file);
    }

    [[nodiscard]] dc_world_desc desc() const {
        dc_world_desc made{};
        made.project = path_.c_str();
        return made;
    }

private:
    std::string path_;
};

template <class F> diecast::Error error_of(F function) {
    try {
        function();
    } catch (const diecast::Error &error) {
        return error;
    }
    return {DC_OK, ""};
}

int total_height(diecast::World &world) {
    float total = 0;
    world.each([&](const Place &place) { total += place.height; });
    return static_cast<int>(total);
}

const char *const WITH_SYSTEM =
    R"({"scene": "Yard", "labels": ["Heavy"], "systems": ["fall"], "tick_rate": 1})";

START_TEST(parameters_are_the_needs) {
    const Folder folder("needs");
    folder.write("manifest.json", WITH_SYSTEM);
    diecast::World world(folder.desc());
    world.system("fall", [](const dc_call &call, Place &place, const Fall &fall, Without<Heavy>) {
        place.height -= fall.speed * call.dt;
    });
    world.reload();
    world.step();
    ck_assert_int_eq(total_height(world), 128);
    world.each([](With<Heavy>, Place &place) { place.height = 0; });
    ck_assert_int_eq(total_height(world), 118);
    int still = 0;
    world.each([&](dc_entity entity, const Place &, const Fall *fall) {
        still += fall == nullptr;
        ck_assert(dc_entity_has(world, entity, world.component<Fall>()) == (fall != nullptr));
    });
    ck_assert_int_eq(still, 1);
}
END_TEST

START_TEST(each_has_its_layouts_kept) {
    const Folder folder("layouts");
    diecast::World world(folder.desc());
    ck_assert_int_eq(error_of([&] { total_height(world); }).status(), DC_NO_PROJECT);
    world.reload();
    ck_assert_int_eq(total_height(world), 130);
    folder.write("schemas/Fall.json",
                 R"({"properties": {"a": {"type": "number"}, "speed": {"type": "number"}}})");
    world.reload();
    ck_assert_int_eq(error_of([&] { world.each([](Fall &) {}); }).status(), DC_LAYOUT_MISMATCH);
    ck_assert_int_eq(DC_REQUIRE_COMPONENTS(world), DC_LAYOUT_MISMATCH);
    folder.write("schemas/Place.json",
                 R"({"properties": {"a": {"type": "number"}, "height": {"type": "number"}}})");
    ck_assert_int_eq(error_of([&] { world.reload(); }).status(), DC_LAYOUT_MISMATCH);
    ck_assert_int_eq(total_height(world), 130);
}
END_TEST

int count_light(diecast::World &world) {
    int count = 0;
    world.each([&](With<Place>, Without<Heavy>) { count++; });
    return count;
}

START_TEST(each_notices_a_component_that_comes_later) {
    const Folder folder("later");
    folder.write("manifest.json", R"({"scene": "Yard"})");
    folder.write("prefabs/Yard.json", R"({"components": {"Place": {}}})");
    diecast::World world(folder.desc());
    world.reload();
    ck_assert_int_eq(count_light(world), 1);
    folder.write("manifest.json", R"({"scene": "Yard", "labels": ["Heavy"]})");
    folder.write("prefabs/Yard.json", R"({"components": {"Place": {}, "Heavy": {}}})");
    world.reload();
    ck_assert_int_eq(count_light(world), 0);
}
END_TEST

START_TEST(each_lets_go_of_a_component_whose_layout_is_no_longer_checked) {
    const Folder folder("renamed");
    folder.write("prefabs/Yard.json", R"({"components": {"Place": {}, "Fall": {}}})");
    diecast::World world(folder.desc());
    const auto falls = [&] {
        bool found = false;
        world.each([&](With<Place>, const Fall *fall) { found = fall != nullptr; });
        return found;
    };
    world.reload();
    ck_assert(falls());
    folder.remove("schemas/Fall.json");
    folder.write("prefabs/Yard.json", R"({"components": {"Place": {}, "Drop": {}}})");
    folder.write("schemas/Drop.json",
                 R"({"x-was": "Fall", "properties": {"speed": {"type": "number"}}})");
    world.reload();
    ck_assert(falls());
    folder.write("schemas/Drop.json", R"({"properties": {"slow": {"type": "boolean"}}})");
    world.reload();
    ck_assert(!falls());
}
END_TEST

START_TEST(a_system_may_call_each_once_its_parameters_are_known) {
    const Folder folder("nested");
    folder.write("manifest.json", WITH_SYSTEM);
    diecast::World world(folder.desc());
    int count = 0;
    world.system("fall", [&](const dc_call &) { world.each([&](const Fall &) { count++; }); });
    world.reload();
    const std::string refusal = error_of([&] { world.step(); }).what();
    ck_assert(refusal.find("the first `each`") != std::string::npos);
    world.each([](const Fall &) {});
    world.step();
    ck_assert_int_eq(count, 3);
}
END_TEST

START_TEST(what_a_system_captured_outlasts_a_world_that_is_replaced) {
    const Folder folder("replaced");
    diecast::World world(folder.desc());
    auto space = std::make_shared<int>();
    std::weak_ptr<int> watched = space;
    world.system("fall", [owned = std::move(space)](const dc_call &) {});
    dc_component_desc desc{};
    desc.size = sizeof desc;
    desc.name = "Rigid";
    desc.value_size = 1;
    desc.alignment = 1;
    desc.destroy = [](void *user, void *) {
        ck_assert(!static_cast<std::weak_ptr<int> *>(user)->expired());
    };
    desc.user = &watched;
    dc_component rigid{};
    diecast::check(dc_component_register(world, &desc, &rigid));
    world.reload();
    diecast::check(dc_entity_add(world, dc_entity_next(world, {}), rigid));
    world = diecast::World(folder.desc());
    ck_assert(watched.expired());
}
END_TEST

START_TEST(exceptions_leave_the_world_usable) {
    const Folder folder("exceptions");
    folder.write("manifest.json", WITH_SYSTEM);
    diecast::World world(folder.desc());
    bool throws = true;
    world.system("fall", [&](const Fall &) {
        if (throws) {
            throw std::out_of_range("too far");
        }
    });
    world.reload();
    const diecast::Error failure = error_of([&] { world.step(); });
    ck_assert_int_eq(failure.status(), DC_SCRIPT_ERROR);
    ck_assert(std::string(failure.what()).find("too far") != std::string::npos);
    int visits = 0;
    const auto give_up = [&](const Place &) {
        visits++;
        throw diecast::Error(DC_CYCLE, "");
    };
    ck_assert_int_eq(error_of([&] { world.each(give_up); }).status(), DC_CYCLE);
    ck_assert_int_eq(visits, 1);
    throws = false;
    world.step();
    ck_assert_int_eq(dc_entity_create(world, nullptr), DC_OK);
}
END_TEST

START_TEST(a_host_component_may_own_memory) {
    const Folder folder("host");
    diecast::World world(folder.desc());
    const dc_component trail = world.add_host_component<Trail>();
    world.reload();
    world.each([&](dc_entity entity, With<Fall>) {
        dc_commands_add(dc_world_commands(world), entity, trail);
    });
    dc_world_flush(world);
    world.each([](Trail &own, const Fall &fall) {
        own.text.assign(static_cast<size_t>(fall.speed) * 8, '.');
    });
    folder.write("prefabs/Yard.json",
                 R"({"children": {"Crate": {"count": 1, "components": {"Heavy": {}}},
                                                      "Anvil": {"components": {"Place": {}}}}})");
    world.reload();
    diecast::World moved = std::move(world);
    std::string all;
    moved.each([&](const Trail &own) { all += own.text; });
    ck_assert(all == std::string(48, '.'));
}
END_TEST

} // namespace

extern "C" void add_tests(TCase *tests) {
    tcase_add_test(tests, parameters_are_the_needs);
    tcase_add_test(tests, each_has_its_layouts_kept);
    tcase_add_test(tests, each_notices_a_component_that_comes_later);
    tcase_add_test(tests, each_lets_go_of_a_component_whose_layout_is_no_longer_checked);
    tcase_add_test(tests, a_system_may_call_each_once_its_parameters_are_known);
    tcase_add_test(tests, what_a_system_captured_outlasts_a_world_that_is_replaced);
    tcase_add_test(tests, exceptions_leave_the_world_usable);
    tcase_add_test(tests, a_host_component_may_own_memory);
}
