"""Arguments, help, exit statuses and the standard streams."""

import os
import re
import unittest

from support import SOURCE, ProjectTest

COMMANDS = ["run", "validate", "show", "list", "diff", "test", "export", "init"]


class Calls(ProjectTest):
    def test_every_option_in_the_help_is_documented(self):
        manual = (SOURCE / "cli/diecast.1").read_text().replace("\\-", "-")
        pages = "".join(page.read_text() for page in (SOURCE / "docs").glob("*.md"))
        for command in COMMANDS:
            self.assertIn(f"  {command} ", self.diecast("--help").stdout)
            text = self.diecast(command, "--help").stdout
            self.assertEqual(text, self.diecast("help", command).stdout)
            for option in re.findall(r"^  (--[a-z-]+)", text, re.M):
                self.assertIn(option, manual)
                self.assertIn(option, pages)

    def test_version(self):
        self.assertRegex(self.diecast("--version").stdout, r"^diecast \d+\.\d+\.\d+\n$")

    def test_misspellings_get_a_suggestion(self):
        for words, suggestion in ((["valdate"], "validate"), (["run", "--wach"], "--watch"),
                                  (["run", "-ticks=1"], "--ticks"), (["--verison"], "--version"),
                                  (["validate", "--format", "jsno"], "json"),
                                  (["export", "heder"], "header"), (["list", "--format", "json"], "--json"),
                                  (["validate", "--json"], "--format json"),
                                  (["validate", "prefabs/Orc.json"], self.root.resolve())):
            done = self.diecast(*words, status=2)
            self.assertIn(f'"{suggestion}"', done.stderr.replace('"Z:/', '"/'))  # Wine's drive
            self.assertEqual(done.stdout, "")

    def test_wrong_calls_are_status_2(self):
        for call in ("", "show", "init", "diff .", "diff --git HEAD a b", "list . .", "run --ticks",
                     "run --ticks -1", "run --ticks 1.5", "run --ticks 18446744073709551616",
                     "run --threads 0", "run --rpc --ticks 1", "run --watch=1", "run --seed=",
                     "run --dump --watch", "list --json --dot", "validate --format yaml"):
            with self.subTest(call):
                self.diecast(*call.split(), status=2)

    def test_no_project_is_status_2(self):
        (self.outside / "empty").mkdir()
        for folder in ("../empty", "../missing"):
            for call in ("run", "run --watch", "validate", "show Orc", "list", "diff .", "test",
                         "export header"):
                with self.subTest(call=call, folder=folder):
                    self.assertIn(folder, self.diecast(*call.split(), folder, status=2).stderr)

    def test_a_broken_project_is_status_1(self):
        self.write("prefabs/Bad.json", "{")
        for call in ("run", "show Orc", "list", "diff . .", "test", "export header"):
            done = self.diecast(*call.split(), status=1)
            self.assertIn("[invalid-json]", done.stderr)
            self.assertEqual(done.stdout, "")

    def test_two_dashes_end_the_options(self):
        self.prefab("dash", {}, name="--help")
        self.assertEqual(self.json("show", "--json", "--", "--help")["name"], "--help")

    def test_a_closed_output_is_an_error(self):
        done = self.diecast("list", status=1, stdout=None, preexec_fn=lambda: os.close(1))
        self.assertIn("standard output", done.stderr)

    def test_a_reader_that_has_left_is_no_crash(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.diecast("run", "--ticks", 0, "--dump", "-", status=1, stdout=writer)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_output_is_an_error(self):
        with open("/dev/full", "w", encoding="utf-8") as full:
            self.assertIn("standard output", self.diecast("list", status=1, stdout=full).stderr)

    def test_colour_needs_a_terminal_that_wants_it(self):
        self.assertIn("\x1b[", self.on_terminal("validate"))
        self.assertNotIn("\x1b", self.on_terminal("validate", NO_COLOR="1"))
        self.assertNotIn("\x1b", self.on_terminal("validate", TERM="dumb"))
        self.assertNotIn("\x1b", self.diecast("validate").stdout)
