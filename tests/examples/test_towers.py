"""The tower defence: its scenarios, whole games by the mouse, and its README."""

import re
import subprocess

from game import DIECAST, GameTest

BUTTONS = {"Archer": -12, "Cannon": -4, "Frost": 4}
PLAN = [("Archer", -5, -3), ("Cannon", -3, -3), ("Archer", -5, -3), ("Frost", -7, -3), ("Cannon", -3, -3),
        ("Archer", -5, -3), ("Cannon", -3, -3), *[("Archer", 3, 1)] * 3, ("Archer", -5, -3), ("Cannon", -3, -3),
        ("Archer", 3, 1), ("Frost", -7, -3), *[("Cannon", 9, -1)] * 4]


class Towers(GameTest):
    name = "towers"

    def step(self, ticks):
        self.call("world.step", ticks=ticks)

    def stage(self):
        return self.call("entity.get", entity="/")["states"]["stage"]

    def try_to_buy(self, tower, x, y):
        """Whether the gold was enough to build there, or to upgrade what stands there."""
        before = self.spent()
        self.set("/", "Pointer", queue=[{"x": BUTTONS[tower], "y": -9.6}, {"x": x, "y": y}])
        self.step(2)
        return self.spent() > before

    def spent(self):
        return sum(self.get(tower, "Tower")["spent"] for tower in self.having("Tower"))

    def play_out(self, plan):
        plan = list(plan)
        while self.stage() in ("waiting", "playing"):
            if plan and self.try_to_buy(*plan[0]):
                plan.pop(0)
            else:
                self.step(60)

    def spawn(self, prefab, **components):
        return self.call("entity.spawn", prefab=prefab, components=components)

    def test_scenarios(self):
        self.check_scenarios()
        self.diecast("validate", "--strict", "--with", "mods/hard")

    def test_tougher_enemies_leave_the_band(self):
        done = subprocess.run([DIECAST, "test", "--only", "ogre", "--const", "BaseHealth=23"], cwd=self.root,
                              encoding="utf-8", capture_output=True, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("expected a share that is between 0.3 and 0.7", done.stdout + done.stderr)

    def test_a_plain_plan_wins(self):
        self.start()
        self.play_out(PLAN)
        self.assertEqual(self.stage(), "won")
        self.assertIn("safe", self.get("/Banner", "Shape")["text"])
        self.assertEqual({self.call("entity.get", entity=tower)["prefab"] for tower in self.having("Tower")},
                         {"Sniper", "Volcano", "Frost"})

    def test_one_tower_loses(self):
        self.start()
        self.play_out(PLAN[:1])
        self.assertEqual(self.stage(), "lost")
        self.assertLess(self.get("/", "Waves")["number"], 6)

    def test_hard_mode(self):
        self.start("--with", "mods/hard")
        knight = self.spawn("Knight", Health={"lost": 20})
        self.step(60)
        self.assertEqual(self.get("/", "Purse")["lives"], 10)
        self.assertEqual(self.get(knight, "Health")["max"], 55)
        self.assertAlmostEqual(self.get(knight, "Health")["lost"], 18.9, places=3)

    def test_the_three_edits(self):
        self.start()
        ogre = self.spawn("Ogre", Enemy={"wave": 3})
        self.set(ogre, "Health", lost=30)
        self.set(ogre, "Enemy", walked=22)
        self.step(1)
        self.assertEqual(self.get(ogre, "Health")["max"], 448)
        self.edit("prefabs/balance.json", "1.26", "1.1")
        self.assertEqual(self.get(ogre, "Health"), {"max": 336, "lost": 30, "armor": 2})

        self.assertEqual(self.get(ogre, "Position")["y"], -5)
        self.edit("prefabs/field.json", '-5 }, { "x": -1, "y": -5', '-7 }, { "x": -1, "y": -7')
        self.step(1)
        self.assertEqual(self.get(ogre, "Position")["y"], -7)
        self.assertEqual(self.get("/Road/Leg[1]", "Leg")["length"], 12)

        runner = self.spawn("Runner", Enemy={"wave": 9, "walked": 17})
        self.spawn("Archer", Position={"x": -7, "y": -5})
        self.step(12)
        self.assertEqual([self.get(enemy, "Health")["lost"] for enemy in (ogre, runner)], [35, 0])
        self.edit("lua/weapons.lua", "return enemy.walked", "return enemy.speed")
        self.step(12)
        self.assertEqual([self.get(enemy, "Health")["lost"] for enemy in (ogre, runner)], [35, 7])

    def test_the_table_in_the_readme_is_current(self):
        readme = (self.root / "README.md").read_text(encoding="utf-8")
        command = re.search(r"`diecast (table [^`]*)`", readme)[1]
        self.assertIn(self.diecast(*command.split()), readme)
