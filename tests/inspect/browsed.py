"""A test case that uses its project's inspector in Chromium. All share one browser."""

import atexit
import functools

from inspected import InspectedTest
from webdriver import ENTER, SELECT_ALL, Browser


def editor(field):
    return f"[id='field:{field}']"


def beside(field, part):
    """A part of a field's row, such as its ".reset"."""
    return f"[data-field='{field}'] {part}"


MAX = editor("Health.max")


@functools.cache
def shared_browser():
    browser = Browser()
    atexit.register(browser.close)
    return browser


class PageTest(InspectedTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = shared_browser()

    def tearDown(self):
        self.browser.send("/actions", "DELETE")
        self.browser.visit("about:blank")
        self.assertEqual(self.browser.errors(), [])

    def open(self, selected=None, *options):
        self.inspect("--watch", *options)
        self.browser.visit(self.address)
        if selected:
            self.select(selected)

    def select(self, path):
        self.browser.click(f'.row[title="{path}"]')
        self.see_within("#about", f"{path} ·")

    def see(self, selector, *expected, attribute="textContent"):
        self.eventually(lambda: self.browser.read(selector, attribute), list(expected))

    def see_within(self, selector, text):
        self.eventually(lambda: text in "".join(self.browser.read(selector)), True)

    def enter(self, field, text):
        self.browser.type(editor(field), SELECT_ALL + text + ENTER)

    def enter_json(self, field, text):
        self.browser.click(beside(field, ".raw"))
        self.enter(field, text)

    def choose(self, button, search):
        """Opens a picker, and takes its best match."""
        self.browser.click(button)
        self.browser.type(".picker input", search + ENTER)
        self.see(".picker")

    def see_live(self, entity, component, field, expected):
        self.eventually(lambda: self.live(entity, component)[field], expected)

    def box(self, selector):
        return self.browser.evaluate(
            "document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def pause(self):
        self.browser.click("#pause")
        self.see("#pause", "Resume")
