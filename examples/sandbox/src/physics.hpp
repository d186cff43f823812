/* Gives each entity with a Body a body in Box2D, which follows every edit. */
#ifndef SANDBOX_PHYSICS_HPP
#define SANDBOX_PHYSICS_HPP

#include <box2d/box2d.h>
#include <diecast/diecast.hpp>

/** Before the first load. `space` must outlast the world, whose entities own its bodies. */
void add_physics(diecast::World &world, b2World &space);

/** After it, since only then do the project's components have handles. */
void observe_bodies(diecast::World &world);

#endif
