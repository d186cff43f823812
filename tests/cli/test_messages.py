"""What designers are told: hints, removals, and that one error hides no other."""

import itertools
import re
import unittest

from support import SOURCE, ProjectTest

NUMBER = {"type": "number", "minimum": 0}
KIT = {
    "properties": {
        **{name: NUMBER for name in ("a", "b", "c", "d", "e", "f", "left", "right", "speed")},
        "mood": {"enum": ["calm", "wild"]},
        "target": {"type": "string", "format": "entity"},
        "size": {"type": "object", "properties": {"w": NUMBER, "h": NUMBER}},
        "tags": {"type": "array", "items": {"type": "integer"}, "contains": {"const": 1},
                 "maxContains": 1},
        "pair": {"type": "object", "properties": {"x": NUMBER, "y": NUMBER, "z": NUMBER},
                 "oneOf": [{"required": ["x"]}, {"required": ["y"]}]},
        "gun": {"type": "object", "properties": {"on": {"type": "boolean"}, "ammo": NUMBER, "z": NUMBER},
                "if": {"properties": {"on": {"const": True}}, "required": ["on"]},
                "then": {"required": ["ammo"]}},
    },
    "not": {"required": ["left", "right"]},
}


def schema(patch):
    return {"schemas/Kit.json": patch}


def field(**patches):
    return schema({"properties": patches})


def kit(**fields):
    return {"prefabs/Test.json": {"components": {"Kit": fields}}}


def prefab(**keys):
    return {"prefabs/Test.json": keys}


# Each is one error, and none depends on another.
FAULTS = [
    field(a={"type": "nubmer"}),
    field(b={"$ref": "#/nowhere"}),
    field(c={"maximum": "9"}),
    field(d={"default": -1}),
    field(e={"x-default-from": "nothing"}),
    field(size={"required": ["depth"]}),
    field(pair={"properties": {"z": {"allOf": [5]}}}),
    schema({"description": 5}),
    schema({"unevaluatedProperties": False}),
    schema({"x-requires": "Nothing"}),
    kit(f="text"),
    kit(speed=-1),
    kit(mood="mild"),
    kit(zzzzz=1),
    kit(target="Nobody"),
    kit(left=1, right=1),
    kit(size=5),
    kit(tags=[1, 1]),
    kit(pair={"y": 1}),
    kit(pair={"z": "text"}),
    kit(gun={"on": True}),
    kit(gun={"z": {"$div": 2}}),
    kit(**{"$enabled": 1}),
    prefab(components={"Nothing": {}}),
    prefab(Velocity={}),
    prefab(description=5),
    prefab(overrides={"Ghost": {}}),
    prefab(children={"Hat": {"count": -1}}),
    prefab(children={"Hat": {"components": {"Kit": {"speed": -2}}}}),
    prefab(children={"Boot": {"extends": "Nothing"}}),
    {"prefabs/Twin.json": {"name": "Orc"}},
    {"prefabs/Loop.json": {"extends": "Loop"}},
    {"manifest.json": {"tick_rate": 0}},
    {"manifest.json": {"scene": "Nothing"}},
    {"manifest.json": {"systems": ["nothing"]}},
    {"manifest.json": {"zzzzz": 1}},
]
SOUND = {
    "schemas/Kit.json": KIT,
    "prefabs/Test.json": {"components": {"Kit": {"a": 1, "b": 1, "c": 1, "size": {"w": 1}, "pair": {"x": 1}}}},
    "prefabs/Twin.json": {},
    "prefabs/Loop.json": {},
    "manifest.json": {"labels": ["Enemy"]},
}


def merged(base, patch):
    if not isinstance(base, dict) or not isinstance(patch, dict):
        return patch
    return {**base, **{key: merged(base.get(key), value) for key, value in patch.items()}}


