#include "physics.hpp"

#include "components.h"

#include <algorithm>
#include <cmath>

namespace {

struct DestroyBody {
    void operator()(b2Body *body) const {
        body->GetWorld()->DestroyBody(body);
    }
};

/* A host component: no prefab can overwrite it, and it goes when its entity does. */
struct Rigid {
    std::unique_ptr<b2Body, DestroyBody> body;
    bool is_reshaped = true;
    bool is_moved = true;
};
DC_HOST_COMPONENT(Rigid)

/* The schema's bounds can be edited too, and Box2D aborts on a shape without area. */
float within(float value, float least, float most) {
    return std::isnan(value) ? least : std::clamp(value, least, most);
}

void reshape(b2Body &body, const game::Body &wanted) {
    const float width = within(wanted.width, 0.05F, 1000);
    const float height = within(wanted.height, 0.05F, 1000);
    const float mass = within(wanted.mass, 0, 1e6F);
    const bool is_ball = wanted.form == game::Body_form_ball;
    b2CircleShape ball;
    ball.m_radius = width / 2;
    b2PolygonShape box;
    box.SetAsBox(width / 2, height / 2);
    b2FixtureDef fixture;
    fixture.shape = is_ball ? static_cast<b2Shape *>(&ball) : &box;
    fixture.density =
        std::max(mass, 0.001F) / (is_ball ? b2_pi * width * width / 4 : width * height);
    fixture.restitution = within(wanted.bounce, 0, 1);
    fixture.friction = 0.5F;
    if (body.GetFixtureList()) {
        body.DestroyFixture(body.GetFixtureList());
    }
    body.SetType(mass > 0 ? b2_dynamicBody : b2_staticBody);
    body.CreateFixture(&fixture);
}

void note_body(dc_world *world, const dc_event *event, void *user) {
    const dc_component rigid = static_cast<diecast::World *>(user)->component<Rigid>();
    void *value = nullptr;
    if (event->kind == DC_EVENT_ADDED || event->kind == DC_EVENT_ENABLED) {
        if (dc_entity_is_enabled(world, event->entity, event->component)) {
            dc_commands_add(dc_world_commands(world), event->entity, rigid);
        }
    } else if (event->kind == DC_EVENT_REMOVED || event->kind == DC_EVENT_DISABLED) {
        dc_commands_remove(dc_world_commands(world), event->entity, rigid);
    } else if (dc_entity_modify(world, event->entity, rigid, &value) == DC_OK) {
        static_cast<Rigid *>(value)->is_reshaped = true;
    }
}

void note_position(dc_world *world, const dc_event *event, void *user) {
    const dc_component rigid = static_cast<diecast::World *>(user)->component<Rigid>();
    void *value = nullptr;
    if (dc_entity_modify(world, event->entity, rigid, &value) == DC_OK) {
        static_cast<Rigid *>(value)->is_moved = true;
    }
}

} // namespace

void add_physics(diecast::World &world, b2World &space) {
    space.SetAllowSleeping(false); /* an edit may take the ground from under any body */
    world.add_host_component<Rigid>();
    const auto build = [&space](Rigid &rigid, const game::Body &body, const game::Position &at,
                                const game::Motion &motion) {
        if (!rigid.body) {
            const b2BodyDef blank;
            rigid.body.reset(space.CreateBody(&blank));
        }
        if (std::exchange(rigid.is_moved, false)) {
            rigid.body->SetTransform({within(at.x, -1e5F, 1e5F), within(at.y, -1e5F, 1e5F)},
                                     within(motion.angle, -1e5F, 1e5F));
        }
        if (std::exchange(rigid.is_reshaped, false)) {
            reshape(*rigid.body, body);
        }
    };
    world.system("build_bodies", build, diecast::Threads::calling);
    world.system("step_physics", [&space](const dc_call &call) { space.Step(call.dt, 8, 3); });
    world.system("read_bodies", [](const Rigid &rigid, game::Position &at, game::Motion &motion) {
        if (rigid.body) {
            at.x = rigid.body->GetPosition().x;
            at.y = rigid.body->GetPosition().y;
            motion = {rigid.body->GetAngle(), rigid.body->GetLinearVelocity().Length(),
                      rigid.body->GetMass()};
        }
    });
}

void observe_bodies(diecast::World &world) {
    dc_observer_desc desc{};
    desc.size = sizeof desc;
    desc.user = &world;
    desc.component = world.component<game::Position>();
    desc.events = DC_EVENT_SET | DC_EVENT_RELOADED;
    desc.notify = note_position;
    diecast::check(dc_observer_add(world, &desc, nullptr));
    desc.component = world.component<game::Body>();
    desc.events |= DC_EVENT_ADDED | DC_EVENT_REMOVED | DC_EVENT_ENABLED | DC_EVENT_DISABLED;
    desc.notify = note_body;
    desc.existing = true;
    diecast::check(dc_observer_add(world, &desc, nullptr));
}
