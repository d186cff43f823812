"""diecast lsp, as an editor drives it."""

import random
import shutil

from editing import ORC, EditingTest
from editor import Editor, covered, edited, frame, path_of

FILE = "prefabs/Imp.json"
ALL = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}


class ServerTest(EditingTest):
    def setUp(self):
        super().setUp()
        self.write("prefabs/balance.json", {"description": "Tuning.", "constants": {"Base": 10, "Colors": {"fire": 1}}})
        self.prefab("Cow", {"Health": {"max": {"$expr": "Base * Colors.fire"}}}, description="It *moos*.",
                    states={"age": {"adult": {}, "calf": {"description": "Small."}}})
        self.editor = self.open()

    def open(self, **options):
        editor = Editor(self.root, **options)
        self.addCleanup(lambda: self.assertEqual(editor.close(), 0))
        return editor

    def at(self, method, marked, file=FILE, **params):
        return self.editor.ask(f"textDocument/{method}", **self.editor.type(file, marked), **params)


class Diagnostics(ServerTest):
    def test_a_range_covers_the_whole_token(self):
        for text, token in (('{"description": "😀",\r\n "components": {"He\\"lth": {}}}', '"He\\"lth"'),
                            ('{"components": {"Health": {"max": -1.5e+3}}}', "-1.5e+3"),
                            ('{"components": {"Health": {"max": [1, "]"]}}}', '[1, "]"]'),
                            ('{"components": {"Health": {"max": {"$expr": "2 * Bsae.x"}}}}', "Bsae"),
                            ('{"components": {"Health": {"max": {"$expr": "2 *"}, "current": 1}}}', '"'),
                            ('\ufeff{"extends": "Ork"}', '"Ork"'),
                            ('{"abstract": ture}', "ture"), ("", "")):
            self.editor.type(FILE, text)
            self.assertEqual([covered(text, problem["range"]) for problem in self.editor.problems(FILE)], [token])

    def test_they_follow_unsaved_text_into_other_files_and_go_when_it_is_closed(self):
        self.prefab("Chief", {}, extends="Orc", overrides={"Hat": None})
        self.editor.type("prefabs/Unit.json", "{}")
        self.editor.await_codes("prefabs/Chief.json", ["unknown-child"])
        self.editor.tell("textDocument/didClose", **self.editor.document("prefabs/Unit.json"))
        self.editor.await_codes("prefabs/Chief.json", [])

    def test_schemas_the_manifest_and_scenarios_have_them(self):
        for file, text, code in (("scenarios/s.json", '{"steps": [{"spawn": "Ork"}]}', "unknown-prefab"),
                                 ("schemas/New.json", '{"type": "object", "x-requires": "Helth"}', "unknown-component"),
                                 ("manifest.json", '{"format": 2, "sceen": "Level"}', "unknown-key")):
            self.editor.type(file, text)
            self.assertEqual(self.editor.codes(file), [code])

    def test_a_warning_stays_through_other_edits_and_goes_once_it_is_settled(self):
        self.prefab("Brute", {}, was="Ogre")
        self.prefab("Chief", {}, extends="Ogre")
        self.editor.type(FILE, "{}")
        self.editor.type("prefabs/Cow.json", '{"components": {"Health": {"max": 1}}}')
        self.assertEqual(self.editor.codes("prefabs/Chief.json"), ["renamed"])
        self.editor.await_codes("prefabs/balance.json", ["unused-constant"] * 2)
        self.editor.type(FILE, '{"components": {"Health": {"max": {"$expr": "Base + Colors.fire"}}}}')
        self.editor.await_codes("prefabs/balance.json", [])
        self.assertEqual(self.editor.codes("prefabs/Chief.json"), ["renamed"])

    def test_a_file_that_changes_on_disk_is_noticed(self):
        self.editor.type(FILE, '{"extends": "Troll"}')
        self.editor.await_codes(FILE, ["unknown-prefab"])
        self.prefab("Troll", {})
        self.editor.await_codes(FILE, [])
        (self.root / "prefabs/Troll.json").unlink()
        self.editor.await_codes(FILE, ["unknown-prefab"])

    def test_the_open_folder_is_checked_before_any_file_is_opened_and_without_its_plugins(self):
        self.manifest(format=2, plugins=["missing"], systems=["of-the-plugin"])
        self.prefab("Imp", {"Helth": {}})
        editor = self.open(opened=self.root)
        editor.await_codes(FILE, ["unknown-component"])
        self.assertEqual(editor.codes("manifest.json"), [])

    def test_each_suggestion_is_a_quick_fix(self):
        self.prefab("Brute", {}, was="Ogre", children={"Arm": {"children": {"Hand": {}}}})
        for text, wrong, right in (('{"components": {"Helth": {}}}', "Helth", "Health"), ('{"extnds": "Orc"}', "extnds", "extends"),
                                   ('{"extends": "Ogre"}', "Ogre", "Brute"), ('{"components": {"Kit": {"tone": "bleu"}}}', "bleu", "blue"),
                                   ('{"extends": "Brute", "overrides": {"Arm/Hnad": {}}}', "Hnad", "Hand"),
                                   ('{"extends": "Brute", "components": {"Kit": {"aim": "Arm/Hnad"}}}', "Hnad", "Hand"),
                                   ('\ufeff{"extends": "Ork"}', "Ork", "Orc"),
                                   ('{"extends": "Cow", "start_in": {"age": "claf"}}', "claf", "calf"),
                                   ('{"extends": "Unit", "components": {"Kit": {"ratio": {"$expr": "1 + Health.mxa"}}}}', "mxa", "max"),
                                   ('{"components": {"Kit": {"ratio": {"$expr": "flor(Base)"}}}}', "flor", "floor"),
                                   ('{"components": {"Kit": {"ratio": {"$mull": 2}}}}', "$mull", "$mul")):
            self.editor.type(FILE, text)
            actions = self.editor.ask("textDocument/codeAction", **self.editor.document(FILE), range=ALL, context={"diagnostics": []})
            self.assertEqual([edited(text, action["edit"]["changes"][self.editor.uri(FILE)]) for action in actions],
                             [text.replace(wrong, right)])