class Messages(ProjectTest):
    def errors(self, *patches):
        files = SOUND
        for patch in patches:
            files = merged(files, patch)
        for path, content in files.items():
            self.write(path, content)
        report = self.json("validate", "--format", "json", status=int(bool(patches)))
        return sorted((each["file"], each["code"]) for each in report["diagnostics"])

    def test_any_two_independent_errors_are_both_reported(self):
        self.assertEqual(self.errors(), [])
        alone = [self.errors(fault) for fault in FAULTS]
        self.assertEqual([fault for fault, found in zip(FAULTS, alone) if len(found) != 1], [])
        for (one, first), (other, second) in itertools.combinations(zip(FAULTS, alone), 2):
            with self.subTest(one=one, other=other):
                self.assertEqual(self.errors(one, other), sorted(first + second))

    def test_what_depends_on_an_error_is_not_reported(self):
        for patches in (
                [kit(left=1, rihgt=1)],
                [kit(gun={"on": "yes"})],
                [kit(tags=["1"])],
                [kit(pair=5)],
                [field(mood={"enum": 5}), kit(mood="mild")],
                [field(f={"not": {"maximum": "0"}}), kit(f=1)],
                [field(f={"oneOf": [{}, {"$ref": "#/nowhere"}]}), kit(f=1)],
                [field(f={"x-default-from": "nothing", "minimum": 1}), kit(f={"$mul": 2})],
                [{"schemas/Health.json": {"properties": {"current": {"type": "itneger"}, "max": NUMBER}},
                  "manifest.json": {"systems": ["death"]}}]):
            with self.subTest(patches=patches):
                self.assertEqual(len(self.errors(*patches)), 1)

    def test_common_slips_get_their_hint(self):
        for patch, code, hint in (
                (kit(a={"mul": 2}), "type-mismatch", '"$mul"'),
                (kit(tags={"append": [1]}), "type-mismatch", '"$append"'),
                (kit(a={"$div": 2}), "invalid-operator", '{"$mul": 0.25}'),
                (kit(a={"$sub": 2}), "invalid-operator", '{"$add": -4}'),
                (kit(a={"$power": 2}), "invalid-operator", "$random"),
                (kit(enabled=False), "unknown-field", '"$enabled"'),
                (prefab(Health={}), "unknown-key", 'inside "components"'),
                (prefab(children={"Hat": {"Health": {}}}), "unknown-key", 'inside "components"'),
                (prefab(components={"children": {}}), "unknown-component", 'beside "components"'),
                (schema({"x-requires": "Scale"}), "unknown-component", "schemas/Scale.json"),
                ({"manifest.json": {"systems": ["lifetime"]}}, "layout-mismatch", "schemas/Lifetime.json")):
            with self.subTest(patch=patch):
                self.errors(patch)
                [error] = self.json("validate", "--format", "json", status=1)["diagnostics"]
                self.assertEqual(error["code"], code)
                self.assertIn(hint, error["message"])

    def test_each_standard_schema_is_named_when_it_is_missing(self):
        for file in (SOURCE / "schemas").glob("*.json"):
            if file.stem != "Gun" and not (self.root / "schemas" / file.name).exists():
                self.prefab("Test", {file.stem: {}})
                self.assertIn(f"schemas/{file.name}", self.diecast("validate", status=1).stdout)

    def test_show_names_the_prefab_in_a_path(self):
        for path, meant in (("Level/Orc", "Level"), ("prefabs/Orc.json", "Orc"), ("Orc.json", "Orc")):
            self.assertRegex(self.diecast("show", path, status=1).stderr, f'"{meant}".*unknown-prefab')

    def test_explain_shows_what_was_removed_and_has_not_come_back(self):
        self.prefab("Ruin", {"Enemy": None}, extends="Level", overrides={
            "Hero": None, "Orc": {"components": {"Enemy": None, "Velocity": None}}})
        self.prefab("Heir", {}, extends="Ruin", overrides={"Orc": {"components": {"Velocity": {}}}})
        self.prefab("Ghost", {"Health": None}, extends="Orc")
        self.prefab("Above", {}, children={"Part": {"extends": "Level"}}, overrides={"Part/Hero": None})

        def removals(name):
            text = self.diecast("show", name, "--explain").stdout.partition("Removed\n")[2]
            return re.findall(r"  (.*)\n +(\w+) +prefabs/\2.json:\d+ +null\n", text)

        self.assertEqual(removals("Heir"), [("Hero/", "Ruin"), ("Orc/ Enemy", "Ruin")])
        self.assertEqual(removals("Above"), [("Part/Hero/", "Above")])
        self.assertEqual(removals("Ghost"), [("Health", "Ghost")])


if __name__ == "__main__":
    unittest.main()
