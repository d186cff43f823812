"""Mods on a disk, and through each command."""

import json
import subprocess

from support import SOURCE, ProjectTest, request


def health(value):
    return {"Health": {"max": value}}


class ModTest(ProjectTest):
    """An orc has twice the constant Base, which is 40. The mod hard adds 5 to that constant."""

    def setUp(self):
        super().setUp()
        self.manifest(format=2)
        self.write("prefabs/balance.json", {"constants": {"Base": 40}})
        self.prefab("Unit", {"Position": {}, **health({"$expr": "Base"})}, abstract=True)
        self.write("mods/hard/prefabs/hard.json", {"constants": {"Base": {"$add": 5}}})

    def orc(self, *words, **options):
        return self.json("show", "Orc", "--json", *words, **options)["components"]["Health"]["max"]

    def problems(self, *words, status=1):
        report = self.json("validate", "--format", "json", *words, status=status)
        return [(each["code"], each.get("file")) for each in report["diagnostics"]]


class Options(ModTest):
    def test_with_takes_a_folder_from_here_or_from_the_project(self):
        self.assertEqual(self.orc(), 80)
        for folder in ("mods/hard", "./mods/hard/", self.root / "mods/hard", "../game/mods/hard"):
            self.assertEqual(self.orc("--with", folder), 90)
        for folder in ("game/mods/hard", "mods/hard"):
            self.assertEqual(self.orc("game", "--with", folder, cwd=self.outside), 90)
        self.assertEqual(self.orc("../..", "--with", ".", cwd=self.root / "mods/hard"), 90)

    def test_they_come_after_the_manifests_mods_and_in_order(self):
        self.write("../twice/prefabs/x.json", {"constants": {"Base": {"$mul": 2}}})
        self.assertEqual(self.orc("--with", "../twice", "--with", "mods/hard"), 170)
        self.manifest(mods=["mods/hard"])
        self.assertEqual(self.orc("--with", "../twice", "--with", "mods/hard"), 180)
        self.assertEqual(self.orc("--const", 'Base={"$add": 1}', "--with", "../twice"), 182)
        self.assertEqual(self.orc("--const", "Base=1", "--const=Base=7"), 14)

    def test_files_are_named_from_the_project(self):
        self.write("mods/hard/prefabs/bad.json", "{")
        self.write("../far/prefabs/bad.json", "{")
        self.assertEqual(
            self.problems("--with", self.root / "mods/hard", "--with", self.outside / "far"),
            [("invalid-json", "../far/prefabs/bad.json"),
             ("invalid-json", "mods/hard/prefabs/bad.json")])
        self.assertEqual(self.problems("--with", "nowhere"), [("missing-mod", None)])

    def test_every_command_takes_them(self):
        self.write("mods/hard/schemas/Chill.json", {"properties": {"level": {"type": "integer"}}})
        self.write("mods/hard/prefabs/Yeti.json", {"extends": "Orc"})
        self.write("scenarios/s.json", {"steps": [{"expect": "/Hero", "components": health(3)}]})
        both = ("--with", "mods/hard", "--const", "Base=3")
        self.assertIn("Yeti", self.diecast("list", *both).stdout)
        self.assertIn("Chill", self.diecast("export", "header", *both).stdout)
        self.assertIn("Yeti", self.diecast("export", "editor-schema", *both).stdout)
        self.diecast("test", *both)
        self.diecast("test", status=1)

    def test_list_has_the_mods_and_whose_each_prefab_is(self):
        self.assertNotIn("mods", self.json("list", "--json"))
        self.assertNotIn("Mods", self.diecast("list").stdout)
        self.write("../ice/manifest.json", {"description": "Cold\x1b."})
        self.write("../ice/prefabs/all.json", [{"patch": "Orc"}, {"name": "Yeti", "extends": "Orc"}])
        self.write("prefabs/a.json", {"patch": "Yeti", "optional": True})
        both = ("--with", "mods/hard", "--with", "../ice")
        listed = self.json("list", "--json", *both)
        self.assertEqual(listed["mods"], [{"name": "hard", "folder": "mods/hard", "description": None},
                                          {"name": "ice", "folder": "../ice", "description": "Cold\x1b."}])
        self.assertEqual({each["name"]: each["mod"] for each in listed["prefabs"] if "mod" in each},
                         {"Yeti": "ice"})
        text = self.diecast("list", *both).stdout
        self.assertIn("Yeti  (mod ice)\n", text)
        self.assertIn("Mods, in order (2)\n  hard  in mods/hard\n  ice  in ../ice  Cold\\u001b.\n", text)

    def test_a_save_keeps_neither(self):
        def healths(*words):
            dump = self.json("run", "--ticks", 0, "--dump", "-", *words)
            return {each["components"].get("Health", {}).get("max") for each in dump["entities"]}

        save = self.outside / "save"
        options = ("--with", "mods/hard", "--const", 'Base={"$mul": 2}')
        self.assertEqual(healths(*options, "--save", save), {None, 90, 180})
        self.assertEqual(healths("--load", save), {None, 40, 80})
        self.assertEqual(healths("--load", save, *options), {None, 90, 180})

    def test_set_says_that_a_patch_all_comes_later(self):
        def said(target, field):
            return self.diecast("set", target, field, 7, "--dry-run", "--with", "mods/hard").stdout

        self.write("mods/hard/prefabs/all.json", {"patch_all": {"extends": "Orc"}, "components": health(9)})
        for target in ("Orc", "Level/Orc"):
            self.assertIn("a patch in mods/hard/prefabs/all.json", said(target, "Health.max"))
        self.assertNotIn("a patch", said("Orc", "Health.current"))
        self.assertNotIn("a patch", said("Unit", "Health.max"))

    def test_explain_names_the_mod(self):
        self.write("mods/hard/prefabs/orc.json", {"patch": "Orc", "components": health({"$add": 1})})
        text = self.diecast("show", "Orc", "--explain", "--with", "mods/hard").stdout
        self.assertRegex(text, r"Orc \(mod hard\) +mods/hard/prefabs/orc.json:")
        self.assertRegex(text, r"Base = 45.*mods/hard/prefabs/hard.json:")


