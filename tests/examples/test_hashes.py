"""The demo and the games give pinned hashes, on any number of threads.

Release 1.0.0 gives the same ones for Asteroids.

Each stage in hashes.json may hold keys down, click, and spawn a crowd, and then runs its ticks. A crowd
fills several chunks, without which the workers would have nothing to share.
"""

import json
from pathlib import Path

from game import EXAMPLES, GameTest

PINS = json.loads(Path(__file__).with_name("hashes.json").read_text(encoding="utf-8"))
THREADS = (1, 2, 3, 8)


class Pinned:
    def hash_after(self, stage):
        if "keys" in stage:
            self.set("/", "Keyboard", down=stage["keys"])
        if "clicks" in stage:
            self.set("/", "Pointer", queue=[{"x": x, "y": y} for x, y in stage["clicks"]])
        for _ in range(stage.get("times", 0)):
            self.call("entity.spawn", prefab=stage["spawn"])
        self.call("world.step", ticks=stage["ticks"])
        return self.call("world.hash")

    def test_every_thread_count_gives_the_pinned_hashes(self):
        stages = PINS[self.name]
        for threads in THREADS:
            with self.subTest(threads=threads):
                self.start("--threads", str(threads))
                self.assertEqual([self.hash_after(stage) for stage in stages],
                                 [stage["hash"] for stage in stages])


class Demo(Pinned, GameTest):
    name = "demo"

    def setUp(self):
        self.root = EXAMPLES.parent


class Asteroids(Pinned, GameTest):
    name = "asteroids"


class Breakout(Pinned, GameTest):
    name = "breakout"


class Towers(Pinned, GameTest):
    name = "towers"
