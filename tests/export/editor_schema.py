"""`diecast export editor-schema`, judged by an independent validator: python3-jsonschema."""

import json
import re
import unittest

from jsonschema import Draft7Validator, RefResolver
from project import DIECAST, NUMBER, ROOT, ProjectTest, array_of, list_of, map_of, struct

STRING = r'("(?:[^"\\]|\\.)*")'


def read_jsonc(text: str) -> object:
    text = re.sub(STRING + r"|//[^\n]*|/\*.*?\*/", r"\1", text, flags=re.S)
    return json.loads(re.sub(STRING + r"|,(?=\s*[]}])", r"\1", text))


def stating(fields: object) -> dict[str, object]:
    return {"components": {"Unit": fields}}


ONE = {"$expr": "1"}

GOOD: list[object] = [
    [],
    {"$schema": "x", "// note": 1, "extends": ["Base"], "abstract": True, "was": "Older"},
    [{"name": "One", "extends": "Orc"}, {"patch": "Base", "components": {"Unit": None, "Tag": {}}}],
    {"patch": "Orc", "extends": "Base", "optional": True},
    {"patch": "Dragon", "optional": True, "extends": "Bird", "components": {"Wings": {}}},
    [{"patch_all": {"all": ["Soldier"], "any": "Unit", "none": [], "extends": "Base"}, **stating({"hp": 1})}],
    {"patch_all": {"all": ["Wings"]}, "optional": True, "components": {"Wings": {}}},
    {"patch_all": {}, "states": {"mood": {"calm": {}, "mad": {}}}, "start_in": {"mood": "mad"}},
    {"extends": "Orc", "start_in": {"age": "old"}, "states": {"gone": None, "age": {
        "young": {"description": "Small.", "was": "new", "overrides": {"Hat": None}},
        "old": {"children": {"Cane": {}}, **stating({"hp": 1})}, "dead": None}}},
    {"children": {"Hat": {"states": {"tilt": {"left": {}, "right": {}}}, "start_in": {"tilt": "right"}}}},
    {"components": {"Soldier": {"life": 1}}},
    {"extends": "Orc", "children": {"Hat": {"$replace": {}}, "Leg": {"count": 2}, "//": ""}},
    {"extends": "Orc", "overrides": {"Hat": {"count": 0, **stating({"hp": {"$step": [1, 1]}})}}},
    {"extends": "Orc", "overrides": {"Hat": None}},
    stating({"$enabled": False, "$comment": "", "hp": {"$mul": 1.5, "$add": 1}, "mood": "wild"}),
    stating({"$replace": {"hp": 255, "child": "Orc", "target": None, "any": [{"$x": 1}]}}),
    stating({"at": [{"$random": [0, 1]}, 2], "child": None, "mood": {"$replace": "calm"}}),
    stating({"drops": {"$append": [{"odds": 1}], "$remove": []}}),
    stating({"slots": {"$$a": {"odds": {"$mul": 2}}, "//": {}, "gone": None}}),
    {"constants": {"A": 1, "B_2": [{"$expr": "A"}], "// note": 0}, "description": "Balance."},
    [{"constants": {"L": [{"odds": 1}]}},
     {"name": "One", **stating({"drops": {"$append": {"$expr": "L"}}})}],
    [{"constants": {"M": {"a": {"odds": 1}}}},
     {"name": "One", **stating({"slots": {"$expr": "M"}, "drops": [{"$expr": "M.a"}]})}],
    {"children": {"Hat": {"count": ONE}}},
    stating({"hp": ONE, "mood": {"$expr": "'wild'"}, "child": {"$expr": "null"}, "at": [ONE, 2]}),
    stating({"hp": {"$mul": ONE, "$add": ONE}, "at": [{"$random": [0, ONE]}, {"$step": [ONE, 1]}]}),
    stating({"mood": {"$pick": ["calm", "wild"], "$weights": [ONE, 2]}, "at": {"$pick": [[1, 2]]}}),
    stating({"drops": [{"odds": {"$random": [0, 1]}}, {"$pick": [{"odds": ONE}, {}]}]}),
    stating({"slots": {"$pick": [{"a": {}}, {}]}, "child": {"$pick": ["Orc", None]}}),
]