class Homes(ServerTest):
    def test_a_mods_file_is_part_of_the_project_that_lists_it(self):
        folders = ("mods/near", "../beside", "../mods/far")
        self.manifest(format=2, mods=[*folders, str(self.outside / "whole")])
        for folder in (*folders, "../whole"):
            self.write(f"{folder}/manifest.json", {})
            self.write(f"{folder}/prefabs/p.json", [])
        for folder in (*folders, "../whole"):
            editor, file = self.open(), f"{folder}/prefabs/p.json"
            editor.type(file, '{"patch": "Orc", "components": {"Health": {"mxa": 1}}}')
            self.assertEqual(editor.codes(file), ["unknown-field"], folder)

    def test_a_mod_moves_in_when_the_manifest_comes_to_list_it(self):
        file = "mods/hard/prefabs/p.json"
        self.write(file, {"patch": "Orc"})
        self.editor.type(FILE, "{}")
        self.editor.type(file, '{"patch": "Orc"}')
        self.editor.await_codes(file, ["unknown-prefab"])
        self.manifest(format=2, mods=["mods/hard"])
        self.editor.await_codes(file, [])

    def test_a_mod_comes_back_once_the_manifest_is_mended(self):
        file = "mods/hard/prefabs/p.json"
        self.write(file, {"patch": "Orc"})
        self.manifest(format=2, mods=["mods/hard"])
        self.editor.type(file, '{"patch": "Orc", "components": {"Health": {"mxa": 1}}}')
        self.editor.await_codes(file, ["unknown-field"])
        self.write("manifest.json", "{")
        self.editor.await_codes("manifest.json", ["invalid-json"])
        self.manifest(format=2, mods=["mods/hard"])
        self.editor.await_codes("manifest.json", [])
        self.editor.await_codes(file, ["unknown-field"])

    def test_projects_are_kept_apart_whatever_their_paths(self):
        shutil.copytree(self.root, self.outside / "an ö#%20ther")
        (self.outside / "link").symlink_to(self.root)
        self.editor.type("../an ö#%20ther/prefabs/Unit.json", '{"name": "Other"}')
        self.editor.type("../link/prefabs/prefabs/Deep.json", '{"extends": "Unit", "abstract": 1}')
        self.assertEqual(self.editor.codes("../an ö#%20ther/prefabs/Orc.json"), ["unknown-prefab"])
        self.assertEqual(self.editor.codes("../link/prefabs/prefabs/Deep.json"), ["type-mismatch"])

    def test_a_file_of_no_project_has_no_answers(self):
        self.write("../site/manifest.json", {"name": "A web page"})
        self.assertIsNone(self.at("hover", '{"na‸me": 1}', "../site/manifest.json"))
        self.assertEqual(self.editor.codes("../site/manifest.json"), [])


