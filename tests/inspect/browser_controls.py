"""The control that each type of field has."""

from browsed import MAX, PageTest, beside, editor
from inspected import NUMBER, STRING, struct
from webdriver import BACKSPACE, DOWN, END, ENTER, ESCAPE, HOME, SELECT_ALL, SHIFT, UP

INTEGER = {"type": "integer"}
MARKUP = "<img src=x onerror=alert(1)>"


def list_of(item, **keywords):
    return {"type": "array", "items": item, **keywords}


def map_of(item):
    return {"type": "object", "additionalProperties": item}


def handle(field):
    return f"label[for='field:{field}']"


class Controls(PageTest):
    def open_kit(self, values, **fields):
        self.manifest(format=2)
        self.write("schemas/Kit.json", struct(**fields))
        self.prefab("Level", {"Kit": values}, children={"Hero": {"extends": "Unit"}, "Orc": {"extends": "Orc"}})
        self.open("/")

    def see_kit(self, field, expected):
        self.see_live("/", "Kit", field, expected)

    def test_rows_of_a_list_are_edited_added_and_removed(self):
        big = 2**64 - 1
        row = struct(name=STRING, id={**INTEGER, "format": "uint64", "default": 7})
        self.open_kit({"rows": [{"name": 'a,"]:', "id": big}, {"name": "b"}]}, rows=list_of(row))
        self.see(editor("Kit.rows.0.name"), 'a,"]:', attribute="value")
        self.browser.click(editor("Kit.rows:add"))
        self.enter("Kit.rows.2.name", "c")
        self.browser.click(editor("Kit.rows.1:remove"))
        self.see_kit("rows", [{"name": 'a,"]:', "id": big}, {"name": "c", "id": 7}])
        self.see(editor("Kit.rows:fold"), "2 items")
        self.enter("Kit.rows.1.id", '{"$mul": 2}')
        self.see_within(beside("Kit.rows", ".error"), "stated whole")
        self.browser.type(editor("Kit.rows.1.id"), ESCAPE)
        self.browser.click(beside("Kit.rows", ".reset"))
        self.see(editor("Kit.rows.1.name"), "b", attribute="value")

    def test_a_row_that_the_schema_refuses_waits_to_be_filled_in(self):
        self.open_kit({"tags": ["a"]}, tags=list_of({**STRING, "minLength": 1}, minItems=1))
        self.browser.click(editor("Kit.tags:add"))
        self.see_within(beside("Kit.tags", ".error"), "Kit.tags")
        self.enter("Kit.tags.1", "b")
        self.see_kit("tags", ["a", "b"])
        self.see(beside("Kit.tags", ".error"), "")
        self.browser.click(editor("Kit.tags.0:remove"))
        self.see(editor("Kit.tags.0"), "b", attribute="value")
        self.browser.click(editor("Kit.tags.0:remove"))
        self.browser.click(".give-up")
        self.see(editor("Kit.tags.0"), "b", attribute="value")

    def test_a_keyed_row_waits_for_a_key_of_its_own(self):
        row = struct(item={"enum": ["coin", "gem"]}, weight={**INTEGER, "default": 1})
        self.open_kit({"drops": [{"item": "coin"}]}, drops=list_of(row, **{"x-key": "item"}))
        self.browser.click(editor("Kit.drops:add"))
        self.see_within(beside("Kit.drops", ".error"), "Kit.drops")
        self.browser.click(editor("Kit.drops.1.item") + " > :last-child")
        self.see(beside("Kit.drops", ".error"), "")
        self.browser.mouse(handle("Kit.drops.1.weight"), (0, 0), (6, 0), (12, 0))
        self.see_kit("drops", [{"item": "coin", "weight": 1}, {"item": "gem", "weight": 5}])

    def test_an_edit_of_a_maps_entry_leaves_the_others_to_the_game(self):
        self.open_kit({"odds": {"gold": 1, "gem": 2}}, odds=map_of(INTEGER))
        self.browser.type(editor("Kit.odds.gold"), SELECT_ALL + '{"$add": 4}')
        self.call("entity.set", entity="/", component="Kit", value={"odds": {"gem": 3}})
        self.browser.type(editor("Kit.odds.gold"), ENTER)
        self.see_kit("odds", {"gold": 5, "gem": 3})
        for key in ("$mul", MARKUP):
            self.browser.type(editor("Kit.odds:add"), key + ENTER)
            self.see(handle(f"Kit.odds.{key}"), key)
        self.browser.click(editor("Kit.odds.gem:remove"))
        self.see_kit("odds", {"gold": 5, "$mul": 0, MARKUP: 0})
        self.browser.type(editor("Kit.odds:add"), "gold" + ENTER)
        self.see_within(beside("Kit.odds", ".error"), "already")

    def test_a_long_list_starts_folded_and_comes_in_pages(self):
        self.open_kit({"many": list(range(20000))}, many=list_of(INTEGER), pair=list_of(NUMBER, minItems=2, maxItems=2))
        self.see(editor("Kit.many:fold"), "20,000 items")
        self.see(beside("Kit.many", ".member"))
        self.browser.click(editor("Kit.many:fold"))
        self.browser.click(".more")
        self.enter("Kit.many.99", "-1")
        self.see_kit("many", [*range(99), -1, *range(100, 20000)])
        self.assertEqual(len(self.browser.read(beside("Kit.many", ".member"))), 100)
        self.enter("Kit.pair.1", "2")
        self.see_kit("pair", [0, 2])
        self.see(beside("Kit.pair", ":is(.add, .remove)"))

    def test_a_number_is_dragged_by_its_label_and_stepped_by_keys(self):
        self.open("/Hero")
        self.browser.mouse(handle("Health.max"), (0, 0), (15, 0), (30, 0))
        self.see_live("/Hero", "Health", "max", 50)
        self.see(".text:focus")
        self.browser.mouse(handle("Position.x"), (0, 0), (-21, 0))
        self.see(editor("Position.x"), "-0.07", attribute="value")
        self.browser.type(MAX, UP + UP + DOWN + SHIFT + UP)
        self.see_live("/Hero", "Health", "max", 60)
        self.browser.mouse(handle("Health.max"), (0, 0), (-300, 0))
        self.see_live("/Hero", "Health", "max", 1)

    def test_bounds_give_a_slider_that_keeps_within_them(self):
        self.open_kit({}, share={**NUMBER, "exclusiveMinimum": 0, "maximum": 1, "default": 0.5},
                      fives={**INTEGER, "minimum": 1, "exclusiveMaximum": 50, "multipleOf": 5, "default": 10},
                      open={**INTEGER, "minimum": 0})
        for field, least, most in (("share", "0.01", "1"), ("fives", "5", "45")):
            for key, expected in ((HOME, least), (END, most)):
                self.browser.type(beside(f"Kit.{field}", "[type=range]"), key)
                self.see(editor(f"Kit.{field}"), expected, attribute="value")
                self.see_kit(field, float(expected))
        self.browser.mouse(beside("Kit.fives", "[type=range]"), (0, 0))
        self.see_kit("fives", 25)
        self.see(beside("Kit.open", "[type=range]"))

    def test_a_colour_has_a_picker_that_keeps_its_alpha(self):
        self.open_kit({"color": "red", "glow": "#11223380", "word": "red"}, color=STRING, glow=STRING, word=STRING)
        self.see("[type=color]:not([hidden])", "#ff0000", "#112233", attribute="value")
        self.browser.evaluate("""(swatch => {
            swatch.value = "#00ff00";
            swatch.dispatchEvent(new Event("input"));
        })(document.querySelector(arguments[0]))""", beside("Kit.glow", "[type=color]"))
        self.see_kit("glow", "#00ff0080")

    def test_a_reference_is_picked_from_those_that_fit(self):
        self.prefab("Rock", {}, description=MARKUP)
        self.open_kit({}, any={**STRING, "format": "prefab"}, foe={**STRING, "format": "prefab", "x-has": "Health"},
                      aim={**STRING, "format": "entity", "x-has": ["Health"]})
        for field, names in (("any", ["Level", "Orc", "Rock"]), ("foe", ["Orc"]), ("aim", ["/Hero", "/Orc"])):
            self.browser.click(beside(f"Kit.{field}", ".pick"))
            self.eventually(lambda: sorted(self.browser.read(".option b")), names)
            self.browser.type(".picker input", ESCAPE)
        self.choose(beside("Kit.any", ".pick"), "onerror")
        self.choose(beside("Kit.aim", ".pick"), "her")
        hero = self.call("entity.get", entity="/Hero")["id"]
        self.eventually(lambda: self.live("/", "Kit"), {"any": "Rock", "foe": None, "aim": hero})
        stray = self.call("entity.spawn", prefab="Orc")
        self.choose(beside("Kit.aim", ".pick"), stray)
        self.see_kit("aim", stray)
        self.enter("Kit.any", BACKSPACE)
        self.see_kit("any", None)

    def test_a_union_has_a_menu_and_an_optional_a_checkbox(self):
        effect = {"oneOf": [struct(kind={"const": "rest"}),
                            struct(kind={"const": "burn"}, heat={**INTEGER, "default": 2}, spreads={"type": "boolean"})]}
        self.open_kit({}, effect=effect, effects=list_of(effect), uses={"type": ["integer", "null"], "minimum": 3},
                      spare=map_of({"type": ["integer", "null"]}))
        self.browser.click(editor("Kit.effect") + " > :last-child")
        self.see_kit("effect", {"kind": "burn", "heat": 2, "spreads": False})
        self.enter("Kit.effect.heat", "9")
        self.browser.click(editor("Kit.effect.spreads"))
        self.see_kit("effect", {"kind": "burn", "heat": 9, "spreads": True})
        self.browser.click(editor("Kit.effects:add"))
        self.see_kit("effects", [{"kind": "rest"}])
        for expected in (3, None):
            self.browser.click(editor("Kit.uses?"))
            self.see_kit("uses", expected)
        self.browser.type(editor("Kit.spare:add"), "a" + ENTER)
        self.see_kit("spare", {"a": 0})

    def test_a_new_entry_that_would_be_null_waits_for_its_value(self):
        self.open_kit({}, drops=map_of({**STRING, "format": "prefab"}))
        self.browser.type(editor("Kit.drops:add"), "rare" + ENTER)
        self.see_within(beside("Kit.drops", ".error"), "a value")
        self.choose(beside("Kit.drops", ".pick"), "orc")
        self.see_kit("drops", {"rare": "Orc"})
        self.see(beside("Kit.drops", ".error"), "")
