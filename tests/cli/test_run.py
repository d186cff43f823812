"""Running, watching, saving and the status line."""

import json
import signal

from support import PATIENCE, ProjectTest


def components(dump, path):
    return next(entity["components"] for entity in dump["entities"] if entity["path"] == path)


class Run(ProjectTest):
    def test_ticks_are_exact(self):
        for ticks in (0, 1, 1000):
            dump = self.json("run", "--ticks", ticks, "--dump", "-")
            self.assertEqual((dump["tick"], components(dump, "/Orc[1]")["Position"]["x"]),
                             (ticks, ticks))

    def test_ticks_are_exact_in_real_time_at_any_rate(self):
        for rate, ticks in ((200, 20), (1e30, 1000)):
            self.manifest(tick_rate=rate)
            dump = self.json("run", "--watch", "--ticks", ticks, "--dump", "-")
            self.assertEqual(dump["tick"], ticks)

    def test_scene_and_seed_replace_the_manifest(self):
        self.prefab("Die", {"Position": {"x": {"$random": [0, 1]}}})
        draws = [components(self.json("run", "--ticks=0", "--dump=-", "--scene=Die", "--seed", seed),
                            "/")["Position"]["x"] for seed in (1, 1, 2**64 - 1)]
        self.assertEqual(draws[0], draws[1])
        self.assertNotEqual(draws[0], draws[2])
        self.assertIn("[unknown-prefab]", self.diecast("run", "--scene=Dye", status=1).stderr)

    def test_a_save_resumes(self):
        (self.outside / "save").write_text(self.diecast("run", "--ticks=3", "--save=-").stdout)
        self.assertEqual(self.json("run", "--load=../save", "--ticks=4", "--dump=-"),
                         self.json("run", "--ticks=7", "--dump=-"))

    def test_files_that_cannot_be_used_are_status_1(self):
        for option in ("--save", "--dump", "--load"):
            done = self.diecast("run", "--watch", "--ticks=1", option, "no/such", status=1)
            self.assertIn("no/such", done.stderr)

    def test_signals_end_it_cleanly(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            run = self.start("run", "--watch", "--dump", "-")
            run.log.until("Loaded")
            run.send_signal(number)
            self.assertEqual(len(json.loads(run.out.next())["entities"]), 4)
            self.assertEqual(run.wait(PATIENCE), 0)

    def test_watch_says_what_changed_or_why_not(self):
        run = self.start("run", "--watch")
        run.log.until("Loaded")
        self.prefab("Unit", {"Position": {}, "Health": {"max": 50}}, abstract=True)
        self.assertIn("Orc: Health.max 80 -> 100, 2 entities", run.log.until("max 80")[-1])
        self.prefab("Unit", {"Helth": {}})
        self.assertIn("[unknown-component]", "".join(run.log.until("rejected")))

    def test_watch_names_the_edited_settings(self):
        run = self.start("run", "--watch")
        run.log.until("Loaded")
        self.manifest(seed=7)
        self.assertIn("1 setting edited", run.log.until("seed 0 -> 7")[0])

    def test_a_large_edit_is_told_briefly(self):
        self.prefab("Level", {}, children={f"C{i}": {"extends": f"P{i}"} for i in range(100)})
        self.write("prefabs/many.json", [{"name": f"P{i}", "extends": "Unit",
                                          "components": {"Health": {"max": {"$add": i}}}}
                                         for i in range(100)])
        run = self.start("run", "--watch")
        run.log.until("Loaded")
        self.prefab("Unit", {"Position": {}, "Health": {"max": 50}}, abstract=True)
        lines = run.log.until("... and")
        self.assertIn("100 changed", lines[0])
        self.assertEqual(len(lines), 10)

    def test_a_broken_project_waits_and_then_loads_its_save(self):
        self.diecast("run", "--ticks=5", "--save=../save")
        self.write("prefabs/Bad.json", "{")
        run = self.start("run", "--watch", "--load=../save", "--ticks=2", "--dump=-")
        run.log.until("waiting")
        self.write("prefabs/Bad.json", "{}")
        self.assertEqual(json.loads(run.out.next())["tick"], 7)
        self.assertEqual(run.wait(PATIENCE), 0)

    def test_a_terminal_gets_a_status_line_and_progress(self):
        self.assertRegex(self.on_terminal("run", until="/Orc["), r"tick \d+.*4 entities")
        self.assertRegex(self.on_terminal("run", "--ticks", 10**15, until="%"), r"\] +0%")
        self.assertEqual(self.diecast("run", "--ticks=10").stderr, "")
