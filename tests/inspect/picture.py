#!/usr/bin/env python3
"""Takes a picture of the inspector on a project, as for docs/inspector.png. It changes no file of the project."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
os.environ.setdefault("DIECAST", str(SOURCE / "build/diecast"))
sys.path.append(str(SOURCE / "tests/cli"))

from support import DIECAST, Lines
from webdriver import BACKSPACE, ENTER, SELECT_ALL, Browser

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("project")
parser.add_argument("picture", type=Path)
parser.add_argument("--call", nargs=2, action="append", default=[], metavar=("METHOD", "PARAMS"),
                    help="a call of the RPC, made first")
parser.add_argument("--select", metavar="SEARCH", help="selects the first entity that this finds")
parser.add_argument("--query", default="", help="narrows that search, as in the page")
parser.add_argument("--set", nargs=2, action="append", default=[], metavar=("FIELD", "TEXT"))
parser.add_argument("--plot", action="append", default=[], metavar="FIELD")
parser.add_argument("--seconds", type=float, default=2, help="for which the game then runs")
parser.add_argument("--click", action="append", default=[], metavar="SELECTOR", help="clicked last")
options = parser.parse_args()


def pose(browser: Browser) -> None:
    browser.resize(1520, 1140)
    for method, params in options.call:
        browser.evaluate("import('./rpc.js').then(rpc => rpc.call(...arguments))", method, json.loads(params))
    if options.select:
        browser.type("#search", options.select)
        browser.type("#query", options.query + " ")
        browser.find("#matches:not(:empty)")
        time.sleep(0.5)
        browser.click(".row")
        for box in ("#query", "#search"):
            browser.type(box, SELECT_ALL + BACKSPACE)
    for field, text in options.set:
        browser.type(f"[id='field:{field}']", SELECT_ALL + text + ENTER)
    for field in options.plot:
        browser.click(f"[data-field='{field}'] .watch")
    browser.evaluate("document.querySelector('aside').scrollTo(0, 0)")
    browser.click("#pause")
    time.sleep(options.seconds)
    for selector in ("#pause", "#fit", *options.click):
        browser.click(selector)
    time.sleep(1)


# With --rpc the world starts paused, and ends with its input.
game = subprocess.Popen([DIECAST, "run", options.project, "--inspect", "--watch", "--rpc"], encoding="utf-8",
                        stdin=subprocess.PIPE, stderr=subprocess.PIPE)
address = Lines(game.stderr).until("http://")[-1].split()[-1]
page = Browser()
try:
    page.visit(address)
    page.find("#pause.paused")
    pose(page)
    options.picture.write_bytes(page.screenshot())
finally:
    page.close()
    game.stdin.close()
    game.wait()
