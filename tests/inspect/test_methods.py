"""The methods that the inspector's page calls."""

import json

from inspected import STRING, InspectedTest, struct
from support import PATIENCE, SOURCE, request

EVERYWHERE = {"left": -1e6, "bottom": -1e6, "right": 1e6, "top": 1e6}


class Methods(InspectedTest):
    def paths(self, **params):
        return [row["path"] for row in self.call("inspector.tree", **params)["rows"]]

    def test_the_tree_shows_the_children_of_open_entities(self):
        self.inspect()
        self.call("entity.spawn", parent="/Hero", name="Sword")
        self.call("entity.spawn")
        self.assertEqual(self.paths(), ["/", None])
        self.assertEqual(self.paths(open=["/", "/Gone"]), ["/", "/Hero", "/Orc[0]", "/Orc[1]", None])
        page = self.call("inspector.tree", open=["/Hero", "/"], offset=1, limit=3, reveal="/Orc[1]")
        self.assertEqual([(row["name"], row["depth"], row["children"]) for row in page["rows"]],
                         [("Hero", 1, 1), ("Sword", 2, 0), ("Orc[0]", 1, 0)])
        self.assertEqual((page["total"], page["revealed"]), (6, 4))

    def test_the_deepest_json_can_be_inspected(self):
        deep = "[" * 509 + "]" * 509
        self.write("schemas/Any.json", struct(v={}))
        self.write("prefabs/Level.json", '{"components": {"Any": {"v": %s}}}' % deep)
        self.inspect()
        reply = self.fetch(self.base + "rpc", request("inspector.entity", entity="/")).body
        self.assertRegex(reply.decode(), r'"result":.*\[{509}\]{509}')

    def test_search_and_query_filter_together(self):
        self.inspect()
        hero = self.call("entity.get", entity="/Hero")["id"]
        for search in ("hER", "unit", "/he", hero):
            self.assertEqual(self.paths(search=search), ["/Hero"])
        self.assertEqual(self.paths(query={"all": ["Health"], "none": ["Enemy"]}), ["/Hero"])
        self.assertEqual(self.paths(search="[1]", query={"all": ["Enemy"]}), ["/Orc[1]"])
        error = self.reply("inspector.tree", query={"all": ["Helth"]})["error"]
        self.assertEqual(error["data"]["code"], "unknown-component")

    def test_a_large_world_comes_in_small_replies(self):
        spread = {"Position": {axis: {"$random": [0, 100]} for axis in "xy"}}
        self.prefab("Level", {}, children={"Dot": {"count": 100000, "components": spread}})
        self.inspect("--rpc")
        self.assertEqual(self.paths(open=["/"], offset=100000), ["/Dot[99999]"])
        self.assertEqual(len(self.paths(search="dot", limit=10**9)), 500)
        last = self.call("entity.get", entity="/Dot[99999]")["id"]
        view = self.call("inspector.view", selected=last,
                         window={"left": 0, "bottom": 0, "right": 100, "top": 100})
        self.assertEqual((view["visible"], view["figures"][-1]["id"]), (100000, last))
        self.assertTrue(5000 < len(view["figures"]) < 6000)

    def test_a_value_says_where_it_comes_from_and_whether_it_differs(self):
        self.inspect()
        self.call("entity.set", entity="/Orc[0]", component="Health", value={"max": 99})
        self.call("entity.set", entity="/Orc[0]", component="Tag", value={"serial": 2**64 - 1})
        values = {(value["component"], ".".join(value["keys"])): value
                  for value in self.call("inspector.entity", entity="/Orc[0]")["values"]}
        health = values["Health", "max"]
        self.assertEqual((health["value"], health["defined"], health["differs"]), ("99", "80", True))
        self.assertEqual([(layer["file"], layer["line"]) for layer in health["layers"][-2:]],
                         [("prefabs/Unit.json", 5), ("prefabs/Orc.json", 5)])
        self.assertFalse(values["Velocity", "x"]["differs"])
        self.assertEqual(values["Tag", "serial"]["value"], str(2**64 - 1))
        self.assertEqual(values["Tag", "mood"]["type"]["names"], ["calm", "angry"])
        self.assertIn(("Enemy", ""), values)

    def test_an_optional_and_a_union_are_each_one_value(self):
        effect = {"oneOf": [struct(kind={"const": "rest"}),
                            struct(kind={"const": "chase"}, who={**STRING, "format": "entity"})]}
        self.manifest(format=2)
        self.write("schemas/Mind.json", struct(limit={"type": ["integer", "null"]}, plan=effect))
        self.inspect()
        self.call("entity.set", entity="/Orc[0]", component="Mind",
                  value={"plan": {"$replace": {"kind": "chase", "who": "/Hero"}}})
        values = self.call("inspector.entity", entity="/Orc[0]")["values"]
        self.assertEqual([(value["keys"], value["type"]["kind"], json.loads(value["value"]))
                          for value in values if value["component"] == "Mind"],
                         [(["limit"], "optional", None),
                          (["plan"], "union", {"kind": "chase", "who": "/Hero"})])

    def test_a_type_that_explodes_is_told_in_part(self):
        parts = {f"t{i}": struct(**{name: {"$ref": f"#/$defs/t{i + 1}"} for name in "abcdef"}) for i in range(6)}
        self.write("schemas/Wide.json", {"$defs": {**parts, "t6": STRING},
                                         **struct(rows={"type": "array", "items": {"$ref": "#/$defs/t0"}})})
        self.prefab("Level", {"Wide": {}})
        self.inspect()
        (value,) = self.call("inspector.entity", entity="/")["values"]
        kinds = [field["type"]["kind"] for field in value["type"]["item"]["fields"]]
        self.assertEqual(kinds, ["struct"] + ["json"] * 5)

    def test_pickers_are_offered_concrete_prefabs_and_all_components(self):
        def names(method, **params):
            return sorted(option["name"] for option in self.call(method, **params))

        self.inspect()
        self.assertEqual(names("inspector.prefabs"), ["Level", "Orc"])
        self.assertEqual(names("inspector.prefabs", has=["Health"]), ["Orc"])
        self.assertEqual(names("inspector.prefabs", has=["Helth"]), [])
        self.assertEqual(names("inspector.components"),
                         ["Enemy", "Health", "Keyboard", "Position", "Shape", "Tag", "Velocity"])

    def test_a_sample_is_one_number_and_its_tick(self):
        self.prefab("Level", {"Tag": {"size": {"w": 2.5}}})
        self.inspect("--rpc")
        self.call("world.step", ticks=3)
        self.assertEqual(self.call("inspector.sample", entity="/", component="Tag", keys=["size", "w"]),
                         {"tick": 3, "value": 2.5})
        for component, keys in (("Tag", []), ("Tag", ["text"]), ("Tag", ["size.w"]), ("Tag", ["no", "w"]),
                                ("Health", ["max"]), ("Enemy", [])):
            error = self.reply("inspector.sample", entity="/", component=component, keys=keys)["error"]
            self.assertEqual(error["data"]["code"], "unknown-field")

    def test_the_view_has_what_touches_its_window_in_the_worlds_frame(self):
        line = {"points": [{"x": 0, "y": 0}, {"x": 0, "y": 3}], "color": "red"}
        self.prefab("Level", {"Position": {"x": 10}}, children={
            "Ball": {"components": {"Position": {"x": 5}, "Shape": {"radius": 2, "filled": True}}},
            "Line": {"components": {"Position": {"y": 20}, "Shape": line}}})
        self.inspect()
        view = self.call("inspector.view", window=EVERYWHERE)
        self.assertEqual([(figure["frame"][4:], figure["shape"]) for figure in view["figures"]], [
            ([10, 0], None),
            ([15, 0], {"radius": 2, "filled": True, "color": "", "points": []}),
            ([10, 20], {"radius": 0, "filled": False, "color": "red", "points": [0, 0, 0, 3]})])
        self.call("entity.enable", entity="/Line", component="Position", enabled=False)
        edge = self.call("inspector.view", window={**EVERYWHERE, "left": 16})
        self.assertEqual(edge["figures"], view["figures"][1:2])
        self.assertEqual(edge["bounds"], {"left": 10, "bottom": -2, "right": 17, "top": 23})

    def test_a_shape_beside_its_origin_is_fitted_closely(self):
        line = {"points": [{"x": 2, "y": -1}, {"x": 8, "y": -4}]}
        self.prefab("Level", {"Position": {"x": 10}, "Shape": line})
        self.inspect()
        self.assertEqual(self.call("inspector.view", window=EVERYWHERE)["bounds"],
                         {"left": 12, "bottom": -4, "right": 18, "top": -1})

    def test_a_shape_of_another_kind_is_tolerated(self):
        self.write("schemas/Shape.json", struct(radius=STRING, color={"type": "integer"},
                                                points={"type": "array", "items": STRING}))
        self.prefab("Level", {"Position": {}, "Shape": {"radius": "big", "points": ["a", "b"]}})
        self.inspect()
        self.assertEqual(self.call("inspector.view", window={})["figures"][0]["shape"],
                         {"radius": 0, "filled": False, "color": None, "points": [0, 0, 0, 0]})

    def test_pause_step_and_resume(self):
        self.inspect()
        self.call("inspector.pause", paused=True)
        tick = self.call("inspector.status")["tick"]
        self.assertEqual(self.call("world.step", ticks=3), {"tick": tick + 3})
        status = self.call("inspector.status")
        self.assertEqual([(system["name"], system["runs"]) for system in status["systems"]],
                         [("movement", tick + 3), ("death", tick + 3)])
        self.call("inspector.pause", paused=False)
        self.eventually(lambda: self.call("inspector.status")["tick"] > tick + 3, True)

    def test_steps_count_towards_the_limit_and_a_save_holds_no_keys(self):
        self.manifest(tick_rate=0.001)
        self.prefab("Level", {"Keyboard": {}})
        self.inspect("--ticks=5", "--dump=end.json")
        self.call("inspector.keys", down=["Space"])
        self.assertEqual(self.call("world.step", ticks=9), {"tick": 5})
        self.assertEqual(self.process.wait(PATIENCE), 0)
        dump = json.loads((self.root / "end.json").read_text())
        self.assertEqual(dump["entities"][0]["components"]["Keyboard"], {"down": []})

    def test_the_address_stays_out_of_json_on_standard_output(self):
        self.assertEqual(self.json("run", "--inspect", "--ticks=2", "--dump=-")["tick"], 2)

    def test_keys_are_released_when_the_page_falls_silent(self):
        self.inspect()
        self.assertIsNone(self.call("inspector.keys", down=["Space"]))
        self.assertFalse(self.call("inspector.status")["keyboard"])
        keyboard = self.call("entity.spawn", components={"Keyboard": {"down": ["KeyA"]}})
        self.call("inspector.keys", down=["Space", "ArrowLeft"])
        self.eventually(lambda: self.live(keyboard, "Keyboard"), {"down": []})

    def add_pointer(self, **settings):
        self.write("schemas/Pointer.json", (SOURCE / "schemas/Pointer.json").read_text())
        self.prefab("Level", {"Pointer": {}})
        self.manifest(tick_rate=0.001, **settings)
        self.inspect()

    def test_each_click_has_one_tick(self):
        self.add_pointer(systems=["pointer_clicks"])
        for xs in ([1, 2], [], [3]):
            self.call("inspector.pointer", over=True, down=["left"], queue={"$append": [{"x": x} for x in xs]})
        seen = []
        for _ in range(5):
            self.call("world.step")
            seen.append([click["x"] for click in self.live("/", "Pointer")["clicks"]])
        self.assertEqual(seen, [[1], [2], [3], [], []])
        self.eventually(lambda: [self.live("/", "Pointer")[key] for key in ("down", "over")], [[], False])

    def test_a_pointer_without_its_system_is_left_alone(self):
        self.add_pointer()
        self.call("inspector.pointer", x=5)
        self.assertEqual((self.call("inspector.status")["pointer"], self.live("/", "Pointer")["x"]), (False, 0))

    def test_text_is_cut_between_characters_and_higher_figures_come_later(self):
        self.write("schemas/Shape.json", {"properties": {"text": {"type": "string"}, "align": {"type": "string"}}})
        self.prefab("Level", {}, children={
            "Sign": {"components": {"Position": {"z": 1}, "Shape": {"text": "€" * 400, "align": "left"}}},
            "Floor": {"components": {"Position": {}, "Shape": {}}}})
        self.inspect()
        view = self.call("inspector.view", window={**EVERYWHERE, "left": 0})
        self.assertEqual([figure["shape"].get("label") for figure in view["figures"]],
                         [None, {"text": "€" * 341, "size": 1, "align": "left", "color": None}])
        self.assertTrue(view["bounds"]["left"] == 0 and view["bounds"]["right"] > 100)

    def test_a_project_that_starts_broken_shows_its_errors_until_it_is_fixed(self):
        self.prefab("Level", {"Helth": {}})
        self.inspect("--watch")
        self.assertFalse(self.call("inspector.status")["started"])
        reply = self.call("inspector.report")
        self.assertEqual(reply["report"]["diagnostics"][0]["code"], "unknown-component")
        self.assertIn("Helth", reply["excerpts"][0]["text"])
        self.assertEqual(self.reply("inspector.tree")["error"]["data"]["code"], "no-project")
        self.prefab("Level", {})
        self.eventually(lambda: self.call("inspector.report")["report"]["ok"], True)
        self.assertEqual(self.paths(), ["/"])