class Completion(ServerTest):
    def offers(self, marked, file=FILE):
        return {item["label"]: item for item in self.at("completion", marked, file)["items"]}

    def test_each_place_offers_its_own_kind_of_name(self):
        self.write("prefabs/all.json", {"patch_all": {"extends": "Unit"}, "states": {"phase": {"one": {}, "two": {}}}})
        self.write("prefabs/Imp.json", {"extends": "Unit"})
        for marked, wanted, unwanted, *file in (
                ('{"‸', "extends", "count"), ('{"extends": "Unit", ‸}', "components", "extends"),
                ('{"children": {"A": {"‸"', "count", "abstract"), ('{"patch": "Orc", "‸', "optional", "name"),
                ('{"abstract": ‸', "true", "Orc"), ('{"extends": ["Cow", "‸', "Unit", "Imp"),
                ('{"components": {"He‸', "Health", "Unit"), ('{"components": {"Health": {"max": 1, "‸"}}}', "current", "max"),
                ('{"components": {"Health": {"max": {"‸', "$mul", "$append"), ('{"components": {"Kit": {"tags": {"$‸', "$append", "$mul"),
                ('{"components": {"Health": {"‸', "$enabled", "$pick"), ('{"components": {"Kit": {"box": {"‸', "$pick", "$enabled"),
                ('{"components": {"Kit": {"tone": "‸', "blue", "Health"), ('{"components": {"Kit": {"drops": "‸', "Orc", "Health"),
                ('{"extends": "Level", "overrides": {"A/‸"', "Hat", "B"), ('{"extends": "Level", "components": {"Kit": {"aim": "‸', "B", "Hat"),
                ('{"components": {"Health": {"max": {"$expr": "1 + Ba‸', "Base", "Orc"),
                ('{"components": {"Health": {"max": {"$expr": "Colors.‸"', "fire", "Base"),
                ('{"components": {"Health": {"max": {"$expr": "min(Position.‸', "x", "max"),
                ('{"extends": "Cow", "start_in": {"‸', "age", "calf"), ('{"extends": "Cow", "start_in": {"age": "‸', "calf", "age"),
                ('{"extends": "Unit", "start_in": {"phase": "‸', "two", "calf"),
                ('{"extends": "Cow", "states": {"age": {"calf": {"components": {"‸', "Kit", "age"),
                ('{"patch_all": {"none": ["‸', "Enemy", "Orc"), ('{"patch_all": {"‸', "extends", "components"),
                ('{"‸', "tick_rate", "extends", "manifest.json"), ('{"scene": "‸', "Level", "Health", "manifest.json"),
                ('{"systems": ["‸', "movement", "Orc", "manifest.json"),
                ('{"properties": {"a": {"‸', "x-reload", "extends", "schemas/Kit.json"),
                ('{"properties": {"a": {"format": "‸', "prefab", "object", "schemas/Kit.json"),
                ('{"steps": [{"spawn": "Orc", "‸', "times", "tick", "scenarios/s.json"),
                ('{"steps": [{"expect": "/A/‸', "Hat", "B", "scenarios/s.json"),
                ('{"steps": [{"expect": "/A", "components": {"Health": {"max": {"‸', "$between", "$mul", "scenarios/s.json")):
            offers = self.offers(marked, *file)
            self.assertIn(wanted, offers, marked)
            self.assertNotIn(unwanted, offers, marked)

    def test_a_mods_manifest_has_keys_of_its_own(self):
        self.manifest(format=2, mods=["hard"])
        self.write("hard/manifest.json", {})
        offers = self.offers('{"‸', "hard/manifest.json")
        self.assertIn("requires", offers)
        self.assertNotIn("plugins", offers)

    def test_offers_have_their_descriptions(self):
        self.assertEqual(self.offers('{"extends": "‸')["Cow"]["documentation"], "It *moos*.")
        self.assertEqual(self.offers('{"extends": "Cow", "start_in": {"age": "‸')["calf"]["documentation"], "Small.")
        self.assertEqual(self.offers('{"components": {"Kit": {"id": {"$expr": "‸')["Base"]["documentation"], "Tuning.")
        self.assertTrue(all("documentation" in offer for offer in self.offers('{"‸').values()))

    def test_an_offer_replaces_the_word_and_brings_the_quotes_that_are_missing(self):
        for marked, label, result in (('{"extends": "O‸xx"}', "Orc", '{"extends": "Orc"}'), ('{"extends": O‸}', "Orc", '{"extends": "Orc"}'),
                                      ('{"extends": "‸', "Orc", '{"extends": "Orc"'), ('{"abstract": t‸}', "true", '{"abstract": true}'),
                                      ('{"count": 1, "components": {"Kit": {"id": {"$expr": "B‸x + 1"', "Base",
                                       '{"count": 1, "components": {"Kit": {"id": {"$expr": "Base + 1"')):
            self.assertEqual(edited(marked.replace("‸", ""), [self.offers(marked)[label]["textEdit"]]), result)

    def test_of_very_many_the_likeliest_come(self):
        self.write("prefabs/many.json", [{"name": f"P{i}"} for i in range(3000)])
        answer = self.at("completion", '{"extends": "p299‸"}')
        self.assertTrue(answer["isIncomplete"])
        self.assertEqual(answer["items"][0]["label"][:4], "P299")
        self.assertIn("P2999", [item["label"] for item in answer["items"]])


