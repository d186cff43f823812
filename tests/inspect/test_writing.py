"""When the inspector's page may write files."""

from inspected import InspectedTest

APPLY = {"entity": "/Hero", "field": "Health.max"}


class Writing(InspectedTest):
    def tune(self, *words):
        self.inspect(*words)
        self.call("entity.set", entity="/Hero", component="Health", value={"max": 75})

    def saved(self):
        return self.json("show", "Level", "--json")["children"]["Hero"]["components"]["Health"]["max"]

    def test_without_write_there_is_only_the_dry_run(self):
        self.tune("--rpc")
        self.assertFalse(self.call("inspector.status")["writes"])
        self.assertEqual(self.reply("entity.apply", **APPLY)["error"]["data"]["code"], "unwritable-file")
        self.assertIn("75", self.call("entity.apply", **APPLY, dry_run=True)["edits"][0]["after"])
        self.assertEqual(self.saved(), 40)

    def test_with_write_a_watched_world_saves_again_and_again(self):
        self.tune("--write", "--watch")
        self.assertTrue(self.call("inspector.status")["writes"])
        for value in range(70, 80):
            self.call("entity.set", entity="/Hero", component="Health", value={"max": value})
            self.assertTrue(self.call("entity.apply", **APPLY)["ok"])
        self.assertTrue(self.call("world.restart")["ok"])
        self.assertEqual((self.saved(), self.live("/Hero", "Health")["max"]), (79, 79))

    def test_write_needs_an_inspector(self):
        self.assertIn("--inspect", self.diecast("run", "--write", "--ticks", 1, status=2).stderr)