BAD: list[object] = [
    [{"extends": "Orc"}],
    {"extend": "Orc"},
    {"extends": "Ork"},
    {"patch": "Orc", "was": "Ork"},
    {"patch": "Dragon"},
    {"patch": "Dragon", "optional": False},
    {"patch": "Dragon", "optional": True, "component": {}},
    {"patch": "Orc", "optional": True, "components": {"Wings": {}}},
    {"optional": True},
    {"patch_all": "Orc"},
    {"patch_all": {"every": ["Unit"]}},
    {"patch_all": {"all": ["Unti"]}},
    {"patch_all": {"extends": "Ork"}},
    {"patch_all": {}, "patch": "Orc"},
    {"patch_all": {}, "optional": True, "children": {}},
    {"states": {"age": {"old": {"start_in": {}}}}},
    {"states": {"age": {"old": {"extends": "Orc"}}}},
    {"states": {"age": {"old": {"children": {"Cane": {"states": {}}}}}}},
    {"states": {"age": {"young": {}, "old": stating({"hp": 256})}}},
    {"states": {"age": ["young"]}},
    {"states": {"age": {"old": {}}}, "start_in": {"age": 1}},
    {"children": {"Hat": None}},
    {"children": {"Hat": {"count": -1}}},
    {"extends": "Orc", "overrides": {"Hat": {"extends": "Base"}}},
    {"components": {"Unti": {}}},
    {"children": {"Hat": stating({"hpp": 1})}},
    stating({"hp": 256}),
    stating({"hp": 1.5}),
    stating({"hp": {"$mull": 2}}),
    stating({"mood": "mild"}),
    stating({"mood": {"$add": 1}}),
    stating({"child": "Base"}),
    stating({"at": [1]}),
    stating({"at": [{"$mul": 2}, 1]}),
    stating({"drops": [{"odds": {"$mul": 2}}]}),
    stating({"drops": {"$append": [{"ods": 1}]}}),
    stating({"slots": {"$a": {}}}),
    {"constants": {"2x": 1}},
    {"constants": {}, "components": {}},
    {"constants": []},
    {"children": {"Hat": {"count": {"$random": [1, 2]}}}},
    stating(ONE),
    stating({"hp": {"$expr": 1}}),
    stating({"hp": {**ONE, "$add": 1}}),
    stating({"hp": {"$mul": {"$random": [1, 2]}}}),
    stating({"hp": {"$weights": [1]}}),
    stating({"hp": {"$pick": []}}),
    stating({"hp": {"$pick": [1, 2], "$weights": [2, -1]}}),
    stating({"mood": {"$pick": ["calm", "mild"]}}),
    stating({"drops": [{"$replace": {}}]}),
]


