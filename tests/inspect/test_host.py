"""examples/embed/inspected.c: a host with its own system and its own loop serves the inspector."""

import os
import re
import shutil
import subprocess
import time
import unittest
from urllib.parse import urlsplit

from inspected import InspectedTest
from support import PATIENCE, SOURCE

HOST = os.environ.get("DIECAST_HOST")
EMBED = SOURCE / "examples/embed"


@unittest.skipUnless(HOST, "needs the examples")
class Host(InspectedTest):
    def setUp(self) -> None:
        super().setUp()
        self.root = self.outside / "fountain"
        shutil.copytree(EMBED / "fountain", self.root)
        self.process = subprocess.Popen([str(HOST), "900"], cwd=self.root, encoding="utf-8",
                                        stdout=subprocess.PIPE)
        self.addCleanup(self.process.communicate)
        self.addCleanup(self.process.kill)
        address = urlsplit(self.process.stdout.readline().split()[-1])
        self.port, self.base = address.port, address.path

    def test_it_takes_three_calls_more_than_the_minimal_host(self) -> None:
        def calls(name: str) -> set[str]:
            return set(re.findall(r"\b(dc_\w+)\(", (EMBED / name).read_text()))

        self.assertEqual(calls("inspected.c") - calls("minimal.c"),
                         {"dc_inspector_open", "dc_inspector_poll", "dc_inspector_close"})

    def test_the_page_pauses_and_steps_the_hosts_own_system(self) -> None:
        self.assertIn(b"main.js", self.fetch(self.base).body)
        self.call("inspector.pause", paused=True)
        tick = self.call("inspector.status")["tick"]
        stone = self.call("entity.spawn", components={"Velocity": {}})
        time.sleep(0.3)  # three of the host's frames
        self.assertEqual(self.call("world.step", ticks=10), {"tick": tick + 10})
        self.assertAlmostEqual(self.live(stone, "Velocity")["y"], -9.81, places=4)
        runs = {system["name"]: system["runs"] for system in self.call("inspector.status")["systems"]}
        self.assertEqual(runs["gravity"], tick + 10)
        self.call("inspector.pause", paused=False)
        self.eventually(lambda: self.call("inspector.status")["tick"] > tick + 10, True)

    def test_the_hosts_reloads_reach_the_page(self) -> None:
        self.assertTrue(self.call("inspector.report")["report"]["ok"])
        self.prefab("Bad", {"Velocty": {}})
        self.eventually(lambda: [problem["code"] for problem in
                                 self.call("inspector.report")["report"]["diagnostics"]],
                        ["unknown-component"])

    def test_errors_of_a_tick_reach_the_page_though_the_host_has_no_log(self) -> None:
        self.call("inspector.pause", paused=True)
        self.add_horde()
        self.write("manifest.json", {"systems": ["spawner"]})
        self.eventually(lambda: [system["name"] for system in
                                 self.call("inspector.status")["systems"]], ["spawner"])
        self.call("entity.spawn",
                  components={"Position": {}, "Spawner": {"prefab": "Horde", "timer": 1}})
        self.assertIn("error", self.reply("world.step"))
        status = self.call("inspector.status")
        self.assertEqual({(error["code"], error["tick"]) for error in status["errors"]},
                         {("limit-exceeded", status["tick"])})

    def test_the_host_ends_cleanly_once_its_ticks_have_run(self) -> None:
        self.call("world.step", ticks=900)
        self.assertEqual(self.process.wait(PATIENCE), 0)