class Values(ServerTest):
    def hover(self, marked, file=FILE):
        return self.at("hover", marked, file)["contents"]["value"]

    def test_hover_gives_the_value_and_its_layers(self):
        self.assertEqual(self.hover('{"extends": "Elf", "components": {"Health": {"m‸ax": {"$add": 1}}}}').split("\n\n")[0].splitlines()[-3:],
                         ["  Unit: 40  (prefabs/Unit.json:4)", '  Elf: {"$mul":2}  (prefabs/Elf.json:4)', '  Imp: {"$add":1}  (prefabs/Imp.json:1)'])
        self.assertIn("= 81 in Imp", self.hover('{"extends": "Elf", "components": {"Health": {"m‸ax": {"$add": 1}}}}'))
        self.assertIn("Base = 10", self.hover('{"components": {"Kit": {"id": {"$expr": "Ba‸se"}}}}'))
        self.assertIn("It *moos*.", self.hover('{"extends": "C‸ow"}'))
        self.assertIn("inherit from", self.hover('{"ext‸ends": "Cow"}'))
        self.assertIn("= 5 in Imp", self.hover('{"extends": "Cow", "states": {"age": {"calf": {"components": {"Health": {"m‸ax": {"$mul": 0.5}}}}}}}'))
        self.assertIn("= 240 in Elf", self.hover('{"patch_all": {"extends": "Elf"}, "components": {"Health": {"m‸ax": {"$mul": 3}}}}'))

    def test_a_broken_file_leaves_the_others_their_answers(self):
        self.editor.type("prefabs/Unit.json", '{"components": {"Hea')
        self.assertIn("= 80 in Elf", self.hover(self.text("Elf").replace("max", "m‸ax"), "prefabs/Elf.json"))
        self.assertEqual(self.editor.codes("prefabs/Elf.json"), [])

    def test_hints_say_what_operators_and_expressions_give(self):
        text = """{"extends": "Unit", "components": {"Health": {"max": {"$mul": 3}, "current": {"$random": [1, 2]}},
            "Position": {"y": {"$expr": "Base / 4"}, "z": 1}, "Misspelt": {}}}"""
        self.editor.type(FILE, text)
        hints = self.editor.ask("textDocument/inlayHint", **self.editor.document(FILE), range=ALL)
        shown = edited(text, [{"range": {"start": hint["position"], "end": hint["position"]}, "newText": hint["label"]} for hint in hints])
        self.assertEqual(shown, text.replace("3}", "3}= 120").replace('4"}', '4"}= 2.5'))


