"""diecast init, and the editor schemas that it writes."""

import json
import re
import unittest

from support import SOURCE, ProjectTest

try:
    import jsonschema
except ImportError:
    jsonschema = None


def read_jsonc(file):
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|//.*', lambda match: match[1] or "",
                             file.read_text(encoding="utf-8")))


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


class Init(ProjectTest):
    def test_the_settings_follow_the_folders_of_a_manifest(self):
        (self.root / "prefabs").rename(self.root / 'da"ta')
        self.manifest(prefabs=['./da"ta/'])
        self.diecast("init", ".")
        patterns = read_jsonc(self.root / ".vscode/settings.json")["json.schemas"][1]["fileMatch"]
        self.assertEqual(patterns[:2], ['/da"ta/**/*.json', '/da"ta/**/*.jsonc'])

    def test_a_new_project_validates_and_passes_its_scenario(self):
        self.diecast("init", "../a/b")
        self.diecast("validate", "--strict", "../a/b")
        self.assertIn("1 passed, 0 failed", self.diecast("test", "../a/b").stdout)
        for schema in read_jsonc(self.outside / "a/b/.vscode/settings.json")["json.schemas"]:
            self.assertIn("$schema", json.loads((self.outside / "a/b" / schema["url"]).read_text()))

    def test_an_existing_project_gets_only_the_settings_it_lacks(self):
        self.write(".vscode/settings.json", "mine")
        (self.root / ".diecast").mkdir()
        (self.root / ".diecast/manifest.schema.json").symlink_to("../../elsewhere")
        before = contents(self.outside)
        self.diecast("init", ".")
        after = contents(self.outside)
        self.assertEqual({file: after[file] for file in before}, before)
        self.assertEqual(sorted(file.name for file in after if file not in before),
                         [".nvim.lua", "diecast.yml", "mod.schema.json", "prefab.schema.json", "scenario.schema.json"])

    def test_a_folder_that_cannot_be_made_is_status_1(self):
        self.diecast("init", "manifest.json", status=1)

    @unittest.skipUnless(jsonschema, "needs python3-jsonschema")
    def test_the_editor_schemas_accept_the_projects_and_reject_typos(self):
        self.diecast("init", "../new")
        for kind, pattern, typos in (
                ("manifest", "manifest.json", [{"tickrate": 1}, {"systems": [{"nam": "a"}]}]),
                ("scenario", "scenarios/*.json", [{"steps": [{"tikc": 1}]}, {"steps": [{"count": "A"}]}])):
            schema = json.loads((self.outside / f"new/.diecast/{kind}.schema.json").read_text())
            jsonschema.Draft7Validator.check_schema(schema)
            validator = jsonschema.Draft7Validator(schema)
            for file in (*SOURCE.glob(pattern), *(self.outside / "new").glob(pattern)):
                validator.validate(read_jsonc(file))
            for typo in typos:
                self.assertFalse(validator.is_valid(typo), typo)
