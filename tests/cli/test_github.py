"""What GitHub reads: annotations, SARIF, JUnit, and the workflow that init writes."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from support import DIECAST, SOURCE, ProjectTest


class Reports(ProjectTest):
    def sarif(self, *words, **options):
        log = self.json("validate", "--format=sarif", *words, status=1, **options)
        self.assertIn("sarif-2.1.0", log["$schema"])
        return log["runs"][0]

    def places(self, *words, **options):
        return [result["locations"][0]["physicalLocation"]
                for result in self.sarif(*words, **options)["results"]]

    def test_each_annotation_has_its_place_in_its_message_too(self):
        for i in range(12):
            self.write(f"prefabs/Bad{i}.json", '{"extends": "Ork"}')
        lines = self.diecast("validate", "--format=github", status=1).stdout.splitlines()[:-1]
        self.assertCountEqual([line.split("::", 2)[2].split(" ")[0] for line in lines],
                              [f"prefabs/Bad{i}.json:1:13:" for i in range(12)])

    def test_files_are_named_from_the_root_wherever_it_is_run(self):
        (self.outside / ".git").mkdir()
        self.manifest(prefabs=["prefabs", "../common"])
        self.write("../common/A.json", '{"extends": "Ork"}')
        self.write("../linked/B.json", '{"extends": "Ork"}')
        self.write("prefabs/C.json", '{"extends": "Ork"}')
        (self.root / "prefabs/B").symlink_to("../../linked")
        paths = ["common/A.json", "linked/B.json", "game/prefabs/C.json"]
        for cwd, folder in ((self.root, "."), (self.outside, "game"), (self.root / "prefabs", ".."),
                            ("/", self.root)):
            output = self.diecast("validate", folder, "--format=github", cwd=cwd, status=1).stdout
            self.assertEqual(re.findall("file=(.*?),", output), paths)
            self.assertEqual([at["artifactLocation"]["uri"] for at in self.places(folder, cwd=cwd)],
                             paths)

    def test_a_checkout_without_git_is_named_from_the_workspace(self):
        self.write("prefabs/C.json", '{"extends": "Ork"}')
        place, = self.places(env={**os.environ, "GITHUB_WORKSPACE": str(self.outside)})
        self.assertEqual(place["artifactLocation"]["uri"], "game/prefabs/C.json")

    def test_junit_names_files_from_the_root(self):
        (self.outside / ".git").mkdir()
        self.write("scenarios/s.json", {"steps": [{"spawn": "Ork"}]})
        case = ElementTree.fromstring(self.diecast("test", "--junit=-", status=1).stdout)[0][0]
        self.assertEqual(case.get("file"), "game/scenarios/s.json")
        self.assertRegex(case[0].text, r"^game/scenarios/s.json:\d")

    def test_a_region_covers_its_token(self):
        line = '{"description": "兽", "extends": "O\\"ré", "abstract": -1.5, "children": []}'
        self.write("prefabs/Bad.json", line)
        regions = [place["region"] for place in self.places()]
        self.assertEqual([line[at["startColumn"] - 1:at["endColumn"] - 1] for at in regions],
                         ['"O\\"ré"', "-1.5", "["])
        self.assertEqual({(at["startLine"], at["endLine"]) for at in regions}, {(1, 1)})

    def test_a_message_has_no_placeholder_and_no_link(self):
        self.prefab("Bad", {"{0}[a](1)": {}})
        self.assertIn("{{0}}[a\\u005d(1)", self.sarif()["results"][0]["message"]["text"])

    def test_a_problem_without_a_place_is_put_on_the_manifest(self):
        for _ in range(25):  # until a folder's path is too long to list
            (self.root / "prefabs").rename(self.root / ("n" * 200))
            (self.root / "prefabs").mkdir()
            (self.root / ("n" * 200)).rename(self.root / "prefabs" / ("n" * 200))
        self.addCleanup(subprocess.run, ["rm", "-rf", self.root / "prefabs"], check=True)
        self.assertIsNone(self.json("validate", "--format=json", status=1)["diagnostics"][0]["file"])
        self.assertEqual(self.places()[0], {
            "artifactLocation": {"uri": "manifest.json"},
            "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 2}})

    def test_each_rule_is_described(self):
        self.prefab("Bad", {"Nope": {}, "Nada": {}, "Health": {"max": "x"}}, extends="Ork")
        run = self.sarif()
        rules = run["tool"]["driver"]["rules"]
        self.assertCountEqual([rule["id"] for rule in rules], {r["ruleId"] for r in run["results"]})
        for key in ("shortDescription", "fullDescription", "help"):
            self.assertEqual(len({rule[key]["text"] for rule in rules} - {""}), len(rules))

    def test_results_stop_at_the_most_that_github_takes(self):
        self.write("prefabs/Bad.json", [{"name": f"P{i}", "abstract": 1} for i in range(25001)])
        self.assertEqual(len(self.sarif()["results"]), 25000)


class Workflow(ProjectTest):
    def setting(self, key, file="game/.github/workflows/diecast.yml"):
        return json.loads(re.search(f"(?m)^  {key}: (.*)$", (self.outside / file).read_text())[1])

    def test_each_project_of_a_repository_gets_one_at_the_root(self):
        (self.outside / ".git").mkdir()
        for folder in (".", "../a b/${{ c }}", ".", "../a b/${{ c }}"):
            self.diecast("init", folder)
        files = sorted(file.relative_to(self.outside) for file in self.outside.rglob("*.yml"))
        self.assertEqual({str(file): self.setting("PROJECT", file) for file in files}, {
            ".github/workflows/diecast.yml": "game",
            ".github/workflows/diecast-2.yml": "a b/${{ '${{' }} c }}"})

    def test_it_builds_a_plugin_whose_source_is_there(self):
        self.manifest(plugins=["bin/libgame"])
        self.write("game.c", '#include "components.h"\n#include <diecast/diecast.h>\n'
                             "DC_PLUGIN(world) { return DC_OK; }\n")
        self.diecast("init", ".")
        self.diecast("validate", status=1)
        subprocess.run(["bash", "-ec", self.setting("BUILD_PLUGINS")], cwd=self.root, check=True,
                       env={**os.environ, "CPATH": str(SOURCE / "runtime/include"),
                            "PATH": f"{Path(DIECAST).parent}:{os.environ['PATH']}"})
        self.diecast("validate")

    def test_it_uses_a_build_file_or_asks_for_a_command(self):
        def command():
            shutil.rmtree(self.root / ".github", ignore_errors=True)
            self.diecast("init", ".")
            return self.setting("BUILD_PLUGINS")

        self.assertEqual(command(), "")
        self.manifest(plugins=["$(odd)"])
        self.write("$(odd).c", "")
        self.assertRegex(command(), "::error::.*exit 1$")
        self.write("Makefile", "")
        self.assertEqual(command(), "make")
        self.write("CMakeLists.txt", "")
        self.assertIn("cmake --build", command())
