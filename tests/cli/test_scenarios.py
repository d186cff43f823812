"""diecast test."""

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
