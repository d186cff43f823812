"""`diecast set` and `diecast unset`."""

import json
import subprocess

from editing import ORC, EditingTest
from support import DIECAST, PATIENCE


class Set(EditingTest):
    def test_only_the_value_changes_in_every_encoding(self):
        file = self.root / "prefabs/Orc.json"
        added = '// tuned\n\t\t"Kit": { "title": "é😀" },'
        for encoding, mark, end in (("utf-8", "", "\n"), ("utf-8", "\ufeff", "\r\n"),
                                    ("utf-16-le", "\ufeff", "\r\n"), ("utf-16-be", "\ufeff", "\r")):
            def saved(text):
                return (mark + text.replace("\n", end)).encode(encoding)
            file.write_bytes(saved(ORC))
            self.diecast("set", "Orc", "Health.max", 75)
            self.diecast("set", "Orc", "Kit.title", "é😀")
            self.assertEqual(file.read_bytes(), saved(ORC.replace("60", "75").replace("// tuned", added)))
            self.diecast("set", "Orc", "Health.max", 60)
            self.diecast("unset", "Orc", "Kit.title")
            self.assertEqual(file.read_bytes(), saved(ORC))

    def test_edits_are_printed_and_a_dry_run_writes_none(self):
        lines = ["prefabs/Orc.json:5", '- \t\t"Health": { "max": 60 }, // tuned', '+ \t\t"Health": { "max": 5 }, // tuned']
        self.assertEqual(self.diecast("set", "Orc", "Health.max", 5, "--dry-run").stdout.splitlines(),
                         [*lines, "Would change 1 file."])
        self.assertEqual(self.text("Orc"), ORC)
        self.assertEqual(self.diecast("set", "Orc", "Health.max", 5, self.root, cwd=self.outside).stdout.splitlines(),
                         [*lines, "Changed 1 file."])
        self.assertEqual(self.diecast("set", "Orc", "Health.max", "5.0").stdout, "Nothing to change.\n")

    def test_links_and_permissions_stay(self):
        link, real = self.root / "prefabs/Orc.json", self.outside / "real.json"
        link.rename(real)
        link.symlink_to(real)
        real.chmod(0o640)
        self.diecast("set", "Orc", "Health.max", 5)
        self.assertEqual((link.is_symlink(), real.stat().st_mode & 0o777), (True, 0o640))
        self.assertEqual(real.read_text(), ORC.replace("60", "5"))

    def test_of_edits_at_the_same_time_none_is_lost_in_silence(self):
        for _ in range(12):
            self.write("prefabs/Orc.json", ORC)
            edits = {key: subprocess.Popen([DIECAST, "set", "Orc", f"Kit.odds.{key}", "1"], cwd=self.root, encoding="utf-8",
                                           stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for key in "abcdefghij"}
            refusals = {key: edit.communicate(timeout=PATIENCE)[1] for key, edit in edits.items()}
            odds = self.value("Orc", "Kit.odds")
            for key, refusal in refusals.items():
                self.assertTrue(key in odds or "[edit-conflict]" in refusal, refusal)

    def test_a_new_member_looks_like_its_siblings(self):
        stated = {"extends": "Unit", "components": {"Health": {"max": 6}}}
        wanted = {"extends": "Unit", "components": {"Health": {"max": 6, "current": 2}, "Kit": {"box": {"w": {"$add": 1}}}},
                  "overrides": {"Hat": {"components": {"Health": {"max": 4}}}}}
        edits = (("Orc", "Health.current", 2), ("Orc", "Kit.box.w", '{ "$add":1}'), ("Orc/Hat", "Health.max", 4))
        for style in ({}, {"indent": 4}, {"indent": "\t"}, {"separators": (",", ":")}):
            self.write("prefabs/Orc.json", json.dumps(stated, **style))
            for edit in edits:
                self.diecast("set", *edit)
            self.assertEqual(self.text("Orc"), json.dumps(wanted, **style))
            for edit in edits:
                self.diecast("unset", *edit[:2])
            self.assertEqual(self.text("Orc"), json.dumps(stated, **style))

    def test_values_are_json_or_bare_text(self):
        for field, typed, value in (
                ("Position.x", "-2.5", -2.5), ("Kit.title", 'a "b"', 'a "b"'), ("Kit.title", '"a"', "a"),
                ("Kit.title", "007", "007"), ("Kit.title", "null", "null"), ("Kit.title", "", ""), ("Kit.tone", "blue", "blue"),
                ("Kit.drops", "Elf", "Elf"), ("Kit.drops", "null", None), ("Kit.aim", "Hat", "Hat"),
                ("Kit.title", '{"$expr": "\'a\' + \'b\'"}', "ab"), ("Kit.id", 2**63 - 1, 2**63 - 1),
                ("Kit.tags", '["a"]', ["a"]), ("Kit.spare.n", 3, 3)):
            self.diecast("set", "Orc", field, typed)
            self.assertEqual(self.value("Orc", field), value)

    def test_a_field_goes_into_maps_and_keyed_lists(self):
        self.diecast("set", "Unit", "Kit.rows", '[{"id": "a", "n": 1}]')
        for target, field, value in (("Orc", "odds.a.b", 3), ("Orc", "odds.$x", 4), ("Orc", "odds.gem", "null"),
                                     ("Unit", "rows.a.n", 5), ("Orc", "rows.b.n", 6)):
            self.diecast("set", target, f"Kit.{field}", value)
        self.assertEqual(self.value("Orc", "Kit.odds"), {"gold": 1, "a.b": 3, "$x": 4})
        self.assertEqual(self.value("Orc", "Kit.rows"), [{"id": "a", "n": 5}, {"id": "b", "n": 6}])

    def test_the_statement_that_counts_is_the_one_edited(self):
        text = """[{"constants": {"N": 1}}, {"name": "Brute", "was": "Ogre", "extends": "Unit",
          "components": {"Kit": {"$replace": {"box": {"width": 1}}}},
          "children": {"Pet": {"was": "Dog", "extends": "Unit", "components": {"Health": {"max": 2}},
                               "overrides": {"Hat": {"components": {"Health": {"max": 3}}}}}},
          "overrides": {"Dog/Hat": {"components": {"Health": {"max": 4}}}, "Pet": {"components": {"Enemy": {}}}}}]"""
        self.write("prefabs/all.json", text)
        self.diecast("set", "Ogre", "Kit.box.w", 7)
        self.diecast("set", "Brute/Dog", "Health.max", 8)
        self.diecast("set", "Brute/Pet/Hat", "Health.max", 9)
        self.assertEqual(self.text("all"), text.replace('"width": 1', '"width": 7').replace("2", "8").replace("4", "9"))
        self.diecast("unset", "Brute/Pet/Hat", "Health.max")
        self.assertNotIn('"Hat"', self.text("all"))

    def test_unset_keeps_what_only_this_layer_brings(self):
        self.diecast("set", "Orc", "Kit.spare.n", 3)
        self.diecast("set", "Orc", "Velocity.x", 3)
        for target, field in (("Orc", "Kit.spare.n"), ("Orc", "Velocity.x"), ("Orc", "Health.max"), ("Unit/Hat", "Health.max")):
            self.diecast("unset", target, field)
        self.assertEqual([self.value("Orc", field) for field in ("Kit.spare.n", "Velocity.x", "Health.max")], [0, 0, 40])
        self.assertEqual(self.value("Orc/Hat", "Health.max"), 100)
        self.assertIn('"Health": {}, // tuned', self.text("Orc"))
        self.assertIn("does not state", self.diecast("unset", "Orc", "Health.max").stdout)

    def test_one_of_many_placed_children_is_edited_alone(self):
        self.write("prefabs/Wood.json", {"children": {
            f"T{i}": {"extends": "Unit", "components": {"Position": {"x": i}}} for i in range(20)}})
        self.diecast("set", "Wood/T3", "Position.x", 50)
        self.diecast("unset", "Wood/T4", "Position.x")
        self.assertEqual([self.value(f"Wood/T{i}", "Position.x") for i in (2, 3, 4)], [2, 50, 0.5])
        self.assertEqual(json.loads(self.text("Wood"))["children"]["T4"], {"extends": "Unit"})

    def test_a_lost_operator_and_a_later_patch_are_noted(self):
        self.write("prefabs/patch.json", {"patch": "Elf", "components": {"Health": {"max": {"$add": 1}}}})
        said = self.diecast("set", "Elf", "Health.max", 7).stdout
        self.assertRegex(said, r"Note: .*operator .*\$mul.*\nNote: .*prefabs/patch.json")
        self.assertEqual(self.value("Elf", "Health.max"), 8)

    def test_a_bad_edit_is_refused(self):
        self.diecast("set", "Orc", "Kit.box", '{"$pick": [{"w": 1}, {"w": 2}]}')
        for code, *words in (
                ("invalid-value", "Orc", "Health.max", 0), ("unknown-field", "Orc", "Health.mxa", 1),
                ("unknown-prefab", "Ork", "Health.max", 1), ("unknown-child", "Level/Elf[0]", "Health.max", 1),
                ("unknown-component", "Orc", "Helth.max", 1), ("invalid-json", "Orc", "Health.max", '1, "current": 2'),
                ("unknown-field", "Orc", "Kit.tags.0", "a"), ("invalid-operator", "Orc", "Kit.title", '{"$pik": []}'),
                ("edit-conflict", "Orc", "Kit.box.w", 1), ("invalid-value", "Unit", "Health.max", 2**31 - 1)):
            self.refuses(code, "set", *words)

    def test_old_errors_do_not_stop_an_edit(self):
        self.write("prefabs/Broken.json", "{")
        self.write("prefabs/Orc.json", ORC.replace("60", "0"))
        self.assertIn("still has 2 errors", self.diecast("set", "Orc", "Kit.id", 1).stdout)
        self.refuses("invalid-value", "set", "Elf", "Health.max", 0)
        self.assertIn("still has 1 error", self.diecast("set", "Orc", "Health.max", 1).stdout)
        self.refuses("invalid-json", "set", "Broken", "Health.max", 1)
