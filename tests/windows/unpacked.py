"""The zip, unpacked where the path has a space and is not ASCII, and used under Wine."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
import urllib.request
import zipfile
from pathlib import Path

from editor import frame
from support import DIECAST, PATIENCE, SOURCE, Lines, request

CC = os.environ["CC"]
CXX = CC.replace("gcc", "g++")
STRICT = ("-Wall", "-Wextra", "-Werror")
SYSTEM = {"advapi32.dll", "iphlpapi.dll", "kernel32.dll", "msvcrt.dll", "psapi.dll", "user32.dll",
          "userenv.dll", "ws2_32.dll"}


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


class Unpacked(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="diecast Spiele é 体力 ")
        self.addCleanup(folder.cleanup)
        self.work = Path(folder.name)
        [archive] = Path(DIECAST).parent.glob("diecast-*-windows-x86_64.zip")
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(self.work)
        self.home = self.work / archive.stem
        self.command = ("wine", self.home / "diecast.exe")

    def succeed(self, *words, **options):
        options = {"cwd": self.work, "input": b"", **options}
        done = subprocess.run(words, capture_output=True, timeout=PATIENCE, check=False, **options)
        self.assertEqual(done.returncode, 0, (done.stdout + done.stderr).decode())
        return done.stdout.decode()

    def start(self, *words):
        process = subprocess.Popen([*self.command, *words], cwd=self.work, encoding="utf-8",
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process, Lines(process.stdout)

    def test_it_needs_only_its_own_dlls_and_those_of_windows(self):
        own = {file.name.lower() for file in self.home.glob("*.dll")}
        self.assertLessEqual({"diecast.dll", "diecast-inspect.dll", "diecast-lua.dll"}, own)
        for name in ("diecast.exe", *own):
            table = self.succeed("x86_64-w64-mingw32-objdump", "-p", self.home / name)
            needed = set(re.findall(r"dll name: (\S+)", table.lower()))
            self.assertIn("kernel32.dll", needed)
            self.assertLessEqual(needed, own | SYSTEM, name)

    def test_each_dependency_has_its_licence(self):
        licensed = {file.parent.name for file in self.home.glob("licences/*/*")
                    if "copyright" in file.read_text("utf-8").lower()}
        self.assertEqual(licensed, {"cjson", "gcc", "libcsv", "libmicrohttpd", "libuv1", "lua5.4",
                                    "mingw-w64", "pcre2", "utf8proc"})

    def test_a_project_is_made_run_saved_and_resumed_by_paths_with_a_drive(self):
        game, save = on_drive(self.work / "ゲーム"), on_drive(self.work / "état.json")
        self.succeed(*self.command, "init", game)
        self.succeed(*self.command, "validate", "--strict", game + "\\")
        self.assertIn("0 failed", self.succeed(*self.command, "test", ".\\ゲーム"))
        self.succeed(*self.command, "run", game, "--ticks", "30", "--save", save)
        resumed = self.succeed(*self.command, "run", game, "--load", save, "--ticks", "30", "--dump", "-")
        self.assertEqual(resumed, self.succeed(*self.command, "run", game, "--ticks", "60", "--dump", "-"))
        self.assertNotIn("\r", resumed)
        self.assertEqual({file.name for file in self.work.iterdir()}, {self.home.name, "ゲーム", "état.json"})

    def test_the_inspector_shows_an_edit_that_the_watcher_saw(self):
        self.succeed(*self.command, "init", "game")
        process, lines = self.start("run", on_drive(self.work / "game"), "--watch", "--inspect")
        address = lines.until("http://")[-1].split()[-1]
        (self.work / "game/prefabs/new").mkdir()
        (self.work / "game/prefabs/new/Bär.json").write_bytes(b'{\r\n"extends": "Orc"\r\n}\r\n')
        spawn = urllib.request.Request(address + "rpc", request("entity.spawn", prefab="Bär").encode(),
                                       {"Content-Type": "application/json"})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + PATIENCE
        while "error" in (reply := json.load(direct.open(spawn))) and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertIn("result", reply)
        process.send_signal(signal.SIGINT)  # Wine's Ctrl+C
        self.assertEqual(process.wait(PATIENCE), 0)

    def test_a_rename_may_change_only_the_case_but_not_meet_another_file_by_it(self):
        self.succeed(*self.command, "init", "game")
        self.succeed(*self.command, "rename", "prefab", "Orc", "orc", "game")
        self.succeed(*self.command, "rename", "prefab", "Unit", "level", "game")
        self.assertCountEqual(os.listdir(self.work / "game/prefabs"), ["Level.json", "orc.json", "Unit.json"])
        self.succeed(*self.command, "show", "level", "game")
        self.succeed(*self.command, "validate", "game")

    def test_the_tower_defence_starts_from_its_script(self):
        output = self.succeed("wine", "cmd", "/c", "towers.cmd", "--ticks", "30", cwd=self.home)
        self.assertIn("http://127.0.0.1:", output)

    def test_the_language_server_knows_the_tower_defence(self):
        messages = (request("initialize", 1, rootUri=(self.home / "examples/towers").as_uri(), capabilities={}),
                    json.dumps({"jsonrpc": "2.0", "method": "initialized", "params": {}}),
                    request("workspace/symbol", 2, query="Ogre"), request("shutdown", 3),
                    json.dumps({"jsonrpc": "2.0", "method": "exit"}))
        output = self.succeed(*self.command, "lsp", input=b"".join(frame(each.encode()) for each in messages))
        self.assertIn((self.home / "examples/towers/prefabs/enemies.json").as_uri(), output)

    def test_a_host_and_a_plugin_build_against_it_and_leave_no_copies(self):
        host = shutil.copytree(SOURCE / "tests/install/host", self.work / "host")
        self.succeed("cmake", "-S", host, "-B", "build", "-G", "Ninja", "-DCMAKE_SYSTEM_NAME=Windows",
                     f"-DCMAKE_C_COMPILER={CC}", f"-Ddiecast_DIR={self.home}/lib/cmake/diecast",
                     "-DCMAKE_CROSSCOMPILING_EMULATOR=wine")
        self.succeed("cmake", "--build", "build")
        for library in self.home.glob("*.dll"):
            shutil.copy(library, self.work / "build")
        temporary = self.work / "temporary"
        temporary.mkdir()
        (temporary / "diecast-plugin-2000000000-killed").touch()
        (self.work / "host.cmd").write_text("@set TMP=..\\temporary\r\n@..\\build\\host.exe\r\n")
        self.assertEqual(self.succeed("wine", "cmd", "/c", "..\\host.cmd", cwd=host).strip(), "count 42")
        self.assertEqual(list(temporary.iterdir()), [])
        self.assertIn('"tick":0', self.succeed("wine", self.work / "build/inspected.exe", cwd=host))
        dump = self.succeed(*self.command, "run", "host\\project", "--ticks", "3", "--dump", "-")
        self.assertRegex(dump, r'"count": ?42\b')

    def test_the_exported_header_compiles_after_windows_h(self):
        """Each capitalised word in it names a component, and each macro in small letters a field."""
        (self.work / "windows.c").write_text("#include <windows.h>\n")
        words = set(re.findall(r"\b[A-Z][a-z]+\b", self.succeed(CC, "-E", "-dD", "-P", "windows.c")))
        macros = re.findall(r"^#define ([a-z][a-z0-9]*) ", self.succeed(CC, "-E", "-dM", "windows.c"), re.M)
        fields = {name: {"type": "number"} for name in (*macros, "IN", "ERROR", "Sleep", "min", "max")}
        self.assertLessEqual({"near", "far", "Rectangle", "Polygon"}, {*fields, *words})
        schemas = self.work / "game/schemas"
        schemas.mkdir(parents=True)
        (self.work / "game/manifest.json").write_text("{}")
        for index, name in enumerate(sorted({*words, "PlaySound", "INPUT", "Camera"} - {"Parent"})):
            own = fields if name in ("Camera", "Rectangle") else {"x": {"type": "number"}}
            (schemas / f"{index}.json").write_text(json.dumps({"x-name": name, "properties": own}))
        (self.work / "use.c").write_text("""
            #include <windows.h>
            #ifdef __cplusplus
            #include <diecast/diecast.hpp>
            #endif
            #include <diecast/diecast.h>
            #include <diecast/inspect.h>
            #include <diecast/lua.h>
            #include "components.h"
            #include <iphlpapi.h>
            #ifdef SPACED
            using game::Camera;
            using Box = game::Rectangle;
            BOOL draw(HDC canvas) { return Rectangle(canvas, 0, 0, 1, 1); }
            #else
            typedef Rectangle Box;
            #endif
            float depth(const Camera *camera, const Box *box) { return camera->far - box->near; }
            dc_status require(dc_world *world) { return DC_REQUIRE_COMPONENTS(world); }
        """)
        for options, compilers in (((), ([CC, "-std=c11"], [CXX, "-std=c++17"])),
                                   (("--namespace", "game"), ([CXX, "-std=c++17", "-DSPACED"],))):
            header = self.succeed(*self.command, "export", "header", "game", *options)
            (self.work / "components.h").write_text(header, "utf-8")
            for compiler in compilers:
                self.succeed(*compiler, *STRICT, "-fsyntax-only", f"-I{self.home}/include", "use.c")
