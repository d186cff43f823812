"""Editing the selected entity's values in the page."""

from browsed import MAX, PageTest, beside, editor
from inspected import NUMBER, struct
from webdriver import BACKSPACE, ENTER, SELECT_ALL

SPEED = editor("Velocity.x")


class Fields(PageTest):
    def test_typing_that_is_taken_back_leaves_the_field_following(self):
        self.open("/Hero")
        self.browser.type(MAX, "1" + BACKSPACE)
        self.call("entity.set", entity="/Hero", component="Health", value={"max": 7})
        self.browser.click("#name")
        self.see(MAX, "7", attribute="value")
        self.prefab("Unit", {"Position": {}, "Health": {"max": 150}}, abstract=True)
        self.see(MAX, "150", attribute="value")
        self.call("entity.set", entity="/Hero", component="Health", value={"max": 8})
        self.see(MAX, "8", attribute="value")
        self.browser.click(beside("Health.max", ".reset"))
        self.see_live("/Hero", "Health", "max", 150)

    def test_a_typed_value_applies_before_step_and_resume(self):
        self.open("/Orc[0]")
        self.pause()
        start = self.live("/Orc[0]", "Position")["x"]
        self.browser.type(SPEED, SELECT_ALL + "640")
        self.browser.click("#step")
        self.see_live("/Orc[0]", "Position", "x", start + 10)
        self.browser.type(SPEED, SELECT_ALL + "0")
        self.browser.click("#pause")
        self.see_within("#state", "Running")
        self.assertEqual(self.live("/Orc[0]", "Position")["x"], start + 10)

    def test_an_operator_applies_once(self):
        self.open("/Hero")
        self.enter("Health.max", '{"$mul": 2}')
        self.see(MAX, "80", attribute="value")
        self.enter("Health.current", "1")
        self.see_live("/Hero", "Health", "current", 1)
        self.assertEqual(self.live("/Hero", "Health")["max"], 80)

    def test_typing_outlasts_a_component_that_comes_or_goes(self):
        self.open("/Orc[0]")
        self.browser.type(MAX, SELECT_ALL + "12")
        self.call("entity.remove", entity="/Orc[0]", component="Enemy")
        self.call("entity.set", entity="/Orc[0]", component="Keyboard", value={})
        self.see(".component h3", "Health", "Keyboard", "Position", "Velocity")
        self.browser.type(f"{MAX}:focus", "3" + ENTER)
        self.see_live("/Orc[0]", "Health", "max", 123)

    def test_an_unstated_value_outside_the_bounds_can_be_put_back(self):
        self.write("schemas/Gun.json", struct(
            ammo={"type": "integer", "minimum": 1}, name={"type": "string", "pattern": "^x"},
            modes={"type": "array", "items": NUMBER, "minItems": 1}))
        self.prefab("Level", {"Gun": {}})
        self.open("/")
        for field, text, unstated in (("ammo", "5", 0), ("name", "x", ""), ("modes", "[1]", [])):
            (self.enter_json if field == "modes" else self.enter)(f"Gun.{field}", text)
            self.see(".differs > label", field)
            self.browser.click(beside(f"Gun.{field}", ".reset"))
            self.see(".differs > label")
            self.assertEqual(self.live("/", "Gun")[field], unstated)

    def test_a_refusal_is_told_after_leaving_for_another_entity(self):
        self.open()
        for text in ("-1", "oops", "-1" + ENTER):
            self.select("/Hero")
            self.browser.type(MAX, SELECT_ALL + text)
            self.select("/Orc[0]")
            self.see_within("#notices", "Health.max of /Hero")
            self.browser.click(".notice")
            self.see(".notice")
        self.assertEqual(self.live("/Hero", "Health")["max"], 40)

    def test_numbers_need_not_be_spelt_as_in_json(self):
        self.write("schemas/Mix.json", struct(one=NUMBER, any={}))
        self.prefab("Level", {"Mix": {}})
        self.open("/")
        self.enter("Mix.one", ".5")
        self.enter("Mix.any", '[-.25, 5., +2, 007, 0, 100, .5e1, "\\" .5"]')
        self.eventually(lambda: self.live("/", "Mix"),
                        {"one": 0.5, "any": [-0.25, 5, 2, 7, 0, 100, 5, '" .5']})
        self.enter("Mix.one", ".")
        self.see_within(beside("Mix.one", ".error"), "JSON")

    def test_a_name_with_a_dot_is_not_a_structs_member(self):
        self.write("schemas/Odd.json", struct(a=struct(b=NUMBER), **{"a.b": {"type": "string"}}))
        self.prefab("Level", {"Odd": {}})
        self.open("/")
        self.see(".field > label", "a.b", '"a.b"')
        self.enter("Odd.a.b", "1")
        self.enter('Odd."a.b"', "two")
        self.see(".differs > label", "a.b", '"a.b"')
        self.browser.click(beside("Odd.a.b", ".reset"))
        self.eventually(lambda: self.live("/", "Odd"), {"a": {"b": 0}, "a.b": "two"})

    def test_a_dead_entity_cannot_be_edited(self):
        self.open("/Hero")
        self.call("entity.destroy", entity="/Hero")
        self.see_within("#about", "destroyed")
        self.browser.mouse(".component h3 input", (0, 0))
        self.see(".component h3 input", True, True, attribute="checked")
        self.see("#entity :enabled")

    def test_a_row_that_has_just_died_does_not_stain_the_living(self):
        self.open("/Hero")
        doomed = self.call("entity.get", entity="/Orc[1]")["id"]
        # In one task, so that the tree cannot drop the row in between.
        self.browser.evaluate("""(() => {
            const request = new XMLHttpRequest();
            request.open("POST", "rpc", false);
            request.setRequestHeader("Content-Type", "application/json");
            request.send(JSON.stringify(
                {jsonrpc: "2.0", method: "entity.destroy", params: {entity: "/Orc[1]"}}));
            document.querySelector('.row[title="/Orc[1]"]')
                .dispatchEvent(new MouseEvent("mousedown", {bubbles: true}));
        })()""")
        self.see_within("#about", "destroyed")
        self.see("#name", doomed)
        self.see(".component")
        self.select("/Hero")
        self.enter("Health.max", "9")
        self.see_live("/Hero", "Health", "max", 9)
