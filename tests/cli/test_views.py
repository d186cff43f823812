"""show, list and export."""

from support import ProjectTest


class Views(ProjectTest):
    def test_show_has_values_children_and_disabled_components(self):
        self.prefab("Camp", {"Enemy": {"$enabled": False}}, extends="Level", description="a\x1bb")
        lines = self.diecast("show", "Camp").stdout.splitlines()
        self.assertEqual(lines[:2], ["Camp extends Level", "  a\\u001bb"])
        for line in ("  Enemy (disabled)", "  Orc/ x2", "    Health  max: 80, current: 80"):
            self.assertIn(line, lines)
        self.assertEqual(list(self.json("show", "Camp", "--json")["children"]), ["Hero", "Orc"])

    def test_show_suggests_a_prefab(self):
        self.assertIn('"Orc"', self.diecast("show", "Ork", status=1).stderr)

    def test_explain_lists_the_layers_in_order(self):
        self.assertRegex(self.diecast("show", "Level", "--explain").stdout,
                         r"(?s)\nOrc/\n.*Health.max = 80\n.*Unit +prefabs/Unit.json:5 +40\n"
                         r' +Orc +prefabs/Orc.json:5 +\{"\$mul": 2\}\n')

    def test_explain_covers_switches_counts_followers_and_requirements(self):
        self.write("schemas/Wings.json", {"type": "object", "x-requires": "Enemy"})
        self.prefab("Camp", {"Wings": {"$enabled": False}}, extends="Level", overrides={"Orc": {"count": 9}})
        output = self.diecast("show", "Camp", "--explain").stdout
        self.assertRegex(output, r"Wings.\$enabled = false\n +Camp +prefabs/Camp.json:\d+ +false\n")
        self.assertRegex(output, r"\nOrc/\n  count = 9\n +Camp +prefabs/Camp.json:\d+ +9\n")
        self.assertIn("Health.current = 80  (follows max)", output)
        self.assertIn("  Enemy  (required by Wings)", output)

    def test_a_ladder_of_diamonds_lists_each_prefab_once(self):
        self.write("prefabs/ladder.json", [{"name": "L0"}, {"name": "R0"}] + [
            {"name": f"{side}{i}", "extends": [f"L{i - 1}", f"R{i - 1}"]}
            for i in range(1, 50) for side in "LR"])
        tree = self.diecast("list").stdout.split("\n\n")[1].splitlines()[1:]
        self.assertEqual(len(tree), 103)
        self.assertIn("      R2  also extends R1", tree)

    def test_list_has_systems_in_run_order(self):
        self.manifest(systems=[{"name": "walk", "use": "movement", "after": ["death"]}, "death"])
        listing = self.json("list", "--json")
        self.assertEqual([system["name"] for system in listing["systems"]], ["death", "walk"])
        self.assertIn({"name": "Orc", "abstract": False, "description": None, "extends": ["Unit"]},
                      listing["prefabs"])
        self.assertIn({"name": "Health", "size": 8, "fields": ["max", "current"]},
                      listing["components"])

    def test_dot_quotes_names(self):
        self.prefab("odd", {}, name='a"b\\', extends="Orc")
        self.assertIn('  "a\\"b\\\\" -> "Orc";', self.diecast("list", "--dot").stdout.splitlines())

    def test_export_needs_no_plugin_and_keeps_its_file_on_errors(self):
        self.manifest(plugins=["not-built-yet"], systems=["fly"])
        header = self.diecast("export", "header").stdout
        self.assertIn("Health", header)
        self.diecast("export", "header", "--output", "out.h")
        self.diecast("export", "header", "--output", "no/such.h", status=1)
        self.write("schemas/Bad.json", "{")
        self.diecast("export", "header", "--output", "out.h", status=1)
        self.assertEqual((self.root / "out.h").read_text(), header)
