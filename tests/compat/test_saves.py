"""A save of format 1 opens whole: its values, its future, and what it knows of its definitions.

The released command wrote 1.0.0/save.json after `play`. The expected results come from the world
that it was saved from, wherever a restore promises to be like that world.
"""

import json

from released import RECORD, RELEASE, ReleaseTest

SAVE = RELEASE / "save.json"
OPTIONS = ("--scene", "Level", "--seed", 99)


class Saves(ReleaseTest):
    def play(self):
        """Leaves a world with one of everything that a save must hold."""
        server = self.serve(*OPTIONS)
        call = server.call
        call("world.step", ticks=13)
        call("entity.spawn", prefab="Tank", parent="/", name="Guest", components={
            "Health": {"max": {"$mul": 2}}, "Scale": {"y": 3}, "Foe": None, "Frozen": {"$enabled": False},
            "Kit": {"title": "given", "tags": {"$append": ["guest"]}, "odds": {"hit": 1}, "size": {"w": 2.5},
                    "target": "/Hero", "color": [{"$random": [0, 9]}, 0, 0]}})
        call("entity.spawn", prefab="Orc", components={"Velocity": {"y": {"$random": [3, 4]}}})
        call("entity.spawn", parent="/Tank", name="Plain", components={
            "Numbers": {"u64": 2**53 + 1}, "Script": {"names": ["overflow"]}})
        call("entity.spawn", prefab="Panzer")
        call("entity.spawn", prefab="Ghost", parent="/Nest", name="Ghost")
        call("entity.spawn", parent="/Scout")
        for path in ("/Orc[1]", "/Tank/Wheel[1]", "/Guest/Turret"):
            call("entity.destroy", entity=path)
        for path, parent in (("/Tank/Wheel[2]", "/Hero"), ("/Chief", None), ("/Scout/Turret", "/Guest"),
                             ("/Tank/Badge", "/Tank")):
            call("entity.reparent", entity=path, parent=parent)
        call("entity.set", entity="/Hero", component="Health", value={"current": 3, "handle": 77})
        call("entity.set", entity="/Tank", component="Health", value={"max": 11})
        call("entity.set", entity="/Tank", component="Kit", value={
            "title": "\x01\u2028", "rooms": {"": {"w": 4}, "$$é": {}}, "odds": {"luck": None},
            "boxes": [{"h": 1e-45}], "extra": [2**64 - 1, "NaN", {}], "ammo": "Ghost"})
        call("entity.set", entity="/Orc[0]", component="Kit", value={})
        call("entity.remove", entity="/Orc[0]", component="Velocity")
        call("entity.enable", entity="/Guest", component="Health", enabled=False)
        call("world.step", ticks=2)
        call("entity.destroy", entity="/Judge")
        (self.root / "prefabs/Ghost.json").unlink()
        self.assertTrue(call("project.reload")["ok"])
        return server

    def saves_of(self, server):
        """The released save, that save written again by today's command, and today's own."""
        if RECORD and not SAVE.exists():
            server.call("world.save", path=str(SAVE))
        server.call("world.save", path="fresh.save")
        self.diecast("run", "--load", SAVE, "--ticks", 0, "--save", "again.save")
        return [SAVE, "again.save", "fresh.save"]

    def original_and_restored(self):
        original = self.play()
        servers = {"original": original}
        for save in self.saves_of(original):
            servers[save] = self.serve("--load", save)
            self.assertEqual(servers[save].call("world.hash"), original.call("world.hash"), save)
        # The one value that a restore does not bring back is the transient one.
        original.call("entity.set", entity="/Hero", component="Health", value={"handle": -1})
        return servers.items()

    def now_and_later(self, server):
        """Later results show the order of rows, the free ids, the seed and the count of spawns."""
        now = [server.call(method) for method in ("world.hash", "world.dump", "world.query")]
        spawned = [server.call("entity.get", entity=server.call("entity.spawn", prefab=prefab))
                   for prefab in ("Orc", "Tank")]
        server.call("world.step", ticks=30)
        return [*now, *spawned, server.call("world.query"), server.call("world.hash")]

    def test_the_released_save_is_of_format_1(self):
        self.assertEqual(json.loads(SAVE.read_text("utf-8"))["diecast_save"], 1)

    def test_a_restored_world_is_the_one_that_was_saved(self):
        for name, server in self.original_and_restored():
            with self.subTest(name):
                self.assert_as_released("save", self.now_and_later(server))

    def test_a_restored_world_takes_edits_as_the_saved_one_would(self):
        servers = self.original_and_restored()
        self.apply_edits()
        for name, server in servers:
            with self.subTest(name):
                self.assertTrue(server.call("project.reload")["ok"])
                self.assert_as_released("save_then_edit", self.now_and_later(server))

    def test_a_save_opens_in_an_edited_project_as_it_did(self):
        saves = self.saves_of(self.play())
        self.apply_edits()
        for save in saves:
            with self.subTest(save):
                server = self.serve()
                report = server.call("world.load", path=str(save))
                outcome = {key: report[key] for key in ("ok", "changed", "spawned", "destroyed")}
                outcome["codes"] = sorted({each["code"] for each in report["diagnostics"]})
                self.assert_as_released("edit_then_load", [outcome, *self.now_and_later(server)])
