"""diecast test."""

import json
import os
import re
from xml.etree import ElementTree

from support import ProjectTest


def expect(path, **components):
    return {"expect": path, "components": components}


class Scenarios(ProjectTest):
    def problems(self, *steps, **keys):
        self.write("scenarios/s.json", {"steps": steps, **keys})
        output = self.diecast("test", status=1).stdout
        return re.findall(r"^scenarios/s.json:\d+:\d+: error: .* \[(.*)\]$", output, re.M)

    def add_kit(self):
        self.write("schemas/Kit.json", {"properties": {
            "items": {"type": "array", "items": {"type": "string"}, "x-was": "things"},
            "odds": {"type": "object", "additionalProperties": {"type": "number"}},
            "owner": {"type": "string", "format": "entity"},
            "mood": {"enum": ["idle", "angry"]}, "ammo": {"type": "string", "format": "prefab"},
            "serial": {"type": "integer", "format": "int64"}}})
        return {"set": "/Hero", "components": {"Kit": {
            "items": ["axe"], "odds": {"$$a": 0.1}, "owner": "/Orc[1]", "serial": 2**60}}}

    def test_expectations_that_are_met(self):
        self.write("scenarios/deep/s.JSONC", {"// note": 1, "steps": [
            self.add_kit(), {"spawn": "Orc", "times": 3}, {"spawn": "Orc", "name": "Boss"},
            {"destroy": "/Orc[0]"}, {"tick": 5}, {"expect": "/Orc[0]", "exists": False},
            {"count": "Enemy", "is": 5}, {"count": {"none": ["Enemy"]}, "is": {"$min": 2, "$max": 2}},
            expect("/Boss", Position={"x": 5.0001}, Enemy={"$enabled": True}, Kit=None),
            expect("/Hero", Health={"max": {"$between": [40, 41]}, "current": {"$not": 0}},
                   Kit={"things": ["axe"], "items": {"$contains": "axe"}, "owner": "../Orc[1]",
                        "odds": {"$$a": 0.1, "b": None}, "serial": 2**60})]})
        self.assertIn("1 passed, 0 failed", self.diecast("test").stdout)

    def test_every_expectation_that_is_not_met_is_reported(self):
        steps = [{"count": "Enemy", "is": 3}, {"count": "Enemy", "is": {"$max": 1}},
                 {"expect": "/Nobody"}, {"expect": "/Hero", "exists": False},
                 expect("/Hero", Enemy={}), expect("/Hero", Health=None),
                 expect("/Hero", Health={"$enabled": False}), expect("/Hero", Position={"x": 0.001}),
                 expect("/Hero", Health={"max": 41}),
                 *(expect("/Hero", Kit=kit) for kit in (
                     {"items": []}, {"items": {"$contains": "bow"}},
                     {"owner": "/Orc[0]"}, {"owner": None}, {"odds": {"b": 0}},
                     {"serial": 2**60 + 1}, {"serial": {"$min": 2**60 + 1}},
                     {"serial": {"$not": 2**60}}))]
        self.assertEqual(self.problems(self.add_kit(), *steps), ["expectation-failed"] * len(steps))

    def test_a_failure_has_its_place_and_both_values(self):
        self.write("scenarios/s.json", '{"steps": [{"expect": "/Hero", "components":\n'
                                       '{"Health": {"max": 41}}}]}')
        self.assertRegex(self.diecast("test", status=1).stdout,
                         r"scenarios/s.json:2:20: error: Health.max .* 40 .* 41 ")

    def test_mistakes_are_found_in_one_pass(self):
        steps = [("unknown-key", {"tikc": 1}), ("type-mismatch", {"tick": -1}), ("type-mismatch", 5),
                 ("missing-field", {}), ("missing-field", {"count": "Enemy"}),
                 ("unknown-key", {"tick": 1, "destroy": "/Hero"}),
                 ("unknown-key", {"count": {"al": []}, "is": 0}),
                 ("unknown-key", expect("/Hero", Health={"max": {"$betwen": [1, 2]}})),
                 ("type-mismatch", expect("/Hero", Health={"max": {"$between": [2, 1]}})),
                 ("invalid-value", {"spawn": "Orc", "name": "A", "times": 2})]
        self.assertEqual(self.problems(*(step for _, step in steps)), [code for code, _ in steps])

    def test_unknown_names_are_errors(self):
        for code, step in (("unknown-prefab", {"spawn": "Ork"}),
                           ("abstract-prefab", {"spawn": "Unit"}),
                           ("unknown-entity", {"destroy": "/Nobody"}),
                           ("unknown-component", {"count": "Enemi", "is": 0}),
                           ("unknown-component", expect("/Hero", Helth=None)),
                           ("unknown-field", expect("/Hero", Health={"mx": 40})),
                           ("invalid-value", {"expect": "Hero", "exists": False}),
                           ("invalid-value", {"set": "/Hero", "components": {"Health": {"max": 0}}})):
            self.assertEqual(self.problems(step), [code])
        self.assertEqual(self.problems(scene="Levl"), ["unknown-prefab"])

    def test_what_no_value_could_meet_is_an_error_even_under_not(self):
        kits = [("invalid-value", {"mood": {"$not": "angyr"}}), ("unknown-prefab", {"ammo": {"$not": "Ork"}}),
                ("unknown-entity", {"owner": {"$not": "/Heor"}}),
                *(("type-mismatch", kit) for kit in (
                    {"serial": {"$not": "0"}}, {"serial": 40.001}, {"serial": {}}, {"items": {"$min": 0}},
                    {"items": {"$not": {"$contains": 5}}}, {"odds": {"b": "1"}}, {"mood": None}))]
        steps = [expect("/Hero", Kit=kit) for _, kit in kits]
        self.assertEqual(self.problems(self.add_kit(), *steps), [code for code, _ in kits])

    def test_what_was_never_there_is_not_gone(self):
        for path, meant in (("/Heor", "/Hero"), ("/Orc", "/Orc[0]")):
            self.assertEqual(self.problems({"expect": path, "exists": False}), ["unknown-entity"])
            self.assertIn(f'did you mean "{meant}"?', self.diecast("test", status=1).stdout)

    def race(self, *steps, status=0, **keys):
        """Runs steps after the spawn of a runner whose speed is drawn, and gives the result."""
        self.write("prefabs/Runner.json", {"components": {"Position": {}, "Velocity": {"x": {"$random": [0, 2]}}}})
        self.write("scenarios/s.json", {"steps": [{"spawn": "Runner", "name": "R"}, *steps], **keys})
        return json.loads(self.diecast("test", "--format", "json", status=status).stdout)["scenarios"][0]

    def test_seeds_are_the_runs_that_each_seed_gives_alone(self):
        steps = {"measure": "speed", "of": "/R", "field": "Velocity.x"}, expect("/R", Velocity={"x": {"$min": 1}})
        speeds = [self.race(steps[0], seed=seed)["measures"]["speed"]["min"] for seed in range(40, 48)]
        slow = [40 + i for i, speed in enumerate(speeds) if speed < 1]
        self.assertTrue(0 < len(slow) < 8)
        self.manifest(seed=40)
        result = self.race(*steps, seeds=8, status=1)
        self.assertEqual((result["ok"], result["runs"], result["passed"]), (False, 8, 8 - len(slow)))
        self.assertRegex(result["diagnostics"][0]["message"], f"^with seed {slow[0]}: Velocity.x ")
        speeds.sort()
        for key, value in (("min", speeds[0]), ("median", (speeds[3] + speeds[4]) / 2), ("max", speeds[7])):
            self.assertAlmostEqual(result["measures"]["speed"][key], value)
        self.assertEqual(self.race(*steps, seeds=8, pass_rate=1 - len(slow) / 8)["diagnostics"], [])
        missed = self.race(*steps, seeds=8, pass_rate={"$min": 0.99}, status=1)["diagnostics"]
        self.assertIn(f"the first to fail has seed {slow[0]}", missed[0]["message"])
        self.assertRegex(self.diecast("test", status=1).stdout, r"speed: min .*, median .*, max .*█")
        self.assertIn("::error file=scenarios/s.json,line=", self.diecast("test", "--format", "github", status=1).stdout)

    def test_a_pass_rate_can_be_too_high_and_excuses_no_mistake(self):
        low = {"seeds": 3, "pass_rate": {"$max": 0.5}}
        self.assertEqual(self.problems(**low), ["expectation-failed"])
        self.assertEqual(self.problems({"spawn": "Ork"}, **low), ["unknown-prefab"])
        self.assertEqual(self.problems({"destroy": "/Heor"}, **low), ["unknown-entity"])
        self.assertEqual(self.problems(pass_rate={"$min": 40}), ["invalid-value"])

    def test_until_stops_at_the_first_tick_that_holds(self):
        pace = {"set": "/R", "components": {"Velocity": {"x": 64}}}
        far = expect("/R", Position={"x": {"$min": 4.5}})
        self.race(pace, {"until": far, "within": 5}, {"until": far, "within": 99}, expect("/R", Position={"x": 5}))
        late = self.race(pace, {"until": far, "within": 4}, expect("/R", Position={"x": 4}), status=1)
        self.assertEqual([each["code"] for each in late["diagnostics"]], ["expectation-failed"])
        for code, step in (("unknown-entity", {"expect": "/Heor", "exists": False}), ("invalid-value", {"tick": 1}),
                           ("unknown-field", expect("/Hero", Health={"mx": 1})), ("unknown-key", {"expct": "/"})):
            self.assertEqual(self.problems({"until": step, "within": 3}), [code])

    def test_queries_by_prefab_and_expect_all(self):
        self.write("prefabs/Chief.json", {"extends": "Orc"})
        self.race({"spawn": "Chief"}, {"count": {"prefab": "Orc"}, "is": 3}, {"count": {"prefab": "Chief"}, "is": 1},
                  {"count": {"prefab": "Unit", "none": ["Enemy"]}, "is": 1},
                  {"expect_all": {"prefab": "Orc"}, "components": {"Enemy": {}}})
        for code, step in (("expectation-failed", {"expect_all": "Health", "components": {"Enemy": {}}}),
                           ("expectation-failed", {"expect_all": {"prefab": "Chief"}, "components": {}}),
                           ("unknown-field", {"expect_all": {"prefab": "Chief"}, "components": {"Health": {"mx": 1}}}),
                           ("unknown-prefab", {"count": {"prefab": "Ork"}, "is": 0})):
            self.assertEqual(self.problems(step), [code])

    def test_measures(self):
        kit = self.add_kit()
        kit["components"]["Kit"]["odds"] = {"a.b": 0.25}

        def field(name):
            return {"measure": "m", "of": "/Hero", "field": name}

        result = self.race(kit, field("Kit.odds.a.b"), {"measure": "orcs", "count": "Enemy"},
                           {"destroy": "/Nobody"}, {"measure": "late", "count": "Enemy"}, status=1)
        self.assertEqual({name: each["median"] for name, each in result["measures"].items()},
                         {"m": 0.25, "orcs": 2, "late": None})
        for code, name in (("unknown-field", "Health.mx"), ("unknown-field", "Health.max.x"), ("type-mismatch", "Health"),
                           ("type-mismatch", "Kit.mood"), ("unknown-component", ""), ("expectation-failed", "Kit.odds.c")):
            self.assertEqual(self.problems(kit, field(name)), [code])
        self.assertEqual(self.problems(field("Health.max"), field("Health.max")), ["duplicate-name"])

    def test_a_project_that_does_not_load_is_told_in_each_format(self):
        self.write("prefabs/Bad.json", "{")
        result = json.loads(self.diecast("test", "--format", "json", status=1).stdout)
        self.assertEqual((result["scenarios"], result["diagnostics"][0]["code"]), ([], "invalid-json"))
        self.assertIn("::error file=prefabs/Bad.json", self.diecast("test", "--format", "github", status=1).stdout)

    def test_junit_stands_alone_and_is_never_stale(self):
        self.write("scenarios/good.json", {"steps": []})
        for errors in ("0", "1"):
            output = self.diecast("test", "--junit", "-", status=int(errors)).stdout
            self.assertEqual(ElementTree.fromstring(output).find("testsuite").get("errors"), errors)
            self.write("prefabs/Bad.json", "{")

    def test_odd_files_neither_hang_nor_pass(self):
        self.write("scenarios/.hidden.json", "{")
        self.write("scenarios/bad.json", "{")
        os.mkfifo(self.root / "scenarios/pipe.json")
        (self.root / "scenarios/loop").symlink_to(".")
        output = self.diecast("test", status=1).stdout
        self.assertEqual(re.findall(r"\[(.*)\]$", output, re.M), ["invalid-json", "unreadable-file"])

    def test_junit_and_only(self):
        self.write("scenarios/a<&.json", {"steps": [self.add_kit(), expect("/Hero", Kit={"items": ["]]>\x01"]})]})
        self.write("scenarios/broken.json", {"steps": [{"spawn": "Ork"}]})
        self.write("scenarios/good.json", {"steps": []})
        self.diecast("test", "--junit", "out.xml", status=1)
        suite = ElementTree.parse(self.root / "out.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["3", "1", "1"])
        self.assertEqual([(case.get("name"), [child.tag for child in case]) for case in suite],
                         [("scenarios/a<&.json", ["failure"]), ("scenarios/broken.json", ["error"]),
                          ("scenarios/good.json", [])])
        self.diecast("test", "--only", "good")
        self.diecast("test", "--only", "good", "--junit", "no/such.xml", status=1)
        self.diecast("test", "--only", "nothing", status=2)