class Navigation(ServerTest):
    def found(self, location):
        path = path_of(location["uri"])
        return path.name, covered(path.read_text("utf-8"), location["range"])

    def test_each_kind_of_name_leads_to_its_definition(self):
        for marked, place in (('{"extends": "O‸rc"}', ("Orc.json", "")), ('{"components": {"En‸emy": {}}}', ("manifest.json", "Enemy")),
                              ('{"components": {"Kit": {"to‸ne": "red"}}}', ("Kit.json", "tone")),
                              ('{"extends": "Level", "overrides": {"A/H‸at": {}}}', ("Unit.json", "Hat")),
                              ('{"components": {"Kit": {"id": {"$expr": "Ba‸se"}}}}', ("balance.json", "Base")),
                              ('{"extends": "Cow", "start_in": {"age": "ca‸lf"}}', ("Cow.json", "calf"))):
            self.assertEqual(self.found(self.at("definition", marked)), place)

    def test_references_and_symbols(self):
        self.write(FILE, '{"extends": "Unit"}')
        found = self.at("references", '{"extends": "Un‸it"}', context={"includeDeclaration": False})
        self.assertEqual([self.found(each) for each in found], [(f"{name}.json", "Unit") for name in ("Elf", "Imp", "Orc")])
        symbols = self.editor.ask("textDocument/documentSymbol", **self.editor.document("prefabs/Cow.json"))
        self.assertEqual([symbol["name"] for symbol in symbols], ["Cow", "age", "adult", "calf"])
        self.assertEqual([symbol["name"] for symbol in self.editor.ask("workspace/symbol", query="hlth")], ["Health"])

    def apply(self, changes):
        for change in changes:
            if change.get("kind") == "rename":
                path_of(change["oldUri"]).rename(path_of(change["newUri"]))
            elif change.get("kind") == "create":
                path_of(change["uri"]).touch(exist_ok=False)
            else:
                path = path_of(change["textDocument"]["uri"])
                path.write_bytes(edited(path.read_bytes().decode(), change["edits"]).encode())

    def test_a_rename_is_the_commands(self):
        text = '{"description": "😀", "extends": "Orc",\r\n"components": {"Enemy": {}, "Health": {"max": 1}}, "overrides": {"Hat": {}}}'
        for kind, old, word in (("prefab", "Orc", "Orc"), ("component", "Enemy", "Enemy"), ("field", "Health.max", "max"), ("child", "Orc/Hat", "Hat")):
            (self.root / FILE).write_bytes(text.encode())
            shutil.copytree(self.root, self.outside / "before")
            self.diecast("rename", kind, old, "New")
            wanted = self.files()
            shutil.rmtree(self.root)
            shutil.copytree(self.outside / "before", self.root)
            self.editor = self.open()
            marked = text.replace(word, "‸" + word)
            self.assertEqual(self.at("prepareRename", marked)["placeholder"], word)
            self.apply(self.at("rename", marked, newName="New")["documentChanges"])
            self.assertEqual(self.files(), wanted)
            shutil.rmtree(self.root)
            (self.outside / "before").rename(self.root)

    def test_a_rename_that_cannot_be_done_says_why(self):
        at = self.editor.type("prefabs/Orc.json", ORC.replace("Unit", "Un‸it"))
        self.assertIn("[duplicate-name]", self.editor.attempt("textDocument/rename", newName="Elf", **at)["error"]["message"])
        plain = self.open(capabilities={})
        self.assertIn("cannot rename", plain.attempt("textDocument/rename", newName="Being", **at)["error"]["message"])
        at = plain.type(FILE, '{"components": {"Kit": {"id": {"$expr": "Ba‸se"}}}}')
        self.assertEqual(len(plain.ask("textDocument/rename", newName="Least", **at)["changes"]), 3)


