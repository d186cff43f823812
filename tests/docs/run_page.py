#!/usr/bin/env python3
"""Runs the examples of one Markdown page, and checks its links: run_page.py BUILD_DIR PAGE.

The blocks run in order in one empty temporary folder, with `diecast` on PATH, and DIECAST_SOURCE
and DIECAST_BUILD set to the checkout and the build folder.

```jsonc file=prefabs/Orc.json   writes that file, in any language
```c from=examples/a/main.c      must be an excerpt of that file of the repository, at any
                                 indentation; a line `...` or `/* ... */` skips ahead
```console                       each `$ ` line is run by sh, and may go on after a backslash. The
                                 lines after it, if any, must be all its output but the blank
                                 lines; `...` stands for any lines, or any part of one. A last
                                 line `[exit 1]` gives the status.
                                 `$ cd FOLDER` on its own holds for the blocks that follow.

Other fences are not run.
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^(?P<indent> *)(?P<ticks>`{3,})(?P<info>[^`\n]*)\n"
                   r"(?P<body>.*?)^(?P=indent)(?P=ticks) *$", re.M | re.S)
GAP = re.compile(r"(/\* |// |# )?\.\.\.( \*/)?")
COMMAND_TIMEOUT = 300


class Mismatch(Exception):
    """The page says something that is not so."""


@dataclass
class Command:
    text: str
    expected: list[str]


def parse_commands(lines: list[str]) -> list[Command]:
    commands: list[Command] = []
    for line in lines:
        if commands and commands[-1].text.endswith("\\"):
            commands[-1].text += "\n" + line
        elif line.startswith("$ "):
            commands.append(Command(line[2:], []))
        elif not commands:
            raise Mismatch("a console block starts with `$ `")
        elif line.strip():
            commands[-1].expected.append(line.strip())
    return commands


def check_output(expected: list[str], output: str) -> None:
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else
                      ".*".join(map(re.escape, line.split("..."))) + r"\n" for line in expected)
    lines = "".join(line.strip() + "\n" for line in output.splitlines() if line.strip())
    if expected and not re.fullmatch(pattern, lines):
        raise Mismatch("\n".join(["--- the page has", *expected, "--- the output is", output]))


def check_excerpt(lines: list[str], path: str) -> None:
    if not (ROOT / path).is_file():
        raise Mismatch(f"there is no file {path}")

    def squeezed(text: list[str]) -> str:
        return "\n" + "".join(line.strip() + "\n" for line in text if line.strip())

    pieces: list[list[str]] = [[]]
    for line in lines:
        if GAP.fullmatch(line.strip()):
            pieces.append([])
        else:
            pieces[-1].append(line)
    source = squeezed((ROOT / path).read_text(encoding="utf-8").splitlines())
    position = 0
    for piece in map(squeezed, pieces):
        position = source.find(piece, position)
        if position < 0:
            raise Mismatch(f"this is not in {path}, or not in this order:{piece}")
        position += len(piece) - 1


class Session:
    """The folder and the environment that a page's blocks share."""

    def __init__(self, folder: Path, build: Path) -> None:
        self.folder = folder
        self.environment = {**os.environ, "PATH": f"{build}{os.pathsep}{os.environ['PATH']}",
                            "DIECAST_SOURCE": str(ROOT), "DIECAST_BUILD": str(build)}

    def run(self, command: Command) -> None:
        if cd := re.fullmatch(r"cd ([\w./-]+)", command.text):
            self.folder /= cd[1]
            if not self.folder.is_dir():
                raise Mismatch(f"there is no folder {cd[1]}")
            return
        expected, status = command.expected, 0
        if expected and (stated := re.fullmatch(r"\[exit (\d+)\]", expected[-1])):
            expected, status = expected[:-1], int(stated[1])
        result = subprocess.run(["sh", "-c", command.text], cwd=self.folder, env=self.environment,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, encoding="utf-8", errors="replace",
                                timeout=COMMAND_TIMEOUT, check=False)
        if result.returncode != status:
            raise Mismatch(f"`{command.text}` gave status {result.returncode}, not {status}\n"
                           f"--- output\n{result.stdout}")
        check_output(expected, result.stdout)

    def run_block(self, info: list[str], lines: list[str]) -> None:
        options = dict(word.split("=", 1) for word in info if "=" in word)
        if "from" in options:
            check_excerpt(lines, options["from"])
        if "file" in options:
            file = self.folder / options["file"]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        elif info[:1] == ["console"]:
            for command in parse_commands(lines):
                self.run(command)


def broken_links(page: Path, text: str) -> list[str]:
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))
    targets = re.findall(r"\]\(([^)#\s]+)[^)]*\)", prose)
    return [target for target in targets if ":" not in target and not (page.parent / target).exists()]


def check_page(build: Path, page: Path) -> list[str]:
    text = page.read_text(encoding="utf-8")
    problems = [f"{page}: the link {target} leads nowhere" for target in broken_links(page, text)]
    with tempfile.TemporaryDirectory(prefix="diecast-docs-") as folder:
        session = Session(Path(folder), build)
        for fence in FENCE.finditer(text):
            lines = [line.removeprefix(fence["indent"]) for line in fence["body"].splitlines()]
            try:
                session.run_block(fence["info"].split(), lines)
            except (Mismatch, subprocess.TimeoutExpired) as mismatch:
                line = text.count("\n", 0, fence.start()) + 1
                return [*problems, f"{page}:{line}: {mismatch}"]
    return problems


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit("\n".join(check_page(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))) or None)
