"""Breakout, and the edits of its README."""

import cmath
import itertools
import math

import game

TARGET = 30  # the brick that faces the first serve


class Breakout(game.GameTest):
    name = "breakout"

    def test_scenarios_pass(self):
        self.check_scenarios()

    def bricks(self):
        return {self.get(brick, "Brick")["slot"]: brick for brick in self.having("Brick")}

    def places(self):
        return {slot: self.vector(brick, "Position") for slot, brick in self.bricks().items()}

    def until_points(self, points):
        for _ in range(100):
            self.play(5, "Space")
            if self.get("/", "Score")["points"] == points:
                return
        self.fail(f"the score never came to {points}")

    def test_edits_apply_live_and_bring_back_no_brick(self):
        self.start()
        self.set("/Wall", "Wall", spin=0)
        self.until_points(2)
        self.set("/Ball", "Ball", in_play=False)
        self.set("/Wall/Brick[37]", "Brick", hits=2)  # the last copy, next to which new ones go
        self.set("/Wall/Brick[0]", "Brick", hits=1)
        self.play(1)
        bricks, places = self.bricks(), self.places()
        self.assertEqual(set(bricks), set(range(37)) - {TARGET})

        self.edit("prefabs/Wall.json", '"count": 38', '"count": 58')  # and no tick passes
        self.assertEqual(set(self.bricks()), set(range(58)) - {TARGET, 37})
        self.assertLessEqual(bricks.items(), self.bricks().items())
        self.assertLessEqual(places.items(), self.places().items())
        for one, other in itertools.combinations(self.places().values(), 2):
            self.assertGreater(abs(one - other), 2.3)

        bricks = self.bricks()
        self.assertFalse(self.get(bricks[0], "Shape")["filled"])
        self.edit("prefabs/Brick.json", '"toughness": 2', '"toughness": 3')
        self.play(1)
        self.assertEqual(self.bricks(), bricks)
        self.assertEqual({self.get(brick, "Brick")["toughness"] for brick in bricks.values()}, {3})
        self.assertEqual(self.get(bricks[0], "Brick")["hits"], 1)
        self.assertTrue(self.get(bricks[0], "Shape")["filled"])

        self.until_points(4)
        self.assertEqual(self.bricks(), bricks)
        self.until_points(5)
        self.assertEqual(len(self.bricks()), len(bricks) - 1)

    def test_player_can_clear_the_wall_and_gets_a_new_one(self):
        self.start()
        self.edit("prefabs/Wall.json", '"count": 38', '"count": 9')
        (wall,) = self.having("Wall")
        for _ in range(5000):
            self.play(4, "Space", *self.keys_to_catch_the_ball())
            if self.having("Wall") != [wall]:
                break
        self.assertEqual(len(self.bricks()), 9)
        self.assertGreaterEqual(self.get("/", "Score")["points"], 18)

    def keys_to_catch_the_ball(self):
        """Turns the nearest paddle towards where the ball will reach their circle."""
        place, velocity = self.vector("/Ball", "Position"), self.vector("/Ball", "Velocity")
        if not velocity:
            return []
        heading = velocity / abs(velocity)
        aside = (place / heading).imag
        landing = heading * complex(math.sqrt(max(25 ** 2 - aside ** 2, 0)), aside)
        turn = math.remainder(math.degrees(cmath.phase(landing / -self.facing("/Paddles"))), 120)
        return [] if abs(turn) < 5 else ["ArrowRight" if turn > 0 else "ArrowLeft"]
