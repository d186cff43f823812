"""The RPC's `entity.apply` and `world.restart`."""

import json

from editing import ORC, EditingTest
from support import request


class Apply(EditingTest):
    game = None

    def reply(self, method, **params):
        self.game = self.game or self.start("run", "--rpc")
        self.game.stdin.write(request(method, **params) + "\n")
        return json.loads(self.game.out.next())

    def call(self, method, **params):
        reply = self.reply(method, **params)
        self.assertIn("result", reply)
        return reply["result"]

    def tune(self, entity, component="Health", **value):
        self.call("entity.set", entity=entity, component=component, value=value)

    def apply(self, entity, field="Health.max", **params):
        report = self.call("entity.apply", entity=entity, field=field, **params)
        self.assertTrue(report["ok"], report)
        return report

    def assert_refused(self, entity, field="Health.max", code="edit-conflict", **params):
        before = self.files()
        reply = self.reply("entity.apply", entity=entity, field=field, **params)
        self.assertEqual(reply.get("error", {}).get("data", {}).get("code"), code, reply)
        self.assertEqual(self.files(), before)
        return reply["error"]["data"]

    def test_a_value_goes_to_its_own_place_or_to_a_layer(self):
        self.tune("/A", max=90)
        self.assertEqual(self.apply("/A", to="Orc")["files"], ["prefabs/Orc.json"])
        self.assertEqual(self.call("entity.get", entity="/B")["components"]["Health"]["max"], 90)
        self.assertEqual(self.text("Orc"), ORC.replace("60", "90"))
        self.tune("/B/Hat", max=4)
        self.apply("/B/Hat")
        self.tune("/A/Hat", max=5)
        self.apply("/A/Hat", to="Unit")
        self.assertEqual([self.value(name, "Health.max") for name in ("Level/B/Hat", "Unit/Hat")], [4, 5])
        elf = self.call("entity.spawn", prefab="Elf")
        self.tune(elf, max=6)
        self.apply(elf)
        self.assertEqual(self.value("Elf", "Health.max"), 6)

    def test_a_dry_run_gives_the_lines_and_the_layers(self):
        self.tune("/A", max=90)
        result = self.apply("/A", to="Orc", dry_run=True)
        line = '\t\t"Health": { "max": %d }, // tuned\n'
        self.assertEqual(result["edits"], [{"file": "prefabs/Orc.json", "line": 5, "before": line % 60, "after": line % 90}])
        self.assertEqual(self.apply("/A/Hat", dry_run=True)["layers"],
                         [{"to": to, "file": f"prefabs/{to.split('/')[0]}.json"} for to in ("Level/A/Hat", "Orc/Hat", "Unit/Hat")])
        self.assertEqual(self.text("Orc"), ORC)

    def test_a_value_that_would_not_stick_is_refused(self):
        self.tune("/A", max=11)
        self.tune("/Elf[1]", max=11)
        self.assert_refused("/A", to="Unit")
        self.assert_refused("/A", to="Elf")
        self.assertEqual([layer["to"] for layer in self.assert_refused("/Elf[1]")["layers"]], ["Level/Elf", "Elf", "Unit"])
        self.assert_refused(self.call("entity.spawn", components={"Health": {}}))
        self.assert_refused("/A", to="Ork", code="unknown-prefab")
        self.assert_refused("/A", "Velocity.x", code="unknown-component")
        self.apply("/Elf[1]", to="Elf")

    def test_a_child_that_a_choice_brings_goes_to_a_shared_prefab_only_when_asked(self):
        self.prefab("Pet", {"Health": {"max": 2}})
        self.prefab("Orc", {}, extends="Unit", states={"mood": {
            "calm": {"children": {"Cat": {"extends": "Pet"}}, "overrides": {"Hat": {"children": {"Bee": {"extends": "Pet"}}}}},
            "angry": {"children": {"Dog": {"extends": "Pet"}}}}})
        self.call("entity.switch", entity="/B", states={"mood": "angry"})
        for value, path in enumerate(("/A/Cat", "/A/Hat/Bee", "/B/Dog"), 5):
            self.tune(path, max=value)
            self.assertEqual([layer["to"] for layer in self.assert_refused(path)["layers"]], [f"Level{path}", "Pet"])
            self.assertEqual(self.apply(path, to="Pet")["files"], ["prefabs/Pet.json"])

    def test_a_chosen_state_counts_as_a_layer(self):
        self.prefab("Orc", {}, extends="Unit", states={"mood": {"calm": {}, "angry": {"components": {"Health": {"max": 9}}}}})
        self.call("entity.switch", entity="/A", states={"mood": "angry"})
        self.tune("/A", max=11, current=2)
        self.assert_refused("/A")
        self.apply("/A", "Health.current")
        self.assertEqual(self.value("Level/A", "Health.current"), 2)

    def test_a_child_of_one_that_has_switched_keeps_its_place(self):
        self.prefab("Orc", {}, extends="Unit", states={"mood": {"calm": {}, "angry": {"components": {"Enemy": {}}}}})
        self.call("entity.switch", entity="/A", states={"mood": "angry"})
        self.tune("/A/Hat", max=8)
        self.tune("/A/Hat", "Kit", aim="..")
        self.apply("/A/Hat")
        self.apply("/A/Hat", "Kit.aim")
        self.assertEqual([self.value("Level/A/Hat", field) for field in ("Health.max", "Kit.aim")], [8, ".."])

    def test_one_that_has_become_another_prefab_has_its_layers(self):
        for entity, own in ((self.call("entity.spawn", prefab="Orc"), ["Elf"]), ("/A", ["Level/A", "Elf"])):
            self.call("entity.become", entity=entity, prefab="Elf")
            self.tune(entity, max=len(own))
            self.assertEqual([layer["to"] for layer in self.apply(entity, to="Elf")["layers"]], [*own, "Unit"])
            self.assertEqual(self.value("Elf", "Health.max"), len(own))

    def test_what_a_spawn_gave_counts_as_a_layer(self):
        orc = self.call("entity.spawn", prefab="Orc", components={"Health": {"max": 5}})
        self.tune(orc, max=6, current=2)
        self.assert_refused(orc)
        self.apply(orc, "Health.current")

    def test_the_scenes_root_and_placed_children(self):
        self.write("prefabs/Level.json", {"components": {"Health": {}}, "children": {
            f"T{i}": {"extends": "Unit", "components": {"Position": {"x": i}}} for i in range(20)}})
        self.tune("/", max=2)
        self.tune("/T3", "Position", x=0.1, y=4)
        self.apply("/")
        self.assert_refused("/T3", "Position.x", to="Unit")
        self.apply("/T3", "Position.x")
        self.apply("/T3", "Position.y", to="Unit")
        self.assertEqual([self.value(*place) for place in (
            ("Level", "Health.max"), ("Level/T3", "Position.x"), ("Level/T4", "Position.x"), ("Unit", "Position.y"))], [2, 0.1, 4, 4])

    def test_a_file_that_has_changed_is_not_overwritten(self):
        self.tune("/A", max=11)
        self.write("prefabs/Orc.json", ORC + "// mine\n")
        self.assert_refused("/A", to="Orc")
        self.call("project.reload")
        self.apply("/A", to="Orc")
        self.assertEqual(self.text("Orc"), ORC.replace("60", "11") + "// mine\n")

    def test_an_error_is_a_report_and_writes_nothing(self):
        self.tune("/A", max=11)
        self.write("prefabs/Broken.json", "{")
        self.assertFalse(self.call("entity.apply", entity="/A", field="Health.max", to="Orc")["ok"])
        self.assertEqual(self.text("Orc"), ORC)

    def test_only_the_projects_own_files_are_written(self):
        self.write("mods/wild/prefabs/Wolf.json", {"extends": "Unit"})
        self.write("../common/Fox.json", {"extends": "Unit"})
        self.manifest(mods=["mods/wild"], prefabs=["prefabs", "../common"], format=2)
        for prefab in ("Wolf", "Fox"):
            self.assert_refused(self.call("entity.spawn", prefab=prefab))

    def test_values_of_every_type(self):
        value = {"title": "é", "ratio": 0.1, "id": 2**63 - 1, "drops": "Elf", "tags": ["a"], "spare": {"n": 1},
                 "rows": [{"id": "a", "n": 2}]}
        self.tune("/A", "Kit", **value, aim="Hat", odds={"gem": None, "$$x": 3}, any={"$replace": {"$expr": "1"}})
        value.update(aim="Hat", odds={"gold": 1, "$x": 3}, any={"$expr": "1"})
        for field in value:
            self.apply("/A", f"Kit.{field}", to="Orc")
        self.assertEqual({field: self.value("Orc", "Kit")[field] for field in value}, value)
        self.tune("/A/Hat", "Kit", aim="/B")
        self.apply("/A/Hat", "Kit")
        self.assertEqual(self.value("Level/A/Hat", "Kit.aim"), "/B")
        self.call("entity.enable", entity="/B", component="Health", enabled=False)
        self.apply("/B", "Health.$enabled")
        self.assertEqual(self.json("show", "Level", "--json")["children"]["B"]["disabled"], ["Health"])

    def test_a_restart_is_a_new_process(self):
        self.tune("/A", max=11)
        self.apply("/A")
        self.call("entity.spawn", prefab="Elf")
        self.call("world.step", ticks=3)
        self.assertTrue(self.call("world.restart")["ok"])
        restarted = self.call("world.step", ticks=0), self.call("world.hash")
        self.game = None
        self.assertEqual(restarted, ({"tick": 0}, self.call("world.hash")))
