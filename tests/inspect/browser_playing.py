"""Playing with the mouse, and the text of a Shape."""

from browsed import PageTest
from inspected import NUMBER, STRING, struct
from support import SOURCE
from webdriver import SHIFT

LIT = """[...view.getContext('2d').getImageData(0, 0, view.width, view.height).data]
         .filter((value, index) => index % 4 == 1 && value > 200).length"""


class Playing(PageTest):
    def test_clicks_go_to_the_game_unless_shift_is_held_or_it_is_paused(self):
        self.write("schemas/Pointer.json", (SOURCE / "schemas/Pointer.json").read_text())
        self.manifest(systems=["pointer_clicks"], tick_rate=0.001)
        self.prefab("Level", {"Pointer": {}}, children={
            "Ball": {"components": {"Position": {"x": 30, "y": 7}, "Shape": {"radius": 1}}}})
        self.open()
        self.see_within("#mouse", "game")
        self.see_within("#legend", "1 entity")
        self.browser.mouse("#view", (0, 0))
        self.browser.mouse("#view", (0, -100), button=2)
        self.eventually(lambda: [click["button"] for click in self.live("/", "Pointer")["queue"]], ["left", "right"])
        self.see_live("/", "Pointer", "down", [])
        pointer = self.live("/", "Pointer")
        self.assertAlmostEqual(pointer["queue"][0]["x"], 30, 1)
        self.assertAlmostEqual(pointer["queue"][0]["y"], 7, 1)
        self.assertTrue(pointer["over"] and pointer["y"] > 7.1)
        self.see("#name", "Nothing is selected")
        self.browser.key(SHIFT, down=True)
        self.browser.mouse("#view", (0, 0))
        self.browser.key(SHIFT, down=False)
        self.see("#name", "Ball")
        self.select("/")
        self.see_live("/", "Pointer", "over", False)
        self.pause()
        self.browser.mouse("#view", (0, 0))
        self.see("#name", "Ball")
        self.assertEqual(len(self.live("/", "Pointer")["queue"]), 2)

    def test_text_is_drawn_and_can_be_picked(self):
        self.write("schemas/Shape.json", struct(text=STRING, text_size=NUMBER, color=STRING))
        self.prefab("Level", {}, children={"Sign": {"components": {
            "Position": {}, "Shape": {"text": "<img src=x>", "color": "#00ff00"}}}})
        self.open()
        self.eventually(lambda: self.browser.evaluate(LIT) > 2000, True)
        self.browser.mouse("#view", (120, 0))
        self.see("#name", "Sign")
        self.assertEqual(len(self.browser.read("img")), 1)
