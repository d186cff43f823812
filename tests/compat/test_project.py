"""The released project means what it did, through the released commands and RPC methods."""

import json
import os
import subprocess
import unittest
from xml.etree import ElementTree

from released import RELEASE, ReleaseTest, differences

BROKEN_RULES = [
    ("code", "a"), ("code", "abcd"), ("closed", -0.1), ("closed", 1.1), ("closed", 0.25), ("open", 0),
    ("open", 1), ("even", 3), ("set", []), ("set", [10, 1, 2, 3, 4]), ("set", [10, 10]), ("set", [1]),
    ("set", [10, 11, 12]), ("tuple", [1]), ("tuple", ["a", 1, 2]), ("draft7", [2]), ("draft7", [1, 1]),
    ("draft7", {"a": 1}), ("bag", {}), ("bag", dict.fromkeys("wxyz", 1)), ("bag", {"long": 1}),
    ("bag", {"a": 1}), ("bag", {"c": 1}), ("one", 6), ("one", 1.5), ("any", 2), ("all", 13),
    ("all", True), ("branch", "a"), ("branch", 1), ("unknown", 1)]


class Commands(ReleaseTest):
    def write(self, path, content):
        (self.root / path).write_text(json.dumps(content), encoding="utf-8")

    def test_prefabs_resolve_as_they_did(self):
        listing = self.json("list", "--json")
        self.assert_as_released("list", listing)
        self.assert_as_released("show", [self.json("show", prefab["name"], ".", "--json")
                                         for prefab in listing["prefabs"] if prefab["name"] != "Level"])
        self.assert_as_released("explain", self.json("show", "Chief", "--explain", "--json"))

    def test_a_seed_gives_the_same_draws(self):
        self.assert_as_released("draws", [
            self.json("run", "--scene", "Chief", "--seed", seed, "--threads", 2, "--ticks", 0, "--dump", "-")
            for seed in (0, 1, 2**64 - 1)])

    def test_earlier_names_are_warnings(self):
        self.assert_as_released("validate", self.json("validate", "--format", "json"))
        self.diecast("validate", "--strict", status=1)
        results = self.json("validate", "--format", "sarif")["runs"][0]["results"]
        self.assertEqual([result["ruleId"] for result in results], ["renamed"] * 4)
        self.assertEqual(self.diecast("validate", "--format", "github").count("::warning "), 4)

    def test_each_assertion_refuses_what_it_did(self):
        (self.root / "prefabs/old/Veteran.json").unlink()
        codes = []
        for field, value in BROKEN_RULES:
            self.write("prefabs/Bad.json", {"components": {"Rules": {"code": "ok", field: value}}})
            report = self.json("validate", "--format", "json", status=1)
            codes.append([field, value, [each["code"] for each in report["diagnostics"]]])
        self.assert_as_released("assertions", codes)

    @unittest.skipUnless(os.environ.get("WITH_PCRE2") == "1", "the build has no patterns")
    def test_patterns_are_enforced(self):
        self.write("schemas/Codes.json", {"properties": {"all": {
            "patternProperties": {"^x": {"pattern": "^\\d+$"}}, "additionalProperties": False}}})
        for value, status in (({"x1": "12"}, 0), ({"x1": "a"}, 1), ({"y": "1"}, 1)):
            self.write("prefabs/Coded.json", {"components": {"Codes": {"all": value}}})
            self.diecast("validate", status=status)

    def test_a_project_needs_no_format_and_no_manifest(self):
        manifest = self.root / "manifest.json"
        manifest.write_text(manifest.read_text("utf-8").replace('"format": 1,', ""), "utf-8")
        self.assert_as_released("run", self.json("run", "--ticks", 20, "--dump", "-"))
        self.diecast("init", "../new")
        (self.root / "../new/manifest.json").unlink()
        for prefab in (self.root / "../new/prefabs").iterdir():
            prefab.write_text("{}", "utf-8")
        self.diecast("validate", "../new", "--strict")

    def test_the_scenario_passes(self):
        self.diecast("test", ".", "--only", "every_step", "--junit", "results.xml")
        results = ElementTree.parse(self.root / "results.xml")
        self.assertEqual(len(results.findall(".//testcase")), 1)
        self.write("scenarios/wrong.json", {"steps": [{"count": "Friend", "is": 0}]})
        self.assertIn("[expectation-failed]", self.diecast("test", status=1))

    def test_a_diff_finds_the_same_changes(self):
        for words in (["init"], ["add", "."], ["commit", "-m", "Release"]):
            subprocess.run(["git", "-c", "user.name=Test", "-c", "user.email=test@example.com",
                            "-c", "commit.gpgsign=false", *words],
                           cwd=self.root, capture_output=True, check=True)
        self.apply_edits()
        self.assert_as_released("diff", self.json("diff", RELEASE / "project", ".", "--format", "json"))
        self.assert_as_released("diff", self.json("diff", "--git", "HEAD", "--format", "json"))
        self.assertIn("|", self.diecast("diff", "--git", "HEAD", "--format", "markdown", "--all"))

    def test_the_exported_header_keeps_its_names_and_layouts(self):
        self.diecast("export", "header", "--output", "components.h")
        released = (RELEASE / "components.h").read_text("utf-8").splitlines()
        promised = {line for line in released if line.startswith(("#define", "DC_CHECK_LAYOUT"))
                    and "DC_CHECK_LAYOUT(condition)" not in line}
        self.assertLessEqual(promised, set((self.root / "components.h").read_text("utf-8").splitlines()))
        self.assertIn("$schema", self.json("export", "editor-schema"))

    def test_flags_and_exit_statuses_stay(self):
        for call, status in (("--version", 0), ("--help", 0), ("run --help", 0), ("list --dot", 0),
                             ("run --watch --ticks 1", 0), ("run --inspect=0 --ticks 1", 0),
                             ("run --ticks 1 --save a.save --dump a.json", 0), ("show Tank --explain", 0),
                             ("run --load a.save --ticks 1 --save -", 0), ("validate --format text", 0),
                             ("run --load absent --ticks 1", 1), ("run --unknown", 2), ("list absent", 2)):
            self.diecast(*call.split(), status=status)
        next(self.root.glob("libcompat.*")).unlink()
        for call in ("validate", "show Tank", "list"):
            self.diecast(*call.split(), status=1)
            self.diecast(*call.split(), "--no-plugins")