class States(ModTest):
    """The mod rage gives each orc a mood, and the mod more adds to one of its choices."""

    def setUp(self):
        super().setUp()
        for mod, value in (("rage", {"$mul": 2}), ("more", {"$add": 100})):
            self.write(f"mods/{mod}/prefabs/mood.json", {"patch_all": {"extends": "Orc"}, "states": {
                "mood": {"calm": {}, "mad": {"components": health(value)}}}})
        self.manifest(format=2, mods=["mods/rage", "mods/more"])

    def test_explain_names_the_choice_and_its_mod(self):
        text = self.diecast("show", "Orc", "--explain", "--state", "mood=mad").stdout
        self.assertRegex(text, r"(?s)max = 260.*\[mood=mad\] \(mod rage\).*\[mood=mad\] \(mod more\)")

    def test_two_mods_may_fight_over_a_choice(self):
        self.assertEqual(self.problems(status=0), [])
        self.write("mods/more/prefabs/mood.json", {"patch_all": {"extends": "Orc"}, "states": {
            "mood": {"mad": {"components": health(1)}}}})
        self.assertEqual(self.problems(status=0), [("patch-conflict", "mods/more/prefabs/mood.json")])

    def test_a_saved_choice_lasts_as_long_as_its_mod(self):
        def orc(**options):
            return json.loads(self.diecast("run", "--rpc", "--load", save, **options).stdout)["result"]

        save = self.outside / "save"
        self.diecast("run", "--rpc", "--save", save,
                     input=request("entity.switch", entity="/Orc[0]", states={"mood": "mad"}))
        question = request("entity.get", entity="/Orc[0]")
        for mods, states, most in ((["mods/rage", "mods/more"], {"mood": "mad"}, 260),
                                   (["mods/more", "mods/rage"], {"mood": "mad"}, 360),
                                   (["mods/more"], {"mood": "mad"}, 180), ([], {}, 80)):
            self.manifest(format=2, mods=mods)
            found = orc(input=question)
            self.assertEqual((found["states"], found["components"]["Health"]["max"]), (states, most))


class Demo(ProjectTest):
    def test_its_mod_does_what_it_says(self):
        def most(prefab, *words):
            return self.json("show", prefab, SOURCE, "--json", *words)["components"]["Health"]["max"]

        hard = ("--with", SOURCE / "mods/hard")
        self.diecast("validate", "--strict", SOURCE, *hard)
        self.assertEqual(most("Orc", *hard), most("Orc") * 1.5)
        self.assertEqual(most("Vehicle", *hard), most("Vehicle") * 0.75)


class Diff(ModTest):
    def git(self, *words):
        subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *words],
                       cwd=self.root, check=True, capture_output=True)

    def commit(self, *paths):
        self.git("init")
        self.git("add", *paths)
        self.git("commit", "-m", "first")

    def test_listing_a_mod_is_a_change(self):
        self.commit(".")
        self.manifest(format=2, mods=["mods/hard"])
        text = self.diecast("diff", "--git", "HEAD").stdout
        self.assertRegex(text, r"80 -> 90")
        self.assertIn('["mods/hard"]', text)

    def test_with_is_on_both_sides(self):
        self.commit(".")
        self.write("mods/hard/prefabs/hard.json", {"constants": {"Base": 50}})
        self.assertRegex(self.diecast("diff", "--git", "HEAD", "--with", "mods/hard").stdout,
                         r"90 -> 100")

    def test_a_mod_that_the_commit_lacks_is_new(self):
        self.commit("manifest.json", "schemas", "prefabs")
        self.assertRegex(self.diecast("diff", "--git", "HEAD", "--with", "mods/hard").stdout,
                         r"80 -> 90")


