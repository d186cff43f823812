"""Plugins as compilers and linkers really leave them, and their copies, in a running command."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "runtime/include"
PAGE = 4096
SOURCE = """
#include <diecast/diecast.h>

inline int &amount() {
    static int value = AMOUNT;
    return value;
}

// Pages of code, of relocations and of symbols.
template <int N> int count(int n) { return n + count<N - 1>(n); }
template <> int count<0>(int) { return 0; }

DC_PLUGIN(world) {
    const dc_system_desc set = {
        .size = sizeof set,
        .name = "set",
        .needs = DC_NEEDS({DC_WRITE_FIELD("Tally", "value", DC_KIND_INT32)}),
        .entity = [](const dc_call *, dc_entity, void *const *data) {
            *static_cast<int *>(data[0]) = amount() + count<300>(0);
        }};
    return dc_system_register(world, &set);
}
"""


def build(amount, *options):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["c++", "-std=c++20", "-shared", "-fPIC", f"-I{INCLUDE}", f"-DAMOUNT={amount}",
                        *options, "-xc++", "-", "-o", f"{folder}/lib.so"],
                       input=SOURCE, text=True, check=True)
        return Path(folder, "lib.so").read_bytes()


class PluginBuilds(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.first = build(1)

    def setUp(self):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        for folder in ("schemas", "prefabs", "tmp"):
            (self.root / folder).mkdir()
        for file, content in {
                "manifest.json": {"scene": "Scene", "plugins": ["libgame"], "systems": ["set"]},
                "schemas/Tally.json": {"properties": {"value": {"type": "integer"}}},
                "prefabs/Scene.json": {"components": {"Tally": {}}}}.items():
            (self.root / file).write_text(json.dumps(content))
        (self.root / "libgame.so").write_bytes(self.first)
        self.host = subprocess.Popen(
            [os.environ["DIECAST"], "run", "--rpc"], cwd=self.root, text=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, env={**os.environ, "TMPDIR": str(self.root / "tmp")})
        self.addCleanup(self.host.__exit__, None, None, None)
        self.assertEqual(self.value(), 1)

    def call(self, method, **params):
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
              file=self.host.stdin, flush=True)
        return next(reply for reply in map(json.loads, self.host.stdout) if "id" in reply)["result"]

    def value(self):
        self.call("world.step", ticks=1)
        return self.call("entity.get", entity="/")["components"]["Tally"]["value"]

    def reload(self, library):
        (self.root / "libgame.so").write_bytes(library)
        return [each["code"] for each in self.call("project.reload")["diagnostics"]]

    def copies(self):
        return sorted((self.root / "tmp").iterdir())

    def test_inline_statics_start_afresh_also_with_default_visibility(self):
        self.assertEqual(self.reload(build(2)), [])
        self.assertEqual(self.value(), 2)

    def test_a_blank_page_is_refused_with_each_linker(self):
        for linker in filter(lambda name: shutil.which(f"ld.{name}"), ("bfd", "gold", "lld")):
            self.assertEqual(self.reload(self.first), [])
            whole = build(2, f"-fuse-ld={linker}", "-Wl,--build-id=none", "-Wl,-z,now")
            for at in range(0, len(whole), PAGE):
                page = whole[at:at + PAGE]
                if any(page) and len(page) >= 64:  # less is the unused end of the last header
                    blanked = whole[:at] + bytes(len(page)) + whole[at + PAGE:]
                    self.assertEqual(self.reload(blanked), ["plugin-error"], (linker, at))
            self.assertEqual(self.value(), 1)
            self.assertEqual(self.reload(whole), [])
            self.assertEqual(self.value(), 2)

    def test_a_build_id_that_is_not_yet_written_is_refused(self):
        mark = bytes(range(1, 21))
        whole = build(2, f"-Wl,--build-id=0x{mark.hex()}")
        self.assertEqual(self.reload(whole.replace(mark, bytes(len(mark)))), ["plugin-error"])
        self.assertEqual(self.reload(whole), [])

    def test_a_copy_is_there_for_debuggers_just_while_it_is_loaded(self):
        [first] = self.copies()
        self.assertEqual(self.reload(self.first + b"\0"), [])
        [second] = self.copies()
        self.assertNotEqual(first, second)
        self.assertIn(f" {second}\n", Path(f"/proc/{self.host.pid}/maps").read_text())
        self.host.communicate()
        self.assertEqual(self.copies(), [])

    def test_only_old_copies_of_ended_processes_are_cleared_away(self):
        ended = subprocess.Popen(["true"])
        ended.wait()
        stale, recent, in_use, foreign = files = [self.root / "tmp" / name for name in (
            f"diecast-plugin-{ended.pid}-aaaaaa", f"diecast-plugin-{ended.pid}-bbbbbb",
            f"diecast-plugin-{os.getpid()}-cccccc", "diecast-plugin-notes")]
        for file in files:
            file.touch()
        for file in (stale, in_use, foreign):
            os.utime(file, (0, 0))
        self.assertEqual(self.reload(self.first + b"\0"), [])
        self.assertEqual([file for file in files if file.exists()], [recent, in_use, foreign])


if __name__ == "__main__":
    unittest.main()
