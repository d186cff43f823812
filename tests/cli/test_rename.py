"""diecast uses, diecast rename and validate --fix."""

import json
import random

from editing import ORC, EditingTest


def expr(text):
    return {"$expr": text}


class NamesTest(EditingTest):
    def read(self, path):
        return json.loads((self.root / path).read_text("utf-8"))

    def uses(self, name):
        return [(use["file"], use["line"], use["column"]) for use in self.json("uses", name, "--json")]

    def files_using(self, name):
        return sorted({file for file, _, _ in self.uses(name)})

    def rename(self, *words):
        """A use that was missed would be an error, or the warning `renamed`."""
        self.diecast("rename", *words)
        self.assertEqual(self.json("validate", "--format", "json")["diagnostics"], [])


class Uses(NamesTest):
    def test_each_use_is_listed_with_its_place_and_the_definition_is_not(self):
        self.write("prefabs/Bow.json", '{"description": "é Orc",\r\n "components": {"Kit": {"title": "😀", "drops": "Orc"}}}')
        self.assertEqual(self.uses("Orc"), [("prefabs/Bow.json", 2, 48), ("prefabs/Level.json", 4, 15),
                                            ("prefabs/Level.json", 7, 15)])
        self.assertEqual(self.diecast("uses", "Orc").stdout.splitlines()[-2:],
                         ['prefabs/Level.json:7:15: "extends": "Orc"', "3 uses."])

    def test_every_kind_of_name_is_found(self):
        self.write("prefabs/balance.json", {"constants": {"Base": 4, "Twice": expr("Base * 2")}})
        self.prefab("Imp", {"Health": {"max": expr("Twice")}, "Kit": {"aim": "Hat", "box": {"width": 1}}}, extends="Unit")
        self.assertEqual(self.files_using("Base"), ["prefabs/balance.json"])
        self.assertEqual(self.files_using("Unit/Hat"), ["prefabs/Imp.json"])
        self.assertEqual(self.files_using("Kit.box.w"), ["prefabs/Imp.json"])
        self.assertEqual(self.files_using("Position"), ["prefabs/Unit.json", "schemas/Velocity.json"])
        self.assertEqual(self.uses("Enemy"), [])

    def test_a_name_of_both_a_prefab_and_a_component_means_both(self):
        self.prefab("Position", {})
        self.prefab("Spot", {}, extends="Position")
        self.assertEqual(self.files_using("Position"), ["prefabs/Spot.json", "prefabs/Unit.json", "schemas/Velocity.json"])

    def test_an_unknown_name_gets_a_suggestion_of_any_kind(self):
        for name, code, near in (("Ork", "prefab", "Orc"), ("Helth", "component", "Health"),
                                 ("Health.mxa", "field", "max"), ("Orc/Hta", "child", "Hat")):
            self.assertIn(f'did you mean "{near}"', self.refuses(f"unknown-{code}", "uses", name))

    def test_a_project_with_errors_is_answered_and_they_are_shown(self):
        self.write("prefabs/Broken.json", "{")
        done = self.diecast("uses", "Orc", "--json")
        self.assertEqual(len(json.loads(done.stdout)), 2)
        self.assertIn("[invalid-json]", done.stderr)


