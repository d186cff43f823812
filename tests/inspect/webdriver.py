"""Headless Chromium, through as much of WebDriver as the tests need."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess

from support import PATIENCE, Lines

ENTER, ESCAPE, LEFT, DOWN = "\ue007", "\ue00c", "\ue012", "\ue015"
BACKSPACE, UP, RIGHT = "\ue003", "\ue013", "\ue014"
PAGE_UP, PAGE_DOWN, END, HOME = "\ue00e", "\ue00f", "\ue010", "\ue011"
SHIFT = "\ue008"
SELECT_ALL = "\ue009a\ue000"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1440,960"]


class Browser:
    def __init__(self):
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE,
                                       encoding="utf-8")
        try:
            self.port = int(re.findall(r"\d+", Lines(self.driver.stdout).until("successfully")[-1])[-1])
            options = {"binary": shutil.which("chromium"),
                       "args": FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])}
            wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"},
                      "timeouts": {"implicit": PATIENCE * 1000}}
            self.session = "/session"
            self.session += "/" + self.send("", capabilities={"alwaysMatch": wanted})["sessionId"]
        except BaseException:
            self.driver.kill()
            raise

    def close(self):
        try:
            self.send("", "DELETE")
        finally:
            self.driver.terminate()
            self.driver.wait()

    def send(self, path, verb="POST", **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=2 * PATIENCE)
        try:
            connection.request(verb, self.session + path, json.dumps(body) if verb == "POST" else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value["message"]
        return value

    def visit(self, url):
        self.send("/url", url=url)

    def resize(self, width=1440, height=960):
        self.send("/window/rect", width=width, height=height)

    def evaluate(self, expression, *arguments):
        return self.send("/execute/sync", script=f"return {expression}", args=arguments)

    def read(self, selector, attribute="textContent"):
        """An attribute of every element that matches."""
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])",
                             selector, attribute)

    def find(self, selector):
        """Waits for the element."""
        return self.send("/element", using="css selector", value=selector)

    def _act_on(self, selector, action, **body):
        (element,) = self.find(selector).values()
        self.send(f"/element/{element}/{action}", **body)

    def click(self, selector):
        self._act_on(selector, "click")

    def type(self, selector, text):
        self._act_on(selector, "value", text=text)

    def mouse(self, selector, *points, button=0):
        """Presses at the first point and lets go at the last, measured from the element's centre."""
        origin = self.find(selector)
        first, *rest = [{"type": "pointerMove", "origin": origin, "x": x, "y": y} for x, y in points]
        steps = [first, {"type": "pointerDown", "button": button}, *rest,
                 {"type": "pointerUp", "button": button}]
        self.send("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def wheel(self, selector, distance):
        step = {"type": "scroll", "origin": self.find(selector), "x": 0, "y": 0, "deltaX": 0,
                "deltaY": distance}
        self.send("/actions", actions=[{"type": "wheel", "id": "wheel", "actions": [step]}])

    def key(self, key, down):
        step = {"type": "keyDown" if down else "keyUp", "value": key}
        self.send("/actions", actions=[{"type": "key", "id": "keyboard", "actions": [step]}])

    def errors(self):
        """Uncaught exceptions and breaches of the page's policy, since the last call."""
        return [entry["message"] for entry in self.send("/se/log", type="browser")
                if entry["source"] != "network"]

    def screenshot(self):
        return base64.b64decode(self.send("/screenshot", "GET"))
