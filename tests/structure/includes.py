#!/usr/bin/env python3
"""Checks who includes what: the order of the modules, and where each dependency may be used."""

import re
import sys
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parents[2]

# A module includes only those before it.
MODULES = ["base", "os", "json", "schema", "store", "prefab", "project", "spawn", "schedule",
           "reload", "save", "world", "systems"]

# What a module must not include although it comes earlier.
STRANGERS = {"store": {"json"}, "prefab": {"store"}, "systems": set(MODULES) - {"systems"}}

# The one module of the library that may include each of these.
OWNERS = {r"uv\.h|pthread\.h|unistd\.h|dlfcn\.h|fcntl\.h|dirent\.h|signal\.h|sched\.h|sys/.*": "os",
          r"(cjson/)?cJSON\.h": "json", r"pcre2\.h": "schema", r"microhttpd\.h": "the command"}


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
    if parts[:2] == ("runtime", "include"):
        allowed = re.fullmatch(r"diecast/\w+\.h|std\w+\.h", header)
        return None if allowed else "a public header includes only public and standard ones"
    if (ROOT / "runtime/src" / header).is_file() or header.endswith("cJSON.h"):
        return f"{parts[0]}/ uses only the public headers"
    return None


def main() -> int:
    problems = []
    count = 0
    for folder in ("runtime", "cli", "examples"):
        for file in sorted((ROOT / folder).rglob("*.[ch]")):
            for header in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', file.read_text("utf-8"), re.M):
                count += 1
                if reason := problem(file, header):
                    problems.append(f"{file.relative_to(ROOT)} includes {header}: {reason}")
    print(*problems, f"{count} includes, {len(problems)} wrong", sep="\n")
    return 1 if problems or count == 0 else 0


if __name__ == "__main__":
    sys.exit(main())
