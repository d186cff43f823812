"""Changing what entities there are, plotting their values, and saving those to files."""

from browsed import MAX, PageTest, beside
from inspected import struct

MOODS = {"mood": {"calm": {}, "angry": {"components": {"Health": {"max": {"$mul": 3}}}}}}


class Tuning(PageTest):
    def files(self):
        return {file.name: file.read_text() for file in (self.root / "prefabs").iterdir()}

    def offer_to_save(self, value):
        self.enter("Health.max", str(value))
        self.see(".differs > label", "max")
        self.browser.click(beside("Health.max", ".save"))
        self.browser.find(".hunk")

    def test_spawn_add_a_child_and_destroy(self):
        self.open("/Hero")
        self.choose("#add-child", "orc")
        self.see("#name", "Orc")
        self.assertEqual(len(self.call("entity.get", entity="/Hero")["children"]), 1)
        self.browser.click("#destroy")
        self.see_within("#about", "destroyed")
        self.assertEqual(self.call("entity.get", entity="/Hero")["children"], [])
        self.choose("#spawn", "lev")
        self.see("#name", "Level")
        self.see("#entities", "8")

    def test_components_come_and_go_and_a_reset_undoes_it(self):
        self.open("/Hero")
        self.choose("#add-component", "vel")
        self.browser.click("[id='remove:Health']")
        self.see(".component h3", "Position", "Velocity")
        self.browser.click("#add-component")
        self.see(".option b", "Enemy", "Health", "Keyboard", "Shape", "Tag")
        self.browser.click(".option")
        self.see(".component h3", "Enemy", "Position", "Velocity")
        self.browser.click("#reset")
        self.see(".component h3", "Health", "Position")

    def test_a_component_with_required_fields_is_added_and_then_filled_in(self):
        self.write("schemas/Gun.json", {**struct(ammo={"type": "integer", "minimum": 1}, clip={"type": "integer"}),
                                        "required": ["ammo", "clip"], "x-requires": "Velocity"})
        self.open("/Hero")
        self.choose("#add-component", "gun")
        self.see(".component h3", "Gun", "Health", "Position", "Velocity")
        self.enter("Gun.clip", "3")
        self.see_live("/Hero", "Gun", "clip", 3)

    def test_a_switch_and_a_mod_are_named_beside_what_they_set(self):
        self.manifest(format=2, mods=["mods/hard"])
        self.prefab("Orc", {"Velocity": {"z": {"$expr": "Lift"}}}, extends="Unit", states=MOODS)
        self.write("prefabs/balance.json", {"constants": {"Lift": 0}})
        self.write("mods/hard/prefabs/balance.json", {"constants": {"Lift": 1}})
        self.write("mods/hard/prefabs/fast.json", {"patch": "Orc", "components": {"Velocity": {"y": 2}}})
        self.open("/Orc[0]")
        self.see(beside("Velocity.y", ".origin"), "mod hard")
        self.see(beside("Velocity.z", ".origin"), "mod hard")
        self.browser.click("[id='state:mood=angry']")
        self.see(MAX, "120", attribute="value")
        self.see('#states [aria-pressed="true"]', "angry")
        self.see(beside("Health.max", ".origin"), "mood=angry")
        self.select("/Orc[1]")
        self.see('#states [aria-pressed="true"]', "calm")
        self.select("/Hero")
        self.see("#states button")

    def test_become_keeps_the_entity_and_a_refusal_is_told(self):
        self.write("schemas/Tag.json", struct(n={"type": "integer", "maximum": 1}))
        self.prefab("Orc", {"Tag": {}}, extends="Unit", states={
            name: {"off": {}, "on": {"components": {"Tag": {"n": {"$add": 1}}}}} for name in "ab"})
        self.open("/Hero")
        self.choose("#become", "orc")
        self.see_within("#about", "/Hero · prefab Orc")
        self.browser.click("[id='state:a=on']")
        self.browser.click("[id='state:b=on']")
        self.see_within("#notices", "Tag.n")
        self.see('#states [aria-pressed="true"]', "on", "off")

    def test_restart_keeps_the_selection(self):
        self.open("/Hero")
        self.pause()
        self.enter("Health.max", "9")
        self.browser.click("#step")
        self.call("entity.destroy", entity="/Orc[0]")
        self.browser.click("#restart")
        self.see("#tick", "0")
        self.see("#entities", "4")
        self.see(MAX, "40", attribute="value")
        self.see_within("#about", "/Hero ·")

    def test_a_plot_follows_a_value_whatever_is_selected(self):
        self.inspect("--rpc")
        self.browser.visit(self.address)
        self.select("/Orc[0]")
        self.browser.click(beside("Position.x", ".watch"))
        self.see(".plot .now", "0")
        self.select("/Hero")
        for ticks, total in ((1, "1"), (3, "4")):
            self.call("world.step", ticks=ticks)
            self.see(".plot .now", total)
        self.see(".chart span", "4", "0", "ticks 0–4")
        self.assertEqual(self.browser.evaluate("document.querySelector('polyline').getAttribute('points')"),
                         "0,1 0.25,0.75 1,0 1,0")
        self.call("world.restart")
        self.see(".chart span", "0", "0", "ticks 0–0")
        self.call("entity.destroy", entity="/Orc[0]")
        self.see(".plot .now", "gone")
        self.browser.click(".plot .remove")
        self.see(".plot")

    def test_saving_shows_the_line_and_changes_only_that(self):
        self.open("/Hero", "--write")
        before = self.files()
        self.offer_to_save(75)
        self.see(".targets b", "Level/Hero", "Unit")
        self.see_within(".hunk .place", "prefabs/Level.json:")
        self.see("#pause", "Resume")
        self.browser.click(".targets [value=Unit]")
        self.see(".hunk > *", "prefabs/Unit.json:5", '"max": 40', '"max": 75')
        self.assertEqual(self.files(), before)
        self.browser.click(".saver .primary")
        self.see(".notice", "Saved to prefabs/Unit.json:5")
        self.assertEqual(self.files(), {**before, "Unit.json": before["Unit.json"].replace("40", "75")})
        self.see(".differs > label")
        self.see_live("/Orc[0]", "Health", "max", 150)
        self.see("#pause", "Pause")

    def test_a_layer_that_cannot_take_the_value_says_why(self):
        self.prefab("Orc", {"Health": {"max": 80}}, extends="Unit")
        self.open("/Orc[1]", "--write")
        before = self.files()
        self.offer_to_save(75)
        self.see(".targets :checked", "Orc", attribute="value")
        for layer, reason in (("Level/Orc", "count"), ("Unit", "later layer")):
            self.browser.click(f".targets [value='{layer}']")
            self.see_within(".preview .error", reason)
            self.see(".saver .primary", True, attribute="disabled")
        self.browser.click(".saver .cancel")
        self.see(".saver")
        self.assertEqual(self.files(), before)

    def test_without_write_nothing_can_be_saved(self):
        self.open("/Hero")
        self.offer_to_save(75)
        self.see_within(".saver .warning", "--write")
        self.see(".saver .primary", True, attribute="disabled")
