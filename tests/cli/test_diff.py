"""Comparing two folders, or a folder and a commit."""

import os
import shutil
import subprocess

from support import ProjectTest


class Diff(ProjectTest):
    def remember(self):
        shutil.copytree(self.root, self.outside / "old")

    def changes(self, *words):
        diff = self.json("diff", "--format=json", *(words or ["../old", "."]))
        return {(change["kind"], change["name"]): change["effects"] for change in diff["changes"]}

    def git(self, *words, folder=None):
        environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *words],
                              cwd=folder or self.outside, env=environment, check=True,
                              capture_output=True).stdout

    def commit(self, folder=None):
        for words in (["init"], ["add", "-A"], ["commit", "--allow-empty", "-m", "first words"]):
            self.git(*words, folder=folder)

    def raise_health(self):
        self.prefab("Unit", {"Position": {}, "Health": {"max": 50}}, abstract=True)

    def test_restating_a_value_is_no_change(self):
        self.remember()
        self.prefab("Orc", {"Velocity": {"x": 64}, "Health": {"max": 80}, "Enemy": {}},
                    extends="Unit")
        self.assertEqual(self.changes(), {})

    def test_a_constants_edit_shows_as_values_and_as_what_per_instance_formulas_read(self):
        def write(gap, rows, unread):
            self.write("prefabs/balance.json",
                       {"constants": {"Gap": gap, "Rows": rows, "Unread": unread}})
        write(2, [1, 2], 0)
        self.prefab("Wall", {"Position": {"x": {"$expr": "Gap * 2"}}}, children={"Brick": {
            "count": 2, "components": {"Position": {"x": {"$expr": "Gap * index"},
                                                    "y": {"$expr": "Rows[index]"}}}}})
        self.remember()
        write(2, [1, 2], 1)
        self.assertEqual(self.changes(), {})
        write(3, [1, 5], 0)
        self.assertEqual(self.changes(), {
            ("value", "Position.x"): [{"before": 4, "after": 6, "in": ["Wall"]}],
            ("read", "Position.x reads Gap"): [{"before": 2, "after": 3, "in": ["Wall/Brick"]}],
            ("read", "Position.y reads Rows"):
                [{"before": [1, 2], "after": [1, 5], "in": ["Wall/Brick"]}]})

    def test_rows_with_keys_are_compared_one_by_one_unless_their_order_changes(self):
        def write(*rows):
            self.prefab("Chest", {"Drops": {"t": [{"id": id, "w": w} for id, w in rows]}})
        self.manifest(format=2)
        row = {"type": "object", "properties": {"id": {"type": "integer"}, "w": {"type": "integer"}}}
        self.write("schemas/Drops.json",
                   {"properties": {"t": {"type": "array", "x-key": "id", "items": row}}})
        write((1, 1), (2, 1), (3, 1))
        self.remember()
        write((4, 1), (1, 1), (3, 5))
        changes = self.changes()
        self.assertEqual(sorted(name for _, name in changes),
                         ["Drops.t.2", "Drops.t.3.w", "Drops.t.4"])
        self.assertEqual(changes["value", "Drops.t.3.w"], [{"before": 1, "after": 5, "in": ["Chest"]}])
        write((2, 1), (1, 1), (3, 1))
        self.assertEqual(list(self.changes()), [("value", "Drops.t")])

    def test_an_edited_pick_is_one_value(self):
        before, after = {"$pick": [1, 2]}, {"$pick": [1, 3]}
        self.prefab("Die", {"Position": {"x": before}})
        self.remember()
        self.prefab("Die", {"Position": {"x": after}})
        self.assertEqual(self.changes(), {
            ("value", "Position.x"): [{"before": before, "after": after, "in": ["Die"]}]})

    def test_renamed_children_components_and_fields_are_compared_with_their_earlier_selves(self):
        self.write("schemas/Gun.json", {"properties": {"rate": {"type": "integer"}}})
        self.write("prefabs/Fort.json", {"children": {"Tower": {"components": {
            "Gun": {"rate": 1, "$enabled": False}}}}})
        self.remember()
        self.write("schemas/Gun.json", {"x-name": "Cannon", "x-was": "Gun", "properties": {
            "shots": {"type": "integer", "x-was": "rate"}}})
        self.write("prefabs/Fort.json", {"children": {"Keep": {"was": "Tower", "components": {
            "Cannon": {"shots": 2, "$enabled": False}}}}})
        self.assertEqual(self.changes(), {
            key: [{"before": before, "after": after, "in": ["Fort/Keep"]}] for key, before, after in (
                (("name", None), "Tower", "Keep"), (("name", "Cannon"), "Gun", "Cannon"),
                (("name", "Cannon.shots"), "rate", "shots"), (("value", "Cannon.shots"), 1, 2))})

    def test_a_reference_follows_a_rename(self):
        def write(orc, hero, last):
            link = {"one": orc, "many": [{"p": orc}, {"p": last}], "by": {"k": orc}, "text": orc}
            self.prefab("Level", {}, name=f"{orc}Level", **({"was": "OrcLevel"} if orc != "Orc" else {}),
                        children={"Camp": {"children": {hero: {"was": "Hero"} if hero != "Hero" else {}}},
                                  "Gun": {"components": {"Link": {**link, "at": f"../Camp/{hero}"}}}})
            self.manifest(scene=f"{orc}Level")

        prefab = {"type": "string", "format": "prefab"}
        self.write("schemas/Link.json", {"properties": {
            "one": prefab, "text": {"type": "string"}, "at": {"type": "string", "format": "entity"},
            "many": {"type": "array", "items": {"type": "object", "properties": {"p": prefab}}},
            "by": {"type": "object", "additionalProperties": prefab}}})
        self.prefab("Elf", {})
        self.prefab("Orc", {})
        write("Orc", "Hero", "Elf")
        self.remember()
        self.prefab("Orc", {}, name="Grunt", was="Orc")
        write("Grunt", "Knight", "Elf")
        self.assertEqual(list(self.changes()), [("name", None), ("value", "Link.text")])
        write("Grunt", "Knight", "Grunt")
        self.assertIn(("value", "Link.many"), self.changes())

    def test_a_long_value_is_cut_around_its_first_difference(self):
        self.write("schemas/Note.json", {"properties": {"text": {"type": "string"}}})
        for length in (0, 70, 110, 125, 1001):
            self.prefab("Sign", {"Note": {"text": "é" * length + "before" + "x" * 200}})
            shutil.rmtree(self.outside / "old", ignore_errors=True)
            self.remember()
            self.prefab("Sign", {"Note": {"text": "é" * length + "after" + "x" * 200}})
            for form in ("text", "markdown"):
                output = self.diecast("diff", "../old", ".", "--format", form).stdout
                self.assertRegex(output, r'("|\.\.\.)é*beforex+\.\.\..* -> .?("|\.\.\.)é*afterx+\.\.\.')

    def test_the_manifest_is_compared_by_what_it_means(self):
        self.remember()
        self.manifest(seed=0, systems=[{"name": "movement"}, "death"])
        self.assertEqual(self.changes(), {})
        self.manifest(tick_rate=30, systems=["death", {"name": "movement", "every": 2}])
        self.assertEqual(self.changes(), {
            ("setting", name): [{"before": before, "after": after, "in": ["manifest.json"]}]
            for name, before, after in (("tick_rate", 64, 30), ("systems.movement.every", 1, 2),
                                        ("systems", ["movement", "death"], ["death", "movement"]))})

    def test_a_reorder_shows_through_a_rename(self):
        self.write("prefabs/Fort.json", {"children": {"a": {}, "b": {}}})
        self.remember()
        self.write("prefabs/Fort.json", {"children": {"b": {}, "z": {"was": "a"}}})
        self.assertEqual(self.changes()["order", None],
                         [{"before": ["z", "b"], "after": ["b", "z"], "in": ["Fort"]}])

    def test_an_edit_of_a_base_is_one_change(self):
        self.write("prefabs/many.json", [{"name": f"P{i}", "extends": "Unit",
                                          "components": {"Health": {"max": {"$add": i}}}}
                                         for i in range(500)])
        self.prefab("Elf", {"Health": {"max": 7}}, extends="Unit")
        self.remember()
        self.raise_health()
        changes = self.changes()
        self.assertEqual(list(changes), [("value", "Health.current"), ("value", "Health.max")])
        effects = changes["value", "Health.max"]
        self.assertEqual(effects[0], {"before": 40, "after": 50, "in": ["Unit", "P0", "Level/Hero"]})
        self.assertIn({"before": 80, "after": 100, "in": ["Orc", "Level/Orc"]}, effects)
        text = self.diecast("diff", "../old", ".").stdout
        self.assertLess(len(text.splitlines()), 25)
        self.assertIn("Unit: Health.max 40 -> 50\n", text)
        everything = self.diecast("diff", "../old", ".", "--all").stdout
        self.assertIn("539 -> 549 in P499", everything)
        self.assertNotIn("Elf", everything)

    def test_changes_of_structure(self):
        self.prefab("Gone", {})
        self.prefab("Old", {"Enemy": {}}, children={"A": {}})
        self.remember()
        for name in ("Gone", "Old"):
            (self.root / f"prefabs/{name}.json").unlink()
        self.prefab("Fresh", {})
        self.prefab("New", {}, was="Old", abstract=True)
        self.prefab("Level", {}, children={
            "Orc": {"extends": "Orc", "count": 3, "components": {"Enemy": {"$enabled": False}}},
            "Hero": {"extends": "Unit"}})
        changes = self.changes()
        self.assertEqual(changes.pop(("child", "A"))[0]["in"], ["New"])
        changes.pop(("prefab", None))
        self.assertEqual(changes, {
            ("name", None): [{"before": "Old", "after": "New", "in": ["New"]}],
            ("abstract", None): [{"before": False, "after": True, "in": ["New"]}],
            ("count", None): [{"before": 2, "after": 3, "in": ["Level/Orc"]}],
            ("order", None): [{"before": ["Hero", "Orc"], "after": ["Orc", "Hero"], "in": ["Level"]}],
            ("component", "Enemy"): [{"before": {}, "in": ["New"]}],
            ("value", "Enemy.$enabled"): [{"before": True, "after": False, "in": ["Level/Orc"]}]})
        self.assertIn("Fresh: prefab added\nGone: prefab removed\n",
                      self.diecast("diff", "../old", ".").stdout)

    def test_markdown_keeps_names_inside_their_cell(self):
        self.remember()
        self.prefab("odd", {}, name="`|<b>@all")
        row = self.diecast("diff", "../old", ".", "--format=markdown").stdout.splitlines()[-1]
        self.assertEqual(row, "| `prefab` | added | `\\u0060\\u007c\\u003cb>@all` |")

    def test_git_reads_a_project_at_the_root(self):
        self.commit(self.root)
        self.assertEqual(self.changes("--git", "HEAD"), {})
        self.raise_health()
        self.assertEqual(self.changes("--git", ":/first words")["value", "Health.max"][0]["before"], 40)

    def test_git_follows_links_from_a_subfolder_and_touches_nothing(self):
        (self.outside / "elsewhere").mkdir()
        (self.root / "prefabs/Unit.json").rename(self.outside / "elsewhere/Unit.json")
        (self.root / "prefabs/linked").symlink_to("../../elsewhere")
        (self.root / "prefabs/loop").symlink_to(".")
        self.commit()
        self.write("../elsewhere/Unit.json", {"abstract": True, "components": {
            "Position": {}, "Health": {"max": 50}}})
        status = self.git("status", "--porcelain")
        self.assertEqual(list(self.changes("--git", "HEAD")),
                         [("value", "Health.current"), ("value", "Health.max")])
        self.assertEqual(self.git("status", "--porcelain"), status)

    def test_a_commit_from_before_the_project_has_no_prefabs(self):
        self.git("init")
        self.git("commit", "--allow-empty", "-m", "nothing")
        self.assertEqual(self.changes("--git", "HEAD"),
                         {("prefab", None): [{"after": True, "in": ["Level", "Unit", "Orc"]}]})

    def test_git_failures(self):
        outside = {**os.environ, "GIT_CEILING_DIRECTORIES": str(self.outside)}
        self.diecast("diff", "--git", "HEAD", status=2, env=outside)
        self.diecast("diff", "--git", "HEAD", status=1, env={**os.environ, "PATH": str(self.root)})
        self.write("prefabs/Bad.json", "{")
        self.commit()
        self.write("prefabs/Bad.json", "{}")
        for revision in ("nope", "--help", "HEAD\nHEAD", "HEAD:game/manifest.json"):
            self.diecast("diff", f"--git={revision}", status=2)
        self.assertIn("[invalid-json]", self.diecast("diff", "--git", "HEAD", status=1).stderr)
