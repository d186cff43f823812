"""Asteroids, and the edits of its README."""

import game

ROCK = "prefabs/Asteroid.json"
SHIP = "/Player/Ship"


class Asteroids(game.GameTest):
    name = "asteroids"

    def test_scenarios_pass(self):
        self.check_scenarios()

    def test_four_edits_turn_the_running_game_around(self):
        self.start()
        self.rocks = self.having("Asteroid")
        self.assertEqual(len(self.rocks), 4)
        self.set(SHIP, "HumanControlled", **{"$enabled": False})  # it must not shoot or move

        self.assertEqual(self.rocks_that_steer(), 0)
        self.edit(ROCK, '// "HumanControlled"', '"HumanControlled"')
        self.assertEqual(self.rocks_that_steer(), 4)

        self.assertEqual(self.rocks_that_fly(), 0)
        self.edit(ROCK, '// "Thrust"', '"Thrust"')
        self.assertEqual(self.rocks_that_fly(), 4)

        self.assertEqual(self.shots_fired(), 0)
        self.edit(ROCK, '// "ProjectileLauncher"', '"ProjectileLauncher"')
        self.assertEqual(self.shots_fired(), 4)
        self.assertCountEqual(self.having("Asteroid"), self.rocks)

        hunter, first, second = self.rocks[:3]
        self.fire(hunter, through=SHIP, at=first)
        self.assertNotIn(first, self.having("Asteroid"))
        self.assertEqual(len(self.having("Ship")), 1)

        self.edit("manifest.json", '"targets": { "all": ["Asteroid"] }',
                  '"targets": { "all": ["Ship"] }')
        self.fire(hunter, through=second, at=SHIP)
        self.assertIn(second, self.having("Asteroid"))
        self.assertEqual(self.having("Ship"), [])

    def rocks_that_steer(self):
        """Those that turn a quarter left in 45 ticks, as at 120 degrees a second."""
        before = [self.facing(rock) for rock in self.rocks]
        self.play(45, "ArrowLeft")
        return sum(abs(self.facing(rock) - old * 1j) < 0.001 for rock, old in zip(self.rocks, before))

    def rocks_that_fly(self):
        """Those that gain a speed of 1, nose first, in 5 ticks."""
        before = [self.vector(rock, "Velocity") for rock in self.rocks]
        self.play(5, "ArrowUp")
        return sum(abs(self.vector(rock, "Velocity") - old - self.facing(rock)) < 0.001
                   for rock, old in zip(self.rocks, before))

    def shots_fired(self):
        self.play(2, "Space")
        return len(self.having("Projectile"))

    def fire(self, hunter, through, at):
        """Puts three entities in a line, away from all others, and has the first shoot once."""
        for shot in self.having("Projectile"):
            self.call("entity.destroy", entity=shot)
        for other in self.having("Asteroid"):
            self.set(other, "Position", x=40, y=0)
            self.set(other, "Velocity", x=0, y=0)
            self.set(other, "ProjectileLauncher", **{"$enabled": other == hunter})
        self.set(hunter, "Position", x=0, y=-10)
        self.set(hunter, "Rotation", z=0, w=1)
        self.set(hunter, "ProjectileLauncher", cooldown=0)
        self.set(through, "Position", x=0, y=2)
        self.set(at, "Position", x=0, y=12)
        self.play(1, "Space")
        self.play(40)

    def test_edit_reaches_fragments_that_were_spawned_in_play(self):
        self.start()
        self.set("/Field/North[0]", "Health", current=0)
        self.play(1)
        self.rocks = self.having("Asteroid")
        self.edit(ROCK, '// "HumanControlled"', '"HumanControlled"')
        self.assertEqual(self.rocks_that_steer(), 5)

    def test_designer_can_add_a_field_without_a_rebuild(self):
        self.start()
        self.edit("schemas/Shape.json", '"radius":', '"glow": { "type": "number" }, "radius":')
        self.play(1, "Space")
        (shot,) = self.having("Projectile")
        self.assertAlmostEqual(self.vector(shot, "Position"), 2j, places=4)
