"""Lua through the built command."""

import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
import support  # noqa: E402


class Command(support.ProjectTest):
    def system(self, body, before=""):
        self.write("lua/game.lua", f'{before}\ndiecast.system {{ name = "game", needs = {{ "Health" }},'
                                   f' without = {{ "Enemy" }}, each = function(call, _, health)\n{body}\nend }}')
        self.manifest(lua=["lua"], systems=["game"])

    def test_print_goes_to_the_log_and_stays_text(self):
        self.system('print("\\27[2J", call.tick)')
        done = self.diecast("run", "--ticks", 1, "--dump", "-")
        json.loads(done.stdout)
        self.assertRegex(done.stderr, r"lua/game.lua:3:1: note: .*1\n")
        self.assertNotIn("\x1b", done.stderr)

    def test_no_plugins_skips_lua(self):
        self.system("=")
        self.assertIn("lua/game.lua:3:1: error:", self.diecast("validate", status=1).stdout)
        self.diecast("validate", "--no-plugins")

    def test_a_request_to_step_is_told_the_place(self):
        self.system("health.curent = 1")
        reply = self.json("run", "--rpc", input=support.request("world.step") + "\n")
        self.assertIn('"game" failed: lua/game.lua:3: Health has no field', reply["error"]["message"])

    def test_a_watched_world_reports_each_slip_once_and_goes_on(self):
        self.system('print("at " .. call.tick); error("first")')
        game = self.start("run", "--watch")
        seen = game.log.until("at 20")
        self.assertEqual(sum("first" in line for line in seen), 1)
        self.system('error("second")')
        game.log.until("second")

    def test_resume_finds_state_in_a_local(self):
        self.write("scenarios/s.json", {"steps": [{"tick": 3}, {"expect": "/Hero", "components": {"Health": {"current": 43}}}]})
        self.system("health.current = health.current + 1")
        self.diecast("test", "--resume")
        self.system("n = n + 1; health.current = n", before="local n = 40")
        self.diecast("test")
        self.assertRegex(self.diecast("test", "--resume", status=1).stdout, r"tick 2 .*\[hidden-state\]")

    def test_types_follow_the_schemas_and_hold_only_comments(self):
        self.manifest(format=2, labels=["Enemy", "table"])
        self.write("schemas/Odd one.json", {"description": "a\nos.exit()", "properties": {
            "the end": {"enum": ['q"\n', "b"]}, "uses": {"type": ["integer", "null"]},
            "rows": {"type": "array", "items": {"type": "object", "properties": {"to": {"type": "string", "format": "entity"}}}}}})
        text = self.diecast("export", "lua-types").stdout
        for line in ("---@class Health", "---@field current integer", '---| "Orc"', "---@class component.table",
                     '---@field ["the end"] "q\\034\\010"|"b"', "---@field uses integer|nil",
                     "---@field rows component.Odd_20one.rows[]", "---@field to diecast.Entity|nil"):
            self.assertIn("\n" + line, text)
        own = text[text.index("---@alias diecast.ComponentName"):]
        self.assertEqual([line for line in own.splitlines() if line and not line.startswith("---")], [])

    def test_the_types_name_every_method(self):
        methods = [line.split(":")[1].split("(")[0] for line in self.diecast("export", "lua-types").stdout.splitlines()
                   if line.startswith("function Call:")]
        self.assertEqual(len(methods), 18)
        self.system(" ".join(f"assert(call.{name})" for name in methods))
        self.diecast("run", "--ticks", 1)

    def test_init_writes_a_system_that_runs_and_its_types(self):
        self.diecast("init", "../new")
        self.root = self.outside / "new"
        self.write("scenarios/patrol.json", {"steps": [
            {"set": "/Orc[0]", "components": {"Position": {"x": -31}}}, {"tick": 2},
            {"expect": "/Orc[0]", "components": {"Velocity": {"x": 2}}}]})
        self.diecast("test", "--resume")
        self.assertEqual(json.loads((self.root / ".luarc.json").read_text())["workspace.library"], [".diecast"])
        self.assertEqual((self.root / ".diecast/types.lua").read_text(), self.diecast("export", "lua-types").stdout)
