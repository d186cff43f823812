"""examples/sandbox without a display, through its inspector: sandbox.py PROGRAM"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.request
from pathlib import Path

PROGRAM = sys.argv.pop(1)
PROJECT = Path(__file__).resolve().parents[2] / "examples/sandbox/project"
CRATE = "/Crate[0]"


class Sandbox(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="diecast-sandbox-")
        self.addCleanup(folder.cleanup)
        self.root = Path(shutil.copytree(PROJECT, Path(folder.name, "project")))
        self.edit("prefabs/Sandbox.json", '"count": 30', '"count": 1')
        self.edit("prefabs/Sandbox.json", '"count": 12', '"count": 0')
        self.process = subprocess.Popen([PROGRAM, self.root], encoding="utf-8",
                                        env={**os.environ, "SDL_VIDEODRIVER": "dummy"},
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(self.stop)
        self.address = self.process.stdout.readline().split()[-1]

    def stop(self):
        self.process.terminate()
        self.assertEqual(self.process.communicate(timeout=30)[1], "")
        self.assertEqual(self.process.returncode, 0)

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        self.assertIn(old, text)
        (self.root / path).write_text(text.replace(old, new, 1))

    def call(self, method, **params):
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        request = urllib.request.Request(self.address + "rpc", body.encode(),
                                         {"Content-Type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.load(reply)["result"]

    def settled(self, entity=CRATE):
        self.call("world.step", ticks=400)
        return self.call("entity.get", entity=entity)["components"]

    def wait_until(self, holds):
        deadline = time.monotonic() + 30
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def test_bodies_follow_size_mass_and_count(self):
        crate = self.settled()
        self.assertAlmostEqual(crate["Position"]["y"], 0.5, delta=0.03)
        self.assertAlmostEqual(crate["Motion"]["mass"], 2, places=3)
        self.edit("prefabs/Crate.json", '"width": 1, "mass": 2', '"width": 3, "mass": 50')
        self.wait_until(lambda: self.settled()["Body"]["width"] == 3)
        grown = self.settled()
        self.assertAlmostEqual(grown["Position"]["y"], 1.5, delta=0.03)
        self.assertAlmostEqual(grown["Position"]["x"], crate["Position"]["x"], delta=0.3)
        self.assertAlmostEqual(grown["Motion"]["mass"], 50, places=3)
        self.edit("prefabs/Sandbox.json", '"count": 1,', '"count": 2,')
        self.wait_until(lambda: len(self.call("world.query", all=["Body"])) == 5)
        self.assertAlmostEqual(self.settled("/Crate[1]")["Motion"]["mass"], 50, places=3)

    def test_bodies_follow_the_inspector(self):
        self.call("entity.set", entity=CRATE, component="Body", value={"mass": 7})
        self.call("entity.set", entity=CRATE, component="Position", value={"x": 11, "y": 2})
        crate = self.settled()
        self.assertAlmostEqual(crate["Motion"]["mass"], 7, places=3)
        self.assertAlmostEqual(crate["Position"]["x"], 11, delta=0.1)
        self.call("entity.enable", entity="/Floor", component="Body", enabled=False)
        self.assertLess(self.settled()["Position"]["y"], -10)

    def test_a_schema_that_the_renderer_cannot_read_is_rejected(self):
        self.edit("schemas/Tint.json", '"red"', '"name": {"type": "string"}, "red"')
        self.assertRegex(self.process.stderr.readline(), r"^schemas/Tint.json:.*layout-mismatch")
        self.assertEqual(self.settled()["Tint"], {"red": 222, "green": 160, "blue": 80})


unittest.main()
