"""Finding an entity in the page, and making room for what it shows."""

from browsed import PageTest
from inspected import NUMBER, struct
from webdriver import BACKSPACE, DOWN, END, HOME, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, SELECT_ALL, UP

SELECTED = '.row[aria-selected="true"]'
LONG = "a_very_long_name_that_fits_in_no_panel_of_this_page_however_wide_"


class Layout(PageTest):
    def open_camp(self):
        self.prefab("Level", {}, children={"Camp": {"children": {"Tent": {"count": 500}}}})
        self.open("/Camp")

    def see_selected(self, path):
        """Its row is in sight, too."""
        self.see(SELECTED, path, attribute="title")
        self.see_within("#about", f"{path} ·")
        self.eventually(lambda: self.shows_end(f"{SELECTED} bdi"), True)

    def shows_end(self, selector):
        """Whether the last character of the element's text can be seen."""
        return self.browser.evaluate("""(element => {
            const text = [...element?.childNodes ?? []].findLast(node => node.data);
            if (!text) return false;
            const range = new Range();
            range.setStart(text, text.length - 1);
            range.setEnd(text, text.length);
            const {x, y, width, height} = range.getBoundingClientRect();
            return document.elementFromPoint(x + width / 2, y + height / 2) === element;
        })(document.querySelector(arguments[0]))""", selector)

    def test_keys_move_the_selection_through_rows_that_are_out_of_sight(self):
        self.open_camp()
        page = self.browser.read("#tree", "clientHeight")[0] // 24 - 1
        for keys, path in ((RIGHT + RIGHT, "/Camp/Tent[0]"),
                           (PAGE_DOWN * 3, f"/Camp/Tent[{3 * page}]"),
                           (PAGE_UP + DOWN, f"/Camp/Tent[{2 * page + 1}]"),
                           (END + UP, "/Camp/Tent[498]"), (LEFT, "/Camp"), (HOME, "/"),
                           (DOWN + LEFT + END, "/Camp")):
            self.browser.type("#tree", keys)
            self.see_selected(path)
        self.see(".row .label", "Level", "Camp")

    def test_the_selection_outlasts_a_search_and_a_reload_of_the_page(self):
        self.open_camp()
        self.browser.type("#search", "[400]")
        self.see(".row .label", "/Camp/Tent[400]")
        self.select("/Camp/Tent[400]")
        self.browser.type("#search", SELECT_ALL + BACKSPACE)
        self.see(f"{SELECTED} .label", "Tent[400]")
        self.see_selected("/Camp/Tent[400]")
        self.browser.send("/refresh")
        self.see_selected("/Camp/Tent[400]")

    def test_a_space_may_follow_a_querys_sign(self):
        self.open()
        self.call("entity.enable", entity="/Orc[1]", component="Velocity", enabled=False)
        self.browser.type("#query", "! Enemy")
        self.eventually(lambda: sorted(self.browser.read(".row .label")), ["/", "/Hero"])
        self.browser.type("#query", SELECT_ALL + "~ Velocity")
        self.see(".row .label", "/Orc[1]")

    def test_long_names_show_their_ends(self):
        self.write("schemas/Long.json", struct(**{LONG + "x": NUMBER}))
        self.prefab("Level", {}, children={LONG: {"count": 1, "components": {"Long": {}}}})
        self.open(f"/{LONG}[0]")
        self.assertTrue(self.shows_end(".field > label"))
        self.browser.type("#search", "[0]")
        self.see(".row .label", f"/{LONG}[0]")
        self.assertTrue(self.shows_end(".row .label bdi"))

    def test_panels_are_resized_and_stay_so(self):
        def sizes():
            return [self.box("nav")["width"], self.box("aside")["width"], self.box("footer")["height"]]

        self.open()
        before = sizes()
        self.browser.mouse("#nav-splitter", (0, 0), (100, 0))
        self.browser.mouse("#footer-splitter", (0, 0), (0, -100))
        self.browser.type("#aside-splitter", LEFT * 5)
        after = sizes()
        for old, new in zip(before, after):
            self.assertAlmostEqual(new - old, 100, delta=4)
        self.browser.send("/refresh")
        self.eventually(sizes, after)

    def test_a_smaller_window_shows_as_much_of_the_world(self):
        self.prefab("Level", {}, children={
            "Dot": {"count": 9, "components": {"Position": {"x": {"$step": [0, 10]}}}}})
        self.open()
        self.see_within("#legend", "grid 10 · 9 entities")
        self.addCleanup(self.browser.resize)
        self.browser.resize(640, 500)
        self.see_within("#legend", "grid 100 · 9 entities")

    def test_a_new_report_starts_at_its_top(self):
        self.open()
        self.prefab("Bad", {f"First{i}": {} for i in range(40)})
        self.see_within("#report", "First39")
        self.assertGreater(self.browser.evaluate(
            "(panel => (panel.scrollTop = 300, panel.scrollTop))(document.getElementById('report-panel'))"), 0)
        self.prefab("Bad", {f"Second{i}": {} for i in range(40)})
        self.see_within("#report", "Second39")
        self.see("#report-panel", 0, attribute="scrollTop")

    def test_a_warning_without_a_place_is_labelled(self):
        self.prefab("Stray", {"Position": {}})
        self.open()
        self.call("entity.spawn", prefab="Stray")
        (self.root / "prefabs/Stray.json").unlink()
        self.see_within("#report", "orphaned-instances")
        self.see("#report .warning", "warning: ")