class Rpc(ReleaseTest):
    def test_every_method_answers_as_it_did(self):
        server = self.serve()
        calls = [
            ("world.step", {}), ("world.step", {"ticks": 3}),
            ("world.query", {"all": ["Life"], "any": ["Foe"], "none": ["Kit"], "disabled": ["Frozen"]}),
            ("entity.spawn", {}),
            ("entity.spawn", {"prefab": "Orc", "parent": "/Nest", "name": "Pet", "components": {"Scale": {}}}),
            ("entity.set", {"entity": "/Nest/Pet", "component": "Health", "value": {"cap": {"$add": 1}}}),
            ("entity.set", {"entity": "/Nest/Pet", "component": "Velocity", "value": None}),
            ("entity.remove", {"entity": "/Nest/Pet", "component": "Foe"}),
            ("entity.enable", {"entity": "/Nest/Pet", "component": "Scale", "enabled": False}),
            ("entity.reparent", {"entity": "/Nest/Pet", "parent": "/Hero"}),
            ("entity.reparent", {"entity": "/Chief", "parent": None}),
            ("entity.destroy", {"entity": "/Tank"}),
            ("entity.get", {"entity": "/Hero/Pet"}), ("entity.get", {"entity": "/Hero"}),
            ("prefab.show", {"name": "Shell"}), ("world.hash", {}),
            ("world.save", {"path": "a.save"}), ("world.load", {"path": "a.save"}),
            ("project.reload", {"dry_run": True, "paths": ["prefabs/Shell.json"]}),
            ("entity.get", {"entity": "/Tank"}), ("entity.spawn", {"prefab": "Unit"}),
            ("entity.reparent", {"entity": "/Hero", "parent": "/Hero/Pet"}),
            ("world.load", {"path": "absent"}), ("world.step", {"ticks": "x"}), ("world.unknown", {})]
        answers = [[method, server.ask(method, **params)] for method, params in calls]
        batch = ('[{"jsonrpc": "2.0", "method": "world.step"},'
                 ' {"jsonrpc": "2.0", "id": "a", "method": "world.step"}]')
        self.assert_as_released("rpc", answers + [server.send(line) for line in ("{", "1", batch)])

    def test_a_reload_edits_as_it_did(self):
        server = self.serve()
        server.call("world.step", ticks=7)
        self.apply_edits()
        self.assert_as_released("reload", [server.call("project.reload"), server.call("world.dump")])


class Comparison(unittest.TestCase):
    def test_only_what_is_not_promised_may_differ(self):
        released = {"ok": True, "message": "a", "ids": [1], "components": {"A": {"seconds": 1}}}
        for change in ({"more": 1}, {"message": "b"}):
            self.assertFalse(list(differences(released, {**released, **change})), change)
        for change in ({"ok": 1}, {"ids": [1, 2]}, {"ids": [2]}, {"components": {}},
                       {"components": {"A": {"seconds": 2}}}, {"components": {"A": {"seconds": 1}, "B": {}}}):
            self.assertTrue(list(differences(released, {**released, **change})), change)
