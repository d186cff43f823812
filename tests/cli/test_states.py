"""States through the RPC, scenarios and the commands that describe prefabs."""

import json
import re
import shutil

from support import ProjectTest, request


def health(value):
    return {"components": {"Health": {"max": value}}}


class StateTest(ProjectTest):
    """An orc has 80. It is too weak to be both sick and old."""

    def setUp(self):
        super().setUp()
        self.orc()

    def orc(self, angry=10):
        less = {"no": {}, "yes": health({"$add": -60})}
        mood = {"calm": {}, "angry": {**health({"$add": angry}), "was": "cross", "children": {"Steam": {}}}}
        self.prefab("Orc", {"Enemy": {}, "Health": {"max": 80}}, extends="Unit",
                    states={"mood": mood, "sick": less, "old": less})


class Rpc(StateTest):
    def replies(self, *lines):
        output = self.diecast("run", "--rpc", input="\n".join(lines)).stdout
        return [json.loads(line) for line in output.splitlines()]

    def test_entities_are_spawned_in_states_switched_changed_and_reset(self):
        self.prefab("Chief", {"Health": {"max": 500}}, extends="Orc")
        get = request("entity.get", entity="/Axe")
        replies = self.replies(
            request("entity.spawn", prefab="Orc", parent="/", name="Axe", states={"old": "yes"}),
            request("entity.set", entity="/Axe", component="Health", value={"current": 7}), get,
            request("entity.switch", entity="/Axe", states={"mood": "cross"}), get,
            request("entity.become", entity="/Axe", prefab="Chief"), get,
            request("entity.reset", entity="/Axe"), get)
        seen = [reply["result"] for reply in replies[2::2]]
        self.assertEqual([each["components"]["Health"] for each in seen],
                         [{"max": 20, "current": 7}, {"max": 30, "current": 7},
                          {"max": 450, "current": 7}, {"max": 450, "current": 450}])
        self.assertEqual({each["id"] for each in seen}, {replies[0]["result"]})
        self.assertEqual((seen[-1]["prefab"], seen[-1]["states"], len(seen[-1]["children"])),
                         ("Chief", {"mood": "angry", "sick": "no", "old": "yes"}, 1))

    def test_refusals_have_a_code_and_change_nothing(self):
        both = {"sick": "yes", "old": "yes"}
        calls = [("unknown-state", request("entity.switch", entity="/Orc[0]", states={"mood": "angyr"})),
                 ("unknown-state", request("entity.switch", entity="/Orc[0]", states={"mod": "calm"})),
                 ("unknown-state", request("entity.switch", entity="/Hero", states={"mood": "calm"})),
                 ("unknown-state", request("entity.spawn", states={"mood": "calm"})),
                 ("invalid-value", request("entity.switch", entity="/Orc[0]", states=both)),
                 ("invalid-value", request("entity.spawn", prefab="Orc", states=both)),
                 ("unknown-entity", request("entity.reset", entity="/Nobody")),
                 ("unknown-prefab", request("entity.become", entity="/Hero", prefab="Ork")),
                 ("abstract-prefab", request("entity.become", entity="/Hero", prefab="Unit"))]
        first, *replies, mistyped, last = self.replies(
            request("world.hash"), *(line for _, line in calls),
            request("entity.switch", entity="/Orc[0]", states={"mood": 1}), request("world.hash"))
        self.assertEqual([reply["error"]["data"]["code"] for reply in replies], [code for code, _ in calls])
        self.assertIn('did you mean "angry"?', replies[0]["error"]["message"])
        self.assertEqual(mistyped["error"]["code"], -32602)
        self.assertEqual(first["result"], last["result"])


class Scenarios(StateTest):
    def problems(self, *steps):
        self.write("scenarios/s.json", {"steps": steps})
        output = self.diecast("test", status=1).stdout
        return re.findall(r"^scenarios/s.json:\d+:\d+: error: (.*)$", output, re.M)

    def test_steps_switch_spawn_and_expect(self):
        self.write("scenarios/s.json", {"steps": [
            {"expect_all": "Enemy", "states": {"mood": "calm"}},
            {"switch": "/Orc[0]", "states": {"// why": 1, "mood": "angry"}},
            {"spawn": "Orc", "name": "Elder", "states": {"old": "yes"}},
            {"tick": 2},
            {"until": {"expect": "/Orc[0]", "states": {"mood": "cross"}, **health(90)}, "within": 1},
            {"expect": "/Elder", "states": {"mood": "calm", "old": "yes"}, **health(20)}]})
        self.assertIn("1 passed, 0 failed", self.diecast("test", "--resume").stdout)

    def test_what_is_not_met_is_named(self):
        self.assertEqual(
            self.problems({"expect": "/Orc[0]", "states": {"mood": "angry"}},
                          {"expect": "/Hero", "states": {"mood": "calm"}}),
            ['mood of "/Orc[0]" is calm at tick 0; expected it to be angry [expectation-failed]',
             'mood of "/Hero" is absent at tick 0; expected it to be calm [expectation-failed]'])

    def test_mistakes(self):
        for code, step in (("unknown-state", {"switch": "/Hero", "states": {"mood": "calm"}}),
                           ("unknown-state", {"spawn": "Level", "states": {"mood": "calm"}}),
                           ("invalid-value", {"switch": "/Orc[0]", "states": {"sick": "yes", "old": "yes"}}),
                           ("missing-field", {"switch": "/Hero"}),
                           ("type-mismatch", {"switch": "/Hero", "states": {"mood": None}})):
            with self.subTest(step=step):
                (problem,) = self.problems(step)
                self.assertTrue(problem.endswith(f"[{code}]"), problem)

    def test_validate_finds_a_misspelt_choice(self):
        self.manifest(format=2)
        self.write("scenarios/s.json", {"steps": [{"expect": "/Hero", "states": {"mood": "angyr"}}]})
        (problem,) = self.json("validate", "--format", "json", status=1)["diagnostics"]
        self.assertEqual((problem["code"], problem["file"]), ("unknown-state", "scenarios/s.json"))


class Commands(StateTest):
    def test_explain_names_the_choice(self):
        items = self.json("show", "Orc", "--state", "mood=angry", "--state=old=yes", "--explain", "--json")
        (item,) = [each for each in items if each.get("field") == "max"]
        self.assertEqual((item["value"], [layer["layer"] for layer in item["layers"][-2:]]),
                         (30, ["Orc [mood=angry]", "Orc [old=yes]"]))

    def test_show_refuses_what_is_no_state(self):
        self.assertIn("unknown-state", self.diecast("show", "Orc", "--state", "mood=x", status=1).stderr)
        self.assertIn("SET=CHOICE", self.diecast("show", "Orc", "--state", "angry", status=2).stderr)

    def test_diff_compares_a_choice_that_nothing_starts_in(self):
        shutil.copytree(self.root, self.outside / "before")
        self.orc(angry=15)
        self.assertRegex(self.diecast("diff", "../before", ".").stdout, r"mood=angry.*Health.max 90 -> 95")

    def test_validate_checks_each_choice_once(self):
        self.orc(angry=-80)
        self.prefab("Chief", {}, extends="Orc")
        (problem,) = self.json("validate", "--format", "json", status=1)["diagnostics"]
        self.assertEqual((problem["code"], problem["file"]), ("invalid-value", "prefabs/Orc.json"))
