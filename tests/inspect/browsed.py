"""A test case that uses its project's inspector in Chromium. All share one browser."""

import atexit
import functools

from inspected import InspectedTest
from webdriver import ENTER, SELECT_ALL, Browser


def editor(field):
    return f"[id='field:{field}']"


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

    def open(self, selected=None):
        self.inspect("--watch")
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

    def see_live(self, entity, component, field, expected):
        self.eventually(lambda: self.live(entity, component)[field], expected)

    def box(self, selector):
        return self.browser.evaluate(
            "document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def pause(self):
        self.browser.click("#pause")
        self.see("#pause", "Resume")