class Rename(NamesTest):
    def test_a_prefab_takes_its_file_along_and_keeps_its_comments(self):
        self.write("schemas/Nest.json", {"type": "object", "properties": {
            "egg": {"type": "string", "format": "prefab", "default": "Orc"}}})
        self.prefab("Bow", {"Kit": {"title": "Orc", "drops": {"$pick": ["Orc", "Elf"]}}})
        self.write("scenarios/s.json", {"steps": [{"spawn": "Orc"}, {"count": {"prefab": "Orc"}, "is": 3}]})
        self.rename("prefab", "Orc", "Brute")
        self.assertEqual(self.text("Brute"), ORC.replace("\t},\n}", '\t},\n\t"was": ["Orc"],\n}'))
        self.assertFalse((self.root / "prefabs/Orc.json").exists())
        self.assertEqual(self.read("prefabs/Bow.json")["components"]["Kit"],
                         {"title": "Orc", "drops": {"$pick": ["Brute", "Elf"]}})
        self.assertNotIn("Orc", json.dumps([self.read("scenarios/s.json"), self.read("schemas/Nest.json")]))
        self.rename("prefab", "Level", "Stage")
        self.assertEqual(self.read("manifest.json")["scene"], "Stage")

    def test_the_first_name_stays_first_so_that_draws_stay(self):
        self.prefab("Elf", {"Health": {"max": {"$random": [1, 1000000]}}}, extends="Unit")

        def drawn():
            text = self.diecast("run", "--ticks", 0, "--dump", "-").stdout
            return sorted(word for word in text.replace(",", ":").replace("}", ":").split(":")
                          if word.strip().isdigit() and int(word) > 100)

        before = drawn()
        self.assertTrue(before)
        for words in (("child", "Level/Elf", "Fay"), ("child", "Level/Fay", "Imp"), ("child", "Level/Imp", "Elf"),
                      ("field", "Health.max", "limit"), ("component", "Health", "Life"), ("component", "Life", "Health")):
            self.rename(*words)
            self.assertEqual(drawn(), before, words)

    def test_a_row_draws_under_the_first_name_of_its_key(self):
        def rows(key):
            return {"type": "array", "x-key": "id", "items": {"type": "object", "properties": {"id": key, "n": {"type": "number"}}}}

        def pack(tone):
            self.write("schemas/Pack.json", {"type": "object", "properties": {
                "units": rows({"type": "string", "format": "prefab"}), "tones": rows({"oneOf": [{"const": "red"}, tone]})}})

        def drawn():
            world = json.loads(self.diecast("run", "--ticks", 0, "--dump", "-").stdout)
            return [row["n"] for each in world["entities"] for rows in each["components"].get("Pack", {}).values() for row in rows]

        draw = {"n": {"$random": [0, 1000]}}
        pack({"const": "blue"})
        self.prefab("Level", {"Pack": {"units": {"Orc": draw, "Elf": draw}, "tones": {"red": draw, "blue": draw}}})
        before = drawn()
        self.assertEqual(len(set(before)), 4)
        self.rename("prefab", "Orc", "Brute")
        self.rename("prefab", "Brute", "Ogre")
        pack({"const": "navy", "x-was": "blue"})
        self.assertEqual(drawn(), before)

    def test_a_measure_follows_names_with_dots(self):
        self.write("scenarios/s.json", {"steps": [{"measure": "m", "of": "/A", "field": "Health.max"}]})
        self.rename("field", "Health.max", "at.most")
        self.rename("component", "Health", "core.Life")
        self.assertEqual(self.json("test", "--format", "json")["scenarios"][0]["measures"]["m"]["max"], 60)

    def test_a_unions_tag_is_refused_with_the_reason(self):
        self.write("schemas/Body.json", {"type": "object", "properties": {"form": {"oneOf": [
            {"type": "object", "properties": {"kind": {"const": name}, name: {"type": "number"}}} for name in ("ball", "box")]}}})
        self.assertIn("the tag of a union", self.refuses("invalid-argument", "rename", "field", "Body.form.kind", "type"))
        self.rename("field", "Body.form.ball", "radius")

    def test_a_component_and_a_field_are_followed_into_schemas_expressions_and_the_manifest(self):
        self.manifest(format=2, systems=[{"name": "movement", "query": {"all": ["Health"]}}])
        self.write("schemas/Bar.json", {"type": "object", "x-requires": ["Health"], "properties": {
            "full": {"$ref": "Health.json#/properties/max"}}})
        self.prefab("Imp", {"Bar": {"full": expr("has(Health) ? Health.max : 1")}}, extends="Unit")
        self.write("scenarios/s.json", {"steps": [{"measure": "m", "of": "/A", "field": "Health.max"}]})
        self.rename("field", "Health.max", "Health.the limit")
        self.rename("component", "Health", "Life")
        self.assertIn("has(Life) ? Life.`the limit` : 1", self.text("Imp"))
        self.assertEqual(self.read("schemas/Bar.json")["properties"]["full"]["$ref"], "Life.json#/properties/the%20limit")
        self.assertEqual(self.read("scenarios/s.json")["steps"][0]["field"], "Life.the limit")
        self.assertEqual(self.value("Imp", "Bar.full"), 40)
        self.diecast("test")

    def test_a_label_gets_a_schema_for_its_old_name(self):
        self.prefab("Imp", {"Enemy": {}})
        self.rename("component", "Enemy", "Foe")
        self.assertEqual(self.read("schemas/Foe.json"), {"type": "object", "x-was": ["Enemy"]})
        self.assertEqual(self.read("manifest.json")["labels"], [])

    def test_a_child_is_followed_through_paths_and_not_confused_with_its_namesake(self):
        self.prefab("Rack", {"Kit": {"aim": "Hat"}}, children={"Hat": {}})
        self.prefab("Camp", {"Kit": {"aim": "Boss/Hat"}}, children={"Boss": {"extends": "Orc"}, "Rack": {"extends": "Rack"}},
                    overrides={"Boss/Hat": {"components": {"Kit": {"aim": "../../Rack/Hat"}}}})
        self.write("scenarios/s.json", {"steps": [{"expect": "/Elf[1]/Hat", "components": {}}]})
        self.rename("child", "Orc/Hat", "Cap")
        self.assertEqual(self.read("prefabs/Camp.json")["overrides"],
                         {"Boss/Cap": {"components": {"Kit": {"aim": "../../Rack/Hat"}}}})
        self.assertNotIn("Cap", self.text("Rack"))
        self.assertEqual(self.read("scenarios/s.json")["steps"][0]["expect"], "/Elf[1]/Cap")

    def test_choices_mods_and_patch_all_are_followed(self):
        self.manifest(format=2, mods=["../hard"])
        self.write("prefabs/balance.json", {"constants": {"Rage": 2}})
        self.prefab("Rack", {}, children={"Hat": {}})
        angry = {"components": {"Health": {"max": {"$mul": expr("Rage")}}, "Kit": {"drops": "Orc", "aim": "Hat"}},
                 "overrides": {"Hat": {"components": {"Health": {"max": 9}}}}, "children": {"Pet": {"extends": "Orc"}}}
        self.prefab("Imp", {}, extends="Unit", states={"mood": {"calm": {}, "angry": angry}})
        self.write("../hard/manifest.json", {"labels": ["Hard"]})
        self.write("../hard/prefabs/all.json", [
            {"constants": {"Rage": 3}},
            {"patch": "Orc", "components": {"Hard": {}}},
            {"patch_all": {"all": ["Health"], "extends": "Elf"}, "components": {"Kit": {"aim": "Hat"}},
             "states": {"phase": {"one": {}, "two": {"overrides": {"Hat": None}, "components": {"Kit": {"aim": None}}}}}}])
        for words in (("prefab", "Orc", "Brute"), ("prefab", "Elf", "Fay"), ("child", "Unit/Hat", "Cap"), ("constant", "Rage", "Fury"),
                      ("field", "Health.max", "limit"), ("component", "Health", "Life"), ("component", "Hard", "Tough")):
            self.rename(*words)
        for path in ("prefabs/Imp.json", "../hard/prefabs/all.json"):
            self.assertNotRegex(json.dumps(self.read(path)), "Orc|Elf|Hat|Rage|max|Health|Hard")
        self.assertTrue((self.outside / "hard/schemas/Tough.json").exists())

    def test_a_prefab_that_a_constant_or_an_expression_spells_is_followed(self):
        self.write("prefabs/balance.json", {"constants": {"Drops": ["Orc", "Elf"], "Title": "Orc"}})
        self.prefab("Bow", {"Kit": {"drops": expr("Kit.rare ? 'Orc' : Drops[0]"), "title": expr("Title + 'Orc'")}})
        self.rename("prefab", "Orc", "Brute")
        self.assertEqual((self.value("Bow", "Kit.drops"), self.value("Bow", "Kit.title")), ("Brute", "OrcOrc"))

    def test_the_keys_that_a_prefab_field_selects_are_followed_also_in_a_mod(self):
        self.manifest(format=2, mods=["hard"])
        self.write("prefabs/balance.json", {"constants": {"Prices": {"Orc": 1, "Elf": 2}, "Other": {"Orc": 10}, "Drop": "Elf"}})
        self.write("hard/prefabs/balance.json", {"constants": {"Prices": {"Orc": 3}, "Drop": "Orc"}})
        self.prefab("Shop", {"Kit": {"drops": expr("Drop"), "id": expr("Prices.Orc + Other.Orc")}},
                    children={"Tag": {"components": {"Kit": {"id": expr("Prices[ parent.Kit.drops ] * 2")}}}})
        self.rename("prefab", "Orc", "Brute")
        self.assertIn("Prices.Brute + Other.Orc", self.text("Shop"))
        self.assertEqual((self.value("Shop", "Kit.id"), self.value("Shop/Tag", "Kit.id")), (13, 6))

    def test_a_name_that_no_file_can_have_is_stated_in_the_file(self):
        self.rename("prefab", "Orc", 'core:"Orc"')
        self.assertIn('"name": "core:\\"Orc\\""', self.text("Orc"))

    def test_no_two_files_come_to_differ_only_in_case(self):
        self.rename("prefab", "Orc", "ELF")
        self.assertIn('"name": "ELF"', self.text("Orc"))
        self.rename("component", "Enemy", "KIT")
        self.assertEqual(self.read("schemas/label-1.json")["x-name"], "KIT")
        self.rename("prefab", "Unit", "unit")
        self.assertIn("unit.json", [path.name for path in self.files()])

    def test_refusals_change_nothing(self):
        self.refuses("duplicate-name", "rename", "prefab", "Orc", "Elf")
        self.refuses("duplicate-name", "rename", "field", "Health.max", "current")
        self.refuses("duplicate-name", "rename", "child", "Level/A", "B")
        self.refuses("invalid-value", "rename", "prefab", "Orc", "a/b")
        self.refuses("unknown-prefab", "rename", "prefab", "Ork", "Brute")
        self.diecast("rename", "prefabs", "Orc", "Brute", status=2)
        self.write("prefabs/Broken.json", '{"extends": "Orc"')
        self.refuses("invalid-json", "rename", "prefab", "Orc", "Brute")

    def test_a_dry_run_prints_the_edits(self):
        before = self.files()
        said = self.diecast("rename", "prefab", "Orc", "Brute", "--dry-run").stdout
        self.assertIn("prefabs/Orc.json -> prefabs/Brute.json", said)
        self.assertEqual(self.files(), before)

    def test_an_old_error_that_tells_of_the_name_does_not_stop_it(self):
        self.prefab("Imp", {"Health": {"max": "many"}})
        self.diecast("rename", "component", "Health", "Life")
        self.assertIn("Life", self.text("Imp"))

    def test_seeded_renames_there_and_back_leave_the_resolved_prefabs(self):
        self.prefab("Imp", {"Kit": {"aim": "Hat", "drops": "Orc", "ratio": expr("Health.max / Position.x")}}, extends="Elf")
        chance = random.Random(17)
        before = [self.json("show", name, "--json") for name in ("Imp", "Level")]
        for kind, start, old in chance.sample([("prefab", "", "Orc"), ("prefab", "", "Unit"), ("component", "", "Kit"),
                                               ("field", "Health.", "max"), ("field", "Kit.", "odds"),
                                               ("child", "Elf/", "Hat"), ("child", "Level/", "Elf")], 7):
            new = "N" + "".join(chance.choices("aZ_ 9é😀'`\\\"%~", k=4)) + "x"
            self.rename(kind, start + old, new)
            self.rename(kind, start + new, old)
        self.assertEqual([self.json("show", name, "--json") for name in ("Imp", "Level")], before)


