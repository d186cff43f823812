"""A test case that works in a copy of the released project, and compares with released results.

The results in 1.0.0/expected are the released command's. To add one, run its test with DIECAST set
to that command and RECORD=1, which writes only the files that are missing.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

DIECAST = os.environ["DIECAST"]
RECORD = os.environ.get("RECORD") == "1"
RELEASE = Path(__file__).resolve().parent / "1.0.0"
PATIENCE = 120  # seconds, after which a test is taken to hang

# Members that are promised to be there, but not to hold the same.
UNPROMISED = {"message", "seconds"}

# Output may gain members, but not below these, which hold the project's own data.
DATA = {"components", "children", "value", "stated", "before", "after"}


def differences(expected, actual, path="", is_data=False):
    if isinstance(expected, dict) and isinstance(actual, dict):
        if is_data:
            yield from (f"{path}/{key} is new" for key in actual if key not in expected)
        for key, value in expected.items():
            if key not in actual:
                yield f"{path}/{key} is gone"
            elif is_data or key not in UNPROMISED:
                holds_data = key in DATA and not (key == "components" and isinstance(value, list))
                yield from differences(value, actual[key], f"{path}/{key}", is_data or holds_data)
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, pair in enumerate(zip(expected, actual)):
            yield from differences(*pair, f"{path}/{index}", is_data)
    elif expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
        yield f"{path} is {actual!r:.300}, not {expected!r:.300}"


def with_sorted_changes(results):
    """A report lists its edited values in no promised order."""
    if isinstance(results, list):
        return [with_sorted_changes(result) for result in results]
    if isinstance(results, dict) and "spawned" in results and "changes" in results:
        return {**results, "changes": sorted(results["changes"], key=lambda change: (change["prefab"], change["field"]))}
    return results


def with_numbered_ids(value):
    """The form of an id is not promised, so each becomes its place among those seen."""
    seen = {}
    return json.loads(re.sub(r'"#[^"]+"', lambda id: f'"#{seen.setdefault(id[0], len(seen))}"',
                             json.dumps(value, sort_keys=True)))


def lines_of(value, indent=""):
    """JSON with about one entity a line."""
    flat = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    inner = indent + " "
    if len(flat) > 200 and isinstance(value, list):
        return "[\n" + ",\n".join(inner + lines_of(item, inner) for item in value) + "]"
    if len(flat) > 200 and isinstance(value, dict) and not {"id", "field", "code"} & set(value):
        return "{\n" + ",\n".join(f"{inner}{json.dumps(key)}:{lines_of(item, inner)}"
                                  for key, item in value.items()) + "}"
    return flat


class Server:
    """`diecast run --rpc`."""

    def __init__(self, folder, options):
        self.process = subprocess.Popen([DIECAST, "run", "--rpc", *map(str, options)], cwd=folder,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.DEVNULL, encoding="utf-8", bufsize=1)

    def send(self, line):
        print(line, file=self.process.stdin)
        return json.loads(self.process.stdout.readline())

    def ask(self, method, **params):
        return self.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))

    def call(self, method, **params):
        answer = self.ask(method, **params)
        assert "result" in answer, answer
        return answer["result"]

    def stop(self):
        self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == 0


class ReleaseTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="diecast-compat-")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name, "project")
        shutil.copytree(RELEASE / "project", self.root)
        self.use_plugin("RELEASED_PLUGIN")

    def use_plugin(self, variable):
        plugin = Path(os.environ[variable])
        shutil.copy(plugin, self.root / f"libcompat{plugin.suffix}")

    def apply_edits(self):
        shutil.copytree(RELEASE / "edits", self.root, dirs_exist_ok=True)

    def diecast(self, *words, status=0):
        done = subprocess.run([DIECAST, *map(str, words)], cwd=self.root, stdin=subprocess.DEVNULL,
                              capture_output=True, encoding="utf-8", timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}\n{done.stderr}")
        self.assertNotRegex(done.stderr, "Sanitizer|runtime error")  # those exit with 1 too
        return done.stdout

    def json(self, *words, status=0):
        return json.loads(self.diecast(*words, status=status))

    def serve(self, *options):
        server = Server(self.root, options)
        self.addCleanup(server.stop)
        return server

    def assert_as_released(self, name, result):
        file = RELEASE / "expected" / f"{name}.json"
        result = with_numbered_ids(result)
        if RECORD and not file.exists():
            file.write_text(lines_of(result) + "\n", encoding="utf-8")
        released = json.loads(file.read_text(encoding="utf-8"))
        found = list(differences(with_sorted_changes(released), with_sorted_changes(result)))
        self.assertFalse(found, "\n".join([f"unlike {file.name}:", *found[:20]]))