class EditorSchema(ProjectTest):
    def export(self, folder: str) -> Draft7Validator:
        schema = json.loads(self.succeed(DIECAST, "export", "editor-schema", folder))
        Draft7Validator.check_schema(schema)
        return Draft7Validator(schema)

    def test_the_demo_passes_and_a_misspelt_field_does_not(self) -> None:
        validator = self.export(str(ROOT))
        files = sorted((ROOT / "prefabs").rglob("*.json"))
        self.assertTrue(files)
        for file in files:
            validator.validate(read_jsonc(file.read_text("utf-8")))
        self.assertTrue(validator.is_valid({"components": {"Health": {"max": 5}}}))
        self.assertFalse(validator.is_valid({"components": {"Health": {"mxa": 5}}}))

    def test_it_agrees_with_validate(self) -> None:
        drop = struct({"odds": NUMBER})
        self.write("manifest.json", {"labels": ["Tag"]})
        self.write("prefabs/Base.json", {"abstract": True})
        self.write("prefabs/Orc.json", {"description": "It's \"green\".", "children": {"Hat": {}}})
        self.write("schemas/Unit.json", {"x-was": "Soldier", **struct({
            "hp": {"type": "integer", "format": "uint8", "x-was": "life", "description": "Hits."},
            "mood": {"enum": ["calm", "wild"]},
            "child": {"type": "string", "format": "prefab"},
            "target": {"type": "string", "format": "entity"},
            "at": array_of(NUMBER, 2),
            "drops": list_of(drop),
            "slots": map_of(drop),
            "any": {},
        })})
        validator = self.export(".")
        self.assertIn('"Hits."', json.dumps(validator.schema))
        for prefab in GOOD + BAD:
            with self.subTest(prefab=prefab):
                self.write("prefabs/Test.json", prefab)
                self.assertEqual(validator.is_valid(prefab), prefab in GOOD)
                self.assertEqual(self.attempt(DIECAST, "validate").returncode, int(prefab in BAD))

    def test_it_agrees_with_validate_on_optionals_and_unions(self) -> None:
        self.write("manifest.json", {"format": 2})
        self.write("schemas/Unit.json", struct({
            "limit": {"type": ["number", "null"], "default": 1},
            "effect": {"oneOf": [struct({"is": {"const": "burn"}, "heat": NUMBER}),
                                 struct({"is": {"const": "call"}, "n": NUMBER})]}}))
        validator = self.export(".")
        good: list[object] = [
            {"limit": None}, {"limit": {"$mul": 2}}, {"limit": {"$replace": None}},
            {"effect": {"heat": {"$add": 1}}}, {"effect": {"is": "call", "n": 1}}]
        bad: list[object] = [{"limit": "1"}, {"effect": None}, {"effect": {"is": "brun"}},
                             {"effect": {"is": "call", "heat": 1}}]
        for fields in good + bad:
            with self.subTest(fields=fields):
                self.write("prefabs/Test.json", stating(fields))
                self.assertEqual(validator.is_valid(stating(fields)), fields in good)
                self.assertEqual(self.attempt(DIECAST, "validate").returncode, int(fields in bad))

    def test_it_agrees_with_validate_on_rows_with_keys(self) -> None:
        rows = {**list_of(struct({"item": {"type": "string"}, "odds": NUMBER})), "x-key": "item"}
        self.write("manifest.json", {"format": 2})
        self.write("schemas/Unit.json", struct({"drops": rows}))
        validator = self.export(".")
        good: list[object] = [{}, [{"item": "a"}], {"$remove": ["a"], "$append": [{"item": "b"}]},
                              {"a": {"odds": {"$mul": 2}}, "$$b": {}, "c": None}]
        for drops in [*good, {"a": {"ods": 1}}, {"$a": {}}, {"$remove": [{"item": "a"}]}, {"a": 1}]:
            with self.subTest(drops=drops):
                self.write("prefabs/Test.json", stating({"drops": drops}))
                self.assertEqual(validator.is_valid(stating({"drops": drops})), drops in good)
                self.assertEqual(self.attempt(DIECAST, "validate").returncode == 0, drops in good)

    def test_an_empty_project_has_no_names_to_offer(self) -> None:
        self.write("manifest.json", {})
        validator = self.export(".")
        self.assertTrue(validator.is_valid({"components": {}}))
        self.assertFalse(validator.is_valid({"extends": "Orc"}))

    def assert_agree(self, name: str, path: str, command: str, good: list[object],
                     bad: list[object]) -> None:
        folder = "inspect/scenario" if name == "scenario" else "cli/editor"
        schema = json.loads((ROOT / folder / f"{name}.schema.json").read_text("utf-8"))
        Draft7Validator.check_schema(schema)
        resolver = RefResolver((ROOT / folder).as_uri() + "/", schema)
        for content in good + bad:
            with self.subTest(content=content):
                self.write(path, content)
                self.assertEqual(Draft7Validator(schema, resolver=resolver).is_valid(content), content in good)
                self.assertEqual(self.attempt(DIECAST, command).returncode, int(content in bad))

    def test_the_manifests_schema_agrees_with_validate(self) -> None:
        self.write("prefabs/Level.json", {})
        good: list[object] = [
            {"format": 1, "// note": 0, "schemas": [], "prefabs": ["prefabs"], "labels": ["Tag"],
             "scene": "Level", "tick_rate": 0.5, "seed": 7, "plugins": [], "groups": ["early"],
             "systems": []}]
        bad: list[object] = [
            [], {"format": 3}, {"sene": "Level"}, {"schemas": "schemas"}, {"labels": ["a/b"]},
            {"scene": 1}, {"tick_rate": 0}, {"seed": -1}, {"seed": 0.5}, {"plugins": [1]},
            {"groups": []}, {"systems": {}}, {"systems": [{"use": "movement"}]}]
        self.assert_agree("manifest", "manifest.json", "validate", good, bad)

    def test_the_schema_of_a_mods_manifest_agrees_with_validate(self) -> None:
        self.write("manifest.json", {"mods": ["a", "b"]})
        self.write("a/manifest.json", {})
        good: list[object] = [
            {}, {"format": 1, "// note": 0, "description": "More.", "requires": ["a"], "schemas": [],
                 "prefabs": ["."], "lua": [], "labels": ["Tag"], "systems": []}]
        bad: list[object] = [
            [], {"format": 3}, {"plugins": []}, {"mods": []}, {"scene": "Level"}, {"requires": "a"},
            {"description": 1}, {"labels": ["a/b"]}, {"systems": [{"use": "movement"}]}]
        self.assert_agree("mod", "b/manifest.json", "validate", good, bad)

    def test_the_scenarios_schema_agrees_with_test(self) -> None:
        self.write("manifest.json", {"scene": "Level", "labels": ["Tag"]})
        self.write("prefabs/Level.json", {})
        steps = [{"tick": 1, "// note": 0}, {"spawn": "Level", "name": "A", "parent": "/"},
                 {"set": "/A", "components": {"Tag": {}}}, {"count": {"all": ["Tag"]}, "is": 1},
                 {"expect": "/A", "components": {"Tag": {"$enabled": True}, "//": 0}},
                 {"expect_all": {"prefab": "Level", "all": ["Tag"]}, "components": {"Tag": {}}},
                 {"until": {"count": "Tag", "is": 1}, "within": 1}, {"measure": "tags", "count": "Tag"},
                 {"destroy": "/A"}, {"count": "Tag", "is": {"$not": {"$min": 1}}}]
        wrong = [{}, 5, {"tick": -1}, {"tick": 1, "destroy": "/"}, {"set": "/"},
                 {"spawn": "Level", "times": 0}, {"count": "Tag", "is": {"$not": {"$min": "1"}}},
                 {"expect": "/", "components": {"Tag": 1}}, {"count": {"al": []}, "is": 0},
                 {"until": {"tick": 1}, "within": 1}, {"until": {"expect": "/"}}, {"measure": "m"},
                 {"measure": "m", "of": "/"}, {"measure": "m", "count": "Tag", "of": "/", "field": "A.b"}]
        keys = [{"sede": 1}, {"seeds": 0}, {"pass_rate": 40}, {"pass_rate": {"$mni": 1}}]
        bad: list[object] = [{}, *({"steps": [], **key} for key in keys), *({"steps": [step]} for step in wrong)]
        good: list[object] = [{"seed": 1, "seeds": 2, "pass_rate": {"$min": 0.5}, "steps": steps}]
        self.assert_agree("scenario", "scenarios/s.json", "test", good, bad)


if __name__ == "__main__":
    unittest.main()