class Fix(NamesTest):
    def setUp(self):
        super().setUp()
        self.write("schemas/Mood.json", {"type": "object", "x-was": "Temper", "properties": {
            "tone": {"oneOf": [{"const": "calm"}, {"const": "wild", "x-was": "mad"}]}}})
        self.prefab("Brute", {}, was=["Ogre"], children={"Cap": {"was": "Hat"}},
                    states={"age": {"old": {}, "young": {"was": "new"}}})
        self.write("prefabs/Chief.json", """{ "extends": "Ogre", // kept
            "components": {"Temper": {"tone": "mad"}, "Kit": {"aim": "Hat", "box": {"width": 2}, "title": "Ogre"}},
            "overrides": {"Hat": {}}, "start_in": {"age": "new"}}""")

    def test_every_kind_of_earlier_name_is_rewritten(self):
        self.diecast("validate", "--strict", status=1)
        self.assertIn("Valid: 0 errors, 0 warnings", self.diecast("validate", "--fix", "--strict").stdout)
        self.assertEqual(self.text("Chief"), """{ "extends": "Brute", // kept
            "components": {"Mood": {"tone": "wild"}, "Kit": {"aim": "Cap", "box": {"w": 2}, "title": "Ogre"}},
            "overrides": {"Cap": {}}, "start_in": {"age": "young"}}""")

    def test_a_constants_key_takes_along_the_expressions_that_spell_it(self):
        self.write("prefabs/balance.json", {"constants": {"Prices": {"Ogre": 1, "Elf": 2}, "Other": {"Ogre": 10}}})
        self.prefab("Shop", {"Kit": {"drops": "Elf", "id": expr("Prices[Kit.drops] + Prices.Ogre + Other.Ogre")}})
        self.diecast("validate", "--fix", "--strict")
        self.assertIn("Prices.Brute + Other.Ogre", self.text("Shop"))
        self.assertEqual(self.value("Shop", "Kit.id"), 13)

    def test_the_edits_stay_out_of_json(self):
        self.assertEqual(self.json("validate", "--fix", "--format", "json"), {"ok": True, "diagnostics": []})

    def test_a_dry_run_changes_nothing(self):
        before = self.files()
        self.assertIn("Would change 1 file", self.diecast("validate", "--fix", "--dry-run").stdout)
        self.assertEqual(self.files(), before)
        self.diecast("validate", "--dry-run", status=2)
