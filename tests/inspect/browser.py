"""The inspector's page, used in headless Chromium as a designer would use it."""

import json

from browsed import MAX, PageTest, beside
from webdriver import DOWN, ESCAPE, LEFT, SELECT_ALL

MARKUP = "<img src=x onerror=alert(1)>"


class Page(PageTest):
    def test_an_edited_file_changes_the_value_and_a_bad_edit_shows_its_error(self):
        self.open("/Hero")
        self.see(MAX, "40", attribute="value")
        self.see(beside("Health.max", ".origin"), "Unit.json:5")
        self.prefab("Unit", {"Position": {}, "Health": {"max": 150}}, abstract=True)
        self.see(MAX, "150", attribute="value")
        self.see_within("#report", "Health.max 40 → 150")
        self.manifest(seed=7)
        self.see_within("#report", "seed 0 → 7")
        self.prefab("Unit", {"Position": {}, "Helth": {"max": 7}}, abstract=True)
        self.see_within("#report", "prefabs/Unit.json:4:3")
        self.see("#report mark", '"Helth"')
        self.see("#state", "bad", attribute="className")
        self.see(MAX, "150", attribute="value")

    def test_markup_is_shown_as_text(self):
        self.root = self.root.rename(self.outside / MARKUP)
        self.prefab("Level", {}, children={MARKUP: {"components": {"Tag": {"text": MARKUP}}}})
        self.open(f"/{MARKUP}")
        for selector in ("#title", "#name", '[aria-selected="true"] .label'):
            self.see(selector, MARKUP)
        self.see('[id="field:Tag.text"]', MARKUP, attribute="value")
        self.browser.click(beside("Tag.text", ".origin"))
        self.see_within(".layers", MARKUP)
        self.prefab("Level", {MARKUP: {}})
        self.see("#report mark", f'"{MARKUP}"')
        self.assertEqual(self.browser.read("img", "src"), [self.address + "icon.svg"])

    def test_a_fields_layers_show_what_its_formula_read(self):
        self.write("prefabs/balance.json", {"constants": {"Title": MARKUP}})
        self.prefab("Level", {"Tag": {"text": {"$expr": "Title"}}})
        self.open("/")
        self.browser.click(beside("Tag.text", ".origin"))
        self.see(".layers .read code", f"Title = {json.dumps(MARKUP)}")
        self.see_within(".layers .read", "prefabs/balance.json:")

    def test_an_edit_is_checked_marked_and_can_be_undone(self):
        self.open("/Hero")
        self.enter("Health.max", '"many"')
        self.see_within(beside("Health.max", ".error"), "max")
        self.browser.type(MAX, ESCAPE)
        self.see(MAX, "40", attribute="value")
        self.enter("Health.max", "75")
        self.see(".differs > label", "max")
        self.assertEqual(self.live("/Hero", "Health")["max"], 75)
        self.browser.click(beside("Health.max", ".reset"))
        self.see(".differs > label")
        self.assertEqual(self.live("/Hero", "Health")["max"], 40)

    def test_values_of_every_kind_survive_an_edit(self):
        self.prefab("Level", {"Tag": {"serial": 2**53 + 1, "loot": {"gold": 1}}})
        self.open("/")
        self.see('[id="field:Tag.serial"]', str(2**53 + 1), attribute="value")
        self.enter("Tag.serial", str(2**64 - 1))
        self.enter("Tag.text", 'a "b"')
        self.enter("Tag.size.w", "0.1")
        self.enter_json("Tag.loot", '{"$$gem": 2}')
        self.browser.click('[id="field:Tag.mood"] > :last-child')
        self.eventually(lambda: self.live("/", "Tag"), {
            "serial": 2**64 - 1, "text": 'a "b"', "mood": "angry", "size": {"w": 0.1},
            "loot": {"$gem": 2}})
        self.see('[id="field:Tag.serial"]', str(2**64 - 1), attribute="value")
        self.browser.click(".component h3 input")
        self.eventually(lambda: self.call("entity.get", entity="/")["disabled"], ["Tag"])

    def test_odd_keys_and_references_can_be_edited_and_put_back(self):
        self.write("schemas/Odd.json", {"properties": {
            "a.b": {"type": "integer"}, "owner": {"type": "string", "format": "entity"},
            "maps": {"type": "array", "items": {"type": "object", "additionalProperties": {}}}}})
        self.prefab("Level", {"Odd": {"owner": "Kid", "maps": [{"$$a": 1}]}}, children={"Kid": {}})
        self.open("/")
        self.see('[id="field:Odd.owner"]', "/Kid", attribute="value")
        self.enter('Odd."a.b"', "3")
        self.enter_json("Odd.maps", '[{"b": 2}]')
        self.see(".differs > label", '"a.b"', "maps")
        self.browser.click(beside("Odd.maps", ".reset"))
        self.eventually(lambda: self.live("/", "Odd")["maps"], [{"$a": 1}])

    def test_the_tree_filters_and_follows_the_keyboard(self):
        self.open("/Hero")
        self.browser.type("#tree", DOWN)
        self.see("#name", "Orc[0]")
        self.browser.type("#query", "Health !Enemy")
        self.see(".row .label", "/Hero")
        self.browser.type("#query", SELECT_ALL + "Enemy | Tag")
        self.browser.type("#search", "[1]")
        self.see(".row .label", "/Orc[1]")
        self.call("entity.destroy", entity="/Orc[0]")
        self.see("#entity", True, attribute="disabled")

    def test_a_hundred_thousand_entities_make_few_rows(self):
        self.prefab("Level", {}, children={"Dot": {"count": 100000}})
        self.open("/Dot[0]")
        self.see("#name", "Dot[0]")
        self.browser.wheel("#tree", 3000000)
        self.browser.click('.row[title="/Dot[99999]"]')
        self.see("#name", "Dot[99999]")
        self.assertLess(len(self.browser.read(".row")), 200)

    def test_the_view_draws_selects_pans_zooms_and_fits(self):
        def ball(y, color):
            shape = {"radius": 1, "color": color, "filled": True}
            return {"components": {"Position": {"y": y}, "Shape": shape}}

        self.prefab("Level", {}, children={"Balls": {"children": {
            "Low": ball(-2, "red"), "Middle": ball(0, "#00ff00"), "High": ball(2, "blue")}}})
        self.open()
        pixel = "[...view.getContext('2d').getImageData(view.width / 2, view.height / 2, 1, 1).data]"
        self.eventually(lambda: self.browser.evaluate(pixel), [0, 255, 0, 255])
        step = self.browser.read("#view", "clientHeight")[0] * 3 // 10
        self.browser.mouse("#view", (0, -step))
        self.see('[aria-selected="true"] .label', "High")
        self.browser.mouse("#view", (0, 0), (0, -step))
        self.eventually(lambda: self.browser.evaluate(pixel), [255, 0, 0, 255])
        self.browser.wheel("#view", -1000)
        self.see_within("#legend", "1 entity")
        self.browser.click("#fit")
        self.see_within("#legend", "3 entities")

    def test_pause_step_and_resume(self):
        self.open()
        self.see(".system > :first-child", "movement", "death")
        self.browser.click("#pause")
        self.see("#pause", "Resume")
        tick = self.call("inspector.status")["tick"]
        self.browser.click("#step")
        self.see("#tick", f"{tick + 1:,}")
        self.browser.click("#pause")
        self.eventually(lambda: self.call("inspector.status")["tick"] > tick + 1, True)
        self.stop(self.process)
        self.see("body", "gone", attribute="className")

    def test_keys_reach_the_keyboard_until_the_view_loses_the_focus(self):
        def held():
            return self.live("/", "Keyboard")["down"]

        self.prefab("Level", {"Keyboard": {}})
        self.open()
        self.see_within("#keys", "game")
        self.browser.key(LEFT, down=True)
        self.browser.key(" ", down=True)
        self.eventually(held, ["ArrowLeft", "Space"])
        self.browser.key(LEFT, down=False)
        self.eventually(held, ["Space"])
        self.browser.click("#search")
        self.eventually(held, [])
