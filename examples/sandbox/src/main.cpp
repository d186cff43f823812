/* sandbox [FOLDER]: falling bodies that follow the edits of a project, with the inspector. */
#include "components.h"
#include "physics.hpp"
#include "window.hpp"

#include <diecast/inspect.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
using Inspector = std::unique_ptr<dc_inspector, decltype(&dc_inspector_close)>;

constexpr std::chrono::milliseconds SHORTEST_FRAME(8);
constexpr double LONGEST_CATCH_UP = 0.1; /* seconds; a slower game loses time, not its frames */

void print(void * /*user*/, const dc_diagnostic *problem) {
    if (problem->location.file) {
        std::cerr << problem->location.file << ':' << problem->location.line << ": ";
    }
    std::cerr << problem->message << " [" << dc_status_name(problem->code) << "]\n";
}

void load(diecast::World &world, b2World &space) {
    add_physics(world, space);
    world.system("zoom", [](const dc_call &call, game::Camera &camera) {
        camera.shown += (camera.zoom - camera.shown) * (1 - std::exp(-5 * call.dt));
    });
    diecast::check(DC_REQUIRE_COMPONENTS(world));
    world.reload();
    observe_bodies(world);
    diecast::check(dc_world_flush(world));
    diecast::check(dc_world_watch(world));
}

Inspector open_inspector(dc_world *world) {
    dc_inspector_desc desc{};
    desc.size = sizeof desc;
    desc.title = "Sandbox";
    desc.watching = true;
    dc_inspector *inspector = nullptr;
    diecast::check(dc_inspector_open(world, &desc, &inspector));
    std::cout << "Inspector: " << inspector->address << std::endl;
    return {inspector, dc_inspector_close};
}

void take_edits(dc_world *world, dc_inspector *inspector) {
    dc_report *report = nullptr;
    dc_world_poll(world, &report);
    for (size_t i = 0; report && dc_report_diagnostic(report, i); i++) {
        print(nullptr, dc_report_diagnostic(report, i));
    }
    dc_inspector_poll(inspector, report);
}

void play(const char *folder) {
    Window window;
    b2World space({0, -9.81F});
    dc_world_desc desc{};
    desc.project = folder;
    desc.log = print;
    diecast::World world(desc);
    load(world, space);
    const Inspector inspector = open_inspector(world);
    double owed = 0;
    for (Clock::time_point last = Clock::now(); Window::stays_open();) {
        std::this_thread::sleep_until(last + SHORTEST_FRAME);
        const Clock::time_point now = Clock::now();
        const std::chrono::duration<float> frame = now - std::exchange(last, now);
        take_edits(world, inspector.get());
        const double tick = 1 / dc_world_tick_rate(world);
        owed = inspector->paused ? 0 : std::min(owed + frame.count(), tick + LONGEST_CATCH_UP);
        while (owed >= tick) {
            world.step();
            owed -= tick;
        }
        /* A designer may take the group out of the manifest, and then the camera stands still. */
        dc_world_run_group(world, "frame", frame.count());
        window.draw(world);
    }
}

} // namespace

int main(int argc, char **argv) {
    try {
        play(argc > 1 ? argv[1] : nullptr);
    } catch (const std::exception &error) {
        std::cerr << "sandbox: " << error.what() << '\n';
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
