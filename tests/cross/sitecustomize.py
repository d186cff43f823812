"""Lets the Python tests drive a build for another system. python.cmake has each of them load this.

A program of the build is started through the emulator, and what skipped.txt lists is skipped.
"""

import fnmatch
import os
import signal
import subprocess
import unittest
from pathlib import Path

EMULATOR = os.environ["CROSS_EMULATOR"].split(";")
BUILD = os.environ["CROSS_BUILD"]


def skipped():
    """Each pattern of test ids, with the reason that heads its paragraph."""
    text = Path(__file__).with_name("skipped.txt").read_text(encoding="utf-8")
    paragraphs = [paragraph.splitlines() for paragraph in text.split("\n\n")]
    return {pattern: lines[0].lstrip("# ") for lines in paragraphs for pattern in lines[1:]
            if not pattern.startswith("#")}


def start(self, words, *others, original=subprocess.Popen.__init__, **options):
    is_built = not isinstance(words, str) and str(words[0]).startswith(BUILD)
    original(self, [*EMULATOR, *words] if is_built else words, *others, **options)


def run(self, result=None, original=unittest.TestCase.run):
    for pattern, reason in skipped().items():
        if fnmatch.fnmatchcase(self.id(), pattern):
            self.setUp = lambda reason=reason: self.skipTest(reason)
    return original(self, result)


def send_signal(self, number, original=subprocess.Popen.send_signal):
    """Windows has no SIGTERM. Wine turns SIGINT into Ctrl+C."""
    original(self, signal.SIGINT if number == signal.SIGTERM else number)


def as_uri(self, original=Path.as_uri):
    """As VS Code writes it on Windows."""
    return original(self).replace("file://", "file:///z%3A", 1)


subprocess.Popen.__init__ = start
if EMULATOR == ["wine"]:
    unittest.TestCase.run = run
    Path.as_uri = as_uri
    subprocess.Popen.send_signal = send_signal