class Protocol(ServerTest):
    def test_wrong_messages_get_their_errors_and_the_server_goes_on(self):
        editor = self.open(capabilities=None)
        self.assertEqual(editor.attempt("textDocument/hover")["error"]["code"], -32002)
        editor.ask("initialize", capabilities={})
        for body, code in ((b"{", -32700), (b"[]", -32600), (b'{"id": "a", "method": "nothing"}', -32601),
                           (b'{"id": 1, "method": "textDocument/hover", "params": 5}', -32602)):
            for byte in frame(body):
                editor.send(bytes([byte]))
            self.assertEqual(editor.reply()["error"]["code"], code)

    def test_the_status_says_whether_it_was_shut_down(self):
        self.diecast("lsp", input="", status=1)
        self.diecast("lsp", input=frame(b'{"method": "exit"}').decode(), status=1)
        for text in ("Hello\r\n\r\n", "Content-Length: 99999999999\r\n\r\n", "x" * 5000):
            self.assertIn("cannot read standard input", self.diecast("lsp", input=text, status=1).stderr)
        self.assertIn("does not end in CR LF", self.diecast("lsp", input="Content-Length: 2\n\n{}", status=1).stderr)

    def change(self, line, start, end, text):
        span = {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
        self.editor.tell("textDocument/didChange", **self.editor.document(FILE), contentChanges=[{"range": span, "text": text}])

    def test_edits_of_a_range_count_in_utf16_whatever_the_text_holds(self):
        self.editor.type(FILE, '{\r"description": "😀\0\ud800", "extends": "Ork"}')
        self.change(1, 37, 38, "c")
        self.assertEqual(self.editor.codes(FILE), [])

    def test_seeded_typing_gets_answers_and_ends_as_validate_does(self):
        chance = random.Random(3)
        self.write("scenarios/s.json", {"steps": [{"spawn": "Cow", "name": "C"}, {"expect": "/A/Hat", "components": {"Health": {"max": 3}}}]})
        self.write("prefabs/all.json", {"patch_all": {"all": ["Kit"]}, "components": {"Kit": {"ratio": {"$add": 1}}}})
        texts = {str(path.relative_to(self.root)): data.decode() for path, data in sorted(self.files().items())}
        for _ in range(400):
            file = chance.choice(list(texts))
            text = texts[file]
            start = chance.randrange(len(text))
            piece = chance.choice(["", "x", '"', "{", "]", ",", "/", "\\", "😀", "null", chance.choice(list(texts.values()))[start:start + 20]])
            at = self.editor.type(file, text[:start] + piece + "‸" + text[start + chance.choice([0, 1, 9, 999]):])
            for method in ("completion", "hover", "definition", "references", "prepareRename", "documentSymbol"):
                self.editor.ask(f"textDocument/{method}", **at)
            for method in ("inlayHint", "codeAction"):
                self.editor.ask(f"textDocument/{method}", **self.editor.document(file), range=ALL)
            self.editor.attempt("textDocument/rename", newName="New", **at)
            if chance.random() < 0.8:
                self.editor.type(file, text)
        for file, text in texts.items():
            self.editor.type(file, text)
        self.assertEqual(self.json("validate", "--format", "json")["diagnostics"], [])
        for file in texts:
            self.editor.await_codes(file, [])
