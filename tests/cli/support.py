"""A test case with a small project of its own, and ways to run the command on it."""

import json
import os
import pty
import queue
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

DIECAST = os.environ["DIECAST"]
SOURCE = Path(__file__).resolve().parents[2]
PATIENCE = 120  # seconds, after which a test is taken to hang


class Lines:
    """The lines of a running process's output."""

    def __init__(self, stream):
        self.lines = queue.Queue()
        threading.Thread(target=self._read, args=(stream,), daemon=True).start()

    def _read(self, stream):
        with stream:
            for line in stream:
                self.lines.put(line)
        self.lines.put(None)

    def next(self):
        line = self.lines.get(timeout=PATIENCE)
        assert line is not None, "the output has ended"
        return line

    def until(self, text):
        """The lines up to and including the first that holds the text."""
        seen = [self.next()]
        while text not in seen[-1]:
            seen.append(self.next())
        return seen


def request(method, id=1, **params):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params})


class ProjectTest(unittest.TestCase):
    """The scene has /Hero, and /Orc[0] and /Orc[1], which move at 1 a tick."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="diecast-cli-")
        self.addCleanup(folder.cleanup)
        self.outside = Path(folder.name)
        self.root = self.outside / "game"
        for name in ("Position", "Velocity", "Health"):
            self.write(f"schemas/{name}.json", (SOURCE / f"schemas/{name}.json").read_text())
        self.manifest()
        self.prefab("Unit", {"Position": {}, "Health": {"max": 40}}, abstract=True)
        self.prefab("Orc", {"Enemy": {}, "Health": {"max": {"$mul": 2}}, "Velocity": {"x": 64}},
                    extends="Unit")
        self.prefab("Level", {}, children={"Hero": {"extends": "Unit"},
                                           "Orc": {"extends": "Orc", "count": 2}})

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = self.outside / "draft"  # a watcher never sees half a file
        draft.write_text(content if isinstance(content, str) else json.dumps(content, indent=1),
                         encoding="utf-8")
        draft.replace(file)

    def manifest(self, **settings):
        self.write("manifest.json", {"scene": "Level", "tick_rate": 64, "labels": ["Enemy"],
                                     "systems": ["movement", "death"], **settings})

    def prefab(self, file, components, **keys):
        self.write(f"prefabs/{file}.json", {"components": components, **keys})

    def diecast(self, *words, status=0, **options):
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options = {"cwd": self.root, "stdout": subprocess.PIPE, **options}
        done = subprocess.run([DIECAST, *map(str, words)], stderr=subprocess.PIPE, encoding="utf-8",
                              timeout=PATIENCE, check=False, **options)
        self.assertEqual(done.returncode, status, f"{done.stdout}\n{done.stderr}")
        self.assertNotRegex(done.stderr, "Sanitizer|runtime error")  # those exit with 1 too
        return done

    def json(self, *words, **options):
        return json.loads(self.diecast(*words, **options).stdout)

    def start(self, *words):
        process = subprocess.Popen([DIECAST, *map(str, words)], cwd=self.root, encoding="utf-8",
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, bufsize=1)
        for cleanup in (process.stdin.close, process.wait, process.kill):
            self.addCleanup(cleanup)
        process.out, process.log = Lines(process.stdout), Lines(process.stderr)
        return process

    def on_terminal(self, *words, until=None, typed=b"", **environment):
        """All that the command writes to a terminal. It is stopped once `until` has appeared."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
        with subprocess.Popen([DIECAST, *map(str, words)], cwd=self.root, env=environment,
                              stdin=theirs, stdout=theirs, stderr=theirs) as process:
            os.close(theirs)
            watchdog = threading.Timer(PATIENCE, process.kill)
            watchdog.start()
            os.write(ours, typed)
            output = b""
            try:
                while piece := os.read(ours, 4096):
                    output += piece
                    if until and until.encode() in output:
                        process.terminate()
                        until = None
            except OSError:
                pass  # how Linux ends a terminal's output
            watchdog.cancel()
        return output.decode()