class Bounds(ModTest):
    """A folder beside the project holds files that no mod may read."""

    def setUp(self):
        super().setUp()
        self.manifest(format=2, mods=["mods/hard"])
        self.mod = self.root / "mods/hard"
        self.write("../private/Note.json", {"hidden-word": 1})

    def refused(self, code, *words):
        done = self.diecast("validate", *words, status=1)
        self.assertIn(f"[{code}]", done.stdout)
        self.assertNotIn("hidden-word", done.stdout)

    def test_a_listed_folder(self):
        for key in ("schemas", "prefabs", "lua"):
            for folder in ("../../../private", str(self.outside / "private")):
                self.write("mods/hard/manifest.json", {key: [folder]})
                self.refused("invalid-value")

    def test_a_link(self):
        for name, target in (("prefabs/in", "private"), ("prefabs/x.json", "private/Note.json"),
                             ("schemas", "private"), ("manifest.json", "private/Note.json")):
            (self.mod / name).symlink_to(self.outside / target)
            self.refused("unreadable-file")
            (self.mod / name).unlink()

    def test_a_ref(self):
        (self.mod / "door").symlink_to(self.outside / "private")
        for ref in ("../../../../private/Note.json", "../door/Note.json"):
            self.write("mods/hard/schemas/A.json", {"properties": {"a": {"$ref": ref}}})
            self.refused("invalid-schema")

    def test_an_asset(self):
        def sprite(folder):
            field = {"type": "string", "format": "file", "x-folder": folder}
            self.write("mods/hard/schemas/Sprite.json", {"properties": {"file": field}})

        self.write("mods/hard/prefabs/Pic.json", {"components": {"Sprite": {"file": "Note.json"}}})
        sprite("../private")
        self.refused("invalid-schema")
        sprite("art")
        (self.mod / "art").mkdir()
        (self.mod / "art/Note.json").symlink_to(self.outside / "private/Note.json")
        self.refused("missing-file")
        (self.mod / "art/Note.json").unlink()
        self.write("mods/hard/art/Note.json", "")
        self.diecast("validate")

    def test_its_own_files_and_the_projects_are_open(self):
        self.write("common/level.json", {"type": "integer", "default": 3})
        self.write("../far/parts/name.json", {"type": "string"})
        self.write("../far/schemas/Far.json", {"properties": {
            "level": {"$ref": "../../game/common/level.json"}, "name": {"$ref": "../parts/name.json"}}})
        self.write("../far/parts/Wisp.json", {"components": {"Far": {}}})
        (self.outside / "far/prefabs").mkdir()
        (self.outside / "far/prefabs/Wisp.json").symlink_to("../parts/Wisp.json")
        (self.root / "mods/near").symlink_to(self.outside / "far")
        shown = self.json("show", "Wisp", "--json", "--with", "../far")
        self.assertEqual(shown["components"]["Far"], {"level": 3, "name": ""})
        self.write("../far/schemas/Far.json", {"properties": {"name": {"$ref": "../parts/name.json"}}})
        self.write("mods/hard/manifest.json", {})
        self.write("mods/last/manifest.json", {"requires": ["near"]})
        self.diecast("validate", "--with", "mods/near", "--with", "mods/last")


class Watching(ModTest):
    def test_the_list_and_the_mods_files_are_watched(self):
        self.write("../far/prefabs/x.json", {"constants": {"Base": {"$mul": 2}}})
        game = self.start("run", "--rpc", "--watch", "--with", "../far")

        def orc():
            game.stdin.write(request("entity.get", entity="/Orc[0]") + "\n")
            reply = json.loads(game.out.until('"result"')[-1])
            return reply["result"]["components"]["Health"]["max"]

        def after(path, content):
            self.write(path, content)
            return json.loads(game.out.until("project.reloaded")[-1])["params"]

        self.assertEqual(orc(), 160)
        after("manifest.json", {"scene": "Level", "labels": ["Enemy"], "mods": ["mods/hard"]})
        self.assertEqual(orc(), 180)
        after("../far/prefabs/x.json", {"constants": {"Base": {"$mul": 3}}})
        self.assertEqual(orc(), 270)
        self.assertFalse(after("mods/hard/manifest.json", {"requires": ["soft"]})["ok"])
        self.assertTrue(after("mods/hard/manifest.json", {"prefabs": []})["ok"])
        self.assertEqual(orc(), 240)
