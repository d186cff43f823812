"""Optionals and unions in the commands."""

import re
import shutil

from support import ProjectTest

EFFECT = {"oneOf": [
    {"type": "object", "properties": {"is": {"const": "burn"}, "heat": {"type": "number"}}},
    {"type": "object", "properties": {"is": {"const": "call"},
                                      "who": {"type": "string", "format": "entity"}}}]}


class Variants(ProjectTest):
    def setUp(self):
        super().setUp()
        self.manifest(format=2)
        self.write("schemas/Hit.json", {"properties": {"effect": EFFECT,
                                                       "limit": {"type": ["integer", "null"]}}})
        self.hero(effect={"heat": 0.1}, limit=3)

    def hero(self, **fields):
        self.prefab("Level", {}, children={"Hero": {"components": {"Hit": fields}}})

    def expect(self, status, *expected):
        self.write("scenarios/s.json", {"steps": [
            {"expect": "/Hero", "components": {"Hit": fields}} for fields in expected]})
        return re.findall(r"error: .* \[(.*)\]$", self.diecast("test", status=status).stdout, re.M)

    def test_a_scenario_expects_what_they_hold(self):
        self.expect(0, {"effect": {"heat": 0.10001}, "limit": {"$min": 3}}, {"limit": {"$not": None}})
        self.assertEqual(self.expect(1, {"effect": {"who": "/Hero"}}, {"limit": None}),
                         ["expectation-failed"] * 2)
        self.assertEqual(self.expect(1, {"effect": {"is": "brun"}}), ["invalid-value"])
        self.assertEqual(self.expect(1, {"effect": {"haet": 1}}), ["unknown-field"])
        self.hero(effect={"is": "call", "who": "."})
        self.expect(0, {"effect": {"is": "call", "who": "/Hero"}, "limit": None})

    def test_a_diff_goes_by_member_within_a_tag(self):
        def changed():
            return [c["name"] for c in self.json("diff", "--format=json", "../old", ".")["changes"]]

        shutil.copytree(self.root, self.outside / "old")
        self.hero(effect={"heat": 2}, limit=3)
        self.assertEqual(changed(), ["Hit.effect.heat"])
        self.hero(effect={"is": "call"})
        self.assertEqual(changed(), ["Hit.effect", "Hit.limit"])

    def test_each_member_is_explained(self):
        self.assertRegex(self.diecast("show", "Level", "--explain").stdout,
                         r"effect.heat.*0.1(.|\n)*prefabs/Level.json")
