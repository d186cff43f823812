#!/usr/bin/env python3
"""Checks who includes what: the order of the modules, where each dependency may be used, and that
no files include each other in a circle. Also that each file opens with a line on its job, and
leaves the compiler's extensions to one header."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("runtime", "inspect", "lua", "cli", "examples")

# A module includes only those before it.
MODULES = ["base", "os", "json", "schema", "store", "expression", "layer", "merge", "shape", "check", "resolve",
           "project", "spawn", "describe", "schedule", "reload", "save", "systems", "world", "edit",
           "mention", "workspace"]

# What a module must not include although it comes earlier.
STRANGERS = {"store": {"json"}, "systems": set(MODULES) - {"systems"},
             **{name: {"store"} for name in ("layer", "merge", "shape", "check", "resolve", "project")}}

# The one module of the library that may include each of these.
OWNERS = {r"uv\.h|pthread\.h|unistd\.h|dlfcn\.h|fcntl\.h|dirent\.h|signal\.h|sched\.h|sys/.*": "os",
          r"(cjson/)?cJSON\.h": "json", r"pcre2\.h": "schema", r"microhttpd\.h": "the inspector"}


# What MSVC lacks, and so only runtime/portable/compiler.h and the public headers may spell.
EXTENSIONS = r"\b__attribute__|\b__builtin_\w+|\b__int128|\b__asm__|<stdatomic\.h>|<strings\.h>"


def library_problem(module: str, header: str) -> Optional[str]:
    for pattern, owner in OWNERS.items():
        if re.fullmatch(pattern, header) and module != owner:
            return f"only {owner} may include it"
    other = header.split("/")[0]
    if module not in MODULES:
        return f"{module} is not in the list of modules"
    if other in MODULES and MODULES.index(other) > MODULES.index(module):
        return f"{other} comes after {module}"
    if other in STRANGERS.get(module, ()):
        return f"{module} must not know of {other}"
    return None


def problem(file: Path, header: str) -> Optional[str]:
    parts = file.relative_to(ROOT).parts
    if ".." in header.split("/"):
        return "an include does not climb out of its folder"
    if parts[:2] == ("runtime", "src"):
        return library_problem(parts[2], header)
    if parts[1] == "include":
        allowed = re.fullmatch(rf"(diecast|{parts[2]})/\w+\.h|std\w+\.h", header)
        return None if allowed else "a public header includes only public and standard ones"
    if (ROOT / "runtime/src" / header).is_file() and not included_file(file, header):
        return f"{parts[0]}/ uses only the public headers"
    return None


def included_file(file: Path, header: str) -> Optional[Path]:
    """The file of the includer's own program or library that an include names."""
    return next((folder / header for folder in file.parents
                 if folder != ROOT and ROOT in folder.parents and (folder / header).is_file()), None)


def stem(file: Path) -> str:
    """A source file and its header count as one."""
    return str(file.relative_to(ROOT).with_suffix(""))


def circle(uses: dict[str, set[str]]) -> list[str]:
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        return ["these include each other: " + " -> ".join(reversed(error.args[1]))]
    return []


def states_its_job(file: Path) -> bool:
    return any(each.is_file() and each.read_text("utf-8").startswith("/*")
               for each in (file, file.with_suffix(".h")))


def main() -> int:
    problems = []
    uses: dict[str, set[str]] = {}
    count = 0
    for file in sorted(file for folder in FOLDERS for file in (ROOT / folder).rglob("*.[ch]")):
        if not states_its_job(file):
            problems.append(f"{file.relative_to(ROOT)} does not open with a line on its job")
        if not {"portable", "include", "examples"} & set(file.relative_to(ROOT).parts):
            problems += [f"{file.relative_to(ROOT)} has {word}: use compiler.h"
                         for word in re.findall(EXTENSIONS, file.read_text("utf-8"))]
        for header in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', file.read_text("utf-8"), re.M):
            count += 1
            if reason := problem(file, header):
                problems.append(f"{file.relative_to(ROOT)} includes {header}: {reason}")
            if (other := included_file(file, header)) and stem(other) != stem(file):
                uses.setdefault(stem(file), set()).add(stem(other))
    problems += circle(uses)
    print(*problems, f"{count} includes, {len(problems)} wrong", sep="\n")
    return 1 if problems or count == 0 else 0


if __name__ == "__main__":
    sys.exit(main())
