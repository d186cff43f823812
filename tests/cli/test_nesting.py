"""Deep values, and small projects that describe millions of descendants."""

import json
import os
import shutil
import subprocess

from support import DIECAST, ProjectTest, request

LEVELS = 22


class Nesting(ProjectTest):
    def tree(self, levels=LEVELS, **leaf):
        self.write("prefabs/tree.json", [{"name": "T0", **leaf}] + [
            {"name": f"T{i + 1}", "children": {key: {"extends": f"T{i}"} for key in "AB"}}
            for i in range(levels)])

    def remember(self):
        shutil.copytree(self.root, self.outside / "old")

    def measure(self, *words, length=-1):
        """The start of the output, and the peak memory in MiB."""
        with subprocess.Popen([DIECAST, *words], cwd=self.root, stdout=subprocess.PIPE,
                              env={**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=1"}) as process:
            output = process.stdout.read(length)
            process.stdout.close()
            return output, os.wait4(process.pid, 0)[2].ru_maxrss / 1024

    def test_show_writes_as_it_goes(self):
        self.tree(extends="Orc")
        for options in (["--json"], ["--explain"], ["--explain", "--json"]):
            output, memory = self.measure("show", f"T{LEVELS}", *options, length=1 << 20)
            self.assertEqual(len(output), 1 << 20)
            self.assertLess(memory, 200)

    def test_a_huge_prefab_shows_the_same_children_once(self):
        self.tree(components={"Enemy": {}})
        self.assertEqual(self.diecast("show", "T8").stdout.count("Enemy"), 256)
        lines = self.diecast("show", f"T{LEVELS}").stdout.splitlines()
        self.assertLess(len(lines), 4 * LEVELS)
        self.assertEqual(lines[-2], "  B/")
        self.assertRegex(lines[-1], r"^    \(.* A/\)$")

    def test_shared_children_are_shown_as_the_rpc_shows_them(self):
        self.tree(3, extends="Level", components={"Position": {"x": {"$random": [0.1, 2]}}})
        self.prefab("Top", {}, extends="T3", overrides={
            "A/B/A/Hero": {"components": {"Health": {"max": 7}}}, "B/B": {"count": 2}})
        reply = self.json("run", "--rpc", input=request("prefab.show", name="Top"))
        self.assertEqual(json.dumps(self.json("show", "Top", "--json")), json.dumps(reply["result"]))
        values = [item["value"] for item in self.json("show", "Top", "--json", "--explain")
                  if item["field"] == "max" and item["entity"].endswith("Hero")]
        self.assertEqual(values, [40, 40, 7, 40, 40, 40, 40, 40])

    def test_diff_finds_one_edit_among_millions_of_places(self):
        self.tree(extends="Orc")
        self.prefab("Top", {}, extends=f"T{LEVELS}")
        self.remember()
        path = "/".join("B" * LEVELS)
        self.prefab("Top", {}, extends=f"T{LEVELS}",
                    overrides={path: {"components": {"Velocity": {"y": 1}}}})
        output, memory = self.measure("diff", "../old", ".", "--format=json")
        self.assertEqual(json.loads(output), {"prefabs": 1, "changes": [{
            "kind": "value", "name": "Velocity.y",
            "effects": [{"before": 0, "after": 1, "in": [f"Top/{path}"]}]}]})
        self.assertLess(memory, 200)

    def test_diff_counts_the_places_that_it_does_not_list(self):
        self.tree(components={"Position": {}})
        self.remember()
        self.tree(components={"Position": {"x": 1}})
        output, memory = self.measure("diff", "../old", ".", "--format=json")
        diff = json.loads(output)
        listed = diff["changes"][0]["effects"][0]["in"]
        self.assertEqual((diff["prefabs"], len(listed) + diff["unlisted"]),
                         (LEVELS + 1, 2 ** (LEVELS + 1) - 1))
        self.assertLess(memory, 200)

    def test_diff_outlines_a_huge_child(self):
        self.tree()
        self.prefab("Top", {})
        self.remember()
        self.prefab("Top", {}, children={"New": {"extends": f"T{LEVELS}"}})
        change, = self.json("diff", "../old", ".", "--format=json")["changes"]
        self.assertEqual(change["effects"][0]["after"], {"components": {}, "disabled": []})

    def test_the_deepest_json_is_shown_explained_and_compared(self):
        deep = "[" * 509 + "]" * 509
        self.write("schemas/Any.json", {"properties": {"v": {}}})
        self.write("prefabs/A.json", {"components": {"Any": {}}})
        self.remember()
        self.write("prefabs/A.json", '{"components": {"Any": {"v": %s}}}' % deep)
        for options in ([], ["--json"], ["--explain"], ["--explain", "--json"]):
            self.assertIn(deep, self.diecast("show", "A", *options).stdout)
        self.assertIn(deep, self.diecast("diff", "../old", ".", "--all").stdout)
        done = self.diecast("run", "--rpc", "--scene=A", input=request("entity.get", entity="/"))
        self.assertIn(deep, done.stdout)
