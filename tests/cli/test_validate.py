"""Diagnostics in each format."""

import os

from support import ProjectTest


class Validate(ProjectTest):
    def test_the_caret_is_under_the_place(self):
        self.write("prefabs/Bad.json", '{\t"description": "兽人", "components": {"Nope": {}}}')
        heading, source, caret, count = self.diecast("validate", status=1).stdout.splitlines()
        self.assertRegex(heading, r"^prefabs/Bad.json:1:39: error: .* \[unknown-component\]$")
        self.assertEqual(caret.index("^"), source.index('"Nope"') + 2)  # two letters are wide
        self.assertIn("1 error, 0 warnings", count)

    def test_strict_fails_on_a_warning(self):
        self.write("schemas/Odd.json", {"type": "object", "colour": "red"})
        self.assertTrue(self.json("validate", "--format=json")["ok"])
        report = self.json("validate", "--format=json", "--strict", status=1)
        self.assertEqual((report["ok"], [d["severity"] for d in report["diagnostics"]]),
                         (False, ["warning"]))

    def test_format_2_has_its_scenarios_checked(self):
        self.write("scenarios/good.json", {"scene": "Level", "steps": [
            {"set": "/Hero", "components": {"Health": {"max": {"$mul": 2}}, "Velocity": None}},
            {"spawn": "Orc", "name": "New"}, {"count": {"all": ["Enemy"]}, "is": 3},
            {"expect": "/New", "components": {"Health": {"max": {"$between": [1, 90]}}}}]})
        self.manifest(format=2)
        self.diecast("validate", "--strict")
        self.write("scenarios/names.json", {"scene": "Levle", "steps": [
            {"spawn": "Unit"}, {"count": "Enmy", "is": 0},
            {"set": "/Hero", "components": {"Health": {"mxa": 1}}},
            {"expect": "/Hero", "components": {"Helth": {}}}]})
        self.write("scenarios/shape.json", {"steps": [{"tikc": 1}]})
        found = self.json("validate", "--format=json", status=1)["diagnostics"]
        self.assertEqual([each["code"] for each in found], [
            "unknown-prefab", "abstract-prefab", "unknown-component", "unknown-field",
            "unknown-component", "unknown-key"])
        self.assertEqual(found[-1]["file"], "scenarios/shape.json")
        self.assertIn("6 errors", self.diecast("validate", "--format=github", status=1).stdout)
        run, = self.json("validate", "--format=sarif", status=1)["runs"]
        self.assertEqual(len(run["results"]), 6)
        self.manifest(format=1)
        self.diecast("validate")

    def test_no_plugins_skips_unknown_systems(self):
        self.manifest(plugins=["missing"], systems=["fly"])
        self.assertIn("[plugin-error]", self.diecast("validate", status=1).stdout)
        self.diecast("validate", "--no-plugins")

    def test_text_cannot_drive_a_terminal_or_a_workflow(self):
        self.manifest(prefabs=["prefabs", "::stop-commands::x"])
        self.write("::stop-commands::x/a\n::error::b.json",
                   '{"components": {"\\u001b[2J\\n::error::c ##[error]d \u009b\u202e": {}}}')
        output = self.diecast("validate", status=1).stdout
        self.assertNotRegex(output, r"(?m)[\x1b\x9b\u202e]|^\s*::|##\[")
        annotations = self.diecast("validate", "--format", "github", status=1).stdout.splitlines()
        self.assertEqual(len(annotations), 3)  # the prefab's name, the component, the count
        for annotation in annotations[:2]:
            self.assertIn("file=%3A%3Astop-commands%3A%3Ax/a%0A%3A%3Aerror", annotation)

    def test_a_file_name_that_is_not_utf8_still_gives_json(self):
        try:
            self.write(os.fsdecode(b"prefabs/\xff.json"), "{")
        except OSError:
            self.skipTest("the file system takes only UTF-8")
        report = self.json("validate", "--format", "json", status=1)
        self.assertEqual(report["diagnostics"][0]["file"], "prefabs/\ufffd.json")

    def test_without_a_repository_ci_formats_name_files_from_the_working_folder(self):
        self.write("prefabs/é b.json", '{"extends": "Ork"}')
        options = {"cwd": self.outside, "status": 1}
        self.assertIn("::error file=game/prefabs/é b.json,line=1,col=13,title=unknown-prefab::",
                      self.diecast("validate", "game", "--format", "github", **options).stdout)
        run, = self.json("validate", "game", "--format", "sarif", **options)["runs"]
        self.assertEqual([rule["id"] for rule in run["tool"]["driver"]["rules"]], ["unknown-prefab"])
        self.assertEqual(run["results"][0]["locations"][0]["physicalLocation"],
                         {"artifactLocation": {"uri": "game/prefabs/%C3%A9%20b.json"},
                          "region": {"startLine": 1, "startColumn": 13, "endLine": 1, "endColumn": 18}})
