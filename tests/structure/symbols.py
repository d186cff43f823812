#!/usr/bin/env python3
"""Holds what binaries export to the list in symbols.txt, and that list to the public headers.

    symbols.py SHARED_LIBRARY [HOST...]    checks; a host must export at least the list
    symbols.py --update SHARED_LIBRARY     writes the list
"""

import re
import subprocess
import sys
from pathlib import Path

LIST = Path(__file__).resolve().with_name("symbols.txt")
HEADERS = LIST.parents[2] / "runtime/include/diecast"


def exported(binary: str) -> set[str]:
    table = subprocess.run(["nm", "--dynamic", "--defined-only", binary], check=True,
                           capture_output=True, text=True).stdout
    names = {line.split()[-1] for line in table.splitlines()}
    # Names with a leading underscore come from the toolchain and the sanitizers.
    return {name for name in names if not name.startswith("_")}


def declared() -> set[str]:
    text = "".join(header.read_text("utf-8") for header in HEADERS.glob("*.h"))
    return set(re.findall(r"^DC_API\b[^;(]*\b(dc_\w+)\(", text, re.M))


def main(arguments: list[str]) -> list[str]:
    if arguments[0] == "--update":
        LIST.write_text("".join(f"{name}\n" for name in sorted(exported(arguments[1]))), "utf-8")
        return []
    listed = set(LIST.read_text("utf-8").split())
    problems = [f"{name} is exported and not listed" for name in exported(arguments[0]) - listed]
    problems += [f"{name} is declared and not listed" for name in declared() - listed]
    problems += [f"{name} is listed and not declared" for name in listed - declared()]
    for binary in arguments:
        problems += [f"{name} is missing from {binary}" for name in listed - exported(binary)]
    return sorted(problems)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if found := main(sys.argv[1:]):
        sys.exit("\n".join([*found, "After adding to the API: cmake --build build -t update_symbols"]))
