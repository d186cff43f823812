"""A test case that plays a copy of one of the games, and edits its files meanwhile."""

import json
import math
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

DIECAST = os.environ["DIECAST"]
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class GameTest(unittest.TestCase):
    name = None

    def setUp(self):
        """The manifest looks for its plugin in ../../build, which here is the build under test."""
        folder = tempfile.TemporaryDirectory(prefix="diecast-game-")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name, "examples", self.name)
        shutil.copytree(EXAMPLES / self.name, self.root)
        Path(folder.name, "build").symlink_to(os.environ["DIECAST_BUILD"])

    def diecast(self, *words):
        done = subprocess.run([DIECAST, *words], cwd=self.root, encoding="utf-8", check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def check_scenarios(self):
        self.diecast("validate", "--strict")
        count = len(list(self.root.glob("scenarios/*.json")))
        self.assertGreater(count, 0)
        self.assertIn(f"{count} passed, 0 failed", self.diecast("test", "--resume"))

    def start(self, *options):
        self.process = subprocess.Popen([DIECAST, "run", "--rpc", *options], cwd=self.root,
                                        encoding="utf-8", stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, bufsize=1)
        self.addCleanup(self.stop, self.process)

    def stop(self, process):
        process.communicate()
        self.assertEqual(process.returncode, 0)

    def call(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(request), file=self.process.stdin)
        answer = json.loads(self.process.stdout.readline())
        self.assertIn("result", answer)
        return answer["result"]

    def edit(self, path, old, new):
        """Replaces the first `old` in a file, and reloads."""
        file = self.root / path
        text = file.read_text(encoding="utf-8")
        self.assertIn(old, text)
        file.write_text(text.replace(old, new, 1), encoding="utf-8")
        report = self.call("project.reload")
        self.assertEqual(report["diagnostics"], [])
        return report

    def play(self, ticks, *keys):
        self.set("/", "Keyboard", down=keys)
        self.call("world.step", ticks=ticks)

    def get(self, entity, component):
        return self.call("entity.get", entity=entity)["components"][component]

    def set(self, entity, component, **value):
        self.call("entity.set", entity=entity, component=component, value=value)

    def having(self, *components):
        return self.call("world.query", all=components)

    def vector(self, entity, component):
        value = self.get(entity, component)
        return complex(value["x"], value["y"])

    def facing(self, entity):
        """The entity's own y axis."""
        rotation = self.get(entity, "Rotation")
        angle = 2 * math.atan2(rotation["z"], rotation["w"])
        return complex(-math.sin(angle), math.cos(angle))
